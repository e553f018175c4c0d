//! Pairs the parts of a page with those that it had before.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// After this the comparison is still right, but may show more than it needs to.
const SEARCH_TIME: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pair {
    Same {
        old: usize,
        new: usize,
    },
    Changed {
        old: usize,
        new: usize,
    },
    Added {
        new: usize,
    },
    /// It stood before the part `before`.
    Removed {
        old: usize,
        before: usize,
    },
}

/// In the order of the page. Parts with equal keys are the same. `successor_of` says which of some new parts an old
/// one has become.
pub fn compare(
    old_keys: &[u64],
    new_keys: &[u64],
    successor_of: impl Fn(usize, Range<usize>) -> Option<usize>,
) -> Vec<Pair> {
    let deadline = Some(Instant::now() + SEARCH_TIME);
    let edits = capture_diff_slices_deadline(Algorithm::Patience, old_keys, new_keys, deadline);
    let mut pairs = Vec::with_capacity(new_keys.len());
    for (tag, gone, mut unpaired) in edits.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            pairs.extend(gone.zip(unpaired).map(|(old, new)| Pair::Same { old, new }));
            continue;
        }
        for old in gone {
            let Some(new) = successor_of(old, unpaired.clone()) else {
                pairs.push(Pair::Removed { old, before: unpaired.start });
                continue;
            };
            pairs.extend((unpaired.start..new).map(|new| Pair::Added { new }));
            pairs.push(Pair::Changed { old, new });
            unpaired.start = new + 1;
        }
        pairs.extend(unpaired.map(|new| Pair::Added { new }));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::Pair::{Added, Changed, Removed, Same};
    use super::compare;

    #[test]
    fn a_part_without_a_successor_is_removed_where_it_stood() {
        let pairs = compare(&[1, 2, 3, 4], &[1, 7, 8, 4], |old, among| (old == 1).then(|| among.end - 1));
        let expected = [
            Same { old: 0, new: 0 },
            Added { new: 1 },
            Changed { old: 1, new: 2 },
            Removed { old: 2, before: 3 },
            Same { old: 3, new: 3 },
        ];
        assert_eq!(pairs, expected);
    }
}
