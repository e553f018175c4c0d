//! Sends each message from the browser to whom it belongs.

use super::cdp::{self, read};
use super::pending::Purpose;
use super::{ClientKind, Role, Session, State, message};
use crate::error::Code;
use crate::events::Envelope;
use crate::host::ids::{ClientId, SessionId, TargetId};

const MOST_ORIGINS: usize = 1000;
const MOST_ANNOUNCED_POPUPS: usize = 16;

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
        match self.sessions.get_key_value(session).map(|(id, session)| (id.clone(), session.role)) {
            None if session.is_empty() => _ = self.receive_root_event(method, params),
            None => {}
            Some((id, Role::HubTab | Role::HubFrame(_) | Role::HubWorker)) => {
                _ = self.receive_tab_event(&id, method, params);
            }
            Some((id, Role::ClientRoot(client))) => {
                let event = message::event(method.as_bytes(), params, None);
                self.receive_client_event(client, &id, method, params, &event);
            }
            Some((id, Role::Client(client))) => {
                _ = self.receive_client_event(client, &id, method, params, message);
            }
        }
    }

    fn receive_response(&mut self, message: &[u8], envelope: &Envelope) {
        let id = serde_json::from_slice(envelope.id.json(message)).unwrap_or(0);
        let Some(pending) = self.pending.remove(&id) else { return };
        let (result, error) = (envelope.result.json(message), envelope.error.json(message));
        match pending.purpose {
            Purpose::Client(command) if error.is_empty() => self.answer(&command, result),
            Purpose::Client(command) => self.answer_with_error(&command, error),
            Purpose::Hub(then) if error.is_empty() => then(self, Ok(result)),
            Purpose::Hub(then) => {
                let reason = read::<cdp::Refusal>(error).map(|refusal| refusal.message);
                then(
                    self,
                    Err(Code::OperationFailed.error(reason.unwrap_or_else(|| "the browser refused".into()))),
                );
            }
        }
    }

    /// This and the functions below give `None` for an event that lacks what they need.
    fn receive_root_event(&mut self, method: &str, params: &[u8]) -> Option<()> {
        match method {
            "Target.attachedToTarget" => self.adopt_tab(&read(params)?),
            "Target.detachedFromTarget" => self.forget_session(&read::<cdp::OfSession>(params)?.session_id),
            "Target.targetInfoChanged" => self.update_tab(&read::<cdp::InfoChanged>(params)?.target_info),
            "Target.targetCrashed" => self.mark_crashed(&read::<cdp::OfTarget>(params)?.target_id),
            "Browser.downloadWillBegin" => self.begin_download(&read(params)?, params),
            "Browser.downloadProgress" => self.follow_download(read(params)?),
            _ => {}
        }
        Some(())
    }

    fn receive_tab_event(&mut self, id: &SessionId, method: &str, params: &[u8]) -> Option<()> {
        let session = self.sessions.get(id)?;
        let (target, is_tab) = (session.tab.clone(), session.role == Role::HubTab);
        match method {
            "Target.attachedToTarget" => self.adopt_child(id, &target, &read(params)?),
            "Target.detachedFromTarget" => self.forget_session(&read::<cdp::OfSession>(params)?.session_id),
            "Page.javascriptDialogOpening" if is_tab => self.open_dialog(&target, params),
            "Page.javascriptDialogClosed" if is_tab => self.close_dialog(&target, params),
            "Inspector.targetCrashed" if is_tab => self.mark_crashed(&target),
            "Inspector.targetReloadedAfterCrash" if is_tab => self.spaces.tab_mut(&target)?.crashed = false,
            "Fetch.requestPaused" => self.route_request(id, &target, read(params)?, None),
            "Fetch.authRequired" => self.authenticate(id, &read(params)?),
            _ if method.starts_with("Page.") => self.follow_page(&target, method, params)?,
            _ => self.record(id, &target, method, params),
        }
        Some(())
    }

    fn follow_page(&mut self, target: &TargetId, method: &str, params: &[u8]) -> Option<()> {
        let tab = self.spaces.tab_mut(target)?;
        let frame_event = || read::<cdp::FrameEvent>(params);
        match method {
            "Page.frameAttached" => _ = tab.frames.insert(frame_event()?.frame_id),
            "Page.frameDetached" => {
                let event = frame_event().filter(|event| event.reason.as_deref() != Some("swap"))?;
                tab.frames.remove(&event.frame_id);
                tab.history.end_frame(&event.frame_id);
            }
            "Page.frameStartedNavigating" => {
                tab.loading = frame_event().filter(|event| event.frame_id == *target)?.url;
            }
            "Page.frameStoppedLoading" | "Page.navigatedWithinDocument"
                if frame_event()?.frame_id == *target && tab.has_document =>
            {
                tab.loading = None;
            }
            "Page.windowOpen" => {
                tab.announced_popups.truncate(MOST_ANNOUNCED_POPUPS);
                tab.announced_popups.push_back(read::<cdp::WithUrl>(params)?.url);
            }
            "Page.frameNavigated" => {
                let cdp::FrameNavigated { frame } = read(params)?;
                if frame.id == *target {
                    (tab.url, tab.loading, tab.has_document) = (frame.url, None, true);
                    tab.announced_popups.clear();
                    tab.world = None;
                    tab.history.begin_document(&frame.loader_id);
                }
                let space = tab.space.filter(|_| tab.in_use && frame.security_origin.starts_with("http"))?;
                let origins = &mut self.spaces.get_mut(space).ok()?.origins;
                if origins.len() < MOST_ORIGINS {
                    origins.insert(frame.security_origin);
                }
            }
            _ => {}
        }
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
                    .or_else(|| self.spaces.tab(&self.sessions.get(session)?.tab));
                let tab = holder.map_or(&target, |tab| &tab.target).clone();
                self.sessions
                    .insert(session_id, Session::new(Role::Client(client), &target, &tab, Some(session)));
                if self.clients.get(&client)?.kind == ClientKind::Agent {
                    self.put_to_use(&tab);
                }
                self.deliver(client, event);
            }
            "Target.detachedFromTarget" => {
                self.deliver(client, event);
                self.forget_session(&read::<cdp::OfSession>(params)?.session_id);
            }
            "Target.targetCreated"
            | "Target.targetInfoChanged"
            | "Target.targetDestroyed"
            | "Target.targetCrashed" => {
                self.relay_discovery(client, method, params, event);
            }
            _ if self.is_awake(client) => self.deliver(client, event),
            _ => {}
        }
        Some(())
    }
}
