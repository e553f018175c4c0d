//! Kills a browser whose holder has died, before the browser can notice.
//!
//! Chromium sends every paused request once its debugging pipe closes, and so would let out the writes that a guard holds.

use std::io;
use std::os::fd::OwnedFd;
use std::process::Stdio;

use tokio::process::{Child, Command};

/// Dropping it ends the watch.
pub struct Watchdog {
    _shell: Child,
}

impl Watchdog {
    /// The shell keeps `pipe` open, and its stdin ends when this process does, however that comes.
    pub fn start(browser: u32, pipe: OwnedFd) -> io::Result<Self> {
        Command::new("/bin/sh")
            .args(["-c", r#"read -r _; kill -s KILL -- "-$0""#, &browser.to_string()])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(pipe)
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .map(|shell| Self { _shell: shell })
    }
}
