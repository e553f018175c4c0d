//! Takes a snapshot: reads a tab frame by frame, numbers the refs, and tells each frame which are its own.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};

use super::document::{Document, Serial};
use super::frame_reader::FrameReader;
use super::print::{Binding, dialog_note, popup_note};
use super::{Scope, Selection, Snapshot, SnapshotRequest};
use crate::error::{Code, Error, Result};
use crate::host::hub::Hub;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::space::refs::RefNumbers;
use crate::host::space::tab::{Tab, crashed, detached};
use crate::host::{calls, cdp};

/// A page can nest frames without end.
const MOST_FRAMES: usize = 200;
const USUAL_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a frame, or a page that another tab's dialog may block, has for its first answer.
const FIRST_ANSWER: Duration = Duration::from_secs(2);
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(10);
/// Above every node id, so that a framed node's ref cannot be that of another process.
const REFS_PER_PROCESS: i64 = 10_000_000_000;
/// Each costs the page a little time.
const MOST_SKIPPED_IDS: i64 = 400;

struct Capture<'a> {
    hub: &'a Hub,
    tab: &'a TargetId,
    options: Arc<SnapshotRequest>,
    library: &'a str,
    /// Frames that are not read by then are marked, so that there is time to give the rest.
    frames_due: Instant,
}

type Read<'a> = (FrameReader<'a>, Document);

pub async fn take(hub: &Hub, tab: &TargetId, options: SnapshotRequest, library: &str) -> Result<Snapshot> {
    // SDKs ask for this much only to learn whether they have control.
    if options.max_result_length == 1 {
        return Ok(Snapshot { content: "[truncated]".into(), refs: Vec::new() });
    }
    let limit = options.timeout.map_or(USUAL_TIMEOUT, Duration::from_millis);
    let capture =
        Capture { hub, tab, options: Arc::new(options), library, frames_due: Instant::now() + limit * 3 / 4 };
    timeout(limit, capture.take_when_possible()).await.map_err(|_| {
        let cause = calls::diagnose(&hub.lock().spaces, tab);
        Code::SnapshotFailed
            .error(format!("the snapshot timed out after {} ms, because {cause}", limit.as_millis()))
    })?
}

pub async fn reveal_shadow_roots(hub: &Hub, tab: &TargetId, frame: &TargetId) -> Result<()> {
    FrameReader::open(hub, tab, frame, None, "").await?.reveal(None, false).await
}

/// For work whose time grows with the page, and so must not hold up other clients' messages.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|panic| Code::SnapshotFailed.error(format!("the snapshot failed: {panic}")))?
}

impl<'a> Capture<'a> {
    /// A page that navigates meanwhile is read again.
    async fn take_when_possible(&self) -> Result<Snapshot> {
        let mut failures = 0;
        loop {
            if let Some(dialog) = self.open_dialog()? {
                return Ok(Snapshot {
                    content: dialog_note(&dialog.kind, &dialog.message),
                    refs: Vec::new(),
                });
            }
            match self.take().await {
                Err(error) if error.code() == Code::OperationFailed => {
                    failures += 1;
                    if failures > 20 {
                        return Err(Code::SnapshotFailed.error(format!("the snapshot failed: {error}")));
                    }
                    tokio::time::sleep(BETWEEN_DOCUMENTS).await;
                }
                outcome => return outcome,
            }
        }
    }

    fn in_tab<T>(&self, work: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.hub.lock().spaces.tab_mut(self.tab).map(work).ok_or_else(detached)
    }

    fn open_dialog(&self) -> Result<Option<cdp::Dialog>> {
        self.in_tab(
            |tab| if tab.status().has_crashed() { Err(crashed()) } else { Ok(tab.status().dialog()) },
        )?
    }

