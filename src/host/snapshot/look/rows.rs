//! Joins an outline's nodes into rows: the lines that a person reads on the page.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::super::document::{Document, NameFrom, Node};
use super::super::outline::{Line, keep_marked, parents, subtree_ends};
use super::super::print::TYPICAL_REF;
use super::super::quoting::quote;
use super::events::short_url;
use super::lists::list_of;
use super::voice::sounds_like_ours;

pub const SITE_LANDMARKS: [&str; 5] = ["navigation", "banner", "contentinfo", "complementary", "menubar"];
/// These say all by their text.
const UNSAID_ROLES: [&str; 20] = [
    "text",
    "link",
    "clickable",
    "generic",
    "listitem",
    "paragraph",
    "term",
    "definition",
    "caption",
    "code",
    "time",
    "strong",
    "emphasis",
    "row",
    "cell",
    "gridcell",
    "columnheader",
    "rowheader",
    "article",
    "blockquote",
];
const FIELD_ROLES: [&str; 8] =
    ["textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "switch"];
const LEAST_SENTENCE: usize = 12;
const LONGEST_ROW: usize = 1200;
const LONGEST_VALUE: usize = 1000;
const LONGEST_PREVIEW: usize = 72;
pub const LISTED_OPTIONS: usize = 8;
const LEAST_FOLDED_REPEATS: usize = 30;

#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Row {
    pub lines: Range<usize>,
    /// Without refs.
    pub text: String,
    pub key: u64,
    /// The landmark that it is in, if that stays the same from page to page.
    pub landmark: Option<&'static str>,
    /// The row of the heading or the named part that it stands under.
    pub section: Option<usize>,
    /// The first row of its list or table, and how many come between.
    pub list: Option<(usize, usize)>,
    /// The first row of its list, if that says once what each row has.
    pub shortened: Option<usize>,
    pub is_heading: bool,
    /// It has a field or a button, which a form needs.
    pub has_field: bool,
    pub is_message: bool,
    /// Also by its class alone.
    pub tells_outcome: bool,
    pub in_view: bool,
    pub is_covered: bool,
    /// It stands for about this many rows that were left unread.
    pub unread: usize,
    pub is_newly_read: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Refs {
    #[default]
    LeftOut,
    /// For a row that is only measured, whose refs may have no numbers yet.
    Typical,
    Numbered,
}

/// How a row is written.
#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    pub refs: Refs,
    /// The page's URL, if links are to show theirs.
    pub urls: Option<&'a str>,
    /// Long texts are only begun.
    pub clips: bool,
    pub with_minor: bool,
    /// A word of ours has opened the line, and a text that is no control stands in brackets.
    pub in_bar: bool,
}

pub fn is_header(own: &[Line]) -> bool {
    own.iter().any(|line| line.node.role == "columnheader")
}

fn is_landmark(node: &Node) -> bool {
    (node.role == "main" || SITE_LANDMARKS.contains(&node.role.as_str())) && !node.actionable
}

/// A look leaves landmarks unsaid, so their names must not stand in for the text in them.
pub fn unname_landmarks(documents: &mut [Document]) {
    let nodes = documents.iter_mut().flat_map(|document| &mut document.nodes);
    for node in nodes.filter(|node| is_landmark(node)) {
        node.name.clear();
    }
}

/// A `<select>` takes one line. Its options need no refs, since they are chosen by their text.
pub fn fold_options(mut lines: Vec<Line>) -> Vec<Line> {
    let ends = subtree_ends(&parents(&lines));
    let mut keep = vec![true; lines.len()];
    for index in 0..lines.len() {
        let inside = index + 1..ends[index];
        let is_option = |line: &Line| matches!(line.node.role.as_str(), "option" | "group");
        if lines[index].node.role == "combobox"
            && !inside.is_empty()
            && lines[inside.clone()].iter().all(is_option)
        {
            let options = lines[inside.clone()].iter().filter(|line| line.node.role == "option");
            lines[index].node.options = options.map(|line| line.node.name.clone()).collect();
            keep[inside].fill(false);
        }
    }
    keep_marked(lines, &keep)
}

/// A long run of controls that nothing tells apart, such as the squares of a chart, takes one entry.
pub fn fold_repeats(mut lines: Vec<Line>) -> Vec<Line> {
    let mut keep = Vec::with_capacity(lines.len());
    let is_same = |one: &Line, next: &Line| {
        let (node, other) = (&one.node, &next.node);
        node.actionable
            && one.depth == next.depth
            && (&node.role, &node.name, &node.value, &node.states, &node.looks)
                == (&other.role, &other.name, &other.value, &other.states, &other.looks)
    };
    for run in lines.chunk_by_mut(is_same) {
        let count = run.len();
        let is_folded = count >= LEAST_FOLDED_REPEATS && !run[0].node.is_cell();
        keep.extend((0..count).map(|index| index == 0 || !is_folded));
        if is_folded {
            run[0].node.looks.push(format!("and {} more alike", count - 1));
        }
    }
    keep_marked(lines, &keep)
}

