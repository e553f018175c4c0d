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

#[napi(object)]
pub struct KeeperFolders {
    pub state: String,
    pub sockets: String,
    pub earlier: Option<String>,
    pub downloads: String,
}

/// By this process's variables.
#[napi(catch_unwind)]
pub fn keeper_folders() -> KeeperFolders {
    let folders = ego_launcher::paths::Folders::of_user();
    // Node cannot make a private folder there. Whoever uses it next tells of a failure.
    if cfg!(windows) {
        _ = crate::system::files::create_private(&folders.state);
    }
    let text = |path: &std::path::Path| path.to_string_lossy().into_owned();
    KeeperFolders {
        state: text(&folders.state),
        sockets: text(&folders.sockets),
        earlier: folders.earlier.as_deref().map(text),
        downloads: text(&folders.downloads()),
    }
}

/// The records that a keeper has left on disk, as a JSON array.
#[napi(catch_unwind)]
pub fn stored_records(keeper_name: String) -> Result<String> {
    Ok(serde_json::json!(keeper::record_files(&keeper_name)?.read_all()).to_string())
}

/// Those that a keeper has left in force.
#[napi(catch_unwind)]
pub fn saved_guards(keeper_name: String) -> Result<Vec<String>> {
    Ok(keeper::saved_guards(&keeper_name)?)
}

/// A JPEG in base64.
#[napi(catch_unwind)]
pub fn stored_picture(keeper_name: String, space: i64, step: u32) -> Result<Option<String>> {
    let jpeg = keeper::record_files(&keeper_name)?.read_picture(space, step.into());
    Ok(jpeg.map(|jpeg| data_encoding::BASE64.encode(&jpeg)))
}

/// For a keeper that is not running.
#[napi(catch_unwind)]
pub fn forget_stored_record(keeper_name: String, space: i64) -> Result<()> {
    let forgotten = keeper::record_files(&keeper_name)?.forget_space(space);
    Ok(forgotten.map_err(|cause| crate::error::Error::io("cannot erase the record", cause))?)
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
