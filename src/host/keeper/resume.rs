//! Decides how a new keeper goes on from the work that the last one saved.

use std::mem::discriminant;

use super::AttachOptions;
use super::home::Home;
use super::store::{self, Found, SavedLaunch};
use crate::error::{Code, Result};
use crate::host::client::Link;
use crate::host::guard::policy::{Guard, combined, in_words};
use crate::host::process::LaunchOptions;
use crate::host::protocol::{Note, Peer};
use crate::transport::Remote;

/// `None` when there is no saved work to go on with.
pub fn with_saved_options(asked: &AttachOptions, home: &Home, link: &Link) -> Result<Option<AttachOptions>> {
    let tell = |text: String| link.inbox.note(&Note::Notice { text });
    let set_aside = |suffix: &str, problem: &str| {
        let (path, aside) = (home.saved.display(), store::set_aside(&home.saved, suffix)?);
        Ok(format!(
            "the last keeper's work in {path} is not used, because {problem}. It is now {}",
            aside.display()
        ))
    };
    let last = match store::read(&home.saved)? {
        Found::Nothing => return Ok(None),
        Found::Work(saved) => saved.launch,
        Found::Damaged(problem) => {
            let said: Result<String> = set_aside("damaged", &problem);
            tell(format!("{}. Starting without its spaces, options and guards", said?));
            return Ok(None);
        }
    };
    let (guards, lifted) = last.guards_with(&asked.launch.guards);
    if !lifted.is_empty() {
        tell(format!("this command's guards replace those of the last keeper: {}", in_words(&lifted)));
    }
    let mut options = if last.is_for_other_browser(&asked.launch) {
        let said = set_aside("other", "it belongs to another profile or browser")?;
        if !last.is_stopped {
            tell(format!("{said}, and comes back with that one"));
        }
        let is_asked = |saved: &SavedLaunch| saved.is_for(&asked.launch);
        store::bring_back(&home.saved, is_asked)?
            .map_or(Ok(asked.clone()), |saved| saved.launch.complete(asked))?
    } else {
        last.complete(asked)?
    };
    options.launch.guards = guards;
    Ok(Some(options))
}

impl SavedLaunch {
    pub fn of(options: &AttachOptions) -> Self {
        Self {
            options: options.public_launch(),
            remote: options.remote.clone().filter(Remote::is_public),
            needs_proxy_password: options.launch.proxy_credentials.is_some(),
            is_stopped: false,
        }
    }

    /// Those in force from now on, and those that end. After `stop`, a guard replaces the last of its kind.
    fn guards_with(&self, asked: &[Guard]) -> (Vec<Guard>, Vec<Guard>) {
        let is_replaced = |old: &Guard| {
            let mut of_its_kind =
                asked.iter().filter(|new| discriminant(*new) == discriminant(old)).peekable();
            self.is_stopped && of_its_kind.peek().is_some() && !of_its_kind.any(|new| new.implies(old))
        };
        let (lifted, kept) = self.options.guards.iter().cloned().partition(is_replaced);
        (combined(kept, asked.into()), lifted)
    }

    fn is_for(&self, asked: &LaunchOptions) -> bool {
        (&asked.profile, &asked.connection) == (&self.options.profile, &self.options.connection)
    }

    /// Work belongs to the profile or the browser that it was done in. Its logins must not get into another.
    pub fn is_for_other_browser(&self, asked: &LaunchOptions) -> bool {
        (self.is_stopped || asked.profile.is_some() || asked.connection.is_some()) && !self.is_for(asked)
    }

    /// Options that the command left out are as they were. A secret that is needed again is an error.
    pub fn complete(self, asked: &AttachOptions) -> Result<AttachOptions> {
        let Self { options: saved, remote, needs_proxy_password, .. } = self;
        let name = &asked.name;
        let ask_for = |what: String| {
            Code::BrowserUnavailable.error(format!(
                "the keeper {name:?} has ended, and {what}. Or drop its tabs and options with `ego-native stop --keeper {name}`"
            ))
        };
        let given = asked.launch.clone();
        let remote = asked.remote.clone().or(remote);
        if saved.connection.is_some() && remote.is_none() {
            return Err(ask_for(
                "its connection's token was not saved. Give --connect and any --header again".into(),
            ));
        }
        let proxy = given.proxy.or(saved.proxy.clone());
        if let Some(proxy) = proxy
            .as_ref()
            .filter(|_| needs_proxy_password && proxy == saved.proxy && given.proxy_credentials.is_none())
        {
            return Err(ask_for(format!(
                "the password of its proxy {proxy} was not saved. Give --proxy with it again"
            )));
        }
        let launch = LaunchOptions {
            executable: given.executable.or(saved.executable),
            headless: given.headless.or(saved.headless),
            profile: given.profile.or(saved.profile),
            args: given.args.or(saved.args),
            proxy,
            ignore_https_errors: given.ignore_https_errors.or(saved.ignore_https_errors),
            history: given.history.or(saved.history),
            connection: given.connection.or(saved.connection),
            ..given
        };
        Ok(AttachOptions { launch, remote, ..asked.clone() })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn options(launch: &Value, remote: &Value) -> AttachOptions {
        let all = json!({ "folders": { "state": "/", "sockets": "/" }, "name": "k", "launch": launch, "remote": remote, "timeoutMs": 1, "idleMs": 1, "command": [] });
        serde_json::from_value(all).unwrap()
    }

    #[test]
    fn what_is_left_out_is_as_it_was_and_what_is_given_wins() {
        let saved =
            SavedLaunch::of(&options(&json!({ "profile": "/p", "proxy": "http://a:1" }), &Value::Null));
        let launch =
            saved.clone().complete(&options(&json!({ "proxy": "http://b:1" }), &Value::Null)).unwrap().launch;
        assert_eq!((launch.profile, launch.proxy), (Some("/p".into()), Some("http://b:1".into())));
        assert!(saved.is_for_other_browser(&options(&json!({ "profile": "/q" }), &Value::Null).launch));
    }

    #[test]
    fn a_secret_is_not_saved_and_is_asked_for() {
        let with_password =
            json!({ "proxy": "http://a:1", "proxyCredentials": { "username": "u", "password": "s3cret" } });
        let connected = json!({ "connection": "1" });
        for first in [
            options(&with_password, &Value::Null),
            options(&connected, &json!({ "endpoint": "wss://pool.test/?token=s3cret", "headers": [] })),
            options(&connected, &json!({ "endpoint": "wss://pool.test/s3cret", "headers": [] })),
            options(&connected, &json!({ "endpoint": "wss://s3cret.pool.test/", "headers": [] })),
            options(
                &connected,
                &json!({ "endpoint": "http://127.0.0.1:1/", "headers": [["key", "s3cret"]] }),
            ),
        ] {
            let saved = SavedLaunch::of(&first);
            assert!(!json!(saved).to_string().contains("s3cret"));
            assert!(
                saved.clone().complete(&options(&json!({}), &Value::Null)).is_err()
                    && saved.complete(&first).is_ok()
            );
        }
    }
}
