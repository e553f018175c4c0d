//! The calls that are about one tab.

use std::time::Duration;

use serde_json::{Value, json};

use super::calls::Work;
use super::{Hub, State, cdp, tabs};
use crate::error::{Code, Result};
use crate::host::ids::{ClientId, TargetId};
use crate::host::protocol::TabCall;
use crate::host::snapshot::quote;
use crate::host::tab::Tab;
use crate::host::tab::routes::Route;
use crate::host::tab::settings::Setting;

/// A busy frame gets its commands all the same, when it is free again.
const CHILD_PATIENCE: Duration = Duration::from_secs(1);

impl State {
    /// The tab, if an agent may work in it.
    pub(super) fn enter_tab(&mut self, target: &TargetId) -> Result<&mut Tab> {
        let space = self.spaces.tab(target).ok_or_else(tabs::detached)?.space;
        self.spaces.enter(space)?;
        self.put_to_use(target);
        self.spaces.tab_mut(target).ok_or_else(tabs::detached)
    }

    pub(super) fn begin_tab_call(
        &mut self,
        client: ClientId,
        target: TargetId,
        call: TabCall,
    ) -> Result<Work> {
        let keeps_history = self.options.history;
        let tab = self.enter_tab(&target)?;
        Ok(match call {
            TabCall::Activate => {
                self.spaces.activate(&target);
                Work::Done(Value::Null)
            }
            TabCall::Diagnose => Work::Done(json!(self.diagnose(&target))),
            TabCall::IsRefSpent { number } => Work::Done(
                self.spaces.space_holding(&target).is_some_and(|space| space.refs.is_spent(number)).into(),
            ),
            TabCall::RevealShadowRoots { frame } => Work::RevealShadowRoots(target, frame),
            TabCall::History { .. } if !keeps_history => {
                return Err(Code::OperationFailed
                    .error("this browser keeps no history: it was started with --no-history"));
            }
            TabCall::History { topics, all } => Work::History(target, topics, all),
            TabCall::OpenRequests => Work::Done(json!(tab.history.open_requests().collect::<Vec<_>>())),
            TabCall::Settings => {
                let keyed = tab
                    .settings
                    .all()
                    .iter()
                    .filter_map(|setting| Some((setting.key.clone()?, setting.params.clone())));
                Work::Done(keyed.collect())
            }
            TabCall::Configure { settings } => Work::Configure(target, settings),
            TabCall::Route { route } => {
                self.change_routes(&target, |routes| routes.add(route, client));
                Work::Settle(target)
            }
            TabCall::Unroute { pattern, handler } => {
                let is_meant = |route: &Route, owner| match handler {
                    Some(_) => owner == client && route.handler() == handler,
                    None => pattern.as_ref().is_none_or(|pattern| *pattern == route.pattern),
                };
                self.change_routes(&target, |routes| routes.remove(is_meant));
                Work::Settle(target)
            }
            TabCall::AnswerRequest { request_id, method, params } => {
                self.resume_request(&request_id, method.zip(params))?;
                Work::Done(Value::Null)
            }
        })
    }

    /// Why a tab does not answer, and the way out.
    pub(super) fn diagnose(&self, target: &TargetId) -> String {
        const RECOVERY: &str = "goto() or reload() recovers the tab";
        match (self.blocking_dialog(target), self.spaces.tab(target).and_then(|tab| tab.loading.as_ref())) {
            (Some(cause), _) => cause,
            (None, Some(url)) => format!(
                "the page still waits for the server of {}. {RECOVERY}",
                quote(url.split('?').next().unwrap_or(url))
            ),
            (None, None) => format!(
                "the page did not answer: its scripts keep it busy, or it waits for its server. {RECOVERY}"
            ),
        }
    }

    pub(super) fn blocking_dialog(&self, target: &TargetId) -> Option<String> {
        let tab = self.spaces.tab(target)?;
        let other =
            self.spaces.tabs.iter().find(|other| {
                other.dialog.is_some() && other.target != *target && other.is_related_to(tab)
            })?;
        let dialog: cdp::Dialog = cdp::read(other.dialog.as_ref()?)?;
        let name = other.label.as_deref().unwrap_or(&other.target);
        Some(format!(
            "the {} dialog {} in the tab {name} blocks this page too. Answer it there with acceptDialog() or dismissDialog()",
            dialog.kind,
            quote(&dialog.message)
        ))
    }
}

impl Hub {
    /// Only what the page accepts is kept. Its frames and workers ignore what is not for them.
    pub(super) async fn configure(&self, target: &TargetId, settings: Vec<Setting>) -> Result<()> {
        for setting in settings {
            let sessions = self.state.lock().own_sessions(target);
            let (page, children) = sessions.split_first().ok_or_else(tabs::detached)?;
            self.ask(Some(page), &setting.method, setting.params.clone()).await?;
            self.state
                .lock()
                .spaces
                .tab_mut(target)
                .ok_or_else(tabs::detached)?
                .settings
                .set(setting.clone());
            let told = children.iter().map(|child| {
                self.ask_within(CHILD_PATIENCE, Some(child), &setting.method, setting.params.clone())
            });
            futures_util::future::join_all(told).await;
        }
        Ok(())
    }

    /// Waits until the page has acted on our earlier commands, and has sent the events that came before.
    pub(super) async fn settle(&self, target: &TargetId) {
        let session = self
            .state
            .lock()
            .spaces
            .tab(target)
            .filter(|tab| tab.dialog.is_none())
            .map(|tab| tab.session.clone());
        if let Some(session) = session {
            _ = self
                .ask_within(CHILD_PATIENCE, Some(&session), "Runtime.evaluate", json!({ "expression": "0" }))
                .await;
        }
    }
}
