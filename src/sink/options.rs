//! The sink's options, from code and from the environment.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::units::{parse_duration, parse_size};

/// Each option's name in code and in the environment.
pub const NAMES: [(&str, &str); 5] = [
    ("journal", "EGO_NATIVE_JOURNAL"),
    ("memoryLimit", "EGO_NATIVE_MEMORY_LIMIT"),
    ("maxBytes", "EGO_NATIVE_MAX_BYTES"),
    ("deadlineMs", "EGO_NATIVE_DEADLINE_MS"),
    ("stream", "EGO_NATIVE_STREAM"),
];

/// One change of an option. `None` restores its default.
#[derive(Debug)]
pub enum Setting {
    Journal(Option<PathBuf>),
    MemoryLimit(Option<usize>),
    MaxBytes(Option<usize>),
    Deadline(Option<Duration>),
    Stream(bool),
}

impl Setting {
    /// `label` is how the user spelled the option, for the error.
    pub fn parse(option: &str, label: &str, value: Option<&str>) -> Result<Self> {
        let size = || value.map(|text| parse_size(label, text)).transpose();
        let refuse = |name: &str, accepts, value: &str| {
            Err(Error::BadOption { name: name.into(), accepts, value: value.into() })
        };
        match option {
            "journal" if value == Some("") => refuse(label, "the path of a file", ""),
            "journal" => Ok(Self::Journal(value.map(PathBuf::from))),
            "memoryLimit" => size().map(Self::MemoryLimit),
            "maxBytes" => size().map(Self::MaxBytes),
            "deadlineMs" => value.map(|text| parse_duration(label, text)).transpose().map(Self::Deadline),
            "stream" => match value {
                Some("true" | "1") => Ok(Self::Stream(true)),
                None | Some("false" | "0") => Ok(Self::Stream(false)),
                Some(other) => refuse(label, "true or false", other),
            },
            _ => refuse("a sink option", "stream, journal, memoryLimit, maxBytes or deadlineMs", option),
        }
    }
}
