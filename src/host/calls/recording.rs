//! The end of a round, for the record: what the page shows now, a small picture, and the files.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use crate::error::{Code, Error, Result};
use crate::host::hub::Hub;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::record::files::RecordFiles;
use crate::host::record::{News, Record, Step};
use crate::host::snapshot::FrameReader;

/// A command that follows at once is not made to share the machine with a picture.
const PAUSE: Duration = Duration::from_millis(120);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const ONE_ANSWER: Duration = Duration::from_secs(1);

/// In the background, so that no round waits for it.
pub fn finish_round(hub: &Arc<Hub>) {
    let hub = hub.clone();
    tokio::spawn(async move { complete(&hub, PAUSE).await });
}

pub async fn complete(hub: &Hub, pause: Duration) {
    let Some(files) = hub.services().record_files.clone() else { return };
    if !pause.is_zero() {
        sleep(pause).await;
    }
    let _turn = hub.services().record_turn.lock().await;
    let due = hub.spaces().take_changed_tabs();
    for (space, target) in due {
        illustrate(hub, &files, space, &target).await;
    }
    write(hub, files).await;
}

pub async fn write_records(hub: &Hub) {
    if let Some(files) = hub.services().record_files.clone() {
        let _turn = hub.services().record_turn.lock().await;
        write(hub, files).await;
    }
}

async fn write(hub: &Hub, files: Arc<RecordFiles>) {
    let (changed, names) = hub.take_changed_records();
    if changed.is_empty() {
        return;
    }
    let writing = tokio::task::spawn_blocking(move || {
        changed.into_iter().try_for_each(|record| files.write(record)).map(|()| files.keep_only(&names))
    });
    if let Ok(Err(cause)) = writing.await {
        eprintln!("cannot write the record: {cause}");
    }
}

/// Gives the tab's last step its news and its picture, unless another step or a person comes first.
async fn illustrate(hub: &Hub, files: &RecordFiles, space: SpaceId, target: &TargetId) -> Option<()> {
    let last_step = || hub.step_to_illustrate(space, target);
    let number = last_step()?;
    let is_current = || (last_step() == Some(number)).then_some(());
    let is_busy = || {
        let is_busy = |tab: &crate::host::space::tab::Tab| {
            tab.status().is_loading() || tab.activity().unanswered().next().is_some()
        };
        hub.spaces().tab(target).is_some_and(is_busy)
    };
    let deadline = Instant::now() + LONGEST_WAIT;
    let mut was_busy = false;
    // The page draws a moment after its answer has come.
    while (std::mem::replace(&mut was_busy, is_busy()) || was_busy) && Instant::now() < deadline {
        sleep(PAUSE).await;
        is_current()?;
    }
    read_news(hub, target).await;
    is_current()?;
    // A failure keeps the picture of its moment.
    hub.records().step_mut(space, number).filter(|step| step.error.is_none() || !step.has_picture)?;
    let jpeg = super::picture::take(hub, target).await?;
    is_current()?;
    files.write_picture(space, number, &jpeg).ok()?;
    hub.records().step_mut(space, number)?.has_picture = true;
    Some(())
}

/// At once, since the script may go elsewhere next.
pub async fn picture_failure(hub: &Hub, space: SpaceId, number: u64, target: &TargetId) -> Option<()> {
    let files = hub.services().record_files.clone()?;
    let is_shown = |tab: &crate::host::space::tab::Tab| {
        tab.is_agents() && tab.status().dialog_event().is_none() && tab.status().awaited_url().is_none()
    };
    hub.spaces().tab(target).is_some_and(is_shown).then_some(())?;
    let taking = async {
        let _turn = hub.services().record_turn.lock().await;
        super::picture::take(hub, target).await
    };
    files.write_picture(space, number, &timeout(ONE_ANSWER, taking).await.ok()??).ok()?;
    hub.records().step_mut(space, number)?.has_picture = true;
    Some(())
}

pub async fn recent_steps(
    hub: &Hub,
    space: SpaceId,
    target: Option<&TargetId>,
    since: f64,
) -> (Vec<Step>, f64) {
    if let Some(target) = target.filter(|&one| hub.step_to_illustrate(space, one).is_some()) {
        read_news(hub, target).await;
    }
    let steps = hub.masked_record(space, since).map(|record| record.steps).unwrap_or_default();
    (steps, hub.browser().now())
}

async fn read_news(hub: &Hub, target: &TargetId) -> Option<()> {
    let (now, typed) = hub.typed_so_far(target)?;
    let reading =
        async { FrameReader::open(hub, target, target, None).await?.call("takeNews", &typed).await };
    let news = timeout(ONE_ANSWER, reading).await.ok()?.ok()?;
    hub.add_news(target, now, &serde_json::from_str::<Vec<News>>(&news).ok()?)
}

/// After a look the page has settled, and the next step may leave it.
pub fn collect_news(hub: &Arc<Hub>, target: TargetId) {
    let is_readable = hub.spaces().tab(&target).is_some_and(|tab| tab.status().dialog_event().is_none());
    if is_readable && hub.services().record_files.is_some() {
        let hub = hub.clone();
        tokio::spawn(async move { read_news(&hub, &target).await });
    }
}

/// With `is_final`, it first waits for the last round's picture.
pub async fn read(hub: &Hub, space: SpaceId, is_final: bool) -> Result<Record> {
    if is_final {
        complete(hub, Duration::ZERO).await;
    }
    hub.masked_record(space, 0.0).ok_or_else(|| Code::OperationFailed.error("this space has no record"))
}

pub async fn forget(hub: &Hub, space: SpaceId) -> Result<()> {
    let _turn = hub.services().record_turn.lock().await;
    hub.records().forget(space);
    let files = hub.services().store.as_ref().map(|store| store.record_files());
    files
        .map_or(Ok(()), |files| files.forget_space(space))
        .map_err(|cause| Error::io("cannot erase the record", cause))
}

pub fn read_picture(hub: &Hub, space: SpaceId, step: u64) -> Option<String> {
    let jpeg = hub.services().record_files.as_ref()?.read_picture(space, step)?;
    Some(data_encoding::BASE64.encode(&jpeg))
}
