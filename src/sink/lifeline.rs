//! Ends a script whose command was killed, and delivers what it had printed.

use std::io::{ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use libc::c_int;
use rustix::io::{FdFlags, fcntl_setfd};

use super::{guard, signals};
use crate::error::{Error, Result};

/// Nobody else has a use for this one.
const FREEZE: c_int = libc::SIGURG;

static LIFELINE: OnceLock<UnixStream> = OnceLock::new();
static IS_RELEASED: AtomicBool = AtomicBool::new(false);
static SCRIPT_THREAD: OnceLock<libc::pthread_t> = OnceLock::new();

/// The part of `hold` that can be done before there is a command.
pub fn prepare() -> Result<()> {
    guard::start()
}

/// Call on the thread that runs the script.
pub fn hold(lifeline: UnixStream) -> Result<()> {
    let failed = |cause: std::io::Error| Error::io("cannot watch the command", cause);
    fcntl_setfd(&lifeline, FdFlags::CLOEXEC).map_err(|errno| failed(errno.into()))?;
    prepare()?;
    // SAFETY: `pthread_self` takes nothing and always succeeds.
    SCRIPT_THREAD.get_or_init(|| unsafe { libc::pthread_self() });
    let mut lifeline = LIFELINE.get_or_init(|| lifeline);
    let watch = move || {
        while matches!(
            lifeline.read(&mut [0]).map_err(|cause| cause.kind()),
            Ok(1..) | Err(ErrorKind::Interrupted)
        ) {}
        if !IS_RELEASED.load(SeqCst) {
            signals::notify(libc::SIGKILL);
        }
    };
    std::thread::Builder::new().name("ego-lifeline".into()).spawn(watch).map(drop).map_err(failed)
}

/// From now on the command's end is expected, and no reason to end the script's children.
pub fn release() {
    IS_RELEASED.store(true, SeqCst);
}

pub fn held() -> Option<&'static UnixStream> {
    LIFELINE.get()
}

/// Tells the command how a standby is about to end, since the keeper that would report it may be gone.
#[cfg(target_os = "linux")]
pub fn announce(report: ego_launcher::standby::Report, value: i32) {
    if let Some(command) = held() {
        ego_launcher::standby::report(command, report, value);
    }
}

/// The script must not go on acting while a slow reader takes its output. Call with the sink's lock held.
pub(super) fn freeze_script() {
    extern "C" fn stand_still(_: c_int) {
        loop {
            // SAFETY: `pause` is async-signal-safe.
            unsafe { libc::pause() };
        }
    }
    if let Some(&thread) = SCRIPT_THREAD.get() {
        // SAFETY: the handler is async-signal-safe, and the thread is the main one, which lives as long as the process.
        unsafe {
            libc::signal(FREEZE, stand_still as extern "C" fn(c_int) as libc::sighandler_t);
            libc::pthread_kill(thread, FREEZE);
        }
    }
}
