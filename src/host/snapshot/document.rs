//! One frame's nodes, as our in-page code describes them.

use std::collections::HashMap;

use serde::Deserialize;

use crate::host::ids::TargetId;

/// The number by which a document knows one of its nodes.
pub type Serial = i64;

/// A renderer process other than the top page's, where node ids start over.
#[derive(Debug, Clone, Copy)]
pub struct Process(pub i64);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    /// Tells it from every other document.
    pub identity: String,
    pub url: String,
    pub title: String,
    /// The messages that it has shown for a moment.
    pub toasts: Vec<String>,
    /// What actions have done that changes no line.
    pub effects: Vec<Effect>,
    /// What lies over the rest of the page.
    pub covered_by: Option<String>,
    /// In document order.
    pub nodes: Vec<Node>,
    /// `None` for the top frame.
    #[serde(skip)]
    pub frame: Option<TargetId>,
    #[serde(skip)]
    pub process: Option<Process>,
    /// The index of the document in each frame element. `None` for a frame that did not answer.
    #[serde(skip)]
    pub frames: HashMap<Serial, Option<usize>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
#[allow(clippy::struct_field_names, reason = "the protocol calls it a node id")]
pub struct Node {
    pub serial: Serial,
    pub depth: usize,
    /// `text` for a run of text, and empty for a wrapper that needs no line.
    pub role: String,
    pub name: String,
    pub name_from: NameFrom,
    /// What it holds, for when its children are not shown.
    pub summary: String,
    pub value: Option<String>,
    pub url: Option<String>,
    pub level: Option<u8>,
    pub states: Vec<String>,
    /// States that only styling shows.
    pub looks: Vec<String>,
    /// Only a snapshot of the page as it is seen has it.
    pub is_only_seen: bool,
    pub is_covered: bool,
    /// It is a field that takes several lines.
    pub is_multiline: bool,
    /// It is part of what the page says of an outcome.
    pub is_message: bool,
    /// The line of the page that it is in, and its run of text. Zero unless they were asked for.
    pub row: u32,
    pub flow: u32,
    /// The row or card that it is in, and the list of those.
    pub record: Option<Serial>,
    pub list: Option<Serial>,
    /// From 0, in a row of plain boxes that has an empty cell. For a cell, how many of earlier rows stand before it.
    pub column: usize,
    /// Each row of its list has such a control, so a look says it once for all.
    #[serde(skip)]
    pub is_shared: bool,
    /// It is one of many controls that only their markup names, which a look leaves out.
    #[serde(skip)]
    pub is_minor: bool,
    /// Its name finds it, so a full look gives no more than that.
    #[serde(skip)]
    pub is_bare: bool,
    /// Equal for the same control in another document. Only one that is unique has it.
    pub meaning: Option<String>,
    /// It stands for about this many lines that a look has left unread.
    pub unread: usize,
    /// It was on the page at the last look, which left it unread.
    pub is_newly_read: bool,
    /// Those of a `<select>`, in a look.
    #[serde(skip)]
    pub options: Vec<String>,
    pub actionable: bool,
    /// Whether its role and name find only it in its document.
    pub unique: bool,
    /// Whether no other link in its document has its URL.
    pub unique_url: bool,
    pub in_view: bool,
    /// Those that an earlier snapshot has learnt.
    pub node_id: Option<i64>,
    #[serde(rename = "ref")]
    pub number: Option<i64>,
}

#[derive(Deserialize)]
pub struct Effect {
    pub kind: EffectKind,
    pub subject: String,
    pub detail: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EffectKind {
    Refused,
    Formatted,
    Unformatted,
    Redrawn,
    Dragged,
    Prompted,
    Recolored,
    Wide,
    Blocked,
    Overlay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NameFrom {
    Contents,
    Label,
    /// An id or a class.
    Markup,
    #[default]
    Attribute,
}

impl Document {
    pub fn frame_elements(&self) -> impl Iterator<Item = Serial> {
        self.nodes.iter().filter(|node| node.role == "iframe").map(|node| node.serial)
    }
}

impl Node {
    pub fn is_text(&self) -> bool {
        self.role == "text"
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.role.as_str(), "cell" | "gridcell" | "columnheader" | "rowheader")
    }
}
