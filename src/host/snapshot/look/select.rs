//! Chooses the entries of a look.

use std::ops::Range;

use super::super::choice::search::{joined_names, search};
use super::super::outline::Line;
use super::super::quoting::quote;
use super::memory::{Comparison, Status};
use super::rows::Row;
use crate::error::Result;
use crate::pattern::Pattern;

const LEAST_REFS_OF_A_BAR: usize = 5;
const MOST_REMOVED_LISTED: usize = 3;
const LONGEST_REMOVED: usize = 60;
const LONGEST_NEIGHBOUR: usize = 30;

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
    /// One line for a menu or a bar.
    Bar {
        rows: Range<usize>,
        sign: &'static str,
        label: &'static str,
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

    /// Those whose words it prints.
    pub fn printed_rows(&self) -> Range<usize> {
        match self {
            Self::Bar { rows, .. } => rows.clone(),
            _ => self.row().map_or(0..0, |index| index..index + 1),
        }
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

/// A look that goes on need not repeat the headings that were shown, over parts that stay folded.
pub fn without_idle_headings(
    entries: Vec<Entry>,
    statuses: &[Status],
    rows: &[Row],
    lines: &[Line],
) -> Vec<Entry> {
    let document_of = |row: usize| lines[rows[row].lines.start].document;
    let mut kept: Vec<Entry> = Vec::new();
    for entry in entries {
        if let (Entry::Fold(next), [.., Entry::Fold(before), Entry::Heading(heading)]) =
            (&entry, &mut kept[..])
            && statuses[*heading] == Status::Known
            && statuses[next.clone()].iter().all(|status| *status == Status::Unseen)
            && document_of(before.start) == document_of(next.start)
        {
            before.end = next.end;
            kept.pop();
        } else {
            kept.push(entry);
        }
    }
    kept
}

/// The rows that match, with their heading, their table's first row, and the value that follows a label.
pub fn matches(rows: &[Row], lines: &[Line], pattern: &Pattern) -> Result<Vec<bool>> {
    let hits = search(rows.iter().map(|row| &lines[row.lines.clone()]), pattern)?;
    let mut marked = vec![false; rows.len()];
    for (index, row) in rows.iter().enumerate().filter(|&(index, _)| hits[index]) {
        let own = &lines[row.lines.clone()];
        let is_header = |&first: &usize| super::rows::is_header(&lines[rows[first].lines.clone()]);
        let is_label = row.list.is_none()
            && row.lines.len() < 3
            && joined_names(own).len() <= 40
            && !own.iter().any(|line| line.node.actionable);
        let value = Some(index + 1).filter(|&next| is_label && next < rows.len());
        for shown in [Some(index), row.section, row.list.map(|(first, _)| first).filter(is_header), value]
            .into_iter()
            .flatten()
        {
            marked[shown] = true;
        }
    }
    Ok(marked)
}

pub fn marked(marks: &[bool]) -> Vec<Entry> {
    (0..marks.len()).filter(|&index| marks[index]).map(Entry::plain).collect()
}
