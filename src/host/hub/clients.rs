//! The scripts and viewers that are connected, and the one way out to each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tokio::sync::OwnedMutexGuard;

use super::discovery::Discovery;
use crate::host::ids::{ClientId, SessionId, SpaceId, TargetId};
use crate::host::protocol::{Kind, Note, Peer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClientKind {
    Agent,
    /// A person in the live view.
    Viewer,
}

struct Client {
    peer: Arc<dyn Peer>,
    kind: ClientKind,
    /// A sleeping client hears only what it would otherwise be wrong about: dialogs, and the end of its sessions.
    is_asleep: bool,
    root: SessionId,
    /// The space that its latest DevTools command named. Events about targets and downloads go by it.
    command_space: Option<SpaceId>,
    discovery: Discovery,
    /// Only a script of our own SDK has one.
    script: Option<Script>,
    /// The tabs in which it is its turn to give input. They are free again when it leaves.
    turns: HashMap<TargetId, OwnedMutexGuard<()>>,
}

#[derive(Default)]
struct Script {
    /// The spaces that it has worked in.
    entered: HashSet<SpaceId>,
    /// Those that a person has taken since, of which it has not heard.
    taken: HashSet<SpaceId>,
}

#[derive(Default)]
pub struct Clients {
    joined: HashMap<ClientId, Client>,
    last_id: ClientId,
}

impl Clients {
    pub fn reserve(&mut self) -> ClientId {
        self.last_id += 1;
        self.last_id
    }

    pub fn add(&mut self, id: ClientId, peer: Arc<dyn Peer>, kind: ClientKind, root: SessionId) {
        let discovery = Discovery::default();
        self.joined.insert(
            id,
            Client {
                peer,
                kind,
                is_asleep: false,
                root,
                command_space: None,
                discovery,
                script: None,
                turns: HashMap::new(),
            },
        );
    }

    /// Returns its root session.
    pub fn remove(&mut self, id: ClientId) -> Option<SessionId> {
        self.joined.remove(&id).map(|client| client.root)
    }

    /// `last` is the last note of each.
    pub fn dismiss_all(&mut self, last: &Note<'_>) {
        self.joined.drain().for_each(|(_, client)| client.peer.note(last));
    }

    pub fn deliver(&self, id: ClientId, message: &[u8]) {
        self.joined.get(&id).inspect(|client| client.peer.deliver(Kind::Cdp, message));
    }

    pub fn note(&self, id: ClientId, note: &Note<'_>) {
        self.joined.get(&id).inspect(|client| client.peer.note(note));
    }

    pub fn peer(&self, id: ClientId) -> Option<Arc<dyn Peer>> {
        self.joined.get(&id).map(|client| client.peer.clone())
    }

    pub fn kind(&self, id: ClientId) -> Option<ClientKind> {
        self.joined.get(&id).map(|client| client.kind)
    }

    pub fn is_awake(&self, id: ClientId) -> bool {
        self.joined.get(&id).is_some_and(|client| !client.is_asleep)
    }

    pub fn set_asleep(&mut self, id: ClientId, is_asleep: bool) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.is_asleep = is_asleep;
        }
    }

    pub fn awake(&self, kind: ClientKind) -> impl Iterator<Item = ClientId> {
        self.joined
            .iter()
            .filter(move |(_, client)| client.kind == kind && !client.is_asleep)
            .map(|(id, _)| *id)
    }

    pub fn hold_turn(&mut self, id: ClientId, tab: TargetId, turn: OwnedMutexGuard<()>) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.turns.insert(tab, turn);
        }
    }

    pub fn end_turn(&mut self, id: ClientId, tab: &TargetId) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.turns.remove(tab);
        }
    }

    pub fn begin_script(&mut self, id: ClientId) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.script = Some(Script::default());
        }
    }

    fn script(&mut self, id: ClientId) -> Option<&mut Script> {
        self.joined.get_mut(&id)?.script.as_mut()
    }

    /// Returns whether the client has slept through a person's time in the space.
    pub fn enter(&mut self, id: ClientId, space: SpaceId) -> bool {
        self.script(id).is_some_and(|script| !script.entered.insert(space) && script.taken.contains(&space))
    }

    pub fn note_take_over(&mut self, space: SpaceId) {
        for script in self.joined.values_mut().filter_map(|client| client.script.as_mut()) {
            script.taken.extend(script.entered.get(&space));
        }
    }

    pub fn note_awareness(&mut self, id: ClientId, space: SpaceId) {
        self.script(id).map(|script| script.taken.remove(&space));
    }

    pub fn has_script_in(&self, space: SpaceId) -> bool {
        self.joined
            .values()
            .filter_map(|client| client.script.as_ref())
            .any(|script| script.entered.contains(&space))
    }

    pub fn sleeping(&self) -> usize {
        self.joined.values().filter(|client| client.is_asleep).count()
    }

    /// Notes the space that a command names, and returns the client's root session.
    pub fn begin_command(&mut self, id: ClientId, space: Option<SpaceId>) -> Option<SessionId> {
        let client = self.joined.get_mut(&id)?;
        client.command_space = space;
        Some(client.root.clone())
    }

    pub fn command_space(&self, id: ClientId) -> Option<SpaceId> {
        self.joined.get(&id)?.command_space
    }

    pub fn discovery(&mut self, id: ClientId) -> Option<&mut Discovery> {
        self.joined.get_mut(&id).map(|client| &mut client.discovery)
    }

    /// The announcements that waited for their tabs to be placed.
    pub fn take_undecided(&mut self) -> Vec<(ClientId, Vec<u8>)> {
        let of_each = self.joined.iter_mut().map(|(id, client)| (*id, client.discovery.take_undecided()));
        of_each.flat_map(|(id, events)| events.into_iter().map(move |event| (id, event))).collect()
    }
}
