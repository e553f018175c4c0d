//! Keeps callers' text from acting on a terminal, and fits it to a width.

use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Characters without width must not make a clipped line endless.
const MOST_BYTES_PER_COLUMN: usize = 32;

fn acts_on_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Line ends and tabs stay; any other control character is spelled out.
pub fn harmless(text: &str) -> String {
    let (mut safe, mut characters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' => safe.push_str("\\r"),
            '\n' | '\t' => safe.push(character),
            _ if !acts_on_terminal(character) => safe.push(character),
            ..='\u{ff}' => _ = write!(safe, "\\x{:02x}", u32::from(character)),
            _ => _ = write!(safe, "\\u{:04x}", u32::from(character)),
        }
    }
    safe
}

pub fn one_line(text: &str) -> String {
    harmless(text).replace(['\n', '\t'], " ")
}

/// The same JSON value on one line, without what `JSON.stringify` leaves unescaped.
pub fn harmless_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            // In valid JSON these are only spacing.
            '\n' | '\r' | '\t' => {}
            _ if acts_on_terminal(character) => _ = write!(safe, "\\u{:04x}", u32::from(character)),
            _ => safe.push(character),
        }
    }
    safe
}

/// One harmless line of at most `columns`, cut between characters.
pub fn clip(text: &str, columns: usize, ellipsis: &str) -> String {
    let most = columns.saturating_mul(MOST_BYTES_PER_COLUMN);
    let end = (0..=most.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let line = one_line(&text[..end]);
    if end == text.len() && line.width() <= columns {
        return line;
    }
    let Some(mut room) = columns.checked_sub(ellipsis.width()) else { return String::new() };
    let fits = |character: &&str| room.checked_sub(character.width()).map(|left| room = left).is_some();
    line.graphemes(true).take_while(fits).chain([ellipsis]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_clipped_line_fits_and_is_inert(text in "[a語😀\u{301}\u{1b}\u{9b}\r\n\t\u{202e}]{0,30}", columns in 0usize..30) {
            let line = clip(&text, columns, "…");
            prop_assert!(line.width() <= columns);
            prop_assert!(!line.contains(acts_on_terminal));
            prop_assert!(one_line(&text).starts_with(line.trim_end_matches('…')));
        }

        #[test]
        fn harmless_json_is_the_same_value(text in "[a\"\u{7f}\u{9b}\u{2028}\n]{0,12}") {
            let safe = harmless_json(&serde_json::to_string_pretty(&[&text]).unwrap());
            prop_assert!(!safe.contains(acts_on_terminal));
            prop_assert_eq!(serde_json::from_str::<[String; 1]>(&safe).unwrap(), [text]);
        }
    }
}
