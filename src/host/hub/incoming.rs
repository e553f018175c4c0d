//! Sends each message from the browser to whom it belongs.

use super::message::{self, parse, text};
use super::{ClientId, Purpose, Role, Session, State};
use crate::error::Code;
use crate::events::Envelope;

impl State {
    pub(super) fn receive(&mut self, message: &[u8]) {
        let Some(envelope) = Envelope::scan(message) else { return };
        if envelope.id.is_present() {
            return self.receive_response(message, &envelope);
        }
        let method = envelope.method.string(message).unwrap_or_default();
        let session = envelope.session.string(message).unwrap_or_default();
        let (Ok(method), Ok(session)) = (std::str::from_utf8(&method), std::str::from_utf8(&session)) else {
            return;
        };
        let params = envelope.params.json(message);
        match self.sessions.get(session).map(|session| session.role) {
            None if session.is_empty() => self.receive_root_event(method, params),
            None => {}
            Some(Role::HostTab | Role::HostFrame(_)) => self.receive_tab_event(session, method, params),
            Some(Role::ClientRoot(client)) => {
                let event = message::event(method.as_bytes(), params, None);
                self.receive_client_event(client, session, method, params, &event);
            }
            Some(Role::Client { id, .. }) => self.receive_client_event(id, session, method, params, message),
        }
    }

    fn receive_response(&mut self, message: &[u8], envelope: &Envelope) {
        let id = serde_json::from_slice(envelope.id.json(message)).unwrap_or(0);
        let Some(pending) = self.pending.remove(&id) else { return };
        let (result, error) = (envelope.result.json(message), envelope.error.json(message));
        match pending.purpose {
            Purpose::Client(command) if error.is_empty() => self.answer(&command, result),
            Purpose::Client(command) => self.answer_with_error(&command, error),
            Purpose::Host(then) if error.is_empty() => then(self, Ok(result)),
            Purpose::Host(then) => {
                then(self, Err(Code::OperationFailed.error(text(&parse(error), "message"))));
            }
        }
    }

    fn receive_root_event(&mut self, method: &str, params: &[u8]) {
        let params = parse(params);
        match method {
            "Target.attachedToTarget" => self.adopt_tab(&params),
            "Target.detachedFromTarget" => self.forget_session(text(&params, "sessionId")),
            "Target.targetInfoChanged" => self.update_tab(&params["targetInfo"]),
            "Target.targetCrashed" => self.mark_crashed(text(&params, "targetId")),
            "Browser.downloadWillBegin" => self.begin_download(&params),
            "Browser.downloadProgress" => self.follow_download(params),
            _ => {}
        }
    }

    fn receive_tab_event(&mut self, session_id: &str, method: &str, params: &[u8]) {
        let Some(session) = self.sessions.get(session_id) else { return };
        let (target, is_tab) = (session.tab.clone(), session.role == Role::HostTab);
        match (method, self.spaces.tab_mut(&target)) {
            ("Target.attachedToTarget", _) => self.adopt_frame(session_id, &target, &parse(params)),
            ("Target.detachedFromTarget", _) => self.forget_session(text(&parse(params), "sessionId")),
            ("Page.javascriptDialogOpening", _) if is_tab => self.open_dialog(&target, params),
            ("Page.javascriptDialogClosed", _) if is_tab => self.close_dialog(&target, params),
            ("Inspector.targetCrashed", _) if is_tab => self.mark_crashed(&target),
            ("Inspector.targetReloadedAfterCrash", Some(tab)) if is_tab => tab.crashed = false,
            ("Page.frameAttached", Some(tab)) => {
                _ = tab.frames.insert(text(&parse(params), "frameId").into());
            }
            ("Page.frameDetached", Some(tab)) => {
                let params = parse(params);
                if text(&params, "reason") != "swap" {
                    tab.frames.remove(text(&params, "frameId"));
                }
            }
            _ => {}
        }
    }

    fn receive_client_event(
        &mut self,
        client: ClientId,
        session: &str,
        method: &str,
        params: &[u8],
        event: &[u8],
    ) {
        match method {
            // Clients get these from the hub, in step with what it does about them.
            "Page.javascriptDialogOpening"
            | "Page.javascriptDialogClosed"
            | "Page.downloadWillBegin"
            | "Page.downloadProgress" => {}
            "Target.attachedToTarget" => {
                let params = parse(params);
                let target = text(&params["targetInfo"], "targetId");
                let tab = self.spaces.tab_holding(target).map_or(target, |tab| &tab.target).to_owned();
                let role = Role::Client { id: client, page_enabled: false };
                let attached = Session { role, target: target.into(), tab, parent: Some(session.into()) };
                self.sessions.insert(text(&params, "sessionId").into(), attached);
                self.deliver(client, event);
            }
            "Target.detachedFromTarget" => {
                self.deliver(client, event);
                self.forget_session(text(&parse(params), "sessionId"));
            }
            "Target.targetCreated"
            | "Target.targetInfoChanged"
            | "Target.targetDestroyed"
            | "Target.targetCrashed" => {
                self.relay_discovery(client, method, &parse(params), event);
            }
            _ => self.deliver(client, event),
        }
    }
}
