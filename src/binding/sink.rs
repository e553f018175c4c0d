use std::cell::RefCell;
use std::collections::HashMap;

use napi::{Env, Result, Unknown};
use napi_derive::napi;

use super::bound::text_function;
use super::number;
use crate::error::Error;
use crate::sink::options::{NAMES, Setting};
use crate::sink::{self, Release};

const LARGEST_SCRATCH: usize = 1 << 20;

#[napi(object)]
pub struct SinkStats {
    pub bytes: f64,
    pub spilled_bytes: f64,
    pub omitted_bytes: f64,
    pub hard_stop: bool,
}

#[napi]
#[derive(Default)]
pub struct OutputSink {
    core: sink::OutputSink,
    retires_with_thread: bool,
}

#[napi]
impl OutputSink {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The function that appends a chunk. It returns true when the chunk is due at once.
    #[napi(catch_unwind, ts_return_type = "(chunk: string) => true | undefined")]
    pub fn appender<'env>(&self, env: &'env Env) -> Result<Unknown<'env>> {
        // V8 can run out of memory while it flattens a string, so no lock is held as it is copied.
        let (sink, scratch) = (self.core.clone(), RefCell::new(Vec::new()));
        text_function(env, move |chunk| {
            let mut scratch = scratch.borrow_mut();
            scratch.clear();
            chunk.append_to(&mut scratch);
            let due = sink.state().append(&scratch);
            if scratch.capacity() > LARGEST_SCRATCH {
                *scratch = Vec::new();
            }
            due.then_some(true)
        })
    }

    /// Returns whether the chunk is due at once.
    #[napi(catch_unwind)]
    pub fn append_bytes(&self, chunk: &[u8]) -> bool {
        self.core.state().append(chunk)
    }

    #[napi(catch_unwind)]
    pub fn set_footer(&self, text: String) {
        self.core.state().set_footer(&text);
    }

    #[napi(catch_unwind)]
    pub fn mark_hard_stop(&self, message: String) {
        self.core.state().mark_hard_stop(&message);
    }

    #[napi(catch_unwind)]
    pub fn set_trailer(&self, line: String) {
        self.core.state().set_trailer(&line);
    }

    #[napi(catch_unwind)]
    pub fn note_fatal_error(&self, text: String) {
        self.core.state().note_fatal_error(&text);
    }

    #[napi(catch_unwind)]
    pub fn release_at_idle(&self) {
        self.core.state().release(Release::Idle, false);
    }

    #[napi(catch_unwind)]
    pub fn release_for_flush(&self, thrown: bool) {
        self.core.state().release(Release::Flush, thrown);
    }

    #[napi(catch_unwind)]
    pub fn release_at_end(&self) {
        self.core.state().release(Release::End, false);
    }

    /// Returns false after a failure, which is reported on stderr.
    #[napi(catch_unwind)]
    pub fn write_due(&self, fd: i32) -> bool {
        self.core.write_due(fd)
    }

    #[napi(catch_unwind)]
    pub fn take_due(&self) -> Result<Option<String>> {
        Ok(self
            .core
            .state()
            .take_due()
            .map_err(|cause| Error::io("cannot read the spilled output", cause))?)
    }

    /// With a descriptor, also guards the endings in which JS cannot run. Again: arms the signals anew.
    #[napi(catch_unwind)]
    pub fn hook(&mut self, env: Env, fd: Option<i32>) -> Result<()> {
        self.core.state().hooked = true;
        let Some(fd) = fd else { return Ok(()) };
        self.retire_with_thread(env)?;
        Ok(self.core.guard(fd)?)
    }

    #[napi(catch_unwind)]
    pub fn reset(&self) {
        self.core.state().reset();
    }

    /// Checks every value before it applies any.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, env: Env, options: Vec<(String, Option<String>)>) -> Result<()> {
        let parse = |(name, value): &(String, Option<String>)| Setting::parse(name, name, value.as_deref());
        let settings: Vec<_> = options.iter().map(parse).collect::<crate::error::Result<_>>()?;
        self.retire_with_thread(env)?;
        Ok(settings.into_iter().try_for_each(|setting| self.core.apply(setting))?)
    }

    /// The variables come from JS, since a worker has its own.
    #[napi(catch_unwind)]
    pub fn configure_from_variables(&mut self, env: Env, variables: HashMap<String, String>) -> Result<()> {
        self.retire_with_thread(env)?;
        Ok(self.core.apply_environment(|name| variables.get(name).cloned())?)
    }

    #[napi(catch_unwind)]
    pub fn stats(&self) -> SinkStats {
        let stats = self.core.state().stats();
        SinkStats {
            bytes: number(stats.bytes),
            spilled_bytes: number(stats.spilled_bytes),
            omitted_bytes: number(stats.omitted_bytes),
            hard_stop: stats.hard_stop,
        }
    }

    fn retire_with_thread(&mut self, env: Env) -> Result<()> {
        if !std::mem::replace(&mut self.retires_with_thread, true) {
            env.add_env_cleanup_hook(self.core.retirement(), |retire| retire())?;
        }
        Ok(())
    }
}

/// The name of each sink option's variable.
#[napi(catch_unwind)]
pub fn sink_variables() -> HashMap<&'static str, &'static str> {
    NAMES.into()
}

/// Returns when every byte is out, even if a child has made the descriptor non-blocking.
#[napi(catch_unwind)]
pub fn write_fully(fd: i32, mut bytes: &[u8]) -> Result<()> {
    Ok(sink::descriptor::write_all(fd, &mut bytes).map_err(|cause| Error::io("cannot write", cause))?)
}

/// The call that a deadline's message names.
#[napi(catch_unwind)]
pub fn set_pending_call(call: Option<String>) {
    crate::sink::set_pending_call(call);
}
