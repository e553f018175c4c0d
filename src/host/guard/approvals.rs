//! The writes that wait for a person's word.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::host::cdp::Command;
use crate::host::ids::{RequestId, SessionId, TargetId};
use crate::host::protocol::records;

/// A page that writes in a loop must not bury the one write that matters.
const MOST_WAITING: usize = 50;
const LONGEST_BODY: usize = 64 << 10;

records! {
    pub struct Write {
        pub method: String,
        pub url: String,
        pub content_type: String,
        pub body: String,
        /// The body has more than this, such as a file.
        pub is_cut: bool,
    }

    pub struct Approval {
        pub id: u64,
        /// None for a worker that no tab is known to hold.
        pub target: Option<TargetId>,
        pub write: Write,
    }
}

impl Write {
    /// Takes the `request` of `Fetch.requestPaused`.
    pub fn of_request(request: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let mut headers = request["headers"].as_object().into_iter().flatten();
        let content_type = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let entries = request["postDataEntries"].as_array().map(Vec::as_slice).unwrap_or_default();
        let decode = |entry: &Value| data_encoding::BASE64.decode(entry["bytes"].as_str()?.as_bytes()).ok();
        let parts: Vec<_> = entries.iter().filter_map(decode).collect();
        let body = parts.concat();
        Self {
            method: text(&request["method"]),
            url: text(&request["url"]),
            content_type: content_type.map(|(_, value)| text(value)).unwrap_or_default(),
            body: String::from_utf8_lossy(&body[..body.len().min(LONGEST_BODY)]).into_owned(),
            is_cut: body.len() > LONGEST_BODY
                || parts.len() < entries.len()
                || entries.is_empty() && request["hasPostData"] == true,
        }
    }
}

/// What waits for the decision.
pub enum Petitioner {
    Browser {
        session: Option<SessionId>,
        /// Its id in the `Network` domain.
        network_id: Option<RequestId>,
        proceed: Command,
    },
    /// A request that a script makes with a tab's cookies.
    Script(oneshot::Sender<bool>),
}

#[derive(Default)]
pub struct Approvals {
    waiting: Vec<(Approval, Petitioner)>,
    last_id: u64,
}

impl Approvals {
    pub fn has_room(&self) -> bool {
        self.waiting.len() < MOST_WAITING
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn add(&mut self, target: Option<TargetId>, write: Write, petitioner: Petitioner) {
        self.last_id += 1;
        self.waiting.push((Approval { id: self.last_id, target, write }, petitioner));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Approval> {
        let is_wanted =
            |petitioner: &Petitioner| !matches!(petitioner, Petitioner::Script(reply) if reply.is_closed());
        self.waiting.iter().filter(move |(_, petitioner)| is_wanted(petitioner)).map(|(approval, _)| approval)
    }

    pub fn take_if(
        &mut self,
        select: impl Fn(&Approval, &Petitioner) -> bool,
    ) -> Vec<(Approval, Petitioner)> {
        self.waiting.extract_if(.., |(approval, petitioner)| select(approval, petitioner)).collect()
    }
}
