//! Brings the keeper's saved work up to date.

use std::time::Duration;

use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::host::cdp::{self, Command};
use crate::host::hub::Hub;
use crate::host::ids::ClientId;

/// No round waits longer than this for a frozen browser's cookies.
const COOKIES_TIMEOUT: Duration = Duration::from_secs(2);
/// A browser that is told to exit closes its tabs first, and that must not be saved as their end.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct Cookies {
    cookies: Vec<Value>,
}

/// Does nothing without a keeper.
pub async fn save(hub: &Hub) -> Result<()> {
    save_with(hub, true).await
}

/// The browser is asked for nothing after a round that has only read.
pub async fn save_round(hub: &Hub, client: ClientId) -> Result<()> {
    save_with(hub, hub.take_unsaved_work(client)).await
}

async fn save_with(hub: &Hub, mut asks_browser: bool) -> Result<()> {
    let Some(store) = hub.services().store.clone() else { return Ok(()) };
    let _turn = store.turn().await;
    loop {
        // A browser that no longer answers leaves the saved work as it was.
        if asks_browser && copy_cookies(hub).await.is_err() {
            return Ok(());
        }
        match hub.since_last_emptying().and_then(|elapsed| TIME_TO_EXIT.checked_sub(elapsed)) {
            Some(left) => tokio::time::sleep(left).await,
            None => break,
        }
        asks_browser = true;
    }
    let work = hub.work_to_save();
    if hub.is_closing() || !store.differs_from(&work) {
        return Ok(());
    }
    let writer = store.clone();
    tokio::task::spawn_blocking(move || writer.write(work))
        .await
        .map_err(|panic| Error::io("cannot save the work", panic))?
}

/// Call before refs are printed, so that no later keeper gives their numbers again.
pub async fn save_refs(hub: &Hub) {
    let highest = hub.spaces().refs().highest();
    if hub.services().store.as_ref().is_some_and(|store| store.highest_ref() < highest) {
        _ = save_with(hub, false).await;
    }
}

async fn copy_cookies(hub: &Hub) -> Result<()> {
    let contexts = hub.begin_copying_cookies();
    let copy = async |isolated: Option<_>| {
        let (space, context) = isolated.unzip();
        let command = Command::bare("Storage.getCookies").in_context(context.as_ref());
        let listed = hub.ask_within(COOKIES_TIMEOUT, None, &command).await;
        let spaces = &mut hub.spaces();
        // The space may have ended meanwhile.
        if space.is_none_or(|space| spaces.get(space).is_ok())
            && let Some(Cookies { cookies }) = cdp::read(&listed?)
        {
            spaces.logins_mut(space).set_cookies(cookies);
        }
        Ok(())
    };
    tokio::try_join!(try_join_all(contexts.into_iter().map(copy)), async {
        tokio::time::timeout(COOKIES_TIMEOUT, super::refresh_tabs(hub))
            .await
            .map_err(|_| crate::host::hub::frozen())?
    })
    .map(drop)
}
