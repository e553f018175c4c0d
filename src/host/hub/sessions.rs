//! Every DevTools session: whose it is, and which tab it reaches.

use std::collections::HashMap;

use crate::host::ids::{ClientId, SessionId, TargetId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    HubTab,
    /// On a cross-process frame; the number tells its nodes from those of other processes.
    HubFrame(i64),
    HubWorker,
    /// On a service worker of the tab's. It repeats requests that the page has made.
    HubServiceWorker,
    /// A client's own session on the browser, which stands in for the root and keeps clients apart.
    ClientRoot(ClientId),
    Client(ClientId),
}

/// Where a client's session gets its network events from.
#[derive(Clone, Copy, Default)]
struct NetworkSource {
    /// From the hub's sessions, which spares the page a second set.
    hub: bool,
    /// From the page. The hub then adds only those of frames and workers.
    page: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageEvents {
    Off,
    On,
    /// They were asked for while the tab had crashed, which its next process does not learn. The hub lends its own.
    Borrowed,
}

pub struct Session {
    role: Role,
    target: TargetId,
    /// The tab that it is in; the session's own target if it is in none.
    tab: TargetId,
    parent: Option<SessionId>,
    page_events: PageEvents,
    network: NetworkSource,
    mouse_is_down: bool,
    /// A session of the hub's that is being told what was logged before it recorded.
    replays_console: bool,
}

impl Session {
    pub fn role(&self) -> Role {
        self.role
    }

    pub fn target(&self) -> &TargetId {
        &self.target
    }

    pub fn tab(&self) -> &TargetId {
        &self.tab
    }

    pub fn client(&self) -> Option<ClientId> {
        match self.role {
            Role::ClientRoot(id) | Role::Client(id) => Some(id),
            _ => None,
        }
    }

    pub fn hears_page(&self) -> bool {
        self.page_events != PageEvents::Off
    }

    pub fn borrows_page(&self) -> bool {
        self.page_events == PageEvents::Borrowed
    }

    /// Returns what it was before.
    pub fn set_page_events(&mut self, events: PageEvents) -> PageEvents {
        std::mem::replace(&mut self.page_events, events)
    }

    pub fn share_network(&mut self) {
        self.network.hub = true;
    }

    pub fn set_network_enabled(&mut self, enabled: bool) {
        self.network = NetworkSource { hub: self.network.hub && enabled, page: enabled };
    }

    /// Returns whether the domain still has to be turned on in the page, for a command that needs it there.
    pub fn claim_network(&mut self) -> bool {
        self.network.hub && !std::mem::replace(&mut self.network.page, true)
    }

    /// Whether it wants a network event that a session of the hub's with this role has got.
    pub fn shares_network_of(&self, source: Role) -> bool {
        self.network.hub && !(self.network.page && source == Role::HubTab)
    }

    pub fn follow_mouse(&mut self, event: &str) {
        self.mouse_is_down = event == "mousePressed" || self.mouse_is_down && event != "mouseReleased";
    }

    pub fn replays_console(&self) -> bool {
        self.replays_console
    }

    pub fn set_replaying(&mut self, replays: bool) {
        self.replays_console = replays;
    }
}

#[derive(Default)]
pub struct Sessions(HashMap<SessionId, Session>);

impl Sessions {
    pub fn add(
        &mut self,
        id: &SessionId,
        role: Role,
        target: &TargetId,
        tab: &TargetId,
        parent: Option<&SessionId>,
    ) {
        let session = Session {
            role,
            target: target.clone(),
            tab: tab.clone(),
            parent: parent.cloned(),
            page_events: PageEvents::Off,
            network: NetworkSource::default(),
            mouse_is_down: false,
            replays_console: false,
        };
        self.0.insert(id.clone(), session);
    }

    /// Also removes those that were attached through it.
    pub fn remove(&mut self, id: &SessionId) -> Vec<(SessionId, Session)> {
        let mut removed: Vec<_> = self.0.remove_entry(id).into_iter().collect();
        let mut visited = 0;
        while let Some(parent) = removed.get(visited).map(|(id, _)| id.clone()) {
            removed.extend(self.0.extract_if(|_, session| session.parent.as_ref() == Some(&parent)));
            visited += 1;
        }
        removed
    }

