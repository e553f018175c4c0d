//! Takes from an outline what a look need not say: what the next line repeats, and what only markup names.

use super::super::document::{NameFrom, Node};
use super::super::outline::{Line, keep_marked, parents, subtree_ends};

const CONTAINER_ROLES: [&str; 5] = ["region", "group", "table", "tabpanel", "tooltip"];
/// A container's title stands among its first lines.
const TITLE_REACH: usize = 6;
const LONGEST_CODE_NAME: usize = 3;
const FEWEST_MINOR: usize = 12;

pub fn without_repeats(mut lines: Vec<Line>) -> Vec<Line> {
    lines = without_faces(lines);
    let ends = subtree_ends(&parents(&lines));
    for index in 0..lines.len() {
        let (node, inside) = (&lines[index].node, &lines[index + 1..ends[index]]);
        let is_title = |line: &Line| line.node.name.to_lowercase() == node.name.to_lowercase();
        let is_container = CONTAINER_ROLES.contains(&node.role.as_str()) && !node.actionable;
        let is_empty = inside.is_empty() && node.role == "region";
        let is_said_inside = |line: &Line| line.node.name.contains(&node.name);
        let is_badge = node.role == "status" && inside.iter().take(TITLE_REACH).any(is_said_inside);
        if is_badge || is_container && (is_empty || inside.iter().take(TITLE_REACH).any(is_title)) {
            lines[index].node.name.clear();
        }
    }
    lines
}

/// Shortens the names that come from markup. Where many plain elements have only such a name, they are minor.
pub fn tidy_code_names(mut lines: Vec<Line>) -> Vec<Line> {
    let is_minor = |node: &Node| {
        node.name_from == NameFrom::Markup
            && node.role == "clickable"
            && node.states.is_empty()
            && node.looks.is_empty()
    };
    let has_many = lines.iter().filter(|line| is_minor(&line.node)).count() >= FEWEST_MINOR;
    for Line { node, .. } in lines.iter_mut().filter(|line| line.node.name_from == NameFrom::Markup) {
        node.is_minor = has_many && is_minor(node);
        node.name = ending_of(&node.name).into();
    }
    lines
}

/// A dropdown that a script draws may show its choice in a field of the same name, which takes no input.
fn without_faces(lines: Vec<Line>) -> Vec<Line> {
    let is_face = |Line { node, .. }: &Line, outer: &Node| {
        (outer.role.as_str(), node.role.as_str()) == ("combobox", "textbox")
            && outer.name == node.name
            && node.value.is_none()
            && node.states == ["readonly"]
    };
    // So may a button show one sign in the place of a picture.
    let is_sign = |Line { node, .. }: &Line, outer: &Node| {
        matches!(outer.role.as_str(), "button" | "link")
            && outer.name_from == NameFrom::Attribute
            && node.is_text()
            && node.name.chars().count() == 1
            && !node.name.contains(char::is_numeric)
    };
    let adds_nothing = |line: &Line, outer: &Node| is_face(line, outer) || is_sign(line, outer);
    let kept: Vec<_> = (lines.iter().zip(parents(&lines)))
        .map(|(line, parent)| !parent.is_some_and(|parent| adds_nothing(line, &lines[parent].node)))
        .collect();
    keep_marked(lines, &kept)
}

/// A scheme puts what all its names share first.
fn ending_of(code_name: &str) -> &str {
    let last = code_name.rsplit(' ').next().unwrap_or(code_name);
    let start = last.rmatch_indices('-').nth(LONGEST_CODE_NAME - 1).map_or(0, |(at, _)| at + 1);
    &last[start..]
}
