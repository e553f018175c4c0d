//! Gives out the numbers of refs, each once in a space's life.
//!
//! Which element a number stands for is kept in that element's document, and so ends with it.

use std::collections::HashSet;

/// Above the node ids of all but the busiest renderers, and no more tokens than a number of four digits.
const FIRST_SPARE: i64 = 500_000;

#[derive(Default)]
pub struct RefNumbers {
    spent: HashSet<i64>,
    highest_node_id: i64,
    spares_given: i64,
}

impl RefNumbers {
    /// The element's node id, unless that number has been printed before. Without an id, a spare number.
    pub fn allocate(&mut self, node_id: Option<i64>) -> i64 {
        if let Some(id) = node_id.filter(|&id| self.spent.insert(id)) {
            self.highest_node_id = self.highest_node_id.max(id);
            return id;
        }
        loop {
            self.spares_given += 1;
            if self.spent.insert(FIRST_SPARE + self.spares_given) {
                return FIRST_SPARE + self.spares_given;
            }
        }
    }

    pub fn is_spent(&self, number: i64) -> bool {
        self.spent.contains(&number)
    }

    pub fn highest_node_id(&self) -> i64 {
        self.highest_node_id
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_number_comes_twice(ids in prop::collection::vec(prop::option::of(prop_oneof![1i64..9, 500_000i64..500_009]), 0..60)) {
            let (mut numbers, mut seen) = (RefNumbers::default(), HashSet::new());
            for id in ids {
                let free = id.filter(|id| !seen.contains(id));
                let number = numbers.allocate(id);
                prop_assert!(seen.insert(number) && numbers.is_spent(number));
                prop_assert_eq!(free.unwrap_or(number), number);
            }
        }
    }
}
