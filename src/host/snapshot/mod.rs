//! A page as an agent reads it: its accessibility tree as indented text.

mod document;
mod outline;
mod print;
mod viewport;

use serde::{Deserialize, Serialize};

pub use self::document::{Document, Process};
pub use self::print::{dialog_note, popup_note};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    FullPage,
    OnlyWithinViewport,
}

#[derive(Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "the public options, one to one")]
pub struct SnapshotOptions {
    pub scope: Scope,
    pub interactive_only: bool,
    pub include_action_marks: bool,
    pub include_stable_locator: bool,
    pub frame_refs: bool,
    pub max_result_length: usize,
}

impl Default for SnapshotOptions {
    fn default() -> Self {
        Self {
            scope: Scope::FullPage,
            interactive_only: false,
            include_action_marks: true,
            include_stable_locator: true,
            frame_refs: false,
            max_result_length: 0,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Snapshot {
    pub content: String,
    pub refs: Vec<Ref>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ref {
    backend_node_id: i64,
    role: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    loc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[allow(clippy::struct_field_names, reason = "the public name")]
    ref_id: Option<i64>,
}

/// `documents` starts with the top page. `notes` are lines from the host that come first.
pub fn render(documents: &[Document], notes: &[String], options: &SnapshotOptions) -> Snapshot {
    print::print(documents.first(), notes, &outline::outline(documents), options)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn deep_nesting_needs_no_stack_and_little_text() {
        let depth = 100_000;
        let node = |id: usize| json!({ "nodeId": id.to_string(), "role": { "value": "list" }, "childIds": [(id + 1).to_string()] });
        let tree = json!({ "nodes": (0..depth).map(node).collect::<Vec<_>>() }).to_string();
        let document = Document::parse(tree.as_bytes(), None, None).unwrap();
        let content = render(&[document], &[], &SnapshotOptions::default()).content;
        assert_eq!(content.lines().count(), depth);
        assert!(content.len() < depth * 100);
    }
}
