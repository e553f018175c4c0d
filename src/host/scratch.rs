//! A browser's temporary folder, which a later launch sweeps away if its owner was killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::system::files;

const PREFIX: &str = "ego-native-";
/// Made once the folder is locked, so that a sweep cannot take one that is being set up.
const MARKER: &str = "sweep-when-unlocked";
/// The folders of the files that scripts made without naming a path. Six random characters follow.
const OUTPUT_PREFIXES: [&str; 3] = ["ego-har-", "ego-pdf-", "ego-screenshot-"];
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);

pub struct Scratch {
    pub path: PathBuf,
    lock: File,
}

impl Scratch {
    pub fn create(temp: &Path) -> Result<Self> {
        let create = || -> std::io::Result<Self> {
            let path = files::create_temporary(temp, PREFIX)?;
            let lock = files::open_lock_of(&path)?;
            files::try_lock(&lock)?;
            File::create(path.join(MARKER))?;
            Ok(Self { path, lock })
        };
        let scratch =
            create().map_err(|cause| Error::io(format!("cannot make a folder in {}", temp.display()), cause));
        sweep(temp);
        sweep_outputs(&std::env::temp_dir());
        scratch
    }

    pub async fn remove(self) {
        // Windows may not remove a folder in which a file is open.
        drop(self.lock);
        _ = tokio::task::spawn_blocking(move || remove(&self.path)).await;
    }
}

/// The browser's helpers may write for a moment after it has ended.
pub fn remove(path: &Path) -> std::io::Result<()> {
    for _ in 0..50 {
        if fs::remove_dir_all(path).is_ok() || !path.exists() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    fs::remove_dir_all(path)
}

fn has_expired(file: &fs::Metadata) -> bool {
    file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
}

fn own_folders(temp: &Path, is_ours: fn(&str) -> bool) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let entries = fs::read_dir(temp).into_iter().flatten().flatten();
    entries
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_ours))
        .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
        .filter(|(path, _)| files::is_own_folder(path))
}

fn sweep(temp: &Path) {
    for (path, _) in own_folders(temp, |name| name.starts_with(PREFIX)) {
        if path.join(MARKER).exists()
            && files::open_lock_of(&path).is_ok_and(|lock| files::try_lock(&lock).is_ok())
        {
            _ = remove(&path);
        }
    }
}

fn sweep_outputs(temp: &Path) {
    let is_output = |name: &str| {
        OUTPUT_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix)).any(|random| random.len() == 6)
    };
    // A person's own folder of such a name would not be private.
    for (path, _) in
        own_folders(temp, is_output).filter(|(path, found)| has_expired(found) && files::is_private(path))
    {
        _ = fs::remove_dir_all(&path);
    }
}
