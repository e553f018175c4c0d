//! Decides whether what an action or a navigation has started is still going on.
//!
//! The action runs page code, and so does each timer, response and message that follows from it. Those moments are
//! *wakes*. What begins in a wake has the action as its cause, unless it goes on anyway, as a poll does.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::activity::{Activity, Request, SocketMessage, Time};
use crate::host::ids::RequestId;
use crate::host::protocol::records;

/// How long a page takes to act on an event.
const WAKE_MS: Time = 40.0;
/// The wait goes on this long after the last work, for its result to be drawn.
const QUIET_MS: Time = 25.0;
/// A request to an address that is new to the page counts this long after a wake.
const NEW_ADDRESS_MS: Time = 600.0;
/// For so long, a new document is the cause of each request to a new address.
const LOADING_MS: Time = 10_000.0;
/// A longer timer hides a toast or ends a session, and is no debounce.
const LONGEST_TIMER_MS: Time = 1500.0;
/// For timers that repeat themselves, and for animations.
const LONGEST_SERIES_MS: Time = 1500.0;
const LONGEST_INTERVAL_MS: Time = 500.0;
/// For timers whose delay is not known.
const UNSEEN_TIMER_MS: Time = 400.0;
/// A message may never get a reply.
const REPLY_MS: Time = 2000.0;
/// How long a page may take to draw a message, and may then debounce that.
const DRAWING_MS: Time = 300.0;
/// On a busy machine, a page may get to an answer this long after it has come.
const LATEST_HANDLING_MS: Time = 500.0;
const UNREAD_BODY_MS: Time = 150.0;
const LONGEST_GROWTH_GAP_MS: Time = 350.0;
const MOST_PAGES_OF_ONE_ADDRESS: usize = 8;

records! {
    pub struct PageTimer {
        set_at: Time,
        delay: Time,
        repeats: bool,
        /// When it first ran, or would have if it had not been cleared.
        ran_at: Option<Time>,
        cleared_at: Option<Time>,
        /// It was set while an input event was being handled.
        is_by_input: bool,
        /// Its delay and the start of its code.
        source: String,
    }

    pub struct PageAnimation {
        started_at: Time,
        ends_at: Time,
        /// It changes only colours.
        is_cosmetic: bool,
    }

    /// What our in-page code has seen since the first action that has not been waited for.
    #[derive(Default)]
    pub struct PageActivity {
        pub now: Time,
        /// When its document began, which tells that from the next.
        pub began_at: Time,
        /// Those that no look has told of.
        pub toasts: Vec<String>,
        /// Null while the document is being parsed.
        parsed_at: Option<Time>,
        /// When the handlers of its `load` event began.
        loaded_at: Option<Time>,
        timers: Vec<PageTimer>,
        has_unseen_timers: bool,
        animations: Vec<PageAnimation>,
        /// From when to when a task kept the page busy.
        long_tasks: Vec<(Time, Time)>,
        /// From when to when it had tasks waiting, as in a rendering in slices, or drew frame after frame.
        stretches: Vec<(Time, Time)>,
        /// From when to when it was given a frame, because an answer had come.
        answer_frames: Vec<(Time, Time)>,
        /// When elements or text were added.
        growth: Vec<Time>,
        /// When its document last changed.
        changed_at: Option<Time>,
        /// When a link asked for a download. Until its server answers, the browser tells nothing of that.
        pub download_asked_at: Option<Time>,
        /// How the page says that it is at work.
        busy: Option<String>,
        /// It has scripts, and shows nothing yet.
        is_blank: bool,
        /// It has drawn a frame since the last input, has no task left, and has begun no work outside itself.
        is_at_rest: bool,
        /// The same holds for a frame that it drew after this time, and it has set no timer unseen.
        calm_since: Option<Time>,
    }
}

impl PageActivity {
    /// Adds another frame's report.
    pub fn absorb(&mut self, other: Self) {
        self.timers.extend(other.timers);
        self.animations.extend(other.animations);
        self.stretches.extend(other.stretches);
        self.growth.extend(other.growth);
        self.has_unseen_timers |= other.has_unseen_timers;
        self.changed_at = self.changed_at.or(other.changed_at);
        self.download_asked_at = self.download_asked_at.or(other.download_asked_at);
        self.busy = self.busy.take().or(other.busy);
        self.is_at_rest = false;
        self.calm_since = None;
    }
}

