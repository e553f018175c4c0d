//! A regular expression that a script wrote, with JavaScript's meaning.

use serde::Deserialize;

#[derive(Debug, PartialEq, Eq, Deserialize)]
struct Literal {
    source: String,
    flags: String,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Literal")]
pub struct Pattern {
    literal: Literal,
    regex: regress::Regex,
}

impl TryFrom<Literal> for Pattern {
    type Error = regress::Error;

    fn try_from(literal: Literal) -> Result<Self, Self::Error> {
        Ok(Self { regex: regress::Regex::with_flags(&literal.source, literal.flags.as_str())?, literal })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.literal == other.literal
    }
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.regex.find(text).is_some()
    }
}
