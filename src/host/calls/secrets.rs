//! Types a secret, which the client that asks for it never sees.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Caller;
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::ids::TargetId;
use crate::host::snapshot::FrameReader;

/// It checks the origin and types in one task of the page, so that no navigation can come between.
const TYPE_SECRET: &str = include_str!("type-secret.js");

/// Into the field that has the focus in `frame`.
pub async fn type_secret(
    caller: &Caller,
    target: &TargetId,
    frame: &TargetId,
    file: &Path,
    name: &str,
) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Created {
        execution_context_id: i64,
    }
    let hub = &caller.hub;
    caller.in_tab(target, |_| ())?;
    hub.use_secrets(file)?;
    let secret = hub.guards().secrets.get(file, name)?.clone();
    let text = secret.text_at(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs())?;
    let session = FrameReader::open(hub, target, frame, None).await?.session.clone();
    // No script knows this world's name, so none has changed what is in it.
    let world =
        format!("{:x}", getrandom::u64().map_err(|cause| Code::OperationFailed.error(cause.to_string()))?);
    let creation = Command::new("Page.createIsolatedWorld", json!({ "frameId": frame, "worldName": world }));
    let Created { execution_context_id } = hub.call(Some(&session), creation).await?;
    hub.begin_typing_secret(caller.client, target, frame, name, &secret.origin, &text)?;
    let params = json!({
        "functionDeclaration": TYPE_SECRET, "executionContextId": execution_context_id,
        "arguments": [{ "value": secret.origin }, { "value": text }, { "value": name }],
        "returnByValue": true, "awaitPromise": true,
    });
    let outcome: Value = hub.call(Some(&session), Command::new("Runtime.callFunctionOn", params)).await?;
    match outcome["result"]["value"].as_str().unwrap_or("the page failed while it was typed") {
        "" => Ok(()),
        problem => Err(Code::OperationFailed.error(format!("the secret {name}: {problem}"))),
    }
}
