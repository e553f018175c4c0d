//! Spaces and tabs as plain data, which outlives a browser. This is a stored format: see `keeper/store.rs`.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::labels::Labels;
use super::logins::{Logins, WebStorage};
use super::settings::Settings;
use crate::host::callers::Claims;
use crate::host::guard::secrets::SecretSites;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::network::routes::Route;
use crate::host::protocol::{OpenedBy, Owner, PageRecord};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedWork {
    pub spaces: Vec<SavedSpace>,
    /// Those of the spaces that are not isolated.
    pub logins: Logins,
    /// No higher ref has been printed.
    pub highest_ref: i64,
    #[serde(default, skip_serializing_if = "Claims::is_empty")]
    pub claims: Claims,
    #[serde(default, skip_serializing_if = "SecretSites::is_empty")]
    pub secret_sites: SecretSites,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedSpace {
    pub id: SpaceId,
    pub name: String,
    pub created_by: Owner,
    pub owner: Owner,
    pub task_state: Option<String>,
    /// Why the agent has handed off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Only an isolated space has its own.
    pub logins: Option<Logins>,
    pub origins: BTreeSet<String>,
    pub labels: Labels,
    pub tabs: Vec<SavedTab>,
    /// The names of the downloads that are under way, and so would be lost to a crash.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedTab {
    /// By this a tab is found again in a browser that has outlived the keeper.
    pub target: TargetId,
    pub url: String,
    pub title: String,
    pub is_active: bool,
    pub label: Option<String>,
    pub opened_by: OpenedBy,
    pub settings: Arc<Settings>,
    pub routes: Vec<Arc<Route>>,
    pub session_storage: WebStorage,
}

impl SavedWork {
    /// An isolated space stays, since its logins are its own.
    pub fn close_tabs(&mut self) {
        self.spaces.retain(|space| space.logins.is_some());
        self.spaces.iter_mut().for_each(|space| space.tabs.clear());
        self.claims = Claims::default();
        if self.spaces.is_empty() {
            self.highest_ref = 0;
        }
    }

    /// For a browser that is not ours: what agents have set up, and nothing of what its own profile holds or shows.
    pub fn without_persons_data(mut self) -> Self {
        self.logins = Logins::default();
        self.spaces.retain(|space| space.created_by == Owner::Agent);
        for space in self.spaces.iter_mut().filter(|space| space.logins.is_none()) {
            space.origins.clear();
            for tab in &mut space.tabs {
                tab.url.clear();
                tab.title.clear();
                tab.session_storage = WebStorage::default();
            }
        }
        self
    }
}

impl SavedTab {
    pub fn record(&self, space_id: SpaceId) -> PageRecord {
        PageRecord {
            space_id,
            label: self.label.clone(),
            opened_by: self.opened_by,
            url: self.url.clone(),
            title: self.title.clone(),
            active: self.is_active,
            ..PageRecord::default()
        }
    }
}
