//! Holds a run's output back, and delivers it however the run ends.

mod cap;
#[cfg(unix)]
pub mod children;
pub mod descriptor;
mod guard;
mod held;
mod journal;
#[cfg(unix)]
pub mod lifeline;
pub mod options;
#[cfg_attr(windows, path = "windows/signals.rs")]
mod signals;
mod state;
#[cfg_attr(windows, path = "windows/system.rs")]
mod system;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};

use self::descriptor::RawFd;
pub use self::guard::{flush_all, set_pending_call, time_to_deadline};
use self::options::Setting;
pub use self::state::{Release, State, Stats};
use crate::error::Result;

/// Clones are handles to one sink; the guards hold one too.
#[derive(Clone, Default)]
pub struct OutputSink(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    failure_reported: AtomicBool,
}

impl OutputSink {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock()
    }

    /// Writes what is due to `fd`. Returns false after a failure, which it reports once.
    pub fn write_due(&self, fd: RawFd) -> bool {
        self.write_locked(&mut self.state(), fd)
    }

    fn write_locked(&self, state: &mut State, fd: RawFd) -> bool {
        let Err(cause) = state.write_due(fd) else { return true };
        if !self.0.failure_reported.swap(true, Relaxed) {
            descriptor::warn(&format!("cannot write the output to descriptor {fd}: {cause}"));
        }
        false
    }

    pub fn apply(&self, setting: Setting) -> Result<()> {
        match setting {
            Setting::Journal(path) => self.state().set_journal(path.as_deref())?,
            Setting::MemoryLimit(limit) => self.state().set_memory_limit(limit),
            Setting::MaxBytes(limit) => self.state().set_max_bytes(limit)?,
            Setting::Stream(streams) => self.state().streams = streams,
            Setting::Deadline(after) => guard::set_deadline(self, after)?,
        }
        Ok(())
    }

    /// Applies every good variable, and returns the first bad value.
    pub fn apply_environment(&self, variable: impl Fn(&str) -> Option<String>) -> Result<()> {
        let mut outcome = Ok(());
        for (option, name) in options::NAMES {
            let Some(value) = variable(name).filter(|value| !value.is_empty()) else { continue };
            match Setting::parse(option, name, Some(&value)).map(|setting| self.apply(setting)) {
                Ok(Ok(())) => {}
                Ok(Err(fault)) => descriptor::warn(&format!("{name} is not in effect: {fault}")),
                Err(bad) => outcome = outcome.and(Err(bad)),
            }
        }
        outcome
    }

    /// From now on the output reaches `fd` at exit and on a fatal signal, without the caller's help.
    pub fn guard(&self, fd: RawFd) -> Result<()> {
        guard::protect(self, fd)
    }

    /// For when the owning thread ends: writes what a guarded sink still holds, and lets go of it.
    pub fn retirement(&self) -> Box<dyn FnOnce()> {
        let sink = Arc::downgrade(&self.0);
        Box::new(move || {
            if let Some(shared) = sink.upgrade() {
                guard::retire(&Self(shared));
            }
        })
    }
}

/// `text` without a last character that is cut short.
fn whole_characters(text: &[u8]) -> &[u8] {
    let Some(last) = text.iter().rposition(|&byte| byte & 0xC0 != 0x80) else { return text };
    if std::str::from_utf8(&text[last..]).is_ok() { text } else { &text[..last] }
}
