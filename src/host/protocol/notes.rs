//! What the hub tells a client, beside replies and the browser's own messages.

use serde::Serialize;
use serde_json::Value;

use super::records::PageRecord;
use crate::error::{Code, Error};
use crate::host::ids::TargetId;
use crate::host::network::routes::Changes;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TabEvent {
    Popup {
        page: PageRecord,
    },
    RequestPaused {
        handler: u64,
        #[cfg_attr(test, ts(type = "Protocol.Fetch.RequestPausedEvent"))]
        paused: Value,
        changes: Changes,
    },
    /// The request for the next page waits for a person's approval.
    NavigationHeld,
    /// For viewers: an agent's step has begun or ended.
    Step,
    /// For viewers: a person's own download. It has no `id` while it runs.
    Download {
        name: String,
        id: Option<String>,
        error: Option<String>,
    },
    /// For viewers: where the agent's mouse is.
    Pointer {
        x: f64,
        y: f64,
        pressed: bool,
    },
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub error: String,
    #[cfg_attr(test, ts(type = "string"))]
    pub error_code: Code,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error_code: error.code(), error: error.to_string() }
    }
}

#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Ready {
    /// Only a browser that we launched has one. Any other may be unable to see our files.
    pub pid: Option<u32>,
    /// Of the process that holds the hub.
    pub holder: u32,
    /// Of the browser.
    pub version: String,
    pub headless: bool,
    /// Of the browser, which may run on another machine.
    pub is_mac: bool,
    pub history: bool,
    /// By a keeper, which alone has a record and a live view.
    pub is_kept: bool,
    pub has_library: bool,
    /// The name of the isolated world that holds our in-page code.
    pub world: String,
    /// Those in force, in words.
    pub guards: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "note", rename_all = "camelCase")]
pub enum Note<'a> {
    Ready(Ready),
    Reply {
        id: u64,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: &'a super::Reply,
    },
    Failed {
        id: u64,
        failure: Failure,
    },
    Tab {
        target: TargetId,
        event: TabEvent,
    },
    /// A DevTools command was not sent.
    Refused {
        id: i64,
        failure: Failure,
    },
    /// For stderr.
    Notice {
        text: String,
    },
    /// The last note.
    Closed {
        failure: Failure,
    },
}
