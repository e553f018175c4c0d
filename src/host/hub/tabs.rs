//! A tab's life in the hub: it is adopted, placed in a space, set up for its use, and closed.

use serde::Deserialize;
use serde_json::{Value, json};

use super::clients::ClientKind;
use super::sessions::Role;
use super::state::{SpareWindow, State};
use crate::error::Result;
use crate::host::cdp::{self, Attached, Command, TargetInfo};
use crate::host::ids::{ContextId, SessionId, SpaceId, TargetId};
use crate::host::network;
use crate::host::protocol::{Owner, TabEvent};
use crate::host::snapshot::{describe_outcome, offer_of_library};
use crate::host::space::happenings::Happening;
use crate::host::space::settings::Settings;
use crate::host::space::tab::Placement;

const EXTENSION_WINDOW_MS: f64 = 10_000.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    window_id: i64,
}

pub(super) fn spare_window_params() -> Value {
    json!({ "url": "about:blank", "background": true, "windowState": "minimized" })
}

impl State {
    pub(super) fn adopt_tab(&mut self, Attached { session_id: session, target_info: info }: &Attached) {
        let target = info.target_id.clone();
        if info.kind != "page" || self.spaces.tab(&target).is_some() {
            return;
        }
        self.sessions.add(session, Role::HubTab, &target, &target, None);
        self.wire.tell(Some(session), [Command::bare("Page.enable")]);
        // A page that is being prerendered is no tab.
        if info.subtype.is_some() {
            return self.resume(session);
        }
        if self.browser.has_started {
            let opener_id = info.opener_id.clone().or_else(|| self.asker_of_extension(&info.url));
            self.spaces.add_new_tab(&TargetInfo { opener_id, ..info.clone() }, session);
        } else {
            self.spaces.add_earlier_tab(info, session);
        }
        if self.spaces.tab(&target).is_some_and(crate::host::space::tab::Tab::is_in_use) {
            self.set_up_tab(&target);
        }
        if let Ok(page) = self.spaces.page_record(&target)
            && let Some(opener) = page.opener.clone()
        {
            self.add_happening(&opener, Happening::Popup(target.clone()));
            self.notify(ClientKind::Agent, &opener, TabEvent::Popup { page });
        }
        // A stray waits until it is placed, so that an agent's new tab is set up before its first request.
        if self.spaces.space_holding(&target).is_some() {
            self.resume(session);
        }
        self.place_strays();
        self.request(
            None,
            &Command::on_target("Browser.getWindowForTarget", &target),
            move |state, result| {
                if let Some(tab) = state.spaces.tab_mut(&target) {
                    tab.set_window(
                        result.ok().and_then(cdp::read::<Window>).map_or(-1, |window| window.window_id),
                    );
                }
                state.place_strays();
            },
        );
    }

    /// An extension's window has no opener. It is taken for a popup of the tab in which an agent has just acted.
    fn asker_of_extension(&self, url: &str) -> Option<TargetId> {
        let tab = self
            .spaces
            .latest_tab()
            .filter(|_| self.browser.is_ours() && url.starts_with("chrome-extension:"))?;
        let is_recent = self.browser.now() - tab.activity().actions().last()?.began_at < EXTENSION_WINDOW_MS;
        is_recent.then(|| tab.target().clone())
    }

    /// A frame in another process, or a worker.
    pub(super) fn adopt_child(&mut self, parent: &SessionId, tab: &TargetId, attached: &Attached) {
        let Attached { session_id: session, target_info: info } = attached;
        let mut role = if info.kind == "service_worker" { Role::HubServiceWorker } else { Role::HubWorker };
        if let Some(holder) = self.spaces.tab_mut(tab).filter(|_| info.kind == "iframe") {
            role = Role::HubFrame(holder.status_mut().add_frame_process(&info.target_id));
            self.wire.tell(Some(session), [Command::bare("Page.enable")]);
        }
        self.sessions.add(session, role, &info.target_id, tab, Some(parent));
        self.set_up_session(session, tab);
        self.resume(session);
    }

    pub(super) fn add_happening(&mut self, target: &TargetId, happening: Happening) {
        self.record_happening(target, &happening);
        if let Some(tab) = self.spaces.tab_mut(target).filter(|tab| tab.is_agents()) {
            tab.happenings_mut().add(happening);
        }
    }

