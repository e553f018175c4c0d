//! CDP over a WebSocket, to a browser that somebody else started.

use std::io;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::http::Uri;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as SocketError, Message, error::ProtocolError};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::{LARGEST_MESSAGE, Throttle};
use crate::error::{Code, Error, Result};

const LARGEST_DISCOVERY_REPLY: u64 = 64 << 10;

pub struct WebSocket(WebSocketStream<TcpStream>);

impl WebSocket {
    pub async fn connect(endpoint: &str, timeout: Duration) -> Result<Self> {
        let uri = parse_endpoint(endpoint)?;
        let silent = |_| Err(io::Error::other(format!("no answer in {} ms", timeout.as_millis())));
        tokio::time::timeout(timeout, Self::open(&uri)).await.unwrap_or_else(silent).map_err(|cause| {
            Code::BrowserUnavailable.error(format!(
                "cannot connect to a browser at {endpoint}: {cause}. Is it running with --remote-debugging-port?"
            ))
        })
    }

    async fn open(uri: &Uri) -> io::Result<Self> {
        let path = match uri.scheme_str() {
            Some("ws") => uri.path_and_query().map_or("/", |path| path.as_str()).to_owned(),
            _ => discover_path(uri).await?,
        };
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let url = format!("ws://{}{path}", authority(uri));
        let handshake = client_async_with_config(url, dial(uri).await?, Some(config));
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

fn parse_endpoint(endpoint: &str) -> Result<Uri> {
    let url = match endpoint.trim() {
        port if port.parse::<u16>().is_ok() => format!("http://127.0.0.1:{port}"),
        other => other.to_owned(),
    };
    let is_usable = |uri: &Uri| matches!(uri.scheme_str(), Some("ws" | "http")) && uri.host().is_some();
    url.parse().ok().filter(is_usable).ok_or_else(|| Error::BadOption {
        name: "endpoint".into(),
        accepts: "a ws:// URL, an http:// URL or a port",
        value: endpoint.into(),
    })
}

fn authority(uri: &Uri) -> &str {
    uri.authority().map_or("", |authority| authority.as_str())
}

async fn dial(uri: &Uri) -> io::Result<TcpStream> {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let stream = TcpStream::connect((host, uri.port_u16().unwrap_or(80))).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Asks for the browser's socket. Only its path is used, so a reply cannot send us to another host.
async fn discover_path(uri: &Uri) -> io::Result<String> {
    let mut stream = dial(uri).await?;
    let request =
        format!("GET /json/version HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", authority(uri));
    stream.write_all(request.as_bytes()).await?;
    let (mut stream, mut reply) = (stream.take(LARGEST_DISCOVERY_REPLY), Vec::new());
    // Chromium keeps the connection open, so the end of the JSON is the end of the reply.
    while stream.read_buf(&mut reply).await? > 0 {
        let body = memchr::memchr(b'{', &reply).map_or(&[][..], |start| &reply[start..]);
        if let Some(Ok(version)) =
            serde_json::Deserializer::from_slice(body).into_iter::<serde_json::Value>().next()
        {
            let url = version["webSocketDebuggerUrl"].as_str().and_then(|url| url.parse::<Uri>().ok());
            return url.map(|url| url.path().to_owned()).ok_or_else(not_devtools);
        }
        if reply.get(9..12).is_some_and(|status| status != b"200") {
            break;
        }
    }
    Err(not_devtools())
}

fn not_devtools() -> io::Error {
    io::Error::other("what answers there is not a DevTools endpoint")
}
