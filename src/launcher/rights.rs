//! Whether a caller has exactly the rights of this process. Whatever cannot be read counts as a difference.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;

use rustix::process::Pid;

const STATUS_FIELDS: [&str; 13] = [
    "Uid",
    "Gid",
    "Groups",
    "CapInh",
    "CapPrm",
    "CapEff",
    "CapBnd",
    "CapAmb",
    "NoNewPrivs",
    "Seccomp",
    "Seccomp_filters",
    "Cpus_allowed",
    "Mems_allowed",
];
const NAMESPACES: [&str; 10] =
    ["user", "mnt", "pid", "pid_for_children", "net", "ipc", "uts", "cgroup", "time", "time_for_children"];
const CAP_SYS_ADMIN: u64 = 1 << 21;

#[derive(Debug, PartialEq, Eq)]
pub struct Rights {
    status: Vec<(String, String)>,
    namespaces: Vec<Option<std::path::PathBuf>>,
    root: (u64, u64),
    cgroup: String,
    limits: Vec<String>,
    /// The label that a security module has given it, if the kernel has one.
    label: Option<Vec<u8>>,
    priority: i32,
}

impl Rights {
    pub fn of(process: Pid) -> io::Result<Self> {
        let path = |name: &str| format!("/proc/{}/{name}", process.as_raw_pid());
        let status = fs::read_to_string(path("status"))?;
        let fields = status
            .lines()
            .filter_map(|line| line.split_once(':'))
            .filter(|(name, _)| STATUS_FIELDS.contains(name));
        let root = fs::metadata(path("root"))?;
        Ok(Self {
            status: fields.map(|(name, value)| (name.into(), value.trim().into())).collect(),
            namespaces: NAMESPACES
                .iter()
                .map(|name| fs::read_link(path(&format!("ns/{name}"))).ok())
                .collect(),
            root: (root.dev(), root.ino()),
            cgroup: fs::read_to_string(path("cgroup"))?,
            limits: fs::read_to_string(path("limits"))?.lines().map(binding_limit).collect(),
            label: fs::read(path("attr/current")).ok(),
            priority: rustix::process::getpriority_process(Some(process))?,
        })
    }

    /// Two system call filters cannot be compared. Only one that the process could not have set itself, as a
    /// container's, is taken to be the same in all of that container.
    pub fn are_known(&self) -> bool {
        let field = |wanted: &str| {
            self.status.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
        };
        let capabilities =
            field("CapPrm").and_then(|bits| u64::from_str_radix(bits, 16).ok()).unwrap_or(u64::MAX);
        let is_imposed = field("Seccomp_filters").is_some()
            && field("NoNewPrivs") == Some("0")
            && capabilities & CAP_SYS_ADMIN == 0;
        field("Seccomp") == Some("0") || is_imposed
    }
}

/// Node raises its soft limit on open files to the hard one as it starts.
fn binding_limit(line: &str) -> String {
    line.strip_prefix("Max open files")
        .and_then(|limits| limits.split_whitespace().nth(1))
        .unwrap_or(line)
        .into()
}

/// A Landlock sandbox shows nowhere in `/proc`, but a process in one cannot open this file of a process outside.
pub fn proof_of_access(process: Pid) -> io::Result<File> {
    File::open(format!("/proc/{}/auxv", process.as_raw_pid()))
}

pub fn is_proof(offered: &File) -> io::Result<bool> {
    let (offered, own) = (offered.metadata()?, proof_of_access(rustix::process::getpid())?.metadata()?);
    Ok((offered.dev(), offered.ino()) == (own.dev(), own.ino()))
}
