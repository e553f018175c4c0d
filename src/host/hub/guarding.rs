//! Holds commands and requests to the guards, and tells agents and viewers what was stopped.

use serde_json::{Value, json};

use super::clients::ClientKind;
use super::state::State;
use crate::error::{Code, Result};
use crate::host::cdp::{self, Command};
use crate::host::guard::address::{FILES, scheme_of};
use crate::host::guard::approvals::{Petitioner, Write};
use crate::host::guard::confinement::{Effect, refusal};
use crate::host::guard::own_files::path_of_url;
use crate::host::guard::policy::{Writes, blocked_hosts_text};
use crate::host::guard::privacy;
use crate::host::ids::{ClientId, RequestId, SessionId, TargetId};
use crate::host::protocol::{Note, TabEvent};
use crate::host::snapshot::describe_request;
use crate::host::space::happenings::{Happening, Ruling};
use crate::host::space::tab::Tab;

/// Pictures, styles, scripts and fonts are only ever read, and need not be paused until a script changes a method.
const MAY_WRITE: [&str; 6] = ["Document", "XHR", "Fetch", "Ping", "CSPViolationReport", "Other"];
/// The browser's own pages can change its settings, and read files.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "about", "data", "blob"];
const MOST_DOOMED: usize = 1000;
const VIEW_IS_CLOSED: &str = "blocked: while a guard is on, an agent's tab cannot load the live view";
const READ_ONLY: &str = "the agent is read-only (--writes deny). Only the user can change that, or list the address in allowWrites";
const LIMITS_WHEN_CONNECTED: &str = "in a browser that ego-native did not start, the guards hold only in the agent's tabs, \
    and not for WebSockets, WebRTC, shared workers, prefetches or name lookups";

pub enum Verdict {
    Pass,
    Hold,
    BlockHost(String),
    Refuse(Ruling),
}

impl State {
    /// A launched browser is watched as a whole, nearest to the network: no worker, route or client gets past that.
    pub fn watch_requests(&mut self) {
        let mut patterns = match (self.guards.policy.guards_writes(), self.guards.has_changed_method) {
            (false, _) => Vec::new(),
            (true, false) => MAY_WRITE.map(|kind| json!({ "resourceType": kind })).into(),
            (true, true) => vec![json!({ "urlPattern": "*" })],
        };
        patterns.extend(self.guards.has_opened_file.then(|| json!({ "urlPattern": "file:*" })));
        patterns.extend(self.guards.hidden_port().map(|port| json!({ "urlPattern": format!("*:{port}/*") })));
        if self.browser.is_ours() && !patterns.is_empty() {
            self.wire.tell(None, [Command::new("Fetch.enable", json!({ "patterns": patterns }))]);
        } else if !self.browser.is_ours() && (!patterns.is_empty() || !self.guards.policy.is_open()) {
            self.interception.pause_all();
            let used: Vec<_> = self.spaces.tabs().filter(|tab| tab.is_in_use()).collect();
            for tab in used {
                for session in self.sessions.own_in(tab.target()) {
                    self.wire.tell(Some(&session), self.interception.commands(!tab.routes().is_empty()));
                }
            }
        }
    }

    /// Call before a paused request goes on with `changes`.
    pub(super) fn watch_changes(&mut self, changes: &Value) {
        let may_write = self.guards.policy.guards_writes() && !changes["method"].is_null();
        if may_write && !std::mem::replace(&mut self.guards.has_changed_method, true) {
            self.watch_requests();
        }
    }

    pub(super) fn tell_limits(&mut self, client: ClientId) {
        let is_due = !self.browser.is_ours() && !self.guards.policy.is_open();
        if is_due && !std::mem::replace(&mut self.guards.has_told_limits, true) {
            self.clients.note(client, &Note::Notice { text: LIMITS_WHEN_CONNECTED.into() });
        }
    }

    /// For a URL that an agent tells the browser to open. Hosts are checked later, once the browser has read it.
    pub fn check_destination(&mut self, client: ClientId, url: &str) -> Result<()> {
        self.check_file_url(url)?;
        let (policy, is_confined) = (&self.guards.policy, self.guards.confined.contains_key(&client));
        let Some(scheme) = scheme_of(url).filter(|_| is_confined || !policy.is_open()) else { return Ok(()) };
        let is_browsers = scheme == "about" && !url.trim().to_ascii_lowercase().starts_with("about:blank");
        let problem = match &*scheme {
            "file" if is_confined => return Err(refusal("open a file: URL")),
            "file" => policy.blocked_host(FILES).map(|_| blocked_hosts_text(&[FILES])),
            _ if self.guards.is_view(url) => Some(VIEW_IS_CLOSED.into()),
            _ if WEB_SCHEMES.contains(&&*scheme) && !is_browsers => None,
            _ => Some("blocked: while a guard is on, only web pages can be opened".into()),
        };
        problem.map_or(Ok(()), |problem| Err(Code::OperationFailed.error(problem)))
    }

