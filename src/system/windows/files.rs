//! Private folders, locks, and what tells one file from another.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
pub use std::os::windows::fs::symlink_dir as link_to_folder;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, PathBuf, Prefix};

use percent_encoding::percent_decode_str;
use winapi_util::file::{Information, information};
use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    CreateDirectoryW, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, LOCKFILE_EXCLUSIVE_LOCK,
    LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::security::{Access, UserOnly};
use super::{check, wide};

pub const PRIVATE_MEANS: &str = "a real folder that only you have rights to, as ego-native makes one on NTFS";
/// Added to a refusal of our own files, where users would not expect what `is_unknowable` covers.
pub const ALSO_CLOSED: &str = ". So is a path without a drive letter, such as a share's, which could lead to them. Copy the file to a drive";
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
const NUMBERED_DEVICES: [&str; 2] = ["COM", "LPT"];

/// With its parents. One that exists is left as it is.
pub fn create_private(folder: &Path) -> io::Result<()> {
    folder.parent().map(fs::create_dir_all).transpose()?;
    create_new_private(folder).or_else(|cause| if folder.is_dir() { Ok(()) } else { Err(cause) })
}

fn create_new_private(folder: &Path) -> io::Result<()> {
    // A parent in its canonical form lifts the limit on a path's length.
    let (parent, name) = folder.parent().zip(folder.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let (path, rights) = (wide(parent.canonicalize()?.join(name)), UserOnly::new()?);
    let attributes = rights.attributes();
    // SAFETY: the path ends in NUL, and the rights that the attributes point to outlive the call.
    check(unsafe { CreateDirectoryW(path.as_ptr(), &raw const attributes) })
}

pub fn create_temporary(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let made =
        tempfile::Builder::new().prefix(prefix).disable_cleanup(true).make_in(parent, create_new_private)?;
    Ok(made.path().into())
}

fn access_to_folder(path: &Path) -> Option<Access> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_dir).and_then(|_| Access::to(path).ok())
}

pub fn is_own_folder(path: &Path) -> bool {
    access_to_folder(path).is_some_and(|access| access.is_ours)
}

pub fn is_private(folder: &Path) -> bool {
    access_to_folder(folder).is_some_and(|access| access.is_ours && !access.admits_others)
}

/// For a file in a private folder, whose rights it inherits. One that is only appended to could not be locked.
pub fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true);
    options
}

/// What to lock, to lock a folder.
pub fn open_lock_of(folder: &Path) -> io::Result<File> {
    private_options().append(true).create(true).open(folder.join("lock"))
}

/// The lock keeps nobody from reading or writing, since it is on one byte far beyond the end. It goes when the file is
/// closed or its process dies.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    let flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: the handle is open and not overlapped, so `place` is not used after the call.
    check(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut place) }).map_err(|cause| {
        let is_taken = cause.raw_os_error() == Some(ERROR_LOCK_VIOLATION.cast_signed());
        if is_taken { TryLockError::WouldBlock } else { TryLockError::Error(cause) }
    })
}

/// Equal for every name of one file.
pub type Identity = (u64, u64);

/// This works for a folder too, and for a file that another process keeps to itself.
fn open_to_inspect(path: &Path) -> Option<File> {
    File::options().access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()
}

pub fn identity_of(file: &File) -> Option<Identity> {
    information(file).ok().map(|file| (file.volume_serial_number(), file.file_index()))
}

pub fn identity_at(path: impl AsRef<Path>) -> Option<Identity> {
    identity_of(&open_to_inspect(path.as_ref())?)
}

pub fn has_other_names(path: &Path) -> bool {
    let found = open_to_inspect(path).and_then(|file| information(&file).ok());
    found.as_ref().map(Information::number_of_links) > Some(1)
}

/// When it came here, which an archive cannot set.
pub fn arrival_of(file: &fs::Metadata) -> u64 {
    file.creation_time()
}

/// Whether the browser could find another file at `path` than we do. A share may be this machine's own drive.
pub fn is_unknowable(path: &Path) -> bool {
    let is_drive = |part| matches!(part, Component::Prefix(start) if matches!(start.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)));
    !(path.is_absolute() && path.components().next().is_some_and(is_drive))
}

/// `rest` is what follows `file:` in a URL, up to its query. What names no drive is a share.
pub fn path_in_url(rest: &str) -> PathBuf {
    let rest = rest.strip_prefix("//localhost/").unwrap_or(rest).trim_start_matches('/');
    // A browser might read other bytes in the system's code page.
    let Ok(path) = percent_decode_str(rest).decode_utf8() else { return format!(r"\\{rest}").into() };
    let path = path.replace('/', r"\");
    match path.split_once([':', '|']) {
        Some((drive, within)) if drive.len() == 1 => {
            format!(r"{drive}:\{}", within.trim_start_matches('\\')).into()
        }
        _ => format!(r"\\{path}").into(),
    }
}

/// For a name that has no sign that any system forbids. Windows drops its last dots, and takes some for devices.
#[allow(clippy::needless_pass_by_value, reason = "as on other systems")]
pub fn usable_name(name: String) -> String {
    let name = name.trim_end_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_number = |rest: &str| rest.chars().count() == 1 && rest.chars().all(char::is_numeric);
    let is_device = DEVICES.contains(&&*stem)
        || NUMBERED_DEVICES.iter().any(|device| stem.strip_prefix(device).is_some_and(is_number));
    if is_device || name.is_empty() { format!("_{name}") } else { name.into() }
}
