//! Our own files, which no step and no page may read: the config, the secrets, the state folder and the profile.
//!
//! Files are told apart by device and inode, so neither a spelling nor a link changes what they are.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ego_launcher::paths::Folders;
use walkdir::WalkDir;

use super::address::scheme_of;
use crate::error::{Code, Result};
use crate::system::files::{self, Identity, has_other_names, identity_at};

/// These folders of the state hold what was fetched or made for the user.
const OPEN_FOLDERS: [&str; 2] = ["downloads", "outputs"];

#[derive(Default)]
pub struct OwnFiles {
    closed: HashSet<PathBuf>,
    open: Vec<PathBuf>,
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
        let may_lead_out =
            |entry: &walkdir::DirEntry| entry.path_is_symlink() || has_other_names(entry.path());
        self.check_all(held.cloned().chain(entries.filter(may_lead_out).map(walkdir::DirEntry::into_path)))
    }

    fn check_all(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let closed: HashSet<_> = self.closed.iter().filter_map(identity_at).collect();
        let open: HashSet<_> = self.open.iter().filter_map(identity_at).collect();
        let linked = LazyCell::new(|| self.files_with_other_names());
        let is_own = |path: &PathBuf| {
            if files::is_unknowable(path) {
                return true;
            }
            let real = path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
            let nearest = real
                .ancestors()
                .filter_map(identity_at)
                .find(|one| closed.contains(one) || open.contains(one));
            let is_linked = || identity_at(&real).is_some_and(|one| linked.contains(&one));
            nearest.is_some_and(|one| closed.contains(&one))
                || real.is_file() && has_other_names(&real) && is_linked()
        };
        paths.into_iter().find(is_own).map_or(Ok(()), |path| {
            Err(Code::OperationFailed.error(format!(
                "blocked {}: ego-native's own files (its config, secrets, saved work, records and profile) are closed \
                 to steps and pages{}",
                path.display(), files::ALSO_CLOSED
            )))
        })
    }

    fn files_with_other_names(&self) -> HashSet<Identity> {
        let is_closed = |entry: &walkdir::DirEntry| !self.open.iter().any(|open| open == entry.path());
        let entries =
            self.closed.iter().flat_map(|own| WalkDir::new(own).into_iter().filter_entry(is_closed));
        entries
            .flatten()
            .filter(|entry| has_other_names(entry.path()))
            .filter_map(|entry| identity_at(entry.path()))
            .collect()
    }
}

/// What a `file:` URL names, also behind `view-source:`.
pub fn path_of_url(url: &str) -> Option<PathBuf> {
    let mut rest = url;
    while scheme_of(rest)? == "view-source" {
        rest = rest.split_once(':')?.1;
    }
    let (_, rest) = rest.split_once(':').filter(|_| scheme_of(rest).as_deref() == Some("file"))?;
    let rest = rest.split(['?', '#']).next()?.trim_end().replace(['\t', '\n', '\r'], "").replace('\\', "/");
    Some(files::path_in_url(&rest))
}

#[cfg(all(test, unix))]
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
