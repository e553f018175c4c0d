//! Ends a script's children at its deadline. They would otherwise hold the caller's pipe open.
//!
//! A child in a process group of its own was detached on purpose, as the keeper and a browser are, and stays.

use std::collections::HashMap;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::process::{
    Pid, Signal, getpgid, getpgrp, getpid, getppid, kill_process, kill_process_group, setpgid,
};

use super::lifeline;

static IS_WANTED: AtomicBool = AtomicBool::new(false);

pub fn want_ended() {
    IS_WANTED.store(true, SeqCst);
}

pub(super) fn end_if_wanted() {
    if !IS_WANTED.load(SeqCst) {
        return;
    }
    let group = getpgrp();
    // The launcher made the group for this script alone. The script leaves it, to exit with its own code.
    if lifeline::held().is_some() && group == getpid() && join_parents_group() {
        _ = kill_process_group(group, Signal::KILL);
    } else {
        for child in descendants_in(group) {
            _ = kill_process(child, Signal::KILL);
        }
    }
}

fn join_parents_group() -> bool {
    getpgid(getppid()).is_ok_and(|parents| parents != getpgrp() && setpgid(None, Some(parents)).is_ok())
}

/// Empty on a system without `/proc`.
fn descendants_in(group: Pid) -> Vec<Pid> {
    let mut children: HashMap<Pid, Vec<Pid>> = HashMap::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let process = entry.file_name().to_str().and_then(parse_pid);
        if let Some(process) = process.filter(|&process| getpgid(Some(process)) == Ok(group))
            && let Some(parent) = parent_of(process)
        {
            children.entry(parent).or_default().push(process);
        }
    }
    let mut found = children.remove(&getpid()).unwrap_or_default();
    let mut visited = 0;
    while let Some(process) = found.get(visited) {
        found.extend(children.remove(process).unwrap_or_default());
        visited += 1;
    }
    found
}

fn parent_of(process: Pid) -> Option<Pid> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_pid())).ok()?;
    parse_pid(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim())
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}
