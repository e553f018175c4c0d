//! Chromium has one download folder for a whole context; this sends each file to whoever asked for it.
//!
//! Somebody else's browser keeps its own folder. There we only listen, and take what a client asked for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use serde::Deserialize;
use serde_json::{Value, json};

use super::commands::Forwarded;
use super::{ClientKind, State, cdp, message};
use crate::host::ids::{ClientId, ContextId, SpaceId, TargetId};
use crate::host::protocol::Note;
use crate::host::spaces::Owner;

#[derive(Default)]
pub struct Downloads(HashMap<String, Download>);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    Allow,
    AllowAndName,
    Deny,
    Default,
}

/// What a client asked for with `setDownloadBehavior`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DownloadBehavior {
    behavior: Mode,
    #[serde(default)]
    download_path: PathBuf,
    events_enabled: Option<bool>,
    /// Our SDK asks for this, so that files of one name do not replace each other.
    #[serde(default, rename = "egoNativeSubfolders")]
    subfolders: bool,
    #[serde(skip, default = "Instant::now")]
    asked: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begun {
    guid: String,
    frame_id: TargetId,
    suggested_filename: PathBuf,
}

#[derive(Clone)]
struct Download {
    /// Its tab, and for a popup that was opened only to download, the opener.
    tabs: Vec<TargetId>,
    space: Option<SpaceId>,
    name: PathBuf,
    is_persons: bool,
    recipient: Option<(ClientId, DownloadBehavior)>,
}

impl State {
    pub(super) fn watch_downloads(&mut self, context: Option<&ContextId>) {
        let mut behavior = json!({ "behavior": "default", "eventsEnabled": true });
        if self.options.pid.is_some() || context.is_some() {
            behavior["behavior"] = "allowAndName".into();
            behavior["downloadPath"] = self.options.download_folder.to_string_lossy().into();
        }
        if let Some(context) = context {
            behavior["browserContextId"] = json!(context);
        }
        self.tell(None, "Browser.setDownloadBehavior", &behavior);
    }

    pub(super) fn set_download_behavior(&mut self, command: &Forwarded, params: &[u8]) {
        let Some(mut asked) = cdp::read::<DownloadBehavior>(params) else {
            return self.refuse(command, "behavior must be allow, allowAndName, deny or default");
        };
        if matches!(asked.behavior, Mode::Allow | Mode::AllowAndName) && !asked.download_path.is_absolute() {
            return self.refuse(command, "downloadPath must be an absolute path");
        }
        if let Some(client) = self.clients.get_mut(&command.client) {
            asked.events_enabled =
                asked.events_enabled.or(client.downloads.as_ref().and_then(|old| old.events_enabled));
            client.downloads = Some(asked);
        }
        self.answer(command, b"{}");
    }

    pub(super) fn begin_download(&mut self, begun: &Begun, params: &[u8]) {
        let holder = self.spaces.tab_holding(&begun.frame_id);
        let opener = holder.filter(|tab| !tab.has_document).and_then(|tab| tab.opener.clone());
        let tabs: Vec<_> = holder.map(|tab| tab.target.clone()).into_iter().chain(opener).collect();
        let space = self.spaces.space_holding(&begun.frame_id);
        let is_persons = space.is_none_or(|space| space.owner != Owner::Agent);
        let space = space.map(|space| space.id);
        let name = begun.suggested_filename.file_name().unwrap_or(begun.guid.as_ref()).into();
        let recipient = if is_persons { None } else { self.recipient(&tabs, space) };
        if recipient.as_ref().is_some_and(|(_, asked)| asked.behavior == Mode::Deny) {
            self.tell(None, "Browser.cancelDownload", &json!({ "guid": begun.guid }));
        }
        let download = Download { tabs, space, name, is_persons, recipient };
        self.announce_download(&download, "downloadWillBegin", params);
        self.downloads.0.insert(begun.guid.clone(), download);
    }

    /// Of the clients in the space that asked: one that is attached to the tab, then the latest.
    fn recipient(&self, tabs: &[TargetId], space: Option<SpaceId>) -> Option<(ClientId, DownloadBehavior)> {
        let is_attached = |client| tabs.iter().any(|tab| self.is_attached(client, tab));
        self.clients
            .iter()
            .filter_map(|(id, client)| Some((*id, client.downloads.clone()?)))
            .filter(|(id, asked)| {
                asked.behavior != Mode::Default && (is_attached(*id) || self.space_of(*id) == space)
            })
            .max_by_key(|(id, asked)| (is_attached(*id), asked.asked))
    }

