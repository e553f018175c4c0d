//! What ties a script's process to the command that started it.

use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;

use napi::Result;
use napi_derive::napi;

use crate::sink::lifeline;

/// When the other end of `fd` closes, the output is written and the process group is killed.
#[napi(catch_unwind)]
pub fn hold_lifeline(fd: u32) -> Result<()> {
    // SAFETY: the launcher opened this descriptor for us alone, and the variable that names it is read once.
    Ok(lifeline::hold(unsafe { UnixStream::from_raw_fd(fd.cast_signed()) })?)
}

/// From now on, the deadline ends the script's children too.
#[napi(catch_unwind)]
pub fn end_children_at_deadline() {
    crate::sink::children::want_ended();
}

/// Call when the last `exit` listener has run. After a success it does not return.
#[cfg(target_os = "linux")]
#[napi(catch_unwind)]
pub fn report_exit(code: i32) {
    use ego_launcher::standby::{Report, exit_early};
    match lifeline::held() {
        Some(caller) if code == 0 && crate::sink::flush_all() => {
            lifeline::release();
            exit_early(caller)
        }
        _ => lifeline::announce(Report::Exiting, if code == 0 { 1 } else { code }),
    }
}

/// From now on, this process can open no connection, start no program and load no native code.
#[cfg(target_os = "linux")]
#[napi(catch_unwind)]
pub fn seal() -> Result<()> {
    Ok(crate::seal::seal()?)
}
