//! Finds the browser to launch.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ego_launcher::paths::locate;
use walkdir::WalkDir;

use crate::error::{Code, Result};
use crate::system::{browsers, files};

/// A larger file is a browser, and not a script that starts one.
const LARGEST_WRAPPER: u64 = 16 << 10;
/// Where in the user's cache `ego-native install` puts a browser, once it is whole.
const INSTALLED: &str = "ego-native/browsers";
const DEEPEST_DOWNLOAD: usize = 7;

pub fn find_browser(executable: Option<&str>) -> Result<PathBuf> {
    let variable = std::env::var("EGO_NATIVE_CHROMIUM").ok().filter(|name| !name.is_empty());
    let missing = |what: String| {
        let remedy = browsers::how_to_install();
        Code::BrowserUnavailable.error(format!("{what}. {remedy}, or set EGO_NATIVE_CHROMIUM to its path."))
    };
    match executable.or(variable.as_deref()) {
        Some(name) => locate(name).ok_or_else(|| missing(format!("no browser was found at {name}"))),
        // On macOS, a headless copy of the person's own browser may get the links that they click.
        None => cfg!(target_os = "macos")
            .then(|| installed_browser().or_else(downloaded_browser))
            .flatten()
            .or_else(|| browsers::usual().find(|path| !is_snap(path)))
            .or_else(installed_browser)
            .or_else(|| browsers::usual().next())
            .or_else(downloaded_browser)
            .ok_or_else(|| missing("no browser was found".into())),
    }
}

fn installed_browser() -> Option<PathBuf> {
    newest_in(dirs::cache_dir().map(|cache| cache.join(INSTALLED)))
}

/// By another tool.
fn downloaded_browser() -> Option<PathBuf> {
    let named = ["PLAYWRIGHT_BROWSERS_PATH", "PUPPETEER_CACHE_DIR"]
        .map(|name| std::env::var_os(name).map(PathBuf::from));
    let in_home =
        [".cache/puppeteer", ".agent-browser/browsers"].map(|path| Some(dirs::home_dir()?.join(path)));
    let folders =
        named.into_iter().chain(in_home).chain([dirs::cache_dir().map(|cache| cache.join("ms-playwright"))]);
    newest_in(folders.flatten())
}

/// Of the fullest kind, the one that was downloaded last.
fn newest_in(folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    let entries =
        folders.into_iter().flat_map(|folder| WalkDir::new(folder).max_depth(DEEPEST_DOWNLOAD)).flatten();
    let ranked = entries.filter_map(|file| {
        let kind = browsers::DOWNLOADED.iter().position(|name| file.file_name() == *name)?;
        let changed = files::arrival_of(&file.metadata().ok()?);
        Some(((kind, Reverse(changed)), locate(file.path().to_str()?)?))
    });
    ranked.min().map(|(_, path)| path)
}

/// Ubuntu's `chromium-browser` is a script that starts a snap.
fn snap_name(executable: &Path) -> Option<String> {
    let real = executable.canonicalize().ok()?;
    if real.ends_with("snap") {
        return Some(executable.file_stem()?.to_str()?.into());
    }
    let script = || {
        let is_small = real.metadata().ok()?.len() <= LARGEST_WRAPPER;
        is_small.then(|| std::fs::read_to_string(&real).ok())?
    };
    let rest = match real.to_str()?.strip_prefix("/snap/") {
        Some(rest) => rest.to_owned(),
        None => script()?.split_once("/snap/bin/")?.1.to_owned(),
    };
    Some(rest.chars().take_while(|&sign| sign.is_ascii_alphanumeric() || sign == '-').collect())
}

/// A snap can use only its own folder, and cannot see our temp folder.
pub fn is_snap(executable: &Path) -> bool {
    snap_name(executable).is_some()
}

/// The folder for a browser's scratch files, which both it and we can see.
pub fn scratch_parent(executable: &Path) -> PathBuf {
    let shared =
        snap_name(executable).and_then(|name| Some(dirs::home_dir()?.join("snap").join(name).join("common")));
    shared.filter(|folder| std::fs::create_dir_all(folder).is_ok()).unwrap_or_else(std::env::temp_dir)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_snap_has_its_own_name() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, text: &str| {
            std::fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        };
        std::os::unix::fs::symlink(file("snap", ""), folder.path().join("brave")).unwrap();
        assert_eq!(snap_name(&folder.path().join("brave")).unwrap(), "brave");
        assert_eq!(snap_name(&file("wrapper", "exec /snap/bin/chromium \"$@\"")).unwrap(), "chromium");
        assert_eq!(snap_name(&file("plain", "exec /opt/chrome")), None);
    }
}
