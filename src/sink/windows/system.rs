//! The two descriptors that an addon shares with Node on Windows.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

use super::descriptor::{RawFd, STDERR, STDOUT};

pub fn write_some(fd: RawFd, bytes: &[u8]) -> io::Result<usize> {
    let write = |stream: &mut dyn Write| stream.write(bytes).and_then(|count| stream.flush().map(|()| count));
    match fd {
        STDOUT => write(&mut io::stdout()),
        STDERR => write(&mut io::stderr()),
        _ => Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "on Windows, only descriptors 1 and 2 can be written to",
        )),
    }
}

pub fn is_writable(_: RawFd, _: Option<Duration>) -> bool {
    true
}

pub fn queued(_: RawFd) -> i64 {
    0
}

pub fn widen_pipe(_: RawFd, _: i32) {}

pub fn terminal_columns(fd: RawFd) -> Option<usize> {
    (fd == STDOUT && io::stdout().is_terminal() || fd == STDERR && io::stderr().is_terminal()).then_some(0)
}

/// An addon's exit handler runs when no other thread is left to release a lock.
pub const EXIT_ENDS_THREADS_FIRST: bool = true;

/// Even `_exit` would run that handler.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it runs no destructor or handler, so it is sound beside running threads.
    unsafe { TerminateProcess(GetCurrentProcess(), code.cast_unsigned()) };
    std::process::abort()
}
