//! The methods of the `ego` object.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{ClientId, Hub, State, answer_to};
use crate::error::{Code, Result};
use crate::host::protocol::{Call, Note, Request};
use crate::host::snapshot::SnapshotOptions;
use crate::host::spaces::{Owner, Space, SpaceId};

const RECENT_TITLES: usize = 5;

/// The part of a call that has to wait for the browser.
enum Work {
    Done(Value),
    ListTabs(SpaceId),
    CreateTab(SpaceId, String),
    Snapshot(SpaceId, SnapshotOptions),
    ListSpaces,
    /// Gives the space its first tab, then replies with the value.
    Furnish(SpaceId, Value),
    CloseTabs(Vec<String>),
}

impl Hub {
    pub(super) fn serve(self: &Arc<Self>, id: ClientId, request: &[u8]) {
        let mut state = self.state.lock();
        let Some(client) = state.clients.get_mut(&id) else { return };
        let (peer, selected) = (client.peer.clone(), client.selected);
        let (id, work) = match crate::json::parse::<Request>(request) {
            Ok(Request { call: Call::UseTaskSpace { space }, .. }) => return client.selected = Some(space),
            Ok(Request { id, call }) => (id, state.begin(selected, call)),
            Err(cause) => {
                let id = super::message::parse(request)["id"].as_u64().unwrap_or(0);
                (id, Err(Code::InvalidArgument.error(format!("the host cannot read this call: {cause}"))))
            }
        };
        let hub = self.clone();
        let task = self.runtime.spawn(async move { hub.finish(work?).await });
        self.runtime.spawn(async move {
            let outcome =
                task.await.unwrap_or_else(|panic| Err(Code::OperationFailed.error(panic.to_string())));
            peer.note(&match outcome {
                Ok(value) => Note::Reply { id, value },
                Err(error) => Note::Failed { id, failure: error.into() },
            });
        });
    }

    async fn finish(&self, work: Work) -> Result<Value> {
        match work {
            Work::Done(value) => Ok(value),
            Work::Furnish(space, value) => self.furnish(space).await.map(|()| value),
            Work::CreateTab(space, url) => {
                self.furnish(space).await?;
                Ok(json!({ "targetId": self.create_tab(space, &url).await? }))
            }
            Work::ListTabs(space) => {
                self.furnish(space).await?;
                self.refresh_tabs().await?;
                self.state.lock().describe_tabs(space)
            }
            Work::Snapshot(space, options) => {
                self.furnish(space).await?;
                self.snapshot(space, options).await
            }
            Work::ListSpaces => {
                self.refresh_tabs().await?;
                Ok(self.state.lock().describe_spaces())
            }
            Work::CloseTabs(targets) => {
                for target in targets {
                    // It may have closed by itself meanwhile.
                    _ = self.ask(None, "Target.closeTarget", json!({ "targetId": target })).await;
                }
                Ok("closed".into())
            }
        }
    }

    async fn furnish(&self, space: SpaceId) -> Result<()> {
        let is_bare = || {
            let mut state = self.state.lock();
            state.spaces.get_mut(space)?;
            Result::Ok(state.spaces.active_tab(space).is_none())
        };
        if is_bare()? {
            let _turn = self.first_tab.lock().await;
            if is_bare()? {
                self.create_tab(space, "about:blank").await?;
            }
        }
        Ok(())
    }

    async fn create_tab(&self, space: SpaceId, url: &str) -> Result<String> {
        let (sender, receiver) = oneshot::channel();
        {
            let mut state = self.state.lock();
            let params = state.begin_creation(space, json!({ "url": url }));
            state.request(None, "Target.createTarget", &params, move |state, result| {
                let target = state.end_creation(space, result.as_ref().ok().copied());
                _ = sender.send(result.map(|_| target));
            });
        }
        answer_to("Target.createTarget", receiver).await
    }

    pub(super) async fn refresh_tabs(&self) -> Result<()> {
        let listed: Value = self.call(None, "Target.getTargets", json!({})).await?;
        let mut state = self.state.lock();
        for info in listed["targetInfos"].as_array().into_iter().flatten() {
            state.update_tab(info);
        }
        Ok(())
    }
}

