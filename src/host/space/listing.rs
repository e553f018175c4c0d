//! Spaces and tabs as clients see them.

use super::presence::Progress;
use super::{Space, Spaces, now_in_ms};
use crate::error::Result;
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::{PageRecord, SpaceDetails, TaskSpace};

const RECENT_TITLES: usize = 5;

impl Spaces {
    pub fn page_record(&self, target: &TargetId) -> Result<PageRecord> {
        self.tab(target).map(|tab| tab.record(self.is_active(tab))).ok_or_else(super::tab::detached)
    }

    pub fn page_records(&self, space: SpaceId) -> Result<Vec<PageRecord>> {
        Ok(match self.get(space)?.dormant_tabs() {
            Some(tabs) => tabs.iter().map(|tab| tab.record(space)).collect(),
            None => self.tabs_of(space).map(|tab| tab.record(self.is_active(tab))).collect(),
        })
    }

    pub fn record(&self, space: &Space) -> TaskSpace {
        let mut titles: Vec<_> = match space.dormant_tabs() {
            Some(tabs) => tabs.iter().map(|tab| (u64::from(tab.is_active), tab.title.as_str())).collect(),
            None => self.tabs_of(space.id()).map(|tab| (tab.activated(), tab.status().title())).collect(),
        };
        titles.sort_by_key(|&(activated, _)| std::cmp::Reverse(activated));
        TaskSpace {
            identity: space.identity(),
            created_by: space.created_by(),
            ownership: space.owner(),
            recent_tab_titles: titles
                .into_iter()
                .take(RECENT_TITLES)
                .map(|(_, title)| title.into())
                .collect(),
            state: space.task_state().cloned(),
        }
    }

    pub fn details(&self, space: &Space, progress: Progress) -> SpaceDetails {
        SpaceDetails {
            space: self.record(space),
            isolated: space.is_isolated(),
            dormant: space.dormant_tabs().is_some(),
            age_ms: (now_in_ms() - space.id()).try_into().unwrap_or(0),
            idle_ms: space.last_used().elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            progress,
            reason: space.presence().reason.clone(),
            failure: space.presence().failure.clone(),
            pointer: space.presence().pointer.clone(),
            blocked_hosts: space.blocked_hosts().into(),
            pages: self.page_records(space.id()).unwrap_or_default(),
        }
    }
}
