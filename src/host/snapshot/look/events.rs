//! The first lines of a look: what has happened since the last one.

use std::fmt::Write;
use std::time::Duration;

use serde_json::{Value, json};

use super::super::quoting::{escape, plain_url, quote};
use crate::host::cdp::{self, Command};
use crate::host::guard::policy::blocked_hosts_text;
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::network::activity::{Outcome, Request};
use crate::host::space::Spaces;
use crate::host::space::happenings::Happening;

const MOST_REQUESTS: usize = 8;
const LONGEST_ADDRESS: usize = 100;
/// An address that is cut cannot be opened again, so less of its query will do.
const START_OF_A_QUERY: usize = 60;
const LONGEST_REASON: usize = 200;
const LARGEST_BODY: usize = 200_000;
const BODY_TIMEOUT: Duration = Duration::from_millis(500);

/// Without the origin, if that is the one of `page`.
pub fn short_url(url: &str, page: &str) -> String {
    let origin_of =
        |url: &str| url.match_indices('/').nth(2).filter(|_| url.starts_with("http")).map(|(at, _)| at);
    let rest = origin_of(url)
        .filter(|&at| origin_of(page) == Some(at) && page.starts_with(&url[..at]))
        .map_or(url, |at| &url[at..]);
    let length =
        if rest.len() > LONGEST_ADDRESS && rest.contains('?') { START_OF_A_QUERY } else { LONGEST_ADDRESS };
    let shown: String =
        rest.chars().take(length.max(rest.find('?').unwrap_or(0).min(LONGEST_ADDRESS))).collect();
    plain_url(&shown) + if shown.len() < rest.len() { "…" } else { "" }
}

/// A query may hold a token, and seldom tells more.
pub fn describe_request(method: &str, url: &str, page: &str) -> String {
    format!("{} {}", escape(method), short_url(url.split(['?', '#']).next().unwrap_or(url), page))
}

pub fn describe_outcome(request: &Request, page: &str) -> String {
    let call = describe_request(&request.method, &request.url, page);
    match &request.outcome {
        Outcome::Status(status) => format!("{call} {status}"),
        Outcome::Failed(error) if error.is_empty() => format!("{call} failed"),
        Outcome::Failed(error) => format!("{call} failed: {}", escape(error)),
        Outcome::Cancelled | Outcome::Open => format!("{call} cancelled before its answer"),
    }
}

/// Each thing is told once.
pub async fn take(hub: &Hub, target: &TargetId) -> Vec<String> {
    let Some((requests, background, happenings, page)) = take_from_tab(&mut hub.spaces(), target) else {
        return Vec::new();
    };
    let mut lines: Vec<(String, usize)> = Vec::new();
    let mut successes: Vec<String> = Vec::new();
    let policy = hub.guards().policy.clone();
    // A guard has a line of its own for what it has stopped.
    let is_stopped = |request: &&Request| {
        let has_failed = matches!(request.outcome, Outcome::Failed(_) | Outcome::Cancelled);
        let write = describe_request(&request.method, &request.url, "");
        let is_told = |one: &Happening| one.blocked_write().is_some_and(|(blocked, _)| blocked == write);
        has_failed && (policy.blocked_host(&request.url).is_some() || happenings.iter().any(is_told))
    };
    for request in requests.iter().filter(|request| !is_stopped(request)) {
        let mut line = describe_outcome(request, &page);
        if lines.len() < MOST_REQUESTS
            && let Some(reason) = reason_for(hub, request).await
        {
            _ = write!(line, " {}", quote(&reason));
        }
        successes.extend(matches!(request.outcome, Outcome::Status(200..400)).then(|| line.clone()));
        match lines.iter_mut().find(|(earlier, _)| *earlier == line) {
            Some((_, count)) => *count += 1,
            None => lines.push((line, 1)),
        }
    }
    // Where not all can be told, failures come first.
    if lines.len() > MOST_REQUESTS {
        lines.sort_by_key(|(line, _)| successes.contains(line));
    }
    let mut lines = within_limit(lines);
    if let Some(first) = background.first() {
        let more =
            if background.len() > 1 { format!(" and {} more", background.len() - 1) } else { String::new() };
        lines.push(format!("background: {first}{more}"));
    }
    if happenings.iter().any(|happening| matches!(happening, Happening::Popup(_))) {
        _ = crate::host::calls::refresh_tabs(hub).await;
    }
    let hosts = happenings
        .iter()
        .filter_map(|one| if let Happening::Blocked(host) = one { Some(&**host) } else { None });
    lines.extend(
        Some(hosts.collect::<Vec<_>>())
            .filter(|hosts| !hosts.is_empty())
            .map(|hosts| blocked_hosts_text(&hosts)),
    );
    let spaces = &hub.spaces();
    for (at, happening) in happenings.iter().enumerate() {
        // A guard's reason is long, and the same for each write that it stops.
        let is_given_later = |reason| {
            happenings[at + 1..].iter().filter_map(Happening::blocked_write).any(|one| one.1 == reason)
        };
        lines.extend(match happening.blocked_write() {
            Some((write, reason)) if is_given_later(reason) => Some(format!("blocked {write}")),
            _ => describe_happening(happening, spaces),
        });
    }
    lines
}

