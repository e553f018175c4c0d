//! One managed output for people, logs and parsers. It makes text, and the caller says where that goes.

mod diff;
mod message;
mod modes;
mod progress;
mod terminal;
mod text;
mod tokens;

use std::time::Instant;

use serde_json::{Value, json};

pub use self::message::Message;
use self::message::{Context, SUMMARY_COLUMNS};
use self::modes::Form;
pub use self::modes::Modes;
pub use self::progress::{Progress, Status};
pub use self::terminal::Probe;
use self::terminal::{Look, Terminal};
use self::tokens::Streamed;
pub use self::tokens::Tokens;
use crate::sink::descriptor::{RawFd, STDERR, Writer, warn, writers_waiting};

const ERASE_LINE: &str = "\r\x1b[K";

pub struct Reporter {
    modes: Modes,
    terminal: Terminal,
    pub tokens: Tokens,
    began: Instant,
    streamed: Streamed,
    /// A token has left the cursor inside a line.
    line_is_open: bool,
    /// The progress line under the cursor.
    live_line: Option<String>,
    postponed: Vec<Message>,
    completed: bool,
    write_failed: bool,
}

impl Reporter {
    pub fn new(probe: &Probe) -> Self {
        let terminal = Terminal::probe(probe);
        Self {
            modes: Modes { plain: !terminal.is_terminal && !terminal.color, ..Modes::default() },
            terminal,
            tokens: Tokens::default(),
            began: Instant::now(),
            streamed: Streamed::default(),
            line_is_open: false,
            live_line: None,
            postponed: Vec::new(),
            completed: false,
            write_failed: false,
        }
    }

    pub fn modes(&self) -> &Modes {
        &self.modes
    }

    /// Returns what is to be written because of the change.
    pub fn set_modes(&mut self, modes: Modes) -> String {
        let loses_bar = modes.plain || modes.form("progress") == Form::Drop;
        let erase = if self.live_line.take_if(|_| loses_bar).is_some() { ERASE_LINE } else { "" };
        self.modes = modes;
        let postponed = std::mem::take(&mut self.postponed);
        postponed.into_iter().fold(erase.into(), |text: String, message| text + &self.report(message))
    }

    pub fn report(&mut self, message: Message) -> String {
        let (form, mut look) = (self.modes.form(message.kind()), self.look());
        match &message {
            _ if form == Form::Drop => return String::new(),
            _ if form == Form::Later => {
                self.postponed.push(message);
                return String::new();
            }
            Message::Debug { label, .. } if !self.modes.debugs(label) => return String::new(),
            Message::Completed if std::mem::replace(&mut self.completed, true) => return String::new(),
            Message::FinalAnswer { text, json } => {
                let streamed = std::mem::take(&mut self.streamed);
                if form != Form::Json
                    && text.as_ref().or(json.as_ref()).is_some_and(|answer| streamed.ends_with(answer))
                {
                    return self.place("");
                }
            }
            _ => {}
        }
        // Only the reporter's own output was probed.
        look.plain |= form == Form::Aside;
        let elapsed_ms = self.began.elapsed().as_secs_f64() * 1000.0;
        let text = message.render(&Context { form, look, verbose: self.modes.verbose, elapsed_ms });
        match &message {
            Message::Token { text: token } => self.stream(token, &text),
            _ if form == Form::Aside => {
                self.write(STDERR, &text);
                String::new()
            }
            _ => self.place(&text),
        }
    }

    pub fn diff(&mut self, name: &str, before: &str, after: &str, most_changes: usize) -> String {
        match self.modes.form("diff") {
            Form::Drop => String::new(),
            _ => self.place(&diff::render(name, before, after, most_changes, self.look())),
        }
    }

    pub fn progress(&mut self, progress: &mut Progress, status: Status, fraction: Option<f64>) -> String {
        let form = self.modes.form("progress");
        if !progress.change(status, fraction) || form == Form::Drop {
            return String::new();
        }
        let line = progress.render(form, self.look());
        if !self.look().redraws() {
            return self.place(&(line + "\n"));
        }
        let start = self.close_line();
        let end = if progress.is_at_rest() { "\n" } else { "\r" };
        let text = format!("{start}{ERASE_LINE}{line}{end}");
        self.live_line = Some(line).filter(|_| !progress.is_at_rest());
        text
    }

    pub fn summary(&self, phrase: &str) -> String {
        self.look().clip(phrase, SUMMARY_COLUMNS)
    }

    pub fn state(&self) -> Value {
        let waiting = writers_waiting();
        json!({ "modes": self.modes, "terminal": self.terminal, "tokens": self.tokens, "writersWaiting": waiting })
    }

    /// Writes under the lock that the sink uses too. A failure is reported once.
    pub fn write(&mut self, fd: RawFd, text: &str) {
        if text.is_empty() {
            return;
        }
        let outcome = Writer::lock().write(fd, &mut text.as_bytes());
        if let Err(cause) = outcome
            && !std::mem::replace(&mut self.write_failed, true)
        {
            warn(&format!("cannot write the report to descriptor {fd}: {cause}"));
        }
    }

    fn look(&self) -> Look {
        Look { terminal: self.terminal, plain: self.modes.plain }
    }

    fn close_line(&mut self) -> &'static str {
        if std::mem::take(&mut self.line_is_open) { "\n" } else { "" }
    }

    /// Puts whole lines on a line of their own, above the progress line.
    fn place(&mut self, lines: &str) -> String {
        let start = self.close_line();
        match &self.live_line {
            Some(live) => format!("{ERASE_LINE}{lines}{live}\r"),
            None => format!("{start}{lines}"),
        }
    }

    fn stream(&mut self, token: &str, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        self.streamed.push(token, !self.line_is_open);
        self.line_is_open = !text.ends_with('\n');
        format!("{}{text}", self.live_line.take().map_or("", |_| ERASE_LINE))
    }
}
