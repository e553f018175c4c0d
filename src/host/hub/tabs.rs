//! Follows each tab from its birth, and decides which space it joins.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::cdp::{self, Attached, TargetInfo};
use super::commands::FollowUp;
use super::pending::Purpose;
use super::{ClientKind, Role, Session, State, pages};
use crate::error::{Code, Error};
use crate::host::ids::{SessionId, SpaceId, TargetId};
use crate::host::protocol::TabEvent;
use crate::host::spaces::Owner;
use crate::host::tab::{Origin, Tab};

/// By this our SDK knows a command that lost its session.
const DETACHED_CODE: i32 = -32099;
const USER_SPACE: &str = "user";

#[derive(Default)]
pub struct Placement {
    /// Tabs that appear before this is set were there before us.
    pub started: bool,
    /// A tab appears before the answer that names it, so strays wait while any creation is open.
    creations: Vec<SpaceId>,
    user_space: Option<SpaceId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    window_id: i64,
}

pub fn detached() -> Error {
    Code::TabUnavailable.error("the tab was closed or detached before it answered")
}

pub fn crashed() -> Error {
    Code::TabUnavailable.error("the tab has crashed; navigate or reload it to go on")
}

impl State {
    pub(super) fn adopt_tab(&mut self, Attached { session_id: session, target_info: info }: &Attached) {
        let target = info.target_id.clone();
        if info.kind != "page" || self.spaces.tab(&target).is_some() {
            return;
        }
        self.sessions.insert(session.clone(), Session::new(Role::HubTab, &target, &target, None));
        self.tell(Some(session), "Page.enable", &json!({}));
        // A page that is being prerendered is no tab.
        if info.subtype.is_some() {
            return self.resume(session);
        }
        let has_document = !self.placement.started;
        let mut tab =
            Tab { target: target.clone(), session: session.clone(), has_document, ..Tab::default() };
        if self.placement.started {
            self.inherit(&mut tab, info);
        } else {
            tab.space = Some(self.user_space());
        }
        let (opener, in_use) = (tab.opener.clone(), tab.in_use);
        self.spaces.tabs.push(tab);
        self.update_tab(info);
        if in_use {
            self.set_up_tab(&target);
        }
        if let (Some(opener), Some(tab)) = (&opener, self.spaces.tab(&target)) {
            self.notify(ClientKind::Agent, opener, TabEvent::Popup { page: pages::describe(tab) });
        }
        // A stray waits until it is placed, so that an agent's new tab is set up before its first request.
        if opener.is_some() || has_document {
            self.resume(session);
        }
        self.announce_placed_tabs();
        self.request(
            None,
            "Browser.getWindowForTarget",
            &json!({ "targetId": target }),
            move |state, result| {
                if let Some(tab) = state.spaces.tab_mut(&target) {
                    tab.window =
                        Some(result.ok().and_then(cdp::read::<Window>).map_or(-1, |window| window.window_id));
                }
                state.place_strays();
            },
        );
    }

    /// A popup joins its opener's space, with its settings and routes.
    fn inherit(&mut self, popup: &mut Tab, info: &TargetInfo) -> Option<()> {
        let opener = self.spaces.tab_holding(info.opener_id.as_ref()?)?.target.clone();
        let opener = self.spaces.tab_mut(&opener)?;
        let (space, has_label) = (opener.space?, opener.label.is_some());
        (popup.space, popup.origin, popup.opener) = (Some(space), Origin::Popup, Some(opener.target.clone()));
        (popup.settings, popup.routes, popup.in_use) =
            (opener.settings.clone(), opener.routes.clone(), opener.in_use);
        popup.loading = opener.announced_popups.pop_front();
        let space = self.spaces.get_mut(space).ok()?;
        if has_label && space.owner == Owner::Agent {
            (popup.label, popup.opened_by_agent) = (Some(space.labels.generate()), true);
        }
        Some(())
    }

