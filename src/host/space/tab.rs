//! What the hub knows of one tab. It outlives the commands that use the tab.

use std::sync::Arc;

use serde_json::json;

use super::happenings::Happenings;
use super::logins::{StorageChange, WebStorage};
use super::page_status::{PageChange, PageStatus};
use super::saved::SavedTab;
use super::settings::Settings;
use crate::error::{Code, Error};
use crate::host::cdp::{Command, Frame};
use crate::host::ids::{SessionId, SpaceId, TargetId};
use crate::host::network::activity::{Activity, Time, view_of};
use crate::host::network::history::History;
use crate::host::network::routes::Routes;
use crate::host::protocol::{OpenedBy, PageRecord};
use crate::host::snapshot::TabMemory;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Placement {
    /// For the moment between its birth and knowing whose it is.
    #[default]
    Undecided,
    In(SpaceId),
    /// The host's own, which no client sees. It may write to the storage of a space.
    Backstage(Option<SpaceId>),
}

/// What the hub does with a tab. Until an agent works in it, it is left as it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
struct Usage {
    emulates_focus: bool,
    is_agents: bool,
    /// Both are false until the first owner is known.
    is_persons: bool,
    records: bool,
}

/// What the guards know of a tab's document.
#[derive(Default)]
pub struct Exposure {
    pub holds_secret: bool,
    /// That of a confined script.
    pub has_run_code: bool,
    /// Why the last navigation was stopped, if a guard did that.
    pub refusal: Option<String>,
}

#[derive(Default)]
pub struct Tab {
    target: TargetId,
    /// The hub's own session on it.
    session: SessionId,
    placement: Placement,
    window: Option<i64>,
    opener: Option<TargetId>,
    is_popup: bool,
    label: Option<String>,
    opened_by: OpenedBy,
    /// When a client last created or activated it; 0 for never.
    activated: u64,
    usage: Option<Usage>,
    status: PageStatus,
    history: History,
    activity: Activity,
    happenings: Happenings,
    exposure: Exposure,
    /// Whether a script has been able to learn the ids of this document's nodes.
    exposes_node_ids: bool,
    settings: Arc<Settings>,
    routes: Routes,
    session_storage: WebStorage,
    memory: TabMemory,
    /// Held by the client whose input has the tab's focus and scroll position.
    input_queue: Arc<tokio::sync::Mutex<()>>,
}

pub fn detached() -> Error {
    Code::TabUnavailable.error("the tab was closed or detached before it answered")
}

pub fn crashed() -> Error {
    Code::TabUnavailable.error("the tab has crashed; navigate or reload it to go on")
}

/// Identity and place.
impl Tab {
    pub fn new(target: &TargetId, session: &SessionId, has_document: bool) -> Self {
        let status = PageStatus::new(target, has_document);
        Self { target: target.clone(), session: session.clone(), status, ..Self::default() }
    }

    /// A popup joins its opener's space, with its settings and routes.
    pub(super) fn open_popup(&mut self, target: &TargetId, session: &SessionId) -> Self {
        Self {
            placement: self.placement,
            opener: Some(self.target.clone()),
            is_popup: true,
            usage: self.usage.map(|_| Usage::default()),
            status: self.status.of_popup(target),
            settings: self.settings.clone(),
            routes: self.routes.clone(),
            session_storage: self.session_storage.clone(),
            ..Self::new(target, session, false)
        }
    }

    pub fn target(&self) -> &TargetId {
        &self.target
    }

    pub fn session(&self) -> &SessionId {
        &self.session
    }

    pub fn placement(&self) -> Placement {
        self.placement
    }

    pub fn space(&self) -> Option<SpaceId> {
        if let Placement::In(space) = self.placement { Some(space) } else { None }
    }

    pub(super) fn place(&mut self, placement: Placement, is_popup: bool) {
        self.placement = placement;
        self.is_popup = is_popup;
    }

    pub(super) fn window(&self) -> Option<i64> {
        self.window
    }

    pub fn set_window(&mut self, window: i64) {
        self.window = Some(window);
    }

