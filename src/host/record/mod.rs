//! What agents have done in each space, for a person to check and for a test to repeat.
//!
//! `hub/recording.rs` feeds it, and `calls/recording.rs` takes its pictures and writes it.

pub mod files;
mod step;

use std::collections::{BTreeMap, HashMap};

pub use self::step::{Fact, News, Outcome, Record, RecordSummary, Stage, Step, shortened};
use super::ids::{ClientId, SpaceId, TargetId};

const MOST_RECORDS: usize = 30;
const MOST_STEPS: usize = 1000;
/// In bytes of JSON, for the steps of one space.
const LARGEST_RECORD: usize = 512 << 10;
const MOST_PICTURES: usize = 60;
const MOST_PASSWORDS: usize = 50;
const MOST_TYPED: usize = 8;
const TYPING_CALLS: [&str; 5] =
    ["selectOption", "fill", "pressSequentially", "keyboard.type", "keyboard.insertText"];
/// What comes later than this after a tab's last step is the page's own doing.
const LONGEST_CAUSE_MS: f64 = 60_000.0;

#[derive(Default)]
struct Kept {
    record: Record,
    revision: u64,
    written: u64,
    /// With the number that stands for each. They are never written.
    passwords: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Records {
    kept: BTreeMap<SpaceId, Kept>,
    /// The steps that have begun, by their client and its own number for them.
    open: HashMap<(ClientId, u64), (SpaceId, u64)>,
    last_revision: u64,
}

impl Records {
    pub fn restored(mut records: Vec<Record>) -> Self {
        for step in records.iter_mut().flat_map(|record| &mut record.steps).filter(|step| step.is_open()) {
            step.end(Some("the keeper was killed during this call".into()));
        }
        let kept = records.into_iter().map(|record| (record.space, Kept { record, ..Kept::default() }));
        Self { kept: kept.collect(), ..Self::default() }
    }

    pub fn get(&self, space: SpaceId) -> Option<&Record> {
        self.kept.get(&space).map(|kept| &kept.record)
    }

    pub fn summaries(&self) -> Vec<RecordSummary> {
        let summary = |Kept { record, revision, .. }: &Kept| RecordSummary {
            space: record.space,
            name: record.name.clone(),
            revision: *revision,
            last_at: record.steps.last().map_or(0.0, |step| step.at),
        };
        self.kept.values().map(summary).collect()
    }

    fn change(&mut self, space: SpaceId) -> Option<&mut Kept> {
        let kept = self.kept.get_mut(&space)?;
        self.last_revision += 1;
        kept.revision = self.last_revision;
        Some(kept)
    }

    /// Returns its number.
    pub fn add(&mut self, space: SpaceId, name: &str, mut step: Step) -> u64 {
        if !self.kept.contains_key(&space) && self.kept.len() >= MOST_RECORDS {
            let oldest =
                self.summaries().into_iter().min_by(|one, other| one.last_at.total_cmp(&other.last_at));
            self.kept.retain(|id, _| oldest.as_ref().is_none_or(|oldest| oldest.space != *id));
        }
        self.kept.entry(space).or_default();
        let Some(Kept { record, .. }) = self.change(space) else { return 0 };
        record.space = space;
        name.clone_into(&mut record.name);
        let last = record.steps.last();
        // A loop that polls must not push the task out of the record.
        let repeats = |last: &&Step| {
            matches!(&*step.call, "look" | "snapshot" | "evaluate")
                && last.call == step.call
                && last.tab == step.tab
                && last.error.is_none()
        };
        if let Some(last) = last.filter(repeats) {
            return last.number;
        }
        let number = last.map_or(1, |last| last.number + 1);
        step.number = number;
        record.steps.push(step);
        if record.steps.len() > MOST_STEPS {
            record.steps.remove(0);
            record.dropped += 1;
        }
        number
    }

    pub fn begin(&mut self, key: (ClientId, u64), space: SpaceId, name: &str, step: Step) {
        let number = self.add(space, name, step);
        self.open.insert(key, (space, number));
    }

    /// Its space, and its number there.
    pub fn end(&mut self, key: (ClientId, u64)) -> Option<(SpaceId, u64)> {
        self.open.remove(&key)
    }

    pub fn open_step(&mut self, key: (ClientId, u64)) -> Option<&mut Step> {
        let (space, number) = *self.open.get(&key)?;
        self.step_mut(space, number)
    }

    /// From now on, what happens in `tab` may be due to the client's open steps there.
    pub fn note_input(&mut self, client: ClientId, tab: &TargetId) {
        for key in self.open.keys().copied().filter(|(owner, _)| *owner == client).collect::<Vec<_>>() {
            if let Some(step) = self.open_step(key).filter(|step| step.tab == *tab && step.is_open()) {
                step.stage = Stage::Running;
            }
        }
    }

    /// Fails the open steps of a client, or without one of all. Returns their spaces.
    pub fn cut_short(&mut self, client: Option<ClientId>, error: &str) -> Vec<SpaceId> {
        let cut = self.open.extract_if(|(owner, _), _| client.is_none_or(|client| *owner == client));
        let places: Vec<_> = cut.map(|(_, place)| place).collect();
        for &(space, number) in &places {
            if let Some(step) = self.step_mut(space, number) {
                step.end(Some(error.into()));
            }
        }
        places.into_iter().map(|(space, _)| space).collect()
    }

