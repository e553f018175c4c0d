//! Says in a few lines why a browser did not start, and what mends that.

const MOST_LINES: usize = 3;
const LONGEST_LINE: usize = 240;

const NO_SANDBOX: &str = "Chromium cannot make its own sandbox here, as for a user without user namespaces in Docker. \
    Allow those, or where the machine is itself the boundary, pass --browser-arg=--no-sandbox";
const NO_DISPLAY: &str =
    "There is no display for a window. Leave out --headed and use `ego-native view`, or run under xvfb-run";
/// By what the browser has written. The first that fits counts.
const REMEDIES: [(&str, &str); 10] = [
    ("No usable sandbox", NO_SANDBOX),
    ("Failed to move to new namespace", NO_SANDBOX),
    ("SUID sandbox helper", NO_SANDBOX),
    ("--no-sandbox", NO_SANDBOX),
    ("Missing X server", NO_DISPLAY),
    ("platform failed to initialize", NO_DISPLAY),
    (
        "error while loading shared libraries",
        "It lacks a system library. Install your system's own Chromium, which brings them, or run `ego-native install`, which names what to add",
    ),
    ("Socket path too long", "The temp folder's path is too long for it. Set TMPDIR to a shorter one"),
    (
        "--database is required",
        "It cannot write to the home folder. Set HOME to a folder that this user can write to",
    ),
    ("/dev/shm", "It cannot use shared memory. Pass --browser-arg=--disable-dev-shm-usage"),
];
const OTHERWISE: &str = "Check each --browser-arg, or name another browser with --executable";

/// `words` are the end of its stderr.
pub fn explain(problem: &str, words: &str) -> String {
    if let Some((_, remedy)) = REMEDIES.iter().find(|(sign, _)| words.contains(sign)) {
        let library =
            words.lines().find_map(|line| line.split_once("shared libraries: ")?.1.split(':').next());
        return format!(
            "{problem}{}. {remedy}",
            library.map(|name| format!(", for want of {name}")).unwrap_or_default()
        );
    }
    let is_fatal = |line: &&str| line.contains(":FATAL:");
    let lines: Vec<_> =
        words.lines().find(is_fatal).map_or_else(|| words.lines().collect(), |line| vec![line]);
    let last = lines[lines.len().saturating_sub(MOST_LINES)..].iter();
    let shown: Vec<_> = last.map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]).collect();
    if shown.is_empty() {
        format!("{problem}. {OTHERWISE}")
    } else {
        format!("{problem}. Its stderr ends with:\n{}\n{OTHERWISE}", shown.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_cause_gets_its_remedy_and_no_log() {
        let told =
            explain("it ended", "chrome: error while loading shared libraries: libnss3.so: cannot open");
        assert!(told.contains("libnss3.so") && told.contains("ego-native install") && !told.contains('\n'));
    }

    #[test]
    fn a_crash_is_told_by_its_fatal_line() {
        let log = format!("[1:1:FATAL:a.cc] Check failed\n{}", "#1 0x55 <unknown>\n".repeat(50));
        assert_eq!(
            explain("it ended", &log).lines().collect::<Vec<_>>()[1..],
            ["[1:1:FATAL:a.cc] Check failed", OTHERWISE]
        );
    }
}
