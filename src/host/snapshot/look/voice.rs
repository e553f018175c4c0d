//! Tells our own lines from a page's by how they begin. Ours always have this shape, and a page's never do.

/// It begins with a word in lower case, with a request, or with a sign that is no part of a sentence.
pub fn sounds_like_ours(text: &str) -> bool {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let is_request = !first.contains(char::is_lowercase)
        && first.contains(char::is_uppercase)
        && (rest.starts_with('/') || rest.split(' ').next().is_some_and(|word| word.contains(":/")));
    match first.chars().next() {
        Some(sign) if sign.is_lowercase() => !first.contains(['.', '@', '/', '_']),
        Some('+' | '-' | '~') => first.len() == 1,
        Some('"') | None => false,
        Some(sign) => sign == '[' || is_invisible(sign) || is_request,
    }
}

/// Puts brackets around a line of ours that has no such beginning.
pub fn own_line(text: String) -> String {
    if sounds_like_ours(&text) { text } else { format!("[{text}]") }
}

fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::super::document::Node;
    use super::super::super::outline::Line;
    use super::super::rows::{Style, write};
    use super::*;

    proptest! {
        #[test]
        fn no_text_of_a_page_is_printed_as_a_line_of_ours(text in "[-+~a-cA-C:/\\[\u{200b}]{1,5}( [a-c/]{1,3}){0,2}") {
            let ours = own_line(text);
            let node = Node { role: "text".into(), name: ours.clone(), ..Node::default() };
            let printed = write(&[Line { node, ..Line::default() }], Style::default());
            prop_assert!(sounds_like_ours(&ours) && !sounds_like_ours(&printed));
        }
    }
}
