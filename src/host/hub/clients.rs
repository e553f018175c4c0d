//! The scripts and viewers that are connected, and the one way out to each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::OwnedMutexGuard;

use super::discovery::Discovery;
use super::reach::Reach;
use crate::host::callers::{Caller, DEFAULT_SPACE, caller_of};
use crate::host::ids::{ClientId, SessionId, SpaceId, TargetId};
use crate::host::processes::is_own_child;
use crate::host::protocol::{Kind, Note, Peer};

const MOST_SELECTIONS: usize = 100;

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
    /// Only a command has one. A program that uses us as a library works in `default`.
    command: Option<CommandProcess>,
    /// Where it works if it names no space, once that has been asked.
    default_space: Option<String>,
    /// Only a script of our own SDK has one.
    script: Option<Script>,
    /// The tabs in which it is its turn to give input. They are free again when it leaves.
    turns: HashMap<TargetId, OwnedMutexGuard<()>>,
    has_unsaved_work: bool,
    has_lasting_effects: bool,
}

/// The two differ where a standby works for the command.
#[derive(Clone, Copy)]
struct CommandProcess {
    worker: u32,
    command: u32,
}

#[derive(Default)]
struct Script {
    /// The spaces that it has worked in.
    entered: HashSet<SpaceId>,
    /// Those that a person has taken since, of which it has not heard.
    taken: HashSet<SpaceId>,
    /// Until it has said how it ended.
    round: Option<Round>,
}

#[derive(Clone, Copy)]
pub struct Round {
    /// When its `--timeout` runs out.
    pub deadline: Option<Instant>,
    /// The one that it has worked in last.
    pub space: Option<SpaceId>,
}

#[derive(Default)]
pub struct Clients {
    joined: HashMap<ClientId, Client>,
    /// The process at the other end of each socket.
    processes: HashMap<ClientId, u32>,
    /// What scripts have selected last, until whoever has started them asks. The oldest comes first.
    selections: Vec<(String, SpaceId)>,
    last_id: ClientId,
    last_renewal: Option<Instant>,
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
                command: None,
                default_space: None,
                script: None,
                turns: HashMap::new(),
                has_unsaved_work: false,
                has_lasting_effects: false,
            },
        );
    }

    pub fn renew(&mut self, id: ClientId) {
        if let Some(Client { peer, kind, root, .. }) = self.joined.remove(&id) {
            self.add(id, peer, kind, root);
            self.last_renewal = Some(Instant::now());
        }
    }

    /// When a step has last ended whose client stayed.
    pub fn last_renewal(&self) -> Option<Instant> {
        self.last_renewal
    }

    pub fn note_reach(&mut self, id: ClientId, reach: Reach) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.has_unsaved_work |= reach != Reach::Reads;
            client.has_lasting_effects |= reach == Reach::Lasts;
        }
    }

    pub fn take_unsaved_work(&mut self, id: ClientId) -> bool {
        self.joined.get_mut(&id).is_none_or(|client| std::mem::take(&mut client.has_unsaved_work))
    }

    pub fn has_lasting_effects(&self, id: ClientId) -> bool {
        self.joined.get(&id).is_none_or(|client| client.has_lasting_effects)
    }

    /// Returns its root session.
    pub fn remove(&mut self, id: ClientId) -> Option<SessionId> {
        self.processes.remove(&id);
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

    pub fn note_process(&mut self, id: ClientId, process: u32) {
        self.processes.insert(id, process);
    }

    pub fn begin_as_command(&mut self, id: ClientId, on_behalf_of: Option<u32>) {
        if let (Some(client), Some(&worker)) = (self.joined.get_mut(&id), self.processes.get(&id)) {
            client.command = Some(CommandProcess { worker, command: on_behalf_of.unwrap_or(worker) });
            client.default_space = None;
            // A standby's warming up is no work.
            client.has_unsaved_work = false;
        }
    }

    /// Who has given the client's command, unless its default space is known already.
    pub fn unplaced_caller(&self, id: ClientId) -> Option<Caller> {
        let client = self.joined.get(&id).filter(|client| client.default_space.is_none())?;
        let commands = || self.joined.values().filter_map(|client| client.command);
        let on_behalf = |process| commands().find(|one| one.worker == process).map(|one| one.command);
        Some(caller_of(client.command?.command, on_behalf))
    }

    pub fn set_default_space(&mut self, id: ClientId, name: String) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.default_space = Some(name);
        }
    }

    pub fn default_space(&self, id: ClientId) -> &str {
        self.joined.get(&id).and_then(|client| client.default_space.as_deref()).unwrap_or(DEFAULT_SPACE)
    }

    pub fn note_selection(&mut self, key: String, space: SpaceId) {
        self.take_selection(&key);
        self.selections.push((key, space));
        self.selections.drain(..self.selections.len().saturating_sub(MOST_SELECTIONS));
    }

    pub fn take_selection(&mut self, key: &str) -> Option<SpaceId> {
        let at = self.selections.iter().position(|(own, _)| own == key)?;
        Some(self.selections.remove(at).1)
    }

    pub fn begin_script(&mut self, id: ClientId, deadline: Option<Instant>) {
        if let Some(client) = self.joined.get_mut(&id) {
            client.script =
                Some(Script { round: Some(Round { deadline, space: None }), ..Script::default() });
        }
    }

    fn script(&mut self, id: ClientId) -> Option<&mut Script> {
        self.joined.get_mut(&id)?.script.as_mut()
    }

    /// However its round ends from now on, it does so there.
    pub fn choose(&mut self, id: ClientId, space: SpaceId) {
        if let Some(round) = self.script(id).and_then(|script| script.round.as_mut()) {
            round.space = Some(space);
        }
    }

    /// Returns whether the client has slept through a person's time in the space.
    pub fn enter(&mut self, id: ClientId, space: SpaceId) -> bool {
        self.choose(id, space);
        self.script(id).is_some_and(|script| !script.entered.insert(space) && script.taken.contains(&space))
    }

    pub fn take_round(&mut self, id: ClientId) -> Option<Round> {
        self.script(id)?.round.take()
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

    /// A standby is our own child, and is awake while it warms up too.
    pub fn is_any_at_work(&self) -> bool {
        self.awake(ClientKind::Agent).any(|id| {
            let is_standby = || self.processes.get(&id).is_some_and(|&process| is_own_child(process));
            self.joined.get(&id).is_some_and(|client| client.command.is_some()) || !is_standby()
        })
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
