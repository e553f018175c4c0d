//! Takes from an outline what a look need not say: what the next line repeats, and what only markup names.

use super::super::document::{NameFrom, Node};
use super::super::outline::{Line, keep_marked, parents, subtree_ends};

const CONTAINER_ROLES: [&str; 5] = ["region", "group", "table", "tabpanel", "tooltip"];
/// A container's title stands among its first lines.
const TITLE_REACH: usize = 6;
/// Such an entry may do no more than hold the link or button that takes the press.
const ENTRY_ROLES: [&str; 6] = ["menuitem", "treeitem", "tab", "option", "link", "clickable"];
const BOX_ROLES: [&str; 3] = ["checkbox", "radio", "switch"];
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

/// Call once the empty wrappers have gone.
pub fn with_each_control_once(lines: Vec<Line>) -> Vec<Line> {
    without_echoes(without_wrappers(lines))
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

fn have_one_name(one: &Node, other: &Node) -> bool {
    !one.name.is_empty() && one.name.trim().to_lowercase() == other.name.trim().to_lowercase()
}

/// An entry that begins with a control of its own name is said once, by that control, with the states of both.
fn without_wrappers(mut lines: Vec<Line>) -> Vec<Line> {
    let mut kept = vec![true; lines.len()];
    for index in 1..lines.len() {
        let [outer, inner] = &mut lines[index - 1..=index] else { continue };
        let is_entry = |line: &Line| line.node.actionable && ENTRY_ROLES.contains(&line.node.role.as_str());
        let takes_press = is_entry(inner) || inner.node.actionable && inner.node.role == "button";
        if inner.depth > outer.depth
            && is_entry(outer)
            && takes_press
            && have_one_name(&outer.node, &inner.node)
        {
            let lacked = |marks: &[String], by: &Node| -> Vec<String> {
                let is_lacked = |mark: &&String| !by.states.contains(mark) && !by.looks.contains(mark);
                marks.iter().filter(is_lacked).cloned().collect()
            };
            inner.node.states.extend(lacked(&outer.node.states, &inner.node));
            inner.node.looks.extend(lacked(&outer.node.looks, &inner.node));
            kept[index - 1] = false;
        }
    }
    keep_marked(lines, &kept)
}

/// A control's name may come again right after it: as its text in capitals, as its only cell, or as a box's label or inner input.
fn without_echoes(lines: Vec<Line>) -> Vec<Line> {
    let is_echo = |control: &Line, next: &Line| {
        let is_text = !next.node.actionable && (next.node.is_text() || next.node.is_cell());
        let is_box = BOX_ROLES.contains(&control.node.role.as_str());
        let is_label = is_box && next.node.role == "clickable";
        let is_input =
            is_box && next.node.role == control.node.role && next.node.states == control.node.states;
        control.node.actionable
            && control.node.role != "row"
            && ((is_text || is_input) && next.depth > control.depth
                || is_label && next.node.row == control.node.row)
            && next.node.looks.is_empty()
            && have_one_name(&control.node, &next.node)
    };
    let echoes = lines.windows(2).map(|pair| is_echo(&pair[0], &pair[1]));
    let kept: Vec<_> = [true].into_iter().chain(echoes.map(|is_echo| !is_echo)).collect();
    keep_marked(lines, &kept)
}

/// A scheme puts what all its names share first.
fn ending_of(code_name: &str) -> &str {
    let last = code_name.rsplit(' ').next().unwrap_or(code_name);
    let start = last.rmatch_indices('-').nth(LONGEST_CODE_NAME - 1).map_or(0, |(at, _)| at + 1);
    &last[start..]
}
