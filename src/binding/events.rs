use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::Either3;
use napi::{Env, Result, Unknown};
use napi_derive::napi;

use super::bound::text_function;
use super::number;
use super::text::{JsText, to_js};
use crate::events::{self, Filter, Route};

#[napi(object)]
pub struct EventStats {
    pub buffered: f64,
    pub bytes: f64,
    pub received: f64,
    pub dropped: f64,
    pub malformed: f64,
}

/// Nothing to do, `true` for a response, or the ids of the interests that want the event.
pub type JsRoute = Either3<(), bool, Vec<u32>>;

pub fn route_to_js(route: Route) -> JsRoute {
    match route {
        Route::Done => Either3::A(()),
        Route::Response => Either3::B(true),
        Route::Observed(ids) => Either3::C(ids),
    }
}

#[napi]
pub struct EventBuffer {
    /// Never borrowed across a call into JS.
    pub(super) core: Rc<RefCell<events::EventBuffer>>,
}

#[napi]
impl EventBuffer {
    #[napi(constructor, catch_unwind)]
    pub fn new(max_events: Option<i64>, max_bytes: Option<i64>) -> Self {
        let limit = |given: Option<i64>, default| given.and_then(|n| n.try_into().ok()).unwrap_or(default);
        let max_events = limit(max_events, events::DEFAULT_MAX_EVENTS);
        let core = events::EventBuffer::new(max_events, limit(max_bytes, events::DEFAULT_MAX_BYTES));
        Self { core: Rc::new(RefCell::new(core)) }
    }

    /// The function that routes a message.
    #[napi(catch_unwind, ts_return_type = "(message: string) => undefined | true | number[]")]
    pub fn router<'env>(&self, env: &'env Env) -> Result<Unknown<'env>> {
        let core = Rc::clone(&self.core);
        text_function(env, move |message| {
            let route = core.borrow_mut().route(message.largest_size(), |tail| message.append_json_to(tail));
            (route != Route::Done).then(|| route_to_js(route))
        })
    }

    #[napi(catch_unwind, ts_return_type = "undefined | true | number[]")]
    pub fn route_bytes(&self, message: &[u8]) -> JsRoute {
        route_to_js(self.core.borrow_mut().route(message.len(), |tail| tail.extend_from_slice(message)))
    }

    #[napi(catch_unwind, ts_args_type = "message: string")]
    pub fn store(&self, message: JsText) {
        self.core.borrow_mut().store(message.largest_size(), |tail| message.append_json_to(tail));
    }

    #[napi(catch_unwind)]
    pub fn add_interest(&self, id: u32, methods: Option<Vec<String>>, session: Option<String>) {
        self.core.borrow().interests.add(id, Filter { methods, session });
    }

    #[napi(catch_unwind)]
    pub fn remove_interest(&self, id: u32) {
        self.core.borrow().interests.remove(id);
    }

    #[napi(catch_unwind)]
    pub fn open_lane(&self, session: String, replaced: Option<String>) {
        self.core.borrow_mut().open_lane(&session, replaced.as_deref());
    }

    #[napi(catch_unwind)]
    pub fn close_lane(&self, session: String) {
        self.core.borrow_mut().close_lane(&session);
    }

    /// The oldest events, of a session's lane or of none, as a JSON array. `null` when there are none.
    #[napi(catch_unwind, ts_return_type = "string | null")]
    pub fn take_oldest<'env>(&self, env: &'env Env, lane: Option<String>) -> Option<Unknown<'env>> {
        let mut core = self.core.borrow_mut();
        let buffer = match lane {
            Some(session) => core.lane(&session)?,
            None => &mut core,
        };
        buffer.take_oldest(|batch| to_js(env, batch).ok())
    }

    /// The matching events as JSON arrays.
    #[napi(catch_unwind, ts_return_type = "string[]")]
    pub fn take_matching<'env>(
        &self,
        env: &'env Env,
        methods: Option<Vec<String>>,
        session: Option<String>,
    ) -> Vec<Unknown<'env>> {
        self.core.borrow_mut().take_matching(&Filter { methods, session }, |batch| to_js(env, batch).ok())
    }

    #[napi(catch_unwind)]
    pub fn count_malformed(&self) {
        self.core.borrow_mut().counters.malformed += 1;
    }

    #[napi(catch_unwind)]
    pub fn stats(&self) -> EventStats {
        let core = self.core.borrow();
        let counters = core.counters;
        EventStats {
            buffered: number(core.buffered()),
            bytes: number(core.bytes()),
            received: number(counters.received),
            dropped: number(counters.dropped),
            malformed: number(counters.malformed),
        }
    }
}

#[napi(catch_unwind, ts_return_type = "string[]")]
pub fn split_batch(env: &Env, batch: String) -> Result<Vec<Unknown<'_>>> {
    events::split_batch(batch.as_bytes()).map(|message| to_js(env, message)).collect()
}
