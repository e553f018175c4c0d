//! What a tab's looks have shown, and how a page differs from that.

use std::collections::{HashMap, HashSet};

use super::super::choice::compare::{Pair, compare};
use super::super::document::Document;
use super::super::outline::Line;
use super::rows::Row;

const MOST_GLIMPSED: usize = 2000;
const FEWEST_RENUMBERED: usize = 4;

#[derive(Clone)]
pub struct SeenRow {
    key: u64,
    /// `None` for a row that was on the page, but that no look has returned.
    shown: Option<Shown>,
    was_in_view: bool,
}

#[derive(Clone)]
pub struct Shown {
    pub text: String,
    pub is_message: bool,
    /// Those that were printed.
    pub refs: Vec<i64>,
    /// The name of each control.
    controls: Vec<String>,
    /// Some were given by their names alone.
    pub is_bare: bool,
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
    /// Only its refs are others, as those of many rows are.
    Renumbered,
}

pub struct Comparison {
    pub statuses: Vec<Status>,
    /// What has gone, by the row before which it stood.
    pub removed: Vec<(usize, Shown)>,
    /// What each changed row was.
    pub former: HashMap<usize, Shown>,
    /// The rows that were in view at the last look, which left them out.
    pub passed_over: Vec<usize>,
}

#[derive(Default)]
pub struct LookMemory {
    pub identity: String,
    /// The address that a look has named last, and that of the last whole look.
    pub url: String,
    pub whole_url: String,
    pub title: String,
    /// Whether the last look has left parts of the page unread.
    pub has_unread: bool,
    page: Option<Vec<SeenRow>>,
    modal: Option<Vec<SeenRow>>,
    /// The rows that a search or a look at a part has returned since the last whole look.
    glimpsed: Vec<SeenRow>,
    /// The top document's refs that looks have shown, by what they mean.
    refs: HashMap<String, i64>,
}

/// Those that stand for its controls now, printed or not.
fn refs_in(lines: &[Line]) -> Vec<i64> {
    lines
        .iter()
        .filter_map(|line| line.binding.as_ref().map_or(line.node.number, |binding| binding.number))
        .collect()
}

fn controls_in(lines: &[Line]) -> impl Iterator<Item = &String> {
    lines.iter().filter(|line| line.node.actionable && !line.node.is_minor).map(|line| &line.node.name)
}

impl SeenRow {
    pub fn of(row: &Row, lines: &[Line], is_shown: bool) -> Self {
        let own = &lines[row.lines.clone()];
        let shown = || Shown {
            text: row.text.clone(),
            is_message: row.is_message,
            refs: own.iter().filter_map(|line| line.binding.as_ref()?.number).collect(),
            controls: controls_in(own).cloned().collect(),
            is_bare: own.iter().any(|line| line.node.is_bare),
        };
        Self { key: row.key, shown: is_shown.then(shown), was_in_view: row.in_view }
    }

    /// A row has to be shown again once a ref that was printed in it has ended, or a text in it has become a control.
    fn shows(&self, row: &Row, lines: &[Line]) -> bool {
        let own = &lines[row.lines.clone()];
        let holds = |shown: &Shown| {
            let present = refs_in(own);
            shown.controls.len() == controls_in(own).count()
                && shown.refs.iter().all(|number| present.contains(number))
        };
        self.key == row.key && self.shown.as_ref().is_some_and(holds)
    }
}

impl Comparison {
    /// What a new document says of a save is news, though the last one said the same of another.
    pub fn repeat_outcomes(&mut self, rows: &[Row]) {
        for (row, status) in rows.iter().zip(&mut self.statuses) {
            if row.tells_outcome && row.landmark.is_none() && *status == Status::Known {
                *status = Status::Added;
            }
        }
    }

    /// After a redraw that has ended many refs, their rows would bury the news. Returns how many there are.
    pub fn set_aside_renumbered(&mut self, rows: &[Row]) -> usize {
        let is_renumbered = |(&index, former): (&usize, &Shown)| {
            (self.statuses[index] == Status::Changed && former.text == rows[index].text).then_some(index)
        };
        let mut renumbered: Vec<_> = self.former.iter().filter_map(is_renumbered).collect();
        if renumbered.len() < FEWEST_RENUMBERED {
            renumbered.clear();
        }
        for &index in &renumbered {
            self.statuses[index] = Status::Renumbered;
        }
        renumbered.len()
    }
}

impl Shown {
    /// A row's first part may be only a checkbox, or a customer that many rows share.
    fn shares_most_with(&self, row: &Row) -> bool {
        let parts: Vec<_> = self.text.split(['·', '|']).collect();
        self.controls.is_empty()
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
        let own = &lines[row.lines.clone()];
        refs_in(own).iter().any(|number| self.refs.contains(number))
            || self.is_bare
                && controls_in(own).filter(|name| self.controls.contains(name)).count() * 2
                    > self.controls.len()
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

    pub fn has_glimpses(&self) -> bool {
        !self.glimpsed.is_empty()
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
            passed_over: Vec::new(),
        };
        // A row that has only moved is shown at its new place.
        let gone = |old: usize| earlier[old].shown.as_ref().filter(|_| surplus[&earlier[old].key] > 0);
        let pairs = compare(&old_keys, &new_keys, |old, among| {
            let gone = gone(old)?;
            among.take(4).find(|&index| gone.has_become(&rows[index], lines))
        });
        for &pair in &pairs {
            match pair {
                Pair::Same { old, new } if earlier[old].shows(&rows[new], lines) => {
                    comparison.statuses[new] = Status::Known;
                }
                Pair::Same { old, new } | Pair::Changed { old, new } => {
                    let shown = earlier[old].shown.clone();
                    comparison.statuses[new] = if shown.is_some() { Status::Changed } else { Status::Unseen };
                    comparison
                        .passed_over
                        .extend((shown.is_none() && earlier[old].was_in_view).then_some(new));
                    comparison.former.extend(shown.map(|shown| (new, shown)));
                }
                Pair::Removed { old, before } => {
                    comparison.removed.extend(gone(old).map(|one| (before, one.clone())));
                }
                Pair::Added { .. } => {}
            }
        }
        // Among rows that have moved, one that seems to have stayed may now belong to another label.
        let has_moved = |index: usize| {
            comparison.statuses.get(index) == Some(&Status::Added) && surplus[&rows[index].key] >= 0
        };
        let is_same = |pair: &Pair| matches!(pair, Pair::Same { .. });
        let strays: Vec<_> = (pairs.chunk_by(|one, next| is_same(one) == is_same(next)))
            .filter_map(|run| if let [Pair::Same { new, .. }] = run { Some(*new) } else { None })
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
