//! One part of the hub's state at a time.
//!
//! Every guard holds the hub's one lock, which is not reentrant: drop it before asking the hub for anything else.
//! Work on several parts at once is in `operations`.

use std::sync::Arc;

use parking_lot::{MappedMutexGuard, MutexGuard, RwLock};
use tokio::sync::Notify;

use super::Hub;
use super::clients::Clients;
use super::state::BrowserFacts;
use crate::error::Result;
use crate::host::cdp::Command;
use crate::host::guard::Guards;
use crate::host::guard::mask::Mask;
use crate::host::ids::{SessionId, TargetId};
use crate::host::network::downloads::Downloads;
use crate::host::record::Records;
use crate::host::space::Spaces;
use crate::host::space::tab::detached;

impl Hub {
    pub fn browser(&self) -> MappedMutexGuard<'_, BrowserFacts> {
        MutexGuard::map(self.lock(), |state| &mut state.browser)
    }

    pub fn clients(&self) -> MappedMutexGuard<'_, Clients> {
        MutexGuard::map(self.lock(), |state| &mut state.clients)
    }

    pub fn downloads(&self) -> MappedMutexGuard<'_, Downloads> {
        MutexGuard::map(self.lock(), |state| &mut state.downloads)
    }

    pub fn guards(&self) -> MappedMutexGuard<'_, Guards> {
        MutexGuard::map(self.lock(), |state| &mut state.guards)
    }

    pub fn records(&self) -> MappedMutexGuard<'_, Records> {
        MutexGuard::map(self.lock(), |state| &mut state.records)
    }

    pub fn spaces(&self) -> MappedMutexGuard<'_, Spaces> {
        MutexGuard::map(self.lock(), |state| &mut state.spaces)
    }

    /// It has a lock of its own, so that slow masking does not hold the hub's.
    pub fn mask(&self) -> Arc<RwLock<Mask>> {
        self.guards().mask.clone()
    }

    /// Notified when a cookie or web storage has been written.
    pub fn login_changes(&self) -> Arc<Notify> {
        self.lock().login_changes.clone()
    }

    /// The hub's own session on a tab.
    pub fn session_of(&self, tab: &TargetId) -> Result<SessionId> {
        Ok(self.spaces().tab(tab).ok_or_else(detached)?.session().clone())
    }

    /// Sends a command whose answer nobody waits for.
    pub fn tell(&self, session: Option<&SessionId>, command: Command) {
        self.lock().wire.tell(session, [command]);
    }
}
