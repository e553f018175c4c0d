//! Writes to file descriptors that return only when every byte is out.

use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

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

    /// Writes all of `bytes`, advancing it as they go out. A reader that has left is no error.
    pub fn write(&self, fd: RawFd, bytes: &mut &[u8]) -> io::Result<()> {
        let fd = borrow(fd)?;
        while !bytes.is_empty() {
            let piece = &bytes[..bytes.len().min(LARGEST_WRITE.load(Relaxed))];
            match rustix::io::write(fd, piece) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => {
                    WRITTEN.fetch_add(count as u64, Relaxed);
                    *bytes = &bytes[count..];
                }
                Err(Errno::INTR) => {}
                Err(Errno::AGAIN) => _ = is_writable(fd, None),
                Err(Errno::PIPE | Errno::CONNRESET) => *bytes = &[],
                Err(errno) => return Err(errno.into()),
            }
        }
        Ok(())
    }
}

pub fn writers_waiting() -> usize {
    WAITING.load(Relaxed)
}

/// One line on stderr, given up if stderr is stuck: a warning must not hang the run.
pub fn warn(message: &str) {
    let patience = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
    if let Ok(stderr) = borrow(libc::STDERR_FILENO)
        && is_writable(stderr, Some(&patience))
    {
        _ = rustix::io::write(stderr, format!("ego-native: {message}\n").as_bytes());
    }
}

/// Makes even a slow reader's progress visible to [`progress`].
pub(super) fn write_in_small_steps() {
    LARGEST_WRITE.store(4096, Relaxed);
}

/// A value that changes whenever a reader of `fds` takes something.
pub(super) fn progress(fds: &[RawFd]) -> (u64, i64) {
    let mut queued = 0;
    for &fd in fds {
        // The first request measures a pipe's queue, the second a socket's or a terminal's.
        for request in [libc::FIONREAD, libc::TIOCOUTQ] {
            let mut count: libc::c_int = 0;
            // SAFETY: both requests write one int through the pointer, or fail and write nothing.
            unsafe { libc::ioctl(fd, request, &raw mut count) };
            queued += i64::from(count);
        }
    }
    (WRITTEN.load(Relaxed), queued)
}

pub fn borrow(fd: RawFd) -> io::Result<BorrowedFd<'static>> {
    if fd < 0 {
        return Err(Errno::BADF.into());
    }
    // SAFETY: the number is not -1 and is only handed to system calls, which refuse a closed one.
    Ok(unsafe { BorrowedFd::borrow_raw(fd) })
}

fn is_writable(fd: BorrowedFd<'_>, timeout: Option<&Timespec>) -> bool {
    poll(&mut [PollFd::new(&fd, PollFlags::OUT)], timeout).is_ok_and(|ready| ready > 0)
}
