//! Judges a request that a script is about to send, and tells it the tab's way to the network.

use std::time::Duration;

use super::Caller;
use crate::error::{Code, Result};
use crate::host::guard::approvals::Write;
use crate::host::hub::Clearance;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::Passage;

/// Without a `target`, the space's active tab counts, if there is one.
pub async fn clear(
    Caller { hub, client }: &Caller,
    space: Option<SpaceId>,
    target: Option<TargetId>,
    write: Write,
    wait: Duration,
) -> Result<Passage> {
    let refused = |problem: String| Err(Code::OperationFailed.error(problem));
    let (passage, decision) = match hub.clear_request(*client, space, target, write)? {
        Clearance::Given(passage) => return Ok(passage),
        Clearance::Awaited(passage, decision) => (passage, decision),
    };
    match tokio::time::timeout(wait, decision).await {
        Ok(Ok(true)) => Ok(passage),
        Ok(_) => refused("blocked: the user refused it".into()),
        Err(_) => refused(
            "it was still waiting for approval, which the user gives in `ego-native view`, and was not sent"
                .into(),
        ),
    }
}
