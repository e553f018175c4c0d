//! What the system tells of a process.

use serde::{Deserialize, Serialize};

/// With its start, since an id is given out again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessKey {
    pub id: u32,
    pub started: u64,
}

pub struct Process {
    pub key: ProcessKey,
    pub parent: u32,
    pub arguments: Vec<String>,
    /// Each as `NAME=value`. Those of another user's process cannot be read.
    pub variables: Vec<String>,
}

#[cfg(target_os = "linux")]
pub fn read(id: u32) -> Option<Process> {
    let list = |file: &str| {
        let bytes = std::fs::read(format!("/proc/{id}/{file}")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).split_terminator('\0').map(Into::into).collect()
    };
    let status = std::fs::read(format!("/proc/{id}/stat")).ok()?;
    // The program's name comes before these, in brackets, and may hold anything.
    let status = String::from_utf8_lossy(&status);
    let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
    let (state, parent, started) = (fields.first()?, fields.get(1)?, fields.get(19)?);
    (*state != "Z").then_some(Process {
        key: ProcessKey { id, started: started.parse().ok()? },
        parent: parent.parse().ok()?,
        arguments: list("cmdline"),
        variables: list("environ"),
    })
}

/// On Linux this library would raise our limit of open files, which a standby must share with its caller.
#[cfg(not(target_os = "linux"))]
pub fn read(id: u32) -> Option<Process> {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
    let (mut system, pid) = (System::new(), Pid::from_u32(id));
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    let process = system.process(pid)?;
    let texts = |list: &[std::ffi::OsString]| list.iter().map(|one| one.to_string_lossy().into()).collect();
    Some(Process {
        key: ProcessKey { id, started: process.start_time() },
        parent: process.parent().map_or(0, Pid::as_u32),
        arguments: texts(process.cmd()),
        variables: texts(process.environ()),
    })
}

pub fn is_running(key: ProcessKey) -> bool {
    read(key.id).is_some_and(|process| process.key == key)
}

pub fn is_own_child(id: u32) -> bool {
    read(id).is_some_and(|process| process.parent == std::process::id())
}
