//! Routes CDP messages by their envelope, and holds events as bytes until someone asks.

mod batch;
mod envelope;
mod interests;
mod ring;
mod skip;

use std::collections::HashMap;

use self::batch::Batch;
pub use self::batch::split_batch;
pub use self::envelope::{Envelope, Span};
pub use self::interests::{Address, Filter, Interests};
use self::ring::Ring;

pub const DEFAULT_MAX_EVENTS: usize = 10_000;
pub const DEFAULT_MAX_BYTES: usize = 128 << 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    /// Buffered, or ignored as malformed: the caller has nothing to do.
    Done,
    Response,
    /// These interests want the event. It is not buffered yet, as they come first.
    Observed(Vec<u32>),
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Counters {
    pub received: usize,
    pub dropped: usize,
    pub malformed: usize,
}

pub struct EventBuffer {
    ring: Ring,
    /// Sessions whose events are held, and limited, apart from the rest.
    lanes: HashMap<Vec<u8>, EventBuffer>,
    max_events: usize,
    max_bytes: usize,
    pub interests: Interests,
    pub counters: Counters,
}

impl Envelope {
    pub fn address(&self) -> Address {
        Address { method: self.method, session: self.session }
    }
}

impl EventBuffer {
    pub fn new(max_events: usize, max_bytes: usize) -> Self {
        let (interests, counters) = Default::default();
        Self { ring: Ring::default(), lanes: HashMap::new(), max_events, max_bytes, interests, counters }
    }

    /// From now on `session` evicts only its own events. It takes over those of the session that it replaces.
    pub fn open_lane(&mut self, session: &str, replaced: Option<&str>) {
        let inherited = replaced.and_then(|replaced| self.close_lane(replaced));
        self.lanes
            .insert(session.into(), inherited.unwrap_or_else(|| Self::new(self.max_events, self.max_bytes)));
    }

    pub fn close_lane(&mut self, session: &str) -> Option<Self> {
        self.lanes.remove(session.as_bytes())
    }

    pub fn lane(&mut self, session: &str) -> Option<&mut Self> {
        self.lanes.get_mut(session.as_bytes())
    }

    pub fn buffered(&self) -> usize {
        self.ring.len()
    }

    pub fn bytes(&self) -> usize {
        self.ring.bytes()
    }

    /// Routes the message that `write` appends, in at most `size` bytes, straight to the ring.
    pub fn route(&mut self, size: usize, write: impl FnOnce(&mut Vec<u8>)) -> Route {
        self.admit(size, write, decide)
    }

    /// Routes a message whose envelope a reader thread has scanned already.
    pub fn route_scanned(&mut self, message: &[u8], envelope: &Envelope) -> Route {
        let route = decide(&mut self.counters, &self.interests, message, envelope);
        if route == Route::Done {
            match lane_of(&mut self.lanes, message, envelope) {
                Some(lane) => lane.keep(message, envelope),
                None => self.keep(message, envelope),
            }
        }
        route
    }

    fn keep(&mut self, message: &[u8], envelope: &Envelope) {
        self.ring.push(message, envelope.address());
        self.trim();
    }

    /// Buffers an event that its observers have seen.
    pub fn store(&mut self, size: usize, write: impl FnOnce(&mut Vec<u8>)) {
        self.admit(size, write, |_, _, _, _| Route::Done);
    }

    fn admit(
        &mut self,
        size: usize,
        write: impl FnOnce(&mut Vec<u8>),
        decide: impl FnOnce(&mut Counters, &Interests, &[u8], &Envelope) -> Route,
    ) -> Route {
        let tail = self.ring.tail(size);
        let start = tail.len();
        write(tail);
        let message = &tail[start..];
        let Some(envelope) = Envelope::scan(message) else {
            tail.truncate(start);
            self.counters.malformed += 1;
            return Route::Done;
        };
        let route = decide(&mut self.counters, &self.interests, message, &envelope);
        if route != Route::Done {
            tail.truncate(start);
        } else if let Some(lane) = lane_of(&mut self.lanes, message, &envelope) {
            lane.keep(message, &envelope);
            tail.truncate(start);
        } else {
            let length = message.len();
            self.ring.commit(length, envelope.address());
            self.trim();
        }
        route
    }

    fn trim(&mut self) {
        while self.ring.len() > 1 && (self.ring.len() > self.max_events || self.ring.bytes() > self.max_bytes)
        {
            self.ring.drop_oldest();
            self.counters.dropped += 1;
        }
    }

    /// Takes one batch of the oldest events. Draining so, the caller never holds all their text at once.
    ///
    /// `convert` gets a JSON array. An event that is too long for it is dropped.
    pub fn take_oldest<T>(&mut self, mut convert: impl FnMut(&[u8]) -> Option<T>) -> Option<T> {
        while self.ring.len() > 0 {
            let mut batch = Batch::default();
            while let Some(message) = self.ring.oldest().filter(|message| batch.has_room_for(message)) {
                batch.push(message);
                self.ring.drop_oldest();
            }
            match batch.close(&mut convert) {
                None => self.counters.dropped += 1,
                converted => return converted,
            }
        }
        None
    }

    /// Takes all matching events, oldest first, in batches as `take_oldest` does.
    pub fn take_matching<T>(
        &mut self,
        filter: &Filter,
        mut convert: impl FnMut(&[u8]) -> Option<T>,
    ) -> Vec<T> {
        let (mut batch, mut batches) = (Batch::default(), Vec::new());
        self.ring.extract(|message, address| {
            let wanted = filter.matches(message, address);
            if wanted {
                if !batch.has_room_for(message) {
                    batches.push(batch.close(&mut convert));
                }
                batch.push(message);
            }
            wanted
        });
        if !batch.is_empty() {
            batches.push(batch.close(&mut convert));
        }
        self.counters.dropped += batches.iter().filter(|batch| batch.is_none()).count();
        batches.into_iter().flatten().collect()
    }
}

fn lane_of<'a>(
    lanes: &'a mut HashMap<Vec<u8>, EventBuffer>,
    message: &[u8],
    envelope: &Envelope,
) -> Option<&'a mut EventBuffer> {
    if lanes.is_empty() {
        return None;
    }
    lanes.get_mut(&*envelope.session.string(message)?)
}

fn decide(counters: &mut Counters, interests: &Interests, message: &[u8], envelope: &Envelope) -> Route {
    if envelope.id.is_present() {
        return Route::Response;
    }
    counters.received += 1;
    let observers = interests.matching(message, envelope.address());
    if observers.is_empty() { Route::Done } else { Route::Observed(observers) }
}
