//! The record of task spaces and their tabs.

use std::collections::HashSet;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

use crate::error::{Code, Result};

pub type SpaceId = i64;
pub const DEFAULT_SPACE: &str = "default";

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
}

#[derive(Default)]
pub struct Tab {
    pub target: String,
    /// The host's own session on it.
    pub session: String,
    /// `None` for the moment between its birth and knowing whose it is.
    pub space: Option<SpaceId>,
    pub window: Option<i64>,
    pub url: String,
    pub title: String,
    /// When a client last created or activated it; 0 for never.
    pub activated: u64,
    pub opened_by_page: bool,
    pub crashed: bool,
    /// The parameters of the open dialog's event.
    pub dialog: Option<Vec<u8>>,
    pub frames: HashSet<String>,
    pub frames_seen: i64,
}

#[derive(Default)]
pub struct Spaces {
    pub all: Vec<Space>,
    /// In opening order.
    pub tabs: Vec<Tab>,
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
        });
        self.last_id
    }

    pub fn get_mut(&mut self, id: SpaceId) -> Result<&mut Space> {
        self.all.iter_mut().find(|space| space.id == id).ok_or_else(|| not_found(id))
    }

    /// The space that a selection stands for. `default` may not exist yet.
    pub fn resolve(&self, selected: Option<SpaceId>) -> Option<SpaceId> {
        selected.or_else(|| self.all.iter().find(|space| space.name == DEFAULT_SPACE).map(|space| space.id))
    }

    pub fn resolve_or_create(&mut self, selected: Option<SpaceId>) -> SpaceId {
        self.resolve(selected).unwrap_or_else(|| self.create(DEFAULT_SPACE, Owner::Agent))
    }

    /// Fails unless an agent may work in the selected space.
    pub fn check_access(&self, selected: Option<SpaceId>) -> Result<()> {
        let Some(id) = self.resolve(selected) else { return Ok(()) };
        let Space { name, owner, .. } =
            self.all.iter().find(|space| space.id == id).ok_or_else(|| not_found(id))?;
        match owner {
            Owner::Agent => Ok(()),
            Owner::AgentDelegatedToUser => {
                Err(Code::UserInControl.error(format!("the user has control of the task space {name:?}")))
            }
            Owner::User => {
                Err(Code::SpaceInactive.error(format!("the task space {name:?} belongs to the user")))
            }
        }
    }

    pub fn tab(&self, target: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target == target)
    }

    pub fn tab_mut(&mut self, target: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.target == target)
    }

    /// The tab that is, or holds, a frame or target.
    pub fn tab_holding(&self, frame: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target == frame || tab.frames.contains(frame))
    }

    pub fn tabs_of(&self, space: SpaceId) -> impl DoubleEndedIterator<Item = &Tab> {
        self.tabs.iter().filter(move |tab| tab.space == Some(space))
    }

    pub fn active_tab(&self, space: SpaceId) -> Option<&Tab> {
        self.tabs_of(space).rev().max_by_key(|tab| tab.activated)
    }

    pub fn activate(&mut self, target: &str) {
        self.activations += 1;
        let now = self.activations;
        if let Some(tab) = self.tab_mut(target) {
            tab.activated = now;
        }
    }

    /// A space goes with its last tab.
    pub fn remove_tab(&mut self, target: &str) {
        let space = self.tab(target).and_then(|tab| tab.space);
        self.tabs.retain(|tab| tab.target != target);
        if let Some(space) = space {
            self.remove_if_empty(space);
        }
    }

    pub fn remove_if_empty(&mut self, id: SpaceId) {
        if self.tabs_of(id).next().is_none() {
            self.all.retain(|space| space.id != id);
        }
    }
}

fn not_found(id: SpaceId) -> crate::error::Error {
    Code::SpaceNotFound.error(format!("task space not found: {id} (it was closed, or its browser has ended)"))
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
        spaces.activate("opener");
        assert_eq!(spaces.active_tab(id).unwrap().target, "opener");
        spaces.remove_tab("opener");
        assert_eq!(spaces.active_tab(id).unwrap().target, "popup");
        spaces.remove_tab("popup");
        assert_eq!(spaces.check_access(Some(id)).unwrap_err().code(), Code::SpaceNotFound);
        assert!(spaces.create("work", Owner::Agent) > id);
    }
}
