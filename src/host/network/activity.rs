//! The one account of what a tab's actions and navigations have set going. It feeds the wait and the look.
//!
//! Times are milliseconds since 1970, on the browser's clock.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Deserialize;

use super::clock::Clock;
use super::hot_reload::HotReload;
use crate::host::cdp::read;
use crate::host::ids::{RequestId, SessionId, TargetId};

pub type Time = f64;

const MOST_REQUESTS: usize = 400;
const MOST_MESSAGES: usize = 200;
const MOST_ACTIONS: usize = 20;
const MOST_FRAMES: usize = 4;
const LONGEST_URL: usize = 300;
/// What a handler starts may leave the page this much later.
const DIRECT_MS: Time = 100.0;
const AWAITED_KINDS: [&str; 5] = ["Document", "XHR", "Fetch", "Script", "Stylesheet"];
const TRACKER_WORDS: [&str; 16] = [
    "analytics",
    "beacon",
    "collect",
    "envelope",
    "google-analytics",
    "googletagmanager",
    "heartbeat",
    "log",
    "metrics",
    "ping",
    "pixel",
    "rum",
    "stats",
    "telemetry",
    "track",
    "tracking",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Open,
    Status(u16),
    Failed(String),
    /// By the page itself, or by a navigation.
    Cancelled,
}

#[derive(Clone, Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Request {
    pub id: RequestId,
    pub session: SessionId,
    pub method: String,
    pub url: String,
    pub kind: String,
    pub started_at: Time,
    pub answered_at: Option<Time>,
    pub ended_at: Option<Time>,
    pub outcome: Outcome,
    pub is_json: bool,
    /// A navigation whose answer is to be saved.
    pub is_attachment: bool,
    /// Its body is not fetched until the page reads it, which the page may never do.
    pub may_stay_unread: bool,
    /// An action or a navigation is known to have caused it.
    pub is_caused: bool,
    /// A wait has run out on it.
    pub is_stalled: bool,
    pub is_reported: bool,
    /// For a write by a script: the address of its document, less the query.
    pub(super) sent_from: Option<String>,
    pub(super) is_recorded: bool,
    pub(super) loader: Option<RequestId>,
    pub(super) frame: Option<TargetId>,
}

impl Request {
    /// The URL less its query: what a poller repeats.
    pub fn address(&self) -> &str {
        self.url.split(['?', '#']).next().unwrap_or_default()
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_page_of(&self, frame: &TargetId) -> bool {
        self.kind == "Document" && self.frame.as_ref() == Some(frame)
    }

    /// A dashboard may well read from `/api/analytics`, so a word in the address is not enough for a read.
    pub fn is_tracker(&self) -> bool {
        let last_segment = self.address().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let is_named = |name: &str| name.split('.').any(|word| TRACKER_WORDS.contains(&word));
        let has_folder = ["/analytics/", "/telemetry/"].iter().any(|folder| self.url.contains(folder));
        self.kind == "Ping"
            || self
                .url
                .split('/')
                .nth(2)
                .is_some_and(|host| host.contains("google-analytics") || host.contains("googletagmanager"))
            || ["beacon", "collect", "pixel", "telemetry", "track"].contains(&last_segment)
            || self.is_write() && self.kind != "Document" && (is_named(last_segment) || has_folder)
    }
}

pub struct SocketMessage {
    pub socket: RequestId,
    pub at: Time,
    pub is_sent: bool,
    /// Its start without digits, which a heartbeat or a ticker repeats.
    pub shape: String,
}

/// From an action's first input to its last.
#[derive(Clone, Copy)]
pub struct Action {
    pub began_at: Time,
    pub ended_at: Option<Time>,
}

#[derive(Default)]
pub struct Activity {
    requests: VecDeque<Request>,
    messages: VecDeque<SocketMessage>,
    /// Those since the last wait.
    actions: Vec<Action>,
    /// Unless an action or a wait has come since.
    navigated_at: Option<Time>,
    /// The frames that those actions were in.
    frames: Vec<TargetId>,
    hot_reload: HotReload,
    clock: Clock,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    request_id: RequestId,
    timestamp: f64,
    wall_time: Option<f64>,
    loader_id: Option<RequestId>,
    frame_id: Option<TargetId>,
    #[serde(rename = "type")]
    kind: Option<String>,
    request: Option<Sent>,
    #[serde(rename = "documentURL")]
    document_url: Option<String>,
    #[serde(alias = "redirectResponse")]
    response: Option<Response>,
    error_text: Option<String>,
    #[serde(default)]
    canceled: bool,
}

#[derive(Deserialize)]
struct Sent {
    #[serde(default)]
    url: String,
    #[serde(default)]
    method: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    status: u16,
    mime_type: String,
    headers: HashMap<String, String>,
    payload_data: String,
}

impl Activity {
    pub fn begin_action(&mut self, now: Time, frame: TargetId) {
        self.navigated_at = None;
        self.actions.drain(..self.actions.len().saturating_sub(MOST_ACTIONS));
        self.end_action(now);
        self.actions.push(Action { began_at: now, ended_at: None });
        if !self.frames.contains(&frame) && self.frames.len() < MOST_FRAMES {
            self.frames.push(frame);
        }
        // A read that never ends is no news after the next action. A write still is.
        for request in self.requests.iter_mut().filter(|request| request.is_stalled && !request.is_write()) {
            request.is_caused = false;
        }
    }

