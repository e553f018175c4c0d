//! The methods of the `ego` object, and those that our SDK adds to them.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;

use super::cdp::{self, TargetInfo};
use super::{BROWSER_PATIENCE, ClientKind, Hub, State, answer_within, frozen, pages, tabs};
use crate::error::{Code, Error, Result};
use crate::host::ids::{ClientId, ContextId, SpaceId, TargetId};
use crate::host::protocol::{Call, Failure, Note, Request, TabEvent};
use crate::host::snapshot::SnapshotOptions;
use crate::host::spaces::{Owner, Space};
use crate::host::tab::history::Topic;
use crate::host::tab::settings::Setting;

const RECENT_TITLES: usize = 5;
const PROFILE: &str = "Default";
/// What `error` holds while the user has control: a key, by which an SDK picks its guidance.
const TAKEOVER_REASON: &str = "manual_takeover";

/// The part of a call that has to wait for the browser.
pub enum Work {
    Done(Value),
    /// Gives the space its first tab, then replies with the value.
    EnsureFirstTab(SpaceId, Value),
    CreateIsolatedSpace(String),
    ActiveTab(SpaceId),
    ListTabs(SpaceId),
    ListPages(SpaceId),
    ListSpaces {
        detailed: bool,
    },
    CreateTab(SpaceId, String),
    NewPage(SpaceId, usize),
    CloseTabs(Vec<TargetId>),
    Snapshot {
        space: SpaceId,
        target: Option<TargetId>,
        options: Box<SnapshotOptions>,
        library: String,
    },
    RevealShadowRoots(TargetId, TargetId),
    History(TargetId, Vec<Topic>, bool),
    Configure(TargetId, Vec<Setting>),
    Settle(TargetId),
    OpenView(Option<u16>, String),
    CloseView,
}

#[derive(Deserialize)]
struct Numbered {
    id: u64,
}

impl Hub {
    pub(super) fn serve(self: &Arc<Self>, client_id: ClientId, request: &[u8]) {
        let mut state = self.state.lock();
        let Some(client) = state.clients.get_mut(&client_id) else { return };
        let (peer, selected) = (client.peer.clone(), client.selected);
        let (id, work) = match crate::json::parse::<Request>(request) {
            Ok(Request { call: Call::UseTaskSpace { space }, .. }) => return client.selected = Some(space),
            Ok(Request { id, call: Call::Sleep, .. }) => {
                client.is_asleep = true;
                return peer.reply(id, b"null");
            }
            Ok(Request { call: Call::Wake, .. }) => return client.is_asleep = false,
            Ok(Request { id, call, .. }) if client.kind == ClientKind::Viewer && !call.is_for_viewers() => {
                (id, Err(Code::InvalidArgument.error("the view cannot make this call")))
            }
            Ok(Request { id, in_space, call }) => (id, state.begin(client_id, in_space.or(selected), call)),
            Err(cause) => {
                let id = cdp::read::<Numbered>(request).map_or(0, |numbered| numbered.id);
                (id, Err(Code::InvalidArgument.error(format!("the host cannot read this call: {cause}"))))
            }
        };
        let hub = self.clone();
        let task = self.runtime.spawn(async move { hub.finish(work?).await });
        self.runtime.spawn(async move {
            match task.await.unwrap_or_else(|panic| Err(Code::OperationFailed.error(panic.to_string()))) {
                Ok(value) => peer.reply(id, &value),
                Err(error) => peer.note(&Note::Failed { id, failure: as_failure(error) }),
            }
        });
    }

