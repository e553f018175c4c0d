//! Writes steps into a space's record, and reads it masked.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::error::Result;
use crate::host::hub::Hub;
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::network::activity::Time;
use crate::host::record::files::RecordFiles;
use crate::host::record::{Outcome, Record};
use crate::host::space::tab::Tab;

impl Hub {
    pub fn begin_step(
        &self,
        client: ClientId,
        step: u64,
        target: &TargetId,
        call: &str,
        label: Option<String>,
    ) -> Result<()> {
        self.lock_for_tab(client, target)?.begin_step((client, step), target, call, label);
        Ok(())
    }

    pub fn end_step(&self, client: ClientId, step: u64, outcome: Outcome) {
        self.lock().end_step((client, step), outcome);
    }

    pub fn record_script_error(&self, client: ClientId, space: Option<SpaceId>, error: String) {
        let mut state = self.lock();
        if let Some(space) = state.resolve(client, space) {
            state.add_script_error(space, error);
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

    pub fn add_news(&self, target: &TargetId, at: Time, texts: &[String]) -> Option<()> {
        self.lock().add_news(target, at, texts)
    }

    /// The step whose outcome the tab shows now, unless a person or a dialog has the tab.
    pub fn step_to_illustrate(&self, space: SpaceId, target: &TargetId) -> Option<u64> {
        let state = self.lock();
        state.spaces.tab(target).filter(|tab| tab.is_agents() && tab.status().dialog_event().is_none())?;
        state.records.cause(space, target, state.browser.now())
    }

    pub fn masked_record(&self, space: SpaceId) -> Option<Record> {
        self.lock().masked_record(space)
    }

    /// Masked, and with the names of the files that any record still needs.
    pub fn take_changed_records(&self) -> (Vec<Record>, HashSet<String>) {
        let state = &mut *self.lock();
        let spaces = state.records.take_changed();
        let all =
            state.records.summaries().into_iter().filter_map(|summary| state.records.get(summary.space));
        let names = all.flat_map(RecordFiles::names_of).collect();
        (spaces.into_iter().filter_map(|space| state.masked_record(space)).collect(), names)
    }
}
