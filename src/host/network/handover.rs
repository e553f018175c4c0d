//! Moves a finished download from the browser's folder to whoever it is for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::downloads::{DownloadBehavior, Mode};
use crate::system::files;

/// In bytes. File systems take 255, and a copy's number may be added.
const LONGEST_NAME: usize = 240;
const LONGEST_EXTENSION: usize = 16;

pub struct Handover {
    pub source: PathBuf,
    pub name: PathBuf,
    pub guid: String,
    /// `None` for a person's download.
    pub asked: Option<DownloadBehavior>,
    /// Takes a file that cannot go where it was to.
    pub kept: PathBuf,
}

impl Handover {
    /// Returns where the file now is. A denied one may finish before it is cancelled, and is removed.
    pub fn carry_out(&self) -> io::Result<Option<PathBuf>> {
        let Self { source, name, guid, asked, kept } = self;
        let moved = match asked {
            None => give_to_person(source, name),
            Some(DownloadBehavior { behavior: Mode::Deny, .. }) => {
                return fs::remove_file(source).map(|()| None);
            }
            Some(DownloadBehavior { behavior: Mode::Subfolders, download_path, .. }) => {
                self.put_apart(download_path)
            }
            Some(DownloadBehavior { behavior, download_path, .. }) => {
                let path = download_path.join(name);
                let moved = fs::create_dir_all(download_path).and_then(|()| move_file(source, &path));
                if *behavior == Mode::AllowAndName {
                    // Such a client looks for the file under its guid.
                    _ = fs::hard_link(&path, download_path.join(guid));
                }
                moved.map(|()| path)
            }
        };
        moved.or_else(|cause| self.put_apart(kept).map_err(|_| cause)).map(Some)
    }

    /// In a folder of its own, so that files of one name do not replace each other.
    fn put_apart(&self, parent: &Path) -> io::Result<PathBuf> {
        fs::metadata(&self.source)?;
        files::create_private(parent)?;
        let path = tempfile::Builder::new().prefix("").tempdir_in(parent)?.keep().join(&self.name);
        move_file(&self.source, &path).map(|()| path)
    }
}

/// A name that file systems take, with its extension.
pub fn file_name_for(suggested: &str) -> PathBuf {
    // First, since Windows would take the `a:` of `a:b` for a drive.
    let plain = suggested.replace(|sign: char| sign.is_control() || r#"\<>:"|?*"#.contains(sign), "_");
    let bare = Path::new(&plain).file_name().map_or("download".into(), |name| name.to_string_lossy());
    let plain = files::usable_name(bare.into_owned());
    let start_of_extension = plain.rfind('.').filter(|at| plain.len() - at <= LONGEST_EXTENSION);
    let (stem, extension) = plain.split_at(start_of_extension.unwrap_or(plain.len()));
    format!("{}{extension}", &stem[..stem.floor_char_boundary(LONGEST_NAME - extension.len())]).into()
}

/// Our folder goes with the browser, so a person's file goes where they would look for it, under a free name.
fn give_to_person(source: &Path, name: &Path) -> io::Result<PathBuf> {
    let folder = dirs::download_dir()
        .or_else(|| Some(dirs::home_dir()?.join("Downloads")))
        .ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(&folder)?;
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let extension = name.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let (mut path, mut copies) = (folder.join(name), 0);
    loop {
        match fs::File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => copies += 1,
            reserved => return reserved.and_then(|_| move_file(source, &path)).map(|()| path),
        }
        path = folder.join(format!("{stem} ({copies}){extension}"));
    }
}

fn move_file(source: &Path, destination: &Path) -> io::Result<()> {
    fs::rename(source, destination)
        .or_else(|_| fs::copy(source, destination).and_then(|_| fs::remove_file(source)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_made_to_fit_and_keeps_its_extension() {
        assert_eq!(file_name_for("../a:b\n.csv"), Path::new("a_b_.csv"));
        assert_eq!(file_name_for(".."), Path::new("download"));
        assert_eq!(
            file_name_for(&format!("{}.pdf", "資".repeat(200))),
            Path::new(&format!("{}.pdf", "資".repeat(78)))
        );
    }
}
