//! Hosts and ports, and the rules that name them.

use std::fmt;
use std::net::IpAddr;

/// The rule that opens `file:` URLs.
pub const FILES: &str = "file:";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// In lower case, without brackets or a final dot.
    pub host: String,
    pub port: u16,
}

impl Address {
    pub fn new(host: &str, port: u16) -> Self {
        Self { host: host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase(), port }
    }

    /// Takes a URL as a browser writes it. `None` for one that needs no network.
    pub fn of_url(url: &str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let usual_port = match scheme {
            "http" | "ws" => 80,
            "https" | "wss" => 443,
            _ => return None,
        };
        let authority = rest.split(['/', '?', '#', '\\']).next()?.rsplit('@').next()?;
        let (host, port) = split_port(authority);
        Some(Self::new(host, port.unwrap_or(usual_port)))
    }

    pub fn is_loopback(&self) -> bool {
        let is_local = |ip: IpAddr| ip.to_canonical().is_loopback() || ip.is_unspecified();
        self.host.rsplit('.').next() == Some("localhost") || self.host.parse().is_ok_and(is_local)
    }

    /// The rule that allows this address alone.
    pub fn exact_rule(&self) -> String {
        if self.host.contains(':') {
            format!("[{}]:{}", self.host, self.port)
        } else {
            format!("{}:{}", self.host, self.port)
        }
    }
}

/// As a person would write it after `--allow-host`.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = self.exact_rule();
        formatter.write_str(if matches!(self.port, 80 | 443) { split_port(&rule).0 } else { &rule })
    }
}

pub fn split_port(authority: &str) -> (&str, Option<u16>) {
    let split = authority.rsplit_once(':').and_then(|(host, port)| Some((host, Some(port.parse().ok()?))));
    split.unwrap_or((authority, None))
}

/// Whether `rule` allows all that `other` does. Each is a host or `*.domain`, with or without a port.
pub fn covers(rule: &str, other: &str) -> bool {
    let ((hosts, port), (other_hosts, other_port)) = (split_port(rule), split_port(other));
    let has_host =
        hosts.strip_prefix('*').map_or(hosts == other_hosts, |domain| other_hosts.ends_with(domain));
    has_host && (port.is_none() || port == other_port)
}

/// The scheme that a browser would read in what a script gives it, in lower case.
pub fn scheme_of(typed: &str) -> Option<String> {
    let start = typed.trim_start_matches(|sign| sign <= ' ').split_once(':')?.0;
    Some(start.replace(['\t', '\n', '\r'], "").to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_covers_its_host_alone_or_what_is_below_its_domain() {
        let allows = |rule, url| covers(rule, &Address::of_url(url).unwrap().exact_rule());
        for (rule, url) in [
            ("shop.test", "https://shop.test./a"),
            ("shop.test", "ws://shop.test:81"),
            ("shop.test:443", "https://ada:pw@shop.test?x"),
            ("*.shop.test", "http://a.b.shop.test/"),
            ("[::1]", "http://[::1]:9/"),
        ] {
            assert!(allows(rule, url), "{rule} {url}");
        }
        for (rule, url) in [
            ("shop.test", "https://a.shop.test/"),
            ("shop.test", "https://shop.test@evil.test/"),
            ("shop.test", "https://evil.test/?@shop.test"),
            ("shop.test:443", "http://shop.test/"),
            ("*.shop.test", "http://shop.test/"),
            ("*.shop.test", "http://myshop.test/"),
        ] {
            assert!(!allows(rule, url), "{rule} {url}");
        }
    }

    #[test]
    fn a_scheme_is_read_as_a_browser_reads_it() {
        assert_eq!(scheme_of("\u{1} Fi\tLE:///etc").as_deref(), Some("file"));
    }
}
