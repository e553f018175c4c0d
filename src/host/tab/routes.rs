//! Which of a tab's requests are answered by us, and how.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::host::ids::ClientId;
use crate::pattern::Pattern;

#[derive(Debug, Deserialize)]
pub struct Route {
    pub pattern: Pattern,
    pub answer: Answer,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Answer {
    /// A command of the `Fetch` domain, less the request's id.
    Fixed { method: String, params: Value },
    /// A function in the script that set the route, by the script's number for it.
    Handler { handler: u64 },
}

#[derive(Clone, Default)]
pub struct Routes(Vec<(Arc<Route>, ClientId)>);

impl Routes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, route: Route, client: ClientId) {
        // Setting the same mock in every round must not pile up.
        if matches!(route.answer, Answer::Fixed { .. }) {
            self.0.retain(|(old, _)| old.pattern != route.pattern || old.handler().is_some());
        }
        self.0.push((Arc::new(route), client));
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(&Route, ClientId) -> bool) {
        self.0.retain(|(route, client)| !is_unwanted(route, *client));
    }

    /// The latest route for `url` that is older than the handler `after`, which has passed the request on.
    pub fn find(&self, url: &str, after: Option<(ClientId, u64)>) -> Option<(Arc<Route>, ClientId)> {
        let is_it = |(route, client): &(Arc<Route>, ClientId)| {
            route.handler().map(|handler| (*client, handler)) == after
        };
        let end = after.and_then(|_| self.0.iter().position(is_it)).unwrap_or(self.0.len());
        self.0[..end].iter().rev().find(|(route, _)| route.pattern.matches(url)).cloned()
    }
}

impl Route {
    pub fn handler(&self) -> Option<u64> {
        match self.answer {
            Answer::Handler { handler } => Some(handler),
            Answer::Fixed { .. } => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_latest_route_answers_and_may_pass_on_to_an_older_one() {
        let mut routes = Routes::default();
        for (source, handler) in [("api", 1), ("other", 2), ("api/a", 3)] {
            let route = json!({ "pattern": { "source": source, "flags": "" }, "answer": { "kind": "handler", "handler": handler } });
            routes.add(serde_json::from_value(route).unwrap(), 7);
        }
        let handler = |after| routes.find("http://x/api/a", after).and_then(|(route, _)| route.handler());
        assert_eq!([handler(None), handler(Some((7, 3))), handler(Some((7, 1)))], [Some(3), Some(1), None]);
    }
}
