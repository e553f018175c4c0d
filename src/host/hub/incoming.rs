//! From the browser to whom each message belongs: a waiter, a client, or a part of the hub.

use serde_json::json;

use super::clients::ClientKind;
use super::commands::FollowUp;
use super::sessions::{Role, Session};
use super::state::{State, Waiter};
use super::{discovery, downloads, message, routing};
use crate::error::Code;
use crate::events::Envelope;
use crate::host::cdp::{self, Command, read};
use crate::host::ids::{ClientId, SessionId, TargetId};
use crate::host::network::interception::{self, PausedRequest};
use crate::host::network::routes::{Changes, RequestAnswer};
use crate::host::protocol::Owner;
use crate::host::space::happenings::Happening;
use crate::host::space::tab::crashed;

/// The page keeps each logged object alive for us until we let go of them.
const EVENTS_BETWEEN_RELEASES: u64 = 256;

/// A redirect is told as the next request.
const ANSWERING_EVENTS: [&str; 3] =
    ["Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFailed"];

const TELLING_EVENTS: [&str; 10] = [
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Runtime.bindingCalled",
    "Console.",
    "Log.",
    "Network.",
    "Fetch.requestPaused",
    "DOM.",
    "DOMStorage.",
    "Page.screencastFrame",
];

/// The functions that return an `Option` give `None` for an event that lacks what they need.
impl State {
    pub(super) fn receive(&mut self, message: &[u8]) -> Option<()> {
        let envelope = Envelope::scan(message)?;
        if envelope.id.is_present() {
            let waiter = self.wire.take(serde_json::from_slice(envelope.id.json(message)).ok()?)?;
            let error = envelope.error.json(message);
            self.settle(
                waiter,
                if error.is_empty() { Ok(envelope.result.json(message)) } else { Err(error) },
            );
            return Some(());
        }
        let method = envelope.method.string(message)?;
        let method = std::str::from_utf8(&method).ok()?;
        let params = envelope.params.json(message);
        let Some(session) = envelope.session.string(message).filter(|id| !id.is_empty()) else {
            return self.receive_root_event(method, params);
        };
        match self.sessions.identify(std::str::from_utf8(&session).ok()?)? {
            (id, Role::ClientRoot(client)) => {
                let event = message::event(method.as_bytes(), params, None);
                self.receive_client_event(client, &id, method, params, &event)
            }
            (id, Role::Client(client)) => self.receive_client_event(client, &id, method, params, message),
            (id, role) => self.receive_tab_event(&id, role, method, params),
        }
    }

    fn receive_root_event(&mut self, method: &str, params: &[u8]) -> Option<()> {
        match method {
            "Target.attachedToTarget" => self.adopt_tab(&read(params)?),
            "Target.detachedFromTarget" => self.forget_session(&read::<cdp::OfSession>(params)?.session_id),
            "Target.targetInfoChanged" => {
                let info = read::<cdp::InfoChanged>(params)?.target_info;
                let tab = self.spaces.tab_mut(&info.target_id)?;
                if tab.is_in_use() && !tab.is_agents() {
                    crate::host::guard::privacy::learn_url(&mut self.guards.mask.write(), &info.url);
                }
                tab.status_mut().update(&info);
            }
            "Target.targetCrashed" => self.mark_crashed(&read::<cdp::OfTarget>(params)?.target_id)?,
            "Fetch.requestPaused" => {
                let event = read(params)?;
                let proceed = RequestAnswer::UNCHANGED.command(&event, &Changes::default());
                self.screen(None, self.tab_of_request(&event), &event, proceed);
            }
            "Browser.downloadWillBegin" => downloads::begin(self, &read(params)?, params),
            "Browser.downloadProgress" => downloads::follow(self, params)?,
            _ => {}
        }
        Some(())
    }

