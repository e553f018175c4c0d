//! Where a running browser is: a URL, a port or its profile's folder. Its path, query and headers may be secret.

use std::fmt::Write;
use std::io;
use std::net::IpAddr;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderMap, HeaderName, HeaderValue, Request, Uri};

use super::tunnel;
use crate::error::{Code, Error, Result};

const LARGEST_DISCOVERY_REPLY: u64 = 64 << 10;
pub const REMEDY: &str = "In Chrome 144 or later, allow remote debugging at chrome://inspect/#remote-debugging, and connect to its \
    profile's folder. Or start a browser with --remote-debugging-port and a --user-data-dir other than its default one";

pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

#[derive(Clone, Serialize, Deserialize)]
pub struct Remote {
    pub endpoint: String,
    #[serde(default)]
    pub headers: Vec<(String, String)>,
}

impl Remote {
    /// Whether it holds no token: a profile's folder, or a bare port of this machine.
    pub fn is_public(&self) -> bool {
        let is_bare_port = |uri: Uri| {
            uri.path_and_query().is_some_and(|rest| rest == "/")
                && matches!(uri.host(), Some("127.0.0.1" | "localhost" | "[::1]"))
        };
        self.headers.is_empty()
            && (self.endpoint.starts_with('/') || self.endpoint.parse().is_ok_and(is_bare_port))
    }
}

impl std::fmt::Debug for Remote {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("[hidden]")
    }
}

pub struct Endpoint {
    uri: Uri,
    headers: HeaderMap,
}

impl Endpoint {
    pub fn parse(remote: &Remote) -> Result<Self> {
        let url = match remote.endpoint.trim() {
            port if port.parse::<u16>().is_ok() => format!("http://127.0.0.1:{port}"),
            folder if Path::new(folder).is_dir() => active_port(Path::new(folder))?,
            other => other.to_owned(),
        };
        let is_usable = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("ws" | "wss" | "http" | "https")) && uri.host().is_some()
        };
        let uri = url.parse().ok().filter(is_usable).ok_or_else(|| Error::BadOption {
            name: "endpoint".into(),
            accepts: "a ws://, wss:// or http:// URL, a port or a profile's folder",
            value: url.split_once("://").map_or_else(
                || url.split('?').next().unwrap_or_default().into(),
                |(scheme, _)| format!("{scheme}://…"),
            ),
        })?;
        let header = |(name, value): &(String, String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        let headers = remote.headers.iter().map(header).collect::<Option<_>>();
        Ok(Self {
            uri,
            headers: headers.ok_or_else(|| {
                Code::InvalidArgument.error("a header has a character that HTTP does not allow")
            })?,
        })
    }

    pub fn is_secure(&self) -> bool {
        matches!(self.uri.scheme_str(), Some("wss" | "https"))
    }

    /// The host and port: all of it that may be shown.
    pub fn authority(&self) -> &str {
        self.uri.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default()
    }

    /// An address without TLS is most often on this network, so a proxy is its second try.
    pub async fn dial(&self) -> io::Result<Box<dyn Duplex>> {
        let (written, is_secure) = (self.uri.host().unwrap_or_default(), self.is_secure());
        let (host, port) = (
            written.trim_matches(['[', ']']),
            self.uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 }),
        );
        let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let proxy = tunnel::proxy_for(written, port, is_secure).filter(|_| is_secure || !is_local);
        let stream: Box<dyn Duplex> = match proxy {
            Some(proxy) if is_secure => tunnel::open(&proxy, written, port).await?,
            _ => match (TcpStream::connect((host, port)).await, proxy) {
                (Ok(stream), _) => stream.set_nodelay(true).map(|()| Box::new(stream))?,
                (Err(_), Some(proxy)) => tunnel::open(&proxy, written, port).await?,
                (Err(cause), None) => return Err(cause),
            },
        };
        Ok(if is_secure { Box::new(super::tls::secure(stream, host).await?) } else { stream })
    }

    pub async fn handshake(&self) -> io::Result<Request<()>> {
        let path = match self.uri.scheme_str() {
            Some("ws" | "wss") => path_and_query(&self.uri),
            _ => self.discover_path().await?,
        };
        let mut request =
            format!("ws://{}{path}", self.authority()).into_client_request().map_err(|_| not_devtools())?;
        request.headers_mut().extend(self.headers.clone());
        Ok(request)
    }

    /// Asks for the browser's socket. Only its path is used, so a reply cannot send us to another host.
    async fn discover_path(&self) -> io::Result<String> {
        let query = self.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let prefix = self.uri.path().trim_end_matches('/').trim_end_matches("/json/version");
        // Releases before 0.3 ignored the path, so the root is tried too.
        for prefix in [prefix].into_iter().chain((!prefix.is_empty()).then_some("")) {
            let (status, body) = self.get(&format!("{prefix}/json/version{query}")).await?;
            if status == 404 {
                continue;
            }
            if status != 200 {
                return Err(io::Error::other(format!("{} (HTTP {status})", not_devtools())));
            }
            let url = body["webSocketDebuggerUrl"].as_str().and_then(|url| url.parse::<Uri>().ok());
            let url = url.ok_or_else(not_devtools)?;
            return Ok(if url.query().is_some() {
                path_and_query(&url)
            } else {
                format!("{}{query}", url.path())
            });
        }
        // The server behind chrome://inspect has only its socket.
        Ok(format!("{prefix}/devtools/browser{query}"))
    }

    /// The status, and the JSON of a success.
    async fn get(&self, path: &str) -> io::Result<(u16, Value)> {
        let mut request =
            format!("GET {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n", self.authority());
        for (name, value) in &self.headers {
            _ = write!(request, "{name}: {}\r\n", String::from_utf8_lossy(value.as_bytes()));
        }
        let mut stream = self.dial().await?;
        stream.write_all(format!("{request}\r\n").as_bytes()).await?;
        let (mut stream, mut reply) = (stream.take(LARGEST_DISCOVERY_REPLY), Vec::new());
        while stream.read_buf(&mut reply).await? > 0 {
            if let Some(whole) = read_reply(&reply)? {
                return Ok(whole);
            }
        }
        Err(not_devtools())
    }
}

