//! Where programs, and the keepers' sockets, are.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Of the standbys' sockets: the one that is always there, and the spares for a burst of scripts.
pub const STANDBY_EXTENSIONS: [&str; 5] = ["next", "next1", "next2", "next3", "next4"];

/// The program that a shell would run for `name`.
pub fn locate(name: &str) -> Option<PathBuf> {
    let runs = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if name.contains('/') {
        return Some(Path::new(name).into()).filter(runs);
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(runs)
}

pub fn keepers_folder(base: &Path) -> PathBuf {
    base.join(format!("ego-native-{}", rustix::process::geteuid().as_raw()))
}

/// The folder that holds the keepers' own one. `XDG_RUNTIME_DIR` has no say: MCP clients do not pass it on.
pub fn keepers_base() -> PathBuf {
    std::env::var_os("EGO_NATIVE_HOME")
        .filter(|value| !value.is_empty())
        .map_or_else(std::env::temp_dir, PathBuf::from)
}

/// Where the standbys of the keeper `name` would listen.
pub fn standby_sockets(name: &str) -> impl Iterator<Item = PathBuf> {
    let folder = keepers_folder(&keepers_base());
    let extensions = STANDBY_EXTENSIONS.into_iter().filter(|_| !name.contains('/'));
    extensions.map(move |extension| folder.join(format!("{name}.{extension}")))
}
