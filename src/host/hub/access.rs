//! Decides who may send a command: by the tab that it reaches, else by the selected space.

use super::{ClientKind, State, cdp};
use crate::error::{Code, Result};
use crate::host::ids::{ClientId, TargetId};
use crate::host::spaces::Owner;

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

impl State {
    /// `tab` is that of the command's session.
    pub(super) fn check_access(
        &mut self,
        id: ClientId,
        tab: Option<&TargetId>,
        method: &str,
        params: &[u8],
    ) -> Result<()> {
        let Some(client) = self.clients.get(&id) else { return Ok(()) };
        let named = method.starts_with("Target.").then(|| self.named_tab(params)).flatten();
        let reached = named.as_ref().or(tab).and_then(|target| self.spaces.space_holding(target));
        match client.kind {
            ClientKind::Agent => self.spaces.enter(reached.map(|space| space.id).or(client.selected)),
            ClientKind::Viewer
                if WATCHING.contains(&method) || reached.is_some_and(|space| space.owner != Owner::Agent) =>
            {
                Ok(())
            }
            ClientKind::Viewer => Err(Code::OperationFailed.error("the agent has control of this tab")),
        }
    }

    fn named_tab(&self, params: &[u8]) -> Option<TargetId> {
        let by_session =
            || Some(self.sessions.get(&cdp::read::<cdp::OfSession>(params)?.session_id)?.tab.clone());
        cdp::read::<cdp::OfTarget>(params).map(|named| named.target_id).or_else(by_session)
    }
}