    pub fn end_action(&mut self, now: Time) {
        if let Some(action) = self.actions.last_mut() {
            action.ended_at.get_or_insert(now);
        }
    }

    /// The top frame has a new document, whose request has the loader's id.
    pub fn begin_document(&mut self, now: Time, loader: &RequestId) {
        self.navigated_at = Some(
            self.requests.iter().rfind(|request| request.id == *loader).map_or(now, |own| own.started_at),
        );
        self.actions.clear();
        self.frames.clear();
        self.messages.clear();
        self.hot_reload = HotReload::default();
        self.cancel(now, |request| request.loader.as_ref() != Some(loader));
        // What the last document polled says nothing about this one.
        self.requests.retain(|request| {
            request.loader.as_ref() == Some(loader) || request.is_write() && !request.is_reported
        });
    }

    /// The end of a request is not always announced once its frame has gone.
    pub fn end_frame(&mut self, now: Time, frame: &TargetId) {
        self.cancel(now, |request| request.frame.as_ref() == Some(frame));
    }

    pub fn forget_request(&mut self, id: &RequestId) {
        self.requests.retain(|request| request.id != *id);
    }

    fn cancel(&mut self, now: Time, has_gone: impl Fn(&Request) -> bool) {
        for request in
            self.requests.iter_mut().filter(|request| request.ended_at.is_none() && has_gone(request))
        {
            request.ended_at = Some(now);
            if request.outcome == Outcome::Open {
                request.outcome = Outcome::Cancelled;
            }
        }
    }

    /// Takes an event of the `Network` domain.
    pub fn follow(&mut self, session: &SessionId, method: &str, params: &[u8]) -> Option<()> {
        let stage = method.strip_prefix("Network.")?;
        let is_of_request =
            matches!(stage, "responseReceived" | "dataReceived" | "loadingFinished" | "loadingFailed");
        let is_wanted = is_of_request && self.requests.iter().any(|request| request.ended_at.is_none())
            || matches!(
                stage,
                "requestWillBeSent"
                    | "webSocketWillSendHandshakeRequest"
                    | "webSocketFrameSent"
                    | "webSocketFrameReceived"
            );
        let mut event: Event = is_wanted.then(|| read(params))??;
        if let Some(wall_time) = event.wall_time {
            self.clock.compare(event.timestamp, wall_time);
        }
        let now = self.clock.time_of(event.timestamp);
        if stage == "webSocketWillSendHandshakeRequest" {
            self.hot_reload.follow_handshake(&event.request_id, params);
        }
        if stage.starts_with("webSocketFrame") {
            let shape: String =
                event.response?.payload_data.chars().filter(|sign| !sign.is_ascii_digit()).take(24).collect();
            // A changed source sets work going as an action does.
            if self.hot_reload.follow_message(&event.request_id, &shape) && !self.is_unsettled() {
                self.actions.push(Action { began_at: now, ended_at: Some(now) });
            }
            push_within(
                &mut self.messages,
                MOST_MESSAGES,
                SocketMessage { socket: event.request_id, at: now, is_sent: stage.ends_with("Sent"), shape },
            );
            return Some(());
        }
        if let Some(request) = self
            .requests
            .iter_mut()
            .rfind(|request| request.id == event.request_id && request.ended_at.is_none())
        {
            request.advance(stage, &mut event, now);
        }
        (stage == "requestWillBeSent").then(|| self.add(session, event, now))?
    }

