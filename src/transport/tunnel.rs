//! Reaches a hosted browser through the proxy that `HTTPS_PROXY` or `HTTP_PROXY` names.

use std::io;

use percent_encoding::percent_decode_str;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::http::Uri;

use super::endpoint::Duplex;

const LARGEST_HEAD: usize = 16 << 10;

fn variable(name: &str) -> Option<String> {
    [name.to_lowercase(), name.into()]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

fn is_exempt(list: &str, host: &str, port: u16) -> bool {
    let host = host.to_lowercase();
    list.to_lowercase().split([',', ' ']).filter(|entry| !entry.is_empty()).any(|entry| {
        let name = entry.strip_suffix(&format!(":{port}")).unwrap_or(entry).trim_start_matches(['*', '.']);
        entry == "*" || host == name || host.ends_with(&format!(".{name}"))
    })
}

/// `host` is as a URL writes it.
pub fn proxy_for(host: &str, port: u16, is_secure: bool) -> Option<String> {
    let proxy = variable(if is_secure { "HTTPS_PROXY" } else { "HTTP_PROXY" })?;
    (!is_exempt(&variable("NO_PROXY").unwrap_or_default(), host, port)).then_some(proxy)
}

/// No error shows the proxy's address, which may hold a password.
pub async fn open(proxy: &str, host: &str, port: u16) -> io::Result<Box<dyn Duplex>> {
    let failed =
        |problem: &str| io::Error::other(format!("the proxy in HTTPS_PROXY or HTTP_PROXY {problem}"));
    let whole = if proxy.contains("://") { proxy.into() } else { format!("http://{proxy}") };
    let uri = whole.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.ok_or_else(|| failed("must be an http:// or https:// address"))?;
    let (name, is_secure) =
        (uri.host().unwrap_or_default().trim_matches(['[', ']']), uri.scheme_str() == Some("https"));
    let plain = TcpStream::connect((name, uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 }))).await;
    let plain = plain.map_err(|cause| failed(&format!("cannot be reached: {cause}")))?;
    plain.set_nodelay(true)?;
    let mut stream: Box<dyn Duplex> =
        if is_secure { Box::new(super::tls::secure(plain, name).await?) } else { Box::new(plain) };

    let user = uri.authority().and_then(|authority| authority.as_str().rsplit_once('@'));
    let credentials =
        user.map(|(user, _)| data_encoding::BASE64.encode(&percent_decode_str(user).collect::<Vec<_>>()));
    let authorization =
        credentials.map(|given| format!("Proxy-Authorization: Basic {given}\r\n")).unwrap_or_default();
    let request = format!("CONNECT {host}:{port} HTTP/1.1\r\nHost: {host}:{port}\r\n{authorization}\r\n");
    stream.write_all(request.as_bytes()).await?;
    // Byte by byte, since what follows the head is the browser's.
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && head.len() < LARGEST_HEAD {
        head.push(stream.read_u8().await.map_err(|_| failed("closed the connection"))?);
    }
    let mut response = httparse::Response::new(&mut []);
    _ = response.parse(&head);
    match response.code {
        Some(200..300) => Ok(stream),
        Some(status) => Err(failed(&format!("answered {status}"))),
        None => Err(failed("does not speak HTTP")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_names_hosts_their_subdomains_and_ports() {
        let list = "Pool.test, .inner.test,other.test:8443";
        let hosts = ["pool.test", "a.pool.test", "inner.test", "carpool.test", "other.test"];
        assert_eq!(hosts.map(|host| is_exempt(list, host, 443)), [true, true, true, false, false]);
        assert!(is_exempt(list, "other.test", 8443) && is_exempt("*", "any", 1));
    }
}
