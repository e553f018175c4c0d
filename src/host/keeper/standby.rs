//! Keeps one Node process standing by for the next command.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use tokio::io::Interest;
use tokio::process::{Child, Command};

use ego_launcher::Ending;
use ego_launcher::standby::{self, Report};

/// Starting the next one would take processor time from a short script.
const HEAD_START: Duration = Duration::from_millis(400);
const AFTER_EXIT: Duration = Duration::from_millis(5);
const MOST_FAILURES: u32 = 3;

/// The variables that the keeper was started with are the standby's too. Dropping the future ends an idle one.
pub async fn keep_one_ready(command: Vec<String>, socket: PathBuf) {
    let environment = standby::own_environment();
    let Some((node, arguments)) = command.split_first().filter(|_| standby::is_allowed(&environment)) else {
        return;
    };
    let mut failures = 0;
    while failures < MOST_FAILURES {
        let mut command = Command::new(node);
        command
            .args(arguments)
            .arg(&socket)
            .env_clear()
            .envs(standby::start_up_variables(environment.clone()));
        if let Ok((script, caller)) = await_caller(command).await {
            failures = 0;
            _ = tokio::time::timeout(HEAD_START, tokio::spawn(report_ending(script, caller))).await;
            tokio::time::sleep(AFTER_EXIT).await;
        } else {
            failures += 1;
        }
    }
}

async fn await_caller(mut command: Command) -> io::Result<(Child, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let placeholder = |child_fd| Ok(FdMapping { parent_fd: File::open("/dev/null")?.into(), child_fd });
    let placeholders = standby::RESERVED_DESCRIPTORS.map(placeholder).collect::<io::Result<_>>()?;
    command.fd_mappings(placeholders).map_err(io::Error::other)?;
    // A group of its own, so that the caller's signals reach the script's children too.
    let child = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).process_group(0).spawn()?;
    drop(command);
    ours.set_nonblocking(true)?;
    let ours = tokio::net::UnixStream::from_std(ours)?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut idle = Idle(Some(child));
    let caller =
        ours.async_io(Interest::READABLE, || standby::receive_descriptors(&ours, &mut space)).await?.pop();
    caller.and_then(|caller| Some((idle.0.take()?, caller.into()))).ok_or(io::ErrorKind::UnexpectedEof.into())
}

async fn report_ending(mut script: Child, caller: UnixStream) {
    match script.wait().await.map(Ending::from) {
        Ok(Ending::Code(code)) => standby::report(&caller, Report::Exited, code),
        Ok(Ending::Signal(signal)) => standby::report(&caller, Report::Killed, signal),
        Err(_) => {}
    }
}

/// A standby that is still starting would not notice the keeper's end at once.
struct Idle(Option<Child>);

impl Drop for Idle {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.start_kill();
        }
    }
}
