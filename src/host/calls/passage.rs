//! Judges a request that a script is about to send, and tells it the tab's way to the network.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Caller;
use crate::error::{Code, Result};
use crate::host::guard::address::Address;
use crate::host::guard::approvals::{Petitioner, Write};
use crate::host::guard::policy::blocked_hosts_text;
use crate::host::hub::{State, Verdict};
use crate::host::ids::{SpaceId, TargetId};
use crate::host::protocol::records;
use crate::host::proxy::{Credentials, ProxyScheme};
use crate::host::space::settings::Settings;
use crate::host::space::tab::Tab;

records! {
    pub struct Passage {
        /// The user agent, the language and the extra headers. The names are in lower case.
        headers: BTreeMap<String, String>,
        ignores_https_errors: bool,
        proxy: Option<PassageProxy>,
    }

    pub struct PassageProxy {
        scheme: ProxyScheme,
        host: String,
        port: u16,
        authorization: Option<String>,
    }
}

fn passage_to(state: &State, tab: Option<&TargetId>, url: &str) -> Result<Passage> {
    let browser = &state.browser;
    browser.proxies.expect_known()?;
    let address = Address::of_url(url).ok_or_else(|| Code::InvalidArgument.error("it is no http(s) URL"))?;
    let proxy = browser.proxies.pick(&address, url.starts_with("https:")).map(|proxy| PassageProxy {
        scheme: proxy.scheme,
        host: proxy.address.host.clone(),
        port: proxy.address.port,
        authorization: proxy.credentials.as_ref().map(Credentials::basic),
    });
    let usual = Settings::default();
    let settings = tab.and_then(|tab| state.spaces.tab(tab)).map_or(&usual, |tab| tab.settings());
    let headers = settings.request_headers(&browser.user_agent);
    Ok(Passage { headers, ignores_https_errors: browser.ignores_https_errors, proxy })
}

/// Without a `target`, the space's active tab counts, if there is one.
pub async fn clear(
    Caller { hub, client }: &Caller,
    space: Option<SpaceId>,
    target: Option<TargetId>,
    write: Write,
    wait: Duration,
) -> Result<Passage> {
    let refused = |problem: String| Err(Code::OperationFailed.error(problem));
    let (reply, decision) = tokio::sync::oneshot::channel();
    let passage = {
        let state = &mut *hub.lock();
        let space = state.resolve(*client, space);
        let target = target.or_else(|| Some(state.spaces.active_tab(space?)?.target().clone()));
        // What a person may send from a tab, a script may not.
        let tab = target.filter(|target| state.spaces.tab(target).is_some_and(Tab::is_agents));
        let passage = passage_to(state, tab.as_ref(), &write.url)?;
        match state.judge_request(tab.as_ref(), &write.method, &write.url) {
            Verdict::Pass => return Ok(passage),
            Verdict::Hold => state.guards.approvals.add(tab, write, Petitioner::Script(reply)),
            Verdict::BlockHost(host) => return refused(blocked_hosts_text(&[&host])),
            Verdict::Refuse(text) => return refused(text),
        }
        passage
    };
    match tokio::time::timeout(wait, decision).await {
        Ok(Ok(true)) => Ok(passage),
        Ok(_) => refused("blocked: the user refused it".into()),
        Err(_) => refused(
            "it was still waiting for approval, which the user gives in `ego-native view`, and was not sent"
                .into(),
        ),
    }
}
