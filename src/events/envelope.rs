//! Locates the top-level members of a CDP message, without parsing them.
//!
//! A message that passes has closed strings and balanced brackets, so it cannot run into its
//! neighbours when many are parsed as one array. Its values may still be broken.

use std::borrow::Cow;
use std::ops::Range;

use super::skip;

/// Where a member's JSON text is. Empty when the member is absent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(range: Range<usize>) -> Option<Self> {
        Some(Self { start: range.start.try_into().ok()?, end: range.end.try_into().ok()? })
    }

    pub fn is_present(self) -> bool {
        self.end > 0
    }

    pub fn json(self, message: &[u8]) -> &[u8] {
        &message[self.start as usize..self.end as usize]
    }

    /// The member's content, if it is a string.
    pub fn string(self, message: &[u8]) -> Option<Cow<'_, [u8]>> {
        unquote(self.json(message))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Envelope {
    pub id: Span,
    pub method: Span,
    pub session: Span,
    pub params: Span,
    pub result: Span,
    pub error: Span,
    pub depth: usize,
}

impl Envelope {
    /// `None` when the text is not shaped like one JSON object. Of repeated keys the last counts.
    pub fn scan(text: &[u8]) -> Option<Self> {
        let mut envelope = Self { depth: 1, ..Self::default() };
        let mut at = expect(text, 0, b'{')?;
        if text.get(at) != Some(&b'}') {
            loop {
                (text.get(at) == Some(&b'"')).then_some(())?;
                let key = at..skip::string(text, at)?;
                let start = expect(text, key.end, b':')?;
                let end = envelope.skip_value(text, start)?;
                if let Some(member) = unquote(&text[key]).and_then(|key| envelope.member(&key)) {
                    *member = Span::new(start..end)?;
                }
                at = end;
                let Some(next) = expect(text, at, b',') else { break };
                at = next;
            }
        }
        (expect(text, at, b'}')? == text.len()).then_some(envelope)
    }

    fn member(&mut self, key: &[u8]) -> Option<&mut Span> {
        Some(match key {
            b"id" => &mut self.id,
            b"method" => &mut self.method,
            b"sessionId" => &mut self.session,
            b"params" => &mut self.params,
            b"result" => &mut self.result,
            b"error" => &mut self.error,
            _ => return None,
        })
    }

    fn skip_value(&mut self, text: &[u8], start: usize) -> Option<usize> {
        match text.get(start)? {
            b'"' => skip::string(text, start),
            b'{' | b'[' => {
                let (end, depth) = skip::container(text, start)?;
                self.depth = self.depth.max(depth + 1);
                Some(end)
            }
            _ => {
                let in_literal = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                let length = text[start..].iter().take_while(in_literal).count();
                (length > 0).then_some(start + length)
            }
        }
    }
}

/// The index after `byte` and the white space on both sides of it.
fn expect(text: &[u8], at: usize, byte: u8) -> Option<usize> {
    let after_space = |mut at: usize| {
        while matches!(text.get(at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            at += 1;
        }
        at
    };
    let at = after_space(at);
    (text.get(at) == Some(&byte)).then(|| after_space(at + 1))
}

fn unquote(json: &[u8]) -> Option<Cow<'_, [u8]>> {
    let content = json.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    #[allow(clippy::needless_bitwise_bool, reason = "with no early exit, the loop is vectorised")]
    if !content.iter().fold(false, |found, &byte| found | (byte == b'\\')) {
        return Some(Cow::Borrowed(content));
    }
    crate::json::parse::<String>(json).ok().map(|text| Cow::Owned(text.into_bytes()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn object(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
        let key = prop_oneof!["id|method|sessionId|params", r#"[a"\\{}]{0,4}"#];
        prop::collection::vec((key, values), 0..5)
            .prop_map(|pairs| Value::Object(pairs.into_iter().collect()))
    }

    fn message() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<i32>().prop_map(Value::from),
            r#"[\\"\\{}\[\]é,:x]{0,150}"#.prop_map(Value::from),
            r"\\{0,140}".prop_map(Value::from),
        ];
        object(leaf.prop_recursive(4, 24, 4, |inner| {
            prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
        }))
    }

    fn assert_agrees(text: &[u8], reference: &Value) {
        let envelope = Envelope::scan(text).expect("a JSON object passes");
        let spans = [envelope.id, envelope.method, envelope.session, envelope.params];
        for (key, span) in ["id", "method", "sessionId", "params"].into_iter().zip(spans) {
            let found = span.is_present().then(|| serde_json::from_slice::<Value>(span.json(text)).unwrap());
            assert_eq!(found.as_ref(), reference.get(key));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_a_full_parser(value in message()) {
            assert_agrees(value.to_string().as_bytes(), &value);
            assert_agrees(format!(" {value:#}\r\n").as_bytes(), &value);
        }

        #[test]
        fn damaged_text_is_refused_or_stays_one_element(
            value in message(),
            edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"\"\\{}[],: x"[..])), 1..4),
        ) {
            let mut text = value.to_string().into_bytes();
            for (place, byte) in edits {
                *place.get_mut(&mut text) = byte;
            }
            match serde_json::from_slice::<Value>(&text) {
                Ok(reference) if reference.is_object() => assert_agrees(&text, &reference),
                _ if Envelope::scan(&text).is_some() => {
                    let pair = [b"[", &text[..], b",", &text[..], b"]"].concat();
                    prop_assert!(serde_json::from_slice::<Value>(&pair).is_err());
                }
                _ => {}
            }
        }
    }

    #[test]
    fn measures_nesting() {
        let text = json!({ "a": [[{ "b": "[[[[" }]] }).to_string();
        assert_eq!(Envelope::scan(text.as_bytes()).unwrap().depth, 4);
    }
}
