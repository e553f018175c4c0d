//! Where a keeper's socket, log and saved work are.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::PathBuf;
use std::time::Duration;

use tokio::net::UnixStream;

use super::AttachOptions;
use crate::error::{Code, Error, Result};
use crate::host::sandbox;

const LONGEST_NAME: usize = 32;
/// The smaller of the limits of Linux and macOS.
const LONGEST_SOCKET_PATH: usize = 103;

pub struct Home {
    pub folder: PathBuf,
    pub socket: PathBuf,
    pub log: PathBuf,
    pub saved: PathBuf,
}

impl Home {
    pub fn open(AttachOptions { base, name, .. }: &AttachOptions) -> Result<Self> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_plain || !(1..=LONGEST_NAME).contains(&name.len()) {
            let accepts = "1 to 32 letters, digits, dashes or underscores";
            return Err(Error::BadOption { name: "a keeper's name".into(), accepts, value: name.clone() });
        }
        sandbox::expect_sockets()?;
        let folder = ego_launcher::paths::keepers_folder(base);
        let refuse = |problem: &str| {
            let message =
                format!("the keeper cannot use {}: {problem}, or set EGO_NATIVE_HOME", folder.display());
            Code::BrowserUnavailable.error(message)
        };
        let socket = folder.join(format!("{name}.sock"));
        if socket.as_os_str().len() > LONGEST_SOCKET_PATH {
            return Err(refuse("the path is too long for a socket. Pick a shorter name"));
        }
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        let found = made.and_then(|()| fs::symlink_metadata(&folder));
        let found = found.map_err(|cause| {
            if sandbox::is_announced() {
                sandbox::refusal(&format!("does not let it write to {}", folder.display()))
            } else {
                refuse(&format!("{cause}. Mend that"))
            }
        })?;
        if !found.is_dir() || found.uid() != user() || found.mode() & 0o777 != 0o700 {
            return Err(refuse("it must be a real folder of mode 0700 that you own. Remove it"));
        }
        Ok(Self {
            saved: super::store::path_in(&folder, name),
            log: folder.join(format!("{name}.log")),
            folder,
            socket,
        })
    }

    pub fn open_log(&self) -> io::Result<File> {
        OpenOptions::new().append(true).create(true).mode(0o600).open(&self.log)
    }

    /// `None` when no keeper of ours listens.
    pub async fn dial(&self) -> Result<Option<UnixStream>> {
        match UnixStream::connect(&self.socket).await {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                Err(sandbox::refusal("hides the keeper's socket"))
            }
            dialled => Ok(dialled.ok().filter(is_same_user)),
        }
    }
}

pub fn is_same_user(stream: &UnixStream) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == user())
}

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Waits for the file's lock, which goes when the file is closed or its process dies.
pub async fn lock(file: &File) -> io::Result<()> {
    loop {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(10)).await,
            outcome => return outcome.map_err(Into::into),
        }
    }
}
