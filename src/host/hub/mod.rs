//! One browser, shared by any number of clients.
//!
//! All state is behind one lock and changes in the order of the browser's messages. Only work that
//! takes several round trips is a task.

mod access;
mod calls;
mod capture;
mod cdp;
mod commands;
mod dialogs;
mod discovery;
mod downloads;
mod frame_reader;
mod incoming;
mod interception;
mod message;
mod pages;
mod pending;
mod recording;
mod tab_calls;
mod tabs;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

pub use self::commands::{check_command, refusal_for_limits};
use self::pending::Pending;
use super::ids::{ClientId, RequestId, SessionId, SpaceId, TargetId};
use super::protocol::{Kind, Note, Peer, Ready};
use super::proxy::Credentials;
use super::spaces::{Owner, Spaces};
use super::view::View;
use crate::error::{Code, Error, Result};

pub type Sender = Box<dyn Fn(Vec<u8>) + Send>;

/// A page may be busy for long. The browser's own process never is, unless it is frozen.
const PAGE_PATIENCE: Duration = Duration::from_mins(1);
const BROWSER_PATIENCE: Duration = Duration::from_secs(15);

pub struct HubOptions {
    /// Only a launched browser has one.
    pub pid: Option<u32>,
    pub download_folder: PathBuf,
    pub history: bool,
    pub ignores_https_errors: bool,
    pub proxy_credentials: Option<Credentials>,
}

pub struct Hub {
    state: Mutex<State>,
    runtime: Handle,
    /// Unique to this hub, since the refs in a world are only good with its record of their numbers.
    world: String,
    /// Held while a space gets its first tab, so that it gets only one.
    first_tab: tokio::sync::Mutex<()>,
    view: Mutex<Option<View>>,
}

struct State {
    browser: Sender,
    options: HubOptions,
    version: String,
    headless: bool,
    ended: Option<Error>,
    last_id: u32,
    pending: HashMap<u32, Pending>,
    last_client: ClientId,
    clients: HashMap<ClientId, Client>,
    sessions: HashMap<SessionId, Session>,
    spaces: Spaces,
    placement: tabs::Placement,
    downloads: downloads::Downloads,
    /// Requests that wait for a script's route handler.
    paused: HashMap<RequestId, interception::Paused>,
    /// Requests for which the proxy has been given its credentials.
    authenticated: HashSet<RequestId>,
    hub: std::sync::Weak<Hub>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClientKind {
    Agent,
    /// A person in the live view.
    Viewer,
}

struct Client {
    peer: Arc<dyn Peer>,
    kind: ClientKind,
    /// It hears only what it would otherwise be wrong about: dialogs, and the end of its sessions.
    is_asleep: bool,
    /// Its own session on the browser, which stands in for the root and keeps clients apart.
    root: SessionId,
    selected: Option<SpaceId>,
    /// Targets that discovery has told it about.
    discovered: HashSet<TargetId>,
    /// Announcements of tabs whose space is not known yet.
    undecided: Vec<(TargetId, Vec<u8>)>,
    downloads: Option<downloads::DownloadBehavior>,
}

#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
struct Session {
    role: Role,
    target: TargetId,
    /// The tab that it is in; the session's own target if it is in none.
    tab: TargetId,
    parent: Option<SessionId>,
    page_enabled: bool,
    /// A client's session that gets the network events of the hub's, to spare the page a second set.
    shares_network: bool,
    /// It has also turned the domain on for itself, and needs only the events of frames and workers.
    owns_network: bool,
    mouse_is_down: bool,
    /// A session of the hub's that is being told what was logged before it recorded.
    replays_console: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    HubTab,
    /// On a cross-process frame; the number tells its nodes from those of other processes.
    HubFrame(i64),
    HubWorker,
    ClientRoot(ClientId),
    Client(ClientId),
}

impl Session {
    fn new(role: Role, target: &TargetId, tab: &TargetId, parent: Option<&SessionId>) -> Self {
        Self {
            role,
            target: target.clone(),
            tab: tab.clone(),
            parent: parent.cloned(),
            page_enabled: false,
            shares_network: false,
            owns_network: false,
            mouse_is_down: false,
            replays_console: false,
        }
    }

