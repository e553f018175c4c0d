//! A look: what has happened in a tab, and what is new on its page. outline → rows → compare → select → print.

mod bars;
mod effects;
pub mod events;
mod excerpts;
mod fitting;
mod lists;
mod memory;
mod printing;
mod request;
mod rows;
mod select;
mod tidying;
mod voice;

use std::collections::HashMap;

use self::fitting::Fitting;
pub use self::memory::LookMemory;
use self::memory::{Shown, Status};
use self::request::Occasion;
pub use self::request::{Circumstances, LookRequest};
use self::rows::{Refs, Row, Style};
use self::select::Entry;
use super::choice::budget;
use super::compact;
use super::document::Document;
use super::outline::{self, Line};
use super::print::Binding;
use super::quoting::quote;
use crate::error::Result;
use crate::tokens::estimate;

const LONGEST_TITLE: usize = 80;
/// In tokens. A longer text is cut into several rows, so that a budget can keep its start.
const LONGEST_TEXT: f64 = 200.0;
/// In tokens. A longer look gives its menus by their names alone.
const LONGEST_PLAIN_LOOK: f64 = 160.0;
/// For the page that a save has led to, and that tells of it.
const TOKENS_AFTER_SAVING: f64 = 130.0;
const TOKENS_AFTER_ANSWER: f64 = 80.0;
/// After an answer on a new page, all of which is news and little of which matters.
const TOKENS_OF_A_HEADING: f64 = 25.0;
const TOKENS_BESIDE_CANDIDATES: f64 = 160.0;
const FEWEST_REPEATED_OPTIONS: usize = 4;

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
    let lines =
        compact::compact(tidying::without_repeats(outline::outline(documents)), &rows::SITE_LANDMARKS);
    let lines = tidying::with_each_control_once(lines);
    let lines = tidying::tidy_code_names(rows::fold_repeats(rows::fold_options(lines)));
    let mut lines = budget::split_long_texts(lines, LONGEST_TEXT);
    let top = &documents[0];
    memory.carry_refs(top, &mut lines);
    let mut rows = rows::rows_of(&lines);
    let is_part = request.is_part();
    let is_modal = top.covered_by.is_some() && rows.iter().any(|row| !row.is_covered) && !is_part;
    let shows_behind = is_modal && is_greeting(&rows, &lines, top, memory, request);
    if is_modal && !request.all {
        rows.retain(|row| !row.is_covered || shows_behind);
        for row in &mut rows {
            row.section = None;
        }
    }
    let clips = !request.all && !is_part;
    let minor_count = if clips { leave_out_minor(&mut lines) } else { 0 };
    let hits = request.find.as_ref().map(|pattern| select::matches(&rows, &lines, pattern)).transpose()?;
    let summaries =
        if request.urls { HashMap::new() } else { lists::shorten(&mut rows, &mut lines, hits.as_deref()) };
    let effects = documents.iter().flat_map(|document| &document.effects).filter_map(effects::describe);
    let mut draft = Draft {
        head: known.events.into_iter().chain(effects).collect(),
        clips,
        statuses: vec![Status::Unseen; rows.len()],
        lines,
        rows,
        entries: Vec::new(),
        folds: HashMap::new(),
        tail: Vec::new(),
        is_modal,
    };
    draft.add_head(top, memory, request);
    let has_acted = (known.has_acted || request.is_brief) && !request.goes_on();
    let entries = match hits {
        Some(hits) => select::marked(&hits),
        None => draft.choose(top, memory, request, has_acted, known.has_sent),
    };
    let short_budget = draft.short_budget(&entries, top, memory, request, known.has_saved);
    let is_new_page = top.identity != memory.identity || top.url != memory.whole_url;
    draft.fit(entries, request, short_budget, is_new_page, known.has_saved);
    if minor_count > 0 && top.identity != memory.identity && short_budget.is_none() {
        draft.tail.push(format!("[{minor_count} controls have no name: look --all shows them]"));
    }
    draft.add_summaries(summaries);
    if shows_behind {
        draft.put_dialog_first();
    }
    draft.add_folds();
    draft.add_toasts(documents);
    draft.tail.extend(request.undrawn.iter().flatten().cloned());
    if draft.entries.is_empty() && draft.tail.is_empty() && request.find.is_some() {
        draft.tail.push("[no match]".into());
    }
    draft.tail.extend(known.still_loading.as_deref().or(request.still_loading.as_deref()).map(still_loading));
    Ok(draft)
}

