//! What the hub knows of one tab. It outlives the commands that use the tab.

pub mod history;
pub mod labels;
pub mod refs;
pub mod routes;
pub mod settings;

use std::collections::{HashSet, VecDeque};

use self::history::History;
use self::routes::Routes;
use self::settings::Settings;
use serde_json::Value;

use super::ids::{SessionId, SpaceId, TargetId};
use super::snapshot::Baselines;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// It was there before we came, or a person opened it.
    #[default]
    User,
    /// A client created it.
    Client,
    /// A page opened it.
    Popup,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Tab {
    /// Our in-page code in the top document, once a snapshot has reached it.
    pub world: Option<World>,
    pub target: TargetId,
    /// The hub's own session on it.
    pub session: SessionId,
    /// `None` for the moment between its birth and knowing whose it is.
    pub space: Option<SpaceId>,
    pub window: Option<i64>,
    pub origin: Origin,
    pub opener: Option<TargetId>,
    pub label: Option<String>,
    /// Whether it was opened through a labelled Page, and so is the agent's to close.
    pub opened_by_agent: bool,
    pub url: String,
    pub title: String,
    /// When a client last created or activated it; 0 for never.
    pub activated: u64,
    /// Whether an agent has worked in it. Until then it is left as it is.
    pub in_use: bool,
    pub has_focus_emulation: bool,
    pub records: bool,
    pub crashed: bool,
    pub has_document: bool,
    /// The URL of a navigation that has not committed. Chromium holds page commands back meanwhile.
    pub loading: Option<String>,
    /// The URLs that it has passed to `window.open`, for popups that are yet to appear.
    pub announced_popups: VecDeque<String>,
    /// The parameters of the open dialog's event.
    pub dialog: Option<Vec<u8>>,
    pub frames: HashSet<TargetId>,
    pub frames_seen: i64,
    pub history: History,
    pub settings: Settings,
    pub routes: Routes,
    pub baselines: Baselines,
}

impl Tab {
    /// A new tab has no URL until its first document arrives.
    pub fn shown_url(&self) -> &str {
        match &self.loading {
            Some(url) if !self.has_document => url,
            _ if self.url.is_empty() => "about:blank",
            _ => &self.url,
        }
    }

    /// Pages that opened each other may share a thread, so that a dialog in one blocks the other.
    pub fn is_related_to(&self, other: &Self) -> bool {
        self.opener.as_ref() == Some(&other.target)
            || other.opener.as_ref() == Some(&self.target)
            || self.opener.is_some() && self.opener == other.opener
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_tab_shows_what_it_loads_and_an_old_one_what_it_has() {
        let mut tab = Tab::default();
        assert_eq!(tab.shown_url(), "about:blank");
        tab.loading = Some("https://next.test/".into());
        assert_eq!(tab.shown_url(), "https://next.test/");
        (tab.url, tab.has_document) = ("https://old.test/".into(), true);
        assert_eq!(tab.shown_url(), "https://old.test/");
    }
}

#[derive(Clone)]
pub struct World {
    pub context: i64,
    /// The in-page library. It ends with its document, so no call can reach a later one.
    pub library: String,
    /// The source of the function that finds delegated handlers in the page's own world.
    pub delegation_probe: Value,
}
