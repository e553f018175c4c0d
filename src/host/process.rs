//! A launched browser's process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::task::JoinHandle;

use super::guard::policy::Guard;
use super::profile;
use super::proxy::Credentials;
use crate::error::{Code, Result};
use crate::system::browsers;
use crate::system::channel::Stream;
use crate::system::children::Family;

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--window-size=1280,800",
    "--no-first-run",
    "--hide-crash-restore-bubble",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-back-forward-cache",
    "--disable-search-engine-choice-screen",
    "--password-store=basic",
    "--use-mock-keychain",
];
const DISABLE_FEATURES: &str = "--disable-features=";
const DISABLED_FEATURES: &[&str] = &[
    "Translate",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    // On macOS, a browser that is killed would leave a copy of its app behind.
    "MacAppCodeSignClone",
    // The address bar's list would get a renderer of its own at start.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    // Each navigation would make a new frame host, also within a site.
    "RenderDocument",
    // Requests that no page asked for.
    "AimEnabled",
    "AutofillServerCommunication",
    "LensOverlay",
    "NetworkTimeServiceQuerying",
    "PreconnectToSearch",
];
/// Their requests pass no interception.
const UNGUARDED_FEATURES: &str = "Reporting,NetworkErrorLogging,BackgroundFetch,FedCm";
/// Without these a headless browser has no mouse, and a screen that is smaller than its window.
const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--screen-info={1920x1080}",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];
const CACHE_CAP: &str = "--disk-cache-size=134217728";
const STDERR_KEPT: usize = 16 << 10;
const LONGEST_SOCKET_FOLDER: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LaunchOptions {
    pub executable: Option<String>,
    pub headless: Option<bool>,
    pub profile: Option<PathBuf>,
    pub args: Option<Vec<String>>,
    pub proxy: Option<String>,
    pub proxy_credentials: Option<Credentials>,
    pub ignore_https_errors: Option<bool>,
    pub history: Option<bool>,
    /// For a keeper that connects: tells its browser from others, without giving away the endpoint.
    pub connection: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
    /// A keeper's, for when the user names none.
    #[serde(skip)]
    pub own_profile: Option<PathBuf>,
}

impl LaunchOptions {
    /// The value of the last of the user's flags that has this name. It is empty for a switch.
    pub fn flag(&self, name: &str) -> Option<&str> {
        self.args.iter().flatten().rev().find_map(|flag| {
            let rest = flag.trim().trim_start_matches('-').strip_prefix(name)?;
            rest.strip_prefix('=').or(rest.is_empty().then_some(rest))
        })
    }

    /// Chromium opens the last folder that it is given, so one among the user's flags counts.
    pub fn profile_in_use(&self) -> Option<PathBuf> {
        let mut flags = self.args.iter().flatten().rev();
        let named = flags.find_map(|flag| flag.trim().trim_start_matches('-').strip_prefix("user-data-dir="));
        named.map(PathBuf::from).or_else(|| self.profile.clone())
    }
}

/// Chromium heeds only the last such flag, so ours and the user's become one. What the user enables stays on.
fn with_disabled_features(args: &[String]) -> Vec<String> {
    let named_by =
        |flag| args.iter().filter_map(move |arg| arg.strip_prefix(flag)).flat_map(|list| list.split(','));
    let is_enabled =
        |feature| named_by("--enable-features=").any(|named| named.split([':', '<']).next() == Some(feature));
    let ours = DISABLED_FEATURES.iter().copied().filter(|feature| !is_enabled(*feature));
    let disabled: Vec<_> = ours.chain(named_by(DISABLE_FEATURES)).collect();
    let others = args.iter().filter(|arg| !arg.starts_with(DISABLE_FEATURES)).cloned();
    [format!("{DISABLE_FEATURES}{}", disabled.join(","))].into_iter().chain(others).collect()
}

pub struct Process {
    family: Family,
    pub pid: Option<u32>,
    stderr: Arc<Mutex<Vec<u8>>>,
    draining: JoinHandle<()>,
}

