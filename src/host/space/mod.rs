//! The task spaces and their tabs: plain data, which can be saved.

mod client_hints;
pub mod happenings;
mod labels;
mod listing;
pub mod logins;
pub mod page_status;
mod pages;
mod placement;
pub mod presence;
pub mod refs;
pub mod saved;
pub mod settings;
pub mod tab;
mod task_space;

use std::collections::VecDeque;
use std::time::{SystemTime, UNIX_EPOCH};

use self::logins::{Logins, StorageChange};
use self::refs::RefNumbers;
use self::saved::SavedWork;
use self::tab::{Placement, Tab};
pub use self::task_space::Space;
use super::callers::Claims;
use super::ids::{ContextId, SpaceId, TargetId};
use super::protocol::Owner;
use crate::error::{Code, Error, Result};

const EMPTIED_REMEMBERED: usize = 100;

#[derive(Default)]
pub struct Spaces {
    all: Vec<Space>,
    /// In opening order.
    tabs: Vec<Tab>,
    /// Those of the spaces that are not isolated.
    shared_logins: Logins,
    refs: RefNumbers,
    claims: Claims,
    pub secret_sites: super::guard::secrets::SecretSites,
    /// Where the tabs go that are being created. A tab appears before the answer that names it.
    creations: Vec<Placement>,
    user_space: Option<SpaceId>,
    /// The contexts of spaces that have ended, until the hub disposes of them.
    unused_contexts: Vec<ContextId>,
    /// The latest spaces that ended with their last tab.
    emptied: VecDeque<(SpaceId, String)>,
    last_id: SpaceId,
    activations: u64,
}

fn now_in_ms() -> SpaceId {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().try_into().unwrap_or(0)
}

impl Spaces {
    /// `cause` says what ended the last keeper.
    pub fn restored(work: SavedWork, cause: &str) -> Self {
        let restore = |saved: saved::SavedSpace| {
            let cut_off = saved
                .downloads
                .iter()
                .map(|name| format!(". The download of {name:?} was under way, and has to be started again"));
            let notice = format!(
                "the task space {:?} was restored ({cause}). Its tabs and logins are back. Unsaved input, \
                 history and refs are gone: look at the page again{}",
                saved.name,
                cut_off.collect::<Vec<_>>().concat()
            );
            Space::restored(saved, notice)
        };
        Self {
            last_id: work.spaces.iter().map(|space| space.id).max().unwrap_or(0),
            all: work.spaces.into_iter().map(restore).collect(),
            shared_logins: work.logins,
            claims: work.claims,
            secret_sites: work.secret_sites,
            refs: RefNumbers::after(work.highest_ref),
            ..Self::default()
        }
    }

    pub fn saved(&self) -> SavedWork {
        let save = |space: &Space| {
            space.saved(self.tabs_of(space.id()).map(|tab| tab.saved(self.is_active(tab))).collect())
        };
        SavedWork {
            spaces: self.all.iter().map(save).collect(),
            logins: self.shared_logins.clone(),
            highest_ref: self.refs.reserved(),
            claims: self.claims.clone(),
            secret_sites: self.secret_sites.clone(),
        }
    }

    pub fn create(&mut self, name: &str, owner: Owner, isolated: bool) -> SpaceId {
        // From the clock, so that an id from an earlier keeper cannot name a space of this one.
        self.last_id = (self.last_id + 1).max(now_in_ms());
        self.all.push(Space::new(self.last_id, name, owner, isolated));
        self.last_id
    }

    pub fn iter(&self) -> impl Iterator<Item = &Space> {
        self.all.iter()
    }

    pub fn get(&self, id: SpaceId) -> Result<&Space> {
        self.all.iter().find(|space| space.id() == id).ok_or_else(|| not_found(&self.emptied, id))
    }

    pub fn get_mut(&mut self, id: SpaceId) -> Result<&mut Space> {
        self.all.iter_mut().find(|space| space.id() == id).ok_or_else(|| not_found(&self.emptied, id))
    }

