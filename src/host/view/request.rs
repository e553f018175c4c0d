//! Reads a request to the view, and checks its secret, its Host and its Origin.

use std::io;

use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const LARGEST_REQUEST: usize = 32 << 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Wanted {
    Page,
    Socket { key: String },
    Download { id: String },
    Refused,
}

pub async fn read(stream: &mut TcpStream, secret: &str) -> io::Result<Wanted> {
    let mut head = Vec::new();
    while memchr::memmem::find(&head, b"\r\n\r\n").is_none() {
        if stream.read_buf(&mut head).await? == 0 || head.len() > LARGEST_REQUEST {
            return Ok(Wanted::Refused);
        }
    }
    Ok(judge(&head, secret).unwrap_or(Wanted::Refused))
}

fn judge(head: &[u8], secret: &str) -> Option<Wanted> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).ok()?;
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value))
    };
    // Any port, since a tunnel may change it. A name that only resolves to loopback is another site's.
    let host = header("host")?;
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    let is_same_origin = header("origin").map(|origin| origin == format!("http://{host}"));
    let (given, rest) = request.path?.strip_prefix('/')?.split_once('/')?;
    let has_secret = bool::from(subtle::ConstantTimeEq::ct_eq(given.as_bytes(), secret.as_bytes()));
    if !has_secret || request.method != Some("GET") || !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return None;
    }
    match (rest.split('?').next()?, is_same_origin) {
        ("", None | Some(true)) => Some(Wanted::Page),
        ("socket", Some(true)) => Some(Wanted::Socket { key: header("sec-websocket-key")?.into_owned() }),
        (path, None | Some(true)) => Some(Wanted::Download { id: path.strip_prefix("download/")?.into() }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn needs_the_secret_a_loopback_host_and_its_own_origin() {
        let judge = |path: &str, host: &str, origin: &str| {
            judge(
                format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nSec-WebSocket-Key: k\r\n{origin}\r\n")
                    .as_bytes(),
                "s3",
            )
        };
        assert_eq!(judge("/s3/", "localhost:9", ""), Some(Wanted::Page));
        assert_eq!(
            judge("/s3/socket", "[::1]:9", "Origin: http://[::1]:9\r\n"),
            Some(Wanted::Socket { key: "k".into() })
        );
        for (path, host, origin) in [
            ("/s4/", "localhost:9", ""),
            ("//", "localhost:9", ""),
            ("/s3/", "localhost.example:9", ""),
            ("/s3/socket", "localhost:9", ""),
            ("/s3/socket", "localhost:9", "Origin: http://localhost:8\r\n"),
        ] {
            assert_eq!(judge(path, host, origin), None, "{path} {host} {origin}");
        }
    }
}
