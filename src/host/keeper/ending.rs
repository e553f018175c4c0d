//! Ends a keeper from outside: for `stop`, for `forget`, and for one of another version.

use std::fs;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};

use super::attach::{greet, in_time, not_running};
use super::home::{Home, lock};
use super::store::{self, Found, Saved};
use super::{AttachOptions, Greeting, RETIRE, STOP, VERSION, migration};
use crate::error::{Code, Error, Result};
use crate::host::client::Link;
use crate::host::guard::policy::in_words;
use crate::host::own_profile;
use crate::host::process::LaunchOptions;
use crate::host::protocol::{Note, Peer, Ready};
use crate::host::record::files::RecordFiles;
use crate::system::channel::{Dialled, process_at};
use crate::system::children;

/// A keeper that does not greet by then is stuck or suspended.
const TIME_TO_GREET: Duration = Duration::from_secs(2);
/// For its last save, and for its browser to write the profile.
const TIME_TO_END: Duration = Duration::from_secs(14);
pub const BUSY: &str = "a script is running in it";
pub const IN_PERSONS_HANDS: &str = "a person is using it";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    IfIdle,
    Now,
}

/// Sends `Ready` once a keeper has been stopped and is gone. Its tabs and options end, also if it was not running.
pub async fn stop(options: &AttachOptions, drops_guards: bool, link: &Link) -> Result<Error> {
    let home = Home::open(&options.folders, &options.name)?;
    let (was_running, _turn) = in_time(options, end_any(options, &home, link)).await?;
    let mut guards = String::new();
    store::amend(&home.saved, |saved| {
        guards = in_words(&saved.launch.options.guards);
        saved.stop(drops_guards);
    })?;
    if !guards.is_empty() {
        let text = if drops_guards {
            format!("these guards are dropped, and the logins stay: {guards}")
        } else {
            format!("these guards hold for the next keeper too: {guards}. `stop --drop-guards` ends them")
        };
        link.inbox.note(&Note::Notice { text });
    }
    if !was_running {
        return Err(not_running(options));
    }
    link.inbox.note(&Note::Ready(Ready::default()));
    Ok(Code::HostDisconnected.error("the keeper was stopped"))
}

/// Sends `Ready` once all is erased. The connection then ends with what has gone, in words.
pub async fn forget(options: &AttachOptions, link: &Link) -> Result<Error> {
    let home = Home::open(&options.folders, &options.name)?;
    let _ended = in_time(options, end_any(options, &home, link)).await?;
    let saved = if let Ok(Found::Work(saved)) = store::read(&home.saved) { Some(saved) } else { None };
    let records = RecordFiles::beside(&home.saved).read_all().len();
    let failed = |cause| Error::io(format!("cannot erase all in {}", home.folder.display()), cause);
    let had_profile = own_profile::erase(&home.profile).await.map_err(failed)?;
    store::forget(&home.saved).map_err(failed)?;
    link.inbox.note(&Note::Ready(Ready::default()));
    let mut summary = summary_of(saved.as_deref(), had_profile, records);
    if options.folders.downloads().exists() {
        summary = format!("{summary}\nDownloads stay in {}.", options.folders.downloads().display());
    }
    Ok(Code::HostDisconnected.error(summary))
}

fn summary_of(saved: Option<&Saved>, had_profile: bool, records: usize) -> String {
    let counted = |count: usize, what: &str| {
        (count > 0).then(|| format!("{count} {what}{}", if count > 1 { "s" } else { "" }))
    };
    let (spaces, launch) =
        (saved.map_or(&[][..], |saved| &saved.work.spaces), saved.map(|saved| &saved.launch.options));
    let guards = launch.map(|launch| &launch.guards).filter(|guards| !guards.is_empty());
    let gone = [
        (had_profile || saved.is_some()).then(|| "the keeper's logins".into()),
        counted(spaces.len(), "space"),
        counted(spaces.iter().map(|space| space.tabs.len()).sum(), "tab"),
        counted(records, "record"),
        guards.map(|guards| format!("its guards ({})", in_words(guards))),
    ];
    let gone = gone.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let untouched = match launch {
        Some(launch) if launch.connection.is_some() => "\nThe connected browser is untouched.".into(),
        _ => launch.and_then(LaunchOptions::profile_in_use).map_or_else(String::new, |profile| {
            format!("\nThe profile {} is untouched, with its logins.", profile.display())
        }),
    };
    if gone.is_empty() { "There was nothing to forget.".into() } else { format!("Erased {gone}.{untouched}") }
}