/// `None` while more has to come. Chromium keeps the connection open, so the end of the JSON is the end of the reply.
fn read_reply(reply: &[u8]) -> io::Result<Option<(u16, Value)>> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut head = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(length) = head.parse(reply).map_err(|_| not_devtools())? else {
        return Ok(None);
    };
    if head.code != Some(200) {
        return Ok(head.code.map(|status| (status, Value::Null)));
    }
    let (mut rest, mut body) = (&reply[length..], Vec::new());
    if head.headers.iter().any(|header| header.name.eq_ignore_ascii_case("transfer-encoding")) {
        while let Ok(httparse::Status::Complete((start, size))) = httparse::parse_chunk_size(rest) {
            let end = start.saturating_add(size.try_into().unwrap_or(usize::MAX));
            body.extend_from_slice(&rest[start..end.min(rest.len())]);
            rest = rest.get(end.saturating_add(2)..).unwrap_or_default();
        }
    } else {
        body = rest.into();
    }
    match serde_json::from_slice(&body) {
        Ok(json) => Ok(Some((200, json))),
        Err(cause) if cause.is_eof() => Ok(None),
        Err(_) => Err(not_devtools()),
    }
}

fn path_and_query(uri: &Uri) -> String {
    format!("{}{}", uri.path(), uri.query().map(|query| format!("?{query}")).unwrap_or_default())
}

/// A browser that can be debugged writes its port and its socket's path into its profile.
fn active_port(profile: &Path) -> Result<String> {
    let file = profile.join("DevToolsActivePort");
    let text = std::fs::read_to_string(&file).unwrap_or_default();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [port, path] if port.parse::<u16>().is_ok() && path.starts_with('/') => {
            Ok(format!("ws://127.0.0.1:{port}{path}"))
        }
        _ => Err(Code::BrowserUnavailable
            .error(format!("cannot connect: {} is missing or names no port. {REMEDY}", file.display()))),
    }
}

fn not_devtools() -> io::Error {
    io::Error::other("what answers there is not a DevTools endpoint")
}
