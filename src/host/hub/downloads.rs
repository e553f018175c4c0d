//! Chromium has one download folder; this gives each client its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use serde_json::{Value, json};

use super::commands::Forwarded;
use super::message::{self, text};
use super::{ClientId, Role, State};
use crate::host::protocol::Note;
use crate::host::spaces::SpaceId;

pub struct Downloads {
    folder: PathBuf,
    collecting: bool,
    running: HashMap<String, Download>,
}

/// What a client asked for with `setDownloadBehavior`.
#[derive(Clone)]
pub struct Wish {
    behavior: String,
    folder: PathBuf,
    events: bool,
    asked: Instant,
}

#[derive(Clone)]
struct Download {
    tab: String,
    space: Option<SpaceId>,
    name: PathBuf,
    asker: Option<(ClientId, Wish)>,
}

impl Downloads {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, collecting: false, running: HashMap::new() }
    }
}

impl State {
    pub(super) fn collect_downloads(&mut self) {
        if !std::mem::replace(&mut self.downloads.collecting, true) {
            let folder = self.downloads.folder.to_string_lossy();
            let behavior =
                json!({ "behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true });
            self.tell(None, "Browser.setDownloadBehavior", &behavior);
        }
    }

    pub(super) fn set_download_wish(&mut self, command: &Forwarded, params: &Value) {
        let (behavior, folder) = (text(params, "behavior"), Path::new(text(params, "downloadPath")));
        match behavior {
            "allow" | "allowAndName" if !folder.is_absolute() => {
                return self.refuse(command, "downloadPath must be an absolute path");
            }
            "allow" | "allowAndName" | "deny" | "default" => {}
            _ => return self.refuse(command, "behavior must be allow, allowAndName, deny or default"),
        }
        self.collect_downloads();
        if let Some(client) = self.clients.get_mut(&command.client) {
            let had_events = client.downloads.as_ref().is_some_and(|wish| wish.events);
            let events = params["eventsEnabled"].as_bool().unwrap_or(had_events);
            client.downloads = Some(Wish {
                behavior: behavior.into(),
                folder: folder.into(),
                events,
                asked: Instant::now(),
            });
        }
        self.answer(command, b"{}");
    }

    pub(super) fn begin_download(&mut self, params: &Value) {
        let guid = text(params, "guid");
        let holder = self.spaces.tab_holding(text(params, "frameId"));
        let (tab, space) = holder.map(|tab| (tab.target.clone(), tab.space)).unwrap_or_default();
        let name = Path::new(text(params, "suggestedFilename")).file_name().unwrap_or(guid.as_ref()).into();
        let download = Download { asker: self.asker(&tab, space), tab, space, name };
        if download.asker.as_ref().is_some_and(|(_, wish)| wish.behavior == "deny") {
            self.tell(None, "Browser.cancelDownload", &json!({ "guid": guid }));
        }
        self.announce_download(&download, "downloadWillBegin", params);
        self.downloads.running.insert(guid.into(), download);
    }

    /// Of the clients in the space that asked: one that is attached to the tab, then the latest.
    fn asker(&self, tab: &str, space: Option<SpaceId>) -> Option<(ClientId, Wish)> {
        let is_attached = |client| {
            self.sessions.values().any(|session| {
                session.tab == tab && matches!(session.role, Role::Client { id, .. } if id == client)
            })
        };
        self.clients
            .iter()
            .filter_map(|(id, client)| Some((*id, client.downloads.clone()?)))
            .filter(|(id, wish)| {
                wish.behavior != "default" && (is_attached(*id) || self.space_of(*id) == space)
            })
            .max_by_key(|(id, wish)| (is_attached(*id), wish.asked))
    }

    pub(super) fn follow_download(&mut self, mut params: Value) {
        let (guid, state) = (text(&params, "guid").to_owned(), text(&params, "state"));
        let Some(download) = self.downloads.running.get(&guid).cloned() else { return };
        if state != "inProgress" {
            self.downloads.running.remove(&guid);
        }
        let source = self.downloads.folder.join(&guid);
        let (Some((client, wish)), Some(hub), "completed") =
            (download.asker.clone(), self.hub.upgrade(), state)
        else {
            return self.announce_download(&download, "downloadProgress", &params);
        };
        hub.runtime.clone().spawn_blocking(move || {
            let moved = hand_over(&source, &wish, &download.name, &guid);
            let state = hub.state.lock();
            match moved {
                Ok(path) => {
                    params["filePath"] = path.map_or(Value::Null, |path| path.to_string_lossy().into());
                }
                Err(cause) => {
                    let (to, kept) = (wish.folder.display(), source.display());
                    let text = format!(
                        "cannot put a download in {to}: {cause}. It is at {kept} while the browser runs"
                    );
                    state.clients.get(&client).inspect(|client| client.peer.note(&Note::Notice { text }));
                    params["state"] = "canceled".into();
                }
            }
            if wish.behavior == "deny" {
                params["state"] = "canceled".into();
            }
            state.announce_download(&download, "downloadProgress", &params);
        });
    }

    fn announce_download(&self, download: &Download, event: &str, params: &Value) {
        let params = params.to_string().into_bytes();
        self.relay_page_event(&download.tab, &format!("Page.{event}"), &params);
        let event = message::event(format!("Browser.{event}").as_bytes(), &params, None);
        let asker = download.asker.as_ref().map(|(id, _)| *id);
        for (&id, client) in &self.clients {
            let is_concerned = asker.map_or_else(|| self.space_of(id) == download.space, |asker| asker == id);
            if is_concerned && client.downloads.as_ref().is_some_and(|wish| wish.events) {
                self.deliver(id, &event);
            }
        }
    }
}

/// Moves a finished download to the client's folder. A denied one may finish before it is cancelled.
fn hand_over(source: &Path, wish: &Wish, name: &Path, guid: &str) -> io::Result<Option<PathBuf>> {
    if wish.behavior == "deny" {
        return fs::remove_file(source).map(|()| None);
    }
    let path = wish.folder.join(name);
    fs::create_dir_all(&wish.folder)?;
    fs::rename(source, &path).or_else(|_| fs::copy(source, &path).and_then(|_| fs::remove_file(source)))?;
    if wish.behavior == "allowAndName" {
        // Such a client looks for the file under its guid.
        _ = fs::hard_link(&path, wish.folder.join(guid));
    }
    Ok(Some(path))
}
