//! How a round ends. Every ending passes through here, into the record and the space's state.

use std::time::{Duration, Instant};

use super::commands::FollowUp;
use super::routing;
use super::state::{State, Waiter};
use crate::error::{Code, Error};
use crate::host::cdp::Command;
use crate::host::ids::{ClientId, SpaceId};
use crate::host::record::{Step, shortened};

/// A command's clock starts a little before we hear of it.
const CLOCK_SLACK: Duration = Duration::from_millis(100);

impl State {
    /// `named` counts for a round that has worked in no space.
    pub fn end_round(&mut self, client: ClientId, named: Option<SpaceId>, error: Option<&str>) {
        let worked_in = self.clients.take_round(client).and_then(|round| round.space);
        let cut =
            self.records.cut_short(Some(client), error.unwrap_or("the script ended before this call did"));
        let space = named.filter(|&space| self.spaces.get(space).is_ok()).or(worked_in);
        if let Some(error) = error
            && let Some(space) = space.or_else(|| self.resolve(client, None))
        {
            self.fail_round(space, "script", error);
        }
        for space in cut {
            self.mark_failed(space, error.unwrap_or("the script ended before its last call did"));
        }
    }

    /// Call before a client is removed. One that has not said how its round ended was ended from outside.
    pub(super) fn abandon_round(&mut self, client: ClientId) {
        let round = self.clients.take_round(client);
        let is_late =
            round.and_then(|round| round.deadline).is_some_and(|at| Instant::now() + CLOCK_SLACK >= at);
        let how = if is_late {
            "the command was stopped by its --timeout"
        } else {
            "the command was ended by a signal"
        };
        let Some(space) = round.and_then(|round| round.space) else {
            return self.end_round(client, None, round.map(|_| how));
        };
        // An action that never ended would keep every later wait waiting.
        let now = self.browser.now();
        let acted_in = self.spaces.get(space).ok().and_then(|space| space.presence().pointer.clone());
        if let Some(tab) = acted_in.and_then(|pointer| self.spaces.tab_mut(&pointer.target)) {
            tab.activity_mut().end_action(now);
        }
        self.end_round(client, Some(space), Some(how));
    }

    /// Takes back all that a client holds beside its sessions.
    pub(super) fn release_client(&mut self, client: ClientId) {
        self.guards.confined.remove(&client);
        self.guards.mask.write().forget_client(client);
        routing::drop_handlers_of(self, client);
        self.downloads.forget_client(client);
        for session in self.sessions.holding_mouse(client) {
            // An open drag would swallow all later input.
            self.wire.tell(Some(&session), [Command::bare("Input.cancelDragging")]);
        }
        // Some of its commands went by the hub's own sessions.
        self.wire.take_if(|_, waiter| {
            matches!(waiter, Waiter::Client(command) if command.client == client && command.follow_up == FollowUp::None)
        });
        self.wire.tell(None, self.permissions.forget_client(client));
    }

    fn mark_failed(&mut self, space: SpaceId, error: &str) {
        let words = shortened(error.lines().next().unwrap_or_default().into());
        _ = self.spaces.get_mut(space).map(|space| space.presence_mut().failure = Some(words));
    }

    /// For what a step has caused after its own end. Once the agent has gone on, it says nothing of the space.
    pub(super) fn mark_failed_by(&mut self, space: SpaceId, number: u64, error: &str) {
        let latest =
            self.records.get(space).and_then(|record| record.steps.iter().rfind(|step| step.may_cause()));
        if latest.is_some_and(|step| step.number == number) {
            self.mark_failed(space, error);
        }
    }

    /// The space may have been closed since.
    fn fail_round(&mut self, space: SpaceId, call: &str, error: &str) -> Option<()> {
        self.mark_failed(space, error);
        let record = self.records.get(space);
        let last = record
            .and_then(|record| record.steps.iter().rfind(|step| !matches!(&*step.call, "look" | "close")));
        let is_told = |told: &String| error.starts_with(told.trim_end_matches('…'));
        if call == "script"
            && last.is_some_and(|last| last.call != call && last.error.as_ref().is_some_and(is_told))
        {
            return Some(());
        }
        let error = Some(shortened(error.into()));
        if self.spaces.get(space).is_ok() {
            self.add_step(space, None, call)?.error = error;
        } else {
            let (name, at) = (record?.name.clone(), self.browser.now());
            self.records.add(space, &name, Step { at, call: call.into(), error, ..Step::default() });
        }
        Some(())
    }

    pub(super) fn record_browsers_end(&mut self, reason: &Error) {
        self.records.cut_short(None, &reason.to_string());
        let spaces: Vec<_> = self.spaces.iter().map(crate::host::space::Space::id).collect();
        for space in spaces {
            if reason.code() == Code::BrowserUnavailable && self.records.get(space).is_some() {
                let failure = self.spaces.get(space).ok().and_then(|space| space.presence().failure.clone());
                self.fail_round(space, "crash", &reason.to_string());
                _ = self.spaces.get_mut(space).map(|space| space.presence_mut().failure = failure);
            }
        }
    }

    /// A space that had failed is still failed, and one whose browser has crashed is told that it is back.
    pub(super) fn record_restore(&mut self) {
        let with_tabs =
            self.spaces.iter().filter(|space| space.dormant_tabs().is_some_and(|tabs| !tabs.is_empty()));
        for space in with_tabs.map(crate::host::space::Space::id).collect::<Vec<_>>() {
            let Some(record) = self.records.get(space) else { continue };
            let last = record.steps.iter().rfind(|step| !matches!(&*step.call, "look" | "crash" | "restore"));
            if let Some(error) = last.and_then(|step| step.error.clone()) {
                self.mark_failed(space, &error);
            }
            self.add_step(space, None, "restore");
        }
    }
}