    fn receive_tab_event(&mut self, id: &SessionId, role: Role, method: &str, params: &[u8]) -> Option<()> {
        let tab = self.sessions.get(id)?.tab().clone();
        let is_top = role == Role::HubTab;
        self.follow_for_guards(&tab, method, params);
        self.follow_for_mask(&tab, method, params);
        let sets_cookie = || memchr::memmem::find(params, b"ookie\":\"").is_some();
        if method.starts_with("DOMStorage.") || method == "Network.responseReceivedExtraInfo" && sets_cookie()
        {
            self.has_uncopied_logins = true;
            self.login_changes.notify_one();
        }
        if is_top && method == "Network.requestWillBeSent" {
            self.spaces.tab_mut(&tab)?.status_mut().follow_request(params);
        }
        if is_top && method == "Network.responseReceivedExtraInfo" {
            self.spaces.tab_mut(&tab)?.status_mut().follow_response(params);
        }
        if is_top && matches!(method, "Network.responseReceived" | "Network.loadingFailed") {
            self.spaces.tab_mut(&tab)?.status_mut().follow_outcome(params);
        }
        match method {
            "Target.attachedToTarget" => self.adopt_child(id, &tab, &read(params)?),
            "Target.detachedFromTarget" => self.forget_session(&read::<cdp::OfSession>(params)?.session_id),
            "Page.javascriptDialogOpening" if is_top => {
                self.open_dialog(&tab, method, &self.masked(&tab, params))?;
            }
            "Page.javascriptDialogClosed" if is_top => {
                self.close_dialog(&tab, params);
                // What a person has typed into a prompt is theirs.
                let is_agents = self.spaces.tab(&tab)?.is_agents();
                let mut closed: serde_json::Value = read(params)?;
                if !is_agents {
                    closed["userInput"] = "".into();
                }
                self.relay(&tab, Session::hears_page, method, closed.to_string().as_bytes());
            }
            "Inspector.targetCrashed" if is_top => self.mark_crashed(&tab)?,
            "Inspector.targetReloadedAfterCrash" if is_top => {
                self.spaces.tab_mut(&tab)?.status_mut().set_crashed(false);
            }
            "Fetch.requestPaused" => {
                routing::route(self, PausedRequest::new(id.clone(), tab, read(params)?));
            }
            "Fetch.authRequired" => {
                self.wire.tell(Some(id), [self.interception.authenticate(&read(params)?)]);
            }
            "Page.screencastFrame" => {
                let (_, taker) = self.awaited_picture.take_if(|(session, _)| session == id)?;
                _ = taker.send(read::<serde_json::Value>(params)?["data"].as_str()?.into());
            }
            "Page.screencastVisibilityChanged" => {}
            _ if method.starts_with("DOMStorage.") => self.spaces.follow_storage(&tab, read(params)?)?,
            _ if method.starts_with("Page.") => self.follow_page(&tab, method, params)?,
            _ => self.record(id, role, &tab, method, &self.masked(&tab, params))?,
        }
        Some(())
    }

    fn follow_page(&mut self, target: &TargetId, method: &str, params: &[u8]) -> Option<()> {
        self.relay(target, Session::borrows_page, method, params);
        let tab = self.spaces.tab_mut(target)?;
        let navigated = tab.follow_page(method, params, self.browser.now()).filter(|_| tab.is_in_use());
        if method == "Page.frameStoppedLoading" && !tab.status().is_loading() {
            for session in self.sessions.end_borrowing(target) {
                self.wire.tell(Some(&session), [Command::bare("Page.enable")]);
            }
        }
        let space = tab.space()?;
        if method == "Page.navigatedWithinDocument"
            && memchr::memmem::find(params, target.as_bytes()).is_some()
        {
            self.record_page(target);
        }
        let navigated = navigated?;
        if navigated.id == *target {
            self.record_page(target);
            self.drop_writes(|tab, _| tab == Some(target));
        }
        self.spaces.get_mut(space).ok()?.note_origin(navigated.security_origin);
        Some(())
    }

    fn record(
        &mut self,
        session: &SessionId,
        role: Role,
        target: &TargetId,
        method: &str,
        params: &[u8],
    ) -> Option<()> {
        let is_network = method.starts_with("Network.");
        // What was logged while the tab was a person's is theirs.
        if !is_network && self.sessions.get(session)?.replays_console() {
            return None;
        }
        let tabs = self.spaces.tabs().count();
        let tab = self.spaces.tab_mut(target).filter(|tab| tab.is_agents())?;
        let is_pages_own = role != Role::HubServiceWorker;
        if is_pages_own {
            tab.activity_mut().follow(session, method, params);
        }
        if method == "Runtime.exceptionThrown"
            && let Some(error) = tab.happenings().error_in(params)
        {
            self.add_happening(target, error);
        } else if method == "Runtime.consoleAPICalled" {
            // Many pages log errors as they load, which no action of ours has caused.
            let is_caused = !tab.activity().actions().is_empty() && tab.activity().navigated_at().is_none();
            if let Some(error) = is_caused.then(|| tab.happenings().logged_error_in(params)).flatten() {
                self.add_happening(target, error);
            }
        } else if ANSWERING_EVENTS.contains(&method) {
            self.record_requests(target);
        }
        let tab = self.spaces.tab_mut(target).filter(|tab| tab.records())?;
        let serial = tab.history_mut().record(session, method, params, tabs);
        if is_network {
            self.relay(target, |session| is_pages_own && session.shares_network_of(role), method, params);
        } else if serial? % EVENTS_BETWEEN_RELEASES == 0 {
            self.wire.tell(Some(session), [Command::release_objects("console")]);
        }
        Some(())
    }

    /// The page answers nothing until the dialog closes.
    fn open_dialog(&mut self, tab: &TargetId, method: &str, params: &[u8]) -> Option<()> {
        self.spaces.tab_mut(tab)?.status_mut().set_dialog(Some(params));
        self.relay(tab, Session::hears_page, method, params);
        let is_enabling = |waiter: &Waiter| matches!(waiter, Waiter::Client(command) if command.follow_up == FollowUp::PageEnable);
        for enabling in
            self.wire.take_if(|session, waiter| self.sessions.is_in_tab(session, tab) && is_enabling(waiter))
        {
            self.settle(enabling, Ok(b"{}"));
        }
        let own = self.wire.take_if(|session, waiter| {
            self.sessions.is_in_tab(session, tab) && matches!(waiter, Waiter::Hub(_))
        });
        self.fail(own, &Code::OperationFailed.error("a dialog has opened"));
        Some(())
    }