#[derive(Default)]
pub struct Verdict {
    /// What is still going on, if anything is.
    pub pending: Option<Pending>,
    pub caused: Vec<RequestId>,
    /// In how many milliseconds the work that is known will be over.
    pub due_in: Option<Time>,
    /// All of the action's requests have ended, and so has all that has followed from them.
    pub is_answered: bool,
    /// An answer has just come, and the page has not been given a frame since.
    pub lacks_frame: bool,
}

#[derive(Debug, PartialEq)]
pub enum Pending {
    Request { method: String, url: String },
    Other(String),
}

enum Start<'a> {
    Request(&'a Request),
    Timer(&'a PageTimer),
    Animation(&'a PageAnimation),
    Message(&'a SocketMessage),
    LongTask { end: Time },
    Stretch { end: Time },
    Growth,
}

#[derive(Clone, Copy)]
struct Wake {
    from: Time,
    to: Time,
    /// It is known, and not only likely, to follow from input.
    is_certain: bool,
}

struct Tracer<'a> {
    activity: &'a Activity,
    page: &'a PageActivity,
    began_at: Time,
    wakes: Vec<Wake>,
    /// When the last traced work ends, or will.
    ends_at: Time,
    open_request: Option<&'a Request>,
    last_work: &'static str,
    requests: Vec<&'a Request>,
    timers: Vec<&'a PageTimer>,
    /// The timers that the page sets by itself.
    ambient_timers: HashSet<&'a str>,
    /// When each part of a reply on a WebSocket came. A late one is not waited for, but the timers that it sets are.
    reply_parts: Vec<Time>,
    last_growth: Option<Time>,
    first_stretch: Option<Time>,
}

pub fn judge(activity: &Activity, page: &PageActivity) -> Verdict {
    let mut tracer = Tracer::new(activity, page);
    let requests = activity.requests().iter().map(|request| (request.started_at, Start::Request(request)));
    let messages = activity
        .messages()
        .iter()
        .filter(|message| message.is_sent)
        .map(|message| (message.at, Start::Message(message)));
    let mut starts: Vec<_> = requests
        .chain(messages)
        .chain(page.timers.iter().map(|timer| (timer.set_at, Start::Timer(timer))))
        .chain(page.animations.iter().map(|animation| (animation.started_at, Start::Animation(animation))))
        .chain(page.long_tasks.iter().map(|&(at, end)| (at, Start::LongTask { end })))
        .chain(page.stretches.iter().map(|&(at, end)| (at, Start::Stretch { end })))
        .chain(page.growth.iter().map(|&at| (at, Start::Growth)))
        .collect();
    starts.sort_by(|one, other| one.0.total_cmp(&other.0));
    for (at, start) in starts {
        match start {
            Start::Request(request) => tracer.trace_request(request),
            Start::Timer(timer) => tracer.trace_timer(timer),
            Start::Animation(animation) => tracer.trace_animation(animation),
            Start::Message(message) => tracer.trace_message(message),
            Start::LongTask { end } => tracer.trace_long_task(at, end),
            Start::Stretch { end } => tracer.trace_stretch(at, end),
            Start::Growth => tracer.trace_growth(at),
        }
    }
    Verdict {
        pending: tracer.pending(),
        caused: tracer.requests.iter().map(|request| request.id.clone()).collect(),
        due_in: Some(tracer.ends_at + QUIET_MS - page.now).filter(|&left| left > 0.0),
        is_answered: !tracer.requests.is_empty()
            && tracer.open_request.is_none()
            && tracer.ends_at <= page.now,
        lacks_frame: (tracer.requests.iter().filter_map(|request| request.ended_at))
            .any(|end| page.now < end + LATEST_HANDLING_MS && tracer.frame_after(end).is_none()),
    }
}

impl<'a> Tracer<'a> {
    fn new(activity: &'a Activity, page: &'a PageActivity) -> Self {
        let actions =
            activity.actions().iter().map(|action| (action.began_at, action.ended_at.unwrap_or(page.now)));
        let load = activity
            .navigated_at()
            .map(|at| (at, page.parsed_at.unwrap_or(page.now).clamp(at.min(page.now), page.now)));
        let spans: Vec<_> = actions.chain(load).collect();
        let mut tracer = Self {
            activity,
            page,
            began_at: spans.first().map_or(page.now, |span| span.0),
            wakes: Vec::new(),
            ends_at: 0.0,
            open_request: None,
            last_work: "",
            requests: Vec::new(),
            timers: Vec::new(),
            ambient_timers: HashSet::new(),
            reply_parts: Vec::new(),
            last_growth: None,
            first_stretch: None,
        };
        for &(from, to) in &spans {
            tracer.add_work(from, to, false, "the page is still drawing");
        }
        // An application may start only then, long after its document was parsed.
        if let Some(at) = page.loaded_at.filter(|_| load.is_some()) {
            tracer.wakes.push(Wake { from: at - 2.0, to: at + WAKE_MS, is_certain: false });
        }
        if let Some(&(from, to)) = spans.last().filter(|_| page.has_unseen_timers) {
            tracer.add_work(from, to + UNSEEN_TIMER_MS, false, "a timer of the page");
        }
        tracer
    }

    /// Page code runs for it between `from` and `to`.
    fn add_work(&mut self, from: Time, to: Time, is_certain: bool, what: &'static str) {
        // The page's clock counts whole milliseconds.
        self.wakes.push(Wake { from: from - 2.0, to: to + WAKE_MS, is_certain });
        self.wait_until(to, what);
    }

    fn wait_until(&mut self, time: Time, what: &'static str) {
        if time > self.ends_at {
            self.ends_at = time;
            self.last_work = what;
        }
    }

    fn wake_at(&self, time: Time) -> Option<Wake> {
        self.wakes
            .iter()
            .filter(|wake| (wake.from..=wake.to).contains(&time))
            .max_by_key(|wake| wake.is_certain)
            .copied()
    }

    fn trace_request(&mut self, request: &'a Request) {
        let at = request.started_at;
        if at < self.began_at - 2.0 || request.is_stalled || request.is_tracker() {
            return;
        }
        let is_same =
            |other: &&Request| other.method == request.method && other.address() == request.address();
        let is_new = !self.activity.requests().iter().filter(is_same).any(|other| other.started_at < at);
        let wake = self.wake_at(at);
        let is_of_load = self.activity.navigated_at().is_some_and(|began| at < began + LOADING_MS);
        let is_timely = wake.is_some()
            || is_new && is_of_load
            || is_new && self.wakes.iter().any(|wake| (wake.from..wake.to + NEW_ADDRESS_MS).contains(&at));
        let repeats: Vec<_> = self.requests.iter().copied().filter(is_same).collect();
        let is_again =
            repeats.iter().any(|earlier| without_stamps(&earlier.url) == without_stamps(&request.url));
        let is_in_action = self
            .activity
            .actions()
            .iter()
            .any(|action| (action.began_at..action.ended_at.unwrap_or(at) + WAKE_MS).contains(&at));
        let is_certain = wake.is_some_and(|wake| wake.is_certain);
        let is_poll = !is_in_action
            && (repeats.len() >= MOST_PAGES_OF_ONE_ADDRESS || is_again && !is_certain)
            || !is_certain && repeats.is_empty() && self.activity.continues_series(request);
        if !is_timely || is_poll {
            return;
        }
        self.requests.push(request);
        let unread_until =
            request.answered_at.filter(|_| request.may_stay_unread).map(|at| at + UNREAD_BODY_MS);
        // The end is timed by the network, and the answer by the page, which may get to it later.
        let end = request.ended_at.map(|end| end.max(request.answered_at.unwrap_or(end))).or(unread_until);
        if end.is_none() {
            self.open_request.get_or_insert(request);
        }
        if let Some(from) = request.answered_at.or(end) {
            // The page has yet to parse the body.
            self.add_work(from, end.unwrap_or(self.page.now), false, "the page is still drawing");
            let end = end.unwrap_or(self.page.now);
            let to = (end + 2.0 * WAKE_MS).max(self.frame_after(end).unwrap_or(end));
            self.wakes.push(Wake { from, to, is_certain: false });
        }
    }

    /// When the page has certainly handled an answer that came at `time`.
    fn frame_after(&self, time: Time) -> Option<Time> {
        let is_next = |&&(from, _): &&(Time, Time)| (time - 2.0..time + LATEST_HANDLING_MS).contains(&from);
        self.page.answer_frames.iter().find(is_next).map(|&(_, to)| to + 2.0)
    }

    fn trace_timer(&mut self, timer: &'a PageTimer) {
        let wake = self.wake_at(timer.set_at);
        let is_certain = timer.is_by_input || wake.is_some_and(|wake| wake.is_certain);
        let is_by_reply = !timer.repeats
            && timer.delay <= DRAWING_MS
            && self.reply_parts.iter().any(|&at| (at - 2.0..at + DRAWING_MS).contains(&timer.set_at));
        let has_cause = timer.is_by_input || is_by_reply;
        if !has_cause && (wake.is_none() || self.ambient_timers.contains(timer.source.as_str())) {
            self.ambient_timers.insert(&timer.source);
            return;
        }
        let first =
            self.timers.iter().find(|earlier| earlier.source == timer.source && earlier.cleared_at.is_none());
        let is_endless = first.is_some_and(|first| {
            !has_cause && (!is_certain || timer.set_at - first.set_at > LONGEST_SERIES_MS)
        });
        let longest = if timer.repeats { LONGEST_INTERVAL_MS } else { LONGEST_TIMER_MS };
        if is_endless || timer.delay >= longest {
            return;
        }
        self.timers.push(timer);
        let due = timer.set_at + timer.delay;
        if timer.repeats {
            let end = timer.cleared_at.unwrap_or(timer.set_at + LONGEST_SERIES_MS);
            self.add_work(due.min(end), end, false, "a timer of the page");
        } else if timer.cleared_at.is_none_or(|cleared| cleared >= due) {
            let ran_at = timer.ran_at.unwrap_or(self.page.now).max(due);
            self.add_work(due, ran_at, is_certain, "a timer of the page");
        }
    }

    fn trace_animation(&mut self, animation: &PageAnimation) {
        let matters =
            !animation.is_cosmetic || self.page.changed_at.is_some() && !self.activity.actions().is_empty();
        let is_short = animation.ends_at - animation.started_at <= LONGEST_SERIES_MS;
        if matters && is_short && self.wake_at(animation.started_at).is_some() {
            self.add_work(animation.ends_at, animation.ends_at, false, "an animation");
        }
    }

    fn trace_message(&mut self, sent: &SocketMessage) {
        let on_socket = || self.activity.messages().iter().filter(|message| message.socket == sent.socket);
        let is_heartbeat = sent.shape.len() < 20
            && ["ping", "pong", "heartbeat"].iter().any(|word| sent.shape.contains(word));
        if is_heartbeat || sent.shape.is_empty() || sent.at < self.began_at || self.wake_at(sent.at).is_none()
        {
            return;
        }
        // What came twice without having been asked for is a ticker.
        let is_unasked = |message: &SocketMessage| {
            !on_socket().any(|asked| asked.is_sent && (asked.at..asked.at + REPLY_MS).contains(&message.at))
        };
        let is_ticker = |shape: &str| {
            on_socket()
                .filter(|earlier| earlier.at < sent.at && earlier.shape == shape && is_unasked(earlier))
                .count()
                > 1
        };
        let mut replies = on_socket()
            .filter(|message| !message.is_sent && message.at >= sent.at && !is_ticker(&message.shape))
            .map(|reply| reply.at);
        let first = replies.next().unwrap_or(sent.at + REPLY_MS);
        // A reply may come in parts.
        let is_part = |at: &Time| *at < first + REPLY_MS;
        let mut last = first;
        for at in replies.take_while(is_part) {
            if at - last < WAKE_MS {
                last = at;
            }
            self.reply_parts.push(at);
        }
        self.add_work(first, last, false, "a reply on a WebSocket");
    }

    fn trace_long_task(&mut self, start: Time, end: Time) {
        if let Some(wake) = self.wake_at(start) {
            self.wakes.push(Wake { from: start, to: end + WAKE_MS, ..wake });
        }
    }

    /// A page that never runs out of work gets as long as an animation does.
    fn trace_stretch(&mut self, start: Time, end: Time) {
        if self.wake_at(start).is_some() {
            let latest = *self.first_stretch.get_or_insert(start) + LONGEST_SERIES_MS;
            self.add_work(start.min(latest), end.min(latest), false, "the page is still drawing");
        }
    }

    /// A page that draws itself piece by piece is expected to keep its pace.
    fn trace_growth(&mut self, at: Time) {
        let gap = self.last_growth.map(|last| at - last).filter(|&gap| gap < LONGEST_GROWTH_GAP_MS);
        let is_in_wake = self.wake_at(at).is_some();
        let is_feed = self.activity.navigated_at().is_some() && at > self.began_at + LONGEST_SERIES_MS;
        if !is_in_wake && (gap.is_none() || is_feed) {
            return;
        }
        self.last_growth = Some(at);
        self.wait_until(
            at + gap.filter(|_| !is_in_wake).map_or(0.0, |gap| gap * 1.5),
            "the page is still drawing",
        );
    }

    /// Then nothing is left to be drawn, and no quiet is needed.
    fn has_started_nothing(&self) -> bool {
        let input_ended_at = self.activity.actions().last().and_then(|action| action.ended_at);
        self.page.is_at_rest
            && input_ended_at.is_some_and(|at| self.ends_at <= at || self.last_growth == Some(self.ends_at))
            && self.requests.is_empty()
            && self.timers.is_empty()
            && !self.has_sent_message()
    }

    /// The page has changed since its last answer, and has had a whole frame since in which nothing began.
    fn has_shown_answers(&self) -> bool {
        let PageActivity { calm_since, changed_at, .. } = *self.page;
        // The page's clock counts whole milliseconds.
        let is_shown = |request: &&Request| {
            request.answered_at.zip(changed_at).is_some_and(|(answered, changed)| answered < changed + 2.0)
        };
        calm_since.is_some_and(|since| self.ends_at < since + 2.0)
            && self.requests.iter().all(is_shown)
            && !self.has_sent_message()
    }

    fn has_sent_message(&self) -> bool {
        self.activity.messages().iter().any(|message| message.is_sent && message.at >= self.began_at)
    }

    fn pending(&self) -> Option<Pending> {
        let PageActivity { now, parsed_at, busy, is_blank, .. } = self.page;
        // Content that comes by a WebSocket has no request that could be waited for.
        let is_fresh = *now < self.ends_at + LONGEST_SERIES_MS || !self.activity.messages().is_empty();
        match (self.open_request, busy) {
            (Some(Request { method, url, .. }), _) => {
                Some(Pending::Request { method: method.clone(), url: url.clone() })
            }
            (_, Some(sign)) => Some(Pending::Other(sign.clone())),
            _ if parsed_at.is_none() => Some(Pending::Other("the document".into())),
            _ if *now < self.ends_at + QUIET_MS
                && !self.has_started_nothing()
                && !self.has_shown_answers() =>
            {
                Some(Pending::Other(self.last_work.into()))
            }
            _ => (*is_blank && is_fresh).then(|| Pending::Other("the page is still blank".into())),
        }
    }
}

/// Without the long numbers by which a page defeats caches.
fn without_stamps(url: &str) -> String {
    let is_stamp = |value: &str| value.len() > 8 && value.parse::<f64>().is_ok();
    url.split(['=', '?', '&']).filter(|part| !is_stamp(part)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// A click from 10,000 to 10,010 ms.
    #[derive(Default)]
    struct Scene {
        activity: Activity,
        page: PageActivity,
    }

    impl Scene {
        fn click(&mut self) -> &mut Self {
            self.activity.begin_action(10_000.0, "T".into());
            self.activity.end_action(10_010.0);
            self
        }

        fn event(&mut self, stage: &str, at: Time, mut params: Value) -> &mut Self {
            params["timestamp"] = (at / 1000.0).into();
            self.activity.follow(&"S".into(), &format!("Network.{stage}"), params.to_string().as_bytes());
            self
        }

        fn request(&mut self, call: &str, from: Time, to: Option<Time>) -> &mut Self {
            let (method, path) = call.split_once(' ').unwrap();
            let id = format!("{call} {from}");
            let request = json!({ "method": method, "url": format!("http://app.test{path}") });
            self.event(
                "requestWillBeSent",
                from,
                json!({ "requestId": id, "type": "Fetch", "loaderId": "L", "request": request }),
            );
            if let Some(to) = to {
                self.event("responseReceived", to, json!({ "requestId": id, "response": { "status": 200 } }));
                self.event("loadingFinished", to, json!({ "requestId": id }));
            }
            self
        }

        fn message(&mut self, direction: &str, at: Time, text: &str) -> &mut Self {
            self.event(
                &format!("webSocketFrame{direction}"),
                at,
                json!({ "requestId": "W", "response": { "payloadData": text } }),
            )
        }

        fn timer(&mut self, set_at: Time, delay: Time, is_by_input: bool) -> &mut Self {
            self.page.timers.push(PageTimer {
                set_at,
                delay,
                repeats: false,
                ran_at: Some(set_at + delay),
                cleared_at: None,
                is_by_input,
                source: delay.to_string(),
            });
            self
        }

        fn waits_at(&mut self, now: Time) -> bool {
            self.page.now = now;
            self.page.parsed_at = Some(0.0);
            judge(&self.activity, &self.page).pending.is_some()
        }
    }

    #[test]
    fn a_timer_that_is_set_just_after_a_click_is_waited_for_though_nothing_has_changed() {
        assert!(Scene::default().click().timer(10_015.0, 300.0, false).waits_at(10_060.0));
    }

    #[test]
    fn an_answer_needs_no_quiet_once_the_page_has_shown_it_and_then_stayed_calm() {
        let waits = |changed_at, calm_since| {
            let mut scene = Scene::default();
            let page = &mut scene.click().request("POST /save", 10_005.0, Some(10_100.0)).page;
            (page.changed_at, page.calm_since) = (Some(changed_at), calm_since);
            scene.waits_at(10_115.0)
        };
        assert!(!waits(10_101.0, Some(10_102.0)));
        assert!(waits(10_101.0, None));
        assert!(waits(10_101.0, Some(10_090.0)));
        assert!(waits(10_006.0, Some(10_102.0)));
    }

    #[test]
    fn a_page_at_rest_needs_no_quiet_unless_the_click_has_started_something() {
        let at_rest = || {
            let mut scene = Scene::default();
            scene.click().page.is_at_rest = true;
            scene
        };
        assert!(Scene::default().click().waits_at(10_015.0));
        assert!(!at_rest().waits_at(10_015.0));
        assert!(at_rest().timer(10_005.0, 1.0, true).waits_at(10_015.0));
        assert!(at_rest().request("GET /cached", 10_005.0, Some(10_008.0)).waits_at(10_015.0));
        assert!(
            at_rest().message("Sent", 10_005.0, "ask").message("Received", 10_008.0, "a").waits_at(10_015.0)
        );
    }

    #[test]
    fn a_debounce_its_request_and_the_next_request_are_one_chain() {
        let mut scene = Scene::default();
        assert!(scene.click().timer(10_005.0, 800.0, true).waits_at(10_700.0));
        assert!(
            scene
                .request("GET /search", 10_806.0, Some(11_000.0))
                .request("GET /details", 11_010.0, Some(11_500.0))
                .waits_at(11_510.0)
        );
        assert!(!scene.waits_at(11_530.0));
    }

    #[test]
    fn a_timer_that_runs_late_is_waited_for_with_what_it_starts() {
        let mut scene = Scene::default();
        scene.click().timer(10_005.0, 200.0, true).page.timers[0].ran_at = None;
        assert!(scene.waits_at(10_350.0));
        scene.page.timers[0].ran_at = Some(10_400.0);
        assert!(scene.timer(10_400.0, 250.0, false).waits_at(10_600.0));
        assert!(!scene.waits_at(10_680.0));
    }

    #[test]
    fn what_a_page_starts_as_it_gets_to_an_answer_late_is_waited_for() {
        let mut scene = Scene::default();
        scene.click().request("GET /items", 10_005.0, Some(10_100.0));
        assert!(!scene.waits_at(10_200.0));
        assert!(judge(&scene.activity, &scene.page).lacks_frame);
        scene.timer(10_230.0, 300.0, false).page.answer_frames.push((10_210.0, 10_250.0));
        assert!(scene.waits_at(10_400.0));
        assert!(!judge(&scene.activity, &scene.page).lacks_frame);
    }

    #[test]
    fn an_answer_that_the_page_gets_long_after_its_end_still_has_effects() {
        let mut scene = Scene::default();
        let id = json!("GET /items 10005");
        scene.click().request("GET /items", 10_005.0, None);
        scene.event("responseReceived", 10_250.0, json!({ "requestId": id, "response": { "status": 200 } }));
        scene.event("loadingFinished", 10_100.0, json!({ "requestId": id }));
        assert!(scene.timer(10_252.0, 300.0, false).waits_at(10_400.0));
    }

    #[test]
    fn a_toasts_timer_and_a_beacon_are_not_waited_for() {
        assert!(
            !Scene::default()
                .click()
                .timer(10_005.0, 3000.0, true)
                .request("POST /api/track", 10_005.0, None)
                .waits_at(10_040.0)
        );
    }

    #[test]
    fn a_poll_is_not_waited_for_but_the_actions_own_request_to_its_address_is() {
        let polled = |next: Time| {
            let mut scene = Scene::default();
            scene.request("GET /items", next - 4000.0, Some(next - 3900.0)).request(
                "GET /items",
                next - 2000.0,
                Some(next - 1900.0),
            );
            scene.click().request("GET /items", 10_005.0, None).waits_at(10_500.0)
        };
        assert_eq!([polled(10_005.0), polled(11_000.0)], [false, true]);
    }

    #[test]
    fn a_poll_that_misses_its_beat_and_is_not_waited_for_is_not_told_as_unanswered() {
        let mut scene = Scene::default();
        scene.request("GET /poll", 9600.0, Some(9620.0)).request("GET /poll", 9850.0, Some(9870.0));
        scene.click().request("GET /report", 10_005.0, Some(10_110.0)).request("GET /poll", 10_200.0, None);
        assert_eq!(scene.activity.unanswered().count(), 1);
        assert!(!scene.waits_at(10_205.0));
        let caused = judge(&scene.activity, &scene.page).caused;
        scene.activity.end_wait(&caused, false);
        assert_eq!(scene.activity.unanswered().count(), 0);
    }

    #[test]
    fn a_long_poll_that_the_action_wakes_is_not_waited_for() {
        let mut scene = Scene::default();
        scene.request("GET /updates", 2000.0, Some(10_100.0)).click().request(
            "POST /send",
            10_005.0,
            Some(10_100.0),
        );
        assert!(!scene.request("GET /updates", 10_105.0, None).waits_at(10_200.0));
    }

    #[test]
    fn a_request_that_never_ends_is_waited_for_once() {
        let mut scene = Scene::default();
        assert!(scene.click().request("POST /save", 10_005.0, None).waits_at(15_000.0));
        let caused = judge(&scene.activity, &scene.page).caused;
        scene.activity.end_wait(&caused, true);
        assert!(!scene.click().waits_at(15_100.0));
        assert_eq!(scene.activity.unanswered().count(), 1);
    }

    #[test]
    fn a_request_at_the_end_of_a_long_task_is_the_actions() {
        let mut scene = Scene::default();
        scene.page.long_tasks.push((10_020.0, 11_000.0));
        assert!(scene.click().request("GET /next", 11_005.0, None).waits_at(11_100.0));
    }

    #[test]
    fn a_timer_that_a_late_part_of_a_reply_sets_is_waited_for() {
        let mut scene = Scene::default();
        scene.page.changed_at = Some(10_005.0);
        scene.click().message("Sent", 10_005.0, "run").message("Received", 10_020.0, "began");
        scene.timer(10_030.0, 200.0, false).message("Received", 10_450.0, "rows");
        assert!(scene.timer(10_600.0, 200.0, false).waits_at(10_700.0));
        assert!(!scene.waits_at(10_850.0));
    }

    #[test]
    fn a_tickers_message_is_no_reply() {
        let mut scene = Scene::default();
        scene.message("Received", 9000.0, "tick 1").message("Received", 9500.0, "tick 2").click();
        assert!(
            scene
                .message("Sent", 10_005.0, "order")
                .message("Received", 10_050.0, "tick 3")
                .waits_at(10_300.0)
        );
        assert!(!scene.message("Received", 10_400.0, "ordered").waits_at(10_430.0));
    }
}
