//! How a look and a snapshot choose what to print: compare, search, budget. Each brings its own parts and its own policy.

pub mod budget;
pub mod compare;
pub mod search;
