//! The proxy through which a launched browser reaches any host that is not listed. It sees every connection.
//!
//! What it lets through goes on as the browser would have sent it: directly, or by the user's or the system's proxy.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use super::address::{Address, split_port};
use super::policy::Policy;
use crate::error::{Code, Error, Result};
use crate::host::proxy::{Proxies, Proxy, ProxyScheme};

const LARGEST_HEAD: usize = 4 << 20;
const SOCKS_GREETING: [u8; 3] = [5, 1, 0];
const SOCKS_BY_NAME: u8 = 3;
const SOCKS_SUCCESS: [u8; 10] = [5, 0, 0, 1, 0, 0, 0, 0, 0, 0];
/// Each would take traffic past the gate.
const RIVAL_FLAGS: [&str; 4] =
    ["proxy-", "no-proxy-server", "webrtc-ip-handling", "force-webrtc-ip-handling"];

/// Dropping it closes its port and its connections.
pub struct Gate {
    /// For the browser.
    pub flags: Vec<String>,
    rules: Arc<Rules>,
    serving: JoinHandle<()>,
}

struct Rules {
    policy: Arc<Policy>,
    proxies: Proxies,
    /// Else SOCKS. An HTTP proxy must get plain requests as they are, since many tunnel only to port 443.
    speaks_http: bool,
    /// The gate's own port. A browser with another proxy setting would go there directly, and not ask the gate for it.
    probe: Address,
    was_probed: AtomicBool,
}

/// How the browser has asked for a host.
enum Asked {
    Socks,
    /// With all that has been read.
    Connect(Vec<u8>),
    Plain(Vec<u8>),
}

impl Gate {
    /// `args` are the user's.
    pub async fn open(policy: Arc<Policy>, proxies: Proxies, args: &[String]) -> Result<Self> {
        let has_flag = |name: &str| args.iter().find(|arg| arg.trim_start_matches('-').starts_with(name));
        if let Some(rival) = RIVAL_FLAGS.into_iter().find_map(has_flag) {
            let name = rival.split('=').next().unwrap_or(rival);
            return Err(Code::InvalidArgument
                .error(format!("{name} would get past the allowed hosts. For a proxy, use --proxy")));
        }
        proxies.expect_known()?;
        if proxies.all().any(|proxy| proxy.scheme == ProxyScheme::Socks4) {
            return Err(Code::InvalidArgument
                .error("SOCKS 4 carries no host names, so it cannot go with allowed hosts. Use socks5://"));
        }
        let failed = |cause| Error::io("cannot open the port that guards the hosts", cause);
        let listener = TcpListener::bind(("127.0.0.1", 0)).await.map_err(failed)?;
        let own = listener.local_addr().map_err(failed)?;
        let speaks_http = proxies.all().any(Proxy::speaks_http);
        // The listed hosts that need no proxy are reached directly, at no cost.
        let needs_no_proxy = |rule: &&str| {
            let (hosts, port) = split_port(rule);
            let address = Address::new(hosts, port.unwrap_or_default());
            proxies.pick(&address, false).or(proxies.pick(&address, true)).is_none()
        };
        let direct: Vec<_> = policy.listed_hosts().map(String::as_str).filter(needs_no_proxy).collect();
        let mut flags = vec![
            format!("--proxy-server={}://{own}", if speaks_http { "http" } else { "socks5" }),
            format!("--proxy-bypass-list=<-loopback>;{}", direct.join(";")),
            "--webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
        ];
        if has_flag("host-resolver-rules").is_none() {
            // A name that is only looked up also carries data away.
            let names = direct.iter().map(|rule| split_port(rule).0.trim_matches(['[', ']']));
            let known: Vec<_> = names.chain(["127.0.0.1"]).collect();
            flags.push(format!("--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE {}", known.join(",EXCLUDE ")));
        }
        let loopback = |last: u8| Address::new(&format!("127.0.0.{last}"), own.port());
        let probe = (1..u8::MAX).map(loopback).find(|one| !policy.allows(one)).unwrap_or_else(|| loopback(1));
        policy.grant(probe.exact_rule());
        let rules = Arc::new(Rules { policy, proxies, speaks_http, probe, was_probed: false.into() });
        Ok(Self { flags, rules: rules.clone(), serving: tokio::spawn(serve(listener, rules)) })
    }

