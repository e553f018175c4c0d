//! What the hub knows of a tab's requests and downloads.

pub mod activity;
mod clock;
pub mod downloads;
pub mod handover;
pub mod history;
mod hot_reload;
pub mod interception;
pub mod routes;
pub mod settling;

use serde_json::json;

use super::cdp::Command;

const LARGEST_BODY: usize = 128 << 20;

pub fn enable() -> Command {
    Command::new(
        "Network.enable",
        json!({ "maxResourceBufferSize": LARGEST_BODY, "maxTotalBufferSize": 2 * LARGEST_BODY }),
    )
}
