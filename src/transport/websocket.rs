//! CDP over a WebSocket, to a browser that somebody else started.

use std::io;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as SocketError, Message, error::ProtocolError};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::endpoint::{Duplex, Endpoint, REMEDY, Remote};
use super::{LARGEST_MESSAGE, Throttle};
use crate::error::{Code, Result};

pub struct WebSocket(WebSocketStream<Box<dyn Duplex>>);

impl WebSocket {
    pub async fn connect(remote: &Remote, timeout: Duration) -> Result<Self> {
        let endpoint = Endpoint::parse(remote)?;
        let silent = |_| Err(io::Error::other(format!("no answer in {} ms", timeout.as_millis())));
        tokio::time::timeout(timeout, Self::open(&endpoint)).await.unwrap_or_else(silent).map_err(|cause| {
            let remedy = if endpoint.is_secure() { "Check its URL, token and certificate" } else { REMEDY };
            Code::BrowserUnavailable
                .error(format!("cannot connect to a browser at {}: {cause}. {remedy}", endpoint.authority()))
        })
    }

    async fn open(endpoint: &Endpoint) -> io::Result<Self> {
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let handshake =
            client_async_with_config(endpoint.handshake().await?, endpoint.dial().await?, Some(config));
        Ok(Self(handshake.await.map_err(io::Error::other)?.0))
    }

    /// Moves messages both ways until either side closes.
    pub async fn run(
        self,
        mut outgoing: UnboundedReceiver<Vec<u8>>,
        throttle: &Throttle,
        mut deliver: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        let (mut sink, mut stream) = self.0.split();
        let write = async {
            while let Some(frame) = outgoing.recv().await {
                sink.feed(Message::text(String::from_utf8_lossy(&frame).into_owned())).await?;
                if outgoing.is_empty() {
                    sink.flush().await?;
                }
            }
            Ok(())
        };
        let read = async {
            while let Some(message) = stream.next().await {
                if let Message::Text(text) = message? {
                    deliver(text.as_bytes());
                }
                throttle.passable().await;
            }
            Ok(())
        };
        match tokio::select! { outcome = write => outcome, outcome = read => outcome } {
            Ok(()) | Err(SocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}
