//! What a person has typed in the live view, to tell their input from what a page adds to it. It is never written.

use std::collections::VecDeque;

use serde_json::Value;

const MOST_TEXTS: usize = 100;

/// The letters and digits of each text, the latest first.
#[derive(Default)]
pub struct Keys(VecDeque<String>);

fn bare(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Keys {
    /// Takes a viewer's command.
    pub fn follow(&mut self, method: &str, params: &Value) {
        let (kind, key) = (params["type"].as_str(), params["key"].as_str());
        match (kind, key) {
            (Some("keyUp"), _) => {}
            (Some("mousePressed"), _) | (_, Some("Tab" | "Enter")) => self.begin(),
            (_, Some("Backspace")) => _ = self.0.front_mut().map(String::pop),
            _ if method.starts_with("Input.") => self.add(params["text"].as_str().unwrap_or_default()),
            _ => {
                let given: Vec<_> =
                    params["arguments"].as_array().into_iter().flatten().map(|one| &one["value"]).collect();
                if given.iter().any(|value| *value == "paste") {
                    let all = given.iter().filter_map(|value| value.as_str()).find(|text| *text != "paste");
                    let list: Value = all.and_then(|all| serde_json::from_str(all).ok()).unwrap_or_default();
                    self.add(list[0].as_str().or(all).unwrap_or_default());
                }
            }
        }
    }

    fn begin(&mut self) {
        if self.0.front().is_some_and(|text| !text.is_empty()) {
            self.0.push_front(String::new());
            self.0.truncate(MOST_TEXTS);
        }
    }

    fn add(&mut self, text: &str) {
        match self.0.front_mut() {
            Some(latest) => latest.push_str(&bare(text)),
            None => self.0.push_front(bare(text)),
        }
    }

    /// In a browser's own window no key is seen, so there anything may have been typed.
    pub(super) fn may_have_typed(&self, value: &str) -> bool {
        self.0.iter().all(String::is_empty)
            || bare(value).chars().all(|sign| self.0.iter().any(|text| text.contains(sign)))
    }

    pub(super) fn has_typed(&self, value: &str) -> bool {
        let value = bare(value);
        !value.is_empty() && self.0.contains(&value)
    }
}
