//! The record of task spaces and their tabs.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde::Serialize;

use super::ids::{ContextId, SpaceId, TargetId};
use super::tab::Tab;
use super::tab::labels::Labels;
use super::tab::refs::RefNumbers;
use crate::error::{Code, Error, Result};

pub const DEFAULT_SPACE: &str = "default";
const EMPTIED_REMEMBERED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    Agent,
    AgentDelegatedToUser,
    User,
}

pub struct Space {
    pub id: SpaceId,
    pub name: String,
    pub created_by: Owner,
    pub owner: Owner,
    pub task_state: Option<String>,
    pub created: Instant,
    pub used: Instant,
    /// An isolated space's own cookies and storage.
    pub context: Option<ContextId>,
    /// Those of the documents that it has shown, which may have stored something.
    pub origins: BTreeSet<String>,
    pub labels: Labels,
    pub refs: RefNumbers,
}

#[derive(Default)]
pub struct Spaces {
    pub all: Vec<Space>,
    /// In opening order.
    pub tabs: Vec<Tab>,
    /// The contexts of spaces that have ended, for the hub to dispose of.
    pub unused_contexts: Vec<ContextId>,
    /// The latest spaces that ended with their last tab.
    emptied: VecDeque<(SpaceId, String)>,
    last_id: SpaceId,
    activations: u64,
}

impl Spaces {
    pub fn create(&mut self, name: &str, owner: Owner) -> SpaceId {
        // From the clock, so that an id from an earlier keeper cannot name a space of this one.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        self.last_id = (self.last_id + 1).max(now.try_into().unwrap_or(0));
        self.all.push(Space {
            id: self.last_id,
            name: name.into(),
            created_by: owner,
            owner,
            task_state: None,
            created: Instant::now(),
            used: Instant::now(),
            context: None,
            origins: BTreeSet::new(),
            labels: Labels::default(),
            refs: RefNumbers::default(),
        });
        self.last_id
    }

    pub fn get(&self, id: SpaceId) -> Result<&Space> {
        self.all.iter().find(|space| space.id == id).ok_or_else(|| not_found(&self.emptied, id))
    }

    pub fn get_mut(&mut self, id: SpaceId) -> Result<&mut Space> {
        self.all.iter_mut().find(|space| space.id == id).ok_or_else(|| not_found(&self.emptied, id))
    }

    /// The space that a selection stands for. `default` may not exist yet.
    pub fn resolve(&self, selected: Option<SpaceId>) -> Option<SpaceId> {
        selected.or_else(|| self.all.iter().find(|space| space.name == DEFAULT_SPACE).map(|space| space.id))
    }

    pub fn resolve_or_create(&mut self, selected: Option<SpaceId>) -> SpaceId {
        self.resolve(selected).unwrap_or_else(|| self.create(DEFAULT_SPACE, Owner::Agent))
    }

    /// Fails unless an agent may work in the selected space, and otherwise counts as a use of it.
    pub fn enter(&mut self, selected: Option<SpaceId>) -> Result<()> {
        let Some(id) = self.resolve(selected) else { return Ok(()) };
        let Space { name, owner, used, .. } = self.get_mut(id)?;
        match owner {
            Owner::Agent => {
                *used = Instant::now();
                Ok(())
            }
            Owner::AgentDelegatedToUser => {
                Err(Code::UserInControl.error(format!("the user has control of the task space {name:?}")))
            }
            Owner::User => {
                Err(Code::SpaceInactive.error(format!("the task space {name:?} belongs to the user")))
            }
        }
    }

    pub fn tab(&self, target: &TargetId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target == *target)
    }

    pub fn tab_mut(&mut self, target: &TargetId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.target == *target)
    }

    /// The tab that is, or holds, a frame or target.
    pub fn tab_holding(&self, frame: &TargetId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target == *frame || tab.frames.contains(frame))
    }

    pub fn space_holding(&self, frame: &TargetId) -> Option<&Space> {
        self.get(self.tab_holding(frame)?.space?).ok()
    }

    pub fn tabs_of(&self, space: SpaceId) -> impl DoubleEndedIterator<Item = &Tab> {
        self.tabs.iter().filter(move |tab| tab.space == Some(space))
    }

    pub fn active_tab(&self, space: SpaceId) -> Option<&Tab> {
        self.tabs_of(space).rev().max_by_key(|tab| tab.activated)
    }

    pub fn activate(&mut self, target: &TargetId) {
        self.activations += 1;
        let now = self.activations;
        if let Some(tab) = self.tab_mut(target) {
            tab.activated = now;
        }
    }

    /// A space goes with its last tab.
    pub fn remove_tab(&mut self, target: &TargetId) {
        let space = self.tab(target).and_then(|tab| tab.space);
        self.tabs.retain(|tab| tab.target != *target);
        if let Some(ended) = space.and_then(|space| self.remove_if_empty(space)) {
            self.emptied.truncate(EMPTIED_REMEMBERED);
            self.emptied.push_front((ended.id, ended.name));
        }
    }

    pub fn remove_if_empty(&mut self, id: SpaceId) -> Option<Space> {
        let index =
            self.all.iter().position(|space| space.id == id).filter(|_| self.tabs_of(id).next().is_none())?;
        let mut space = self.all.remove(index);
        self.unused_contexts.extend(space.context.take());
        Some(space)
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

    #[test]
    fn a_popup_is_active_only_when_nothing_else_is_left() {
        let mut spaces = Spaces::default();
        let id = spaces.create("work", Owner::Agent);
        for target in ["opener", "popup"] {
            spaces.tabs.push(Tab { target: target.into(), space: Some(id), ..Tab::default() });
        }
        spaces.activate(&"opener".into());
        assert_eq!(&*spaces.active_tab(id).unwrap().target, "opener");
        spaces.remove_tab(&"opener".into());
        assert_eq!(&*spaces.active_tab(id).unwrap().target, "popup");
        spaces.remove_tab(&"popup".into());
        assert_eq!(spaces.enter(Some(id)).unwrap_err().code(), Code::SpaceNotFound);
        assert!(spaces.create("work", Owner::Agent) > id);
    }
}
