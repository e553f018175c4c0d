//! Commands for the browser, and the parts of its messages that the host reads.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Code, Error};
use crate::host::ids::{ContextId, RequestId, SessionId, TargetId};

/// What a part of the hub wants sent. The hub picks the session.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub method: &'static str,
    pub params: Value,
}

impl Command {
    pub fn new(method: &'static str, params: Value) -> Self {
        Self { method, params }
    }

    pub fn bare(method: &'static str) -> Self {
        Self::new(method, json!({}))
    }

    pub fn on_target(method: &'static str, target: &TargetId) -> Self {
        Self::new(method, json!({ "targetId": target }))
    }

    pub fn release_objects(group: &str) -> Self {
        Self::new("Runtime.releaseObjectGroup", json!({ "objectGroup": group }))
    }

    /// For a command that is about a set of cookies and storage. `None` is the browser's own.
    pub fn in_context(mut self, context: Option<&ContextId>) -> Self {
        if let Some(context) = context {
            self.params["browserContextId"] = json!(context);
        }
        self
    }

    /// The browser refuses a null where a parameter may be left out.
    pub fn without_nulls(mut self) -> Self {
        if let Some(params) = self.params.as_object_mut() {
            params.retain(|_, value| !value.is_null());
        }
        self
    }

    /// Has a session hold its new targets of these kinds until they are resumed.
    pub fn attach_to(kinds: &[&str]) -> Self {
        let filter: Value = kinds.iter().map(|kind| json!({ "type": kind })).collect();
        let params =
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
        Self::new("Target.setAutoAttach", params)
    }
}

/// `None` for a payload that lacks what `T` needs.
pub fn read<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    crate::json::parse(payload).ok()
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetInfo {
    pub target_id: TargetId,
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
    pub title: String,
    pub opener_id: Option<TargetId>,
    pub parent_frame_id: Option<TargetId>,
    pub subtype: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attached {
    pub session_id: SessionId,
    pub target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfSession {
    pub session_id: SessionId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfTarget {
    pub target_id: TargetId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfRequest {
    pub request_id: RequestId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InfoChanged {
    pub target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameEvent {
    pub frame_id: TargetId,
    pub reason: Option<String>,
    pub url: Option<String>,
}

#[derive(Deserialize)]
pub struct FrameNavigated {
    pub frame: Frame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub id: TargetId,
    pub loader_id: RequestId,
    pub url: String,
    pub url_fragment: Option<String>,
    /// What an error page stands in for.
    pub unreachable_url: Option<String>,
    pub security_origin: String,
}

#[derive(Deserialize)]
pub struct WithUrl {
    pub url: String,
}

#[derive(Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
}

#[derive(Deserialize)]
pub struct MouseEvent {
    #[serde(rename = "type")]
    pub kind: String,
    pub x: f64,
    pub y: f64,
}

/// Of the `error` of a response.
pub fn refusal(error: &[u8]) -> Error {
    #[derive(Deserialize)]
    struct Refusal {
        message: String,
    }
    Code::OperationFailed
        .error(read::<Refusal>(error).map_or("the browser refused".into(), |refusal| refusal.message))
}

#[derive(Deserialize)]
pub struct DialogClosed {
    pub result: bool,
}
