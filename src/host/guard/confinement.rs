//! What a confined script may ask of the browser, which has more rights than the script's own process.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Code, Error, Result};

/// A list of what is allowed, since the protocol grows.
const DOMAINS: [&str; 2] = ["Input.", "Emulation."];
const METHODS: [&str; 49] = [
    "Browser.getVersion",
    "Browser.grantPermissions",
    "Browser.resetPermissions",
    "Browser.setDownloadBehavior",
    "DOM.describeNode",
    "DOM.getFrameOwner",
    "DOM.resolveNode",
    "DOM.setFileInputFiles",
    "Log.disable",
    "Log.enable",
    "Network.disable",
    "Network.enable",
    "Network.getCookies",
    "Network.getRequestPostData",
    "Network.getResponseBody",
    "Network.setCookie",
    "Page.bringToFront",
    "Page.captureScreenshot",
    "Page.close",
    "Page.createIsolatedWorld",
    "Page.enable",
    "Page.getFrameTree",
    "Page.getLayoutMetrics",
    "Page.getNavigationHistory",
    "Page.handleJavaScriptDialog",
    "Page.navigate",
    "Page.navigateToHistoryEntry",
    "Page.printToPDF",
    "Page.reload",
    "Page.screencastFrameAck",
    "Page.setInterceptFileChooserDialog",
    "Page.startScreencast",
    "Page.stopLoading",
    "Page.stopScreencast",
    "Runtime.disable",
    "Runtime.enable",
    "Runtime.releaseObject",
    "Runtime.releaseObjectGroup",
    "Runtime.terminateExecution",
    "Storage.getCookies",
    "Storage.setCookies",
    "Target.activateTarget",
    "Target.attachToTarget",
    "Target.closeTarget",
    "Target.createTarget",
    "Target.detachFromTarget",
    "Target.getTargetInfo",
    "Target.getTargets",
    "Target.setAutoAttach",
];

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Confinement {
    /// The files and folders that it may upload from and download to, with links resolved.
    paths: Vec<PathBuf>,
    /// The folders that it may only upload from.
    readable: Vec<PathBuf>,
    /// What our own engine evaluates in pages. Any other source is the script's code.
    engine_sources: HashSet<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    RunsCode,
}

pub fn refusal(what: &str) -> Error {
    Code::OperationFailed.error(format!("a confined script (--confine) cannot {what}"))
}

impl Confinement {
    /// The path need not exist yet.
    pub fn check_path(&self, path: &Path) -> Result<()> {
        Self::check_within(&self.paths, path)
    }

    fn check_within(folders: &[PathBuf], path: &Path) -> Result<()> {
        let real = path.ancestors().find_map(|part| part.canonicalize().ok());
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        if path.is_absolute()
            && !climbs
            && real.is_some_and(|real| folders.iter().any(|own| real.starts_with(own)))
        {
            return Ok(());
        }
        Err(refusal(&format!("use {}, which is outside its folders", path.display())))
    }

    pub fn check(&self, method: &str, params: &Value) -> Result<Effect> {
        let lists =
            [&params["files"], &params["data"]["files"]].into_iter().filter_map(Value::as_array).flatten();
        for path in lists.filter_map(Value::as_str).map(Path::new) {
            Self::check_within(&self.readable, path).or_else(|_| self.check_path(path))?;
        }
        if let Some(folder) = params["downloadPath"].as_str() {
            self.check_path(folder.as_ref())?;
        }
        let is_engines =
            |key: &str| params[key].as_str().is_some_and(|code| self.engine_sources.contains(code));
        match method {
            "Runtime.evaluate" if is_engines("expression") => Ok(Effect::None),
            "Runtime.callFunctionOn" if is_engines("functionDeclaration") => Ok(Effect::None),
            "Runtime.evaluate" | "Runtime.callFunctionOn" | "Page.setDocumentContent" => Ok(Effect::RunsCode),
            "Page.reload" if params.get("scriptToEvaluateOnLoad").is_some() => {
                Err(refusal("reload with a script"))
            }
            _ if METHODS.contains(&method) || DOMAINS.iter().any(|domain| method.starts_with(domain)) => {
                Ok(Effect::None)
            }
            _ => Err(refusal(&format!("send {method}"))),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tells_the_engine_from_the_script_and_keeps_files_within_its_folders() {
        let folder = tempfile::tempdir().unwrap();
        let own = folder.path().canonicalize().unwrap();
        std::os::unix::fs::symlink("/", own.join("link")).unwrap();
        let confinement = Confinement {
            paths: vec![own.clone()],
            readable: Vec::new(),
            engine_sources: ["0".into()].into(),
        };
        let check = |method, params| confinement.check(method, &params).ok();
        assert_eq!(check("Runtime.evaluate", json!({ "expression": "0" })), Some(Effect::None));
        assert_eq!(check("Runtime.evaluate", json!({ "expression": "1" })), Some(Effect::RunsCode));
        assert_eq!(check("Debugger.enable", json!({})), None);
        let upload =
            |path: &str| check("DOM.setFileInputFiles", json!({ "files": [own.join(path)] })).is_some();
        assert_eq!(["a", "link/etc", "new/../../a", "/etc"].map(upload), [true, false, false, false]);
    }
}
