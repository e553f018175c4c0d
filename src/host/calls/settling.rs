//! Waits until what the last action or navigation has started is over.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::error::Result;
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::network::settling::{PageActivity, Pending, Verdict, judge};
use crate::host::snapshot::{FrameReader, describe_request, quote};
use crate::host::space::Spaces;
use crate::host::space::tab::{Tab, detached};

const POLL: Duration = Duration::from_millis(12);
/// For what the hub sees without asking the page.
const GLANCE: Duration = Duration::from_millis(1);
/// No frame comes in a page whose scripts are disabled.
const LONGEST_FRAME: Duration = Duration::from_millis(150);
/// Even a wait without time gets one answer from the page.
const ONE_ANSWER: Duration = Duration::from_millis(300);

/// When a page is to say what it has set going: at once, or when it has drawn what has just happened.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    Now,
    AfterInput,
    AfterAnswer,
}

/// Returns what is still going on after `limit`, in words.
pub async fn settle(hub: &Hub, target: &TargetId, limit: Duration) -> Result<Option<String>> {
    let deadline = Instant::now() + limit;
    let mut question = if limit.is_zero() { Question::Now } else { Question::AfterInput };
    let verdict = loop {
        if let Some(held) = hub.held_write(target) {
            return Ok(Some(held));
        }
        let outside = {
            let spaces = &hub.spaces();
            let tab = spaces.tab(target).ok_or_else(detached)?;
            let is_loading =
                tab.status().awaited_url().is_some() || tab.activity().hot_reload().is_building();
            if tab.status().has_crashed() || tab.status().dialog_event().is_some() {
                return Ok(None);
            }
            if !tab.activity().is_unsettled() && !is_loading {
                return Ok(unanswered(spaces, target));
            }
            awaited_outside(spaces, target)
        };
        let mut verdict = Verdict { pending: outside, ..Verdict::default() };
        let is_asked = verdict.pending.is_none();
        if is_asked {
            let asking = ask_page(hub, target, question);
            verdict = match timeout_at(deadline.max(Instant::now() + ONE_ANSWER), asking).await {
                Ok(Ok(page)) => {
                    set_clock(hub, page.now);
                    let spaces = &mut hub.spaces();
                    let happenings = spaces.tab_mut(target).ok_or_else(detached)?.happenings_mut();
                    happenings.note_asked_download(page.download_asked_at);
                    let tab = spaces.tab(target).ok_or_else(detached)?;
                    let verdict = judge(tab.activity(), &page);
                    // Something may have begun while the page was asked.
                    let pending =
                        (verdict.pending).or_else(|| awaited_outside(spaces, target)).or_else(|| {
                            tab.awaits_download(page.now).then(|| Pending::Other("a download".into()))
                        });
                    Verdict { pending, ..verdict }
                }
                _ => Verdict {
                    pending: Some(Pending::Other("the page does not answer".into())),
                    ..Verdict::default()
                },
            };
        }
        let is_in_time = Instant::now() < deadline;
        let owes_frame = verdict.lacks_frame && !is_load(hub, target);
        if verdict.pending.is_none() && owes_frame && is_in_time {
            question = Question::AfterAnswer;
            continue;
        }
        if verdict.pending.is_none() || !is_in_time {
            break verdict;
        }
        let is_answered = verdict.is_answered && question != Question::AfterAnswer && !is_load(hub, target)
            || pause(hub, target, &verdict, deadline).await;
        if is_asked {
            question = if is_answered { Question::AfterAnswer } else { Question::Now };
        }
    };
    // A brief wait says nothing about what never ends.
    if verdict.pending.is_none() || !limit.is_zero() {
        end_wait(hub, target, &verdict).await;
    }
    let spaces = &hub.spaces();
    let origin = spaces.tab(target).map_or("", |tab| tab.status().url());
    Ok(match verdict.pending {
        Some(Pending::Request { method, url }) => Some(describe_request(&method, &url, origin)),
        Some(Pending::Other(cause)) => Some(cause),
        None => unanswered(spaces, target),
    })
}

/// Sleeps until the next question is due. Returns whether that is because the awaited request has ended.
async fn pause(hub: &Hub, target: &TargetId, verdict: &Verdict, deadline: Instant) -> bool {
    let due = verdict.due_in.and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
    let end = deadline.min(Instant::now() + due.map_or(POLL, |due| due.min(POLL)));
    let Some(Pending::Request { url, .. }) = &verdict.pending else {
        sleep_until(end).await;
        return false;
    };
    let is_out = |tab: &Tab| {
        tab.activity().requests().iter().any(|request| request.url == *url && request.ended_at.is_none())
    };
    while Instant::now() < end {
        sleep_until(end.min(Instant::now() + GLANCE)).await;
        if !is_load(hub, target) && !hub.spaces().tab(target).is_some_and(is_out) {
            return true;
        }
    }
    false
}

