//! A look: what has happened in a tab, and what is new on its page. outline → rows → compare → select → print.

mod effects;
pub mod events;
mod excerpts;
mod lists;
mod memory;
mod rows;
mod select;
mod voice;

use std::collections::HashMap;

use serde::Deserialize;

pub use self::memory::LookMemory;
use self::memory::{SeenRow, Status};
use self::rows::{Refs, Row, Style};
use self::select::Entry;
use super::document::Document;
use super::outline::{self, Line};
use super::print::Binding;
use super::quoting::quote;
use super::{Root, budget, compact};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::tokens::estimate;

const LONGEST_TITLE: usize = 80;
/// In tokens. A longer text is cut into several rows, so that a budget can keep its start.
const LONGEST_TEXT: f64 = 200.0;
const CHARACTERS_READ_FOR_A_TOKEN: u32 = 5;
const TOKENS_OF_A_SHORT_ROW: usize = 12;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "independent options")]
pub struct LookRequest {
    pub root: Option<Root>,
    pub all: bool,
    pub find: Option<Pattern>,
    pub urls: bool,
    pub max_tokens: u32,
    /// What is far out of view is folded even where there is room.
    pub is_sparing: bool,
    /// With nothing to tell, it is empty.
    pub is_brief: bool,
    /// It also shows what earlier looks had no room for, though an action has come since.
    pub goes_on: bool,
    /// What the caller has found in the parts that the page does not draw, or has not searched.
    pub undrawn: Option<Vec<String>>,
    /// What the caller's own wait has left unfinished.
    pub still_loading: Option<String>,
    /// How long to wait for what the last action has started.
    pub wait_ms: u64,
    /// How long reading the page may take after that.
    pub timeout: u64,
}

impl LookRequest {
    /// More is read only when what has been read is nearly all shown.
    pub fn allowance(&self, memory: Option<&LookMemory>) -> Option<(u32, u32)> {
        let characters = self.max_tokens.saturating_mul(CHARACTERS_READ_FOR_A_TOKEN);
        let has_enough = memory
            .is_some_and(|memory| memory.unshown_rows() * TOKENS_OF_A_SHORT_ROW > self.max_tokens as usize);
        (!self.all).then_some((characters, if has_enough { 0 } else { characters }))
    }
}

/// What the hub knows beside the page.
#[derive(Default)]
pub struct Circumstances {
    pub events: Vec<String>,
    pub still_loading: Option<String>,
    pub has_acted: bool,
}

/// A look that still needs the numbers of its refs.
pub struct Draft {
    head: Vec<String>,
    lines: Vec<Line>,
    rows: Vec<Row>,
    statuses: Vec<Status>,
    entries: Vec<Entry>,
    /// By the first row of each.
    folds: HashMap<usize, Binding>,
    tail: Vec<String>,
    is_modal: bool,
    /// Whether the long texts in the rows of a list are only begun.
    clips: bool,
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#')
        .filter(|(_, fragment)| !fragment.starts_with(['/', '!']))
        .map_or(url, |(rest, _)| rest)
}

/// `documents` starts with the top one.
pub fn draft(
    documents: &mut [Document],
    memory: &LookMemory,
    request: &LookRequest,
    known: Circumstances,
) -> Result<Draft> {
    rows::unname_landmarks(documents);
    let lines = compact::compact(outline::outline(documents));
    let mut lines = budget::split_long_texts(rows::fold_repeats(rows::fold_options(lines)), LONGEST_TEXT);
    let top = &documents[0];
    memory.carry_refs(top, &mut lines);
    let mut rows = rows::rows_of(&lines);
    let is_part = request.root.is_some() || request.find.is_some();
    let is_modal = top.covered_by.is_some() && rows.iter().any(|row| !row.is_covered) && !is_part;
    if is_modal && !request.all {
        rows.retain(|row| !row.is_covered);
        for row in &mut rows {
            row.section = None;
        }
    }
    let summaries = if request.find.is_some() || request.urls {
        HashMap::new()
    } else {
        lists::shorten(&mut rows, &mut lines)
    };
    let effects = documents.iter().flat_map(|document| &document.effects).filter_map(effects::describe);
    let mut draft = Draft {
        head: known.events.into_iter().chain(effects).collect(),
        clips: !request.all && !is_part,
        lines,
        rows,
        statuses: Vec::new(),
        entries: Vec::new(),
        folds: HashMap::new(),
        tail: Vec::new(),
        is_modal,
    };
    draft.add_head(top, memory, request);
    let room =
        f64::from(request.max_tokens) - draft.head.iter().map(|line| estimate(line) + 1.0).sum::<f64>();
    let entries =
        draft.choose(top, memory, request, (known.has_acted || request.is_brief) && !request.goes_on)?;
    // On a page too large to read at once, the headings are the only way around.
    let is_sparing = request.is_sparing && draft.clips && draft.rows.iter().all(|row| row.unread == 0);
    draft.entries =
        select::fit(entries, &draft.rows, |entry| draft.cost_of(entry, request), room, is_sparing);
    draft.add_summaries(summaries);
    draft.add_folds();
    draft.add_toasts(documents);
    draft.tail.extend(request.undrawn.iter().flatten().cloned());
    if draft.entries.is_empty() && draft.tail.is_empty() && request.find.is_some() {
        draft.tail.push("[no match]".into());
    }
    draft.tail.extend(known.still_loading.as_deref().or(request.still_loading.as_deref()).map(still_loading));
    Ok(draft)
}

