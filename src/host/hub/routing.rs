//! Takes each paused request to its route: a fixed answer, a script's handler, or on to its server.

use super::state::State;
use crate::host::ids::{ClientId, RequestId, TargetId};
use crate::host::network::interception::PausedRequest;
use crate::host::network::routes::{Changes, RequestAnswer, Route, RouteAnswer, Routes};
use crate::host::protocol::{Note, TabEvent};

/// Goes on after the handler that has passed the request on, if one has.
pub fn route(state: &mut State, request: PausedRequest) {
    if state.guards.is_view(request.url()) {
        return answer(state, &request, &RequestAnswer::UNCHANGED);
    }
    let routes =
        state.spaces.tab(&request.tab).map(|tab| tab.routes().clone()).filter(|routes| !routes.is_empty());
    let (Some(routes), Some(hub)) = (routes, state.hub.upgrade()) else {
        return answer(state, &request, &RequestAnswer::UNCHANGED);
    };
    // A script's pattern may be slow.
    hub.runtime.clone().spawn_blocking(move || {
        let found = routes.find(request.url(), request.handler);
        let state = &mut hub.lock();
        match found {
            Ok(Some((route, client))) => follow(state, request, &route, client),
            Ok(None) => answer(state, &request, &RequestAnswer::UNCHANGED),
            // A request that was to be mocked must not reach its server.
            Err(error) => {
                let note = Note::Notice { text: format!("a request was aborted, because {error}") };
                state
                    .sessions
                    .of_clients_on(&request.tab)
                    .for_each(|(client, ..)| state.clients.note(client, &note));
                answer(state, &request, &RequestAnswer::Abort { reason: "Failed".into() });
            }
        }
    });
}

fn follow(state: &mut State, mut request: PausedRequest, found: &Route, client: ClientId) {
    let handler = match &found.answer {
        // The server of a mock may not be there to allow the request.
        _ if request.is_preflight() => {
            return answer(state, &request, &RequestAnswer::to_preflight(&request.event));
        }
        RouteAnswer::Fixed(fixed) => return answer(state, &request, fixed),
        RouteAnswer::Handler(handler) => *handler,
    };
    request.handler = Some((client, handler));
    // A handler would read what a person sends.
    let is_persons = state.spaces.tab(&request.tab).is_some_and(|tab| !tab.is_agents());
    if is_persons || state.clients.kind(client).is_none() {
        return route(state, request);
    }
    let event =
        TabEvent::RequestPaused { handler, paused: request.event.clone(), changes: request.changes.clone() };
    state.clients.note(client, &Note::Tab { target: request.tab.clone(), event });
    state.interception.hold(request);
}

fn answer(state: &mut State, request: &PausedRequest, answer: &RequestAnswer) {
    let command = answer.command(&request.event, &request.changes);
    state.watch_changes(&command.params);
    // A launched browser pauses the request once more, for the guards alone.
    if matches!(answer, RequestAnswer::Continue(_)) && !state.browser.is_ours() {
        state.screen(Some(&request.session), Some(request.tab.clone()), &request.event, command);
    } else {
        state.wire.tell(Some(&request.session), [command]);
    }
}

/// Without an answer, the request goes on to the next route, with the `changes`.
pub fn resume(state: &mut State, id: &RequestId, given: Option<&RequestAnswer>, changes: Changes) {
    // The page may have gone meanwhile.
    let Some(mut request) = state.interception.release(id) else { return };
    request.changes = changes.over(&request.changes);
    match given {
        Some(given) => answer(state, &request, given),
        None => route(state, request),
    }
}

pub fn change_routes(state: &mut State, target: &TargetId, change: impl FnOnce(&mut Routes)) {
    let Some(routes) = state.spaces.tab_mut(target).map(crate::host::space::tab::Tab::routes_mut) else {
        return;
    };
    let was_empty = routes.is_empty();
    change(routes);
    if routes.is_empty() != was_empty {
        for session in state.sessions.own_in(target) {
            state.wire.tell(Some(&session), state.interception.commands(was_empty));
        }
    }
}

/// The requests that wait for them go on as if they had been passed on.
pub(super) fn drop_handlers_of(state: &mut State, client: ClientId) {
    for request in state.interception.release_those_of(client) {
        route(state, request);
    }
    let is_its_handler = |route: &Route, owner| owner == client && route.handler().is_some();
    for target in state.spaces.tabs().map(|tab| tab.target().clone()).collect::<Vec<_>>() {
        change_routes(state, &target, |routes| routes.remove(is_its_handler));
    }
}
