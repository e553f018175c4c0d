//! Keeps other spaces' pages and frames out of what a client is told about targets.

use serde_json::Value;

use super::message::{parse, text};
use super::{ClientId, State};

impl State {
    /// `None` while it is not known whose the target is.
    fn may_see(&self, client: ClientId, info: &Value) -> Option<bool> {
        if !matches!(text(info, "type"), "page" | "iframe") {
            return Some(true);
        }
        let holder =
            ["targetId", "parentFrameId"].iter().find_map(|key| self.spaces.tab_holding(text(info, key)));
        Some(Some(holder?.space?) == self.space_of(client))
    }

    pub(super) fn without_others_targets(&self, client: ClientId, result: &[u8]) -> Vec<u8> {
        let mut result = parse(result);
        if let Some(targets) = result.get_mut("targetInfos").and_then(Value::as_array_mut) {
            targets.retain(|info| self.may_see(client, info) == Some(true));
        }
        result.to_string().into_bytes()
    }

    pub(super) fn relay_discovery(&mut self, id: ClientId, method: &str, params: &Value, event: &[u8]) {
        let target = params["targetId"].as_str().unwrap_or_else(|| text(&params["targetInfo"], "targetId"));
        let visible = self.may_see(id, &params["targetInfo"]);
        let Some(client) = self.clients.get_mut(&id) else { return };
        let is_told = match (method, visible) {
            ("Target.targetCreated", None) => {
                client.undecided.push((target.into(), event.to_vec()));
                false
            }
            ("Target.targetCreated", Some(true)) => {
                client.discovered.insert(target.into());
                true
            }
            ("Target.targetDestroyed", _) => {
                client.undecided.retain(|(undecided, _)| undecided != target);
                client.discovered.remove(target)
            }
            _ => client.discovered.contains(target),
        };
        if is_told {
            self.deliver(id, event);
        }
    }

    pub(super) fn announce_placed_tabs(&mut self) {
        let held: Vec<_> = self
            .clients
            .iter_mut()
            .map(|(id, client)| (*id, std::mem::take(&mut client.undecided)))
            .collect();
        for (client, events) in held {
            for (_, event) in events {
                self.relay_discovery(client, "Target.targetCreated", &parse(&event)["params"], &event);
            }
        }
    }
}
