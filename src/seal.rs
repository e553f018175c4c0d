//! Takes from this process, for good, the means to connect, to start a program and to load native code.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use crate::error::{Error, Result};

const FORBIDDEN: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_execve,
    libc::SYS_execveat,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_open,
    libc::SYS_io_uring_setup,
    libc::SYS_io_uring_enter,
];

/// The connections that are open stay.
pub fn seal() -> Result<()> {
    let failed = |cause: String| {
        Error::io("--confine needs seccomp, which this system refuses. Nothing was run", cause)
    };
    let program = filter().map_err(|cause| failed(cause.to_string()))?;
    seccompiler::apply_filter_all_threads(&program).map_err(|cause| failed(cause.to_string()))
}

fn filter() -> std::result::Result<BpfProgram, seccompiler::BackendError> {
    let mut rules: BTreeMap<_, _> = FORBIDDEN.iter().map(|&call| (call, Vec::new())).collect();
    let (executable, anonymous) =
        (libc::PROT_EXEC.unsigned_abs().into(), libc::MAP_ANONYMOUS.unsigned_abs().into());
    let maps_code_of_a_file = vec![
        SeccompCondition::new(2, Dword, MaskedEq(executable), executable)?,
        SeccompCondition::new(3, Dword, MaskedEq(anonymous), 0)?,
    ];
    rules.insert(libc::SYS_mmap, vec![SeccompRule::new(maps_code_of_a_file)?]);
    let signals_another = vec![SeccompCondition::new(0, Dword, Ne, std::process::id().into())?];
    rules.insert(libc::SYS_kill, vec![SeccompRule::new(signals_another)?]);
    let refusal = SeccompAction::Errno(libc::EPERM.unsigned_abs());
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?.try_into()
}
