//! Where a keeper's socket, log, saved work and profile are.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ego_launcher::paths::Folders;
use tokio::net::UnixStream;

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
    /// Used unless the user names another.
    pub profile: PathBuf,
}

impl Home {
    pub fn open(folders: &Folders, name: &str) -> Result<Self> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_plain || !(1..=LONGEST_NAME).contains(&name.len()) {
            let accepts = "1 to 32 letters, digits, dashes or underscores";
            return Err(Error::BadOption { name: "a keeper's name".into(), accepts, value: name.into() });
        }
        sandbox::expect_sockets()?;
        let home = Self::at(&folders.state, &folders.sockets, name);
        if home.socket.as_os_str().len() > LONGEST_SOCKET_PATH {
            return Err(refusal(&folders.sockets, "the path is too long for a socket. Pick a shorter name"));
        }
        make_private(&folders.state)?;
        make_private(&folders.sockets)?;
        Ok(home)
    }

    /// That of release 0.3, if there is one.
    pub fn earlier(folders: &Folders, name: &str) -> Option<Self> {
        folders
            .earlier
            .as_deref()
            .filter(|folder| is_private(folder))
            .map(|folder| Self::at(folder, folder, name))
    }

    fn at(folder: &Path, sockets: &Path, name: &str) -> Self {
        Self {
            folder: folder.into(),
            socket: sockets.join(format!("{name}.sock")),
            log: folder.join(format!("{name}.log")),
            saved: super::store::path_in(folder, name),
            profile: folder.join(format!("{name}.profile")),
        }
    }

    /// Held while a keeper is started or ended. Of the commands that come together, one has it first.
    pub async fn turn(&self) -> io::Result<File> {
        let turn = File::open(&self.folder)?;
        lock(&turn).await.map(|()| turn)
    }

    pub fn open_log(&self) -> io::Result<File> {
        OpenOptions::new().append(true).create(true).mode(0o600).open(&self.log)
    }

    /// Whether a keeper lives, though it may have no socket just now.
    pub fn is_held(&self) -> bool {
        File::open(&self.log).is_ok_and(|log| matches!(log.try_lock(), Err(fs::TryLockError::WouldBlock)))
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

fn refusal(folder: &Path, problem: &str) -> Error {
    let folder = folder.display();
    Code::BrowserUnavailable
        .error(format!("the keeper cannot use {folder}: {problem}, or set EGO_NATIVE_HOME"))
}

fn is_private(folder: &Path) -> bool {
    fs::symlink_metadata(folder)
        .is_ok_and(|found| found.is_dir() && found.uid() == user() && found.mode() & 0o777 == 0o700)
}

fn make_private(folder: &Path) -> Result<()> {
    match DirBuilder::new().recursive(true).mode(0o700).create(folder) {
        Err(_) if sandbox::is_announced() => {
            Err(sandbox::refusal(&format!("does not let it write to {}", folder.display())))
        }
        Err(cause) => Err(refusal(folder, &format!("{cause}. Mend that"))),
        Ok(()) if is_private(folder) => Ok(()),
        Ok(()) => Err(refusal(folder, "it must be a real folder of mode 0700 that you own. Make it so")),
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
