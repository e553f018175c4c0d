//! Chooses the entries of a look, and folds those that do not fit its budget.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use super::super::outline::Line;
use super::super::quoting::quote;
use super::memory::{Comparison, Status};
use super::rows::Row;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::tokens::largest_fitting;

/// Of a long list, this many rows come before whatever follows it.
const NEAR_ROWS: usize = 12;
/// Where the caller names no budget, a look takes what is in view and this much more, but at least the second.
const TOKENS_BEYOND_VIEW: f64 = 180.0;
const LEAST_BUDGET: f64 = 600.0;
const FEWEST_FOLDED: usize = 10;
const LEAST_REFS_OF_A_BAR: usize = 5;
const HEADINGS_SHARE: f64 = 0.2;
const FOLD_TOKENS: f64 = 9.0;
const MOST_REMOVED_LISTED: usize = 3;
const LONGEST_REMOVED: usize = 60;
const LONGEST_NEIGHBOUR: usize = 30;
const SEARCH_TIME: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub enum Entry {
    Row {
        index: usize,
        sign: &'static str,
    },
    /// The heading in a row, without the controls beside it.
    Heading(usize),
    /// Only these lines of a row, which has no other news.
    Excerpt {
        index: usize,
        controls: Vec<usize>,
    },
    /// One line for rows that have changed alike.
    Rows {
        rows: Range<usize>,
        text: String,
    },
    Fold(Range<usize>),
    Note(String),
}

impl Entry {
    fn plain(index: usize) -> Self {
        Self::Row { index, sign: "" }
    }

    pub fn row(&self) -> Option<usize> {
        if let Self::Row { index, .. } | Self::Excerpt { index, .. } = self { Some(*index) } else { None }
    }
}

pub fn everything(rows: &[Row]) -> Vec<Entry> {
    (0..rows.len()).map(Entry::plain).collect()
}

pub fn unknown(statuses: &[Status]) -> Vec<Entry> {
    (0..statuses.len()).filter(|&index| statuses[index] != Status::Known).map(Entry::plain).collect()
}

/// Another page, less the menus and bars that it shares with the last. Equal lines of its content are its own facts.
pub fn new_page(rows: &[Row], lines: &[Line], statuses: &[Status]) -> Vec<Entry> {
    let refs_in = |row: &Row| lines[row.lines.clone()].iter().filter(|line| line.binding.is_some()).count();
    let is_title = |row: &Row| {
        row.is_heading || lines[row.lines.clone()].iter().any(|line| line.node.role == "DisclosureTriangle")
    };
    let mut entries = Vec::new();
    let mut as_before = 0;
    let indexes: Vec<_> = (0..rows.len()).collect();
    let is_known = |index: usize| statuses[index] == Status::Known;
    let has_known_menu = indexes.iter().any(|&index| is_known(index) && rows[index].landmark.is_some());
    for run in indexes.chunk_by(|&one, &next| {
        is_known(one) == is_known(next) && rows[one].landmark.is_some() == rows[next].landmark.is_some()
    }) {
        let first = &rows[run[0]];
        let with_refs = run.iter().filter(|&&index| refs_in(&rows[index]) > 0).count();
        let is_bar = run.len() >= 3 && with_refs * 3 >= run.len() * 2
            || run
                .iter()
                .all(|&index| rows[index].list.is_none() && refs_in(&rows[index]) >= LEAST_REFS_OF_A_BAR);
        match first.landmark {
            Some(_) if is_known(run[0]) => {
                let last = run[run.len() - 1];
                let goes_on = rows.get(last + 1).is_some_and(|next| next.landmark == first.landmark);
                if goes_on && is_title(&rows[last]) {
                    as_before = 0;
                    entries.push(Entry::plain(last));
                }
            }
            // The end of a menu that was out of view before is no news.
            Some(_)
                if run.iter().all(|&index| statuses[index] == Status::Unseen && !rows[index].in_view)
                    && has_known_menu => {}
            None if is_known(run[0]) && is_bar => {
                entries.truncate(entries.len() - usize::from(as_before > 0));
                as_before += run.len();
                let ending = if as_before == 1 { "" } else { "s" };
                entries.push(Entry::Note(format!("[{as_before} line{ending} as before]")));
            }
            _ => {
                as_before = 0;
                entries.extend(run.iter().copied().map(Entry::plain));
            }
        }
    }
    entries
}

