//! What a client and the hub say to each other, in one process or across the keeper's socket.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::snapshot::SnapshotOptions;
use crate::error::{Code, Error};

/// The first byte of a frame on the keeper's socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Cdp = b'c',
    /// A [`Request`] on the way in, a [`Note`] on the way out.
    Control = b'n',
}

impl Kind {
    pub fn frame(self, body: &[u8]) -> Vec<u8> {
        let mut frame = Vec::with_capacity(body.len() + 2);
        frame.push(self as u8);
        frame.extend_from_slice(body);
        frame
    }

    pub fn unframe(frame: &[u8]) -> Option<(Self, &[u8])> {
        let (tag, body) = frame.split_first()?;
        [Self::Cdp, Self::Control].into_iter().find(|kind| *kind as u8 == *tag).map(|kind| (kind, body))
    }
}

/// Where the hub puts a client's messages. It must never block.
pub trait Peer: Send + Sync {
    fn deliver(&self, kind: Kind, body: &[u8]);

    fn note(&self, note: &Note) {
        self.deliver(Kind::Control, &serde_json::to_vec(note).unwrap_or_default());
    }
}

#[derive(Debug, Deserialize)]
pub struct Request {
    pub id: u64,
    #[serde(flatten)]
    pub call: Call,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
pub enum Call {
    /// The only call without a reply.
    UseTaskSpace {
        space: i64,
    },
    ListTabs,
    CreateTab {
        url: String,
    },
    Snapshot {
        options: SnapshotOptions,
    },
    ListTaskSpaces,
    CreateTaskSpace {
        name: String,
    },
    ClaimTaskSpace {
        space: i64,
        name: Option<String>,
    },
    HandOffTaskSpace,
    TakeOverTaskSpace,
    CompleteTaskSpace,
    CloseTaskSpace,
    SetAgentTaskState {
        text: String,
    },
    AnimationHighlightMouseToPosition,
    GetBrowserVersion,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub error: String,
    pub error_code: Code,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error_code: error.code(), error: error.to_string() }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "note", rename_all = "camelCase")]
pub enum Note {
    Ready {
        pid: Option<u32>,
        headless: bool,
    },
    Reply {
        id: u64,
        value: Value,
    },
    Failed {
        id: u64,
        failure: Failure,
    },
    /// A CDP command was not sent.
    Refused {
        failure: Failure,
    },
    /// For the person, on stderr.
    Notice {
        text: String,
    },
    /// The last note.
    Closed {
        failure: Failure,
    },
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_frame_gives_back_its_body(body in prop::collection::vec(1u8.., 0..40), is_cdp: bool) {
            let kind = if is_cdp { Kind::Cdp } else { Kind::Control };
            let frame = kind.frame(&body);
            prop_assert_eq!(Kind::unframe(&frame), Some((kind, &body[..])));
        }

        #[test]
        fn a_request_that_parses_says_what_its_json_says(place: prop::sample::Index, byte: u8) {
            let mut text = br#"{"id":7,"call":"claimTaskSpace","space":12,"name":"a\u00e9"}"#.to_vec();
            *place.get_mut(&mut text) = byte;
            if let Ok(Request { id, call }) = crate::json::parse(&text) {
                let reference: Value = crate::json::parse(&text).unwrap();
                let Call::ClaimTaskSpace { space, name } = call else { panic!("another call: {call:?}") };
                prop_assert_eq!((Some(id), Some(space)), (reference["id"].as_u64(), reference["space"].as_i64()));
                prop_assert_eq!(name.as_deref(), reference["name"].as_str());
            }
        }
    }
}