    fn client(&self) -> Option<ClientId> {
        match self.role {
            Role::ClientRoot(id) | Role::Client(id) => Some(id),
            _ => None,
        }
    }
}

impl Hub {
    /// Must be called on the I/O thread.
    pub fn new(browser: Sender, options: HubOptions) -> Arc<Self> {
        let birth = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        Arc::new_cyclic(|hub| {
            let state = State {
                browser,
                options,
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
                downloads: downloads::Downloads::default(),
                paused: HashMap::new(),
                authenticated: HashSet::new(),
                hub: hub.clone(),
            };
            Self {
                state: Mutex::new(state),
                runtime: Handle::current(),
                world: format!("ego-native-{birth}"),
                first_tab: tokio::sync::Mutex::default(),
                view: Mutex::default(),
            }
        })
    }

    /// Learns what the browser is, and takes hold of its tabs. The caller bounds the time.
    pub async fn start(&self) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            product: String,
            user_agent: String,
        }
        let answer = self.ask_within(Duration::MAX, None, "Browser.getVersion", json!({})).await?;
        let version: Version = read_result("Browser.getVersion", &answer)?;
        let pages = json!([{ "type": "page" }]);
        {
            let mut state = self.state.lock();
            state.version = version.product.rsplit('/').next().unwrap_or_default().into();
            state.headless = version.user_agent.contains("Headless");
            state.watch_downloads(None);
            state.tell(None, "Target.setDiscoverTargets", &json!({ "discover": true, "filter": pages }));
        }
        let attach =
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": pages });
        self.ask_within(Duration::MAX, None, "Target.setAutoAttach", attach).await?;
        self.state.lock().placement.started = true;
        Ok(())
    }

    pub fn reserve_client(&self) -> ClientId {
        let mut state = self.state.lock();
        state.last_client += 1;
        state.last_client
    }

    /// Adds a client, and tells it that it may send.
    pub async fn join(&self, id: ClientId, peer: Arc<dyn Peer>, kind: ClientKind) -> Result<()> {
        let cdp::OfSession { session_id: root } =
            self.call(None, "Target.attachToBrowserTarget", json!({})).await?;
        let mut state = self.state.lock();
        state.ended.clone().map_or(Ok(()), Err)?;
        let nowhere = TargetId::default();
        state.sessions.insert(root.clone(), Session::new(Role::ClientRoot(id), &nowhere, &nowhere, None));
        let HubOptions { pid, history, .. } = state.options;
        peer.note(&Note::Ready(Ready {
            pid,
            holder: std::process::id(),
            history,
            headless: state.headless,
            world: self.world.clone(),
        }));
        let (selected, discovered, undecided, downloads) = Default::default();
        state.clients.insert(
            id,
            Client { peer, kind, is_asleep: false, root, selected, discovered, undecided, downloads },
        );
        Ok(())
    }

    /// Ends what the client has left half done, and detaches its sessions. Its spaces stay.
    pub fn leave(&self, id: ClientId) {
        let mut state = self.state.lock();
        let Some(client) = state.clients.remove(&id) else { return };
        state.drop_route_handlers(id);
        let is_dragging = |session: &Session| session.mouse_is_down && session.client() == Some(id);
        let dragging: Vec<_> = state
            .sessions
            .iter()
            .filter(|(_, session)| is_dragging(session))
            .map(|(id, _)| id.clone())
            .collect();
        for session in dragging {
            // An open drag would swallow all later input.
            state.tell(Some(&session), "Input.cancelDragging", &json!({}));
        }
        state.forget_session(&client.root);
        state.tell(None, "Target.detachFromTarget", &json!({ "sessionId": client.root }));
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
        self.view.lock().take();
        let mut state = self.state.lock();
        state.ended = Some(reason.clone());
        state.browser = Box::new(drop);
        for (_, client) in state.clients.drain() {
            client.peer.note(&Note::Closed { failure: reason.clone().into() });
        }
        state.fail_pending(reason, |_, _| true);
    }

    pub fn sleeping_clients(&self) -> usize {
        self.state.lock().clients.values().filter(|client| client.is_asleep).count()
    }

    pub fn space_names(&self) -> Vec<String> {
        self.state.lock().spaces.all.iter().map(|space| space.name.clone()).collect()
    }

    /// Whether a person holds or watches a space. A finished one counts only where they can see it.
    pub fn is_needed_by_user(&self) -> bool {
        let (has_view, state) = (self.view.lock().is_some(), self.state.lock());
        let shows_finished = state.options.pid.is_some() && (has_view || !state.headless);
        let is_held = |owner| owner == Owner::AgentDelegatedToUser || owner == Owner::User && shows_finished;
        state.spaces.all.iter().any(|space| is_held(space.owner))
            || state.clients.values().any(|client| client.kind == ClientKind::Viewer)
    }

    /// Returns its URL. One that is open stays, unless another port is asked for.
    async fn open_view(self: &Arc<Self>, port: Option<u16>, page: String) -> Result<String> {
        if let Some(open) = self.view.lock().as_ref().filter(|open| port.is_none_or(|port| port == open.port))
        {
            return Ok(open.url.clone());
        }
        let view = View::open(self.clone(), port.unwrap_or(0), page).await?;
        Ok(self.view.lock().insert(view).url.clone())
    }

    /// The JSON text of a command's result.
    async fn ask(&self, session: Option<&SessionId>, method: &str, params: Value) -> Result<Vec<u8>> {
        let patience = if session.is_some() { PAGE_PATIENCE } else { BROWSER_PATIENCE };
        self.ask_within(patience, session, method, params).await
    }

    async fn ask_within(
        &self,
        patience: Duration,
        session: Option<&SessionId>,
        method: &str,
        params: Value,
    ) -> Result<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        let then = move |_: &mut State, result: Result<&[u8]>| drop(sender.send(result.map(<[u8]>::to_vec)));
        self.state.lock().request(session, method, &params, then);
        answer_within(patience, receiver).await.unwrap_or_else(|| {
            Err(match session {
                Some(_) => {
                    Code::OperationFailed.error(format!("the page did not answer {method} in {patience:?}"))
                }
                None => frozen(),
            })
        })
    }

    async fn call<T: DeserializeOwned>(
        &self,
        session: Option<&SessionId>,
        method: &str,
        params: Value,
    ) -> Result<T> {
        read_result(method, &self.ask(session, method, params).await?)
    }
}

