//! What a client and the hub say to each other, in one process or across the keeper's socket.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ids::{RequestId, SpaceId, TargetId};
use super::snapshot::SnapshotOptions;
use super::tab::history::Topic;
use super::tab::routes::Route;
use super::tab::settings::Setting;
use crate::error::{Code, Error};
use crate::pattern::Pattern;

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

    /// `value` is JSON text, which may hold the browser's own bytes.
    fn reply(&self, id: u64, value: &[u8]) {
        let start = format!(r#"{{"note":"reply","id":{id},"value":"#);
        self.deliver(Kind::Control, &[start.as_bytes(), value, b"}"].concat());
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: u64,
    /// The space that the call is about, if not the selected one.
    pub in_space: Option<SpaceId>,
    #[serde(flatten)]
    pub call: Call,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Call {
    /// This and the next two have no reply.
    UseTaskSpace {
        space: SpaceId,
    },
    /// A standby waits for its script, and wants no events until then.
    Sleep,
    Wake,
    /// The active tab of the space that was used last, if an agent has it and is at work in it.
    LatestTab,
    ListTabs,
    CreateTab {
        url: String,
    },
    /// Of the active tab, unless `target` names one.
    Snapshot {
        target: Option<TargetId>,
        options: Box<SnapshotOptions>,
        library: String,
    },
    ListTaskSpaces,
    /// With the age and the tabs of each.
    DescribeTaskSpaces,
    ListProfiles,
    CreateTaskSpace {
        name: String,
        profile_id: Option<String>,
        #[serde(default)]
        isolated: bool,
    },
    ClaimTaskSpace {
        space: SpaceId,
        name: Option<String>,
    },
    HandOffTaskSpace,
    TakeOverTaskSpace,
    CompleteTaskSpace,
    CloseTaskSpace,
    SetAgentTaskState {
        text: String,
    },
    AnimationHighlightMouseToPosition {
        x: f64,
        y: f64,
    },
    GetBrowserVersion,
    /// Unlike `ListTabs`, it needs no answer from the browser.
    ActiveTab,
    /// The space's context and origins.
    DescribeStorage,
    ListPages,
    NewPage {
        budget: usize,
    },
    FindPage {
        label: String,
    },
    AdoptPage {
        target: TargetId,
        label: Option<String>,
        budget: usize,
    },
    ReleasePage {
        label: String,
    },
    Tab {
        target: TargetId,
        ask: Box<TabCall>,
    },
    /// `page` is the view's HTML.
    OpenView {
        port: Option<u16>,
        page: String,
    },
    CloseView,
}

impl Call {
    pub fn is_for_viewers(&self) -> bool {
        matches!(self, Self::DescribeTaskSpaces | Self::HandOffTaskSpace | Self::TakeOverTaskSpace)
    }
}

#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TabCall {
    /// Makes it the space's active tab, without raising a window.
    Activate,
    /// Why it may not be answering.
    Diagnose,
    IsRefSpent {
        number: i64,
    },
    /// Lets the in-page code of a frame see into closed shadow roots.
    RevealShadowRoots {
        frame: TargetId,
    },
    History {
        topics: Vec<Topic>,
        all: bool,
    },
    OpenRequests,
    Settings,
    Configure {
        settings: Vec<Setting>,
    },
    Route {
        route: Route,
    },
    Unroute {
        pattern: Option<Pattern>,
        handler: Option<u64>,
    },
    /// Without a `method`, the request goes on to the next route.
    AnswerRequest {
        request_id: RequestId,
        method: Option<String>,
        params: Option<Value>,
    },
}

/// What the hub tells clients of a tab, beyond the browser's own events.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TabEvent {
    Popup {
        page: Value,
    },
    RequestPaused {
        handler: u64,
        paused: Value,
    },
    /// For viewers: where the agent's mouse is.
    Pointer {
        x: f64,
        y: f64,
        pressed: bool,
    },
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

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ready {
    /// Only a browser that we launched has one. Any other may be unable to see our files.
    pub pid: Option<u32>,
    /// Of the process that holds the hub.
    pub holder: u32,
    pub headless: bool,
    pub history: bool,
    /// The name of the isolated world that holds our in-page code.
    pub world: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "note", rename_all = "camelCase")]
pub enum Note {
    Ready(Ready),
    Tab {
        target: TargetId,
        event: TabEvent,
    },
    Failed {
        id: u64,
        failure: Failure,
    },
    /// A CDP command was not sent.
    Refused {
        id: i64,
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
            if let Ok(Request { id, call, .. }) = crate::json::parse(&text) {
                let reference: Value = crate::json::parse(&text).unwrap();
                let Call::ClaimTaskSpace { space, name } = call else { panic!("another call: {call:?}") };
                prop_assert_eq!((Some(id), Some(space)), (reference["id"].as_u64(), reference["space"].as_i64()));
                prop_assert_eq!(name.as_deref(), reference["name"].as_str());
            }
        }
    }
}
