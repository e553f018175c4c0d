//! Puts what agents do, and what comes of it, into the record. Nothing of a person's time in control gets there.

use super::clients::ClientKind;
use super::state::State;
use crate::host::guard::mask::{About, Audience, Mask, is_distinctive};
use crate::host::guard::privacy::without_secrets;
use crate::host::guard::strings::site_of;
use crate::host::ids::{ClientId, SpaceId, TargetId};
use crate::host::network::activity::{self, Request};
use crate::host::protocol::{SentWrite, TabEvent};
use crate::host::record::{Fact, News, Outcome, Record, Stage, Step, shortened};
use crate::host::snapshot::{describe_happening, describe_outcome, describe_request, quote, short_url};
use crate::host::space::happenings::Happening;
use crate::host::space::tab::Tab;

/// A longer value is left out, and an export says so.
const LONGEST_VALUE: usize = 20_000;
const LARGEST_REPLAY: usize = 50_000;
const MOST_NEWS: usize = 3;
/// An editor may save by itself this long after the last key.
const INDIRECT_MS: f64 = 5000.0;

impl State {
    fn keeps_record(&self) -> bool {
        self.browser.keeps_history && self.browser.is_saved
    }

    fn new_step(&self, tab: Option<&Tab>, call: &str) -> Step {
        Step {
            at: self.browser.now(),
            call: shortened(call.into()),
            tab: tab.map(|tab| tab.target().clone()).unwrap_or_default(),
            page: tab.and_then(Tab::label).map(Into::into),
            url: tab.map(|tab| recorded_url(tab.status().url())).unwrap_or_default(),
            ..Step::default()
        }
    }

    /// For a step that has no end of its own. Without a tab, it is in the active one.
    pub fn add_step(&mut self, space: SpaceId, tab: Option<&TargetId>, call: &str) -> Option<&mut Step> {
        let name = self.spaces.get(space).ok().filter(|_| self.keeps_record())?.name();
        let tab = tab.map_or_else(|| self.spaces.active_tab(space), |tab| self.spaces.tab(tab));
        let number = self.records.add(space, name, self.new_step(tab, call));
        self.records.step_mut(space, number)
    }

    pub fn begin_step(
        &mut self,
        key: (ClientId, u64),
        target: &TargetId,
        call: &str,
        label: Option<String>,
        sought: Option<String>,
    ) -> Option<()> {
        let tab = self.spaces.tab(target)?;
        let step = Step {
            label: label.map(shortened),
            stage: if sought.is_some() { Stage::Seeking } else { Stage::Running },
            target: sought.map(shortened),
            ..self.new_step(Some(tab), call)
        };
        let (id, keeps_record) = (tab.space()?, self.keeps_record());
        let space = self.spaces.get_mut(id).ok()?;
        space.presence_mut().begin_step(target);
        // Code has no place on the page, so the pointer stays as the last action has left it.
        if call != "evaluate" {
            space.presence_mut().move_to(target, Some(label_of(&step)));
        }
        if keeps_record {
            self.records.begin(key, id, space.name(), step);
        }
        self.notify(ClientKind::Viewer, target, TabEvent::Step);
        Some(())
    }

    /// The step has found its target. Without a `point`, the mouse's own events will give one.
    pub fn aim_step(
        &mut self,
        key: (ClientId, u64),
        target: &TargetId,
        words: String,
        point: Option<(f64, f64)>,
    ) -> Option<()> {
        let step = self.records.open_step(key)?;
        step.target = Some(shortened(words)).filter(|words| !words.is_empty());
        let label = label_of(step);
        let presence = self.spaces.get_mut(self.spaces.tab(target)?.space()?).ok()?.presence_mut();
        presence.set_label(target, Some(label));
        if let Some((x, y)) = point {
            presence.point_at(target, x, y);
        }
        self.notify(ClientKind::Viewer, target, TabEvent::Step);
        Some(())
    }

