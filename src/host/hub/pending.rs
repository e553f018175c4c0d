//! Sends commands to the browser, and remembers who waits for each answer.

use serde_json::Value;

use super::commands::Forwarded;
use super::{Session, State, message, tabs};
use crate::error::{Error, Result};
use crate::host::ids::SessionId;

type Continuation = Box<dyn FnOnce(&mut State, Result<&[u8]>) + Send>;

pub struct Pending {
    /// Where the command went.
    pub session: Option<SessionId>,
    pub purpose: Purpose,
}

pub enum Purpose {
    Client(Forwarded),
    Hub(Continuation),
}

impl State {
    pub(super) fn transmit(
        &mut self,
        session: Option<&SessionId>,
        method: &[u8],
        params: &[u8],
        purpose: Option<Purpose>,
    ) {
        // Chromium takes ids of 31 bits.
        self.last_id = self.last_id % (u32::MAX >> 1) + 1;
        if let Some(purpose) = purpose {
            self.pending.insert(self.last_id, Pending { session: session.cloned(), purpose });
        }
        (self.browser)(message::command(self.last_id, method, params, session));
    }

    /// Sends a command of the host's own and ignores the answer.
    pub(super) fn tell(&mut self, session: Option<&SessionId>, method: &str, params: &Value) {
        self.transmit(session, method.as_bytes(), params.to_string().as_bytes(), None);
    }

    pub(super) fn request(
        &mut self,
        session: Option<&SessionId>,
        method: &str,
        params: &Value,
        then: impl FnOnce(&mut Self, Result<&[u8]>) + Send + 'static,
    ) {
        let is_gone = session.is_some_and(|session| !self.sessions.contains_key(session));
        match self.ended.clone().or_else(|| is_gone.then(tabs::detached)) {
            Some(reason) => then(self, Err(reason)),
            None => self.transmit(
                session,
                method.as_bytes(),
                params.to_string().as_bytes(),
                Some(Purpose::Hub(Box::new(then))),
            ),
        }
    }

    /// Removes the commands that `select` picks, oldest first. It also gets each one's session.
    pub(super) fn take_pending(
        &mut self,
        select: impl Fn(&Purpose, Option<&Session>) -> bool,
    ) -> Vec<Purpose> {
        let sessions = &self.sessions;
        let session_of = |pending: &Pending| pending.session.as_ref().and_then(|id| sessions.get(id));
        let mut taken: Vec<_> =
            self.pending.extract_if(|_, pending| select(&pending.purpose, session_of(pending))).collect();
        taken.sort_unstable_by_key(|(id, _)| *id);
        taken.into_iter().map(|(_, pending)| pending.purpose).collect()
    }

    pub(super) fn fail_pending(
        &mut self,
        reason: &Error,
        select: impl Fn(&Purpose, Option<&Session>) -> bool,
    ) {
        for purpose in self.take_pending(select) {
            self.fail(purpose, reason);
        }
    }

    pub(super) fn fail(&mut self, purpose: Purpose, reason: &Error) {
        match purpose {
            Purpose::Client(command) => self.refuse(&command, &reason.to_string()),
            Purpose::Hub(then) => then(self, Err(reason.clone())),
        }
    }
}
