//! Answers the requests that Chromium pauses for us: by a route, by a script, or with a proxy's credentials.

use serde::Deserialize;
use serde_json::{Value, json};

use super::State;
use crate::error::{Code, Result};
use crate::host::ids::{ClientId, RequestId, SessionId, TargetId};
use crate::host::protocol::{Note, TabEvent};
use crate::host::tab::Tab;
use crate::host::tab::routes::{Answer, Route, Routes};

const MOST_AUTHENTICATED: usize = 1000;

pub struct Paused {
    pub session: SessionId,
    tab: TargetId,
    event: Value,
    /// The client that has been asked, and its handler.
    handler: (ClientId, u64),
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

impl State {
    pub(super) fn intercepts(&self, tab: &Tab) -> bool {
        !tab.routes.is_empty() || self.options.proxy_credentials.is_some()
    }

    pub(super) fn set_interception(&mut self, session: &SessionId, intercepts: bool) {
        if intercepts {
            let authenticates = self.options.proxy_credentials.is_some();
            self.tell(Some(session), "Fetch.enable", &json!({ "handleAuthRequests": authenticates }));
            // What the cache has would never reach a route.
            self.enable_network(session);
        } else {
            self.tell(Some(session), "Fetch.disable", &json!({}));
        }
        let has_routes = self
            .sessions
            .get(session)
            .and_then(|own| self.spaces.tab(&own.tab))
            .is_some_and(|tab| !tab.routes.is_empty());
        self.tell(Some(session), "Network.setCacheDisabled", &json!({ "cacheDisabled": has_routes }));
    }

    pub(super) fn change_routes(&mut self, target: &TargetId, change: impl FnOnce(&mut Routes)) {
        let Some(tab) = self.spaces.tab_mut(target) else { return };
        let was_empty = tab.routes.is_empty();
        change(&mut tab.routes);
        let Some(tab) = self.spaces.tab(target).filter(|tab| tab.routes.is_empty() != was_empty) else {
            return;
        };
        let intercepts = self.intercepts(tab);
        for session in self.own_sessions(target) {
            self.set_interception(&session, intercepts);
        }
    }

    /// `after` is the handler that has passed the request on.
    pub(super) fn route_request(
        &mut self,
        session: &SessionId,
        tab: &TargetId,
        event: Value,
        after: Option<(ClientId, u64)>,
    ) {
        let (Ok(id), Some(url)) =
            (RequestId::deserialize(&event["requestId"]), event["request"]["url"].as_str())
        else {
            return;
        };
        let Some((route, client)) = self.spaces.tab(tab).and_then(|tab| tab.routes.find(url, after)) else {
            return self.tell(Some(session), "Fetch.continueRequest", &json!({ "requestId": id }));
        };
        match (&route.answer, self.clients.get(&client)) {
            (Answer::Fixed { method, params }, _) => {
                self.answer_request(session, &event, method, params.clone());
            }
            (&Answer::Handler { handler }, Some(script)) => {
                let asked = TabEvent::RequestPaused { handler, paused: event.clone() };
                script.peer.note(&Note::Tab { target: tab.clone(), event: asked });
                self.paused.insert(
                    id,
                    Paused { session: session.clone(), tab: tab.clone(), event, handler: (client, handler) },
                );
            }
            (&Answer::Handler { handler }, None) => {
                self.route_request(session, tab, event, Some((client, handler)));
            }
        }
    }

    fn answer_request(&mut self, session: &SessionId, event: &Value, method: &str, mut params: Value) {
        let Some(members) = params.as_object_mut() else { return };
        members.insert("requestId".into(), event["requestId"].clone());
        if let Some(Value::Array(headers)) = members.get_mut("responseHeaders") {
            allow_origin(headers, &event["request"]["headers"]["Origin"]);
        }
        self.tell(Some(session), method, &params);
    }

    /// Without an `answer`, the request goes on to the next route.
    pub(super) fn resume_request(&mut self, id: &RequestId, answer: Option<(String, Value)>) -> Result<()> {
        if answer.as_ref().is_some_and(|(method, _)| !method.starts_with("Fetch.")) {
            return Err(
                Code::InvalidArgument.error("a request is answered with a command of the Fetch domain")
            );
        }
        // The page may have gone meanwhile.
        let Some(Paused { session, tab, event, handler }) = self.paused.remove(id) else { return Ok(()) };
        match answer {
            Some((method, params)) => self.answer_request(&session, &event, &method, params),
            None => self.route_request(&session, &tab, event, Some(handler)),
        }
        Ok(())
    }

    pub(super) fn drop_route_handlers(&mut self, client: ClientId) {
        let waiting: Vec<_> = self
            .paused
            .iter()
            .filter(|(_, paused)| paused.handler.0 == client)
            .map(|(id, _)| id.clone())
            .collect();
        for id in waiting {
            _ = self.resume_request(&id, None);
        }
        let is_its_handler = |route: &Route, owner| owner == client && route.handler().is_some();
        for target in self.spaces.tabs.iter().map(|tab| tab.target.clone()).collect::<Vec<_>>() {
            self.change_routes(&target, |routes| routes.remove(is_its_handler));
        }
    }

    /// Only the proxy is given the credentials, and only once: a second challenge says that they are wrong.
    pub(super) fn authenticate(&mut self, session: &SessionId, asked: &AuthRequired) {
        if self.authenticated.len() > MOST_AUTHENTICATED {
            self.authenticated.clear();
        }
        let is_proxy = asked.auth_challenge.source.as_deref() == Some("Proxy");
        let response = match &self.options.proxy_credentials {
            Some(given) if is_proxy && self.authenticated.insert(asked.request_id.clone()) => {
                json!({ "response": "ProvideCredentials", "username": given.username, "password": given.password })
            }
            _ => json!({ "response": if is_proxy { "CancelAuth" } else { "Default" } }),
        };
        let params = json!({ "requestId": asked.request_id, "authChallengeResponse": response });
        self.tell(Some(session), "Fetch.continueWithAuth", &params);
    }
}

/// A mock of another origin's API would otherwise fail the page's CORS check.
fn allow_origin(headers: &mut Vec<Value>, origin: &Value) {
    const ALLOW: &str = "access-control-allow-origin";
    let is_set = headers
        .iter()
        .any(|header| header["name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case(ALLOW)));
    if origin.is_string() && !is_set {
        headers.push(json!({ "name": ALLOW, "value": origin }));
        headers.push(json!({ "name": "access-control-allow-credentials", "value": "true" }));
    }
}