    fn close_dialog(&mut self, tab: &TargetId, params: &[u8]) -> Option<()> {
        let status = self.spaces.tab_mut(tab)?.status_mut();
        let closed = status.dialog();
        status.set_dialog(None);
        let cdp::Dialog { kind, message } = closed?;
        let was_accepted = read::<cdp::DialogClosed>(params)?.result;
        self.add_happening(tab, Happening::Dialog { kind, message, was_accepted });
        Some(())
    }

    fn mark_crashed(&mut self, tab: &TargetId) -> Option<()> {
        self.spaces.tab_mut(tab)?.status_mut().set_crashed(true);
        let navigates = |waiter: &Waiter| matches!(waiter, Waiter::Client(command) if command.follow_up == FollowUp::Navigation);
        let lost =
            self.wire.take_if(|session, waiter| self.sessions.is_in_tab(session, tab) && !navigates(waiter));
        self.fail(lost, &crashed());
        Some(())
    }

    fn receive_client_event(
        &mut self,
        client: ClientId,
        session: &SessionId,
        method: &str,
        params: &[u8],
        event: &[u8],
    ) -> Option<()> {
        let is_viewer = || self.clients.kind(client) == Some(ClientKind::Viewer);
        match method {
            // Clients get these from the hub, in step with what it does about them.
            "Page.javascriptDialogOpening"
            | "Page.javascriptDialogClosed"
            | "Page.downloadWillBegin"
            | "Page.downloadProgress" => {}
            "Target.attachedToTarget" => {
                let cdp::Attached { session_id, target_info } = read(params)?;
                let target = target_info.target_id;
                let holder = self
                    .spaces
                    .tab_holding(&target)
                    .or_else(|| self.spaces.tab(self.sessions.get(session)?.tab()));
                let tab = holder.map_or(&target, |tab| tab.target()).clone();
                self.sessions.add(&session_id, Role::Client(client), &target, &tab, Some(session));
                self.guards.mask.write().note_session(&session_id, client, &tab);
                if self.clients.kind(client)? == ClientKind::Agent {
                    self.put_to_use(&tab);
                }
                self.clients.deliver(client, event);
            }
            "Target.detachedFromTarget" => {
                self.clients.deliver(client, event);
                self.forget_session(&read::<cdp::OfSession>(params)?.session_id);
            }
            "Target.targetCreated"
            | "Target.targetInfoChanged"
            | "Target.targetDestroyed"
            | "Target.targetCrashed" => {
                self.relay_discovery(client, method, event)?;
            }
            // A view intercepts only to hear of challenges, and no page is to wait for its connection.
            "Fetch.requestPaused" if is_viewer() || self.is_persons_doing(client, session, method) => {
                let proceed = RequestAnswer::UNCHANGED.command(&read(params)?, &Changes::default());
                self.wire.tell(Some(session), [proceed]);
            }
            "Fetch.authRequired" if is_viewer() && !self.is_with_person(session) => {
                let answer =
                    interception::answer_challenge(&read(params)?, &json!({ "response": "Default" }));
                self.wire.tell(Some(session), [answer]);
            }
            _ if self.is_persons_doing(client, session, method) => {}
            _ if self.clients.is_awake(client) => self.clients.deliver(client, event),
            _ => {}
        }
        Some(())
    }

    /// Whether an event would tell an agent what is typed, logged, sent or shown in a tab that a person has.
    fn is_persons_doing(&self, client: ClientId, session: &SessionId, method: &str) -> bool {
        let is_telling = TELLING_EVENTS.iter().any(|start| method.starts_with(start));
        is_telling && self.clients.kind(client) == Some(ClientKind::Agent) && self.is_with_person(session)
    }

    fn is_with_person(&self, session: &SessionId) -> bool {
        let space = self.sessions.get(session).and_then(|session| self.spaces.space_holding(session.tab()));
        space.is_some_and(|space| space.owner() != Owner::Agent)
    }

    pub(super) fn relay_discovery(&mut self, client: ClientId, method: &str, event: &[u8]) -> Option<()> {
        let params = Envelope::scan(event)?.params.json(event);
        let info = read::<cdp::InfoChanged>(params).map(|changed| changed.target_info);
        let is_visible =
            info.as_ref().and_then(|info| discovery::is_visible(&self.spaces, self.space_of(client), info));
        let target =
            info.map(|info| info.target_id).or_else(|| Some(read::<cdp::OfTarget>(params)?.target_id))?;
        self.clients
            .discovery(client)?
            .admits(method, target, is_visible, event)
            .then(|| self.clients.deliver(client, event))
    }
}