    pub fn opener(&self) -> Option<&TargetId> {
        self.opener.as_ref()
    }

    /// Pages that opened each other may share a thread, so that a dialog in one blocks the other.
    pub fn is_related_to(&self, other: &Self) -> bool {
        self.opener() == Some(&other.target)
            || other.opener() == Some(&self.target)
            || self.opener.is_some() && self.opener == other.opener
    }

    pub fn is_unvisited_popup(&self) -> bool {
        self.is_popup && self.activated == 0
    }

    pub(super) fn activated(&self) -> u64 {
        self.activated
    }

    pub(super) fn activate(&mut self, now: u64) {
        self.activated = now;
    }

    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    pub(super) fn opened_by(&self) -> OpenedBy {
        self.opened_by
    }

    pub(super) fn set_label(&mut self, label: Option<String>, opened_by: OpenedBy) {
        self.label = label;
        self.opened_by = opened_by;
    }

    pub(super) fn record(&self, active: bool) -> PageRecord {
        PageRecord {
            target_id: self.target.clone(),
            space_id: self.space().unwrap_or_default(),
            label: self.label.clone(),
            opened_by: self.opened_by,
            opener: self.opener.clone(),
            url: self.status.url().into(),
            title: self.status.title().into(),
            crashed: self.status.has_crashed(),
            active,
            challenge: self.status.challenge().map(Into::into),
            was_posted: self.status.was_posted().then_some(true),
        }
    }

    pub(super) fn saved(&self, is_active: bool) -> SavedTab {
        SavedTab {
            target: self.target.clone(),
            url: self.status.url().into(),
            title: self.status.title().into(),
            is_active,
            label: self.label.clone(),
            opened_by: self.opened_by,
            settings: self.settings.clone(),
            routes: self.routes.fixed(),
            session_storage: self.session_storage.clone(),
        }
    }
}

/// Its use by agents.
impl Tab {
    pub fn is_in_use(&self) -> bool {
        self.usage.is_some()
    }

    /// Returns whether that is new.
    pub fn begin_use(&mut self) -> bool {
        let is_new = self.usage.is_none();
        self.usage.get_or_insert_default();
        is_new
    }

    pub fn records(&self) -> bool {
        self.usage.is_some_and(|usage| usage.records)
    }

    /// Returns whether that is a change.
    pub fn set_recording(&mut self, records: bool) -> bool {
        let Some(usage) = self.usage.as_mut().filter(|usage| usage.records != records) else { return false };
        usage.records = records;
        self.history.forget_open_requests();
        true
    }

    pub fn is_agents(&self) -> bool {
        self.usage.is_some_and(|usage| usage.is_agents)
    }

    /// Nothing that happens while a person has control is told to the agent. Returns whether it is back from one.
    pub fn set_agents(&mut self, is_agents: bool) -> bool {
        let Some(usage) = self.usage.as_mut() else { return false };
        if std::mem::replace(&mut usage.is_agents, is_agents) != is_agents {
            self.activity = Activity::default();
            self.happenings.forget_for_handover();
        }
        std::mem::replace(&mut usage.is_persons, !is_agents) && is_agents
    }

    pub fn exposure(&self) -> &Exposure {
        &self.exposure
    }

    pub fn exposure_mut(&mut self) -> &mut Exposure {
        &mut self.exposure
    }

    pub fn begin_action(&mut self, now: Time, frame: TargetId) {
        self.activity.begin_action(now, frame);
        self.happenings.note_action(now, view_of(self.status.url()));
        self.status.take_failed_load();
    }

    /// The browser ends a download's navigation first, and announces the download a moment later.
    pub fn awaits_download(&self, now: Time) -> bool {
        const ANNOUNCEMENT_MS: Time = 2000.0;
        const ANSWER_MS: Time = 8000.0;
        let is_awaited = self.activity.requests().iter().any(|request| {
            request.is_attachment
                && request.answered_at.is_some_and(|at| now < at + ANNOUNCEMENT_MS)
                && !request.is_reported
        });
        is_awaited && !self.happenings.has_download()
            || self.happenings.unbegun_download().is_some_and(|at| now < at + ANSWER_MS)
    }

