//! Joins a page's documents into one list of lines, which says each piece of text once.

use std::collections::HashSet;

use super::document::{Document, NameFrom, Node};
use super::print::Binding;

const LONGEST_SEARCHED_NAME: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Default)]
pub struct Line {
    pub depth: usize,
    pub document: usize,
    pub node: Node,
    pub change: Option<Change>,
    /// What its ref stands for, if it has one.
    pub binding: Option<Binding>,
}

/// Takes the nodes out of `documents`.
pub fn outline(documents: &mut [Document]) -> Vec<Line> {
    let mut lines = Vec::new();
    if !documents.is_empty() {
        add_document(documents, 0, 0, true, &mut lines);
    }
    let in_frames: HashSet<_> = lines
        .iter()
        .filter(|line| line.document > 0 && line.node.actionable)
        .map(|line| (line.node.role.clone(), line.node.name.clone()))
        .collect();
    for Line { node, document, .. } in
        lines.iter_mut().filter(|line| line.node.unique && !in_frames.is_empty())
    {
        // Another SDK may search all frames at once.
        node.unique = *document == 0 && !in_frames.contains(&(node.role.clone(), node.name.clone()));
    }
    without_repeats(keep_lines(lines, |line| !line.node.role.is_empty()))
}

fn add_document(
    documents: &mut [Document],
    index: usize,
    depth: usize,
    in_view: bool,
    lines: &mut Vec<Line>,
) {
    // The last line is that of the frame's element.
    let is_covered = lines.last().is_some_and(|owner| owner.node.is_covered);
    for mut node in std::mem::take(&mut documents[index].nodes) {
        let frame = documents[index].frames.get(&node.serial).copied().filter(|_| node.role == "iframe");
        if frame == Some(None) {
            node.states.push("not responding".into());
        }
        node.in_view &= in_view;
        node.is_covered |= is_covered;
        let (depth, in_view) = (depth + node.depth, node.in_view);
        lines.push(Line {
            depth,
            document: index,
            binding: node.actionable.then(|| Binding::to(&node)),
            node,
            change: None,
        });
        if let Some(Some(inner)) = frame {
            add_document(documents, inner, depth + 1, in_view, lines);
        }
    }
}

/// The index of each line's parent.
pub fn parents(lines: &[Line]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let parent_of = |(index, line): (usize, &Line)| {
        while open.pop_if(|last| lines[*last].depth >= line.depth).is_some() {}
        let parent = open.last().copied();
        open.push(index);
        parent
    };
    lines.iter().enumerate().map(parent_of).collect()
}

/// For each line, the index after its last descendant.
pub fn subtree_ends(parents: &[Option<usize>]) -> Vec<usize> {
    let mut ends: Vec<_> = (1..=parents.len()).collect();
    for index in (0..parents.len()).rev() {
        if let Some(parent) = parents[index] {
            ends[parent] = ends[parent].max(ends[index]);
        }
    }
    ends
}

pub fn mark_ancestors(marked: &mut [bool], parents: &[Option<usize>]) {
    for index in (0..marked.len()).rev() {
        if let Some(parent) = parents[index].filter(|_| marked[index]) {
            marked[parent] = true;
        }
    }
}

/// The children of a line that goes move up into its place.
pub fn keep_marked(lines: Vec<Line>, marked: &[bool]) -> Vec<Line> {
    let mut depth_below = vec![0; lines.len()];
    let (parents, mut kept) = (parents(&lines), Vec::new());
    for (index, line) in lines.into_iter().enumerate() {
        let depth = parents[index].map_or(0, |parent| depth_below[parent]);
        depth_below[index] = depth + usize::from(marked[index]);
        if marked[index] {
            kept.push(Line { depth, ..line });
        }
    }
    kept
}

pub fn keep_lines(lines: Vec<Line>, is_wanted: impl Fn(&Line) -> bool) -> Vec<Line> {
    let marked: Vec<_> = lines.iter().map(is_wanted).collect();
    keep_marked(lines, &marked)
}

fn without_repeats(mut lines: Vec<Line>) -> Vec<Line> {
    let parents = parents(&lines);
    let (mut children, mut keep) = (vec![0usize; lines.len()], vec![true; lines.len()]);
    for (index, parent) in parents.iter().enumerate().filter_map(|(index, parent)| Some((index, (*parent)?)))
    {
        children[parent] += 1;
        let needs_own_line = !lines[index].node.is_text();
        let outer = &mut lines[parent].node;
        // Its children are about to say the same.
        if needs_own_line && outer.name_from == NameFrom::Contents && !outer.actionable {
            outer.name.clear();
        }
    }
    for index in 0..lines.len() {
        if !lines[index].node.is_text() {
            continue;
        }
        let text = &lines[index].node.name;
        let labels = |other: &Line| other.node.name == *text && other.node.name_from == NameFrom::Label;
        let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| lines.get(at));
        let parent = parents[index].map(|parent| (parent, &lines[parent].node));
        if neighbours.any(labels) || parent.is_some_and(|(_, outer)| contains_words(&outer.name, text)) {
            keep[index] = false;
        } else if let Some((parent, outer)) = parent
            && children[parent] == 1
            && outer.name.is_empty()
            && !outer.actionable
            && outer.role != "iframe"
        {
            lines[parent].node.name = std::mem::take(&mut lines[index].node.name);
            let looks = std::mem::take(&mut lines[index].node.looks);
            lines[parent].node.looks.extend(looks);
            lines[parent].node.flow = lines[index].node.flow;
            keep[index] = false;
        }
    }
    keep_marked(lines, &keep)
}

/// Whether `text` is in `name` as whole words: "1" is not said by "Item 12".
pub fn contains_words(name: &str, text: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        !name[..at].ends_with(char::is_alphanumeric)
            && !name[at + text.len()..].starts_with(char::is_alphanumeric)
    };
    name == text || name.len() <= LONGEST_SEARCHED_NAME && name.match_indices(text).any(is_whole)
}