    pub fn probe_url(&self) -> String {
        format!("http://{}/", self.rules.probe.exact_rule())
    }

    /// Call once the browser has tried to load `probe_url`.
    pub fn expect_in_force(&self) -> Result<()> {
        self.rules.was_probed.load(Ordering::Relaxed).then_some(()).ok_or_else(|| {
            Code::BrowserUnavailable.error(
                "the allowed hosts cannot be enforced, so nothing was run: a managed policy or an extension decides \
                 on this browser's proxy or addresses (see chrome://policy). Use a browser without that, such as the \
                 one from `ego-native install`, with --executable, and name your proxy with --proxy",
            )
        })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

async fn serve(listener: TcpListener, rules: Arc<Rules>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => _ = connections.spawn(admit(stream, rules.clone())),
                Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
            },
            _ = connections.join_next(), if !connections.is_empty() => {}
        }
    }
}

/// A refusal is a closed connection: an answer could pass for the site's.
async fn admit(mut browser: TcpStream, rules: Arc<Rules>) -> io::Result<()> {
    browser.set_nodelay(true)?;
    let (wanted, asked) =
        if rules.speaks_http { read_http(&mut browser).await? } else { read_socks(&mut browser).await? };
    if wanted == rules.probe {
        rules.was_probed.store(true, Ordering::Relaxed);
        if matches!(asked, Asked::Socks) {
            browser.write_all(&SOCKS_SUCCESS).await?;
            read_head(&mut browser).await?;
        }
        // With this, the tab loads no page.
        return browser.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await;
    }
    if !rules.policy.allows(&wanted) {
        return Ok(());
    }
    let proxy = rules.proxies.pick(&wanted, !matches!(asked, Asked::Plain(_)));
    if let (Some(proxy), Asked::Connect(read) | Asked::Plain(read)) =
        (proxy.filter(|one| one.speaks_http()), &asked)
    {
        // The browser answers the challenge of `--proxy` itself.
        let first = match proxy.credentials.as_ref().filter(|_| rules.proxies.is_systems) {
            Some(credentials) => rewritten(read, Some(&credentials.basic())),
            None => read.clone(),
        };
        let stream = dial(&proxy.address).await?;
        return if proxy.scheme == ProxyScheme::Https {
            join(browser, crate::transport::secure(stream, &proxy.address.host).await?, &first).await
        } else {
            join(browser, stream, &first).await
        };
    }
    let server = match proxy {
        Some(proxy) => dial_by_socks(&proxy.address, &wanted).await?,
        None => dial(&wanted).await?,
    };
    match asked {
        Asked::Socks => browser.write_all(&SOCKS_SUCCESS).await?,
        Asked::Connect(_) => browser.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
        Asked::Plain(read) => return join(browser, server, &rewritten(&read, None)).await,
    }
    join(browser, server, &[]).await
}

/// A request for a proxy that wants `authorization`, or without one for its server. Since only the first request of a
/// connection is rewritten, it is made the last.
fn rewritten(read: &[u8], authorization: Option<&str>) -> Vec<u8> {
    let (head, rest) = read.split_at(end_of_head(read).unwrap_or(read.len()));
    let mut lines = head.split_inclusive(|&byte| byte == b'\n');
    let mut first = String::from_utf8_lossy(lines.next().unwrap_or_default()).into_owned();
    if let Some(authorization) = authorization {
        first = format!("{first}Proxy-Authorization: {authorization}\r\n");
    } else if let Some((method, url)) = first.split_once(" http://") {
        first = format!("{method} /{}", url.split_once('/').unwrap_or_default().1);
    }
    if !first.starts_with("CONNECT ") {
        first += "Connection: close\r\n";
    }
    let others = lines.filter(|line| !line.to_ascii_lowercase().starts_with(b"proxy-"));
    [first.as_bytes()].into_iter().chain(others).chain([rest]).collect::<Vec<_>>().concat()
}