    /// Returns where it is, if it has failed.
    pub fn end_step(&mut self, key: (ClientId, u64), outcome: Outcome) -> Option<(SpaceId, u64, TargetId)> {
        let (space, number) = self.records.end(key)?;
        let value = match outcome.value {
            Some(typed) if outcome.is_password && !typed.is_empty() => {
                Some(self.records.placeholder(space, &typed))
            }
            other => other.filter(|value| value.len() <= LONGEST_VALUE),
        };
        let step = self.records.step_mut(space, number)?;
        step.value = if step.call == "goto" { value.as_deref().map(recorded_url) } else { value };
        step.target = outcome.target.map(shortened);
        let has_failed = outcome.error.is_some();
        step.end(outcome.error);
        if outcome.replay.to_string().len() <= LARGEST_REPLAY {
            step.replay = outcome.replay;
        }
        let (tab, began_at) = (step.tab.clone(), step.at);
        self.add_news(&tab, began_at - 0.001, &outcome.earlier_news);
        self.notify(ClientKind::Viewer, &tab, TabEvent::Step);
        has_failed.then_some((space, number, tab))
    }

    /// A write that a script has sent from Node.
    pub fn add_request(&mut self, space: SpaceId, tab: Option<&TargetId>, sent: SentWrite) -> Option<()> {
        let step = self.add_step(space, tab, "request")?;
        let (method, url) = (shortened(sent.method), recorded_url(&sent.url));
        let request = describe_request(&method, &url, &step.url);
        if let Some(status) = sent.status {
            let fact = Fact::Request { method, url, status: sent.status, is_direct: true };
            step.add(format!("{request} {status}"), fact);
        }
        (step.target, step.error) = (Some(request), sent.error.map(shortened));
        Some(())
    }

    /// The step to which something in an agent's tab is put down.
    pub(super) fn cause(&mut self, target: &TargetId, at: f64) -> Option<&mut Step> {
        let space = self.spaces.tab(target).filter(|tab| tab.is_agents())?.space()?;
        let number = self.records.cause(space, target, at)?;
        self.records.step_mut(space, number)
    }

    pub fn add_news(&mut self, target: &TargetId, at: f64, texts: &[News]) -> Option<()> {
        let json = serde_json::to_vec(texts).ok().filter(|_| !texts.is_empty())?;
        let texts: Vec<News> = serde_json::from_slice(&self.masked(target, &json)).ok()?;
        let step = self.cause(target, at)?;
        for News { text, is_message } in texts.into_iter().take(MOST_NEWS) {
            let text = shortened(text);
            step.add(format!("shows {}", quote(&text)), Fact::Text { text, is_message });
        }
        Some(())
    }

    pub(super) fn record_page(&mut self, target: &TargetId) -> Option<()> {
        let url = recorded_url(self.spaces.tab(target)?.status().url());
        let step = self.cause(target, self.browser.now())?;
        step.add(format!("page {}", short_url(&url, &step.url)), Fact::Page { url });
        Some(())
    }

    pub(super) fn record_closing(&mut self, target: &TargetId) -> Option<()> {
        self.record_requests(target);
        self.cause(target, self.browser.now())?.add("the popup closed".into(), Fact::Closed);
        Some(())
    }

    pub(super) fn record_happening(&mut self, target: &TargetId, happening: &Happening) -> Option<()> {
        let fact = match happening {
            Happening::Download { path: None, .. } => return None,
            Happening::Download { name, path: Some(Ok(_)) } => Fact::Download { name: name.clone() },
            Happening::Popup(tab) => Fact::Popup { tab: tab.clone() },
            Happening::Dialog { was_accepted, .. } => Fact::Dialog { accepted: *was_accepted },
            _ => Fact::Other,
        };
        let told = match (happening, &fact) {
            (Happening::Blocked(host), _) => format!("blocked {host}"),
            (_, Fact::Download { name }) => format!("download {}", quote(name)),
            (_, Fact::Popup { tab }) => {
                format!("popup {}", recorded_url(self.spaces.tab(tab)?.status().url()))
            }
            _ => describe_happening(happening, &self.spaces)?,
        };
        self.cause(target, self.browser.now())?.add(told, fact);
        Some(())
    }

