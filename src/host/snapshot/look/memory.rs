//! What a tab's looks have shown, and how a page differs from that.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::super::document::Document;
use super::super::outline::Line;
use super::rows::Row;

/// After this the comparison is still right, but may show more than it needs to.
const SEARCH_TIME: Duration = Duration::from_millis(300);
const MOST_GLIMPSED: usize = 2000;

#[derive(Clone)]
pub struct SeenRow {
    key: u64,
    /// `None` for a row that was on the page, but that no look has returned.
    shown: Option<Shown>,
}

#[derive(Clone)]
pub struct Shown {
    pub text: String,
    pub is_message: bool,
    pub refs: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The agent has seen it as it is.
    Known,
    /// It was there at the last look, which left it out.
    Unseen,
    Added,
    /// It was on the page before, at another place.
    Moved,
    Changed,
}

pub struct Comparison {
    pub statuses: Vec<Status>,
    /// What has gone, by the row before which it stood.
    pub removed: Vec<(usize, Shown)>,
    /// What each changed row was.
    pub former: HashMap<usize, Shown>,
}

#[derive(Default)]
pub struct LookMemory {
    pub identity: String,
    /// The address that a look has named last, and that of the last whole look.
    pub url: String,
    pub whole_url: String,
    /// Whether the last look has left parts of the page unread.
    pub has_unread: bool,
    page: Option<Vec<SeenRow>>,
    modal: Option<Vec<SeenRow>>,
    /// The rows that a search or a look at a part has returned since the last whole look.
    glimpsed: Vec<SeenRow>,
    /// The top document's refs that looks have shown, by what they mean.
    refs: HashMap<String, i64>,
}

fn refs_in(lines: &[Line]) -> Vec<i64> {
    lines.iter().filter_map(|line| line.binding.as_ref()).map(|binding| binding.number.unwrap_or(0)).collect()
}

impl SeenRow {
    pub fn of(row: &Row, lines: &[Line], is_shown: bool) -> Self {
        let shown = || Shown {
            text: row.text.clone(),
            is_message: row.is_message,
            refs: refs_in(&lines[row.lines.clone()]),
        };
        Self { key: row.key, shown: is_shown.then(shown) }
    }

    /// A row whose refs are others has to be shown again.
    fn shows(&self, row: &Row, lines: &[Line]) -> bool {
        self.key == row.key
            && self.shown.as_ref().is_some_and(|shown| shown.refs == refs_in(&lines[row.lines.clone()]))
    }
}

impl Shown {
    /// A row's first part may be only a checkbox, or a customer that many rows share.
    fn shares_most_with(&self, row: &Row) -> bool {
        let parts: Vec<_> = self.text.split(['·', '|']).collect();
        self.refs.is_empty()
            || parts.iter().filter(|part| !row.text.contains(*part)).count() <= 1 && parts.len() > 2
    }

    /// Whether `row` is this one with another state, value or count.
    fn has_become(&self, row: &Row, lines: &[Line]) -> bool {
        let letters = |text: &str| text.chars().filter(|sign| !sign.is_ascii_digit()).collect::<String>();
        let head = |text: &str| {
            text.split(['·', '|', ':'])
                .next()
                .map(str::to_owned)
                .filter(|head| head.len() > 2 && head.len() < text.len())
        };
        refs_in(&lines[row.lines.clone()]).iter().any(|number| self.refs.contains(number))
            || self.refs.is_empty() && letters(&self.text) == letters(&row.text)
            || head(&self.text).is_some() && head(&self.text) == head(&row.text) && self.shares_most_with(row)
    }
}

impl LookMemory {
    /// In a new document, gives each control the number that a look has shown for its meaning.
    pub fn carry_refs(&self, top: &Document, lines: &mut [Line]) {
        let origin = |url: &str| url.split('/').take(3).collect::<String>();
        if top.identity == self.identity
            || origin(&top.url) != origin(&self.url)
            || !top.url.starts_with("http")
        {
            return;
        }
        for Line { node, binding, .. } in lines.iter_mut().filter(|line| line.document == 0) {
            if let Some(binding) = binding.as_mut().filter(|binding| binding.number.is_none()) {
                binding.number = node.meaning.as_ref().and_then(|meaning| self.refs.get(meaning)).copied();
            }
        }
    }

    /// How many rows were read at the last look, and have not been shown.
    pub fn unshown_rows(&self) -> usize {
        self.page.iter().flatten().filter(|row| row.shown.is_none()).count()
    }

    pub fn has_modal(&self) -> bool {
        self.modal.is_some()
    }

    pub fn has_seen(&self, is_modal: bool) -> bool {
        (if is_modal { &self.modal } else { &self.page }).is_some()
    }

    /// For a part of the page, which has no place in the whole.
    pub fn statuses_of_part(&self, rows: &[Row], lines: &[Line]) -> Vec<Status> {
        let seen = by_key(self.page.iter().chain(&self.modal).flatten().chain(&self.glimpsed));
        rows.iter()
            .map(|row| if is_among(&seen, row, lines) { Status::Known } else { Status::Unseen })
            .collect()
    }

