//! What a tab has logged, thrown and requested, kept as the browser's own bytes.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::host::ids::{RequestId, SessionId, TargetId};

const BYTES_PER_TAB: usize = 6 << 20;
const BYTES_IN_ALL: usize = 96 << 20;
/// In a larger event, long strings are cut.
const LARGEST_EVENT: usize = 128 << 10;
const LONGEST_STRING: usize = 16 << 10;
const MOST_OPEN_REQUESTS: usize = 2000;

const REQUEST_SENT: &str = "Network.requestWillBeSent";

/// Each has a ring of its own, so that a flood of one kind leaves the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    Console,
    Errors,
    Network,
    /// The messages of WebSockets.
    Frames,
}

const RECORDED: [(&str, Topic); 16] = [
    ("Runtime.consoleAPICalled", Topic::Console),
    ("Runtime.exceptionThrown", Topic::Errors),
    ("Log.entryAdded", Topic::Errors),
    (REQUEST_SENT, Topic::Network),
    ("Network.requestWillBeSentExtraInfo", Topic::Network),
    ("Network.responseReceived", Topic::Network),
    ("Network.responseReceivedExtraInfo", Topic::Network),
    ("Network.loadingFinished", Topic::Network),
    ("Network.loadingFailed", Topic::Network),
    ("Network.webSocketCreated", Topic::Network),
    ("Network.webSocketWillSendHandshakeRequest", Topic::Network),
    ("Network.webSocketHandshakeResponseReceived", Topic::Network),
    ("Network.webSocketFrameError", Topic::Network),
    ("Network.webSocketClosed", Topic::Network),
    ("Network.webSocketFrameSent", Topic::Frames),
    ("Network.webSocketFrameReceived", Topic::Frames),
];

struct Entry {
    serial: u64,
    method: &'static str,
    params: Box<[u8]>,
    /// For an event of a request: which one, and the session that can give its body.
    request: Option<(RequestId, SessionId)>,
}

