//! Replaces what must stay hidden in the JSON that goes to a client or a file, on the sites that it has reached.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use data_encoding::BASE64;
use parking_lot::{Mutex, RwLock};

use super::hiding::Hidden;
pub use super::hiding::is_distinctive;
use super::keys::Keys;
use super::strings::{Found, is_same_site, rewrite};
use crate::events::Envelope;
use crate::host::ids::ClientId;
use crate::host::protocol::{Kind, Peer};

pub const HIDDEN: &str = "[hidden]";
const MOST_PASSING: usize = 256;
const MOST_FIELDS: usize = 64;
const TYPED_LENGTHS: std::ops::Range<usize> = 3..4096;
const SHORTEST_TOKEN: usize = 4;
/// Their values may be a body in base64.
const ENCODED: [&str; 3] = ["body", "bytes", "postData"];
/// A `data` of this length is a picture.
const SHORTEST_PICTURE: usize = 200;
/// So many bytes before a replacement tell it from others of its kind.
const LEAD: usize = 8;

/// From each is kept all that is kept from those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// It gets no stored secret, and nothing that a person has typed.
    #[default]
    Script,
    /// A look, a history or a record. Nor does it get what the agent has typed into a sensitive field.
    Reader,
    /// A HAR or a picture, in which such a value is hidden even where it may be a match by chance.
    Archive,
}

impl Audience {
    /// The first from which a typed value can be kept wherever it stands on its site.
    pub(super) fn spared(value: &str) -> Self {
        let is_telling = value.len() >= SHORTEST_TOKEN && value.contains(|sign: char| sign.is_ascii_digit());
        if is_telling || is_distinctive(value) { Self::Reader } else { Self::Archive }
    }
}

/// What a text is about, and whom it is for.
#[derive(Clone, Copy, Default)]
pub struct About<'a> {
    pub tab: Option<&'a str>,
    pub sites: &'a [String],
    pub audience: Audience,
}

impl<'a> About<'a> {
    pub fn tab(tab: &'a str) -> Self {
        Self { tab: Some(tab), ..Self::default() }
    }
}

pub(super) struct Entry {
    pub hidden: Hidden,
    /// Without any, it is hidden everywhere.
    pub sites: BTreeSet<String>,
    pub audience: Audience,
    /// The name of a stored secret.
    pub secret: Option<String>,
}

impl Entry {
    fn applies(&self, sites: &[&str], audience: Audience) -> bool {
        let has_reached = |site: &&str| self.sites.iter().any(|own| is_same_site(own, site));
        self.audience <= audience
            && (self.sites.is_empty()
                || sites.iter().any(has_reached)
                || sites.is_empty() && is_distinctive(&self.hidden.text))
    }
}

/// A replacement that a client has been given, and may send on.
#[derive(PartialEq)]
struct Replaced {
    masked: String,
    original: String,
    sites: Vec<String>,
}

/// What the documents in one tab are.
#[derive(Default)]
struct Documents {
    sites: Vec<String>,
    /// The names of their sensitive fields.
    fields: Vec<String>,
}

#[derive(Default)]
pub struct Mask {
    /// The latest first. Only stored secrets are kept for good.
    pub(super) entries: Vec<Entry>,
    /// Hashes of the request bodies that are hidden whole.
    bodies: VecDeque<u64>,
    hasher: RandomState,
    tabs: HashMap<String, Documents>,
    /// The tab of each client's session.
    sessions: HashMap<String, (ClientId, String)>,
    replaced: Mutex<VecDeque<Replaced>>,
    pub keys: Keys,
}

pub type SharedMask = Arc<RwLock<Mask>>;

