//! Turns an outline into text and refs.

use std::collections::HashMap;
use std::fmt::Write;

use super::document::{Document, Node, collapse_space};
use super::outline::Line;
use super::{Ref, Snapshot, SnapshotOptions};

/// Deeper lines stay at this level, which keeps the text linear in the number of nodes.
const DEEPEST_INDENT: usize = 40;
const LONGEST_URL: usize = 500;
/// Above every node id, so that a framed node's ref cannot be that of another process.
const REFS_PER_PROCESS: i64 = 10_000_000_000;
const STATES: [&str; 6] = ["checked", "pressed", "selected", "expanded", "disabled", "required"];

pub fn dialog_note(kind: &str, message: &str) -> String {
    format!(
        "dialog {} [type={}, open: the page is blocked until it is answered]",
        quote(message),
        escape(kind)
    )
}

pub fn popup_note(target: &str, title: &str, url: &str) -> String {
    format!("popup {} [targetId={target}, url={}, not active]", quote(title), plain_url(url))
}

struct Printer<'a> {
    top: Option<&'a Document>,
    origin: &'a str,
    /// How often each role and name occurs in the top page.
    counts: HashMap<(&'a str, String), usize>,
    options: &'a SnapshotOptions,
}

pub fn print(
    top: Option<&Document>,
    notes: &[String],
    lines: &[Line<'_>],
    options: &SnapshotOptions,
) -> Snapshot {
    let tree = top.map_or(&[][..], |top| &top.nodes);
    let mut counts = HashMap::new();
    for node in
        tree.iter().filter(|node| !node.ignored && !matches!(node.role(), "StaticText" | "InlineTextBox"))
    {
        *counts.entry((node.role(), collapse_space(node.name()))).or_default() += 1;
    }
    let url = tree.first().and_then(|root| root.property("url").as_str()).unwrap_or_default();
    let origin =
        url.match_indices('/').nth(2).filter(|_| url.starts_with("http")).map_or("", |(at, _)| &url[..at]);
    let printer = Printer { top, origin, counts, options };

    let wanted = |line: &&Line<'_>| !options.interactive_only || line.node.is_some_and(Node::is_actionable);
    let mut rows: Vec<_> = notes.iter().map(|note| (note.clone(), None)).collect();
    rows.extend(lines.iter().filter(wanted).map(|line| printer.row(line)));
    cut(&mut rows, options.max_result_length);
    let (texts, refs): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    Snapshot { content: texts.join("\n"), refs: refs.into_iter().flatten().collect() }
}

/// Keeps whole lines, and leaves room for the one that says so. Lengths are those of JS.
fn cut(rows: &mut Vec<(String, Option<Ref>)>, most: usize) {
    let length = |text: &str| text.encode_utf16().count() + 1;
    if most == 0 || rows.iter().map(|(text, _)| length(text)).sum::<usize>() <= most.saturating_add(1) {
        return;
    }
    let notice = |left_out: usize| format!("[truncated: {left_out} more lines]");
    let mut used = notice(rows.len()).len();
    let kept = rows.iter().take_while(|(text, _)| {
        used += length(text);
        used <= most
    });
    let kept = kept.count();
    let left_out = rows.len() - kept;
    rows.splice(kept.., [(notice(left_out), None)]);
}

impl Printer<'_> {
    fn row(&self, line: &Line<'_>) -> (String, Option<Ref>) {
        let depth = if self.options.interactive_only { 0 } else { line.depth.min(DEEPEST_INDENT) };
        let role = line.node.map_or("text", |node| if node.is_frame() { "iframe" } else { node.role() });
        let mut text = "  ".repeat(depth) + role;
        if !line.name.is_empty() {
            _ = write!(text, " {}", quote(&line.name));
        }
        let Some(node) = line.node else { return (text, None) };
        let reference = self.reference(line, node);
        let marks = self.marks(node, reference.as_ref());
        if !marks.is_empty() {
            _ = write!(text, " [{}]", marks.join(", "));
        }
        // Rich text is shown by its children.
        if let Some(value) = node.value().filter(|_| node.property("editable") != "richtext") {
            _ = write!(text, " value={}", quote(&value));
        }
        (text, reference)
    }

    fn reference(&self, line: &Line<'_>, node: &Node) -> Option<Ref> {
        let element = node.element.filter(|_| node.is_actionable())?;
        let process = line.document.process.as_ref();
        if process.is_some() && !self.options.frame_refs {
            return None;
        }
        let has_locator = self.options.include_stable_locator
            && self.top.is_some_and(|top| std::ptr::eq(top, line.document))
            && !line.name.is_empty()
            && self.counts.get(&(node.role(), line.name.clone())) == Some(&1);
        Some(Ref {
            backend_node_id: element,
            role: node.role().into(),
            name: line.name.clone(),
            loc: has_locator.then(|| format!("role:{}[name={}]", node.role(), quote(&line.name))),
            frame_id: process.map(|process| process.frame.clone()),
            ref_id: process.map(|process| process.number * REFS_PER_PROCESS + element),
        })
    }

    fn marks(&self, node: &Node, reference: Option<&Ref>) -> Vec<String> {
        let mut marks = Vec::new();
        let url = node.property("url").as_str().filter(|_| node.role() == "link");
        if let Some(reference) = reference {
            let id = reference.ref_id.unwrap_or(reference.backend_node_id);
            marks.extend(self.options.include_action_marks.then(|| format!("ref={id}")));
            // A link is told apart by its URL, which spares saying its name twice.
            marks.extend(reference.loc.as_ref().filter(|_| url.is_none()).map(|loc| format!("loc={loc}")));
        }
        if let Some(url) = url {
            let path =
                url.strip_prefix(self.origin).filter(|path| path.starts_with('/') && !path.starts_with("//"));
            marks.push(format!("url={}", plain_url(path.unwrap_or(url))));
        }
        if node.role() == "heading" {
            marks.extend(node.property("level").as_i64().map(|level| format!("level={level}")));
        }
        for state in STATES {
            if node.is(state) {
                marks.push(state.into());
            } else if node.property(state) == "mixed" {
                marks.push(format!("{state}=mixed"));
            }
        }
        marks
    }
}

/// Without the spaces that a `javascript:` or `data:` URL could use to forge a mark.
fn plain_url(url: &str) -> String {
    let shown: String = url.chars().take(LONGEST_URL).collect();
    escape(&shown).replace(' ', "%20") + if shown.len() < url.len() { "…" } else { "" }
}

/// A JSON string that holds nothing that a reader could take for the end of a line.
fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped.push_str("\\n"),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                _ = write!(escaped, "\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