async fn dial(address: &Address) -> io::Result<TcpStream> {
    // A browser takes every name under `localhost` for this machine, and the system may not.
    let host = if address.host.ends_with(".localhost") { "localhost" } else { &address.host };
    let stream = TcpStream::connect((host, address.port)).await?;
    stream.set_nodelay(true).map(|()| stream)
}

async fn dial_by_socks(proxy: &Address, wanted: &Address) -> io::Result<TcpStream> {
    let mut stream = dial(proxy).await?;
    stream.write_all(&SOCKS_GREETING).await?;
    stream.read_exact(&mut [0; 2]).await?;
    let head = [5, 1, 0, SOCKS_BY_NAME, wanted.host.len().try_into().map_err(io::Error::other)?];
    stream.write_all(&[&head, wanted.host.as_bytes(), &wanted.port.to_be_bytes()].concat()).await?;
    let mut reply = [0; 5];
    stream.read_exact(&mut reply).await?;
    // The rest of the proxy's own address, and its port.
    let left = match reply {
        [5, 0, _, 1, _] => 5,
        [5, 0, _, 4, _] => 17,
        [5, 0, _, SOCKS_BY_NAME, length] => usize::from(length) + 2,
        _ => return Err(io::ErrorKind::ConnectionRefused.into()),
    };
    stream.read_exact(&mut vec![0; left]).await?;
    Ok(stream)
}

async fn join(
    mut browser: TcpStream,
    mut server: impl AsyncRead + AsyncWrite + Unpin,
    first: &[u8],
) -> io::Result<()> {
    server.write_all(first).await?;
    copy_bidirectional(&mut browser, &mut server).await.map(drop)
}

/// Chromium asks by name, also for an IP address.
async fn read_socks(browser: &mut TcpStream) -> io::Result<(Address, Asked)> {
    browser.read_exact(&mut [0; SOCKS_GREETING.len()]).await?;
    browser.write_all(&SOCKS_SUCCESS[..2]).await?;
    let mut head = [0; 5];
    browser.read_exact(&mut head).await?;
    let [5, 1, _, SOCKS_BY_NAME, length] = head else { return Err(io::ErrorKind::InvalidData.into()) };
    let mut name = vec![0; length.into()];
    browser.read_exact(&mut name).await?;
    Ok((Address::new(&String::from_utf8_lossy(&name), browser.read_u16().await?), Asked::Socks))
}

fn end_of_head(read: &[u8]) -> Option<usize> {
    memchr::memmem::find(read, b"\r\n\r\n").map(|at| at + 4)
}

/// The start of a body may come with it.
async fn read_head(browser: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut read = Vec::with_capacity(4096);
    while end_of_head(&read).is_none() {
        if browser.read_buf(&mut read).await? == 0 || read.len() > LARGEST_HEAD {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    Ok(read)
}

/// Chromium uses a connection to its proxy for one host alone, so the first request speaks for all.
async fn read_http(browser: &mut TcpStream) -> io::Result<(Address, Asked)> {
    let read = read_head(browser).await?;
    let target =
        String::from_utf8_lossy(read.split(|&byte| byte == b' ').nth(1).unwrap_or_default()).into_owned();
    let (url, asked) = if read.starts_with(b"CONNECT ") {
        (format!("https://{target}"), Asked::Connect(read))
    } else {
        (target, Asked::Plain(read))
    };
    Ok((Address::of_url(&url).ok_or(io::ErrorKind::InvalidData)?, asked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_gets_a_path_and_nothing_that_is_meant_for_a_proxy() {
        let read =
            b"POST http://a.test:81/b?c HTTP/1.1\r\nHost: a\r\nProxy-Authorization: x\r\n\r\nproxy-body";
        assert_eq!(
            rewritten(read, None),
            b"POST /b?c HTTP/1.1\r\nConnection: close\r\nHost: a\r\n\r\nproxy-body"
        );
    }
}
