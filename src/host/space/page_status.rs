//! What a tab's page is doing, as its events tell.

use std::collections::{HashSet, VecDeque};

use crate::host::cdp::{self, Frame, FrameEvent, TargetInfo};
use crate::host::ids::{RequestId, TargetId};
use crate::host::protocol::FailedLoad;

const MOST_ANNOUNCED_POPUPS: usize = 16;
const MOST_FAILED_REQUESTS: usize = 64;

/// What a page's event means for the rest of the hub.
pub enum PageChange {
    Navigated(Frame),
    FrameRemoved(TargetId),
}

const MOST_DOCUMENTS: usize = 16;

#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct PageStatus {
    /// Of the document. Its request has the same id.
    loader: RequestId,
    challenge: Option<(RequestId, String)>,
    /// The latest requests for documents, also those of frames: each with whether it is a POST.
    documents: VecDeque<(RequestId, bool)>,
    /// The latest requests for documents that have failed, also those of frames.
    failed_requests: VecDeque<(RequestId, FailedLoad)>,
    /// The document is the browser's own error page.
    is_unreachable: bool,
    /// The document has come since the last action began, and nobody has asked whether it failed.
    is_new: bool,
    top_frame: TargetId,
    url: String,
    title: String,
    has_document: bool,
    /// The URL of a navigation that has not committed. Chromium holds page commands back meanwhile.
    awaited_url: Option<String>,
    is_loading: bool,
    crashed: bool,
    /// The parameters of the open dialog's event.
    dialog: Option<Vec<u8>>,
    /// The URLs that it has passed to `window.open`, for popups that are yet to appear.
    announced_popups: VecDeque<String>,
    frames: HashSet<TargetId>,
    frame_processes: i64,
}

impl PageStatus {
    pub fn new(top_frame: &TargetId, has_document: bool) -> Self {
        Self { top_frame: top_frame.clone(), has_document, ..Self::default() }
    }

    /// The status with which its next popup begins.
    pub fn of_popup(&mut self, popup: &TargetId) -> Self {
        Self { awaited_url: self.announced_popups.pop_front(), ..Self::new(popup, false) }
    }

    pub fn update(&mut self, info: &TargetInfo) {
        self.url.clone_from(&info.url);
        self.title.clone_from(&info.title);
    }

    /// Takes an event of the `Page` domain.
    pub fn follow(&mut self, method: &str, params: &[u8]) -> Option<PageChange> {
        let frame_event = || cdp::read::<FrameEvent>(params);
        let top_frame = self.top_frame.clone();
        let top_event = || frame_event().filter(|event| event.frame_id == top_frame);
        match method {
            "Page.frameAttached" => _ = self.frames.insert(frame_event()?.frame_id),
            "Page.frameDetached" => {
                let event = frame_event().filter(|event| event.reason.as_deref() != Some("swap"))?;
                self.frames.remove(&event.frame_id);
                return Some(PageChange::FrameRemoved(event.frame_id));
            }
            "Page.frameStartedNavigating" => {
                self.awaited_url = top_event()?.url;
                self.challenge = None;
            }
            "Page.frameStartedLoading" if top_event().is_some() => self.is_loading = true,
            "Page.frameStoppedLoading" if top_event().is_some() => {
                self.is_loading = false;
                self.awaited_url.take_if(|_| self.has_document);
            }
            "Page.navigatedWithinDocument" => {
                self.url = top_event()?.url?;
                self.awaited_url.take_if(|_| self.has_document);
            }
            "Page.windowOpen" => {
                self.announced_popups.truncate(MOST_ANNOUNCED_POPUPS);
                self.announced_popups.push_back(cdp::read::<cdp::WithUrl>(params)?.url);
            }
            "Page.frameNavigated" => {
                let cdp::FrameNavigated { frame } = cdp::read(params)?;
                if frame.id == self.top_frame {
                    let whole = || format!("{}{}", frame.url, frame.url_fragment.as_deref().unwrap_or(""));
                    self.url = frame.unreachable_url.clone().unwrap_or_else(whole);
                    self.loader = frame.loader_id.clone();
                    self.is_unreachable = frame.unreachable_url.is_some();
                    self.is_new = true;
                    self.awaited_url = None;
                    self.has_document = true;
                    self.is_loading = true;
                    self.announced_popups.clear();
                }
                return Some(PageChange::Navigated(frame));
            }
            _ => {}
        }
        None
    }

