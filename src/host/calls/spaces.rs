//! The calls that are about a space: its life, who has control of it, and its list of tabs.

use serde::Deserialize;
use serde_json::json;

use super::opening::{new_tab, open_space};
use super::{Caller, save};
use crate::error::{Code, Result};
use crate::host::cdp::{Command, TargetInfo};
use crate::host::hub::{ClientKind, Hub};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::{
    CreatedTab, DetailedSpaces, FoundSpace, OpenedBy, Owner, PageRecord, Profile, Profiles, SpaceIdentity,
    TabEvent, TabRecord, Tabs, TaskSpaces,
};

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
    let spaces = &mut hub.lock().spaces;
    for info in &listed.target_infos {
        if let Some(tab) = spaces.tab_mut(&info.target_id) {
            tab.status_mut().update(info);
        }
    }
    Ok(())
}

pub async fn list(hub: &Hub) -> Result<TaskSpaces> {
    refresh_tabs(hub).await?;
    let spaces = &hub.lock().spaces;
    Ok(TaskSpaces { task_spaces: spaces.iter().map(|space| spaces.record(space)).collect() })
}

pub async fn describe(hub: &Hub) -> Result<DetailedSpaces> {
    refresh_tabs(hub).await?;
    let state = hub.lock();
    Ok(DetailedSpaces {
        task_spaces: state.spaces.iter().map(|space| state.spaces.details(space)).collect(),
        approvals: state.guards.approvals.iter().cloned().collect(),
    })
}

pub async fn create(hub: &Hub, name: &str, profile: Option<&str>, isolated: bool) -> Result<SpaceIdentity> {
    if let Some(id) = profile.filter(|id| !["", "default", PROFILE].contains(id)) {
        return Err(
            Code::ProfileNotFound.error(format!("Profile not found: {id:?}. This browser has {PROFILE:?}"))
        );
    }
    let id = hub.lock().spaces.create(name, Owner::Agent, isolated);
    open_space(hub, id).await?;
    Ok(hub.lock().spaces.get(id)?.identity())
}

pub async fn use_or_create(hub: &Hub, name: &str, isolated: bool) -> Result<FoundSpace> {
    let (id, is_new) = {
        let spaces = &mut hub.lock().spaces;
        spaces
            .find(name)
            .map_or_else(|| (spaces.create(name, Owner::Agent, isolated), true), |id| (id, false))
    };
    open_space(hub, id).await?;
    if !is_new {
        refresh_tabs(hub).await?;
    }
    let spaces = &hub.lock().spaces;
    let space = spaces.get(id)?;
    Ok(FoundSpace { space: spaces.record(space), is_new, isolated: space.is_isolated() })
}

/// Who has control is saved at once: a crash must not give the agent a space that the user has taken.
async fn transfer(hub: &Hub, space: SpaceId, owner: Owner) -> Result<()> {
    hub.lock().set_owner(space, owner)?;
    open_space(hub, space).await?;
    _ = save(hub).await;
    Ok(())
}

pub async fn claim(hub: &Hub, space: SpaceId, name: Option<String>) -> Result<SpaceIdentity> {
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        hub.lock().spaces.get_mut(space)?.rename(name);
    }
    let identity = hub.lock().spaces.get(space)?.identity();
    transfer(hub, space, Owner::Agent).await.map(|()| identity)
}

pub async fn hand_off(hub: &Hub, space: Option<SpaceId>) -> Result<String> {
    let space = hub.lock().spaces.resolve_or_create(space);
    transfer(hub, space, Owner::AgentDelegatedToUser).await.map(|()| "handed off".into())
}

pub async fn take_over(hub: &Hub, named: Option<SpaceId>) -> Result<String> {
    let space = {
        let spaces = &hub.lock().spaces;
        let space = spaces.resolve(named).map(|id| spaces.get(id)).transpose()?;
        let space = space.filter(|space| named.is_some() || space.owner() == Owner::AgentDelegatedToUser);
        space
            .ok_or_else(|| {
                Code::SpaceNotSelected.error("no task space is selected: name the one to take over")
            })?
            .id()
    };
    transfer(hub, space, Owner::Agent).await.map(|()| "taken over".into())
}

pub async fn complete(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    transfer(&caller.hub, caller.enter(space)?, Owner::User).await.map(|()| "completed".into())
}

pub async fn close(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    let hub = &caller.hub;
    let space = caller.enter(space)?;
    let targets = {
        let mut state = hub.lock();
        let is_isolated = state.spaces.get(space)?.is_isolated();
        let targets = state.spaces.close(space)?;
        if !is_isolated && !targets.is_empty() {
            state.keep_a_window_besides(&targets);
        }
        targets
    };
    for target in targets {
        // It may have closed by itself meanwhile.
        _ = hub.ask(None, &Command::on_target("Target.closeTarget", &target)).await;
    }
    hub.lock().dispose_of_contexts();
    _ = save(hub).await;
    Ok("closed".into())
}

pub async fn set_task_state(caller: &Caller, space: Option<SpaceId>, text: String) -> Result<String> {
    let (space, _) = caller.open(space).await?;
    caller.hub.lock().spaces.get_mut(space)?.set_task_state(text);
    Ok("ok".into())
}

pub async fn show_pointer(caller: &Caller, space: Option<SpaceId>, x: f64, y: f64) -> Result<String> {
    let (_, tab) = caller.open(space).await?;
    caller.hub.lock().notify(ClientKind::Viewer, &tab, TabEvent::Pointer { x, y, pressed: false });
    Ok("ok".into())
}

pub async fn list_pages(caller: &Caller, space: Option<SpaceId>) -> Result<Vec<PageRecord>> {
    let (space, _) = caller.open(space).await?;
    refresh_tabs(&caller.hub).await?;
    caller.hub.lock().spaces.page_records(space)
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
    hub.lock().spaces.check_budget(space, budget)?;
    let target = new_tab(hub, space, "about:blank").await?;
    let mut state = hub.lock();
    // Pages that were asked for together may have used the budget up meanwhile.
    state
        .spaces
        .label_page(space, &target, None, OpenedBy::Agent, budget)
        .inspect_err(|_| state.close_tab(&target))?;
    state.spaces.page_record(&target)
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
