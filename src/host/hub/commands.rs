//! A client's CDP commands: checked, helped where stock Chromium needs it, and answered.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::pending::Purpose;
use super::{ClientKind, State, cdp, message, tabs};
use crate::error::{Code, Result};
use crate::events::Envelope;
use crate::host::ids::{ClientId, SessionId, SpaceId, TargetId};
use crate::host::protocol::{Note, TabEvent};

/// Chromium drops the connection past 100 MiB. The margin is for the id and session that we add.
const LARGEST_COMMAND: usize = (100 << 20) - 1024;
/// Chromium's parser gives up past this, with an error that names no command.
const DEEPEST_COMMAND: usize = 300;
const REVIVES_A_TAB: [&str; 4] =
    ["Page.navigate", "Page.reload", "Page.navigateToHistoryEntry", "Page.getNavigationHistory"];

/// Our SDK adds this to a command whose effect is to outlast the script, and browsers ignore it.
#[derive(Deserialize)]
struct Lasting {
    #[serde(rename = "egoNativeLasting")]
    lasting: bool,
}

/// A command as its client knows it.
pub struct Forwarded {
    pub client: ClientId,
    id: Vec<u8>,
    pub session: Option<SessionId>,
    pub follow_up: FollowUp,
}

/// What the hub does with a command's result before the client gets it.
#[derive(PartialEq, Eq)]
pub enum FollowUp {
    None,
    Navigation,
    PageEnable,
    Created(SpaceId),
    Activated(TargetId),
    Closed(TargetId),
    FilterTargets(Option<SpaceId>),
}

/// Refuses text that Chromium would not answer by its id.
pub fn check_command(text: &[u8]) -> Result<Envelope> {
    let is_command = |envelope: &Envelope| {
        envelope.method.string(text).is_some()
            && serde_json::from_slice::<i64>(envelope.id.json(text)).is_ok()
            && serde_json::from_slice::<IgnoredAny>(text).is_ok()
    };
    let refusal = "a CDP command must be a JSON object with an integer id and a string method";
    Envelope::scan(text).filter(is_command).ok_or_else(|| Code::InvalidArgument.error(refusal))
}

/// The error response to a command that is past one of Chromium's limits.
pub fn refusal_for_limits(text: &[u8], envelope: &Envelope) -> Option<Vec<u8>> {
    let reason = if text.len() > LARGEST_COMMAND {
        format!("the command is {} bytes, over Chromium's limit of 100 MiB, and was not sent", text.len())
    } else if envelope.depth > DEEPEST_COMMAND {
        format!(
            "the command nests deeper than Chromium's limit of {DEEPEST_COMMAND} levels, and was not sent"
        )
    } else {
        return None;
    };
    let session = crate::json::parse::<SessionId>(envelope.session.json(text)).ok();
    Some(message::error(envelope.id.json(text), &message::server_error(&reason), session.as_ref()))
}

impl State {
    pub(super) fn forward(&mut self, id: ClientId, text: &[u8]) {
        let (Some(client), Some(envelope)) = (self.clients.get(&id), Envelope::scan(text)) else { return };
        let session = envelope.session.string(text).filter(|id| !id.is_empty());
        let session = session.map(|id| SessionId::from(&*String::from_utf8_lossy(&id)));
        let destination = session.clone().unwrap_or_else(|| client.root.clone());
        let peer = client.peer.clone();
        let command =
            Forwarded { client: id, id: envelope.id.json(text).to_vec(), session, follow_up: FollowUp::None };

        let method = envelope.method.string(text).unwrap_or_default();
        let is_name =
            |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
        let Some(method) = std::str::from_utf8(&method).ok().filter(is_name) else {
            return self.refuse(&command, &format!("'{}' wasn't found", String::from_utf8_lossy(&method)));
        };
        let own = self.sessions.get(&destination).filter(|session| session.client() == Some(id));
        let (tab, params) = (own.map(|session| session.tab.clone()), envelope.params.json(text));
        if let Err(refusal) = self.check_access(id, tab.as_ref(), method, params) {
            let id = serde_json::from_slice(&command.id).unwrap_or_default();
            return peer.note(&Note::Refused { id, failure: refusal.into() });
        }
        let Some(tab) = tab else {
            let error = br#"{"code":-32001,"message":"Session with given id not found."}"#;
            return self.deliver(id, &message::error(&command.id, error, None));
        };
        if self.spaces.tab(&tab).is_some_and(|tab| tab.crashed) && !REVIVES_A_TAB.contains(&method) {
            return self.refuse(&command, &tabs::crashed().to_string());
        }
        self.assist(command, &destination, &tab, method, params);
    }

