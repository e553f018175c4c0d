//! What keeps a misled agent within bounds: the allowed hosts, the writes, the secrets, and confinement.
//!
//! These parts decide. `hub/guarding.rs` feeds them, and carries out what they say.

pub mod address;
pub mod approvals;
pub mod confinement;
pub mod gate;
mod hiding;
mod keys;
pub mod mask;
pub mod own_files;
pub mod policy;
pub mod privacy;
pub mod secrets;
mod sensitive;
pub mod strings;

use std::collections::HashMap;
use std::sync::Arc;

use self::approvals::Approvals;
use self::confinement::Confinement;
use self::mask::SharedMask;
use self::own_files::OwnFiles;
use self::policy::Policy;
use self::secrets::Secrets;
use super::ids::{ClientId, RequestId};

/// The guards of one browser, and what they have seen.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Guards {
    pub policy: Arc<Policy>,
    pub mask: SharedMask,
    pub secrets: Secrets,
    pub approvals: Approvals,
    pub confined: HashMap<ClientId, Confinement>,
    /// Stays once a confined script has run, since its timers may outlive it in a page.
    pub has_confined: bool,
    pub own_files: OwnFiles,
    pub has_opened_file: bool,
    /// A script has given a request another method, so even a picture's may be a write.
    pub has_changed_method: bool,
    pub view_port: Option<u16>,
    /// Requests to a host that is not allowed, with that host. One that fails was blocked, and was no mock.
    pub doomed: HashMap<RequestId, String>,
    pub has_told_limits: bool,
}

impl Guards {
    /// Whether `url` may be the live view's, which an agent must not reach while any guard is on.
    pub fn is_view(&self, url: &str) -> bool {
        self.hidden_port().is_some_and(|view| {
            address::Address::of_url(url).is_some_and(|address| address.port == view && address.is_loopback())
        })
    }

    pub fn hidden_port(&self) -> Option<u16> {
        self.view_port.filter(|_| self.has_confined || !self.policy.is_open())
    }
}
