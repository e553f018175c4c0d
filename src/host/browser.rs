//! A browser's life: launched or connected to, served by a hub, and cleaned up after.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;

use super::cdp::Command;
use super::executable::{find_browser, is_snap, scratch_parent};
use super::guard::gate::Gate;
use super::guard::policy::Policy;
use super::hub::{Hub, HubOptions};
use super::process::{LaunchOptions, Process};
use super::proxy::Proxies;
use super::scratch::Scratch;
use super::{own_profile, sandbox, start_failure};
use crate::error::{Code, Error, Result};
use crate::transport::{Remote, Socket, Throttle, WebSocket};

const TIME_TO_SAVE_PROFILE: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(5);
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// Chromium's exit code when another process has its profile.
const PROFILE_IN_USE: i32 = 21;

pub struct Browser {
    pub hub: Arc<Hub>,
    link: JoinHandle<io::Result<()>>,
    process: Option<Process>,
    keeps_profile: bool,
    scratch: Scratch,
    gate: Option<Arc<Gate>>,
}

impl Browser {
    /// Connects to `remote`, or without one launches a browser. Of `hub`, only the spaces and the store count.
    pub async fn open(
        remote: Option<&Remote>,
        options: &LaunchOptions,
        timeout: Duration,
        throttle: Throttle,
        hub: HubOptions,
    ) -> Result<Self> {
        let policy = Arc::new(Policy::new(options.guards.clone()));
        let hub = HubOptions { policy, proxies: Proxies::of(options), ..hub };
        match remote {
            Some(remote) => Self::connect(remote, options, timeout, throttle, hub).await,
            None => Self::launch(options, timeout, throttle, hub).await,
        }
    }

    async fn launch(
        options: &LaunchOptions,
        timeout: Duration,
        throttle: Throttle,
        hub: HubOptions,
    ) -> Result<Self> {
        sandbox::expect_sockets()?;
        let executable = find_browser(options.executable.as_deref())?;
        let gate = if hub.policy.guards_hosts() {
            let args = options.args.as_deref().unwrap_or_default();
            Some(Arc::new(Gate::open(hub.policy.clone(), hub.proxies.clone(), args).await?))
        } else {
            None
        };
        let mut options = options.clone();
        if let Some(profile) = &mut options.own_profile {
            let visible = is_snap(&executable).then(|| scratch_parent(&executable));
            *profile = own_profile::open(profile, visible)
                .await
                .map_err(|cause| Error::io(format!("cannot use the profile {}", profile.display()), cause))?;
        }
        let options = &options;
        let scratch = Scratch::create(&scratch_parent(&executable))?;
        let gate_flags = gate.as_ref().map(|gate| gate.flags.as_slice());
        let spawning = || {
            let (mut process, pipe) = Process::spawn(&executable, options, &scratch.path, gate_flags)?;
            if hub.policy.guards_writes() {
                process.tie_to_holder(&pipe).map_err(|cause| Error::io("cannot guard the writes", cause))?;
            }
            Ok((process, pipe))
        };
        let (process, pipe) = match spawning() {
            Ok(spawned) => spawned,
            Err(error) => {
                scratch.remove().await;
                return Err(error);
            }
        };
        let socket = Socket::new(pipe);
        let outlet = socket.clone();
        let hub = Hub::new(
            Box::new(move |frame| outlet.send(frame)),
            hub_options(options, process.pid, &scratch, hub),
        );
        let reader = hub.clone();
        let link =
            tokio::spawn(
                async move { socket.run(&throttle, |frame| reader.receive_from_browser(frame)).await },
            );
        Self {
            hub,
            link,
            process: Some(process),
            keeps_profile: options.profile_in_use().is_some() || options.own_profile.is_some(),
            scratch,
            gate,
        }
        .start(timeout)
        .await
    }

    async fn connect(
        remote: &Remote,
        options: &LaunchOptions,
        timeout: Duration,
        throttle: Throttle,
        hub: HubOptions,
    ) -> Result<Self> {
        let socket = WebSocket::connect(remote, timeout).await?;
        let scratch = Scratch::create(&std::env::temp_dir())?;
        let (outlet, outgoing) = tokio::sync::mpsc::unbounded_channel();
        let hub = Hub::new(
            Box::new(move |frame| drop(outlet.send(frame))),
            hub_options(options, None, &scratch, hub),
        );
        let reader = hub.clone();
        let link = tokio::spawn(async move {
            tokio::select! {
                ended = socket.run(outgoing, &throttle, |frame| reader.receive_from_browser(frame)) => ended,
                never = send_heartbeats(&reader) => never,
            }
        });
        Self { hub, link, process: None, keeps_profile: false, scratch, gate: None }.start(timeout).await
    }