/// Returns whether one was running, and the turn, so that none starts while its files are changed.
async fn end_any(options: &AttachOptions, home: &Home, link: &Link) -> Result<(bool, fs::File)> {
    let turn = home.turn().await.map_err(|cause| Error::io("cannot stop the keeper", cause))?;
    let was_running = end_at(options, home, home, Urgency::Now).await?;
    let was_earlier_running = migration::adopt_earlier(options, home, Urgency::Now, link).await?;
    Ok((was_running || was_earlier_running, turn))
}

/// Ends the keeper that is `at` a home, if there is one. `heir` is where its work goes on.
pub async fn end_at(options: &AttachOptions, at: &Home, heir: &Home, urgency: Urgency) -> Result<bool> {
    let mut stream = at.dial().await?;
    // One that has lost its socket is about to bind it again.
    let patience = tokio::time::Instant::now() + TIME_TO_GREET;
    while stream.is_none() && at.is_held() && tokio::time::Instant::now() < patience {
        sleep(Duration::from_millis(20)).await;
        stream = at.dial().await?;
    }
    let process =
        stream.as_ref().and_then(process_at).or_else(|| at.is_held().then(|| logged_process(at))?);
    match timeout(TIME_TO_GREET, greet(stream)).await {
        Ok(Some(found)) => end_keeper(found, options, at, heir, urgency).await?,
        _ if process.is_none() => return Ok(false),
        _ if urgency == Urgency::Now => kill(process, at).await?,
        _ => return Err(left_alone(options, "of another version", "it does not answer")),
    }
    _ = fs::remove_file(&at.socket);
    Ok(true)
}

pub async fn end_keeper(
    (mut stream, greeting): (Dialled, Greeting),
    options: &AttachOptions,
    at: &Home,
    heir: &Home,
    urgency: Urgency,
) -> Result<()> {
    let process = process_at(&stream);
    let refuse =
        |reason: &str| left_alone(options, &format!("version {}, not {VERSION}", greeting.version), reason);
    if greeting.version.starts_with("0.3.") {
        let remains = migration::prepare_end(stream, urgency).await.map_err(refuse)?;
        kill(process, at).await?;
        return remains.pass_on(at, heir).await;
    }
    let frame = if urgency == Urgency::Now { STOP } else { RETIRE };
    let mut answer = Vec::new();
    _ = stream.write_all(&[frame, b"\0"].concat()).await;
    if urgency == Urgency::IfIdle {
        _ = timeout(TIME_TO_GREET, BufReader::new(&mut stream).read_until(0, &mut answer)).await;
        match String::from_utf8_lossy(&answer).trim_end_matches('\0') {
            RETIRING => {}
            "" => return Err(refuse("it cannot pass its work on")),
            reason => return Err(refuse(reason)),
        }
    }
    match timeout(TIME_TO_END, await_end(at)).await {
        Ok(ended) => ended,
        Err(_) => kill(process, at).await,
    }
}

/// The answer of a keeper that gives way.
pub const RETIRING: &str = "retiring";

fn left_alone(options: &AttachOptions, what: &str, reason: &str) -> Error {
    let name = &options.name;
    Code::BrowserUnavailable.error(format!(
        "the keeper {name:?} is {what}, and was not replaced because {reason}. Try again later, \
         or close its tabs with `ego-native stop --keeper {name}`"
    ))
}

fn logged_process(home: &Home) -> Option<u32> {
    let log = fs::read_to_string(&home.log).ok()?;
    log.lines().find_map(|line| line.split_once(", process ")?.1.parse().ok())
}

/// Its browser then ends too.
async fn kill(process: Option<u32>, home: &Home) -> Result<()> {
    if let Some(process) = process {
        children::kill(process);
    }
    await_end(home).await
}

async fn await_end(home: &Home) -> Result<()> {
    let waiting = async { lock(&home.open_log()?).await };
    waiting.await.map_err(|cause| Error::io("cannot stop the keeper", cause))
}
