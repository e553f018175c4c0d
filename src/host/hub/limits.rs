//! Refuses a client's DevTools commands that Chromium would not answer.

use serde::de::IgnoredAny;

use super::message;
use crate::error::{Code, Result};
use crate::events::Envelope;
use crate::host::ids::SessionId;

/// Chromium drops the connection past 100 MiB. The margin is for the id and session that we add.
const LARGEST_COMMAND: usize = (100 << 20) - 1024;
/// Chromium's parser gives up past this, with an error that names no command.
const DEEPEST_COMMAND: usize = 300;

/// Refuses text that Chromium would not answer by its id.
pub fn check_command(text: &[u8]) -> Result<Envelope> {
    let is_command = |envelope: &Envelope| {
        envelope.method.string(text).is_some()
            && serde_json::from_slice::<i64>(envelope.id.json(text)).is_ok()
            && serde_json::from_slice::<IgnoredAny>(text).is_ok()
    };
    let refusal = "a CDP command must be a JSON object with an integer id and a string method";
    Envelope::scan(text).filter(is_command).ok_or_else(|| Code::InvalidArgument.error(refusal))
}

/// The error response to a command that is past one of Chromium's limits.
pub fn refusal_for_limits(text: &[u8], envelope: &Envelope) -> Option<Vec<u8>> {
    let reason = if text.len() > LARGEST_COMMAND {
        format!("the command is {} bytes, over Chromium's limit of 100 MiB, and was not sent", text.len())
    } else if envelope.depth > DEEPEST_COMMAND {
        format!(
            "the command nests deeper than Chromium's limit of {DEEPEST_COMMAND} levels, and was not sent"
        )
    } else {
        return None;
    };
    let session = crate::json::parse::<SessionId>(envelope.session.json(text)).ok();
    Some(message::error(envelope.id.json(text), &message::server_error(&reason), session.as_ref()))
}