    async fn start(mut self, timeout: Duration) -> Result<Self> {
        let (hub, gate) = (self.hub.clone(), self.gate.clone());
        let starting = async {
            hub.start().await?;
            if let Some(gate) = &gate {
                hub.try_to_load(&gate.probe_url()).await?;
            }
            Ok::<_, Error>(gate.as_deref().map_or(Ok(()), Gate::expect_in_force))
        };
        let (mut problem, grace) = tokio::select! {
            started = starting => match started {
                Ok(Ok(())) => return Ok(self),
                Ok(Err(refusal)) => {
                    self.run(async { refusal.to_string() }).await;
                    return Err(refusal);
                }
                Err(error) => (format!("the browser refused to be driven: {error}"), Duration::ZERO),
            },
            () = tokio::time::sleep(timeout) => (format!("the browser did not answer in {} ms", timeout.as_millis()), Duration::ZERO),
            cause = self.lost() => {
                let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
                (format!("the browser ended at start{cause}"), TIME_TO_EXIT)
            }
        };
        if let Some(process) = &mut self.process {
            let status = process.end(grace).await;
            problem += &status.map(|status| format!(" ({status})")).unwrap_or_default();
            let words = process.last_words().await;
            problem = if self.keeps_profile
                && matches!(status.and_then(|status| status.code()), Some(0 | PROFILE_IN_USE))
            {
                format!(
                    "{problem}: its profile is in use by another browser. Close that one, or pick another profile"
                )
            } else if sandbox::is_announced() && status.is_some() {
                sandbox::refusal("keeps Chromium from starting").to_string()
            } else {
                start_failure::explain(&problem, &words)
            };
        }
        let error = Code::BrowserUnavailable.error(problem);
        self.clean_up(&error).await;
        Err(error)
    }

    /// Waits for the link to break or the process to end, and returns the link's error if any.
    async fn lost(&mut self) -> Option<io::Error> {
        let exited = async {
            match &mut self.process {
                Some(process) => process.exited().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            outcome = &mut self.link => outcome.unwrap_or_else(|panic| Err(io::Error::other(panic))).err(),
            () = exited => None,
        }
    }

    /// Serves until the browser is lost or `stop` gives a reason, then cleans up. Returns why, and whether its profile is whole.
    pub async fn run(mut self, stop: impl Future<Output = String>) -> (Error, bool) {
        let mut has_closed_in_order = false;
        let reason = tokio::select! {
            reason = stop => {
                if let Some(process) = &mut self.process {
                    self.hub.finish_downloads().await;
                    let closes = self.keeps_profile && self.hub.close_browser().await.is_ok();
                    let grace = if closes { TIME_TO_SAVE_PROFILE } else { Duration::ZERO };
                    has_closed_in_order = process.end(grace).await.is_some_and(|status| status.success());
                } else {
                    self.hub.refuse_held_writes().await;
                }
                Code::HostDisconnected.error(reason)
            }
            cause = self.lost() => {
                let status = match &mut self.process {
                    Some(process) => process.end(TIME_TO_EXIT).await,
                    None => None,
                };
                Code::BrowserUnavailable.error(match (cause, status) {
                    (Some(cause), _) => format!("the connection to the browser was lost: {cause}"),
                    (None, Some(status)) => format!("the browser has ended ({status})"),
                    (None, None) => "the browser closed the connection".into(),
                })
            }
        };
        self.clean_up(&reason).await;
        (reason, has_closed_in_order)
    }

    /// Clients hear last, so that none of them exits before the folder is gone.
    async fn clean_up(self, reason: &Error) {
        self.link.abort();
        self.scratch.remove().await;
        self.hub.end(reason);
        self.hub.services().close_view_gently().await;
    }
}

/// A pool closes a connection that is silent, and some count only DevTools commands.
async fn send_heartbeats<T>(hub: &Hub) -> T {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        hub.tell(None, Command::bare("Browser.getVersion"));
    }
}

fn hub_options(
    options: &LaunchOptions,
    pid: Option<u32>,
    scratch: &Scratch,
    saved: HubOptions,
) -> HubOptions {
    // The browser ignores the password in a variable. Where there is a gate, that gives it.
    let is_challenged = pid.is_some() && !saved.policy.guards_hosts();
    let of_system = saved.proxies.all().find_map(|proxy| proxy.credentials.clone()).filter(|_| is_challenged);
    HubOptions {
        pid,
        download_folder: scratch.path.join("downloads"),
        kept_downloads: ego_launcher::paths::Folders::of_user().downloads(),
        private_paths: [options.profile_in_use(), options.own_profile.clone(), Some(scratch.path.clone())]
            .into_iter()
            .flatten()
            .collect(),
        history: options.history != Some(false),
        ignores_https_errors: options.ignore_https_errors == Some(true)
            || options.flag("ignore-certificate-errors").is_some(),
        proxy_credentials: options.proxy_credentials.clone().or(of_system),
        ..saved
    }
}
