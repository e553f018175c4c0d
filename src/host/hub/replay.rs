//! A hub on a browser that is played back from `traffic.jsonl`, which `scripts/record-traffic.mjs` writes.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{ClientKind, Hub, HubOptions};
use crate::host::ids::ClientId;
use crate::host::protocol::{Kind, Peer};

/// Enough turns for the hub's tasks to get as far as they can.
const TURNS: usize = 50;

#[derive(Default)]
pub struct Inbox(Mutex<Vec<Value>>);

impl Peer for Inbox {
    fn deliver(&self, _: Kind, body: &[u8]) {
        self.0.lock().push(serde_json::from_slice(body).unwrap());
    }
}

pub struct Replay {
    pub hub: Arc<Hub>,
    pub client: ClientId,
    inbox: Arc<Inbox>,
    sent: Arc<Mutex<Vec<Value>>>,
    sent_seen: usize,
    recording: Vec<Value>,
    played: usize,
    /// The recording plays at least up to here.
    due: usize,
    /// From the id of each recorded command that the hub has repeated, to the hub's.
    ids: HashMap<Value, Value>,
    last_id: u64,
}

fn is_command(message: &Value) -> bool {
    message.get("id").is_some() && message.get("method").is_some()
}

impl Replay {
    pub async fn start() -> Self {
        let sent = Arc::<Mutex<Vec<Value>>>::default();
        let outlet = sent.clone();
        let options = HubOptions { pid: Some(1), history: true, ..HubOptions::default() };
        let hub = Hub::new(
            Box::new(move |frame| outlet.lock().push(serde_json::from_slice(&frame).unwrap())),
            options,
        );
        let recording =
            include_str!("traffic.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let client = hub.reserve_client();
        let inbox = Arc::<Inbox>::default();
        let (starting, peer) = (hub.clone(), inbox.clone());
        tokio::spawn(async move {
            starting.start().await?;
            starting.join(client, peer, ClientKind::Agent).await
        });
        let mut replay = Self {
            hub,
            client,
            inbox,
            sent,
            sent_seen: 0,
            recording,
            played: 0,
            due: 0,
            ids: HashMap::new(),
            last_id: 0,
        };
        replay.play().await;
        replay
    }

    /// Plays up to the first recorded command that the hub has not sent, unless it has sent a later one.
    pub async fn play(&mut self) {
        for _ in 0..TURNS {
            tokio::task::yield_now().await;
            self.match_commands();
            while let Some(mut message) = self.recording.get(self.played).cloned() {
                let id = self.ids.get(&message["id"]).cloned();
                if is_command(&message) && id.is_none() && self.played >= self.due {
                    break;
                }
                self.played += 1;
                if let Some(id) = &id {
                    message["id"] = id.clone();
                }
                if !is_command(&message) && (id.is_some() || message.get("id").is_none()) {
                    self.hub.receive_from_browser(message.to_string().as_bytes());
                    self.match_commands();
                }
            }
        }
    }

    /// A command that is not next in the recording gets no answer.
    fn match_commands(&mut self) {
        let fresh = self.sent.lock()[self.sent_seen..].to_vec();
        self.sent_seen += fresh.len();
        for command in fresh {
            let is_same = |recorded: &&Value| {
                is_command(recorded)
                    && !self.ids.contains_key(&recorded["id"])
                    && ["method", "sessionId"].iter().all(|key| recorded[key] == command[key])
            };
            let Some(id) =
                self.recording[self.played..].iter().find(is_same).map(|recorded| recorded["id"].clone())
            else {
                continue;
            };
            self.due = self.due.max(self.recording.iter().position(|message| message["id"] == id).unwrap());
            self.ids.insert(id, command["id"].clone());
        }
    }

    /// Returns its id.
    pub fn begin(&mut self, kind: Kind, prefix: &str, mut message: Value) -> u64 {
        self.last_id += 1;
        message["id"] = self.last_id.into();
        self.hub.receive_from_client(self.client, kind, format!("{prefix}{message}").as_bytes());
        self.last_id
    }

    pub async fn answer_to(&mut self, id: u64) -> Value {
        self.play().await;
        self.heard(|message| message["id"] == id).pop().unwrap_or_default()
    }

    pub async fn call(&mut self, call: Value) -> Value {
        let id = self.begin(Kind::Control, "", call);
        self.answer_to(id).await
    }

    pub async fn command(&mut self, space: &Value, session: &Value, method: &str, params: Value) -> Value {
        let mut command = json!({ "method": method, "params": params });
        if session.is_string() {
            command["sessionId"] = session.clone();
        }
        let id = self.begin(Kind::Cdp, &format!("{space} "), command);
        self.answer_to(id).await
    }

    /// Of all that the client has got.
    pub fn heard(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        self.inbox.0.lock().iter().filter(|message| is_wanted(message)).cloned().collect()
    }

    /// The commands of this name that the browser has got.
    pub fn sent(&self, method: &str) -> Vec<Value> {
        self.sent.lock().iter().filter(|command| command["method"] == method).cloned().collect()
    }
}
