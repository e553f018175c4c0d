//! Chromium has one download folder for a whole context; this decides whom each file is for.
//!
//! Somebody else's browser keeps its own folder. There we only listen, and take what a client asked for.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use super::handover::{Handover, file_name_for};
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::ids::{ClientId, ContextId, SpaceId, TargetId};

const MOST_OFFERED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Allow,
    AllowAndName,
    Deny,
    Default,
    /// Our own SDK's, so that files of one name do not replace each other.
    #[serde(skip)]
    Subfolders,
}

/// What a client asked for.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DownloadBehavior {
    pub behavior: Mode,
    #[serde(default)]
    pub download_path: PathBuf,
    pub events_enabled: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begun {
    pub guid: String,
    pub frame_id: TargetId,
    pub suggested_filename: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    guid: String,
    state: String,
    file_path: Option<PathBuf>,
}

/// Whom a download concerns.
#[derive(Clone, Default)]
pub struct Audience {
    /// Its tab, and for a popup that was opened only to download, the opener.
    pub tabs: Vec<TargetId>,
    /// `None` for a person's download, of which no agent hears.
    pub space: Option<SpaceId>,
    pub recipient: Option<ClientId>,
    pub name: String,
}

struct Download {
    audience: Audience,
    name: PathBuf,
    asked: Option<DownloadBehavior>,
}

pub struct Downloads {
    /// Where the browser writes. It goes with the browser.
    folder: PathBuf,
    kept: PathBuf,
    /// The latest last.
    wishes: Vec<(ClientId, DownloadBehavior)>,
    running: HashMap<String, Download>,
    /// The names of those that are complete, and on the way to their place.
    moving: HashMap<String, String>,
    /// A person's finished downloads, which the view may fetch.
    offered: Vec<(String, PathBuf)>,
}

impl Downloads {
    pub fn new(folder: PathBuf, kept: PathBuf) -> Self {
        Self {
            folder,
            kept,
            wishes: Vec::new(),
            running: HashMap::new(),
            moving: HashMap::new(),
            offered: Vec::new(),
        }
    }

    /// Without `collects`, the browser keeps its own folder.
    pub fn watch(&self, context: Option<&ContextId>, collects: bool) -> Command {
        let mut behavior = json!({ "behavior": "default", "eventsEnabled": true });
        if collects {
            behavior["behavior"] = "allowAndName".into();
            behavior["downloadPath"] = self.folder.to_string_lossy().into();
        }
        Command::new("Browser.setDownloadBehavior", behavior).in_context(context)
    }

    pub fn set_wish(&mut self, client: ClientId, mut asked: DownloadBehavior) -> Result<()> {
        if !matches!(asked.behavior, Mode::Deny | Mode::Default) && !asked.download_path.is_absolute() {
            return Err(Code::InvalidArgument.error("downloadPath must be an absolute path"));
        }
        asked.events_enabled.get_or_insert(self.wants_events(client));
        self.forget_client(client);
        self.wishes.push((client, asked));
        Ok(())
    }

    pub fn offer(&mut self, id: &str, path: PathBuf) {
        self.offered.drain(..self.offered.len().saturating_sub(MOST_OFFERED));
        self.offered.push((id.into(), path));
    }

    pub fn offered(&self, id: &str) -> Option<PathBuf> {
        self.offered.iter().find(|(own, _)| own == id).map(|(_, path)| path.clone())
    }

    pub fn forget_client(&mut self, client: ClientId) {
        self.wishes.retain(|(id, _)| *id != client);
    }

    pub fn wants_events(&self, client: ClientId) -> bool {
        self.wish_of(client).is_some_and(|asked| asked.events_enabled == Some(true))
    }

    fn wish_of(&self, client: ClientId) -> Option<&DownloadBehavior> {
        self.wishes.iter().find(|(id, _)| *id == client).map(|(_, asked)| asked)
    }

    /// The clients that want to decide about downloads, the latest first.
    pub fn askers(&self) -> impl Iterator<Item = ClientId> + Clone {
        self.wishes.iter().rev().filter(|(_, asked)| asked.behavior != Mode::Default).map(|(id, _)| *id)
    }

