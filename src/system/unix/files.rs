//! Private folders, locks, and what tells one file from another.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::ffi::OsStringExt;
pub use std::os::unix::fs::symlink as link_to_folder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

pub const PRIVATE_MEANS: &str = "a real folder of mode 0700 that you own";
/// Added to a refusal of our own files, where users would not expect what `is_unknowable` covers.
pub const ALSO_CLOSED: &str = "";
/// As many as the kernel follows.
const MOST_LINKS: u8 = 40;

/// With its parents. One that exists is left as it is.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub fn create_temporary(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let private = fs::Permissions::from_mode(0o700);
    Ok(tempfile::Builder::new().prefix(prefix).permissions(private).tempdir_in(parent)?.keep())
}

pub fn is_own_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_dir() && found.uid() == super::user())
}

pub fn is_private(folder: &Path) -> bool {
    is_own_folder(folder) && fs::symlink_metadata(folder).is_ok_and(|found| found.mode() & 0o777 == 0o700)
}

/// For a file in a private folder.
pub fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

/// What to lock, to lock a folder.
pub fn open_lock_of(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// The lock keeps nobody from reading or writing. It goes when the file is closed or its process dies.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Equal for every name of one file.
pub type Identity = (u64, u64);

pub fn identity_of(file: &File) -> Option<Identity> {
    file.metadata().ok().map(|file| (file.dev(), file.ino()))
}

pub fn identity_at(path: impl AsRef<Path>) -> Option<Identity> {
    path.as_ref().metadata().ok().map(|file| (file.dev(), file.ino()))
}

pub fn has_other_names(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.nlink() > 1)
}

/// When it came here, which an archive cannot set.
pub fn arrival_of(file: &fs::Metadata) -> i64 {
    file.ctime()
}

/// Whether the browser could find another file at `path` than we do.
pub fn is_unknowable(path: &Path) -> bool {
    leads_through_a_process(path, &mut { MOST_LINKS })
}

/// `/proc/self` is another folder for the browser than for us, and has its open files and its variables.
fn leads_through_a_process(path: &Path, links_left: &mut u8) -> bool {
    path.ancestors().any(|part| {
        let is_of_process = |real: PathBuf| {
            real.parent() == Some("/proc".as_ref()) && real.join("environ").exists()
                || real == Path::new("/dev/fd")
        };
        if part.canonicalize().is_ok_and(is_of_process) {
            return true;
        }
        let Some(next) = part.read_link().ok().filter(|_| *links_left > 0) else { return false };
        *links_left -= 1;
        let folder = part.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        leads_through_a_process(&folder.join(next), links_left)
    })
}

/// `rest` is what follows `file:` in a URL, up to its query.
pub fn path_in_url(rest: &str) -> PathBuf {
    let path = rest.strip_prefix("//").map_or(rest, |rest| rest.split_once('/').unwrap_or_default().1);
    Path::new("/").join(OsString::from_vec(percent_decode_str(path).collect()))
}

/// For a name that has no sign that any system forbids.
pub fn usable_name(name: String) -> String {
    name
}
