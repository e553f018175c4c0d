//! Writes steps into a space's record, and reads it masked.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::error::Result;
use crate::host::hub::Hub;
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::network::activity::{Request, Time};
use crate::host::protocol::SentWrite;
use crate::host::record::files::RecordFiles;
use crate::host::record::{News, Outcome, Record};
use crate::host::space::tab::Tab;

impl Hub {
    pub fn begin_step(
        &self,
        client: ClientId,
        step: u64,
        target: &TargetId,
        call: &str,
        label: Option<String>,
        sought: Option<String>,
    ) -> Result<()> {
        self.lock_for_tab(client, target)?.begin_step((client, step), target, call, label, sought);
        Ok(())
    }

    pub fn aim_step(
        &self,
        key: (ClientId, u64),
        target: &TargetId,
        words: String,
        point: Option<(f64, f64)>,
    ) {
        self.lock().aim_step(key, target, words, point);
    }

    /// Returns where it is, if it has failed.
    pub fn end_step(
        &self,
        client: ClientId,
        step: u64,
        outcome: Outcome,
    ) -> Option<(SpaceId, u64, TargetId)> {
        self.lock().end_step((client, step), outcome)
    }

    pub fn record_traced(&self, target: &TargetId, traced: &[Request]) {
        self.lock().record_traced(target, traced);
    }

    pub fn end_round(&self, client: ClientId, space: Option<SpaceId>, error: Option<&str>) {
        self.lock().end_round(client, space, error);
    }

    pub fn record_write(
        &self,
        client: ClientId,
        space: Option<SpaceId>,
        tab: Option<&TargetId>,
        sent: SentWrite,
    ) {
        let mut state = self.lock();
        if let Some(space) =
            tab.and_then(|tab| state.spaces.tab(tab)?.space()).or_else(|| state.resolve(client, space))
        {
            state.add_request(space, tab, sent);
        }
    }

    pub fn record_snapshot(&self, target: &TargetId) {
        let mut state = self.lock();
        if let Some(space) = state.spaces.tab(target).and_then(Tab::space) {
            state.add_step(space, Some(target), "snapshot");
        }
    }

    pub fn record_look(&self, target: &TargetId, text: &str) {
        self.lock().record_look(target, text);
    }

    /// The browser's time, and a JSON list of what the record says was typed in the tab until then.
    pub fn typed_so_far(&self, target: &TargetId) -> Option<(Time, Value)> {
        let state = self.lock();
        Some((state.browser.now(), json!(state.records.typed_in(state.spaces.tab(target)?.space()?, target))))
    }

    pub fn add_news(&self, target: &TargetId, at: Time, texts: &[News]) -> Option<()> {
        self.lock().add_news(target, at, texts)
    }

    /// The step whose outcome the tab shows now, unless a person or a dialog has the tab.
    pub fn step_to_illustrate(&self, space: SpaceId, target: &TargetId) -> Option<u64> {
        let state = self.lock();
        state.spaces.tab(target).filter(|tab| tab.is_agents() && tab.status().dialog_event().is_none())?;
        state.records.cause(space, target, state.browser.now())
    }

    /// With the steps from the time `since` on.
    pub fn masked_record(&self, space: SpaceId, since: f64) -> Option<Record> {
        self.lock().masked_record(space, since)
    }

    /// Masked, and with the names of the files that any record still needs.
    pub fn take_changed_records(&self) -> (Vec<Record>, HashSet<String>) {
        let state = &mut *self.lock();
        let spaces = state.records.take_changed();
        let all =
            state.records.summaries().into_iter().filter_map(|summary| state.records.get(summary.space));
        let names = all.flat_map(RecordFiles::names_of).collect();
        (spaces.into_iter().filter_map(|space| state.masked_record(space, 0.0)).collect(), names)
    }
}
