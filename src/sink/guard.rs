//! Flushes sinks when their own thread cannot: at exit, on a signal and at a deadline.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
use ego_launcher::standby::Report;
use parking_lot::Mutex;

use super::descriptor::{self, RawFd, Writer, warn};
use super::signals::{self, Alarm};
use super::system::{self, exit_now};
use super::{OutputSink, Release};
use crate::error::{Error, Result};

const STALL_LIMIT: Duration = Duration::from_secs(2);
/// `timeout` and `npm` deliver one request as two signals, about this close together at most.
const ECHO: Duration = Duration::from_millis(100);
const TICK: Duration = Duration::from_millis(2);
const DEADLINE_EXIT_CODE: i32 = 124;

#[derive(Clone)]
struct Guarded {
    sink: OutputSink,
    fd: Option<RawFd>,
    deadline: Option<(Instant, Duration)>,
}

static GUARDED: Mutex<Vec<Guarded>> = Mutex::new(Vec::new());
static PENDING_CALL: Mutex<Option<String>> = Mutex::new(None);
static RESCUING: AtomicBool = AtomicBool::new(false);

/// What the script waits for, in words. A deadline may come while the script's thread is stuck, and so cannot ask.
pub fn set_pending_call(call: Option<String>) {
    *PENDING_CALL.lock() = call;
}

pub fn protect(sink: &OutputSink, fd: RawFd) -> Result<()> {
    update(sink, |entry| entry.fd = Some(fd))?;
    signals::arm();
    Ok(())
}

/// Until the first deadline of any sink.
pub fn time_to_deadline() -> Option<Duration> {
    let deadlines = GUARDED.lock().iter().filter_map(|entry| entry.deadline).min();
    deadlines.map(|(at, _)| at.saturating_duration_since(Instant::now()))
}

pub fn set_deadline(sink: &OutputSink, after: Option<Duration>) -> Result<()> {
    let deadline = after.and_then(|after| Some((Instant::now().checked_add(after)?, after)));
    update(sink, |entry| entry.deadline = deadline)?;
    signals::wake();
    Ok(())
}

pub fn retire(sink: &OutputSink) {
    let is_it = |entry: &Guarded| Arc::ptr_eq(&entry.sink.0, &sink.0);
    let entry = GUARDED.lock().iter().find(|entry| is_it(entry)).cloned();
    if let Some(entry) = entry {
        finish(&entry);
        GUARDED.lock().retain(|entry| !is_it(entry));
    }
}

fn update(sink: &OutputSink, change: impl FnOnce(&mut Guarded)) -> Result<()> {
    start()?;
    let mut guarded = GUARDED.lock();
    let index = guarded.iter().position(|entry| Arc::ptr_eq(&entry.sink.0, &sink.0)).unwrap_or_else(|| {
        guarded.push(Guarded { sink: sink.clone(), fd: None, deadline: None });
        guarded.len() - 1
    });
    change(&mut guarded[index]);
    Ok(())
}

pub(super) fn start() -> Result<()> {
    static STARTED: OnceLock<Result<()>> = OnceLock::new();
    let start = || -> std::io::Result<()> {
        let alarm = Alarm::open()?;
        std::thread::Builder::new().name("ego-guard".into()).spawn(move || watch(&alarm))?;
        // SAFETY: the library is never unloaded, so the function outlives the process's exit.
        unsafe { libc::atexit(at_exit) };
        Ok(())
    };
    STARTED.get_or_init(|| start().map_err(|cause| Error::io("cannot guard the output", cause))).clone()
}

/// Returns false on a write failure that nobody has reported yet.
fn finish(entry: &Guarded) -> bool {
    let Some(fd) = entry.fd else { return true };
    let known = entry.sink.0.failure_reported.load(SeqCst);
    entry.sink.state().release(Release::End, false);
    entry.sink.write_due(fd) || known
}

extern "C" fn at_exit() {
    if system::EXIT_ENDS_THREADS_FIRST && RESCUING.load(SeqCst) {
        exit_now(DEADLINE_EXIT_CODE);
    }
    if !flush_all() {
        exit_now(1);
    }
}

/// Ends the output of every guarded sink. Returns false on a write failure that nobody has reported yet.
pub fn flush_all() -> bool {
    let delivered = std::panic::catch_unwind(|| {
        let guarded = GUARDED.lock().clone();
        guarded.iter().filter(|entry| !finish(entry)).count() == 0
    });
    // A signal or the deadline came first, and decides how the process ends.
    while RESCUING.load(SeqCst) {
        std::thread::sleep(TICK);
    }
    delivered.unwrap_or(false)
}

fn watch(alarm: &Alarm) {
    loop {
        let deadline = GUARDED.lock().iter().filter_map(|entry| entry.deadline).min();
        let left = deadline.map(|(at, _)| at.saturating_duration_since(Instant::now()));
        if let Some((_, after)) = deadline.filter(|_| left == Some(Duration::ZERO)) {
            rescue(alarm, None);
            let call = PENDING_CALL.lock().as_ref().map(|call| format!(", in {call}")).unwrap_or_default();
            warn(&format!("the run was stopped at its deadline of {} ms{call}", after.as_millis()));
            #[cfg(unix)]
            super::children::end_if_wanted();
            #[cfg(target_os = "linux")]
            super::lifeline::announce(Report::Exiting, DEADLINE_EXIT_CODE);
            exit_now(DEADLINE_EXIT_CODE);
        }
        if let Some(signal) = alarm.wait(left) {
            rescue(alarm, Some(signal));
            #[cfg(target_os = "linux")]
            super::lifeline::announce(Report::Dying, signal);
            signals::die_by(signal, alarm);
        }
    }
}

/// Flushes every sink on another thread, while this one watches for a reader that has stopped.
fn rescue(alarm: &Alarm, signal: Option<i32>) {
    RESCUING.store(true, SeqCst);
    descriptor::write_in_small_steps();
    // A deadline works without hooks too; stdout is then the only place left to write.
    let output = |entry: &Guarded| entry.fd.or(entry.deadline.map(|_| descriptor::STDOUT));
    let sinks: Vec<_> =
        GUARDED.lock().iter().filter_map(|entry| Some((entry.sink.clone(), output(entry)?))).collect();
    let fds: Vec<_> = sinks.iter().map(|(_, fd)| *fd).collect();
    let Ok(flusher) = std::thread::Builder::new().spawn(move || flush_and_freeze(&sinks, signal)) else {
        return;
    };

    let began = Instant::now();
    let (mut patience, mut moved_at, mut progress) = (STALL_LIMIT, began, descriptor::progress(&fds));
    while !flusher.is_finished() {
        if alarm.wait(Some(TICK)).is_some() {
            patience = if began.elapsed() < ECHO { ECHO * 2 } else { Duration::ZERO };
        }
        let now = descriptor::progress(&fds);
        if now != progress {
            (progress, moved_at) = (now, Instant::now());
        }
        if moved_at.elapsed() >= patience && !flusher.is_finished() {
            return warn("the output is cut short: its reader was not taking it");
        }
    }
}

/// The locks are never released: a line that a script logs from here on would be lost or torn.
fn flush_and_freeze(sinks: &[(OutputSink, RawFd)], signal: Option<i32>) {
    let states: Vec<_> = sinks.iter().map(|(sink, _)| sink.state()).collect();
    signal.inspect(|&signal| signals::stop_script_if_killed(signal));
    for ((sink, fd), mut state) in sinks.iter().zip(states) {
        state.release(Release::End, false);
        sink.write_locked(&mut state, *fd);
        std::mem::forget(state);
    }
    std::mem::forget(Writer::lock());
}
