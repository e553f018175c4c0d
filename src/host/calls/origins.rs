//! Reaches an origin's web storage, through an empty page that is served in its place.

use serde_json::{Value, json};

use super::opening::create_target;
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::hub::Hub;
use crate::host::ids::{ContextId, SpaceId, TargetId};
use crate::host::network::routes::{Route, Routes};
use crate::host::protocol::OriginJob;
use crate::host::space::tab::Placement;

/// In a tab of its own. What the jobs write counts among the logins of `space`.
pub async fn run_backstage(
    hub: &Hub,
    context: Option<&ContextId>,
    space: Option<SpaceId>,
    jobs: &[OriginJob],
) -> Result<Vec<Value>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let target = create_target(hub, Placement::Backstage(space), context, "about:blank").await?;
    let results = run_in_tab(hub, &target, jobs).await;
    hub.close_backstage_tab(&target, context);
    results
}

pub async fn run_and_blank(hub: &Hub, target: &TargetId, jobs: &[OriginJob]) -> Result<()> {
    run_in_tab(hub, target, jobs).await?;
    let session = hub.session_of(target)?;
    hub.ask(Some(&session), &Command::new("Page.navigate", json!({ "url": "about:blank" }))).await?;
    hub.ask(Some(&session), &Command::new("Runtime.evaluate", json!({ "expression": "0" }))).await?;
    _ = hub.ask(Some(&session), &Command::bare("Page.resetNavigationHistory")).await;
    Ok(())
}

/// For a tab that has no routes yet.
pub async fn run_in_tab(hub: &Hub, target: &TargetId, jobs: &[OriginJob]) -> Result<Vec<Value>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let session = hub.session_of(target)?;
    let ask = async |method, params| hub.call::<Value>(Some(&session), Command::new(method, params)).await;
    hub.change_routes(target, |routes| routes.add(Route::blank(), 0));
    let results = async {
        ask("Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
        let mut results = Vec::new();
        for OriginJob { origin, expression } in jobs {
            ask("Page.navigate", json!({ "url": origin })).await?;
            let mut evaluated = ask(
                "Runtime.evaluate",
                json!({ "expression": expression, "returnByValue": true, "awaitPromise": true }),
            )
            .await?;
            if let Some(thrown) = evaluated["exceptionDetails"]["exception"]["description"].as_str() {
                return Err(
                    Code::OperationFailed.error(format!("cannot use the storage of {origin}: {thrown}"))
                );
            }
            results.push(evaluated["result"]["value"].take());
        }
        Ok(results)
    };
    let results = results.await;
    _ = ask("Network.setBypassServiceWorker", json!({ "bypass": false })).await;
    hub.change_routes(target, |routes| *routes = Routes::default());
    results
}
