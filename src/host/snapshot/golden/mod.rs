//! Exact output for the outlines that `scripts/record-outlines.mjs` records: a page, and the same after a change.

use serde_json::{Value, json};

use super::document::Document;
use super::look::{self, Circumstances, LookMemory, LookRequest};
use super::print::Binding;
use super::tree::changes::Baselines;
use super::{SnapshotRequest, select};

const BEFORE: usize = 0;
const AFTER: usize = 1;

fn recorded(moment: usize) -> [Document; 1] {
    [serde_json::from_str(include_str!("outlines.jsonl").lines().nth(moment).unwrap()).unwrap()]
}

/// In the page's place, which gives a control the same number for as long as it means the same.
fn number(documents: &[Document; 1], bindings: Vec<&mut Binding>) {
    let earlier = &recorded(BEFORE)[0].nodes;
    for binding in bindings {
        let meaning = documents[0].nodes.iter().find(|node| node.serial == binding.serial);
        let meaning = meaning.and_then(|node| node.meaning.as_ref());
        let first = earlier.iter().find(|node| meaning.is_some() && node.meaning.as_ref() == meaning);
        binding.number = Some(first.map_or(binding.serial, |node| node.serial));
    }
}

/// With the numbers that the page would have kept.
fn numbered(moment: usize) -> [Document; 1] {
    let mut documents = recorded(moment);
    let mut bindings: Vec<_> = documents[0].nodes.iter().map(Binding::to).collect();
    number(&documents, bindings.iter_mut().collect());
    for (node, binding) in documents[0].nodes.iter_mut().zip(bindings) {
        node.number = binding.number.filter(|_| node.actionable);
    }
    documents
}

fn snapshot(moment: usize, baselines: &mut Baselines, options: Value) -> String {
    let options: SnapshotRequest = serde_json::from_value(options).unwrap();
    let mut documents = numbered(moment);
    let mut selection = select(&mut documents, Vec::new(), baselines, &options).unwrap();
    number(&recorded(moment), selection.bindings(0));
    selection.finish(&documents, baselines, &options).content
}

fn look(moment: usize, memory: &mut LookMemory, options: Value) -> String {
    let request: LookRequest = serde_json::from_value(options).unwrap();
    let mut documents = numbered(moment);
    let mut draft = look::draft(&mut documents, memory, &request, Circumstances::default()).unwrap();
    number(&recorded(moment), draft.bindings(0));
    draft.finish(&documents[0], memory, &request)
}

fn expect_golden(name: &str, parts: &[String]) {
    crate::expect_file(&format!("src/host/snapshot/golden/{name}.txt"), &(parts.join("\n\n") + "\n"));
}

#[test]
fn a_snapshot_selects() {
    let selections = [json!({ "compact": true }), json!({ "compact": true, "interactiveOnly": true })];
    expect_golden(
        "selection",
        &selections.map(|options| snapshot(BEFORE, &mut Baselines::default(), options)),
    );
}

#[test]
fn a_snapshot_fits_its_budget() {
    let options = json!({ "compact": true, "maxTokens": 150 });
    expect_golden("budget", &[snapshot(BEFORE, &mut Baselines::default(), options)]);
}

#[test]
fn a_snapshot_shows_changes_by_meaning() {
    let baselines = &mut Baselines::default();
    let mut changes = |moment| snapshot(moment, baselines, json!({ "compact": true, "changes": true }));
    changes(BEFORE);
    expect_golden("changes", &[changes(AFTER), changes(AFTER)]);
}

#[test]
fn looks_show_the_page_then_the_news_then_nothing() {
    let memory = &mut LookMemory::default();
    expect_golden(
        "looks",
        &[BEFORE, AFTER, AFTER].map(|moment| look(moment, memory, json!({ "maxTokens": 2000 }))),
    );
}

#[test]
fn a_look_goes_on_where_its_budget_ended() {
    let memory = &mut LookMemory::default();
    expect_golden(
        "folded-looks",
        &[BEFORE; 2].map(|moment| look(moment, memory, json!({ "maxTokens": 150 }))),
    );
}
