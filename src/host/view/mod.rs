//! The live view's server: one page and its WebSocket, on loopback, behind a secret.
//!
//! Each viewer is a client of the hub, which decides what it may do in a tab.

mod request;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use self::request::Wanted;
use super::hub::{ClientKind, Hub, check_command};
use super::protocol::{Kind, Peer};
use crate::error::{Error, Result};
use crate::transport::LARGEST_MESSAGE;

const TIME_TO_ASK: Duration = Duration::from_secs(10);
/// Frames wait for the viewer's acknowledgement, so only one that has stopped reading gets this far behind.
const LARGEST_BACKLOG: usize = 1024;
const PAGE_HEADERS: &str = "Content-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data: blob:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'\r\n";

/// Dropping it closes the port and every viewer's connection.
pub struct View {
    pub port: u16,
    pub url: String,
    serving: JoinHandle<()>,
}

struct Site {
    hub: Arc<Hub>,
    secret: String,
    page: String,
}

impl View {
    /// Port 0 is any free one.
    pub async fn open(hub: Arc<Hub>, port: u16, page: String) -> Result<Self> {
        let failed = |cause| Error::io(format!("cannot open the view on port {port}"), cause);
        let listener = TcpListener::bind(("127.0.0.1", port)).await.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| Error::io("cannot make the view's secret", cause))?;
        let secret = format!("{:032x}", u128::from_ne_bytes(random));
        let url = format!("http://127.0.0.1:{port}/{secret}/");
        let site = Arc::new(Site { hub, secret, page });
        let serving = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                tokio::select! {
                    accepted = listener.accept() => match accepted {
                        Ok((stream, _)) => _ = connections.spawn(site.clone().serve(stream)),
                        Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
                    },
                    _ = connections.join_next(), if !connections.is_empty() => {}
                }
            }
        });
        Ok(Self { port, url, serving })
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

impl Site {
    async fn serve(self: Arc<Self>, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let (status, headers, body) = match tokio::time::timeout(
            TIME_TO_ASK,
            request::read(&mut stream, &self.secret),
        )
        .await??
        {
            Wanted::Page => ("200 OK", PAGE_HEADERS, self.page.as_str()),
            Wanted::Download { id } => {
                let path = self.hub.downloads().offered(&id);
                match path {
                    Some(path) => return send_file(stream, &path).await,
                    None => ("404 Not Found", "", "There is no such download.\n"),
                }
            }
            Wanted::Refused => ("403 Forbidden", "", "Use the URL that `ego-native view` prints.\n"),
            Wanted::Socket { key } => {
                let accept = derive_accept_key(key.as_bytes());
                let upgrade = format!(
                    "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
                );
                stream.write_all(upgrade.as_bytes()).await?;
                let config = WebSocketConfig::default()
                    .max_message_size(Some(LARGEST_MESSAGE))
                    .max_frame_size(Some(LARGEST_MESSAGE));
                return self
                    .relay(WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await)
                    .await;
            }
        };
        let length = body.len();
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}").as_bytes()).await
    }

    async fn relay(&self, socket: WebSocketStream<TcpStream>) -> io::Result<()> {
        let (outbox, mut outgoing) = mpsc::channel(LARGEST_BACKLOG);
        let membership = Membership { hub: &self.hub, id: self.hub.reserve_client() };
        self.hub
            .join(membership.id, Arc::new(Outbox(outbox)), ClientKind::Viewer)
            .await
            .map_err(io::Error::other)?;
        let (mut sink, mut incoming) = socket.split();
        let write = async {
            while let Some(frame) = outgoing.recv().await.filter(|_| outgoing.len() < LARGEST_BACKLOG - 1) {
                sink.send(Message::text(String::from_utf8_lossy(&frame).into_owned())).await?;
            }
            Ok(())
        };
        let read = async {
            while let Some(message) = incoming.next().await {
                match Kind::unframe(&message?.into_data()) {
                    Some((Kind::Cdp, body)) if check_command(body).is_err() => {}
                    Some((kind, body)) => self.hub.receive_from_client(membership.id, kind, body),
                    None => {}
                }
            }
            Ok(())
        };
        let outcome: std::result::Result<(), tokio_tungstenite::tungstenite::Error> =
            tokio::select! { ended = write => ended, ended = read => ended };
        outcome.map_err(io::Error::other)
    }
}

/// The view's page gives the file its name.
async fn send_file(mut stream: TcpStream, path: &std::path::Path) -> io::Result<()> {
    let mut file = std::fs::File::open(path)?;
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        file.metadata()?.len()
    );
    stream.write_all(head.as_bytes()).await?;
    let mut piece = vec![0; 256 << 10];
    loop {
        match io::Read::read(&mut file, &mut piece)? {
            0 => return Ok(()),
            count => stream.write_all(&piece[..count]).await?,
        }
    }
}

/// Leaves the hub also when the connection's task is aborted.
struct Membership<'a> {
    hub: &'a Hub,
    id: super::ids::ClientId,
}

impl Drop for Membership<'_> {
    fn drop(&mut self) {
        self.hub.leave(self.id);
    }
}

struct Outbox(mpsc::Sender<Vec<u8>>);

impl Peer for Outbox {
    fn deliver(&self, kind: Kind, body: &[u8]) {
        _ = self.0.try_send(kind.frame(body));
    }
}
