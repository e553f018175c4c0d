//! Writes a look's entries, and notes what has been shown.

use super::super::document::Document;
use super::bars::FEWEST_TOOLS;
use super::memory::{LookMemory, SeenRow, Status};
use super::rows::{self, Refs, Row, Style};
use super::select::Entry;
use super::{Draft, LookRequest, voice};

impl Draft {
    pub(super) fn write(&self, entry: &Entry, style: Style<'_>) -> String {
        match entry {
            Entry::Row { index, sign } => {
                let row = &self.rows[*index];
                let clips = self.clips && row.shortened.is_some() && *sign != "~ ";
                let style = Style { clips, with_minor: !self.clips, ..style };
                format!("{sign}{}", rows::write(&self.lines[row.lines.clone()], style))
            }
            Entry::Bar { rows, sign, label } => {
                let write =
                    |row: &Row| rows::write(&self.lines[row.lines.clone()], Style { in_bar: true, ..style });
                format!(
                    "{sign}{label}: {}",
                    self.rows[rows.clone()].iter().map(write).collect::<Vec<_>>().join(" · ")
                )
            }
            Entry::Fold(rows) => {
                let number = self.folds.get(&rows.start).and_then(|fold| fold.number);
                let opener = number.map(|number| format!(" @{number}")).unwrap_or_default();
                let folded = &self.rows[rows.clone()];
                if let [only] = folded
                    && only.unread == 0
                    && let count @ FEWEST_TOOLS.. = self.lines[only.lines.clone()]
                        .iter()
                        .filter(|line| line.node.role == "button")
                        .count()
                {
                    return format!("[{count} buttons{opener}]");
                }
                format!(
                    "[{}{} more lines{opener}]",
                    if folded.iter().any(|row| row.unread > 0) { "about " } else { "" },
                    folded.iter().map(|row| row.unread.max(1)).sum::<usize>(),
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
        let style =
            Style { refs: Refs::Numbered, urls: request.urls.then_some(&top.url), ..Style::default() };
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
                _ => is_shown[entry.printed_rows()].fill(true),
            }
        }
        let seen = self
            .rows
            .iter()
            .zip(&is_shown)
            .map(|(row, &is_shown)| (row, SeenRow::of(row, &self.lines, is_shown)));
        let is_part = request.is_part();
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
            memory.title.clone_from(&top.title);
        }
        text.join("\n")
    }
}
