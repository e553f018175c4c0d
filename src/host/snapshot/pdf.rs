//! Asks the browser's viewer about the PDF that a frame shows.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::document::Node;
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::hub::Hub;
use crate::host::ids::{SessionId, TargetId};
use crate::host::protocol::records;

const VIEWER: &str = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/";
const ASK: &str = include_str!("pdf-viewer.js");
const LARGEST: u32 = 50 << 20;
const TIME_FOR_A_LOOK: Duration = Duration::from_secs(5);
const TIME_FOR_READING: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PdfState {
    Loading,
    Ready,
    Encrypted,
    Broken,
    TooLarge,
}

records! {
    pub struct ShownPdf {
        pub state: PdfState,
        pub title: Option<String>,
        pub pages: Option<u32>,
        /// In base64.
        pub bytes: Option<String>,
    }
}

async fn viewer_in(hub: &Hub, tab: &TargetId, frame: &TargetId) -> Option<SessionId> {
    let listing = Command::new("Target.getTargets", json!({ "filter": [{ "type": "iframe" }] }));
    let listed: Value = hub.call(None, listing).await.ok()?;
    let is_it = |one: &&Value| {
        one["parentFrameId"] == **frame && one["url"].as_str().is_some_and(|url| url.starts_with(VIEWER))
    };
    let viewer = listed["targetInfos"].as_array()?.iter().find(is_it)?["targetId"].as_str()?.into();
    hub.with_spaces_and_sessions(|_, sessions| {
        sessions.own_on(&viewer).filter(|session| sessions.is_in_tab(Some(session), tab))
    })
}

async fn ask(hub: &Hub, tab: &TargetId, frame: &TargetId, call: &str, limit: Duration) -> Option<ShownPdf> {
    let params = json!({ "expression": format!("{ASK}{call}"), "awaitPromise": true, "returnByValue": true });
    let deadline = Instant::now() + limit;
    let mut latest = None;
    while Instant::now() < deadline {
        if let Some(session) = viewer_in(hub, tab, frame).await {
            let answer =
                hub.call::<Value>(Some(&session), Command::new("Runtime.evaluate", params.clone())).await;
            latest =
                answer.ok().and_then(|mut all| serde_json::from_value(all["result"]["value"].take()).ok());
        }
        if latest.as_ref().is_some_and(|pdf: &ShownPdf| pdf.state != PdfState::Loading) {
            break;
        }
        sleep(Duration::from_millis(30)).await;
    }
    latest
}

/// It also turns the viewer to `page`.
pub async fn read(hub: &Hub, tab: &TargetId, frame: &TargetId, page: Option<u32>) -> Result<ShownPdf> {
    let call = format!("askViewer(true, {}, {LARGEST})", page.unwrap_or_default());
    ask(hub, tab, frame, &call, TIME_FOR_READING).await.ok_or_else(|| {
        Code::OperationFailed
            .error("this browser's viewer does not hand over its PDF. Download it, and read that file")
    })
}

/// Completes the one line that stands for a PDF.
pub async fn describe(hub: &Hub, tab: &TargetId, frame: &TargetId, line: &mut Node) {
    let Some(pdf) = ask(hub, tab, frame, "askViewer()", TIME_FOR_A_LOOK).await else { return };
    line.name = pdf.title.unwrap_or_default();
    line.states.push(match (pdf.state, pdf.pages.unwrap_or_default()) {
        (PdfState::Loading, _) => "still loading".into(),
        (PdfState::Encrypted, _) => "needs a password".into(),
        (PdfState::Broken, _) => "broken".into(),
        (_, 1) => "1 page; read gives its text".into(),
        (_, pages) => format!("{pages} pages; read gives its text"),
    });
}
