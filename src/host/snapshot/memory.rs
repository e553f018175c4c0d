//! What snapshots keep for a tab from one to the next.

use std::sync::Arc;

use parking_lot::Mutex;

use super::frame_reader::World;
use super::look::LookMemory;
use super::tree::changes::Baselines;

#[derive(Default)]
pub struct TabMemory {
    /// Our in-page code in the top document, once a snapshot has reached it.
    pub(super) world: Option<World>,
    pub(super) has_been_read: bool,
    pub(super) untold_events: Vec<String>,
    /// The top document that was last asked, by when it began, and its toasts that no look has told of.
    pub(super) untold_toasts: (f64, Vec<String>),
    /// Where the last `read` has ended. Only the SDK reads it.
    pub bookmark: Option<String>,
    /// Used off the thread that serves clients, and so under a lock of their own.
    pub(super) baselines: Arc<Mutex<Baselines>>,
    pub(super) looks: Arc<Mutex<LookMemory>>,
}

impl TabMemory {
    /// Returns the toasts of the document before, if this is another.
    pub fn note_toasts(&mut self, began_at: f64, toasts: Vec<String>) -> Vec<String> {
        let (earlier, left) = std::mem::replace(&mut self.untold_toasts, (began_at, toasts));
        if earlier.to_bits() == began_at.to_bits() { Vec::new() } else { left }
    }

    pub fn forget_world(&mut self) {
        self.world = None;
        self.has_been_read = false;
    }
}
