//! The crate's one error type.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{name} must be {accepts}, but is {value:?}")]
    BadOption { name: String, accepts: &'static str, value: String },
    #[error("{doing}: {cause}")]
    Io { doing: String, cause: String },
    #[error("{message}")]
    Host { code: Code, message: String },
}

/// The `error_code` values that scripts see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Code {
    #[serde(rename = "EGO_INVALID_ARGUMENT")]
    InvalidArgument,
    #[serde(rename = "EGO_TASK_SPACE_USER_IN_CONTROL")]
    UserInControl,
    #[serde(rename = "EGO_TASK_SPACE_INACTIVE")]
    SpaceInactive,
    #[serde(rename = "EGO_TASK_SPACE_NOT_FOUND")]
    SpaceNotFound,
    #[serde(rename = "EGO_TASK_SPACE_NOT_SELECTED")]
    SpaceNotSelected,
    #[serde(rename = "EGO_BROWSER_UNAVAILABLE")]
    BrowserUnavailable,
    #[serde(rename = "EGO_TASK_HOST_DISCONNECTED")]
    HostDisconnected,
    #[serde(rename = "EGO_CDP_SEND_FAILED")]
    SendFailed,
    #[serde(rename = "EGO_SNAPSHOT_FAILED")]
    SnapshotFailed,
    #[serde(rename = "EGO_WEB_CONTENTS_UNAVAILABLE")]
    TabUnavailable,
    #[serde(rename = "EGO_OPERATION_FAILED")]
    OperationFailed,
    #[serde(rename = "EGO_PROFILE_NOT_FOUND")]
    ProfileNotFound,
    #[serde(rename = "EGO_PAGE_BUDGET_REACHED")]
    PageBudgetReached,
}

impl Code {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error::Host { code: self, message: message.into() }
    }
}

impl Error {
    pub fn io(doing: impl Into<String>, cause: impl std::fmt::Display) -> Self {
        Self::Io { doing: doing.into(), cause: cause.to_string() }
    }

    pub fn code(&self) -> Code {
        match self {
            Self::BadOption { .. } => Code::InvalidArgument,
            Self::Io { .. } => Code::OperationFailed,
            Self::Host { code, .. } => *code,
        }
    }
}
