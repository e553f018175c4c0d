//! Where programs, and the keepers' sockets, are.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub const STANDBY_EXTENSION: &str = "next";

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

/// Where the standby of the keeper `name` would listen, by the same variables as a script's process uses.
pub fn standby_socket(name: &str) -> Option<PathBuf> {
    let set = ["EGO_NATIVE_HOME", "XDG_RUNTIME_DIR"]
        .into_iter()
        .find_map(|name| std::env::var_os(name).filter(|value| !value.is_empty()));
    let folder = keepers_folder(&set.map_or_else(std::env::temp_dir, PathBuf::from));
    (!name.contains('/')).then(|| folder.join(format!("{name}.{STANDBY_EXTENSION}")))
}
