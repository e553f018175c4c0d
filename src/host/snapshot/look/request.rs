//! What a look is asked for, and what the hub knows beside the page.

use serde::Deserialize;

use super::super::Root;
use super::memory::LookMemory;
use crate::pattern::Pattern;

const CHARACTERS_READ_FOR_A_TOKEN: u32 = 5;
const TOKENS_OF_A_SHORT_ROW: usize = 12;
const SHORTEST_MENTION: usize = 3;

/// What a command's last step says of the look that it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LookOccasion"))]
#[serde(rename_all = "camelCase")]
pub enum Occasion {
    /// It also shows what earlier looks had no room for, though an action has come since.
    Scroll,
    /// If that has saved something, the page's answer is enough.
    Press,
    /// A step has given its answer, so only the news is left to tell.
    Answer,
    /// The same, unless the search has found nothing.
    Search,
    /// Words fit several things, which the error lists.
    Ambiguity,
    /// A page has been opened, or words fit nothing. A dialog there may be one that nobody has asked for.
    Arrival,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "independent options")]
pub struct LookRequest {
    pub root: Option<Root>,
    pub all: bool,
    pub find: Option<Pattern>,
    pub urls: bool,
    pub max_tokens: u32,
    /// What is far out of view is folded even where there is room.
    pub is_sparing: bool,
    /// With nothing to tell, it is empty.
    pub is_brief: bool,
    pub occasion: Option<Occasion>,
    /// Words of the command's steps. Where not all fits, the rows that have them come first.
    pub mentions: Option<Vec<String>>,
    /// What the caller has found in the parts that the page does not draw, or has not searched.
    pub undrawn: Option<Vec<String>>,
    /// What the caller's own wait has left unfinished.
    pub still_loading: Option<String>,
    /// How long to wait for what the last action has started.
    pub wait_ms: u64,
    /// How long reading the page may take after that.
    pub timeout: u64,
}

impl LookRequest {
    pub fn is_part(&self) -> bool {
        self.root.is_some() || self.find.is_some()
    }

    /// The places of those that `text` has.
    pub fn mentions_in(&self, text: &str) -> Vec<usize> {
        let is_in =
            |one: &str| one.len() >= SHORTEST_MENTION && text.to_lowercase().contains(&one.to_lowercase());
        self.mentions.iter().flatten().enumerate().filter_map(|(at, one)| is_in(one).then_some(at)).collect()
    }

    pub fn has_answer(&self) -> bool {
        self.occasion == Some(Occasion::Answer)
    }

    pub fn goes_on(&self) -> bool {
        self.occasion == Some(Occasion::Scroll)
    }

    /// More is read only when what has been read is nearly all shown.
    pub fn allowance(&self, memory: Option<&LookMemory>) -> Option<(u32, u32)> {
        let characters = self.max_tokens.saturating_mul(CHARACTERS_READ_FOR_A_TOKEN);
        let has_enough = memory
            .is_some_and(|memory| memory.unshown_rows() * TOKENS_OF_A_SHORT_ROW > self.max_tokens as usize);
        (!self.all).then_some((characters, if has_enough { 0 } else { characters }))
    }
}

/// What the hub knows beside the page.
#[derive(Default)]
pub struct Circumstances {
    pub events: Vec<String>,
    pub still_loading: Option<String>,
    pub has_acted: bool,
    /// The last action has sent a write that was taken, and that was no sign-in.
    pub has_saved: bool,
    /// It has sent a write, which may have been refused.
    pub has_sent: bool,
}
