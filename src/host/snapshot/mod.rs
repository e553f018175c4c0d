//! A page as an agent reads it: document → outline → select → budget → print.

mod budget;
mod capture;
mod changes;
mod compact;
mod document;
mod frame_reader;
mod memory;
mod outline;
mod print;
mod quoting;
mod select;

use serde::{Deserialize, Serialize};

pub use self::capture::{reveal_shadow_roots, take};
use self::changes::Baselines;
use self::document::{Document, Serial};
pub use self::memory::TabMemory;
use self::outline::Line;
use self::print::Binding;
pub use self::quoting::quote;
use crate::error::Result;
use crate::host::ids::TargetId;
use crate::pattern::Pattern;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    #[default]
    FullPage,
    OnlyWithinViewport,
}

/// The element, or the folded part, that a snapshot is limited to.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Root {
    pub frame: TargetId,
    pub serial: Serial,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "the public options, one to one")]
pub struct SnapshotRequest {
    pub scope: Scope,
    pub root: Option<Root>,
    pub interactive_only: bool,
    pub include_action_marks: Option<bool>,
    pub include_stable_locator: Option<bool>,
    pub compact: bool,
    pub urls: bool,
    pub find: Option<Pattern>,
    pub changes: bool,
    pub max_tokens: Option<usize>,
    pub max_result_length: usize,
    pub timeout: Option<u64>,
    /// Refs are numbers that the space never gives again, not node ids.
    pub lasting_refs: bool,
    /// Nodes in other processes get refs too.
    pub frame_refs: bool,
    /// Each ref in a frame says which, also in the top page's process.
    pub frame_ids: bool,
    /// A link shows a `loc` beside its URL.
    pub link_locators: bool,
    /// The caller wants only the text.
    pub omit_refs: bool,
    /// The next `changes` does not count from this snapshot.
    pub keeps_baseline: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Snapshot {
    pub content: String,
    pub refs: Vec<print::Ref>,
}

/// The lines that a snapshot will show. They still need the numbers of their refs.
struct Selection {
    notes: Vec<String>,
    lines: Vec<Line>,
}

/// `documents` starts with the top one. `notes` are lines from the host that come first.
fn select(
    documents: &mut [Document],
    mut notes: Vec<String>,
    baselines: &mut Baselines,
    options: &SnapshotRequest,
) -> Result<Selection> {
    let mut lines = outline::outline(documents);
    notes.extend(documents.first().and_then(|top| top.covered_by.as_deref()).map(print::cover_note));
    let earlier = documents
        .first()
        .filter(|_| !options.keeps_baseline)
        .and_then(|top| baselines.replace(top, &lines, options))
        .filter(|_| options.changes);
    let is_comparison = earlier.is_some();
    if let Some(earlier) = earlier {
        lines = changes::mark(lines, &earlier);
    }
    if options.compact {
        lines = compact::compact(lines);
    }
    lines = select::select(lines, is_comparison, options)?;
    if lines.is_empty() && (is_comparison || options.find.is_some()) {
        notes.push(if is_comparison { "[no changes]" } else { "[no match]" }.into());
    }
    if let Some(budget) = options.max_tokens {
        lines = budget::fit(lines, &notes, budget, &print::Printer::new(documents, options));
    }
    Ok(Selection { notes, lines })
}

impl Selection {
    /// What the refs of one document will stand for. The caller gives each its number.
    fn bindings(&mut self, document: usize) -> impl Iterator<Item = &mut Binding> {
        self.lines
            .iter_mut()
            .filter(move |line| line.document == document)
            .filter_map(|line| line.binding.as_mut())
    }

    fn print(&self, documents: &[Document], options: &SnapshotRequest) -> Snapshot {
        print::Printer::new(documents, options).print(&self.notes, &self.lines)
    }
}