impl State {
    /// Checks and changes ownership at once, so that calls take effect in the order they were made.
    fn begin(&mut self, selected: Option<SpaceId>, call: Call) -> Result<Work> {
        let spaces = &mut self.spaces;
        let mut accessible = || spaces.check_access(selected).map(|()| spaces.resolve_or_create(selected));
        Ok(match call {
            Call::UseTaskSpace { space } => Work::Done(space.into()),
            Call::ListTabs => Work::ListTabs(accessible()?),
            Call::CreateTab { url } => Work::CreateTab(accessible()?, url),
            Call::Snapshot { options } => Work::Snapshot(accessible()?, options),
            Call::AnimationHighlightMouseToPosition => Work::Furnish(accessible()?, "ok".into()),
            Call::ListTaskSpaces => Work::ListSpaces,
            Call::GetBrowserVersion => {
                Work::Done(json!({ "currentVersion": self.version, "updateAvailable": false }))
            }
            Call::CreateTaskSpace { name } => {
                let id = spaces.create(&name, Owner::Agent);
                Work::Furnish(id, identify(spaces.get_mut(id)?))
            }
            Call::ClaimTaskSpace { space, name } => {
                let space = spaces.get_mut(space)?;
                space.owner = Owner::Agent;
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    space.name = name;
                }
                Work::Done(identify(space))
            }
            Call::HandOffTaskSpace => {
                let id = spaces.resolve_or_create(selected);
                spaces.get_mut(id)?.owner = Owner::AgentDelegatedToUser;
                Work::Furnish(id, "handed off".into())
            }
            Call::TakeOverTaskSpace => {
                let space = spaces.resolve(selected).map(|id| spaces.get_mut(id)).transpose()?;
                let space =
                    space.filter(|space| selected.is_some() || space.owner == Owner::AgentDelegatedToUser);
                let unselected =
                    || Code::SpaceNotSelected.error("no task space is selected: name the one to take over");
                space.ok_or_else(unselected)?.owner = Owner::Agent;
                Work::Done("taken over".into())
            }
            Call::CompleteTaskSpace => {
                let id = accessible()?;
                spaces.get_mut(id)?.owner = Owner::User;
                Work::Furnish(id, "completed".into())
            }
            Call::SetAgentTaskState { text } => {
                let id = accessible()?;
                spaces.get_mut(id)?.task_state = Some(text);
                Work::Furnish(id, "ok".into())
            }
            Call::CloseTaskSpace => {
                let id = accessible()?;
                let targets =
                    spaces.tabs.extract_if(.., |tab| tab.space == Some(id)).map(|tab| tab.target).collect();
                spaces.remove_if_empty(id);
                Work::CloseTabs(targets)
            }
        })
    }

    fn describe_tabs(&mut self, space: SpaceId) -> Result<Value> {
        self.spaces.get_mut(space)?;
        let active = self.spaces.active_tab(space).map(|tab| &tab.target);
        let tabs = self.spaces.tabs_of(space).enumerate().map(|(index, tab)| {
            let active = Some(&tab.target) == active;
            json!({ "index": index, "targetId": tab.target, "url": tab.url, "title": tab.title, "active": active })
        });
        Ok(json!({ "tabs": tabs.collect::<Value>() }))
    }

    fn describe_spaces(&self) -> Value {
        let spaces = self.spaces.all.iter().map(|space| {
            let mut tabs: Vec<_> = self.spaces.tabs_of(space.id).collect();
            tabs.sort_by_key(|tab| std::cmp::Reverse(tab.activated));
            let mut described = identify(space);
            described["createdBy"] = json!(space.created_by);
            described["ownership"] = json!(space.owner);
            described["recentTabTitles"] =
                tabs.iter().take(RECENT_TITLES).map(|tab| tab.title.as_str()).collect();
            if let Some(text) = &space.task_state {
                described["state"] = text.as_str().into();
            }
            described
        });
        json!({ "taskSpaces": spaces.collect::<Value>() })
    }
}

fn identify(space: &Space) -> Value {
    json!({ "id": space.id, "name": space.name, "taskId": space.name })
}
