//! Replaces what must stay hidden in the JSON that goes to a client or a file. Only strings change.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use data_encoding::BASE64;
use parking_lot::RwLock;

use super::hiding::Hidden;
use crate::host::protocol::{Kind, Peer};

pub const HIDDEN: &str = "[hidden]";
const MOST_PASSING: usize = 64;
/// Their values are the protocol's own, and a chance match would break it.
const STRUCTURAL: [&str; 14] = [
    "method",
    "note",
    "type",
    "objectId",
    "sessionId",
    "targetId",
    "target",
    "frameId",
    "parentId",
    "loaderId",
    "requestId",
    "browserContextId",
    "guid",
    "world",
];
/// Their values may be a body in base64.
const ENCODED: [&str; 3] = ["body", "bytes", "postData"];
/// A `data` of this length is a picture.
const SHORTEST_PICTURE: usize = 200;

#[derive(Default)]
pub struct Mask {
    lasting: Vec<Hidden>,
    /// Only the latest of these are kept.
    passing: VecDeque<Hidden>,
    /// Hashes of the request bodies that are hidden whole.
    bodies: VecDeque<u64>,
    hasher: RandomState,
}

pub type SharedMask = Arc<RwLock<Mask>>;

impl Mask {
    pub fn hide_for_good(&mut self, text: &str, replacement: String) {
        if !text.is_empty() && !self.lasting.iter().any(|old| old.text == text) {
            self.lasting.push(Hidden::new(text, replacement));
        }
    }

    pub fn hide(&mut self, text: &str, replacement: String) {
        if !text.is_empty() && !self.passing.iter().any(|old| old.text == text) {
            self.passing.push_front(Hidden::new(text, replacement));
            self.passing.truncate(MOST_PASSING);
        }
    }

    pub fn hide_body(&mut self, body: &str) {
        self.bodies.push_front(self.hasher.hash_one(body));
        self.bodies.truncate(MOST_PASSING * 16);
    }

    /// `None` when nothing in `text` is hidden.
    fn in_bytes(&self, text: &[u8]) -> Option<Vec<u8>> {
        let all = self.lasting.iter().chain(&self.passing);
        let mut found: Vec<_> =
            all.flat_map(|hidden| hidden.find_in(text).into_iter().map(move |span| (span, hidden))).collect();
        found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut masked, mut done) = (Vec::new(), 0);
        for (span, hidden) in &found {
            if span.start >= done {
                masked.extend([&text[done..span.start], hidden.replacement.as_bytes()].concat());
            }
            done = done.max(span.end);
        }
        (!found.is_empty()).then(|| [&masked, &text[done..]].concat())
    }

    fn in_value(&self, key: &str, value: &str) -> Option<String> {
        if ENCODED.contains(&key) {
            let is_hidden = self.bodies.contains(&self.hasher.hash_one(value));
            if is_hidden {
                return Some(if key == "bytes" { BASE64.encode(HIDDEN.as_bytes()) } else { HIDDEN.into() });
            }
            if let Some(masked) = BASE64.decode(value.as_bytes()).ok().and_then(|bytes| self.in_bytes(&bytes))
            {
                return Some(BASE64.encode(&masked));
            }
        }
        let is_picture = key == "data"
            && value.len() > SHORTEST_PICTURE
            && value.starts_with(['i', '/', 'U', 'J'])
            && BASE64.decode(value.as_bytes()).is_ok();
        let masked = self.in_bytes(value.as_bytes()).filter(|_| !is_picture)?;
        Some(String::from_utf8_lossy(&masked).into_owned())
    }

    pub fn apply<'a>(&self, json: &'a [u8]) -> Cow<'a, [u8]> {
        if self.lasting.is_empty() && self.passing.is_empty() && self.bodies.is_empty() {
            return json.into();
        }
        let (mut masked, mut done) = (Vec::new(), 0);
        let (mut key, mut key_end) = (Cow::from(""), 0);
        for span in strings_in(json) {
            let quoted = &json[span.clone()];
            let text = if quoted.contains(&b'\\') {
                crate::json::parse::<String>(quoted).unwrap_or_default().into()
            } else {
                String::from_utf8_lossy(&quoted[1..quoted.len() - 1])
            };
            if json.get(span.end) == Some(&b':') {
                (key, key_end) = (text, span.end);
                continue;
            }
            let own_key = if span.start <= key_end + 2 { &key } else { "" };
            let is_structural = STRUCTURAL.contains(&own_key)
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
            if let Some(replaced) = (!is_structural).then(|| self.in_value(own_key, &text)).flatten() {
                masked.extend_from_slice(&json[done..span.start]);
                _ = serde_json::to_writer(&mut masked, &replaced);
                done = span.end;
            }
        }
        if done == 0 { json.into() } else { [&masked, &json[done..]].concat().into() }
    }
}

