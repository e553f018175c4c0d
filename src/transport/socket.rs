//! NUL-terminated frames over a socket or a pipe: Chromium's debugging pipe, and the keeper's clients.

use std::collections::VecDeque;
use std::io::{self, ErrorKind::WouldBlock};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::framing::Frames;
use super::{LARGEST_MESSAGE, Throttle};
use crate::system::channel::{self, Stream};

const READ_SIZE: usize = 256 << 10;
const TIME_TO_HAND_OVER: Duration = Duration::from_millis(200);

pub struct Socket {
    stream: Stream,
    backlog: Mutex<VecDeque<u8>>,
    has_backlog: Notify,
    is_shut: AtomicBool,
}

impl Socket {
    pub(crate) fn new(stream: impl Into<Stream>) -> Arc<Self> {
        Arc::new(Self {
            stream: stream.into(),
            backlog: Mutex::default(),
            has_backlog: Notify::new(),
            is_shut: false.into(),
        })
    }

    /// Never blocks. Writes from the caller's thread when it can, which spares a wake-up.
    pub fn send(&self, mut frame: Vec<u8>) {
        frame.push(0);
        let mut backlog = self.backlog.lock();
        let written = if backlog.is_empty() { self.stream.try_write(&frame).unwrap_or(0) } else { 0 };
        if written < frame.len() {
            backlog.extend(&frame[written..]);
            self.has_backlog.notify_one();
        }
    }

    /// For a sender that may exit next: waits a moment for the system to take a frame that it has room for.
    pub fn hand_over(&self) {
        if channel::WRITES_AT_ONCE {
            return;
        }
        let began = Instant::now();
        while self.backlog() > 0
            && !self.is_shut.load(Ordering::Relaxed)
            && began.elapsed() < TIME_TO_HAND_OVER
        {
            std::thread::yield_now();
        }
    }

    pub fn backlog(&self) -> usize {
        self.backlog.lock().len()
    }

    /// Ends `run` here and at the other end. Returns whether this is the first time.
    pub fn shut_down(&self) -> bool {
        channel::shut_down(&self.stream);
        !self.is_shut.swap(true, Ordering::Relaxed)
    }

    /// Moves frames both ways until the other end closes.
    pub async fn run(&self, throttle: &Throttle, deliver: impl FnMut(&[u8])) -> io::Result<()> {
        // A write fails once the other end is gone, but its last frames are still to be read.
        let write = async {
            _ = self.write_backlog().await;
            std::future::pending().await
        };
        tokio::select! {
            outcome = self.read(throttle, deliver) => outcome,
            never = write => never,
        }
    }

    async fn read(&self, throttle: &Throttle, mut deliver: impl FnMut(&[u8])) -> io::Result<()> {
        let (mut frames, mut buffer) = (Frames::default(), Vec::with_capacity(READ_SIZE));
        loop {
            throttle.passable().await;
            self.stream.readable().await?;
            buffer.clear();
            match self.stream.try_read_buf(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(_) => frames.feed(&buffer, LARGEST_MESSAGE, &mut deliver)?,
                Err(error) if error.kind() == WouldBlock => {}
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => return Ok(()),
                Err(error) => return Err(error),
            }
            tokio::task::coop::consume_budget().await;
        }
    }

    async fn write_backlog(&self) -> io::Result<()> {
        loop {
            self.has_backlog.notified().await;
            while self.backlog() > 0 {
                self.stream.writable().await?;
                let mut backlog = self.backlog.lock();
                match self.stream.try_write(backlog.as_slices().0) {
                    Ok(written) if written == backlog.len() => *backlog = VecDeque::new(),
                    Ok(written) => drop(backlog.drain(..written)),
                    Err(error) if error.kind() == WouldBlock => {}
                    Err(error) => return Err(error),
                }
            }
        }
    }
}
