//! The side of a Node process that stands by: it waits for one caller, checks it, and takes its place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use rustix::net::{recvmsg, sendmsg, sockopt};

use super::handover::{AGREED, MOST_DESCRIPTORS, PATIENCE, identity};
pub use super::handover::{Job, Report};
use super::rights::{Rights, is_proof};

/// The keeper starts a standby with these open, so that Node takes none of the numbers that a shell gives out.
pub const RESERVED_DESCRIPTORS: std::ops::Range<RawFd> = 3..64;
/// Freeing our memory and detaching from the tab would take processor time from the caller as it ends.
const CALLERS_TURN: std::time::Duration = std::time::Duration::from_millis(3);
const HIGHEST_USUAL_DESCRIPTOR: RawFd = 255;
/// What Node, its libraries or the loader read once, at start.
const START_UP_PREFIXES: [&str; 9] =
    ["NODE_", "UV_", "V8_", "OPENSSL_", "SSL_", "LD_", "LC_", "ICU_", "MALLOC_"];
const START_UP_NAMES: [&str; 6] = ["HOME", "TZ", "LANG", "LANGUAGE", "GLIBC_TUNABLES", "EGO_NATIVE_PATH"];
/// With one of these, Node's start or end has effects of its own.
const PRECLUDING: [&str; 4] = ["NODE_OPTIONS", "NODE_V8_COVERAGE", "NODE_CHANNEL_FD", "NODE_USE_ENV_PROXY"];

pub fn is_allowed(environment: &BTreeMap<String, String>) -> bool {
    let is_set = |name: &&str| environment.get(*name).is_some_and(|value| !value.is_empty());
    environment.get("EGO_NATIVE_STANDBY").is_none_or(|value| value != "0") && !PRECLUDING.iter().any(is_set)
}

