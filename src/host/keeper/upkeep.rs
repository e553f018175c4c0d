//! What a keeper does by the clock: it saves its work, and puts back the files by which it is found.

use std::fs::{self, File};
use std::io;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::home::Home;
use super::server::log;
use super::{AttachOptions, VERSION};
use crate::host::calls::{save, write_records};
use crate::host::hub::Hub;
use crate::system::channel::Listener;
use crate::system::{children, files};

/// No event tells of a cookie that a page's script has set.
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// A sign-in sets several things, one after another.
const AFTER_CHANGE: Duration = Duration::from_millis(150);
pub const CHECK_EVERY: Duration = Duration::from_millis(250);

pub async fn keep_saving<T>(hub: &Hub) -> T {
    let changes = hub.login_changes();
    loop {
        if timeout(SAVE_EVERY, changes.notified()).await.is_ok() {
            sleep(AFTER_CHANGE).await;
        }
        save_or_log(hub).await;
        write_records(hub).await;
    }
}

pub async fn save_or_log(hub: &Hub) {
    if let Err(error) = save(hub).await {
        log(&error.to_string());
    }
}

/// The lock on its log says that a keeper lives, and its socket is how it is reached.
pub struct Presence {
    life: File,
    pub listener: Listener,
}

impl Presence {
    pub fn announce(home: &Home, life: File) -> io::Result<Self> {
        _ = fs::remove_file(&home.socket);
        let listener = Listener::bind(&home.socket)?;
        log(&format!("version {VERSION}, process {}", std::process::id()));
        Ok(Self { life, listener })
    }

    fn has_log(&self, home: &Home) -> bool {
        files::identity_at(&home.log) == files::identity_of(&self.life)
    }

    pub fn is_intact(&self, home: &Home) -> bool {
        home.socket.exists() && self.has_log(home)
    }

    /// Fails if another keeper has come meanwhile, or the place for our folder has gone too.
    pub fn renew(&self, home: &Home, options: &AttachOptions) -> io::Result<Self> {
        home.folder.parent().map(fs::metadata).transpose()?;
        Home::open(&options.folders, &options.name).map_err(io::Error::other)?;
        if self.has_log(home) {
            return Self::announce(home, self.life.try_clone()?);
        }
        let life = home.open_log()?;
        files::try_lock(&life)?;
        children::redirect_stderr(&life)?;
        Self::announce(home, life)
    }
}
