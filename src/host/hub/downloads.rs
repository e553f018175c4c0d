//! Tells the clients whom a download concerns, once its file is where they asked for it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::clients::ClientKind;
use super::message;
use super::sessions::Session;
use super::state::State;
use crate::host::cdp;
use crate::host::network::downloads::{Audience, Begun};
use crate::host::protocol::{Note, Owner, TabEvent};
use crate::host::space::Space;
use crate::host::space::happenings::Happening;
use crate::host::space::tab::Tab;

pub fn begin(state: &mut State, begun: &Begun, params: &[u8]) {
    let holder = state.spaces.tab_holding(&begun.frame_id);
    let opener = holder.filter(|tab| !tab.status().has_document()).and_then(|tab| tab.opener());
    let tabs: Vec<_> = holder.map(Tab::target).into_iter().chain(opener).cloned().collect();
    let space = state
        .spaces
        .space_holding(&begun.frame_id)
        .filter(|space| space.owner() == Owner::Agent)
        .map(Space::id);
    let mut askers = state.downloads.askers().filter(|_| space.is_some());
    let attached =
        askers.clone().find(|&client| tabs.iter().any(|tab| state.sessions.is_attached(client, tab)));
    let recipient = attached.or_else(|| askers.find(|&client| state.space_of(client) == space));
    drop(askers);
    let audience =
        Audience { tabs, space, recipient, name: begun.suggested_filename.to_string_lossy().into() };
    let now = state.browser.now();
    for target in &audience.tabs {
        _ = state.spaces.tab_mut(target).map(|tab| tab.happenings_mut().note_begun_download(now));
    }
    tell_tabs(state, &audience, None);
    tell_viewers(state, &audience, None, None);
    announce(state, &audience, "downloadWillBegin", params);
    state.wire.tell(None, state.downloads.begin(begun, audience));
}

pub fn follow(state: &mut State, params: &[u8]) -> Option<()> {
    let (audience, handover) = state.downloads.follow(cdp::read(params)?)?;
    let mut progress: Value = cdp::read(params)?;
    let Some(handover) = handover else {
        if progress["state"] != "inProgress" {
            let path = progress["filePath"].as_str().filter(|_| progress["state"] == "completed");
            tell_tabs(state, &audience, Some(path.map(PathBuf::from).ok_or(())));
            let problem =
                if path.is_some() { "it is in the browser's own download folder" } else { "it failed" };
            tell_viewers(state, &audience, None, Some(problem.into()));
        }
        announce(state, &audience, "downloadProgress", params);
        return Some(());
    };
    let hub = state.hub.upgrade()?;
    hub.runtime.clone().spawn_blocking(move || {
        let moved = handover.carry_out();
        let mut state = hub.lock();
        state.downloads.end_move(&handover.guid);
        tell_tabs(&mut state, &audience, Some(moved.as_ref().ok().cloned().flatten().ok_or(())));
        match &moved {
            Ok(Some(path)) if audience.space.is_none() => {
                state.downloads.offer(&handover.guid, path.clone());
                tell_viewers(&state, &audience, Some(handover.guid.clone()), None);
            }
            Err(cause) => tell_viewers(&state, &audience, None, Some(cause.to_string())),
            Ok(_) => {}
        }
        if !matches!(moved, Ok(Some(_))) {
            progress["state"] = "canceled".into();
        }
        match (moved, audience.recipient) {
            (Ok(path), _) => progress["filePath"] = json!(path.as_deref().map(Path::to_string_lossy)),
            (Err(cause), Some(client)) => {
                let source = handover.source.display();
                let text =
                    format!("cannot fetch a download from {source}, where the browser has put it: {cause}");
                state.clients.note(client, &Note::Notice { text });
            }
            (Err(_), None) => {}
        }
        announce(&state, &audience, "downloadProgress", progress.to_string().as_bytes());
    });
    Some(())
}

fn tell_tabs(state: &mut State, audience: &Audience, path: Option<Result<PathBuf, ()>>) {
    let happening = Happening::Download { name: audience.name.clone(), path };
    audience.tabs.iter().for_each(|tab| state.add_happening(tab, happening.clone()));
}

/// A person in the view may be on another machine than the browser.
fn tell_viewers(state: &State, audience: &Audience, id: Option<String>, error: Option<String>) {
    if audience.space.is_none() {
        // The view may be between a popup and its opener, so it decides itself whether the file is for it.
        let event = TabEvent::Download { name: audience.name.clone(), id, error };
        let note = Note::Tab { target: audience.tabs.last().cloned().unwrap_or_default(), event };
        state.clients.awake(ClientKind::Viewer).for_each(|viewer| state.clients.note(viewer, &note));
    }
}

fn announce(state: &State, audience: &Audience, event: &str, params: &[u8]) {
    if audience.space.is_none() {
        return;
    }
    for tab in &audience.tabs {
        state.relay(tab, Session::hears_page, &format!("Page.{event}"), params);
    }
    let event = message::event(format!("Browser.{event}").as_bytes(), params, None);
    for client in
        state.clients.awake(ClientKind::Agent).filter(|&client| state.downloads.wants_events(client))
    {
        if audience
            .recipient
            .map_or_else(|| state.space_of(client) == audience.space, |recipient| recipient == client)
        {
            state.clients.deliver(client, &event);
        }
    }
}
