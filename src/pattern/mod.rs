//! A regular expression that a script wrote, with JavaScript's meaning, and a bound on its time.
//!
//! Most patterns run in linear time. One with a lookaround or a backreference backtracks, up to a limit.

mod syntax;

use std::sync::{Arc, OnceLock};

use fancy_regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::error::{Code, Result};

const MOST_BACKTRACKS: usize = 1_000_000;
const LONGEST_SOURCE: usize = 64 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pattern {
    source: String,
    flags: String,
    /// Compiled at its first use, which is never on the thread that serves clients.
    #[serde(skip)]
    regex: Arc<OnceLock<Result<Regex>>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.flags == other.flags
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "/{}/{}", &self.source[..self.source.floor_char_boundary(100)], self.flags)
    }
}

impl Pattern {
    pub fn new(source: &str, flags: &str) -> Self {
        Self { source: source.into(), flags: flags.into(), regex: Arc::default() }
    }

    /// Fails for a pattern that cannot be run.
    pub fn check(&self) -> Result<()> {
        self.regex().map(drop)
    }

    pub fn matches(&self, text: &str) -> Result<bool> {
        self.regex()?.is_match(text).map_err(|_| self.too_slow())
    }

    pub fn too_slow(&self) -> crate::error::Error {
        Code::InvalidArgument
            .error(format!("the RegExp {self} backtracks too much, and was stopped. Simplify it"))
    }

    fn regex(&self) -> Result<&Regex> {
        let refuse =
            |cause: String| Code::InvalidArgument.error(format!("cannot use the RegExp {self}: {cause}"));
        let compile = || {
            if self.source.len() > LONGEST_SOURCE {
                return Err(refuse("it is longer than 64 KiB".into()));
            }
            RegexBuilder::new(&syntax::translate(&self.source, &self.flags))
                .backtrack_limit(MOST_BACKTRACKS)
                .build()
                .map_err(|cause| refuse(cause.to_string()))
        };
        self.regex.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_does_in_javascript() {
        for (source, flags, text, matches) in [
            (r"^\d+$", "", "١٢", false),
            (r"^\w+$", "", "é", false),
            (r"\bcafé", "", "écafé", true),
            (r"a\B", "", "aé", false),
            ("привет", "i", "ПРИВЕТ", true),
            ("a.b", "", "a\rb", false),
            ("a.b", "s", "a\nb", true),
            ("^b$", "m", "a\nb\nc", true),
            ("b", "y", "ab", false),
            ("a[^]b", "", "a\nb", true),
            ("a[]", "", "a", false),
            (r"[[&&~~]+\]", "", "[&~]", true),
            (r"^[\w-.]+$", "", "a-b.c", true),
            (r"^[a-c\D]$", "", "5", false),
            ("{a}x{2}", "", "{a}xx", true),
            (r"\/\:\<\é\A\z", "", "/:<éAz", true),
            (r"\u00e9\x41\cJ\0", "", "éA\n\0", true),
            (r"\ud83d\ude00", "", "😀", true),
            (r"\u{1f600}\p{Lu}", "u", "😀Ж", true),
            (r"(?<=\$\s*)(?<n>\d)\k<n>\1(?!\d)", "", "$ 777", true),
            (r"[\p{L}--[a-z]]", "v", "a", false),
        ] {
            assert_eq!(Pattern::new(source, flags).matches(text).unwrap(), matches, "/{source}/{flags}");
        }
    }

    #[test]
    fn no_pattern_runs_without_end() {
        let sentence = "Your order has been received and is now being processed by our warehouse team today";
        assert!(!Pattern::new(r"(\w+\s?)+: \d+", "").matches(sentence).unwrap());
        let refusal = Pattern::new(r"^(\w+\s?(?=.))+\1:", "").matches(sentence).unwrap_err();
        assert!(refusal.to_string().contains("backtracks too much"));
    }
}