pub fn rows_of(lines: &[Line]) -> Vec<Row> {
    let parents = parents(lines);
    let mut landmark: Vec<Option<&'static str>> = Vec::with_capacity(lines.len());
    let mut lists: Vec<Option<usize>> = Vec::with_capacity(lines.len());
    for (line, parent) in lines.iter().zip(&parents) {
        let own = SITE_LANDMARKS.into_iter().find(|role| *role == line.node.role);
        landmark.push(parent.and_then(|parent| landmark[parent]).or(own));
        let is_entry =
            matches!(line.node.role.as_str(), "row" | "listitem" | "option" | "article" | "treeitem");
        lists.push(if is_entry {
            Some(parent.unwrap_or(usize::MAX))
        } else {
            parent.and_then(|parent| lists[parent])
        });
    }
    let mut rows: Vec<Row> = Vec::new();
    let mut section = None;
    for range in ranges(lines) {
        let text = write(&lines[range.clone()], Style::default());
        let nodes = || lines[range.clone()].iter().map(|line| &line.node);
        if text.trim_matches([' ', '|']).is_empty() && !nodes().any(|node| node.actionable) {
            continue;
        }
        let last = range.end - 1;
        let before = rows.last();
        // Cards that no role declares are a list too.
        let cards = list_of(&lines[range.clone()]).filter(|_| lists[last].is_none());
        let is_same_list = |row: &&Row| {
            lists[row.lines.end - 1] == lists[last]
                && (lists[last].is_some() || list_of(&lines[row.lines.clone()]) == cards)
        };
        let goes_on = before.filter(is_same_list).and_then(|row| row.list);
        section = section.filter(|_| before.is_some_and(|row| row.landmark == landmark[last]));
        let is_heading = lists[last].is_none() && nodes().any(|node| node.role == "heading");
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        rows.push(Row {
            key: hasher.finish(),
            landmark: landmark[last],
            section: section.filter(|_| !is_heading),
            list: (lists[last].is_some() || cards.is_some())
                .then(|| goes_on.map_or((rows.len(), 0), |(first, distance)| (first, distance + 1))),
            shortened: None,
            is_heading,
            has_field: lists[last].is_none()
                && nodes().any(|node| node.role == "button" || FIELD_ROLES.contains(&node.role.as_str())),
            is_message: nodes().any(|node| matches!(node.role.as_str(), "alert" | "status")),
            tells_outcome: nodes().any(|node| node.is_message),
            in_view: lines[last].node.in_view,
            is_covered: lines[last].node.is_covered,
            unread: lines[last].node.unread,
            is_newly_read: nodes().all(|node| node.is_newly_read || node.unread > 0),
            lines: range,
            text,
        });
        section = if is_heading { Some(rows.len() - 1) } else { section };
    }
    rows
}

fn ranges(lines: &[Line]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut length = 0;
    for (index, line) in lines.iter().enumerate() {
        let is_on_same_line = |first: &Line| {
            (first.document, first.node.row, first.node.is_covered, 0)
                == (line.document, line.node.row, line.node.is_covered, first.node.unread + line.node.unread)
        };
        if let Some(last) =
            ranges.last_mut().filter(|last| is_on_same_line(&lines[last.start]) && length < LONGEST_ROW)
        {
            last.end = index + 1;
        } else {
            length = 0;
            ranges.push(index..index + 1);
        }
        length += line.node.name.len();
    }
    ranges
}