    fn add(&mut self, session: &SessionId, event: Event, now: Time) -> Option<()> {
        let Sent { mut url, method } = event.request?;
        url.truncate(url.floor_char_boundary(LONGEST_URL));
        let kind = event.kind?;
        let loader = event.loader_id.filter(|loader| !loader.is_empty());
        // A worker's script ends in another session.
        let is_awaited = AWAITED_KINDS.contains(&kind.as_str()) && (loader.is_some() || kind != "Script");
        if !url.starts_with("http") || !is_awaited && kind != "Ping" {
            return None;
        }
        let mut request = Request {
            id: event.request_id,
            session: session.clone(),
            method,
            url,
            kind,
            started_at: now,
            loader,
            frame: event.frame_id,
            ..Request::default()
        };
        let is_scripts_write = request.is_write() && request.kind != "Document";
        request.sent_from = event.document_url.filter(|_| is_scripts_write).map(|url| view_of(&url).into());
        let is_in_action = |action: &Action| {
            action.began_at <= now && action.ended_at.is_none_or(|end| now <= end + DIRECT_MS)
        };
        let leads_to_it = |earlier: &Request| {
            earlier.is_caused
                && earlier.address() != request.address()
                && earlier.ended_at.is_some_and(|end| (end..end + DIRECT_MS).contains(&now))
        };
        let is_timely = self.actions.iter().any(is_in_action)
            || !self.actions.is_empty() && self.requests.iter().any(leads_to_it);
        request.is_caused = is_timely && !request.is_tracker() && !self.continues_series(&request);
        push_within(&mut self.requests, MOST_REQUESTS, request);
        Some(())
    }

    /// Whether a request is the next of a poll: it keeps the beat of its forerunners, or replaces one that was held open.
    pub fn continues_series(&self, request: &Request) -> bool {
        let is_forerunner = |earlier: &&Request| {
            earlier.started_at < request.started_at
                && earlier.method == request.method
                && earlier.address() == request.address()
        };
        let mut forerunners = self.requests.iter().rev().filter(is_forerunner);
        let Some(last) = forerunners.next().filter(|last| !last.is_caused || last.is_stalled) else {
            return false;
        };
        let was_held = |end: Time| {
            end - last.started_at > 3.0 * DIRECT_MS && (request.started_at - end).abs() < DIRECT_MS / 2.0
        };
        let keeps_beat = |before: &Request| {
            let beat = last.started_at - before.started_at;
            !before.is_caused
                && (request.started_at - last.started_at - beat).abs() < (beat / 10.0).min(DIRECT_MS)
        };
        last.ended_at.is_some_and(was_held) || forerunners.next().is_some_and(keeps_beat)
    }

    /// The writes, and the failed reads of an action, that have been answered since this was last asked.
    pub fn take_unrecorded(&mut self) -> Vec<Request> {
        let mut taken = Vec::new();
        for request in self.requests.iter_mut().filter(|one| !one.is_recorded && one.outcome != Outcome::Open)
        {
            request.is_recorded = true;
            let has_failed = !matches!(request.outcome, Outcome::Status(..400) | Outcome::Cancelled);
            let is_news =
                request.is_write() || has_failed && (request.is_caused || request.kind == "Document");
            taken.extend((is_news && !request.is_tracker()).then(|| request.clone()));
        }
        taken.retain(|request| request.is_caused || !self.continues_series(request));
        taken
    }

    /// Whether an action or a navigation has not been waited for yet.
    pub fn is_unsettled(&self) -> bool {
        self.navigated_at.is_some() || !self.actions.is_empty()
    }

