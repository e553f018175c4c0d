//! A tab's life, its settings and its routes.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::error::Result;
use crate::host::cdp::Command;
use crate::host::hub::sessions::Sessions;
use crate::host::hub::state::State;
use crate::host::hub::{Hub, routing};
use crate::host::ids::{ClientId, ContextId, RequestId, SessionId, SpaceId, TargetId};
use crate::host::network::routes::{Changes, RequestAnswer, Routes};
use crate::host::protocol::{OpenedBy, PageRecord};
use crate::host::space::settings::Settings;
use crate::host::space::tab::{Placement, Tab, detached};
use crate::host::space::{Space, Spaces};
use crate::host::{calls, network};

/// A change that the tab has noted, and of which its page has yet to be told.
pub struct SettingsChange {
    /// The page's own comes first.
    pub sessions: Vec<SessionId>,
    before: Arc<Settings>,
    after: Arc<Settings>,
    own_agent: String,
}

impl SettingsChange {
    pub fn commands(&self) -> Vec<Command> {
        self.after.commands_since(&self.before, &self.own_agent)
    }
}

impl Hub {
    /// The tab is given its place even if nobody waits for it any more.
    pub fn create_target(
        &self,
        placement: Placement,
        context: Option<&ContextId>,
        url: &str,
    ) -> oneshot::Receiver<Result<TargetId>> {
        let (sender, receiver) = oneshot::channel();
        let mut state = self.lock();
        let command = state.begin_creation(placement, context, json!({ "url": url }));
        state.request(None, &command, move |state, result| {
            let target = state.end_creation(placement, result.as_ref().ok().copied());
            _ = sender.send(result.and_then(|_| target.ok_or_else(detached)));
        });
        receiver
    }

    /// Closes the tab if it cannot have a label.
    pub fn label_new_page(&self, space: SpaceId, target: &TargetId, budget: usize) -> Result<PageRecord> {
        let mut state = self.lock();
        // Pages that were asked for together may have used the budget up meanwhile.
        state
            .spaces
            .label_page(space, target, None, OpenedBy::Agent, budget)
            .inspect_err(|_| state.close_tab(target))?;
        state.spaces.page_record(target)
    }

    pub fn put_to_use(&self, target: &TargetId) {
        self.lock().put_to_use(target);
    }

    pub fn close_backstage_tab(&self, target: &TargetId, context: Option<&ContextId>) {
        let mut state = self.lock();
        if context.is_none() {
            state.keep_a_window_besides(&[]);
        }
        state.close_tab(target);
    }

    /// Why a tab does not answer, and the way out.
    pub fn diagnose(&self, client: ClientId, target: &TargetId) -> Result<String> {
        let state = self.lock_for_tab(client, target)?;
        Ok(state.held_write(target).unwrap_or_else(|| calls::diagnose(&state.spaces, target)))
    }

    /// For finding the session through which a frame is reached.
    pub fn with_spaces_and_sessions<T>(&self, work: impl FnOnce(&mut Spaces, &Sessions) -> T) -> T {
        let state = &mut *self.lock();
        work(&mut state.spaces, &state.sessions)
    }

    pub fn show_pointer(&self, target: &TargetId, x: f64, y: f64) {
        self.lock().show_pointer(target, x, y, false);
    }

    /// Returns the session on which to stop it, and its first frame in base64.
    pub fn start_screencast(
        &self,
        target: &TargetId,
        params: Value,
    ) -> Option<(SessionId, oneshot::Receiver<String>)> {
        let (sender, frame) = oneshot::channel();
        let mut state = self.lock();
        let session = state.spaces.tab(target)?.session().clone();
        state.awaited_picture = Some((session.clone(), sender));
        state.wire.tell(Some(&session), [Command::new("Page.startScreencast", params)]);
        Some((session, frame))
    }

    pub fn share_network(&self, client: ClientId, target: &TargetId, id: &SessionId) -> Result<()> {
        let state = &mut *self.lock_for_tab(client, target)?;
        let records = state.spaces.tab(target).is_some_and(Tab::records);
        match state.sessions.get_mut(id).filter(|session| session.client() == Some(client)) {
            Some(session) if records => session.share_network(),
            Some(_) => state.wire.tell(Some(id), [network::enable()]),
            None => {}
        }
        Ok(())
    }

    pub fn change_settings(
        &self,
        target: &TargetId,
        change: impl FnOnce(&mut Settings),
    ) -> Result<SettingsChange> {
        let state = &mut *self.lock();
        let tab = state.spaces.tab_mut(target).ok_or_else(detached)?;
        let before = tab.settings().clone();
        let mut after = Settings::clone(&before);
        change(&mut after);
        let after = Arc::new(after);
        tab.set_settings(after.clone());
        if after.needs_geolocation() && !before.needs_geolocation() {
            allow_geolocation(state, target);
        }
        let (sessions, own_agent) = (state.sessions.own_in(target), state.browser.user_agent.clone());
        Ok(SettingsChange { sessions, before, after, own_agent })
    }

    /// Does nothing if another change has come since.
    pub fn undo_settings(&self, target: &TargetId, change: &SettingsChange) {
        let SettingsChange { sessions, before, after, own_agent } = change;
        let state = &mut *self.lock();
        if let Some(tab) = state.spaces.tab_mut(target).filter(|tab| Arc::ptr_eq(tab.settings(), after)) {
            for session in sessions {
                state.wire.tell(Some(session), before.commands_since(after, own_agent));
            }
            tab.set_settings(before.clone());
        }
    }

    /// For the host's own work, which needs nobody's leave.
    pub fn change_routes(&self, target: &TargetId, change: impl FnOnce(&mut Routes)) {
        routing::change_routes(&mut self.lock(), target, change);
    }

    pub fn change_routes_for(
        &self,
        client: ClientId,
        target: &TargetId,
        change: impl FnOnce(&mut Routes),
    ) -> Result<()> {
        let state = &mut *self.lock_for_tab(client, target)?;
        routing::change_routes(state, target, change);
        Ok(())
    }

    /// Without an answer, the request goes on to the next route, with the `changes`.
    pub fn answer_request(
        &self,
        client: ClientId,
        target: &TargetId,
        request: &RequestId,
        answer: Option<&RequestAnswer>,
        changes: Changes,
    ) -> Result<()> {
        let state = &mut *self.lock_for_tab(client, target)?;
        routing::resume(state, request, answer, changes);
        Ok(())
    }
}

/// The permission is for a whole context, so in a person's own browser it is left for them to give.
fn allow_geolocation(state: &mut State, target: &TargetId) {
    let context = state.spaces.space_holding(target).and_then(Space::context);
    if context.is_some() || state.browser.is_ours() {
        state.wire.tell(None, state.permissions.allow_geolocation(context));
    }
}
