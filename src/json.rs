//! Reads JSON that came from a browser or from JS, where strings may hold lone surrogates.

use serde::de::DeserializeOwned;

/// Like `serde_json::from_slice`, but a lone surrogate becomes U+FFFD.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(json).or_else(|_| serde_json::from_slice(&without_lone_surrogates(json)))
}

fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut at) = (json.to_vec(), 0);
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 10,
            (Some(0xD800..=0xDFFF), _) => mended[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}

/// Appends UTF-16 JSON text as UTF-8, with each lone surrogate as its escape.
pub fn append_utf16(units: &[u16], out: &mut Vec<u8>) {
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) => out.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(lone) => out.extend(format!("\\u{:04x}", lone.unpaired_surrogate()).bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn mends_only_lone_surrogates() {
        let text: String = super::parse(br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \u{fffd} \\ud83d");
    }
}
