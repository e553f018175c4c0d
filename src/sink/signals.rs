//! All signal handling. A handler only wakes the guard thread, through a pipe.

use std::io::{self, PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use libc::c_int;
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

const GUARDED: [c_int; 4] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGABRT];
const ABORT_WAIT_SECONDS: u32 = 30;

static WAKE_FD: AtomicI32 = AtomicI32::new(-1);
static REPLACED: Mutex<[Option<libc::sigaction>; 4]> = Mutex::new([None; 4]);

/// The guard thread's end of the pipe.
pub struct Alarm(PipeReader);

impl Alarm {
    pub fn open() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        WAKE_FD.store(writer.into_raw_fd(), SeqCst);
        Ok(Self(reader))
    }

    /// Returns the signal that ended the wait, if one did.
    pub fn wait(&self, limit: Option<Duration>) -> Option<c_int> {
        // Some systems count a poll's timeout in 32 bits of milliseconds.
        let limit = limit.and_then(|limit| Timespec::try_from(limit.min(Duration::from_hours(1))).ok());
        poll(&mut [PollFd::new(&self.0, PollFlags::IN)], limit.as_ref()).ok().filter(|&ready| ready > 0)?;
        let mut byte = [0];
        (&self.0).read_exact(&mut byte).ok()?;
        (byte[0] != 0).then_some(byte[0].into())
    }
}

pub fn wake() {
    notify(0);
}

/// Also takes `SIGKILL`, for when the command has got that in our place.
pub fn notify(signal: c_int) {
    let byte = u8::try_from(signal).unwrap_or(0);
    // SAFETY: `write` is async-signal-safe and reads one live byte. The pipe is never closed.
    unsafe { libc::write(WAKE_FD.load(SeqCst), (&raw const byte).cast(), 1) };
}

extern "C" fn handle(signal: c_int) {
    let interrupted = errno::errno();
    notify(signal);
    errno::set_errno(interrupted);
    if signal == libc::SIGABRT {
        // `abort` kills the process when this returns; the guard thread normally does so first.
        for _ in 0..ABORT_WAIT_SECONDS {
            // SAFETY: `sleep` is async-signal-safe.
            unsafe { libc::sleep(1) };
        }
    }
}

/// Guards each signal that would end the process, and leaves alone those that a script handles.
pub fn arm() {
    let mut replaced = REPLACED.lock();
    let mut ours = default_action();
    ours.sa_sigaction = handle as extern "C" fn(c_int) as usize;
    ours.sa_flags = libc::SA_RESTART | libc::SA_NODEFER;
    for (slot, signal) in replaced.iter_mut().zip(GUARDED) {
        let current = swap_action(signal, None);
        // SA_RESETHAND marks Node's handler, which re-raises; SA_NODEFER marks another copy of ours.
        let is_fatal = current.sa_sigaction == libc::SIG_DFL
            || current.sa_flags & (libc::SA_RESETHAND | libc::SA_NODEFER) != 0;
        if is_fatal && current.sa_sigaction != ours.sa_sigaction {
            *slot = Some(swap_action(signal, Some(&ours)));
        }
    }
}

pub fn stop_script_if_killed(signal: c_int) {
    if signal == libc::SIGKILL {
        super::lifeline::freeze_script();
    }
}

/// Ends the process as the signal would have without us.
pub fn die_by(signal: c_int, alarm: &Alarm) -> ! {
    if signal == libc::SIGKILL {
        // The launcher has given the script and its children a group of their own.
        _ = rustix::process::kill_current_process_group(rustix::process::Signal::KILL);
    }
    let index = GUARDED.iter().position(|&guarded| guarded == signal);
    let mut action = index.and_then(|index| REPLACED.lock()[index]).unwrap_or_else(default_action);
    loop {
        while alarm.wait(Some(Duration::ZERO)).is_some() {}
        swap_action(signal, Some(&action));
        // SAFETY: `kill` takes no pointer.
        unsafe { libc::kill(libc::getpid(), signal) };
        // Another copy of the addon may flush now, and may hand the signal back.
        let is_another_copy = action.sa_flags & libc::SA_NODEFER != 0;
        // The kernel drops a fatal signal to the first process of a container.
        if std::process::id() == 1 && !is_another_copy {
            super::system::exit_now(128 + signal);
        }
        while alarm.wait(None).is_none() {}
        action = default_action();
    }
}

fn default_action() -> libc::sigaction {
    // SAFETY: all zeroes is a valid `sigaction`: SIG_DFL, no flags and an empty mask.
    unsafe { std::mem::zeroed() }
}

fn swap_action(signal: c_int, new: Option<&libc::sigaction>) -> libc::sigaction {
    let mut old = default_action();
    // SAFETY: both pointers are valid or null, and any handler in `new` is never unloaded.
    unsafe { libc::sigaction(signal, new.map_or(std::ptr::null(), std::ptr::from_ref), &raw mut old) };
    old
}
