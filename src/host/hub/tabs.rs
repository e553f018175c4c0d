//! Follows each tab from its birth, and decides which space it joins.

use serde_json::{Value, json};

use super::commands::FollowUp;
use super::message::{parse, text};
use super::{Purpose, Role, Session, State};
use crate::error::{Code, Error};
use crate::host::spaces::{Owner, SpaceId, Tab};

const USER_SPACE: &str = "user";

#[derive(Default)]
pub struct Placement {
    /// Tabs that appear before this is set were there before us.
    pub started: bool,
    /// A tab appears before the answer that names it, so strays wait while any creation is open.
    creations: Vec<SpaceId>,
    user_space: Option<SpaceId>,
}

pub fn detached() -> Error {
    Code::TabUnavailable.error("the tab was closed or detached before it answered")
}

pub fn crashed() -> Error {
    Code::TabUnavailable.error("the tab has crashed; navigate or reload it to go on")
}

impl State {
    pub(super) fn adopt_tab(&mut self, attached: &Value) {
        let (info, session) = (&attached["targetInfo"], text(attached, "sessionId"));
        let target = text(info, "targetId").to_owned();
        if text(info, "type") != "page" || self.spaces.tab(&target).is_some() {
            return;
        }
        let own = Session { role: Role::HostTab, target: target.clone(), tab: target.clone(), parent: None };
        self.sessions.insert(session.into(), own);
        self.watch_frames(session);
        self.tell(Some(session), "Emulation.setFocusEmulationEnabled", &json!({ "enabled": true }));
        self.tell(Some(session), "Runtime.runIfWaitingForDebugger", &json!({}));
        // A page that is being prerendered is no tab.
        if info.get("subtype").is_some() {
            return;
        }

        let opener = self.spaces.tab_holding(text(info, "openerId")).and_then(|opener| opener.space);
        let space = if self.placement.started { opener } else { Some(self.user_space()) };
        let opened_by_page = self.placement.started;
        self.spaces.tabs.push(Tab {
            target: target.clone(),
            session: session.into(),
            space,
            opened_by_page,
            ..Tab::default()
        });
        self.update_tab(info);
        self.announce_placed_tabs();
        self.request(
            None,
            "Browser.getWindowForTarget",
            &json!({ "targetId": target }),
            move |state, result| {
                if let Some(tab) = state.spaces.tab_mut(&target) {
                    tab.window =
                        result.ok().and_then(|result| parse(result)["windowId"].as_i64()).or(Some(-1));
                }
                state.place_strays();
            },
        );
    }

    pub(super) fn adopt_frame(&mut self, parent: &str, tab: &str, attached: &Value) {
        let (target, session) = (text(&attached["targetInfo"], "targetId"), text(attached, "sessionId"));
        let Some(holder) = self.spaces.tab_mut(tab) else { return };
        holder.frames.insert(target.into());
        holder.frames_seen += 1;
        let role = Role::HostFrame(holder.frames_seen);
        self.sessions.insert(
            session.into(),
            Session { role, target: target.into(), tab: tab.into(), parent: Some(parent.into()) },
        );
        self.watch_frames(session);
    }

    fn watch_frames(&mut self, session: &str) {
        let frames = json!([{ "type": "iframe" }]);
        let attach =
            json!({ "autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": frames });
        self.tell(Some(session), "Page.enable", &json!({}));
        self.tell(Some(session), "Target.setAutoAttach", &attach);
    }

    pub(super) fn update_tab(&mut self, info: &Value) {
        if let Some(tab) = self.spaces.tab_mut(text(info, "targetId")) {
            tab.url = text(info, "url").into();
            tab.title = text(info, "title").into();
        }
    }

    /// Returns the parameters for `Target.createTarget`. Each call needs one of `end_creation`.
    pub(super) fn begin_creation(&mut self, space: SpaceId, mut params: Value) -> Value {
        self.placement.creations.push(space);
        // In a shared window a new tab would hide another space's page, and stall it.
        let needs_window = self.headless || self.spaces.tabs_of(space).next().is_none();
        if needs_window
            && let Some(params) = params.as_object_mut().filter(|params| !params.contains_key("hidden"))
        {
            params.insert("newWindow".into(), true.into());
        }
        params
    }

    pub(super) fn end_creation(&mut self, space: SpaceId, result: Option<&[u8]>) -> String {
        if let Some(index) = self.placement.creations.iter().position(|&open| open == space) {
            self.placement.creations.swap_remove(index);
        }
        let target = result.map(|result| text(&parse(result), "targetId").to_owned()).unwrap_or_default();
        if self.spaces.get_mut(space).is_err() {
            self.tell(None, "Target.closeTarget", &json!({ "targetId": target }));
            self.spaces.remove_tab(&target);
        } else if let Some(tab) = self.spaces.tab_mut(&target) {
            (tab.space, tab.opened_by_page) = (Some(space), false);
            self.spaces.activate(&target);
        } else if !self.placement.creations.contains(&space) {
            self.spaces.remove_if_empty(space);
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
            self.spaces.tabs[index].space = Some(space.unwrap_or_else(|| self.user_space()));
        }
        self.announce_placed_tabs();
    }

    fn user_space(&mut self) -> SpaceId {
        let existing = self
            .placement
            .user_space
            .filter(|&id| self.spaces.get_mut(id).is_ok_and(|space| space.owner == Owner::User));
        *self
            .placement
            .user_space
            .insert(existing.unwrap_or_else(|| self.spaces.create(USER_SPACE, Owner::User)))
    }

    pub(super) fn mark_crashed(&mut self, target: &str) {
        let Some(tab) = self.spaces.tab_mut(target) else { return };
        (tab.crashed, tab.dialog) = (true, None);
        self.fail_pending(&crashed(), |purpose, session| {
            let navigates =
                matches!(purpose, Purpose::Client(command) if command.follow_up == FollowUp::Navigation);
            !navigates && session.is_some_and(|session| session.tab == target)
        });
    }

    /// Forgets a session and those attached through it, and fails what waits on them.
    pub(super) fn forget_session(&mut self, id: &str) {
        let mut doomed = vec![id.to_owned()];
        while let Some(id) = doomed.pop() {
            let children = self.sessions.iter().filter(|(_, session)| session.parent.as_ref() == Some(&id));
            doomed.extend(children.map(|(child, _)| child.clone()));
            if let Some(Session { role: Role::HostTab, target, .. }) = self.sessions.remove(&id) {
                self.spaces.remove_tab(&target);
            }
        }
        let orphans: Vec<_> = self
            .pending
            .extract_if(|_, pending| {
                pending.session.as_ref().is_some_and(|id| !self.sessions.contains_key(id))
            })
            .collect();
        for (_, pending) in orphans {
            self.fail(pending.purpose, &detached());
        }
    }
}
