//! Feeds a tab's history from the hub's own sessions, and shares their network events with clients.

use serde::Deserialize;
use serde_json::json;

use super::commands::Forwarded;
use super::{Role, Session, State, cdp};
use crate::host::ids::{SessionId, TargetId};

/// The page keeps each logged object alive for us until we let go of them.
const EVENTS_BETWEEN_RELEASES: u64 = 256;
const LARGEST_BODY: usize = 128 << 20;

/// Our SDK adds this to `Network.enable`, and browsers ignore it.
#[derive(Deserialize)]
struct Sharing {
    #[serde(rename = "egoNativeShared")]
    shared: bool,
}

impl State {
    pub(super) fn set_recording(&mut self, target: &TargetId, records: bool) {
        let Some(tab) = self.spaces.tab_mut(target).filter(|tab| tab.records != records) else { return };
        tab.records = records;
        tab.history.forget_open_requests();
        for session in self.own_sessions(target) {
            if records {
                self.start_recording(&session);
            } else {
                // `Network` stays on, since settings depend on it. Its events are dropped.
                self.tell(Some(&session), "Runtime.disable", &json!({}));
                self.tell(Some(&session), "Log.disable", &json!({}));
            }
        }
    }

    pub(super) fn enable_network(&mut self, id: &SessionId) {
        let buffers =
            json!({ "maxResourceBufferSize": LARGEST_BODY, "maxTotalBufferSize": 2 * LARGEST_BODY });
        self.tell(Some(id), "Network.enable", &buffers);
    }

    pub(super) fn start_recording(&mut self, id: &SessionId) {
        self.enable_network(id);
        let has_past = self
            .sessions
            .get(id)
            .and_then(|session| self.spaces.tab(&session.target))
            .is_some_and(|tab| tab.has_document);
        self.set_replaying(id, has_past);
        self.tell(Some(id), "Log.enable", &json!({}));
        let session = id.clone();
        self.request(Some(id), "Runtime.enable", &json!({}), move |state, _| {
            state.set_replaying(&session, false);
        });
    }

    fn set_replaying(&mut self, id: &SessionId, replays: bool) {
        if let Some(session) = self.sessions.get_mut(id) {
            session.replays_console = replays;
        }
    }

    pub(super) fn record(&mut self, session: &SessionId, target: &TargetId, method: &str, params: &[u8]) {
        let (is_network, tabs) = (method.starts_with("Network."), self.spaces.tabs.len());
        // What was logged while the tab was a person's is theirs.
        if !is_network && self.sessions.get(session).is_some_and(|session| session.replays_console) {
            return;
        }
        let Some(tab) = self.spaces.tab_mut(target).filter(|tab| tab.records) else { return };
        let serial = tab.history.record(session, method, params, tabs);
        if is_network {
            let is_of_page = self.sessions.get(session).is_some_and(|own| own.role == Role::HubTab);
            let wants: fn(&Session) -> bool = if is_of_page {
                |session| session.shares_network && !session.owns_network
            } else {
                |session| session.shares_network
            };
            self.relay(target, wants, method, params);
        } else if serial.is_some_and(|serial| serial % EVENTS_BETWEEN_RELEASES == 0) {
            self.tell(Some(session), "Runtime.releaseObjectGroup", &json!({ "objectGroup": "console" }));
        }
    }

    pub(super) fn assist_network(
        &mut self,
        command: Forwarded,
        id: &SessionId,
        tab: &TargetId,
        method: &str,
        params: &[u8],
    ) {
        let tab = self.spaces.tab(tab).filter(|tab| tab.records);
        let (Some(tab), Some(session)) = (tab, self.sessions.get_mut(id)) else {
            return self.pass_on(command, id, method, params);
        };
        match method {
            "Network.enable" if cdp::read::<Sharing>(params).is_some_and(|asked| asked.shared) => {
                session.shares_network = session.target == tab.target;
                self.answer(&command, b"{}");
            }
            "Network.getResponseBody" | "Network.getRequestPostData" => {
                let holder = cdp::read::<cdp::OfRequest>(params)
                    .and_then(|asked| tab.history.session_of(&asked.request_id));
                let holder =
                    holder.filter(|holder| self.sessions.contains_key(*holder)).unwrap_or(id).clone();
                self.pass_on(command, &holder, method, params);
            }
            "Network.enable" | "Network.disable" => {
                session.owns_network = method == "Network.enable";
                session.shares_network &= session.owns_network;
                self.pass_on(command, id, method, params);
            }
            _ => {
                // Any other command may need the domain to be on in the client's own session.
                if session.shares_network && !std::mem::replace(&mut session.owns_network, true) {
                    self.tell(Some(id), "Network.enable", &json!({}));
                }
                self.pass_on(command, id, method, params);
            }
        }
    }
}
