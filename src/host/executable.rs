//! Finds the browser to launch.

use std::path::{Path, PathBuf};

use ego_launcher::paths::locate;

use crate::error::{Code, Result};

const COMMANDS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
    "brave-browser",
    "brave",
];
const APPLICATIONS: &[&str] = &["Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"];
/// A larger file is a browser, and not a script that starts one.
const LARGEST_WRAPPER: u64 = 16 << 10;
const REMEDY: &str = "Install one (Debian: `apt install chromium`; macOS: `brew install --cask google-chrome`), \
                      or set EGO_NATIVE_CHROMIUM to its path.";

pub fn find_browser(executable: Option<&str>) -> Result<PathBuf> {
    let variable = std::env::var("EGO_NATIVE_CHROMIUM").ok().filter(|name| !name.is_empty());
    let missing = |what: String| Code::BrowserUnavailable.error(format!("{what}. {REMEDY}"));
    match executable.or(variable.as_deref()) {
        Some(name) => locate(name).ok_or_else(|| missing(format!("no browser was found at {name}"))),
        None => usual_browsers()
            .min_by_key(|path| is_snap(path))
            .ok_or_else(|| missing("no browser was found".into())),
    }
}

fn usual_browsers() -> impl Iterator<Item = PathBuf> {
    let folders =
        [Some(PathBuf::from("/Applications")), dirs::home_dir().map(|home| home.join("Applications"))];
    let bundles = folders.into_iter().flatten().filter(|_| cfg!(target_os = "macos")).flat_map(|folder| {
        APPLICATIONS.iter().map(move |name| folder.join(format!("{name}.app/Contents/MacOS/{name}")))
    });
    COMMANDS.iter().filter_map(|name| locate(name)).chain(bundles.filter(|path| path.is_file()))
}

/// A snap has a temp folder of its own, and cannot see ours. Ubuntu's `chromium-browser` is a script that starts one.
pub fn is_snap(executable: &Path) -> bool {
    let is_small = executable.metadata().is_ok_and(|file| file.len() <= LARGEST_WRAPPER);
    executable.canonicalize().is_ok_and(|real| real.ends_with("snap") || real.starts_with("/snap"))
        || is_small && std::fs::read_to_string(executable).is_ok_and(|script| script.contains("/snap/bin/"))
}

/// The folder for a browser's scratch files, which both it and we can see.
pub fn scratch_parent(executable: &Path) -> PathBuf {
    let shared =
        dirs::home_dir().filter(|_| is_snap(executable)).map(|home| home.join("snap/chromium/common"));
    shared.filter(|folder| std::fs::create_dir_all(folder).is_ok()).unwrap_or_else(std::env::temp_dir)
}
