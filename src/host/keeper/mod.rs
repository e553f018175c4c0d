//! A detached process that holds a browser between scripts, and its clients' side.

mod attach;
mod ending;
mod home;
mod migration;
mod resume;
mod server;
#[cfg_attr(not(target_os = "linux"), path = "no_standby.rs")]
mod standby;
mod store;
mod upkeep;

use ego_launcher::paths::Folders;
use serde::{Deserialize, Serialize};

pub(super) use self::attach::{attach, resume};
pub(super) use self::ending::{forget, stop};
pub use self::server::run;
pub(super) use self::store::Store;
use super::process::LaunchOptions;
use super::record::files::RecordFiles;
use crate::error::Result;
use crate::transport::Remote;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Ends a keeper. It is the same frame in every version, so that any command can stop any keeper.
const STOP: &[u8] = b"stop";
/// Ends a keeper that nobody needs just now, for one of another version. Any other answers with the reason.
const RETIRE: &[u8] = b"retire";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachOptions {
    pub folders: Folders,
    pub name: String,
    pub launch: LaunchOptions,
    /// A running browser to hold, in place of a launched one.
    pub remote: Option<Remote>,
    pub timeout_ms: u64,
    pub idle_ms: u64,
    /// The program that calls [`run`]. Empty: never start a keeper.
    pub command: Vec<String>,
    /// Whether an idle keeper of another version has to give way.
    #[serde(default)]
    pub replaces: bool,
    /// The command that starts a standby, less the path of its socket. Empty: keep none.
    #[serde(default)]
    pub standby: Vec<String>,
}

impl AttachOptions {
    /// The launch options that clients compare, and messages may show.
    fn public_launch(&self) -> LaunchOptions {
        LaunchOptions { proxy_credentials: None, ..self.launch.clone() }
    }
}

/// The line that a keeper sends first. Every version can read it.
#[derive(Debug, Serialize, Deserialize)]
struct Greeting {
    version: String,
    #[serde(default)]
    launch: serde_json::Value,
}

pub fn record_files(name: &str) -> Result<RecordFiles> {
    Ok(RecordFiles::beside(&home::Home::open(&Folders::of_user(), name)?.saved))
}

/// In words, those that the next keeper will have.
pub fn saved_guards(name: &str) -> Result<Vec<String>> {
    Ok(match store::read(&home::Home::open(&Folders::of_user(), name)?.saved)? {
        store::Found::Work(saved) => saved.launch.options.guards.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    })
}
