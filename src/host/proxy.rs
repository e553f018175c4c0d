//! Which proxy carries a request: the one that the browser takes, by its flags or by the environment.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::guard::address::{Address, split_port};
use super::process::LaunchOptions;
use crate::error::{Code, Result};

/// Never on the browser's command line.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

impl std::fmt::Debug for Credentials {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("[hidden]")
    }
}

impl Credentials {
    /// The value of `Proxy-Authorization`.
    pub fn basic(&self) -> String {
        let pair = format!("{}:{}", self.username, self.password);
        format!("Basic {}", data_encoding::BASE64.encode(pair.as_bytes()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ProxyScheme {
    Http,
    Https,
    Socks4,
    Socks5,
}

#[derive(Debug, Clone)]
pub struct Proxy {
    pub scheme: ProxyScheme,
    pub address: Address,
    pub credentials: Option<Credentials>,
}

impl Proxy {
    fn parse(text: &str, usual_scheme: &str) -> Option<Self> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or((usual_scheme, text.trim()));
        let (scheme, usual_port) = match &*scheme.to_ascii_lowercase() {
            "http" => (ProxyScheme::Http, 80),
            "https" => (ProxyScheme::Https, 443),
            "socks4" => (ProxyScheme::Socks4, 1080),
            "socks" | "socks5" | "socks5h" => (ProxyScheme::Socks5, 1080),
            _ => return None,
        };
        let (user, authority) = rest.rsplit_once('@').unwrap_or(("", rest));
        let (username, password) = user.split_once(':').unwrap_or((user, ""));
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let credentials = (!user.is_empty())
            .then(|| Credentials { username: decode(username), password: decode(password) });
        let (host, port) = split_port(authority.trim_end_matches('/'));
        let address = Address::new(host, port.unwrap_or(usual_port));
        (!host.is_empty()).then_some(Self { scheme, address, credentials })
    }

    pub fn speaks_http(&self) -> bool {
        matches!(self.scheme, ProxyScheme::Http | ProxyScheme::Https)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Proxies {
    for_http: Option<Proxy>,
    for_https: Option<Proxy>,
    /// Patterns of the hosts that are reached directly.
    exempt: Vec<String>,
    carries_loopback: bool,
    pub is_systems: bool,
    /// The setting by which the browser picks its proxies, if only the browser can follow it.
    opaque: Option<&'static str>,
}

impl Proxies {
    pub fn of(options: &LaunchOptions) -> Self {
        if let Some(proxy) = &options.proxy {
            let credentials = options.proxy_credentials.clone();
            let proxy = Proxy::parse(proxy, "http").map(|proxy| Proxy { credentials, ..proxy });
            return Self { carries_loopback: true, ..Self::for_all(proxy) };
        }
        if options.flag("no-proxy-server").is_some() {
            return Self::default();
        }
        if options.flag("proxy-pac-url").or(options.flag("proxy-auto-detect")).is_some() {
            return Self::opaque("a proxy script");
        }
        if let Some(server) = options.flag("proxy-server") {
            return Self::of_flags(server, options.flag("proxy-bypass-list").unwrap_or_default());
        }
        // On macOS and Windows the browser heeds no variable.
        Self::of_variables(|name| std::env::var(name).ok().filter(|_| cfg!(target_os = "linux")))
    }

    fn for_all(proxy: Option<Proxy>) -> Self {
        Self { for_http: proxy.clone(), for_https: proxy, ..Self::default() }
    }

    fn opaque(setting: &'static str) -> Self {
        Self { opaque: Some(setting), ..Self::default() }
    }

    fn of_flags(server: &str, bypass: &str) -> Self {
        if server.contains(['=', ';', ',']) {
            return Self::opaque("a list in --proxy-server");
        }
        let exempt = entries_of(bypass)
            .map(|entry| entry.strip_prefix('.').map_or(entry.clone(), |_| format!("*{entry}")));
        Self {
            exempt: exempt.collect(),
            carries_loopback: bypass.contains("<-loopback>"),
            ..Self::for_all(Proxy::parse(server, "http"))
        }
    }

    /// In Chromium's order, and with its reading of `no_proxy`, where a name stands for all that end in it.
    fn of_variables(read: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| read(name).or_else(|| read(&name.to_uppercase()));
        let proxy = |name| Proxy::parse(&variable(name)?, "http");
        if variable("auto_proxy").is_some() {
            return Self::opaque("the script in auto_proxy");
        }
        let socks = if variable("socks_version").as_deref() == Some("4") { "socks4" } else { "socks5" };
        let chosen = match (proxy("all_proxy"), proxy("http_proxy"), proxy("https_proxy")) {
            (None, None, None) => {
                Self::for_all(variable("socks_server").and_then(|text| Proxy::parse(&text, socks)))
            }
            (None, for_http, for_https) => Self { for_http, for_https, ..Self::default() },
            (all, ..) => Self::for_all(all),
        };
        let as_suffix = |entry: String| {
            let is_numeric = entry.contains(['/', '[']) || split_port(&entry).0.parse::<IpAddr>().is_ok();
            if is_numeric { entry } else { format!("*{}", entry.trim_start_matches('*')) }
        };
        let exempt = entries_of(&variable("no_proxy").unwrap_or_default()).map(as_suffix).collect();
        Self { exempt, is_systems: true, ..chosen }
    }

    pub fn expect_known(&self) -> Result<()> {
        self.opaque.map_or(Ok(()), |setting| {
            Err(Code::InvalidArgument.error(format!(
                "the browser picks its proxy by {setting}, which ego-native cannot follow. Name the proxy with --proxy"
            )))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Proxy> {
        self.for_https.iter().chain(&self.for_http)
    }

    /// `None` for the direct way.
    pub fn pick(&self, wanted: &Address, is_secure: bool) -> Option<&Proxy> {
        let is_link_local = wanted.host.parse().is_ok_and(|ip| match ip {
            IpAddr::V4(ip) => ip.is_link_local(),
            IpAddr::V6(ip) => ip.is_unicast_link_local(),
        });
        let is_direct = !self.carries_loopback && (wanted.is_loopback() || is_link_local)
            || self.exempt.iter().any(|pattern| exempts(pattern, wanted));
        if is_secure { &self.for_https } else { &self.for_http }.as_ref().filter(|_| !is_direct)
    }
}

fn entries_of(list: &str) -> impl Iterator<Item = String> {
    list.split([',', ';', ' ']).filter(|entry| !entry.is_empty()).map(str::to_ascii_lowercase)
}

fn exempts(pattern: &str, wanted: &Address) -> bool {
    if let Some((network, length)) = pattern.split_once('/') {
        let (Ok(network), Ok(length), Ok(ip)) = (network.parse(), length.parse::<u32>(), wanted.host.parse())
        else {
            return false;
        };
        return match (network, ip) {
            (IpAddr::V4(one), IpAddr::V4(other)) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros() >= length
            }
            (IpAddr::V6(one), IpAddr::V6(other)) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros() >= length
            }
            _ => false,
        };
    }
    let (hosts, port) = split_port(pattern);
    let has_host = match (hosts.strip_prefix('*'), hosts.strip_suffix('*')) {
        _ if hosts == "<local>" => !wanted.host.contains(['.', ':']),
        (Some(end), _) => {
            end.strip_suffix('*').map_or(wanted.host.ends_with(end), |part| wanted.host.contains(part))
        }
        (_, Some(start)) => wanted.host.starts_with(start),
        _ => wanted.host == hosts.trim_matches(['[', ']']),
    };
    has_host && port.is_none_or(|port| port == wanted.port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_pick_by_scheme_and_leave_out_what_no_proxy_names() {
        let proxies = Proxies::of_variables(|name| match name {
            "http_proxy" => Some("plain.test:3128".into()),
            "HTTPS_PROXY" => Some("http://ada:p%40ss@secure.test/".into()),
            "no_proxy" => Some(".inner.test, other.test:81,10.0.0.0/8".into()),
            _ => None,
        });
        let pick = |url: &str| proxies.pick(&Address::of_url(url).unwrap(), url.starts_with("https"));
        assert_eq!(pick("http://other.test/").unwrap().address, Address::new("plain.test", 3128));
        assert_eq!(pick("https://11.0.0.1/").unwrap().credentials.as_ref().unwrap().password, "p@ss");
        for url in ["http://a.inner.test/", "http://other.test:81/", "https://10.1.2.3/", "http://localhost/"]
        {
            assert!(pick(url).is_none(), "{url}");
        }
        assert!(Proxies::of_variables(|_| Some(String::new())).expect_known().is_err());
    }
}