    /// A name wins over an id, and of several spaces with one name, the agent's does.
    pub fn find(&self, name: &str) -> Option<SpaceId> {
        let named = self.iter().filter(|space| space.name() == name).min_by_key(|space| space.owner());
        named.or_else(|| self.iter().find(|space| space.id().to_string() == name)).map(Space::id)
    }

    pub fn named(&self, name: &str) -> Option<SpaceId> {
        self.iter().find(|space| space.name() == name).map(Space::id)
    }

    pub fn claims(&mut self) -> &mut Claims {
        &mut self.claims
    }

    pub fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.tabs.iter()
    }

    pub fn tab(&self, target: &TargetId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target() == target)
    }

    pub fn tab_mut(&mut self, target: &TargetId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.target() == target)
    }

    /// The tab that is, or holds, a frame or target.
    pub fn tab_holding(&self, frame: &TargetId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.status().holds(frame))
    }

    pub fn space_holding(&self, frame: &TargetId) -> Option<&Space> {
        self.get(self.tab_holding(frame)?.space()?).ok()
    }

    pub fn tabs_of(&self, space: SpaceId) -> impl DoubleEndedIterator<Item = &Tab> {
        self.tabs.iter().filter(move |tab| tab.space() == Some(space))
    }

    pub fn active_tab(&self, space: SpaceId) -> Option<&Tab> {
        self.tabs_of(space).rev().max_by_key(|tab| tab.activated())
    }

    fn is_active(&self, tab: &Tab) -> bool {
        tab.space()
            .and_then(|space| self.active_tab(space))
            .is_some_and(|active| active.target() == tab.target())
    }

    pub fn activate(&mut self, target: &TargetId) {
        self.activations += 1;
        let now = self.activations;
        if let Some(tab) = self.tab_mut(target) {
            tab.activate(now);
        }
        if let Some(space) = self.tab(target).and_then(Tab::space).and_then(|id| self.get_mut(id).ok()) {
            space.presence_mut().pointer.take_if(|pointer| pointer.target != *target);
        }
    }

    /// The active tab of the space that was used last, if an agent is at work in it and has nothing to be told.
    pub fn latest_tab(&self) -> Option<&Tab> {
        let latest = self.iter().max_by_key(|space| space.last_used())?;
        let tab = self
            .active_tab(latest.id())
            .filter(|_| latest.owner() == Owner::Agent && !latest.has_notice())?;
        (tab.is_in_use() && !tab.status().has_crashed() && tab.status().awaited_url().is_none())
            .then_some(tab)
    }

    /// A space goes with its last tab. Returns whether it has.
    pub fn remove_tab(&mut self, target: &TargetId) -> bool {
        let space = self.tab(target).and_then(Tab::space);
        self.tabs.retain(|tab| tab.target() != target);
        let Some(ended) = space.and_then(|space| self.remove_if_empty(space)) else { return false };
        self.emptied.truncate(EMPTIED_REMEMBERED);
        self.emptied.push_front((ended.id(), ended.name().into()));
        true
    }

    /// Ends a space. Returns its tabs, which are still to be closed.
    pub fn close(&mut self, id: SpaceId) -> Result<Vec<TargetId>> {
        self.get_mut(id)?.end_dormancy();
        let own = self.tabs.extract_if(.., |tab| tab.space() == Some(id));
        let targets = own.map(|tab| tab.target().clone()).collect();
        self.remove_if_empty(id);
        Ok(targets)
    }

    fn remove_if_empty(&mut self, id: SpaceId) -> Option<Space> {
        let is_empty = |space: &Space| self.tabs_of(id).next().is_none() && space.dormant_tabs().is_none();
        let space = self.all.remove(self.all.iter().position(|space| space.id() == id && is_empty(space))?);
        self.unused_contexts.extend(space.context().cloned());
        let has_restored_spaces = self.all.iter().any(Space::is_restored);
        self.refs.recycle(|holder| self.all.iter().any(|space| space.id() == holder), has_restored_spaces);
        Some(space)
    }

    pub fn take_changed_tabs(&mut self) -> Vec<(SpaceId, TargetId)> {
        let ids: Vec<_> = self.iter().map(Space::id).collect();
        ids.into_iter()
            .filter_map(|id| Some((id, self.get_mut(id).ok()?.presence_mut().changed_tab.take()?)))
            .collect()
    }

    pub fn take_unused_contexts(&mut self) -> Vec<ContextId> {
        std::mem::take(&mut self.unused_contexts)
    }

    pub fn refs(&mut self) -> &mut RefNumbers {
        &mut self.refs
    }

    /// Those of an isolated space, or else the shared ones.
    pub fn logins_mut(&mut self, space: Option<SpaceId>) -> &mut Logins {
        let own = self.all.iter_mut().find(|known| Some(known.id()) == space).and_then(Space::own_logins_mut);
        own.unwrap_or(&mut self.shared_logins)
    }

    pub fn follow_storage(&mut self, target: &TargetId, change: StorageChange) -> Option<()> {
        let tab = self.tab_mut(target)?;
        let (Placement::In(space) | Placement::Backstage(Some(space))) = tab.placement() else { return None };
        if change.is_local() {
            self.logins_mut(Some(space)).follow(change);
        } else {
            tab.follow_session_storage(change);
        }
        Some(())
    }
}

