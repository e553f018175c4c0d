//! A copy of what keeps a user signed in, from which a new browser can be set up: cookies and web storage.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host::protocol::OriginJob;

/// A larger item is a cache, and no login.
const LARGEST_ITEM: usize = 256 << 10;
const MOST_ORIGINS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Logins {
    /// As `Storage.setCookies` takes them.
    cookies: Arc<Vec<Value>>,
    local_storage: WebStorage,
    /// The profile has the other cookies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_partial: bool,
}

impl Logins {
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    pub fn cookies(&self) -> &[Value] {
        &self.cookies
    }

    /// `listed` are as `Storage.getCookies` gives them.
    pub fn set_cookies(&mut self, listed: Vec<Value>) {
        let as_parameter = |mut cookie: Value| {
            let members = cookie.as_object_mut()?;
            if members.remove("session") == Some(true.into()) {
                members.remove("expires");
            }
            members.remove("size");
            (members.remove("partitionKeyOpaque") != Some(true.into())).then_some(cookie)
        };
        self.cookies = Arc::new(listed.into_iter().filter_map(as_parameter).collect());
        self.is_partial = false;
    }

    pub fn local_storage(&self) -> &WebStorage {
        &self.local_storage
    }

    pub fn follow(&mut self, change: StorageChange) {
        self.local_storage.follow(change);
    }

    /// What a profile does not keep by itself when its browser is closed.
    pub fn session_cookies_only(&self) -> Self {
        let cookies = self.cookies.iter().filter(|cookie| cookie.get("expires").is_none()).cloned().collect();
        Self { cookies: Arc::new(cookies), local_storage: WebStorage::default(), is_partial: true }
    }
}

/// The parameters of an event of the `DOMStorage` domain. Without a key, all items were removed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StorageChange {
    storage_id: StorageId,
    key: Option<String>,
    new_value: Option<Arc<str>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StorageId {
    storage_key: String,
    is_local_storage: bool,
}

impl StorageChange {
    pub fn is_local(&self) -> bool {
        self.storage_id.is_local_storage
    }
}

/// The items of each origin. The origin that was written to last comes last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct WebStorage(Vec<(String, Arc<Items>)>);

type Items = BTreeMap<String, Arc<str>>;

impl WebStorage {
    pub fn follow(&mut self, StorageChange { storage_id, key, new_value }: StorageChange) {
        // The key of a frame in another site's page goes on after the origin. Such storage cannot be written back.
        let origin = storage_id.storage_key.strip_suffix('/').filter(|origin| origin.starts_with("http"));
        let Some(origin) = origin else { return };
        let known = self.0.iter().position(|(known, _)| known == origin);
        let mut items = known.map(|index| self.0.remove(index).1).unwrap_or_default();
        let Some(key) = key else { return };
        match new_value.filter(|value| value.len() <= LARGEST_ITEM) {
            Some(value) => Arc::make_mut(&mut items).insert(key, value),
            None => Arc::make_mut(&mut items).remove(&key),
        };
        if !items.is_empty() {
            self.0.push((origin.into(), items));
            self.0.drain(..self.0.len().saturating_sub(MOST_ORIGINS));
        }
    }

    pub fn drop_items(&mut self, is_dropped: impl Fn(&str) -> bool) {
        for (_, items) in self.0.iter_mut().filter(|(_, items)| items.values().any(|one| is_dropped(one))) {
            Arc::make_mut(items).retain(|_, value| !is_dropped(value));
        }
    }

    /// What writes it back. `area` is `localStorage` or `sessionStorage`.
    pub fn jobs(&self, area: &str) -> Vec<OriginJob> {
        let job = |(origin, items): &(String, Arc<BTreeMap<String, Arc<str>>>)| OriginJob {
            origin: origin.clone(),
            expression: format!(
                "for (const [key, value] of {}) {area}.setItem(key, value)",
                json!(Vec::from_iter(&**items))
            ),
        };
        self.0.iter().map(job).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follow(storage: &mut WebStorage, storage_key: &str, key: Option<&str>, value: Option<&str>) {
        let storage_id = StorageId { storage_key: storage_key.into(), is_local_storage: true };
        storage.follow(StorageChange {
            storage_id,
            key: key.map(Into::into),
            new_value: value.map(Into::into),
        });
    }

    #[test]
    fn storage_follows_writes_removals_and_clearing() {
        let mut storage = WebStorage::default();
        follow(&mut storage, "https://a.test/", Some("token"), Some("1\""));
        follow(&mut storage, "https://a.test/", Some("gone"), Some("1"));
        follow(&mut storage, "https://a.test/", Some("gone"), None);
        follow(&mut storage, "https://b.test/", Some("token"), Some("2"));
        follow(&mut storage, "https://b.test/", None, None);
        follow(&mut storage, "https://c.test/^0https://a.test", Some("framed"), Some("3"));
        let expression =
            r#"for (const [key, value] of [["token","1\""]]) localStorage.setItem(key, value)"#.into();
        assert_eq!(storage.jobs("localStorage"), [OriginJob { origin: "https://a.test".into(), expression }]);
    }

    #[test]
    fn a_session_cookie_gets_no_expiry() {
        let mut logins = Logins::default();
        logins.set_cookies(vec![
            json!({ "name": "a", "session": true, "expires": -1, "size": 1 }),
            json!({ "name": "b", "session": false, "expires": 5 }),
        ]);
        assert_eq!(logins.cookies().len(), 2);
        assert_eq!(logins.session_cookies_only().cookies(), [json!({ "name": "a" })]);
    }
}
