//! Whether a client may make a call, and work in a space or a tab.

use parking_lot::{MappedMutexGuard, MutexGuard};

use crate::error::{Code, Result};
use crate::host::guard::confinement::refusal;
use crate::host::hub::state::State;
use crate::host::hub::{ClientKind, Hub};
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::protocol::{Call, Owner};
use crate::host::space::Spaces;
use crate::host::space::settings::Setting;
use crate::host::space::tab::detached;

impl Hub {
    /// Whether this client may make the call at all.
    pub fn check_call(&self, client: ClientId, call: &Call) -> Result<()> {
        let state = &mut *self.lock();
        if state.clients.kind(client) == Some(ClientKind::Viewer) {
            return call
                .is_for_viewers()
                .then_some(())
                .ok_or_else(|| Code::InvalidArgument.error("the view cannot make this call"));
        }
        if call.is_for_viewers_alone() {
            return Err(Code::InvalidArgument.error("only a person can make this call, in the live view"));
        }
        if let Call::CreateTab { url, .. } = call {
            state.check_destination(client, url)?;
        }
        if let Call::TakeOverTaskSpace { space: None } = call {
            state.default_space(client);
        }
        let Some(confinement) = state.guards.confined.get(&client) else { return Ok(()) };
        let is_persons = |space: Option<SpaceId>| {
            let space = space.or_else(|| state.spaces.named(state.clients.default_space(client)));
            let space = space.and_then(|space| state.spaces.get(space).ok());
            space.is_some_and(|space| space.owner() != Owner::Agent)
        };
        let takes_back = || {
            Err(refusal("take control back. The user gives it, in the live view or with `ego-native give`"))
        };
        match call {
            Call::OpenView { .. } | Call::CloseView {} => Err(refusal("open or close the live view")),
            Call::ClearRequest { .. } => Err(refusal("open a connection")),
            Call::CloseFiles { .. } => Err(refusal("close files")),
            Call::ForgetRecord { .. } => Err(refusal("erase a record")),
            Call::Confine { .. } | Call::UseSecrets { .. } | Call::PrivatePaths {} => {
                Err(refusal("change its bounds"))
            }
            Call::TakeOverTaskSpace { space } if is_persons(*space) => takes_back(),
            Call::ClaimTaskSpace { space, .. } if is_persons(Some(*space)) => takes_back(),
            Call::ReceiveDownloads { folder } => confinement.check_path(folder),
            Call::TypeSecret { file, .. } if !state.guards.secrets.has_loaded(file) => {
                Err(refusal("use other secrets"))
            }
            Call::RunAtOrigins { jobs, .. } | Call::RunInActiveTab { jobs, .. } => {
                let is_web = |origin: &str| origin.starts_with("http://") || origin.starts_with("https://");
                jobs.iter()
                    .all(|job| is_web(&job.origin))
                    .then_some(())
                    .ok_or_else(|| refusal("run code outside the web"))
            }
            Call::Route { target, .. } => state.admit_code(Some(target)),
            Call::Configure { target, settings }
                if settings.iter().any(|one| matches!(one, Setting::InitScript { .. })) =>
            {
                state.admit_code(Some(target))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless an agent may work in the space. `default` is created if it is missing.
    pub fn enter_space(&self, client: ClientId, space: Option<SpaceId>) -> Result<SpaceId> {
        let mut state = self.lock();
        state.enter(client, space)?;
        Ok(state.resolve_or_create(client, space))
    }

    /// Fails unless an agent may work in the tab. That stays so for as long as the guard is held.
    pub fn enter_tab(&self, client: ClientId, target: &TargetId) -> Result<MappedMutexGuard<'_, Spaces>> {
        Ok(MutexGuard::map(self.lock_for_tab(client, target)?, |state| &mut state.spaces))
    }

    /// Fails unless an agent may work in the tab.
    pub(super) fn lock_for_tab(&self, client: ClientId, target: &TargetId) -> Result<MutexGuard<'_, State>> {
        let mut state = self.lock();
        let space = state.spaces.tab(target).ok_or_else(detached)?.space();
        state.enter(client, space)?;
        state.put_to_use(target);
        Ok(state)
    }
}
