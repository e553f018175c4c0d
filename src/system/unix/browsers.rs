//! Where browsers are installed, and what they must be told here.

use std::path::{Path, PathBuf};

use ego_launcher::paths::locate;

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
/// The names of the browsers that Playwright, Puppeteer and agent-browser download, the fullest first.
pub const DOWNLOADED: &[&str] =
    &["chrome", "Google Chrome for Testing", "Chromium", "chrome-headless-shell", "headless_shell"];
/// By the package manager that a system has. Ubuntu's own Chromium is a snap, which runs in no container.
const INSTALL_COMMANDS: &[(&str, &str)] = &[
    ("brew", "brew install --cask google-chrome"),
    ("apt", "apt install chromium"),
    ("dnf", "dnf install chromium"),
    ("pacman", "pacman -S chromium"),
    ("zypper", "zypper install chromium"),
];

pub fn usual() -> impl Iterator<Item = PathBuf> {
    let folders =
        [Some(PathBuf::from("/Applications")), dirs::home_dir().map(|home| home.join("Applications"))];
    let bundles = folders.into_iter().flatten().filter(|_| cfg!(target_os = "macos")).flat_map(|folder| {
        APPLICATIONS.iter().map(move |name| folder.join(format!("{name}.app/Contents/MacOS/{name}")))
    });
    COMMANDS.iter().filter_map(|name| locate(name)).chain(bundles.filter(|path| path.is_file()))
}

pub fn how_to_install() -> String {
    let is_ubuntu = std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|line| line == "ID=ubuntu"));
    let is_here = |manager: &str| match manager {
        "brew" => cfg!(target_os = "macos"),
        _ => !is_ubuntu && Path::new("/usr/bin").join(manager).exists(),
    };
    let command = INSTALL_COMMANDS.iter().find(|(manager, _)| is_here(manager));
    let other = command.map(|(_, command)| format!(" or `{command}`")).unwrap_or_default();
    format!("Install one with `ego-native install`{other}")
}

pub fn flags() -> &'static [&'static str] {
    if super::user() == 0 { &["--no-sandbox"] } else { &[] }
}