fn is_load(hub: &Hub, target: &TargetId) -> bool {
    hub.spaces().tab(target).is_some_and(|tab| tab.activity().navigated_at().is_some())
}

/// A small difference is only the time that the answer took.
fn set_clock(hub: &Hub, browsers_time: f64) {
    let mut browser = hub.browser();
    let lead = browsers_time - browser.now();
    if !browser.is_ours() && !(-500.0..20.0).contains(&lead) {
        browser.clock_lead += lead;
    }
}

/// The first request of an action that still has no answer, in words.
pub fn unanswered(spaces: &Spaces, target: &TargetId) -> Option<String> {
    let tab = spaces.tab(target)?;
    let request = tab.activity().unanswered().next()?;
    Some(describe_request(&request.method, &request.url, tab.status().url()))
}

/// What the hub sees without asking the page: a navigation, a download, a popup or a build that is under way.
fn awaited_outside(spaces: &Spaces, target: &TargetId) -> Option<Pending> {
    let tab = spaces.tab(target)?;
    let popups = tab.happenings().popups().filter_map(|popup| spaces.tab(popup));
    let navigation = [tab].into_iter().chain(popups).find_map(|tab| tab.status().awaited_url());
    let request = |url: &str| {
        let sent = tab.activity().requests().iter().rfind(|request| request.url == url);
        Pending::Request { method: sent.map_or("GET", |request| &request.method).into(), url: url.into() }
    };
    let download =
        || Some(Pending::Other(format!("the download of {}", quote(tab.happenings().running_download()?))));
    navigation
        .filter(|url| url.starts_with("http") || tab.status().awaited_url().is_some())
        .map(request)
        .or_else(download)
        .or_else(|| {
            tab.activity().hot_reload().is_building().then(|| Pending::Other("the dev server's build".into()))
        })
}

fn other_frames(hub: &Hub, target: &TargetId) -> Vec<TargetId> {
    let spaces = &hub.spaces();
    let frames = spaces.tab(target).into_iter().flat_map(|tab| tab.activity().frames());
    frames.filter(|frame| *frame != target).cloned().collect()
}

async fn ask_page(hub: &Hub, target: &TargetId, question: Question) -> Result<PageActivity> {
    let is_load = is_load(hub, target);
    let call = async |frame: &TargetId, name: &str| -> Result<PageActivity> {
        let reader = FrameReader::open(hub, target, frame, None).await?;
        let text = reader.call(name, &json!({ "isLoad": is_load })).await?;
        crate::json::parse(text.as_bytes())
            .map_err(|cause| crate::error::Error::io("cannot read the page's activity", cause))
    };
    let ask = async |frame: &TargetId| call(frame, "pageActivity").await;
    let after_frame = async |name| tokio::time::timeout(LONGEST_FRAME, call(target, name)).await.ok();
    let rested = match question {
        Question::AfterInput if !is_load => after_frame("activityAtRest").await,
        Question::AfterAnswer if !is_load => after_frame("activityAfterAnswer").await,
        _ => None,
    };
    let mut page = match rested {
        Some(answer) => answer?,
        None => ask(target).await?,
    };
    pass_on_toasts(hub, target, &mut page).await?;
    for frame in other_frames(hub, target) {
        // It may have gone with the action.
        if let Ok(Ok(other)) = tokio::time::timeout(ONE_ANSWER, ask(&frame)).await {
            page.absorb(other);
        }
    }
    Ok(page)
}

/// A page may say "Saved" and then load the next one, which is told of that for the look.
async fn pass_on_toasts(hub: &Hub, target: &TargetId, page: &mut PageActivity) -> Result<()> {
    let toasts = std::mem::take(&mut page.toasts);
    let left = hub.spaces().tab_mut(target).ok_or_else(detached)?.memory().note_toasts(page.began_at, toasts);
    if !left.is_empty() {
        FrameReader::open(hub, target, target, None).await?.tell("inheritToasts", &json!(left));
    }
    Ok(())
}

async fn end_wait(hub: &Hub, target: &TargetId, verdict: &Verdict) {
    let has_timed_out = verdict.pending.is_some();
    let mut frames = other_frames(hub, target);
    let mut traced = Vec::new();
    if let Some(tab) = hub.spaces().tab_mut(target) {
        traced = tab.activity_mut().end_wait(&verdict.caused, has_timed_out);
        frames.extend(tab.status().awaited_url().is_none().then(|| target.clone()));
    }
    hub.record_traced(target, &traced);
    for frame in frames {
        if let Ok(Ok(reader)) =
            tokio::time::timeout(ONE_ANSWER, FrameReader::open(hub, target, &frame, None)).await
        {
            reader.tell("endWait", &json!({ "hasTimedOut": has_timed_out }));
        }
    }
}
