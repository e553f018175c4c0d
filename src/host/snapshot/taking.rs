//! Takes a snapshot or a look of a live tab, from reading it to printing.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::capture::{Capture, Detail, off_thread};
use super::document::Document;
use super::frame_reader::FrameReader;
use super::look::{self, Circumstances, LookRequest, events};
use super::numbering::{Numbering, number};
use super::print::{dialog_note, popup_note};
use super::{Scope, Snapshot, SnapshotRequest};
use crate::error::{Code, Result};
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::space::tab::{Tab, crashed, detached};
use crate::host::{calls, cdp};

const USUAL_TIMEOUT: Duration = Duration::from_secs(15);
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(10);
/// How long a dev server takes to notice a file that was saved just now.
const TIME_TO_NOTICE: Duration = Duration::from_millis(150);
const MOST_TRIES: u32 = 20;

pub async fn take(hub: &Hub, tab: &TargetId, options: SnapshotRequest) -> Result<Snapshot> {
    // SDKs ask for this much only to learn whether they have control.
    if options.max_result_length == 1 {
        return Ok(Snapshot { content: "[truncated]".into(), refs: Vec::new() });
    }
    let limit = options.timeout.map_or(USUAL_TIMEOUT, Duration::from_millis);
    let detail = Detail {
        viewport_only: options.scope == Scope::OnlyWithinViewport,
        measures: options.max_tokens.is_some(),
        as_seen: options.compact,
        with_rows: options.find.is_some(),
        // The compact format has no locators, so only the list of refs could hold them.
        with_locators: options.include_stable_locator != Some(false)
            && !(options.compact && options.omit_refs),
        ..Detail::default()
    };
    let numbering = if options.lasting_refs {
        Numbering::Lasting
    } else {
        Numbering::NodeIds { in_frames: options.frame_refs }
    };
    let capture = Capture {
        hub,
        tab,
        root: options.root.clone(),
        detail,
        numbering,
        frames_due: Instant::now() + limit * 3 / 4,
    };
    let options = Arc::new(options);
    let taken = when_possible(&capture, limit, || take_snapshot(&capture, options.clone())).await?;
    Ok(taken.unwrap_or_else(|dialog| Snapshot {
        content: dialog_note(&dialog.kind, &dialog.message),
        refs: Vec::new(),
    }))
}

pub async fn look(hub: &Hub, tab: &TargetId, request: LookRequest) -> Result<String> {
    let may_reload = |tab: &Tab| tab.activity().hot_reload().is_offered() && !tab.happenings().has_acted();
    if request.wait_ms > 0 && hub.spaces().tab(tab).is_some_and(may_reload) {
        tokio::time::sleep(TIME_TO_NOTICE).await;
    }
    let still_loading = calls::settle(hub, tab, Duration::from_millis(request.wait_ms)).await?;
    let limit = Duration::from_millis(request.timeout);
    let memory = hub.spaces().tab_mut(tab).ok_or_else(detached)?.memory().looks.clone();
    let (allowance, follows_unread) = {
        let memory = memory.try_lock();
        (request.allowance(memory.as_deref()), memory.is_some_and(|memory| memory.has_unread))
    };
    let detail = Detail {
        measures: true,
        as_seen: true,
        with_rows: true,
        for_look: true,
        allowance,
        follows_unread,
        is_search: request.find.is_some(),
        ..Detail::default()
    };
    let capture = Capture {
        hub,
        tab,
        root: request.root.clone(),
        detail,
        numbering: Numbering::Shortest,
        frames_due: Instant::now() + limit * 3 / 4,
    };
    let request = Arc::new(request);
    // A page whose next document has not come answers nothing.
    let last_line = match &still_loading {
        Some(cause) if capture.in_tab(|tab| tab.status().awaited_url().is_some())? => {
            look::still_loading(cause)
        }
        _ => match when_possible(&capture, limit, || {
            take_look(&capture, request.clone(), still_loading.clone())
        })
        .await?
        {
            Ok(text) => return Ok(text),
            Err(dialog) => format!(
                "{} Answer with `accept` or `dismiss`, or in a script page.acceptDialog()",
                dialog_note(&dialog.kind, &dialog.message)
            ),
        },
    };
    Ok([events::take(hub, tab).await, vec![last_line]].concat().join("\n"))
}

pub async fn reveal_shadow_roots(hub: &Hub, tab: &TargetId, frame: &TargetId) -> Result<bool> {
    FrameReader::open(hub, tab, frame, None).await?.reveal_roots().await
}

pub async fn reveal_listeners(hub: &Hub, tab: &TargetId) -> Result<()> {
    FrameReader::open(hub, tab, tab, None).await?.reveal_listeners(None, true).await.map(drop)
}

