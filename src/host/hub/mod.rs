//! One browser, shared by any number of clients.
//!
//! All state is behind one lock and changes in the order of the browser's messages. Only work that
//! takes several round trips is a task.

mod calls;
mod capture;
mod commands;
mod dialogs;
mod discovery;
mod downloads;
mod incoming;
mod message;
mod tabs;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::protocol::{Kind, Note, Peer};
use super::spaces::{Owner, SpaceId, Spaces};
use crate::error::{Code, Error, Result};

pub use self::commands::{check_command, refusal_for_limits};

pub type ClientId = u64;
pub type Sender = Box<dyn Fn(Vec<u8>) + Send>;
type Continuation = Box<dyn FnOnce(&mut State, Result<&[u8]>) + Send>;

const OWN_CALL_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Hub {
    state: Mutex<State>,
    runtime: Handle,
    /// Held while a space gets its first tab, so that it gets only one.
    first_tab: tokio::sync::Mutex<()>,
}

struct State {
    browser: Sender,
    pid: Option<u32>,
    version: String,
    headless: bool,
    ended: Option<Error>,
    last_id: u32,
    pending: HashMap<u32, Pending>,
    last_client: ClientId,
    clients: HashMap<ClientId, Client>,
    sessions: HashMap<String, Session>,
    spaces: Spaces,
    placement: tabs::Placement,
    downloads: downloads::Downloads,
    hub: std::sync::Weak<Hub>,
}

struct Client {
    peer: Arc<dyn Peer>,
    /// Its own session on the browser, which stands in for the root and keeps clients apart.
    root: String,
    selected: Option<SpaceId>,
    /// Targets that discovery has told it about.
    discovered: HashSet<String>,
    /// Announcements of tabs whose space is not known yet.
    undecided: Vec<(String, Vec<u8>)>,
    downloads: Option<downloads::Wish>,
}

struct Session {
    role: Role,
    target: String,
    /// The target of the tab that it is in; the session's own for a worker.
    tab: String,
    parent: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    HostTab,
    /// On a cross-process frame; the number tells its nodes from those of other processes.
    HostFrame(i64),
    ClientRoot(ClientId),
    Client {
        id: ClientId,
        page_enabled: bool,
    },
}

struct Pending {
    /// Where the command went.
    session: Option<String>,
    purpose: Purpose,
}

enum Purpose {
    Client(commands::Forwarded),
    Host(Continuation),
}

impl Hub {
    /// Must be called on the I/O thread. Only a launched browser has a `pid`.
    pub fn new(browser: Sender, pid: Option<u32>, download_folder: PathBuf) -> Arc<Self> {
        Arc::new_cyclic(|hub| {
            let state = State {
                browser,
                pid,
                version: String::new(),
                headless: false,
                ended: None,
                last_id: 0,
                pending: HashMap::new(),
                last_client: 0,
                clients: HashMap::new(),
                sessions: HashMap::new(),
                spaces: Spaces::default(),
                placement: tabs::Placement::default(),
                downloads: downloads::Downloads::new(download_folder),
                hub: hub.clone(),
            };
            Self {
                state: Mutex::new(state),
                runtime: Handle::current(),
                first_tab: tokio::sync::Mutex::default(),
            }
        })
    }

    /// Learns what the browser is, and takes hold of its tabs.
    pub async fn start(&self) -> Result<()> {
        let version = message::parse(&self.ask(None, "Browser.getVersion", json!({})).await?);
        {
            let mut state = self.state.lock();
            let product = message::text(&version, "product");
            state.version = product.rsplit('/').next().unwrap_or_default().into();
            state.headless = message::text(&version, "userAgent").contains("Headless");
            // Somebody else's browser keeps its download folder until a client asks for another.
            if state.pid.is_some() {
                state.collect_downloads();
            }
        }
        let pages = json!([{ "type": "page" }]);
        self.state.lock().tell(
            None,
            "Target.setDiscoverTargets",
            &json!({ "discover": true, "filter": pages }),
        );
        let attach =
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": pages });
        self.ask(None, "Target.setAutoAttach", attach).await?;
        self.state.lock().placement.started = true;
        Ok(())
    }

    pub fn reserve_client(&self) -> ClientId {
        let mut state = self.state.lock();
        state.last_client += 1;
        state.last_client
    }

    /// Adds a client, and tells it that it may send.
    pub async fn join(&self, id: ClientId, peer: Arc<dyn Peer>) -> Result<()> {
        let attached: Value = self.call(None, "Target.attachToBrowserTarget", json!({})).await?;
        let root = message::text(&attached, "sessionId").to_owned();
        let mut state = self.state.lock();
        state.ended.clone().map_or(Ok(()), Err)?;
        let session =
            Session { role: Role::ClientRoot(id), target: String::new(), tab: String::new(), parent: None };
        state.sessions.insert(root.clone(), session);
        peer.note(&Note::Ready { pid: state.pid, headless: state.headless });
        let (selected, discovered, undecided, downloads) = Default::default();
        state.clients.insert(id, Client { peer, root, selected, discovered, undecided, downloads });
        Ok(())
    }

    /// Detaches the client's sessions. Its spaces stay.
    pub fn leave(&self, id: ClientId) {
        let mut state = self.state.lock();
        if let Some(client) = state.clients.remove(&id) {
            state.forget_session(&client.root);
            state.tell(None, "Target.detachFromTarget", &json!({ "sessionId": client.root }));
        }
    }

