//! One browser, shared by any number of clients.
//!
//! The hub passes messages between them, and feeds its parts from what passes. Work that takes several round
//! trips is in `calls`. Its state is private: others reach it through `parts` and `operations`.

mod approving;
mod clients;
mod closing;
mod commands;
mod discovery;
mod downloads;
mod guarding;
mod incoming;
mod limits;
mod masking;
mod message;
mod operations;
mod own_files;
mod parts;
mod reach;
mod recording;
#[cfg(test)]
mod replay;
mod rounds;
mod routing;
mod sessions;
mod state;
mod tabs;
#[cfg(test)]
mod tests;
mod wire;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use futures_util::future::join_all;
use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

pub use self::clients::ClientKind;
pub use self::limits::{check_command, refusal_for_limits};
pub use self::operations::Clearance;
pub use self::reach::Reach;
pub use self::sessions::Role;
pub use self::state::SLEPT_THROUGH;
use self::state::{BrowserFacts, SpareWindow, State};
use self::wire::{Sender, Wire};
use super::calls::{self, Services};
use super::cdp::{self, Command};
use super::guard::Guards;
use super::guard::mask::MaskedPeer;
use super::guard::own_files::OwnFiles;
use super::guard::policy::Policy;
use super::ids::{ClientId, SessionId, TargetId};
use super::keeper::Store;
use super::network::downloads::Downloads;
use super::network::interception::Interception;
use super::permissions::Permissions;
use super::protocol::{Kind, Note, Owner, Peer, Ready, split_space};
use super::proxy::{Credentials, Proxies};
use super::record::Records;
use super::record::files::RecordFiles;
use super::snapshot::quote;
use super::space::Spaces;
use super::space::tab::Tab;
use super::space::tab::{Placement, detached};
use crate::error::{Code, Error, Result};

/// A page may be busy for long. The browser's own process never is, unless it is frozen.
/// Less than a command gives a keeper to end.
const TIME_FOR_DOWNLOADS: Duration = Duration::from_secs(8);
const PAGE_TIMEOUT: Duration = Duration::from_mins(1);
pub const BROWSER_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct HubOptions {
    /// Only a launched browser has one.
    pub pid: Option<u32>,
    /// Where downloads are while they run, and where they then stay.
    pub download_folder: PathBuf,
    pub kept_downloads: PathBuf,
    /// The browser's own files, which no confined script may read.
    pub private_paths: Vec<PathBuf>,
    pub policy: Arc<Policy>,
    pub history: bool,
    pub ignores_https_errors: bool,
    pub proxies: Proxies,
    /// For the browser's challenges.
    pub proxy_credentials: Option<Credentials>,
    /// Those of an earlier keeper.
    pub spaces: Spaces,
    /// Only a keeper has one.
    pub store: Option<Arc<Store>>,
}

pub struct Hub {
    state: Mutex<State>,
    runtime: Handle,
    /// Unique to this hub, since the refs in a world are only good with its record of their numbers.
    world: String,
    services: Services,
}

