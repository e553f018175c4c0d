//! Sends commands to the browser, and remembers who waits for each answer.

use std::collections::HashMap;

use super::message;
use crate::host::cdp::Command;
use crate::host::ids::SessionId;

pub type Sender = Box<dyn Fn(Vec<u8>) + Send>;

pub struct Wire<Waiter> {
    browser: Sender,
    last_id: u32,
    /// With the session that each command went to.
    pending: HashMap<u32, (Option<SessionId>, Waiter)>,
}

impl<Waiter> Wire<Waiter> {
    pub fn new(browser: Sender) -> Self {
        Self { browser, last_id: 0, pending: HashMap::new() }
    }

    /// Returns the command's id.
    pub fn send(
        &mut self,
        session: Option<&SessionId>,
        method: &str,
        params: &[u8],
        waiter: Option<Waiter>,
    ) -> u32 {
        // Chromium takes ids of 31 bits.
        self.last_id = self.last_id % (u32::MAX >> 1) + 1;
        if let Some(waiter) = waiter {
            self.pending.insert(self.last_id, (session.cloned(), waiter));
        }
        (self.browser)(message::command(self.last_id, method.as_bytes(), params, session));
        self.last_id
    }

    /// Sends commands whose answers nobody needs.
    pub fn tell(&mut self, session: Option<&SessionId>, commands: impl IntoIterator<Item = Command>) {
        for Command { method, params } in commands {
            self.send(session, method, params.to_string().as_bytes(), None);
        }
    }

    pub fn take(&mut self, id: u32) -> Option<Waiter> {
        self.pending.remove(&id).map(|(_, waiter)| waiter)
    }

    /// Oldest first.
    pub fn take_if(&mut self, select: impl Fn(Option<&SessionId>, &Waiter) -> bool) -> Vec<Waiter> {
        let mut taken: Vec<_> =
            self.pending.extract_if(|_, (session, waiter)| select(session.as_ref(), waiter)).collect();
        taken.sort_unstable_by_key(|(id, _)| *id);
        taken.into_iter().map(|(_, (_, waiter))| waiter).collect()
    }

    pub fn cut(&mut self) {
        self.browser = Box::new(drop);
    }

    #[cfg(test)]
    pub fn pending(&self) -> usize {
        self.pending.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_waiter_is_taken_once_and_in_order() {
        let mut wire = Wire::new(Box::new(drop));
        let ids: Vec<_> = (0..20).map(|waiter| wire.send(None, "A.b", b"", Some(waiter))).collect();
        assert_eq!([wire.take(ids[0]), wire.take(ids[0])], [Some(0), None]);
        assert_eq!(wire.take_if(|_, waiter| waiter % 5 == 0), [5, 10, 15]);
        assert_eq!(wire.pending(), 16);
    }
}