    /// Takes `Network.requestWillBeSent`.
    pub fn follow_request(&mut self, params: &[u8]) -> Option<()> {
        memchr::memmem::find(params, br#""type":"Document""#)?;
        let event: serde_json::Value = cdp::read(params)?;
        let (id, request): (RequestId, _) = (event["requestId"].as_str()?.into(), &event["request"]);
        self.documents.retain(|(known, ..)| *known != id);
        if self.documents.len() >= MOST_DOCUMENTS {
            self.documents.remove(usize::from(self.documents[0].0 == self.loader));
        }
        self.documents.push_back((id, request["method"] == "POST"));
        Some(())
    }

    pub fn was_posted(&self) -> bool {
        self.documents.iter().any(|(id, is_post)| *id == self.loader && *is_post)
    }

    /// Takes `Network.responseReceivedExtraInfo`, which may come before or after the document that it is about.
    pub fn follow_response(&mut self, params: &[u8]) -> Option<()> {
        memchr::memmem::find(params, br#""statusCode":401"#)?;
        let event: serde_json::Value = cdp::read(params)?;
        self.challenge = Some((event["requestId"].as_str()?.into(), challenge_in(&event["headers"])?));
        Some(())
    }

    /// Takes `Network.responseReceived` and `Network.loadingFailed`.
    pub fn follow_outcome(&mut self, params: &[u8]) -> Option<()> {
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Outcome {
            request_id: RequestId,
            error_text: Option<String>,
            response: Option<Response>,
        }
        #[derive(serde::Deserialize)]
        struct Response {
            status: u16,
            #[serde(default)]
            headers: serde_json::Value,
        }
        memchr::memmem::find(params, br#""type":"Document""#)?;
        let Outcome { request_id, error_text, response } = cdp::read(params)?;
        let refusal = response.as_ref().filter(|response| response.status == 401);
        if let Some(challenge) = refusal.and_then(|refusal| challenge_in(&refusal.headers)) {
            self.challenge = Some((request_id.clone(), challenge));
        }
        let status = response.map(|response| response.status).filter(|&status| status >= 400);
        if status.is_some() || error_text.is_some() {
            self.failed_requests.truncate(MOST_FAILED_REQUESTS);
            self.failed_requests.push_front((request_id, FailedLoad { status, error: error_text }));
        }
        Some(())
    }

    pub fn take_failed_load(&mut self) -> Option<FailedLoad> {
        std::mem::take(&mut self.is_new).then_some(())?;
        let own = self.failed_requests.iter().rev().find(|(request, _)| *request == self.loader);
        // A page whose load was only cut short is still the page.
        let own =
            own.map(|(_, failure)| failure.clone()).filter(|own| own.status.is_some() || self.is_unreachable);
        own.or_else(|| self.is_unreachable.then(FailedLoad::default))
    }

    /// A new tab would else wait for its first document for ever.
    pub fn give_up_navigation(&mut self) {
        self.awaited_url = None;
    }

    /// The request has been answered again, after credentials were given.
    pub fn forget_challenge(&mut self) {
        self.challenge = None;
    }

    /// What the server asks for in place of the document, or of the one that is about to be shown.
    pub fn challenge(&self) -> Option<&str> {
        let (request, header) = self.challenge.as_ref()?;
        (*request == self.loader || self.awaited_url.is_some()).then_some(header)
    }

    /// Returns a number that tells this frame's process from the tab's others.
    pub fn add_frame_process(&mut self, frame: &TargetId) -> i64 {
        self.frames.insert(frame.clone());
        self.frame_processes += 1;
        self.frame_processes
    }

    pub fn has_had_frame_processes(&self) -> bool {
        self.frame_processes > 0
    }

    pub fn holds(&self, frame: &TargetId) -> bool {
        self.top_frame == *frame || self.frames.contains(frame)
    }

    pub fn set_dialog(&mut self, opening: Option<&[u8]>) {
        self.dialog = opening.map(<[u8]>::to_vec);
    }

    pub fn dialog_event(&self) -> Option<&[u8]> {
        self.dialog.as_deref()
    }

    pub fn dialog(&self) -> Option<cdp::Dialog> {
        cdp::read(self.dialog_event()?)
    }

    pub fn set_crashed(&mut self, crashed: bool) {
        self.crashed = crashed;
        self.dialog.take_if(|_| crashed);
    }

    pub fn has_crashed(&self) -> bool {
        self.crashed
    }

    pub fn has_document(&self) -> bool {
        self.has_document
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading || self.awaited_url.is_some()
    }

    pub fn awaited_url(&self) -> Option<&str> {
        self.awaited_url.as_deref()
    }

    /// A new tab has no URL until its first document arrives.
    pub fn url(&self) -> &str {
        match &self.awaited_url {
            Some(url) if !self.has_document => url,
            _ if self.url.is_empty() => "about:blank",
            _ => &self.url,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }
}

/// The line of `WWW-Authenticate` that a browser can answer.
fn challenge_in(headers: &serde_json::Value) -> Option<String> {
    let (_, asked) =
        headers.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case("www-authenticate"))?;
    let is_for_browsers = |line: &&str| {
        ["basic", "digest", "ntlm"].iter().any(|scheme| line.to_ascii_lowercase().starts_with(scheme))
    };
    Some(asked.as_str()?.lines().find(is_for_browsers)?.chars().take(300).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn follow(status: &mut PageStatus, method: &str, params: &Value) {
        status.follow(method, params.to_string().as_bytes());
    }

    #[test]
    fn a_new_tab_shows_what_it_loads_and_an_old_one_what_it_has() {
        let mut status = PageStatus::new(&"T".into(), false);
        assert_eq!(status.url(), "about:blank");
        follow(
            &mut status,
            "Page.frameStartedNavigating",
            &json!({ "frameId": "T", "url": "https://old.test/" }),
        );
        assert_eq!(status.url(), "https://old.test/");
        let frame = json!({ "id": "T", "loaderId": "L", "url": "chrome-error://chromewebdata/",
            "unreachableUrl": "https://old.test/", "securityOrigin": "://" });
        follow(&mut status, "Page.frameNavigated", &json!({ "frame": frame }));
        follow(
            &mut status,
            "Page.frameStartedNavigating",
            &json!({ "frameId": "T", "url": "https://next.test/" }),
        );
        assert_eq!((status.url(), status.awaited_url()), ("https://old.test/", Some("https://next.test/")));
    }

    #[test]
    fn a_challenge_is_known_from_whichever_event_comes_first() {
        let headers = json!({ "WWW-Authenticate": "Bearer\nBasic realm=\"Stock\"" });
        let extra = json!({ "requestId": "L", "statusCode": 401, "headers": headers }).to_string();
        let response = json!({ "requestId": "L", "type": "Document", "response": { "status": 401, "headers": headers } });
        for is_extra_first in [true, false] {
            let mut status = PageStatus::new(&"T".into(), true);
            let start = json!({ "frameId": "T", "url": "https://shop.test/" });
            follow(&mut status, "Page.frameStartedNavigating", &start);
            if is_extra_first {
                status.follow_response(extra.as_bytes());
            } else {
                status.follow_outcome(response.to_string().as_bytes());
            }
            assert_eq!(status.challenge(), Some("Basic realm=\"Stock\""));
        }
    }

    #[test]
    fn a_frame_that_moves_to_another_process_stays() {
        let mut status = PageStatus::new(&"T".into(), true);
        follow(&mut status, "Page.frameAttached", &json!({ "frameId": "F" }));
        follow(&mut status, "Page.frameDetached", &json!({ "frameId": "F", "reason": "swap" }));
        assert!(status.holds(&"F".into()));
        follow(&mut status, "Page.frameDetached", &json!({ "frameId": "F", "reason": "remove" }));
        assert!(!status.holds(&"F".into()));
    }
}