    pub fn compare(&self, rows: &[Row], lines: &[Line], is_modal: bool) -> Comparison {
        let earlier = (if is_modal { &self.modal } else { &self.page }).as_deref().unwrap_or_default();
        let glimpsed = by_key(self.glimpsed.iter());
        let old_keys: Vec<_> = earlier.iter().map(|row| row.key).collect();
        let new_keys: Vec<_> = rows.iter().map(|row| row.key).collect();
        let mut surplus: HashMap<u64, isize> = HashMap::new();
        for key in &old_keys {
            *surplus.entry(*key).or_default() += 1;
        }
        for key in &new_keys {
            *surplus.entry(*key).or_default() -= 1;
        }
        let mut comparison = Comparison {
            statuses: vec![Status::Added; rows.len()],
            removed: Vec::new(),
            former: HashMap::new(),
        };
        let edits = capture_diff_slices_deadline(
            Algorithm::Patience,
            &old_keys,
            &new_keys,
            Some(Instant::now() + SEARCH_TIME),
        );
        for (tag, old, new) in edits.iter().map(similar::DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                for (before, index) in earlier[old].iter().zip(new) {
                    comparison.statuses[index] = match before.shown {
                        _ if before.shows(&rows[index], lines) => Status::Known,
                        Some(_) => Status::Changed,
                        None => Status::Unseen,
                    };
                    if comparison.statuses[index] == Status::Changed {
                        comparison.former.extend(before.shown.clone().map(|shown| (index, shown)));
                    }
                }
                continue;
            }
            let mut successors = new.clone();
            // A row that has only moved is shown at its new place.
            for gone in
                earlier[old].iter().filter(|row| surplus[&row.key] > 0).filter_map(|row| row.shown.as_ref())
            {
                match successors.clone().take(4).find(|&index| gone.has_become(&rows[index], lines)) {
                    Some(index) => {
                        comparison.statuses[index] = Status::Changed;
                        comparison.former.insert(index, gone.clone());
                        successors.start = index + 1;
                    }
                    None => comparison.removed.push((successors.start, gone.clone())),
                }
            }
        }
        // Among rows that have moved, one that seems to have stayed may now belong to another label.
        let has_moved = |index: usize| {
            comparison.statuses.get(index) == Some(&Status::Added) && surplus[&rows[index].key] >= 0
        };
        let strays: Vec<_> = (edits.iter().map(similar::DiffOp::as_tag_tuple))
            .filter(|(tag, _, new)| *tag == DiffTag::Equal && new.len() == 1)
            .map(|(_, _, new)| new.start)
            .filter(|&index| comparison.statuses[index] == Status::Known)
            .filter(|&index| index.checked_sub(1).is_some_and(has_moved) || has_moved(index + 1))
            .collect();
        for index in strays {
            comparison.statuses[index] = Status::Added;
        }
        for (row, status) in rows.iter().zip(&mut comparison.statuses) {
            let has_moved = *status != Status::Unseen && surplus[&row.key] >= 0;
            if is_among(&glimpsed, row, lines) && (!has_moved || row.is_newly_read) {
                *status = Status::Known;
            } else if row.is_newly_read {
                *status = Status::Unseen;
            } else if has_moved && *status == Status::Added {
                *status = Status::Moved;
            }
        }
        if !is_modal {
            self.add_vanished_glimpses(&surplus, rows, &mut comparison);
        }
        comparison
    }

    /// What only a search has shown may have come and gone between two whole looks.
    fn add_vanished_glimpses(
        &self,
        known_keys: &HashMap<u64, isize>,
        rows: &[Row],
        comparison: &mut Comparison,
    ) {
        let mut told = HashSet::new();
        let vanished = self
            .glimpsed
            .iter()
            .filter(|row| !self.has_modal() && !known_keys.contains_key(&row.key) && told.insert(row.key));
        comparison.removed.extend(vanished.filter_map(|row| Some((rows.len(), row.shown.clone()?))));
    }

    pub fn keep_whole(&mut self, seen: Vec<SeenRow>, is_modal: bool) {
        self.glimpsed.clear();
        if is_modal {
            self.modal = Some(seen);
        } else {
            self.page = Some(seen);
            self.modal = None;
        }
    }

    pub fn keep_glimpse(&mut self, seen: impl Iterator<Item = SeenRow>) {
        self.glimpsed.extend(seen);
        self.glimpsed.drain(..self.glimpsed.len().saturating_sub(MOST_GLIMPSED));
    }

    /// `lines` are all of the page, unless `is_part`.
    pub fn keep_refs(&mut self, top: &Document, lines: &[Line], is_part: bool) {
        if !is_part || top.identity != self.identity {
            self.refs.clear();
        }
        let numbered = lines.iter().filter(|line| line.document == 0);
        self.refs.extend(
            numbered.filter_map(|line| Some((line.node.meaning.clone()?, line.binding.as_ref()?.number?))),
        );
        self.identity.clone_from(&top.identity);
    }

    pub fn forget_glimpses(&mut self) {
        self.glimpsed.clear();
    }
}

fn by_key<'a>(rows: impl Iterator<Item = &'a SeenRow>) -> HashMap<u64, Vec<&'a SeenRow>> {
    let mut index: HashMap<u64, Vec<&SeenRow>> = HashMap::new();
    rows.filter(|row| row.shown.is_some()).for_each(|row| index.entry(row.key).or_default().push(row));
    index
}

fn is_among(seen: &HashMap<u64, Vec<&SeenRow>>, row: &Row, lines: &[Line]) -> bool {
    seen.get(&row.key).is_some_and(|same| same.iter().any(|before| before.shows(row, lines)))
}
