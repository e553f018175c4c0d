//! Numbers the refs that will be printed, and tells each frame which are its own.

use serde_json::json;
use tokio::time::timeout;

use super::capture::{Capture, FIRST_ANSWER};
use super::frame_reader::FrameReader;
use super::print::Binding;
use crate::error::Result;
use crate::host::calls;
use crate::host::space::tab::detached;

/// Above every node id, so that a framed node's ref cannot be that of another process.
const REFS_PER_PROCESS: i64 = 10_000_000_000;
/// Each costs the page a little time.
const MOST_SKIPPED_IDS: i64 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// A ref is its node's id, for another SDK to resolve. `in_frames` gives refs in other processes too.
    NodeIds { in_frames: bool },
    /// A number that is never given again: the node's id, where that is free.
    Lasting,
    /// The lowest such number, which spares asking for the id.
    Shortest,
}

/// A frame that does not answer gets no refs. `is_top` is for the first document.
pub async fn number(
    capture: &Capture<'_>,
    reader: &FrameReader<'_>,
    mut bindings: Vec<&mut Binding>,
    is_top: bool,
) -> Result<()> {
    if is_top {
        number_in(capture, reader, &mut bindings).await?;
    } else if !matches!(timeout(FIRST_ANSWER, number_in(capture, reader, &mut bindings)).await, Ok(Ok(()))) {
        for binding in bindings {
            binding.number = None;
        }
    }
    calls::save_refs(capture.hub).await;
    Ok(())
}

async fn number_in(
    capture: &Capture<'_>,
    reader: &FrameReader<'_>,
    bindings: &mut [&mut Binding],
) -> Result<()> {
    let lacks_id = |binding: &Binding| {
        binding.node_id.is_none() && !binding.is_fold && capture.numbering != Numbering::Shortest
    };
    let unknown: Vec<_> =
        bindings.iter().filter(|binding| lacks_id(binding)).map(|binding| binding.serial).collect();
    if !unknown.is_empty() {
        let ids = reader.node_ids("nodesOf", json!(unknown)).await?;
        for (binding, id) in bindings.iter_mut().filter(|binding| lacks_id(binding)).zip(ids) {
            binding.node_id = Some(id);
            binding.is_bound = false;
        }
    }
    if let Numbering::NodeIds { in_frames } = capture.numbering {
        let offset =
            reader.process.map_or(Some(0), |process| in_frames.then_some(process.0 * REFS_PER_PROCESS));
        for binding in bindings {
            binding.number = binding.node_id.zip(offset).map(|(id, offset)| id + offset);
        }
        return Ok(());
    }
    let space = capture.in_tab(|tab| tab.space())?.ok_or_else(detached)?;
    for binding in bindings.iter_mut().filter(|binding| binding.number.is_none()) {
        // Another process's id may yet be given to an element of the top page.
        let node_id = binding.node_id.filter(|_| reader.process.is_none());
        binding.number = Some(capture.hub.spaces().refs().allocate(space, node_id));
    }
    let fresh: Vec<_> = bindings.iter().filter(|binding| !binding.is_bound).collect();
    if !fresh.is_empty() {
        reader.call("bindRefs", &json!(fresh)).await?;
    }
    Ok(())
}

/// A renderer numbers its nodes on demand, from 1. Using up the ids that have been printed keeps each new ref equal
/// to its node's id. Using up those of frames in other processes helps an SDK that looks for an id in them.
pub async fn skip_taken_ids(capture: &Capture<'_>, reader: &FrameReader<'_>) -> Result<()> {
    let highest = match capture.numbering {
        Numbering::Lasting => capture.hub.spaces().refs().highest(),
        Numbering::NodeIds { .. } if capture.in_tab(|tab| tab.status().has_had_frame_processes())? => {
            MOST_SKIPPED_IDS
        }
        _ => 0,
    };
    if highest > 0 {
        let next = reader.node_ids("spareNodes", 1.into()).await?.first().copied().unwrap_or(highest);
        if (1..=MOST_SKIPPED_IDS).contains(&(highest - next)) {
            reader.node_ids("spareNodes", (highest - next).into()).await?;
        }
    }
    Ok(())
}
