//! The file in which a keeper saves its work for the next one.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use std::sync::OnceLock;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::host::guard::mask::SharedMask;
use crate::host::process::LaunchOptions;
use crate::host::record::files::RecordFiles;
use crate::host::scratch::has_expired;
use crate::host::space::saved::SavedWork;
use crate::transport::Remote;

const FORMAT_VERSION: u64 = 1;
const EXTENSION: &str = "saved";

/// How the browser was started or reached, without any secret.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedLaunch {
    pub options: LaunchOptions,
    /// Only one that needs no token.
    pub remote: Option<Remote>,
    pub needs_proxy_password: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    version: u64,
    pub launch: SavedLaunch,
    /// What ended the keeper. One that was killed could not say.
    pub ending: Option<String>,
    pub work: SavedWork,
}

pub struct Store {
    path: PathBuf,
    launch: SavedLaunch,
    written: Mutex<Option<SavedWork>>,
    /// A site may keep a secret in a URL, a cookie or its storage.
    mask: OnceLock<SharedMask>,
    turn: tokio::sync::Mutex<()>,
}

pub fn path_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}

/// Removes the saved work that no keeper has touched for too long, and what was set aside.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_saved_work = entry.file_name().to_string_lossy().split('.').nth(1) == Some(EXTENSION);
        if is_saved_work && entry.metadata().is_ok_and(|file| has_expired(&file)) {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// Also removes what was set aside. Returns whether there was saved work.
pub fn forget(path: &Path) -> bool {
    RecordFiles::beside(path).forget();
    for suffix in ["damaged", "other", "draft"] {
        _ = fs::remove_file(path.with_added_extension(suffix));
    }
    fs::remove_file(path).is_ok()
}

/// Returns where it now is.
pub fn set_aside(path: &Path, suffix: &str) -> Result<PathBuf> {
    let aside = path.with_added_extension(suffix);
    fs::rename(path, &aside)
        .map(|()| aside)
        .map_err(|cause| Error::io(format!("cannot move {}", path.display()), cause))
}

pub enum Found {
    Nothing,
    Damaged(String),
    Work(Box<Saved>),
}

pub fn read(path: &Path) -> Result<Found> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let text = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Found::Nothing),
        read => read.map_err(|cause| Error::io(format!("cannot read {}", path.display()), cause))?,
    };
    if let Ok(Versioned { version }) = serde_json::from_slice(&text)
        && version > FORMAT_VERSION
    {
        return Err(Code::BrowserUnavailable.error(format!(
            "{} was saved by a later ego-native, in format {version}. Use that one, or forget the work with `ego-native stop`",
            path.display()
        )));
    }
    // The parser's own message could quote a cookie.
    let damaged =
        |cause: serde_json::Error| Found::Damaged(format!("it is damaged at column {}", cause.column()));
    Ok(serde_json::from_slice(&text).map_or_else(damaged, Found::Work))
}

impl Store {
    pub fn new(path: PathBuf, launch: SavedLaunch) -> Self {
        Self {
            path,
            launch,
            written: Mutex::default(),
            mask: OnceLock::new(),
            turn: tokio::sync::Mutex::default(),
        }
    }

    pub fn record_files(&self) -> RecordFiles {
        RecordFiles::beside(&self.path)
    }

    /// Held from reading the work to writing it, so that an older state cannot overwrite a newer one.
    pub async fn turn(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.turn.lock().await
    }

    pub fn differs_from(&self, work: &SavedWork) -> bool {
        self.written.lock().as_ref() != Some(work)
    }

    pub fn highest_ref(&self) -> i64 {
        self.written.lock().as_ref().map_or(0, |work| work.highest_ref)
    }

    pub fn write(&self, work: SavedWork, mask: &SharedMask) -> Result<()> {
        self.mask.get_or_init(|| mask.clone());
        self.write_file(work.clone(), None)?;
        *self.written.lock() = Some(work);
        Ok(())
    }

    /// Writes the last work again, with what ended the keeper. A profile that was closed in order has its own logins.
    pub fn close(&self, ending: String, is_profile_complete: bool) -> Result<()> {
        let Some(mut work) = self.written.lock().clone() else { return Ok(()) };
        if is_profile_complete {
            work.logins = work.logins.session_cookies_only();
        }
        self.write_file(work, Some(ending))
    }

    fn write_file(&self, work: SavedWork, ending: Option<String>) -> Result<()> {
        let work = if self.launch.options.connection.is_some() { work.without_persons_data() } else { work };
        let saved = Saved { version: FORMAT_VERSION, launch: self.launch.clone(), ending, work };
        let draft = self.path.with_added_extension("draft");
        let write = || {
            let text = serde_json::to_vec(&saved)?;
            let text = self.mask.get().map_or(Cow::from(&text), |mask| mask.read().apply_secrets(&text));
            let mut options = fs::OpenOptions::new();
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.write(true).create(true).truncate(true).open(&draft)?.write_all(&text)?;
            fs::rename(&draft, &self.path)
        };
        write().map_err(|cause| Error::io(format!("cannot save the work in {}", self.path.display()), cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/host/keeper/format-1.json");
        let Found::Work(saved) = read(&path).unwrap() else { panic!("it did not open") };
        let stored: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert_eq!(serde_json::json!(saved), stored);
    }

    #[test]
    fn a_damaged_file_is_not_quoted_and_a_later_format_is_not_touched() {
        let folder = tempfile::tempdir().unwrap();
        let path = path_in(folder.path(), "default");
        fs::write(&path, r#"{"version":1,"launch":"secret"}"#).unwrap();
        assert!(matches!(read(&path), Ok(Found::Damaged(problem)) if !problem.contains("secret")));
        fs::write(&path, r#"{"version":2}"#).unwrap();
        assert!(read(&path).err().unwrap().to_string().contains("format 2"));
    }
}
