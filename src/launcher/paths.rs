//! Where programs, and the keepers' files, are.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Of the standbys' sockets: the one that is always there, and the spares for a burst of scripts.
pub const STANDBY_EXTENSIONS: [&str; 5] = ["next", "next1", "next2", "next3", "next4"];

/// The program that a shell would run for `name`.
pub fn locate(name: &str) -> Option<PathBuf> {
    if name.contains(std::path::is_separator) {
        return program_at(name.into());
    }
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| program_at(folder.join(name)))
}

#[cfg(unix)]
fn program_at(path: PathBuf) -> Option<PathBuf> {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0).then_some(path)
}

/// Never a batch file, for which `cmd` would read our arguments as commands.
#[cfg(windows)]
fn program_at(mut path: PathBuf) -> Option<PathBuf> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe")) {
        path.add_extension("exe");
    }
    path.is_file().then_some(path)
}

/// Tells this user's folder from others' in a folder that they share.
#[cfg(unix)]
fn user_label() -> String {
    rustix::process::geteuid().as_raw().to_string()
}

#[cfg(windows)]
fn user_label() -> String {
    digest_of(&dirs::home_dir().unwrap_or_default())
}

/// A socket's path has 103 bytes at most, and a keeper's name and an extension take up to 39.
const LONGEST_SOCKET_FOLDER: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Folders {
    /// What lasts: saved work, records, profiles and downloads.
    pub state: PathBuf,
    /// The same folder, unless its path is too long. `XDG_RUNTIME_DIR` has no say: MCP clients do not pass it on.
    pub sockets: PathBuf,
    /// Where release 0.3 kept its files, if that is another folder.
    pub earlier: Option<PathBuf>,
}

impl Folders {
    /// By this process's variables.
    pub fn of_user() -> Self {
        let own_in = |base: PathBuf| base.join(format!("ego-native-{}", user_label()));
        let chosen = std::env::var_os("EGO_NATIVE_HOME").filter(|value| !value.is_empty());
        let chosen = chosen.and_then(|path| std::path::absolute(path).ok());
        // macOS and Windows have no folder for state, and `ego-native` there is the config's or the cache's.
        let usual = || {
            let own = dirs::state_dir().map(|state| state.join("ego-native"));
            own.or_else(|| Some(dirs::data_local_dir()?.join("ego-native-state")))
        };
        let Some(state) = usual().filter(|_| chosen.is_none()) else {
            let state = own_in(chosen.unwrap_or_else(std::env::temp_dir));
            return Self { sockets: state.clone(), state, earlier: None };
        };
        if cfg!(windows) {
            return Self { sockets: state.clone(), state, earlier: None };
        }
        let sockets = if state.as_os_str().len() <= LONGEST_SOCKET_FOLDER {
            state.clone()
        } else {
            own_in("/tmp".into()).with_added_extension(digest_of(&state))
        };
        Self { state, sockets, earlier: Some(own_in(std::env::temp_dir())) }
    }

    pub fn downloads(&self) -> PathBuf {
        self.state.join("downloads")
    }
}

/// A short name for a path, which stays the same in every release.
pub fn digest_of(path: &Path) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(path.as_os_str().as_encoded_bytes());
    format!("{:016x}", hasher.finish())
}

/// Where the standbys of the keeper `name` would listen.
pub fn standby_sockets(name: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Folders::of_user().sockets;
    let extensions = STANDBY_EXTENSIONS.into_iter().filter(|_| !name.contains('/'));
    extensions.map(move |extension| folder.join(format!("{name}.{extension}")))
}
