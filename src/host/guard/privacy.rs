//! Learns where sensitive values are sent, so that they stay hidden if the page shows or sends them again.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::hiding::Hidden;
use super::mask::{About, Audience, Entry, HIDDEN, Mask, is_distinctive};
use super::sensitive::is_sensitive;
use super::strings::site_of;

const SHORTEST_BODY: usize = 6;
const FEWEST_BOXES: usize = 4;
const MOST_FIELDS: usize = 200;
const LONGEST_VALUE: usize = 4096;

/// OAuth calls its secret `code`.
fn is_secret_name(name: &str) -> bool {
    name.eq_ignore_ascii_case("code") || is_sensitive(&decode(name))
}

fn decode(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

/// One value in an address or a body.
struct Field {
    name: String,
    value: String,
    /// As they are written: what names it, and the value.
    start: String,
    written: String,
}

fn form_fields(text: &str) -> Vec<Field> {
    let pairs = text.split(['&', '?', '#']).filter_map(|field| field.split_once('='));
    let field = |(name, value): (&str, &str)| Field {
        name: decode(name),
        value: decode(value),
        start: format!("{name}="),
        written: value.into(),
    };
    let is_field =
        |(name, value): &(&str, &str)| !value.is_empty() && name.len() + value.len() < LONGEST_VALUE;
    pairs.filter(is_field).take(MOST_FIELDS).map(field).collect()
}

fn query_fields(url: &str) -> Vec<Field> {
    form_fields(url.split_once(['?', '#']).map_or("", |(_, fields)| fields))
}

/// What stands before a member's value in `body`, with its own spacing.
fn json_start(body: &str, name: &str, is_text: bool) -> Option<String> {
    let key = format!("\"{name}\"");
    let rest = body.split_once(&key)?.1;
    let gap = &rest[..rest.len() - rest.trim_start_matches([' ', ':', '\t']).len()];
    Some(format!("{key}{gap}{}", if is_text { "\"" } else { "" }))
}

fn add_json_fields(body: &str, json: &Value, fields: &mut Vec<Field>) {
    for item in json.as_array().into_iter().flatten() {
        add_json_fields(body, item, fields);
    }
    for (name, member) in json.as_object().into_iter().flatten() {
        let text = member.as_str().map(String::from).or_else(|| member.as_number().map(ToString::to_string));
        match text.filter(|text| (1..LONGEST_VALUE).contains(&text.len())) {
            Some(text) if fields.len() < MOST_FIELDS => {
                let start = json_start(body, name, member.is_string());
                fields.extend(start.map(|start| Field {
                    name: name.clone(),
                    value: text.clone(),
                    start,
                    written: text,
                }));
            }
            _ => add_json_fields(body, member, fields),
        }
    }
}

fn multipart_fields(body: &str) -> Vec<Field> {
    let field = |part: &str| {
        let (name, rest) = part.split_once("\"\r\n\r\n").filter(|(name, _)| !name.contains('"'))?;
        let value = rest.split_once("\r\n--")?.0;
        (1..LONGEST_VALUE).contains(&value.len()).then(|| Field {
            name: name.into(),
            value: value.into(),
            start: format!("name=\"{name}\"\r\n\r\n"),
            written: value.into(),
        })
    };
    body.split("form-data; name=\"").skip(1).filter_map(field).take(MOST_FIELDS).collect()
}

fn body_fields(body: &str) -> Vec<Field> {
    if body.starts_with("--") {
        return multipart_fields(body);
    }
    let Ok(json) = serde_json::from_str(body) else { return form_fields(body) };
    let mut fields = Vec::new();
    add_json_fields(body, &json, &mut fields);
    fields
}

/// The runs of fields with one character each, as the boxes of a code have, and the code that each spells.
fn boxes_in(fields: &[Field]) -> impl Iterator<Item = (&[Field], String)> {
    let runs = fields.split(|field| field.value.chars().count() != 1).filter(|run| run.len() >= FEWEST_BOXES);
    runs.map(|run| (run, run.iter().map(|field| field.value.as_str()).collect()))
}

fn hide_on_site(mask: &mut Mask, url: &str, hidden: Hidden, audience: Audience) {
    mask.add(Entry { hidden, sites: site_of(url).into_iter().collect(), audience, secret: None });
}

fn hide_field(mask: &mut Mask, url: &str, field: &Field, audience: Audience) {
    hide_on_site(mask, url, Hidden::after(&field.start, &field.written, HIDDEN), audience);
}

/// Takes the `request` of `Network.requestWillBeSent`. Returns the stored secrets in it, each with the site.
pub fn follow_request(mask: &mut Mask, tab: &str, request: &Value) -> Option<Vec<(String, String)>> {
    let (url, body) = (request["url"].as_str()?, request["postData"].as_str().unwrap_or_default());
    let (site, mut fields) = (site_of(url)?, query_fields(url));
    fields.extend(body_fields(body));
    let about = About { audience: Audience::Archive, ..About::tab(tab) };
    let known: Vec<_> =
        mask.entries_for(about).map(|entry| (entry.hidden.text.clone(), entry.audience)).collect();
    for (boxes, code) in boxes_in(&fields) {
        let spelled =
            known.iter().filter(|(text, _)| code.contains(text)).map(|(_, audience)| *audience).min();
        for (field, audience) in boxes.iter().filter_map(|field| Some((field, spelled?))) {
            hide_field(mask, url, field, audience.min(Audience::Reader));
        }
    }
    for field in &fields {
        let is_sensitive = mask.fields_in(tab).contains(&field.name);
        let is_known = |audience| known.iter().any(|one| one.0 == field.value && one.1 == audience);
        if (is_sensitive || is_known(Audience::Archive)) && !is_known(Audience::Script) {
            hide_field(mask, url, field, Audience::Reader);
            mask.note_field(tab, "", &field.value);
        }
    }
    let is_sent =
        |entry: &&Entry| [url, body].iter().any(|text| !entry.hidden.find_in(text.as_bytes()).is_empty());
    let is_new = |entry: &&Entry| !entry.sites.is_empty() && !entry.sites.contains(&site);
    let sent: Vec<_> =
        mask.entries_for(about).filter(is_new).filter(is_sent).map(|one| one.hidden.text.clone()).collect();
    let mut secrets = Vec::new();
    for entry in
        mask.entries.iter_mut().filter(|one| !one.sites.is_empty() && sent.contains(&one.hidden.text))
    {
        entry.sites.insert(site.clone());
        secrets.extend(entry.secret.clone().map(|name| (name, site.clone())));
    }
    Some(secrets)
}

/// Without the parts that hold something sensitive.
pub fn address_to_save(mask: &Mask, url: &str, about: About<'_>) -> String {
    let (Some((scheme, rest)), Some(site)) = (url.split_once("://"), site_of(url)) else { return url.into() };
    let about = About { sites: &[site], ..about };
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_kept = |part: &&str| {
        !mask.hides(part, about)
            && !part
                .split('?')
                .any(|pair| pair.split_once('=').is_some_and(|(name, _)| is_sensitive(&decode(name))))
    };
    let mut kept = format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or(authority));
    kept.extend(path.split_inclusive('/').take_while(|segment| !mask.hides(segment, about)));
    for (sign, parts) in [('?', query), ('#', fragment)] {
        let parts = parts.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
        if !parts.is_empty() {
            kept.push(sign);
            kept.push_str(&parts);
        }
    }
    kept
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

/// A person's. A short value or a plain word would match what pages say anyway.
fn learn_value(mask: &mut Mask, url: &str, value: &str) {
    if is_distinctive(value) {
        mask.hide_everywhere(value, HIDDEN.into());
    } else if Audience::spared(value) == Audience::Reader && site_of(url).is_some() {
        hide_on_site(mask, url, Hidden::new(value, HIDDEN.into()), Audience::Script);
    }
}

fn learn_fields(mask: &mut Mask, url: &str, fields: &[Field]) {
    for field in fields {
        let is_secret = is_secret_name(&field.name);
        if is_secret || field.value.len() > 1 && mask.keys.has_typed(&field.value) {
            hide_field(mask, url, field, Audience::Script);
        }
        if is_secret {
            learn_value(mask, url, &field.value);
        }
    }
    for (boxes, code) in boxes_in(fields) {
        if mask.keys.may_have_typed(&code) {
            for field in boxes {
                hide_field(mask, url, field, Audience::Script);
            }
            learn_value(mask, url, &code);
        }
    }
}

/// For the address to which a person sends a form by GET.
pub fn learn_form(mask: &mut Mask, url: &str) {
    for field in query_fields(url) {
        if mask.keys.may_have_typed(&field.value) {
            hide_field(mask, url, &field, Audience::Script);
        }
    }
}

/// For any address of a tab that a person has.
pub fn learn_url(mask: &mut Mask, url: &str) {
    let Some((_, rest)) = url.split_once("://") else { return };
    let (authority, rest) = rest.split_once('/').unwrap_or((rest, ""));
    if let Some((_, password)) = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':')) {
        mask.hide_everywhere(&format!(":{password}@"), format!(":{HIDDEN}@"));
        learn_value(mask, url, &decode(password));
    }
    for segment in rest.split(['?', '#']).next().unwrap_or_default().split('/').map(decode) {
        if segment.contains(|sign: char| sign.is_ascii_digit()) && mask.keys.has_typed(&segment) {
            learn_value(mask, url, &segment);
        }
    }
    learn_fields(mask, url, &query_fields(url));
}

