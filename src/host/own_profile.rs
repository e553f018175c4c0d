//! A keeper's own profile, which lasts. It is there for logins, so the browser keeps no trail in it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde_json::json;
use tokio::time::{Instant, sleep};

use super::processes;
use crate::system::{children, files};

/// A browser whose keeper was killed writes its profile, and then exits by itself.
const TIME_TO_EXIT: Duration = Duration::from_secs(8);
const LOCKS: [&str; 3] = ["SingletonLock", "SingletonSocket", "SingletonCookie"];
/// These would hold each tab's addresses and what was typed into its forms. No setting turns them off, but a file in
/// the place of a folder does, and a folder in the place of a file.
const TRAIL_FOLDERS: [&str; 2] = ["Sessions", "Sessions_Encrypted"];
const TRAIL_FILE: &str = "Favicons";

/// A snap sees no hidden folder, so with `visible` the profile is there, and `profile` is a link to it.
pub async fn open(profile: &Path, visible: Option<PathBuf>) -> io::Result<PathBuf> {
    if let Some(folder) = visible.filter(|_| fs::symlink_metadata(profile).is_err()) {
        let real = folder.join(format!("ego-native-profile-{}", ego_launcher::paths::digest_of(profile)));
        files::link_to_folder(real, profile)?;
    }
    let real = fs::read_link(profile).unwrap_or_else(|_| profile.into());
    await_release(&real).await;
    let person = real.join("Default");
    files::create_private(&person)?;
    // A lock that names another host, as after a container's restart, would keep Chromium out for good.
    for lock in LOCKS {
        _ = fs::remove_file(real.join(lock));
    }
    for trail in TRAIL_FOLDERS {
        _ = fs::File::create_new(person.join(trail));
    }
    _ = fs::create_dir(person.join(TRAIL_FILE));
    let settings = json!({
        "net": { "network_prediction_options": 2 },
        "history": { "saving_disabled": true },
        "autofill": { "profile_enabled": false, "credit_card_enabled": false },
        "credentials_enable_service": false,
    });
    if !person.join("Preferences").exists() {
        fs::write(person.join("Preferences"), settings.to_string())?;
    }
    Ok(real)
}

/// Only call for a profile whose keeper has ended.
pub async fn await_release(profile: &Path) {
    let holder = || {
        let id = fs::read_link(profile.join(LOCKS[0])).ok()?.to_str()?.rsplit('-').next()?.parse().ok()?;
        let flag = format!("--user-data-dir={}", profile.display());
        processes::read(id)?.arguments.join(" ").contains(&flag).then_some(id)
    };
    let deadline = Instant::now() + TIME_TO_EXIT;
    while let Some(id) = holder() {
        if Instant::now() > deadline {
            children::kill_family(id);
            return;
        }
        sleep(Duration::from_millis(20)).await;
    }
}

/// Returns whether there was one.
pub async fn erase(profile: &Path) -> io::Result<bool> {
    let real = fs::read_link(profile).unwrap_or_else(|_| profile.into());
    let existed = real.exists();
    await_release(&real).await;
    super::scratch::remove(&real)?;
    _ = fs::remove_file(profile);
    Ok(existed)
}
