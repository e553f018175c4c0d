//! The two descriptors that an addon shares with Node on Windows.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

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