    /// The reply, as JSON text.
    async fn finish(self: &Arc<Self>, work: Work) -> Result<Vec<u8>> {
        let value = match work {
            Work::Done(value) => value,
            Work::EnsureFirstTab(space, value) => self.ensure_first_tab(space).await.map(|_| value)?,
            Work::CreateIsolatedSpace(name) => self.create_isolated_space(&name).await?,
            Work::ActiveTab(space) => {
                json!({ "targetId": self.ensure_first_tab(space).await?, "spaceId": space })
            }
            Work::CreateTab(space, url) => {
                self.ensure_first_tab(space).await?;
                json!({ "targetId": self.create_tab(space, &url).await? })
            }
            Work::NewPage(space, budget) => self.new_page(space, budget).await?,
            Work::ListTabs(space) => {
                self.ensure_first_tab(space).await?;
                self.refresh_tabs().await?;
                self.state.lock().describe_tabs(space)?
            }
            Work::ListPages(space) => {
                self.refresh_tabs().await.map(|()| self.state.lock().describe_pages(space))?
            }
            Work::ListSpaces { detailed } => {
                self.refresh_tabs().await.map(|()| self.state.lock().describe_spaces(detailed))?
            }
            Work::CloseTabs(targets) => {
                for target in targets {
                    // It may have closed by itself meanwhile.
                    _ = self.ask(None, "Target.closeTarget", json!({ "targetId": target })).await;
                }
                self.state.lock().dispose_of_contexts();
                "closed".into()
            }
            Work::Snapshot { space, target, options, library } => {
                let active = self.ensure_first_tab(space).await?;
                return self.snapshot(&target.unwrap_or(active), *options, &library).await;
            }
            Work::RevealShadowRoots(target, frame) => {
                self.reveal_shadow_roots(&target, &frame).await.map(|()| Value::Null)?
            }
            Work::History(target, topics, all) => {
                self.settle(&target).await;
                return Ok(self.state.lock().enter_tab(&target)?.history.read(&topics, all));
            }
            Work::Configure(target, settings) => {
                self.configure(&target, settings).await.map(|()| Value::Null)?
            }
            Work::OpenView(port, page) => self.open_view(port, page).await?.into(),
            Work::CloseView => self.view.lock().take().is_some().into(),
            Work::Settle(target) => {
                self.settle(&target).await;
                Value::Null
            }
        };
        Ok(value.to_string().into_bytes())
    }

    /// Returns the space's active tab.
    async fn ensure_first_tab(&self, space: SpaceId) -> Result<TargetId> {
        let active = || {
            let state = self.state.lock();
            state.spaces.get(space).map(|_| state.spaces.active_tab(space).map(|tab| tab.target.clone()))
        };
        if let Some(target) = active()? {
            return Ok(target);
        }
        let _turn = self.first_tab.lock().await;
        match active()? {
            Some(target) => Ok(target),
            None => self.create_tab(space, "about:blank").await,
        }
    }

    async fn create_tab(&self, space: SpaceId, url: &str) -> Result<TargetId> {
        let (sender, receiver) = oneshot::channel();
        {
            let mut state = self.state.lock();
            let params = state.begin_creation(space, Map::from_iter([("url".into(), url.into())]));
            state.request(None, "Target.createTarget", &params, move |state, result| {
                let target = state.end_creation(space, result.as_ref().ok().copied());
                _ = sender.send(result.and_then(|_| target.ok_or_else(tabs::detached)));
            });
        }
        answer_within(BROWSER_PATIENCE, receiver).await.ok_or_else(frozen)?
    }

    async fn new_page(&self, space: SpaceId, budget: usize) -> Result<Value> {
        let target = self.create_tab(space, "about:blank").await?;
        let mut state = self.state.lock();
        let labelled = state.label_page(space, &target, None, budget).map(|tab| {
            tab.opened_by_agent = true;
            pages::describe(tab)
        });
        // Pages that were asked for together have used the budget up meanwhile.
        if labelled.is_err() {
            state.tell(None, "Target.closeTarget", &json!({ "targetId": target }));
            state.remove_tab(&target);
        }
        labelled
    }

