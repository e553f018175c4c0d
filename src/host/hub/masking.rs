//! Tells the mask which sites each tab shows, what is typed there, and where that is sent.

use std::borrow::Cow;

use serde_json::Value;

use super::state::State;
use crate::host::cdp::{self, read};
use crate::host::guard::mask::About;
use crate::host::guard::privacy;
use crate::host::guard::strings::site_of;
use crate::host::ids::{ClientId, TargetId};

impl State {
    /// Takes each event of the hub's own sessions in a tab.
    pub(super) fn follow_for_mask(&mut self, target: &TargetId, method: &str, params: &[u8]) -> Option<()> {
        let is_persons = || self.spaces.tab(target).is_some_and(|tab| tab.is_in_use() && !tab.is_agents());
        match method {
            "Page.frameNavigated" => {
                let frame = read::<cdp::FrameNavigated>(params)?.frame;
                let url = frame.unreachable_url.unwrap_or(frame.url);
                let site = site_of(&url).or_else(|| site_of(&frame.security_origin));
                let mut mask = self.guards.mask.write();
                if frame.id == *target {
                    mask.forget_documents(|tab| tab == &**target || self.spaces.tab(&tab.into()).is_none());
                }
                mask.show_site(target, site?);
            }
            "Page.frameRequestedNavigation" if is_persons() => {
                let cdp::FrameEvent { reason, url, .. } = read(params)?;
                if reason? == "formSubmissionGet" {
                    privacy::learn_form(&mut self.guards.mask.write(), &url?);
                }
            }
            "Network.requestWillBeSent" | "Page.navigatedWithinDocument"
                if self.guards.mask.read().watches(target) =>
            {
                let event: Value = read(params)?;
                let request = event.get("request").unwrap_or(&event);
                let reached = privacy::follow_request(&mut self.guards.mask.write(), target, request)?;
                for (name, site) in reached {
                    self.spaces.secret_sites.entry(name).or_default().insert(site);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// For an event that is kept, and may be read when the tab shows another site.
    pub(super) fn masked<'a>(&self, target: &TargetId, params: &'a [u8]) -> Cow<'a, [u8]> {
        self.guards.mask.read().apply(params, About::tab(target))
    }

    /// The parameters of a command, with the true text in the place of what its client has read masked.
    pub(super) fn unmasked<'a>(
        &self,
        client: ClientId,
        tab: &TargetId,
        method: &str,
        params: &'a [u8],
    ) -> Cow<'a, [u8]> {
        let is_sent_on = match method {
            "Page.navigate" => true,
            "Fetch.continueRequest" | "Network.setCookie" | "Network.setCookies" | "Storage.setCookies" => {
                !self.guards.confined.contains_key(&client)
            }
            _ => false,
        };
        if is_sent_on { self.guards.mask.read().undo(params, About::tab(tab)) } else { params.into() }
    }
}
