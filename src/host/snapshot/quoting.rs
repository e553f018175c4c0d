//! Keeps a page's text from forging a line or a mark.

use std::borrow::Cow;
use std::fmt::Write;

const LONGEST_URL: usize = 500;

/// A JSON string that holds nothing that a reader could take for the end of a line.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

/// Bare where it has none of the signs that the compact format gives a meaning to.
pub fn quote_if_needed(text: &str) -> Cow<'_, str> {
    let is_plain =
        !text.is_empty() && !text.contains(|sign| "\"@[]|=\\".contains(sign) || breaks_a_line(sign));
    if is_plain { text.into() } else { quote(text).into() }
}

/// Without the signs with which a URL could end its mark and begin another.
pub fn plain_url(url: &str) -> String {
    let shown: String = url.chars().take(LONGEST_URL).collect();
    let ellipsis = if shown.len() < url.len() { "…" } else { "" };
    let plain = escape(&shown).replace(' ', "%20").replace('[', "%5B").replace(']', "%5D");
    // These have no host or query whose meaning an escape could change.
    let is_opaque = ["javascript:", "data:"].iter().any(|scheme| url.starts_with(scheme));
    if is_opaque {
        plain.replace(',', "%2C").replace('=', "%3D").replace('@', "%40") + ellipsis
    } else {
        plain.replace(",ref=", "%2Cref%3D") + ellipsis
    }
}

fn breaks_a_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            _ if breaks_a_line(character) => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
