//! A detached process that holds a browser between scripts, and its clients' side.

mod attach;
mod home;
mod server;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(super) use self::attach::{attach, stop};
pub use self::server::run;
use super::process::LaunchOptions;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Ends a keeper. It is the same frame in every version, so that any command can stop any keeper.
const STOP: &[u8] = b"stop";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachOptions {
    /// The folder under which the keepers' own one is.
    pub base: PathBuf,
    pub name: String,
    pub launch: LaunchOptions,
    pub timeout_ms: u64,
    pub idle_ms: u64,
    /// The program that calls [`run`] with its last argument. Empty: never start a keeper.
    pub command: Vec<String>,
}

/// The line that a keeper sends first. Every version can read it.
#[derive(Debug, Serialize, Deserialize)]
struct Greeting {
    version: String,
    #[serde(default)]
    launch: serde_json::Value,
}
