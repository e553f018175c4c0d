//! Compares an outline with the one that the tab's last snapshot had.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::super::choice::compare::{Pair, compare};
use super::super::document::{Document, Serial};
use super::super::outline::{Change, Line};
use super::super::{Scope, SnapshotRequest};
use crate::pattern::Pattern;

const MOST_BASELINES: usize = 4;

/// What a snapshot was limited to.
#[derive(Default, PartialEq)]
struct Extent {
    scope: Scope,
    root: Option<Serial>,
    find: Option<Pattern>,
    interactive_only: bool,
    is_folded: bool,
}

struct Baseline {
    /// The document, and its URL without the fragment.
    page: (String, String),
    extent: Extent,
    is_as_seen: bool,
    lines: Vec<Line>,
}

/// The latest outline of each extent, newest first. One that left something out replaces only its own kind.
#[derive(Default)]
pub struct Baselines(Vec<Baseline>);

fn page_of(top: &Document) -> (String, String) {
    (top.identity.clone(), top.url.split('#').next().unwrap_or_default().to_owned())
}

impl Extent {
    fn of(options: &SnapshotRequest, is_folded: bool) -> Self {
        Self {
            scope: options.scope,
            root: options.root.as_ref().map(|root| root.serial),
            find: options.find.clone(),
            interactive_only: options.interactive_only,
            is_folded,
        }
    }
}

impl Baselines {
    /// `lines` with what has changed since the latest outline that covered the same part of the same page.
    pub fn compare(&self, top: &Document, lines: &[Line], options: &SnapshotRequest) -> Option<Vec<Line>> {
        let page = page_of(top);
        let covering = [
            Extent::of(options, false),
            Extent::of(options, options.max_tokens.is_some()),
            Extent::default(),
        ];
        let old = self.0.iter().find(|old| old.page == page && covering.contains(&old.extent))?;
        let is_same_part = old.extent.scope == options.scope && old.extent.root == covering[0].root;
        let mut earlier = if is_same_part { old.lines.clone() } else { shared_span(&old.lines, lines) };
        let mut lines = lines.to_vec();
        // What only one of the two formats has is no change.
        if old.is_as_seen != options.compact {
            for side in [&mut earlier, &mut lines] {
                side.retain(|line| !line.node.is_only_seen);
                for line in side.iter_mut() {
                    line.node.looks.clear();
                }
            }
        }
        Some(mark(lines, &earlier, options.lasting_refs))
    }

    pub fn keep(&mut self, top: &Document, lines: Vec<Line>, options: &SnapshotRequest, is_folded: bool) {
        let page = page_of(top);
        // The folds of a first snapshot hide no change.
        let extent = Extent::of(options, is_folded && self.0.iter().any(|old| old.page == page));
        self.0.retain(|old| old.extent != extent && extent != Extent::default());
        if self.0.len() >= MOST_BASELINES {
            self.0.remove(self.0.iter().rposition(|old| old.extent != Extent::default()).unwrap_or(0));
        }
        self.0.insert(0, Baseline { page, extent, is_as_seen: options.compact, lines });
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

/// Lines count by what they say. Only a ref that is a node's id changes with its node.
fn fingerprint(Line { node, .. }: &Line, has_lasting_refs: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    let serial = (node.actionable && !has_lasting_refs).then_some(node.serial);
    (&node.role, &node.name, &node.value, &node.url, &node.states, &node.looks, serial).hash(&mut hasher);
    hasher.finish()
}

/// `lines` with their changes marked, and with the removed ones put back where they were.
fn mark(mut lines: Vec<Line>, earlier: &[Line], has_lasting_refs: bool) -> Vec<Line> {
    let [old, new] = [earlier, &lines]
        .map(|lines| lines.iter().map(|line| fingerprint(line, has_lasting_refs)).collect::<Vec<_>>());
    let places: HashMap<_, _> = lines.iter().enumerate().map(|(at, line)| (identity(line), at)).collect();
    let pairs = compare(&old, &new, |old, among| {
        places.get(&identity(&earlier[old])).copied().filter(|at| among.contains(at))
    });
    let number_of = |line: &Line| line.binding.as_ref().and_then(|binding| binding.number);
    let marked = pairs.into_iter().map(|pair| {
        let (new, change) = match pair {
            Pair::Removed { old, .. } => {
                return Line { change: Some(Change::Removed), binding: None, ..earlier[old].clone() };
            }
            // A control that looks the same, but now means something else, has a new ref to show.
            Pair::Same { old, new } => {
                let before = number_of(&earlier[old]).filter(|_| has_lasting_refs);
                (new, (before.is_some() && before != number_of(&lines[new])).then_some(Change::Changed))
            }
            Pair::Changed { new, .. } => (new, Some(Change::Changed)),
            Pair::Added { new } => (new, Some(Change::Added)),
        };
        Line { change, ..std::mem::take(&mut lines[new]) }
    });
    marked.collect()
}
