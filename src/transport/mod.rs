//! Carries messages to and from a browser or a keeper.

mod endpoint;
mod framing;
mod socket;
mod tls;
mod tunnel;
mod websocket;

use std::sync::OnceLock;

use tokio::runtime::{Builder, Handle};
use tokio::sync::watch;

pub use self::endpoint::Remote;
pub use self::socket::Socket;
pub use self::tls::secure;
pub use self::websocket::WebSocket;
use crate::error::{Error, Result};

pub const LARGEST_MESSAGE: usize = 256 << 20;

/// The one I/O thread, started by the first host.
pub fn runtime() -> Result<Handle> {
    static RUNTIME: OnceLock<Result<Handle>> = OnceLock::new();
    let start = || -> std::io::Result<Handle> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let thread = std::thread::Builder::new().name("ego-io".into());
        thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(handle)
    };
    RUNTIME.get_or_init(|| start().map_err(|cause| Error::io("cannot start the I/O thread", cause))).clone()
}

/// Pauses a reader while its consumer is behind, so that the queue stays with the sender.
#[derive(Clone, Default)]
pub struct Throttle(watch::Sender<bool>);

impl Throttle {
    pub fn set_paused(&self, paused: bool) {
        self.0.send_if_modified(|current| std::mem::replace(current, paused) != paused);
    }

    async fn passable(&self) {
        if *self.0.borrow() {
            _ = self.0.subscribe().wait_for(|paused| !paused).await;
        }
    }
}