pub fn start_up_variables(
    environment: impl IntoIterator<Item = (String, String)>,
) -> BTreeMap<String, String> {
    let counts = |name: &str| {
        START_UP_NAMES.contains(&name) || START_UP_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    environment.into_iter().filter(|(name, _)| counts(name) && name != "NODE_ENV").collect()
}

pub fn own_environment() -> BTreeMap<String, String> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

/// Blocks. Returns the job and the lifeline, with the caller's descriptors, folder and umask in place, or `None`
/// when the keeper has ended or our own files were replaced. Our stdin is a socket to the keeper.
pub fn await_job(socket: &Path, program: &Path) -> io::Result<Option<(Job, UnixStream)>> {
    let keeper = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let node = std::env::current_exe()?;
    let loaded = identity(&node, program)?;
    let variables = start_up_variables(own_environment());
    let rights = Rights::of(rustix::process::getpid())?;
    // With threads running, the kernel takes many milliseconds to make room for a high number.
    _ = rustix::io::fcntl_dupfd_cloexec(&keeper, HIGHEST_USUAL_DESCRIPTOR);
    _ = fs::remove_file(socket);
    let listener = UnixListener::bind(socket)?;
    loop {
        let mut waiting = [PollFd::new(&keeper, PollFlags::IN), PollFd::new(&listener, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut waiting, None))?;
        if !waiting[0].revents().is_empty() {
            return Ok(None);
        }
        let (mut caller, _) = listener.accept()?;
        let Ok(Offer { job, folder, proof, descriptors }) = receive(&caller) else { continue };
        if job.identity != loaded && identity(&node, program).ok().as_ref() != Some(&loaded) {
            _ = fs::remove_file(socket);
            return Ok(None);
        }
        let fits = job.identity == loaded && start_up_variables(job.environment.clone()) == variables;
        if fits
            && are_free(&job.descriptors)
            && has_rights(&caller, &proof, &rights).unwrap_or(false)
            && agree(&mut caller).is_ok()
        {
            _ = fs::remove_file(socket);
            tell_keeper(&keeper, &caller);
            put_in_place(&descriptors, &job.descriptors)?;
            rustix::process::fchdir(folder)?;
            rustix::process::umask(Mode::from_raw_mode(job.umask));
            return Ok(Some((job, caller)));
        }
    }
}

struct Offer {
    job: Job,
    folder: File,
    proof: File,
    descriptors: Vec<File>,
}

fn receive(caller: &UnixStream) -> io::Result<Offer> {
    caller.set_read_timeout(Some(PATIENCE))?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut files = receive_descriptors(caller, &mut space)?.into_iter().map(File::from);
    let mut line = String::new();
    BufReader::new(caller).read_line(&mut line)?;
    let job: Job = serde_json::from_str(&line)?;
    match (files.next(), files.next()) {
        (Some(folder), Some(proof)) if files.len() == job.descriptors.len() => {
            Ok(Offer { job, folder, proof, descriptors: files.collect() })
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

fn are_free(numbers: &[RawFd]) -> bool {
    // SAFETY: this only asks whether the number is in use.
    let is_unused = |number| unsafe { libc::fcntl(number, libc::F_GETFD) } < 0;
    numbers.iter().all(|&number| number < RESERVED_DESCRIPTORS.end || is_unused(number))
}

fn put_in_place(descriptors: &[File], numbers: &[RawFd]) -> io::Result<()> {
    for number in RESERVED_DESCRIPTORS {
        // SAFETY: it only held its number, and nothing else in the process knows of it.
        unsafe { libc::close(number) };
    }
    for (descriptor, &number) in descriptors.iter().zip(numbers) {
        // Node's children inherit only the standard ones.
        let flags = if number > libc::STDERR_FILENO { libc::O_CLOEXEC } else { 0 };
        // SAFETY: the number is free, or that of a standard stream which Node has not opened yet.
        if unsafe { libc::dup3(descriptor.as_raw_fd(), number, flags) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

pub fn receive_descriptors(socket: impl AsFd, space: &mut [MaybeUninit<u8>]) -> io::Result<Vec<OwnedFd>> {
    let mut ancillary = RecvAncillaryBuffer::new(space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::CMSG_CLOEXEC)?;
    let rights = |message| {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message { Some(descriptors) } else { None }
    };
    Ok(ancillary.drain().filter_map(rights).flatten().collect())
}

fn has_rights(caller: &UnixStream, proof: &File, own: &Rights) -> io::Result<bool> {
    let peer = sockopt::socket_peercred(caller)?;
    // A descriptor of a path alone needs no right to read.
    let was_opened = !rustix::fs::fcntl_getfl(proof)?.contains(OFlags::PATH);
    Ok(peer.uid == rustix::process::geteuid()
        && own.are_known()
        && was_opened
        && is_proof(proof)?
        && Rights::of(peer.pid)? == *own)
}

fn agree(caller: &mut UnixStream) -> io::Result<()> {
    caller.write_all(&[AGREED])?;
    caller.read_exact(&mut [0])?;
    caller.set_read_timeout(None)
}

/// The keeper is our parent, and so the one who can tell the caller of an end that we cannot report.
fn tell_keeper(keeper: &UnixStream, caller: &UnixStream) {
    let (mut space, descriptors) =
        ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [caller.as_fd()]);
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    // A keeper that has just ended is no reason to fail the script.
    _ = sendmsg(keeper, &[IoSlice::new(b" ")], &mut ancillary, SendFlags::NOSIGNAL);
}

pub fn report(mut lifeline: &UnixStream, report: Report, value: i32) {
    _ = lifeline.write_all(&[report as u8, value.to_le_bytes()[0]]);
}

/// Lets the caller go before Node has taken itself apart, which takes longer than many a script.
pub fn exit_early(lifeline: &UnixStream) -> ! {
    for fd in 0..3 {
        // SAFETY: nothing uses these again, since the process ends below.
        unsafe { libc::close(fd) };
    }
    report(lifeline, Report::Exited, 0);
    std::thread::sleep(CALLERS_TURN);
    // SAFETY: `_exit` runs no destructor or handler, so it is sound beside running threads.
    unsafe { libc::_exit(0) }
}
