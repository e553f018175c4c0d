//! The calls that are about guards and secrets.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Caller;
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::guard::confinement::{Confinement, refusal};
use crate::host::guard::strings::site_of;
use crate::host::hub::{ClientKind, Hub, State};
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::protocol::{Call, Owner};
use crate::host::snapshot::FrameReader;
use crate::host::space::settings::Setting;

/// It checks the origin and types in one task of the page, so that no navigation can come between.
const TYPE_SECRET: &str = include_str!("type-secret.js");

/// Whether this client may make the call at all.
pub fn check(state: &mut State, client: ClientId, call: &Call) -> Result<()> {
    if state.clients.kind(client) == Some(ClientKind::Viewer) {
        return call
            .is_for_viewers()
            .then_some(())
            .ok_or_else(|| Code::InvalidArgument.error("the view cannot make this call"));
    }
    if call.is_for_viewers_alone() {
        return Err(Code::InvalidArgument.error("only a person can make this call, in the live view"));
    }
    if let Call::CreateTab { url, .. } = call {
        state.check_destination(client, url)?;
    }
    if let Call::TakeOverTaskSpace { space: None } = call {
        state.default_space(client);
    }
    let Some(confinement) = state.guards.confined.get(&client) else { return Ok(()) };
    let is_persons = |space: Option<SpaceId>| {
        let space = space.or_else(|| state.spaces.named(state.clients.default_space(client)));
        let space = space.and_then(|space| state.spaces.get(space).ok());
        space.is_some_and(|space| space.owner() != Owner::Agent)
    };
    let takes_back =
        || Err(refusal("take control back. The user gives it, in the live view or with `ego-native give`"));
    match call {
        Call::OpenView { .. } | Call::CloseView {} => Err(refusal("open or close the live view")),
        Call::ClearRequest { .. } => Err(refusal("open a connection")),
        Call::CloseFiles { .. } => Err(refusal("close files")),
        Call::ForgetRecord { .. } => Err(refusal("erase a record")),
        Call::Confine { .. } | Call::UseSecrets { .. } | Call::PrivatePaths {} => {
            Err(refusal("change its bounds"))
        }
        Call::TakeOverTaskSpace { space } if is_persons(*space) => takes_back(),
        Call::ClaimTaskSpace { space, .. } if is_persons(Some(*space)) => takes_back(),
        Call::ReceiveDownloads { folder } => confinement.check_path(folder),
        Call::TypeSecret { file, .. } if !state.guards.secrets.has_loaded(file) => {
            Err(refusal("use other secrets"))
        }
        Call::RunAtOrigins { jobs, .. } | Call::RunInActiveTab { jobs, .. } => {
            let is_web = |origin: &str| origin.starts_with("http://") || origin.starts_with("https://");
            jobs.iter()
                .all(|job| is_web(&job.origin))
                .then_some(())
                .ok_or_else(|| refusal("run code outside the web"))
        }
        Call::Route { target, .. } => state.admit_code(Some(target)),
        Call::Configure { target, settings }
            if settings.iter().any(|one| matches!(one, Setting::InitScript { .. })) =>
        {
            state.admit_code(Some(target))
        }
        _ => Ok(()),
    }
}

pub fn confine(Caller { hub, client }: &Caller, confinement: Confinement) {
    let mut state = hub.lock();
    state.guards.confined.insert(*client, confinement);
    state.guards.has_confined = true;
    state.watch_requests();
}

pub fn use_secrets(hub: &Hub, file: &Path) -> Result<()> {
    let State { guards, spaces, .. } = &mut *hub.lock();
    guards.secrets.load(file, &mut guards.mask.write(), &spaces.secret_sites)
}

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
    use_secrets(hub, file)?;
    let secret = hub.lock().guards.secrets.get(file, name)?.clone();
    let text = secret.text_at(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs())?;
    let session = FrameReader::open(hub, target, frame, None).await?.session.clone();
    // No script knows this world's name, so none has changed what is in it.
    let world =
        format!("{:x}", getrandom::u64().map_err(|cause| Code::OperationFailed.error(cause.to_string()))?);
    let creation = Command::new("Page.createIsolatedWorld", json!({ "frameId": frame, "worldName": world }));
    let Created { execution_context_id } = hub.call(Some(&session), creation).await?;
    {
        let mut state = hub.lock();
        if state.spaces.tab_holding(frame).is_none_or(|tab| tab.target() != target) {
            return Err(crate::host::space::tab::detached());
        }
        state.admit_secret(caller.client, target)?;
        let State { guards, spaces, .. } = &mut *state;
        let (mut mask, site) = (guards.mask.write(), site_of(&secret.origin).unwrap_or_default());
        // On another site it is not typed. Where nothing is known of the tab, it may be.
        if mask.sites_in(target).is_empty() || mask.sites_in(target).contains(&site) {
            mask.show_site(target, site.clone());
            let sites = spaces.secret_sites.entry(name.into()).or_default();
            sites.insert(site);
            mask.hide_secret(name, &text, sites.clone());
        }
    }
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
