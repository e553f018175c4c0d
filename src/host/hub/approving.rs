//! A write on its way through a person's approval. The agent and the record are told each stage, whoever has control.

use serde_json::Value;

use super::guarding::failure_of;
use super::recording::recorded_url;
use super::state::State;
use crate::host::cdp;
use crate::host::guard::approvals::{Approval, Cause, Petitioner, Write};
use crate::host::ids::{RequestId, TargetId};
use crate::host::record::Fact;
use crate::host::snapshot::describe_request;
use crate::host::space::happenings::{Happening, Ruling};
use crate::host::space::tab::Tab;

impl State {
    /// A form may send itself from a new tab, which the agent has never seen.
    pub(super) fn asking_tab(&self, target: &TargetId) -> Option<&Tab> {
        let tab = self.spaces.tab(target)?;
        let opener =
            tab.opener().filter(|_| !tab.status().has_document() || tab.status().url() == "about:blank");
        opener.and_then(|opener| self.spaces.tab(opener)).or(Some(tab))
    }

    /// For a new tab whose first request was a write that is not sent.
    pub(super) fn end_refused_popup(&mut self, target: &TargetId) {
        if let Some(tab) = self.spaces.tab_mut(target).filter(|tab| !tab.status().has_document()) {
            tab.status_mut().give_up_navigation();
        }
    }

    pub fn hold_write(&mut self, target: Option<TargetId>, write: Write, petitioner: Petitioner) {
        let asking = target.as_ref().and_then(|target| self.asking_tab(target));
        let request =
            describe_request(&write.method, &write.url, asking.map_or("", |tab| tab.status().url()));
        let place = asking.and_then(|tab| Some((tab.space()?, tab.target().clone())));
        let typed = place
            .iter()
            .flat_map(|(space, tab)| self.records.typed_in(*space, tab))
            .map(Into::into)
            .collect();
        let is_scripts = matches!(petitioner, Petitioner::Script(_));
        let step = place
            .as_ref()
            .filter(|_| !is_scripts)
            .and_then(|(space, tab)| Some((*space, self.records.cause(*space, tab, self.browser.now())?)));
        let cause = Cause { tab: place.map(|(_, tab)| tab), step, request };
        let fact = Fact::Held { request: cause.request.clone() };
        self.note_in_record(&cause, Some((format!("{} waits for approval", cause.request), fact)));
        self.guards.approvals.add(Approval { id: 0, target, write, typed, cause }, petitioner);
    }

    /// It takes the place of what the record has said of the write so far.
    fn note_in_record(&mut self, cause: &Cause, effect: Option<(String, Fact)>) -> Option<()> {
        let (space, number) = cause.step?;
        let is_alike =
            |other: &Approval| (other.cause.step, &other.cause.request) == (cause.step, &cause.request);
        let is_last_alike = !self.guards.approvals.iter().any(is_alike);
        let step = self.records.step_mut(space, number)?;
        let held = Fact::Held { request: cause.request.clone() };
        step.caused.retain(|earlier| !is_last_alike || earlier.fact != held);
        let (told, fact) = effect?;
        let is_refused = fact == Fact::Refused;
        step.add(told.clone(), fact);
        if is_refused {
            self.mark_failed_by(space, number, &told);
        }
        Some(())
    }

    fn tell_outcome(&mut self, cause: &Cause, ruling: Ruling, fact: Fact) {
        self.note_in_record(cause, Some((ruling.to_string(), fact)));
        if let Some(tab) = cause.tab.as_ref().and_then(|tab| self.spaces.tab_mut(tab)) {
            tab.happenings_mut().add(Happening::Decided(ruling));
        }
    }

    /// The browser calls such a write cancelled, like one that may have left.
    pub(super) fn record_withdrawal(
        &mut self,
        approval: &Approval,
        request: Option<&RequestId>,
    ) -> Option<()> {
        if let Some((tab, request)) =
            approval.target.as_ref().and_then(|tab| self.spaces.tab_mut(tab)).zip(request)
        {
            tab.activity_mut().forget_request(request);
        }
        let Approval { cause, write, .. } = approval;
        let (space, number) = cause.step?;
        let is_unanswered = |fact: &Fact| {
            matches!(fact, Fact::Request { method, url, status: None, .. }
                if *method == write.method && *url == recorded_url(&write.url))
        };
        self.records.step_mut(space, number)?.caused.retain(|earlier| !is_unanswered(&earlier.fact));
        let told = format!("{} was not sent: the page gave it up before it was approved", cause.request);
        self.tell_outcome(cause, Ruling::Other(told), Fact::Refused);
        Some(())
    }

    /// Returns whether the write still waited.
    pub fn decide(&mut self, id: u64, is_approved: bool) -> bool {
        let Some((approval, petitioner)) =
            self.guards.approvals.take_if(|approval, _| approval.id == id).pop()
        else {
            return false;
        };
        match petitioner {
            Petitioner::Script(reply) => _ = reply.send(is_approved),
            Petitioner::Browser { session, proceed, network_id } => {
                self.wire
                    .tell(session.as_ref(), [if is_approved { proceed } else { failure_of(&proceed, true) }]);
                if !is_approved {
                    approval.target.iter().for_each(|target| self.end_refused_popup(target));
                    let write = describe_request(&approval.write.method, &approval.write.url, "");
                    self.tell_outcome(
                        &approval.cause,
                        Ruling::BlockedWrite { write, reason: "the user refused it" },
                        Fact::Refused,
                    );
                } else if let Some(request) = network_id {
                    self.guards.approvals.await_answer(request, approval);
                }
            }
        }
        true
    }

    /// Takes each event of a tab. The answer in an agent's own tab is told as any other is.
    pub(super) fn follow_approved(&mut self, method: &str, params: &[u8]) -> Option<()> {
        let may_answer = matches!(
            method,
            "Network.responseReceived" | "Network.requestWillBeSent" | "Network.loadingFailed"
        );
        let event: Value =
            (may_answer && self.guards.approvals.awaits_answer()).then(|| cdp::read(params))??;
        let status = event["response"]["status"].as_u64().or(event["redirectResponse"]["status"].as_u64());
        let outcome = status
            .map(|status| status.to_string())
            .or(event["errorText"].as_str().map(|_| "failed".into()))?;
        let Approval { target, write, cause, .. } =
            self.guards.approvals.take_answered(event["requestId"].as_str()?)?;
        if target == cause.tab && self.spaces.tab(target.as_ref()?).is_some_and(Tab::is_agents) {
            return self.note_in_record(&cause, None);
        }
        let status = status.and_then(|status| status.try_into().ok());
        let fact =
            Fact::Request { method: write.method, url: recorded_url(&write.url), status, is_direct: true };
        self.tell_outcome(
            &cause,
            Ruling::Other(format!("{} {outcome}, once the user had approved it", cause.request)),
            fact,
        );
        Some(())
    }

    /// The first write of a tab that waits for approval, in words.
    pub fn held_write(&self, target: &TargetId) -> Option<String> {
        let is_its =
            |held: &&Approval| [&held.target, &held.cause.tab].into_iter().flatten().any(|tab| tab == target);
        let request = &self.guards.approvals.iter().find(is_its)?.cause.request;
        Some(format!("{request} is waiting for approval, which the user gives in `ego-native view`"))
    }
}