    /// For an agent's DevTools command. `tab` is that of its session.
    pub(super) fn check_command(
        &mut self,
        client: ClientId,
        tab: Option<&TargetId>,
        method: &str,
        params: &[u8],
    ) -> Result<()> {
        self.check_files_of_command(method, params)?;
        if let Some(tab) = tab.filter(|_| method == "Page.navigate") {
            self.note_refusal(tab, true, None);
        }
        let confinement = self.guards.confined.get(&client);
        if confinement.is_none() && self.guards.policy.is_open()
            || self.clients.kind(client) != Some(ClientKind::Agent)
        {
            return Ok(());
        }
        let blocked = |why: &str| {
            Err(Code::OperationFailed.error(format!("{method} is blocked while a guard is on: {why}")))
        };
        let is_checked = !matches!(method.split('.').next(), Some("Runtime" | "Emulation"));
        if confinement.is_none() && !is_checked {
            return Ok(());
        }
        let Some(params) = cdp::read::<Value>(if params.is_empty() { b"{}" } else { params }) else {
            return blocked("its parameters nest too deep to be checked");
        };
        if confinement.map(|own| own.check(method, &params)).transpose()? == Some(Effect::RunsCode) {
            self.admit_code(tab)?;
        }
        let changes_request = !params["url"].is_null() || !params["method"].is_null();
        match method {
            "Page.navigate" | "Target.createTarget" => {
                self.check_destination(client, params["url"].as_str().unwrap_or_default())
            }
            "Target.createBrowserContext" if !params["proxyServer"].is_null() || !self.browser.is_ours() => {
                blocked("its tabs would not be guarded")
            }
            "Input.dispatchDragEvent"
                if params["data"]["files"].as_array().is_some_and(|files| !files.is_empty())
                    && self.guards.policy.blocked_host(FILES).is_some() =>
            {
                blocked("a dropped file opens as a file: page")
            }
            "Fetch.continueRequest" | "Network.continueInterceptedRequest"
                if changes_request && !self.browser.is_ours() =>
            {
                blocked("use page.route()")
            }
            "Fetch.continueRequest" | "Network.continueInterceptedRequest" => {
                self.watch_changes(&params);
                Ok(())
            }
            "Network.loadNetworkResource" if !self.browser.is_ours() => {
                blocked("its request would not be checked")
            }
            "Target.sendMessageToTarget"
            | "Target.exposeDevToolsProtocol"
            | "Target.setRemoteLocations"
            | "Target.openDevTools"
            | "Tethering.bind"
            | "Extensions.loadUnpacked" => blocked("it would get past the checks"),
            _ => Ok(()),
        }
    }

    /// Tabs that opened each other can reach into each other's documents.
    fn tabs_around(&self, target: &TargetId) -> impl Iterator<Item = &Tab> {
        let own = self.spaces.tab(target);
        self.spaces
            .tabs()
            .filter(move |tab| own.is_some_and(|own| own.target() == tab.target() || own.is_related_to(tab)))
    }

    /// A confined script's own code and a secret are never in one document.
    pub fn admit_code(&mut self, target: Option<&TargetId>) -> Result<()> {
        let Some(target) = target.filter(|target| self.spaces.tab(target).is_some()) else {
            return Err(refusal("run code outside a tab"));
        };
        if self.tabs_around(target).any(|tab| tab.exposure().holds_secret) {
            return Err(refusal(
                "run code in a page that holds a secret. Locators, looks and actions still work",
            ));
        }
        if let Some(tab) = self.spaces.tab_mut(target) {
            tab.exposure_mut().has_run_code = true;
        }
        Ok(())
    }

    pub fn admit_secret(&mut self, client: ClientId, target: &TargetId) -> Result<()> {
        let is_exposed = |tab: &Tab| {
            tab.exposure().has_run_code || !tab.routes().is_empty() || tab.settings().has_init_scripts()
        };
        if self.guards.confined.contains_key(&client) && self.tabs_around(target).any(is_exposed) {
            return Err(refusal(
                "have a secret typed into a page in which it has run code, or which has routes or init scripts. \
                 Open the page anew, without those",
            ));
        }
        if let Some(tab) = self.spaces.tab_mut(target) {
            tab.exposure_mut().holds_secret = true;
        }
        Ok(())
    }

