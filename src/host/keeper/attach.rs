//! A client of the keeper: finds it or starts it, then relays.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::Command;

use super::home::{Home, lock};
use super::server::{ENDED, READY};
use super::{AttachOptions, Greeting, STOP, VERSION};
use crate::error::{Code, Error, Result};
use crate::host::client::{CLOSED_BY_CALLER, Line};
use crate::host::protocol::{Kind, Note, Peer, Ready};
use crate::transport::Socket;

/// Beyond the time for the browser to start: an earlier keeper may still be saving its profile.
const EXTRA_TIME: Duration = Duration::from_secs(12);
const LONGEST_GREETING: usize = 1 << 20;

/// Returns why the connection ended.
pub async fn attach(options: &AttachOptions, line: &Line) -> Result<Error> {
    let home = Home::open(options)?;
    let (stream, greeting) = in_time(options, reach(options, &home, line)).await?;
    check_fit(options, &greeting)?;

    let socket = Socket::new(stream);
    let outlet = socket.clone();
    line.set_uplink(move |kind, body| outlet.send(kind.frame(body)));
    socket.send(Vec::new());
    let relay = socket.run(&line.inbox.throttle, |frame| {
        if let Some((kind, body)) = Kind::unframe(frame) {
            line.inbox.deliver(kind, body);
        }
    });
    let reason = tokio::select! {
        _ = relay => {
            let log = home.log.display();
            format!("the keeper has ended, or dropped this script because it had stopped reading; see {log}")
        }
        () = line.closed() => CLOSED_BY_CALLER.into(),
    };
    socket.shut_down();
    Ok(Code::HostDisconnected.error(reason))
}

/// Sends `Ready` once a keeper has been stopped and is gone.
pub async fn stop(options: &AttachOptions, line: &Line) -> Result<Error> {
    let home = Home::open(options)?;
    let mut stream = home.dial().await.ok_or_else(|| not_running(options))?;
    let stopping = async {
        stream.write_all(&[STOP, b"\0"].concat()).await?;
        lock(&home.open_log()?).await
    };
    in_time(options, async { stopping.await.map_err(|cause| Error::io("cannot stop the keeper", cause)) })
        .await?;
    line.inbox.note(&Note::Ready(Ready::default()));
    Ok(Code::HostDisconnected.error("the keeper was stopped"))
}

async fn in_time<T>(options: &AttachOptions, work: impl Future<Output = Result<T>>) -> Result<T> {
    let limit = Duration::from_millis(options.timeout_ms) + EXTRA_TIME;
    tokio::time::timeout(limit, work).await.map_err(|_| {
        Code::BrowserUnavailable.error(format!("the keeper {:?} did not answer in {limit:?}", options.name))
    })?
}

fn not_running(options: &AttachOptions) -> Error {
    Code::HostDisconnected.error(format!("the keeper {:?} is not running", options.name))
}

async fn reach(options: &AttachOptions, home: &Home, line: &Line) -> Result<(UnixStream, Greeting)> {
    let failed = |cause| Code::BrowserUnavailable.error(format!("cannot start the keeper: {cause}"));
    loop {
        if let Some(found) = greet(home).await {
            return Ok(found);
        }
        if options.command.is_empty() {
            return Err(not_running(options));
        }
        // Of the scripts that start together, one gets here first and the others find its keeper.
        let turn = File::open(&home.folder).map_err(failed)?;
        lock(&turn).await.map_err(failed)?;
        if let Some(found) = greet(home).await {
            return Ok(found);
        }
        let log = home.open_log().map_err(failed)?;
        tokio::select! {
            locked = lock(&log) => locked.map_err(failed)?,
            () = tokio::time::sleep(Duration::from_millis(200)) => continue,
        }
        drop(log);
        if let Some(text) = what_was_lost(home) {
            line.inbox.note(&Note::Notice { text });
        }
        let answer = start(options, home).await.map_err(failed)?;
        if answer.trim_end() != READY {
            let silent = || format!("the keeper ended at start; see {}", home.log.display());
            return Err(
                Code::BrowserUnavailable.error(serde_json::from_str(&answer).unwrap_or_else(|_| silent()))
            );
        }
    }
}

/// `None` when nobody listens, or when the keeper is on its way out.
async fn greet(home: &Home) -> Option<(UnixStream, Greeting)> {
    // It sends nothing more until we do, so this cannot read too far.
    let (mut stream, mut text) = (home.dial().await?, Vec::new());
    while text.last() != Some(&0) {
        stream.read_buf(&mut text).await.ok().filter(|&count| count > 0 && text.len() < LONGEST_GREETING)?;
    }
    text.pop();
    Some((stream, serde_json::from_slice(&text).ok()?))
}

/// A keeper leaves its socket behind unless somebody asked it to stop.
fn what_was_lost(home: &Home) -> Option<String> {
    fs::remove_file(&home.socket).ok()?;
    let log = fs::read_to_string(&home.log).unwrap_or_default();
    let last_words = log.lines().last().and_then(|line| line.strip_prefix(ENDED));
    let ending = last_words.unwrap_or("it was killed. Its task spaces and tabs are lost");
    Some(format!("the last keeper is gone: {ending}. Starting a new browser"))
}

/// Returns the keeper's first line.
async fn start(options: &AttachOptions, home: &Home) -> io::Result<String> {
    let mut command = Command::new(&options.command[0]);
    command.args(&options.command[1..]);
    // The keeper runs in another folder.
    for variable in ["EGO_NATIVE_CHROMIUM", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"] {
        if let Some(path) = std::env::var(variable)
            .ok()
            .filter(|name| name.contains('/') || name.contains('.') && Path::new(name).is_file())
        {
            command.env(variable, std::path::absolute(path)?);
        }
    }
    command.current_dir("/").env_remove("NODE_OPTIONS");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(home.open_log()?);
    let numbers =
        fs::read_dir("/dev/fd")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let inherited: Vec<libc::c_int> = numbers.filter(|&fd| fd > 2).collect();
    // SAFETY: the closure only makes async-signal-safe system calls, and does not allocate.
    unsafe {
        command.pre_exec(move || {
            for &fd in &inherited {
                libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            rustix::process::setsid().map(drop).map_err(Into::into)
        });
    }
    let (mut keeper, mut answer) = (command.spawn()?, String::new());
    // On stdin, since they may hold tokens and passwords, which a process list would show.
    if let Some(mut input) = keeper.stdin.take() {
        input.write_all(json!(options).to_string().as_bytes()).await?;
    }
    if let Some(output) = keeper.stdout.take() {
        BufReader::new(output).read_line(&mut answer).await?;
    }
    Ok(answer)
}

/// Options that the caller left out take whatever the keeper has.
fn check_fit(options: &AttachOptions, greeting: &Greeting) -> Result<()> {
    let asked = json!(options.public_launch());
    let differs = |(key, value): &(&String, &Value)| !value.is_null() && greeting.launch[key] != **value;
    let misfit = if greeting.version != VERSION {
        format!("is version {}, not {VERSION}", greeting.version)
    } else if let Some((key, value)) = asked.as_object().into_iter().flatten().find(differs) {
        format!("runs with {key} = {}, not {value}", greeting.launch[key])
    } else {
        return Ok(());
    };
    let name = &options.name;
    Err(Code::BrowserUnavailable.error(format!(
        "the keeper {name:?} {misfit}. Stop it, and lose its tabs, with `ego-native stop --keeper {name}`, \
         or use a keeper of another name"
    )))
}
