//! Runs a script in a new Node process, and lends it the terminal if it turns out to need that.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{Pid, WaitOptions, getpgrp, wait};
use rustix::termios::{tcgetpgrp, tcsetpgrp};

use super::{Ending, LIFELINE_VARIABLE, PROGRAM_VARIABLE, node_choice, signals};

pub fn run_node(node: &Path, program: &Path, arguments: &[OsString]) -> io::Result<Ending> {
    let (_lifeline, theirs) = UnixStream::pair()?;
    fcntl_setfd(&theirs, FdFlags::empty())?;
    let mut command = Command::new(node);
    command
        .arg(program)
        .args(arguments)
        .env(LIFELINE_VARIABLE, theirs.as_raw_fd().to_string())
        .env(node_choice::VARIABLE, node_choice::fingerprint(node, program))
        .env_remove(PROGRAM_VARIABLE)
        .process_group(0);
    let script = Pid::from_child(&command.spawn()?);
    drop(theirs);
    signals::forward_to(script.as_raw_pid());
    let mut has_terminal = false;
    loop {
        // Any child, since as a container's first process we inherit orphans.
        let status = match wait(WaitOptions::UNTRACED) {
            Ok(Some((child, status))) if child == script => status,
            Ok(_) | Err(Errno::INTR) => continue,
            Err(errno) => return Err(errno.into()),
        };
        if std::mem::take(&mut has_terminal) {
            move_terminal(script, getpgrp());
        }
        match status.stopping_signal() {
            Some(libc::SIGTTIN | libc::SIGTTOU) if move_terminal(getpgrp(), script) => {
                has_terminal = true;
                signals::send(-script.as_raw_pid(), libc::SIGCONT);
            }
            Some(libc::SIGSTOP) => {}
            // The shell watches us, and not the script.
            Some(_) => signals::send_to_self(libc::SIGSTOP),
            None => {
                return Ok(status
                    .terminating_signal()
                    .map_or(Ending::Code(status.exit_status().unwrap_or(1)), Ending::Signal));
            }
        }
    }
}

/// False unless `from` was in the foreground.
fn move_terminal(from: Pid, to: Pid) -> bool {
    signals::set_action(libc::SIGTTOU, libc::SIG_IGN);
    File::open("/dev/tty")
        .is_ok_and(|terminal| tcgetpgrp(&terminal) == Ok(from) && tcsetpgrp(&terminal, to).is_ok())
}