    /// Takes the writes, and the failed reads, that have got their answers.
    pub(super) fn record_requests(&mut self, target: &TargetId) -> Option<()> {
        let keeps_record = self.keeps_record();
        let tab = self.spaces.tab_mut(target).filter(|_| keeps_record)?;
        for request in tab.activity_mut().take_unrecorded() {
            self.record_request(target, &request);
        }
        Some(())
    }

    /// A wait has traced these back to an action, as through a debounce, after they were recorded.
    pub fn record_traced(&mut self, target: &TargetId, traced: &[Request]) {
        for request in traced.iter().filter(|request| request.is_write()) {
            self.record_request(target, request);
        }
    }

    fn record_request(&mut self, target: &TargetId, request: &Request) -> Option<()> {
        let Request { method, url, outcome, started_at, .. } = request;
        let is_direct = request.is_caused || request.kind == "Document";
        let space = self.spaces.tab(target)?.space()?;
        let step =
            self.cause(target, *started_at).filter(|step| is_direct || started_at - step.at < INDIRECT_MS)?;
        let status = if let activity::Outcome::Status(status) = outcome { Some(*status) } else { None };
        let (told, number) = (describe_outcome(request, &step.url), step.number);
        step.caused.retain(|earlier| {
            !is_direct
                || earlier.told != told
                || !matches!(earlier.fact, Fact::Request { is_direct: false, .. })
        });
        step.add(
            told.clone(),
            Fact::Request { method: method.clone(), url: recorded_url(url), status, is_direct },
        );
        let has_failed = match outcome {
            activity::Outcome::Status(status) => *status >= if is_direct { 400 } else { 500 },
            activity::Outcome::Failed(_) => is_direct,
            _ => false,
        };
        if has_failed && (request.is_write() || request.is_page_of(target)) {
            self.mark_failed_by(space, number, &told);
        }
        Some(())
    }

    /// A look knows more than an event does: a page's title, and the reason in a failed request's answer.
    pub fn record_look(&mut self, target: &TargetId, text: &str) -> Option<()> {
        let space = self.spaces.tab(target).filter(|tab| tab.is_agents())?.space()?;
        let effects = self.cause(target, self.browser.now()).into_iter().flat_map(|step| &mut step.caused);
        for effect in effects {
            let start = format!("{} \"", effect.told);
            if let Some(line) = text.lines().take(20).find(|line| line.starts_with(&start)) {
                effect.told = shortened(line.into());
            }
        }
        self.add_step(space, Some(target), "look").map(drop)
    }

    /// As it may be shown or written: a page may have repeated a password or a secret anywhere.
    pub fn masked_record(&self, space: SpaceId, since: f64) -> Option<Record> {
        let whole = self.records.get(space)?;
        let steps = whole.steps.iter().filter(|step| step.at >= since).cloned().collect();
        let (mut record, mut numbered) =
            (Record { name: whole.name.clone(), steps, ..*whole }, Mask::default());
        for (password, number) in self.records.passwords(space).filter(|(typed, _)| is_distinctive(typed)) {
            numbered.hide_everywhere(password, format!("[password {number}]"));
        }
        let mask = self.guards.mask.read();
        for step in &mut record.steps {
            let pages = step.caused.iter().filter_map(|effect| match &effect.fact {
                Fact::Page { url } | Fact::Request { url, .. } => Some(url),
                _ => None,
            });
            let left = Some(&step.url).filter(|_| step.call != "goto");
            let sites: Vec<_> = pages.chain(left).filter_map(|url| site_of(url)).collect();
            let about = About { sites: &sites, audience: Audience::Reader, tab: None };
            let json = serde_json::to_vec(step).ok()?;
            let json = numbered.apply(&json, About::default());
            *step = serde_json::from_slice(&mask.apply(&json, about)).ok()?;
        }
        Some(record)
    }
}

fn label_of(step: &Step) -> String {
    let words = || format!("{} {}", step.call, step.target.as_deref().unwrap_or_default()).trim_end().into();
    step.label.clone().unwrap_or_else(words)
}

pub(super) fn recorded_url(url: &str) -> String {
    without_secrets(
        &url[..url.floor_char_boundary(if url.starts_with("data:") { LONGEST_VALUE } else { 2000 })],
    )
}