    /// A confined script can hand a tab off by itself, so there somebody must be seen to attend.
    fn is_persons(&self, tab: &Tab) -> bool {
        let space = tab.space().and_then(|space| self.spaces.get(space).ok());
        let is_attended = || {
            let mut viewers = self.clients.awake(ClientKind::Viewer);
            !self.browser.is_headless()
                || viewers.any(|viewer| self.sessions.is_attached(viewer, tab.target()))
        };
        space.is_some_and(|space| space.owner() != crate::host::protocol::Owner::Agent)
            && (!self.guards.has_confined || is_attended())
    }

    pub fn judge_request(&self, tab: Option<&TargetId>, method: &str, url: &str) -> Verdict {
        let is_persons = tab.and_then(|tab| self.spaces.tab(tab)).is_some_and(|tab| self.is_persons(tab));
        if is_persons && !self.browser.is_ours() {
            return Verdict::Pass;
        }
        if let Some(Err(refusal)) = path_of_url(url).map(|path| self.guards.own_files.check(&path)) {
            return Verdict::Refuse(Ruling::Other(refusal.to_string()));
        }
        if self.guards.is_view(url) {
            return Verdict::Refuse(Ruling::Other(VIEW_IS_CLOSED.into()));
        }
        if let Some(host) = self.guards.policy.blocked_host(url) {
            return Verdict::BlockHost(host);
        }
        let refuse = |reason| {
            Verdict::Refuse(Ruling::BlockedWrite { write: describe_request(method, url, ""), reason })
        };
        match self.guards.policy.writes_to(method, url) {
            Writes::Deny if !is_persons => refuse(READ_ONLY),
            Writes::Ask if !is_persons && self.is_closing => refuse("the browser is closing"),
            Writes::Ask if !is_persons && !self.guards.approvals.has_room() => {
                refuse("too many writes wait for approval")
            }
            Writes::Ask if !is_persons => Verdict::Hold,
            _ => Verdict::Pass,
        }
    }

    /// The tab of a request that the browser as a whole has paused. A worker's is that of a tab at its origin.
    pub(super) fn tab_of_request(&self, event: &Value) -> Option<TargetId> {
        let frame = TargetId::from(event["frameId"].as_str().unwrap_or_default());
        if let Some(tab) = self.spaces.tab_holding(&frame) {
            return Some(tab.target().clone());
        }
        let origin = format!("{}/", event["request"]["headers"]["Origin"].as_str()?);
        let at_origin = self.spaces.tabs().filter(|tab| tab.status().url().starts_with(&origin));
        at_origin.max_by_key(|tab| tab.is_agents()).map(|tab| tab.target().clone())
    }

    /// Sends `proceed`, the `Fetch.continueRequest` for the paused request in `event`, if the guards agree.
    pub(super) fn screen(
        &mut self,
        session: Option<&SessionId>,
        tab: Option<TargetId>,
        event: &Value,
        proceed: Command,
    ) {
        let sent =
            |key: &str| proceed.params[key].as_str().or(event["request"][key].as_str()).unwrap_or_default();
        let (method, url) = (sent("method"), sent("url"));
        let is_page = event["resourceType"] == "Document" && tab.as_deref() == event["frameId"].as_str();
        let verdict = match self.judge_request(tab.as_ref(), method, url) {
            // A beacon outlives its page, and the browser would send it as soon as we let go.
            Verdict::Hold if event["resourceType"] == "Ping" => Verdict::Refuse(Ruling::BlockedWrite {
                write: describe_request(method, url, ""),
                reason: "a beacon cannot wait for approval",
            }),
            verdict => verdict,
        };
        match verdict {
            Verdict::Pass => self.wire.tell(session, [proceed]),
            Verdict::Hold => {
                let write =
                    Write { method: method.into(), url: url.into(), ..Write::of_request(&event["request"]) };
                let network_id = event["networkId"].as_str().map(RequestId::from);
                if let Some(tab) = tab.as_ref().filter(|_| is_page) {
                    self.notify(ClientKind::Agent, tab, TabEvent::NavigationHeld);
                }
                let session = session.cloned();
                self.hold_write(tab, write, Petitioner::Browser { session, network_id, proceed });
            }
            Verdict::BlockHost(host) => {
                if let Some(tab) = &tab {
                    self.note_refusal(tab, is_page, Some(blocked_hosts_text(&[&host])));
                    self.note_blocked_host(tab, host, is_page);
                }
                self.wire.tell(session, [failure_of(&proceed, false)]);
            }
            Verdict::Refuse(ruling) => {
                if let Some(tab) = &tab {
                    self.note_refusal(tab, is_page, Some(ruling.to_string()));
                    let asking = self.asking_tab(tab).map_or(tab, Tab::target).clone();
                    self.add_happening(&asking, Happening::Guarded(ruling));
                    self.end_refused_popup(tab);
                }
                self.wire.tell(session, [failure_of(&proceed, is_page)]);
            }
        }
    }

