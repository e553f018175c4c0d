//! Gives a space what it needs before its first use: its context and a tab, or all that it had before a restore.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use super::{origins, tabs};
use crate::error::Result;
use crate::host::cdp::Command;
use crate::host::hub::{BROWSER_TIMEOUT, Hub, frozen};
use crate::host::ids::{ContextId, SpaceId, TargetId};
use crate::host::network::routes::Routes;
use crate::host::space::logins::Logins;
use crate::host::space::saved::SavedTab;
use crate::host::space::tab::Placement;

/// A restored page that takes longer goes on loading while the script runs.
const LOAD_TIMEOUT: Duration = Duration::from_secs(5);
const LOAD_POLL: Duration = Duration::from_millis(10);

/// Returns the space's active tab.
pub async fn open_space(hub: &Hub, id: SpaceId) -> Result<TargetId> {
    let active = || -> Result<Option<TargetId>> {
        let spaces = &hub.spaces();
        let is_dormant = spaces.get(id)?.dormant_tabs().is_some();
        Ok(spaces.active_tab(id).filter(|_| !is_dormant).map(|tab| tab.target().clone()))
    };
    if let Some(target) = active()? {
        return Ok(target);
    }
    let turn = {
        let mut openings = hub.services().openings.lock();
        openings.retain(|_, turn| Arc::strong_count(turn) > 1);
        openings.entry(id).or_default().clone()
    };
    let _turn = turn.lock().await;
    if hub.spaces().get(id)?.lacks_context() {
        create_context(hub, id).await?;
    }
    let dormant = hub.spaces().get(id)?.dormant_tabs().map(<[SavedTab]>::to_vec);
    if let Some(tabs) = dormant {
        restore_tabs(hub, id, &tabs).await?;
    }
    match active()? {
        Some(target) => Ok(target),
        None => new_tab(hub, id, "about:blank").await,
    }
}

pub async fn new_tab(hub: &Hub, space: SpaceId, url: &str) -> Result<TargetId> {
    let context = hub.spaces().get(space)?.context().cloned();
    create_target(hub, Placement::In(space), context.as_ref(), url).await
}

pub async fn create_target(
    hub: &Hub,
    placement: Placement,
    context: Option<&ContextId>,
    url: &str,
) -> Result<TargetId> {
    tokio::time::timeout(BROWSER_TIMEOUT, hub.create_target(placement, context, url))
        .await
        .ok()
        .and_then(std::result::Result::ok)
        .ok_or_else(frozen)?
}

async fn create_context(hub: &Hub, id: SpaceId) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Created {
        browser_context_id: ContextId,
    }
    let command = Command::new("Target.createBrowserContext", json!({ "disposeOnDetach": true }));
    let context = hub.call::<Created>(None, command).await?.browser_context_id;
    let logins = hub.set_up_context(id, &context)?;
    load_logins(hub, Some(&context), &logins).await?;
    hub.spaces().get_mut(id)?.set_context(context);
    Ok(())
}

/// Call before any client has joined. `is_latest` if no other browser can have used the profile since.
pub async fn restore_shared_logins(hub: &Hub, is_latest: bool) -> Result<()> {
    let logins = hub.spaces().logins_mut(None).clone();
    // Chromium writes cookies late, so after a crash the profile may have one that was deleted at a sign-out.
    if is_latest && !logins.is_partial() {
        hub.ask(None, &Command::bare("Storage.clearCookies")).await?;
    }
    load_logins(hub, None, &logins).await
}

async fn load_logins(hub: &Hub, context: Option<&ContextId>, logins: &Logins) -> Result<()> {
    origins::run_backstage(hub, context, None, &logins.local_storage().jobs("localStorage")).await?;
    let set = async |cookies: &[serde_json::Value]| {
        hub.ask(None, &Command::new("Storage.setCookies", json!({ "cookies": cookies })).in_context(context))
            .await
    };
    // One cookie that the browser turns down would cost all the others.
    if !logins.cookies().is_empty() && set(logins.cookies()).await.is_err() {
        join_all(logins.cookies().chunks(1).map(set)).await;
    }
    Ok(())
}

async fn restore_tabs(hub: &Hub, space: SpaceId, saved_tabs: &[SavedTab]) -> Result<()> {
    let mut restored = Vec::new();
    for saved in saved_tabs {
        // A browser that we only connect to may still have the tab.
        let survivor = hub.spaces().tab(&saved.target).map(|tab| tab.target().clone());
        let target = match survivor {
            Some(target) => target,
            None if saved.url.is_empty() => continue,
            None => new_tab(hub, space, "about:blank").await?,
        };
        hub.spaces().relabel(&target, saved);
        restored.push((target, saved));
    }
    // A page that fails to load is the script's to see.
    join_all(
        restored
            .iter()
            .map(|(target, saved)| tokio::time::timeout(BROWSER_TIMEOUT, restore_tab(hub, target, saved))),
    )
    .await;
    let spaces = &mut hub.spaces();
    if let Some((target, _)) = restored.iter().find(|(_, saved)| saved.is_active) {
        spaces.activate(target);
    }
    spaces.get_mut(space)?.end_dormancy();
    Ok(())
}

async fn restore_tab(hub: &Hub, target: &TargetId, saved: &SavedTab) -> Result<()> {
    hub.put_to_use(target);
    _ = origins::run_in_tab(hub, target, &saved.session_storage.jobs("sessionStorage")).await;
    hub.change_routes(target, |routes| *routes = Routes::from_fixed(&saved.routes));
    _ = tabs::change_settings(hub, target, |settings| settings.clone_from(&saved.settings)).await;
    if *target == saved.target {
        return Ok(());
    }
    let session = hub.session_of(target)?;
    let loading = async {
        // A navigation is a GET, also to an address that a form was posted to.
        hub.ask(Some(&session), &Command::new("Page.navigate", json!({ "url": saved.url }))).await?;
        let is_loading = |tab: &crate::host::space::tab::Tab| {
            tab.status().is_loading() && tab.status().dialog_event().is_none()
        };
        while hub.spaces().tab(target).is_some_and(is_loading) {
            tokio::time::sleep(LOAD_POLL).await;
        }
        hub.ask(Some(&session), &Command::bare("Page.resetNavigationHistory")).await
    };
    _ = tokio::time::timeout(LOAD_TIMEOUT, loading).await;
    Ok(())
}
