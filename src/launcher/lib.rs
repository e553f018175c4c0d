//! The command: hands a script to the Node process that stands by, or starts one, and then ends as it ends.
//!
//! Either way the script runs in a process group of its own and holds one end of a socket, the lifeline.
//! If the command is killed, that end closes, and the script writes what it has printed and dies.
//!
//! On Windows, npm's shims start Node themselves, and only `paths` is used.

#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
mod handover;
#[cfg(unix)]
mod node_choice;
pub mod paths;
#[cfg(target_os = "linux")]
mod rights;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod spawn;
#[cfg(target_os = "linux")]
pub mod standby;

#[cfg(unix)]
use std::ffi::OsString;
#[cfg(unix)]
use std::io;

pub const LIFELINE_VARIABLE: &str = "EGO_NATIVE_LIFELINE";
/// Where `cli.js` is, when this executable has come in a package of its own.
#[cfg(unix)]
const PROGRAM_VARIABLE: &str = "EGO_NATIVE_PROGRAM";
#[cfg(unix)]
const NOT_FOUND_CODE: i32 = 127;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Code(i32),
    Signal(i32),
}

#[cfg(unix)]
impl From<std::process::ExitStatus> for Ending {
    fn from(status: std::process::ExitStatus) -> Self {
        std::os::unix::process::ExitStatusExt::signal(&status)
            .map_or(Self::Code(status.code().unwrap_or(1)), Self::Signal)
    }
}

#[cfg(unix)]
pub fn run() -> ! {
    match launch(&std::env::args_os().skip(1).collect::<Vec<_>>()) {
        Ok(ending) => signals::end_as(ending),
        Err(cause) => {
            eprintln!("ego-native: cannot run Node: {cause}");
            std::process::exit(NOT_FOUND_CODE)
        }
    }
}

#[cfg(unix)]
fn launch(arguments: &[OsString]) -> io::Result<Ending> {
    #[cfg(target_os = "linux")]
    if let Ok(grants) = std::env::var(confine::GRANTS_VARIABLE) {
        match confine::run(&grants, arguments)? {}
    }
    let program = match std::env::var_os(PROGRAM_VARIABLE) {
        Some(program) => program.into(),
        None => std::env::current_exe()?.canonicalize()?.with_file_name("cli.js"),
    };
    let node = paths::locate("node").ok_or_else(|| io::Error::other("`node` is not on PATH"))?;
    #[cfg(target_os = "linux")]
    if let Some(ending) = handover::run_on_standby(&node, &program, arguments) {
        return Ok(ending);
    }
    spawn::run_node(&node, &program, arguments)
}