#[derive(Default)]
struct Ring {
    entries: VecDeque<Entry>,
    bytes: usize,
    /// The serial at which the present document's entries begin.
    navigation: u64,
    dropped: usize,
    dropped_since_navigation: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recorded {
    /// How many entries have made way for newer ones.
    dropped: usize,
    events: Vec<RecordedEvent>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RecordedEvent {
    method: &'static str,
    #[cfg_attr(test, ts(type = "unknown"))]
    params: Box<RawValue>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OpenRequest {
    request_id: RequestId,
    loader_id: Option<RequestId>,
    frame_id: Option<TargetId>,
    #[serde(rename = "type")]
    kind: Option<String>,
    /// How much of its body has come, after decompression.
    #[serde(skip)]
    decoded: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chunk {
    request_id: RequestId,
    data_length: u64,
}

#[derive(Default)]
pub struct History {
    rings: [Ring; 4],
    last_serial: u64,
    open: HashMap<RequestId, OpenRequest>,
}

impl History {
    /// `tabs` is how many share the total. Returns the event's serial, if it is of a kind that is kept.
    pub fn record(&mut self, session: &SessionId, method: &str, params: &[u8], tabs: usize) -> Option<u64> {
        if method == "Network.dataReceived" {
            let chunk: Chunk = crate::json::parse(params).ok()?;
            self.open.get_mut(&chunk.request_id)?.decoded += chunk.data_length;
        }
        let &(method, topic) = RECORDED.iter().find(|(name, _)| *name == method)?;
        let measured =
            (method == "Network.loadingFinished").then(|| self.with_decoded_size(params)).flatten();
        let params = measured.unwrap_or_else(|| clipped(params));
        let request = (topic == Topic::Network).then(|| self.follow_request(method, &params)).flatten();
        self.last_serial += 1;
        let entry = Entry {
            serial: self.last_serial,
            method,
            params,
            request: request.map(|id| (id, session.clone())),
        };
        let share = BYTES_PER_TAB.min(BYTES_IN_ALL / tabs.max(1));
        let twelfths = match topic {
            Topic::Network => 7,
            Topic::Console | Topic::Errors => 2,
            Topic::Frames => 1,
        };
        self.rings[topic as usize].push(entry, share * twelfths / 12);
        Some(self.last_serial)
    }

    /// The browser's event has only the size on the wire.
    fn with_decoded_size(&self, params: &[u8]) -> Option<Box<[u8]>> {
        let mut event: Value = crate::json::parse(params).ok()?;
        let decoded = self.open.get(event["requestId"].as_str()?)?.decoded;
        event.as_object_mut()?.insert("dataLength".into(), decoded.into());
        Some(event.to_string().into_bytes().into())
    }

    fn follow_request(&mut self, method: &str, params: &[u8]) -> Option<RequestId> {
        let event: OpenRequest = crate::json::parse(params).ok()?;
        let request_id = event.request_id.clone();
        if method == REQUEST_SENT && self.open.len() < MOST_OPEN_REQUESTS {
            self.open.insert(request_id.clone(), event);
        } else if matches!(method, "Network.loadingFinished" | "Network.loadingFailed") {
            self.open.remove(&request_id);
        }
        Some(request_id)
    }

    /// The top frame has a new document. Its request, which has the loader's id, came before this.
    pub fn begin_document(&mut self, loader: &RequestId) {
        for ring in &mut self.rings {
            let own_request =
                ring.entries.iter().find(|entry| entry.request.as_ref().is_some_and(|(id, _)| id == loader));
            ring.navigation = own_request.map_or(self.last_serial + 1, |entry| entry.serial);
            ring.dropped_since_navigation = 0;
        }
        self.open.retain(|_, request| request.loader_id.as_ref() == Some(loader));
    }

    /// The end of a request is not always announced once its frame has gone.
    pub fn end_frame(&mut self, frame: &TargetId) {
        self.open.retain(|_, request| request.frame_id.as_ref() != Some(frame));
    }

    /// Recording has paused, so their ends will not be heard.
    pub fn forget_open_requests(&mut self) {
        self.open.clear();
    }

    pub fn open_requests(&self) -> impl Iterator<Item = &OpenRequest> {
        self.open.values()
    }

    pub fn session_of(&self, request: &RequestId) -> Option<&SessionId> {
        let mut newest_first = self.rings[Topic::Network as usize].entries.iter().rev();
        newest_first
            .find_map(|entry| entry.request.as_ref().filter(|(id, _)| id == request))
            .map(|(_, session)| session)
    }

    pub fn read(&self, topics: &[Topic], all: bool) -> Recorded {
        let rings = || topics.iter().map(|&topic| &self.rings[topic as usize]);
        let dropped: usize =
            rings().map(|ring| if all { ring.dropped } else { ring.dropped_since_navigation }).sum();
        let mut entries: Vec<_> = rings()
            .flat_map(|ring| ring.entries.iter().filter(|entry| all || entry.serial >= ring.navigation))
            .collect();
        entries.sort_by_key(|entry| entry.serial);
        let event = |entry: &Entry| {
            Some(RecordedEvent { method: entry.method, params: serde_json::from_slice(&entry.params).ok()? })
        };
        Recorded { dropped, events: entries.into_iter().filter_map(event).collect() }
    }
}

impl Ring {
    fn push(&mut self, entry: Entry, limit: usize) {
        self.bytes += entry.params.len();
        self.entries.push_back(entry);
        while self.bytes > limit
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.params.len();
            // A request counts once, however many events it had.
            if oldest.request.is_none() || oldest.method == REQUEST_SENT {
                self.dropped += 1;
                self.dropped_since_navigation += usize::from(oldest.serial >= self.navigation);
            }
        }
    }
}

fn clipped(params: &[u8]) -> Box<[u8]> {
    let large = (params.len() > LARGEST_EVENT).then(|| crate::json::parse::<Value>(params).ok()).flatten();
    let Some(mut event) = large else { return params.into() };
    clip_strings(&mut event);
    event.to_string().into_bytes().into()
}

fn clip_strings(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > LONGEST_STRING => {
            let end = text.floor_char_boundary(LONGEST_STRING);
            *text = format!("{}… [{} more bytes]", &text[..end], text.len() - end);
        }
        Value::Array(items) => items.iter_mut().for_each(clip_strings),
        Value::Object(members) => members.values_mut().for_each(clip_strings),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn record(history: &mut History, method: &str, params: &Value) {
        history.record(&"S".into(), method, params.to_string().as_bytes(), 1);
    }

    fn read(history: &History, topic: Topic, all: bool) -> (u64, Vec<Value>) {
        let read: Value = json!(history.read(&[topic], all));
        let events = read["events"].as_array().unwrap().iter().map(|event| event["params"].clone());
        (read["dropped"].as_u64().unwrap(), events.collect())
    }

    #[test]
    fn a_document_begins_with_its_own_request() {
        let mut history = History::default();
        let [old, new] = ["old", "new"].map(|id| json!({ "requestId": id, "loaderId": id }));
        record(&mut history, REQUEST_SENT, &old);
        record(&mut history, REQUEST_SENT, &new);
        record(&mut history, "Runtime.consoleAPICalled", &json!({}));
        history.begin_document(&"new".into());
        assert_eq!(read(&history, Topic::Network, false), (0, vec![new.clone()]));
        assert_eq!(read(&history, Topic::Network, true), (0, vec![old, new]));
        assert_eq!((read(&history, Topic::Console, false).1.len(), history.open_requests().count()), (0, 1));
    }

    #[test]
    fn a_flood_is_counted_and_evicts_only_its_own_kind() {
        let mut history = History::default();
        record(&mut history, "Runtime.exceptionThrown", &json!({ "text": "é".repeat(1 << 20) }));
        for n in 0..5000 {
            record(&mut history, "Runtime.consoleAPICalled", &json!({ "n": n, "text": "x".repeat(1000) }));
        }
        let (dropped, kept) = read(&history, Topic::Console, false);
        assert!(dropped > 0 && kept[0]["n"] == dropped && kept.last().unwrap()["n"] == 4999);
        assert!(read(&history, Topic::Errors, false).1[0]["text"].as_str().unwrap().ends_with("more bytes]"));
    }
}