    pub(super) fn follow_download(&mut self, mut params: Value) {
        let (Some(guid), Some(state)) =
            (params["guid"].as_str().map(str::to_owned), params["state"].as_str())
        else {
            return;
        };
        let Some(download) = self.downloads.0.get(&guid).cloned() else { return };
        if state != "inProgress" {
            self.downloads.0.remove(&guid);
        }
        let collected = self.options.download_folder.join(&guid);
        let source = params["filePath"]
            .as_str()
            .filter(|_| !collected.exists())
            .map_or_else(|| collected.clone(), PathBuf::from);
        let is_ours_to_move =
            download.recipient.is_some() || download.is_persons && source == collected && source.exists();
        let Some(hub) = self.hub.upgrade().filter(|_| state == "completed" && is_ours_to_move) else {
            return self.announce_download(&download, "downloadProgress", params.to_string().as_bytes());
        };
        hub.runtime.clone().spawn_blocking(move || {
            let moved = match &download.recipient {
                Some((_, asked)) => hand_over(&source, asked, &download.name, &guid),
                None => give_to_person(&source, &download.name).map(Some),
            };
            let state = hub.state.lock();
            if !matches!(moved, Ok(Some(_))) {
                params["state"] = "canceled".into();
            }
            match moved {
                Ok(path) => params["filePath"] = json!(path.as_deref().map(Path::to_string_lossy)),
                Err(cause) => {
                    let text = format!(
                        "cannot fetch a download from {}, where the browser has put it: {cause}",
                        source.display()
                    );
                    let client = download.recipient.as_ref().and_then(|(id, _)| state.clients.get(id));
                    client.inspect(|client| client.peer.note(&Note::Notice { text }));
                }
            }
            state.announce_download(&download, "downloadProgress", params.to_string().as_bytes());
        });
    }

    fn announce_download(&self, download: &Download, event: &str, params: &[u8]) {
        if download.is_persons {
            return;
        }
        for tab in &download.tabs {
            self.relay_page_event(tab, &format!("Page.{event}"), params);
        }
        let event = message::event(format!("Browser.{event}").as_bytes(), params, None);
        let recipient = download.recipient.as_ref().map(|(id, _)| *id);
        for (&id, client) in self.clients.iter().filter(|(_, client)| client.kind == ClientKind::Agent) {
            let is_concerned =
                recipient.map_or_else(|| self.space_of(id) == download.space, |recipient| recipient == id);
            if is_concerned
                && client.downloads.as_ref().is_some_and(|asked| asked.events_enabled == Some(true))
            {
                self.deliver(id, &event);
            }
        }
    }
}

/// Moves a finished download to the client's folder. A denied one may finish before it is cancelled.
fn hand_over(
    source: &Path,
    asked: &DownloadBehavior,
    name: &Path,
    guid: &str,
) -> io::Result<Option<PathBuf>> {
    if asked.behavior == Mode::Deny {
        return fs::remove_file(source).map(|()| None);
    }
    let folder = if asked.subfolders { asked.download_path.join(guid) } else { asked.download_path.clone() };
    let path = folder.join(name);
    fs::create_dir_all(&folder)?;
    move_file(source, &path)?;
    if asked.behavior == Mode::AllowAndName {
        // Such a client looks for the file under its guid.
        _ = fs::hard_link(&path, folder.join(guid));
    }
    Ok(Some(path))
}

/// Our folder goes with the browser, so a person's file goes where they would look for it, under a free name.
fn give_to_person(source: &Path, name: &Path) -> io::Result<PathBuf> {
    let folder = dirs::download_dir()
        .or_else(|| Some(dirs::home_dir()?.join("Downloads")))
        .ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(&folder)?;
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let extension = name.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let (mut path, mut copies) = (folder.join(name), 0);
    loop {
        match fs::File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => copies += 1,
            reserved => return reserved.and_then(|_| move_file(source, &path)).map(|()| path),
        }
        path = folder.join(format!("{stem} ({copies}){extension}"));
    }
}

fn move_file(source: &Path, destination: &Path) -> io::Result<()> {
    fs::rename(source, destination)
        .or_else(|_| fs::copy(source, destination).and_then(|_| fs::remove_file(source)))
}
