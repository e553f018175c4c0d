//! Shortens the news: of a long bar only the controls that have changed, and of many rows their one change.

use std::collections::HashMap;

use super::super::document::Node;
use super::super::outline::Line;
use super::super::quoting::quote;
use super::memory::Shown;
use super::rows::{Row, Style, write};
use super::select::{Entry, start_of};

const FEWEST_CONTROLS_OF_A_BAR: usize = 4;
const FEWEST_ALIKE: usize = 4;
const LONGEST_EDGE: usize = 50;

fn parts_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(['·', '|']).map(str::trim)
}

/// The controls of a row that say something else, or have another ref. `None` if more than that has changed.
fn changed_controls(row: &Row, lines: &[Line], former: &Shown) -> Option<Vec<usize>> {
    let (before, now): (Vec<_>, Vec<_>) = (parts_of(&former.text).collect(), parts_of(&row.text).collect());
    let text_of = |at: usize| write(&lines[at..=at], Style::default());
    let has_changed = |&at: &usize| {
        let has_new_ref = !former.is_bare
            && (lines[at].binding.as_ref())
                .is_some_and(|one| !one.number.is_some_and(|number| former.refs.contains(&number)));
        lines[at].node.actionable
            && (has_new_ref || now.contains(&&*text_of(at)) && !before.contains(&&*text_of(at)))
    };
    let changed: Vec<_> = row.lines.clone().filter(has_changed).collect();
    let texts: Vec<_> = changed.iter().map(|&at| text_of(at)).collect();
    let is_told = |(old, new): (&&str, &&str)| old == new || texts.iter().any(|text| text == new);
    (before.len() == now.len() && !changed.is_empty() && before.iter().zip(&now).all(is_told))
        .then_some(changed)
}

pub fn shorten(
    entries: Vec<Entry>,
    rows: &[Row],
    lines: &[Line],
    former: &HashMap<usize, Shown>,
) -> Vec<Entry> {
    let changes_in = |entry: &Entry| {
        let index = entry.row()?;
        changed_controls(&rows[index], lines, former.get(&index)?).map(|changed| (index, changed))
    };
    // Of a row that keeps its ref, and whose list says once what each row has.
    let shared_change = |entry: &Entry| {
        let (index, changed) = changes_in(entry)?;
        let keeps_refs = changed.iter().all(|&at| lines[at].node.is_shared);
        let nodes = changed.iter().map(|&at| Node { is_shared: false, ..lines[at].node.clone() });
        let texts: Vec<_> =
            nodes.map(|node| write(&[Line { node, ..Line::default() }], Style::default())).collect();
        rows[index].shortened.filter(|_| keeps_refs).map(|list| (list, texts.join(" · ")))
    };
    let marked: Vec<_> = entries.into_iter().map(|entry| (shared_change(&entry), entry)).collect();
    let follows = |one: &Entry, next: &Entry| one.row().map(|index| index + 1) == next.row();
    let mut shortened = Vec::new();
    for run in marked.chunk_by(|one, next| one.0.is_some() && one.0 == next.0 && follows(&one.1, &next.1)) {
        if let (Some((_, change)), Some(first), Some(last)) =
            (&run[0].0, run[0].1.row(), run[run.len() - 1].1.row())
            && run.len() >= FEWEST_ALIKE
        {
            let [from, to] = [first, last].map(|index| {
                let text = write(&lines[rows[index].lines.clone()], Style::default());
                let rest = text.strip_prefix(change).unwrap_or(&text).trim_start_matches([' ', '·', '|']);
                quote(&start_of(rest, LONGEST_EDGE))
            });
            shortened.push(Entry::Rows {
                rows: first..last + 1,
                text: format!("~ {} rows now have {change}, from {from} to {to}", run.len()),
            });
            continue;
        }
        shortened.extend(run.iter().map(|(_, entry)| {
            let is_bar = |index: usize| {
                let own = &lines[rows[index].lines.clone()];
                own.iter().filter(|line| line.node.actionable).count() >= FEWEST_CONTROLS_OF_A_BAR
                    && rows[index].shortened.is_none()
                    && !own.iter().any(|line| line.node.is_cell())
            };
            match changes_in(entry).filter(|(index, _)| is_bar(*index)) {
                Some((index, controls)) => Entry::Excerpt { index, controls },
                None => entry.clone(),
            }
        }));
    }
    shortened
}
