//! The hub's parts, which change together under its lock, in the order of the browser's messages.

use std::sync::Weak;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde_json::json;

use super::clients::{ClientKind, Clients};
use super::commands::{FollowUp, Forwarded};
use super::sessions::{Session, Sessions};
use super::wire::Wire;
use super::{Hub, discovery, message};
use crate::error::{Code, Error, Result};
use crate::host::cdp::Command;
use crate::host::guard::Guards;
use crate::host::ids::{ClientId, SessionId, SpaceId, TargetId};
use crate::host::network::activity::Time;
use crate::host::network::downloads::Downloads;
use crate::host::network::interception::Interception;
use crate::host::permissions::Permissions;
use crate::host::protocol::{Note, Owner, TabEvent};
use crate::host::record::Records;
use crate::host::space::Spaces;

/// By this our SDK knows a command that lost its session.
const DETACHED_CODE: i32 = -32099;

pub const SLEPT_THROUGH: &str = "the user took control while this script slept, so the page may be another now. Look at it in a new command";

type Continuation = Box<dyn FnOnce(&mut State, Result<&[u8]>) + Send>;

/// Who waits for a command's answer.
pub enum Waiter {
    Client(Forwarded),
    Hub(Continuation),
}

/// What is fixed once the browser has started.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct BrowserFacts {
    /// Only a launched browser has one.
    pub pid: Option<u32>,
    pub version: String,
    pub user_agent: String,
    pub private_paths: Vec<std::path::PathBuf>,
    pub proxies: crate::host::proxy::Proxies,
    pub keeps_history: bool,
    pub ignores_https_errors: bool,
    /// Whether a keeper saves the work, and so needs a copy of web storage.
    pub is_saved: bool,
    /// Tabs that appear before this is set were there before us.
    pub has_started: bool,
    /// How many milliseconds the clock of a browser on another machine is ahead.
    pub clock_lead: Time,
}

impl BrowserFacts {
    pub fn is_ours(&self) -> bool {
        self.pid.is_some()
    }

    /// On the browser's clock.
    pub fn now(&self) -> Time {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0
            + self.clock_lead
    }

    pub fn is_headless(&self) -> bool {
        self.user_agent.contains("Headless")
    }
}

/// Chromium drops the session cookies when its last window closes. So a blank one stays open while no space has any.
#[derive(Default)]
pub enum SpareWindow {
    #[default]
    None,
    Opening,
    Open(TargetId),
}

pub struct State {
    pub browser: BrowserFacts,
    pub wire: Wire<Waiter>,
    pub clients: Clients,
    pub sessions: Sessions,
    pub spaces: Spaces,
    pub downloads: Downloads,
    pub interception: Interception,
    pub permissions: Permissions,
    pub guards: Guards,
    pub records: Records,
    /// Wakes the keeper when a cookie or web storage has been written.
    pub login_changes: std::sync::Arc<tokio::sync::Notify>,
    /// That has happened since the cookies were last copied.
    pub has_uncopied_logins: bool,
    /// Takes the next frame of a screencast on that session, in base64.
    pub awaited_picture: Option<(SessionId, tokio::sync::oneshot::Sender<String>)>,
    pub(super) spare_window: SpareWindow,
    pub(super) is_closing: bool,
    /// When a space last lost its final tab. That is also how a browser's exit begins.
    pub(super) last_emptying: Option<Instant>,
    pub(super) ended: Option<Error>,
    pub(super) hub: Weak<Hub>,
}

impl State {
    /// Sends a command of the host's own. Returns its id, unless it has failed at once.
    pub fn request(
        &mut self,
        session: Option<&SessionId>,
        command: &Command,
        then: impl FnOnce(&mut Self, Result<&[u8]>) + Send + 'static,
    ) -> Option<u32> {
        let is_gone = session.is_some_and(|session| self.sessions.get(session).is_none());
        if let Some(reason) = self.ended.clone().or_else(|| is_gone.then(crate::host::space::tab::detached)) {
            then(self, Err(reason));
            return None;
        }
        let params = command.params.to_string();
        Some(self.wire.send(session, command.method, params.as_bytes(), Some(Waiter::Hub(Box::new(then)))))
    }

    /// Gives a waiter the browser's result, or its error.
    pub(super) fn settle(&mut self, waiter: Waiter, outcome: std::result::Result<&[u8], &[u8]>) {
        match (waiter, outcome) {
            (Waiter::Client(command), Ok(result)) => self.answer(&command, result),
            (Waiter::Client(command), Err(error)) => self.answer_with_error(&command, error),
            (Waiter::Hub(then), outcome) => then(self, outcome.map_err(crate::host::cdp::refusal)),
        }
    }

    pub(super) fn fail(&mut self, waiters: Vec<Waiter>, reason: &Error) {
        for waiter in waiters {
            match waiter {
                Waiter::Client(command) => self.refuse(&command, &reason.to_string()),
                Waiter::Hub(then) => then(self, Err(reason.clone())),
            }
        }
    }

