//! Starts and ends browsers and keepers.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, ExitStatus, Stdio};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};

use super::channel::Stream;
use super::watchdog::Watchdog;

/// A browser with its helpers.
pub struct Family {
    child: Child,
    pub pid: Option<u32>,
    watchdog: Option<Watchdog>,
}

impl Family {
    /// Returns our end of the browser's debugging pipe too, and its stderr.
    pub fn start(command: Command) -> io::Result<(Self, Stream, ChildStderr)> {
        let mut command = tokio::process::Command::from(command);
        #[cfg(target_os = "linux")]
        command.envs(super::locale::for_file_names());
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let reads = FdMapping { parent_fd: OwnedFd::from(theirs.try_clone()?), child_fd: 3 };
        let writes = FdMapping { parent_fd: theirs.into(), child_fd: 4 };
        command.fd_mappings(vec![reads, writes]).map_err(io::Error::other)?;
        // In its own group, Ctrl-C reaches the script alone, and the helpers can be ended together.
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        ours.set_nonblocking(true)?;
        let pipe = Stream::from_std(ours)?;
        let mut child = command.spawn()?;
        let stderr = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { pid: child.id(), child, watchdog: None }, pipe, stderr))
    }

    /// If this process dies, the browser is killed before it can see `pipe` close.
    pub fn tie_to_holder(&mut self, pipe: &Stream) -> io::Result<()> {
        let pid = self.pid.ok_or(io::ErrorKind::NotFound)?;
        self.watchdog = Some(Watchdog::start(pid, pipe.as_fd().try_clone_to_owned()?)?);
        Ok(())
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    pub fn kill(&mut self) {
        self.pid.inspect(|&pid| kill_family(pid));
        self.watchdog = None;
    }
}

/// Starts a process that outlives this one, and holds nothing of it. Returns its stdin and stdout.
pub fn start_detached(command: Command, stderr: File) -> io::Result<(ChildStdin, ChildStdout)> {
    let mut command = tokio::process::Command::from(command);
    command.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
    let numbers =
        fs::read_dir("/dev/fd")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let inherited: Vec<libc::c_int> = numbers.filter(|&fd| fd > 2).collect();
    // SAFETY: the closure only makes async-signal-safe system calls, and does not allocate.
    unsafe {
        command.pre_exec(move || {
            for &fd in &inherited {
                libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            rustix::process::setsid().map(drop).map_err(Into::into)
        });
    }
    let mut child = command.spawn()?;
    child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe.into())
}

pub fn kill(process: u32) {
    _ = Pid::from_raw(process.cast_signed()).map(|process| kill_process(process, Signal::KILL));
}

/// For a browser that another process has started.
pub fn kill_family(browser: u32) {
    _ = Pid::from_raw(browser.cast_signed()).map(|group| kill_process_group(group, Signal::KILL));
}

pub fn redirect_stderr(file: &File) -> io::Result<()> {
    Ok(rustix::stdio::dup2_stderr(file)?)
}