    /// A frame in another process, or a worker.
    pub(super) fn adopt_child(&mut self, parent: &SessionId, tab: &TargetId, attached: &Attached) {
        let (target, session) = (&attached.target_info.target_id, &attached.session_id);
        let mut role = Role::HubWorker;
        if let Some(holder) = self.spaces.tab_mut(tab).filter(|_| attached.target_info.kind == "iframe") {
            holder.frames.insert(target.clone());
            holder.frames_seen += 1;
            role = Role::HubFrame(holder.frames_seen);
            self.tell(Some(session), "Page.enable", &json!({}));
        }
        self.sessions.insert(session.clone(), Session::new(role, target, tab, Some(parent)));
        self.set_up_session(session, tab);
        self.resume(session);
    }

    fn resume(&mut self, session: &SessionId) {
        self.tell(Some(session), "Runtime.runIfWaitingForDebugger", &json!({}));
    }

    /// An agent begins to work in a tab. Until then nothing is changed in it, and nothing is recorded.
    pub(super) fn put_to_use(&mut self, target: &TargetId) {
        if self.spaces.tab_mut(target).is_some_and(|tab| !std::mem::replace(&mut tab.in_use, true)) {
            self.set_up_tab(target);
        }
    }

    fn set_up_tab(&mut self, target: &TargetId) {
        let Some(session) = self.spaces.tab(target).map(|tab| tab.session.clone()) else { return };
        self.set_up_session(&session, target);
        self.follow_owner(target);
    }

    fn set_up_session(&mut self, session: &SessionId, tab: &TargetId) {
        let Some(tab) = self.spaces.tab(tab) else { return };
        let (settings, records, intercepts) = (tab.settings.clone(), tab.records, self.intercepts(tab));
        let children = json!([{ "type": "iframe" }, { "type": "worker" }]);
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": children });
        self.tell(Some(session), "Target.setAutoAttach", &attach);
        if self.options.ignores_https_errors {
            self.tell(Some(session), "Security.setIgnoreCertificateErrors", &json!({ "ignore": true }));
        }
        for setting in settings.all() {
            self.tell(Some(session), &setting.method, &setting.params);
        }
        if records {
            self.start_recording(session);
        }
        if intercepts {
            self.set_interception(session, true);
        }
    }

    /// Brings a tab in line with who has control of it.
    pub(super) fn follow_owner(&mut self, target: &TargetId) {
        let is_agents = self.spaces.space_holding(target).is_some_and(|space| space.owner == Owner::Agent);
        let Some(tab) = self.spaces.tab_mut(target).filter(|tab| tab.in_use) else { return };
        // A page without the focus stalls. With a window, the person decides which one has it.
        let (session, needs_focus) =
            (tab.session.clone(), is_agents || self.headless && self.options.pid.is_some());
        if std::mem::replace(&mut tab.has_focus_emulation, needs_focus) != needs_focus {
            self.tell(
                Some(&session),
                "Emulation.setFocusEmulationEnabled",
                &json!({ "enabled": needs_focus }),
            );
        }
        self.set_recording(target, is_agents && self.options.history);
    }

    pub(super) fn update_tab(&mut self, info: &TargetInfo) {
        if let Some(tab) = self.spaces.tab_mut(&info.target_id) {
            tab.url.clone_from(&info.url);
            tab.title.clone_from(&info.title);
        }
    }

    /// Returns the parameters for `Target.createTarget`. Each call needs one of `end_creation`.
    pub(super) fn begin_creation(&mut self, space: SpaceId, mut params: Map<String, Value>) -> Value {
        self.placement.creations.push(space);
        // Chromium would pick any space's window, where the new tab would hide a page and stall it.
        if !params.contains_key("hidden") {
            params.insert("newWindow".into(), true.into());
        }
        if let Some(context) = self.spaces.get(space).ok().and_then(|space| space.context.as_ref()) {
            params.entry("browserContextId").or_insert(json!(context));
        }
        params.into()
    }

