//! Collects a tab's accessibility trees, frame by frame, for a snapshot.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::message::{parse, text};
use super::{Hub, Role, tabs};
use crate::error::{Code, Error, Result};
use crate::host::snapshot::{self, Document, Process, Scope, SnapshotOptions};
use crate::host::spaces::SpaceId;

/// A page can nest frames without end.
const MOST_FRAMES: usize = 200;

/// A frame that is still to be read.
struct Source {
    session: String,
    frame: Option<String>,
    process: Option<Process>,
    /// The index of the parent document, and the frame's element in it.
    owner: Option<(usize, i64)>,
}

impl Hub {
    pub(super) async fn snapshot(&self, space: SpaceId, options: SnapshotOptions) -> Result<Value> {
        self.refresh_tabs().await?;
        let (target, session, notes) = {
            let state = self.state.lock();
            let tab = state.spaces.active_tab(space).ok_or_else(tabs::detached)?;
            if tab.crashed {
                return Err(tabs::crashed());
            }
            let unvisited = state
                .spaces
                .tabs_of(space)
                .filter(|other| other.opened_by_page && other.activated == 0 && other.target != tab.target);
            let notes = unvisited.map(|tab| snapshot::popup_note(&tab.target, &tab.title, &tab.url));
            (tab.target.clone(), tab.session.clone(), notes.collect::<Vec<_>>())
        };
        let dialog =
            || self.state.lock().spaces.tab(&target).and_then(|tab| tab.dialog.as_deref().map(parse));
        let documents = if dialog().is_none() {
            self.read_documents(session, options.scope).await
        } else {
            Ok(Vec::new())
        };
        let (documents, notes) = match dialog() {
            Some(dialog) => {
                (Vec::new(), vec![snapshot::dialog_note(text(&dialog, "type"), text(&dialog, "message"))])
            }
            None => (documents.map_err(as_snapshot_failure)?, notes),
        };
        off_thread(move || Ok(json!(snapshot::render(&documents, &notes, &options)))).await
    }

    async fn read_documents(&self, session: String, scope: Scope) -> Result<Vec<Document>> {
        let mut sources = VecDeque::from([Source { session, frame: None, process: None, owner: None }]);
        let mut documents: Vec<Document> = Vec::new();
        while let Some(source) = sources.pop_front() {
            let document = match self.read_document(&source, scope).await {
                Ok(document) => document,
                // A frame that went away, or crashed, leaves an empty line for its element.
                Err(_) if source.owner.is_some() => continue,
                Err(error) => return Err(error),
            };
            let index = documents.len();
            if let Some((parent, element)) = source.owner {
                documents[parent].frames.insert(element, index);
            }
            let room = MOST_FRAMES.saturating_sub(index + sources.len());
            let elements: Vec<_> = document.frame_elements().take(room).collect();
            documents.push(document);
            for element in elements {
                sources.extend(self.frame_in(&source, index, element).await);
            }
        }
        Ok(documents)
    }

    async fn read_document(&self, source: &Source, scope: Scope) -> Result<Document> {
        let session = Some(source.session.as_str());
        let params = source.frame.as_ref().map_or_else(|| json!({}), |frame| json!({ "frameId": frame }));
        let tree = self.ask(session, "Accessibility.getFullAXTree", params).await?;
        let layout = match scope {
            Scope::FullPage => None,
            Scope::OnlyWithinViewport => {
                Some(self.ask(session, "DOMSnapshot.captureSnapshot", json!({ "computedStyles": [] })).await?)
            }
        };
        let process = source.process.clone();
        off_thread(move || Document::parse(&tree, layout.as_deref(), process)).await
    }

    async fn frame_in(&self, parent: &Source, index: usize, element: i64) -> Option<Source> {
        let params = json!({ "backendNodeId": element });
        let described: Value = self.call(Some(&parent.session), "DOM.describeNode", params).await.ok()?;
        let frame = described["node"]["frameId"].as_str()?.to_owned();
        let own_process = self.state.lock().sessions.iter().find_map(|(id, session)| match session.role {
            Role::HostFrame(number) if session.target == frame => {
                Some((id.clone(), Some(Process { number, frame: frame.clone() })))
            }
            _ => None,
        });
        let (session, process) =
            own_process.unwrap_or_else(|| (parent.session.clone(), parent.process.clone()));
        Some(Source { session, frame: Some(frame), process, owner: Some((index, element)) })
    }
}

/// A large tree must not hold up other clients' messages.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|panic| Code::SnapshotFailed.error(panic.to_string()))?
}

fn as_snapshot_failure(error: Error) -> Error {
    match error.code() {
        Code::OperationFailed => Code::SnapshotFailed.error(format!("the snapshot failed: {error}")),
        _ => error,
    }
}
