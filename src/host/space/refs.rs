//! Gives out the numbers of refs. No two spaces share one, and a space never gets one twice.
//!
//! Which element a number stands for is kept in that element's document, and so ends with it.

use std::collections::HashMap;

use crate::host::ids::SpaceId;

/// Past this, the numbers of spaces that have ended are used again.
const HIGHEST_SHORT: i64 = 9999;
/// The saved work always covers this many numbers more than were given, so that few snapshots wait for a save.
const RESERVE: i64 = 200;

#[derive(Debug, PartialEq, Eq)]
pub enum Issue {
    Never,
    To(SpaceId),
    /// By a keeper whose work was restored.
    BeforeRestore,
}

#[derive(Default)]
pub struct RefNumbers {
    holders: HashMap<i64, SpaceId>,
    /// An earlier keeper may have printed any number up to this.
    retired: i64,
    last_spare: i64,
    highest: i64,
    reserved: i64,
}

impl RefNumbers {
    pub fn after(retired: i64) -> Self {
        Self { retired, last_spare: retired, highest: retired, reserved: retired, ..Self::default() }
    }

    /// The element's node id if that is short and free, so that a script can use either. Else the next free number.
    pub fn allocate(&mut self, space: SpaceId, node_id: Option<i64>) -> i64 {
        let number = node_id
            .filter(|&id| id <= HIGHEST_SHORT && self.issue_of(id) == Issue::Never)
            .unwrap_or_else(|| {
                self.last_spare += 1;
                while self.holders.contains_key(&self.last_spare) {
                    self.last_spare += 1;
                }
                self.last_spare
            });
        self.holders.insert(number, space);
        self.highest = self.highest.max(number);
        if number > self.reserved {
            self.reserved = number + RESERVE;
        }
        number
    }

    /// Frees the numbers of ended spaces, once the short ones have run out.
    pub fn recycle(&mut self, is_alive: impl Fn(SpaceId) -> bool, has_restored_spaces: bool) {
        if self.last_spare > HIGHEST_SHORT {
            self.holders.retain(|_, space| is_alive(*space));
            self.retired = if has_restored_spaces { self.retired } else { 0 };
            self.last_spare = self.retired;
            self.highest = self.holders.keys().copied().max().unwrap_or(self.retired);
            self.reserved = self.reserved.min(self.highest + RESERVE);
        }
    }

    pub fn issue_of(&self, number: i64) -> Issue {
        match self.holders.get(&number) {
            Some(&space) => Issue::To(space),
            None if number <= self.retired => Issue::BeforeRestore,
            None => Issue::Never,
        }
    }

    pub fn highest(&self) -> i64 {
        self.highest
    }

    /// No number above this has been given.
    pub fn reserved(&self) -> i64 {
        self.reserved
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_number_comes_twice_nor_after_a_restore(ids in prop::collection::vec(prop::option::of(1i64..400), 0..60), restore_at in 0usize..60) {
            let mut numbers = RefNumbers::default();
            let mut seen = HashSet::new();
            for (index, id) in ids.into_iter().enumerate() {
                if index == restore_at {
                    numbers = RefNumbers::after(numbers.reserved());
                }
                let free = id.filter(|&id| numbers.issue_of(id) == Issue::Never);
                let number = numbers.allocate(7, id);
                prop_assert!(seen.insert(number));
                prop_assert_eq!((numbers.issue_of(number), free.unwrap_or(number)), (Issue::To(7), number));
            }
        }
    }

    #[test]
    fn numbers_stay_short_by_reusing_those_of_ended_spaces() {
        let mut numbers = RefNumbers::default();
        numbers.allocate(1, None);
        assert_eq!(numbers.allocate(2, Some(123_456)), 2);
        (0..HIGHEST_SHORT).for_each(|_| _ = numbers.allocate(2, None));
        numbers.recycle(|space| space == 1, false);
        assert_eq!(numbers.allocate(3, None), 2);
    }
}
