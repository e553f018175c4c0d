//! Finds one text that is to be hidden, however a page or a protocol has spelled it.

use std::ops::Range;

use data_encoding::{BASE64_NOPAD, BASE64URL_NOPAD};
use memchr::memmem::Finder;

/// Texts get cut on their way, so this many characters from the start count as the whole.
const TELLING_START: usize = 20;
/// Anything shorter would match by chance.
const SHORTEST_IN_BASE64: usize = 6;

#[derive(Clone)]
pub struct Hidden {
    pub text: String,
    pub replacement: String,
    /// The ways to write each character.
    spellings: Vec<Vec<String>>,
    first_bytes: Vec<u8>,
    /// The part of its base64 that does not depend on the neighbours, at each of three offsets.
    encoded: Vec<Finder<'static>>,
}

fn spellings_of(sign: char) -> Vec<String> {
    let plain = sign.to_string();
    if sign.is_ascii_alphanumeric() {
        return vec![plain];
    }
    let in_url =
        |percent: &str| plain.bytes().map(|byte| format!("{percent}{byte:02X}")).collect::<Vec<_>>().concat();
    let in_json = sign
        .encode_utf16(&mut [0; 2])
        .iter()
        .map(|unit| format!("\\u{unit:04x}"))
        .collect::<Vec<_>>()
        .concat();
    let code = u32::from(sign);
    let mut all = vec![
        in_url("%"),
        in_url("%").to_lowercase(),
        in_url("%25"),
        in_json.to_uppercase().replace("\\U", "\\u"),
    ];
    all.extend([
        format!("\\{in_json}"),
        in_json,
        format!("&#{code};"),
        format!("&#{code:03};"),
        format!("&#x{code:x};"),
    ]);
    let named: &[&str] = match sign {
        ' ' => &["+", "%2B"],
        '"' => &["\\\"", "\\\\\\\"", "&quot;", "%5C%22"],
        '\\' => &["\\\\", "\\\\\\\\", "%5C%5C"],
        '/' => &["\\/"],
        '\'' => &["&apos;", "\\'"],
        '\n' => &["\\n", "\\\\n", "\r\n", "%0D%0A"],
        '\t' => &["\\t"],
        '&' => &["&amp;"],
        '<' => &["&lt;"],
        '>' => &["&gt;"],
        _ => &[],
    };
    all.extend(named.iter().map(|&spelling| spelling.into()).chain([plain]));
    all
}

fn base64_needles(bytes: &[u8]) -> impl Iterator<Item = String> {
    let at_offset = move |offset: usize| {
        let shifted = [&[0; 2][..offset], bytes].concat();
        let own = (offset * 4).div_ceil(3)..shifted.len() * 4 / 3;
        [BASE64_NOPAD, BASE64URL_NOPAD].map(|alphabet| alphabet.encode(&shifted)[own.clone()].to_owned())
    };
    (0..3).flat_map(at_offset).filter(|needle| needle.len() >= SHORTEST_IN_BASE64)
}

impl Hidden {
    pub fn new(text: &str, replacement: String) -> Self {
        let spellings: Vec<_> = text.chars().map(spellings_of).collect();
        let first_bytes = spellings.iter().take(1).flatten().map(|spelling| spelling.as_bytes()[0]).collect();
        // `btoa` takes each character for one byte.
        let latin: Option<Vec<u8>> = text.chars().map(|sign| sign.try_into().ok()).collect();
        let mut needles: Vec<_> = base64_needles(text.as_bytes()).collect();
        needles.extend(latin.iter().flat_map(|bytes| base64_needles(bytes)));
        needles.sort_unstable();
        needles.dedup();
        let encoded = needles.iter().map(|needle| Finder::new(needle).into_owned()).collect();
        Self { text: text.into(), replacement, spellings, first_bytes, encoded }
    }

    /// Where the match that begins at `start` ends.
    fn end_from(&self, text: &[u8], start: usize) -> Option<usize> {
        let mut ends = vec![start];
        for (count, spellings) in self.spellings.iter().enumerate() {
            let after = |&end: &usize| {
                let fitting = spellings.iter().filter(move |one| text[end..].starts_with(one.as_bytes()));
                fitting.map(move |one| end + one.len())
            };
            let mut next: Vec<_> = ends.iter().flat_map(after).collect();
            if next.is_empty() {
                return ends.pop().filter(|_| count >= TELLING_START);
            }
            next.sort_unstable();
            next.dedup();
            ends = next;
        }
        ends.pop()
    }

    pub fn find_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for start in (0..text.len()).filter(|&at| self.first_bytes.contains(&text[at])) {
            if found.last().is_none_or(|last| last.end <= start) {
                found.extend(self.end_from(text, start).map(|end| start..end));
            }
        }
        // The signs next to a needle hold some of its bits, so the whole run goes.
        let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
        for needle in &self.encoded {
            let mut end = 0;
            while let Some(at) = needle.find(&text[end..]).map(|at| end + at) {
                let start = at - text[end..at].iter().rev().take_while(is_base64).count();
                end = at + text[at..].iter().take_while(is_base64).count();
                end += text[end..].iter().take(2).take_while(|&&byte| byte == b'=').count();
                found.push(start..end);
            }
        }
        found
    }
}
