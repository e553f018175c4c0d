//! From a client to the browser: each DevTools command is checked, and helped where stock Chromium needs it.

use serde_json::Value;

use super::clients::ClientKind;
use super::message;
use super::reach::reach_of;
use super::sessions::PageEvents;
use super::state::{State, Waiter};
use crate::error::{Code, Result};
use crate::events::Envelope;
use crate::host::cdp::{self, Command};
use crate::host::guard::privacy;
use crate::host::ids::{ClientId, SessionId, SpaceId, TargetId};
use crate::host::permissions::Grant;
use crate::host::protocol::{Note, Owner, TabEvent};
use crate::host::space::Space;
use crate::host::space::page_status::PageStatus;
use crate::host::space::tab::{Placement, Tab, crashed};

const REVIVES_A_TAB: [&str; 4] =
    ["Page.navigate", "Page.reload", "Page.navigateToHistoryEntry", "Page.getNavigationHistory"];
/// What a viewer may do in any tab.
const WATCHING: [&str; 9] = [
    "Target.attachToTarget",
    "Target.detachFromTarget",
    "Page.enable",
    "Page.getLayoutMetrics",
    "Page.getNavigationHistory",
    "Page.captureScreenshot",
    "Page.startScreencast",
    "Page.stopScreencast",
    "Page.screencastFrameAck",
];

/// Our own engine sends none of these for an action or a read.
fn gives_node_ids(method: &str) -> bool {
    let is_engines = matches!(method, "DOM.resolveNode" | "DOM.getFrameOwner" | "DOM.setFileInputFiles");
    ["DOM.", "DOMSnapshot.", "DOMDebugger.", "Accessibility."].iter().any(|domain| method.starts_with(domain))
        && !is_engines
}

/// A command as its client knows it.
pub struct Forwarded {
    pub client: ClientId,
    pub id: Vec<u8>,
    pub session: Option<SessionId>,
    pub follow_up: FollowUp,
}

/// What the hub does with a command's result before the client gets it.
#[derive(PartialEq, Eq)]
pub enum FollowUp {
    None,
    Navigation,
    PageEnable,
    Created(Placement),
    Activated(TargetId),
    Closed(TargetId),
    FilterTargets(Option<SpaceId>),
    /// The client sends the result on to a server, so it is not masked.
    SentOn,
}

/// A command on its way.
struct Outgoing<'a> {
    command: Forwarded,
    /// The session that it is sent on.
    session: SessionId,
    tab: TargetId,
    method: &'a str,
    params: &'a [u8],
}

impl State {
    pub(super) fn forward(&mut self, client: ClientId, space: Option<SpaceId>, text: &[u8]) {
        let (Some(root), Some(envelope)) = (self.clients.begin_command(client, space), Envelope::scan(text))
        else {
            return;
        };
        let named = envelope.session.string(text).filter(|id| !id.is_empty());
        let named = named.map(|id| SessionId::from(&*String::from_utf8_lossy(&id)));
        let session = named.clone().unwrap_or(root);
        let command = Forwarded {
            client,
            id: envelope.id.json(text).to_vec(),
            session: named,
            follow_up: FollowUp::None,
        };

        let method = envelope.method.string(text).unwrap_or_default();
        let is_name =
            |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
        let Some(method) = std::str::from_utf8(&method).ok().filter(is_name) else {
            return self.refuse(&command, &format!("'{}' wasn't found", String::from_utf8_lossy(&method)));
        };
        let own = self.sessions.get(&session).filter(|session| session.client() == Some(client));
        let tab = own.map(|session| session.tab().clone());
        let params = envelope.params.json(text);
        if let Err(refusal) = self.check_access(client, tab.as_ref(), method, params) {
            let id = serde_json::from_slice(&command.id).unwrap_or_default();
            return self.clients.note(client, &Note::Refused { id, failure: refusal.into() });
        }
        if let Err(refusal) = self.check_command(client, tab.as_ref(), method, params) {
            return self.refuse(&command, &refusal.to_string());
        }
        let Some(tab) = tab else {
            let error = br#"{"code":-32001,"message":"Session with given id not found."}"#;
            return self.clients.deliver(client, &message::error(&command.id, error, None));
        };
        let has_crashed = self.spaces.tab(&tab).is_some_and(|tab| tab.status().has_crashed());
        if has_crashed && method != "Page.enable" && !REVIVES_A_TAB.contains(&method) {
            return self.refuse(&command, &crashed().to_string());
        }
        self.clients.note_reach(client, reach_of(method, params));
        if gives_node_ids(method) {
            self.spaces.tab_mut(&tab).map(crate::host::space::tab::Tab::expose_node_ids);
        }
        let is_typing = method.starts_with("Input.") || method == "Runtime.callFunctionOn";
        if is_typing && self.clients.kind(client) == Some(ClientKind::Viewer) {
            self.guards.mask.write().keys.follow(method, &cdp::read(params).unwrap_or_default());
        }
        let params = &self.unmasked(client, &tab, method, params);
        self.assist(Outgoing { command, session, tab, method, params });
    }

