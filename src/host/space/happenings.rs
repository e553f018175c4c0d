//! What has happened in a tab since its last look, beside its requests.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;

use crate::host::cdp;
use crate::host::ids::TargetId;
use crate::host::network::activity::Time;

const MOST_KEPT: usize = 20;
const MOST_LOGGED: usize = 2;
const LONGEST_ERROR: usize = 200;
const MOST_BACKGROUND_ADDRESSES: usize = 200;

#[derive(Clone, PartialEq)]
pub enum Happening {
    Error(String),
    /// What a handler has given to `console.error`.
    Logged(String),
    Dialog {
        kind: String,
        message: String,
        was_accepted: bool,
    },
    Popup(TargetId),
    /// With its writes in words, since no look at it can tell them any more.
    PopupClosed(Vec<String>),
    /// A host that is not allowed.
    Blocked(String),
    /// What another guard has stopped.
    Guarded(Ruling),
    /// How a write that waited for approval has ended.
    Decided(Ruling),
    /// Without a path while it runs, and with an error if it has failed.
    Download {
        name: String,
        path: Option<Result<PathBuf, ()>>,
    },
}

#[derive(Clone, PartialEq)]
pub enum Ruling {
    /// `write` is its method and its address.
    BlockedWrite {
        write: String,
        reason: &'static str,
    },
    Other(String),
}

impl fmt::Display for Ruling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BlockedWrite { write, reason } => write!(out, "blocked {write}: {reason}"),
            Self::Other(words) => out.write_str(words),
        }
    }
}

impl Happening {
    /// With the reason.
    pub fn blocked_write(&self) -> Option<(&str, &'static str)> {
        match self {
            Self::Guarded(Ruling::BlockedWrite { write, reason })
            | Self::Decided(Ruling::BlockedWrite { write, reason }) => Some((write, reason)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Happenings {
    unreported: Vec<Happening>,
    /// The background writes and the errors that a look has already counted.
    counted: HashSet<String>,
    /// When the last action began, if one has come since the last look.
    acted_at: Option<Time>,
    /// The view that it was on.
    acted_on: String,
    /// Its page had a field for a password or a card.
    was_sensitive: bool,
    download_asked_at: Option<Time>,
    download_begun_at: Time,
}

impl Happenings {
    pub fn add(&mut self, happening: Happening) {
        if let Happening::Download { name, .. } = &happening {
            self.unreported
                .retain(|earlier| *earlier != Happening::Download { name: name.clone(), path: None });
        }
        if self.unreported.len() < MOST_KEPT && !self.unreported.contains(&happening) {
            self.unreported.push(happening);
        }
    }

    /// Takes the parameters of `Runtime.exceptionThrown`. A flood of them is not even read.
    pub fn error_in(&self, params: &[u8]) -> Option<Happening> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Thrown {
            exception_details: serde_json::Value,
        }
        let details =
            (self.unreported.len() < MOST_KEPT).then(|| cdp::read::<Thrown>(params))??.exception_details;
        let texts = [&details["exception"]["description"], &details["exception"]["value"], &details["text"]];
        let first_line = texts.into_iter().find_map(|text| text.as_str())?.lines().next()?;
        Some(Happening::Error(first_line.chars().take(LONGEST_ERROR).collect()))
    }

    /// Takes the parameters of `Runtime.consoleAPICalled`. Only the first few errors are read.
    pub fn logged_error_in(&self, params: &[u8]) -> Option<Happening> {
        let count = self.unreported.iter().filter(|one| matches!(one, Happening::Logged(_))).count();
        if count >= MOST_LOGGED || memchr::memmem::find(params, br#""type":"error""#).is_none() {
            return None;
        }
        let call = cdp::read::<serde_json::Value>(params).filter(|call| call["type"] == "error")?;
        let texts = call["args"]
            .as_array()?
            .iter()
            .filter_map(|one| one["value"].as_str().or(one["description"].as_str()));
        let text = texts.filter_map(|text| text.lines().next()).collect::<Vec<_>>().join(" ");
        Some(Happening::Logged(text.chars().take(LONGEST_ERROR).collect()))
    }

    pub fn note_action(&mut self, now: Time, view: &str) {
        self.acted_at = Some(now);
        view.clone_into(&mut self.acted_on);
        self.was_sensitive = false;
    }

    pub fn note_sensitive_field(&mut self) {
        self.was_sensitive = true;
    }

    pub fn has_acted(&self) -> bool {
        self.acted_at.is_some()
    }

    pub fn acted_at(&self) -> Option<Time> {
        self.acted_at
    }

    pub fn acted_on(&self) -> &str {
        &self.acted_on
    }

    /// When the last action began, unless that may have been a sign-in.
    pub fn plain_action(&self) -> Option<Time> {
        self.acted_at.filter(|_| !self.was_sensitive)
    }

    pub fn note_asked_download(&mut self, at: Option<Time>) {
        self.download_asked_at = at;
    }

    pub fn note_begun_download(&mut self, now: Time) {
        self.download_begun_at = now;
    }

    /// When the page asked for a download that has not begun.
    pub fn unbegun_download(&self) -> Option<Time> {
        self.download_asked_at.filter(|&at| at > self.download_begun_at)
    }

    pub fn has_download(&self) -> bool {
        self.unreported.iter().any(|happening| matches!(happening, Happening::Download { .. }))
    }

    pub fn running_download(&self) -> Option<&str> {
        self.unreported.iter().find_map(|happening| match happening {
            Happening::Download { name, path: None } => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn popups(&self) -> impl Iterator<Item = &TargetId> {
        self.unreported.iter().filter_map(|happening| {
            if let Happening::Popup(target) = happening { Some(target) } else { None }
        })
    }

    /// Returns whether this is the first time.
    pub fn count_once(&mut self, what: &str) -> bool {
        self.counted.len() < MOST_BACKGROUND_ADDRESSES && self.counted.insert(what.into())
    }

    /// The agent is still owed the outcome of its own writes.
    pub fn forget_for_handover(&mut self) {
        let mut unreported = std::mem::take(self).unreported;
        unreported.retain(|happening| matches!(happening, Happening::Decided(_)));
        self.unreported = unreported;
    }

    pub fn take(&mut self) -> Vec<Happening> {
        self.acted_at = None;
        std::mem::take(&mut self.unreported)
    }
}
