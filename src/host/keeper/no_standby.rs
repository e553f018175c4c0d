//! Only Linux can tell whether a standby has the rights of its caller, so other systems keep none.

use std::path::Path;

pub struct Standbys;

#[allow(clippy::unused_self, clippy::unused_async, reason = "the signatures are those of Linux")]
impl Standbys {
    pub fn new(_command: Vec<String>, _keeper_socket: &Path) -> Self {
        Self
    }

    pub async fn keep_ready(&self) {}

    pub fn note_client(&self, _process: u32) {}
}
