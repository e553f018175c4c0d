//! Takes over what release 0.3 has stored. It kept its files in the temp folder, and erased them when it was stopped.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;
use walkdir::WalkDir;

use super::AttachOptions;
use super::ending::{self, BUSY, IN_PERSONS_HANDS, Urgency};
use super::home::Home;
use super::store;
use crate::error::{Error, Result};
use crate::host::client::Link;
use crate::host::own_profile;
use crate::host::protocol::{Kind, Note, Peer};
use crate::system::channel::Dialled;

const ONE_ANSWER: Duration = Duration::from_secs(8);
/// The stores of a profile that saved work has no whole copy of.
const SITE_STORES: [&str; 5] = ["IndexedDB", "Local Storage", "WebStorage", "File System", "Service Worker"];
const SAVED_FILES: [&str; 4] = ["saved", "saved.record", "saved.other", "saved.damaged"];

/// Returns whether its keeper was running.
pub async fn adopt_earlier(
    options: &AttachOptions,
    home: &Home,
    urgency: Urgency,
    link: &Link,
) -> Result<bool> {
    let Some(earlier) = Home::earlier(&options.folders, &options.name).filter(|_| options.replaces) else {
        return Ok(false);
    };
    let was_running = ending::end_at(options, &earlier, home, urgency).await?;
    for extension in SAVED_FILES {
        let (source, mut destination) =
            (earlier.saved.with_extension(extension), home.saved.with_extension(extension));
        if source.is_file() && destination.exists() {
            destination.add_extension("earlier");
            let text = format!(
                "the work of an earlier release is not used, since this one has its own. It is now {}",
                destination.display()
            );
            link.inbox.note(&Note::Notice { text });
        }
        if source.exists() {
            let moved = copy_tree(&source, &destination).and_then(|()| store::remove(&source));
            moved.map_err(|cause| Error::io(format!("cannot move {}", source.display()), cause))?;
        }
    }
    Ok(was_running)
}

/// The temp folder is often on another file system. Each file appears whole or not at all.
fn copy_tree(source: &Path, destination: &Path) -> io::Result<()> {
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let within = entry.path().strip_prefix(source).map_err(io::Error::other)?;
        let copy: PathBuf = destination.components().chain(within.components()).collect();
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy)?;
        } else if entry.file_type().is_file() {
            let draft = copy.with_added_extension("draft");
            fs::copy(entry.path(), &draft)?;
            fs::rename(draft, copy)?;
        }
    }
    Ok(())
}

/// What is left to do once a keeper of that release has been killed.
#[derive(Default)]
pub struct Remains {
    /// Its temporary profile, unless the user had named one.
    profile: Option<PathBuf>,
}

/// Has it save its work and its records. Fails with the reason for which it must live on.
pub async fn prepare_end(stream: Dialled, urgency: Urgency) -> std::result::Result<Remains, &'static str> {
    let mut keeper = BufReader::new(stream);
    let preparing = async {
        keeper.write_all(b"\0").await.ok()?;
        next_note(&mut keeper, "ready").await?;
        let described = call(&mut keeper, json!({ "call": "describeTaskSpaces" })).await?;
        let spaces = described["taskSpaces"].as_array()?;
        let is_held =
            |space: &Value| space["ownership"] == "agentDelegatedToUser" || space["progress"] == "waiting";
        if urgency == Urgency::IfIdle && spaces.iter().any(is_held) {
            return Some(Err(IN_PERSONS_HANDS));
        }
        if urgency == Urgency::IfIdle && spaces.iter().any(|space| space["progress"] == "working") {
            return Some(Err(BUSY));
        }
        if let Some(record) = described["records"].get(0) {
            call(&mut keeper, json!({ "call": "readRecord", "space": record["space"], "isFinal": true }))
                .await?;
        }
        call(&mut keeper, json!({ "call": "save" })).await?;
        let paths = call(&mut keeper, json!({ "call": "privatePaths" })).await?;
        let scratch = paths.as_array().filter(|paths| paths.len() == 1).and_then(|paths| paths[0].as_str());
        Some(Ok(Remains { profile: scratch.map(|scratch| Path::new(scratch).join("profile")) }))
    };
    match (timeout(ONE_ANSWER, preparing).await, urgency) {
        (Ok(Some(outcome)), _) => outcome,
        (_, Urgency::Now) => Ok(Remains::default()),
        (_, Urgency::IfIdle) => Err("it does not answer"),
    }
}

impl Remains {
    pub async fn pass_on(self, from: &Home, heir: &Home) -> Result<()> {
        store::amend(&from.saved, |saved| saved.ending = Some(super::server::REPLACED.into()))?;
        let Some(profile) = self.profile.filter(|_| !heir.profile.exists()) else { return Ok(()) };
        own_profile::await_release(&profile).await;
        let (old, new) = (profile.join("Default"), heir.profile.join("Default"));
        let mut stores = SITE_STORES.into_iter().filter(|store| old.join(store).exists());
        stores
            .try_for_each(|store| copy_tree(&old.join(store), &new.join(store)))
            .map_err(|cause| Error::io(format!("cannot copy the logins in {}", old.display()), cause))
    }
}

async fn call(keeper: &mut BufReader<Dialled>, mut request: Value) -> Option<Value> {
    request["id"] = 1.into();
    keeper.write_all(&[Kind::Control.frame(request.to_string().as_bytes()), vec![0]].concat()).await.ok()?;
    Some(next_note(keeper, "reply").await?["value"].take())
}

/// `None` for a failure.
async fn next_note(keeper: &mut BufReader<Dialled>, kind: &str) -> Option<Value> {
    loop {
        let mut frame = Vec::new();
        keeper.read_until(0, &mut frame).await.ok()?;
        let (_, body) = Kind::unframe(frame.strip_suffix(b"\0")?)?;
        let note: Value = serde_json::from_slice(body).unwrap_or_default();
        if note["note"] == kind || note["note"] == "failed" {
            return (note["note"] == kind).then_some(note);
        }
    }
}
