//! The commands that set a tab up, kept so that its later frames, workers and popups get them too.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Clone, Deserialize)]
pub struct Setting {
    /// It replaces an earlier setting with this key. Without one, it adds to the others.
    pub key: Option<String>,
    pub method: String,
    pub params: Value,
    /// It only undoes the earlier one, and need not be kept.
    #[serde(default)]
    pub resets: bool,
}

#[derive(Clone, Default)]
pub struct Settings(Vec<Setting>);

impl Settings {
    pub fn set(&mut self, setting: Setting) {
        self.0.retain(|old| old.key.is_none() || old.key != setting.key);
        if !setting.resets {
            self.0.push(setting);
        }
    }

    pub fn all(&self) -> &[Setting] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_replaces_and_no_key_adds() {
        let mut settings = Settings::default();
        let steps =
            [(Some("a"), "old", false), (None, "x", false), (None, "y", false), (Some("a"), "new", false)];
        for (key, method, resets) in
            steps.into_iter().chain([(Some("b"), "on", false), (Some("b"), "off", true)])
        {
            settings.set(Setting {
                key: key.map(Into::into),
                method: method.into(),
                params: Value::Null,
                resets,
            });
        }
        assert_eq!(settings.all().iter().map(|one| &one.method).collect::<Vec<_>>(), ["x", "y", "new"]);
    }
}