/// Takes the `request` of `Network.requestWillBeSent`.
pub fn learn_request(mask: &mut Mask, request: &Value) {
    let url = request["url"].as_str().unwrap_or_default();
    learn_url(mask, url);
    let entries = request["postDataEntries"].as_array().into_iter().flatten().map(|entry| &entry["bytes"]);
    for body in entries.chain([&request["postData"]]).filter_map(Value::as_str) {
        if body.len() >= SHORTEST_BODY {
            mask.hide_body(body);
        }
    }
    learn_fields(mask, url, &body_fields(request["postData"].as_str().unwrap_or_default()));
}

/// For the box in the view that answers HTTP authentication. The browser sends these with every later request.
pub fn learn_credentials(mask: &mut Mask, username: &str, password: &str) {
    mask.hide_everywhere(&format!("{username}:{password}"), HIDDEN.into());
    learn_value(mask, "", password);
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
    fn a_short_code_is_hidden_in_every_kind_of_body() {
        let multipart = "--b\r\nContent-Disposition: form-data; name=\"cvc\"\r\n\r\n737\r\n--b--";
        for body in ["cvc=737", r#"{"cvc":737}"#, r#"{"cards": [{"cvc": "737"}]}"#, multipart] {
            let mut mask = Mask::default();
            mask.show_site("T", site_of("http://a.test/").unwrap());
            mask.note_field("T", "cvc", "737");
            let request = json!({ "url": "http://a.test/pay", "postData": body, "total": "737 kr" });
            follow_request(&mut mask, "T", &request);
            let about = About { audience: Audience::Reader, ..About::tab("T") };
            let masked: Value =
                serde_json::from_slice(&mask.apply(request.to_string().as_bytes(), about)).unwrap();
            assert_eq!(masked["postData"], body.replace("737", HIDDEN));
            assert_eq!(masked["total"], "737 kr");
        }
    }

    #[test]
    fn a_persons_sign_in_is_hidden_but_a_plain_word_stays_elsewhere() {
        let mut mask = Mask::default();
        learn_request(
            &mut mask,
            &json!({ "url": "http://ada:admin@a.test/in?pw=admin", "postData": "a=1&b=Tr0ub" }),
        );
        let seen = json!({ "url": "http://ada:admin@a.test/admin?pw=admin", "postData": "a=1&b=Tr0ub" });
        let masked: Value =
            serde_json::from_slice(&mask.apply(seen.to_string().as_bytes(), About::default())).unwrap();
        assert_eq!(
            masked,
            json!({ "url": "http://ada:[hidden]@a.test/admin?pw=[hidden]", "postData": "[hidden]" })
        );
    }
}
