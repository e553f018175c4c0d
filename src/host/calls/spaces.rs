//! The calls that are about a space: its life, who has control of it, and its list of tabs.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::opening::{new_tab, open_space};
use super::{Caller, save};
use crate::error::{Code, Result};
use crate::host::cdp::{Command, TargetInfo};
use crate::host::hub::{Hub, State};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::{
    CreatedTab, DetailedSpaces, FoundSpace, OpenedBy, Owner, PageRecord, Profile, Profiles, SpaceIdentity,
    TabRecord, Tabs, TaskSpaces,
};
use crate::host::record::shortened;
use crate::host::space::Space;
use crate::host::space::presence::Progress;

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
        task_spaces: state
            .spaces
            .iter()
            .map(|space| state.spaces.details(space, progress_of(&state, space)))
            .collect(),
        records: state.records.summaries(),
        approvals: state.guards.approvals.iter().cloned().collect(),
    })
}

fn progress_of(state: &State, space: &Space) -> Progress {
    let holds_a_write =
        || state.spaces.tabs_of(space.id()).any(|tab| state.held_write(tab.target()).is_some());
    if space.presence().reason.is_some() || holds_a_write() {
        Progress::Waiting
    } else if space.presence().has_failed {
        Progress::Failed
    } else if space.owner() == Owner::Agent && state.clients.has_script_in(space.id()) {
        Progress::Working
    } else {
        Progress::Idle
    }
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
async fn transfer(
    Caller { hub, client }: &Caller,
    space: SpaceId,
    owner: Owner,
    reason: Option<String>,
) -> Result<()> {
    {
        let state = &mut *hub.lock();
        let before = state.spaces.get(space)?.owner();
        let call = match (before == Owner::Agent, owner) {
            (true, Owner::User) => Some("complete"),
            (true, Owner::AgentDelegatedToUser) => {
                Some(if reason.is_some() { "handOff" } else { "takeOver" })
            }
            (false, Owner::Agent) => Some("giveBack"),
            _ => None,
        };
        if let Some(step) = call.and_then(|call| state.add_step(space, None, call)) {
            step.label = reason.clone().filter(|reason| !reason.is_empty());
        }
        if before == Owner::Agent && owner != Owner::Agent {
            state.clients.note_take_over(space);
        }
        state.clients.note_awareness(*client, space);
        let presence = state.spaces.get_mut(space)?.presence_mut();
        if before != owner || reason.is_some() {
            (presence.reason, presence.pointer, presence.has_failed) = (reason, None, false);
        }
        state.set_owner(space, owner)?;
    }
    open_space(hub, space).await?;
    _ = save(hub).await;
    Ok(())
}

pub async fn claim(caller: &Caller, space: SpaceId, name: Option<String>) -> Result<SpaceIdentity> {
    let hub = &caller.hub;
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        hub.lock().spaces.get_mut(space)?.rename(name);
    }
    let identity = hub.lock().spaces.get(space)?.identity();
    transfer(caller, space, Owner::Agent, None).await.map(|()| identity)
}

/// Without a `reason`, not even an empty one, it is a person who takes over.
pub async fn hand_off(caller: &Caller, space: Option<SpaceId>, reason: Option<String>) -> Result<String> {
    let space = caller.hub.lock().resolve_or_create(caller.client, space);
    transfer(caller, space, Owner::AgentDelegatedToUser, reason.map(shortened))
        .await
        .map(|()| "handed off".into())
}

pub async fn take_over(caller: &Caller, named: Option<SpaceId>) -> Result<String> {
    let space = {
        let mut state = caller.hub.lock();
        let space = state.resolve(caller.client, named).map(|id| state.spaces.get(id)).transpose()?;
        let space = space.filter(|space| named.is_some() || space.owner() == Owner::AgentDelegatedToUser);
        space
            .ok_or_else(|| {
                Code::SpaceNotSelected.error("no task space is selected: name the one to take over")
            })?
            .id()
    };
    transfer(caller, space, Owner::Agent, None).await.map(|()| "taken over".into())
}

pub async fn complete(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    transfer(caller, caller.enter(space)?, Owner::User, None).await.map(|()| "completed".into())
}

pub async fn close(caller: &Caller, space: Option<SpaceId>) -> Result<String> {
    let hub = &caller.hub;
    let space = caller.enter(space)?;
    super::recording::complete(hub, Duration::ZERO).await;
    let targets = {
        let mut state = hub.lock();
        if state.records.get(space).is_some() {
            state.add_step(space, None, "close");
        }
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
    let (space, tab) = caller.open(space).await?;
    let mut state = caller.hub.lock();
    let space = state.spaces.get_mut(space)?;
    space.presence_mut().set_label(&tab, Some(shortened(text.clone())));
    space.set_task_state(text);
    Ok("ok".into())
}

pub async fn show_pointer(caller: &Caller, space: Option<SpaceId>, x: f64, y: f64) -> Result<String> {
    let (_, tab) = caller.open(space).await?;
    caller.hub.lock().show_pointer(&tab, x, y, false);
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