    async fn take(&self) -> Result<Snapshot> {
        let (readers, mut documents): (Vec<_>, Vec<_>) = self.read_frames().await?.into_iter().unzip();
        let notes = self.popup_notes().await?;
        // The user may have taken the tab while it was read.
        let space = self.in_tab(|tab| tab.space())?.ok_or_else(detached)?;
        self.hub.lock().spaces.get_mut(space)?.enter()?;
        let baselines = self.in_tab(|tab| tab.memory().baselines.clone())?;
        let options = self.options.clone();
        let (mut selection, documents) = off_thread(move || {
            Ok((super::select(&mut documents, notes, &mut baselines.lock(), &options)?, documents))
        })
        .await?;
        for (index, (reader, document)) in readers.iter().zip(&documents).enumerate() {
            let numbering = self.number_refs(reader, document, &mut selection, index);
            if index == 0 {
                numbering.await?;
            } else if !matches!(timeout(FIRST_ANSWER, numbering).await, Ok(Ok(()))) {
                selection.bindings(index).for_each(|binding| binding.number = None);
            }
        }
        calls::save_refs(self.hub).await;
        let options = self.options.clone();
        off_thread(move || Ok(selection.print(&documents, &options))).await
    }

    async fn popup_notes(&self) -> Result<Vec<String>> {
        let notes = || {
            let spaces = &self.hub.lock().spaces;
            let space = spaces.tab(self.tab).and_then(Tab::space).filter(|_| self.options.root.is_none());
            let tabs = space.into_iter().flat_map(|space| spaces.tabs_of(space));
            tabs.filter(|tab| tab.is_unvisited_popup() && tab.target() != self.tab)
                .map(|tab| popup_note(tab.target(), tab.status().title(), tab.status().url()))
                .collect::<Vec<_>>()
        };
        if !notes().is_empty() {
            calls::refresh_tabs(self.hub).await?;
        }
        Ok(notes())
    }

