use napi::bindgen_prelude::{Either3, Function};
use napi::threadsafe_function::ThreadsafeFunctionCallMode::NonBlocking;
use napi::{Env, Result, Unknown};
use napi_derive::napi;

use super::events::{EventBuffer, JsRoute, route_to_js};
use super::parse;
use super::text::{JsText, to_js};
use crate::host::{self, Client, Delivery, Kind, keeper};

#[napi]
pub struct HostClient {
    client: Client,
}

#[napi]
impl HostClient {
    /// `wake` is called from the event loop when `next` has work. It does not keep Node alive.
    #[napi(constructor, catch_unwind, ts_args_type = "plan: string, wake: () => void")]
    pub fn new(plan: String, wake: Function<'_, (), ()>) -> Result<Self> {
        let wake = wake.build_threadsafe_function::<()>().weak::<true>().build()?;
        let wake = Box::new(move || _ = wake.call((), NonBlocking));
        Ok(Self { client: Client::open(parse(&plan)?, wake)? })
    }

    #[napi(catch_unwind, ts_args_type = "text: string, space: number | undefined")]
    pub fn send_cdp(&self, text: JsText, space: Option<i64>) -> Result<()> {
        let mut bytes = space.map_or(" ".into(), |id| format!("{} ", id.max(0))).into_bytes();
        text.append_json_to(&mut bytes);
        Ok(self.client.send_cdp(&bytes)?)
    }

    #[napi(catch_unwind)]
    pub fn send_request(&self, json: String) {
        self.client.send(Kind::Control, json.as_bytes());
    }

    /// The next message for JS, with its route: `false` for a note, `undefined` for unrouted text.
    #[napi(catch_unwind, ts_return_type = "[string, undefined | boolean | number[]] | null")]
    pub fn next<'env>(
        &self,
        env: &'env Env,
        buffer: Option<&EventBuffer>,
    ) -> Result<Option<(Unknown<'env>, JsRoute)>> {
        let mut buffer = buffer.map(|buffer| buffer.core.borrow_mut());
        let (text, route) = match self.client.inbox().next(buffer.as_deref_mut()) {
            None => return Ok(None),
            Some(Delivery::Note(text)) => (text, Either3::B(false)),
            Some(Delivery::Text(text)) => (text, Either3::A(())),
            Some(Delivery::Routed(text, route)) => (text, route_to_js(route)),
        };
        Ok(Some((to_js(env, &text)?, route)))
    }

    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.client.close();
    }
}

/// Blocks until the keeper ends.
#[napi(catch_unwind)]
pub fn run_keeper() -> Result<()> {
    Ok(keeper::run()?)
}

/// The same, for the keeper's executable, which loads the addon without Node.
#[unsafe(no_mangle)] // SAFETY: no other symbol has this name.
extern "C" fn ego_native_run_keeper() {
    if let Ok(Err(error)) = std::panic::catch_unwind(keeper::run) {
        eprintln!("{error}");
    }
}

/// The folder under which that of the keepers is, by this process's variables.
#[napi(catch_unwind)]
pub fn keepers_base() -> String {
    ego_launcher::paths::keepers_base().to_string_lossy().into_owned()
}

/// Where this user's keepers have their sockets.
#[napi(catch_unwind)]
pub fn keepers_folder(base: String) -> String {
    ego_launcher::paths::keepers_folder(base.as_ref()).to_string_lossy().into_owned()
}

#[napi(catch_unwind)]
pub fn find_browser(executable: Option<String>) -> Result<String> {
    Ok(host::find_browser(executable.as_deref())?.to_string_lossy().into_owned())
}

/// Throws where a sandbox keeps every browser from us. Says so where one only ends the keeper with each command.
#[napi(catch_unwind)]
pub fn check_sandbox() -> Result<Option<String>> {
    host::sandbox::expect_sockets()?;
    Ok(host::sandbox::short_life())
}
