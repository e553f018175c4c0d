//! Ends a browser in order, without letting out a write that a guard stops.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Hub, frozen};
use crate::error::Result;
use crate::host::cdp::Command;

const TIME_TO_END_PAGES: Duration = Duration::from_secs(3);
const WRITERS: [&str; 3] = ["page", "service_worker", "shared_worker"];

impl Hub {
    /// Asks the browser to save its profile and exit. After an error it is to be killed instead.
    pub async fn close_browser(&self) -> Result<()> {
        if self.lock().guards.policy.guards_writes() {
            tokio::time::timeout(TIME_TO_END_PAGES, self.end_writers()).await.map_err(|_| frozen())??;
        }
        self.lock().wire.tell(None, [Command::bare("Browser.close")]);
        Ok(())
    }

    /// Call before leaving a connected browser, which would then send them.
    pub async fn refuse_held_writes(&self) {
        self.lock().is_closing = true;
        if !self.lock().guards.approvals.is_empty() {
            self.lock().drop_writes(|_, _| true);
            _ = self.ask_within(TIME_TO_END_PAGES, None, &Command::bare("Browser.getVersion")).await;
        }
    }

    /// The tabs that end from now on are still part of the saved work.
    pub fn is_closing(&self) -> bool {
        self.lock().is_closing
    }

    /// A browser that exits sends what is paused, and pages write as they close. So they end first, under the guard.
    async fn end_writers(&self) -> Result<()> {
        self.lock().is_closing = true;
        let filter = WRITERS.map(|kind| json!({ "type": kind }));
        loop {
            self.lock().drop_writes(|_, _| true);
            let listed: Value =
                self.call(None, Command::new("Target.getTargets", json!({ "filter": filter }))).await?;
            let targets = listed["targetInfos"].as_array().into_iter().flatten();
            let of_sites = targets
                .filter(|one| !one["url"].as_str().unwrap_or_default().starts_with("chrome-extension:"));
            let closings: Vec<_> = of_sites
                .map(|one| Command::new("Target.closeTarget", json!({ "targetId": one["targetId"] })))
                .collect();
            if closings.is_empty() {
                return Ok(());
            }
            self.lock().wire.tell(None, closings);
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}
