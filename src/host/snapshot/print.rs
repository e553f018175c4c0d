//! Turns lines into text and refs, in the default format or the compact one.

use std::fmt::Write;

use serde::Serialize;

use super::document::{Document, Node, Serial};
use super::outline::{Change, Line};
use super::quoting::{escape, plain_url, quote, quote_if_needed};
use super::{Snapshot, SnapshotRequest};
use crate::host::ids::TargetId;
use crate::tokens::estimate;

/// The role of the line that stands for a folded part.
pub const FOLD: &str = "folded";
/// Deeper lines stay at this level, which keeps the text linear in the number of nodes.
const DEEPEST_INDENT: usize = 40;
/// Stands in while the cost of a line is estimated.
pub const TYPICAL_REF: i64 = 999;

/// What a ref stands for. The page keeps this, by the ref's number.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub serial: Serial,
    pub node_id: Option<i64>,
    #[serde(rename = "ref")]
    pub number: Option<i64>,
    /// The page has given it this number, and so need not be told.
    #[serde(skip)]
    pub is_bound: bool,
    pub is_fold: bool,
    /// The node before which a folded part ends.
    pub until: Option<Serial>,
}

impl Binding {
    pub(super) fn to(node: &Node) -> Self {
        Self {
            serial: node.serial,
            node_id: node.node_id,
            number: node.number,
            is_bound: node.number.is_some(),
            ..Self::default()
        }
    }

    pub(super) fn to_fold(serial: Serial, until: Option<Serial>) -> Self {
        Self { serial, is_fold: true, until, ..Self::default() }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SnapshotRef", optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Ref {
    backend_node_id: i64,
    role: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    loc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame_id: Option<TargetId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[allow(clippy::struct_field_names, reason = "the public name")]
    ref_id: Option<i64>,
}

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

pub(super) fn cover_note(cover: &str) -> String {
    format!("overlay {} [modal: it covers the rest of the page]", quote(cover))
}

pub struct Printer<'a> {
    documents: &'a [Document],
    origin: &'a str,
    options: &'a SnapshotRequest,
}

/// The table row that the compact format is putting on one line.
struct OpenRow {
    depth: usize,
    change: Option<Change>,
    has_cell: bool,
}

impl<'a> Printer<'a> {
    pub fn new(documents: &'a [Document], options: &'a SnapshotRequest) -> Self {
        let url = documents.first().map_or("", |top| &top.url);
        let origin = url
            .match_indices('/')
            .nth(2)
            .filter(|_| url.starts_with("http"))
            .map_or("", |(at, _)| &url[..at]);
        Self { documents, origin, options }
    }

    pub fn print(&self, notes: &[String], lines: &[Line]) -> Snapshot {
        let mut rows: Vec<_> = notes.iter().map(|note| (note.clone(), Vec::new())).collect();
        for (line, piece) in lines.iter().zip(self.pieces(lines, None)) {
            match (piece.strip_prefix('\n'), rows.last_mut()) {
                (None, Some((row, _))) => row.push_str(&piece),
                (text, _) => rows.push((text.unwrap_or(&piece).to_owned(), Vec::new())),
            }
            if let Some((_, refs)) = rows.last_mut().filter(|_| !self.options.omit_refs) {
                refs.extend(self.reference(line));
            }
        }
        cut(&mut rows, self.options.max_result_length);
        let (texts, refs): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        Snapshot { content: texts.join("\n"), refs: refs.into_iter().flatten().collect() }
    }

    pub(super) fn length(&self, lines: &[Line]) -> usize {
        self.pieces(lines, Some(TYPICAL_REF)).map(|piece| piece.len()).sum()
    }

    /// In tokens, for lines whose refs may have no numbers yet.
    pub(super) fn costs(&self, lines: &[Line]) -> Vec<f64> {
        // A line's end is one token with the punctuation before it, so it is counted there.
        let cost = |piece: String| {
            piece.strip_prefix('\n').map_or_else(|| estimate(&piece), |text| estimate(&format!("{text}\n")))
        };
        self.pieces(lines, Some(TYPICAL_REF)).map(cost).collect()
    }