impl Process {
    /// Returns our end of the browser's debugging pipe too. `gate` has the flags that replace those of a proxy.
    pub fn spawn(
        executable: &Path,
        options: &LaunchOptions,
        scratch: &Path,
        gate: Option<&[String]>,
    ) -> Result<(Self, Stream)> {
        let mut command = Command::new(executable);
        let named = options.profile_in_use();
        let profile =
            named.clone().or(options.own_profile.clone()).unwrap_or_else(|| scratch.join("profile"));
        if profile.as_os_str().is_empty() {
            return Err(Code::InvalidArgument.error("an empty --user-data-dir would open your own profile"));
        }
        let store =
            options.args.iter().flatten().rev().find_map(|flag| flag.strip_prefix("--password-store="));
        if named.is_none() {
            // The cache holds pages and their addresses, so it ends with the browser.
            command.arg(format!("--disk-cache-dir={}", scratch.join("cache").display())).arg(CACHE_CAP);
        } else if cfg!(target_os = "macos") || store.is_none_or(|store| store == "basic") {
            profile::check_can_open(&profile)?;
        }
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
        command.args(if options.headless == Some(false) { &[] } else { HEADLESS_FLAGS });
        if let Some(flags) = gate {
            command.args(flags);
        } else if let Some(proxy) = &options.proxy {
            command.arg(format!("--proxy-server={proxy}")).arg("--proxy-bypass-list=<-loopback>");
        }
        command.args(browsers::flags());
        let guarding =
            (!options.guards.is_empty()).then(|| format!("{DISABLE_FEATURES}{UNGUARDED_FEATURES}"));
        let args: Vec<_> = options.args.iter().flatten().cloned().chain(guarding).collect();
        command.args(with_disabled_features(&args));
        // Its own temp files then go with ours, as long as its socket's path stays short enough.
        if scratch.as_os_str().len() <= LONGEST_SOCKET_FOLDER {
            command.env("TMPDIR", scratch);
        }
        let failed = |what: String, cause| Code::BrowserUnavailable.error(format!("cannot {what}: {cause}"));
        // Chromium would fall back to the user's own profile without a word.
        std::fs::create_dir_all(&profile)
            .map_err(|cause| failed(format!("use the profile {}", profile.display()), cause))?;
        profile::prepare(&profile);
        Self::start(command).map_err(|cause| failed(format!("start {}", executable.display()), cause))
    }

    fn start(command: Command) -> io::Result<(Self, Stream)> {
        let (family, pipe, mut output) = Family::start(command)?;
        let stderr = Arc::<Mutex<Vec<u8>>>::default();
        let tail = stderr.clone();
        let draining = tokio::spawn(async move {
            let mut piece = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut piece).await {
                let mut tail = tail.lock();
                tail.extend_from_slice(&piece[..count]);
                let excess = tail.len().saturating_sub(STDERR_KEPT);
                tail.drain(..excess);
            }
        });
        Ok((Self { pid: family.pid, family, stderr, draining }, pipe))
    }

    /// From now on it is killed if this process dies. `pipe` is our end of its debugging pipe.
    pub fn tie_to_holder(&mut self, pipe: &Stream) -> io::Result<()> {
        self.family.tie_to_holder(pipe)
    }

    pub async fn exited(&mut self) {
        _ = self.family.wait().await;
    }

    /// Gives it `grace` to exit, ends it and its helpers, and says how it ended.
    pub async fn end(&mut self, grace: Duration) -> Option<std::process::ExitStatus> {
        let status = tokio::time::timeout(grace, self.family.wait()).await.ok().and_then(io::Result::ok);
        self.family.kill();
        _ = self.family.wait().await;
        status
    }

    /// Call after `end`.
    pub async fn last_words(&mut self) -> String {
        _ = tokio::time::timeout(Duration::from_millis(100), &mut self.draining).await;
        String::from_utf8_lossy(&self.stderr.lock()).trim().to_owned()
    }
}