    /// Goes by the tab that the command reaches, else by the space that it names. `tab` is that of its session.
    fn check_access(
        &mut self,
        client: ClientId,
        tab: Option<&TargetId>,
        method: &str,
        params: &[u8],
    ) -> Result<()> {
        let named = method.starts_with("Target.").then(|| self.named_tab(params)).flatten();
        let reached = named.as_ref().or(tab).and_then(|target| self.spaces.space_holding(target));
        if self.clients.kind(client) == Some(ClientKind::Agent) {
            self.enter(client, reached.map(Space::id).or(self.clients.command_space(client)))
        } else if WATCHING.contains(&method) || reached.is_some_and(|space| space.owner() != Owner::Agent) {
            Ok(())
        } else {
            Err(Code::OperationFailed.error("the agent has control of this tab"))
        }
    }

    fn named_tab(&self, params: &[u8]) -> Option<TargetId> {
        let by_session =
            || Some(self.sessions.get(&cdp::read::<cdp::OfSession>(params)?.session_id)?.tab().clone());
        cdp::read::<cdp::OfTarget>(params).map(|named| named.target_id).or_else(by_session)
    }

    fn assist(&mut self, mut outgoing: Outgoing<'_>) {
        let Outgoing { command, session, tab, method, params } = &mut outgoing;
        let named = || cdp::read::<cdp::OfTarget>(params).map(|named| named.target_id);
        let counterpart = |state: &Self, session: &SessionId| {
            let own = state.sessions.get(session).and_then(|session| state.sessions.own_on(session.target()));
            own.unwrap_or_else(|| session.clone())
        };
        match *method {
            "Target.createTarget" => return self.create_target(outgoing),
            "Browser.setDownloadBehavior" | "Page.setDownloadBehavior" => {
                let unknown =
                    || Code::InvalidArgument.error("behavior must be allow, allowAndName, deny or default");
                let asked = cdp::read(params).ok_or_else(unknown);
                return match asked.and_then(|asked| self.downloads.set_wish(command.client, asked)) {
                    Ok(()) => self.answer(command, b"{}"),
                    Err(refusal) => self.refuse(command, &refusal.to_string()),
                };
            }
            "Browser.grantPermissions" | "Browser.resetPermissions" | "Browser.setPermission" => {
                return self.change_permissions(outgoing);
            }
            "Page.enable" => return self.enable_page(outgoing),
            "Page.disable" => {
                _ = self.sessions.get_mut(session).map(|session| session.set_page_events(PageEvents::Off));
            }
            // Only a session that was there when the dialog opened can close it.
            "Page.handleJavaScriptDialog" => {
                *session = self.sessions.own_on(tab).unwrap_or_else(|| session.clone());
            }
            // A session that is new to a stuck page cannot interrupt it, and older browsers keep worlds by session.
            "Runtime.terminateExecution" | "Page.createIsolatedWorld" => {
                *session = counterpart(self, session);
            }
            "Page.captureScreenshot" => {
                self.wire.tell(None, [Command::on_target("Target.activateTarget", tab)]);
                // It restores the screen size of the session that takes it.
                if self.spaces.tab(tab).is_some_and(|tab| tab.settings().changes_screen()) {
                    *session = counterpart(self, session);
                }
            }
            "Input.dispatchMouseEvent" => _ = self.follow_mouse(command.client, session, tab, params),
            "Fetch.continueWithAuth" => _ = self.learn_credentials(command.client, tab, params),
            "Page.bringToFront" => command.follow_up = FollowUp::Activated(tab.clone()),
            "Target.activateTarget" => {
                command.follow_up = named().map_or(FollowUp::None, FollowUp::Activated);
            }
            "Page.close" => self.prepare_to_close(tab),
            "Target.closeTarget" => {
                if let Some(target) = named() {
                    self.prepare_to_close(&target);
                    command.follow_up = FollowUp::Closed(target);
                }
            }
            "Target.getTargets" => command.follow_up = FollowUp::FilterTargets(self.space_of(command.client)),
            "Network.getCookies"
                if !self.guards.confined.contains_key(&command.client)
                    && cdp::read::<Value>(params).is_some_and(|params| params["urls"].is_array()) =>
            {
                command.follow_up = FollowUp::SentOn;
            }
            _ if method.starts_with("Network.") => _ = self.assist_network(session, tab, method, params),
            _ if REVIVES_A_TAB.contains(method) => command.follow_up = FollowUp::Navigation,
            _ => {}
        }
        self.pass_on(outgoing);
    }

    fn pass_on(&mut self, Outgoing { command, session, method, params, .. }: Outgoing<'_>) {
        self.wire.send(Some(&session), method, params, Some(Waiter::Client(command)));
    }

    fn create_target(&mut self, mut outgoing: Outgoing<'_>) {
        let client = outgoing.command.client;
        let space = self.resolve_or_create(client, self.clients.command_space(client));
        let context = self.spaces.get(space).ok().and_then(Space::context).cloned();
        let asked = Value::Object(cdp::read(outgoing.params).unwrap_or_default());
        let params = self.begin_creation(Placement::In(space), context.as_ref(), asked).params.to_string();
        outgoing.command.follow_up = FollowUp::Created(Placement::In(space));
        self.pass_on(Outgoing { params: params.as_bytes(), ..outgoing });
    }