fn not_found(emptied: &VecDeque<(SpaceId, String)>, id: SpaceId) -> Error {
    Code::SpaceNotFound.error(match emptied.iter().find(|(ended, _)| *ended == id) {
        Some((_, name)) => format!(
            "task space not found: {name:?} ended when its last tab was closed. \
             Go on in a new one with `await taskSpaces.useOrCreate({name:?})`"
        ),
        None => format!("task space not found: {id} (it was closed, or its browser has ended)"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn with_tabs(targets: &[&str]) -> (Spaces, SpaceId) {
        let mut spaces = Spaces::default();
        let id = spaces.create("work", Owner::Agent, false);
        for &target in targets {
            let mut tab = Tab::new(&target.into(), &target.into(), true);
            tab.place(Placement::In(id), false);
            spaces.tabs.push(tab);
        }
        (spaces, id)
    }

    #[test]
    fn a_popup_is_active_only_when_nothing_else_is_left() {
        let (mut spaces, id) = with_tabs(&["opener", "popup"]);
        spaces.activate(&"opener".into());
        assert_eq!(&**spaces.active_tab(id).unwrap().target(), "opener");
        spaces.remove_tab(&"opener".into());
        assert_eq!(&**spaces.active_tab(id).unwrap().target(), "popup");
        spaces.remove_tab(&"popup".into());
        assert_eq!(spaces.get(id).err().unwrap().code(), Code::SpaceNotFound);
        assert!(spaces.create("work", Owner::Agent, false) > id);
    }

    #[test]
    fn restored_work_saves_as_it_was_and_tells_one_script() {
        let (mut spaces, id) = with_tabs(&["first", "second"]);
        spaces.activate(&"second".into());
        spaces.create("isolated", Owner::AgentDelegatedToUser, true);
        let mut restored = Spaces::restored(spaces.saved(), "a crash");
        assert!(restored.saved() == spaces.saved());
        let space = restored.get_mut(id).unwrap();
        assert!(space.enter().unwrap().unwrap().contains("restored (a crash)"));
        assert_eq!(space.enter().unwrap(), None);
    }

    #[test]
    fn of_two_spaces_with_one_name_the_agents_is_found() {
        let mut spaces = Spaces::default();
        let users = spaces.create("same", Owner::User, false);
        let agents = spaces.create("same", Owner::Agent, false);
        assert_eq!([spaces.find("same"), spaces.find(&users.to_string())], [Some(agents), Some(users)]);
    }
}