    async fn create_isolated_space(&self, name: &str) -> Result<Value> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: ContextId,
        }
        let created: Created =
            self.call(None, "Target.createBrowserContext", json!({ "disposeOnDetach": true })).await?;
        let (id, identity) = {
            let mut state = self.state.lock();
            state.watch_downloads(Some(&created.browser_context_id));
            let id = state.spaces.create(name, Owner::Agent);
            let space = state.spaces.get_mut(id)?;
            space.context = Some(created.browser_context_id);
            (id, identify(space))
        };
        self.ensure_first_tab(id).await.map(|_| identity)
    }

    pub(super) async fn refresh_tabs(&self) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            target_infos: Vec<TargetInfo>,
        }
        let listed: Listed =
            self.call(None, "Target.getTargets", json!({ "filter": [{ "type": "page" }] })).await?;
        let mut state = self.state.lock();
        listed.target_infos.iter().for_each(|info| state.update_tab(info));
        Ok(())
    }
}

impl State {
    /// Checks and changes ownership at once, so that calls take effect in the order they were made.
    fn begin(&mut self, client: ClientId, selected: Option<SpaceId>, call: Call) -> Result<Work> {
        Ok(match call {
            Call::UseTaskSpace { space } => Work::Done(space.into()),
            Call::LatestTab => {
                let latest = self
                    .spaces
                    .all
                    .iter()
                    .max_by_key(|space| space.used)
                    .filter(|space| space.owner == Owner::Agent);
                let tab = latest
                    .and_then(|space| self.spaces.active_tab(space.id))
                    .filter(|tab| tab.in_use && !tab.crashed && tab.loading.is_none());
                Work::Done(json!(tab.map(|tab| &tab.target)))
            }
            Call::OpenView { port, page } => Work::OpenView(port, page),
            Call::CloseView => Work::CloseView,
            Call::ListTaskSpaces => Work::ListSpaces { detailed: false },
            Call::DescribeTaskSpaces => Work::ListSpaces { detailed: true },
            Call::ListProfiles => {
                Work::Done(json!({ "profiles": [{ "id": PROFILE, "name": PROFILE, "isDefault": true }] }))
            }
            Call::GetBrowserVersion => {
                Work::Done(json!({ "currentVersion": self.version, "updateAvailable": false }))
            }
            Call::CreateTaskSpace { profile_id: Some(id), .. }
                if !["", "default", PROFILE].contains(&id.as_str()) =>
            {
                return Err(Code::ProfileNotFound
                    .error(format!("Profile not found: {id:?}. This browser has {PROFILE:?}")));
            }
            Call::CreateTaskSpace { name, isolated: true, .. } => Work::CreateIsolatedSpace(name),
            Call::CreateTaskSpace { name, .. } => {
                let id = self.spaces.create(&name, Owner::Agent);
                Work::EnsureFirstTab(id, identify(self.spaces.get(id)?))
            }
            Call::ClaimTaskSpace { space, name } => {
                let space = self.set_owner(space, Owner::Agent)?;
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    space.name = name;
                }
                Work::Done(identify(space))
            }
            Call::HandOffTaskSpace => {
                let id = self.spaces.resolve_or_create(selected);
                self.set_owner(id, Owner::AgentDelegatedToUser)?;
                Work::EnsureFirstTab(id, "handed off".into())
            }
            Call::TakeOverTaskSpace => {
                let space = self.spaces.resolve(selected).map(|id| self.spaces.get(id)).transpose()?;
                let space =
                    space.filter(|space| selected.is_some() || space.owner == Owner::AgentDelegatedToUser);
                let unselected =
                    || Code::SpaceNotSelected.error("no task space is selected: name the one to take over");
                self.set_owner(space.ok_or_else(unselected)?.id, Owner::Agent)?;
                Work::Done("taken over".into())
            }
            Call::Tab { target, ask } => self.begin_tab_call(client, target, *ask)?,
            Call::Snapshot { target: Some(target), options, library } => {
                let space = self.enter_tab(&target)?.space.ok_or_else(tabs::detached)?;
                Work::Snapshot { space, target: Some(target), options, library }
            }
            call => {
                self.spaces.enter(selected)?;
                let space = self.spaces.resolve_or_create(selected);
                self.begin_in_space(space, call)?
            }
        })
    }

    /// The calls that need the agent to have control of the space.
    fn begin_in_space(&mut self, space: SpaceId, call: Call) -> Result<Work> {
        Ok(match call {
            Call::ListTabs => Work::ListTabs(space),
            Call::ListPages => Work::ListPages(space),
            Call::ActiveTab => Work::ActiveTab(space),
            Call::CreateTab { url } => Work::CreateTab(space, url),
            Call::Snapshot { target, options, library } => Work::Snapshot { space, target, options, library },
            Call::NewPage { budget } => {
                self.check_budget(space, budget).map(|()| Work::NewPage(space, budget))?
            }
            Call::FindPage { label } => Work::Done(pages::describe(self.find_page(space, &label)?)),
            Call::AdoptPage { target, label, budget } => {
                Work::Done(pages::describe(self.label_page(space, &target, label.as_deref(), budget)?))
            }
            Call::ReleasePage { label } => Work::Done(self.release_page(space, &label)?),
            Call::DescribeStorage => {
                let Space { context, origins, .. } = self.spaces.get(space)?;
                Work::Done(json!({ "context": context, "origins": origins }))
            }
            Call::AnimationHighlightMouseToPosition { x, y } => {
                if let Some(tab) = self.spaces.active_tab(space) {
                    self.notify(ClientKind::Viewer, &tab.target, TabEvent::Pointer { x, y, pressed: false });
                }
                Work::EnsureFirstTab(space, "ok".into())
            }
            Call::SetAgentTaskState { text } => {
                self.spaces.get_mut(space)?.task_state = Some(text);
                Work::EnsureFirstTab(space, "ok".into())
            }
            Call::CompleteTaskSpace => {
                self.set_owner(space, Owner::User)?;
                Work::EnsureFirstTab(space, "completed".into())
            }
            Call::CloseTaskSpace => {
                let closed = self.spaces.tabs.extract_if(.., |tab| tab.space == Some(space));
                let targets = closed.map(|tab| tab.target).collect();
                self.spaces.remove_if_empty(space);
                Work::CloseTabs(targets)
            }
            other => return Err(Code::InvalidArgument.error(format!("{other:?} is about no space"))),
        })
    }

    fn set_owner(&mut self, space: SpaceId, owner: Owner) -> Result<&mut Space> {
        self.spaces.get_mut(space)?.owner = owner;
        for target in self.spaces.tabs_of(space).map(|tab| tab.target.clone()).collect::<Vec<_>>() {
            self.follow_owner(&target);
        }
        self.spaces.get_mut(space)
    }

    fn describe_tabs(&self, space: SpaceId) -> Result<Value> {
        self.spaces.get(space)?;
        let active = self.spaces.active_tab(space).map(|tab| &tab.target);
        let tabs = self.spaces.tabs_of(space).enumerate().map(|(index, tab)| {
            let active = Some(&tab.target) == active;
            json!({ "index": index, "targetId": tab.target, "url": tab.shown_url(), "title": tab.title, "active": active })
        });
        Ok(json!({ "tabs": tabs.collect::<Value>() }))
    }

    fn describe_spaces(&self, detailed: bool) -> Value {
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
            if detailed {
                described["isolated"] = space.context.is_some().into();
                described["ageMs"] = json!(space.created.elapsed().as_millis());
                described["idleMs"] = json!(space.used.elapsed().as_millis());
                described["pages"] = self.describe_pages(space.id);
            }
            described
        });
        json!({ "taskSpaces": spaces.collect::<Value>() })
    }
}

fn identify(space: &Space) -> Value {
    json!({ "id": space.id, "name": space.name, "taskId": space.name })
}

fn as_failure(error: Error) -> Failure {
    match error.code() {
        Code::UserInControl => Code::UserInControl.error(TAKEOVER_REASON).into(),
        _ => error.into(),
    }
}
