//! Decides which space each new tab joins.

use super::Spaces;
use super::saved::SavedTab;
use super::tab::{Placement, Tab};
use crate::host::cdp::TargetInfo;
use crate::host::ids::{SessionId, SpaceId, TargetId};
use crate::host::protocol::{OpenedBy, Owner};

const USER_SPACE: &str = "user";

impl Spaces {
    /// A tab that was there before us is the user's, unless it is a restored space's own.
    pub fn add_earlier_tab(&mut self, info: &TargetInfo, session: &SessionId) {
        let is_its_tab = |tabs: &[SavedTab]| tabs.iter().any(|saved| saved.target == info.target_id);
        let holder =
            self.iter().find(|space| space.dormant_tabs().is_some_and(is_its_tab)).map(super::Space::id);
        let mut tab = Tab::new(&info.target_id, session, true);
        tab.place(Placement::In(holder.unwrap_or_else(|| self.user_space())), false);
        tab.status_mut().update(info);
        self.tabs.push(tab);
    }

    /// A popup is placed at once. Any other tab waits for `end_creation` or `place_strays`.
    pub fn add_new_tab(&mut self, info: &TargetInfo, session: &SessionId) {
        let mut tab = self.popup(info, session).unwrap_or_else(|| Tab::new(&info.target_id, session, false));
        tab.status_mut().update(info);
        self.tabs.push(tab);
    }

    fn popup(&mut self, info: &TargetInfo, session: &SessionId) -> Option<Tab> {
        let opener = self.tab_holding(info.opener_id.as_ref()?)?.target().clone();
        let opener = self.tab_mut(&opener)?;
        let space = opener.space()?;
        let has_label = opener.label().is_some();
        let mut popup = opener.open_popup(&info.target_id, session);
        let space = self.get_mut(space).ok()?;
        if has_label && space.owner() == Owner::Agent {
            popup.set_label(Some(space.labels_mut().generate()), OpenedBy::Agent);
        }
        Some(popup)
    }

    /// Each call needs one of `end_creation`.
    pub fn begin_creation(&mut self, placement: Placement) {
        self.creations.push(placement);
    }

    /// Returns false if the tab has nowhere to go, or was not made.
    pub fn end_creation(&mut self, placement: Placement, target: Option<&TargetId>) -> bool {
        if let Some(index) = self.creations.iter().position(|&open| open == placement) {
            self.creations.swap_remove(index);
        }
        let has_place = !matches!(placement, Placement::In(space) if self.get(space).is_err());
        if let Some(tab) = target.and_then(|target| self.tab_mut(target)).filter(|_| has_place) {
            tab.place(placement, false);
            let target = tab.target().clone();
            self.activate(&target);
            return true;
        }
        if let Placement::In(space) = placement
            && !self.creations.contains(&placement)
        {
            self.remove_if_empty(space);
        }
        false
    }

    /// Gives a tab the name that it had before a restore.
    pub fn relabel(&mut self, target: &TargetId, saved: &SavedTab) {
        if let Some(tab) = self.tab_mut(target) {
            tab.set_label(saved.label.clone(), saved.opened_by);
        }
    }

    /// A tab with no opener that no client created joins its window's space, else the user's. Returns their sessions.
    pub fn place_strays(&mut self) -> Vec<SessionId> {
        let is_stray = |tab: &Tab| tab.placement() == Placement::Undecided && tab.window().is_some();
        let mut placed = Vec::new();
        while self.creations.is_empty()
            && let Some(index) = self.tabs.iter().position(is_stray)
        {
            let window = self.tabs[index].window();
            let neighbours = self.tabs().filter(|tab| tab.window() == window && tab.space().is_some());
            let space = neighbours.max_by_key(|tab| tab.activated()).and_then(Tab::space);
            let space = space.unwrap_or_else(|| self.user_space());
            let is_agents = self.get(space).is_ok_and(|space| space.owner() == Owner::Agent);
            self.tabs[index].place(Placement::In(space), is_agents);
            placed.push(self.tabs[index].session().clone());
        }
        placed
    }

    fn user_space(&mut self) -> SpaceId {
        let is_theirs = |&id: &SpaceId| self.get(id).is_ok_and(|space| space.owner() == Owner::User);
        let id =
            self.user_space.filter(is_theirs).unwrap_or_else(|| self.create(USER_SPACE, Owner::User, false));
        *self.user_space.insert(id)
    }

    /// Whether a space that shares the browser's cookies has a tab, but for `closing`.
    pub fn has_shared_tab_besides(&self, closing: &[TargetId]) -> bool {
        let is_shared = |space| self.get(space).is_ok_and(|space| !space.is_isolated());
        self.tabs().any(|tab| tab.space().is_some_and(is_shared) && !closing.contains(tab.target()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::tests::with_tabs;
    use super::*;

    fn appear(spaces: &mut Spaces, target: &str, window: i64) {
        let info = json!({ "targetId": target, "type": "page", "url": "", "title": "" });
        spaces.add_new_tab(&serde_json::from_value(info).unwrap(), &target.into());
        spaces.tab_mut(&target.into()).unwrap().set_window(window);
    }

    #[test]
    fn a_stray_waits_for_open_creations_and_then_joins_its_window_or_the_user() {
        let (mut spaces, id) = with_tabs(&["first"]);
        spaces.tab_mut(&"first".into()).unwrap().set_window(1);
        spaces.begin_creation(Placement::In(id));
        for (target, window) in [("made", 2), ("beside", 1), ("persons", 3)] {
            appear(&mut spaces, target, window);
        }
        assert!(spaces.place_strays().is_empty());
        assert!(spaces.end_creation(Placement::In(id), Some(&"made".into())));
        assert_eq!(spaces.place_strays().len(), 2);
        let names =
            ["made", "beside", "persons"].map(|target| spaces.space_holding(&target.into()).unwrap().name());
        assert_eq!(names, ["work", "work", "user"]);
    }

    #[test]
    fn a_space_whose_first_tab_fails_ends() {
        let (mut spaces, id) = with_tabs(&[]);
        spaces.begin_creation(Placement::In(id));
        assert!(!spaces.end_creation(Placement::In(id), None) && spaces.get(id).is_err());
    }
}