    pub fn hot_reload(&self) -> &HotReload {
        &self.hot_reload
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn navigated_at(&self) -> Option<Time> {
        self.navigated_at
    }

    pub fn frames(&self) -> &[TargetId] {
        &self.frames
    }

    pub fn requests(&self) -> &VecDeque<Request> {
        &self.requests
    }

    pub fn messages(&self) -> &VecDeque<SocketMessage> {
        &self.messages
    }

    /// `caused` are the requests that the wait has traced back. No later wait is for any of them.
    /// Returns those that were recorded before their cause was known.
    pub fn end_wait(&mut self, caused: &[RequestId], has_timed_out: bool) -> Vec<Request> {
        let mut traced = Vec::new();
        for request in self.requests.iter_mut().filter(|request| caused.contains(&request.id)) {
            if !std::mem::replace(&mut request.is_caused, true) && request.is_recorded {
                traced.push(request.clone());
            }
            request.is_stalled |= has_timed_out && request.ended_at.is_none();
        }
        if !has_timed_out {
            self.disown_polls(caused);
        }
        self.actions.clear();
        self.frames.clear();
        self.hot_reload.end_wait();
        self.navigated_at = None;
        traced
    }

    /// A poll that misses its beat just after an action's request is first taken for its sequel. The wait knows better.
    fn disown_polls(&mut self, caused: &[RequestId]) {
        let mut addresses = HashSet::new();
        for request in &mut self.requests {
            let is_repeat = !addresses.insert(request.address().to_owned());
            let is_open_read = request.outcome == Outcome::Open && !request.is_write() && !request.is_stalled;
            if is_repeat && is_open_read && !caused.contains(&request.id) {
                request.is_caused = false;
            }
        }
    }

    /// A form that is answered with a page, and not with a redirect, is often being shown again with its faults.
    /// What is sent from `new_view`, to which the action has led, loads that view, whatever its method.
    pub fn has_written_since(&self, since: Time, new_view: Option<&str>) -> bool {
        let loads_view = |request: &Request| new_view.is_some() && request.sent_from.as_deref() == new_view;
        self.writes_since(since).filter(|request| !loads_view(request)).any(|request| {
            let taken = if request.kind == "Document" { 300..400 } else { 200..300 };
            matches!(request.outcome, Outcome::Status(status) if taken.contains(&status))
        })
    }

    pub fn writes_since(&self, since: Time) -> impl Iterator<Item = &Request> {
        let is_since = move |request: &&Request| request.started_at >= since - 2.0;
        self.requests.iter().filter(is_since).filter(|request| request.is_write() && !request.is_tracker())
    }

    /// The requests of an action that have not been answered.
    pub fn unanswered(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| request.is_caused && request.outcome == Outcome::Open)
    }

    /// The writes that have ended and the reads that have failed, each once.
    pub fn take_unreported(&mut self) -> Vec<Request> {
        let is_news = |request: &Request| match request.outcome {
            Outcome::Open => false,
            _ if request.is_write() => true,
            Outcome::Status(status) => status >= 400 && (request.is_caused || request.kind == "Document"),
            Outcome::Failed(_) => request.is_caused,
            Outcome::Cancelled => false,
        };
        let news = self.requests.iter_mut().filter(|request| !request.is_reported && is_news(request));
        let report = |request: &mut Request| {
            request.is_reported = true;
            request.clone()
        };
        news.map(report).collect()
    }
}

impl Request {
    fn advance(&mut self, stage: &str, event: &mut Event, now: Time) {
        let mut is_stream = false;
        if let Some(Response { status, mime_type, headers, .. }) = event.response.take() {
            self.outcome = Outcome::Status(status);
            self.answered_at = Some(now);
            self.is_json = mime_type.ends_with("json");
            self.is_attachment = self.kind == "Document"
                && headers.iter().any(|(name, value)| {
                    name.eq_ignore_ascii_case("content-disposition") && value.starts_with("attachment")
                });
            self.may_stay_unread = self.kind == "Fetch"
                && headers.iter().any(|(name, value)| {
                    name.eq_ignore_ascii_case("cache-control") && value.contains("no-store")
                });
            is_stream = mime_type == "text/event-stream";
        }
        self.may_stay_unread &= stage != "dataReceived";
        if let Some(error) = event.error_text.take().filter(|_| self.outcome == Outcome::Open) {
            self.outcome = if event.canceled { Outcome::Cancelled } else { Outcome::Failed(error) };
        }
        if is_stream || !matches!(stage, "responseReceived" | "dataReceived") {
            self.ended_at = Some(now);
        }
    }
}

/// A document's address without its query and its fragment.
pub fn view_of(url: &str) -> &str {
    &url[..url.floor_char_boundary(url.find(['?', '#']).unwrap_or(url.len()).min(LONGEST_URL))]
}

fn push_within<T>(entries: &mut VecDeque<T>, most: usize, entry: T) {
    if entries.len() >= most {
        entries.pop_front();
    }
    entries.push_back(entry);
}
