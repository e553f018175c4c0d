//! Tells when an agent's sandbox is in the way, and what the person can do. Nothing here gets round one.

use std::fs;
use std::path::Path;

use crate::error::{Code, Result};
use crate::system::channel;

fn remedy() -> String {
    let narrower = if cfg!(target_os = "linux") { "--confine" } else { "--no-scripts" };
    format!(
        r#"Do not retry it as it is, and tell the user. They can let this one command out of the sandbox:
  Claude Code: in ~/.claude/settings.json, "sandbox": {{ "excludedCommands": ["ego-native *"] }}
  Codex: in ~/.codex/rules/default.rules, prefix_rule(pattern = ["ego-native"], decision = "allow")
A script then has all their rights. For less, they can add the MCP server `ego-native mcp {narrower}`
If they have that rule already, your line did not match it. Write just `ego-native …`, with no cd, variable, redirection or $(…), each address in single quotes, and a script after -e or in a file"#
    )
}

pub fn expect_sockets() -> Result<()> {
    if channel::is_forbidden() { Err(refusal("forbids Unix sockets")) } else { Ok(()) }
}

/// Seatbelt, on macOS, lets `expect_sockets` pass, and refuses only a real socket.
/// Asked before the browser starts, which would fail for the same cause and name another.
pub fn expect_to_serve(socket: &Path) -> Result<()> {
    let probe = socket.with_extension("try");
    let is_denied = channel::Listener::bind(&probe).is_err_and(|cause| channel::is_denial(&cause));
    _ = fs::remove_file(probe);
    if is_denied { Err(refusal("forbids Unix sockets")) } else { Ok(()) }
}

/// For a sandbox that has let `expect_sockets` pass.
pub fn refusal(what_it_does: &str) -> crate::error::Error {
    Code::BrowserUnavailable.error(format!(
        "this command runs in a sandbox that {what_it_does}, so it can reach no browser. {}",
        remedy()
    ))
}

/// Whether one of the agents' own sandboxes has announced itself.
pub fn is_announced() -> bool {
    ["SANDBOX_RUNTIME", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"]
        .iter()
        .any(|name| std::env::var_os(name).is_some())
}

/// Whether this process's PID namespace most likely ends with its command, and takes the keeper along.
pub fn ends_background_processes() -> bool {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let is_nested = |line: &str| line.starts_with("NSpid:") && line.split_whitespace().count() > 2;
    let has_own_first_process = matches!(read("/proc/1/comm").trim(), "bwrap" | "ego-native");
    cfg!(target_os = "linux")
        && (is_announced() || has_own_first_process || read("/proc/self/status").lines().any(is_nested))
}

/// What `doctor` says where the browser runs, but not for long.
pub fn short_life() -> Option<String> {
    ends_background_processes().then(|| {
        format!("a sandbox ends the keeper with each command. Logins and tabs are restored, but pages are loaded again and lose what was typed. {}", remedy())
    })
}