pub fn write(lines: &[Line], style: Style<'_>) -> String {
    let mut text = String::new();
    let mut previous: Option<&Node> = None;
    let (mut cells, mut column) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        let node = &line.node;
        cells += usize::from(node.is_cell());
        let edges = usize::from(node.is_cell() && cells > 1) + node.column.saturating_sub(column);
        column = column.max(node.column);
        for _ in 0..edges {
            text += if text.is_empty() { "|" } else { " |" };
            previous = None;
        }
        let is_wrapper = lines.get(index + 1).is_some_and(|next| next.depth > line.depth);
        let name = if restates_row(node, lines) { "" } else { &node.name };
        let name = if style.clips { preview_of(name) } else { name.into() };
        let part = write_part(line, &name, style, text.is_empty() && !style.in_bar, is_wrapper);
        if part.is_empty() || node.is_minor && !style.with_minor || is_said_nearby(lines, index) {
            continue;
        }
        let runs_on = |before: &Node| {
            before.flow == node.flow && (before.is_text() || node.is_text() && !style.in_bar)
                || before.name.is_empty() && before.role == "alert"
        };
        text += match previous {
            Some(before) if !runs_on(before) => " · ",
            _ if text.is_empty() => "",
            _ => " ",
        };
        let part = if style.in_bar && !node.actionable { format!("({part})") } else { part };
        text += &part;
        previous = Some(node);
    }
    // Two parts may only together read as a request.
    if let Some((first, rest)) =
        text.split_once(' ').filter(|_| text.starts_with(char::is_uppercase) && sounds_like_ours(&text))
    {
        text = format!("{} {rest}", quote(first));
    }
    // The cells of what all rows have are left empty.
    if lines.iter().any(|line| line.node.is_shared) {
        text.truncate(text.trim_end_matches([' ', '|']).len());
    }
    text
}

fn preview_of(name: &str) -> Cow<'_, str> {
    let Some((end, _)) = name.char_indices().nth(LONGEST_PREVIEW) else { return name.into() };
    let start = name[..end]
        .rsplit_once(' ')
        .filter(|(start, _)| start.len() * 2 > end)
        .map_or(&name[..end], |(start, _)| start);
    format!("{start}…").into()
}

/// An avatar beside its name, a link beside its twin, the text of a label beside the field that it names, the heading
/// in a button, or a wrapper with the name of its control.
fn is_said_nearby(lines: &[Line], index: usize) -> bool {
    let node = &lines[index].node;
    let within = |reach: usize| {
        let near = index.saturating_sub(reach)..lines.len().min(index + reach + 1);
        near.filter(move |&at| at != index).map(|at| &lines[at].node)
    };
    let names_field = |other: &Node| {
        other.actionable
            && FIELD_ROLES.contains(&other.role.as_str())
            && other.name.trim_end_matches([':', '*']) == node.name.trim_end_matches([':', '*'])
    };
    let is_in_name_of_box = |other: &Line| {
        (other.node.role.as_str(), other.node.name_from) == ("checkbox", NameFrom::Label)
            && (other.node.name.starts_with(&format!("{} ", node.name))
                || other.node.name.ends_with(&format!(" {}", node.name)))
    };
    let (before, depth) = (&lines[..index], lines[index].depth);
    match node.role.as_str() {
        "heading" if !node.actionable => {
            before.iter().rfind(|line| line.depth < depth).is_some_and(|outer| {
                outer.node.actionable
                    && outer.node.name.len() <= LONGEST_PREVIEW
                    && outer.node.name.contains(&node.name)
            })
        }
        "listitem" | "generic" if !node.actionable && node.states.is_empty() => {
            lines.get(index + 1).is_some_and(|inner| {
                inner.depth > depth && inner.node.actionable && inner.node.name == node.name
            })
        }
        "image" => !node.actionable && within(1).any(|other| other.name == node.name),
        "link" if node.url.as_ref().is_some_and(|url| url.starts_with("http") && !url.ends_with('#')) => {
            let is_twin = |other: &Node| other.role == node.role && other.url == node.url;
            let says_all = |other: &Line| {
                is_start_of(&node.name, &other.node.name)
                    && (other.binding.is_some() || lines[index].binding.is_none())
            };
            lines.get(index + 1).is_some_and(|next| is_twin(&next.node) && next.node.name == node.name)
                || lines.iter().any(|other| is_twin(&other.node) && says_all(other))
        }
        "text" => {
            !lines.iter().any(|line| line.node.is_cell())
                && (within(2).any(names_field) || before.iter().rev().take(2).any(is_in_name_of_box))
        }
        _ => false,
    }
}

/// Whether the page has cut `text` short of `whole`.
fn is_start_of(text: &str, whole: &str) -> bool {
    let start = text.strip_suffix('…').or_else(|| text.strip_suffix("...")).map(str::trim_end);
    start.is_some_and(|start| !start.is_empty() && whole != text && whole.starts_with(start))
}

/// A row's checkbox is often named by a sentence, for screen readers, that tells nothing beyond the row.
fn restates_row(node: &Node, lines: &[Line]) -> bool {
    let is_ending = |other: &Node| {
        other.name.len() > 2
            && other.name.len() + LEAST_SENTENCE < node.name.len()
            && node.name.ends_with(&other.name)
    };
    let opens_row = || {
        let mut said =
            lines.iter().map(|line| &line.node).filter(|one| one.actionable || !one.name.is_empty());
        said.next().is_some_and(|first| first.serial == node.serial)
            && said.all(|other| !matches!(other.role.as_str(), "checkbox" | "columnheader"))
    };
    node.role == "checkbox"
        && node.name_from == NameFrom::Attribute
        && lines.iter().any(|line| line.node.is_cell())
        && (lines.iter().any(|line| is_ending(&line.node))
            || node.name.len() > 3 * LEAST_SENTENCE && opens_row())
}