    pub(super) fn end_creation(&mut self, space: SpaceId, result: Option<&[u8]>) -> Option<TargetId> {
        if let Some(index) = self.placement.creations.iter().position(|&open| open == space) {
            self.placement.creations.swap_remove(index);
        }
        let target = result.and_then(cdp::read::<cdp::OfTarget>).map(|created| created.target_id);
        let space_exists = self.spaces.get(space).is_ok();
        match target.as_ref().and_then(|target| self.spaces.tab_mut(target)) {
            Some(tab) if space_exists => {
                (tab.space, tab.origin) = (Some(space), Origin::Client);
                let (target, session) = (tab.target.clone(), tab.session.clone());
                self.spaces.activate(&target);
                self.put_to_use(&target);
                self.resume(&session);
            }
            Some(tab) => {
                let target = tab.target.clone();
                self.tell(None, "Target.closeTarget", &json!({ "targetId": target }));
                self.remove_tab(&target);
            }
            None if !self.placement.creations.contains(&space) => _ = self.spaces.remove_if_empty(space),
            None => {}
        }
        self.place_strays();
        target
    }

    /// A tab with no opener that no client created joins its window's space, else the user's.
    fn place_strays(&mut self) {
        let is_stray = |tab: &Tab| tab.space.is_none() && tab.window.is_some();
        while self.placement.creations.is_empty()
            && let Some(index) = self.spaces.tabs.iter().position(is_stray)
        {
            let window = self.spaces.tabs[index].window;
            let neighbours =
                self.spaces.tabs.iter().filter(|tab| tab.window == window && tab.space.is_some());
            let space = neighbours.max_by_key(|tab| tab.activated).and_then(|tab| tab.space);
            let space = space.unwrap_or_else(|| self.user_space());
            let is_agents = self.spaces.get(space).is_ok_and(|space| space.owner == Owner::Agent);
            let tab = &mut self.spaces.tabs[index];
            (tab.space, tab.origin) = (Some(space), if is_agents { Origin::Popup } else { Origin::User });
            let session = tab.session.clone();
            self.resume(&session);
        }
        self.announce_placed_tabs();
    }

    fn user_space(&mut self) -> SpaceId {
        let is_theirs = |&id: &SpaceId| self.spaces.get(id).is_ok_and(|space| space.owner == Owner::User);
        let existing = self.placement.user_space.filter(is_theirs);
        *self
            .placement
            .user_space
            .insert(existing.unwrap_or_else(|| self.spaces.create(USER_SPACE, Owner::User)))
    }

    pub(super) fn remove_tab(&mut self, target: &TargetId) {
        self.spaces.remove_tab(target);
        self.dispose_of_contexts();
    }

    pub(super) fn dispose_of_contexts(&mut self) {
        while let Some(context) = self.spaces.unused_contexts.pop() {
            self.tell(None, "Target.disposeBrowserContext", &json!({ "browserContextId": context }));
        }
    }

    pub(super) fn mark_crashed(&mut self, target: &TargetId) {
        let Some(tab) = self.spaces.tab_mut(target) else { return };
        (tab.crashed, tab.dialog) = (true, None);
        self.fail_pending(&crashed(), |purpose, session| {
            let navigates =
                matches!(purpose, Purpose::Client(command) if command.follow_up == FollowUp::Navigation);
            !navigates && session.is_some_and(|session| session.tab == *target)
        });
    }

    /// Forgets a session and those attached through it, and fails what waits on them.
    pub(super) fn forget_session(&mut self, id: &SessionId) {
        let mut doomed = vec![id.clone()];
        while let Some(id) = doomed.pop() {
            let children = self.sessions.iter().filter(|(_, session)| session.parent.as_ref() == Some(&id));
            doomed.extend(children.map(|(child, _)| child.clone()));
            if let Some(Session { role: Role::HubTab, target, .. }) = self.sessions.remove(&id) {
                self.remove_tab(&target);
            }
        }
        let is_gone = |id: &SessionId| !self.sessions.contains_key(id);
        self.paused.retain(|_, paused| !is_gone(&paused.session));
        let orphans: Vec<_> =
            self.pending.extract_if(|_, pending| pending.session.as_ref().is_some_and(is_gone)).collect();
        for (_, pending) in orphans {
            match pending.purpose {
                Purpose::Client(command) => {
                    let error = json!({ "code": DETACHED_CODE, "message": detached().to_string() });
                    self.answer_with_error(&command, error.to_string().as_bytes());
                }
                own @ Purpose::Hub(_) => self.fail(own, &detached()),
            }
        }
    }
}
