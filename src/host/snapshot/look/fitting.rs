//! What a look's budget keeps first.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::super::choice::budget::{Budget, Part};
use super::super::outline::Line;
use super::LookRequest;
use super::bars::editor_toolbars;
use super::rows::Row;
use super::select::Entry;

/// Of a long list, this many rows come before whatever follows it.
const NEAR_ROWS: usize = 12;
/// Where the caller names no budget, a look takes what is in view and this much more, but at least the second.
const TOKENS_BEYOND_VIEW: f64 = 180.0;
const LEAST_BUDGET: f64 = 600.0;
const FEWEST_FOLDED: usize = 10;
const HEADINGS_SHARE: f64 = 0.2;
const FOLD_TOKENS: f64 = 9.0;
const MOST_OUTCOME_TOKENS: f64 = 600.0;
/// Less is not worth the turn that a short look may cost.
const LEAST_SAVED_TOKENS: f64 = 27.0;
const MOST_MENTIONED: usize = 5;
const MOST_PROOF_TOKENS: f64 = 150.0;

pub struct Fitting<'a> {
    pub rows: &'a [Row],
    pub lines: &'a [Line],
    pub budget: f64,
    /// What is far out of view is folded even where there is room.
    pub is_sparing: bool,
    /// One line stands for all that it leaves out.
    pub is_short: bool,
    pub has_saved: bool,
    pub request: &'a LookRequest,
}