    pub(super) fn answer(&mut self, command: &Forwarded, result: &[u8]) {
        let mut filtered = None;
        match &command.follow_up {
            FollowUp::Created(placement) => _ = self.end_creation(*placement, Some(result)),
            FollowUp::Activated(target) => self.spaces.activate(target),
            FollowUp::Closed(target) => _ = self.remove_tab(target),
            FollowUp::FilterTargets(space) => {
                filtered = Some(discovery::visible_targets(&self.spaces, *space, result));
            }
            _ => {}
        }
        let result = filtered.as_deref().unwrap_or(result);
        let answer = message::result(&command.id, result, command.session.as_ref());
        match self.clients.peer(command.client).filter(|_| command.follow_up == FollowUp::SentOn) {
            Some(peer) => peer.deliver_as_is(crate::host::protocol::Kind::Cdp, &answer),
            None => self.clients.deliver(command.client, &answer),
        }
    }

    pub(super) fn answer_with_error(&mut self, command: &Forwarded, error: &[u8]) {
        if let FollowUp::Created(placement) = command.follow_up {
            self.end_creation(placement, None);
        }
        self.clients.deliver(command.client, &message::error(&command.id, error, command.session.as_ref()));
    }

    pub(super) fn refuse(&mut self, command: &Forwarded, reason: &str) {
        self.answer_with_error(command, &message::server_error(reason));
    }

    /// Forgets a session and those attached through it, and fails what waits on them.
    pub(super) fn forget_session(&mut self, id: &SessionId) {
        let detached = crate::host::space::tab::detached();
        for (id, session) in self.sessions.remove(id) {
            self.interception.forget_session(&id);
            if session.role() == super::Role::HubTab && self.remove_tab(session.target()) {
                self.last_emptying = Some(Instant::now());
            }
            for waiter in self.wire.take_if(|session, _| session == Some(&id)) {
                match waiter {
                    Waiter::Client(command) => {
                        let error = json!({ "code": DETACHED_CODE, "message": detached.to_string() });
                        self.answer_with_error(&command, error.to_string().as_bytes());
                    }
                    Waiter::Hub(then) => then(self, Err(detached.clone())),
                }
            }
        }
    }

    /// The name of the space in which a client works if it names none.
    pub fn default_space(&mut self, client: ClientId) -> String {
        if let Some(caller) = self.clients.unplaced_caller(client) {
            let (name, is_news) = self.spaces.claims().claim(&caller);
            if is_news {
                let text = format!(
                    "another agent or terminal works in the space \"default\", so your commands work in {name:?}. \
                     To share its tabs, pass --space default"
                );
                self.clients.note(client, &Note::Notice { text });
            }
            self.clients.set_default_space(client, name);
        }
        self.clients.default_space(client).into()
    }

    /// The space that a client's call means. Its default one may not exist yet.
    pub fn resolve(&mut self, client: ClientId, named: Option<SpaceId>) -> Option<SpaceId> {
        named.or_else(|| {
            let name = self.default_space(client);
            self.spaces.named(&name)
        })
    }

    pub fn resolve_or_create(&mut self, client: ClientId, named: Option<SpaceId>) -> SpaceId {
        self.resolve(client, named)
            .unwrap_or_else(|| self.spaces.create(self.clients.default_space(client), Owner::Agent, false))
    }

    /// Fails unless an agent may work in the space, and tells `client` what is due there.
    pub fn enter(&mut self, client: ClientId, space: Option<SpaceId>) -> Result<()> {
        self.tell_limits(client);
        let Some(id) = self.resolve(client, space) else { return Ok(()) };
        let notice =
            self.spaces.get_mut(id)?.enter().inspect_err(|_| self.clients.note_awareness(client, id))?;
        if self.clients.enter(client, id) {
            return Err(Code::UserInControl.error(SLEPT_THROUGH));
        }
        if let Some(text) = notice {
            self.clients.note(client, &Note::Notice { text });
        }
        Ok(())
    }

    /// Sends an event to each client session on `tab` that `wants` it.
    pub(super) fn relay(
        &self,
        tab: &TargetId,
        wants: impl Fn(&Session) -> bool,
        method: &str,
        params: &[u8],
    ) {
        for (client, id, session) in self.sessions.of_clients_on(tab) {
            if wants(session)
                && (self.clients.is_awake(client) || method.starts_with("Page.javascriptDialog"))
            {
                self.clients.deliver(client, &message::event(method.as_bytes(), params, Some(id)));
            }
        }
    }

    /// Tells the clients of a kind that are attached to `tab`.
    pub fn notify(&self, kind: ClientKind, tab: &TargetId, event: TabEvent) {
        let note = Note::Tab { target: tab.clone(), event };
        for client in self.clients.awake(kind).filter(|&client| self.sessions.is_attached(client, tab)) {
            self.clients.note(client, &note);
        }
    }

    /// The space that a client's DevTools commands are in.
    pub(super) fn space_of(&self, client: ClientId) -> Option<SpaceId> {
        self.clients.command_space(client).or_else(|| self.spaces.named(self.clients.default_space(client)))
    }
}
