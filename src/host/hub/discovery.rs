//! Keeps other spaces' pages and frames out of what a client is told about targets.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use crate::host::cdp::{self, TargetInfo};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::space::Spaces;
use crate::host::space::tab::Placement;

/// What one client has been told.
#[derive(Default)]
pub struct Discovery {
    discovered: HashSet<TargetId>,
    /// Announcements of tabs whose space is not known yet.
    undecided: Vec<(TargetId, Vec<u8>)>,
}

impl Discovery {
    /// Whether the client is to get this event about `target` now.
    pub fn admits(&mut self, method: &str, target: TargetId, is_visible: Option<bool>, event: &[u8]) -> bool {
        match (method, is_visible) {
            ("Target.targetCreated", None) => {
                self.undecided.push((target, event.to_vec()));
                false
            }
            ("Target.targetCreated", Some(true)) => {
                self.discovered.insert(target);
                true
            }
            ("Target.targetDestroyed", _) => {
                self.undecided.retain(|(undecided, _)| *undecided != target);
                self.discovered.remove(&target)
            }
            _ => self.discovered.contains(&target),
        }
    }

    pub fn take_undecided(&mut self) -> Vec<Vec<u8>> {
        self.undecided.drain(..).map(|(_, event)| event).collect()
    }
}

/// `None` while it is not known whose the target is.
pub fn is_visible(spaces: &Spaces, space: Option<SpaceId>, info: &TargetInfo) -> Option<bool> {
    if !matches!(info.kind.as_str(), "page" | "iframe") {
        return Some(true);
    }
    let parent = || spaces.tab_holding(info.parent_frame_id.as_ref()?);
    let tab = spaces.tab_holding(&info.target_id).or_else(parent)?;
    (tab.placement() != Placement::Undecided).then(|| space.is_some() && tab.space() == space)
}

/// Filters the result of `Target.getTargets`.
pub fn visible_targets(spaces: &Spaces, space: Option<SpaceId>, result: &[u8]) -> Vec<u8> {
    let mut result: Value = cdp::read(result).unwrap_or_default();
    if let Some(targets) = result.get_mut("targetInfos").and_then(Value::as_array_mut) {
        targets.retain(|info| {
            TargetInfo::deserialize(info).is_ok_and(|info| is_visible(spaces, space, &info) == Some(true))
        });
    }
    result.to_string().into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_hears_only_of_targets_that_were_announced_to_it() {
        let mut discovery = Discovery::default();
        let mut admits =
            |method, target: &str, is_visible| discovery.admits(method, target.into(), is_visible, b"event");
        assert!(
            admits("Target.targetCreated", "own", Some(true))
                && !admits("Target.targetCreated", "other", Some(false))
        );
        assert!(
            !admits("Target.targetCreated", "stray", None) && !admits("Target.targetCreated", "brief", None)
        );
        assert!(
            admits("Target.targetDestroyed", "own", None) && !admits("Target.targetDestroyed", "brief", None)
        );
        assert!(!admits("Target.targetInfoChanged", "other", Some(false)));
        assert_eq!(discovery.take_undecided().len(), 1);
    }
}
