//! Tells who has given a command, from the processes above it.

use serde::{Deserialize, Serialize};

use crate::host::processes::{Process, ProcessKey};

/// What agents set for the commands that they run. The first is for any program that wants to.
const SESSION_VARIABLES: [&str; 3] = ["EGO_NATIVE_SESSION=", "CLAUDE_CODE_SESSION_ID=", "CODEX_THREAD_ID="];
const SHELLS: [&str; 13] =
    ["sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "csh", "tcsh", "nu", "pwsh", "powershell", "cmd"];
const OUR_NAMES: [&str; 2] = ["ego-native", "ego-browser"];
/// Each takes the name of a file that is no script to run.
const START_UP_FLAGS: [&str; 2] = ["--rcfile", "--init-file"];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// An agent's session variable.
    pub session: Option<String>,
    /// The agent that has set that variable, or else the terminal's shell.
    pub root: Option<ProcessKey>,
    /// The program that runs the command, where that is not the root itself.
    pub program: Option<ProcessKey>,
}

impl Caller {
    /// `line` is the command's process, and then each parent.
    pub fn of(line: &[Process]) -> Self {
        let session = line.first().and_then(session_of);
        let callers = || line.windows(2).filter(|pair| !passes_on(&pair[1], &pair[0])).map(|pair| &pair[1]);
        let root = match session {
            Some(_) => callers().find(|process| session_of(process) != session),
            None => callers().rfind(|process| is_interactive_shell(process)),
        };
        let root = root.map(|process| process.key);
        let program =
            callers().take_while(|process| Some(process.key) != root).find(|process| !is_shell(process));
        Self { session: session.map(Into::into), root, program: program.map(|process| process.key) }
    }

    /// A session that is resumed has another root.
    pub fn shares_session_with(&self, other: &Self) -> bool {
        self.session == other.session && (self.session.is_some() || self.root == other.root)
    }

    /// A person's or an agent's own program goes on in their page. Two programs do not share one.
    pub fn gets_in_the_way_of(&self, other: &Self) -> bool {
        !self.shares_session_with(other)
            || self.program.zip(other.program).is_some_and(|(one, two)| one != two)
    }
}

fn session_of(process: &Process) -> Option<&str> {
    let with =
        |name: &&str| process.variables.iter().find(|one| one.starts_with(name) && one.len() > name.len());
    SESSION_VARIABLES.iter().find_map(with).map(String::as_str)
}

fn program_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_start_matches('-').trim_end_matches(".exe")
}

fn is_shell(process: &Process) -> bool {
    process.arguments.first().is_some_and(|path| SHELLS.contains(&program_name(&path.to_ascii_lowercase())))
}

/// It was given neither a command nor a script.
fn is_interactive_shell(process: &Process) -> bool {
    let is_setting = |pair: &[String]| pair[1].starts_with('-') || START_UP_FLAGS.contains(&&*pair[0]);
    is_shell(process) && process.arguments.windows(2).all(is_setting)
}

/// Whether it only runs a command that it was given, as `sh -c`, `timeout` and `npx` do.
fn passes_on(process: &Process, child: &Process) -> bool {
    let given = process.arguments.as_slice();
    let is_ours = |word: &str| {
        OUR_NAMES.contains(&program_name(word)) || word.replace('\\', "/").ends_with("dist/cli.js")
    };
    let names_us = given.iter().any(|argument| argument.split([' ', '\n', '"', '\'']).any(is_ours));
    let names_child =
        !child.arguments.is_empty() && given.get(1..).is_some_and(|rest| rest.ends_with(&child.arguments));
    if is_shell(process) { !is_interactive_shell(process) } else { names_us || names_child }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the outermost process to the command. `NAME=value` in front of one holds for it and those below it.
    fn caller_of(commands: &[&str]) -> (Option<String>, Option<u32>, Option<u32>) {
        let (mut line, mut variables) = (Vec::new(), Vec::new());
        for (id, command) in (0..).zip(commands) {
            let (set, arguments): (Vec<String>, _) =
                command.split(' ').map(Into::into).partition(|word: &String| word.contains('='));
            variables.extend(set);
            let key = ProcessKey { id, started: 0 };
            line.insert(0, Process { key, parent: 0, arguments, variables: variables.clone() });
        }
        let Caller { session, root, program } = Caller::of(&line);
        (session, root.map(|key| key.id), program.map(|key| key.id))
    }

    #[test]
    fn a_person_is_their_terminal_however_the_command_is_wrapped() {
        for below in [
            &["ego-native look"][..],
            &["timeout 5 ego-native look", "ego-native look"],
            &["npm exec ego-native", "sh -c ego-native", "ego-native", "node /x/dist/cli.js"],
            &["sudo bash task.sh", "bash task.sh", "ego-native look"],
            &["zsh -l", "/bin/bash --rcfile /x/rc -i", "ego-native look"],
        ] {
            assert_eq!(caller_of(&[&["sshd", "-bash"], below].concat()), (None, Some(1), None), "{below:?}");
        }
    }

    #[test]
    fn an_agent_without_a_variable_is_its_process() {
        assert_eq!(caller_of(&["init", "node agent.js", "bash -c x", "ego-native"]), (None, None, Some(1)));
        assert_eq!(caller_of(&["-zsh", "aider", "bash", "ego-native"]), (None, Some(0), Some(1)));
    }

    #[test]
    fn an_agent_with_a_variable_is_its_session() {
        let session = Some("CODEX_THREAD_ID=7".to_owned());
        let start = ["-zsh", "codex", "CODEX_THREAD_ID=7 bash -lc x"];
        assert_eq!(caller_of(&[&start[..], &["ego-native"]].concat()), (session.clone(), Some(1), None));
        assert_eq!(
            caller_of(&[&start[..], &["python a.py", "ego-native"]].concat()),
            (session, Some(1), Some(3))
        );
    }
}
