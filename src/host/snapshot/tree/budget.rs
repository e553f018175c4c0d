//! What a snapshot's budget keeps first.

use std::ops::Range;

use super::super::choice::budget::{Budget, Part, split_long_texts};
use super::super::document::Node;
use super::super::outline::{Line, parents};
use super::super::print::{Binding, FOLD, Printer};
use crate::tokens::estimate;

/// The viewport comes first, but leaves the headings this much of the budget.
const VIEWPORT_SHARE: f64 = 0.75;
/// A page without headings is sampled at this many places.
const SAMPLED_PLACES: usize = 6;
const FOLD_TOKENS: f64 = 15.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Dialog,
    Viewport,
    Heading(u8),
    RestOfViewport,
    /// By its distance from the start of its section, so that every section gets its opening.
    Other(usize),
    Covered,
}

#[allow(clippy::cast_precision_loss, reason = "budgets stay far below 2^53")]
pub fn fit(lines: Vec<Line>, notes: &[String], budget: usize, printer: &Printer<'_>) -> Vec<Line> {
    let budget = budget as f64 - notes.iter().map(|note| estimate(note) + 1.0).sum::<f64>();
    if printer.costs(&lines).iter().sum::<f64>() <= budget {
        return lines;
    }
    let lines = split_long_texts(lines, (budget / 16.0).max(20.0));
    let (costs, parents) = (printer.costs(&lines), parents(&lines));
    let order = by_priority(&lines, &parents, &costs, budget);
    let parts: Vec<_> = (lines.iter().zip(&parents))
        .map(|(line, &parent)| Part { parent, document: line.document, is_left_out: false })
        .collect();
    let folds =
        Budget { tokens: budget, fold_tokens: FOLD_TOKENS }.folds(&parts, &order, |index| costs[index]);

    let (mut fitted, mut next) = (Vec::new(), 0);
    for fold in folds {
        fitted.extend_from_slice(&lines[next..fold.start]);
        next = fold.end;
        fitted.push(fold_line(&lines, fold.clone(), costs[fold].iter().sum()));
    }
    fitted.extend_from_slice(&lines[next..]);
    fitted
}

fn by_priority(lines: &[Line], parents: &[Option<usize>], costs: &[f64], budget: f64) -> Vec<usize> {
    let (mut section_start, mut viewport_cost, mut row) = (0, 0.0, None);
    let has_modal = lines.iter().any(|line| line.node.is_covered);
    let mut priorities: Vec<Priority> = Vec::with_capacity(lines.len());
    for (index, Line { node, depth, .. }) in lines.iter().enumerate() {
        row = row.filter(|&row: &usize| lines[row].depth < *depth);
        let is_long_section = index - section_start > lines.len() / SAMPLED_PLACES && row.is_none();
        if node.role == "heading" || is_long_section {
            section_start = index;
        }
        viewport_cost += if node.in_view { costs[index] } else { 0.0 };
        let in_dialog = parents[index].is_some_and(|parent| priorities[parent] == Priority::Dialog);
        priorities.push(match (node.role.as_str(), row) {
            _ if node.is_covered => Priority::Covered,
            _ if in_dialog || has_modal => Priority::Dialog,
            ("dialog" | "alertdialog", _) => Priority::Dialog,
            (_, Some(row)) => priorities[row],
            _ if node.in_view && viewport_cost <= budget * VIEWPORT_SHARE => Priority::Viewport,
            ("heading", _) => Priority::Heading(node.level.unwrap_or(2)),
            _ if node.in_view => Priority::RestOfViewport,
            _ => Priority::Other(index - section_start),
        });
        if node.role == "row" {
            row = Some(index);
        }
    }
    let mut order: Vec<_> = (0..lines.len()).collect();
    // Of headings that do not all fit, an even sample is kept, and not the first ones.
    let spread = |index: usize| {
        if matches!(priorities[index], Priority::Heading(_)) { index.reverse_bits() } else { index }
    };
    order.sort_by_key(|&index| (priorities[index], spread(index)));
    order
}

fn fold_line(lines: &[Line], fold: Range<usize>, cost: f64) -> Line {
    let (first, last) = (&lines[fold.start], &lines[fold.end - 1]);
    let is_next = |line: &&Line| line.document == first.document && line.node.serial != last.node.serial;
    let until = lines[fold.end..].iter().find(is_next).map(|line| line.node.serial);
    let name = format!("{} lines, {cost:.0} tokens", fold.len());
    Line {
        depth: first.depth,
        document: first.document,
        node: Node { role: FOLD.into(), name, ..Node::default() },
        change: None,
        binding: Some(Binding::to_fold(first.node.serial, until)),
    }
}
