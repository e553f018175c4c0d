//! Lets any session see and close a dialog, also one that attached after it opened.

use super::commands::{FollowUp, Forwarded};
use super::pending::Purpose;
use super::{State, message};
use crate::error::Code;
use crate::host::ids::{SessionId, TargetId};

const OPENING: &str = "Page.javascriptDialogOpening";

impl State {
    pub(super) fn open_dialog(&mut self, target: &TargetId, params: &[u8]) {
        let Some(tab) = self.spaces.tab_mut(target) else { return };
        tab.dialog = Some(params.to_vec());
        self.relay_page_event(target, OPENING, params);
        // The page answers nothing until the dialog closes.
        let stuck = self.take_pending(|purpose, session| {
            session.is_some_and(|session| session.tab == *target)
                && !matches!(purpose, Purpose::Client(command) if command.follow_up != FollowUp::PageEnable)
        });
        for purpose in stuck {
            match purpose {
                Purpose::Client(enable) => self.answer(&enable, b"{}"),
                own @ Purpose::Hub(_) => self.fail(own, &Code::OperationFailed.error("a dialog has opened")),
            }
        }
    }

    pub(super) fn close_dialog(&mut self, target: &TargetId, params: &[u8]) {
        if let Some(tab) = self.spaces.tab_mut(target) {
            tab.dialog = None;
        }
        self.relay_page_event(target, "Page.javascriptDialogClosed", params);
    }

    pub(super) fn enable_page(&mut self, mut command: Forwarded, session: &SessionId, params: &[u8]) {
        let was_enabled = self.set_page_enabled(session, true);
        let tab = self.sessions.get(session).and_then(|session| self.spaces.tab(&session.target));
        let Some(dialog) = tab.and_then(|tab| tab.dialog.as_ref()) else {
            command.follow_up = FollowUp::PageEnable;
            return self.pass_on(command, session, "Page.enable", params);
        };
        if !was_enabled {
            self.deliver(command.client, &message::event(OPENING.as_bytes(), dialog, Some(session)));
        }
        self.answer(&command, b"{}");
        self.transmit(Some(session), b"Page.enable", params, None);
    }

    /// Returns what it was before.
    pub(super) fn set_page_enabled(&mut self, session: &SessionId, enabled: bool) -> bool {
        self.sessions
            .get_mut(session)
            .is_some_and(|session| std::mem::replace(&mut session.page_enabled, enabled))
    }
}
