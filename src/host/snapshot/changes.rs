//! Compares an outline with the one that the tab's last snapshot had.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::document::{Document, Serial};
use super::outline::{Change, Line};
use super::{Scope, SnapshotRequest};

const MOST_BASELINES: usize = 4;
/// After this the comparison is still right, but may show more than it needs to.
const SEARCH_TIME: Duration = Duration::from_millis(500);
const WHOLE_PAGE: Extent = (Scope::FullPage, None);

type Extent = (Scope, Option<Serial>);

struct Baseline {
    /// The document, and its URL without the fragment.
    page: (String, String),
    extent: Extent,
    lines: Vec<Line>,
}

/// The latest outline of each extent, newest first.
#[derive(Default)]
pub struct Baselines(Vec<Baseline>);

impl Baselines {
    /// Keeps `lines`, and returns the latest outline that covered the same part of the same page.
    pub(super) fn replace(
        &mut self,
        top: &Document,
        lines: &[Line],
        options: &SnapshotRequest,
    ) -> Option<Vec<Line>> {
        let page = (top.identity.clone(), top.url.split('#').next().unwrap_or_default().to_owned());
        let extent = (options.scope, options.root.as_ref().map(|root| root.serial));
        let covers = |old: &&Baseline| old.page == page && (old.extent == extent || old.extent == WHOLE_PAGE);
        let earlier = self.0.iter().find(covers).filter(|_| options.changes);
        let earlier = earlier
            .map(|old| if old.extent == extent { old.lines.clone() } else { shared_span(&old.lines, lines) });
        self.0.retain(|old| old.extent != extent && extent != WHOLE_PAGE);
        self.0.truncate(MOST_BASELINES - 1);
        self.0.insert(0, Baseline { page, extent, lines: lines.to_vec() });
        earlier
    }
}

fn identity(line: &Line) -> (usize, Serial) {
    (line.document, line.node.serial)
}

/// Of a whole page's lines, those that a part of it held.
fn shared_span(whole: &[Line], part: &[Line]) -> Vec<Line> {
    let present: HashSet<_> = part.iter().map(identity).collect();
    let is_shared = |line: &Line| present.contains(&identity(line));
    let (Some(first), Some(last)) = (whole.iter().position(is_shared), whole.iter().rposition(is_shared))
    else {
        return Vec::new();
    };
    let outer_depth = whole[first].depth;
    let is_one_subtree = part.iter().skip(1).all(|line| line.depth > 0);
    let inside =
        whole[last + 1..].iter().take_while(|line| is_one_subtree && line.depth > outer_depth).count();
    whole[first..=last + inside]
        .iter()
        .map(|line| Line { depth: line.depth.saturating_sub(outer_depth), ..line.clone() })
        .collect()
}

/// A control that was replaced has a new ref, and so differs. Other lines count by what they say.
fn fingerprint(line: &Line) -> u64 {
    let (node, mut hasher) = (&line.node, DefaultHasher::new());
    (&node.role, &node.name, &node.value, &node.url, &node.states, node.actionable.then_some(node.serial))
        .hash(&mut hasher);
    hasher.finish()
}

/// `lines` with their changes marked, and with the removed ones put back where they were.
pub fn mark(mut lines: Vec<Line>, earlier: &[Line]) -> Vec<Line> {
    let [old, new] = [earlier, &lines].map(|lines| lines.iter().map(fingerprint).collect::<Vec<_>>());
    let edits =
        capture_diff_slices_deadline(Algorithm::Patience, &old, &new, Some(Instant::now() + SEARCH_TIME));
    let mut marked = Vec::with_capacity(lines.len());
    for (tag, old_range, new_range) in edits.iter().map(similar::DiffOp::as_tag_tuple) {
        let current = lines[new_range].iter_mut().map(std::mem::take);
        if tag == DiffTag::Equal {
            marked.extend(current);
            continue;
        }
        let current: Vec<_> = current.collect();
        let before: HashSet<_> = earlier[old_range.clone()].iter().map(identity).collect();
        let staying: HashSet<_> = current.iter().map(identity).collect();
        let removed = earlier[old_range].iter().filter(|line| !staying.contains(&identity(line)));
        marked.extend(removed.map(|line| Line {
            change: Some(Change::Removed),
            binding: None,
            ..line.clone()
        }));
        marked.extend(current.into_iter().map(|line| {
            let change = if before.contains(&identity(&line)) { Change::Changed } else { Change::Added };
            Line { change: Some(change), ..line }
        }));
    }
    marked
}
