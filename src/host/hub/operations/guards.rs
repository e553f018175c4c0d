//! Changes to the guards, secrets, and the requests that a script sends by itself.

use std::path::Path;

use tokio::sync::oneshot;

use crate::error::{Code, Result};
use crate::host::guard::address::Address;
use crate::host::guard::approvals::{Petitioner, Write};
use crate::host::guard::confinement::Confinement;
use crate::host::guard::mask::{About, Audience};
use crate::host::guard::policy::blocked_hosts_text;
use crate::host::guard::strings::site_of;
use crate::host::hub::Hub;
use crate::host::hub::guarding::Verdict;
use crate::host::hub::state::State;
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::protocol::{Passage, PassageProxy};
use crate::host::proxy::Credentials;
use crate::host::space::settings::Settings;
use crate::host::space::tab::{Tab, detached};

pub enum Clearance {
    Given(Passage),
    /// A person has yet to approve the request.
    Awaited(Passage, oneshot::Receiver<bool>),
}

impl Hub {
    pub fn confine(&self, client: ClientId, confinement: Confinement) {
        let mut state = self.lock();
        state.guards.confined.insert(client, confinement);
        state.guards.has_confined = true;
        state.watch_requests();
    }

    /// Keeps guarded tabs from loading the live view.
    pub fn guard_view(&self, port: u16) {
        let mut state = self.lock();
        state.guards.view_port = Some(port);
        state.watch_requests();
    }

    pub fn allow_host(&self, space: SpaceId, host: String) -> Result<()> {
        let mut state = self.lock();
        state.spaces.get_mut(space)?.forget_blocked_host(&host);
        state.guards.policy.grant(host);
        Ok(())
    }

    pub fn decide(&self, approval: u64, is_approved: bool) -> bool {
        self.lock().decide(approval, is_approved)
    }

    /// The tab's write that waits for approval, in words.
    pub fn held_write(&self, target: &TargetId) -> Option<String> {
        self.lock().held_write(target)
    }

    /// Without a `target`, the space's active tab counts, if there is one.
    pub fn clear_request(
        &self,
        client: ClientId,
        space: Option<SpaceId>,
        target: Option<TargetId>,
        write: Write,
    ) -> Result<Clearance> {
        let state = &mut *self.lock();
        let space = state.resolve(client, space);
        let target = target.or_else(|| Some(state.spaces.active_tab(space?)?.target().clone()));
        // What a person may send from a tab, a script may not.
        let tab = target.filter(|target| state.spaces.tab(target).is_some_and(Tab::is_agents));
        let passage = passage_to(state, tab.as_ref(), &write.url)?;
        match state.judge_request(tab.as_ref(), &write.method, &write.url) {
            Verdict::Pass => Ok(Clearance::Given(passage)),
            Verdict::Hold => {
                let (reply, decision) = oneshot::channel();
                state.hold_write(tab, write.shortened(), Petitioner::Script(reply));
                Ok(Clearance::Awaited(passage, decision))
            }
            Verdict::BlockHost(host) => Err(Code::OperationFailed.error(blocked_hosts_text(&[&host]))),
            Verdict::Refuse(ruling) => Err(Code::OperationFailed.error(ruling.to_string())),
        }
    }

    pub fn use_secrets(&self, file: &Path) -> Result<()> {
        let State { guards, spaces, .. } = &mut *self.lock();
        guards.secrets.load(file, &mut guards.mask.write(), &spaces.secret_sites)
    }

    /// Fails unless a secret may be typed in the tab, and masks it from now on.
    pub fn begin_typing_secret(
        &self,
        client: ClientId,
        target: &TargetId,
        frame: &TargetId,
        name: &str,
        origin: &str,
        text: &str,
    ) -> Result<()> {
        let mut state = self.lock();
        if state.spaces.tab_holding(frame).is_none_or(|tab| tab.target() != target) {
            return Err(detached());
        }
        state.admit_secret(client, target)?;
        let State { guards, spaces, .. } = &mut *state;
        let (mut mask, site) = (guards.mask.write(), site_of(origin).unwrap_or_default());
        // On another site it is not typed. Where nothing is known of the tab, it may be.
        if mask.sites_in(target).is_empty() || mask.sites_in(target).contains(&site) {
            mask.show_site(target, site.clone());
            let sites = spaces.secret_sites.entry(name.into()).or_default();
            sites.insert(site);
            mask.hide_secret(name, text, sites.clone());
        }
        Ok(())
    }

    pub fn note_fields(
        &self,
        client: ClientId,
        target: &TargetId,
        fields: &[(String, String)],
    ) -> Result<()> {
        let mut state = self.lock_for_tab(client, target)?;
        if let Some(tab) = state.spaces.tab_mut(target) {
            tab.happenings_mut().note_sensitive_field();
        }
        for (name, value) in fields {
            state.guards.mask.write().note_field(target, name, value);
        }
        Ok(())
    }

    pub fn hide_typed(
        &self,
        client: ClientId,
        target: &TargetId,
        json: &str,
        is_thorough: bool,
    ) -> Result<String> {
        let audience = if is_thorough { Audience::Archive } else { Audience::Reader };
        let about = About { audience, ..About::tab(target) };
        let state = self.lock_for_tab(client, target)?;
        Ok(String::from_utf8_lossy(&state.guards.mask.read().apply(json.as_bytes(), about)).into_owned())
    }
}

fn passage_to(state: &State, tab: Option<&TargetId>, url: &str) -> Result<Passage> {
    let browser = &state.browser;
    browser.proxies.expect_known()?;
    let address = Address::of_url(url).ok_or_else(|| Code::InvalidArgument.error("it is no http(s) URL"))?;
    let proxy = browser.proxies.pick(&address, url.starts_with("https:")).map(|proxy| PassageProxy {
        scheme: proxy.scheme,
        host: proxy.address.host.clone(),
        port: proxy.address.port,
        authorization: proxy.credentials.as_ref().map(Credentials::basic),
    });
    let usual = Settings::default();
    let settings = tab.and_then(|tab| state.spaces.tab(tab)).map_or(&usual, |tab| tab.settings());
    let headers = settings.request_headers(&browser.user_agent);
    Ok(Passage { headers, ignores_https_errors: browser.ignores_https_errors, proxy })
}
