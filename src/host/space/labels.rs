//! The names by which scripts find their Pages again. A space never uses one twice.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};

const LONGEST_LABEL: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Labels {
    used: BTreeSet<String>,
    released: BTreeSet<String>,
    last_number: u64,
}

impl Labels {
    /// The next of `p1`, `p2` and so on.
    pub fn generate(&mut self) -> String {
        loop {
            self.last_number += 1;
            let label = format!("p{}", self.last_number);
            if self.used.insert(label.clone()) {
                return label;
            }
        }
    }

    pub fn reserve(&mut self, label: &str) -> Result<String> {
        let is_plain = label.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
        if !is_plain || !(1..=LONGEST_LABEL).contains(&label.chars().count()) {
            let accepts = "1 to 64 letters, digits, dots, dashes or underscores";
            return Err(Error::BadOption { name: "a page's label".into(), accepts, value: label.into() });
        }
        if !self.used.insert(label.into()) {
            return Err(
                Code::InvalidArgument.error(format!("the page label {label} is already used in this space"))
            );
        }
        Ok(label.into())
    }

    pub fn release(&mut self, label: &str) {
        self.released.insert(label.into());
    }

    /// Why no open tab has this label.
    pub fn explain_absence(&self, label: &str) -> String {
        if self.released.contains(label) {
            format!("page {label} was released")
        } else if self.used.contains(label) {
            format!("page {label} was closed")
        } else {
            format!("page label not found: {label}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_never_given_twice() {
        let mut labels = Labels::default();
        labels.reserve("p2").unwrap();
        assert_eq!([labels.generate(), labels.generate()], ["p1", "p3"]);
        labels.release("p2");
        assert!(labels.reserve("p2").is_err() && labels.reserve("a b").is_err());
        assert_eq!(labels.explain_absence("p2"), "page p2 was released");
    }
}
