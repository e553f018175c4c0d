//! Keeps a Node process standing by for the next command, and spares for a while after a burst of scripts.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use parking_lot::Mutex;
use tokio::io::Interest;
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use ego_launcher::Ending;
use ego_launcher::paths::STANDBY_EXTENSIONS;
use ego_launcher::standby::{self, Report};

/// Starting the next one would take processor time from a short script.
const HEAD_START: Duration = Duration::from_millis(400);
const AFTER_EXIT: Duration = Duration::from_millis(5);
/// While spares are left, none is started until scripts have paused for this long.
const PAUSE: Duration = Duration::from_millis(100);
/// A script that finds no standby this soon after another has taken one is part of a burst.
const BURST: Duration = Duration::from_secs(1);
const SPARES_LAST: Duration = Duration::from_secs(45);
const MOST_FAILURES: u32 = 3;

pub struct Standbys {
    command: Vec<String>,
    keeper_socket: PathBuf,
    usage: Mutex<Usage>,
    spares_until: watch::Sender<Instant>,
    /// They start one at a time, which leaves the browser a processor.
    starting: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Usage {
    /// The processes that are starting or idle.
    own: HashSet<u32>,
    ready: HashSet<u32>,
    taken_at: Option<Instant>,
}

impl Standbys {
    pub fn new(command: Vec<String>, keeper_socket: &Path) -> Self {
        Self {
            command,
            keeper_socket: keeper_socket.into(),
            usage: Mutex::default(),
            spares_until: watch::Sender::new(Instant::now()),
            starting: tokio::sync::Mutex::default(),
        }
    }

    /// The variables that the keeper was started with are theirs too. Dropping the future ends the idle ones.
    pub async fn keep_ready(&self) {
        if !self.command.is_empty() && standby::is_allowed(&standby::own_environment()) {
            futures_util::future::join_all((0..STANDBY_EXTENSIONS.len()).map(|slot| self.keep_filled(slot)))
                .await;
        }
    }

    /// Call for each process that connects to the keeper.
    pub fn note_client(&self, process: u32) {
        let usage = self.usage.lock();
        if !usage.own.contains(&process) && usage.taken_at.is_some_and(|at| at.elapsed() < BURST) {
            self.spares_until.send_replace(Instant::now() + SPARES_LAST);
        }
    }

    async fn keep_filled(&self, slot: usize) {
        let mut failures = 0;
        while failures < MOST_FAILURES {
            _ = self.spares_until.subscribe().wait_for(|until| slot == 0 || *until > Instant::now()).await;
            match self.serve_one(slot).await {
                Ok(()) => failures = 0,
                Err(_) => failures += 1,
            }
        }
    }

    /// Fails if the process never got ready.
    async fn serve_one(&self, slot: usize) -> io::Result<()> {
        let turn = self.starting.lock().await;
        while let Some(until) = self.end_of_burst() {
            sleep_until(until).await;
        }
        let mut idle = Idle::start(self, slot)?;
        idle.next_message().await?;
        idle.is_ready = true;
        drop(turn);
        self.usage.lock().ready.insert(idle.process);
        let caller = tokio::select! {
            caller = idle.next_message() => caller,
            () = self.end_of_spares(), if slot > 0 => idle.dismiss().await,
        };
        idle.stop_counting();
        let Some((caller, script)) =
            caller.ok().flatten().and_then(|caller| Some((caller, idle.child.take()?)))
        else {
            _ = std::fs::remove_file(&idle.socket);
            return Ok(());
        };
        self.usage.lock().taken_at = Some(Instant::now());
        if slot > 0 {
            self.spares_until.send_replace(Instant::now() + SPARES_LAST);
        }
        _ = timeout(HEAD_START, tokio::spawn(report_ending(script, caller.into()))).await;
        sleep(AFTER_EXIT).await;
        Ok(())
    }

    fn end_of_burst(&self) -> Option<Instant> {
        let usage = self.usage.lock();
        usage.taken_at.map(|at| at + PAUSE).filter(|&until| !usage.ready.is_empty() && until > Instant::now())
    }

    async fn end_of_spares(&self) {
        loop {
            let until = *self.spares_until.borrow();
            if until <= Instant::now() {
                return;
            }
            sleep_until(until).await;
        }
    }
}

async fn report_ending(mut script: Child, caller: UnixStream) {
    match script.wait().await.map(Ending::from) {
        Ok(Ending::Code(code)) => standby::report(&caller, Report::Exited, code),
        Ok(Ending::Signal(signal)) => standby::report(&caller, Report::Killed, signal),
        Err(_) => {}
    }
}

/// A process that no script has taken yet.
struct Idle<'all> {
    all: &'all Standbys,
    process: u32,
    child: Option<Child>,
    is_ready: bool,
    link: tokio::net::UnixStream,
    socket: PathBuf,
}

impl<'all> Idle<'all> {
    fn start(all: &'all Standbys, slot: usize) -> io::Result<Self> {
        let socket = all.keeper_socket.with_extension(STANDBY_EXTENSIONS[slot]);
        let mut command = Command::new(&all.command[0]);
        command.args(&all.command[1..]).arg(&socket);
        command.env_clear().envs(standby::start_up_variables(standby::own_environment()));
        let (ours, theirs) = UnixStream::pair()?;
        let placeholder = |child_fd| Ok(FdMapping { parent_fd: File::open("/dev/null")?.into(), child_fd });
        let placeholders = standby::RESERVED_DESCRIPTORS.map(placeholder).collect::<io::Result<_>>()?;
        command.fd_mappings(placeholders).map_err(io::Error::other)?;
        ours.set_nonblocking(true)?;
        let link = tokio::net::UnixStream::from_std(ours)?;
        // A group of its own, so that the caller's signals reach the script's children too.
        let child = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).process_group(0).spawn()?;
        let process = child.id().unwrap_or_default();
        all.usage.lock().own.insert(process);
        Ok(Self { all, process, child: Some(child), is_ready: false, link, socket })
    }

    /// The first says that it is ready, and the second has the lifeline of the command whose place it has taken.
    async fn next_message(&self) -> io::Result<Option<OwnedFd>> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let receive = || standby::receive_descriptors(&self.link, &mut space);
        Ok(self.link.async_io(Interest::READABLE, receive).await?.pop())
    }

    fn stop_counting(&self) {
        self.all.usage.lock().ready.remove(&self.process);
    }

    /// It is asked and not killed, since a command may be reaching it just now.
    async fn dismiss(&self) -> io::Result<Option<OwnedFd>> {
        rustix::net::shutdown(&self.link, rustix::net::Shutdown::Write)?;
        self.next_message().await
    }
}

/// One that is still starting would not notice the keeper's end at once. One that is ready may have a step to finish.
impl Drop for Idle<'_> {
    fn drop(&mut self) {
        self.stop_counting();
        self.all.usage.lock().own.remove(&self.process);
        if let Some(child) = self.child.as_mut().filter(|_| !self.is_ready) {
            _ = child.start_kill();
        }
    }
}