fn read_result<T: DeserializeOwned>(method: &str, result: &[u8]) -> Result<T> {
    crate::json::parse(result)
        .map_err(|cause| Error::io(format!("cannot read the result of {method}"), cause))
}

async fn answer_within<T>(patience: Duration, receiver: oneshot::Receiver<T>) -> Option<T> {
    tokio::time::timeout(patience, receiver).await.ok()?.ok()
}

fn frozen() -> Error {
    Code::BrowserUnavailable.error(format!(
        "the browser did not answer in {BROWSER_PATIENCE:?}: it is frozen or suspended. \
         Resume it, or end it and lose its tabs with `ego-native stop`"
    ))
}

impl State {
    fn deliver(&self, client: ClientId, message: &[u8]) {
        if let Some(client) = self.clients.get(&client) {
            client.peer.deliver(Kind::Cdp, message);
        }
    }

    /// Sends an event to each client session on `tab` that `wants` it.
    fn relay(&self, tab: &TargetId, wants: fn(&Session) -> bool, method: &str, params: &[u8]) {
        for (id, session) in
            self.sessions.iter().filter(|(_, session)| wants(session) && session.target == *tab)
        {
            if let Some(client) = session
                .client()
                .filter(|&client| self.is_awake(client) || method.starts_with("Page.javascriptDialog"))
            {
                self.deliver(client, &message::event(method.as_bytes(), params, Some(id)));
            }
        }
    }

    fn is_awake(&self, client: ClientId) -> bool {
        self.clients.get(&client).is_some_and(|client| !client.is_asleep)
    }

    fn relay_page_event(&self, tab: &TargetId, method: &str, params: &[u8]) {
        self.relay(tab, |session| session.page_enabled, method, params);
    }

    fn is_attached(&self, client: ClientId, tab: &TargetId) -> bool {
        self.sessions.values().any(|session| session.tab == *tab && session.role == Role::Client(client))
    }

    /// The hub's own sessions in a tab: on the page first, then on its frames and workers.
    fn own_sessions(&self, tab: &TargetId) -> Vec<SessionId> {
        let mut own: Vec<_> = self
            .sessions
            .iter()
            .filter(|(_, session)| session.tab == *tab && session.client().is_none())
            .collect();
        own.sort_by_key(|(_, session)| session.role != Role::HubTab);
        own.into_iter().map(|(id, _)| id.clone()).collect()
    }

    fn space_of(&self, client: ClientId) -> Option<SpaceId> {
        self.spaces.resolve(self.clients.get(&client)?.selected)
    }
}
