//! The keeper's socket, and the stream that frames travel on.

use std::io;
use std::path::Path;

use tokio::net::{UnixListener, UnixStream};

pub type Stream = UnixStream;
/// A client's end, before it becomes a `Stream`.
pub type Dialled = UnixStream;

/// The smaller of the limits of Linux and macOS.
const LONGEST_PATH: usize = 103;
/// Whether a write can follow another before the I/O thread has had a turn.
pub const WRITES_AT_ONCE: bool = true;

pub fn fits(path: &Path) -> bool {
    path.as_os_str().len() <= LONGEST_PATH
}

pub struct Listener(UnixListener);

impl Listener {
    pub fn bind(path: &Path) -> io::Result<Self> {
        UnixListener::bind(path).map(Self)
    }

    /// With the client's process. `None` for a client of another user.
    pub async fn accept(&mut self) -> io::Result<Option<(Stream, Option<u32>)>> {
        let (stream, _) = self.0.accept().await?;
        let process = process_at(&stream);
        Ok(is_same_user(&stream).then_some((stream, process)))
    }
}

/// `None` when no keeper of this user listens.
pub async fn dial(path: &Path) -> io::Result<Option<Dialled>> {
    match UnixStream::connect(path).await {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Err(cause),
        dialled => Ok(dialled.ok().filter(is_same_user)),
    }
}

pub fn process_at(stream: &Dialled) -> Option<u32> {
    Some(stream.peer_cred().ok()?.pid()?.cast_unsigned())
}

fn is_same_user(stream: &UnixStream) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == super::user())
}

pub fn shut_down(stream: &Stream) {
    _ = rustix::net::shutdown(stream, rustix::net::Shutdown::Both);
}

/// A file's own rights give another error than a sandbox does.
pub fn is_denial(cause: &io::Error) -> bool {
    cause.raw_os_error() == Some(libc::EPERM)
}

/// A sandbox of Linux refuses the call itself. Without one, it fails only because that path is no socket.
pub fn is_forbidden() -> bool {
    std::os::unix::net::UnixStream::connect("/dev/null").is_err_and(|cause| is_denial(&cause))
}
