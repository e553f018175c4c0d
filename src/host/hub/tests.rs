//! The hub as a client and a browser see it. Each test goes through the recording as far as it needs to.

use std::time::Duration;

use serde_json::{Value, json};

use super::replay::Replay;
use crate::host::cdp::Command;
use crate::host::protocol::Kind;

/// The recording's steps after the first navigation.
const STEPS: [&str; 2] = ["Runtime.evaluate", "Runtime.evaluate"];
const POPUP_OPENED: usize = 1;
const DIALOG_OPENED: usize = 2;

struct Round {
    replay: Replay,
    space: Value,
    target: Value,
    session: Value,
}

impl Round {
    async fn after(steps: usize) -> Self {
        let mut replay = Replay::start().await;
        let made = replay.call(json!({ "call": "createTaskSpace", "name": "work", "isolated": false })).await;
        let space = made["value"]["id"].clone();
        let target =
            replay.call(json!({ "call": "listTabs", "space": space })).await["value"]["tabs"][0]["targetId"]
                .clone();
        let mut round = Self { replay, space, target, session: Value::Null };
        round.session = round.attach().await;
        round.send("Page.navigate").await;
        for method in &STEPS[..steps] {
            round.send(method).await;
        }
        round
    }

    async fn attach(&mut self) -> Value {
        let params = json!({ "targetId": self.target, "flatten": true });
        self.replay.command(&self.space, &Value::Null, "Target.attachToTarget", params).await["result"]["sessionId"].clone()
    }

    async fn send(&mut self, method: &str) -> Value {
        self.replay.command(&self.space, &self.session, method, json!({})).await
    }

    fn pages(&self) -> Value {
        json!(self.replay.hub.lock().spaces.page_records(self.space.as_i64().unwrap()).unwrap())
    }
}

#[tokio::test]
async fn a_new_tab_is_set_up_before_it_is_resumed_and_is_then_recorded() {
    let round = Round::after(0).await;
    let id_of = |method| round.replay.sent(method)[0]["id"].as_u64();
    assert!(id_of("Network.enable") < id_of("Runtime.runIfWaitingForDebugger"));
    let state = round.replay.hub.lock();
    let history = state.spaces.tabs().next().unwrap().history();
    let logged = json!(history.read(&[crate::host::network::history::Topic::Console], false));
    assert_eq!(logged["events"][0]["params"]["args"][0]["value"], "logged");
}

#[tokio::test]
async fn a_popup_joins_its_openers_space_and_is_announced() {
    let round = Round::after(POPUP_OPENED).await;
    let pages = round.pages();
    assert_eq!(
        [&pages[0]["active"], &pages[1]["active"], &pages[1]["opener"]],
        [&json!(true), &json!(false), &round.target]
    );
    let announced = round.replay.heard(|note| note["event"]["kind"] == "popup");
    assert_eq!(announced[0]["event"]["page"]["url"], "http://127.0.0.1:47001/popup");
}

#[tokio::test]
async fn a_session_that_comes_after_a_dialog_learns_of_it_and_can_close_it() {
    let mut round = Round::after(DIALOG_OPENED).await;
    round.session = round.attach().await;
    assert_eq!(round.send("Page.enable").await["result"], json!({}));
    let opening = round.replay.heard(|event| event["method"] == "Page.javascriptDialogOpening");
    assert_eq!(
        [&opening[0]["sessionId"], &opening[0]["params"]["message"]],
        [&round.session, &json!("Hello")]
    );
    assert_eq!(round.send("Page.handleJavaScriptDialog").await["result"], json!({}));
    assert_eq!(round.replay.heard(|event| event["method"] == "Page.javascriptDialogClosed").len(), 1);
}

#[tokio::test]
async fn a_crashed_tab_refuses_all_but_what_can_revive_it() {
    let mut round = Round::after(DIALOG_OPENED).await;
    round.attach().await;
    round.send("Page.handleJavaScriptDialog").await;
    for method in ["Page.crash", "DOM.getDocument"] {
        assert!(round.send(method).await["error"]["message"].as_str().unwrap().contains("crashed"));
    }
    assert_eq!(round.send("Page.enable").await["result"], json!({}));
    round.send("Page.reload").await;
    assert_eq!(round.pages()[0]["crashed"], false);
}

#[tokio::test]
async fn after_a_hand_off_commands_are_refused_and_nothing_is_recorded() {
    let mut round = Round::after(0).await;
    round.replay.call(json!({ "call": "handOffTaskSpace", "space": round.space })).await;
    assert_eq!(
        round.send("Runtime.evaluate").await["failure"]["error_code"],
        "EGO_TASK_SPACE_USER_IN_CONTROL"
    );
    assert_eq!(
        [round.replay.sent("Runtime.evaluate").len(), round.replay.sent("Runtime.disable").len()],
        [0, 1]
    );
}

#[tokio::test]
async fn two_calls_for_one_name_make_one_space_with_one_tab() {
    let mut replay = Replay::start().await;
    for _ in 0..2 {
        replay.begin(
            Kind::Control,
            "",
            json!({ "call": "useOrCreateTaskSpace", "name": "twin", "isolated": false }),
        );
    }
    replay.play().await;
    let replies = replay.heard(|note| note["note"] == "reply");
    assert_eq!(replies[0]["value"]["space"]["id"], replies[1]["value"]["space"]["id"]);
    assert_eq!(replay.sent("Target.createTarget").len(), 1);
}

#[tokio::test]
async fn two_settings_that_overlap_keep_each_other() {
    let mut round = Round::after(0).await;
    for setting in [json!({ "colorScheme": "dark" }), json!({ "reducedMotion": "reduce" })] {
        round.replay.begin(
            Kind::Control,
            "",
            json!({ "call": "configure", "target": round.target, "settings": [setting] }),
        );
    }
    let features = &round.replay.sent("Emulation.setEmulatedMedia")[1]["params"]["features"];
    assert_eq!([&features[0]["value"], &features[1]["value"]], ["dark", "reduce"]);
}

#[tokio::test]
async fn what_is_never_answered_leaves_nothing_behind() {
    let mut round = Round::after(0).await;
    let hub = round.replay.hub.clone();
    assert!(hub.ask_within(Duration::from_millis(1), None, &Command::bare("Never.answered")).await.is_err());
    round.send("Never.answered").await;
    round.send("Page.createIsolatedWorld").await;
    assert_eq!(hub.lock().wire.pending(), 2);
    hub.leave(round.replay.client);
    assert_eq!(hub.lock().wire.pending(), 0);
}
