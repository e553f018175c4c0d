//! Counts a model's tokens, and remembers what was streamed.

use std::collections::VecDeque;

use serde::Serialize;

const TURNS_KEPT: usize = 100;
const STREAM_KEPT: usize = 4 << 20;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Count {
    prompt: u64,
    completion: u64,
    total: u64,
}

#[derive(Default, Serialize)]
pub struct Tokens {
    #[serde(flatten)]
    pub totals: Count,
    turns: VecDeque<Count>,
}

impl Count {
    fn new(prompt: u64, completion: u64) -> Self {
        Self { prompt, completion, total: prompt.saturating_add(completion) }
    }
}

impl Tokens {
    pub fn record(&mut self, prompt: u64, completion: u64) {
        let totals = self.totals;
        self.totals =
            Count::new(totals.prompt.saturating_add(prompt), totals.completion.saturating_add(completion));
        if self.turns.len() == TURNS_KEPT {
            self.turns.pop_front();
        }
        self.turns.push_back(Count::new(prompt, completion));
    }
}

/// The end of the text that was streamed since the last final answer.
#[derive(Default)]
pub struct Streamed {
    text: String,
    /// Where the tokens on the latest line start.
    line_start: usize,
}

impl Streamed {
    pub fn push(&mut self, token: &str, starts_line: bool) {
        if starts_line {
            self.line_start = self.text.len();
        }
        self.text.push_str(token);
        if self.text.len() > STREAM_KEPT * 2 {
            let cut = (self.text.len() - STREAM_KEPT..self.text.len())
                .find(|&at| self.text.is_char_boundary(at))
                .unwrap_or(0);
            self.text.drain(..cut);
            self.line_start = self.line_start.saturating_sub(cut);
        }
    }

    /// "42" was not streamed by "142".
    pub fn ends_with(&self, answer: &str) -> bool {
        let rest = self.text.trim_end().strip_suffix(answer.trim()).filter(|_| !answer.trim().is_empty());
        rest.is_some_and(|rest| rest.len() == self.line_start || !rest.ends_with(char::is_alphanumeric))
    }
}
