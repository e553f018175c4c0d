//! A snapshot's policy: it compares, selects and folds the lines of a tree.

pub mod budget;
pub mod changes;
pub mod select;