    /// Whether the last action has sent a write, whatever has come of it.
    pub fn has_sent(&self) -> bool {
        self.happenings.acted_at().is_some_and(|since| self.activity.writes_since(since).next().is_some())
    }

    /// Whether the last action has sent a write that was taken, and that was no sign-in.
    pub fn has_saved(&self) -> bool {
        let new_view = Some(view_of(self.status.url())).filter(|view| *view != self.happenings.acted_on());
        self.happenings.plain_action().is_some_and(|since| self.activity.has_written_since(since, new_view))
    }

    pub fn exposes_node_ids(&self) -> bool {
        self.exposes_node_ids
    }

    pub fn expose_node_ids(&mut self) {
        self.exposes_node_ids = true;
    }

    pub fn emulate_focus(&mut self, enabled: bool) -> Option<Command> {
        self.usage.as_mut().filter(|usage| usage.emulates_focus != enabled)?.emulates_focus = enabled;
        Some(Command::new("Emulation.setFocusEmulationEnabled", json!({ "enabled": enabled })))
    }

    /// Takes an event of the `Page` domain. Returns the frame that has a new document, if one has.
    pub fn follow_page(&mut self, method: &str, params: &[u8], now: Time) -> Option<Frame> {
        match self.status.follow(method, params)? {
            PageChange::FrameRemoved(frame) => {
                self.history.end_frame(&frame);
                self.activity.end_frame(now, &frame);
                None
            }
            PageChange::Navigated(frame) => {
                if frame.id == self.target {
                    self.memory.forget_world();
                    self.history.begin_document(&frame.loader_id);
                    self.activity.begin_document(now, &frame.loader_id);
                    self.exposes_node_ids = false;
                    self.exposure.holds_secret = false;
                    // Routes may have put a script's code into the new document.
                    self.exposure.has_run_code = !self.routes.is_empty();
                }
                Some(frame)
            }
        }
    }

    pub(super) fn follow_session_storage(&mut self, change: StorageChange) {
        self.session_storage.follow(change);
    }
}

/// Its parts, each of which guards its own state.
impl Tab {
    pub fn status(&self) -> &PageStatus {
        &self.status
    }

    pub fn status_mut(&mut self) -> &mut PageStatus {
        &mut self.status
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    pub fn activity_mut(&mut self) -> &mut Activity {
        &mut self.activity
    }

    pub fn happenings(&self) -> &Happenings {
        &self.happenings
    }

    pub fn happenings_mut(&mut self) -> &mut Happenings {
        &mut self.happenings
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    pub fn set_settings(&mut self, settings: Arc<Settings>) {
        self.settings = settings;
    }

    pub fn routes(&self) -> &Routes {
        &self.routes
    }

    pub fn routes_mut(&mut self) -> &mut Routes {
        &mut self.routes
    }

    pub fn input_queue(&self) -> Arc<tokio::sync::Mutex<()>> {
        self.input_queue.clone()
    }

    pub fn memory(&mut self) -> &mut TabMemory {
        &mut self.memory
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_is_left_alone_until_it_is_used() {
        let mut tab = Tab::new(&"T".into(), &"S".into(), true);
        assert!(tab.emulate_focus(true).is_none() && !tab.set_recording(true));
        assert!(tab.begin_use() && !tab.begin_use());
        assert!(tab.emulate_focus(true).is_some() && tab.emulate_focus(true).is_none());
        assert!(tab.set_recording(true) && tab.records());
    }

    #[test]
    fn a_popup_is_in_use_with_its_opener_but_still_has_to_be_set_up() {
        let mut opener = Tab::new(&"T".into(), &"S".into(), true);
        opener.begin_use();
        opener.set_recording(true);
        opener.follow_page("Page.windowOpen", br#"{"url":"https://next.test/"}"#, 0.0);
        let popup = opener.open_popup(&"P".into(), &"PS".into());
        assert!(popup.is_in_use() && !popup.records() && popup.is_related_to(&opener));
        assert_eq!(popup.status().url(), "https://next.test/");
    }
}
