use napi::bindgen_prelude::Either3;
use napi::{Env, Result, Unknown};
use napi_derive::napi;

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
    pub(super) core: events::EventBuffer,
}

#[napi]
impl EventBuffer {
    #[napi(constructor, catch_unwind)]
    pub fn new(max_events: Option<i64>, max_bytes: Option<i64>) -> Self {
        let limit = |given: Option<i64>, default| given.and_then(|n| n.try_into().ok()).unwrap_or(default);
        let max_events = limit(max_events, events::DEFAULT_MAX_EVENTS);
        Self { core: events::EventBuffer::new(max_events, limit(max_bytes, events::DEFAULT_MAX_BYTES)) }
    }

    #[napi(catch_unwind, ts_args_type = "message: string", ts_return_type = "undefined | true | number[]")]
    pub fn route(&mut self, message: JsText) -> JsRoute {
        route_to_js(self.core.route(message.largest_size(), |tail| message.append_json_to(tail)))
    }

    #[napi(catch_unwind, ts_return_type = "undefined | true | number[]")]
    pub fn route_bytes(&mut self, message: &[u8]) -> JsRoute {
        route_to_js(self.core.route(message.len(), |tail| tail.extend_from_slice(message)))
    }

    #[napi(catch_unwind, ts_args_type = "message: string")]
    pub fn store(&mut self, message: JsText) {
        self.core.store(message.largest_size(), |tail| message.append_json_to(tail));
    }

    #[napi(catch_unwind)]
    pub fn add_interest(&self, id: u32, methods: Option<Vec<String>>, session: Option<String>) {
        self.core.interests.add(id, Filter { methods, session });
    }

    #[napi(catch_unwind)]
    pub fn remove_interest(&self, id: u32) {
        self.core.interests.remove(id);
    }

    /// The matching events as JSON arrays.
    #[napi(catch_unwind, ts_return_type = "string[]")]
    pub fn drain<'env>(
        &mut self,
        env: &'env Env,
        methods: Option<Vec<String>>,
        session: Option<String>,
    ) -> Vec<Unknown<'env>> {
        let (mut batches, mut too_long) = (Vec::new(), 0);
        self.core.drain(&Filter { methods, session }, |batch| match to_js(env, batch) {
            Ok(text) => batches.push(text),
            Err(_) => too_long += 1,
        });
        self.core.counters.dropped += too_long;
        batches
    }

    #[napi(catch_unwind)]
    pub fn count_malformed(&mut self) {
        self.core.counters.malformed += 1;
    }

    #[napi(catch_unwind)]
    pub fn stats(&self) -> EventStats {
        let counters = self.core.counters;
        EventStats {
            buffered: number(self.core.buffered()),
            bytes: number(self.core.bytes()),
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
