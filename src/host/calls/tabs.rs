//! The calls that are about one tab.

use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use serde_json::json;

use super::Caller;
use crate::error::{Code, Error, Result};
use crate::host::cdp::Command;
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::network::history::{Recorded, Topic};
use crate::host::network::routes::Route;
use crate::host::protocol::RefTrace;
use crate::host::snapshot::quote;
use crate::host::space::refs::Issue;
use crate::host::space::settings::{Setting, Settings};
use crate::host::space::tab::{Tab, detached};
use crate::host::space::{Space, Spaces};
use crate::pattern::Pattern;

/// A busy frame gets its commands all the same, when it is free again.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(1);

/// Why a tab does not answer, and the way out.
pub fn diagnose(spaces: &Spaces, target: &TargetId) -> String {
    const RECOVERY: &str = "goto() or reload() recovers the tab";
    match (blocking_dialog(spaces, target), spaces.tab(target).and_then(|tab| tab.status().awaited_url())) {
        (Some(cause), _) => cause,
        (None, Some(url)) => {
            format!(
                "the page still waits for the server of {}. {RECOVERY}",
                quote(url.split('?').next().unwrap_or(url))
            )
        }
        (None, None) => format!(
            "the page did not answer: its scripts keep it busy, or it waits for its server. {RECOVERY}"
        ),
    }
}

pub fn blocking_dialog(spaces: &Spaces, target: &TargetId) -> Option<String> {
    let tab = spaces.tab(target)?;
    let mut related = spaces.tabs().filter(|other| other.target() != target && other.is_related_to(tab));
    let (other, dialog) = related.find_map(|other| Some((other, other.status().dialog()?)))?;
    Some(format!(
        "the {} dialog {} in the tab {} blocks this page too. Answer it there with acceptDialog() or dismissDialog()",
        dialog.kind,
        quote(&dialog.message),
        other.label().unwrap_or(other.target())
    ))
}

pub fn trace_ref(spaces: &mut Spaces, target: &TargetId, number: i64) -> RefTrace {
    let issue = spaces.refs().issue_of(number);
    let tab = spaces.tab(target);
    match issue {
        Issue::To(holder) if Some(holder) == tab.and_then(Tab::space) => RefTrace::Printed,
        Issue::BeforeRestore if spaces.space_holding(target).is_some_and(Space::is_restored) => {
            RefTrace::BeforeRestore
        }
        _ if tab.is_some_and(Tab::exposes_node_ids) => RefTrace::MayBeNodeId,
        Issue::To(holder) => RefTrace::OtherSpace(spaces.get(holder).ok().map(|space| space.name().into())),
        Issue::Never | Issue::BeforeRestore => RefTrace::NeverPrinted,
    }
}

pub async fn new_refs(caller: &Caller, target: &TargetId, count: u8) -> Result<Vec<i64>> {
    let space = caller.in_tab(target, |tab| tab.space())?.ok_or_else(detached)?;
    let numbers = (0..count).map(|_| caller.hub.spaces().refs().allocate(space, None)).collect();
    super::save_refs(&caller.hub).await;
    Ok(numbers)
}

pub async fn history(caller: &Caller, target: &TargetId, topics: &[Topic], all: bool) -> Result<Recorded> {
    caller.in_tab(target, |_| ())?;
    if !caller.hub.browser().keeps_history {
        return Err(
            Code::OperationFailed.error("this browser keeps no history: it was started with --no-history")
        );
    }
    catch_up(&caller.hub, target).await;
    caller.in_tab(target, |tab| tab.history().read(topics, all))
}

pub async fn configure(caller: &Caller, target: &TargetId, changes: Vec<Setting>) -> Result<()> {
    caller.in_tab(target, |_| ())?;
    change_settings(&caller.hub, target, |settings| {
        for change in changes {
            settings.apply(change);
        }
    })
    .await
}

/// The change is merged at once, so that calls which overlap keep each other's. One that the page refuses is undone.
pub async fn change_settings(hub: &Hub, target: &TargetId, change: impl FnOnce(&mut Settings)) -> Result<()> {
    let change = hub.change_settings(target, change)?;
    let commands = change.commands();
    let (page, children) = change.sessions.split_first().ok_or_else(detached)?;
    // Frames and workers refuse what is not for them.
    let to_children = children.iter().flat_map(|child| commands.iter().map(move |command| (child, command)));
    let to_children: Vec<_> =
        to_children.map(|(child, command)| hub.ask_within(BRIEF_TIMEOUT, Some(child), command)).collect();
    let (accepted, _) = tokio::join!(
        try_join_all(commands.iter().map(|command| hub.ask(Some(page), command))),
        join_all(to_children)
    );
    accepted.map(drop).inspect_err(|_| hub.undo_settings(target, &change))
}

pub async fn route(caller: &Caller, target: &TargetId, route: Route) -> Result<()> {
    let pattern = route.pattern.clone();
    caller.hub.change_routes_for(caller.client, target, |routes| routes.add(route, caller.client))?;
    let checked = pattern.clone();
    let checked = tokio::task::spawn_blocking(move || checked.check()).await;
    if let Err(error) =
        checked.unwrap_or_else(|panic| Err(Error::io("cannot read the route's pattern", panic)))
    {
        return unroute(caller, target, Some(pattern), None).await.and(Err(error));
    }
    catch_up(&caller.hub, target).await;
    Ok(())
}

pub async fn unroute(
    caller: &Caller,
    target: &TargetId,
    pattern: Option<Pattern>,
    handler: Option<u64>,
) -> Result<()> {
    let is_meant = |route: &Route, owner| match handler {
        Some(_) => owner == caller.client && route.handler() == handler,
        None => pattern.as_ref().is_none_or(|pattern| *pattern == route.pattern),
    };
    caller.hub.change_routes_for(caller.client, target, |routes| routes.remove(is_meant))?;
    catch_up(&caller.hub, target).await;
    Ok(())
}

/// Waits until the page has acted on our earlier commands, and has sent the events that came before.
async fn catch_up(hub: &Hub, target: &TargetId) {
    let session = hub
        .spaces()
        .tab(target)
        .filter(|tab| tab.status().dialog_event().is_none())
        .map(|tab| tab.session().clone());
    if let Some(session) = session {
        let command = Command::new("Runtime.evaluate", json!({ "expression": "0" }));
        _ = hub.ask_within(BRIEF_TIMEOUT, Some(&session), &command).await;
    }
}

/// A tab that is gone or is not the agent's refuses the input itself, and says why.
pub async fn take_turn(Caller { hub, client }: &Caller, target: TargetId, limit: Duration) -> bool {
    let Some(queue) = hub.spaces().tab(&target).map(Tab::input_queue) else { return true };
    let Ok(turn) = tokio::time::timeout(limit, queue.lock_owned()).await else { return false };
    hub.clients().hold_turn(*client, target, turn);
    true
}
