//! Chooses the nodes that are worth a line, and says each piece of text once.

use super::document::{Document, NameFrom, Node, collapse_space};

/// Text runs on through these.
const INLINE_ROLES: &[&str] = &[
    "Abbr",
    "code",
    "deletion",
    "emphasis",
    "insertion",
    "mark",
    "strong",
    "subscript",
    "superscript",
    "time",
];
/// These vanish when they have no name.
const WRAPPER_ROLES: &[&str] = &[
    "",
    "Caption",
    "Figcaption",
    "LabelText",
    "Legend",
    "MenuListPopup",
    "Pre",
    "Section",
    "caption",
    "generic",
    "group",
    "image",
    "none",
    "paragraph",
    "presentation",
    "rowgroup",
    "sectionfooter",
    "sectionheader",
];
/// Controls whose children are the browser's own parts.
const OPAQUE_ROLES: &[&str] = &["ColorWell", "Date", "DateTime", "InputTime", "slider"];
const LONGEST_SEARCHED_NAME: usize = 4096;

pub struct Line<'a> {
    pub depth: usize,
    /// `None` for a line of text.
    pub node: Option<&'a Node>,
    pub name: String,
    pub document: &'a Document,
    parent: Option<usize>,
    children: usize,
    has_element_child: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    document: usize,
    node: usize,
    parent: Option<usize>,
    /// Whether its parent is in view, which decides for a node that has no box.
    in_view: bool,
}

struct Walk<'a> {
    documents: &'a [Document],
    lines: Vec<Line<'a>>,
    /// `None` ends a block of text. A stack of our own, since a page can nest without end.
    stack: Vec<Option<Visit>>,
    text_is_open: bool,
}

pub fn outline(documents: &[Document]) -> Vec<Line<'_>> {
    let top = Visit { document: 0, node: 0, parent: None, in_view: true };
    let mut walk = Walk { documents, lines: Vec::new(), stack: vec![Some(top)], text_is_open: false };
    let mut seen: Vec<_> = documents.iter().map(|document| vec![false; document.nodes.len()]).collect();
    while let Some(step) = walk.stack.pop() {
        let Some(visit) = step else {
            walk.text_is_open = false;
            continue;
        };
        if let Some(seen @ false) = seen.get_mut(visit.document).and_then(|nodes| nodes.get_mut(visit.node)) {
            *seen = true;
            walk.visit(visit);
        }
    }
    without_repeats(walk.lines)
}

impl<'a> Walk<'a> {
    fn visit(&mut self, mut visit: Visit) {
        let document = &self.documents[visit.document];
        let node = &document.nodes[visit.node];
        visit.in_view =
            node.element.and_then(|id| document.in_view.get(&id).copied()).unwrap_or(visit.in_view);
        let role = if node.ignored { "none" } else { node.role() };
        match role {
            "StaticText" if visit.in_view => return self.add_text(node.name(), document, visit.parent),
            "LineBreak" => return self.text_is_open = false,
            "StaticText" | "InlineTextBox" | "ListMarker" => return,
            _ => {}
        }
        let is_inline = INLINE_ROLES.contains(&role);
        let is_wrapper = is_inline || WRAPPER_ROLES.contains(&role);
        let is_structure = role == "RootWebArea" || role.starts_with("LayoutTable");
        let is_dull = is_structure || is_wrapper && node.name().trim().is_empty();
        let has_line = !node.ignored && visit.in_view && (!is_dull || node.is_actionable());
        if has_line || !is_inline {
            self.text_is_open = false;
            self.stack.push(None);
        }
        if has_line {
            self.add_line(Some(node), collapse_space(node.name()), document, visit.parent);
            visit.parent = Some(self.lines.len() - 1);
        }
        if let Some(&inner) = node.element.and_then(|id| document.frames.get(&id)).filter(|_| visit.in_view) {
            self.stack.push(Some(Visit { document: inner, node: 0, ..visit }));
        }
        if node.property("editable") != "plaintext" && !OPAQUE_ROLES.contains(&role) {
            self.stack.extend(document.children(node).rev().map(|node| Some(Visit { node, ..visit })));
        }
    }

    fn add_text(&mut self, text: &str, document: &'a Document, parent: Option<usize>) {
        match self.lines.last_mut() {
            Some(line) if self.text_is_open => line.name.push_str(text),
            _ if text.trim().is_empty() => {}
            _ => {
                self.add_line(None, text.into(), document, parent);
                self.text_is_open = true;
            }
        }
    }

    fn add_line(
        &mut self,
        node: Option<&'a Node>,
        name: String,
        document: &'a Document,
        parent: Option<usize>,
    ) {
        let mut depth = 0;
        if let Some(parent) = parent.map(|index| &mut self.lines[index]) {
            parent.children += 1;
            parent.has_element_child |= node.is_some();
            depth = parent.depth + 1;
        }
        self.lines.push(Line { depth, node, name, document, parent, children: 0, has_element_child: false });
    }
}

fn without_repeats(mut lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let mut keep = vec![true; lines.len()];
    for index in 0..lines.len() {
        let line = &mut lines[index];
        if let Some(node) = line.node {
            // Its children are about to say the same, and some of them need their own lines.
            if line.has_element_child && node.name_from() == NameFrom::Contents && !node.is_actionable() {
                line.name.clear();
            }
            continue;
        }
        line.name = collapse_space(&line.name);
        let (text, parent) = (&lines[index].name, lines[index].parent);
        let labels = |other: &Line<'_>| {
            other.name == *text && other.node.is_some_and(|node| node.name_from() == NameFrom::RelatedElement)
        };
        let says_it = |parent: &Line<'_>| {
            parent.name == *text
                || parent.name.len() <= LONGEST_SEARCHED_NAME && contains_words(&parent.name, text)
        };
        let takes_it = |parent: &Line<'_>| {
            parent.children == 1
                && parent.name.is_empty()
                && parent.node.is_some_and(|node| !node.is_actionable() && !node.is_frame())
        };
        let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| lines.get(at));
        if neighbours.any(labels) || parent.is_some_and(|parent| says_it(&lines[parent])) {
            keep[index] = false;
        } else if let Some(parent) = parent.filter(|&parent| takes_it(&lines[parent])) {
            lines[parent].name = std::mem::take(&mut lines[index].name);
            keep[index] = false;
        }
    }
    lines.into_iter().zip(keep).filter_map(|(line, keep)| keep.then_some(line)).collect()
}

/// Whether `text` is in `name` as whole words: "1" is not said by "Item 12".
fn contains_words(name: &str, text: &str) -> bool {
    name.match_indices(text).any(|(at, _)| {
        !name[..at].ends_with(char::is_alphanumeric)
            && !name[at + text.len()..].starts_with(char::is_alphanumeric)
    })
}