    /// Fails the writes that wait, of which `select` knows that nobody wants them any more.
    pub(super) fn drop_writes(&mut self, select: impl Fn(Option<&TargetId>, Option<&RequestId>) -> bool) {
        let dropped = self.guards.approvals.take_if(|approval, petitioner| match petitioner {
            Petitioner::Browser { network_id, .. } => select(approval.target.as_ref(), network_id.as_ref()),
            Petitioner::Script(reply) => reply.is_closed(),
        });
        for (approval, petitioner) in dropped {
            if let Petitioner::Browser { session, proceed, network_id } = petitioner {
                self.wire.tell(session.as_ref(), [failure_of(&proceed, true)]);
                self.record_withdrawal(&approval, network_id.as_ref());
            }
        }
    }

    fn note_refusal(&mut self, target: &TargetId, is_page: bool, refusal: Option<String>) {
        if let Some(tab) = self.spaces.tab_mut(target).filter(|_| is_page) {
            tab.exposure_mut().refusal = refusal;
        }
    }

    pub fn note_blocked_host(&mut self, target: &TargetId, host: String, is_page: bool) {
        let space =
            self.spaces.tab(target).and_then(Tab::space).and_then(|space| self.spaces.get_mut(space).ok());
        if let Some(space) = space.filter(|_| host != FILES) {
            space.note_blocked_host(&host, is_page);
        }
        self.add_happening(target, Happening::Blocked(host));
    }

    /// Takes each event of the hub's own sessions in a tab.
    pub(super) fn follow_for_guards(&mut self, target: &TargetId, method: &str, params: &[u8]) -> Option<()> {
        let is_persons = self.spaces.tab(target).is_some_and(|tab| tab.is_in_use() && !tab.is_agents());
        let guards_hosts = self.guards.policy.guards_hosts();
        let event = || cdp::read::<Value>(params);
        // A restored tab, or a person, opens a file without a command.
        if matches!(method, "Page.frameStartedNavigating" | "Page.frameNavigated")
            && memchr::memmem::find(params, br#""url":"file:"#).is_some()
        {
            self.watch_files();
        }
        self.follow_approved(method, params);
        match method {
            "Network.requestWillBeSent" if is_persons || guards_hosts => {
                let event = event()?;
                if is_persons {
                    privacy::learn_request(&mut self.guards.mask.write(), &event["request"]);
                }
                let is_page = event["type"] == "Document" && event["frameId"] == **target;
                let host = self.guards.policy.blocked_host(event["request"]["url"].as_str()?);
                self.note_refusal(target, is_page, host.as_ref().map(|host| blocked_hosts_text(&[host])));
                if self.guards.doomed.len() > MOST_DOOMED {
                    self.guards.doomed.clear();
                }
                self.guards
                    .doomed
                    .insert(event["requestId"].as_str()?.into(), host.filter(|_| self.browser.is_ours())?);
            }
            "Page.navigatedWithinDocument" | "Page.frameStartedNavigating" if is_persons => {
                privacy::learn_url(&mut self.guards.mask.write(), event()?["url"].as_str()?);
            }
            "Network.webSocketCreated" if guards_hosts && self.browser.is_ours() => {
                let host = self.guards.policy.blocked_host(event()?["url"].as_str()?)?;
                self.note_blocked_host(target, host, false);
            }
            "Network.loadingFailed" if guards_hosts || !self.guards.approvals.is_empty() => {
                let event = event()?;
                let id = RequestId::from(event["requestId"].as_str()?);
                self.drop_writes(|_, request| request == Some(&id));
                let host = self.guards.doomed.remove(&id)?;
                self.note_blocked_host(target, host, event["type"] == "Document");
            }
            _ => {}
        }
        Some(())
    }
}

/// An aborted navigation leaves the page as it is, with what was typed into its form.
pub(super) fn failure_of(proceed: &Command, keeps_page: bool) -> Command {
    let reason = if keeps_page { "Aborted" } else { "BlockedByClient" };
    Command::new(
        "Fetch.failRequest",
        json!({ "requestId": proceed.params["requestId"], "errorReason": reason }),
    )
}
