//! The data in calls and replies.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::host::guard::approvals::Approval;
use crate::host::ids::{ContextId, SpaceId, TargetId};
use crate::host::proxy::ProxyScheme;
use crate::host::record::RecordSummary;
use crate::host::space::presence::{Pointer, Progress};

/// Gives each type the derives and the spelling of the protocol.
macro_rules! records {
    ($($item:item)*) => {
        $(
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            $item
        )*
    };
}
pub(crate) use records;

records! {
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Owner {
        Agent,
        AgentDelegatedToUser,
        User,
    }

    pub struct BrowserVersion {
        pub current_version: String,
        pub update_available: bool,
    }

    pub struct Profile {
        pub id: String,
        pub name: String,
        pub is_default: bool,
    }

    pub struct Profiles {
        pub profiles: Vec<Profile>,
    }

    pub struct SpaceIdentity {
        pub id: SpaceId,
        pub name: String,
        pub task_id: String,
    }

    pub struct TaskSpace {
        #[serde(flatten)]
        pub identity: SpaceIdentity,
        #[cfg_attr(test, ts(type = r#""agent" | "user""#))]
        pub created_by: Owner,
        pub ownership: Owner,
        pub recent_tab_titles: Vec<String>,
        /// The last text given to `setAgentTaskState`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub state: Option<String>,
    }

    pub struct TaskSpaces {
        pub task_spaces: Vec<TaskSpace>,
    }

    pub struct FoundSpace {
        pub space: TaskSpace,
        pub is_new: bool,
        pub isolated: bool,
    }

    pub struct SpaceDetails {
        #[serde(flatten)]
        pub space: TaskSpace,
        pub isolated: bool,
        /// It was restored, and its tabs are not loaded yet. Its pages then have no target.
        pub dormant: bool,
        pub age_ms: u64,
        pub idle_ms: u64,
        pub pages: Vec<PageRecord>,
        pub blocked_hosts: Vec<BlockedHost>,
        pub progress: Progress,
        /// Why the agent has handed off.
        pub reason: Option<String>,
        /// How its last round ended, if it failed.
        pub failure: Option<String>,
        pub pointer: Option<Pointer>,
    }

    /// With its status, or with why it has none.
    pub struct SentWrite {
        pub method: String,
        pub url: String,
        pub status: Option<u16>,
        pub error: Option<String>,
    }

    pub struct BlockedHost {
        pub host: String,
        /// A page or a frame was to be loaded from it.
        pub is_page: bool,
    }

    pub struct DetailedSpaces {
        pub task_spaces: Vec<SpaceDetails>,
        pub approvals: Vec<Approval>,
        /// Also of spaces that have closed.
        pub records: Vec<RecordSummary>,
    }

    pub struct SpaceStorage {
        pub context: Option<ContextId>,
        /// Those of the documents that the space has shown, which may have stored something.
        pub origins: BTreeSet<String>,
    }

    pub struct OriginJob {
        pub origin: String,
        pub expression: String,
    }

    pub struct TabRecord {
        pub index: usize,
        pub target_id: TargetId,
        pub url: String,
        pub title: String,
        pub active: bool,
    }

    pub struct Tabs {
        pub tabs: Vec<TabRecord>,
    }

    pub enum RefTrace {
        /// In this space.
        Printed,
        BeforeRestore,
        /// By that space's name, unless it has ended.
        OtherSpace(Option<String>),
        /// No snapshot here has printed it, but a script may have read it from the browser.
        MayBeNodeId,
        NeverPrinted,
    }

    /// Without either, the cause is not known.
    #[derive(Default)]
    pub struct FailedLoad {
        pub status: Option<u16>,
        /// The browser's own name for it.
        pub error: Option<String>,
    }

    pub struct CreatedTab {
        pub target_id: TargetId,
    }

    #[derive(Copy, Default)]
    pub enum OpenedBy {
        Agent,
        #[default]
        Unknown,
    }

    #[derive(Default)]
    pub struct PageRecord {
        pub target_id: TargetId,
        pub space_id: SpaceId,
        pub label: Option<String>,
        pub opened_by: OpenedBy,
        pub opener: Option<TargetId>,
        pub url: String,
        pub title: String,
        pub crashed: bool,
        pub active: bool,
        /// The `WWW-Authenticate` header with which its document was refused.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub challenge: Option<String>,
        /// The document is the answer to a form, which a reload would send again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub was_posted: Option<bool>,
    }

    pub struct Passage {
        /// The user agent, the language and the extra headers. The names are in lower case.
        pub headers: BTreeMap<String, String>,
        pub ignores_https_errors: bool,
        pub proxy: Option<PassageProxy>,
    }

    pub struct PassageProxy {
        pub scheme: ProxyScheme,
        pub host: String,
        pub port: u16,
        pub authorization: Option<String>,
    }
}
