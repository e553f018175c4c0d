//! The keeper process: one browser, and a client for each script that connects.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use serde_json::json;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::home::{Home, is_same_user, lock};
use super::standby::Standbys;
use super::store::{self, Found, SavedLaunch, Store};
use super::{AttachOptions, Greeting, STOP, VERSION};
use crate::error::{Error, Result};
use crate::host::browser::Browser;
use crate::host::calls::{finish_round, restore_shared_logins, save, write_records};
use crate::host::hub::{ClientKind, Hub, HubOptions};
use crate::host::protocol::{Kind, Note, Peer};
use crate::host::sandbox;
use crate::host::space::Spaces;
use crate::transport::{LARGEST_MESSAGE, Socket, Throttle, runtime};

pub const READY: &str = "ready";
/// While a script or a person is at work, the work is also saved this often.
const SAVE_EVERY: Duration = Duration::from_secs(5);
/// A client that is this far behind has stopped reading.
const LARGEST_BACKLOG: usize = LARGEST_MESSAGE / 2;

/// Why a keeper ends while its browser lives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Stopped,
    Idle(Duration),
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
    let home = Home::open(options)?;
    let failed = |cause| Error::io(format!("the keeper cannot set up in {}", home.folder.display()), cause);
    // The lock on the log says that this keeper lives.
    let life = home.open_log().map_err(failed)?;
    if tokio::time::timeout(Duration::from_millis(100), lock(&life)).await.is_err() {
        _ = writeln!(io::stdout(), "{READY}");
        return Ok(());
    }
    life.set_len(0).map_err(failed)?;
    let timeout = Duration::from_millis(options.timeout_ms);
    let store = Arc::new(Store::new(home.saved.clone(), SavedLaunch::of(options)));
    let saved =
        HubOptions { spaces: restored_spaces(&home)?, store: Some(store.clone()), ..HubOptions::default() };
    let browser =
        Browser::open(options.remote.as_ref(), &options.launch, timeout, Throttle::default(), saved).await?;
    let hub = browser.hub.clone();
    let mut clients = JoinSet::new();
    let standbys = Standbys::new(options.standby.clone(), &home.socket);
    let mut ending = None;
    let mut has_listened = false;
    let listening = async {
        restore_shared_logins(&hub).await?;
        save_or_log(&hub).await;
        _ = fs::remove_file(&home.socket);
        let listener = UnixListener::bind(&home.socket).map_err(failed)?;
        log(&format!("version {VERSION}, process {}", std::process::id()));
        _ = writeln!(io::stdout(), "{READY}");
        has_listened = true;
        let reason = tokio::select! {
            reason = accept(listener, options, &hub, &standbys, &mut clients) => reason,
            never = stand_by(&standbys) => never,
            never = keep_saving(&hub) => never,
        };
        Ok(match *ending.insert(reason) {
            Ending::Stopped => "the keeper was stopped".into(),
            Ending::Idle(idle) => format!("no script came for {idle:?}"),
        })
    };
    let reason =
        browser.run(async { listening.await.unwrap_or_else(|error: Error| error.to_string()) }).await;

    for extension in ego_launcher::paths::STANDBY_EXTENSIONS {
        _ = fs::remove_file(home.socket.with_extension(extension));
    }
    _ = fs::remove_file(&home.socket);
    log(&format!("ended: {reason}"));
    write_records(&hub).await;
    let _turn = store.turn().await;
    if ending == Some(Ending::Stopped) {
        store::forget(&home.saved);
    } else {
        store.close(reason.to_string(), ending.is_some() && options.launch.profile.is_some())?;
    }
    if has_listened { Ok(()) } else { Err(reason) }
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

async fn keep_saving<T>(hub: &Hub) -> T {
    loop {
        tokio::time::sleep(SAVE_EVERY).await;
        if hub.is_needed_by_user() || hub.has_running_script() {
            save_or_log(hub).await;
            write_records(hub).await;
        }
    }
}

async fn save_or_log(hub: &Hub) {
    if let Err(error) = save(hub).await {
        log(&error.to_string());
    }
}

async fn stand_by<T>(standbys: &Standbys) -> T {
    standbys.keep_ready().await;
    std::future::pending().await
}

async fn accept(
    listener: UnixListener,
    options: &AttachOptions,
    hub: &Arc<Hub>,
    standbys: &Standbys,
    clients: &mut JoinSet<()>,
) -> Ending {
    let mut launch = options.public_launch();
    launch.headless.get_or_insert(true);
    launch.args.get_or_insert_default();
    launch.history.get_or_insert(true);
    let greeting = json!(Greeting { version: VERSION.into(), launch: json!(launch) }).to_string();
    let (stop, idle) = (Arc::new(Notify::new()), Duration::from_millis(options.idle_ms));
    // However short the idle time, the script that started us must get its turn.
    let mut timeout = idle.max(Duration::from_secs(5));
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) if is_same_user(&stream) => {
                    timeout = idle;
                    if let Some(process) = process_at(&stream) {
                        standbys.note_client(process);
                    }
                    clients.spawn(serve_client(stream, greeting.clone(), hub.clone(), stop.clone()));
                }
                Ok(_) => log("refused a client of another user"),
                Err(cause) => {
                    log(&format!("cannot accept a client: {cause}"));
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            },
            _ = clients.join_next(), if !clients.is_empty() => {}
            () = tokio::time::sleep(timeout) => {
                if clients.len() <= hub.sleeping_clients() && !hub.is_needed_by_user() {
                    _ = save(hub).await;
                    return Ending::Idle(idle);
                }
            }
            () = stop.notified() => return Ending::Stopped,
        }
    }
}

fn process_at(stream: &UnixStream) -> Option<u32> {
    Some(stream.peer_cred().ok()?.pid()?.cast_unsigned())
}

/// A client's first frame is empty, to join, or says to stop.
async fn serve_client(stream: UnixStream, greeting: String, hub: Arc<Hub>, stop: Arc<Notify>) {
    let process = process_at(&stream);
    let (socket, id) = (Socket::new(stream), hub.reserve_client());
    if let Some(process) = process {
        hub.lock().clients.note_process(id, process);
    }
    socket.send(greeting.into_bytes());
    let mut joining = None;
    let receive = |frame: &[u8]| match Kind::unframe(frame) {
        Some((kind, body)) => hub.receive_from_client(id, kind, body),
        None if frame == STOP => stop.notify_one(),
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
    hub.leave(id);
    finish_round(&hub);
    tokio::spawn(async move { save_or_log(&hub).await });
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

fn log(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}
