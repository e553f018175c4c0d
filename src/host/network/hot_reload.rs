//! What a dev server tells its page of changed sources, by Vite's and by webpack's messages.

use crate::host::ids::RequestId;

const GREETINGS: [&str; 2] = ["hot", "liveReload"];
const RESULTS: [&str; 7] = ["update", "full-reload", "error", "ok", "still-ok", "errors", "warnings"];

#[derive(Default)]
pub struct HotReload {
    socket: Option<RequestId>,
    is_building: bool,
}

impl HotReload {
    pub fn is_offered(&self) -> bool {
        self.socket.is_some()
    }

    pub fn is_building(&self) -> bool {
        self.is_building
    }

    pub fn follow_handshake(&mut self, socket: &RequestId, params: &[u8]) {
        if memchr::memmem::find(params, br#":"vite-hmr""#).is_some() {
            self.socket = Some(socket.clone());
        }
    }

    /// Takes the start of a message that has come. Returns whether the page now has something to load.
    pub fn follow_message(&mut self, socket: &RequestId, start: &str) -> bool {
        let kind = start.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split('"').next());
        let Some(kind) = kind else { return false };
        if GREETINGS.contains(&kind) {
            self.socket = Some(socket.clone());
        }
        if self.socket.as_ref() != Some(socket) {
            return false;
        }
        let has_result = RESULTS.contains(&kind);
        self.is_building = kind == "invalid" || self.is_building && !has_result;
        has_result
    }

    /// A build that has outlasted one wait is not waited for again.
    pub fn end_wait(&mut self) {
        self.is_building = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_lasts_until_its_result_and_an_apps_own_socket_counts_for_nothing() {
        let mut reload = HotReload::default();
        let mut follow = |socket: &str, kind: &str| {
            (reload.follow_message(&socket.into(), &format!(r#"{{"type":"{kind}"}}"#)), reload.is_building())
        };
        assert_eq!(follow("chat", "update"), (false, false));
        assert_eq!(follow("dev", "hot"), (false, false));
        assert_eq!(follow("dev", "invalid"), (false, true));
        assert_eq!(follow("chat", "ok"), (false, true));
        assert_eq!(follow("dev", "hash"), (false, true));
        assert_eq!(follow("dev", "ok"), (true, false));
    }
}
