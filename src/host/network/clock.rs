//! Turns the network's monotonic times into those of the page's clock.

use super::activity::Time;

/// Two readings that differ by less are the same.
const SAME_MS: Time = 2.0;
/// No stall is this long: the clock has been set, or the machine has slept.
const JUMP_MS: Time = 1000.0;

#[derive(Default)]
pub struct Clock {
    offset: Time,
    last_reading: Time,
}

impl Clock {
    /// An event tells both times in seconds. The browser may have stalled between them, so one reading alone counts for little.
    pub fn compare(&mut self, monotonic: f64, wall: f64) {
        let reading = (wall - monotonic) * 1000.0;
        if (reading - self.last_reading).abs() < SAME_MS || (reading - self.offset).abs() > JUMP_MS {
            self.offset = reading;
        }
        self.last_reading = reading;
    }

    pub fn time_of(&self, monotonic: f64) -> Time {
        monotonic * 1000.0 + self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stray_reading_moves_nothing_but_two_alike_or_a_jump_do() {
        let mut clock = Clock::default();
        let times = [500.0, 500.03, 500.0, 500.25, 500.25, 560.0].map(|wall| {
            clock.compare(0.0, wall);
            format!("{:.0}", clock.time_of(0.0))
        });
        assert_eq!(times, ["500000", "500000", "500000", "500000", "500250", "560000"]);
    }
}
