//! The file in which a keeper saves its work for the next one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::host::process::LaunchOptions;
use crate::host::record::files::RecordFiles;
use crate::host::space::saved::SavedWork;
use crate::system::files;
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
    /// The next keeper then takes only the guards from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stopped: bool,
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
    turn: tokio::sync::Mutex<()>,
}

pub fn path_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}

impl Saved {
    /// Closes the tabs and drops the options. The logins stay, and so does which browser they belong to.
    pub fn stop(&mut self, drops_guards: bool) {
        let LaunchOptions { profile, connection, guards, .. } = std::mem::take(&mut self.launch).options;
        let guards = if drops_guards { Vec::new() } else { guards };
        self.launch.options = LaunchOptions { profile, connection, guards, ..LaunchOptions::default() };
        self.launch.is_stopped = true;
        self.work.close_tabs();
    }
}

pub fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// The saved work, its records, and what was set aside.
fn files_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let own = path.as_os_str().as_encoded_bytes();
    entries.map(|entry| entry.path()).filter(move |file| file.as_os_str().as_encoded_bytes().starts_with(own))
}

pub fn forget(path: &Path) -> io::Result<()> {
    files_of(path).try_for_each(|file| remove(&file))
}

/// Returns where it now is. Nothing that was set aside before is replaced.
pub fn set_aside(path: &Path, suffix: &str) -> Result<PathBuf> {
    let mut aside = path.with_added_extension(suffix);
    for number in 2.. {
        if !aside.exists() {
            break;
        }
        aside = path.with_added_extension(format!("{suffix}{number}"));
    }
    fs::rename(path, &aside)
        .map(|()| aside)
        .map_err(|cause| Error::io(format!("cannot move {}", path.display()), cause))
}

/// Puts back the work that was set aside while another browser was in use.
pub fn bring_back(path: &Path, is_wanted: impl Fn(&SavedLaunch) -> bool) -> Result<Option<Box<Saved>>> {
    let is_other =
        |file: &PathBuf| file.extension().is_some_and(|suffix| suffix.to_string_lossy().starts_with("other"));
    for file in files_of(path).filter(is_other) {
        if let Ok(Found::Work(saved)) = read(&file)
            && is_wanted(&saved.launch)
        {
            fs::rename(&file, path)
                .map_err(|cause| Error::io(format!("cannot move {}", file.display()), cause))?;
            return Ok(Some(saved));
        }
    }
    Ok(None)
}

/// For a keeper that is not running. Work that cannot be read is left as it is.
pub fn amend(path: &Path, change: impl FnOnce(&mut Saved)) -> Result<()> {
    let Ok(Found::Work(mut saved)) = read(path) else { return Ok(()) };
    change(&mut saved);
    write(path, &saved)
}

fn write(path: &Path, saved: &Saved) -> Result<()> {
    let draft = path.with_added_extension("draft");
    let write = || {
        files::private_options()
            .write(true)
            .create(true)
            .truncate(true)
            .open(&draft)?
            .write_all(&serde_json::to_vec(saved)?)?;
        fs::rename(&draft, path)
    };
    write().map_err(|cause| Error::io(format!("cannot save the work in {}", path.display()), cause))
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
            "{} was saved by a later ego-native, in format {version}. Use that one, or erase the work with `ego-native forget`",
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
        Self { path, launch, written: Mutex::default(), turn: tokio::sync::Mutex::default() }
    }

    pub fn record_files(&self) -> RecordFiles {
        RecordFiles::beside(&self.path)
    }

    /// Held from reading the work to writing it, so that an older state cannot overwrite a newer one.
    pub async fn turn(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.turn.lock().await
    }

    pub fn differs_from(&self, work: &SavedWork) -> bool {
        self.written.lock().as_ref() != Some(work) || !self.path.exists()
    }

    pub fn highest_ref(&self) -> i64 {
        self.written.lock().as_ref().map_or(0, |work| work.highest_ref)
    }

    pub fn write(&self, work: SavedWork) -> Result<()> {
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
        write(&self.path, &Saved { version: FORMAT_VERSION, launch: self.launch.clone(), ending, work })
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
