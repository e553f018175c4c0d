//! The one table that says what each mode does with each message.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "the public flags, one to one")]
pub struct Modes {
    pub compact: bool,
    pub verbose: bool,
    pub quiet: bool,
    pub json: bool,
    pub tui: bool,
    pub streaming: bool,
    pub plain: bool,
    pub show_tokens: bool,
    pub debug: DebugMode,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum DebugMode {
    All(bool),
    Labels(Vec<String>),
}

impl Default for DebugMode {
    fn default() -> Self {
        Self::All(false)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Drop,
    Full,
    Short,
    /// The content alone, as valid JSON.
    Json,
    /// In full, on stderr.
    Aside,
    /// In full, once the screen is handed back.
    Later,
}

/// A flag without which the message is dropped in every mode.
#[derive(Clone, Copy)]
enum Needs {
    Nothing,
    Streaming,
    ShowTokens,
    Verbose,
    Debug,
}

/// Of the modes that are set, the rightmost column decides.
#[rustfmt::skip]
const TABLE: [(&str, Needs, [Form; 5]); 16] = {
    use Form::{Aside, Drop, Full, Json, Later, Short};
    [
        //                                         normal compact quiet  json   tui
        ("step",               Needs::Nothing,    [Full,  Short,  Drop,  Drop,  Drop]),
        ("toolCall",           Needs::Nothing,    [Full,  Full,   Drop,  Drop,  Drop]),
        ("thinking",           Needs::Nothing,    [Full,  Drop,   Drop,  Drop,  Drop]),
        ("token",              Needs::Streaming,  [Full,  Full,   Drop,  Drop,  Drop]),
        ("finalAnswer",        Needs::Nothing,    [Full,  Short,  Short, Json,  Drop]),
        ("emit",               Needs::Nothing,    [Full,  Full,   Full,  Full,  Drop]),
        ("tokenUsage",         Needs::ShowTokens, [Full,  Short,  Drop,  Drop,  Drop]),
        ("diff",               Needs::Nothing,    [Full,  Drop,   Drop,  Drop,  Drop]),
        ("progress",           Needs::Nothing,    [Full,  Short,  Drop,  Drop,  Drop]),
        ("transition",         Needs::Verbose,    [Full,  Drop,   Drop,  Drop,  Drop]),
        ("autoAction",         Needs::Nothing,    [Full,  Drop,   Drop,  Drop,  Drop]),
        ("verificationPassed", Needs::Nothing,    [Full,  Drop,   Drop,  Drop,  Drop]),
        ("verificationFailed", Needs::Nothing,    [Full,  Full,   Full,  Aside, Later]),
        ("debug",              Needs::Debug,      [Full,  Full,   Drop,  Drop,  Drop]),
        ("blocked",            Needs::Nothing,    [Full,  Full,   Drop,  Drop,  Drop]),
        ("completed",          Needs::Nothing,    [Full,  Drop,   Drop,  Drop,  Drop]),
    ]
};

impl Modes {
    pub fn form(&self, kind: &str) -> Form {
        let Some((_, needs, forms)) = TABLE.iter().find(|(name, ..)| *name == kind) else {
            return Form::Drop;
        };
        let is_on = match needs {
            Needs::Nothing => true,
            Needs::Streaming => self.streaming,
            Needs::ShowTokens => self.show_tokens,
            Needs::Verbose => self.verbose,
            Needs::Debug => self.verbose || !matches!(self.debug, DebugMode::All(false)),
        };
        let column = [true, self.compact, self.quiet, self.json, self.tui].iter().rposition(|&set| set);
        if is_on { forms[column.unwrap_or(0)] } else { Form::Drop }
    }

    /// For each kind, whether it can reach an output, so that callers can skip the work for the rest.
    pub fn kinds(&self) -> impl Iterator<Item = (&'static str, bool)> {
        TABLE.iter().map(|(kind, ..)| (*kind, self.form(kind) != Form::Drop))
    }

    pub fn debugs(&self, label: &str) -> bool {
        match &self.debug {
            DebugMode::All(all) => self.verbose || *all,
            DebugMode::Labels(labels) => self.verbose || labels.iter().any(|wanted| wanted == label),
        }
    }
}
