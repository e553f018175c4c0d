//! Keeps other spaces' pages and frames out of what a client is told about targets.

use serde::Deserialize;
use serde_json::Value;

use super::State;
use super::cdp::{self, TargetInfo};
use crate::events::Envelope;
use crate::host::ids::{ClientId, SpaceId};

impl State {
    /// `None` while it is not known whose the target is.
    fn is_visible_in(&self, space: Option<SpaceId>, info: &TargetInfo) -> Option<bool> {
        if !matches!(info.kind.as_str(), "page" | "iframe") {
            return Some(true);
        }
        let parent = || self.spaces.tab_holding(info.parent_frame_id.as_ref()?);
        Some(Some(self.spaces.tab_holding(&info.target_id).or_else(parent)?.space?) == space)
    }

    pub(super) fn without_others_targets(&self, space: Option<SpaceId>, result: &[u8]) -> Vec<u8> {
        let mut result: Value = cdp::read(result).unwrap_or_default();
        if let Some(targets) = result.get_mut("targetInfos").and_then(Value::as_array_mut) {
            targets.retain(|info| {
                TargetInfo::deserialize(info).is_ok_and(|info| self.is_visible_in(space, &info) == Some(true))
            });
        }
        result.to_string().into_bytes()
    }

    pub(super) fn relay_discovery(&mut self, id: ClientId, method: &str, params: &[u8], event: &[u8]) {
        let info = cdp::read::<cdp::InfoChanged>(params).map(|changed| changed.target_info);
        let visible = info.as_ref().and_then(|info| self.is_visible_in(self.space_of(id), info));
        let target =
            info.map(|info| info.target_id).or_else(|| Some(cdp::read::<cdp::OfTarget>(params)?.target_id));
        let (Some(client), Some(target)) = (self.clients.get_mut(&id), target) else { return };
        let is_told = match (method, visible) {
            ("Target.targetCreated", None) => {
                client.undecided.push((target, event.to_vec()));
                false
            }
            ("Target.targetCreated", Some(true)) => {
                client.discovered.insert(target);
                true
            }
            ("Target.targetDestroyed", _) => {
                client.undecided.retain(|(undecided, _)| *undecided != target);
                client.discovered.remove(&target)
            }
            _ => client.discovered.contains(&target),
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
                let params = Envelope::scan(&event).unwrap_or_default().params.json(&event);
                self.relay_discovery(client, "Target.targetCreated", params, &event);
            }
        }
    }
}