impl Fitting<'_> {
    /// The rows of each list that come after those which a look shows of it, unless they are only a few.
    fn far_ends(&self, entries: &[Entry]) -> HashSet<usize> {
        let rows = self.rows;
        let mut lists: HashMap<usize, Vec<usize>> = HashMap::new();
        for index in entries.iter().filter_map(Entry::row) {
            if let Some((first, _)) = rows[index].list {
                lists.entry(first).or_default().push(index);
            }
        }
        let is_due = |row: &Row| {
            let has_value =
                |line: &Line| matches!(line.node.role.as_str(), "textbox" | "combobox" | "spinbutton");
            row.in_view
                && (self.request.goes_on()
                    || row.landmark.is_some()
                    || self.lines[row.lines.clone()].iter().any(has_value))
        };
        let far = lists.into_values().map(|shown| {
            let start = shown.iter().position(|&index| rows[index].in_view).unwrap_or(0);
            // With the row of the headers.
            let near = start..=start + NEAR_ROWS - usize::from(!rows[shown[start]].in_view);
            let is_far = |&(at, index): &(usize, usize)| !is_due(&rows[index]) && !near.contains(&at);
            shown.into_iter().enumerate().filter(is_far).map(|(_, index)| index).collect::<Vec<_>>()
        });
        far.filter(|far| far.len() > FEWEST_FOLDED).flatten().collect()
    }

    /// The fewest rows that have all the mentions between them, and then others that have one.
    fn mentioned(&self, entries: &[Entry]) -> (Vec<usize>, Vec<usize>) {
        let content =
            entries.iter().filter_map(Entry::row).filter(|&index| self.rows[index].landmark.is_none());
        let mut rows: Vec<_> = content
            .map(|index| (index, self.request.mentions_in(&self.rows[index].text)))
            .filter(|(_, mentions)| !mentions.is_empty())
            .collect();
        rows.sort_by_key(|(_, mentions)| Reverse(mentions.len()));
        let (mut first, mut others, mut told) = (Vec::new(), Vec::new(), HashSet::new());
        for (index, mentions) in rows {
            let is_news = !mentions.iter().all(|mention| told.contains(mention));
            told.extend(mentions);
            if is_news { &mut first } else { &mut others }.push(index);
        }
        first.truncate(MOST_MENTIONED);
        others.truncate(MOST_MENTIONED - first.len());
        (first, others)
    }

    /// Messages come first, then other news and what is in view, then the headings, and the far end of a list last.
    pub fn fit(&self, entries: Vec<Entry>, cost_of: impl Fn(&Entry) -> f64) -> Vec<Entry> {
        let Self { rows, lines, .. } = *self;
        let (proofs, others) = self.mentioned(&entries);
        let mentioned = [&proofs[..], &others].concat();
        let mut left_out = HashSet::new();
        if self.is_sparing {
            let is_shown_whole = |index: &usize| {
                entries
                    .iter()
                    .any(|one| matches!(one, Entry::Row { index: own, sign: "" | "+ " } if own == index))
            };
            left_out = self.far_ends(&entries);
            left_out.extend(editor_toolbars(rows, lines).into_iter().filter(is_shown_whole));
            let is_menu = |index: &usize| rows[*index].landmark.is_some() && self.request.has_answer();
            left_out.extend(entries.iter().filter_map(Entry::row).filter(is_menu));
            left_out.retain(|index| !mentioned.contains(index) && !rows[*index].tells_outcome);
        }
        let is_due = |entry: &&Entry| match entry {
            Entry::Row { index, sign } => {
                !left_out.contains(index) && (rows[*index].in_view || !sign.is_empty())
            }
            _ => true,
        };
        let due = || entries.iter().filter(is_due).take(1000).map(&cost_of).sum::<f64>();
        let budget = if self.is_sparing {
            (due() + TOKENS_BEYOND_VIEW).max(LEAST_BUDGET).min(self.budget)
        } else {
            self.budget
        };
        // However short a look is, it has all that the page says of an outcome.
        let is_outcome = |entry: &&Entry| entry.row().is_some_and(|index| rows[index].tells_outcome);
        let outcomes: f64 = entries.iter().filter(is_outcome).map(&cost_of).sum();
        // And after a save, what it has of the values: without them, the next command would be a look.
        let is_proof = |entry: &&Entry| {
            self.has_saved && !is_outcome(entry) && entry.row().is_some_and(|index| proofs.contains(&index))
        };
        let proof: f64 = entries.iter().filter(is_proof).map(&cost_of).sum();
        let needed = outcomes.min(MOST_OUTCOME_TOKENS) + proof.min(MOST_PROOF_TOKENS);
        let budget = if self.is_short { budget.max(needed) } else { budget };
        // A long form is of little use without the name of its Save.
        let has_button = |&index: &usize| {
            let row = &rows[index];
            let is_worded = |line: &Line| line.node.role == "button" && !line.node.name.is_empty();
            row.has_field && row.landmark.is_none() && lines[row.lines.clone()].iter().any(is_worded)
        };
        let last_button = entries.iter().filter_map(Entry::row).rfind(has_button);
        let mut headings_cost = 0.0;
        let mut rank = |entry: &Entry| {
            let Entry::Row { index, sign } = entry else { return if self.is_short { 4 } else { 0 } };
            let row = &rows[*index];
            let is_far = row.list.is_some_and(|(_, distance)| distance >= NEAR_ROWS);
            if row.is_heading && headings_cost < budget * HEADINGS_SHARE && !row.in_view {
                headings_cost += cost_of(entry) + FOLD_TOKENS;
                return 6;
            }
            match (sign.is_empty(), row.in_view, row.landmark) {
                _ if row.is_covered => 11,
                _ if row.tells_outcome => 1,
                _ if proofs.contains(index) => 2,
                _ if others.contains(index) => 3,
                (false, ..) => 3 + u8::from(is_far && !row.in_view) * 2,
                (true, true, None) => 4,
                (true, true, Some(_)) => 7,
                (true, false, None) if last_button == Some(*index) => 6,
                (true, false, None) if !is_far => 9 - u8::from(row.has_field),
                (true, false, _) => 10,
            }
        };
        let mut order: Vec<_> = (0..entries.len()).collect();
        order.sort_by_cached_key(|&at| rank(&entries[at]));
        let part_of = |index: usize| Part {
            parent: None,
            document: lines[rows[index].lines.start].document,
            is_left_out: rows[index].unread > 0 || left_out.contains(&index),
        };
        let parts: Vec<_> =
            entries.iter().map(|entry| entry.row().map(part_of).unwrap_or_default()).collect();
        let folds = Budget { tokens: budget, fold_tokens: if self.is_short { 0.0 } else { FOLD_TOKENS } }
            .folds(&parts, &order, |at| cost_of(&entries[at]));
        if self.is_short {
            let folded = folds.iter().flat_map(|fold| &entries[fold.clone()]);
            let is_worth_it = folded.take(100).map(&cost_of).sum::<f64>() > LEAST_SAVED_TOKENS;
            return if is_worth_it { with_one_fold(entries, &folds, rows) } else { entries };
        }
        let mut folds = folds.iter().peekable();
        let mut fitted: Vec<Entry> = Vec::new();
        for (at, entry) in entries.into_iter().enumerate() {
            folds.next_if(|fold| fold.end <= at);
            let fold = folds.peek().filter(|fold| fold.contains(&at));
            match (entry.row().zip(fold), fitted.last_mut()) {
                (Some((index, fold)), Some(Entry::Fold(folded))) if at > fold.start => folded.end = index + 1,
                (Some((index, _)), _) => fitted.push(Entry::Fold(index..index + 1)),
                (None, _) => fitted.push(entry),
            }
        }
        fitted
    }
}

fn with_one_fold(entries: Vec<Entry>, folds: &[Range<usize>], rows: &[Row]) -> Vec<Entry> {
    let (folded, kept): (Vec<_>, Vec<_>) =
        entries.into_iter().enumerate().partition(|(at, _)| folds.iter().any(|fold| fold.contains(at)));
    let count: usize =
        folded.iter().map(|(_, entry)| entry.row().map_or(1, |index| rows[index].unread.max(1))).sum();
    let ending = if count == 1 { "" } else { "s" };
    let note = Entry::Note(format!("[{count} more line{ending}: look shows them]"));
    kept.into_iter().map(|(_, entry)| entry).chain([note]).collect()
}
