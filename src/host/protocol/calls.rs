//! What a client can ask of the hub. A `space` that is left out means the client's default one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Ready;
use super::records::{
    BrowserVersion, CreatedTab, DetailedSpaces, FailedLoad, FoundSpace, OriginJob, PageRecord, Passage,
    Profiles, RefTrace, SentWrite, SpaceIdentity, SpaceStorage, Tabs, TaskSpaces,
};
use crate::host::guard::approvals::Write;
use crate::host::guard::confinement::Confinement;
use crate::host::ids::{RequestId, SessionId, SpaceId, TargetId};
use crate::host::network::history::{OpenRequest, Recorded, Topic};
use crate::host::network::routes::{Changes, RequestAnswer, Route};
use crate::host::record::{Outcome, Record, Step};
use crate::host::snapshot::pdf::ShownPdf;
use crate::host::snapshot::{LookRequest, Snapshot, SnapshotRequest};
use crate::host::space::settings::Setting;
use crate::pattern::Pattern;

/// Declares each call once, with its arguments and its reply.
macro_rules! calls {
    ($($(#[doc = $doc:literal])* $name:ident { $($field:ident: $type:ty),* } -> $reply:ty;)*) => {
        #[derive(Debug, Deserialize)]
        #[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
        pub enum Call {
            $($(#[doc = $doc])* $name { $($field: $type),* },)*
        }

        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        pub enum Reply {
            $($name($reply),)*
        }

        #[cfg(test)]
        pub(super) fn describe_calls(module: &mut super::typescript::Module) {
            $(
                let arguments = vec![$((stringify!($field), module.name_of::<$type>())),*];
                let reply = module.name_of::<$reply>();
                module.add_call(stringify!($name), &[$($doc),*], &arguments, &reply);
            )*
        }
    };
}

calls! {
    /// A standby waits for its script, and wants no events until `wake`.
    Sleep {} -> ();
    Wake {} -> ();
    /// A standby has done a step, and is a new client from now on. Null if it has to join again for that.
    Renew {} -> Option<Ready>;
    /// The active tab of the space that was used last, if an agent has it and is at work in it.
    LatestTab {} -> Option<TargetId>;
    /// Returns once the keeper's saved work is up to date.
    Save {} -> ();
    /// This client is a command, or works for the one in that process. So its default space is its caller's.
    BeginCommand { on_behalf_of: Option<u32> } -> ();
    /// The name of the space in which this client works if it names none.
    DefaultSpace {} -> String;
    /// A script has selected this space. Whoever has started it asks for that by `key`.
    NoteSelection { key: String, space: SpaceId } -> ();
    /// The name of that space.
    TakeSelection { key: String } -> Option<String>;
    /// From now on, this client is stopped if it sleeps through a person's time in control.
    BeginScript { ms_left: Option<u64> } -> ();
    /// The script has ended, with this error if it has failed.
    EndRound { space: Option<SpaceId>, error: Option<String> } -> ();
    /// The script knows that a person has, or has had, control.
    AwaitControl { space: SpaceId } -> ();
    /// `step` is the client's own number for it, and `sought` the selector of its element.
    BeginStep { step: u64, target: TargetId, name: String, label: Option<String>, sought: Option<String> } -> ();
    /// It has found its element.
    AimStep { step: u64, target: TargetId, words: String, point: Option<(f64, f64)> } -> ();
    RecordWrite { space: Option<SpaceId>, target: Option<TargetId>, sent: SentWrite } -> ();
    /// The steps of a space from the time `since` on, with what `target` has shown since. The reply also has the time now.
    RecentSteps { space: SpaceId, target: Option<TargetId>, since: f64 } -> (Vec<Step>, f64);
    /// Whether this is the first time that the tab is asked about `key`.
    IsFirst { target: TargetId, key: String } -> bool;
    /// For one that has failed, it returns once the page's picture is taken.
    EndStep { step: u64, outcome: Box<Outcome> } -> ();
    /// With `is_final`, it first waits for the last round's picture.
    ReadRecord { space: SpaceId, is_final: bool } -> Record;
    /// A JPEG in base64.
    ReadPicture { space: SpaceId, step: u64 } -> Option<String>;
    ForgetRecord { space: SpaceId } -> ();
    GetBrowserVersion {} -> BrowserVersion;
    /// Our in-page code, if `ready` says that the hub lacks it.
    SetLibrary { source: String } -> ();
    ListProfiles {} -> Profiles;
    /// `page` is the view's HTML. The reply is its URL.
    OpenView { port: Option<u16>, page: String } -> String;
    CloseView {} -> bool;
    /// Each download for this client goes into a new folder inside `folder`.
    ReceiveDownloads { folder: PathBuf } -> ();

    /// From now on, this client is held to what `--confine` allows.
    Confine { confinement: Confinement } -> ();
    /// The browser's own folders.
    PrivatePaths {} -> Vec<PathBuf>;
    /// Hides the secrets in `file` from every client.
    UseSecrets { file: PathBuf } -> ();
    /// Into the field that has the focus in `frame`, if that is of the secret's origin.
    TypeSecret { target: TargetId, frame: TargetId, file: PathBuf, name: String } -> ();
    /// The name and the value of sensitive fields in a tab.
    NoteFields { target: TargetId, fields: Vec<(String, String)> } -> ();
    /// The same JSON, without what such fields have held.
    HideTyped { target: TargetId, json: String, is_thorough: bool } -> String;
    /// Whether a text has a mask that a client was given in the place of something hidden.
    HoldsMask { text: String } -> bool;
    /// Fails unless the guards let a script send this. The reply is the way that it must take.
    ClearRequest { space: Option<SpaceId>, target: Option<TargetId>, write: Write, wait_ms: u64 } -> Passage;
    /// These are our own files too, which no step and no page may read.
    CloseFiles { paths: Vec<PathBuf> } -> ();
    /// Fails for one of our own files.
    CheckFile { path: PathBuf } -> ();
    /// Why the tab's last navigation was stopped, if a guard did that.
    Refusal { target: TargetId } -> Option<String>;
    /// The reply says whether the write still waited.
    Decide { approval: u64, approved: bool } -> bool;
    AllowHost { space: SpaceId, host: String } -> ();

    ListTaskSpaces {} -> TaskSpaces;
    /// With the age and the tabs of each.
    DescribeTaskSpaces {} -> DetailedSpaces;
    CreateTaskSpace { name: String, profile_id: Option<String>, isolated: bool } -> SpaceIdentity;
    /// `isolated` counts only if the space is new.
    UseOrCreateTaskSpace { name: String, isolated: bool } -> FoundSpace;
    /// Loads a restored space's tabs, whoever has control of it.
    OpenTaskSpace { space: SpaceId } -> ();
    ClaimTaskSpace { space: SpaceId, name: Option<String> } -> SpaceIdentity;
    HandOffTaskSpace { space: Option<SpaceId>, reason: Option<String> } -> String;
    TakeOverTaskSpace { space: Option<SpaceId> } -> String;
    CompleteTaskSpace { space: Option<SpaceId> } -> String;
    CloseTaskSpace { space: Option<SpaceId> } -> String;
    SetAgentTaskState { space: Option<SpaceId>, text: String } -> String;
    AnimationHighlightMouseToPosition { space: Option<SpaceId>, x: f64, y: f64 } -> String;
    DescribeStorage { space: Option<SpaceId> } -> SpaceStorage;
    /// Evaluates each job in an empty page of its origin, without a request to any server.
    RunAtOrigins { space: Option<SpaceId>, jobs: Vec<OriginJob> } -> Vec<Value>;
    /// The same in the space's active tab, whose session storage they can reach. It is blank afterwards.
    RunInActiveTab { space: Option<SpaceId>, jobs: Vec<OriginJob> } -> ();

    ListTabs { space: Option<SpaceId> } -> Tabs;
    CreateTab { space: Option<SpaceId>, url: String } -> CreatedTab;
    /// Unlike `listTabs`, it needs no answer from the browser.
    ActiveTab { space: Option<SpaceId> } -> PageRecord;
    ListPages { space: Option<SpaceId> } -> Vec<PageRecord>;
    NewPage { space: Option<SpaceId>, budget: usize } -> PageRecord;
    FindPage { space: Option<SpaceId>, label: String } -> PageRecord;
    AdoptPage { space: Option<SpaceId>, target: TargetId, label: Option<String>, budget: usize } -> PageRecord;
    ReleasePage { space: Option<SpaceId>, label: String } -> PageRecord;
    /// Of the space's active tab, unless `target` names one.
    Snapshot { space: Option<SpaceId>, target: Option<TargetId>, options: Box<SnapshotRequest> } -> Snapshot;

    /// Makes a tab its space's active one, without raising a window.
    Activate { target: TargetId } -> ();
    DescribePage { target: TargetId } -> PageRecord;
    /// Tells once of an error page that has arrived since the last action began.
    TakeFailedLoad { target: TargetId } -> Option<FailedLoad>;
    /// Why a tab may not be answering.
    Diagnose { target: TargetId } -> String;
    /// For a ref that the tab's documents do not know.
    TraceRef { target: TargetId, number: i64 } -> RefTrace;
    /// Numbers for the refs that an error names. The script tells the documents what each stands for.
    NewRefs { target: TargetId, count: u8 } -> Vec<i64>;
    /// Waits until no other client gives input to the tab. The reply is false if one still does after `wait_ms`.
    TakeTurn { target: TargetId, wait_ms: u64 } -> bool;
    EndTurn { target: TargetId } -> ();
    /// Input is about to go to a frame.
    BeginAction { target: TargetId, frame: TargetId } -> ();
    EndAction { target: TargetId } -> ();
    /// Waits for what the last action or navigation has started. The reply is what is still going on after `wait_ms`.
    Settle { target: TargetId, wait_ms: u64 } -> Option<String>;
    /// A request of an action that has no answer yet.
    Unanswered { target: TargetId } -> Option<String>;
    Look { target: TargetId, options: Box<LookRequest> } -> String;
    /// The PDF that a frame shows, with its bytes. Its viewer is turned to `page`.
    ReadPdf { target: TargetId, frame: TargetId, page: Option<u32> } -> ShownPdf;
    /// Where the last `read` of a tab has ended.
    Bookmark { target: TargetId } -> Option<String>;
    SetBookmark { target: TargetId, bookmark: String } -> ();
    /// Lets the in-page code of a frame see into closed shadow roots.
    /// Answers whether the frame has any.
    RevealShadowRoots { target: TargetId, frame: TargetId } -> bool;
    /// Tells the in-page code of the top frame which elements listen for the pointer, as a look does.
    RevealListeners { target: TargetId } -> ();
    History { target: TargetId, topics: Vec<Topic>, all: bool } -> Recorded;
    OpenRequests { target: TargetId } -> Vec<OpenRequest>;
    /// Gives one of the client's sessions the network events that the hub gets anyway.
    ShareNetwork { target: TargetId, session: SessionId } -> ();
    /// Each replaces the setting of its kind, and leaves the others.
    Configure { target: TargetId, settings: Vec<Setting> } -> ();
    Route { target: TargetId, route: Route } -> ();
    Unroute { target: TargetId, pattern: Option<Pattern>, handler: Option<u64> } -> ();
    /// Without an `answer`, the request goes on to the next route.
    AnswerRequest { target: TargetId, request_id: RequestId, answer: Option<RequestAnswer>, changes: Option<Changes> } -> ();
}

#[derive(Debug, Deserialize)]
pub struct Request {
    pub id: u64,
    #[serde(flatten)]
    pub call: Call,
}

impl Call {
    /// Whether it leaves the browser's cookies and pages as they are.
    pub fn only_reads(&self) -> bool {
        matches!(
            self,
            Self::Sleep {}
                | Self::Wake {}
                | Self::Renew {}
                | Self::LatestTab {}
                | Self::Save {}
                | Self::BeginCommand { .. }
                | Self::BeginScript { .. }
                | Self::EndRound { .. }
                | Self::CloseFiles { .. }
                | Self::UseSecrets { .. }
                | Self::UseOrCreateTaskSpace { .. }
                | Self::ActiveTab { .. }
                | Self::DescribePage { .. }
                | Self::Settle { .. }
                | Self::Unanswered { .. }
                | Self::TakeFailedLoad { .. }
                | Self::Look { .. }
                | Self::Snapshot { .. }
        )
    }

    pub fn is_for_viewers_alone(&self) -> bool {
        matches!(self, Self::Decide { .. } | Self::AllowHost { .. })
    }

    pub fn is_for_viewers(&self) -> bool {
        self.is_for_viewers_alone()
            || matches!(
                self,
                Self::DescribeTaskSpaces {}
                    | Self::ReadRecord { .. }
                    | Self::ReadPicture { .. }
                    | Self::OpenTaskSpace { .. }
                    | Self::HandOffTaskSpace { .. }
                    | Self::TakeOverTaskSpace { .. }
            )
    }
}
