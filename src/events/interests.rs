//! Who wants which events.

use std::sync::Arc;

use parking_lot::Mutex;

use super::envelope::Span;

/// Selects events by method and session. `None` selects any.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub methods: Option<Vec<String>>,
    pub session: Option<String>,
}

/// The two members of an event that filters look at.
#[derive(Debug, Clone, Copy, Default)]
pub struct Address {
    pub method: Span,
    pub session: Span,
}

impl Filter {
    pub fn matches(&self, message: &[u8], address: Address) -> bool {
        self.matches_method(address.method.string(message).as_deref())
            && self.matches_session(message, address)
    }

    fn matches_method(&self, method: Option<&[u8]>) -> bool {
        let Some(patterns) = &self.methods else { return true };
        let Some(method) = method else { return false };
        patterns.iter().any(|pattern| match pattern.as_bytes() {
            [domain @ .., b'*'] if domain.ends_with(b".") => method.starts_with(domain),
            exact => method == exact,
        })
    }

    fn matches_session(&self, message: &[u8], address: Address) -> bool {
        let is_it = |wanted: &String| address.session.string(message).as_deref() == Some(wanted.as_bytes());
        self.session.as_ref().is_none_or(is_it)
    }
}

/// Filters by id, oldest first. Clones share them, so a reader thread can tell what is urgent.
#[derive(Clone, Default)]
pub struct Interests(Arc<Mutex<Vec<(u32, Filter)>>>);

impl Interests {
    pub fn add(&self, id: u32, filter: Filter) {
        self.0.lock().push((id, filter));
    }

    pub fn remove(&self, id: u32) {
        self.0.lock().retain(|(other, _)| *other != id);
    }

    /// Allocates only when somebody is interested.
    pub fn matching(&self, message: &[u8], address: Address) -> Vec<u32> {
        let method = address.method.string(message);
        let wants = |filter: &Filter| {
            filter.matches_method(method.as_deref()) && filter.matches_session(message, address)
        };
        self.0.lock().iter().filter(|(_, filter)| wants(filter)).map(|(id, _)| *id).collect()
    }
}
