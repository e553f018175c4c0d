//! Drops what says nothing: icon glyphs, lines of punctuation and empty wrappers.

use super::outline::{Line, contains_words, keep_lines, keep_marked, parents};

/// These tell something by being there, however little they hold.
const TELLING_ROLES: [&str; 8] =
    ["row", "table", "grid", "iframe", "dialog", "alertdialog", "progressbar", "main"];

/// `needed_roles` stay as wrappers too.
pub fn compact(mut lines: Vec<Line>, needed_roles: &[&str]) -> Vec<Line> {
    for line in lines.iter_mut().filter(|line| line.node.name.contains(is_glyph)) {
        line.node.name = line.node.name.replace(is_glyph, "").trim().into();
    }
    let lines = keep_lines(lines, |line| !line.node.is_text() || line.node.name.contains(is_meaningful));

    let parents = parents(&lines);
    let (mut children, mut keep) = (vec![0usize; lines.len()], vec![true; lines.len()]);
    for (index, Line { node, .. }) in lines.iter().enumerate().rev() {
        let is_bare =
            !node.actionable && node.value.is_none() && node.states.is_empty() && node.looks.is_empty();
        let is_telling = node.is_cell()
            || TELLING_ROLES.contains(&node.role.as_str())
            || (node.role == "alert" || needed_roles.contains(&node.role.as_str())) && children[index] > 0;
        let is_wrapper = node.name.is_empty() && children[index] < 2 && !is_telling;
        let repeats_parent = node.role == "image"
            && parents[index].is_some_and(|parent| contains_words(&lines[parent].node.name, &node.name));
        keep[index] = !(is_bare && (is_wrapper || repeats_parent));
        if let Some(parent) = parents[index] {
            children[parent] += if keep[index] { 1 } else { children[index] };
        }
    }
    keep_marked(lines, &keep)
}

/// Icon fonts draw their pictures at code points for private use.
fn is_glyph(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Signs such as a tick, a minus or a currency are no punctuation.
fn is_meaningful(character: char) -> bool {
    !character.is_whitespace() && !".,:;!?|/\\()[]{}\"'`·•…«»‹›“”‘’–—¶、。，：；（）".contains(character)
}
