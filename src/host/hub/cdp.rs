//! The parts of the browser's messages that the hub reads.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::host::ids::{RequestId, SessionId, TargetId};

/// `None` for a payload that lacks what `T` needs.
pub fn read<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    crate::json::parse(payload).ok()
}

#[derive(Deserialize)]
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

#[derive(Deserialize)]
pub struct Refusal {
    pub message: String,
}
