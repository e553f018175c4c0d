//! Each message, and its text in each form.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::modes::Form;
use super::terminal::{BOLD, CYAN, DIM, GREEN, Look, RED};
use super::text::{harmless, harmless_json, one_line};

pub const SUMMARY_COLUMNS: usize = 160;
const DETAIL_COLUMNS: usize = 2000;

/// Members named `json`, `args` and `result` are JSON text.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Message {
    Step { n: f64, name: String },
    ToolCall { summary: String, ok: bool, ms: Option<f64>, args: Option<String>, result: Option<String> },
    Thinking { text: String },
    Token { text: String },
    FinalAnswer { text: Option<String>, json: Option<String> },
    Emit { json: String },
    TokenUsage { prompt: u64, completion: u64 },
    Transition { from: String, to: String },
    AutoAction { tool: String, args: String },
    Verification { ok: bool, report: String },
    Debug { label: String, text: String },
    Blocked { reason: String },
    Completed,
}

pub struct Context {
    pub form: Form,
    pub look: Look,
    pub verbose: bool,
    pub elapsed_ms: f64,
}

impl Message {
    /// Its row in the table of modes.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Step { .. } => "step",
            Self::ToolCall { .. } => "toolCall",
            Self::Thinking { .. } => "thinking",
            Self::Token { .. } => "token",
            Self::FinalAnswer { .. } => "finalAnswer",
            Self::Emit { .. } => "emit",
            Self::TokenUsage { .. } => "tokenUsage",
            Self::Transition { .. } => "transition",
            Self::AutoAction { .. } => "autoAction",
            Self::Verification { ok: true, .. } => "verificationPassed",
            Self::Verification { .. } => "verificationFailed",
            Self::Debug { .. } => "debug",
            Self::Blocked { .. } => "blocked",
            Self::Completed => "completed",
        }
    }

    pub(super) fn render(&self, context: &Context) -> String {
        let Context { form, look, verbose, elapsed_ms } = *context;
        let (icon, is_short) = (|fancy| look.pick(fancy, ""), form == Form::Short);
        let line = match self {
            Self::Token { text } => return harmless(text),
            Self::Thinking { text } => return thinking(text, look, verbose),
            Self::Step { n, name } if is_short => format!("[{n}] {}", one_line(name)),
            Self::Step { n, name } => {
                format!("{}{} {}...", icon("📝 "), look.paint(BOLD, &format!("Step {n}:")), one_line(name))
            }
            Self::ToolCall { summary, ok, ms, args, result } => {
                let time = ms.map(|ms| look.paint(DIM, &format!(" ({})", duration(ms)))).unwrap_or_default();
                let head = format!("{} {}{time}", mark(*ok, look), look.clip(summary, SUMMARY_COLUMNS));
                let details = [("args", args), ("result", result)].into_iter().filter_map(|(name, json)| {
                    let json = look.clip(json.as_ref().filter(|_| verbose)?, DETAIL_COLUMNS);
                    Some(look.paint(DIM, &format!("  {name}: {json}")))
                });
                std::iter::once(head).chain(details).collect::<Vec<_>>().join("\n")
            }
            Self::FinalAnswer { text: Some(text), .. } if form == Form::Json => as_json(text),
            Self::FinalAnswer { text, json } => {
                let answer = text
                    .as_deref()
                    .map_or_else(|| harmless_json(json.as_deref().unwrap_or("null")), harmless);
                let is_bare = form != Form::Full || look.plain;
                if is_bare {
                    answer
                } else {
                    format!("{} {answer}", look.paint(GREEN.bold(), "Final answer:"))
                }
            }
            Self::Emit { json } => harmless_json(json),
            Self::TokenUsage { prompt, completion } => {
                let total = prompt.saturating_add(*completion);
                let full = format!(
                    "{}Tokens: {prompt} prompt + {completion} completion = {total} total",
                    icon("📊 ")
                );
                if is_short { format!("[{total} tokens]") } else { full }
            }
            Self::Transition { from, to } => {
                format!("{}{} {} {}", icon("🔄 "), one_line(from), look.pick("→", "->"), one_line(to))
            }
            Self::AutoAction { tool, args } => {
                let call = look.clip(format!("{tool} {args}").trim_end(), SUMMARY_COLUMNS);
                format!("{}{} {call}", icon("↪ "), look.paint(CYAN, "Auto:"))
            }
            Self::Verification { ok, report } => {
                let head =
                    format!("{} Verification {}", mark(*ok, look), if *ok { "passed" } else { "failed" });
                if report.is_empty() || *ok && !verbose {
                    head
                } else {
                    format!("{head}\n{}", harmless(report))
                }
            }
            Self::Debug { label, text } => {
                let fence = look.paint(DIM, "=== DEBUG ===");
                format!("{fence}\n[{}] {}{fence}", one_line(label), ended(harmless(text)))
            }
            Self::Blocked { reason } => {
                format!("{}{} {}", icon("🚫 "), look.paint(RED, "blocked:"), one_line(reason))
            }
            Self::Completed => {
                let time = if verbose { format!(" ({})", duration(elapsed_ms)) } else { String::new() };
                format!("{}{}{time}", icon("✅ "), look.paint(GREEN, "Task completed successfully!"))
            }
        };
        ended(line)
    }
}

fn thinking(text: &str, look: Look, verbose: bool) -> String {
    let icon = if verbose { look.pick("💭 ", "") } else { "" };
    let text = harmless(text);
    let lines = format!("{icon}{}\n", look.paint(DIM, text.strip_suffix('\n').unwrap_or(&text)));
    // A terminal in raw mode does not return to the first column by itself.
    if look.terminal.is_terminal { lines.replace('\n', "\r\n") } else { lines }
}

fn mark(ok: bool, look: Look) -> String {
    if ok { look.paint(GREEN, look.pick("✓", "+")) } else { look.paint(RED, look.pick("✗", "x")) }
}

/// Text that is JSON already stays what it is; any other becomes a JSON string.
fn as_json(text: &str) -> String {
    let is_json = serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json { harmless_json(text) } else { harmless_json(&serde_json::Value::from(text).to_string()) }
}

fn ended(text: String) -> String {
    if text.ends_with('\n') { text } else { text + "\n" }
}

fn duration(ms: f64) -> String {
    if ms < 999.5 { format!("{ms:.0}ms") } else { format!("{:.1}s", ms / 1000.0) }
}