    fn assist(
        &mut self,
        mut command: Forwarded,
        session: &SessionId,
        tab: &TargetId,
        method: &str,
        params: &[u8],
    ) {
        let target = || cdp::read::<cdp::OfTarget>(params).map(|named| named.target_id);
        let mut destination = None;
        match method {
            "Target.createTarget" => return self.create_target_for(command, session, params),
            "Browser.setDownloadBehavior" | "Page.setDownloadBehavior" => {
                return self.set_download_behavior(&command, params);
            }
            // A permission ends with the session that gave it.
            "Browser.setPermission" if cdp::read::<Lasting>(params).is_some_and(|asked| asked.lasting) => {
                return self.transmit(None, method.as_bytes(), params, Some(Purpose::Client(command)));
            }
            "Page.enable" => return self.enable_page(command, session, params),
            "Page.disable" => _ = self.set_page_enabled(session, false),
            // Only a session that was there when the dialog opened can close it.
            "Page.handleJavaScriptDialog" => {
                destination = self.spaces.tab(tab).map(|tab| tab.session.clone());
            }
            // A session that is new to a stuck page cannot interrupt it, and older browsers keep worlds by session.
            "Runtime.terminateExecution" | "Page.createIsolatedWorld" => {
                destination = self.counterpart(session);
            }
            "Page.captureScreenshot" => {
                self.tell(None, "Target.activateTarget", &json!({ "targetId": tab }));
                // It restores the screen size of the session that takes it.
                if self.spaces.tab(tab).is_some_and(|tab| !tab.settings.all().is_empty()) {
                    destination = self.counterpart(session);
                }
            }
            "Input.dispatchMouseEvent" => self.follow_mouse(command.client, session, tab, params),
            "Page.bringToFront" => command.follow_up = FollowUp::Activated(tab.clone()),
            "Target.activateTarget" => {
                command.follow_up = target().map_or(FollowUp::None, FollowUp::Activated);
            }
            "Target.closeTarget" => command.follow_up = target().map_or(FollowUp::None, FollowUp::Closed),
            "Target.getTargets" => command.follow_up = FollowUp::FilterTargets(self.space_of(command.client)),
            _ if method.starts_with("Network.") => {
                return self.assist_network(command, session, tab, method, params);
            }
            _ if REVIVES_A_TAB.contains(&method) => command.follow_up = FollowUp::Navigation,
            _ => {}
        }
        self.pass_on(command, destination.as_ref().unwrap_or(session), method, params);
    }

    /// The hub's own session on the target of a client's.
    fn counterpart(&self, session: &SessionId) -> Option<SessionId> {
        let target = &self.sessions.get(session)?.target;
        self.sessions
            .iter()
            .find(|(_, own)| own.target == *target && own.client().is_none())
            .map(|(id, _)| id.clone())
    }

    fn follow_mouse(&mut self, client: ClientId, session: &SessionId, tab: &TargetId, params: &[u8]) {
        let (Some(cdp::MouseEvent { kind, x, y }), Some(session)) =
            (cdp::read(params), self.sessions.get_mut(session))
        else {
            return;
        };
        let pressed = kind == "mousePressed";
        session.mouse_is_down = pressed || session.mouse_is_down && kind != "mouseReleased";
        if self.clients.get(&client).is_some_and(|client| client.kind == ClientKind::Agent) {
            self.notify(ClientKind::Viewer, tab, TabEvent::Pointer { x, y, pressed });
        }
    }

    /// Tells the clients of a kind that are attached to `tab`.
    pub(super) fn notify(&self, kind: ClientKind, tab: &TargetId, event: TabEvent) {
        let note = Note::Tab { target: tab.clone(), event };
        for (_, client) in self
            .clients
            .iter()
            .filter(|(id, client)| client.kind == kind && !client.is_asleep && self.is_attached(**id, tab))
        {
            client.peer.note(&note);
        }
    }

    pub(super) fn pass_on(&mut self, command: Forwarded, session: &SessionId, method: &str, params: &[u8]) {
        self.transmit(Some(session), method.as_bytes(), params, Some(Purpose::Client(command)));
    }

    fn create_target_for(&mut self, mut command: Forwarded, session: &SessionId, params: &[u8]) {
        let selected = self.clients.get(&command.client).and_then(|client| client.selected);
        let space = self.spaces.resolve_or_create(selected);
        let params = self.begin_creation(space, cdp::read(params).unwrap_or_default());
        command.follow_up = FollowUp::Created(space);
        self.pass_on(command, session, "Target.createTarget", params.to_string().as_bytes());
    }

    pub(super) fn answer(&mut self, command: &Forwarded, result: &[u8]) {
        let mut filtered = None;
        match &command.follow_up {
            FollowUp::Created(space) => _ = self.end_creation(*space, Some(result)),
            FollowUp::Activated(target) => self.spaces.activate(target),
            FollowUp::Closed(target) => self.remove_tab(target),
            FollowUp::FilterTargets(space) => filtered = Some(self.without_others_targets(*space, result)),
            _ => {}
        }
        let result = filtered.as_deref().unwrap_or(result);
        self.deliver(command.client, &message::result(&command.id, result, command.session.as_ref()));
    }

    pub(super) fn answer_with_error(&mut self, command: &Forwarded, error: &[u8]) {
        if let FollowUp::Created(space) = command.follow_up {
            self.end_creation(space, None);
        }
        self.deliver(command.client, &message::error(&command.id, error, command.session.as_ref()));
    }

    pub(super) fn refuse(&mut self, command: &Forwarded, reason: &str) {
        self.answer_with_error(command, &message::server_error(reason));
    }
}
