//! A page as an agent reads it: document → outline → select → budget → print.

mod capture;
mod choice;
mod compact;
mod document;
mod frame_reader;
#[cfg(test)]
mod golden;
mod look;
mod memory;
mod numbering;
mod outline;
pub mod pdf;
mod print;
mod quoting;
mod taking;
mod tree;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::document::{Document, Serial};
pub use self::frame_reader::{FrameReader, offer_of_library};
pub use self::look::LookRequest;
pub use self::look::events::{describe_happening, describe_outcome, describe_request, short_url};
pub use self::memory::TabMemory;
use self::outline::Line;
use self::print::Binding;
pub use self::quoting::quote;
pub use self::taking::{look, reveal_listeners, reveal_shadow_roots, take};
use self::tree::changes::Baselines;
use self::tree::{budget, select};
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

/// Below this many characters, a few signs more are worth more than they cost.
const SHORT_PAGE: usize = 200;

/// The lines that a snapshot will show. They still need the numbers of their refs.
struct Selection {
    notes: Vec<String>,
    lines: Vec<Line>,
    /// All of the outline, for the next snapshot to compare with.
    whole: Vec<Line>,
}

/// `documents` starts with the top one. `notes` are lines from the host that come first.
fn select(
    documents: &mut [Document],
    mut notes: Vec<String>,
    baselines: &Baselines,
    options: &SnapshotRequest,
) -> Result<Selection> {
    let whole = outline::outline(documents);
    notes.extend(documents[0].covered_by.as_deref().map(print::cover_note));
    let printer = print::Printer::new(documents, options);
    let choose = |lines: Vec<Line>, is_comparison| {
        select::select(
            if options.compact { compact::compact(lines, &[]) } else { lines },
            is_comparison,
            options,
        )
    };
    let marked = options.changes.then(|| baselines.compare(&documents[0], &whole, options)).flatten();
    let changes = marked.map(|marked| choose(marked, true)).transpose()?;
    let mut lines = match changes {
        Some(changes) if changes.is_empty() => {
            notes.push("[no changes]".into());
            changes
        }
        Some(changes) if printer.length(&changes) <= SHORT_PAGE => changes,
        _ => {
            let all = choose(whole.clone(), false)?;
            notes.extend(
                (all.is_empty() && changes.is_none() && options.find.is_some()).then(|| "[no match]".into()),
            );
            // Refs are measured with stand-ins, so the two must differ clearly.
            changes
                .filter(|changes| all.is_empty() || printer.length(changes) * 10 < printer.length(&all) * 9)
                .unwrap_or(all)
        }
    };
    if let Some(budget) = options.max_tokens {
        lines = budget::fit(lines, &notes, budget, &printer);
    }
    Ok(Selection { notes, lines, whole })
}

impl Selection {
    /// What the refs of one document will stand for. The caller gives each its number.
    fn bindings(&mut self, document: usize) -> Vec<&mut Binding> {
        self.lines
            .iter_mut()
            .filter(|line| line.document == document)
            .filter_map(|line| line.binding.as_mut())
            .collect()
    }

    /// From here on, the next `changes` counts from this snapshot.
    fn finish(
        mut self,
        documents: &[Document],
        baselines: &mut Baselines,
        options: &SnapshotRequest,
    ) -> Snapshot {
        if !options.keeps_baseline {
            let bound = self.lines.iter().filter_map(|line| {
                Some((line.document, line.binding.as_ref().filter(|binding| !binding.is_fold)?))
            });
            let numbers: HashMap<_, _> =
                bound.map(|(document, binding)| ((document, binding.serial), binding.number)).collect();
            for (document, binding) in
                self.whole.iter_mut().filter_map(|line| Some((line.document, line.binding.as_mut()?)))
            {
                binding.number = numbers.get(&(document, binding.serial)).copied().unwrap_or(binding.number);
            }
            let is_folded = self.lines.iter().any(|line| line.node.role == print::FOLD);
            baselines.keep(&documents[0], self.whole, options, is_folded);
        }
        print::Printer::new(documents, options).print(&self.notes, &self.lines)
    }
}
