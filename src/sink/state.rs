//! What a sink holds, and which part of it is due to be written.

use std::io;
use std::path::Path;

use super::cap::Cap;
use super::descriptor::{RawFd, Writer, warn};
use super::held::{DEFAULT_MEMORY_LIMIT, Held};
use super::journal::Journal;
use super::whole_characters;
use crate::error::{Error, Result};

/// What late lines may still print once the cap is used up.
const LATE_ALLOWANCE: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    /// The loop is idle but may wake again: everything but the trailer.
    Idle,
    /// `flushSink`, which acts once.
    Flush,
    /// The run is over: whatever has not been written.
    End,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Stats {
    pub bytes: usize,
    pub spilled_bytes: usize,
    pub omitted_bytes: usize,
    pub hard_stop: bool,
}

/// The part of the state that a reset forgets.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts, each set once")]
struct Run {
    hard_stop: Option<String>,
    hard_stop_shown: bool,
    /// Follows the output, and goes with it on a hard stop.
    footer: String,
    trailer: Option<String>,
    trailer_shown: bool,
    released: bool,
    flushed: bool,
    ended: bool,
    /// Bytes at the front of the queue that may be written.
    due: usize,
    /// Bytes of text let through under the cap, and kept out by it.
    admitted: usize,
    omitted: usize,
}

pub struct State {
    queue: Held,
    /// With `maxBytes`, text waits here and enters the queue on release.
    cap: Option<Cap>,
    max_bytes: Option<usize>,
    journal: Option<Journal>,
    run: Run,
    /// With hooks installed, a line that comes after a release is due at once.
    pub hooked: bool,
    /// With hooks installed, every line is.
    pub streams: bool,
}

impl Default for State {
    fn default() -> Self {
        let queue = Held::new(DEFAULT_MEMORY_LIMIT);
        Self {
            queue,
            cap: None,
            max_bytes: None,
            journal: None,
            run: Run::default(),
            hooked: false,
            streams: false,
        }
    }
}

impl State {
    /// Returns whether something is now due.
    pub fn append(&mut self, text: &[u8]) -> bool {
        if self.run.hard_stop.is_some() {
            return false;
        }
        if let Some(journal) = &mut self.journal {
            journal.append(text);
        }
        let passes = self.hooked && (self.run.released || self.streams);
        // A stream leaves half of the cap for the end of the output.
        let share = if self.run.released { 1 } else { 2 };
        let fits = |max: usize| passes && self.run.admitted + text.len() <= max / share;
        match &mut self.cap {
            Some(cap) if !(self.run.ended || cap.is_empty() && self.max_bytes.is_some_and(fits)) => {
                if cap.is_empty() && self.streams {
                    *cap = Cap::new(self.max_bytes.unwrap_or(0).saturating_sub(self.run.admitted).max(1));
                }
                cap.push(text);
                return false;
            }
            _ => self.queue.push(text),
        }
        if passes {
            self.run.admitted += text.len();
            self.run.due = self.queue.len();
        }
        passes
    }

    pub fn mark_hard_stop(&mut self, message: &str) {
        if self.run.hard_stop.is_some() {
            return;
        }
        if let Some(journal) = &mut self.journal {
            journal.append(as_line(message).as_bytes());
        }
        self.run.hard_stop = Some(message.into());
        self.run.due = 0;
        self.queue.clear();
        self.renew_cap();
    }

    pub fn set_footer(&mut self, text: &str) {
        self.run.footer = text.into();
    }

    pub fn set_trailer(&mut self, line: &str) {
        self.run.trailer = Some(line.into());
    }

    /// The error that ends the run prints `text`; guidance that is in it need not be repeated.
    pub fn note_fatal_error(&mut self, text: &str) {
        // A streamed output ends with the guidance in any case, since its lines are out already.
        if !self.streams
            && self.run.hard_stop.as_ref().is_some_and(|message| text.contains(message.trim_end()))
        {
            self.run.hard_stop_shown = true;
        }
    }

    pub fn release(&mut self, release: Release, thrown: bool) {
        if release == Release::Flush && std::mem::replace(&mut self.run.flushed, true) {
            return;
        }
        self.run.released = true;
        self.run.ended |= release == Release::End;
        if let Some(cap) = &self.cap {
            self.queue.push(&cap.render());
            self.run.admitted += cap.kept();
            self.run.omitted += cap.omitted();
            self.renew_cap();
        }
        if release != Release::Idle && self.run.hard_stop.is_none() {
            self.queue.push(std::mem::take(&mut self.run.footer).as_bytes());
        }
        if let Some(message) = &self.run.hard_stop
            && !std::mem::replace(&mut self.run.hard_stop_shown, true)
            && !thrown
        {
            self.queue.push(as_line(message).as_bytes());
        }
        if let Some(line) = &self.run.trailer
            && release != Release::Idle
            && !std::mem::replace(&mut self.run.trailer_shown, true)
        {
            self.queue.push(as_line(line).as_bytes());
        }
        self.run.due = self.queue.len();
    }

    fn renew_cap(&mut self) {
        let left = |max: usize| max.saturating_sub(self.run.admitted).max(LATE_ALLOWANCE.min(max));
        self.cap = self.max_bytes.map(|max| Cap::new(left(max)));
    }