pub fn still_loading(cause: &str) -> String {
    format!("[still loading: {cause}]")
}

impl Draft {
    fn add_head(&mut self, top: &Document, memory: &LookMemory, request: &LookRequest) {
        if request.root.is_some() {
            return;
        }
        if top.url != memory.url || request.all {
            let title: String = top.title.chars().take(LONGEST_TITLE).collect();
            let title = if title.is_empty() { title } else { format!(" {}", quote(&title)) };
            self.head.push(format!(
                "page {}{title}",
                events::short_url(&top.url, if request.all { "" } else { &memory.url })
            ));
        } else if top.identity != memory.identity {
            self.head.push("reloaded".into());
        }
        if self.is_modal && (!memory.has_modal() || request.all) {
            self.head.push("[a dialog covers the page]".into());
        } else if !self.is_modal
            && memory.has_modal()
            && request.find.is_none()
            && top.identity == memory.identity
        {
            self.head.push("[the dialog has closed]".into());
        }
    }

    fn choose(
        &mut self,
        top: &Document,
        memory: &LookMemory,
        request: &LookRequest,
        has_acted: bool,
    ) -> Result<Vec<Entry>> {
        let (rows, lines) = (&self.rows, &self.lines);
        self.statuses = vec![Status::Unseen; rows.len()];
        if let Some(pattern) = &request.find {
            return select::matches(rows, lines, pattern);
        }
        if request.all {
            return Ok(select::everything(rows));
        }
        if request.root.is_some() || !memory.has_seen(self.is_modal) {
            self.statuses = memory.statuses_of_part(rows, lines);
            // A dialog that opens again is shown again.
            return Ok(if self.is_modal {
                select::everything(rows)
            } else {
                select::unknown(&self.statuses)
            });
        }
        let comparison = memory.compare(rows, lines, self.is_modal);
        self.statuses.clone_from(&comparison.statuses);
        let place = |url| without_fragment(url).split('?').next();
        let whole = select::new_page(rows, lines, &self.statuses);
        if !self.is_modal && place(&top.url) != place(&memory.whole_url) {
            return Ok(whole);
        }
        // After an action, old parts would bury the news.
        let changes = select::changes(rows, &comparison, !has_acted);
        let changes = excerpts::shorten(changes, rows, lines, &comparison.former);
        let length_of = |entries: &[Entry]| {
            entries
                .iter()
                .map(|entry| self.write(entry, Style { refs: Refs::Typical, ..Style::default() }).len() + 1)
                .sum::<usize>()
        };
        let leaves_out = whole.iter().any(|entry| entry.row().is_none());
        let is_shorter = !changes.is_empty()
            && (!leaves_out || changes.len() > whole.len())
            && !whole.is_empty()
            && changes.len() * 2 >= whole.len()
            && length_of(&whole) <= length_of(&changes);
        // What the whole page would leave out as unchanged may be just where a line has gone.
        let loses_removal = (comparison.removed.iter())
            .any(|(index, _)| leaves_out || self.rows.get(*index).is_some_and(|row| row.landmark.is_some()));
        Ok(if is_shorter && !loses_removal { whole } else { changes })
    }

    fn cost_of(&self, entry: &Entry, request: &LookRequest) -> f64 {
        estimate(
            &self.write(entry, Style { refs: Refs::Typical, urls: request.urls.then_some(""), clips: false }),
        ) + 1.0
    }

    /// Before the first row that is shown of each list, unless the agent knows that list.
    fn add_summaries(&mut self, mut summaries: HashMap<usize, String>) {
        for (row, status) in self.rows.iter().zip(&self.statuses) {
            if let Some(first) = row.shortened.filter(|_| *status == Status::Known) {
                summaries.remove(&first);
            }
        }
        for entry in std::mem::take(&mut self.entries) {
            let list = entry.row().and_then(|index| self.rows[index].shortened);
            self.entries.extend(list.and_then(|first| summaries.remove(&first)).map(Entry::Note));
            self.entries.push(entry);
        }
    }

    /// A fold that starts in a frame ends with it, so that one ref can open it.
    fn add_folds(&mut self) {
        for entry in &self.entries {
            let Entry::Fold(rows) = entry else { continue };
            let first = &self.lines[self.rows[rows.start].lines.start];
            let after = &self.lines[self.rows[rows.end - 1].lines.end..];
            let until = after
                .iter()
                .find(|line| line.document == first.document && line.node.serial != first.node.serial);
            self.folds
                .insert(rows.start, Binding::to_fold(first.node.serial, until.map(|line| line.node.serial)));
        }
    }

