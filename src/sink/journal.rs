//! A plain copy of the output on disk, for the endings in which nothing can run.

use std::fs::{File, OpenOptions};
use std::io::Write;
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::descriptor::warn;
use crate::error::{Error, Result};

pub struct Journal {
    pub path: PathBuf,
    file: Option<File>,
}

impl Journal {
    pub fn open(path: &Path) -> Result<Self> {
        let mut options = OpenOptions::new();
        // Non-blocking, so that a FIFO with no reader is an error instead of a hang.
        #[cfg(unix)]
        options.mode(0o600).custom_flags(libc::O_NONBLOCK);
        let file = options
            .append(true)
            .create(true)
            .open(path)
            .map_err(|cause| Error::io(format!("cannot open the journal {}", path.display()), cause))?;
        Ok(Self { path: path.into(), file: Some(file) })
    }

    pub fn append(&mut self, text: &[u8]) {
        if let Some(file) = &mut self.file
            && let Err(cause) = file.write_all(text)
        {
            warn(&format!("the journal {} stops here: {cause}", self.path.display()));
            self.file = None;
        }
    }
}
