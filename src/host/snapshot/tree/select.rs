//! Chooses the lines that the caller asked for: changes, matches, or what can be acted on.

use super::super::SnapshotRequest;
use super::super::choice::search::search;
use super::super::outline::{Line, keep_lines, keep_marked, mark_ancestors, parents, subtree_ends};
use crate::error::Result;

const ITEM_ROLES: [&str; 6] = ["row", "listitem", "option", "treeitem", "article", "clickable"];
/// A larger item is a part of the page's layout, and not one record.
const LARGEST_ITEM: usize = 60;
const LONGEST_LABEL: usize = 60;
const MOST_VALUES: usize = 4;

pub fn select(mut lines: Vec<Line>, is_comparison: bool, options: &SnapshotRequest) -> Result<Vec<Line>> {
    if is_comparison || options.find.is_some() {
        let is_wanted = |line: &Line| {
            !is_comparison || line.change.is_some() && (line.node.actionable || !options.interactive_only)
        };
        let hits = match &options.find {
            Some(pattern) => {
                search(lines.chunks(1).map(|one| if is_wanted(&one[0]) { one } else { &[] }), pattern)?
            }
            None => lines.iter().map(is_wanted).collect(),
        };
        let items: &[&str] = if options.find.is_some() { &ITEM_ROLES } else { &["row"] };
        let hits = if options.find.is_some() { with_values(&lines, hits) } else { hits };
        let marked = with_context(&lines, hits, items);
        lines = keep_marked(lines, &marked);
    }
    if options.interactive_only {
        lines = keep_lines(lines, |line| line.node.actionable);
        for line in &mut lines {
            line.depth = 0;
            if line.node.name.is_empty() {
                line.node.name = std::mem::take(&mut line.node.summary);
            }
        }
    }
    Ok(lines)
}

/// Adds what stands on one line with each hit, and what follows a term or a label that ends in a colon.
fn with_values(lines: &[Line], mut hits: Vec<bool>) -> Vec<bool> {
    let is_label =
        |line: &Line| !line.node.actionable && line.node.name.len() <= LONGEST_LABEL && !line.node.is_cell();
    for index in (0..lines.len()).rev() {
        let Line { node, document, .. } = &lines[index];
        if hits[index] && is_label(&lines[index]) {
            let beside = lines[index + 1..]
                .iter()
                .take(MOST_VALUES)
                .take_while(|next| (next.document, next.node.row) == (*document, node.row));
            let count = beside.count().max(usize::from(node.role == "term" || node.name.ends_with(':')));
            hits[index..lines.len().min(index + 1 + count)].fill(true);
        }
    }
    hits
}

/// Adds the ancestors of each hit, and all of the nearest item that holds it.
fn with_context(lines: &[Line], hits: Vec<bool>, item_roles: &[&str]) -> Vec<bool> {
    let parents = parents(lines);
    let (ends, mut marked) = (subtree_ends(&parents), hits.clone());
    let mut items: Vec<Option<usize>> = Vec::with_capacity(lines.len());
    for (index, is_hit) in hits.into_iter().enumerate() {
        let role = lines[index].node.role.as_str();
        let outer = parents[index].and_then(|parent| items[parent]);
        // A clickable part of a row is not the record that it belongs to.
        let is_item = item_roles.contains(&role)
            && ends[index] - index <= LARGEST_ITEM
            && !(role == "clickable" && outer.is_some());
        items.push(if is_item { Some(index) } else { outer });
        if let Some(item) = items[index].filter(|_| is_hit) {
            marked[item..ends[item]].fill(true);
        }
    }
    mark_ancestors(&mut marked, &parents);
    marked
}
