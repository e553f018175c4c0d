//! Windows has no signals to guard. The guard thread only waits for its deadline there.

use std::io;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

static WOKEN: Mutex<bool> = Mutex::new(false);
static WAKE: Condvar = Condvar::new();

pub struct Alarm;

impl Alarm {
    #[allow(clippy::unnecessary_wraps, reason = "as on other systems")]
    pub fn open() -> io::Result<Self> {
        Ok(Self)
    }

    #[allow(clippy::unused_self, reason = "as on other systems")]
    pub fn wait(&self, limit: Option<Duration>) -> Option<i32> {
        let mut woken = WOKEN.lock();
        WAKE.wait_while_for(
            &mut woken,
            |woken| !std::mem::take(woken),
            limit.unwrap_or(Duration::from_hours(1)),
        );
        None
    }
}

pub fn wake() {
    *WOKEN.lock() = true;
    WAKE.notify_all();
}

pub fn arm() {}

pub fn stop_script_if_killed(_: i32) {}

pub fn die_by(signal: i32, _: &Alarm) -> ! {
    super::system::exit_now(128 + signal)
}
