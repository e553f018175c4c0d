//! Answers the calls of the protocol.
//!
//! A call runs at once up to its first wait. So checks and changes of control take effect in the order of the calls.

mod masking;
mod opening;
mod origins;
mod passage;
mod picture;
mod recording;
mod saving;
mod secrets;
mod settling;
mod spaces;
mod tabs;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde::Deserialize;

pub use self::opening::{open_space, restore_shared_logins};
pub use self::recording::{finish_round, write_records};
pub use self::saving::{save, save_refs};
pub use self::settling::settle;
pub use self::spaces::refresh_tabs;
pub use self::tabs::{blocking_dialog, diagnose};
use super::cdp;
use super::hub::{ClientKind, Hub, Reach, SLEPT_THROUGH};
use super::ids::{ClientId, SpaceId, TargetId};
use super::keeper::Store;
use super::network::downloads::{DownloadBehavior, Mode};
use super::protocol::{BrowserVersion, Call, Failure, Note, Reply, Request};
use super::record::files::RecordFiles;
use super::snapshot;
use super::space::Spaces;
use super::space::tab::{Tab, detached};
use super::view::View;
use crate::error::{Code, Error, Result};

/// What `error` holds while the user has control: a key, by which an SDK picks its guidance.
const TAKEOVER_REASON: &str = "manual_takeover";

const TIME_TO_SAY_GOODBYE: Duration = Duration::from_millis(100);

/// What calls share beside the hub's state.
pub struct Services {
    store: Option<Arc<Store>>,
    /// Each is held while its space gets its context and its tabs, so that it gets them once.
    openings: Mutex<HashMap<SpaceId, Arc<tokio::sync::Mutex<()>>>>,
    view: Mutex<Option<View>>,
    /// None where no record is kept.
    record_files: Option<Arc<RecordFiles>>,
    /// Held while a round's picture is taken and the records are written.
    record_turn: tokio::sync::Mutex<()>,
    library: OnceLock<String>,
}

impl Services {
    pub fn new(store: Option<Arc<Store>>, record_files: Option<RecordFiles>) -> Self {
        Self {
            store,
            record_files: record_files.map(Arc::new),
            record_turn: tokio::sync::Mutex::default(),
            openings: Mutex::default(),
            view: Mutex::default(),
            library: OnceLock::new(),
        }
    }

    /// Our in-page code.
    pub fn library(&self) -> Option<&str> {
        self.library.get().map(String::as_str)
    }

    pub fn has_view(&self) -> bool {
        self.view.lock().is_some()
    }

    /// Call once the viewers have been sent their last note. Returns whether one was open.
    pub async fn close_view_gently(&self) -> bool {
        if self.has_view() {
            tokio::time::sleep(TIME_TO_SAY_GOODBYE).await;
        }
        self.view.lock().take().is_some()
    }
}

/// The client whose call is being answered.
struct Caller {
    hub: Arc<Hub>,
    client: ClientId,
}

#[derive(Deserialize)]
struct Numbered {
    id: u64,
}

pub fn serve(hub: &Arc<Hub>, client: ClientId, request: &[u8]) {
    let Some(peer) = hub.clients().peer(client) else { return };
    let (id, call) = match crate::json::parse::<Request>(request) {
        Ok(Request { id, call }) => (id, Ok(masking::unmasked(hub, client, call, request))),
        Err(cause) => (
            cdp::read::<Numbered>(request).map_or(0, |numbered| numbered.id),
            Err(Code::InvalidArgument.error(format!("the host cannot read this call: {cause}"))),
        ),
    };
    let reading = call.as_ref().map(|call| masking::Reading::of(call, request)).unwrap_or_default();
    let caller = Caller { hub: hub.clone(), client };
    let mut work = Box::pin(async move {
        let outcome = AssertUnwindSafe(async { caller.answer(call?).await }).catch_unwind().await;
        match outcome.unwrap_or_else(|_| Err(Code::OperationFailed.error("the host failed; see its log"))) {
            Ok(value) => reading.reply(&caller.hub, &peer, &Note::Reply { id, value: &value }),
            Err(error) => peer.note(&Note::Failed { id, failure: as_failure(error) }),
        }
    });
    if work.as_mut().now_or_never().is_none() {
        tokio::spawn(work);
    }
}

