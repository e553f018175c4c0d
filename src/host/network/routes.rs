//! Which of a tab's requests are answered by us, and how.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host::cdp::Command;
use crate::host::ids::ClientId;
use crate::host::protocol::records;
use crate::pattern::Pattern;

records! {
    pub struct Route {
        pub pattern: Pattern,
        pub answer: RouteAnswer,
    }

    pub enum RouteAnswer {
        Fixed(RequestAnswer),
        /// A function in the script that set the route, by the script's number for it.
        Handler(u64),
    }

    pub struct Header {
        name: String,
        value: String,
    }

    /// Bodies are in base64.
    pub enum RequestAnswer {
        Fulfill { status: u16, phrase: String, headers: Vec<Header>, body: String },
        Abort { reason: String },
        Continue(Changes),
    }

    #[derive(Default)]
    pub struct Changes {
        pub url: Option<String>,
        pub method: Option<String>,
        pub headers: Option<Vec<Header>>,
        pub body: Option<String>,
    }
}

/// A handler, by its client and its number there.
pub type HandlerId = (ClientId, u64);

#[derive(Clone, Default)]
pub struct Routes(Vec<(Arc<Route>, ClientId)>);

impl Routes {
    pub fn from_fixed(routes: &[Arc<Route>]) -> Self {
        Self(routes.iter().map(|route| (route.clone(), 0)).collect())
    }

    /// Those that need no script.
    pub fn fixed(&self) -> Vec<Arc<Route>> {
        self.0.iter().map(|(route, _)| route).filter(|route| route.handler().is_none()).cloned().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, route: Route, client: ClientId) {
        // Setting the same mock in every round must not pile up.
        if route.handler().is_none() {
            self.0.retain(|(old, _)| old.pattern != route.pattern || old.handler().is_some());
        }
        self.0.push((Arc::new(route), client));
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(&Route, ClientId) -> bool) {
        self.0.retain(|(route, client)| !is_unwanted(route, *client));
    }

    /// The latest route for `url` that is older than the handler `after`, which has passed the request on.
    pub fn find(
        &self,
        url: &str,
        after: Option<HandlerId>,
    ) -> crate::error::Result<Option<(Arc<Route>, ClientId)>> {
        let is_it = |(route, client): &(Arc<Route>, ClientId)| {
            route.handler().map(|handler| (*client, handler)) == after
        };
        let end = after.and_then(|_| self.0.iter().position(is_it)).unwrap_or(self.0.len());
        for entry in self.0[..end].iter().rev() {
            if entry.0.pattern.matches(url)? {
                return Ok(Some(entry.clone()));
            }
        }
        Ok(None)
    }
}

impl Route {
    /// Answers every request with an empty page.
    pub fn blank() -> Self {
        let headers = vec![Header { name: "content-type".into(), value: "text/html".into() }];
        let answer =
            RequestAnswer::Fulfill { status: 200, phrase: "OK".into(), headers, body: String::new() };
        Self { pattern: Pattern::new("^", ""), answer: RouteAnswer::Fixed(answer) }
    }

    pub fn handler(&self) -> Option<u64> {
        match self.answer {
            RouteAnswer::Handler(handler) => Some(handler),
            RouteAnswer::Fixed(_) => None,
        }
    }
}

impl Changes {
    #[must_use]
    pub fn over(self, earlier: &Self) -> Self {
        Self {
            url: self.url.or_else(|| earlier.url.clone()),
            method: self.method.or_else(|| earlier.method.clone()),
            headers: self.headers.or_else(|| earlier.headers.clone()),
            body: self.body.or_else(|| earlier.body.clone()),
        }
    }
}

impl RequestAnswer {
    pub const UNCHANGED: Self =
        Self::Continue(Changes { url: None, method: None, headers: None, body: None });

    /// Allows whatever the preflight in `paused` asks for.
    pub fn to_preflight(paused: &Value) -> Self {
        let allow = |what: &str, asked: &str| Header {
            name: format!("access-control-allow-{what}"),
            value: paused["request"]["headers"][asked].as_str().unwrap_or("").into(),
        };
        let headers = vec![
            allow("methods", "Access-Control-Request-Method"),
            allow("headers", "Access-Control-Request-Headers"),
            // The answer must not outlast the route.
            Header { name: "access-control-max-age".into(), value: "0".into() },
        ];
        Self::Fulfill { status: 204, phrase: "No Content".into(), headers, body: String::new() }
    }

    /// `paused` is the event that holds the request.
    pub fn command(&self, paused: &Value, earlier: &Changes) -> Command {
        let (method, mut params) = match self {
            Self::Fulfill { status, phrase, headers, body } => {
                let headers =
                    allowing_origin(headers.clone(), paused["request"]["headers"]["Origin"].as_str());
                let params = json!({ "responseCode": status, "responsePhrase": phrase, "responseHeaders": headers, "body": body });
                ("Fetch.fulfillRequest", params)
            }
            Self::Abort { reason } => ("Fetch.failRequest", json!({ "errorReason": reason })),
            Self::Continue(changes) => {
                let Changes { url, method, headers, body } = changes.clone().over(earlier);
                (
                    "Fetch.continueRequest",
                    json!({ "url": url, "method": method, "headers": headers, "postData": body }),
                )
            }
        };
        params["requestId"] = paused["requestId"].clone();
        Command::new(method, params).without_nulls()
    }
}

/// A mock of another origin's API would otherwise fail the page's CORS check.
fn allowing_origin(mut headers: Vec<Header>, origin: Option<&str>) -> Vec<Header> {
    const ALLOW: &str = "access-control-allow-origin";
    if let Some(origin) =
        origin.filter(|_| !headers.iter().any(|header| header.name.eq_ignore_ascii_case(ALLOW)))
    {
        headers.push(Header { name: ALLOW.into(), value: origin.into() });
        headers.push(Header { name: "access-control-allow-credentials".into(), value: "true".into() });
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_route_answers_and_may_pass_on_to_an_older_one() {
        let mut routes = Routes::default();
        for (source, handler) in [("api", 1), ("other", 2), ("api/a", 3)] {
            routes.add(Route { pattern: Pattern::new(source, ""), answer: RouteAnswer::Handler(handler) }, 7);
        }
        let handler =
            |after| routes.find("http://x/api/a", after).unwrap().and_then(|(route, _)| route.handler());
        assert_eq!([handler(None), handler(Some((7, 3))), handler(Some((7, 1)))], [Some(3), Some(1), None]);
    }
}