    fn change_permissions(&mut self, outgoing: Outgoing<'_>) {
        let client = outgoing.command.client;
        let params = if outgoing.params.is_empty() { b"{}" } else { outgoing.params };
        // The browser says what is wrong with parameters that cannot be read.
        let Some(grant) = cdp::read::<Grant>(params) else { return self.pass_on(outgoing) };
        if outgoing.method == "Browser.setPermission" {
            self.permissions.note_override(client, grant.browser_context_id);
            return self.pass_on(outgoing);
        }
        let command = outgoing.command;
        if outgoing.method == "Browser.resetPermissions" {
            self.wire.tell(None, self.permissions.withdraw(client, grant.browser_context_id.as_ref()));
            return self.answer_in_turn(command);
        }
        self.request(None, &self.permissions.trial(&grant), move |state, outcome| {
            if let Err(refusal) = outcome {
                return state.refuse(&command, &refusal.to_string());
            }
            state.wire.tell(None, state.permissions.add(client, grant));
            if state.clients.kind(client).is_none() {
                state.wire.tell(None, state.permissions.forget_client(client));
            }
            state.answer_in_turn(command);
        });
    }

    /// Answers once the browser has dealt with all that the hub has told it so far.
    fn answer_in_turn(&mut self, command: Forwarded) {
        self.request(None, &Command::bare("Browser.getVersion"), move |state, outcome| match outcome {
            Ok(_) => state.answer(&command, b"{}"),
            Err(failure) => state.refuse(&command, &failure.to_string()),
        });
    }

    /// A page that has crashed or shows a dialog would not answer. A session that is new to it learns of the dialog.
    fn enable_page(&mut self, mut outgoing: Outgoing<'_>) {
        let Some(session) = self.sessions.get_mut(&outgoing.session) else { return };
        let status = self.spaces.tab(session.target()).map(Tab::status);
        let has_crashed = status.is_some_and(PageStatus::has_crashed);
        let events = if has_crashed { PageEvents::Borrowed } else { PageEvents::On };
        let was_enabled = session.set_page_events(events) != PageEvents::Off;
        let Some(status) = status.filter(|status| has_crashed || status.dialog_event().is_some()) else {
            outgoing.command.follow_up = FollowUp::PageEnable;
            return self.pass_on(outgoing);
        };
        if let Some(dialog) = status.dialog_event().filter(|_| !was_enabled) {
            let opening = message::event(b"Page.javascriptDialogOpening", dialog, Some(&outgoing.session));
            self.clients.deliver(outgoing.command.client, &opening);
        }
        self.answer(&outgoing.command, b"{}");
        self.wire.send(Some(&outgoing.session), outgoing.method, outgoing.params, None);
    }

    fn follow_mouse(
        &mut self,
        client: ClientId,
        session: &SessionId,
        tab: &TargetId,
        params: &[u8],
    ) -> Option<()> {
        let cdp::MouseEvent { kind, x, y } = cdp::read(params)?;
        self.sessions.get_mut(session)?.follow_mouse(&kind);
        (self.clients.kind(client)? == ClientKind::Agent)
            .then(|| self.show_pointer(tab, x, y, kind == "mousePressed"))?
    }

    pub fn show_pointer(&mut self, tab: &TargetId, x: f64, y: f64, pressed: bool) -> Option<()> {
        self.notify(ClientKind::Viewer, tab, TabEvent::Pointer { x, y, pressed });
        let space = self.spaces.tab(tab)?.space()?;
        self.spaces.get_mut(space).ok()?.presence_mut().point_at(tab, x, y);
        Some(())
    }

    /// The browser sends what a person has given with every later request, also with the agent's.
    fn learn_credentials(&mut self, client: ClientId, tab: &TargetId, params: &[u8]) -> Option<()> {
        let params: Value =
            cdp::read(params).filter(|_| self.clients.kind(client) == Some(ClientKind::Viewer))?;
        let given = |key: &str| params["authChallengeResponse"][key].as_str();
        privacy::learn_credentials(&mut self.guards.mask.write(), given("username")?, given("password")?);
        self.spaces.tab_mut(tab)?.status_mut().forget_challenge();
        Some(())
    }

    /// May pick another session for the command.
    fn assist_network(
        &mut self,
        id: &mut SessionId,
        tab: &TargetId,
        method: &str,
        params: &[u8],
    ) -> Option<()> {
        let tab = self.spaces.tab(tab).filter(|tab| tab.records())?;
        let session = self.sessions.get_mut(id)?;
        match method {
            "Network.getResponseBody" | "Network.getRequestPostData" => {
                let holder = tab.history().session_of(&cdp::read::<cdp::OfRequest>(params)?.request_id)?;
                *id = self.sessions.identify(holder)?.0;
            }
            "Network.enable" | "Network.disable" => session.set_network_enabled(method == "Network.enable"),
            _ if session.claim_network() => self.wire.tell(Some(id), [Command::bare("Network.enable")]),
            _ => {}
        }
        Some(())
    }
}
