//! A browser's temporary folder, which a later launch sweeps away if its owner was killed.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};

const PREFIX: &str = "ego-native-";
/// Made once the folder is locked, so that a sweep cannot take one that is being set up.
const MARKER: &str = "sweep-when-unlocked";

pub struct Scratch {
    pub path: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn create(temp: &Path) -> Result<Self> {
        let create = || -> std::io::Result<Self> {
            let private = fs::Permissions::from_mode(0o700);
            let path = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(temp)?.keep();
            let lock = File::open(&path)?;
            lock.lock()?;
            File::create(path.join(MARKER))?;
            Ok(Self { path, _lock: lock })
        };
        let scratch =
            create().map_err(|cause| Error::io(format!("cannot make a folder in {}", temp.display()), cause));
        sweep(temp);
        scratch
    }

    pub async fn remove(self) {
        _ = tokio::task::spawn_blocking(move || remove(&self.path)).await;
    }
}

/// The browser's helpers may write for a moment after it has ended.
fn remove(path: &Path) {
    for _ in 0..50 {
        if fs::remove_dir_all(path).is_ok() || !path.exists() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn sweep(temp: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(temp).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
            && path.join(MARKER).exists()
            && File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            _ = fs::remove_dir_all(&path);
        }
    }
}