    /// Returns the command that cancels it, if its recipient denies downloads.
    pub fn begin(&mut self, begun: &Begun, audience: Audience) -> Option<Command> {
        let name = file_name_for(&begun.suggested_filename.to_string_lossy());
        let wish = audience.recipient.and_then(|client| self.wish_of(client)).cloned();
        // One that nobody asked for gets its name too, in the folder that lasts.
        let own = DownloadBehavior {
            behavior: Mode::Subfolders,
            download_path: self.kept.clone(),
            events_enabled: None,
        };
        let asked = wish.or(audience.space.map(|_| own));
        let is_denied = asked.as_ref().is_some_and(|asked| asked.behavior == Mode::Deny);
        self.running.insert(begun.guid.clone(), Download { audience, name, asked });
        is_denied.then(|| Command::new("Browser.cancelDownload", json!({ "guid": begun.guid })))
    }

    /// Whom to tell, and the move that has to come first, if any.
    pub fn follow(&mut self, progress: Progress) -> Option<(Audience, Option<Handover>)> {
        let Progress { guid, state, file_path } = progress;
        if state == "inProgress" {
            return Some((self.running.get(&guid)?.audience.clone(), None));
        }
        let Download { audience, name, asked } = self.running.remove(&guid)?;
        let collected = self.folder.join(&guid);
        let is_collected = collected.exists();
        let is_ours_to_move = audience.recipient.is_some() || is_collected;
        let source = file_path.filter(|_| !is_collected).unwrap_or(collected);
        let handover = Handover { source, name, guid, asked, kept: self.kept.clone() };
        let handover = (state == "completed" && is_ours_to_move).then_some(handover);
        self.moving.extend(handover.as_ref().map(|one| (one.guid.clone(), audience.name.clone())));
        Some((audience, handover))
    }

    pub fn end_move(&mut self, guid: &str) {
        self.moving.remove(guid);
    }

    /// Their names, in order.
    pub fn running_in(&self, space: SpaceId) -> Vec<String> {
        let own = self.running.values().map(|one| &one.audience).filter(|one| one.space == Some(space));
        let mut names: Vec<_> = own.map(|audience| audience.name.clone()).collect();
        names.sort_unstable();
        names
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &str> {
        self.running.values().map(|one| &one.audience.name).chain(self.moving.values()).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wish(behavior: Mode, events_enabled: Option<bool>) -> DownloadBehavior {
        DownloadBehavior { behavior, download_path: "/wanted".into(), events_enabled }
    }

    fn begun() -> Begun {
        Begun { guid: "g".into(), frame_id: "T".into(), suggested_filename: "../bill.txt".into() }
    }

    #[test]
    fn the_latest_wish_comes_first_and_keeps_its_events() {
        let mut downloads = Downloads::new("/collected".into(), "/kept".into());
        downloads.set_wish(1, wish(Mode::Allow, Some(true))).unwrap();
        downloads.set_wish(2, wish(Mode::Allow, None)).unwrap();
        downloads.set_wish(3, wish(Mode::Default, None)).unwrap();
        downloads.set_wish(1, wish(Mode::Deny, None)).unwrap();
        assert_eq!(downloads.askers().collect::<Vec<_>>(), [1, 2]);
        assert!(downloads.wants_events(1) && !downloads.wants_events(2));
        let cancel = downloads.begin(&begun(), Audience { recipient: Some(1), ..Audience::default() });
        assert_eq!(cancel.unwrap().method, "Browser.cancelDownload");
    }

    #[test]
    fn a_finished_file_is_moved_once_under_its_bare_name() {
        let mut downloads = Downloads::new("/collected".into(), "/kept".into());
        downloads.set_wish(1, wish(Mode::Allow, None)).unwrap();
        downloads.begin(&begun(), Audience { recipient: Some(1), ..Audience::default() });
        let mut follow = |state: &str| {
            downloads.follow(Progress { guid: "g".into(), state: state.into(), file_path: None })
        };
        assert!(follow("inProgress").unwrap().1.is_none());
        assert_eq!(follow("completed").unwrap().1.unwrap().name, PathBuf::from("bill.txt"));
        assert!(follow("completed").is_none());
    }
}