    pub fn receive_from_client(self: &Arc<Self>, client: ClientId, kind: Kind, body: &[u8]) {
        match kind {
            Kind::Cdp => self.state.lock().forward(client, body),
            Kind::Control => self.serve(client, body),
        }
    }

    pub fn receive_from_browser(&self, message: &[u8]) {
        self.state.lock().receive(message);
    }

    /// Asks the browser to save its profile and exit.
    pub fn close_browser(&self) {
        self.state.lock().tell(None, "Browser.close", &json!({}));
    }

    /// The browser is gone: everything that waits fails with `reason`.
    pub fn end(&self, reason: &Error) {
        let mut state = self.state.lock();
        state.ended = Some(reason.clone());
        state.browser = Box::new(drop);
        for (_, client) in state.clients.drain() {
            client.peer.note(&Note::Closed { failure: reason.clone().into() });
        }
        state.fail_pending(reason, |_, _| true);
    }

    pub fn space_names(&self) -> Vec<String> {
        self.state.lock().spaces.all.iter().map(|space| space.name.clone()).collect()
    }

    pub fn user_holds_a_window(&self) -> bool {
        let state = self.state.lock();
        !state.headless && state.spaces.all.iter().any(|space| space.owner != Owner::Agent)
    }

    /// The JSON text of a command's result.
    async fn ask(&self, session: Option<&str>, method: &str, params: Value) -> Result<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        let then = move |_: &mut State, result: Result<&[u8]>| drop(sender.send(result.map(<[u8]>::to_vec)));
        self.state.lock().request(session, method, &params, then);
        answer_to(method, receiver).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<T> {
        let result = self.ask(session, method, params).await?;
        crate::json::parse(&result)
            .map_err(|cause| Error::io(format!("cannot read the result of {method}"), cause))
    }
}

async fn answer_to<T>(method: &str, receiver: oneshot::Receiver<Result<T>>) -> Result<T> {
    let silent = || {
        Code::OperationFailed.error(format!("the browser did not answer {method} in {OWN_CALL_TIMEOUT:?}"))
    };
    tokio::time::timeout(OWN_CALL_TIMEOUT, receiver)
        .await
        .ok()
        .and_then(std::result::Result::ok)
        .ok_or_else(silent)?
}

impl State {
    fn transmit(&mut self, session: Option<&str>, method: &[u8], params: &[u8], purpose: Option<Purpose>) {
        // Chromium takes ids of 31 bits.
        self.last_id = self.last_id % (u32::MAX >> 1) + 1;
        if let Some(purpose) = purpose {
            self.pending.insert(self.last_id, Pending { session: session.map(Into::into), purpose });
        }
        (self.browser)(message::command(self.last_id, method, params, session));
    }

    /// Sends a command of the host's own and ignores the answer.
    fn tell(&mut self, session: Option<&str>, method: &str, params: &Value) {
        self.transmit(session, method.as_bytes(), params.to_string().as_bytes(), None);
    }

    fn request(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: &Value,
        then: impl FnOnce(&mut Self, Result<&[u8]>) + Send + 'static,
    ) {
        let is_gone = session.is_some_and(|session| !self.sessions.contains_key(session));
        match self.ended.clone().or_else(|| is_gone.then(tabs::detached)) {
            Some(reason) => then(self, Err(reason)),
            None => self.transmit(
                session,
                method.as_bytes(),
                params.to_string().as_bytes(),
                Some(Purpose::Host(Box::new(then))),
            ),
        }
    }

    /// Removes the commands that `select` picks, oldest first. It also gets each one's session.
    fn take_pending(&mut self, select: impl Fn(&Purpose, Option<&Session>) -> bool) -> Vec<Purpose> {
        let sessions = &self.sessions;
        let session_of = |pending: &Pending| pending.session.as_ref().and_then(|id| sessions.get(id));
        let mut taken: Vec<_> =
            self.pending.extract_if(|_, pending| select(&pending.purpose, session_of(pending))).collect();
        taken.sort_unstable_by_key(|(id, _)| *id);
        taken.into_iter().map(|(_, pending)| pending.purpose).collect()
    }

    fn fail_pending(&mut self, reason: &Error, select: impl Fn(&Purpose, Option<&Session>) -> bool) {
        for purpose in self.take_pending(select) {
            self.fail(purpose, reason);
        }
    }

    fn fail(&mut self, purpose: Purpose, reason: &Error) {
        match purpose {
            Purpose::Client(command) => self.refuse(&command, &reason.to_string()),
            Purpose::Host(then) => then(self, Err(reason.clone())),
        }
    }

    fn deliver(&self, client: ClientId, message: &[u8]) {
        if let Some(client) = self.clients.get(&client) {
            client.peer.deliver(Kind::Cdp, message);
        }
    }

    /// Sends an event to each client session on `tab` that has enabled `Page`.
    fn relay_page_event(&self, tab: &str, method: &str, params: &[u8]) {
        for (id, session) in self.sessions.iter().filter(|(_, session)| session.target == tab) {
            if let Role::Client { id: client, page_enabled: true } = session.role {
                self.deliver(client, &message::event(method.as_bytes(), params, Some(id)));
            }
        }
    }

    fn space_of(&self, client: ClientId) -> Option<SpaceId> {
        self.spaces.resolve(self.clients.get(&client)?.selected)
    }
}