impl Caller {
    #[allow(clippy::too_many_lines, reason = "one table, which the compiler checks to be whole")]
    async fn answer(&self, call: Call) -> Result<Reply> {
        let Self { hub, client } = self;
        hub.check_call(*client, &call)?;
        if !call.only_reads() {
            hub.clients().note_reach(*client, Reach::Acts);
        }
        #[allow(clippy::unit_arg, reason = "every call has a reply, if only null")]
        Ok(match call {
            Call::Sleep {} => Reply::Sleep(hub.clients().set_asleep(*client, true)),
            Call::Wake {} => Reply::Wake(hub.clients().set_asleep(*client, false)),
            Call::LatestTab {} => Reply::LatestTab(hub.spaces().latest_tab().map(|tab| tab.target().clone())),
            Call::Save {} => Reply::Save(saving::save_round(hub, *client).await?),
            Call::Renew {} => Reply::Renew(hub.renew(*client).inspect(|_| finish_round(hub))),
            Call::BeginCommand { on_behalf_of } => {
                Reply::BeginCommand(hub.clients().begin_as_command(*client, on_behalf_of))
            }
            Call::DefaultSpace {} => Reply::DefaultSpace(hub.default_space(*client)),
            Call::NoteSelection { key, space } => {
                Reply::NoteSelection(hub.clients().note_selection(key, space))
            }
            Call::TakeSelection { key } => {
                let space = hub.clients().take_selection(&key);
                Reply::TakeSelection(
                    space.and_then(|space| Some(hub.spaces().get(space).ok()?.name().to_owned())),
                )
            }
            Call::BeginScript { ms_left } => {
                let deadline =
                    ms_left.and_then(|ms| std::time::Instant::now().checked_add(Duration::from_millis(ms)));
                Reply::BeginScript(hub.clients().begin_script(*client, deadline))
            }
            Call::EndRound { space, error } => {
                Reply::EndRound(hub.end_round(*client, space, error.as_deref()))
            }
            Call::AwaitControl { space } => Reply::AwaitControl(hub.clients().note_awareness(*client, space)),
            Call::BeginStep { step, target, name, label, sought } => {
                Reply::BeginStep(hub.begin_step(*client, step, &target, &name, label, sought)?)
            }
            Call::AimStep { step, target, words, point } => {
                Reply::AimStep(hub.aim_step((*client, step), &target, words, point))
            }
            Call::RecordWrite { space, target, sent } => {
                Reply::RecordWrite(hub.record_write(*client, space, target.as_ref(), sent))
            }
            Call::RecentSteps { space, target, since } => {
                self.enter(Some(space))?;
                Reply::RecentSteps(recording::recent_steps(hub, space, target.as_ref(), since).await)
            }
            Call::IsFirst { target, key } => {
                Reply::IsFirst(self.in_tab(&target, |tab| tab.happenings_mut().count_once(&key))?)
            }
            Call::EndStep { step, outcome } => {
                if let Some((space, number, target)) = hub.end_step(*client, step, *outcome) {
                    recording::picture_failure(hub, space, number, &target).await;
                }
                Reply::EndStep(())
            }
            Call::ReadRecord { space, is_final } => {
                Reply::ReadRecord(recording::read(hub, space, is_final).await?)
            }
            Call::ReadPicture { space, step } => {
                Reply::ReadPicture(recording::read_picture(hub, space, step))
            }
            Call::ForgetRecord { space } => Reply::ForgetRecord(recording::forget(hub, space).await?),
            Call::GetBrowserVersion {} => Reply::GetBrowserVersion(BrowserVersion {
                current_version: hub.browser().version.clone(),
                update_available: false,
            }),
            Call::SetLibrary { source } => Reply::SetLibrary(drop(hub.services().library.set(source))),
            Call::ListProfiles {} => Reply::ListProfiles(spaces::profiles()),
            Call::OpenView { port, page } => Reply::OpenView(self.open_view(port, page).await?),
            Call::CloseView {} => Reply::CloseView(self.close_view().await),
            Call::ReceiveDownloads { folder } => {
                let asked = DownloadBehavior {
                    behavior: Mode::Subfolders,
                    download_path: folder,
                    events_enabled: Some(true),
                };
                Reply::ReceiveDownloads(hub.downloads().set_wish(*client, asked)?)
            }

            Call::Confine { confinement } => Reply::Confine(hub.confine(*client, confinement)),
            Call::PrivatePaths {} => Reply::PrivatePaths(hub.browser().private_paths.clone()),
            Call::UseSecrets { file } => Reply::UseSecrets(hub.use_secrets(&file)?),
            Call::TypeSecret { target, frame, file, name } => {
                Reply::TypeSecret(secrets::type_secret(self, &target, &frame, &file, &name).await?)
            }
            Call::NoteFields { target, fields } => {
                Reply::NoteFields(hub.note_fields(*client, &target, &fields)?)
            }
            Call::HideTyped { target, json, is_thorough } => {
                Reply::HideTyped(hub.hide_typed(*client, &target, &json, is_thorough)?)
            }
            Call::HoldsMask { text } => Reply::HoldsMask(hub.mask().read().is_held_by(&text)),
            Call::ClearRequest { space, target, write, wait_ms } => Reply::ClearRequest(
                passage::clear(self, space, target, write, Duration::from_millis(wait_ms)).await?,
            ),
            Call::CloseFiles { paths } => Reply::CloseFiles(hub.guards().own_files.add(paths)),
            Call::CheckFile { path } => Reply::CheckFile(hub.guards().own_files.check(&path)?),
            Call::Refusal { target } => {
                Reply::Refusal(self.in_tab(&target, |tab| tab.exposure().refusal.clone())?)
            }
            Call::Decide { approval, approved } => Reply::Decide(hub.decide(approval, approved)),
            Call::AllowHost { space, host } => Reply::AllowHost(hub.allow_host(space, host)?),

            Call::ListTaskSpaces {} => Reply::ListTaskSpaces(spaces::list(hub).await?),
            Call::DescribeTaskSpaces {} => Reply::DescribeTaskSpaces(spaces::describe(hub).await?),
            Call::CreateTaskSpace { name, profile_id, isolated } => {
                Reply::CreateTaskSpace(spaces::create(hub, &name, profile_id.as_deref(), isolated).await?)
            }
            Call::UseOrCreateTaskSpace { name, isolated } => {
                Reply::UseOrCreateTaskSpace(spaces::use_or_create(self, &name, isolated).await?)
            }
            Call::OpenTaskSpace { space } => Reply::OpenTaskSpace(drop(open_space(hub, space).await?)),
            Call::ClaimTaskSpace { space, name } => {
                Reply::ClaimTaskSpace(spaces::claim(self, space, name).await?)
            }
            Call::HandOffTaskSpace { space, reason } => {
                Reply::HandOffTaskSpace(spaces::hand_off(self, space, reason).await?)
            }
            Call::TakeOverTaskSpace { space } => {
                Reply::TakeOverTaskSpace(spaces::take_over(self, space).await?)
            }
            Call::CompleteTaskSpace { space } => {
                Reply::CompleteTaskSpace(spaces::complete(self, space).await?)
            }
            Call::CloseTaskSpace { space } => Reply::CloseTaskSpace(spaces::close(self, space).await?),
            Call::SetAgentTaskState { space, text } => {
                Reply::SetAgentTaskState(spaces::set_task_state(self, space, text).await?)
            }
            Call::AnimationHighlightMouseToPosition { space, x, y } => {
                Reply::AnimationHighlightMouseToPosition(spaces::show_pointer(self, space, x, y).await?)
            }
            Call::DescribeStorage { space } => {
                let (space, _) = self.open(space).await?;
                Reply::DescribeStorage(hub.spaces().get(space)?.storage())
            }
            Call::RunAtOrigins { space, jobs } => {
                let (space, _) = self.open(space).await?;
                let context = hub.spaces().get(space)?.context().cloned();
                let results = origins::run_backstage(hub, context.as_ref(), Some(space), &jobs).await?;
                Reply::RunAtOrigins(masking::at_origins(hub, &jobs, results))
            }
            Call::RunInActiveTab { space, jobs } => {
                let (_, target) = self.open(space).await?;
                self.in_tab(&target, |_| ())?;
                Reply::RunInActiveTab(origins::run_and_blank(hub, &target, &jobs).await?)
            }

            Call::ListTabs { space } => Reply::ListTabs(spaces::list_tabs(self, space).await?),
            Call::CreateTab { space, url } => Reply::CreateTab(spaces::create_tab(self, space, &url).await?),
            Call::ActiveTab { space } => {
                let (_, target) = self.open(space).await?;
                Reply::ActiveTab(hub.spaces().page_record(&target)?)
            }
            Call::ListPages { space } => Reply::ListPages(spaces::list_pages(self, space).await?),
            Call::NewPage { space, budget } => Reply::NewPage(spaces::new_page(self, space, budget).await?),
            Call::FindPage { space, label } => {
                Reply::FindPage(self.pick_page(space, |all, space| all.find_page(space, &label)).await?)
            }
            Call::AdoptPage { space, target, label, budget } => {
                Reply::AdoptPage(spaces::adopt_page(self, space, target, label.as_deref(), budget).await?)
            }
            Call::ReleasePage { space, label } => {
                Reply::ReleasePage(self.pick_page(space, |all, space| all.release_page(space, &label)).await?)
            }
            Call::Snapshot { space, target, options } => {
                let target = match target {
                    Some(target) => target,
                    None => self.open(space).await?.1,
                };
                self.in_tab(&target, |tab| (!options.omit_refs).then(|| tab.expose_node_ids()))?;
                let taken = snapshot::take(hub, &target, *options).await?;
                hub.record_snapshot(&target);
                Reply::Snapshot(taken)
            }

            Call::Activate { target } => {
                Reply::Activate(self.with_tab(&target, |spaces| spaces.activate(&target))?)
            }
            Call::DescribePage { target } => {
                Reply::DescribePage(self.with_tab(&target, |spaces| spaces.page_record(&target))??)
            }
            Call::TakeFailedLoad { target } => {
                Reply::TakeFailedLoad(self.in_tab(&target, |tab| tab.status_mut().take_failed_load())?)
            }
            Call::Diagnose { target } => Reply::Diagnose(hub.diagnose(*client, &target)?),
            Call::TraceRef { target, number } => {
                Reply::TraceRef(self.with_tab(&target, |spaces| tabs::trace_ref(spaces, &target, number))?)
            }
            Call::NewRefs { target, count } => Reply::NewRefs(tabs::new_refs(self, &target, count).await?),
            Call::TakeTurn { target, wait_ms } => {
                Reply::TakeTurn(tabs::take_turn(self, target, Duration::from_millis(wait_ms)).await)
            }
            Call::EndTurn { target } => Reply::EndTurn(hub.clients().end_turn(*client, &target)),
            Call::BeginAction { target, frame } => {
                let now = hub.browser().now();
                hub.records().note_input(*client, &target);
                Reply::BeginAction(self.in_tab(&target, |tab| tab.begin_action(now, frame))?)
            }
            Call::EndAction { target } => {
                let now = hub.browser().now();
                Reply::EndAction(self.in_tab(&target, |tab| tab.activity_mut().end_action(now))?)
            }
            Call::Settle { target, wait_ms } => {
                self.in_tab(&target, |_| ())?;
                Reply::Settle(settle(hub, &target, Duration::from_millis(wait_ms)).await?)
            }
            Call::Unanswered { target } => {
                Reply::Unanswered(self.with_tab(&target, |spaces| settling::unanswered(spaces, &target))?)
            }
            Call::Look { target, options } => {
                self.in_tab(&target, |_| ())?;
                let text = snapshot::look(hub, &target, *options).await?;
                hub.record_look(&target, &text);
                recording::collect_news(hub, target);
                Reply::Look(text)
            }
            Call::ReadPdf { target, frame, page } => {
                self.in_tab(&target, |_| ())?;
                Reply::ReadPdf(snapshot::pdf::read(hub, &target, &frame, page).await?)
            }
            Call::Bookmark { target } => {
                Reply::Bookmark(self.in_tab(&target, |tab| tab.memory().bookmark.clone())?)
            }
            Call::SetBookmark { target, bookmark } => {
                Reply::SetBookmark(self.in_tab(&target, |tab| tab.memory().bookmark = Some(bookmark))?)
            }
            Call::RevealShadowRoots { target, frame } => {
                self.in_tab(&target, |_| ())?;
                Reply::RevealShadowRoots(snapshot::reveal_shadow_roots(hub, &target, &frame).await?)
            }
            Call::RevealListeners { target } => {
                self.in_tab(&target, |_| ())?;
                Reply::RevealListeners(snapshot::reveal_listeners(hub, &target).await?)
            }
            Call::History { target, topics, all } => {
                Reply::History(tabs::history(self, &target, &topics, all).await?)
            }
            Call::OpenRequests { target } => Reply::OpenRequests(
                self.in_tab(&target, |tab| tab.history().open_requests().cloned().collect())?,
            ),
            Call::ShareNetwork { target, session } => {
                Reply::ShareNetwork(hub.share_network(*client, &target, &session)?)
            }
            Call::Configure { target, settings } => {
                Reply::Configure(tabs::configure(self, &target, settings).await?)
            }
            Call::Route { target, route } => Reply::Route(tabs::route(self, &target, route).await?),
            Call::Unroute { target, pattern, handler } => {
                Reply::Unroute(tabs::unroute(self, &target, pattern, handler).await?)
            }
            Call::AnswerRequest { target, request_id, answer, changes } => {
                let changes = changes.unwrap_or_default();
                Reply::AnswerRequest(hub.answer_request(
                    *client,
                    &target,
                    &request_id,
                    answer.as_ref(),
                    changes,
                )?)
            }
        })
    }

