//! Moves a finished download from the browser's folder to whoever it is for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::downloads::{DownloadBehavior, Mode};

pub struct Handover {
    pub source: PathBuf,
    pub name: PathBuf,
    pub guid: String,
    /// `None` for a person's download.
    pub asked: Option<DownloadBehavior>,
}

impl Handover {
    /// Returns where the file now is. A denied one may finish before it is cancelled, and is removed.
    pub fn carry_out(&self) -> io::Result<Option<PathBuf>> {
        let Self { source, name, guid, asked } = self;
        let Some(asked) = asked else { return give_to_person(source, name).map(Some) };
        let folder = match asked.behavior {
            Mode::Deny => return fs::remove_file(source).map(|()| None),
            Mode::Subfolders => asked.download_path.join(guid),
            _ => asked.download_path.clone(),
        };
        let path = folder.join(name);
        fs::create_dir_all(&folder)?;
        move_file(source, &path)?;
        if asked.behavior == Mode::AllowAndName {
            // Such a client looks for the file under its guid.
            _ = fs::hard_link(&path, folder.join(guid));
        }
        Ok(Some(path))
    }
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