    /// A toast that the look shows as a part of the page needs no line of its own.
    fn add_toasts(&mut self, documents: &[Document]) {
        let letters = |text: &str| text.chars().filter(|sign| sign.is_alphanumeric()).collect::<String>();
        let shown = self
            .entries
            .iter()
            .filter_map(Entry::row)
            .flat_map(|index| &self.lines[self.rows[index].lines.clone()]);
        let shown: String = shown.map(|line| letters(&line.node.name)).collect();
        let toasts = documents
            .iter()
            .flat_map(|document| &document.toasts)
            .filter(|toast| !shown.contains(&letters(toast)));
        self.head.extend(toasts.map(|toast| format!("toast {}", quote(toast))));
    }

    /// Of the refs that are shown, and of those that were carried over from the last document.
    pub fn bindings(&mut self, document: usize) -> Vec<&mut Binding> {
        let mut is_shown = vec![false; self.lines.len()];
        self.entries
            .iter()
            .filter_map(Entry::row)
            .for_each(|index| is_shown[self.rows[index].lines.clone()].fill(true));
        let in_document: Vec<_> =
            self.rows.iter().map(|row| self.lines[row.lines.start].document == document).collect();
        let lines = self.lines.iter_mut().zip(is_shown).filter(|(line, _)| line.document == document);
        let own = lines.filter_map(|(line, is_shown)| {
            line.binding.as_mut().filter(|binding| is_shown || binding.number.is_some())
        });
        own.chain(self.folds.iter_mut().filter(|(row, _)| in_document[**row]).map(|(_, binding)| binding))
            .collect()
    }

    fn write(&self, entry: &Entry, style: Style<'_>) -> String {
        match entry {
            Entry::Row { index, sign } => {
                let row = &self.rows[*index];
                let clips = self.clips && row.shortened.is_some() && *sign != "~ ";
                format!("{sign}{}", rows::write(&self.lines[row.lines.clone()], Style { clips, ..style }))
            }
            Entry::Fold(rows) => {
                let number = self.folds.get(&rows.start).and_then(|fold| fold.number);
                let folded = &self.rows[rows.clone()];
                format!(
                    "[{}{} more lines{}]",
                    if folded.iter().any(|row| row.unread > 0) { "about " } else { "" },
                    folded.iter().map(|row| row.unread.max(1)).sum::<usize>(),
                    number.map(|number| format!(" @{number}")).unwrap_or_default()
                )
            }
            Entry::Heading(index) => {
                let own = &self.lines[self.rows[*index].lines.clone()];
                let start = own.iter().position(|line| line.node.role == "heading").unwrap_or(0);
                let inside = own[start + 1..].iter().take_while(|line| line.depth > own[start].depth);
                let count = inside
                    .take_while(|line| line.node.role != "button" || own[start].node.name.is_empty())
                    .count();
                rows::write(&own[start..=start + count], Style::default())
            }
            Entry::Excerpt { controls, .. } => {
                let parts: Vec<_> =
                    controls.iter().map(|&at| rows::write(&self.lines[at..=at], style)).collect();
                format!("~ {}", parts.join(" · "))
            }
            Entry::Rows { text, .. } | Entry::Note(text) => text.clone(),
        }
    }

    /// From here on, what the look returns counts as shown.
    pub fn finish(self, top: &Document, memory: &mut LookMemory, request: &LookRequest) -> String {
        let style = Style { refs: Refs::Numbered, urls: request.urls.then_some(&top.url), clips: false };
        let body = self.entries.iter().map(|entry| self.write(entry, style));
        let mut text: Vec<_> = self.head.iter().cloned().map(voice::own_line).chain(body).collect();
        if text.is_empty() && self.tail.is_empty() && !request.is_brief {
            text.push("[no changes]".into());
        }
        text.extend(self.tail.iter().cloned());

        let mut is_shown: Vec<_> = self.statuses.iter().map(|&status| status == Status::Known).collect();
        for entry in &self.entries {
            match entry {
                Entry::Rows { rows, .. } => is_shown[rows.clone()].fill(true),
                _ => entry.row().into_iter().for_each(|index| is_shown[index] = true),
            }
        }
        let seen = self
            .rows
            .iter()
            .zip(&is_shown)
            .map(|(row, &is_shown)| (row, SeenRow::of(row, &self.lines, is_shown)));
        let is_part = request.root.is_some() || request.find.is_some();
        if is_part {
            if top.identity != memory.identity {
                memory.forget_glimpses();
            }
            memory.keep_glimpse(
                seen.zip(&is_shown).filter(|(_, is_shown)| **is_shown).map(|((_, seen), _)| seen),
            );
        } else {
            if !self.is_modal {
                memory.whole_url.clone_from(&top.url);
            }
            memory.keep_whole(
                seen.filter(|(row, _)| !(self.is_modal && row.is_covered)).map(|(_, seen)| seen).collect(),
                self.is_modal,
            );
        }
        memory.has_unread = self.rows.iter().any(|row| row.unread > 0);
        if top.frame.is_none() {
            memory.keep_refs(top, &self.lines, is_part || self.is_modal);
        }
        if request.root.is_none() {
            memory.url.clone_from(&top.url);
        }
        text.join("\n")
    }
}
