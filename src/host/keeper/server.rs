//! The keeper process: one browser, and a client for each script that connects.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use serde_json::json;
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::ending::{BUSY, IN_PERSONS_HANDS, RETIRING};
use super::home::{Home, lock};
use super::standby::Standbys;
use super::store::{self, Found, SavedLaunch, Store};
use super::upkeep::{CHECK_EVERY, Presence, keep_saving, save_or_log};
use super::{AttachOptions, Greeting, RETIRE, STOP, VERSION};
use crate::error::{Error, Result};
use crate::host::browser::Browser;
use crate::host::calls::{finish_round, restore_shared_logins, write_records};
use crate::host::hub::{ClientKind, Hub, HubOptions};
use crate::host::process::LaunchOptions;
use crate::host::protocol::{Kind, Note, Peer};
use crate::host::sandbox;
use crate::host::space::Spaces;
use crate::system::channel::Stream;
use crate::transport::{LARGEST_MESSAGE, Socket, Throttle, runtime};

pub const READY: &str = "ready";
pub const REPLACED: &str = "its keeper was replaced by one of another version";
/// A client that is this far behind has stopped reading.
const LARGEST_BACKLOG: usize = LARGEST_MESSAGE / 2;

/// Why a keeper ends while its browser lives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Stopped,
    Replaced,
    Idle(Duration),
    /// Its files were removed, and cannot be put back.
    Homeless,
}

/// Runs a keeper to its end, with the options on stdin. The first line on stdout is `ready`, or an error as a JSON string.
pub fn run() -> Result<()> {
    let options: AttachOptions = serde_json::from_reader(io::stdin().lock())
        .map_err(|cause| Error::io("cannot read the keeper's options", cause))?;
    let runtime = runtime()?;
    let served = runtime.block_on(runtime.spawn(async move { serve(&options).await }));
    if let Err(error) = served.unwrap_or_else(|panic| Err(Error::io("the keeper failed", panic))) {
        _ = writeln!(io::stdout(), "{}", json!(error.to_string()));
    }
    Ok(())
}

async fn serve(options: &AttachOptions) -> Result<()> {
    let home = Home::open(&options.folders, &options.name)?;
    let failed = |cause| Error::io(format!("the keeper cannot set up in {}", home.folder.display()), cause);
    // The lock on the log says that this keeper lives.
    let life = home.open_log().map_err(failed)?;
    if tokio::time::timeout(Duration::from_millis(100), lock(&life)).await.is_err() {
        _ = writeln!(io::stdout(), "{READY}");
        return Ok(());
    }
    // Windows cannot empty a file through a handle that appends.
    fs::write(&home.log, "").map_err(failed)?;
    let timeout = Duration::from_millis(options.timeout_ms);
    let store = Arc::new(Store::new(home.saved.clone(), SavedLaunch::of(options)));
    sandbox::expect_to_serve(&home.socket)?;
    let has_saved_work = home.saved.exists();
    let saved =
        HubOptions { spaces: restored_spaces(&home)?, store: Some(store.clone()), ..HubOptions::default() };
    let has_own_profile = options.launch.profile_in_use().is_none() && options.remote.is_none();
    let launch = LaunchOptions {
        own_profile: has_own_profile.then(|| home.profile.clone()),
        ..options.launch.clone()
    };
    let browser =
        Browser::open(options.remote.as_ref(), &launch, timeout, Throttle::default(), saved).await?;
    let hub = browser.hub.clone();
    let mut clients = JoinSet::new();
    let standbys = Standbys::new(options.standby.clone(), &home.socket);
    let mut ending = None;
    let mut presence = None;
    let listening = async {
        restore_shared_logins(&hub, has_own_profile && has_saved_work).await?;
        save_or_log(&hub).await;
        let presence =
            presence.insert(Presence::announce(&home, life.try_clone().map_err(failed)?).map_err(failed)?);
        _ = writeln!(io::stdout(), "{READY}");
        let renewed = Notify::new();
        let keeper = Keeper { options, home: &home, hub: &hub, standbys: &standbys, renewed: &renewed };
        let reason = tokio::select! {
            reason = keeper.accept(presence, &mut clients) => reason,
            never = stand_by(&standbys, &renewed) => never,
            never = keep_saving(&hub) => never,
        };
        if reason != Ending::Homeless {
            save_or_log(&hub).await;
        }
        Ok(match *ending.insert(reason) {
            Ending::Stopped => "the keeper was stopped".into(),
            Ending::Replaced => REPLACED.into(),
            Ending::Idle(idle) => format!("no script came for {idle:?}"),
            Ending::Homeless => format!("{} was removed", home.folder.display()),
        })
    };
    let (reason, has_closed_in_order) =
        browser.run(async { listening.await.unwrap_or_else(|error: Error| error.to_string()) }).await;
    if ending == Some(Ending::Homeless) {
        return Ok(());
    }

    for extension in ego_launcher::paths::STANDBY_EXTENSIONS {
        _ = fs::remove_file(home.socket.with_extension(extension));
    }
    _ = fs::remove_file(&home.socket);
    log(&format!("ended: {reason}"));
    write_records(&hub).await;
    let _turn = store.turn().await;
    store.close(reason.to_string(), ending.is_some() && has_closed_in_order)?;
    if presence.is_some() { Ok(()) } else { Err(reason) }
}

