//! A space's life, who has control of it, and what is saved of it.

use crate::error::{Code, Result};
use crate::host::guard::mask::{About, Audience, Mask};
use crate::host::guard::privacy;
use crate::host::hub::Hub;
use crate::host::hub::state::State;
use crate::host::ids::{ClientId, ContextId, SpaceId, TargetId};
use crate::host::protocol::{DetailedSpaces, Owner};
use crate::host::space::Space;
use crate::host::space::logins::Logins;
use crate::host::space::presence::Progress;
use crate::host::space::saved::SavedWork;

impl Hub {
    /// The name of the space in which a client works if it names none.
    pub fn default_space(&self, client: ClientId) -> String {
        self.lock().default_space(client)
    }

    pub fn resolve_or_create_space(&self, client: ClientId, named: Option<SpaceId>) -> SpaceId {
        self.lock().resolve_or_create(client, named)
    }

    pub fn describe_spaces(&self) -> DetailedSpaces {
        let state = self.lock();
        DetailedSpaces {
            task_spaces: state
                .spaces
                .iter()
                .map(|space| state.spaces.details(space, progress_of(&state, space)))
                .collect(),
            records: state.records.summaries(),
            approvals: state.guards.approvals.iter().cloned().collect(),
        }
    }

    /// Watches the downloads of a space's new context. Returns the logins that are to be loaded into it.
    pub fn set_up_context(&self, space: SpaceId, context: &ContextId) -> Result<Logins> {
        let state = &mut *self.lock();
        state.wire.tell(None, [state.downloads.watch(Some(context), true)]);
        Ok(state.spaces.get(space)?.own_logins().cloned().unwrap_or_default())
    }

    pub fn transfer_control(
        &self,
        client: ClientId,
        space: SpaceId,
        owner: Owner,
        reason: Option<String>,
    ) -> Result<()> {
        let state = &mut *self.lock();
        let before = state.spaces.get(space)?.owner();
        let call = match (before == Owner::Agent, owner) {
            (true, Owner::User) => Some("complete"),
            (true, Owner::AgentDelegatedToUser) => {
                Some(if reason.is_some() { "handOff" } else { "takeOver" })
            }
            (false, Owner::Agent) => Some("giveBack"),
            _ => None,
        };
        if let Some(step) = call.and_then(|call| state.add_step(space, None, call)) {
            step.label = reason.clone().filter(|reason| !reason.is_empty());
        }
        if before == Owner::Agent && owner != Owner::Agent {
            state.clients.note_take_over(space);
        }
        state.clients.note_awareness(client, space);
        let presence = state.spaces.get_mut(space)?.presence_mut();
        if before != owner || reason.is_some() {
            (presence.reason, presence.pointer, presence.failure) = (reason, None, None);
        }
        state.set_owner(space, owner)
    }

    /// The named space, or else the client's default one if it has been handed off.
    pub fn space_to_take_over(&self, client: ClientId, named: Option<SpaceId>) -> Result<SpaceId> {
        let mut state = self.lock();
        let space = state.resolve(client, named).map(|id| state.spaces.get(id)).transpose()?;
        space
            .filter(|space| named.is_some() || space.owner() == Owner::AgentDelegatedToUser)
            .map(Space::id)
            .ok_or_else(|| {
                Code::SpaceNotSelected.error("no task space is selected: name the one to take over")
            })
    }

    /// Returns its tabs, which the caller closes.
    pub fn close_space(&self, space: SpaceId) -> Result<Vec<TargetId>> {
        let mut state = self.lock();
        if state.records.get(space).is_some() {
            state.add_step(space, None, "close");
        }
        let is_isolated = state.spaces.get(space)?.is_isolated();
        let targets = state.spaces.close(space)?;
        if !is_isolated && !targets.is_empty() {
            state.keep_a_window_besides(&targets);
        }
        Ok(targets)
    }

    pub fn dispose_of_contexts(&self) {
        self.lock().dispose_of_contexts();
    }

    pub fn work_to_save(&self) -> SavedWork {
        let state = self.lock();
        let mut work = state.spaces.saved();
        clean_tabs(&state.guards.mask.read(), &mut work);
        for space in &mut work.spaces {
            space.downloads = state.downloads.running_in(space.id);
        }
        work
    }

    /// Whether the browser may hold something of this client's work that has not been copied.
    pub fn take_unsaved_work(&self, client: ClientId) -> bool {
        let mut state = self.lock();
        state.clients.take_unsaved_work(client) || state.has_uncopied_logins
    }

    /// Returns the contexts whose cookies are ours to save. `None` is the shared one.
    pub fn begin_copying_cookies(&self) -> Vec<Option<(SpaceId, ContextId)>> {
        let mut state = self.lock();
        state.has_uncopied_logins = false;
        let isolated = state.spaces.iter().filter_map(|space| Some((space.id(), space.context()?.clone())));
        isolated.map(Some).chain(state.browser.is_ours().then_some(None)).collect()
    }
}

fn progress_of(state: &State, space: &Space) -> Progress {
    let holds_a_write =
        || state.spaces.tabs_of(space.id()).any(|tab| state.held_write(tab.target()).is_some());
    if space.presence().reason.is_some() || holds_a_write() {
        Progress::Waiting
    } else if space.presence().failure.is_some() {
        Progress::Failed
    } else if space.owner() == Owner::Agent && state.clients.has_script_in(space.id()) {
        Progress::Working
    } else {
        Progress::Idle
    }
}

/// A restore would send an address again, and a draft with a card is no login. Logins are saved as they are.
fn clean_tabs(mask: &Mask, work: &mut SavedWork) {
    for tab in work.spaces.iter_mut().flat_map(|space| &mut space.tabs) {
        let about = About { audience: Audience::Reader, ..About::tab(&tab.target) };
        let url = privacy::address_to_save(mask, &tab.url, about);
        // A page without a title has its address for one.
        if url != tab.url || mask.hides(&tab.title, about) {
            tab.title.clear();
        }
        tab.url = url;
        tab.session_storage.drop_items(|value| mask.hides_card_in(value, about));
    }
}
