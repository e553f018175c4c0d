//! One frame's accessibility tree, as Chromium sends it.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::viewport;
use crate::error::{Code, Result};

const ACTIONABLE_ROLES: &[&str] = &[
    "button",
    "checkbox",
    "combobox",
    "link",
    "listbox",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];

/// A renderer process other than the top page's, where node ids start over.
#[derive(Debug, Clone)]
pub struct Process {
    pub number: i64,
    pub frame: String,
}

pub struct Document {
    pub(super) nodes: Vec<Node>,
    index_of: HashMap<String, usize>,
    pub(super) process: Option<Process>,
    /// For the nodes that have a box, whether it is in the viewport. Empty for a full page.
    pub(super) in_view: HashMap<i64, bool>,
    /// The index of the document in each frame element.
    pub frames: HashMap<i64, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    #[serde(rename = "nodeId")]
    id: String,
    pub ignored: bool,
    role: Field,
    name: Field,
    value: Field,
    properties: Vec<Property>,
    child_ids: Vec<String>,
    #[serde(rename = "backendDOMNodeId")]
    pub element: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Field {
    value: Value,
    sources: Vec<NameSource>,
}

#[derive(Deserialize)]
struct NameSource {
    #[serde(rename = "type")]
    kind: NameFrom,
    value: Option<IgnoredAny>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NameFrom {
    Contents,
    RelatedElement,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Field,
}

impl Document {
    pub fn parse(tree: &[u8], layout: Option<&[u8]>, process: Option<Process>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Tree {
            nodes: Vec<Node>,
        }
        let unreadable = |cause| Code::SnapshotFailed.error(format!("cannot read the page's tree: {cause}"));
        let Tree { nodes } = crate::json::parse(tree).map_err(unreadable)?;
        let in_view =
            layout.map(viewport::nodes_in_view).transpose().map_err(unreadable)?.unwrap_or_default();
        let index_of = nodes.iter().enumerate().map(|(index, node)| (node.id.clone(), index)).collect();
        Ok(Self { nodes, index_of, process, in_view, frames: HashMap::new() })
    }

    pub fn frame_elements(&self) -> impl Iterator<Item = i64> {
        self.nodes.iter().filter(|node| !node.ignored && node.is_frame()).filter_map(|node| node.element)
    }

    pub(super) fn children(&self, node: &Node) -> impl DoubleEndedIterator<Item = usize> {
        node.child_ids.iter().filter_map(|id| self.index_of.get(id).copied())
    }
}

impl Node {
    pub fn role(&self) -> &str {
        self.role.value.as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.name.value.as_str().unwrap_or_default()
    }

    pub fn name_from(&self) -> NameFrom {
        self.name
            .sources
            .iter()
            .find(|source| source.value.is_some())
            .map_or(NameFrom::Other, |source| source.kind)
    }

    /// Chromium masks a password with bullets, which would still tell its length.
    pub fn value(&self) -> Option<String> {
        match &self.value.value {
            Value::String(text) if text.chars().any(|character| character != '•') => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn property(&self, name: &str) -> &Value {
        self.properties
            .iter()
            .find(|property| property.name == name)
            .map_or(&Value::Null, |found| &found.value.value)
    }

    pub fn is(&self, state: &str) -> bool {
        let value = self.property(state);
        value == true || value == "true"
    }

    pub fn is_frame(&self) -> bool {
        self.role().starts_with("Iframe")
    }

    pub fn is_actionable(&self) -> bool {
        let takes_focus =
            self.is("focusable") && !self.is_frame() && !matches!(self.role(), "RootWebArea" | "dialog");
        self.element.is_some() && (takes_focus || ACTIONABLE_ROLES.contains(&self.role()))
    }
}

/// Names compare with their white space collapsed, here and in the SDK's role selector.
pub fn collapse_space(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
