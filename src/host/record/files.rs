//! The records on disk, in a folder beside the keeper's saved work: `SPACE.json` and `SPACE-STEP.jpg`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Record;
use crate::host::ids::SpaceId;
use crate::system::files::create_private;

const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    record: Record,
}

pub struct RecordFiles {
    folder: PathBuf,
}

impl RecordFiles {
    pub fn beside(saved_work: &Path) -> Self {
        Self { folder: saved_work.with_added_extension("record") }
    }

    /// A file that is damaged, or of a later format, is left out: the work goes on without its record.
    pub fn read_all(&self) -> Vec<Record> {
        let paths = self.paths().filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let files = paths.filter_map(|path| serde_json::from_slice::<File>(&fs::read(path).ok()?).ok());
        files.filter(|file| file.version == FORMAT_VERSION).map(|file| file.record).collect()
    }

    pub fn write(&self, record: Record) -> io::Result<()> {
        let name = format!("{}.json", record.space);
        self.put(&name, &serde_json::to_vec(&File { version: FORMAT_VERSION, record })?)
    }

    pub fn write_picture(&self, space: SpaceId, step: u64, jpeg: &[u8]) -> io::Result<()> {
        self.put(&picture_name(space, step), jpeg)
    }

    pub fn read_picture(&self, space: SpaceId, step: u64) -> Option<Vec<u8>> {
        fs::read(self.folder.join(picture_name(space, step))).ok()
    }

    /// The names of the files that belong to a record.
    pub fn names_of(record: &Record) -> impl Iterator<Item = String> {
        let pictured = record.steps.iter().filter(|step| step.has_picture);
        pictured.map(|step| picture_name(record.space, step.number)).chain([format!("{}.json", record.space)])
    }

    pub fn keep_only(&self, names: &HashSet<String>) {
        for path in self.paths() {
            if path.file_name().is_some_and(|name| !names.contains(&*name.to_string_lossy())) {
                _ = fs::remove_file(path);
            }
        }
    }

    pub fn forget_space(&self, space: SpaceId) -> io::Result<()> {
        let is_its = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.split(['.', '-']).next() == Some(&space.to_string())
        };
        self.paths().filter(is_its).try_for_each(fs::remove_file)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn put(&self, name: &str, content: &[u8]) -> io::Result<()> {
        create_private(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        io::Write::write_all(&mut draft, content)?;
        draft.persist(self.folder.join(name)).map(drop).map_err(|failure| failure.error)
    }
}

fn picture_name(space: SpaceId, step: u64) -> String {
    format!("{space}-{step}.jpg")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let stored = include_str!("format-1.json");
        let file: File = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::json!(file), serde_json::from_str::<serde_json::Value>(stored).unwrap());
    }
}