    fn resume(&mut self, session: &SessionId) {
        self.wire.tell(Some(session), [Command::bare("Runtime.runIfWaitingForDebugger")]);
    }

    /// An agent begins to work in a tab. Until then nothing is changed in it, and nothing is recorded.
    pub fn put_to_use(&mut self, target: &TargetId) {
        if self.spaces.tab_mut(target).is_some_and(crate::host::space::tab::Tab::begin_use) {
            self.set_up_tab(target);
        }
    }

    fn set_up_tab(&mut self, target: &TargetId) {
        let Some(session) = self.spaces.tab(target).map(|tab| tab.session().clone()) else { return };
        self.set_up_session(&session, target);
        let shares_storage = self.spaces.space_holding(target).is_some_and(|space| !space.is_isolated());
        if self.browser.is_saved && (self.browser.is_ours() || !shares_storage) {
            self.wire.tell(Some(&session), [Command::bare("DOMStorage.enable")]);
        }
        let offer = self
            .hub
            .upgrade()
            .and_then(|hub| Some(offer_of_library(&hub.world_of(target), hub.services().library()?)));
        self.wire.tell(Some(&session), offer);
        self.follow_owner(target);
    }

    fn set_up_session(&mut self, session: &SessionId, tab: &TargetId) {
        let Some(tab) = self.spaces.tab(tab) else { return };
        let mut commands =
            vec![Command::attach_to(&["iframe", "worker", "service_worker"]), network::enable()];
        if self.browser.ignores_https_errors {
            commands.push(Command::new("Security.setIgnoreCertificateErrors", json!({ "ignore": true })));
        }
        commands.extend(tab.settings().commands_since(&Settings::default(), &self.browser.user_agent));
        let has_routes = !tab.routes().is_empty();
        if self.interception.is_needed(has_routes) {
            commands.extend(self.interception.commands(has_routes));
        }
        self.wire.tell(Some(session), commands);
        if tab.records() {
            self.start_recording(session);
        }
    }

    pub fn set_owner(&mut self, space: SpaceId, owner: Owner) -> Result<()> {
        self.spaces.get_mut(space)?.set_owner(owner);
        for target in self.spaces.tabs_of(space).map(|tab| tab.target().clone()).collect::<Vec<_>>() {
            self.follow_owner(&target);
        }
        Ok(())
    }

    /// Brings a tab in line with who has control of it.
    fn follow_owner(&mut self, target: &TargetId) {
        let is_agents = self.spaces.space_holding(target).is_some_and(|space| space.owner() == Owner::Agent);
        let Some(tab) = self.spaces.tab_mut(target) else { return };
        let is_back = tab.set_agents(is_agents);
        // A page without the focus stalls. With a window, the person decides which one has it.
        let focus = tab.emulate_focus(is_agents || self.browser.is_headless() && self.browser.is_ours());
        self.wire.tell(Some(tab.session()), focus);
        let records = is_agents && self.browser.keeps_history;
        let is_change = tab.set_recording(records);
        for session in self.sessions.own_in(target) {
            if is_back {
                // The page would repeat what it has logged meanwhile to each new listener.
                self.wire
                    .tell(Some(&session), ["Runtime.discardConsoleEntries", "Log.clear"].map(Command::bare));
            }
            if is_change && records {
                self.start_recording(&session);
            } else if is_change {
                // `Network` stays on, since settings depend on it. Its events are dropped.
                self.wire.tell(Some(&session), ["Runtime.disable", "Log.disable"].map(Command::bare));
            }
        }
    }

    fn start_recording(&mut self, id: &SessionId) {
        let Some(session) = self.sessions.get_mut(id) else { return };
        session
            .set_replaying(self.spaces.tab(session.target()).is_some_and(|tab| tab.status().has_document()));
        self.wire.tell(Some(id), [Command::bare("Log.enable")]);
        let session = id.clone();
        self.request(Some(id), &Command::bare("Runtime.enable"), move |state, _| {
            if let Some(session) = state.sessions.get_mut(&session) {
                session.set_replaying(false);
            }
        });
    }