impl Hub {
    /// Must be called on the I/O thread.
    pub fn new(browser: Sender, options: HubOptions) -> Arc<Self> {
        let birth = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        let record_files = options.store.as_ref().map(|store| store.record_files());
        let own_files = OwnFiles::of_user(&options.private_paths);
        Arc::new_cyclic(|hub| {
            let state = State {
                browser: BrowserFacts {
                    pid: options.pid,
                    keeps_history: options.history,
                    ignores_https_errors: options.ignores_https_errors,
                    private_paths: options.private_paths,
                    proxies: options.proxies,
                    is_saved: options.store.is_some(),
                    ..BrowserFacts::default()
                },
                wire: Wire::new(browser),
                clients: clients::Clients::default(),
                sessions: sessions::Sessions::default(),
                spaces: options.spaces,
                downloads: Downloads::new(options.download_folder, options.kept_downloads),
                interception: Interception::new(options.proxy_credentials),
                permissions: Permissions::default(),
                guards: Guards { policy: options.policy, own_files, ..Guards::default() },
                records: Records::restored(record_files.iter().flat_map(RecordFiles::read_all).collect()),
                login_changes: Arc::default(),
                has_uncopied_logins: false,
                awaited_picture: None,
                spare_window: SpareWindow::None,
                last_emptying: None,
                is_closing: false,
                ended: None,
                hub: hub.clone(),
            };
            Self {
                state: Mutex::new(state),
                runtime: Handle::current(),
                world: format!("ego-native-{birth}"),
                services: Services::new(options.store, record_files.filter(|_| options.history)),
            }
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub(super) fn services(&self) -> &Services {
        &self.services
    }

    /// Each frame has a world of its own: in a shared one, a node would keep the classes of the frame that first saw it.
    pub(super) fn world_of(&self, frame: &TargetId) -> String {
        format!("{}-{}", self.world, &**frame)
    }

    /// Learns what the browser is, and takes hold of its tabs. The caller bounds the time.
    pub async fn start(&self) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            product: String,
            user_agent: String,
        }
        let command = Command::bare("Browser.getVersion");
        let version: Version = read_result(&command, &self.ask_within(Duration::MAX, None, &command).await?)?;
        {
            let state = &mut *self.lock();
            state.browser.version = version.product.rsplit('/').next().unwrap_or_default().into();
            state.browser.user_agent = version.user_agent;
            let discover = json!({ "discover": true, "filter": [{ "type": "page" }] });
            let watch = state.downloads.watch(None, state.browser.is_ours());
            state.wire.tell(None, [watch, Command::new("Target.setDiscoverTargets", discover)]);
            state.watch_requests();
            // A tab's own setting does not reach the script of a service worker.
            if state.browser.ignores_https_errors && state.browser.is_ours() {
                let ignore = Command::new("Security.setIgnoreCertificateErrors", json!({ "ignore": true }));
                state.wire.tell(None, [ignore]);
            }
        }
        self.ask_within(Duration::MAX, None, &Command::attach_to(&["page"])).await?;
        let state = &mut *self.lock();
        state.browser.has_started = true;
        state.record_restore();
        Ok(())
    }

    /// Returns once the browser has tried to load `url`, in the spare window. Call before any tab is opened.
    pub async fn try_to_load(&self, url: &str) -> Result<()> {
        let (placement, params) = (Placement::Backstage(None), tabs::spare_window_params());
        let creation = self.lock().begin_creation(placement, None, params);
        let created = self.ask_within(Duration::MAX, None, &creation).await?;
        let session = {
            let state = &mut *self.lock();
            let target = state.end_creation(placement, Some(&created)).ok_or_else(detached)?;
            let session = state.spaces.tab(&target).ok_or_else(detached)?.session().clone();
            state.spare_window = SpareWindow::Open(target);
            session
        };
        self.ask(Some(&session), &Command::new("Page.navigate", json!({ "url": url }))).await.map(drop)
    }

    pub fn reserve_client(&self) -> ClientId {
        self.lock().clients.reserve()
    }

    /// Adds a client, and tells it that it may send.
    pub async fn join(&self, id: ClientId, peer: Arc<dyn Peer>, kind: ClientKind) -> Result<()> {
        let cdp::OfSession { session_id: root } =
            self.call(None, Command::bare("Target.attachToBrowserTarget")).await?;
        let mut state = self.lock();
        state.ended.clone().map_or(Ok(()), Err)?;
        state.sessions.add(&root, Role::ClientRoot(id), &"".into(), &"".into(), None);
        peer.note(&Note::Ready(self.ready(&state)));
        let peer = Arc::new(MaskedPeer { peer, mask: state.guards.mask.clone() });
        state.clients.add(id, peer, kind, root);
        Ok(())
    }

    fn ready(&self, state: &State) -> Ready {
        Ready {
            pid: state.browser.pid,
            holder: std::process::id(),
            version: state.browser.version.clone(),
            is_kept: state.browser.is_saved,
            has_library: self.services.library().is_some(),
            history: state.browser.keeps_history,
            headless: state.browser.is_headless(),
            is_mac: state.browser.user_agent.contains("Macintosh"),
            world: self.world.clone(),
            guards: state.guards.policy.describe(),
        }
    }

    /// Ends what the client has left half done, and detaches its sessions. Its spaces stay.
    pub fn leave(&self, id: ClientId) {
        let state = &mut *self.lock();
        state.abandon_round(id);
        let Some(root) = state.clients.remove(id) else { return };
        state.release_client(id);
        state.forget_session(&root);
        state.wire.tell(None, [Command::new("Target.detachFromTarget", json!({ "sessionId": root }))]);
    }

    /// As if the client had left and joined again, except that it keeps its one session on a tab.
    /// `None`, with nothing done, where something of its work could show in that session.
    pub fn renew(&self, id: ClientId) -> Option<Ready> {
        let state = &mut *self.lock();
        let is_clean = !state.clients.has_lasting_effects(id)
            && !state.guards.confined.contains_key(&id)
            && state.sessions.holding_mouse(id).is_empty()
            && state.sessions.of_client(id).count() <= 1;
        is_clean.then_some(())?;
        state.abandon_round(id);
        state.clients.renew(id);
        state.sessions.stop_sharing_network(id);
        state.release_client(id);
        Some(self.ready(state))
    }

    pub fn receive_from_client(self: &Arc<Self>, client: ClientId, kind: Kind, body: &[u8]) {
        let _context = self.runtime.enter();
        if kind == Kind::Control {
            return calls::serve(self, client, body);
        }
        let (space, command) = split_space(body);
        let mut state = self.lock();
        let is_agent = state.clients.kind(client) == Some(ClientKind::Agent);
        let named = space.or_else(|| state.spaces.named(state.clients.default_space(client)));
        let named = named.and_then(|id| state.spaces.get(id).ok());
        let Some(dormant) =
            named.filter(|named| is_agent && named.dormant_tabs().is_some()).map(super::space::Space::id)
        else {
            return state.forward(client, space, command);
        };
        let hub = self.clone();
        let command = command.to_vec();
        self.runtime.spawn(async move {
            _ = calls::open_space(&hub, dormant).await;
            hub.lock().forward(client, space, &command);
        });
    }

    pub fn receive_from_browser(&self, message: &[u8]) {
        self.lock().receive(message);
    }

    /// Lets the downloads that are under way finish, and names those that do not in time.
    pub async fn finish_downloads(&self) {
        let deadline = tokio::time::Instant::now() + TIME_FOR_DOWNLOADS;
        let has_acted = |tab: &&Tab| tab.happenings().has_acted() && tab.activity().is_unsettled();
        let acted_in: Vec<_> =
            self.spaces().tabs().filter(has_acted).map(|tab| tab.target().clone()).collect();
        // Only the page knows of a download whose server has yet to answer.
        join_all(acted_in.iter().map(|tab| calls::settle(self, tab, Duration::ZERO))).await;
        let is_any_under_way = |state: &State| {
            state.downloads.unfinished().next().is_some()
                || state.spaces.tabs().any(|tab| tab.awaits_download(state.browser.now()))
        };
        while is_any_under_way(&self.lock()) && tokio::time::Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let state = self.lock();
        for name in state.downloads.unfinished() {
            let text = format!("the download of {} was cancelled, as the browser ended", quote(name));
            let note = Note::Notice { text };
            state.clients.awake(ClientKind::Agent).for_each(|client| state.clients.note(client, &note));
        }
    }

    /// The browser is gone: everything that waits fails with `reason`.
    pub fn end(&self, reason: &Error) {
        let mut state = self.lock();
        state.record_browsers_end(reason);
        state.ended = Some(reason.clone());
        state.wire.cut();
        state.clients.dismiss_all(&Note::Closed { failure: reason.clone().into() });
        let waiters = state.wire.take_if(|_, _| true);
        state.fail(waiters, reason);
    }

    pub fn sleeping_clients(&self) -> usize {
        self.lock().clients.sleeping()
    }

    /// How long ago a space lost its last tab, if one ever has.
    pub(super) fn since_last_emptying(&self) -> Option<Duration> {
        self.lock().last_emptying.map(|time| time.elapsed())
    }

    /// Whether a person holds or watches a space. A finished one counts only where they can see it.
    pub fn is_needed_by_user(&self) -> bool {
        let has_view = self.services.has_view();
        let state = self.lock();
        let shows_finished = state.browser.is_ours() && (has_view || !state.browser.is_headless());
        let is_held = |owner| owner == Owner::AgentDelegatedToUser || owner == Owner::User && shows_finished;
        state.spaces.iter().any(|space| is_held(space.owner()))
            || state.guards.approvals.iter().next().is_some()
            || state.clients.awake(ClientKind::Viewer).next().is_some()
    }

    /// The JSON text of a command's result.
    pub(super) async fn ask(&self, session: Option<&SessionId>, command: &Command) -> Result<Vec<u8>> {
        self.ask_within(if session.is_some() { PAGE_TIMEOUT } else { BROWSER_TIMEOUT }, session, command)
            .await
    }

    pub(super) async fn ask_within(
        &self,
        timeout: Duration,
        session: Option<&SessionId>,
        command: &Command,
    ) -> Result<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        let then = move |_: &mut State, result: Result<&[u8]>| drop(sender.send(result.map(<[u8]>::to_vec)));
        let _asking = Asking { hub: self, id: self.lock().request(session, command, then) };
        match (tokio::time::timeout(timeout, receiver).await, session) {
            (Ok(Ok(outcome)), _) => outcome,
            (_, Some(_)) => Err(Code::OperationFailed
                .error(format!("the page did not answer {} in {timeout:?}", command.method))),
            (_, None) => Err(frozen()),
        }
    }

    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        session: Option<&SessionId>,
        command: Command,
    ) -> Result<T> {
        read_result(&command, &self.ask(session, &command).await?)
    }
}

/// Forgets a command when nobody waits for its answer any more, since none may ever come.
struct Asking<'hub> {
    hub: &'hub Hub,
    id: Option<u32>,
}

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.hub.lock().wire.take(id);
        }
    }
}

fn read_result<T: DeserializeOwned>(command: &Command, result: &[u8]) -> Result<T> {
    crate::json::parse(result)
        .map_err(|cause| Error::io(format!("cannot read the result of {}", command.method), cause))
}

pub fn frozen() -> Error {
    Code::BrowserUnavailable.error(format!(
        "the browser did not answer in {BROWSER_TIMEOUT:?}: it is frozen or suspended. \
         Resume it, or end it and lose its tabs with `ego-native stop`"
    ))
}
