//! Phases, and the line that shows how far they are.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::modes::Form;
use super::terminal::{CYAN, DIM, GREEN, Look, RED};
use super::text::one_line;

const BAR_CELLS: usize = 20;
/// Up to here an estimate would be noise.
const EARLY: f64 = 0.05;
/// 0.29 * 100 is a hair under 29.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Pending,
    Active,
    Done,
    Failed,
}

#[derive(Clone, Serialize)]
pub struct Phase {
    name: String,
    status: Status,
    fraction: f64,
}

pub struct Progress {
    pub phases: Vec<Phase>,
    began: Instant,
}

impl Progress {
    pub fn new(names: Vec<String>) -> Self {
        let phases = names.into_iter().map(|name| Phase { name, status: Status::Pending, fraction: 0.0 });
        Self { phases: phases.collect(), began: Instant::now() }
    }

    fn current(&self) -> Option<usize> {
        self.phases.iter().position(|phase| matches!(phase.status, Status::Pending | Status::Active))
    }

    /// Changes the first unfinished phase. Returns whether that shows.
    pub(super) fn change(&mut self, status: Status, fraction: Option<f64>) -> bool {
        let (Some(index), percent) = (self.current(), self.percent()) else { return false };
        let phase = &mut self.phases[index];
        phase.fraction =
            if status == Status::Done { 1.0 } else { fraction.unwrap_or(phase.fraction).clamp(0.0, 1.0) };
        std::mem::replace(&mut phase.status, status) != status || self.percent() != percent
    }

    fn just_failed(&self) -> Option<&Phase> {
        self.phases
            .iter()
            .rfind(|phase| phase.status != Status::Pending)
            .filter(|phase| phase.status == Status::Failed)
    }

    /// Whether the line stays on the screen.
    pub(super) fn is_at_rest(&self) -> bool {
        self.current().is_none() || self.just_failed().is_some()
    }

    #[allow(clippy::cast_precision_loss, reason = "a count of phases")]
    fn fraction(&self) -> f64 {
        self.phases.iter().map(|phase| phase.fraction).sum::<f64>() / self.phases.len().max(1) as f64
    }

    #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "between 0 and 100")]
    fn percent(&self) -> usize {
        (self.fraction() * 100.0 + ROUNDING) as usize
    }

    fn eta(&self, elapsed: Duration) -> String {
        let done = self.fraction();
        if done <= EARLY + ROUNDING || self.is_at_rest() {
            return String::new();
        }
        let seconds = (elapsed.mul_f64((1.0 - done) / done) + Duration::from_millis(500)).as_secs();
        if seconds < 60 {
            format!(" ETA:~{seconds}s")
        } else {
            format!(" ETA:~{}m{}s", seconds / 60, seconds % 60)
        }
    }

    /// A line that is redrawn must not wrap: it gives up its phases, and then its end.
    pub(super) fn render(&self, form: Form, look: Look) -> String {
        let (eta, room) = (self.eta(self.began.elapsed()), look.terminal.columns.saturating_sub(1));
        let mut unpainted = look;
        unpainted.terminal.color = false;
        if form == Form::Full && (!look.redraws() || self.full_line(&eta, unpainted).width() <= room) {
            return self.full_line(&eta, look);
        }
        let label = match (self.just_failed(), self.current()) {
            (Some(phase), _) => format!("{} failed", one_line(&phase.name)),
            (None, Some(index)) => one_line(&self.phases[index].name),
            (None, None) => "done".into(),
        };
        let line = format!("[{}% {label}{eta}]", self.percent());
        if look.redraws() { look.clip(&line, room) } else { line }
    }

    fn full_line(&self, eta: &str, look: Look) -> String {
        let filled = self.percent() * BAR_CELLS / 100;
        let bar = look.pick("█", "#").repeat(filled) + &look.pick("░", "-").repeat(BAR_CELLS - filled);
        let phases = self.phases.iter().map(|phase| {
            let (style, fancy, ascii) = match phase.status {
                Status::Pending => (DIM, "○", "o"),
                Status::Active => (CYAN, "●", "*"),
                Status::Done => (GREEN, "✓", "+"),
                Status::Failed => (RED, "✗", "x"),
            };
            format!("{} {}", look.paint(style, look.pick(fancy, ascii)), one_line(&phase.name))
        });
        format!("[{bar}] {}% {}{eta}", self.percent(), phases.collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_follows_the_pace_so_far() {
        let mut progress = Progress::new(vec!["only".into()]);
        for (fraction, seconds, eta) in [(0.05, 8, ""), (2.0 / 3.0, 8, " ETA:~4s"), (0.1, 10, " ETA:~1m30s")]
        {
            progress.change(Status::Active, Some(fraction));
            assert_eq!(progress.eta(Duration::from_secs(seconds)), eta);
        }
    }
}