    /// Returns the command that creates the tab. Each call needs one of `end_creation`.
    pub fn begin_creation(
        &mut self,
        placement: Placement,
        context: Option<&ContextId>,
        mut params: Value,
    ) -> Command {
        self.spaces.begin_creation(placement);
        // Chromium would pick any space's window, where the new tab would hide a page and stall it.
        if params.get("hidden").is_none() {
            params["newWindow"] = true.into();
        }
        let context = context.filter(|_| params.get("browserContextId").is_none());
        Command::new("Target.createTarget", params).in_context(context)
    }

    pub fn end_creation(&mut self, placement: Placement, result: Option<&[u8]>) -> Option<TargetId> {
        let target = result.and_then(cdp::read::<cdp::OfTarget>).map(|created| created.target_id);
        let is_placed = self.spaces.end_creation(placement, target.as_ref());
        match target.as_ref().and_then(|target| self.spaces.tab(target)) {
            Some(tab) if is_placed => {
                let (target, session) = (tab.target().clone(), tab.session().clone());
                self.put_to_use(&target);
                self.resume(&session);
            }
            Some(tab) => self.close_tab(&tab.target().clone()),
            None => self.dispose_of_contexts(),
        }
        self.place_strays();
        self.close_spare_window();
        target
    }

    fn place_strays(&mut self) {
        for session in self.spaces.place_strays() {
            self.resume(&session);
        }
        for (client, event) in self.clients.take_undecided() {
            self.relay_discovery(client, "Target.targetCreated", &event);
        }
    }

    pub fn close_tab(&mut self, target: &TargetId) {
        self.prepare_to_close(target);
        self.wire.tell(None, [Command::on_target("Target.closeTarget", target)]);
        self.remove_tab(target);
    }

    /// Returns whether its space has ended with it.
    pub(super) fn remove_tab(&mut self, target: &TargetId) -> bool {
        self.drop_writes(|tab, _| tab == Some(target));
        self.hand_back_to_opener(target);
        let has_ended = self.spaces.remove_tab(target);
        self.dispose_of_contexts();
        has_ended
    }

    /// A popup that an action has closed goes on in its opener, whose next look waits for that and tells of it.
    fn hand_back_to_opener(&mut self, target: &TargetId) -> Option<()> {
        let now = self.browser.now();
        let popup =
            self.spaces.tab_mut(target).filter(|tab| tab.is_agents() && tab.happenings().has_acted())?;
        let (opener, page) = (popup.opener()?.clone(), popup.status().url().to_owned());
        let mut requests = popup.activity_mut().take_unreported();
        requests.extend(popup.activity().unanswered().filter(|request| request.is_write()).cloned());
        let caused = requests.iter().filter(|request| request.is_caused || request.kind == "Document");
        let writes = caused.map(|one| describe_outcome(one, &page)).collect();
        self.record_closing(target);
        let tab = self.spaces.tab_mut(&opener).filter(|tab| tab.is_agents())?;
        tab.begin_action(now, opener);
        tab.activity_mut().end_action(now);
        tab.happenings_mut().add(Happening::PopupClosed(writes));
        Some(())
    }

    pub fn dispose_of_contexts(&mut self) {
        for context in self.spaces.take_unused_contexts() {
            self.wire.tell(None, [Command::bare("Target.disposeBrowserContext").in_context(Some(&context))]);
        }
    }

    pub(super) fn prepare_to_close(&mut self, target: &TargetId) {
        if self.spaces.space_holding(target).is_some_and(|space| !space.is_isolated()) {
            self.keep_a_window_besides(std::slice::from_ref(target));
        }
    }

    /// Call before tabs that share the browser's cookies are closed.
    pub fn keep_a_window_besides(&mut self, closing: &[TargetId]) {
        let has_spare = !matches!(self.spare_window, SpareWindow::None);
        if has_spare || !self.browser.is_ours() || self.spaces.has_shared_tab_besides(closing) {
            return;
        }
        self.spare_window = SpareWindow::Opening;
        let command = self.begin_creation(Placement::Backstage(None), None, spare_window_params());
        self.request(None, &command, |state, result| {
            let target = state.end_creation(Placement::Backstage(None), result.ok());
            state.spare_window = target.map_or(SpareWindow::None, SpareWindow::Open);
        });
    }

    fn close_spare_window(&mut self) {
        if let SpareWindow::Open(target) = &self.spare_window
            && self.spaces.has_shared_tab_besides(&[])
        {
            self.wire.tell(None, [Command::on_target("Target.closeTarget", target)]);
            self.spare_window = SpareWindow::None;
        }
    }
}