    /// Fails unless an agent may work in the space. `default` is created if it is missing.
    fn enter(&self, space: Option<SpaceId>) -> Result<SpaceId> {
        self.hub.enter_space(self.client, space)
    }

    /// Enters the space, and returns it with its active tab once it has one.
    async fn open(&self, space: Option<SpaceId>) -> Result<(SpaceId, TargetId)> {
        let space = self.enter(space)?;
        Ok((space, open_space(&self.hub, space).await?))
    }

    async fn pick_page(
        &self,
        space: Option<SpaceId>,
        pick: impl FnOnce(&mut Spaces, SpaceId) -> Result<TargetId>,
    ) -> Result<super::protocol::PageRecord> {
        let (space, _) = self.open(space).await?;
        let spaces = &mut self.hub.spaces();
        let target = pick(spaces, space)?;
        spaces.page_record(&target)
    }

    /// Fails unless an agent may work in the tab.
    fn with_tab<T>(&self, target: &TargetId, work: impl FnOnce(&mut Spaces) -> T) -> Result<T> {
        let mut spaces = self.hub.enter_tab(self.client, target)?;
        Ok(work(&mut spaces))
    }

    fn in_tab<T>(&self, target: &TargetId, work: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.with_tab(target, |spaces| spaces.tab_mut(target).map(work))?.ok_or_else(detached)
    }

    /// Returns whether one was open.
    async fn close_view(&self) -> bool {
        {
            let clients = self.hub.clients();
            let last = Note::Closed { failure: Code::OperationFailed.error("the view was closed").into() };
            clients.awake(ClientKind::Viewer).for_each(|viewer| clients.note(viewer, &last));
        }
        self.hub.services().close_view_gently().await
    }

    /// Returns its URL. One that is open stays, unless another port is asked for.
    async fn open_view(&self, port: Option<u16>, page: String) -> Result<String> {
        let slot = &self.hub.services().view;
        if let Some(open) = slot.lock().as_ref().filter(|open| port.is_none_or(|port| port == open.port)) {
            return Ok(open.url.clone());
        }
        let view = View::open(self.hub.clone(), port.unwrap_or(0), page).await?;
        self.hub.guard_view(view.port);
        Ok(slot.lock().insert(view).url.clone())
    }
}

fn as_failure(error: Error) -> Failure {
    match error.code() {
        Code::UserInControl if error.to_string() != SLEPT_THROUGH => {
            Code::UserInControl.error(TAKEOVER_REASON).into()
        }
        _ => error.into(),
    }
}
