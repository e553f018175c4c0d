use std::collections::HashMap;

use napi::Result;
use napi_derive::napi;
use serde_json::json;

use super::parse;
use crate::report;

#[napi]
pub struct Progress {
    core: report::Progress,
}

#[napi]
impl Progress {
    #[napi(constructor, catch_unwind)]
    pub fn new(names: Vec<String>) -> Self {
        Self { core: report::Progress::new(names) }
    }

    #[napi(catch_unwind)]
    pub fn phases(&self) -> String {
        json!(self.core.phases).to_string()
    }
}

/// A method that takes `fd` writes there, or without one returns the text. Structures travel as JSON.
#[napi]
pub struct Reporter {
    core: report::Reporter,
}

#[napi]
impl Reporter {
    #[napi(constructor, catch_unwind)]
    pub fn new(probe: String) -> Result<Self> {
        Ok(Self { core: report::Reporter::new(&parse(&probe)?) })
    }

    #[napi(catch_unwind)]
    pub fn set_modes(&mut self, modes: String, fd: Option<i32>) -> Result<String> {
        let text = self.core.set_modes(parse(&modes)?);
        Ok(self.send(fd, text))
    }

    /// For each kind of message, whether the modes let it reach an output.
    #[napi(catch_unwind)]
    pub fn kinds(&self) -> HashMap<&'static str, bool> {
        self.core.modes().kinds().collect()
    }

    #[napi(catch_unwind)]
    pub fn report(&mut self, message: String, fd: Option<i32>) -> Result<String> {
        let text = self.core.report(parse(&message)?);
        Ok(self.send(fd, text))
    }

    #[napi(catch_unwind)]
    pub fn diff(
        &mut self,
        name: String,
        before: String,
        after: String,
        most: u32,
        fd: Option<i32>,
    ) -> String {
        let text = self.core.diff(&name, &before, &after, most as usize);
        self.send(fd, text)
    }

    #[napi(catch_unwind)]
    pub fn progress(
        &mut self,
        progress: &mut Progress,
        status: String,
        fraction: Option<f64>,
        fd: Option<i32>,
    ) -> Result<String> {
        let text = self.core.progress(&mut progress.core, parse(&status)?, fraction);
        Ok(self.send(fd, text))
    }

    #[napi(catch_unwind)]
    pub fn summary(&self, phrase: String) -> String {
        self.core.summary(&phrase)
    }

    #[napi(catch_unwind)]
    pub fn record_tokens(&mut self, prompt: i64, completion: i64) {
        self.core.tokens.record(prompt.unsigned_abs(), completion.unsigned_abs());
    }

    #[napi(catch_unwind)]
    pub fn reset_tokens(&mut self) {
        self.core.tokens = report::Tokens::default();
    }

    #[napi(catch_unwind)]
    pub fn tokens(&self) -> String {
        json!(self.core.tokens.totals).to_string()
    }

    #[napi(catch_unwind)]
    pub fn state(&self) -> String {
        self.core.state().to_string()
    }

    fn send(&mut self, fd: Option<i32>, text: String) -> String {
        let Some(fd) = fd else { return text };
        self.core.write(fd, &text);
        String::new()
    }
}