fn write_part(
    Line { node, binding, .. }: &Line,
    name: &str,
    style: Style<'_>,
    opens_line: bool,
    is_wrapper: bool,
) -> String {
    let marks = node.states.iter().chain(&node.looks).map(String::as_str);
    let is_usual = |mark: &str| match mark {
        "readonly" => node.is_cell(),
        "on hover" => node.is_shared || node.is_bare,
        _ => false,
    };
    let marks: Vec<_> = marks.filter(|mark| !is_usual(mark)).collect();
    let is_telling =
        matches!(node.role.as_str(), "alert" | "dialog" | "alertdialog" | "progressbar" | "iframe")
            && (is_wrapper || node.role == "progressbar");
    let is_mute =
        node.name.is_empty() && node.value.is_none() && marks.is_empty() && !node.actionable && !is_telling;
    if is_mute || node.is_shared && marks.is_empty() && node.value.is_none() {
        return String::new();
    }
    if is_landmark(node) {
        return as_text(name, opens_line);
    }
    let mut words: Vec<String> = Vec::new();
    match (node.role.as_str(), node.level) {
        ("heading", Some(level)) => words.push(format!("h{level}")),
        (role, _)
            if UNSAID_ROLES.contains(&role) && (!node.name.is_empty() || !node.actionable || is_wrapper) => {}
        _ if node.is_bare || node.role == "image" && node.name_from == NameFrom::Markup => {}
        _ if node.is_cell() && (binding.is_none() || node.is_shared) => {}
        ("DisclosureTriangle", _) => words.push("summary".into()),
        (role, _) => words.push(role.into()),
    }
    if !name.is_empty() {
        // One word with its ref is a link, and no line of ours.
        let is_link =
            binding.is_some() && name.starts_with(char::is_alphanumeric) && !name.contains([' ', ':']);
        words.push(as_text(name, opens_line && words.is_empty() && !is_link));
    }
    let number = binding.as_ref().and_then(|binding| match style.refs {
        Refs::LeftOut => None,
        Refs::Typical => Some(TYPICAL_REF),
        Refs::Numbered => binding.number,
    });
    words.extend(number.map(|number| format!("@{number}")));
    words
        .extend(style.urls.zip(node.url.as_deref()).map(|(page, url)| format!("({})", short_url(url, page))));
    let mut text = words.join(" ");
    if !marks.is_empty() {
        _ = write!(text, " [{}]", marks.join(", "));
    }
    if let Some(value) = &node.value {
        let shown = &value[..value.floor_char_boundary(LONGEST_VALUE)];
        _ = write!(text, " value={}{}", quote(shown), if shown.len() < value.len() { "…" } else { "" });
    }
    let others: Vec<_> = node
        .options
        .iter()
        .filter(|option| Some(*option) != node.value.as_ref() && !is_rule(option) && !node.is_shared)
        .collect();
    if !others.is_empty() {
        let listed: Vec<_> =
            others.iter().take(LISTED_OPTIONS).map(|option| as_text(option, false)).collect();
        let more = others.len().saturating_sub(LISTED_OPTIONS);
        _ = write!(
            text,
            " (or {}{})",
            listed.join(", "),
            if more > 0 { format!(" and {more} more") } else { String::new() }
        );
    }
    text.trim_start().into()
}

/// An empty option, or a line between two groups of them.
pub fn is_rule(option: &str) -> bool {
    option.len() != 1 && option.chars().all(|sign| matches!(sign, '-' | '—' | '─' | '_' | ' '))
}

/// Bare, unless it could pass for a ref, a mark, a cell's edge or a line of ours.
fn as_text(text: &str, opens_line: bool) -> String {
    let has_ref =
        text.match_indices('@').any(|(at, _)| text[at + 1..].starts_with(|next: char| next.is_ascii_digit()));
    let has_sign =
        text.contains(|sign: char| matches!(sign, '[' | '|' | '\u{2028}' | '\u{2029}') || sign.is_control());
    let imitates = opens_line && sounds_like_ours(text);
    if has_ref || has_sign || imitates || text.contains("=\"") || text.starts_with('"') {
        quote(text)
    } else {
        text.into()
    }
}