fn within_limit(lines: Vec<(String, usize)>) -> Vec<String> {
    let left_out = lines.len().saturating_sub(MOST_REQUESTS);
    let counted = lines
        .into_iter()
        .take(MOST_REQUESTS)
        .map(|(line, count)| if count > 1 { format!("{line} ×{count}") } else { line });
    counted.chain((left_out > 0).then(|| format!("[{left_out} more requests]"))).collect()
}

type Taken = (Vec<Request>, Vec<String>, Vec<Happening>, String);

fn take_from_tab(spaces: &mut Spaces, target: &TargetId) -> Option<Taken> {
    let tab = spaces.tab_mut(target)?;
    let page = tab.status().url().to_owned();
    let has_acted = tab.happenings().has_acted();
    let has_failed = |request: &Request| {
        !request.is_tracker() && !matches!(request.outcome, Outcome::Status(..400) | Outcome::Cancelled)
    };
    let mut told = Vec::new();
    let mut background = Vec::new();
    // These only ask what a server can do.
    let is_probe = |request: &Request| matches!(&*request.method, "HEAD" | "OPTIONS") && !has_acted;
    for request in tab.activity_mut().take_unreported().into_iter().filter(|request| !is_probe(request)) {
        let call = describe_request(&request.method, &request.url, &page);
        let is_form = request.kind == "Document";
        // A font or a picture that each page of a site lacks is told once.
        let is_asset = matches!(&*request.kind, "Stylesheet" | "Font" | "Image" | "Script");
        if is_form
            || request.is_caused && !is_asset && (has_acted || has_failed(&request) || request.is_stalled)
        {
            told.push(request);
        } else if has_failed(&request) {
            told.extend(tab.happenings_mut().count_once(&format!("failed {call}")).then_some(request));
        } else if tab.happenings_mut().count_once(&call) {
            background.push(call);
        }
    }
    let mut happenings = tab.happenings_mut().take();
    // An error that comes again and again by itself is told once.
    happenings.retain(|happening| !matches!(happening, Happening::Error(text) if !tab.happenings_mut().count_once(text) && !has_acted));
    let is_on_error_page = tab.exposure().refusal.is_some();
    happenings.retain(|happening| match happening {
        Happening::Blocked(host) => {
            tab.happenings_mut().count_once(&format!("{host} {page}"))
                || is_on_error_page
                || told.iter().any(|request| request.url.contains(host))
        }
        _ => true,
    });
    Some((told, background, happenings, page))
}

pub fn describe_happening(happening: &Happening, spaces: &Spaces) -> Option<String> {
    Some(match happening {
        Happening::Error(text) => format!("uncaught {}", quote(text)),
        Happening::Logged(text) => format!("logged {}", quote(text)),
        Happening::Dialog { kind, message, was_accepted } => {
            format!(
                "{} {} was {}",
                escape(kind),
                quote(message),
                if *was_accepted { "accepted" } else { "dismissed" }
            )
        }
        Happening::Popup(target) => {
            let popup = spaces.tab(target)?;
            let name = popup
                .label()
                .map_or_else(|| format!("targetId={}", &**target), |label| format!("page {label}"));
            format!("popup {} {} [{name}]", quote(popup.status().title()), plain_url(popup.status().url()))
        }
        Happening::PopupClosed(writes) => {
            let mut lines = within_limit(writes.iter().map(|write| (write.clone(), 1)).collect());
            lines.push("[the popup has closed]".into());
            lines.join("\n")
        }
        Happening::Download { path: Some(Ok(path)), .. } => {
            format!("download {}", quote(&path.to_string_lossy()))
        }
        Happening::Download { name, path: Some(Err(())) } => format!("download {} failed", quote(name)),
        Happening::Guarded(ruling) | Happening::Decided(ruling) => ruling.to_string(),
        Happening::Download { path: None, .. } | Happening::Blocked(_) => return None,
    })
}

