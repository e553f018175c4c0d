//! The tabs that scripts hold by label.

use super::Spaces;
use super::tab::{Tab, detached};
use crate::error::{Code, Result};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::OpenedBy;

impl Spaces {
    pub fn check_budget(&self, space: SpaceId, budget: usize) -> Result<()> {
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
        self.tabs_of(space).filter_map(Tab::label).collect()
    }

    pub fn find_page(&self, space: SpaceId, label: &str) -> Result<TargetId> {
        let labels = self.get(space)?.labels();
        let found = self.tabs_of(space).find(|tab| tab.label() == Some(label));
        found.map(|tab| tab.target().clone()).ok_or_else(|| {
            let open = Some(self.labels_in(space).join(", ")).filter(|open| !open.is_empty());
            let advice = open
                .map_or("Open one with task.newPage()".into(), |open| format!("The open pages are: {open}"));
            Code::TabUnavailable.error(format!("{}. {advice}", labels.explain_absence(label)))
        })
    }

    /// Without `wanted`, the tab gets the next free label.
    pub fn label_page(
        &mut self,
        space: SpaceId,
        target: &TargetId,
        wanted: Option<&str>,
        opened_by: OpenedBy,
        budget: usize,
    ) -> Result<()> {
        let tab = self.tab(target).filter(|tab| tab.space() == Some(space));
        let tab =
            tab.ok_or_else(|| Code::TabUnavailable.error("that tab is no longer open in this space"))?;
        if let Some(label) = tab.label() {
            return Err(Code::InvalidArgument.error(format!("that tab is already the page {label}")));
        }
        self.check_budget(space, budget)?;
        let labels = self.get_mut(space)?.labels_mut();
        let label = match wanted {
            Some(label) => labels.reserve(label)?,
            None => labels.generate(),
        };
        self.tab_mut(target).ok_or_else(detached)?.set_label(Some(label), opened_by);
        Ok(())
    }

    pub fn release_page(&mut self, space: SpaceId, label: &str) -> Result<TargetId> {
        let target = self.find_page(space, label)?;
        let tab = self.tab_mut(&target).ok_or_else(detached)?;
        if tab.opened_by() == OpenedBy::Agent {
            return Err(Code::InvalidArgument
                .error(format!("page {label} was created by the agent; close it instead")));
        }
        tab.set_label(None, OpenedBy::Unknown);
        self.get_mut(space)?.labels_mut().release(label);
        Ok(target)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::with_tabs;
    use super::*;

    #[test]
    fn labels_keep_to_the_budget_and_only_an_adopted_page_is_released() {
        let (mut spaces, id) = with_tabs(&["a", "b", "c"]);
        spaces.label_page(id, &"a".into(), None, OpenedBy::Agent, 2).unwrap();
        spaces.label_page(id, &"b".into(), Some("mine"), OpenedBy::Unknown, 2).unwrap();
        let refusal = spaces.label_page(id, &"c".into(), None, OpenedBy::Unknown, 2).unwrap_err();
        assert_eq!(refusal.code(), Code::PageBudgetReached);
        assert!(spaces.release_page(id, "p1").is_err() && spaces.release_page(id, "mine").is_ok());
        assert_eq!(
            spaces.find_page(id, "mine").unwrap_err().to_string(),
            "page mine was released. The open pages are: p1"
        );
    }
}
