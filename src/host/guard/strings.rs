//! Rewrites the strings of a JSON text, each with what is known of the site that it is about.

use std::borrow::Cow;
use std::net::IpAddr;
use std::ops::Range;

use super::address::Address;

/// Their values are the protocol's own, and a chance match would break it.
const STRUCTURAL: [&str; 14] = [
    "method",
    "note",
    "type",
    "objectId",
    "sessionId",
    "targetId",
    "target",
    "frameId",
    "parentId",
    "loaderId",
    "requestId",
    "browserContextId",
    "guid",
    "world",
];

/// A host with its sisters, as `bank.example` is for `login.bank.example`. An IP address has its port.
pub fn site_of(url: &str) -> Option<String> {
    let Address { host, port } = Address::of_url(url)?;
    Some(if is_named(&host) { domain_of(&host).into() } else { format!("{host}:{port}") })
}

fn is_named(host: &str) -> bool {
    host.contains('.') && host.parse::<IpAddr>().is_err()
}

fn domain_of(host: &str) -> &str {
    let labels: Vec<_> = host.rsplit('.').map(str::len).collect();
    // As in `co.uk`.
    let count = if matches!(labels[..], [2, ..=3, ..]) { 3 } else { 2 };
    host.rmatch_indices('.').nth(count - 1).map_or(host, |(at, _)| &host[at + 1..])
}

/// A cookie's site has no port.
pub fn is_same_site(site: &str, other: &str) -> bool {
    site.strip_prefix(other).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}

pub struct Found<'a> {
    pub key: &'a str,
    pub text: &'a str,
    /// Its own if it is a URL, or else that of the nearest object around it that names one.
    pub site: Option<&'a str>,
    /// The tab that the nearest object around it names.
    pub tab: Option<&'a str>,
}

#[derive(Default)]
struct Object {
    parent: Option<usize>,
    site: Option<String>,
    tab: Option<String>,
}

pub fn rewrite(json: &[u8], mut change: impl FnMut(&Found<'_>) -> Option<String>) -> Cow<'_, [u8]> {
    let (mut objects, mut current) = (vec![Object::default()], 0);
    let (mut values, mut key, mut key_end, mut end) = (Vec::new(), Cow::from(""), 0, 0);
    for span in strings_in(json) {
        for at in memchr::memchr2_iter(b'{', b'}', &json[end..span.start]) {
            current = if json[end + at] == b'{' {
                objects.push(Object { parent: Some(current), ..Object::default() });
                objects.len() - 1
            } else {
                objects[current].parent.unwrap_or(0)
            };
        }
        end = span.end;
        let quoted = &json[span.clone()];
        let text: Cow<'_, str> = if quoted.contains(&b'\\') {
            crate::json::parse::<String>(quoted).unwrap_or_default().into()
        } else {
            String::from_utf8_lossy(&quoted[1..quoted.len() - 1])
        };
        if json.get(span.end) == Some(&b':') {
            (key, key_end) = (text, span.end);
            continue;
        }
        let own_key = if span.start <= key_end + 2 { std::mem::take(&mut key) } else { "".into() };
        let object = &mut objects[current];
        match (&*own_key, text.trim_start_matches('.')) {
            ("url" | "origin", url) => object.site = site_of(url),
            ("domain", host) => {
                object.site = Some(if is_named(host) { domain_of(host) } else { host }.into());
            }
            ("target" | "targetId", tab) => object.tab = Some(tab.into()),
            _ => {}
        }
        let is_structural = STRUCTURAL.contains(&&*own_key)
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
        if !is_structural {
            values.push((span, own_key, text, current));
        }
    }
    let (mut changed, mut done) = (Vec::new(), 0);
    for (span, key, text, object) in values {
        let around = || std::iter::successors(objects.get(object), |inner| objects.get(inner.parent?));
        let own = text.starts_with("http").then(|| site_of(&text)).flatten();
        let site = own.as_deref().or_else(|| around().find_map(|object| object.site.as_deref()));
        let tab = around().find_map(|object| object.tab.as_deref());
        if let Some(replaced) = change(&Found { key: &key, text: &text, site, tab }) {
            changed.extend_from_slice(&json[done..span.start]);
            _ = serde_json::to_writer(&mut changed, &replaced);
            done = span.end;
        }
    }
    if done == 0 { json.into() } else { [&changed, &json[done..]].concat().into() }
}

/// With their quotes.
fn strings_in(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + memchr::memchr(b'"', json.get(end..)?)?;
        end = start + 1;
        loop {
            end += memchr::memchr2(b'"', b'\\', json.get(end..)?)? + 1;
            if json[end - 1] == b'"' {
                return Some(start..end);
            }
            end += 1;
        }
    })
}
