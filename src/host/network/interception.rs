//! The requests that Chromium has paused for us: for a script's route handler, or for a proxy's credentials.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::routes::{Changes, HandlerId};
use crate::host::cdp::Command;
use crate::host::ids::{ClientId, RequestId, SessionId, TargetId};
use crate::host::proxy::Credentials;

const MOST_AUTHENTICATED: usize = 1000;

pub struct PausedRequest {
    pub session: SessionId,
    pub tab: TargetId,
    /// The parameters of `Fetch.requestPaused`.
    pub event: Value,
    /// The handler that was asked last.
    pub handler: Option<HandlerId>,
    /// What handlers have changed before they passed it on.
    pub changes: Changes,
}

impl PausedRequest {
    pub fn new(session: SessionId, tab: TargetId, event: Value) -> Self {
        Self { session, tab, event, handler: None, changes: Changes::default() }
    }

    pub fn url(&self) -> &str {
        self.changes.url.as_deref().or(self.event["request"]["url"].as_str()).unwrap_or("")
    }

    /// The browser's question whether a request to another origin may be made.
    pub fn is_preflight(&self) -> bool {
        let request = &self.event["request"];
        request["method"] == "OPTIONS" && request["headers"].get("Access-Control-Request-Method").is_some()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthRequired {
    request_id: RequestId,
    auth_challenge: Challenge,
}

#[derive(Deserialize)]
struct Challenge {
    source: Option<String>,
}

pub struct Interception {
    proxy_credentials: Option<Credentials>,
    /// For the guards, in a browser that we did not launch.
    pauses_all: bool,
    held: HashMap<RequestId, PausedRequest>,
    /// Requests for which the proxy has been given its credentials.
    authenticated: HashSet<RequestId>,
}

impl Interception {
    pub fn new(proxy_credentials: Option<Credentials>) -> Self {
        Self { proxy_credentials, pauses_all: false, held: HashMap::new(), authenticated: HashSet::new() }
    }

    pub fn is_needed(&self, has_routes: bool) -> bool {
        has_routes || self.pauses_all || self.proxy_credentials.is_some()
    }

    pub fn pause_all(&mut self) {
        self.pauses_all = true;
    }

    /// For each of a tab's sessions.
    pub fn commands(&self, has_routes: bool) -> Vec<Command> {
        // What the cache has would never reach a route.
        let cache = Command::new("Network.setCacheDisabled", json!({ "cacheDisabled": has_routes }));
        if !self.is_needed(has_routes) {
            return vec![Command::bare("Fetch.disable"), cache];
        }
        let enable =
            Command::new("Fetch.enable", json!({ "handleAuthRequests": self.proxy_credentials.is_some() }));
        vec![enable, cache]
    }

    /// Until its handler answers.
    pub fn hold(&mut self, request: PausedRequest) {
        if let Ok(id) = RequestId::deserialize(&request.event["requestId"]) {
            self.held.insert(id, request);
        }
    }

    pub fn release(&mut self, id: &RequestId) -> Option<PausedRequest> {
        self.held.remove(id)
    }

    pub fn release_those_of(&mut self, client: ClientId) -> Vec<PausedRequest> {
        let waits_for_it =
            |request: &PausedRequest| request.handler.is_some_and(|(owner, _)| owner == client);
        self.held.extract_if(|_, request| waits_for_it(request)).map(|(_, request)| request).collect()
    }

    pub fn forget_session(&mut self, session: &SessionId) {
        self.held.retain(|_, request| request.session != *session);
    }

    /// Only the proxy is given the credentials, and only once: a second challenge says that they are wrong.
    pub fn authenticate(&mut self, asked: &AuthRequired) -> Command {
        if self.authenticated.len() > MOST_AUTHENTICATED {
            self.authenticated.clear();
        }
        let is_proxy = asked.auth_challenge.source.as_deref() == Some("Proxy");
        let response = match &self.proxy_credentials {
            Some(given) if is_proxy && self.authenticated.insert(asked.request_id.clone()) => {
                json!({ "response": "ProvideCredentials", "username": given.username, "password": given.password })
            }
            _ => json!({ "response": if is_proxy { "CancelAuth" } else { "Default" } }),
        };
        answer_challenge(asked, &response)
    }
}

pub fn answer_challenge(asked: &AuthRequired, response: &Value) -> Command {
    Command::new(
        "Fetch.continueWithAuth",
        json!({ "requestId": asked.request_id, "authChallengeResponse": response }),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_proxy_gets_the_password_and_only_once() {
        let mut interception =
            Interception::new(Some(Credentials { username: "u".into(), password: "p".into() }));
        let responses = ["Server", "Proxy", "Proxy"].map(|source| {
            let asked = AuthRequired {
                request_id: "R".into(),
                auth_challenge: Challenge { source: Some(source.into()) },
            };
            interception.authenticate(&asked).params["authChallengeResponse"]["response"].clone()
        });
        assert_eq!(responses, ["Default", "ProvideCredentials", "CancelAuth"]);
    }

    #[test]
    fn a_client_that_leaves_releases_only_its_own_requests() {
        let mut interception = Interception::new(None);
        for (id, client) in [("a", 1), ("b", 2)] {
            let event = json!({ "requestId": id });
            interception.hold(PausedRequest {
                changes: Changes::default(),
                session: "S".into(),
                tab: "T".into(),
                event,
                handler: Some((client, 0)),
            });
        }
        assert_eq!(interception.release_those_of(1).len(), 1);
        assert!(interception.release(&"a".into()).is_none() && interception.release(&"b".into()).is_some());
    }
}