    /// The text of each line, which starts with a line break unless it goes on from the one before.
    fn pieces(&self, lines: &[Line], stand_in: Option<i64>) -> impl Iterator<Item = String> {
        let has_signs = lines.iter().any(|line| line.change.is_some());
        let mut row: Option<OpenRow> = None;
        lines.iter().map(move |line| {
            let number = line.binding.as_ref().and_then(|binding| binding.number.or(stand_in));
            let number = number.filter(|_| self.options.include_action_marks != Some(false));
            row = row
                .take()
                .filter(|row| row.depth < line.depth && row.change == line.change && line.node.role != "row");
            if let Some(row) = &mut row {
                let is_next_cell = line.node.is_cell() && std::mem::replace(&mut row.has_cell, true);
                let text = self.compact_text(line, number, true);
                return [if is_next_cell { " |" } else { "" }, if text.is_empty() { "" } else { " " }, &text]
                    .concat();
            }
            let sign = match line.change {
                Some(Change::Added) => "+ ",
                Some(Change::Removed) => "- ",
                Some(Change::Changed) => "~ ",
                None if has_signs => "  ",
                None => "",
            };
            let indent = line.depth.min(DEEPEST_INDENT);
            if !self.options.compact {
                return format!("\n{sign}{}{}", "  ".repeat(indent), self.full_text(line, number));
            }
            row = (line.node.role == "row").then_some(OpenRow {
                depth: line.depth,
                change: line.change,
                has_cell: false,
            });
            format!("\n{sign}{}{}", " ".repeat(indent), self.compact_text(line, number, false))
        })
    }

    fn full_text(&self, line: &Line, number: Option<i64>) -> String {
        let node = &line.node;
        let mut text = node.role.clone();
        if node.role == FOLD {
            _ = write!(text, " {}", node.name);
        } else if !node.name.is_empty() {
            _ = write!(text, " {}", quote(&node.name));
        }
        let mut marks: Vec<_> = number.iter().map(|number| format!("ref={number}")).collect();
        // A link is told apart by its URL, which spares saying its name twice.
        let shows_locator = node.url.is_none() || self.options.link_locators;
        marks.extend(self.locator(line).filter(|_| shows_locator).map(|loc| format!("loc={loc}")));
        marks.extend(self.url_mark(node));
        marks.extend(node.level.map(|level| format!("level={level}")));
        finish(text, marks, node)
    }

    fn compact_text(&self, line: &Line, number: Option<i64>, in_row: bool) -> String {
        let node = &line.node;
        let mut words = Vec::new();
        match (node.role.as_str(), node.level) {
            ("text", _) if !in_row => return quote(&node.name),
            ("text", _) => {}
            _ if in_row && node.is_cell() => {}
            ("heading", Some(level)) => words.push(format!("h{level}")),
            ("listitem", _) => words.push("item".into()),
            (role, _) => words.push(role.into()),
        }
        words.extend((!node.name.is_empty()).then(|| quote_if_needed(&node.name).into_owned()));
        words.extend(number.map(|number| format!("@{number}")));
        finish(words.join(" "), self.url_mark(node).filter(|_| self.options.urls).into_iter().collect(), node)
    }

    fn url_mark(&self, node: &Node) -> Option<String> {
        node.url.as_deref().map(|url| format!("url={}", plain_url(self.shortened(url))))
    }

    fn shortened<'url>(&self, url: &'url str) -> &'url str {
        url.strip_prefix(self.origin)
            .filter(|path| path.starts_with('/') && !path.starts_with("//"))
            .unwrap_or(url)
    }

    fn locator(&self, Line { node, document, binding, .. }: &Line) -> Option<String> {
        let is_in_top_frame = self.documents[*document].frame.is_none();
        if self.options.include_stable_locator == Some(false) || binding.is_none() || !is_in_top_frame {
            return None;
        }
        match node.url.as_deref().filter(|_| self.options.link_locators).map(|url| self.shortened(url)) {
            Some(url) if node.unique_url && plain_url(url) == url => Some(format!("href:{url}")),
            Some(_) => Some("unstable".into()),
            None => node.unique.then(|| format!("role:{}[name={}]", node.role, quote(&node.name))),
        }
    }

    fn reference(&self, line: &Line) -> Option<Ref> {
        let Binding { node_id, number, .. } = line.binding.as_ref()?;
        let (node_id, number, document) = ((*node_id)?, (*number)?, &self.documents[line.document]);
        let frame_id =
            document.frame.clone().filter(|_| document.process.is_some() || self.options.frame_ids);
        Some(Ref {
            backend_node_id: node_id,
            role: line.node.role.clone(),
            name: if line.node.name.is_empty() { &line.node.summary } else { &line.node.name }.clone(),
            loc: self.locator(line),
            ref_id: (frame_id.is_some() || number != node_id).then_some(number),
            frame_id,
        })
    }
}

/// Adds what both formats end a line with.
fn finish(mut text: String, mut marks: Vec<String>, node: &Node) -> String {
    marks.extend(node.states.iter().chain(&node.looks).cloned());
    if !marks.is_empty() {
        _ = write!(text, " [{}]", marks.join(", "));
    }
    if let Some(value) = &node.value {
        _ = write!(text, " value={}", quote(value));
    }
    text
}

/// Keeps whole lines, and leaves room for the one that says so. Lengths are those of JS.
fn cut(rows: &mut Vec<(String, Vec<Ref>)>, most: usize) {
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
    rows.splice(kept.., [(notice(left_out), Vec::new())]);
}
