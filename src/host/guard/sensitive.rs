//! The one notion of which names are sensitive. `js/host/sensitive-names.ts` is generated from it.
//!
//! Each pattern is tried on a name's words, in lower case and with a blank between them.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// A field's name, id, label or autocomplete token, a prompt's question, or a parameter's name.
const SENSITIVE: &str = concat!(
    r"pass ?(word|wd|wort|code|phrase)|secret(?!ar| santa)|(?<!page )(?<!page)token(?!s|i)|credential",
    r"|(api|private|access|license|recovery) ?key|(seed|recovery) ?phrase|maiden ?name",
    r"|(card|\bcc) ?(number|num\b|no\b|code|verification)|(credit|debit) ?card$",
    r"|(security|verification|auth|authentication|authenticator|recovery|backup|access|sms|login|digit|time) code",
    r"|(security|verification|auth|sms|onetime)code|(security|recovery|challenge|memorable) ?(answer|question|word)",
    r"|kartennummer|sicherheitscode|kennwort|mot de passe|ro de (la )?(carte|tarjeta)|cryptogramme|contrase|senha|wachtwoord",
    r"|\b((?<!boarding )pass|pwd?|pswd?|pin|[th]?otp|mfa|2 fa|two factor|cvv|cvc|csc|cvn|ssn)\b",
);
/// It only speaks of something sensitive, as "API key name" does.
const HARMLESS: &str = concat!(
    r"csrf|xsrf|^(search|filter)\b|postal|\bzip\b",
    r"|\b(token|key|secret|password|pin|pass) (name|label|description|hint|type|count|limit|length|expiry|symbol)\b",
);
const LONGEST_NAME: usize = 200;

pub fn is_sensitive(name: &str) -> bool {
    static PATTERNS: LazyLock<[Option<Regex>; 2]> =
        LazyLock::new(|| [SENSITIVE, HARMLESS].map(|pattern| Regex::new(pattern).ok()));
    let words = words_of(name);
    let matches = |at: usize| PATTERNS[at].as_ref().is_some_and(|one| one.is_match(&words).unwrap_or(true));
    words.len() > 1 && matches(0) && !matches(1)
}

fn words_of(name: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for sign in name.chars().take(LONGEST_NAME) {
        let begins_word = !last.is_ascii_alphanumeric()
            || last.is_ascii_lowercase() && sign.is_ascii_uppercase()
            || last.is_ascii_digit() != sign.is_ascii_digit();
        if sign.is_ascii_alphanumeric() {
            words.extend((begins_word && !words.is_empty()).then_some(' '));
            words.push(sign.to_ascii_lowercase());
        }
        last = sign;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sdk_has_the_same_patterns() {
        let text = format!(
            "// Generated from src/host/guard/sensitive.rs.\n\
             export const SENSITIVE = /{SENSITIVE}/;\nexport const HARMLESS = /{HARMLESS}/;\n"
        );
        crate::expect_file("js/host/sensitive-names.ts", &text);
    }

    #[test]
    fn tells_sensitive_names_from_ordinary_ones() {
        for name in ["cardNumber", "cvv2", "user[pin]", "APIKey", "2fa", "one-time-code", "security_answer"] {
            assert!(is_sensitive(name), "{name}");
        }
        for name in ["shipping", "author", "postcode", "passenger", "max_tokens", "pageToken", "API key name"]
        {
            assert!(!is_sensitive(name), "{name}");
        }
    }
}
