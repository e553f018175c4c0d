//! Learns what a person sends while they have control, so that it stays hidden if the page shows or sends it again.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::mask::{HIDDEN, Mask};

const SECRET_WORDS: [&str; 8] = ["pass", "pwd", "secret", "token", "otp", "credential", "cvv", "cvc"];
const SECRET_NAMES: [&str; 3] = ["pw", "pin", "code"];
const SHORTEST_BODY: usize = 6;
/// A shorter value, or a plain word, is hidden only after its name: alone it would match what pages say anyway.
const SHORTEST_ALONE: usize = 8;

fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_public = name.contains("csrf") || name.contains("xsrf");
    !is_public && (SECRET_NAMES.contains(&&*name) || SECRET_WORDS.iter().any(|word| name.contains(word)))
}

fn decode(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

pub fn is_distinctive(value: &str) -> bool {
    value.len() >= SHORTEST_ALONE && !value.chars().all(char::is_lowercase)
}

/// Without a password before the host, and without the values of parameters that are named like secrets.
pub fn without_secrets(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://").filter(|_| url.starts_with("http")) else {
        return url.into();
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let authority = match authority.rsplit_once('@') {
        Some((user, host)) => format!("{}:{HIDDEN}@{host}", user.split(':').next().unwrap_or_default()),
        None => authority.into(),
    };
    let hide = |part: &str| match part.split_once('=') {
        Some((name, value)) if !name.contains('/') && is_secret_name(name) => {
            format!("{name}={HIDDEN}{}", &value[value.trim_end_matches(['?', '&', '#']).len()..])
        }
        _ => part.into(),
    };
    format!("{scheme}://{authority}{}", rest.split_inclusive(['?', '&', '#']).map(hide).collect::<String>())
}

fn learn_value(mask: &mut Mask, value: &str) {
    if is_distinctive(value) {
        mask.hide(value, HIDDEN.into());
    }
}

fn learn_fields(mask: &mut Mask, fields: &str) {
    let pairs = fields.split(['&', '?', '#']).filter_map(|field| field.split_once('='));
    for (name, value) in pairs.filter(|(name, value)| is_secret_name(name) && !value.is_empty()) {
        // The name is short enough that the value's start is what makes a match.
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(8))..];
        mask.hide(&format!("{name}={value}"), format!("{name}={HIDDEN}"));
        learn_value(mask, &decode(value));
    }
}

fn learn_json(mask: &mut Mask, value: &Value) {
    for (name, member) in value.as_object().into_iter().flatten() {
        match member.as_str() {
            Some(text) if is_secret_name(name) => learn_value(mask, text),
            _ => learn_json(mask, member),
        }
    }
}

pub fn learn_url(mask: &mut Mask, url: &str) {
    let Some((_, rest)) = url.split_once("://") else { return };
    let (authority, rest) = rest.split_once('/').unwrap_or((rest, ""));
    if let Some((_, password)) = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':')) {
        mask.hide(&format!(":{password}@"), format!(":{HIDDEN}@"));
        learn_value(mask, &decode(password));
    }
    learn_fields(mask, rest.split_once(['?', '#']).map_or("", |(_, fields)| fields));
}

/// Takes the `request` of `Network.requestWillBeSent`.
pub fn learn_request(mask: &mut Mask, request: &Value) {
    learn_url(mask, request["url"].as_str().unwrap_or_default());
    let entries = request["postDataEntries"].as_array().into_iter().flatten().map(|entry| &entry["bytes"]);
    for body in entries.chain([&request["postData"]]).filter_map(Value::as_str) {
        if body.len() >= SHORTEST_BODY {
            mask.hide_body(body);
        }
    }
    let body = request["postData"].as_str().unwrap_or_default();
    match serde_json::from_str(body) {
        Ok(json) => learn_json(mask, &json),
        Err(_) => learn_fields(mask, body),
    }
}

/// For the box in the view that answers HTTP authentication. The browser sends these with every later request.
pub fn learn_credentials(mask: &mut Mask, username: &str, password: &str) {
    mask.hide(&format!("{username}:{password}"), HIDDEN.into());
    learn_value(mask, password);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_url_loses_its_password_and_its_tokens() {
        assert_eq!(
            without_secrets("https://ada:pw@a.test/token?code=1&q=2#access_token=3"),
            "https://ada:[hidden]@a.test/token?code=[hidden]&q=2#access_token=[hidden]"
        );
    }

    #[test]
    fn a_persons_sign_in_is_hidden_but_a_plain_word_stays_elsewhere() {
        let mut mask = Mask::default();
        learn_request(
            &mut mask,
            &json!({ "url": "http://ada:admin@a.test/in?pw=admin", "postData": "a=1&b=Tr0ub" }),
        );
        let seen = json!({ "url": "http://ada:admin@a.test/admin?pw=admin", "postData": "a=1&b=Tr0ub" });
        let masked: Value = serde_json::from_slice(&mask.apply(seen.to_string().as_bytes())).unwrap();
        assert_eq!(
            masked,
            json!({ "url": "http://ada:[hidden]@a.test/admin?pw=[hidden]", "postData": "[hidden]" })
        );
    }
}
