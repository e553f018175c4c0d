//! Starts and ends browsers and keepers.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::ptr::null;

use tokio::net::windows::named_pipe::NamedPipeServer;
use tokio::sync::watch;
use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Console::{STD_ERROR_HANDLE, SetStdHandle};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW, CREATE_SUSPENDED, DETACHED_PROCESS, GetCurrentProcess,
    GetExitCodeProcess, INFINITE, OpenProcess, PROCESS_TERMINATE, ResumeThread, TerminateProcess,
    WaitForSingleObject,
};

use super::channel::{Stream, create_pipe, random_name};
use super::spawn::{Spawned, spawn};
use super::{check, own, size_of_u32};

const KILLED: u32 = 1;

/// A browser with its helpers, in a job that the system ends when this process does.
pub struct Family {
    job: OwnedHandle,
    process: OwnedHandle,
    pub pid: Option<u32>,
    exit_code: watch::Receiver<Option<u32>>,
}

impl Family {
    /// Returns our end of the browser's debugging pipe too, and its stderr.
    pub fn start(mut command: Command) -> io::Result<(Self, Stream, NamedPipeServer)> {
        // One pipe would not do: the browser's blocked read would hold up its writes.
        let ((commands, reads), (answers, writes), (stderr, complains)) = (pipe()?, pipe()?, pipe()?);
        let [from, to] = [&reads, &writes].map(|file| file.as_raw_handle().addr());
        command.arg(format!("--remote-debugging-io-pipes={from},{to}"));
        let (job, stdin, stdout) = (job()?, File::open("NUL")?, File::options().write(true).open("NUL")?);
        // It must start no helper before it is in the job. With a hidden console, Ctrl-C reaches the script alone.
        let flags = CREATE_SUSPENDED | CREATE_NO_WINDOW;
        let Spawned { id, process, thread } =
            spawn(&command, [&stdin, &stdout, &complains, &reads, &writes], flags)?;
        // SAFETY: all three handles are open.
        unsafe {
            check(AssignProcessToJobObject(job.as_raw_handle(), process.as_raw_handle()))
                .inspect_err(|_| kill(id))?;
            check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())?;
        }
        let exit_code = watch_exit(process.try_clone()?)?;
        Ok((Self { job, process, pid: Some(id), exit_code }, Stream::of_two(answers, commands), stderr))
    }

    /// If this process dies, the browser is killed before it can see `pipe` close: it holds our ends too.
    pub fn tie_to_holder(&mut self, pipe: &Stream) -> io::Result<()> {
        pipe.handles().try_for_each(|handle| {
            let (browser, mut copy) = (self.process.as_raw_handle(), std::ptr::null_mut());
            // SAFETY: both handles are open. The copy is the browser's, and goes with it.
            check(unsafe {
                DuplicateHandle(
                    GetCurrentProcess(),
                    handle,
                    browser,
                    &raw mut copy,
                    0,
                    0,
                    DUPLICATE_SAME_ACCESS,
                )
            })
        })
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let code = *self.exit_code.wait_for(Option::is_some).await.map_err(io::Error::other)?;
        Ok(ExitStatus::from_raw(code.unwrap_or(KILLED)))
    }

    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), KILLED) };
    }
}

/// Our end, and one that blocks, as a child expects.
fn pipe() -> io::Result<(NamedPipeServer, File)> {
    let name = random_name()?;
    let ours = create_pipe(&name, true)?;
    let theirs = File::options().read(true).write(true).open(name)?;
    // The other end is open, so this is done at once. Reading begins only after it.
    futures_util::FutureExt::now_or_never(tokio::task::unconstrained(ours.connect())).transpose()?;
    Ok((ours, theirs))
}

fn job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = size_of_u32::<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>();
    // SAFETY: the job is new, and the limits are of the kind and the size that are named.
    unsafe {
        let job = own(CreateJobObjectW(null(), null()))?;
        let limits = (&raw const limits).cast();
        check(SetInformationJobObject(job.as_raw_handle(), JobObjectExtendedLimitInformation, limits, size))?;
        Ok(job)
    }
}

fn watch_exit(process: OwnedHandle) -> io::Result<watch::Receiver<Option<u32>>> {
    let (tell, exit_code) = watch::channel(None);
    std::thread::Builder::new().name("ego-browser".into()).spawn(move || {
        let mut code = KILLED;
        // SAFETY: the handle is open.
        unsafe {
            WaitForSingleObject(process.as_raw_handle(), INFINITE);
            GetExitCodeProcess(process.as_raw_handle(), &raw mut code);
        }
        tell.send_replace(Some(code));
    })?;
    Ok(exit_code)
}

/// Starts a process that outlives this one, and holds nothing of it. Returns its stdin and stdout.
#[allow(clippy::needless_pass_by_value, reason = "as on other systems")]
pub fn start_detached(mut command: Command, stderr: File) -> io::Result<(NamedPipeServer, NamedPipeServer)> {
    // A folder cannot be removed while a process is in it.
    command.current_dir(std::env::var_os("SystemRoot").unwrap_or_else(|| r"\".into()));
    let ((stdin, reads), (stdout, writes)) = (pipe()?, pipe()?);
    let files = [&reads, &writes, &stderr];
    // The caller's job may forbid leaving it. The keeper then ends with that job.
    spawn(&command, files, DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB)
        .or_else(|_| spawn(&command, files, DETACHED_PROCESS))?;
    Ok((stdin, stdout))
}

pub fn kill(process: u32) {
    // SAFETY: the handle is new, and open during the second call.
    unsafe {
        if let Ok(process) = own(OpenProcess(PROCESS_TERMINATE, 0, process)) {
            TerminateProcess(process.as_raw_handle(), KILLED);
        }
    }
}

/// For a browser that another process has started. Its helpers end when it does.
pub use self::kill as kill_family;

pub fn redirect_stderr(file: &File) -> io::Result<()> {
    // SAFETY: the copy is never closed.
    check(unsafe { SetStdHandle(STD_ERROR_HANDLE, file.try_clone()?.into_raw_handle()) })
}