fn is_card_number(text: &str) -> bool {
    text.len() > 11 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A card's number is found in any grouping of its digits.
fn without_grouping(value: &str) -> String {
    let digits = value.replace([' ', '-'], "");
    if is_card_number(&digits) { digits } else { value.into() }
}

/// What is hidden.
impl Mask {
    pub(super) fn add(&mut self, entry: Entry) {
        let is_same = |old: &&mut Entry| {
            (&old.hidden.text, old.audience, &old.secret)
                == (&entry.hidden.text, entry.audience, &entry.secret)
                && old.sites.is_empty() == entry.sites.is_empty()
        };
        if let Some(old) = self.entries.iter_mut().find(is_same) {
            old.sites.extend(entry.sites);
        } else if !entry.hidden.text.is_empty() {
            self.entries.insert(0, entry);
            // What an agent types must not push out what a person has.
            let mut counts = [0; 3];
            self.entries.retain(|entry| {
                counts[entry.audience as usize] += usize::from(entry.secret.is_none());
                entry.secret.is_some() || counts[entry.audience as usize] <= MOST_PASSING
            });
        }
    }

    pub fn hide_everywhere(&mut self, text: &str, replacement: String) {
        let hidden = Hidden::new(text, replacement);
        self.add(Entry { hidden, sites: BTreeSet::new(), audience: Audience::Script, secret: None });
    }

    pub fn hide_secret(&mut self, name: &str, text: &str, sites: BTreeSet<String>) {
        if !sites.is_empty() {
            let hidden = Hidden::new(&without_grouping(text), format!("[secret {name}]"));
            self.add(Entry { hidden, sites, audience: Audience::Script, secret: Some(name.into()) });
        }
    }

    pub(super) fn hide_body(&mut self, body: &str) {
        self.bodies.push_front(self.hasher.hash_one(body));
        self.bodies.truncate(MOST_PASSING * 4);
    }

    /// A sensitive field in `tab`. Its name and its value may each be empty.
    pub fn note_field(&mut self, tab: &str, name: &str, value: &str) {
        let documents = self.tabs.entry(tab.into()).or_default();
        if !name.is_empty() && !documents.fields.iter().any(|known| known == name) {
            documents.fields.insert(0, name.into());
            documents.fields.truncate(MOST_FIELDS);
        }
        if !TYPED_LENGTHS.contains(&value.len()) {
            return;
        }
        let value = &without_grouping(value);
        let sites = documents.sites.iter().cloned().collect();
        // Typed key by key, a value comes as each of its beginnings.
        self.entries.retain(|Entry { hidden, audience, .. }| {
            *audience == Audience::Script
                || !(value.starts_with(&hidden.text) && value.len() == hidden.text.len() + 1)
        });
        let hidden = Hidden::new(value, HIDDEN.into());
        self.add(Entry { hidden, sites, audience: Audience::spared(value), secret: None });
    }
}

/// Where it is hidden.
impl Mask {
    pub fn show_site(&mut self, tab: &str, site: String) {
        let sites = &mut self.tabs.entry(tab.into()).or_default().sites;
        if !sites.contains(&site) {
            sites.push(site);
        }
    }

    pub fn forget_documents(&mut self, is_past: impl Fn(&str) -> bool) {
        self.tabs.retain(|tab, _| !is_past(tab));
    }

    pub fn note_session(&mut self, session: &str, client: ClientId, tab: &str) {
        self.sessions.insert(session.into(), (client, tab.into()));
    }

    pub fn forget_client(&mut self, client: ClientId) {
        self.sessions.retain(|_, (owner, _)| *owner != client);
    }

    /// The top document's first.
    pub fn sites_in(&self, tab: &str) -> &[String] {
        self.tabs.get(tab).map_or(&[], |documents| &documents.sites)
    }

    pub(super) fn fields_in(&self, tab: &str) -> &[String] {
        self.tabs.get(tab).map_or(&[], |documents| &documents.fields)
    }

    fn sites_of<'a>(&'a self, about: About<'a>) -> Vec<&'a str> {
        about
            .tab
            .into_iter()
            .flat_map(|tab| self.sites_in(tab))
            .chain(about.sites)
            .map(String::as_str)
            .collect()
    }

    pub(super) fn entries_for<'a>(&'a self, about: About<'a>) -> impl Iterator<Item = &'a Entry> {
        let sites = self.sites_of(about);
        self.entries.iter().filter(move |entry| entry.applies(&sites, about.audience))
    }

    pub fn applies_to(&self, about: About<'_>) -> bool {
        self.entries_for(about).next().is_some()
    }

    /// Whether the requests of `tab` may carry something that is hidden.
    pub fn watches(&self, tab: &str) -> bool {
        !self.fields_in(tab).is_empty()
            || self.applies_to(About { audience: Audience::Archive, ..About::tab(tab) })
    }
}

/// Hiding it.
impl Mask {
    pub fn hides(&self, text: &str, about: About<'_>) -> bool {
        self.entries_for(about).any(|entry| !entry.hidden.find_in(text.as_bytes()).is_empty())
    }

    pub fn hides_card_in(&self, text: &str, about: About<'_>) -> bool {
        let mut cards = self.entries_for(about).filter(|entry| is_card_number(&entry.hidden.text));
        cards.any(|entry| !entry.hidden.find_in(text.as_bytes()).is_empty())
    }

    /// Whether `text` has one of our replacements. A plain `[hidden]` counts only after what it once followed.
    pub fn is_held_by(&self, text: &str) -> bool {
        self.entries.iter().any(|entry| entry.secret.is_some() && text.contains(&entry.hidden.replacement))
            || self
                .replaced
                .lock()
                .iter()
                .any(|one| text == one.masked || one.masked != HIDDEN && text.contains(&one.masked))
    }

    /// `None` when nothing in `text` is hidden.
    fn in_bytes(&self, text: &[u8], sites: &[&str], audience: Audience) -> Option<Vec<u8>> {
        let all = self.entries.iter().filter(|entry| entry.applies(sites, audience));
        let mut found: Vec<_> = all
            .flat_map(|entry| entry.hidden.find_in(text).into_iter().map(move |span| (span, entry)))
            .collect();
        found.sort_by_key(|(span, entry)| (span.start, std::cmp::Reverse(span.end), entry.secret.is_none()));
        let (mut masked, mut done) = (Vec::new(), 0);
        for (span, entry) in &found {
            if span.start >= done {
                let (before, replacement) = (&text[done..span.start], &entry.hidden.replacement);
                masked.extend([before, replacement.as_bytes()].concat());
                let own: Vec<_> = entry.sites.iter().map(String::as_str).collect();
                self.remember(
                    before,
                    replacement,
                    &text[span.clone()],
                    if own.is_empty() { sites } else { &own },
                );
            }
            done = done.max(span.end);
        }
        (!found.is_empty()).then(|| [&masked, &text[done..]].concat())
    }

    fn remember(&self, before: &[u8], replacement: &str, original: &[u8], sites: &[&str]) {
        let lead = before[before.len().saturating_sub(LEAD)..].rsplit(|byte| b"?&".contains(byte)).next();
        let lead = String::from_utf8_lossy(lead.unwrap_or_default());
        let latest = Replaced {
            masked: format!("{lead}{replacement}"),
            original: format!("{lead}{}", String::from_utf8_lossy(original)),
            sites: sites.iter().map(|&site| site.into()).collect(),
        };
        let mut replaced = self.replaced.lock();
        replaced.retain(|old| *old != latest);
        replaced.push_front(latest);
        replaced.truncate(MOST_PASSING);
    }

    fn in_value(&self, key: &str, value: &str, sites: &[&str], audience: Audience) -> Option<String> {
        if ENCODED.contains(&key) {
            if self.bodies.contains(&self.hasher.hash_one(value)) {
                let decoded = BASE64.decode(value.as_bytes()).ok().filter(|_| key == "bytes");
                self.remember(b"", HIDDEN, decoded.as_deref().unwrap_or(value.as_bytes()), sites);
                return Some(if key == "bytes" { BASE64.encode(HIDDEN.as_bytes()) } else { HIDDEN.into() });
            }
            let decoded = BASE64.decode(value.as_bytes()).ok();
            if let Some(masked) = decoded.and_then(|bytes| self.in_bytes(&bytes, sites, audience)) {
                return Some(BASE64.encode(&masked));
            }
        }
        let is_picture = key == "data"
            && value.len() > SHORTEST_PICTURE
            && value.starts_with(['i', '/', 'U', 'J'])
            && BASE64.decode(value.as_bytes()).is_ok();
        let masked = (!is_picture).then(|| self.in_bytes(value.as_bytes(), sites, audience))??;
        Some(String::from_utf8_lossy(&masked).into_owned())
    }

    pub fn apply<'a>(&self, json: &'a [u8], about: About<'_>) -> Cow<'a, [u8]> {
        let known = self.sites_of(about);
        let is_named =
            |site: &String| memchr::memmem::find(json, site.split(':').next().unwrap_or(site).as_bytes());
        let may_apply = |entry: &Entry| {
            entry.audience <= about.audience
                && (known.is_empty()
                    || entry.applies(&known, about.audience)
                    || entry.sites.iter().any(|site| is_named(site).is_some()))
        };
        if self.bodies.is_empty() && !self.entries.iter().any(may_apply) {
            return json.into();
        }
        rewrite(json, |Found { key, text, site, tab }| {
            let of_tab = tab.iter().flat_map(|tab| self.sites_in(tab)).map(String::as_str);
            let sites: Vec<_> = known.iter().copied().chain(of_tab).chain(*site).collect();
            self.in_value(key, text, &sites, about.audience)
        })
    }

    /// Puts back what was replaced, but only in what goes to a site that it came from.
    pub fn undo<'a>(&self, json: &'a [u8], about: About<'_>) -> Cow<'a, [u8]> {
        let replaced = self.replaced.lock();
        if replaced.is_empty() {
            return json.into();
        }
        rewrite(json, |Found { key, text, site, tab }| {
            let sites = site
                .map_or_else(|| self.sites_of(About { tab: tab.or(about.tab), ..about }), |own| vec![own]);
            let is_due =
                |one: &&Replaced| one.sites.iter().any(|own| sites.iter().any(|to| is_same_site(own, to)));
            let put_back = |text: &str| {
                let whole = replaced.iter().filter(is_due).fold(text.to_owned(), |text, one| {
                    // With nothing before it, a placeholder could stand for anything.
                    if one.masked.starts_with('[') && text != one.masked {
                        return text;
                    }
                    text.replace(&one.masked, &one.original)
                        .replace(&one.masked.replace(' ', "%20"), &one.original)
                });
                (whole != text).then_some(whole)
            };
            let decoded =
                ENCODED.contains(key).then(|| String::from_utf8(BASE64.decode(text.as_bytes()).ok()?).ok());
            match decoded.flatten() {
                Some(body) => put_back(&body).map(|whole| BASE64.encode(whole.as_bytes())),
                None => put_back(text),
            }
        })
    }
}

/// The one way out to a client.
pub struct MaskedPeer {
    pub peer: Arc<dyn Peer>,
    pub mask: SharedMask,
}

impl Peer for MaskedPeer {
    fn deliver(&self, kind: Kind, body: &[u8]) {
        let masked = {
            let mask = self.mask.read();
            let tab = || {
                let session = Envelope::scan(body)?.session.string(body)?;
                mask.sessions.get(std::str::from_utf8(&session).ok()?).map(|(_, tab)| tab.as_str())
            };
            let tab = (kind == Kind::Cdp && !mask.entries.is_empty()).then(tab).flatten();
            mask.apply(body, About { tab, ..About::default() })
        };
        self.peer.deliver(kind, &masked);
    }

    fn deliver_as_is(&self, kind: Kind, body: &[u8]) {
        self.peer.deliver(kind, body);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn masked(secret: &str, message: &Value) -> Value {
        let mut mask = Mask::default();
        mask.hide_everywhere(secret, "[secret A]".into());
        serde_json::from_slice(&mask.apply(message.to_string().as_bytes(), About::default())).unwrap()
    }

    #[test]
    fn hides_each_spelling() {
        let secret = "p\"ä ss&w/rd";
        for spelled in [
            secret,
            "p%22%C3%A4%20ss%26w%2Frd",
            "p%22%c3%a4+ss%26w/rd",
            "p%2522%25C3%25A4%2520ss%2526w%252Frd",
            "p\\\"\\u00e4 ss&w\\/rd",
            "p&quot;ä ss&amp;w/rd",
            &BASE64.encode(secret.as_bytes()),
            &BASE64.encode(format!("ada:{secret}").as_bytes()),
        ] {
            assert_eq!(
                masked(secret, &json!([format!("a {spelled} b")])),
                json!(["a [secret A] b"]),
                "{spelled}"
            );
        }
    }

    #[test]
    fn keeps_the_protocol_whole() {
        let body = |text: &str| BASE64.encode(text.as_bytes());
        let message = json!({ "id": 1234, "1234": "x", "objectId": "-91234.1", "bytes": body("pin=1234"), "v": "1234" });
        assert_eq!(
            masked("1234", &message),
            json!({ "id": 1234, "1234": "x", "objectId": "-91234.1", "bytes": body("pin=[secret A]"), "v": "[secret A]" })
        );
    }

    #[test]
    fn hides_the_start_of_a_long_secret_that_was_cut() {
        let secret = "abcdefghijklmnopqrstuvwxyz0123456789";
        assert_eq!(
            masked(secret, &json!([format!("{}…", &secret[..25]), "abcdef"])),
            json!(["[secret A]…", "abcdef"])
        );
    }

    #[test]
    fn a_short_secret_is_hidden_on_its_site_as_a_token_and_is_put_back_only_for_that_site() {
        let mut mask = Mask::default();
        mask.hide_secret("PIN", "2024", ["bank.example".into()].into());
        let page =
            |url: &str, pin: &str| json!({ "url": url, "title": format!("120245 2024-05-01 is {pin}") });
        let (bank, shop) = ("https://www.bank.example/", "https://shop.example/");
        let true_text = json!([page(bank, "2024"), page(shop, "2024")]).to_string();
        let masked = |pin| json!([page(bank, "[secret PIN]"), page(shop, pin)]).to_string();
        assert_eq!(mask.apply(true_text.as_bytes(), About::default()), masked("2024").as_bytes());
        assert_eq!(
            mask.undo(masked("[secret PIN]").as_bytes(), About::default()),
            json!([page(bank, "2024"), page(shop, "[secret PIN]")]).to_string().as_bytes()
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_secret_is_left_in_json_within_json(secret in "[0-9][A-Z][ -~äé😀]{6,20}", before in "[ -~]{0,9}", after in "[ -~]{0,9}") {
            let text = format!("{before}{secret}{after}");
            let result = masked(&secret, &json!([text, json!([text]).to_string()]));
            for one in result.as_array().unwrap() {
                prop_assert!(one.as_str().unwrap().contains("[secret A]") && !one.as_str().unwrap().contains(&secret));
            }
        }
    }
}
