//! One step of a space's record. This is a stored format: see `files.rs`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::records;

const MOST_EFFECTS: usize = 16;
const LONGEST_TEXT: usize = 400;

records! {
    #[derive(Default)]
    pub struct Step {
        pub number: u64,
        /// In milliseconds since 1970.
        pub at: f64,
        /// Such as `click`, `look` or `handOff`.
        pub call: String,
        pub tab: TargetId,
        /// The label of its Page.
        pub page: Option<String>,
        /// Where the tab was before.
        pub url: String,
        /// What it acted on, in words.
        pub target: Option<String>,
        /// What it typed, chose or opened.
        pub value: Option<String>,
        pub label: Option<String>,
        pub caused: Vec<Effect>,
        pub error: Option<String>,
        pub has_picture: bool,
        /// How a test would do the same. Only the SDK reads it.
        pub replay: Value,
        #[serde(default, skip_serializing_if = "is_usual")]
        pub stage: Stage,
    }

    #[derive(Copy, Default)]
    pub enum Stage {
        /// It waits for its target, and has given no input.
        Seeking,
        Running,
        /// It has failed before any input.
        Futile,
        #[default]
        Ended,
    }

    /// A text that has appeared on a page.
    pub struct News {
        pub text: String,
        /// It tells of an outcome, as "Saved" does.
        pub is_message: bool,
    }

    pub struct Effect {
        /// As a look tells it.
        pub told: String,
        pub fact: Fact,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub enum Fact {
        /// A direct one is known to follow from the step, and not from a timer.
        Request { method: String, url: String, status: Option<u16>, is_direct: bool },
        Page { url: String },
        Popup { tab: TargetId },
        /// A write waits for approval.
        Held { request: String },
        /// A write has waited for approval, and has not got it.
        Refused,
        /// The step's own tab has closed.
        Closed,
        Download { name: String },
        Dialog { accepted: bool },
        /// It has appeared on the page.
        Text { text: String, #[serde(default, skip_serializing_if = "is_usual")] is_message: bool },
        Other,
    }

    /// What a script knows once a call has ended.
    #[derive(Default)]
    pub struct Outcome {
        pub target: Option<String>,
        pub value: Option<String>,
        /// The value went into a password field.
        pub is_password: bool,
        pub error: Option<String>,
        pub replay: Value,
        /// The texts that had appeared in the tab since the step before.
        pub earlier_news: Vec<News>,
    }

    #[derive(Default)]
    pub struct Record {
        pub space: SpaceId,
        pub name: String,
        /// How many of the first steps have made way for later ones.
        pub dropped: u64,
        pub steps: Vec<Step>,
        /// How many different passwords the steps stand in for.
        pub passwords: usize,
    }

    pub struct RecordSummary {
        pub space: SpaceId,
        pub name: String,
        /// It changes whenever the record does.
        pub revision: u64,
        pub last_at: f64,
    }
}

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn shortened(mut text: String) -> String {
    if text.len() > LONGEST_TEXT {
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text.push('…');
    }
    text
}

impl Step {
    /// A step that only reads causes nothing, so what comes during it follows from an earlier one.
    pub fn may_cause(&self) -> bool {
        const READING: [&str; 4] = ["look", "snapshot", "script", "request"];
        const OF_CONTROL: [&str; 7] =
            ["handOff", "takeOver", "giveBack", "complete", "close", "crash", "restore"];
        !matches!(self.stage, Stage::Seeking | Stage::Futile)
            && !READING.contains(&&*self.call)
            && !OF_CONTROL.contains(&&*self.call)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Seeking | Stage::Running)
    }

    /// The one way in which a step ends.
    pub fn end(&mut self, error: Option<String>) {
        self.stage =
            if self.stage == Stage::Seeking && error.is_some() { Stage::Futile } else { Stage::Ended };
        self.error = error.map(shortened).or(self.error.take());
    }

    pub fn add(&mut self, told: String, fact: Fact) {
        // Of a chain of redirects, the last page counts.
        if matches!(fact, Fact::Page { .. }) {
            self.caused.retain(|effect| !matches!(effect.fact, Fact::Page { .. }));
        }
        let effect = Effect { told: shortened(told), fact };
        let is_needed_for_replay = !matches!(effect.fact, Fact::Request { .. } | Fact::Other);
        let room = if is_needed_for_replay { 2 * MOST_EFFECTS } else { MOST_EFFECTS };
        if self.caused.len() < room && !self.caused.contains(&effect) {
            self.caused.push(effect);
        }
    }

    pub fn size(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }
}
