//! What is kept out of a call's reply, and out of saved addresses.

use std::sync::Arc;

use serde_json::Value;

use super::Caller;
use crate::error::Result;
use crate::host::cdp;
use crate::host::guard::mask::{About, Audience, Mask};
use crate::host::guard::privacy;
use crate::host::guard::strings::site_of;
use crate::host::hub::Hub;
use crate::host::ids::{ClientId, TargetId};
use crate::host::protocol::{Call, Kind, Note, OriginJob, Peer, Request};
use crate::host::space::saved::SavedWork;

/// How the reply to one call is masked.
#[derive(Default)]
pub struct Reading {
    tab: Option<TargetId>,
    audience: Audience,
    is_unmasked: bool,
}

impl Reading {
    pub fn of(call: &Call, request: &[u8]) -> Self {
        #[derive(serde::Deserialize)]
        struct Aimed {
            target: TargetId,
        }
        let is_shown = matches!(call, Call::Look { .. } | Call::Snapshot { .. });
        Self {
            tab: cdp::read::<Aimed>(request).map(|aimed| aimed.target),
            audience: if is_shown { Audience::Reader } else { Audience::Script },
            is_unmasked: matches!(call, Call::RunAtOrigins { .. } | Call::ReadPicture { .. }),
        }
    }

    pub fn reply(&self, hub: &Hub, peer: &Arc<dyn Peer>, note: &Note<'_>) {
        let json = serde_json::to_vec(note).unwrap_or_default();
        let mask = hub.lock().guards.mask.clone();
        let about = About { tab: self.tab.as_deref(), audience: self.audience, ..About::default() };
        let masked = if self.is_unmasked { (&json).into() } else { mask.read().apply(&json, about) };
        peer.deliver_as_is(Kind::Control, &masked);
    }
}

/// A call that sends something on gets the true text in the place of what its client has read masked.
pub fn unmasked(hub: &Hub, client: ClientId, call: Call, request: &[u8]) -> Call {
    let state = hub.lock();
    let is_sent_on = matches!(call, Call::CreateTab { .. })
        || matches!(call, Call::AnswerRequest { .. }) && !state.guards.confined.contains_key(&client);
    let whole = is_sent_on.then(|| state.guards.mask.read().undo(request, About::default()));
    let changed = whole.filter(|whole| **whole != *request);
    changed.and_then(|whole| cdp::read::<Request>(&whole)).map_or(call, |request| request.call)
}

/// Masks each job's result by its own origin.
pub fn at_origins(hub: &Hub, jobs: &[OriginJob], results: Vec<Value>) -> Vec<Value> {
    let mask = hub.lock().guards.mask.clone();
    let masked = |(job, result): (&OriginJob, Value)| {
        let sites = Vec::from_iter(site_of(&job.origin));
        let about = About { sites: &sites, ..About::default() };
        cdp::read(&mask.read().apply(result.to_string().as_bytes(), about)).unwrap_or_default()
    };
    jobs.iter().zip(results).map(masked).collect()
}

pub fn note_fields(caller: &Caller, target: &TargetId, fields: &[(String, String)]) -> Result<()> {
    caller.with_tab(target, |state| {
        for (name, value) in fields {
            state.guards.mask.write().note_field(target, name, value);
        }
    })
}

pub fn hide_typed(caller: &Caller, target: &TargetId, json: &str, is_thorough: bool) -> Result<String> {
    let audience = if is_thorough { Audience::Archive } else { Audience::Reader };
    caller.with_tab(target, |state| {
        let about = About { audience, ..About::tab(target) };
        String::from_utf8_lossy(&state.guards.mask.read().apply(json.as_bytes(), about)).into_owned()
    })
}

/// A restore would send an address again. Logins are saved as they are.
pub fn clean_addresses(mask: &Mask, work: &mut SavedWork) {
    for tab in work.spaces.iter_mut().flat_map(|space| &mut space.tabs) {
        let about = About { audience: Audience::Reader, ..About::tab(&tab.target) };
        let url = privacy::address_to_save(mask, &tab.url, about);
        // A page without a title has its address for one.
        if url != tab.url || mask.hides(&tab.title, about) {
            tab.title.clear();
        }
        tab.url = url;
    }
}
