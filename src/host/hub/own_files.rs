//! Keeps our own files from every command and page, with or without guards.

use serde_json::Value;

use super::state::State;
use crate::error::{Code, Result};
use crate::host::cdp;
use crate::host::guard::own_files::path_of_url;

const NAMES_FILES: [&str; 7] = [
    "Page.navigate",
    "Target.createTarget",
    "Network.loadNetworkResource",
    "DOM.setFileInputFiles",
    "Input.dispatchDragEvent",
    "Browser.setDownloadBehavior",
    "Page.setDownloadBehavior",
];

impl State {
    pub(super) fn check_files_of_command(&mut self, method: &str, params: &[u8]) -> Result<()> {
        if !NAMES_FILES.contains(&method) || params.is_empty() {
            return Ok(());
        }
        let params: Value = cdp::read(params).ok_or_else(|| {
            Code::InvalidArgument.error(format!("the parameters of {method} cannot be read"))
        })?;
        let dropped = params["data"]["files"].as_array().into_iter().flatten();
        for path in params["files"].as_array().into_iter().flatten().chain(dropped).filter_map(Value::as_str)
        {
            self.guards.own_files.check_whole(path.as_ref())?;
        }
        // What no page takes opens as a page.
        if params["data"]["files"][0].is_string() {
            self.watch_files();
        }
        if let Some(folder) = params["downloadPath"].as_str() {
            self.guards.own_files.check(folder.as_ref())?;
        }
        self.check_file_url(params["url"].as_str().unwrap_or_default())
    }

    /// Gives the reason at once. The request is judged again, as the browser has read its URL.
    pub(super) fn check_file_url(&mut self, url: &str) -> Result<()> {
        let Some(path) = path_of_url(url) else { return Ok(()) };
        self.guards.own_files.check(&path)?;
        self.watch_files();
        Ok(())
    }

    /// Only a page that is a file can load files. So nothing is paused, or slowed, until one is opened.
    pub(super) fn watch_files(&mut self) {
        if !std::mem::replace(&mut self.guards.has_opened_file, true) {
            self.watch_requests();
        }
    }
}
