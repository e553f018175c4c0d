//! The calls that are about a space: its life, who has control of it, and its list of tabs.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::opening::{new_tab, open_space};
use super::{Caller, save};
use crate::error::{Code, Result};
use crate::host::cdp::{Command, TargetInfo};
use crate::host::hub::Hub;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::{
    CreatedTab, DetailedSpaces, FoundSpace, Owner, PageRecord, Profile, Profiles, SpaceIdentity, TabRecord,
    Tabs, TaskSpaces,
};
use crate::host::record::shortened;

const PROFILE: &str = "Default";

pub fn profiles() -> Profiles {
    Profiles { profiles: vec![Profile { id: PROFILE.into(), name: PROFILE.into(), is_default: true }] }
}

/// The browser does not announce every change of a title.
pub async fn refresh_tabs(hub: &Hub) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listed {
        target_infos: Vec<TargetInfo>,
    }
    let listed: Listed =
        hub.call(None, Command::new("Target.getTargets", json!({ "filter": [{ "type": "page" }] }))).await?;
    let spaces = &mut hub.spaces();
    for info in &listed.target_infos {
        if let Some(tab) = spaces.tab_mut(&info.target_id) {
            tab.status_mut().update(info);
        }
    }
    Ok(())
}

pub async fn list(hub: &Hub) -> Result<TaskSpaces> {
    refresh_tabs(hub).await?;
    let spaces = &hub.spaces();
    Ok(TaskSpaces { task_spaces: spaces.iter().map(|space| spaces.record(space)).collect() })
}

pub async fn describe(hub: &Hub) -> Result<DetailedSpaces> {
    refresh_tabs(hub).await?;
    Ok(hub.describe_spaces())
}

pub async fn create(hub: &Hub, name: &str, profile: Option<&str>, isolated: bool) -> Result<SpaceIdentity> {
    if let Some(id) = profile.filter(|id| !["", "default", PROFILE].contains(id)) {
        return Err(
            Code::ProfileNotFound.error(format!("Profile not found: {id:?}. This browser has {PROFILE:?}"))
        );
    }
    let id = hub.spaces().create(name, Owner::Agent, isolated);
    open_space(hub, id).await?;
    Ok(hub.spaces().get(id)?.identity())
}

pub async fn use_or_create(
    Caller { hub, client }: &Caller,
    name: &str,
    isolated: bool,
) -> Result<FoundSpace> {
    let (id, is_new) = {
        let spaces = &mut hub.spaces();
        spaces
            .find(name)
            .map_or_else(|| (spaces.create(name, Owner::Agent, isolated), true), |id| (id, false))
    };
    hub.clients().choose(*client, id);
    open_space(hub, id).await?;
    if !is_new {
        refresh_tabs(hub).await?;
    }
    let spaces = &hub.spaces();
    let space = spaces.get(id)?;
    Ok(FoundSpace { space: spaces.record(space), is_new, isolated: space.is_isolated() })
}

/// Who has control is saved at once: a crash must not give the agent a space that the user has taken.
async fn transfer(
    Caller { hub, client }: &Caller,
    space: SpaceId,
    owner: Owner,
    reason: Option<String>,
) -> Result<()> {
    hub.transfer_control(*client, space, owner, reason)?;
    open_space(hub, space).await?;
    _ = save(hub).await;
    Ok(())
}

pub async fn claim(caller: &Caller, space: SpaceId, name: Option<String>) -> Result<SpaceIdentity> {
    let hub = &caller.hub;
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        hub.spaces().get_mut(space)?.rename(name);
    }
    let identity = hub.spaces().get(space)?.identity();
    transfer(caller, space, Owner::Agent, None).await.map(|()| identity)
}

/// Without a `reason`, not even an empty one, it is a person who takes over.
pub async fn hand_off(caller: &Caller, space: Option<SpaceId>, reason: Option<String>) -> Result<String> {
    let space = caller.hub.resolve_or_create_space(caller.client, space);
    transfer(caller, space, Owner::AgentDelegatedToUser, reason.map(shortened))
        .await
        .map(|()| "handed off".into())
}

pub async fn take_over(caller: &Caller, named: Option<SpaceId>) -> Result<String> {
    let space = caller.hub.space_to_take_over(caller.client, named)?;
    transfer(caller, space, Owner::Agent, None).await.map(|()| "taken over".into())
}

pub async fn complete(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    transfer(caller, caller.enter(space)?, Owner::User, None).await.map(|()| "completed".into())
}

pub async fn close(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    let hub = &caller.hub;
    let space = caller.enter(space)?;
    super::recording::complete(hub, Duration::ZERO).await;
    for target in hub.close_space(space)? {
        // It may have closed by itself meanwhile.
        _ = hub.ask(None, &Command::on_target("Target.closeTarget", &target)).await;
    }
    hub.dispose_of_contexts();
    _ = save(hub).await;
    Ok("closed".into())
}

pub async fn set_task_state(caller: &Caller, space: Option<SpaceId>, text: String) -> Result<String> {
    let (space, tab) = caller.open(space).await?;
    let mut spaces = caller.hub.spaces();
    let space = spaces.get_mut(space)?;
    space.presence_mut().set_label(&tab, Some(shortened(text.clone())));
    space.set_task_state(text);
    Ok("ok".into())
}

pub async fn show_pointer(caller: &Caller, space: Option<SpaceId>, x: f64, y: f64) -> Result<String> {
    let (_, tab) = caller.open(space).await?;
    caller.hub.show_pointer(&tab, x, y);
    Ok("ok".into())
}

pub async fn list_pages(caller: &Caller, space: Option<SpaceId>) -> Result<Vec<PageRecord>> {
    let (space, _) = caller.open(space).await?;
    refresh_tabs(&caller.hub).await?;
    caller.hub.spaces().page_records(space)
}

pub async fn list_tabs(caller: &Caller, space: Option<SpaceId>) -> Result<Tabs> {
    let as_tab = |(index, PageRecord { target_id, url, title, active, .. })| TabRecord {
        index,
        target_id,
        url,
        title,
        active,
    };
    Ok(Tabs { tabs: list_pages(caller, space).await?.into_iter().enumerate().map(as_tab).collect() })
}

pub async fn create_tab(caller: &Caller, space: Option<SpaceId>, url: &str) -> Result<CreatedTab> {
    let (space, _) = caller.open(space).await?;
    Ok(CreatedTab { target_id: new_tab(&caller.hub, space, url).await? })
}

pub async fn new_page(caller: &Caller, space: Option<SpaceId>, budget: usize) -> Result<PageRecord> {
    let hub = &caller.hub;
    let (space, _) = caller.open(space).await?;
    hub.spaces().check_budget(space, budget)?;
    let target = new_tab(hub, space, "about:blank").await?;
    hub.label_new_page(space, &target, budget)
}

pub async fn adopt_page(
    caller: &Caller,
    space: Option<SpaceId>,
    target: TargetId,
    label: Option<&str>,
    budget: usize,
) -> Result<PageRecord> {
    caller
        .pick_page(space, |spaces, space| {
            let opened_by = spaces.page_record(&target).map(|page| page.opened_by).unwrap_or_default();
            spaces.label_page(space, &target, label, opened_by, budget).map(|()| target)
        })
        .await
}
