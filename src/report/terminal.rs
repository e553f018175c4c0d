//! What the output is, and how text may be dressed for it.

use anstyle::{AnsiColor, Style};
use serde::{Deserialize, Serialize};

use super::text;
use crate::sink::descriptor::{RawFd, terminal_columns};

const DEFAULT_COLUMNS: usize = 80;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// What the caller knows. The variables come from JS, since a worker has its own.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Probe {
    fd: Option<RawFd>,
    /// What a stream without a descriptor says of itself.
    is_terminal: bool,
    columns: Option<usize>,
    term: Option<String>,
    no_color: bool,
    force_color: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Terminal {
    /// A dumb one does not count.
    #[allow(clippy::struct_field_names, reason = "the public name")]
    pub is_terminal: bool,
    pub color: bool,
    pub columns: usize,
}

impl Terminal {
    pub fn probe(probe: &Probe) -> Self {
        let size = probe.fd.and_then(terminal_columns);
        let is_terminal = (probe.is_terminal || size.is_some()) && probe.term.as_deref() != Some("dumb");
        let forced = probe.force_color.as_deref().map(|level| ["", "1", "2", "3", "true"].contains(&level));
        let columns = size.or(probe.columns).filter(|&columns| columns > 0);
        let color = forced.unwrap_or(is_terminal && !probe.no_color);
        Self { is_terminal, color, columns: columns.unwrap_or(DEFAULT_COLUMNS) }
    }
}

#[derive(Clone, Copy)]
pub struct Look {
    pub terminal: Terminal,
    pub plain: bool,
}

impl Look {
    pub fn pick<'a>(self, fancy: &'a str, ascii: &'a str) -> &'a str {
        if self.plain { ascii } else { fancy }
    }

    pub fn paint(self, style: Style, text: &str) -> String {
        if self.terminal.color && !self.plain { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn clip(self, text: &str, columns: usize) -> String {
        text::clip(text, columns, self.pick("…", "..."))
    }

    pub fn redraws(self) -> bool {
        self.terminal.is_terminal && !self.plain
    }
}
