//! A detached process that holds a browser between scripts, and its clients' side.

mod attach;
mod home;
mod resume;
mod server;
#[cfg_attr(not(target_os = "linux"), path = "no_standby.rs")]
mod standby;
mod store;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(super) use self::attach::{attach, resume, stop};
pub use self::server::run;
pub(super) use self::store::Store;
use super::process::LaunchOptions;
use crate::transport::Remote;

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
    /// A running browser to hold, in place of a launched one.
    pub remote: Option<Remote>,
    pub timeout_ms: u64,
    pub idle_ms: u64,
    /// The program that calls [`run`]. Empty: never start a keeper.
    pub command: Vec<String>,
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
