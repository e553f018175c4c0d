//! Where a keeper's socket, log, saved work and profile are.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ego_launcher::paths::Folders;

use crate::error::{Code, Error, Result};
use crate::host::sandbox;
use crate::system::channel::{self, Dialled};
use crate::system::files::{self, is_private, try_lock};

const LONGEST_NAME: usize = 32;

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
        if !channel::fits(&home.socket) {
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
        let turn = files::open_lock_of(&self.folder)?;
        lock(&turn).await.map(|()| turn)
    }

    pub fn open_log(&self) -> io::Result<File> {
        files::private_options().append(true).create(true).open(&self.log)
    }

    /// Whether a keeper lives, though it may have no socket just now.
    pub fn is_held(&self) -> bool {
        File::open(&self.log).is_ok_and(|log| matches!(try_lock(&log), Err(fs::TryLockError::WouldBlock)))
    }

    /// `None` when no keeper of ours listens.
    pub async fn dial(&self) -> Result<Option<Dialled>> {
        channel::dial(&self.socket).await.map_err(|cause| match cause.kind() {
            io::ErrorKind::PermissionDenied => sandbox::refusal("hides the keeper's socket"),
            _ => Code::BrowserUnavailable.error(format!("cannot reach the keeper: {cause}")),
        })
    }
}

fn refusal(folder: &Path, problem: &str) -> Error {
    let folder = folder.display();
    Code::BrowserUnavailable
        .error(format!("the keeper cannot use {folder}: {problem}, or set EGO_NATIVE_HOME"))
}

fn make_private(folder: &Path) -> Result<()> {
    match files::create_private(folder) {
        Err(_) if sandbox::is_announced() => {
            Err(sandbox::refusal(&format!("does not let it write to {}", folder.display())))
        }
        Err(cause) => Err(refusal(folder, &format!("{cause}. Mend that"))),
        Ok(()) if is_private(folder) => Ok(()),
        Ok(()) => Err(refusal(folder, &format!("it must be {}. Make it so", files::PRIVATE_MEANS))),
    }
}

/// Waits for the file's lock, which goes when the file is closed or its process dies.
pub async fn lock(file: &File) -> io::Result<()> {
    loop {
        match try_lock(file) {
            Err(fs::TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(10)).await,
            outcome => return outcome.map_err(Into::into),
        }
    }
}