fn restored_spaces(home: &Home) -> Result<Spaces> {
    Ok(match store::read(&home.saved)? {
        Found::Work(saved) => {
            let killed = if sandbox::ends_background_processes() {
                "a sandbox ends the keeper with each command; `ego-native doctor` says what mends that"
            } else {
                "the keeper was killed"
            };
            Spaces::restored(saved.work, saved.ending.as_deref().unwrap_or(killed))
        }
        Found::Nothing | Found::Damaged(_) => Spaces::default(),
    })
}

/// Those whose sockets have gone with ours can no longer be reached, so they begin anew.
async fn stand_by<T>(standbys: &Standbys, renewed: &Notify) -> T {
    loop {
        let keeping = async {
            standbys.keep_ready().await;
            std::future::pending::<()>().await;
        };
        tokio::select! {
            () = keeping => {}
            () = renewed.notified() => {}
        }
    }
}

struct Keeper<'a> {
    options: &'a AttachOptions,
    home: &'a Home,
    hub: &'a Arc<Hub>,
    standbys: &'a Standbys,
    renewed: &'a Notify,
}

impl Keeper<'_> {
    fn greeting(&self) -> String {
        let mut launch = self.options.public_launch();
        launch.headless.get_or_insert(true);
        launch.args.get_or_insert_default();
        launch.history.get_or_insert(true);
        json!(Greeting { version: VERSION.into(), launch: json!(launch) }).to_string()
    }

    async fn accept(&self, presence: &mut Presence, clients: &mut JoinSet<()>) -> Ending {
        let Self { hub, home, options, .. } = *self;
        let (greeting, idle) = (self.greeting(), Duration::from_millis(options.idle_ms));
        let (end, mut asked_to_end) = mpsc::unbounded_channel();
        // However short the idle time, the script that started us must get its turn.
        let mut idle_at = Instant::now() + idle.max(Duration::from_secs(5));
        let mut checks = tokio::time::interval(CHECK_EVERY);
        loop {
            tokio::select! {
                biased;
                Some(ending) = asked_to_end.recv() => return ending,
                _ = checks.tick() => if !presence.is_intact(home) {
                    let Ok(renewed) = presence.renew(home, options) else { return Ending::Homeless };
                    *presence = renewed;
                    self.renewed.notify_one();
                    hub.records().mark_unwritten();
                    save_or_log(hub).await;
                },
                accepted = presence.listener.accept() => match accepted {
                    Ok(Some((stream, process))) => {
                        idle_at = Instant::now() + idle;
                        if let Some(process) = process {
                            self.standbys.note_client(process);
                        }
                        clients.spawn(serve_client(stream, process, greeting.clone(), hub.clone(), end.clone()));
                    }
                    Ok(None) => log("refused a client of another user"),
                    Err(cause) => {
                        log(&format!("cannot accept a client: {cause}"));
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                },
                _ = clients.join_next(), if !clients.is_empty() => idle_at = Instant::now() + idle,
                () = tokio::time::sleep_until(idle_at) => {
                    let after_step = hub.clients().last_renewal().map(|at| Instant::from_std(at) + idle);
                    if let Some(later) = after_step.filter(|&at| at > idle_at) {
                        idle_at = later;
                        continue;
                    }
                    if clients.len() <= hub.sleeping_clients() && !hub.is_needed_by_user() {
                        return Ending::Idle(idle);
                    }
                    idle_at = Instant::now() + idle;
                }
            }
        }
    }
}

fn answer_to_retiring(hub: &Hub) -> &'static str {
    if hub.is_needed_by_user() {
        IN_PERSONS_HANDS
    } else if hub.clients().is_any_at_work() {
        BUSY
    } else {
        RETIRING
    }
}

/// A client's first frame is empty, to join, or says to end.
async fn serve_client(
    stream: Stream,
    process: Option<u32>,
    greeting: String,
    hub: Arc<Hub>,
    end: mpsc::UnboundedSender<Ending>,
) {
    let (socket, id) = (Socket::new(stream), hub.reserve_client());
    if let Some(process) = process {
        hub.clients().note_process(id, process);
    }
    socket.send(greeting.into_bytes());
    let mut joining = None;
    let receive = |frame: &[u8]| match Kind::unframe(frame) {
        Some((kind, body)) => hub.receive_from_client(id, kind, body),
        None if frame == STOP => _ = end.send(Ending::Stopped),
        None if frame == RETIRE => {
            let answer = answer_to_retiring(&hub);
            socket.send(answer.into());
            if answer == RETIRING {
                _ = end.send(Ending::Replaced);
            }
        }
        None if frame.is_empty() && joining.is_none() => {
            let (hub, socket) = (hub.clone(), socket.clone());
            joining = Some(tokio::spawn(async move {
                if let Err(error) = hub.join(id, socket.clone(), ClientKind::Agent).await {
                    socket.note(&Note::Closed { failure: error.into() });
                    socket.shut_down();
                }
            }));
        }
        None => _ = socket.shut_down(),
    };
    if let Err(cause) = socket.run(&Throttle::default(), receive).await {
        log(&format!("dropped a client: {cause}"));
    }
    if let Some(joining) = joining {
        _ = joining.await;
    }
    let has_unsaved_work = hub.take_unsaved_work(id);
    hub.leave(id);
    finish_round(&hub);
    if has_unsaved_work {
        tokio::spawn(async move { save_or_log(&hub).await });
    }
}

impl Peer for Socket {
    fn deliver(&self, kind: Kind, body: &[u8]) {
        if self.backlog() <= LARGEST_BACKLOG {
            self.send(kind.frame(body));
        } else if self.shut_down() {
            log("dropped a client that had stopped reading");
        }
    }
}

pub fn log(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}
