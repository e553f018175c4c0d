//! One task space: who has control of it, and what its tabs share.

use std::collections::BTreeSet;
use std::time::Instant;

use super::labels::Labels;
use super::logins::Logins;
use super::presence::Presence;
use super::saved::{SavedSpace, SavedTab};
use crate::error::{Code, Result};
use crate::host::ids::{ContextId, SpaceId};
use crate::host::protocol::{BlockedHost, Owner, SpaceIdentity, SpaceStorage};

const MOST_ORIGINS: usize = 1000;
const MOST_BLOCKED_HOSTS: usize = 12;

/// An isolated space's own cookies and storage.
#[derive(Default)]
struct Isolation {
    /// `None` until the browser has made it, and has been given `logins`.
    context: Option<ContextId>,
    logins: Logins,
}

pub struct Space {
    /// The time of its creation, in milliseconds since 1970.
    id: SpaceId,
    name: String,
    created_by: Owner,
    owner: Owner,
    task_state: Option<String>,
    used: Instant,
    isolation: Option<Isolation>,
    origins: BTreeSet<String>,
    /// The latest first, but those of pages before those of their parts.
    blocked_hosts: Vec<BlockedHost>,
    presence: Presence,
    labels: Labels,
    /// A restored space's tabs, until they have been loaded again.
    dormant_tabs: Option<Vec<SavedTab>>,
    is_restored: bool,
    /// What its next script is to be told.
    notice: Option<String>,
}

impl Space {
    pub(super) fn new(id: SpaceId, name: &str, owner: Owner, isolated: bool) -> Self {
        Self {
            id,
            name: name.into(),
            created_by: owner,
            owner,
            task_state: None,
            used: Instant::now(),
            isolation: isolated.then(Isolation::default),
            origins: BTreeSet::new(),
            blocked_hosts: Vec::new(),
            presence: Presence::default(),
            labels: Labels::default(),
            dormant_tabs: None,
            is_restored: false,
            notice: None,
        }
    }

    pub(super) fn restored(saved: SavedSpace, notice: String) -> Self {
        Self {
            owner: saved.owner,
            task_state: saved.task_state,
            isolation: saved.logins.map(|logins| Isolation { context: None, logins }),
            origins: saved.origins,
            presence: Presence { reason: saved.reason, ..Presence::default() },
            labels: saved.labels,
            notice: (!saved.tabs.is_empty()).then_some(notice),
            dormant_tabs: Some(saved.tabs),
            is_restored: true,
            ..Self::new(saved.id, &saved.name, saved.created_by, false)
        }
    }

    pub(super) fn saved(&self, open_tabs: Vec<SavedTab>) -> SavedSpace {
        SavedSpace {
            id: self.id,
            name: self.name.clone(),
            created_by: self.created_by,
            owner: self.owner,
            task_state: self.task_state.clone(),
            reason: self.presence.reason.clone(),
            logins: self.own_logins().cloned(),
            origins: self.origins.clone(),
            labels: self.labels.clone(),
            tabs: self.dormant_tabs.clone().unwrap_or(open_tabs),
            downloads: Vec::new(),
        }
    }

    pub fn id(&self) -> SpaceId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn rename(&mut self, name: String) {
        self.name = name;
    }

    pub fn identity(&self) -> SpaceIdentity {
        SpaceIdentity { id: self.id, name: self.name.clone(), task_id: self.name.clone() }
    }

    pub(super) fn created_by(&self) -> Owner {
        self.created_by
    }

    pub fn owner(&self) -> Owner {
        self.owner
    }

    pub fn set_owner(&mut self, owner: Owner) {
        self.owner = owner;
    }

    /// Fails unless an agent may work here. Returns the notice that is due, once.
    pub fn enter(&mut self) -> Result<Option<String>> {
        let name = &self.name;
        match self.owner {
            Owner::Agent => {
                self.used = Instant::now();
                Ok(self.notice.take())
            }
            Owner::AgentDelegatedToUser => {
                Err(Code::UserInControl.error(format!("the user has control of the task space {name:?}")))
            }
            Owner::User => {
                Err(Code::SpaceInactive.error(format!("the task space {name:?} belongs to the user")))
            }
        }
    }

    pub(super) fn last_used(&self) -> Instant {
        self.used
    }

    pub(super) fn has_notice(&self) -> bool {
        self.notice.is_some()
    }

    pub(super) fn task_state(&self) -> Option<&String> {
        self.task_state.as_ref()
    }

    pub fn set_task_state(&mut self, text: String) {
        self.task_state = Some(text);
    }

    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    pub fn presence_mut(&mut self) -> &mut Presence {
        &mut self.presence
    }

    pub(super) fn labels(&self) -> &Labels {
        &self.labels
    }

    pub(super) fn labels_mut(&mut self) -> &mut Labels {
        &mut self.labels
    }

    pub fn is_isolated(&self) -> bool {
        self.isolation.is_some()
    }

    pub fn context(&self) -> Option<&ContextId> {
        self.isolation.as_ref()?.context.as_ref()
    }

    pub fn lacks_context(&self) -> bool {
        self.is_isolated() && self.context().is_none()
    }

    pub fn set_context(&mut self, context: ContextId) {
        self.isolation.get_or_insert_default().context = Some(context);
    }

    pub fn own_logins(&self) -> Option<&Logins> {
        Some(&self.isolation.as_ref()?.logins)
    }

    pub(super) fn own_logins_mut(&mut self) -> Option<&mut Logins> {
        Some(&mut self.isolation.as_mut()?.logins)
    }

    pub fn note_origin(&mut self, origin: String) {
        if origin.starts_with("http") && self.origins.len() < MOST_ORIGINS {
            self.origins.insert(origin);
        }
    }

    pub fn note_blocked_host(&mut self, host: &str, is_page: bool) {
        let was_page = self.blocked_hosts.extract_if(.., |old| old.host == host).any(|old| old.is_page);
        self.blocked_hosts.insert(0, BlockedHost { host: host.into(), is_page: is_page || was_page });
        self.blocked_hosts.sort_by_key(|blocked| !blocked.is_page);
        self.blocked_hosts.truncate(MOST_BLOCKED_HOSTS);
    }

    pub(super) fn blocked_hosts(&self) -> &[BlockedHost] {
        &self.blocked_hosts
    }

    pub fn forget_blocked_host(&mut self, host: &str) {
        self.blocked_hosts.retain(|blocked| blocked.host != host);
    }

    pub fn storage(&self) -> SpaceStorage {
        SpaceStorage { context: self.context().cloned(), origins: self.origins.clone() }
    }

    pub fn is_restored(&self) -> bool {
        self.is_restored
    }

    pub fn dormant_tabs(&self) -> Option<&[SavedTab]> {
        self.dormant_tabs.as_deref()
    }

    pub fn end_dormancy(&mut self) {
        self.dormant_tabs = None;
    }
}