/// With their quotes.
fn strings_in(json: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + memchr::memchr(b'"', json.get(end..)?)?;
        end = start + 1;
        loop {
            end += memchr::memchr2(b'"', b'\\', json.get(end..)?)? + 1;
            if json[end - 1] == b'"' {
                return Some(start..end);
            }
            end += 1;
        }
    })
}

/// The one way out to a client.
pub struct MaskedPeer {
    pub peer: Arc<dyn Peer>,
    pub mask: SharedMask,
}

impl Peer for MaskedPeer {
    fn deliver(&self, kind: Kind, body: &[u8]) {
        let masked = self.mask.read().apply(body);
        self.peer.deliver(kind, &masked);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn masked(secret: &str, message: &Value) -> Value {
        let mut mask = Mask::default();
        mask.hide_for_good(secret, "[secret A]".into());
        serde_json::from_slice(&mask.apply(message.to_string().as_bytes())).unwrap()
    }

    #[test]
    fn hides_each_spelling() {
        let secret = "p\"ä ss&w/rd";
        for spelled in [
            secret,
            "p%22%C3%A4%20ss%26w%2Frd",
            "p%22%c3%a4+ss%26w/rd",
            "p%2522%25C3%25A4%2520ss%2526w%252Frd",
            "p\\\"\\u00e4 ss&w\\/rd",
            "p&quot;ä ss&amp;w/rd",
            &BASE64.encode(secret.as_bytes()),
            &BASE64.encode(format!("ada:{secret}").as_bytes()),
        ] {
            assert_eq!(
                masked(secret, &json!([format!("a {spelled} b")])),
                json!(["a [secret A] b"]),
                "{spelled}"
            );
        }
    }

    #[test]
    fn keeps_the_protocol_whole() {
        let body = |text: &str| BASE64.encode(text.as_bytes());
        let message = json!({ "id": 1234, "1234": "x", "objectId": "-91234.1", "bytes": body("pin=1234"), "v": "1234" });
        assert_eq!(
            masked("1234", &message),
            json!({ "id": 1234, "1234": "x", "objectId": "-91234.1", "bytes": body("pin=[secret A]"), "v": "[secret A]" })
        );
    }

    #[test]
    fn hides_the_start_of_a_long_secret_that_was_cut() {
        let secret = "abcdefghijklmnopqrstuvwxyz0123456789";
        assert_eq!(
            masked(secret, &json!([format!("{}…", &secret[..25]), "abcdef"])),
            json!(["[secret A]…", "abcdef"])
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_secret_is_left_in_json_within_json(secret in "[0-9][ -~äé😀]{7,20}", before in "[ -~]{0,9}", after in "[ -~]{0,9}") {
            let text = format!("{before}{secret}{after}");
            let result = masked(&secret, &json!([text, json!([text]).to_string()]));
            for one in result.as_array().unwrap() {
                prop_assert!(one.as_str().unwrap().contains("[secret A]") && !one.as_str().unwrap().contains(&secret));
            }
        }
    }
}
