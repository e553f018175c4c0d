//! How far the effect of a client's DevTools command goes.

/// Our own in-page code is called in this object group, and no other is.
const OWN_CODE: &[u8] = br#""objectGroup":"ego-native""#;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It leaves nothing that the keeper would have to save.
    Reads,
    /// It may change the page, but leaves its session as it was.
    Acts,
    /// It may leave a domain enabled, an override or a handle, which only the session's end takes back.
    Lasts,
}

pub fn reach_of(method: &str, params: &[u8]) -> Reach {
    match method {
        "Target.attachToTarget" | "Page.enable" | "Page.createIsolatedWorld" => Reach::Reads,
        "Runtime.callFunctionOn" if memchr::memmem::find(params, OWN_CODE).is_some() => Reach::Reads,
        "Runtime.callFunctionOn"
        | "Runtime.evaluate"
        | "Input.dispatchMouseEvent"
        | "Input.dispatchKeyEvent"
        | "Input.insertText"
        | "Page.navigate"
        | "Page.setInterceptFileChooserDialog" => Reach::Acts,
        _ => Reach::Lasts,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_code_is_taken_to_read() {
        let call = |params: &str| reach_of("Runtime.callFunctionOn", params.as_bytes());
        assert_eq!(call(r#"{"objectGroup":"ego-native"}"#), Reach::Reads);
        assert_eq!(call(r#"{"arguments":[{"value":"\"objectGroup\":\"ego-native\""}]}"#), Reach::Acts);
        assert_eq!(reach_of("Emulation.setDeviceMetricsOverride", b"{}"), Reach::Lasts);
    }
}