/// A page that navigates meanwhile is read again. One that shows a dialog cannot be read.
async fn when_possible<T, Attempt: Future<Output = Result<T>>>(
    capture: &Capture<'_>,
    limit: Duration,
    attempt: impl Fn() -> Attempt,
) -> Result<std::result::Result<T, cdp::Dialog>> {
    let trying = async {
        for tries in 0.. {
            if let Some(dialog) = capture.in_tab(|tab| {
                if tab.status().has_crashed() { Err(crashed()) } else { Ok(tab.status().dialog()) }
            })?? {
                return Ok(Err(dialog));
            }
            match attempt().await {
                Err(error) if error.code() != Code::OperationFailed => return Err(error),
                Err(error) if tries == MOST_TRIES => {
                    return Err(Code::SnapshotFailed.error(format!("the snapshot failed: {error}")));
                }
                Err(_) => tokio::time::sleep(BETWEEN_DOCUMENTS).await,
                Ok(taken) => return Ok(Ok(taken)),
            }
        }
        Err(detached())
    };
    timeout(limit, trying).await.map_err(|_| {
        let cause = calls::diagnose(&capture.hub.spaces(), capture.tab);
        Code::SnapshotFailed
            .error(format!("the snapshot timed out after {} ms, because {cause}", limit.as_millis()))
    })?
}

async fn read<'a>(capture: &Capture<'a>) -> Result<(Vec<FrameReader<'a>>, Vec<Document>)> {
    let read = capture.read_frames().await?.into_iter().unzip();
    // The user may have taken the tab while it was read.
    let space = capture.in_tab(|tab| tab.space())?.ok_or_else(detached)?;
    capture.hub.spaces().get_mut(space)?.enter()?;
    Ok(read)
}

async fn take_snapshot(capture: &Capture<'_>, options: Arc<SnapshotRequest>) -> Result<Snapshot> {
    let (readers, mut documents) = read(capture).await?;
    let notes = popup_notes(capture).await?;
    let baselines = capture.in_tab(|tab| tab.memory().baselines.clone())?;
    let (asked, earlier) = (options.clone(), baselines.clone());
    let (mut selection, documents) =
        off_thread(move || Ok((super::select(&mut documents, notes, &earlier.lock(), &asked)?, documents)))
            .await?;
    for (index, reader) in readers.iter().enumerate() {
        number(capture, reader, selection.bindings(index), index == 0).await?;
    }
    off_thread(move || Ok(selection.finish(&documents, &mut baselines.lock(), &options))).await
}

async fn take_look(
    capture: &Capture<'_>,
    request: Arc<LookRequest>,
    still_loading: Option<String>,
) -> Result<String> {
    let (readers, mut documents) = read(capture).await?;
    let (memory, has_acted, has_sent, has_saved) = capture.in_tab(|tab| {
        (tab.memory().looks.clone(), tab.happenings().has_acted(), tab.has_sent(), tab.has_saved())
    })?;
    let events = events::take(capture.hub, capture.tab).await;
    // They are kept until a look has really returned them.
    let events = capture.in_tab(|tab| {
        tab.memory().untold_events.extend(events);
        tab.memory().untold_events.clone()
    })?;
    let known = Circumstances { events, still_loading, has_acted, has_saved, has_sent };
    let (asked, earlier) = (request.clone(), memory.clone());
    let (mut draft, documents) =
        off_thread(move || Ok((look::draft(&mut documents, &earlier.lock(), &asked, known)?, documents)))
            .await?;
    for (index, reader) in readers.iter().enumerate() {
        number(capture, reader, draft.bindings(index), index == 0).await?;
    }
    capture.in_tab(|tab| {
        tab.memory().untold_events.clear();
        tab.memory().untold_toasts.1.clear();
    })?;
    off_thread(move || Ok(draft.finish(&documents[0], &mut memory.lock(), &request))).await
}

async fn popup_notes(Capture { hub, tab, root, .. }: &Capture<'_>) -> Result<Vec<String>> {
    let notes = || {
        let spaces = &hub.spaces();
        let space = spaces.tab(tab).and_then(Tab::space).filter(|_| root.is_none());
        let tabs = space.into_iter().flat_map(|space| spaces.tabs_of(space));
        tabs.filter(|other| other.is_unvisited_popup() && other.target() != *tab)
            .map(|popup| popup_note(popup.target(), popup.status().title(), popup.status().url()))
            .collect::<Vec<_>>()
    };
    if !notes().is_empty() {
        calls::refresh_tabs(hub).await?;
    }
    Ok(notes())
}
