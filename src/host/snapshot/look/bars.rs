//! On a full page, gives the menus and bars by their names alone. Words find those controls as well as a ref would.

use std::collections::HashMap;
use std::ops::Range;

use super::super::document::{NameFrom, Node};
use super::super::outline::Line;
use super::rows::{Row, is_header};
use super::select::Entry;

const PRESSED_ROLES: [&str; 7] =
    ["link", "button", "clickable", "tab", "menuitem", "menu", "DisclosureTriangle"];
/// With fewer, the word that opens the line costs what is saved.
const FEWEST_BARE: usize = 3;
const LONGEST_CAPTION: usize = 40;
const LONGEST_TOOLTIP: usize = 32;
pub const FEWEST_TOOLS: usize = 10;
/// In rows, from a toolbar to the text that it formats.
const EDITOR_REACH: usize = 3;

fn is_said(node: &Node) -> bool {
    !node.is_minor && (node.actionable || !node.name.is_empty())
}

/// It has links or buttons, at most a caption for each, and no data.
fn is_bar(row: &Row, lines: &[Line]) -> bool {
    let own = &lines[row.lines.clone()];
    let (controls, captions): (Vec<_>, Vec<_>) =
        own.iter().map(|line| &line.node).filter(|node| is_said(node)).partition(|node| node.actionable);
    let is_content = row.landmark.is_none();
    !controls.is_empty()
        && row.shortened.is_none()
        && !row.tells_outcome
        && controls.iter().all(|node| PRESSED_ROLES.contains(&node.role.as_str()) && node.value.is_none())
        && captions.iter().all(|node| node.name.len() <= LONGEST_CAPTION && node.role != "heading")
        && !(is_content && (captions.len() > controls.len() || own.iter().any(|line| line.node.is_cell())))
}

/// The rows of icons that format the text of an editor. Few tasks need them.
pub fn editor_toolbars(rows: &[Row], lines: &[Line]) -> Vec<usize> {
    let nodes_of = |row: &Row| lines[row.lines.clone()].iter().map(|line| &line.node);
    let is_icon = |node: &&Node| node.role == "button" && node.name_from != NameFrom::Contents;
    let is_editor = |node: &Node| node.is_multiline || node.role == "editor";
    let is_toolbar = |&index: &usize| {
        nodes_of(&rows[index]).filter(is_icon).count() >= FEWEST_TOOLS
            && is_bar(&rows[index], lines)
            && rows[index + 1..].iter().take(EDITOR_REACH).flat_map(nodes_of).any(is_editor)
    };
    (0..rows.len()).filter(is_toolbar).collect()
}

/// How many controls of the page each name would fit.
struct Names(HashMap<String, usize>);

impl Names {
    fn of(lines: &[Line]) -> Self {
        let mut counts = HashMap::new();
        for node in lines.iter().map(|line| &line.node).filter(|node| node.actionable) {
            for name in start_of_tooltip(node).iter().chain([&node.name]) {
                *counts.entry(name.to_lowercase()).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// And a step would take it as words, and not as a selector or a chain.
    fn finds(&self, name: &str) -> bool {
        self.0.get(&name.to_lowercase()) == Some(&1)
            && name.contains(char::is_alphabetic)
            && !name.starts_with(['#', '.', '@', '/', '[', '(', '"', '\''])
            && !name.contains(['=', '|', '·', '>'])
    }

    fn is_enough_for(&self, Line { node, binding, .. }: &Line) -> bool {
        binding.is_some()
            && PRESSED_ROLES.contains(&node.role.as_str())
            && node.name_from != NameFrom::Markup
            && self.finds(&node.name)
    }

    fn bare_among(&self, lines: &[Line], range: Range<usize>) -> Vec<usize> {
        range.filter(|&at| self.is_enough_for(&lines[at])).collect()
    }

    fn make_bare(&self, Line { node, binding, .. }: &mut Line) {
        *binding = None;
        node.is_bare = true;
        if let Some(start) = start_of_tooltip(node).filter(|start| self.finds(start)) {
            node.name = start;
        }
    }
}

fn start_of_tooltip(node: &Node) -> Option<String> {
    let (end, _) =
        node.name.char_indices().nth(LONGEST_TOOLTIP).filter(|_| node.name_from == NameFrom::Attribute)?;
    Some(format!("{}…", node.name[..end].rsplit_once(' ')?.0))
}

pub fn shorten(entries: Vec<Entry>, rows: &[Row], lines: &mut [Line]) -> Vec<Entry> {
    let names = Names::of(lines);
    let bar_of = |entry: &Entry| match *entry {
        Entry::Row { index, sign: sign @ ("" | "+ " | "~ ") } if is_bar(&rows[index], lines) => {
            Some((index, sign))
        }
        _ => None,
    };
    let is_single = |index: usize| {
        lines[rows[index].lines.clone()].iter().filter(|line| is_said(&line.node)).count() == 1
    };
    let marked: Vec<_> = entries.into_iter().map(|entry| (bar_of(&entry), entry)).collect();
    let runs: Vec<_> = marked
        .chunk_by(|(one, _), (next, _)| {
            one.zip(*next).is_some_and(|((one, sign), (next, next_sign))| {
                (one + 1, sign, rows[one].landmark) == (next, next_sign, rows[next].landmark)
                    && (rows[one].landmark.is_some() || is_single(one) && is_single(next))
            })
        })
        .collect();
    let mut shortened = Vec::new();
    for run in runs {
        let shown = run[0].1.row().zip(run[run.len() - 1].1.row());
        let range = shown.map_or(0..0, |(first, last)| rows[first].lines.start..rows[last].lines.end);
        let bare = names.bare_among(lines, range.clone());
        let is_enough = bare.len() >= FEWEST_BARE;
        if is_enough && (run[0].0.is_some() || is_header(&lines[range])) {
            for &at in &bare {
                names.make_bare(&mut lines[at]);
            }
        }
        match run[0].0.filter(|_| is_enough) {
            Some((first, sign)) => {
                let label = label_of(bare.iter().map(|&at| lines[at].node.role.as_str()));
                shortened.push(Entry::Bar { rows: first..first + run.len(), sign, label });
            }
            None => shortened.extend(run.iter().map(|(_, entry)| entry.clone())),
        }
    }
    shortened
}

fn label_of<'a>(mut roles: impl Iterator<Item = &'a str>) -> &'static str {
    let first = roles.next();
    match first.filter(|&first| roles.all(|role| role == first)) {
        Some("link") => "links",
        Some("button") => "buttons",
        Some("tab") => "tabs",
        _ => "menu",
    }
}
