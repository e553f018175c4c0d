//! The tabs that scripts hold by label.

use serde_json::{Value, json};

use super::{State, tabs};
use crate::error::{Code, Result};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::tab::Tab;

pub fn describe(tab: &Tab) -> Value {
    json!({
        "targetId": tab.target,
        "spaceId": tab.space,
        "label": tab.label,
        "openedBy": if tab.opened_by_agent { "agent" } else { "unknown" },
        "opener": tab.opener,
        "url": tab.shown_url(),
        "title": tab.title,
        "crashed": tab.crashed,
    })
}

impl State {
    pub(super) fn describe_pages(&self, space: SpaceId) -> Value {
        let active = self.spaces.active_tab(space).map(|tab| &tab.target);
        let pages = self.spaces.tabs_of(space).map(|tab| {
            let mut page = describe(tab);
            page["active"] = (Some(&tab.target) == active).into();
            page
        });
        pages.collect()
    }

    pub(super) fn check_budget(&self, space: SpaceId, budget: usize) -> Result<()> {
        let labels = self.labels_in(space);
        if labels.len() < budget {
            return Ok(());
        }
        Err(Code::PageBudgetReached.error(format!(
            "Page budget reached ({}/{budget}). Reuse one of {} with goto(), or close one",
            labels.len(),
            labels.join(", ")
        )))
    }

    fn labels_in(&self, space: SpaceId) -> Vec<&str> {
        self.spaces.tabs_of(space).filter_map(|tab| tab.label.as_deref()).collect()
    }

    pub(super) fn find_page(&self, space: SpaceId, label: &str) -> Result<&Tab> {
        let labels = &self.spaces.get(space)?.labels;
        self.spaces.tabs_of(space).find(|tab| tab.label.as_deref() == Some(label)).ok_or_else(|| {
            let open = Some(self.labels_in(space).join(", ")).filter(|open| !open.is_empty());
            let advice = open
                .map_or("Open one with task.newPage()".into(), |open| format!("The open pages are: {open}"));
            Code::TabUnavailable.error(format!("{}. {advice}", labels.explain_absence(label)))
        })
    }

    pub(super) fn label_page(
        &mut self,
        space: SpaceId,
        target: &TargetId,
        wanted: Option<&str>,
        budget: usize,
    ) -> Result<&mut Tab> {
        let tab = self.spaces.tab(target).filter(|tab| tab.space == Some(space));
        let tab =
            tab.ok_or_else(|| Code::TabUnavailable.error("that tab is no longer open in this space"))?;
        if let Some(label) = &tab.label {
            return Err(Code::InvalidArgument.error(format!("that tab is already the page {label}")));
        }
        self.check_budget(space, budget)?;
        let labels = &mut self.spaces.get_mut(space)?.labels;
        let label = match wanted {
            Some(label) => labels.reserve(label)?,
            None => labels.generate(),
        };
        let tab = self.spaces.tab_mut(target).ok_or_else(tabs::detached)?;
        tab.label = Some(label);
        Ok(tab)
    }

    pub(super) fn release_page(&mut self, space: SpaceId, label: &str) -> Result<Value> {
        let target = self.find_page(space, label)?.target.clone();
        let tab = self.spaces.tab_mut(&target).ok_or_else(tabs::detached)?;
        if tab.opened_by_agent {
            return Err(Code::InvalidArgument
                .error(format!("page {label} was created by the agent; close it instead")));
        }
        tab.label = None;
        let described = describe(tab);
        self.spaces.get_mut(space)?.labels.release(label);
        Ok(described)
    }
}
