//! The writes that wait for a person's word.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::host::cdp::Command;
use crate::host::ids::{RequestId, SessionId, SpaceId, TargetId};
use crate::host::protocol::records;

/// A page that writes in a loop must not bury the one write that matters.
const MOST_WAITING: usize = 50;
const LONGEST_BODY: usize = 256 << 10;
const LONGEST_VALUE: usize = 1000;

records! {
    pub struct Write {
        pub method: String,
        pub url: String,
        pub content_type: String,
        pub body: String,
        /// The body has more than this, beside what is left out of long values.
        pub is_cut: bool,
    }

    pub struct Approval {
        pub id: u64,
        /// None for a worker that no tab is known to hold.
        pub target: Option<TargetId>,
        pub write: Write,
        /// What the agent has typed or chosen there lately.
        pub typed: Vec<String>,
        #[serde(skip)]
        pub cause: Cause,
    }
}

/// Who is told what comes of a write.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cause {
    pub tab: Option<TargetId>,
    pub step: Option<(SpaceId, u64)>,
    /// In words.
    pub request: String,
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
            body: String::from_utf8_lossy(&body).into_owned(),
            is_cut: entries.is_empty() && request["hasPostData"] == true
                || parts.len() < entries.len() && !body.starts_with(b"--"),
        }
        .shortened()
    }

    /// Each long value is cut, so that the fields after it are still there.
    pub fn shortened(mut self) -> Self {
        let cut = |value: &str| match value.floor_char_boundary(LONGEST_VALUE) {
            end if end < value.len() => {
                // No escape may be left open.
                let start = &value[..end];
                let tail = start.floor_char_boundary(end - 6);
                let open = start[tail..].find(['\\', '%']).map_or(end, |at| tail + at);
                format!("{}… ({} bytes in all)", start[..open].trim_end_matches('\\'), value.len())
            }
            _ => value.to_owned(),
        };
        let boundary = self.content_type.split_once("boundary=").map(|(_, rest)| rest.trim_matches('"'));
        self.body = if let Some(joint) = boundary.map(|boundary| format!("\r\n--{boundary}")) {
            self.body.split(&joint).map(cut).collect::<Vec<_>>().join(&joint)
        } else if self.body.trim_start().starts_with(['{', '[']) {
            let mut is_escaped = false;
            let is_quote = |sign: char| {
                let was_escaped = std::mem::replace(&mut is_escaped, false);
                is_escaped = sign == '\\' && !was_escaped;
                sign == '"' && !was_escaped
            };
            let parts = self.body.split(is_quote).enumerate();
            parts
                .map(|(at, part)| if at % 2 == 1 { cut(part) } else { part.into() })
                .collect::<Vec<_>>()
                .join("\"")
        } else {
            self.body.split('&').map(cut).collect::<Vec<_>>().join("&")
        };
        self.is_cut |= self.body.len() > LONGEST_BODY;
        self.body.truncate(self.body.floor_char_boundary(LONGEST_BODY));
        self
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
    /// Those that were approved, and have no answer yet.
    sent: Vec<(RequestId, Approval)>,
    last_id: u64,
}

impl Approvals {
    pub fn has_room(&self) -> bool {
        self.waiting.len() < MOST_WAITING
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// It is given its id.
    pub fn add(&mut self, approval: Approval, petitioner: Petitioner) {
        self.last_id += 1;
        self.waiting.push((Approval { id: self.last_id, ..approval }, petitioner));
    }

    pub fn await_answer(&mut self, request: RequestId, approval: Approval) {
        self.sent.drain(..self.sent.len().saturating_sub(MOST_WAITING));
        self.sent.push((request, approval));
    }

    pub fn awaits_answer(&self) -> bool {
        !self.sent.is_empty()
    }

    pub fn take_answered(&mut self, request: &str) -> Option<Approval> {
        let at = self.sent.iter().position(|(own, _)| &**own == request)?;
        Some(self.sent.remove(at).1)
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
