//! A client of the keeper: finds it or starts it, then relays.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::ending::{self, Urgency};
use super::home::{Home, lock};
use super::resume::with_saved_options;
use super::server::READY;
use super::store::{self, Found};
use super::{AttachOptions, Greeting, VERSION, migration};
use crate::error::{Code, Error, Result};
use crate::host::client::{CLOSED_BY_CALLER, Link};
use crate::host::guard::policy::Guard;
use crate::host::process::LaunchOptions;
use crate::host::protocol::{Kind, Peer};
use crate::host::sandbox;
use crate::system::channel::Dialled;
use crate::system::children;
use crate::transport::Socket;

/// Beyond the time for the browser to start: an earlier keeper may still be saving its profile.
const EXTRA_TIME: Duration = Duration::from_secs(20);
const LONGEST_GREETING: usize = 1 << 20;

/// Returns why the connection ended.
pub async fn attach(options: &AttachOptions, link: &Link) -> Result<Error> {
    let home = Home::open(&options.folders, &options.name)?;
    let (stream, greeting) = in_time(options, reach(options, &home, link)).await?;
    check_fit(options, &greeting)?;

    let socket = Socket::new(stream);
    let outlet = socket.clone();
    link.set_uplink(move |kind, body| {
        outlet.send(kind.frame(body));
        // A script tells of its end as it exits.
        if matches!(kind, Kind::Control) {
            outlet.hand_over();
        }
    });
    socket.send(Vec::new());
    let relay = socket.run(&link.inbox.throttle, |frame| {
        if let Some((kind, body)) = Kind::unframe(frame) {
            link.inbox.deliver(kind, body);
        }
    });
    let reason = tokio::select! {
        _ = relay => {
            let log = home.log.display();
            format!("the keeper has ended, or dropped this script because it had stopped reading; see {log}")
        }
        () = link.closed() => CLOSED_BY_CALLER.into(),
    };
    socket.shut_down();
    Ok(Code::HostDisconnected.error(reason))
}

pub async fn resume(mut options: AttachOptions, link: &Link) -> Result<Error> {
    let home = Home::open(&options.folders, &options.name)?;
    if home.dial().await?.is_none() {
        in_time(&options, migration::adopt_earlier(&options, &home, Urgency::IfIdle, link)).await?;
    }
    if !matches!(store::read(&home.saved)?, Found::Work(saved) if !saved.work.spaces.is_empty()) {
        options.command.clear();
    }
    attach(&options, link).await
}

pub async fn in_time<T>(options: &AttachOptions, work: impl Future<Output = Result<T>>) -> Result<T> {
    let limit = Duration::from_millis(options.timeout_ms) + EXTRA_TIME;
    timeout(limit, work).await.map_err(|_| {
        Code::BrowserUnavailable.error(format!("the keeper {:?} did not answer in {limit:?}", options.name))
    })?
}

pub fn not_running(options: &AttachOptions) -> Error {
    Code::HostDisconnected.error(format!("the keeper {:?} is not running", options.name))
}

