//! Who has granted which permissions.
//!
//! The browser keeps one set for each context and origin. A grant replaces that set, and the end of a session that has
//! changed any resets them all. So only the hub's own session grants, and always the sum of what is held.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::json;

use super::cdp::Command;
use super::ids::{ClientId, ContextId};

const GEOLOCATION: &str = "geolocation";

/// The parameters of `Browser.grantPermissions`. Those of `resetPermissions` and `setPermission` name a context alike.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Grant {
    permissions: BTreeSet<String>,
    /// `None` is for every origin.
    origin: Option<String>,
    pub browser_context_id: Option<ContextId>,
}

#[derive(Default)]
struct Held {
    /// A client that has set a permission on its own session is here too, without names.
    by_clients: HashMap<ClientId, NamesByOrigin>,
    /// A tab emulates a place, which outlasts the script that has set it.
    has_place: bool,
}

type NamesByOrigin = BTreeMap<Option<String>, BTreeSet<String>>;

impl Held {
    /// What a page at `origin` may do.
    fn names_at(&self, origin: Option<&String>) -> BTreeSet<&str> {
        let grants = self.by_clients.values().flatten();
        let reaching = grants.filter(|(scope, _)| scope.is_none() || scope.as_ref() == origin);
        let names = reaching.flat_map(|(_, names)| names).map(String::as_str);
        names.chain(self.has_place.then_some(GEOLOCATION)).collect()
    }

    fn commands(&self, context: Option<&ContextId>) -> Vec<Command> {
        let scopes: BTreeSet<_> = self.by_clients.values().flat_map(BTreeMap::keys).collect();
        let place = json!({ "permission": { "name": GEOLOCATION }, "setting": "granted" });
        let place = self.has_place.then(|| Command::new("Browser.setPermission", place));
        let grants =
            scopes.into_iter().map(|origin| granting(&self.names_at(origin.as_ref()), origin.as_ref()));
        place.into_iter().chain(grants).map(|command| command.in_context(context)).collect()
    }
}

fn granting(names: &BTreeSet<&str>, origin: Option<&String>) -> Command {
    Command::new("Browser.grantPermissions", json!({ "permissions": names, "origin": origin }))
        .without_nulls()
}

/// By context. Each change returns the commands that bring the browser up to date.
#[derive(Default)]
pub struct Permissions(HashMap<Option<ContextId>, Held>);

impl Permissions {
    /// Has the browser check a grant, without taking another away. Only one that it accepts is to be added.
    pub fn trial(&self, Grant { permissions, origin, browser_context_id: context }: &Grant) -> Command {
        let mut names = self.0.get(context).map(|held| held.names_at(origin.as_ref())).unwrap_or_default();
        names.extend(permissions.iter().map(String::as_str));
        granting(&names, origin.as_ref()).in_context(context.as_ref())
    }

    pub fn add(&mut self, client: ClientId, grant: Grant) -> Vec<Command> {
        let held = self.0.entry(grant.browser_context_id.clone()).or_default();
        held.by_clients.entry(client).or_default().entry(grant.origin).or_default().extend(grant.permissions);
        held.commands(grant.browser_context_id.as_ref())
    }

    /// The browser will reset the context when this client leaves.
    pub fn note_override(&mut self, client: ClientId, context: Option<ContextId>) {
        self.0.entry(context).or_default().by_clients.entry(client).or_default();
    }

    pub fn allow_geolocation(&mut self, context: Option<&ContextId>) -> Vec<Command> {
        let held = self.0.entry(context.cloned()).or_default();
        held.has_place = true;
        held.commands(context)
    }

    /// Takes back one client's grants in a context.
    pub fn withdraw(&mut self, client: ClientId, context: Option<&ContextId>) -> Vec<Command> {
        let key = context.cloned();
        let mut held = self.0.remove(&key).unwrap_or_default();
        held.by_clients.remove(&client);
        let mut commands = vec![Command::bare("Browser.resetPermissions").in_context(context)];
        commands.extend(held.commands(context));
        if held.has_place || !held.by_clients.is_empty() {
            self.0.insert(key, held);
        }
        commands
    }

    pub fn forget_client(&mut self, client: ClientId) -> Vec<Command> {
        let touched = self.0.iter().filter(|(_, held)| held.by_clients.contains_key(&client));
        let contexts: Vec<_> = touched.map(|(context, _)| context.clone()).collect();
        contexts.iter().flat_map(|context| self.withdraw(client, context.as_ref())).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn grant(name: &str, origin: Option<&str>) -> Grant {
        Grant { permissions: [name.into()].into(), origin: origin.map(Into::into), browser_context_id: None }
    }

    fn params(commands: Vec<Command>) -> Value {
        commands.into_iter().map(|command| command.params).collect()
    }

    #[test]
    fn an_origin_also_gets_what_is_granted_to_all() {
        let mut permissions = Permissions::default();
        permissions.add(1, grant("midi", Some("https://a.test")));
        assert_eq!(
            params(permissions.add(2, grant("sensors", None))),
            json!([{ "permissions": ["sensors"] }, { "permissions": ["midi", "sensors"], "origin": "https://a.test" }])
        );
    }

    #[test]
    fn a_client_that_leaves_takes_only_its_own() {
        let mut permissions = Permissions::default();
        permissions.add(1, grant("midi", None));
        permissions.add(2, grant("sensors", None));
        assert_eq!(params(permissions.forget_client(2)), json!([{}, { "permissions": ["midi"] }]));
        assert_eq!(permissions.forget_client(3), []);
    }
}
