//! The system calls on a descriptor.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::descriptor::RawFd;

pub fn write_some(fd: RawFd, bytes: &[u8]) -> io::Result<usize> {
    Ok(rustix::io::write(borrow(fd)?, bytes)?)
}

pub fn is_writable(fd: RawFd, patience: Option<Duration>) -> bool {
    let timeout = patience.and_then(|patience| Timespec::try_from(patience).ok());
    borrow(fd).is_ok_and(|fd| {
        poll(&mut [PollFd::new(&fd, PollFlags::OUT)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
    })
}

/// How much its reader has yet to take.
pub fn queued(fd: RawFd) -> i64 {
    let mut queued = 0;
    // The first request measures a pipe's queue, the second a socket's or a terminal's.
    for request in [libc::FIONREAD, libc::TIOCOUTQ] {
        let mut count: libc::c_int = 0;
        // SAFETY: both requests write one int through the pointer, or fail and write nothing.
        unsafe { libc::ioctl(fd, request, &raw mut count) };
        queued += i64::from(count);
    }
    queued
}

/// Anything but a narrower pipe is left as it is.
#[cfg(target_os = "linux")]
pub fn widen_pipe(fd: RawFd, size: i32) {
    // SAFETY: neither request takes a pointer, and both fail on what is no pipe.
    unsafe {
        if (0..size).contains(&libc::fcntl(fd, libc::F_GETPIPE_SZ)) {
            libc::fcntl(fd, libc::F_SETPIPE_SZ, size);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe(_: RawFd, _: i32) {}

/// `None` unless it is a terminal. 0 for one that does not know its size.
pub fn terminal_columns(fd: RawFd) -> Option<usize> {
    rustix::termios::tcgetwinsize(borrow(fd).ok()?).ok().map(|size| size.ws_col.into())
}

fn borrow(fd: RawFd) -> io::Result<BorrowedFd<'static>> {
    if fd < 0 {
        return Err(Errno::BADF.into());
    }
    // SAFETY: the number is not -1 and is only handed to system calls, which refuse a closed one.
    Ok(unsafe { BorrowedFd::borrow_raw(fd) })
}

pub const EXIT_ENDS_THREADS_FIRST: bool = false;

pub fn exit_now(code: i32) -> ! {
    // SAFETY: `_exit` runs no destructor or handler, so it is sound beside running threads.
    unsafe { libc::_exit(code) }
}