async fn reach(options: &AttachOptions, home: &Home, link: &Link) -> Result<(Dialled, Greeting)> {
    let failed = |cause| Code::BrowserUnavailable.error(format!("cannot start the keeper: {cause}"));
    loop {
        if let Some((stream, greeting)) = greet(home.dial().await?).await {
            if greeting.version == VERSION || !options.replaces {
                return Ok((stream, greeting));
            }
            drop(stream);
        } else if options.command.is_empty() && !home.is_held() {
            return Err(not_running(options));
        }
        let _turn = home.turn().await.map_err(failed)?;
        match greet(home.dial().await?).await {
            Some(found) if found.1.version == VERSION || !options.replaces => return Ok(found),
            Some(other) => ending::end_keeper(other, options, home, home, Urgency::IfIdle).await?,
            None => {}
        }
        let log = home.open_log().map_err(|cause| match cause.kind() {
            io::ErrorKind::ReadOnlyFilesystem if sandbox::ends_background_processes() => {
                sandbox::refusal(&format!("does not let it write to {}", home.folder.display()))
            }
            _ => failed(cause),
        })?;
        tokio::select! {
            locked = lock(&log) => locked.map_err(failed)?,
            () = tokio::time::sleep(Duration::from_millis(200)) => continue,
        }
        drop(log);
        if options.command.is_empty() {
            return Err(not_running(options));
        }
        migration::adopt_earlier(options, home, Urgency::IfIdle, link).await?;
        let resumed = with_saved_options(options, home, link)?;
        let answer = start(resumed.as_ref().unwrap_or(options), home).await.map_err(failed)?;
        if answer.trim_end() != READY {
            let silent = || format!("the keeper ended at start; see {}", home.log.display());
            let mut problem = serde_json::from_str(&answer).unwrap_or_else(|_| silent());
            if resumed.is_some_and(|resumed| resumed.launch != options.launch) {
                problem +=
                    "\nIt was started with the options of the last keeper. `ego-native stop` drops those";
            }
            return Err(Code::BrowserUnavailable.error(problem));
        }
    }
}

/// `None` when nobody listens, or when the keeper is on its way out.
pub async fn greet(stream: Option<Dialled>) -> Option<(Dialled, Greeting)> {
    // It sends nothing more until we do, so this cannot read too far.
    let (mut stream, mut text) = (stream?, Vec::new());
    while text.last() != Some(&0) {
        stream.read_buf(&mut text).await.ok().filter(|&count| count > 0 && text.len() < LONGEST_GREETING)?;
    }
    text.pop();
    Some((stream, serde_json::from_slice(&text).ok()?))
}

/// Returns the keeper's first line.
async fn start(options: &AttachOptions, home: &Home) -> io::Result<String> {
    let mut command = Command::new(&options.command[0]);
    command.args(&options.command[1..]);
    // The keeper runs in another folder.
    for variable in ["EGO_NATIVE_CHROMIUM", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"] {
        if let Some(path) = std::env::var(variable).ok().filter(|name| {
            name.contains(std::path::is_separator) || name.contains('.') && Path::new(name).is_file()
        }) {
            command.env(variable, std::path::absolute(path)?);
        }
    }
    command.env_remove("NODE_OPTIONS");
    let (mut input, output) = children::start_detached(command, home.open_log()?)?;
    // On stdin, since they may hold tokens and passwords, which a process list would show.
    input.write_all(json!(options).to_string().as_bytes()).await?;
    drop(input);
    let mut answer = String::new();
    BufReader::new(output).read_line(&mut answer).await?;
    Ok(answer)
}

/// Options that the caller left out take whatever the keeper has.
fn check_fit(options: &AttachOptions, greeting: &Greeting) -> Result<()> {
    let asked = json!(LaunchOptions { guards: Vec::new(), ..options.public_launch() });
    let in_force: Vec<Guard> = serde_json::from_value(greeting.launch["guards"].clone()).unwrap_or_default();
    let is_missing = |guard: &&Guard| !in_force.iter().any(|own| own.implies(guard));
    let differs = |(key, value): &(&String, &Value)| !value.is_null() && greeting.launch[key] != **value;
    let misfit = if greeting.version != VERSION {
        format!("is version {}, not {VERSION}", greeting.version)
    } else if let Some((key, value)) = asked.as_object().into_iter().flatten().find(differs) {
        format!("runs with {key} = {}, not {value}", greeting.launch[key])
    } else if let Some(guard) = options.launch.guards.iter().find(is_missing) {
        format!("was started without the guard \"{guard}\", so nothing was run")
    } else {
        return Ok(());
    };
    let name = &options.name;
    Err(Code::BrowserUnavailable.error(format!(
        "the keeper {name:?} {misfit}. `ego-native stop --keeper {name}` closes its tabs and keeps its logins. \
         Or use a keeper of another name"
    )))
}
