//! What a person is shown of the agent in a space: where it points, what it does, and what it waits for.

use serde::{Deserialize, Serialize};

use crate::host::ids::TargetId;
use crate::host::protocol::records;

records! {
    #[derive(Copy)]
    pub enum Progress {
        Working,
        Idle,
        Failed,
        /// For a person.
        Waiting,
    }

    /// Of the agent's last step.
    #[derive(Default)]
    pub struct Pointer {
        pub target: TargetId,
        pub point: Option<(f64, f64)>,
        pub label: Option<String>,
    }
}

#[derive(Default)]
pub struct Presence {
    pub pointer: Option<Pointer>,
    /// Why the agent has handed off. It is empty if the agent gave no reason, and `None` if a person took over.
    pub reason: Option<String>,
    /// How the last round ended, if it failed.
    pub failure: Option<String>,
    /// The tab of the last step, until the record has its picture.
    pub changed_tab: Option<TargetId>,
}

impl Presence {
    fn pointer_in(&mut self, target: &TargetId) -> &mut Pointer {
        self.pointer.take_if(|pointer| pointer.target != *target);
        self.pointer.get_or_insert_with(|| Pointer { target: target.clone(), ..Pointer::default() })
    }

    pub fn point_at(&mut self, target: &TargetId, x: f64, y: f64) {
        self.pointer_in(target).point = Some((x, y));
    }

    pub fn set_label(&mut self, target: &TargetId, label: Option<String>) {
        self.pointer_in(target).label = label;
    }

    /// The agent goes on in this tab, at no place yet.
    pub fn move_to(&mut self, target: &TargetId, label: Option<String>) {
        self.pointer = Some(Pointer { target: target.clone(), point: None, label });
    }

    pub fn begin_step(&mut self, target: &TargetId) {
        self.failure = None;
        self.changed_tab = Some(target.clone());
    }
}
