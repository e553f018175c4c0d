//! The command's side of running a script on the standby, and what the two say to each other.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IoSlice, IsTerminal, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::fs::Mode;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg, sockopt};
use serde::{Deserialize, Serialize};

use super::{Ending, PROGRAM_VARIABLE, node_choice, rights, signals};
use crate::paths::standby_sockets;

/// The current folder and the proof of the caller's rights come first, and then the caller's own.
pub const MOST_DESCRIPTORS: usize = 32;
pub const PATIENCE: Duration = Duration::from_secs(1);
/// The standby accepts, and the command then confirms. One that has given up waiting never does.
pub const AGREED: u8 = b'y';
/// The same for a step, after which the standby lives on. So it is sent no signal: it sees the command end.
pub const AGREED_TO_STEP: u8 = b's';

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// Of the Node and the program that the command would have run.
    pub identity: String,
    /// The same, for a `node` that is a shim.
    pub node_choice: String,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub umask: u32,
    /// The numbers of the descriptors that the command was started with.
    pub descriptors: Vec<RawFd>,
}

/// What the script's process or the keeper writes to the lifeline, each followed by a byte of value.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Report {
    /// It is about to exit with this code, but may still write.
    Exiting = b'e',
    /// It is about to die by this signal.
    Dying = b'd',
    Exited = b'x',
    Killed = b's',
}

/// Changes when either file is replaced.
pub fn identity(node: &Path, program: &Path) -> io::Result<String> {
    let of = |path| fs::metadata(path).map(|file| (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()));
    Ok(format!("{:?} {:?}", of(node)?, of(program)?))
}

/// `None` when the script has not been started, and must be run some other way.
pub fn run_on_standby(node: &Path, program: &Path, arguments: &[OsString]) -> Option<Ending> {
    let environment = std::env::vars_os()
        .filter(|(name, _)| name != PROGRAM_VARIABLE)
        .map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let job = Job {
        identity: identity(node, program).ok()?,
        node_choice: node_choice::fingerprint(node, program),
        arguments: arguments
            .iter()
            .map(|argument| argument.to_str().map(Into::into))
            .collect::<Option<_>>()?,
        environment: environment.collect::<Option<_>>()?,
        umask: current_umask(),
        descriptors: open_descriptors().ok()?,
    };
    // A terminal belongs to our session, and a standby has our own SDK in place.
    let has_terminal = io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if !super::standby::is_allowed(&job.environment)
        || has_terminal
        || job.arguments.iter().any(|argument| argument.starts_with("--sdk-path"))
        || job.descriptors.len() + 2 > MOST_DESCRIPTORS
    {
        return None;
    }
    let mut lifeline =
        standby_sockets(keeper_name(&job.arguments)).find_map(|socket| UnixStream::connect(socket).ok())?;
    offer(&mut lifeline, &job).ok()?;
    Some(await_ending(&mut lifeline))
}

fn open_descriptors() -> io::Result<Vec<RawFd>> {
    let mut listing = rustix::fs::Dir::new(File::open("/proc/self/fd")?)?;
    let own = listing.fd()?.as_raw_fd();
    let numbers = listing.by_ref().filter_map(|entry| entry.ok()?.file_name().to_str().ok()?.parse().ok());
    Ok(numbers.filter(|&number| number != own).collect())
}

fn current_umask() -> u32 {
    let mask = rustix::process::umask(Mode::empty());
    rustix::process::umask(mask);
    mask.bits()
}

fn keeper_name(arguments: &[String]) -> &str {
    let joined = arguments.iter().find_map(|argument| argument.strip_prefix("--keeper="));
    joined
        .or_else(|| {
            arguments.iter().skip_while(|argument| *argument != "--keeper").nth(1).map(String::as_str)
        })
        .unwrap_or("default")
}

fn offer(lifeline: &mut UnixStream, job: &Job) -> io::Result<()> {
    let standby = sockopt::socket_peercred(&*lifeline)?;
    if standby.uid != rustix::process::geteuid() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let (proof, folder) = (rights::proof_of_access(standby.pid)?, File::open(".")?);
    // SAFETY: these were open when they were listed, and nothing in this process closes a descriptor that it was started with.
    let inherited = job.descriptors.iter().map(|&number| unsafe { BorrowedFd::borrow_raw(number) });
    let descriptors: Vec<_> = [folder.as_fd(), proof.as_fd()].into_iter().chain(inherited).collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    lifeline.set_read_timeout(Some(PATIENCE))?;
    lifeline.set_write_timeout(Some(PATIENCE))?;
    sendmsg(&*lifeline, &[IoSlice::new(b" ")], &mut ancillary, SendFlags::NOSIGNAL)?;
    lifeline.write_all(&[serde_json::to_vec(job)?, vec![b'\n']].concat())?;
    let mut answer = [0];
    lifeline.read_exact(&mut answer)?;
    lifeline.set_read_timeout(None)?;
    if answer != [AGREED_TO_STEP] {
        signals::forward_to(standby.pid.as_raw_pid());
    }
    lifeline.write_all(&[AGREED])
}

fn await_ending(lifeline: &mut UnixStream) -> Ending {
    // Without a report, the script and the keeper were both killed.
    let (mut ending, mut report) = (Ending::Signal(libc::SIGKILL), [0; 2]);
    while lifeline.read_exact(&mut report).is_ok() {
        let [kind, value] = report;
        ending = if kind == Report::Killed as u8 || kind == Report::Dying as u8 {
            Ending::Signal(value.into())
        } else {
            Ending::Code(value.into())
        };
        if kind != Report::Exiting as u8 && kind != Report::Dying as u8 {
            break;
        }
    }
    ending
}
