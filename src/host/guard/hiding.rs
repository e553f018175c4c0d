//! Finds one text that is to be hidden, however a page or a protocol has spelled it.

use std::ops::Range;

use data_encoding::{BASE64_NOPAD, BASE64URL_NOPAD};
use memchr::memmem::Finder;

/// Texts get cut on their way, so this many characters from the start count as the whole.
const TELLING_START: usize = 20;
/// Anything shorter would match by chance.
const SHORTEST_IN_BASE64: usize = 6;
/// So many count where an ellipsis shows the cut.
const TELLING_BEFORE_CUT: usize = 6;
const SHORTEST_DISTINCTIVE: usize = 8;

/// Whether no page would say it by chance, as it might a short value or a plain word.
pub fn is_distinctive(value: &str) -> bool {
    value.len() >= SHORTEST_DISTINCTIVE && !value.chars().all(char::is_lowercase)
}

/// Whether `span` is no part of a longer word, number or date.
fn stands_alone(text: &[u8], span: &Range<usize>) -> bool {
    let joins = |edge: u8, sign: u8, beyond: u8| {
        edge.is_ascii_digit() && b"-./".contains(&sign) && beyond.is_ascii_digit()
    };
    let (first, last) = (text[span.start], text[span.end - 1]);
    let is_open_before = match text[..span.start] {
        // The start of the text, or the end of an escape.
        []
        | [.., b'%', _, _]
        | [.., b'%', b'2', b'5', _, _]
        | [.., b'\\', b'n' | b't']
        | [.., b'\\', b'u', _, _, _, _] => true,
        [.., beyond, sign] if joins(first, sign, beyond) => false,
        [.., sign] => !sign.is_ascii_alphanumeric() || !first.is_ascii_alphanumeric(),
    };
    let is_open_after = match text[span.end..] {
        [sign, beyond, ..] if joins(last, sign, beyond) => false,
        [sign, ..] => !sign.is_ascii_alphanumeric() || !last.is_ascii_alphanumeric(),
        [] => true,
    };
    is_open_before && is_open_after
}

#[derive(Clone)]
pub struct Hidden {
    pub text: String,
    pub replacement: String,
    /// The ways to write each character.
    spellings: Vec<Vec<String>>,
    first_bytes: Vec<u8>,
    /// It counts only as a token of its own.
    is_token: bool,
    /// How many of its first characters are a field's name, and so tell nothing.
    name_length: usize,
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
        let mut spellings: Vec<_> = text.chars().map(spellings_of).collect();
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        // A card's number is shown in groups.
        for (digit, ways) in text.chars().zip(&mut spellings).skip(1).filter(|_| is_number && text.len() > 11)
        {
            ways.extend([" ", "-", "+", "%20"].map(|gap| format!("{gap}{digit}")));
        }
        let first_bytes = spellings.iter().take(1).flatten().map(|spelling| spelling.as_bytes()[0]).collect();
        // `btoa` takes each character for one byte.
        let latin: Option<Vec<u8>> = text.chars().map(|sign| sign.try_into().ok()).collect();
        let mut needles: Vec<_> = base64_needles(text.as_bytes()).collect();
        needles.extend(latin.iter().flat_map(|bytes| base64_needles(bytes)));
        needles.sort_unstable();
        needles.dedup();
        let encoded = needles.iter().map(|needle| Finder::new(needle).into_owned()).collect();
        let is_token = !is_distinctive(text) || is_number && text.len() <= 11;
        Self { text: text.into(), replacement, spellings, first_bytes, is_token, name_length: 0, encoded }
    }

    /// A value that is hidden only after `start`, which names its field.
    pub fn after(start: &str, value: &str, replacement: &str) -> Self {
        let whole = Self::new(&format!("{start}{value}"), format!("{start}{replacement}"));
        Self { is_token: true, name_length: start.chars().count(), encoded: Vec::new(), ..whole }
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
                let is_cut = |end: usize| text[end..].starts_with("…".as_bytes());
                let least = |end| if is_cut(end) { TELLING_BEFORE_CUT } else { TELLING_START };
                return ends.pop().filter(|&end| count >= self.name_length + least(end));
            }
            next.sort_unstable();
            next.dedup();
            ends = next;
        }
        ends.pop().filter(|&end| !self.is_token || stands_alone(text, &(start..end)))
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