    async fn open_top(&self) -> Result<FrameReader<'a>> {
        let frame = self.options.root.as_ref().map_or(self.tab, |root| &root.frame);
        let mut opening = std::pin::pin!(FrameReader::open(self.hub, self.tab, frame, None, self.library));
        loop {
            if let Ok(opened) = timeout(FIRST_ANSWER, &mut opening).await {
                return opened;
            }
            if let Some(cause) = calls::blocking_dialog(&self.hub.lock().spaces, self.tab) {
                return Err(Code::SnapshotFailed.error(format!("cannot take a snapshot: {cause}")));
            }
        }
    }

    /// Level by level, so that the frames of one level wait for their answers together.
    async fn read_frames(&self) -> Result<Vec<Read<'a>>> {
        let root = self.options.root.as_ref();
        let is_first = self.in_tab(|tab| tab.memory().world.is_none())?;
        let reader = self.open_top().await?;
        if is_first && reader.process.is_none() {
            self.skip_taken_ids(&reader).await?;
        }
        let mut top = self.read(reader, root.map(|root| root.serial)).await?;
        top.1.frame = root.map(|root| root.frame.clone()).filter(|frame| frame != self.tab);
        let (mut read, mut level) = (vec![top], 0..1);
        while !level.is_empty() {
            let owners = level
                .clone()
                .flat_map(|parent| read[parent].1.frame_elements().map(move |element| (parent, element)));
            let owners: Vec<_> = owners.take(MOST_FRAMES.saturating_sub(read.len())).collect();
            let children = join_all(owners.iter().map(|&(parent, element)| {
                timeout_at(self.frames_due, self.read_child(&read[parent].0, element))
            }))
            .await;
            for ((parent, element), child) in owners.into_iter().zip(children) {
                let child = child.ok().flatten();
                let index = child.is_some().then_some(read.len());
                read[parent].1.frames.insert(element, index);
                read.extend(child);
            }
            level = level.end..read.len();
        }
        Ok(read)
    }

    /// `None` for a frame that is busy, has crashed or has gone.
    async fn read_child(&self, parent: &FrameReader<'a>, element: Serial) -> Option<Read<'a>> {
        let frame =
            parent.frame_in(*parent.node_ids("nodesOf", json!([element])).await.ok()?.first()?).await?;
        let reader =
            timeout(FIRST_ANSWER, FrameReader::open(self.hub, self.tab, &frame, Some(parent), self.library))
                .await
                .ok()?
                .ok()?;
        let (reader, document) = self.read(reader, None).await.ok()?;
        Some((reader, Document { frame: Some(frame), ..document }))
    }

    async fn read(&self, reader: FrameReader<'a>, root: Option<Serial>) -> Result<Read<'a>> {
        reader.reveal(root, true).await?;
        let viewport_only = self.options.scope == Scope::OnlyWithinViewport;
        let asked = json!({ "root": root, "viewportOnly": viewport_only, "measures": self.options.max_tokens.is_some() });
        let text = reader.call("capture", &asked).await?;
        let parse = move || {
            crate::json::parse(text.as_bytes()).map_err(|cause| Error::io("cannot read the page", cause))
        };
        let document: Document = off_thread(parse).await?;
        let process = reader.process;
        Ok((reader, Document { process, ..document }))
    }

    fn with_numbers<T>(&self, work: impl FnOnce(&mut RefNumbers, SpaceId) -> T) -> Result<T> {
        let space = self.in_tab(|tab| tab.space())?.ok_or_else(detached)?;
        Ok(work(self.hub.lock().spaces.refs(), space))
    }

    async fn number_refs(
        &self,
        reader: &FrameReader<'_>,
        document: &Document,
        selection: &mut Selection,
        index: usize,
    ) -> Result<()> {
        let lacks_id = |binding: &&mut Binding| binding.node_id.is_none() && !binding.is_fold;
        let unknown: Vec<_> =
            selection.bindings(index).filter(lacks_id).map(|binding| binding.serial).collect();
        if !unknown.is_empty() {
            let ids = reader.node_ids("nodesOf", json!(unknown)).await?;
            selection
                .bindings(index)
                .filter(lacks_id)
                .zip(ids)
                .for_each(|(binding, id)| binding.node_id = Some(id));
        }
        if !self.options.lasting_refs {
            let offset = document
                .process
                .map_or(Some(0), |process| self.options.frame_refs.then_some(process.0 * REFS_PER_PROCESS));
            selection.bindings(index).for_each(|binding| {
                binding.number = binding.node_id.zip(offset).map(|(id, offset)| id + offset);
            });
            return Ok(());
        }
        let fresh: Vec<Value> = self.with_numbers(|numbers, space| {
            let unnumbered = selection.bindings(index).filter(|binding| binding.number.is_none());
            unnumbered
                .map(|binding| {
                    // Another process's id may yet be given to an element of the top page.
                    binding.number =
                        Some(numbers.allocate(space, binding.node_id.filter(|_| document.process.is_none())));
                    json!(binding)
                })
                .collect()
        })?;
        if !fresh.is_empty() {
            reader.call("bindRefs", &fresh.into()).await?;
        }
        Ok(())
    }

    /// A renderer numbers its nodes on demand, from 1. Using up the ids that the space has printed keeps each new ref
    /// equal to its node's id. Using up those of frames in other processes helps an SDK that looks for an id in them.
    async fn skip_taken_ids(&self, reader: &FrameReader<'_>) -> Result<()> {
        let highest = if self.options.lasting_refs {
            self.with_numbers(|numbers, _| numbers.highest())?
        } else {
            let has_processes = self.in_tab(|tab| tab.status().has_had_frame_processes())?;
            if has_processes { MOST_SKIPPED_IDS } else { 0 }
        };
        if highest > 0 {
            let next = reader.node_ids("spareNodes", 1.into()).await?.first().copied().unwrap_or(highest);
            if (1..=MOST_SKIPPED_IDS).contains(&(highest - next)) {
                reader.node_ids("spareNodes", (highest - next).into()).await?;
            }
        }
        Ok(())
    }
}
