//! Our own files, which no step and no page may read: the config, the secrets, the state folder and the profile.
//!
//! Files are told apart by device and inode, so neither a spelling nor a link changes what they are.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ego_launcher::paths::Folders;
use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::address::scheme_of;
use crate::error::{Code, Result};

/// These folders of the state hold what was fetched or made for the user.
const OPEN_FOLDERS: [&str; 2] = ["downloads", "outputs"];
/// As many as the kernel follows.
const MOST_LINKS: u8 = 40;

type Identity = (u64, u64);

#[derive(Default)]
pub struct OwnFiles {
    closed: HashSet<PathBuf>,
    open: Vec<PathBuf>,
}

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino())
}

fn identity_at(path: impl AsRef<Path>) -> Option<Identity> {
    path.as_ref().metadata().ok().as_ref().map(identity)
}

impl OwnFiles {
    /// Those that this process's variables name, and the browser's.
    pub fn of_user(of_browser: &[PathBuf]) -> Self {
        let Folders { state, sockets, earlier } = Folders::of_user();
        let states: Vec<_> = [state, sockets].into_iter().chain(earlier).collect();
        let open = states.iter().flat_map(|state| OPEN_FOLDERS.map(|name| state.join(name))).collect();
        let config = dirs::config_dir().map(|folder| folder.join("ego-native"));
        Self { closed: states.into_iter().chain(config).chain(of_browser.iter().cloned()).collect(), open }
    }

    pub fn add(&mut self, paths: Vec<PathBuf>) {
        self.closed.extend(paths);
    }

    /// For a file, or for a folder's list of names.
    pub fn check(&self, path: &Path) -> Result<()> {
        self.check_all([path.to_owned()])
    }

    /// For a file, or for a folder with all that is in it.
    pub fn check_whole(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        let Some(folder) = path.canonicalize().ok().filter(|real| real.is_dir()) else { return Ok(()) };
        let held =
            self.closed.iter().filter(|own| own.canonicalize().is_ok_and(|own| own.starts_with(&folder)));
        let entries = WalkDir::new(&folder).follow_links(true).into_iter().flatten();
        let may_lead_out = |entry: &walkdir::DirEntry| {
            entry.path_is_symlink() || entry.metadata().is_ok_and(|file| file.nlink() > 1)
        };
        self.check_all(held.cloned().chain(entries.filter(may_lead_out).map(walkdir::DirEntry::into_path)))
    }

    fn check_all(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let closed: HashSet<_> = self.closed.iter().filter_map(identity_at).collect();
        let open: HashSet<_> = self.open.iter().filter_map(identity_at).collect();
        let linked = LazyCell::new(|| self.files_with_other_names());
        let is_own = |path: &PathBuf| {
            let real = path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
            let nearest = real
                .ancestors()
                .filter_map(identity_at)
                .find(|one| closed.contains(one) || open.contains(one));
            let is_linked =
                |file: Metadata| file.is_file() && file.nlink() > 1 && linked.contains(&identity(&file));
            nearest.is_some_and(|one| closed.contains(&one))
                || real.metadata().is_ok_and(is_linked)
                || leads_through_a_process(path, &mut { MOST_LINKS })
        };
        paths.into_iter().find(is_own).map_or(Ok(()), |path| {
            Err(Code::OperationFailed.error(format!(
                "blocked {}: ego-native's own files (its config, secrets, saved work, records and profile) are closed \
                 to steps and pages",
                path.display()
            )))
        })
    }

    fn files_with_other_names(&self) -> HashSet<Identity> {
        let is_closed = |entry: &walkdir::DirEntry| !self.open.iter().any(|open| open == entry.path());
        let entries =
            self.closed.iter().flat_map(|own| WalkDir::new(own).into_iter().filter_entry(is_closed));
        let files = entries.filter_map(|entry| entry.ok()?.path().metadata().ok());
        files.filter(|file| file.nlink() > 1).map(|file| identity(&file)).collect()
    }
}

/// `/proc/self` is another folder for the browser than for us, and has its open files and its variables.
fn leads_through_a_process(path: &Path, links_left: &mut u8) -> bool {
    path.ancestors().any(|part| {
        let is_of_process = |real: PathBuf| {
            real.parent() == Some("/proc".as_ref()) && real.join("environ").exists()
                || real == Path::new("/dev/fd")
        };
        if part.canonicalize().is_ok_and(is_of_process) {
            return true;
        }
        let Some(next) = part.read_link().ok().filter(|_| *links_left > 0) else { return false };
        *links_left -= 1;
        let folder = part.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        leads_through_a_process(&folder.join(next), links_left)
    })
}

/// What a `file:` URL names, also behind `view-source:`.
pub fn path_of_url(url: &str) -> Option<PathBuf> {
    let mut rest = url;
    while scheme_of(rest)? == "view-source" {
        rest = rest.split_once(':')?.1;
    }
    let (_, rest) = rest.split_once(':').filter(|_| scheme_of(rest).as_deref() == Some("file"))?;
    let rest = rest.split(['?', '#']).next()?.trim_end().replace(['\t', '\n', '\r'], "").replace('\\', "/");
    let path = rest.strip_prefix("//").map_or(&*rest, |rest| rest.split_once('/').unwrap_or_default().1);
    Some(Path::new("/").join(OsString::from_vec(percent_decode_str(path).collect())))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn no_link_opens_a_closed_file_and_downloads_stay_open() {
        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().join(path);
        for file in ["state/saved", "state/downloads/a", "plain/a", "soft/a", "hard/a"] {
            fs::create_dir_all(at(file).parent().unwrap()).unwrap();
            fs::write(at(file), "").unwrap();
        }
        symlink(at("state"), at("soft/link")).unwrap();
        symlink("loop", at("plain/loop")).unwrap();
        fs::hard_link(at("state/saved"), at("hard/link")).unwrap();
        fs::hard_link(at("state/downloads/a"), at("plain/link")).unwrap();
        let own = OwnFiles { closed: [at("state")].into(), open: vec![at("state/downloads")] };
        for path in ["", "state", "state/downloads/../saved", "soft", "soft/link/saved", "hard", "hard/link"]
        {
            assert!(own.check_whole(&at(path)).is_err(), "{path}");
        }
        for path in ["plain", "plain/loop", "state/downloads", "soft/link/downloads/a", "hard/a"] {
            assert!(own.check_whole(&at(path)).is_ok(), "{path}");
        }
        assert!(own.check(&at("")).is_ok() && own.check("/dev/fd/999".as_ref()).is_err());
    }

    #[test]
    fn a_url_is_read_as_a_browser_reads_it() {
        for url in ["file:///a/b%20c?d", " View-Source:FILE://localhost/%61/b c#d", "file:\\a\\b%20c"] {
            assert_eq!(path_of_url(url), Some("/a/b c".into()), "{url}");
        }
        assert_eq!(path_of_url("https://a/file:///b"), None);
    }
}
