//! Which hosts may be reached, and which writes may leave. Each guard must agree, so adding one only tightens.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::address::{Address, FILES, covers};
use crate::pattern::Pattern;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "guard", rename_all = "camelCase")]
pub enum Guard {
    Hosts { allow: Vec<String> },
    Writes { mode: Writes, allow: Vec<AllowedWrite> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Writes {
    Allow,
    Ask,
    Deny,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AllowedWrite {
    glob: String,
    pattern: Pattern,
}

impl AllowedWrite {
    /// Or `/delete?next=/search` would pass for a search.
    fn matches(&self, url: &str) -> bool {
        let address = url.split(['?', '#']).next().unwrap_or(url);
        self.pattern.matches(if self.glob.contains('?') { url } else { address }).unwrap_or(false)
    }
}

impl Guard {
    /// Whether this guard stops all that `other` does.
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Hosts { allow }, Self::Hosts { allow: wider }) => {
                allow.iter().all(|rule| wider.iter().any(|wide| covers(wide, rule)))
            }
            (Self::Writes { mode, allow }, Self::Writes { mode: milder, allow: wider }) => {
                mode >= milder && allow.iter().all(|write| wider.contains(write))
            }
            _ => false,
        }
    }
}

impl std::fmt::Display for Guard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Hosts { allow } if allow.is_empty() => write!(formatter, "no hosts"),
            Self::Hosts { allow } => write!(formatter, "only the hosts {}", allow.join(", ")),
            Self::Writes { mode, allow } => {
                write!(formatter, "writes {}", format!("{mode:?}").to_lowercase())?;
                let globs: Vec<_> = allow.iter().map(|write| write.glob.as_str()).collect();
                if globs.is_empty() { Ok(()) } else { write!(formatter, ", but for {}", globs.join(", ")) }
            }
        }
    }
}

pub fn in_words(guards: &[Guard]) -> String {
    guards.iter().map(Guard::to_string).collect::<Vec<_>>().join("; ")
}

/// Both sets together, without a guard that another makes needless.
pub fn combined(mut kept: Vec<Guard>, added: Vec<Guard>) -> Vec<Guard> {
    for guard in added {
        if !kept.iter().any(|old| old.implies(&guard)) {
            kept.retain(|old| !guard.implies(old));
            kept.push(guard);
        }
    }
    kept
}

#[derive(Default)]
pub struct Policy {
    guards: Vec<Guard>,
    /// The rules that a person has added in the live view.
    granted: Mutex<Vec<String>>,
}

impl Policy {
    pub fn new(guards: Vec<Guard>) -> Self {
        Self { guards, granted: Mutex::default() }
    }

    pub fn is_open(&self) -> bool {
        self.guards.is_empty()
    }

    pub fn describe(&self) -> Vec<String> {
        self.guards.iter().map(Guard::to_string).collect()
    }

    fn host_lists(&self) -> impl Iterator<Item = &Vec<String>> {
        self.guards
            .iter()
            .filter_map(|guard| if let Guard::Hosts { allow } = guard { Some(allow) } else { None })
    }

    pub fn guards_hosts(&self) -> bool {
        self.host_lists().next().is_some()
    }

    pub fn guards_writes(&self) -> bool {
        self.guards.iter().any(|guard| matches!(guard, Guard::Writes { .. }))
    }

    fn lists(&self, wanted: &str) -> bool {
        self.host_lists().all(|list| list.iter().any(|rule| covers(rule, wanted)))
    }

    /// The rules on which all lists agree.
    pub fn listed_hosts(&self) -> impl Iterator<Item = &String> {
        self.host_lists().flatten().filter(|rule| *rule != FILES && self.lists(rule))
    }

    pub fn allows(&self, address: &Address) -> bool {
        let wanted = address.exact_rule();
        self.lists(&wanted) || self.granted.lock().iter().any(|rule| covers(rule, &wanted))
    }

    /// The host of `url` as a rule, if it may not be reached.
    pub fn blocked_host(&self, url: &str) -> Option<String> {
        if url.starts_with(FILES) {
            return (!self.lists(FILES)).then(|| FILES.into());
        }
        Address::of_url(url).filter(|address| !self.allows(address)).map(|address| address.to_string())
    }

    pub fn grant(&self, rule: String) {
        self.granted.lock().push(rule);
    }

    pub fn writes_to(&self, method: &str, url: &str) -> Writes {
        let is_read = ["GET", "HEAD", "OPTIONS"].contains(&method);
        let modes = self.guards.iter().filter_map(|guard| match guard {
            Guard::Writes { mode, allow } if !is_read && !allow.iter().any(|write| write.matches(url)) => {
                Some(*mode)
            }
            _ => None,
        });
        modes.max().unwrap_or(Writes::Allow)
    }
}

pub fn blocked_hosts_text(hosts: &[&str]) -> String {
    let (first, listed) = (hosts.first().copied().unwrap_or_default(), hosts.join(", "));
    let in_view = if first == FILES { "" } else { "in the live view (`ego-native view`), or " };
    format!(
        "blocked {listed}: not among the allowed hosts. Only the user can allow it, {in_view}\
         with --allow-host {first} or allowHosts in their config, after `ego-native stop`"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(rules: &[&str]) -> Guard {
        Guard::Hosts { allow: rules.iter().map(|&rule| rule.into()).collect() }
    }

    #[test]
    fn a_second_list_only_tightens() {
        let policy =
            Policy::new(combined(vec![hosts(&["*.shop.test"])], vec![hosts(&["a.shop.test", "evil.test"])]));
        assert_eq!(policy.listed_hosts().collect::<Vec<_>>(), ["a.shop.test"]);
        let blocked =
            ["http://a.shop.test/", "http://b.shop.test/", "http://evil.test:81/", "file:///a", "data:,"];
        assert_eq!(
            blocked.map(|url| policy.blocked_host(url).unwrap_or_default()),
            ["", "b.shop.test", "evil.test:81", "file:", ""]
        );
        policy.grant("evil.test:81".into());
        assert_eq!(policy.blocked_host("http://evil.test:81/"), None);
        assert_eq!(combined(vec![hosts(&["a"])], vec![hosts(&["a", "b"])]), [hosts(&["a"])]);
    }

    #[test]
    fn the_strictest_mode_counts_and_a_query_cannot_pose_as_a_path() {
        let search = AllowedWrite { glob: "**/search".into(), pattern: Pattern::new("^.*/search$", "") };
        let policy = Policy::new(vec![
            Guard::Writes { mode: Writes::Deny, allow: vec![search.clone()] },
            Guard::Writes { mode: Writes::Ask, allow: vec![search] },
        ]);
        assert_eq!(policy.writes_to("POST", "http://a/search?q=1"), Writes::Allow);
        assert_eq!(policy.writes_to("POST", "http://a/delete?next=/search"), Writes::Deny);
        assert_eq!(policy.writes_to("GET", "http://a/delete"), Writes::Allow);
    }
}