/// A dialog that asks for no text, over a page that no look has shown. The next steps need what is behind it.
fn is_greeting(
    rows: &[Row],
    lines: &[Line],
    top: &Document,
    memory: &LookMemory,
    request: &LookRequest,
) -> bool {
    let asks_for_text = |row: &Row| {
        let is_typed = |line: &Line| matches!(line.node.role.as_str(), "textbox" | "combobox" | "editor");
        !row.is_covered && lines[row.lines.clone()].iter().any(is_typed)
    };
    request.occasion == Some(Occasion::Arrival)
        && !request.all
        && !memory.has_modal()
        && top.url != memory.whole_url
        && !rows.iter().any(asks_for_text)
}

/// Returns how many there are.
fn leave_out_minor(lines: &mut [Line]) -> usize {
    lines.iter_mut().filter(|line| line.node.is_minor).map(|line| line.binding = None).count()
}

/// Without the site's name, where the title before ended with that too.
fn own_title<'a>(title: &'a str, before: &str) -> &'a str {
    let joints = [" | ", " - ", " – ", " — ", " · "].into_iter().flat_map(|joint| title.match_indices(joint));
    joints
        .map(|(at, _)| at)
        .filter(|&at| at > 0 && before.ends_with(&title[at..]))
        .min()
        .map_or(title, |at| &title[..at])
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
            let title = own_title(&top.title, if request.all { "" } else { &memory.title });
            let title: String = title.chars().take(LONGEST_TITLE).collect();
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
        has_sent: bool,
    ) -> Vec<Entry> {
        let (rows, lines) = (&mut self.rows, &self.lines);
        if request.all {
            return select::everything(rows);
        }
        if request.root.is_some() || !memory.has_seen(self.is_modal) {
            self.statuses = memory.statuses_of_part(rows, lines);
            // A dialog that opens again is shown again.
            return if self.is_modal { select::everything(rows) } else { select::unknown(&self.statuses) };
        }
        let mut comparison = memory.compare(rows, lines, self.is_modal);
        if has_sent && top.identity != memory.identity {
            comparison.repeat_outcomes(rows);
        }
        // A scroll must not pass what the last look had in view and left out.
        for &index in comparison.passed_over.iter().filter(|_| request.goes_on()) {
            rows[index].in_view = true;
        }
        let rows = &self.rows;
        let renumbered = comparison.set_aside_renumbered(rows);
        self.statuses.clone_from(&comparison.statuses);
        let place = |url| without_fragment(url).split('?').next();
        let whole = select::new_page(rows, lines, &self.statuses);
        if !self.is_modal && place(&top.url) != place(&memory.whole_url) {
            return whole;
        }
        // After an action, old parts would bury the news.
        let changes = select::changes(rows, &comparison, !has_acted);
        let mut changes = excerpts::shorten(changes, rows, lines, &comparison.former);
        changes.extend(
            (renumbered > 0).then(|| {
                Entry::Note(format!("[{renumbered} lines are as before, but their refs have ended]"))
            }),
        );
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
        if is_shorter && !loses_removal {
            return whole;
        }
        self.leave_out_known_options(&comparison.former);
        changes
    }

    /// In tokens, where the command has said what it is after, and needs little of the page.
    fn short_budget(
        &self,
        entries: &[Entry],
        top: &Document,
        memory: &LookMemory,
        request: &LookRequest,
        has_saved: bool,
    ) -> Option<f64> {
        let is_new_document = top.identity != memory.identity;
        let is_new_page = is_new_document || top.url != memory.whole_url;
        let after_answer = if is_new_page { TOKENS_OF_A_HEADING } else { TOKENS_AFTER_ANSWER };
        let tells_of_saving = |index: usize| {
            let row = &self.rows[index];
            self.statuses[index] != Status::Known
                && (row.tells_outcome
                    || is_new_document && !row.has_field && !request.mentions_in(&row.text).is_empty())
        };
        match request.occasion.filter(|_| request.is_sparing && self.clips)? {
            Occasion::Answer => Some(after_answer),
            Occasion::Search if memory.has_glimpses() => Some(after_answer),
            Occasion::Search | Occasion::Ambiguity => Some(TOKENS_BESIDE_CANDIDATES),
            // What is unread may hold a reason for a refusal.
            Occasion::Press if self.rows.iter().any(|row| row.unread > 0) => None,
            Occasion::Press if has_saved && (is_new_document || top.url != memory.url) => {
                entries.iter().filter_map(Entry::row).any(tells_of_saving).then_some(TOKENS_AFTER_SAVING)
            }
            Occasion::Press | Occasion::Scroll | Occasion::Arrival => None,
        }
    }

    fn fit(
        &mut self,
        mut entries: Vec<Entry>,
        request: &LookRequest,
        short_budget: Option<f64>,
        is_new_page: bool,
        has_saved: bool,
    ) {
        let room =
            f64::from(request.max_tokens) - self.head.iter().map(|line| estimate(line) + 1.0).sum::<f64>();
        let is_told = |index: usize| short_budget.is_some() && self.statuses[index] == Status::Known;
        // What has gone with the page before is no news.
        let keeps_notes = short_budget.is_none() || !is_new_page;
        entries.retain(|entry| {
            entry.row().map_or(keeps_notes, |index| self.has_words(index) && !is_told(index))
        });
        let is_shortened = request.is_sparing && self.clips;
        let fitting = Fitting {
            rows: &self.rows,
            lines: &self.lines,
            budget: short_budget.unwrap_or(room),
            // On a page too large to read at once, the headings are the only way around.
            is_sparing: is_shortened && self.rows.iter().all(|row| row.unread == 0),
            is_short: short_budget.is_some(),
            has_saved,
            request,
        };
        let fitted = fitting.fit(entries, |entry| self.cost_of(entry, request));
        let is_long =
            fitted.iter().map(|entry| self.cost_of(entry, request)).sum::<f64>() > LONGEST_PLAIN_LOOK;
        self.entries = select::without_idle_headings(fitted, &self.statuses, &self.rows, &self.lines);
        if is_shortened && (is_long || short_budget.is_some()) && !request.urls {
            self.leave_out_repeated_options();
            self.entries = bars::shorten(std::mem::take(&mut self.entries), &self.rows, &mut self.lines);
        }
    }

    fn has_words(&self, row: usize) -> bool {
        let Row { lines, text, .. } = &self.rows[row];
        !self.clips || !text.is_empty() || self.lines[lines.clone()].iter().any(|line| line.binding.is_some())
    }

    /// A dropdown that has only got another value needs no second list of its options.
    fn leave_out_known_options(&mut self, former: &HashMap<usize, Shown>) {
        for (&index, shown) in former {
            for Line { node, .. } in &mut self.lines[self.rows[index].lines.clone()] {
                let mut listed =
                    node.options.iter().filter(|option| !rows::is_rule(option)).take(rows::LISTED_OPTIONS);
                if listed.all(|option| shown.text.contains(option)) {
                    node.options.clear();
                }
            }
        }
    }

    fn leave_out_repeated_options(&mut self) {
        let mut listed: Vec<Vec<String>> = Vec::new();
        for at in
            self.entries.iter().flat_map(Entry::printed_rows).flat_map(|index| self.rows[index].lines.clone())
        {
            let node = &mut self.lines[at].node;
            if listed.contains(&node.options) {
                node.options = vec!["as above".into()];
            } else if node.options.len() >= FEWEST_REPEATED_OPTIONS {
                listed.push(node.options.clone());
            }
        }
    }

    fn cost_of(&self, entry: &Entry, request: &LookRequest) -> f64 {
        estimate(&self.write(
            entry,
            Style { refs: Refs::Typical, urls: request.urls.then_some(""), ..Style::default() },
        )) + 1.0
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

    fn put_dialog_first(&mut self) {
        let is_in_front = |entry: &Entry| {
            let rows = if let Entry::Fold(rows) = entry { rows.clone() } else { entry.printed_rows() };
            self.rows[rows].iter().any(|row| !row.is_covered)
        };
        let (mut front, behind): (Vec<_>, Vec<_>) = self.entries.iter().cloned().partition(is_in_front);
        front.extend((!behind.is_empty()).then(|| Entry::Note("[behind it:]".into())));
        front.extend(behind);
        self.entries = front;
    }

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
            .flat_map(Entry::printed_rows)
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
            .flat_map(Entry::printed_rows)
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
}
