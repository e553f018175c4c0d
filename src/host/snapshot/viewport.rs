//! Tells from a `DOMSnapshot` which nodes are in their frame's viewport.

use std::collections::HashMap;

use serde::Deserialize;

#[derive(Deserialize)]
struct Capture {
    documents: Vec<Page>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    nodes: Nodes,
    layout: Layout,
    #[serde(default)]
    scroll_offset_x: f64,
    #[serde(default)]
    scroll_offset_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Nodes {
    backend_node_id: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layout {
    node_index: Vec<usize>,
    bounds: Vec<[f64; 4]>,
}

pub fn nodes_in_view(capture: &[u8]) -> serde_json::Result<HashMap<i64, bool>> {
    let mut in_view = HashMap::new();
    for page in crate::json::parse::<Capture>(capture)?.documents {
        // The document's own box has the size of the viewport.
        let Some(&[_, _, view_width, view_height]) = page.layout.bounds.first() else { continue };
        for (&index, &[x, y, width, height]) in page.layout.node_index.iter().zip(&page.layout.bounds).skip(1)
        {
            let (left, top) = (x - page.scroll_offset_x, y - page.scroll_offset_y);
            let shows = left < view_width && top < view_height && left + width > 0.0 && top + height > 0.0;
            if let Some(&id) = page.nodes.backend_node_id.get(index) {
                *in_view.entry(id).or_default() |= shows;
            }
        }
    }
    Ok(in_view)
}
