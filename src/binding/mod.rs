//! The N-API surface: conversion between JS values and the core, and nothing else.

#![allow(clippy::needless_pass_by_value, reason = "napi hands arguments over by value")]
#![cfg_attr(test, allow(dead_code, reason = "napi registers no exports in a test build"))]

mod bound;
mod events;
mod host;
#[cfg(unix)]
mod launcher;
mod report;
mod sink;
#[cfg(target_os = "linux")]
mod standby;
mod text;

use napi::Status;
use napi_derive::napi;
use serde::de::DeserializeOwned;

use crate::error::{Code, Error};

impl From<Error> for napi::Error {
    fn from(error: Error) -> Self {
        let is_argument = error.code() == Code::InvalidArgument;
        Self::new(if is_argument { Status::InvalidArg } else { Status::GenericFailure }, error.to_string())
    }
}

/// The version of the package that this binary was built for.
#[napi]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

#[napi(catch_unwind)]
pub fn fit_markdown(blocks: Vec<String>, max_tokens: f64) -> String {
    crate::tokens::fit_markdown(&blocks, max_tokens)
}

#[napi(catch_unwind)]
#[allow(clippy::needless_pass_by_value, reason = "napi hands over its own copy")]
pub fn count_tokens(texts: Vec<String>) -> Vec<f64> {
    texts.iter().map(|text| crate::tokens::estimate(text)).collect()
}

#[napi(catch_unwind)]
pub fn ms_to_deadline() -> Option<u32> {
    crate::sink::time_to_deadline().and_then(|left| left.as_millis().try_into().ok())
}

/// What is wrong with `text` as JSON, and where. Node's own message may quote the text, and often has no place.
#[napi(catch_unwind)]
pub fn json_problem(text: String) -> Option<String> {
    serde_json::from_str::<serde_json::Value>(&text).err().map(|cause| cause.to_string())
}

/// Does nothing: the yardstick for the cost of a native call.
#[napi]
pub fn empty_call() {}

#[allow(clippy::cast_precision_loss, reason = "counts stay far below 2^53")]
fn number(count: usize) -> f64 {
    count as f64
}

fn parse<T: DeserializeOwned>(json: &str) -> napi::Result<T> {
    crate::json::parse(json.as_bytes())
        .map_err(|cause| napi::Error::new(Status::InvalidArg, cause.to_string()))
}
