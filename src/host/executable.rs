//! Finds the browser to launch.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::{Code, Result};

const USUAL: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    #[cfg(target_os = "macos")]
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    #[cfg(target_os = "macos")]
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const REMEDY: &str = "Install one (Debian: `apt install chromium`; macOS: `brew install --cask google-chrome`), \
                      or set EGO_NATIVE_CHROMIUM to its path.";

pub fn find_browser(executable: Option<&str>) -> Result<PathBuf> {
    let variable = std::env::var("EGO_NATIVE_CHROMIUM").ok().filter(|name| !name.is_empty());
    let missing = |what: String| Code::BrowserUnavailable.error(format!("{what}. {REMEDY}"));
    match executable.or(variable.as_deref()) {
        Some(name) => locate(name).ok_or_else(|| missing(format!("no browser was found at {name}"))),
        None => {
            USUAL.iter().find_map(|name| locate(name)).ok_or_else(|| missing("no browser was found".into()))
        }
    }
}

fn locate(name: &str) -> Option<PathBuf> {
    let runs = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if name.contains('/') {
        return Some(Path::new(name).into()).filter(runs);
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(runs)
}