pub fn start_of(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// What has changed on the same page, each part under its heading. With `adds_unseen`, also what was left out before.
pub fn changes(rows: &[Row], comparison: &Comparison, adds_unseen: bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut told_section = None;
    let has_other_sections = rows.iter().filter(|row| row.is_heading).nth(1).is_some();
    let gone: Vec<_> =
        comparison.removed.iter().filter(|(_, shown)| !shown.is_message && !shown.text.is_empty()).collect();
    let mut gone = gone.chunk_by(|one, next| one.0 == next.0).peekable();
    #[allow(clippy::needless_range_loop, reason = "lines may have gone after the last row")]
    for index in 0..=rows.len() {
        while let Some(run) = gone.next_if(|run| run[0].0 <= index) {
            if run.len() > MOST_REMOVED_LISTED {
                entries.push(Entry::Note(format!(
                    "- {} lines, from {}",
                    run.len(),
                    start_of(&run[0].1.text, LONGEST_REMOVED)
                )));
            } else {
                entries.extend(
                    run.iter().map(|(_, shown)| {
                        Entry::Note(format!("- {}", start_of(&shown.text, LONGEST_REMOVED)))
                    }),
                );
            }
        }
        let sign = match comparison.statuses.get(index) {
            Some(Status::Added | Status::Moved) => "+ ",
            Some(Status::Changed) => "~ ",
            Some(Status::Unseen) if adds_unseen => "",
            _ => continue,
        };
        let section = if rows[index].is_heading { Some(index) } else { rows[index].section };
        if let Some(heading) = section.filter(|&heading| {
            told_section.replace(heading) != Some(heading) && heading != index && has_other_sections
        }) {
            entries.push(Entry::Heading(heading));
        }
        let follows_its_neighbour = matches!(
            entries.last(),
            Some(Entry::Row { index: last, .. } | Entry::Heading(last)) if last + 1 == index
        );
        if comparison.statuses[index] == Status::Moved && !follows_its_neighbour {
            let neighbour =
                index.checked_sub(1).map(|before| quote(&start_of(&rows[before].text, LONGEST_NEIGHBOUR)));
            entries.push(Entry::Note(
                neighbour.map_or("[now first]".into(), |text| format!("[now after {text}]")),
            ));
        }
        entries.push(Entry::Row { index, sign });
    }
    entries
}

/// The rows that match, with their heading, their table's first row, and the value that follows a label.
pub fn matches(rows: &[Row], lines: &[Line], pattern: &Pattern) -> Result<Vec<Entry>> {
    let began = Instant::now();
    let mut marked = vec![false; rows.len()];
    for (index, row) in rows.iter().enumerate() {
        let nodes = || lines[row.lines.clone()].iter().map(|line| &line.node);
        let joined = nodes()
            .map(|node| node.name.as_str())
            .filter(|name| !name.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let others = nodes().flat_map(|node| {
            [&node.name].into_iter().chain(&node.value).chain(&node.url).chain(&node.options)
        });
        if began.elapsed() > SEARCH_TIME {
            return Err(pattern.too_slow());
        }
        if ![&joined]
            .into_iter()
            .chain(others)
            .try_fold(false, |found, text| Ok(found || pattern.matches(text)?))?
        {
            continue;
        }
        let is_header = |&first: &usize| {
            lines[rows[first].lines.clone()].iter().any(|line| line.node.role == "columnheader")
        };
        let is_label = row.list.is_none()
            && row.lines.len() < 3
            && joined.len() <= 40
            && !nodes().any(|node| node.actionable);
        let value = Some(index + 1).filter(|&next| is_label && next < rows.len());
        for shown in [Some(index), row.section, row.list.map(|(first, _)| first).filter(is_header), value]
            .into_iter()
            .flatten()
        {
            marked[shown] = true;
        }
    }
    Ok((0..rows.len()).filter(|&index| marked[index]).map(Entry::plain).collect())
}

/// The rows of each list that come after those which a look shows of it, unless they are only a few.
fn far_ends(entries: &[Entry], rows: &[Row]) -> HashSet<usize> {
    let mut lists: HashMap<usize, Vec<usize>> = HashMap::new();
    for index in entries.iter().filter_map(Entry::row) {
        if let Some((first, _)) = rows[index].list {
            lists.entry(first).or_default().push(index);
        }
    }
    let far = lists.into_values().map(|shown| {
        let start = shown.iter().position(|&index| rows[index].in_view).unwrap_or(0);
        let is_far =
            |&(at, index): &(usize, usize)| !rows[index].in_view && !(start..start + NEAR_ROWS).contains(&at);
        shown.into_iter().enumerate().filter(is_far).map(|(_, index)| index).collect::<Vec<_>>()
    });
    far.filter(|far| far.len() > FEWEST_FOLDED).flatten().collect()
}

/// News comes first, then what is in view, then the headings, and the far end of a list last.
/// With `is_sparing`, what is far out of view is folded even where there is room.
pub fn fit(
    entries: Vec<Entry>,
    rows: &[Row],
    cost_of: impl Fn(&Entry) -> f64,
    budget: f64,
    is_sparing: bool,
) -> Vec<Entry> {
    let far = if is_sparing { far_ends(&entries, rows) } else { HashSet::new() };
    let mut headings_cost = 0.0;
    let is_due = |entry: &&Entry| !matches!(entry, Entry::Row { index, sign: "" } if !rows[*index].in_view);
    let due = || entries.iter().filter(is_due).take(1000).map(&cost_of).sum::<f64>();
    let budget = if is_sparing { (due() + TOKENS_BEYOND_VIEW).max(LEAST_BUDGET).min(budget) } else { budget };
    let mut rank = |entry: &Entry| {
        let Entry::Row { index, sign } = entry else { return 0 };
        let row = &rows[*index];
        let is_far = row.list.is_some_and(|(_, distance)| distance >= NEAR_ROWS);
        if row.is_heading && headings_cost < budget * HEADINGS_SHARE && !row.in_view {
            headings_cost += cost_of(entry) + FOLD_TOKENS;
            return 4;
        }
        match (sign.is_empty(), row.in_view, row.landmark) {
            _ if row.is_covered => 9,
            (false, ..) => 1 + u8::from(is_far && !row.in_view) * 2,
            (true, true, None) => 2,
            (true, true, Some(_)) => 5,
            (true, false, None) if !is_far => 7 - u8::from(row.has_field),
            (true, false, _) => 8,
        }
    };
    let is_read = |(_, entry): &(usize, &Entry)| {
        entry.row().is_none_or(|index| rows[index].unread == 0 && !far.contains(&index))
    };
    let mut order: Vec<_> =
        entries.iter().enumerate().filter(is_read).map(|(at, entry)| (at, rank(entry))).collect();
    order.sort_by_key(|&(_, rank)| rank);
    // Only as many entries are measured as could fit.
    let mut spent = vec![0.0];
    while let Some(&(next, _)) = order.get(spent.len() - 1).filter(|_| spent[spent.len() - 1] <= budget) {
        spent.push(spent[spent.len() - 1] + cost_of(&entries[next]));
    }
    let keeping = |count: usize| {
        let mut kept = vec![false; entries.len()];
        order[..count].iter().for_each(|&(index, _)| kept[index] = true);
        kept
    };
    let fits = |count: usize| {
        let folds: f64 =
            keeping(count).chunk_by(|one, next| one == next).filter(|run| !run[0]).map(|_| FOLD_TOKENS).sum();
        spent[count] + folds <= budget
    };
    let most = spent.len() - 1;
    let mut kept = keeping(if fits(most) { most } else { largest_fitting(most, fits).max(1) });
    // A short line alone costs less than its fold.
    for at in 1..kept.len().saturating_sub(1) {
        let is_read = entries[at].row().is_some_and(|index| rows[index].unread == 0);
        kept[at] |= !kept[at]
            && kept[at - 1]
            && kept[at + 1]
            && is_read
            && cost_of(&entries[at]) <= FOLD_TOKENS * 1.5;
    }
    let mut fitted: Vec<Entry> = Vec::new();
    for (entry, is_kept) in entries.into_iter().zip(kept) {
        match (entry.row().filter(|_| !is_kept), fitted.last_mut()) {
            (Some(index), Some(Entry::Fold(folded))) => folded.end = index + 1,
            (Some(index), _) => fitted.push(Entry::Fold(index..index + 1)),
            (None, _) => fitted.push(entry),
        }
    }
    fitted
}
