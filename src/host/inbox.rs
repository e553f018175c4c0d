//! Messages on their way to the JS thread, which is woken only when it has something to do.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::protocol::{Kind, Peer};
use crate::events::{Envelope, EventBuffer, Interests, Route};
use crate::transport::Throttle;

/// Past this, the reader pauses until JS catches up.
const FULL: usize = 8 << 20;
/// Events that nobody observes wait for company, up to this size and this long.
const BATCH_BYTES: usize = 512 << 10;
const BATCH_DELAY: Duration = Duration::from_millis(20);

struct Message {
    kind: Kind,
    body: Vec<u8>,
    envelope: Option<Envelope>,
}

/// A message that JS has to see.
pub enum Delivery {
    Note(Vec<u8>),
    Text(Vec<u8>),
    Routed(Vec<u8>, Route),
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<Message>,
    bytes: usize,
    woken: bool,
    timer_runs: bool,
}

pub struct Inbox {
    queue: Mutex<Queue>,
    /// Those of the buffer that JS last routed into, if it did.
    interests: Mutex<Option<Interests>>,
    wake: Box<dyn Fn() + Send + Sync>,
    pub throttle: Throttle,
    runtime: Handle,
    this: Weak<Self>,
}

impl Inbox {
    pub fn new(runtime: Handle, wake: Box<dyn Fn() + Send + Sync>) -> Arc<Self> {
        let (queue, interests, throttle) = Default::default();
        Arc::new_cyclic(|this| Self { queue, interests, wake, throttle, runtime, this: this.clone() })
    }

    /// Routes messages into `buffer` up to the first that needs JS. Any others cause another wake.
    pub fn next(&self, mut buffer: Option<&mut EventBuffer>) -> Option<Delivery> {
        *self.interests.lock() = buffer.as_ref().map(|buffer| buffer.interests.clone());
        let mut queue = self.queue.lock();
        let mut delivery = None;
        while delivery.is_none()
            && let Some(Message { kind, body, envelope }) = queue.messages.pop_front()
        {
            queue.bytes -= body.len();
            delivery = match (kind, &mut buffer, envelope) {
                (Kind::Control, ..) => Some(Delivery::Note(body)),
                (Kind::Cdp, Some(buffer), Some(envelope)) => match buffer.route_scanned(&body, &envelope) {
                    Route::Done => None,
                    route => Some(Delivery::Routed(body, route)),
                },
                (Kind::Cdp, ..) => Some(Delivery::Text(body)),
            };
        }
        queue.woken = false;
        if queue.bytes < FULL / 2 {
            self.throttle.set_paused(false);
        }
        self.wake_if_waiting(&mut queue);
        delivery
    }

    fn wake_if_waiting(&self, queue: &mut Queue) {
        if !queue.messages.is_empty() && !std::mem::replace(&mut queue.woken, true) {
            (self.wake)();
        }
    }

    fn wake_later(&self) {
        let this = self.this.clone();
        self.runtime.spawn(async move {
            tokio::time::sleep(BATCH_DELAY).await;
            if let Some(inbox) = this.upgrade() {
                let mut queue = inbox.queue.lock();
                queue.timer_runs = false;
                inbox.wake_if_waiting(&mut queue);
            }
        });
    }
}

impl Peer for Inbox {
    fn deliver(&self, kind: Kind, body: &[u8]) {
        let envelope = (kind == Kind::Cdp).then(|| Envelope::scan(body)).flatten();
        let can_wait = envelope.filter(|envelope| !envelope.id.is_present()).is_some_and(|event| {
            self.interests.lock().as_ref().is_some_and(|all| all.matching(body, event.address()).is_empty())
        });
        let message = Message { kind, body: body.to_vec(), envelope };
        let mut queue = self.queue.lock();
        queue.messages.push_back(message);
        queue.bytes += body.len();
        if queue.bytes > FULL {
            self.throttle.set_paused(true);
        }
        if !can_wait || queue.bytes >= BATCH_BYTES {
            self.wake_if_waiting(&mut queue);
        } else if !std::mem::replace(&mut queue.timer_runs, true) {
            self.wake_later();
        }
    }
}
