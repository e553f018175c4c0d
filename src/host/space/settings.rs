//! How a tab is set up, kept so that its later frames, workers and popups are set up alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client_hints;
use crate::host::cdp::Command;
use crate::host::protocol::records;

records! {
    pub struct Size {
        width: u32,
        height: u32,
    }

    pub struct Screen {
        scale: f64,
        is_mobile: bool,
    }

    pub struct Geolocation {
        latitude: f64,
        longitude: f64,
        accuracy: f64,
    }

    /// A null restores the browser's own way.
    pub enum Setting {
        Viewport(Option<Size>),
        Screen(Option<Screen>),
        ColorScheme(Option<String>),
        ReducedMotion(Option<String>),
        Media(Option<String>),
        ForcedColors(Option<String>),
        Contrast(Option<String>),
        Locale(Option<String>),
        UserAgent(Option<String>),
        Timezone(Option<String>),
        Geolocation(Option<Geolocation>),
        Offline(bool),
        /// As on a poor mobile connection.
        SlowNetwork(bool),
        /// The same for one measurement, which leaves that setting as it is.
        Throttled(bool),
        Headers(BTreeMap<String, String>),
        /// A script that asks for the same source again wants more `copies`. A later script only repeats itself.
        InitScript { source: String, copies: usize },
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    viewport: Option<Size>,
    screen: Option<Screen>,
    color_scheme: Option<String>,
    reduced_motion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    media: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forced_colors: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contrast: Option<String>,
    locale: Option<String>,
    user_agent: Option<String>,
    timezone: Option<String>,
    geolocation: Option<Geolocation>,
    offline: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    slow_network: bool,
    #[serde(skip)]
    is_throttled: bool,
    headers: BTreeMap<String, String>,
    init_scripts: Vec<String>,
}

impl Settings {
    pub fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Viewport(size) => self.viewport = size,
            Setting::Screen(screen) => self.screen = screen,
            Setting::ColorScheme(scheme) => self.color_scheme = scheme,
            Setting::ReducedMotion(motion) => self.reduced_motion = motion,
            Setting::Media(media) => self.media = media,
            Setting::ForcedColors(colors) => self.forced_colors = colors,
            Setting::Contrast(contrast) => self.contrast = contrast,
            Setting::Locale(locale) => self.locale = locale,
            Setting::UserAgent(agent) => self.user_agent = agent,
            Setting::Timezone(zone) => self.timezone = zone,
            Setting::Geolocation(place) => self.geolocation = place,
            Setting::Offline(offline) => self.offline = offline,
            Setting::SlowNetwork(is_slow) => self.slow_network = is_slow,
            Setting::Throttled(is_slow) => self.is_throttled = is_slow,
            Setting::Headers(headers) => self.headers = headers,
            Setting::InitScript { source, copies } => {
                if self.init_scripts.iter().filter(|old| **old == source).count() < copies {
                    self.init_scripts.push(source);
                }
            }
        }
    }

    /// What the tab adds to each request, by names in lower case.
    pub fn request_headers(&self, own_agent: &str) -> BTreeMap<String, String> {
        let agent = ("user-agent".into(), self.user_agent.as_deref().unwrap_or(own_agent).into());
        let language = self.locale.clone().map(|locale| ("accept-language".into(), locale));
        let extra = self.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone()));
        [agent].into_iter().chain(language).chain(extra).collect()
    }

    pub fn has_init_scripts(&self) -> bool {
        !self.init_scripts.is_empty()
    }

    pub fn changes_screen(&self) -> bool {
        self.viewport.is_some()
    }

    pub fn needs_geolocation(&self) -> bool {
        self.geolocation.is_some()
    }

    /// What takes a session from `earlier` to these settings. `own_agent` is the browser's user agent.
    pub fn commands_since(&self, earlier: &Self, own_agent: &str) -> Vec<Command> {
        let before = earlier.overrides(own_agent);
        let changed = self.overrides(own_agent).into_iter().filter(|command| !before.contains(command));
        let mut commands: Vec<_> = changed.collect();
        let added = self.init_scripts.iter().skip(earlier.init_scripts.len());
        commands.extend(added.map(|source| {
            Command::new("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }))
        }));
        commands
    }

    /// One command for each kind of override, also where it is off.
    fn overrides(&self, own_agent: &str) -> Vec<Command> {
        let is_mobile = self.screen.as_ref().is_some_and(|screen| screen.is_mobile);
        let metrics = match self.viewport {
            None => Command::bare("Emulation.clearDeviceMetricsOverride"),
            Some(Size { width, height }) => Command::new(
                "Emulation.setDeviceMetricsOverride",
                json!({
                    "width": width, "height": height, "screenWidth": width, "screenHeight": height, "mobile": is_mobile,
                    "deviceScaleFactor": self.screen.as_ref().map_or(0.0, |screen| screen.scale),
                }),
            ),
        };
        let feature =
            |name, value: &Option<String>| json!({ "name": name, "value": value.as_deref().unwrap_or("") });
        let features = [
            feature("prefers-color-scheme", &self.color_scheme),
            feature("prefers-reduced-motion", &self.reduced_motion),
            feature("forced-colors", &self.forced_colors),
            feature("prefers-contrast", &self.contrast),
        ];
        // The language can be set only together with a user agent, and that turns the browser's own hints off.
        let agent = self.user_agent.as_deref().unwrap_or(if self.locale.is_some() { own_agent } else { "" });
        let hints = (!agent.is_empty()).then(|| client_hints::of(agent));
        // In milliseconds and in bytes for each second.
        let (latency, down, up) =
            if self.slow_network || self.is_throttled { (560, 180_000, 85_000) } else { (0, -1, -1) };
        let conditions = json!({ "offline": self.offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up });
        let place =
            self.geolocation.as_ref().map_or(Command::bare("Emulation.clearGeolocationOverride"), |place| {
                Command::new("Emulation.setGeolocationOverride", json!(place))
            });
        vec![
            metrics,
            Command::new("Emulation.setTouchEmulationEnabled", json!({ "enabled": is_mobile })),
            Command::new(
                "Emulation.setEmulatedMedia",
                json!({ "media": self.media.as_deref().unwrap_or(""), "features": features }),
            ),
            Command::new("Emulation.setLocaleOverride", json!({ "locale": self.locale })).without_nulls(),
            Command::new(
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": agent, "acceptLanguage": self.locale, "userAgentMetadata": hints }),
            )
            .without_nulls(),
            Command::new(
                "Emulation.setTimezoneOverride",
                json!({ "timezoneId": self.timezone.as_deref().unwrap_or("") }),
            ),
            Command::new("Network.emulateNetworkConditions", conditions),
            Command::new("Network.setExtraHTTPHeaders", json!({ "headers": self.headers })),
            place,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(settings: &mut Settings, setting: Setting) -> Vec<Command> {
        let earlier = settings.clone();
        settings.apply(setting);
        settings.commands_since(&earlier, "Own")
    }

    #[test]
    fn settings_that_share_a_command_keep_each_other() {
        let mut settings = Settings::default();
        change(&mut settings, Setting::ColorScheme(Some("dark".into())));
        let commands = change(&mut settings, Setting::ReducedMotion(Some("reduce".into())));
        let features = &commands[0].params["features"];
        assert_eq!(
            (commands.len(), &features[0]["value"], &features[1]["value"]),
            (1, &json!("dark"), &json!("reduce"))
        );
    }

    #[test]
    fn a_locale_keeps_the_browsers_own_agent_and_leaves_no_override_behind() {
        let mut settings = Settings::default();
        let set = change(&mut settings, Setting::Locale(Some("de".into())));
        assert_eq!(
            set[1].params,
            json!({ "userAgent": "Own", "acceptLanguage": "de", "userAgentMetadata": client_hints::of("Own") })
        );
        assert_eq!(change(&mut settings, Setting::Locale(None))[1].params, json!({ "userAgent": "" }));
        assert_eq!(settings.commands_since(&Settings::default(), "Own"), []);
    }

    #[test]
    fn an_init_script_is_added_as_often_as_one_script_asks() {
        let mut settings = Settings::default();
        let added = [1, 1, 2, 1, 2]
            .map(|copies| change(&mut settings, Setting::InitScript { source: "x".into(), copies }).len());
        assert_eq!(added, [1, 0, 1, 0, 0]);
    }
}
