//! Reads a tab frame by frame.

use std::time::Duration;

use futures_util::future::join_all;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};

use super::Root;
use super::document::{Document, Serial};
use super::frame_reader::FrameReader;
use super::numbering::Numbering;
use crate::error::{Code, Error, Result};
use crate::host::calls;
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::space::tab::{Tab, detached};

/// A page can nest frames without end.
const MOST_FRAMES: usize = 200;
/// How long a frame, or a page that another tab's dialog may block, has for its first answer.
pub const FIRST_ANSWER: Duration = Duration::from_secs(2);

/// What our in-page code is asked to tell of each document.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "independent options")]
pub struct Detail {
    pub viewport_only: bool,
    pub measures: bool,
    pub as_seen: bool,
    pub with_rows: bool,
    pub for_look: bool,
    /// For a look that may leave parts of a very large page unread: how many characters to read that were not read
    /// before, at a document's first look and at a later one.
    pub allowance: Option<(u32, u32)>,
    pub is_search: bool,
    pub with_locators: bool,
    /// The last look has left parts unread, so the page watches its own changes.
    #[serde(skip)]
    pub follows_unread: bool,
}

pub struct Capture<'a> {
    pub hub: &'a Hub,
    pub tab: &'a TargetId,
    pub root: Option<Root>,
    pub detail: Detail,
    pub numbering: Numbering,
    /// Frames that are not read by then are marked, so that there is time to give the rest.
    pub frames_due: Instant,
}

type Read<'a> = (FrameReader<'a>, Document);

/// For work whose time grows with the page, and so must not hold up other clients' messages.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|panic| Code::SnapshotFailed.error(format!("the snapshot failed: {panic}")))?
}

impl<'a> Capture<'a> {
    pub fn in_tab<T>(&self, work: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.hub.spaces().tab_mut(self.tab).map(work).ok_or_else(detached)
    }

    async fn open_top(&self) -> Result<FrameReader<'a>> {
        let frame = self.root.as_ref().map_or(self.tab, |root| &root.frame);
        let mut opening = std::pin::pin!(FrameReader::open(self.hub, self.tab, frame, None));
        loop {
            if let Ok(opened) = timeout(FIRST_ANSWER, &mut opening).await {
                return opened;
            }
            if let Some(cause) = calls::blocking_dialog(&self.hub.spaces(), self.tab) {
                return Err(Code::SnapshotFailed.error(format!("cannot take a snapshot: {cause}")));
            }
        }
    }

    /// Level by level, so that the frames of one level wait for their answers together.
    pub async fn read_frames(&self) -> Result<Vec<Read<'a>>> {
        let root = self.root.as_ref();
        let is_first = self.in_tab(|tab| !std::mem::replace(&mut tab.memory().has_been_read, true))?;
        let reader = self.open_top().await?;
        if is_first && reader.process.is_none() {
            super::numbering::skip_taken_ids(self, &reader).await?;
        }
        let frame = root.map_or(self.tab, |root| &root.frame);
        let mut top = self.read(reader, frame, root.map(|root| root.serial)).await?;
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
        let reader = timeout(FIRST_ANSWER, FrameReader::open(self.hub, self.tab, &frame, Some(parent)))
            .await
            .ok()?
            .ok()?;
        let (reader, document) = self.read(reader, &frame, None).await.ok()?;
        Some((reader, Document { frame: Some(frame), ..document }))
    }

    async fn read(
        &self,
        reader: FrameReader<'a>,
        frame: &TargetId,
        root: Option<Serial>,
    ) -> Result<Read<'a>> {
        let has_grown =
            !self.detail.follows_unread || reader.call("mayHaveGrown", &Value::Null).await? == "true";
        let mut asked = json!(self.detail);
        asked["listeners"] = reader.reveal_listeners(root, has_grown).await?.into();
        asked["root"] = root.into();
        let text = reader.call("capture", &asked).await?;
        let parse = move || {
            crate::json::parse(text.as_bytes()).map_err(|cause| Error::io("cannot read the page", cause))
        };
        let mut document: Document = off_thread(parse).await?;
        if let Some(line) = document.nodes.first_mut().filter(|line| line.role == "pdf") {
            super::pdf::describe(self.hub, self.tab, frame, line).await;
        }
        let process = reader.process;
        Ok((reader, Document { process, ..document }))
    }
}
