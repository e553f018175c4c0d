//! Where browsers are installed, and what they must be told here.

use std::path::PathBuf;

use ego_launcher::paths::locate;

/// Each is installed for one user or for all, under one of `ROOTS`.
const APPLICATIONS: [&str; 4] = [
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
];
const ROOTS: [&str; 3] = ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"];
const COMMANDS: [&str; 4] = ["chromium", "chrome", "msedge", "brave"];
/// The names of the browsers that Playwright, Puppeteer and agent-browser download, the fullest first.
pub const DOWNLOADED: &[&str] = &["chrome.exe", "chrome-headless-shell.exe", "headless_shell.exe"];

pub fn usual() -> impl Iterator<Item = PathBuf> {
    let installed = APPLICATIONS.into_iter().flat_map(|path| roots().map(move |root| root.join(path)));
    installed.filter(|path| path.is_file()).chain(COMMANDS.into_iter().filter_map(locate))
}

/// MCP clients pass on few variables, so the usual folders are tried without them too.
fn roots() -> impl Iterator<Item = PathBuf> {
    let drive = std::env::var("SystemDrive").unwrap_or_else(|_| "C:".into());
    let usual = ["Program Files", "Program Files (x86)"].map(|name| format!(r"{drive}\{name}").into());
    ROOTS.into_iter().filter_map(std::env::var_os).chain(usual).map(PathBuf::from)
}

pub fn how_to_install() -> String {
    "Install Chrome or Edge".into()
}

/// Without these, the browser may start itself anew, and that process would not have our pipes.
pub fn flags() -> &'static [&'static str] {
    &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]
}