    pub fn get(&self, id: &str) -> Option<&Session> {
        self.0.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Session> {
        self.0.get_mut(id)
    }

    pub fn identify(&self, id: &str) -> Option<(SessionId, Role)> {
        self.0.get_key_value(id).map(|(id, session)| (id.clone(), session.role))
    }

    pub fn is_in_tab(&self, id: Option<&SessionId>, tab: &TargetId) -> bool {
        id.and_then(|id| self.get(id)).is_some_and(|session| session.tab == *tab)
    }

    /// The hub's own sessions in a tab: on the page first, then on its frames and workers.
    pub fn own_in(&self, tab: &TargetId) -> Vec<SessionId> {
        let mut own: Vec<_> =
            self.0.iter().filter(|(_, session)| session.tab == *tab && session.client().is_none()).collect();
        own.sort_by_key(|(_, session)| session.role != Role::HubTab);
        own.into_iter().map(|(id, _)| id.clone()).collect()
    }

    /// The hub's own session on a target.
    pub fn own_on(&self, target: &TargetId) -> Option<SessionId> {
        self.0
            .iter()
            .find(|(_, own)| own.target == *target && own.client().is_none())
            .map(|(id, _)| id.clone())
    }

    pub fn of_clients_on(&self, target: &TargetId) -> impl Iterator<Item = (ClientId, &SessionId, &Session)> {
        let on_target = self.0.iter().filter(move |(_, session)| session.target == *target);
        on_target.filter_map(|(id, session)| Some((session.client()?, id, session)))
    }

    /// Returns the sessions that have borrowed a tab's page events until now.
    pub fn end_borrowing(&mut self, tab: &TargetId) -> Vec<SessionId> {
        let borrowers =
            self.0.iter_mut().filter(|(_, session)| session.target == *tab && session.borrows_page());
        let end = |(id, session): (&SessionId, &mut Session)| {
            session.page_events = PageEvents::On;
            id.clone()
        };
        borrowers.map(end).collect()
    }

    pub fn is_attached(&self, client: ClientId, tab: &TargetId) -> bool {
        self.of_client(client).any(|session| session.tab == *tab)
    }

    /// Without its root.
    pub fn of_client(&self, client: ClientId) -> impl Iterator<Item = &Session> {
        self.0.values().filter(move |session| session.role == Role::Client(client))
    }

    pub fn stop_sharing_network(&mut self, client: ClientId) {
        for session in self.0.values_mut().filter(|session| session.role == Role::Client(client)) {
            session.network.hub = false;
        }
    }

    pub fn holding_mouse(&self, client: ClientId) -> Vec<SessionId> {
        let holding =
            self.0.iter().filter(|(_, session)| session.mouse_is_down && session.client() == Some(client));
        holding.map(|(id, _)| id.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_takes_those_attached_through_it_along() {
        let mut sessions = Sessions::default();
        let tab = TargetId::from("T");
        sessions.add(&"hub".into(), Role::HubTab, &tab, &tab, None);
        sessions.add(&"root".into(), Role::ClientRoot(1), &"".into(), &"".into(), None);
        sessions.add(&"page".into(), Role::Client(1), &tab, &tab, Some(&"root".into()));
        sessions.add(&"frame".into(), Role::Client(1), &"F".into(), &tab, Some(&"page".into()));
        assert!(sessions.is_attached(1, &tab));
        assert_eq!(sessions.remove(&"root".into()).len(), 3);
        assert_eq!((sessions.is_attached(1, &tab), sessions.own_in(&tab)), (false, vec!["hub".into()]));
    }

    #[test]
    fn a_session_with_network_events_of_its_own_shares_only_those_of_frames() {
        let mut sessions = Sessions::default();
        sessions.add(&"S".into(), Role::Client(1), &"T".into(), &"T".into(), None);
        let session = sessions.get_mut("S").unwrap();
        session.share_network();
        assert!(session.shares_network_of(Role::HubTab));
        assert!(session.claim_network() && !session.claim_network());
        assert!(!session.shares_network_of(Role::HubTab) && session.shares_network_of(Role::HubFrame(1)));
    }
}
