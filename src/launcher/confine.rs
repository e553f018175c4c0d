//! Starts a program that can reach only the files it is given. The kernel's Landlock holds it to that.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde::Deserialize;

/// Holds the `Grants` as JSON. The arguments are then the program and its own.
pub const GRANTS_VARIABLE: &str = "EGO_NATIVE_GRANTS";
const RIGHTS: ABI = ABI::V6;

#[derive(Deserialize)]
struct Grants {
    read: Vec<PathBuf>,
    write: Vec<PathBuf>,
}

/// Returns only if it fails.
pub fn run(grants: &str, arguments: &[OsString]) -> io::Result<std::convert::Infallible> {
    let Grants { read, write } = serde_json::from_str(grants)?;
    let [program, arguments @ ..] = arguments else { return Err(io::ErrorKind::InvalidInput.into()) };
    let unsafe_to_make = AccessFs::MakeSym | AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::Execute;
    let restrict = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(RIGHTS))?
            .scope(Scope::Signal)?
            .create()?
            .add_rules(path_beneath_rules(read, AccessFs::from_read(RIGHTS)))?
            .add_rules(path_beneath_rules(write, AccessFs::from_all(RIGHTS) & !unsafe_to_make))?
            .restrict_self()
    };
    if restrict().map_err(io::Error::other)?.ruleset == RulesetStatus::NotEnforced {
        return Err(io::Error::other(
            "--confine needs Landlock, which this kernel lacks or has turned off (Linux 5.13 or later). Nothing was run",
        ));
    }
    forbid_io_rings()
        .map_err(|cause| io::Error::other(format!("--confine needs seccomp ({cause}). Nothing was run")))?;
    Err(Command::new(program).args(arguments).env_remove(GRANTS_VARIABLE).exec())
}

/// The seal takes rings away later, since they pass its filter. A Node that has one by then would abort.
fn forbid_io_rings() -> Result<(), seccompiler::Error> {
    let rules = [(libc::SYS_io_uring_setup, Vec::new())].into();
    let refusal = SeccompAction::Errno(libc::ENOSYS.unsigned_abs());
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