    pub fn step_mut(&mut self, space: SpaceId, number: u64) -> Option<&mut Step> {
        self.change(space)?.record.steps.iter_mut().rfind(|step| step.number == number)
    }

    /// The number of the step to which something in `tab` at the time `at` is put down.
    pub fn cause(&self, space: SpaceId, tab: &TargetId, at: f64) -> Option<u64> {
        let earlier = self.get(space)?.steps.iter().rev().filter(|step| step.at <= at);
        let mut since_person = earlier.take_while(|step| step.call != "giveBack");
        let step = since_person.find(|step| step.tab == *tab && step.may_cause())?;
        (at - step.at < LONGEST_CAUSE_MS).then_some(step.number)
    }

    /// The latest texts that were typed in `tab`, from the last but one step that led to a page on.
    pub fn typed_in(&self, space: SpaceId, tab: &TargetId) -> Vec<&str> {
        let steps = self.get(space).into_iter().flat_map(|record| record.steps.iter().rev());
        let mut pages = 0;
        let recent = steps.filter(|step| step.tab == *tab).take_while(|step| {
            pages += usize::from(step.caused.iter().any(|effect| matches!(effect.fact, Fact::Page { .. })));
            pages < 2
        });
        let typing = recent.filter(|step| TYPING_CALLS.contains(&step.call.as_str()));
        typing.filter_map(|step| step.value.as_deref()).take(MOST_TYPED).collect()
    }

    /// What stands for a password. The same one gets the same number, so that a test can repeat it.
    pub fn placeholder(&mut self, space: SpaceId, password: &str) -> String {
        let Some(Kept { record, passwords, .. }) = self.change(space) else { return String::new() };
        let known = passwords.iter().find(|(earlier, _)| earlier == password).map(|(_, number)| *number);
        let number = known.unwrap_or_else(|| {
            record.passwords += 1;
            passwords.drain(..passwords.len().saturating_sub(MOST_PASSWORDS));
            passwords.push((password.into(), record.passwords));
            record.passwords
        });
        format!("[password {number}]")
    }

    pub fn passwords(&self, space: SpaceId) -> impl Iterator<Item = &(String, usize)> {
        self.kept.get(&space).into_iter().flat_map(|kept| &kept.passwords)
    }

    pub fn forget(&mut self, space: SpaceId) {
        self.kept.remove(&space);
    }

    /// Their files have gone.
    pub fn mark_unwritten(&mut self) {
        for space in self.kept.keys().copied().collect::<Vec<_>>() {
            self.change(space);
        }
    }

    /// The spaces whose records have changed since this was last asked. Each is first cut to its bounds.
    pub fn take_changed(&mut self) -> Vec<SpaceId> {
        let changed = self.kept.values_mut().filter(|kept| kept.written != kept.revision);
        let take = |kept: &mut Kept| {
            kept.written = kept.revision;
            cut_to_bounds(&mut kept.record);
            kept.record.space
        };
        changed.map(take).collect()
    }
}

fn cut_to_bounds(record: &mut Record) {
    let mut size = 0;
    let fits = |step: &&Step| {
        size += step.size();
        size <= LARGEST_RECORD
    };
    let excess = record.steps.len() - record.steps.iter().rev().take_while(fits).count();
    record.steps.drain(..excess);
    record.dropped += excess as u64;
    for step in record.steps.iter_mut().rev().filter(|step| step.has_picture).skip(MOST_PICTURES) {
        step.has_picture = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(call: &str, at: f64) -> Step {
        Step { call: call.into(), tab: "T".into(), at, ..Step::default() }
    }

    #[test]
    fn what_comes_during_a_look_is_put_down_to_the_action_and_nothing_to_one_before_a_person() {
        let mut records = Records::default();
        let numbers = [("click", 1.0), ("look", 2.0), ("look", 3.0), ("giveBack", 5.0)]
            .map(|(call, at)| records.add(7, "a", step(call, at)));
        assert_eq!(numbers, [1, 2, 2, 3]);
        assert_eq!([0.0, 4.0, 6.0].map(|at| records.cause(7, &"T".into(), at)), [None, Some(1), None]);
    }

    #[test]
    fn it_keeps_the_latest_steps_pictures_and_spaces() {
        let mut records = Records::default();
        for at in 0..1200 {
            let value = Some("x".repeat(1000));
            records.add(0, "a", Step { value, has_picture: true, ..step("fill", at.into()) });
        }
        assert_eq!(records.take_changed(), [0]);
        let record = records.get(0).unwrap();
        assert_eq!(record.dropped + record.steps.len() as u64, 1200);
        assert!(record.steps.iter().map(Step::size).sum::<usize>() <= LARGEST_RECORD);
        assert_eq!(record.steps.iter().filter(|step| step.has_picture).count(), MOST_PICTURES);
        for space in 1..=30 {
            records.add(space, "b", step("click", 2000.0));
        }
        assert!(records.get(0).is_none() && records.summaries().len() == MOST_RECORDS);
    }

    #[test]
    fn a_password_keeps_its_number() {
        let mut records = Records::default();
        records.add(0, "a", step("fill", 0.0));
        let shown = ["a", "b", "a"].map(|password| records.placeholder(0, password));
        assert_eq!(shown, ["[password 1]", "[password 2]", "[password 1]"]);
    }
}