/// A document's own body is what the look shows next.
async fn reason_for(hub: &Hub, request: &Request) -> Option<String> {
    let Outcome::Status(status) = request.outcome else { return None };
    if request.kind == "Document" || status < 400 && !request.is_json {
        return None;
    }
    let command = Command::new("Network.getResponseBody", json!({ "requestId": request.id }));
    let answer = hub
        .ask_within(BODY_TIMEOUT, Some(&request.session), &command)
        .await
        .ok()
        .filter(|answer| answer.len() < LARGEST_BODY)?;
    let answer: Value = cdp::read(&answer)?;
    let reason =
        reason_in(answer["body"].as_str().filter(|_| answer["base64Encoded"] == false)?, status >= 400)?;
    let words = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(words.chars().take(LONGEST_REASON).collect()).filter(|reason: &String| !reason.is_empty())
}

/// Some servers answer a failure with status 200, and say so in the body.
fn reason_in(body: &str, has_failed: bool) -> Option<String> {
    let Ok(data) = serde_json::from_str::<Value>(body) else {
        return has_failed.then(|| without_markup(body));
    };
    let is_set = |value: &Value| {
        !matches!(value, Value::Null | Value::Bool(false))
            && ![json!(0), json!(""), json!([]), json!({})].contains(value)
    };
    let says_so = ["ok", "success"].iter().any(|key| data[key] == false)
        || ["error", "errors"].iter().any(|key| is_set(&data[key]));
    let told: Vec<_> = ["error", "message", "msg", "detail", "errors", "reason"]
        .iter()
        .map(|key| &data[key])
        .filter(|value| is_set(value))
        .collect();
    let words = |value: &Value| {
        let message =
            [value, &value["message"], &value[0], &value[0]["message"]].into_iter().find_map(Value::as_str);
        message.filter(|_| value.get(1).is_none()).map_or_else(|| value.to_string(), str::to_owned)
    };
    (has_failed && is_set(&data) || says_so).then(|| {
        if told.is_empty() {
            words(&data)
        } else {
            told.into_iter().map(words).collect::<Vec<_>>().join(": ")
        }
    })
}

fn without_markup(body: &str) -> String {
    let body = body.split_once("<body").map_or(body.into(), |(_, rest)| format!("<{rest}"));
    let mut parts = body.split('<');
    let first = parts.next().unwrap_or_default();
    let is_code = |tag: &&str| tag.starts_with("script") || tag.starts_with("style");
    let texts =
        parts.filter(|tag| !is_code(tag)).map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    [first].into_iter().chain(texts).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_is_found_in_the_usual_places() {
        for (body, has_failed, reason) in [
            (r#"{"error":{"message":"Taken","code":7}}"#, true, Some("Taken")),
            (
                r#"{"message":"Invalid","errors":{"email":["taken"]}}"#,
                true,
                Some(r#"Invalid: {"email":["taken"]}"#),
            ),
            (r#"{"data":null,"errors":[{"message":"Denied"}]}"#, false, Some("Denied")),
            (r#"{"ok":true,"error":null,"message":"Saved"}"#, false, None),
            ("{}", true, None),
            ("<title>x</title><body><script>a</script><h1>Too large", true, Some("Too large")),
        ] {
            assert_eq!(reason_in(body, has_failed).as_deref().map(str::trim), reason);
        }
    }

    #[test]
    fn only_the_pages_own_origin_is_left_out() {
        let described = ["http://a.test/save?token=1", "http://a.test:8/save"]
            .map(|url| describe_request("PUT", url, "http://a.test/x"));
        assert_eq!(described, ["PUT /save", "PUT http://a.test:8/save"]);
    }
}
