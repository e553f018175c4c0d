//! The side of a Node process that stands by: it waits for a caller and checks it. Then it does a step for it, or takes its place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use rustix::net::{recvmsg, sendmsg, sockopt};

use super::handover::{AGREED, AGREED_TO_STEP, MOST_DESCRIPTORS, PATIENCE, identity};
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

pub struct Standby {
    /// Our stdin, as the keeper has started us.
    keeper: UnixStream,
    socket: PathBuf,
    /// `None` while a caller is served, so that the next one does not wait.
    listener: Option<UnixListener>,
    node: PathBuf,
    program: PathBuf,
    loaded: String,
    /// That of the command which started the keeper.
    node_choice: String,
    variables: BTreeMap<String, String>,
    rights: Rights,
}

/// One that has been checked, and waits for our answer.
pub struct Caller {
    lifeline: UnixStream,
    offer: Offer,
}

/// A caller for whom a step is under way.
pub struct Step {
    caller: Caller,
    is_over: Arc<AtomicBool>,
}

impl Standby {
    pub fn open(socket: &Path, program: &Path, node_choice: String) -> io::Result<Self> {
        let keeper = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let node = std::env::current_exe()?;
        // With threads running, the kernel takes many milliseconds to make room for a high number.
        _ = rustix::io::fcntl_dupfd_cloexec(&keeper, HIGHEST_USUAL_DESCRIPTOR);
        let mut standby = Self {
            loaded: identity(&node, program)?,
            variables: start_up_variables(own_environment()),
            rights: Rights::of(rustix::process::getpid())?,
            socket: socket.into(),
            listener: None,
            program: program.into(),
            keeper,
            node,
            node_choice,
        };
        standby.listen()?;
        standby.tell_keeper(&[]);
        Ok(standby)
    }

    fn listen(&mut self) -> io::Result<()> {
        _ = fs::remove_file(&self.socket);
        self.listener = Some(UnixListener::bind(&self.socket)?);
        Ok(())
    }

    fn stop_listening(&mut self) {
        if self.listener.take().is_some() {
            _ = fs::remove_file(&self.socket);
        }
    }

    /// Blocks, and enters the caller's folder. `None` when the keeper wants us no longer, or our own files were replaced.
    pub fn await_caller(&mut self) -> io::Result<Option<Caller>> {
        while let Some(listener) = &self.listener {
            let mut waiting =
                [PollFd::new(&self.keeper, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut waiting, None))?;
            // By now the socket may be another keeper's standby's.
            if !waiting[0].revents().is_empty() {
                break;
            }
            let (lifeline, _) = listener.accept()?;
            let Ok(offer) = receive(&lifeline) else { continue };
            let Offer { job, proof, .. } = &offer;
            if job.identity != self.loaded
                && identity(&self.node, &self.program).ok().as_ref() != Some(&self.loaded)
            {
                self.stop_listening();
            } else if (job.identity == self.loaded || job.node_choice == self.node_choice)
                && start_up_variables(job.environment.clone()) == self.variables
                && are_free(&job.descriptors)
                && has_rights(&lifeline, proof, &self.rights).unwrap_or(false)
                && rustix::process::fchdir(&offer.folder).is_ok()
            {
                return Ok(Some(Caller { lifeline, offer }));
            }
        }
        Ok(None)
    }

    /// Returns the lifeline, with the caller's descriptors and umask in place. `None` if it has given up.
    pub fn take_place_of(
        &mut self,
        Caller { mut lifeline, offer }: Caller,
    ) -> io::Result<Option<UnixStream>> {
        if agree(&mut lifeline, AGREED).is_err() {
            return Ok(None);
        }
        self.stop_listening();
        // The keeper is our parent, and so the one who can tell the caller of an end that we cannot report.
        self.tell_keeper(&[lifeline.as_fd()]);
        put_in_place(&offer.descriptors, &offer.job.descriptors)?;
        rustix::process::umask(Mode::from_raw_mode(offer.job.umask));
        Ok(Some(lifeline))
    }

    /// If the caller ends before the step does, so does this process.
    pub fn begin_step(&mut self, mut caller: Caller) -> io::Result<Option<Step>> {
        if agree(&mut caller.lifeline, AGREED_TO_STEP).is_err() {
            return Ok(None);
        }
        self.stop_listening();
        let (mut watched, is_over) = (caller.lifeline.try_clone()?, Arc::<AtomicBool>::default());
        let may_leave = is_over.clone();
        std::thread::Builder::new().spawn(move || {
            _ = watched.read_exact(&mut [0]);
            if !may_leave.load(SeqCst) {
                // SAFETY: `_exit` runs no destructor or handler, so it is sound beside running threads.
                unsafe { libc::_exit(0) }
            }
        })?;
        Ok(Some(Step { caller, is_over }))
    }

    /// With `goes_on`, the next command finds us listening, however soon it comes.
    pub fn end_step(&mut self, Step { caller, is_over }: Step, code: i32, goes_on: bool) -> io::Result<()> {
        is_over.store(true, SeqCst);
        drop(caller.offer);
        let listening = if goes_on { self.listen() } else { Ok(()) };
        report(&caller.lifeline, Report::Exited, code);
        listening
    }

    /// Without descriptors, this says that we are ready.
    fn tell_keeper(&self, descriptors: &[BorrowedFd<'_>]) {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        // A keeper that has just ended is no reason to fail the script.
        _ = sendmsg(&self.keeper, &[IoSlice::new(b" ")], &mut ancillary, SendFlags::NOSIGNAL);
    }
}

impl Caller {
    pub fn process(&self) -> Option<u32> {
        Some(sockopt::socket_peercred(&self.lifeline).ok()?.pid.as_raw_pid().cast_unsigned())
    }

    pub fn job(&self) -> &Job {
        &self.offer.job
    }
}

impl Step {
    /// Our copy of the caller's descriptor of that number.
    pub fn descriptor(&self, number: RawFd) -> Option<RawFd> {
        let Offer { job, descriptors, .. } = &self.caller.offer;
        Some(descriptors.get(job.descriptors.iter().position(|&own| own == number)?)?.as_raw_fd())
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
    if recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::CMSG_CLOEXEC)?.bytes == 0
    {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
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

fn agree(caller: &mut UnixStream, answer: u8) -> io::Result<()> {
    caller.write_all(&[answer])?;
    caller.read_exact(&mut [0])?;
    caller.set_read_timeout(None)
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
