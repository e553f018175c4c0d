//! Builds CDP messages around payloads that stay unparsed.

use serde_json::json;

use crate::host::ids::SessionId;

pub fn command(id: u32, method: &[u8], params: &[u8], session: Option<&SessionId>) -> Vec<u8> {
    join(
        &[
            b"{\"id\":",
            id.to_string().as_bytes(),
            b",\"method\":\"",
            method,
            b"\",\"params\":",
            or_empty(params),
        ],
        session,
    )
}

pub fn event(method: &[u8], params: &[u8], session: Option<&SessionId>) -> Vec<u8> {
    join(&[b"{\"method\":\"", method, b"\",\"params\":", or_empty(params)], session)
}

pub fn result(id: &[u8], result: &[u8], session: Option<&SessionId>) -> Vec<u8> {
    join(&[b"{\"id\":", id, b",\"result\":", or_empty(result)], session)
}

pub fn error(id: &[u8], error: &[u8], session: Option<&SessionId>) -> Vec<u8> {
    join(&[b"{\"id\":", id, b",\"error\":", error], session)
}

pub fn server_error(message: &str) -> Vec<u8> {
    json!({ "code": -32000, "message": message }).to_string().into_bytes()
}

fn or_empty(payload: &[u8]) -> &[u8] {
    if payload.is_empty() { b"{}" } else { payload }
}

fn join(parts: &[&[u8]], session: Option<&SessionId>) -> Vec<u8> {
    let mut message = Vec::with_capacity(parts.iter().map(|part| part.len()).sum::<usize>() + 64);
    for part in parts {
        message.extend_from_slice(part);
    }
    if let Some(session) = session {
        message.extend_from_slice(b",\"sessionId\":");
        _ = serde_json::to_writer(&mut message, session);
    }
    message.push(b'}');
    message
}
