//! The proxy through which a launched browser reaches any host that is not listed. It sees every connection.
//!
//! It speaks the protocol of the user's own proxy, if there is one, so that what it lets through goes on unchanged.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use super::address::{Address, split_port};
use super::policy::Policy;
use crate::error::{Code, Error, Result};

const LARGEST_HEAD: usize = 4 << 20;
const SOCKS_GREETING: [u8; 3] = [5, 1, 0];
const SOCKS_BY_NAME: u8 = 3;
const SOCKS_SUCCESS: [u8; 10] = [5, 0, 0, 1, 0, 0, 0, 0, 0, 0];
/// Each would take traffic past the gate.
const RIVAL_FLAGS: [&str; 4] =
    ["proxy-", "no-proxy-server", "webrtc-ip-handling", "force-webrtc-ip-handling"];

#[derive(Clone)]
enum Upstream {
    None,
    Socks(Address),
    Http { address: Address, is_secure: bool },
}

/// Dropping it closes its port and its connections.
pub struct Gate {
    /// For the browser.
    pub flags: Vec<String>,
    serving: JoinHandle<()>,
}

impl Gate {
    /// `proxy` and `args` are the user's.
    pub async fn open(policy: Arc<Policy>, proxy: Option<&str>, args: &[String]) -> Result<Self> {
        let has_flag = |name: &str| args.iter().find(|arg| arg.trim_start_matches('-').starts_with(name));
        if let Some(rival) = RIVAL_FLAGS.into_iter().find_map(has_flag) {
            let name = rival.split('=').next().unwrap_or(rival);
            return Err(Code::InvalidArgument
                .error(format!("{name} would get past the allowed hosts. For a proxy, use --proxy")));
        }
        let upstream = proxy.map_or(Ok(Upstream::None), Upstream::parse)?;
        let failed = |cause| Error::io("cannot open the port that guards the hosts", cause);
        let listener = TcpListener::bind(("127.0.0.1", 0)).await.map_err(failed)?;
        let scheme = if matches!(upstream, Upstream::Http { .. }) { "http" } else { "socks5" };
        // The listed hosts are reached directly, at no cost.
        let direct: Vec<_> = policy.listed_hosts().filter(|_| proxy.is_none()).map(String::as_str).collect();
        let mut flags = vec![
            format!("--proxy-server={scheme}://{}", listener.local_addr().map_err(failed)?),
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
        Ok(Self { flags, serving: tokio::spawn(serve(listener, policy, upstream)) })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

impl Upstream {
    fn parse(proxy: &str) -> Result<Self> {
        let (scheme, authority) = proxy.split_once("://").unwrap_or(("http", proxy));
        let (host, port) = split_port(authority);
        let at = |usual| Address::new(host, port.unwrap_or(usual));
        match scheme {
            "http" => Ok(Self::Http { address: at(80), is_secure: false }),
            "https" => Ok(Self::Http { address: at(443), is_secure: true }),
            "socks5" => Ok(Self::Socks(at(1080))),
            _ => Err(Code::InvalidArgument
                .error("SOCKS 4 carries no host names, so it cannot go with allowed hosts. Use socks5://")),
        }
    }
}

async fn serve(listener: TcpListener, policy: Arc<Policy>, upstream: Upstream) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => _ = connections.spawn(admit(stream, policy.clone(), upstream.clone())),
                Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
            },
            _ = connections.join_next(), if !connections.is_empty() => {}
        }
    }
}

/// A refusal is a closed connection: an answer could pass for the site's.
async fn admit(mut browser: TcpStream, policy: Arc<Policy>, upstream: Upstream) -> io::Result<()> {
    browser.set_nodelay(true)?;
    let (wanted, request) = match upstream {
        Upstream::Http { .. } => read_http(&mut browser).await?,
        _ => read_socks(&mut browser).await?,
    };
    if !policy.allows(&wanted) {
        return Ok(());
    }
    match upstream {
        Upstream::None => {
            let server = dial(&wanted).await?;
            browser.write_all(&SOCKS_SUCCESS).await?;
            join(browser, server, &[]).await
        }
        Upstream::Socks(address) => {
            let mut proxy = dial(&address).await?;
            proxy.write_all(&SOCKS_GREETING).await?;
            proxy.read_exact(&mut [0; 2]).await?;
            join(browser, proxy, &request).await
        }
        Upstream::Http { address, is_secure: true } => {
            join(browser, crate::transport::secure(dial(&address).await?, &address.host).await?, &request)
                .await
        }
        Upstream::Http { address, .. } => join(browser, dial(&address).await?, &request).await,
    }
}

async fn dial(address: &Address) -> io::Result<TcpStream> {
    // A browser takes every name under `localhost` for this machine, and the system may not.
    let host = if address.host.ends_with(".localhost") { "localhost" } else { &address.host };
    let stream = TcpStream::connect((host, address.port)).await?;
    stream.set_nodelay(true).map(|()| stream)
}

async fn join(
    mut browser: TcpStream,
    mut server: impl AsyncRead + AsyncWrite + Unpin,
    first: &[u8],
) -> io::Result<()> {
    server.write_all(first).await?;
    copy_bidirectional(&mut browser, &mut server).await.map(drop)
}

/// Returns the request's bytes too. Chromium asks by name, also for an IP address.
async fn read_socks(browser: &mut TcpStream) -> io::Result<(Address, Vec<u8>)> {
    browser.read_exact(&mut [0; SOCKS_GREETING.len()]).await?;
    browser.write_all(&SOCKS_SUCCESS[..2]).await?;
    let mut head = [0; 5];
    browser.read_exact(&mut head).await?;
    let [5, 1, _, SOCKS_BY_NAME, length] = head else { return Err(io::ErrorKind::InvalidData.into()) };
    let mut name = vec![0; length.into()];
    browser.read_exact(&mut name).await?;
    let port = browser.read_u16().await?;
    Ok((
        Address::new(&String::from_utf8_lossy(&name), port),
        [&head[..], &name, &port.to_be_bytes()].concat(),
    ))
}

/// Chromium uses a connection to its proxy for one host alone, so the first request speaks for all.
async fn read_http(browser: &mut TcpStream) -> io::Result<(Address, Vec<u8>)> {
    let mut head = Vec::new();
    while !head.contains(&b'\n') {
        if browser.read_buf(&mut head).await? == 0 || head.len() > LARGEST_HEAD {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    let target = String::from_utf8_lossy(head.split(|&byte| byte == b' ').nth(1).unwrap_or_default());
    let url = if head.starts_with(b"CONNECT ") { format!("https://{target}") } else { target.into_owned() };
    Ok((Address::of_url(&url).ok_or(io::ErrorKind::InvalidData)?, head))
}
