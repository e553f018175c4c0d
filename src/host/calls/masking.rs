//! What is kept out of a call's reply.

use std::sync::Arc;

use serde_json::Value;

use crate::host::cdp;
use crate::host::guard::mask::{About, Audience};
use crate::host::guard::strings::site_of;
use crate::host::hub::Hub;
use crate::host::ids::{ClientId, TargetId};
use crate::host::protocol::{Call, Kind, Note, OriginJob, Peer, Request};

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
        struct Targeted {
            target: TargetId,
        }
        let is_shown =
            matches!(call, Call::Look { .. } | Call::Snapshot { .. } | Call::DescribeTaskSpaces {});
        Self {
            tab: cdp::read::<Targeted>(request).map(|call| call.target),
            audience: if is_shown { Audience::Reader } else { Audience::Script },
            is_unmasked: matches!(call, Call::RunAtOrigins { .. } | Call::ReadPicture { .. }),
        }
    }

    pub fn reply(&self, hub: &Hub, peer: &Arc<dyn Peer>, note: &Note<'_>) {
        let json = serde_json::to_vec(note).unwrap_or_default();
        let mask = hub.mask();
        let about = About { tab: self.tab.as_deref(), audience: self.audience, ..About::default() };
        let masked = if self.is_unmasked { (&json).into() } else { mask.read().apply(&json, about) };
        peer.deliver_as_is(Kind::Control, &masked);
    }
}

/// A call that sends something on gets the true text in the place of what its client has read masked.
pub fn unmasked(hub: &Hub, client: ClientId, call: Call, request: &[u8]) -> Call {
    let guards = hub.guards();
    let is_sent_on = matches!(call, Call::CreateTab { .. })
        || matches!(call, Call::AnswerRequest { .. }) && !guards.confined.contains_key(&client);
    let whole = is_sent_on.then(|| guards.mask.read().undo(request, About::default()));
    let changed = whole.filter(|whole| **whole != *request);
    changed.and_then(|whole| cdp::read::<Request>(&whole)).map_or(call, |request| request.call)
}

/// Masks each job's result by its own origin.
pub fn at_origins(hub: &Hub, jobs: &[OriginJob], results: Vec<Value>) -> Vec<Value> {
    let mask = hub.mask();
    let masked = |(job, result): (&OriginJob, Value)| {
        let sites = Vec::from_iter(site_of(&job.origin));
        let about = About { sites: &sites, ..About::default() };
        cdp::read(&mask.read().apply(result.to_string().as_bytes(), about)).unwrap_or_default()
    };
    jobs.iter().zip(results).map(masked).collect()
}
