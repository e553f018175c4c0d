//! The keeper's named pipe, and the stream that frames travel on.
//!
//! All users share the names of pipes. So ours are random, and the keeper's is in a file where its socket would be.

use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use tokio::io::{Interest, Ready};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};
use tokio::sync::watch;
use windows_sys::Win32::Foundation::ERROR_PIPE_BUSY;
use windows_sys::Win32::System::Pipes::{GetNamedPipeClientProcessId, GetNamedPipeServerProcessId};

use super::check;
use super::security::{Account, UserOnly};

/// A client's end, before it becomes a `Stream`.
pub type Dialled = NamedPipeClient;

/// Whether a write can follow another before the I/O thread has had a turn.
pub const WRITES_AT_ONCE: bool = false;
const PREFIX: &str = r"\\.\pipe\ego-native-";
const OTHER_RIGHTS: &str = "only one of it and this command runs as administrator. Use or stop it from a terminal like the one that started it";

enum End {
    Server(NamedPipeServer),
    Client(NamedPipeClient),
}

/// Both kinds have the same methods, but share no trait for them.
macro_rules! with_pipe {
    ($end:expr, |$pipe:ident| $body:expr) => {
        match &**$end {
            End::Server($pipe) => $body,
            End::Client($pipe) => $body,
        }
    };
}

#[derive(Clone)]
struct Ends {
    incoming: Arc<End>,
    outgoing: Arc<End>,
}

/// Behaves as a Unix socket does. It is shut down by closing it, since disconnecting would drop what is unread.
pub struct Stream(watch::Sender<Option<Ends>>);

impl Stream {
    fn both_ways(end: End) -> Self {
        let end = Arc::new(end);
        Self(watch::Sender::new(Some(Ends { incoming: end.clone(), outgoing: end })))
    }

    pub(super) fn of_two(incoming: NamedPipeServer, outgoing: NamedPipeServer) -> Self {
        let [incoming, outgoing] = [incoming, outgoing].map(|pipe| Arc::new(End::Server(pipe)));
        Self(watch::Sender::new(Some(Ends { incoming, outgoing })))
    }

    fn ends(&self) -> Option<Ends> {
        self.0.borrow().clone()
    }

    /// They are open until the stream is shut down or dropped.
    pub(super) fn handles(&self) -> impl Iterator<Item = RawHandle> {
        let ends = self.ends().into_iter().flat_map(|ends| [ends.incoming, ends.outgoing]);
        ends.map(|end| with_pipe!(&end, |pipe| pipe.as_raw_handle()))
    }

    async fn ready(&self, interest: Interest) -> io::Result<()> {
        let Some(Ends { incoming, outgoing }) = self.ends() else { return Ok(()) };
        let end = if interest.is_readable() { incoming } else { outgoing };
        let mut changes = self.0.subscribe();
        tokio::select! {
            ready = async { with_pipe!(&end, |pipe| pipe.ready(interest).await) } => ready.map(|_: Ready| ()),
            _ = changes.wait_for(Option::is_none) => Ok(()),
        }
    }

    pub async fn readable(&self) -> io::Result<()> {
        self.ready(Interest::READABLE).await
    }

    pub async fn writable(&self) -> io::Result<()> {
        self.ready(Interest::WRITABLE).await
    }

    pub fn try_read_buf(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        self.ends().map_or(Ok(0), |ends| with_pipe!(&ends.incoming, |pipe| pipe.try_read_buf(buffer)))
    }

    pub fn try_write(&self, bytes: &[u8]) -> io::Result<usize> {
        let ends = self.ends().ok_or(io::ErrorKind::BrokenPipe)?;
        with_pipe!(&ends.outgoing, |pipe| pipe.try_write(bytes))
    }
}

impl From<Dialled> for Stream {
    fn from(pipe: Dialled) -> Self {
        Self::both_ways(End::Client(pipe))
    }
}

pub fn shut_down(stream: &Stream) {
    stream.0.send_replace(None);
}

pub(super) fn random_name() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{PREFIX}{}", data_encoding::HEXLOWER.encode(&bytes)))
}

/// Only this user can open it, and only from this machine.
pub(super) fn create_pipe(name: &str, is_first: bool) -> io::Result<NamedPipeServer> {
    let rights = UserOnly::new()?;
    let mut attributes = rights.attributes();
    let mut options = ServerOptions::new();
    options.first_pipe_instance(is_first).reject_remote_clients(true);
    // SAFETY: the attributes, and the rights that they point to, outlive the call.
    unsafe { options.create_with_security_attributes_raw(name, (&raw mut attributes).cast()) }
}

/// A plain file is at that path, so any will do.
pub fn fits(_: &Path) -> bool {
    true
}

pub struct Listener {
    name: String,
    next: NamedPipeServer,
}

impl Listener {
    pub fn bind(path: &Path) -> io::Result<Self> {
        let name = random_name()?;
        let next = create_pipe(&name, true)?;
        fs::write(path, &name)?;
        Ok(Self { name, next })
    }

    /// With the client's process. `None` for a client of another user, or with other rights.
    pub async fn accept(&mut self) -> io::Result<Option<(Stream, Option<u32>)>> {
        let connected = self.next.connect().await;
        let pipe = std::mem::replace(&mut self.next, create_pipe(&self.name, false)?);
        connected?;
        let mut process = 0;
        // SAFETY: the handle is open.
        let found = check(unsafe { GetNamedPipeClientProcessId(pipe.as_raw_handle(), &raw mut process) });
        let is_ours = found.and_then(|()| Account::of(process)).ok() == Some(Account::own()?);
        Ok(is_ours.then(|| (Stream::both_ways(End::Server(pipe)), Some(process))))
    }
}

/// `None` when no keeper of this user listens. Anybody may have taken the name of one that has ended.
pub async fn dial(path: &Path) -> io::Result<Option<Dialled>> {
    let Some(name) = fs::read_to_string(path).ok().filter(|name| name.starts_with(PREFIX)) else {
        return Ok(None);
    };
    // A keeper offers the next instance as soon as it has taken a client.
    for _ in 0..200 {
        match ClientOptions::new().open(&name) {
            Ok(pipe) => return if_served_by_us(pipe),
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY.cast_signed()) => {}
            Err(_) => break,
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Ok(None)
}

fn if_served_by_us(pipe: Dialled) -> io::Result<Option<Dialled>> {
    let own = Account::own()?;
    match process_at(&pipe).and_then(|process| Account::of(process).ok()) {
        Some(server) if server == own => Ok(Some(pipe)),
        Some(server) if server.user == own.user => Err(io::Error::other(OTHER_RIGHTS)),
        _ => Ok(None),
    }
}

pub fn process_at(pipe: &Dialled) -> Option<u32> {
    let mut process = 0;
    // SAFETY: the handle is open.
    check(unsafe { GetNamedPipeServerProcessId(pipe.as_raw_handle(), &raw mut process) }).ok()?;
    Some(process)
}

/// No sandbox is known to forbid pipes as such.
pub fn is_forbidden() -> bool {
    false
}

pub fn is_denial(_: &io::Error) -> bool {
    false
}