    /// Writes what is due. After a failure the rest stays due, for another output.
    pub fn write_due(&mut self, fd: RawFd) -> io::Result<()> {
        if self.run.due == 0 {
            return Ok(());
        }
        let (writer, mut scratch) = (Writer::lock(), Vec::new());
        writer.expect(fd, self.run.due);
        while self.run.due > 0 {
            let mut piece = self.queue.peek(0, self.run.due, &mut scratch)?;
            let size = piece.len();
            let outcome = writer.write(fd, &mut piece);
            let written = size - piece.len();
            self.consume(written);
            outcome?;
        }
        Ok(())
    }

    /// Takes the next due piece, in whole characters.
    pub fn take_due(&mut self) -> io::Result<Option<String>> {
        if self.run.due == 0 {
            return Ok(None);
        }
        let mut scratch = Vec::new();
        let piece = self.queue.peek(0, self.run.due, &mut scratch)?;
        let piece = Some(whole_characters(piece)).filter(|whole| !whole.is_empty()).unwrap_or(piece);
        let (text, size) = (String::from_utf8_lossy(piece).into_owned(), piece.len());
        self.consume(size);
        Ok(Some(text))
    }

    fn consume(&mut self, count: usize) {
        self.queue.consume(count);
        self.run.due -= count;
    }

    pub fn reset(&mut self) {
        self.run = Run::default();
        self.queue.clear();
        self.renew_cap();
    }

    pub fn stats(&self) -> Stats {
        Stats {
            bytes: self.queue.len() + self.cap.as_ref().map_or(0, Cap::kept),
            spilled_bytes: self.queue.spilled(),
            omitted_bytes: self.run.omitted + self.cap.as_ref().map_or(0, Cap::omitted),
            hard_stop: self.run.hard_stop.is_some(),
        }
    }

    pub fn set_memory_limit(&mut self, limit: Option<usize>) {
        self.queue.memory_limit = limit.unwrap_or(DEFAULT_MEMORY_LIMIT);
    }

    /// A journal that starts late first gets the text held so far.
    pub fn set_journal(&mut self, path: Option<&Path>) -> Result<()> {
        if self.journal.as_ref().map(|journal| journal.path.as_path()) == path {
            return Ok(());
        }
        self.journal = path.map(Journal::open).transpose()?;
        if let Some(journal) = &mut self.journal {
            if let Err(cause) = self.queue.for_each_piece(0, |piece| journal.append(piece)) {
                warn(&format!("the journal lacks the earlier output: {cause}"));
            }
            journal.append(&self.cap.as_ref().map(Cap::render).unwrap_or_default());
        }
        Ok(())
    }

    /// The new cap also covers the text held so far.
    pub fn set_max_bytes(&mut self, max_bytes: Option<usize>) -> Result<()> {
        if self.max_bytes == max_bytes {
            return Ok(());
        }
        if let Some(old) = &self.cap {
            self.queue.push(&old.render());
            self.run.omitted += old.omitted();
        }
        self.max_bytes = max_bytes;
        self.renew_cap();
        if let Some(cap) = &mut self.cap
            && self.run.due == 0
        {
            self.queue
                .for_each_piece(0, |piece| cap.push(piece))
                .map_err(|cause| Error::io("cannot read the spilled output", cause))?;
            self.queue.clear();
        }
        Ok(())
    }
}

fn as_line(text: &str) -> String {
    format!("{}\n", text.strip_suffix('\n').unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn take_all(state: &mut State) -> String {
        std::iter::from_fn(|| state.take_due().unwrap()).collect()
    }

    #[test]
    fn late_lines_count_against_the_cap() {
        let mut state = State { hooked: true, ..State::default() };
        state.set_max_bytes(Some(8)).unwrap();
        state.append(b"one\n");
        state.release(Release::Idle, false);
        assert!(state.append(b"two\n"));
        assert!((0..100).all(|_| !state.append(b"bad\n")));
        state.append(b"end\n");
        state.release(Release::End, false);
        assert_eq!(take_all(&mut state), "one\ntwo\nbad\n[ego-native: 396 bytes of output left out]\nend\n");
    }

    #[test]
    fn a_long_output_is_whole_as_its_buffer_grows_and_spills() {
        let lines: Vec<_> = (0..600_000).map(|number| format!("line {number}\n")).collect();
        for limit in [None, Some(3 << 20)] {
            let mut state = State::default();
            state.set_memory_limit(limit);
            for line in &lines {
                state.append(line.as_bytes());
            }
            state.release(Release::End, false);
            assert!(take_all(&mut state) == lines.concat());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_spill_changes_nothing(chunks in prop::collection::vec(".{0,40}", 0..30), limit in 1usize..100) {
            let mut state = State::default();
            state.set_memory_limit(Some(limit));
            for chunk in &chunks {
                state.append(chunk.as_bytes());
            }
            let stats = state.stats();
            prop_assert!(stats.bytes - stats.spilled_bytes <= limit);
            state.release(Release::Flush, false);
            prop_assert_eq!(take_all(&mut state), chunks.concat());
        }
    }
}
