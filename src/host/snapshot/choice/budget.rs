//! Folds parts of a page until the rest fits a number of tokens.

use std::cell::OnceCell;
use std::ops::Range;

use super::super::document::Node;
use super::super::outline::{Line, mark_ancestors};
use crate::tokens::{estimate, largest_fitting, pieces};

/// One line of a snapshot, or one entry of a look.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// It is kept wherever this one is.
    pub parent: Option<usize>,
    /// A fold that starts in a frame ends with it, so that one ref can open it.
    pub document: usize,
    /// It is folded even where there is room.
    pub is_left_out: bool,
}

pub struct Budget {
    pub tokens: f64,
    /// About what the line of a fold costs. Less than that is not worth folding.
    pub fold_tokens: f64,
}

impl Budget {
    /// The runs of parts that do not fit. `order` has the most wanted first. Only parts that may fit are measured.
    pub fn folds(
        &self,
        parts: &[Part],
        order: &[usize],
        measure: impl Fn(usize) -> f64,
    ) -> Vec<Range<usize>> {
        let costs = vec![OnceCell::new(); parts.len()];
        let cost_of = |index: usize| *costs[index].get_or_init(|| measure(index));
        let parents: Vec<_> = parts.iter().map(|part| part.parent).collect();
        let mut spent = 0.0;
        let wanted = order.iter().copied().filter(|&index| !parts[index].is_left_out);
        let candidates: Vec<_> = wanted
            .take_while(|&index| {
                let had_room = spent <= self.tokens;
                spent += cost_of(index);
                had_room
            })
            .collect();
        let folds_keeping = |count: usize| {
            let mut kept = vec![false; parts.len()];
            candidates[..count].iter().for_each(|&index| kept[index] = true);
            mark_ancestors(&mut kept, &parents);
            self.runs_without(&kept, parts, cost_of)
        };
        let fits = |count: usize| {
            let (mut total, mut next) = (0.0, 0);
            for fold in folds_keeping(count) {
                total += (next..fold.start).map(cost_of).sum::<f64>() + self.fold_tokens;
                next = fold.end;
            }
            total + (next..parts.len()).map(cost_of).sum::<f64>() <= self.tokens
        };
        let most = candidates.len();
        folds_keeping(if fits(most) { most } else { largest_fitting(most, fits).max(1).min(most) })
    }

    fn runs_without(
        &self,
        kept: &[bool],
        parts: &[Part],
        cost_of: impl Fn(usize) -> f64,
    ) -> Vec<Range<usize>> {
        let (mut folds, mut start) = (Vec::new(), 0);
        while start < parts.len() {
            let is_in_run = |&index: &usize| !kept[index] && parts[index].document >= parts[start].document;
            let run = start..start + (start..parts.len()).take_while(is_in_run).count();
            let mut saved = 0.0;
            let is_worth_folding = run.clone().any(|index| {
                saved += cost_of(index);
                parts[index].is_left_out || saved > self.fold_tokens
            });
            start += run.len().max(1);
            folds.extend(is_worth_folding.then_some(run));
        }
        folds
    }
}

/// One long text would otherwise be all or nothing.
pub fn split_long_texts(lines: Vec<Line>, most: f64) -> Vec<Line> {
    let mut split = Vec::with_capacity(lines.len());
    for mut line in lines {
        // No token is shorter than a byte.
        if line.node.actionable
            || f64::from(u32::try_from(line.node.name.len()).unwrap_or(u32::MAX)) <= most
            || estimate(&line.node.name) <= most
        {
            split.push(line);
            continue;
        }
        let text = std::mem::take(&mut line.node.name);
        for (index, piece) in pieces(&text, most).enumerate() {
            let mut part = line.clone();
            if index > 0 && !line.node.is_text() {
                part.node = Node {
                    role: "text".into(),
                    serial: line.node.serial,
                    in_view: line.node.in_view,
                    is_covered: line.node.is_covered,
                    row: line.node.row,
                    flow: line.node.flow,
                    ..Node::default()
                };
                part.depth += 1;
            }
            piece.trim_matches(' ').clone_into(&mut part.node.name);
            split.push(part);
        }
    }
    split
}

#[cfg(test)]
mod tests {
    use super::{Budget, Part};

    const BUDGET: Budget = Budget { tokens: 40.0, fold_tokens: 5.0 };

    #[test]
    fn the_most_wanted_parts_stay_with_their_parents() {
        let mut parts = [Part::default(); 8];
        parts[7].parent = Some(4);
        assert_eq!(BUDGET.folds(&parts, &[7, 0, 1, 2, 3, 4, 5, 6], |_| 10.0), [1..4, 5..7]);
    }

    #[test]
    fn what_is_left_out_is_folded_though_it_would_fit() {
        let parts = [Part::default(), Part { is_left_out: true, ..Part::default() }, Part::default()];
        assert_eq!(BUDGET.folds(&parts, &[0, 1, 2], |_| 1.0), std::slice::from_ref(&(1..2)));
    }
}
