//! One script's connection to a hub, in this process or behind the keeper's socket.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;

use super::browser::Browser;
use super::hub::{ClientKind, HubOptions, check_command, refusal_for_limits};
use super::inbox::Inbox;
use super::keeper::{self, AttachOptions};
use super::process::LaunchOptions;
use super::protocol::{Kind, Note, Peer, split_space};
use crate::error::{Code, Error, Result};
use crate::transport::{Remote, runtime};

pub(super) const CLOSED_BY_CALLER: &str = "the host was closed";

#[derive(Debug, Deserialize)]
#[serde(tag = "mode", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Plan {
    /// A browser for this client alone: the one at `remote`, or a new one.
    Own {
        remote: Option<Remote>,
        launch: LaunchOptions,
        timeout_ms: u64,
    },
    Attach(AttachOptions),
    /// Like `Attach`, but starts a keeper only if there is saved work to go on with.
    Resume(AttachOptions),
    StopKeeper {
        #[serde(flatten)]
        keeper: AttachOptions,
        #[serde(default)]
        drops_guards: bool,
    },
    ForgetKeeper(AttachOptions),
}

type Uplink = Box<dyn Fn(Kind, &[u8]) + Send>;

/// What the task that serves a client shares with it.
#[derive(Clone)]
pub struct Link {
    pub inbox: Arc<Inbox>,
    uplink: Arc<Mutex<Option<Uplink>>>,
    closing: watch::Receiver<bool>,
}

/// Dropping it closes it.
pub struct Client {
    link: Link,
    close: watch::Sender<bool>,
}

impl Client {
    /// Returns at once. The inbox gets `Ready` if the plan works, and in the end `Closed`.
    pub fn open(plan: Plan, wake: Box<dyn Fn() + Send + Sync>) -> Result<Self> {
        let runtime = runtime()?;
        let (close, closing) = watch::channel(false);
        let link = Link { inbox: Inbox::new(runtime.clone(), wake), uplink: Arc::default(), closing };
        let (serving, inbox) = (runtime.spawn(link.clone().serve(plan)), link.inbox.clone());
        runtime.spawn(async move {
            let reason = serving.await.unwrap_or_else(|panic| Code::OperationFailed.error(panic.to_string()));
            inbox.note(&Note::Closed { failure: reason.into() });
        });
        Ok(Self { link, close })
    }

    pub fn inbox(&self) -> &Inbox {
        &self.link.inbox
    }

    /// `frame` may begin with the id of a space.
    pub fn send_cdp(&self, frame: &[u8]) -> Result<()> {
        let (_, text) = split_space(frame);
        match refusal_for_limits(text, &check_command(text)?) {
            Some(response) => self.link.inbox.deliver(Kind::Cdp, &response),
            None => self.send(Kind::Cdp, frame),
        }
        Ok(())
    }

    pub fn send(&self, kind: Kind, body: &[u8]) {
        if let Some(uplink) = &*self.link.uplink.lock() {
            uplink(kind, body);
        }
    }

    pub fn close(&self) {
        self.close.send_replace(true);
    }
}

impl Link {
    pub fn set_uplink(&self, uplink: impl Fn(Kind, &[u8]) + Send + 'static) {
        *self.uplink.lock() = Some(Box::new(uplink));
    }

    pub async fn closed(&self) {
        _ = self.closing.clone().wait_for(|closing| *closing).await;
    }

    /// Returns why the connection ended.
    async fn serve(self, plan: Plan) -> Error {
        let throttle = self.inbox.throttle.clone();
        let browser = match plan {
            Plan::Own { remote, launch, timeout_ms } => {
                let options = HubOptions::default();
                Browser::open(remote.as_ref(), &launch, Duration::from_millis(timeout_ms), throttle, options)
                    .await
            }
            Plan::Attach(options) => {
                return keeper::attach(&options, &self).await.unwrap_or_else(|error| error);
            }
            Plan::Resume(options) => {
                return keeper::resume(options, &self).await.unwrap_or_else(|error| error);
            }
            Plan::StopKeeper { keeper, drops_guards } => {
                return keeper::stop(&keeper, drops_guards, &self).await.unwrap_or_else(|error| error);
            }
            Plan::ForgetKeeper(options) => {
                return keeper::forget(&options, &self).await.unwrap_or_else(|error| error);
            }
        };
        let browser = match browser {
            Ok(browser) => browser,
            Err(error) => return error,
        };
        let hub = browser.hub.clone();
        let session = async {
            let id = hub.reserve_client();
            let receiver = hub.clone();
            self.set_uplink(move |kind, body| receiver.receive_from_client(id, kind, body));
            if let Err(error) = hub.join(id, self.inbox.clone(), ClientKind::Agent).await {
                return error.to_string();
            }
            self.closed().await;
            CLOSED_BY_CALLER.into()
        };
        let (reason, _) = browser.run(session).await;
        *self.uplink.lock() = None;
        reason
    }
}
