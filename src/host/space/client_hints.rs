//! The client hints that go with a user agent.

use serde_json::{Value, json};

const PLATFORMS: [(&str, &str); 7] = [
    ("Android", "Android"),
    ("iPhone", "iOS"),
    ("iPad", "iOS"),
    ("Windows", "Windows"),
    ("Macintosh", "macOS"),
    ("CrOS", "Chrome OS"),
    ("Linux", "Linux"),
];

fn after<'a>(agent: &'a str, start: &str, ends: &[char]) -> Option<&'a str> {
    agent.split_once(start)?.1.split(ends).next()
}

/// As `Emulation.setUserAgentOverride` takes them. What is left out stays the browser's own.
pub fn of(agent: &str) -> Value {
    let platform = PLATFORMS.iter().find(|(sign, _)| agent.contains(sign)).map_or("", |(_, name)| name);
    let android = after(agent, "Android ", &[')']).unwrap_or_default();
    let (version, model) = android.split_once("; ").unwrap_or((android, ""));
    let is_mobile = agent.contains("Mobile");
    let is_arm = matches!(platform, "Android" | "iOS") || agent.contains("aarch64");
    json!({
        "platform": platform, "platformVersion": version, "model": model.split(" Build/").next(),
        "mobile": is_mobile, "architecture": if is_arm { "arm" } else { "x86" },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phone_is_told_from_a_desktop() {
        let phone = of("Mozilla/5.0 (Linux; Android 14; Pixel 7) Chrome/140.0 Mobile Safari/537.36");
        assert_eq!(
            phone,
            json!({ "platform": "Android", "platformVersion": "14", "model": "Pixel 7", "mobile": true, "architecture": "arm" })
        );
        let desktop = of("Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0");
        assert_eq!((&desktop["platform"], &desktop["mobile"]), (&json!("Linux"), &json!(false)));
    }
}
