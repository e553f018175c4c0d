//! Writes to file descriptors that return only when every byte is out.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

pub use super::system::terminal_columns;
use super::system::{is_writable, queued, widen_pipe, write_some};

pub type RawFd = i32;
pub const STDOUT: RawFd = 1;
pub const STDERR: RawFd = 2;
const WARNING_PATIENCE: Duration = Duration::from_millis(200);
const LONG_OUTPUT: usize = 4 << 20;
const WIDE_PIPE: i32 = 256 << 10;

static WRITE_LOCK: Mutex<()> = Mutex::new(());
static WAITING: AtomicUsize = AtomicUsize::new(0);
static WRITTEN: AtomicU64 = AtomicU64::new(0);
static LARGEST_WRITE: AtomicUsize = AtomicUsize::new(64 << 10);

/// Holds the process-wide write lock, so that what it writes is never interleaved.
pub struct Writer {
    _turn: MutexGuard<'static, ()>,
}

impl Writer {
    pub fn lock() -> Self {
        WAITING.fetch_add(1, Relaxed);
        let turn = WRITE_LOCK.lock();
        WAITING.fetch_sub(1, Relaxed);
        Self { _turn: turn }
    }

    /// A wider pipe lets its reader work while we do, instead of in turns.
    pub fn expect(&self, fd: RawFd, size: usize) {
        if size > LONG_OUTPUT {
            widen_pipe(fd, WIDE_PIPE);
        }
    }

    /// Writes all of `bytes`, advancing it as they go out. A reader that has left is no error.
    pub fn write(&self, fd: RawFd, bytes: &mut &[u8]) -> io::Result<()> {
        write_all(fd, bytes)
    }
}

/// Without the lock, so that a reader of `fd` that has stopped holds up no other output.
pub fn write_all(fd: RawFd, bytes: &mut &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match write_some(fd, &bytes[..bytes.len().min(LARGEST_WRITE.load(Relaxed))]) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => {
                WRITTEN.fetch_add(count as u64, Relaxed);
                *bytes = &bytes[count..];
            }
            Err(cause) => match cause.kind() {
                ErrorKind::Interrupted => {}
                ErrorKind::WouldBlock => _ = is_writable(fd, None),
                ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => *bytes = &[],
                _ => return Err(cause),
            },
        }
    }
    Ok(())
}

pub fn writers_waiting() -> usize {
    WAITING.load(Relaxed)
}

/// One line on stderr, given up if stderr is stuck: a warning must not hang the run.
pub fn warn(message: &str) {
    if is_writable(STDERR, Some(WARNING_PATIENCE)) {
        _ = write_some(STDERR, format!("ego-native: {message}\n").as_bytes());
    }
}

/// Makes even a slow reader's progress visible to [`progress`].
pub(super) fn write_in_small_steps() {
    LARGEST_WRITE.store(4096, Relaxed);
}

/// A value that changes whenever a reader of `fds` takes something.
pub(super) fn progress(fds: &[RawFd]) -> (u64, i64) {
    (WRITTEN.load(Relaxed), fds.iter().map(|&fd| queued(fd)).sum())
}
