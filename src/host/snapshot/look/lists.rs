//! Says once what each row of a list has, and leaves each row one ref. `@20 >> Delete` reaches the rest.

use std::collections::HashMap;

use super::super::document::{Node, Serial};
use super::super::outline::Line;
use super::super::quoting::quote;
use super::rows::{Row, Style, write};

const FEWEST_ROWS: usize = 4;
const FEWEST_HITS: usize = 7;
/// A shorter one is a value, which belongs in its row.
const SHORTEST_SHARED_TEXT: usize = 30;

/// The list of a row that is one whole record.
pub fn list_of(lines: &[Line]) -> Option<(usize, Serial)> {
    let mut records = lines.iter().filter(|line| line.node.record.is_some());
    let first = records.next()?;
    records.all(|line| line.node.record == first.node.record).then_some((first.document, first.node.list?))
}

fn kind_of(node: &Node) -> (String, String) {
    (node.role.clone(), node.name.clone())
}

/// Whether words find it within its row: by a name that nothing else there has, or as its one checkbox.
fn is_reachable(control: &Node, row: &[Line]) -> bool {
    let name = control.name.to_lowercase();
    let is_namesake = |Line { node, .. }: &&Line| {
        node.actionable
            && if name.is_empty() { node.role == control.role } else { node.name.to_lowercase() == name }
    };
    let is_nameable =
        if name.is_empty() { control.role == "checkbox" || control.is_cell() } else { !name.contains(">>") };
    is_nameable && (control.is_cell() || row.iter().filter(is_namesake).count() == 1)
}

/// Returns what the rows of each shortened list have in common, by its first row. A search has only its `hits`.
pub fn shorten(rows: &mut [Row], lines: &mut [Line], hits: Option<&[bool]>) -> HashMap<usize, String> {
    let mut lists: HashMap<(usize, Serial), Vec<usize>> = HashMap::new();
    for (index, row) in rows.iter().enumerate().filter(|&(index, _)| hits.is_none_or(|hits| hits[index])) {
        let own = &lines[row.lines.clone()];
        let has_controls = own.iter().filter(|line| line.node.actionable).nth(1).is_some();
        if let Some(list) = list_of(own).filter(|_| has_controls && row.landmark.is_none()) {
            lists.entry(list).or_default().push(index);
        }
    }
    let long = lists
        .into_values()
        .filter(|members| members.len() >= if hits.is_some() { FEWEST_HITS } else { FEWEST_ROWS });
    long.filter_map(|members| Some((members[0], shorten_list(&members, rows, lines)?))).collect()
}

fn shorten_list(members: &[usize], rows: &mut [Row], lines: &mut [Line]) -> Option<String> {
    let mut counts: HashMap<(String, String), usize> = HashMap::new();
    let reachable: Vec<Vec<usize>> = (members.iter().map(|&index| &rows[index].lines))
        .map(|own| {
            own.clone()
                .filter(|&at| lines[at].node.actionable && is_reachable(&lines[at].node, &lines[own.clone()]))
                .collect()
        })
        .collect();
    for &at in reachable.iter().flatten() {
        *counts.entry(kind_of(&lines[at].node)).or_default() += 1;
    }
    // A link to one address in all rows is a fact about them, such as their author.
    let urls_in = |row: &[usize]| row.iter().filter_map(|&at| lines[at].node.url.clone()).collect::<Vec<_>>();
    let (first, second) = (urls_in(&reachable[0]), urls_in(&reachable[1]));
    let is_common = |url: &String| {
        url.starts_with("http") && !url.ends_with('#') && first.contains(url) && second.contains(url)
    };
    let is_shared = |node: &Node| {
        let is_fact = node.is_cell() || node.url.as_ref().is_some_and(is_common);
        counts.get(&kind_of(node)) == Some(&members.len()) && !is_fact
    };
    let mut shared = Vec::new();
    let long_texts = long_texts_of_all(members, rows, lines);
    for (&index, controls) in members.iter().zip(&reachable) {
        let own = rows[index].lines.clone();
        let all = || own.clone().filter(|&at| lines[at].node.actionable);
        let keeps_one = all().any(|at| !controls.contains(&at));
        let is_own = |at: &usize| !is_shared(&lines[*at].node) && !lines[*at].node.is_cell();
        let main = all().find(is_own).or_else(|| all().next()).filter(|_| !keeps_one);
        for &at in controls.iter().filter(|&&at| Some(at) != main) {
            let line = &mut lines[at];
            line.binding = None;
            if is_shared(&line.node) {
                if index == members[0] {
                    let node = Node {
                        states: Vec::new(),
                        looks: Vec::new(),
                        value: None,
                        column: 0,
                        options: Vec::new(),
                        ..line.node.clone()
                    };
                    shared.push(write(&[Line { node, ..Line::default() }], Style::default()));
                }
                line.node.is_shared = true;
            }
        }
        for line in
            lines[own].iter_mut().filter(|line| !line.node.actionable && long_texts.contains(&line.node.name))
        {
            line.node.is_shared = true;
        }
        rows[index].shortened = Some(members[0]);
    }
    shared.retain(|text| !text.is_empty());
    shared.extend(long_texts.iter().map(|text| quote(text)));
    (!shared.is_empty()).then(|| format!("[{} rows. Each also has: {}]", members.len(), shared.join(" · ")))
}

fn long_texts_of_all(members: &[usize], rows: &[Row], lines: &[Line]) -> Vec<String> {
    let texts_in = |index: usize| {
        let nodes = lines[rows[index].lines.clone()].iter().map(|line| &line.node);
        nodes
            .filter(|node| !node.actionable && node.name.len() >= SHORTEST_SHARED_TEXT)
            .map(|node| &node.name)
    };
    let is_in_all = |text: &&String| members.iter().all(|&index| texts_in(index).any(|other| other == *text));
    texts_in(members[0]).filter(is_in_all).cloned().collect()
}
