//! What snapshots keep for a tab from one to the next.

use std::sync::Arc;

use parking_lot::Mutex;

use super::changes::Baselines;
use super::frame_reader::World;

#[derive(Default)]
pub struct TabMemory {
    /// Our in-page code in the top document, once a snapshot has reached it.
    pub(super) world: Option<World>,
    /// Used off the thread that serves clients, and so under a lock of their own.
    pub(super) baselines: Arc<Mutex<Baselines>>,
}

impl TabMemory {
    pub fn forget_world(&mut self) {
        self.world = None;
    }
}
