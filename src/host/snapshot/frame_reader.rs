//! Calls our in-page code in one frame, over the hub's own session.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::document::{Process, Serial};
use crate::error::{Code, Result};
use crate::host::cdp::Command;
use crate::host::hub::{Hub, Role};
use crate::host::ids::{SessionId, TargetId};
use crate::host::space::tab::detached;

/// From this version on, `DOM.getOuterHTML` can tell whether there is a closed shadow root.
const FIRST_WITH_SHADOW_HTML: u32 = 141;
/// More arguments could overflow the page's stack.
const MOST_ARGUMENTS: usize = 5000;
const POINTER_EVENTS: [&str; 8] =
    ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart"];

/// An element with that id would pass for the library, but is no own property.
const LOADED_LIBRARY: &str = r#"() => Object.getOwnPropertyDescriptor(globalThis, "loadEgoNative")?.value()"#;

static READERS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct World {
    context: i64,
    /// The in-page library. It ends with its document, so no call can reach a later one.
    library: String,
    /// The source of the function that finds delegated handlers in the page's own world.
    delegation_probe: Arc<OnceCell<Value>>,
    /// Only a top document's world is kept from one reader to the next.
    kept: Option<Arc<Mutex<Kept>>>,
}

#[derive(Default)]
struct Kept {
    document: Option<Handles>,
    /// What the last search of the whole document has found. The library has their nodes.
    listening: Option<Vec<i64>>,
}

/// One node, in our world and in the page's own.
#[derive(Clone)]
struct Handles {
    ours: String,
    in_page: String,
}

pub struct FrameReader<'hub> {
    hub: &'hub Hub,
    pub session: SessionId,
    pub(super) process: Option<Process>,
    tab: TargetId,
    world: World,
    group: String,
    has_handles: AtomicBool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated<T> {
    result: T,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Remote {
    object_id: Option<String>,
}

#[derive(Deserialize)]
struct Valued<T> {
    value: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeId {
    backend_node_id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeList {
    deep_serialized_value: Valued<Vec<Valued<NodeId>>>,
}

/// The document or element that is read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Scope {
    object_id: String,
    deep_serialized_value: Valued<NodeId>,
}

impl<'hub> FrameReader<'hub> {
    /// `parent` is the reader of the frame around it, if that is known. The library is put there if it is missing.
    pub async fn open(
        hub: &'hub Hub,
        tab: &TargetId,
        frame: &TargetId,
        parent: Option<&Self>,
    ) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            execution_context_id: i64,
        }
        let group = format!("snapshot-{}", READERS.fetch_add(1, Ordering::Relaxed));
        let found = hub.with_spaces_and_sessions(|spaces, sessions| {
            if let Some(known) = spaces.tab_mut(frame)
                && let Some(world) = known.memory().world.clone()
            {
                return ControlFlow::Break((known.session().clone(), world));
            }
            let as_host = |id: SessionId| match sessions.get(&id)?.role() {
                Role::HubTab => Some((id, None)),
                Role::HubFrame(number) => Some((id, Some(Process(number)))),
                _ => None,
            };
            let own = sessions.own_on(frame).and_then(as_host);
            ControlFlow::Continue(
                match own.or_else(|| parent.map(|parent| (parent.session.clone(), parent.process))) {
                    Some(known) => vec![known],
                    None => sessions.own_in(tab).into_iter().filter_map(as_host).collect(),
                },
            )
        });
        let candidates = match found {
            ControlFlow::Continue(candidates) => candidates,
            ControlFlow::Break((session, world)) => {
                let (tab, has_handles) = (tab.clone(), false.into());
                return Ok(Self { hub, session, process: None, tab, world, group, has_handles });
            }
        };
        let mut failure = detached();
        for (session, process) in candidates {
            let params = json!({ "frameId": frame, "worldName": hub.world_of(frame) });
            match hub.call::<Created>(Some(&session), Command::new("Page.createIsolatedWorld", params)).await
            {
                Ok(created) => {
                    let world = World {
                        context: created.execution_context_id,
                        library: String::new(),
                        delegation_probe: Arc::default(),
                        kept: (frame == tab).then(Arc::default),
                    };
                    let mut reader = Self {
                        hub,
                        session,
                        process,
                        tab: tab.clone(),
                        world,
                        group,
                        has_handles: false.into(),
                    };
                    reader.install().await?;
                    if let Some(tab) = hub.spaces().tab_mut(frame) {
                        tab.memory().world = Some(reader.world.clone());
                    }
                    return Ok(reader);
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    async fn install(&mut self) -> Result<()> {
        for function in [LOADED_LIBRARY, self.hub.services().library().unwrap_or_default()] {
            // In no group, so that the handle outlasts this reader.
            let params = json!({ "functionDeclaration": function, "executionContextId": self.world.context });
            if let Some(id) =
                self.ask::<Evaluated<Remote>>("Runtime.callFunctionOn", params).await?.result.object_id
            {
                self.world.library = id;
                return Ok(());
            }
        }
        Err(detached())
    }

    async fn ask<T: DeserializeOwned>(&self, method: &'static str, params: Value) -> Result<T> {
        self.hub.call(Some(&self.session), Command::new(method, params)).await.inspect_err(|_| {
            // The document may be another by now.
            if let Some(tab) = self.hub.spaces().tab_mut(&self.tab) {
                tab.memory().forget_world();
            }
        })
    }

    async fn run<T: DeserializeOwned>(&self, method: &'static str, mut params: Value) -> Result<T> {
        params["objectGroup"] = self.group.as_str().into();
        self.has_handles.fetch_or(params["returnByValue"] != true, Ordering::Relaxed);
        let Evaluated { result, exception_details } = self.ask::<Evaluated<Value>>(method, params).await?;
        match exception_details {
            Some(thrown) => Err(Code::SnapshotFailed
                .error(format!("cannot read the page: {}", thrown["exception"]["description"]))),
            None => T::deserialize(result).map_err(|cause| Code::SnapshotFailed.error(cause.to_string())),
        }
    }

    /// `delivery` says how the result is to come back.
    fn invocation(&self, name: &str, arguments: Vec<Value>, mut delivery: Value) -> Value {
        delivery["objectId"] = self.world.library.as_str().into();
        delivery["functionDeclaration"] =
            format!("function (...all) {{ return this.{name}(...all) }}").into();
        delivery["arguments"] = arguments.into();
        delivery
    }

    async fn invoke<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Vec<Value>,
        delivery: Value,
    ) -> Result<T> {
        self.run("Runtime.callFunctionOn", self.invocation(name, arguments, delivery)).await
    }

    /// Both ways the data is JSON text, which Chromium carries far faster than objects.
    fn invocation_with_json(&self, name: &str, argument: &Value) -> Value {
        let arguments = vec![json!({ "value": name }), json!({ "value": argument.to_string() })];
        self.invocation("callWithJson", arguments, json!({ "returnByValue": true, "awaitPromise": true }))
    }

    pub async fn call(&self, name: &str, argument: &Value) -> Result<String> {
        let params = self.invocation_with_json(name, argument);
        Ok(self.run::<Valued<String>>("Runtime.callFunctionOn", params).await?.value)
    }

    /// The page takes its commands in order, so nobody need wait for this one.
    pub fn tell(&self, name: &str, argument: &Value) {
        let params = self.invocation_with_json(name, argument);
        self.hub.tell(Some(&self.session), Command::new("Runtime.callFunctionOn", params));
    }

    /// Takes and returns a picture in base64.
    pub async fn draw_on(&self, png: &str, drawing: &Value) -> Result<String> {
        let arguments = vec![json!({ "value": png }), json!({ "value": drawing })];
        let delivery = json!({ "returnByValue": true, "awaitPromise": true });
        Ok(self.invoke::<Valued<String>>("drawOn", arguments, delivery).await?.value)
    }

    /// The node ids of the elements that a function of the library returns.
    pub async fn node_ids(&self, name: &str, argument: Value) -> Result<Vec<i64>> {
        Ok(ids_in(self.invoke(name, vec![json!({ "value": argument })], as_node_list()).await?))
    }

    pub async fn frame_in(&self, element: i64) -> Option<TargetId> {
        let described: Value =
            self.ask("DOM.describeNode", json!({ "backendNodeId": element })).await.ok()?;
        described["node"]["frameId"].as_str().map(Into::into)
    }

    /// Tells the library of closed shadow roots, which no script can see. Returns whether there is one.
    pub async fn reveal_roots(&self) -> Result<bool> {
        self.reveal_roots_in(&self.scope(None).await?.object_id).await
    }

    /// Returns the node ids of the elements that listen for the pointer, which no script can see either.
    /// It reveals closed shadow roots meanwhile. Unless the page `has_grown`, the last search stands.
    pub async fn reveal_listeners(&self, root: Option<Serial>, has_grown: bool) -> Result<Vec<i64>> {
        let kept = self.world.kept.as_ref().filter(|_| root.is_none());
        let earlier = kept.and_then(|kept| kept.lock().listening.clone());
        if let Some(earlier) = earlier.as_ref().filter(|_| !has_grown) {
            return Ok(earlier.clone());
        }
        let (Handles { ours, in_page }, _) =
            tokio::try_join!(self.handles_of(root), self.delegation_probe())?;
        let (_, listening) =
            tokio::try_join!(self.reveal_roots_in(&ours), self.listening_elements(&in_page))?;
        let is_known = |id: &i64| earlier.as_ref().is_some_and(|earlier| earlier.binary_search(id).is_ok());
        if !listening.iter().all(is_known) {
            // Each node that is handed over costs a command, so the library keeps them.
            let unknown = serde_json::from_str(&self.call("unknownListeners", &json!(listening)).await?)
                .map_err(|cause| Code::SnapshotFailed.error(cause.to_string()))?;
            self.hand_over("noteListeners", unknown).await?;
        }
        if let Some(kept) = kept {
            kept.lock().listening = Some(listening.clone());
        }
        Ok(listening)
    }

    async fn delegation_probe(&self) -> Result<&Value> {
        let ask = async || {
            Ok(serde_json::from_str(&self.call("delegationProbe", &Value::Null).await?).unwrap_or_default())
        };
        self.world.delegation_probe.get_or_try_init(ask).await
    }

    /// Those of a document that is kept are in no group, and so last as long as it does.
    async fn handles_of(&self, root: Option<Serial>) -> Result<Handles> {
        let Some(kept) = self.world.kept.as_ref().filter(|_| root.is_none()) else {
            let Scope { object_id: ours, deep_serialized_value: node } = self.scope(root).await?;
            let in_page = self.resolve(json!({ "backendNodeId": node.value.backend_node_id })).await;
            return Ok(Handles { ours, in_page: in_page.ok_or_else(detached)? });
        };
        if let Some(handles) = kept.lock().document.clone() {
            return Ok(handles);
        }
        let document = async |method, params| {
            self.ask::<Evaluated<Remote>>(method, params).await?.result.object_id.ok_or_else(detached)
        };
        // The library ends with its document, so its answer shows that the other is of the same one.
        let (in_page, ours) = tokio::try_join!(
            document("Runtime.evaluate", json!({ "expression": "document" })),
            document(
                "Runtime.callFunctionOn",
                self.invocation("scopeOf", vec![json!({ "value": null })], json!({}))
            ),
        )?;
        Ok(kept.lock().document.insert(Handles { ours, in_page }).clone())
    }

    async fn scope(&self, root: Option<Serial>) -> Result<Scope> {
        self.invoke("scopeOf", vec![json!({ "value": root })], as_node_list()).await
    }

    async fn reveal_roots_in(&self, scope: &str) -> Result<bool> {
        let hidden = self.nodes_in_closed_roots(scope).await?;
        let has_closed_roots = !hidden.is_empty();
        self.hand_over("noteShadowNodes", hidden).await.map(|()| has_closed_roots)
    }

    async fn nodes_in_closed_roots(&self, scope: &str) -> Result<Vec<i64>> {
        let major = self.hub.browser().version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        if major.is_some_and(|major| major >= FIRST_WITH_SHADOW_HTML) {
            let html = self
                .hub
                .ask(
                    Some(&self.session),
                    &Command::new("DOM.getOuterHTML", json!({ "objectId": scope, "includeShadowDOM": true })),
                )
                .await?;
            if memchr::memmem::find(&html, br#"shadowrootmode=\"closed"#).is_none() {
                return Ok(Vec::new());
            }
        }
        Ok(self
            .ask::<Capture>("DOMSnapshot.captureSnapshot", json!({ "computedStyles": [] }))
            .await?
            .first_nodes_in_closed_roots())
    }

    /// `scope` is a handle from the page's own world, which is where its frameworks keep their handlers.
    async fn listening_elements(&self, scope: &str) -> Result<Vec<i64>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listener {
            #[serde(rename = "type")]
            kind: String,
            backend_node_id: Option<i64>,
        }
        #[derive(Deserialize)]
        struct Listed {
            listeners: Vec<Listener>,
        }
        let mut probe = as_node_list();
        probe["objectId"] = scope.into();
        probe["functionDeclaration"] = self.delegation_probe().await?.clone();
        let (listed, delegated) = tokio::join!(
            self.ask::<Listed>(
                "DOMDebugger.getEventListeners",
                json!({ "objectId": scope, "depth": -1, "pierce": true })
            ),
            self.run::<NodeList>("Runtime.callFunctionOn", probe),
        );
        let own =
            listed?.listeners.into_iter().filter(|listener| POINTER_EVENTS.contains(&listener.kind.as_str()));
        // The page may have changed what the probe relies on.
        let mut ids: Vec<_> = own
            .filter_map(|listener| listener.backend_node_id)
            .chain(delegated.map(ids_in).unwrap_or_default())
            .collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    async fn resolve(&self, mut params: Value) -> Option<String> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        params["objectGroup"] = self.group.as_str().into();
        self.ask::<Resolved>("DOM.resolveNode", params).await.ok()?.object.object_id
    }

    /// The function gets the ids of the nodes that are still there, and then those nodes.
    async fn hand_over(&self, name: &str, node_ids: Vec<i64>) -> Result<()> {
        for chunk in node_ids.chunks(MOST_ARGUMENTS) {
            let resolving = chunk.iter().map(|id| {
                self.resolve(json!({ "backendNodeId": id, "executionContextId": self.world.context }))
            });
            let resolved = chunk.iter().zip(futures_util::future::join_all(resolving).await);
            let (ids, handles): (Vec<i64>, Vec<Value>) =
                resolved.filter_map(|(id, handle)| Some((id, json!({ "objectId": handle? })))).unzip();
            let arguments = [json!({ "value": ids })].into_iter().chain(handles).collect();
            self.invoke::<Remote>(name, arguments, json!({})).await?;
        }
        Ok(())
    }
}

impl Drop for FrameReader<'_> {
    fn drop(&mut self) {
        if *self.has_handles.get_mut() {
            self.hub.tell(Some(&self.session), Command::release_objects(&self.group));
        }
    }
}

/// Has each later document of a tab hold the library, which runs when it is first needed. Sending it takes longer than that.
pub fn offer_of_library(world: &str, library: &str) -> Command {
    let source = format!("globalThis.loadEgoNative = {library}");
    Command::new("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source, "worldName": world }))
}

fn as_node_list() -> Value {
    json!({ "serializationOptions": { "serialization": "deep", "maxDepth": 1 } })
}

fn ids_in(list: NodeList) -> Vec<i64> {
    list.deep_serialized_value.value.into_iter().map(|node| node.value.backend_node_id).collect()
}

#[derive(Deserialize)]
struct Capture {
    documents: Vec<CapturedDocument>,
    strings: Vec<String>,
}

#[derive(Deserialize)]
struct CapturedDocument {
    nodes: CapturedNodes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CapturedNodes {
    backend_node_id: Vec<i64>,
    parent_index: Vec<i64>,
    shadow_root_type: RareStrings,
}

#[derive(Deserialize)]
struct RareStrings {
    index: Vec<usize>,
    value: Vec<usize>,
}

impl Capture {
    /// The capture has no node for a root itself, but a root's first child follows its host.
    fn first_nodes_in_closed_roots(&self) -> Vec<i64> {
        let mut found = Vec::new();
        for CapturedDocument { nodes } in &self.documents {
            let mut last_parent = None;
            for (&index, &kind) in nodes.shadow_root_type.index.iter().zip(&nodes.shadow_root_type.value) {
                let is_closed = self.strings.get(kind).is_some_and(|kind| kind == "closed");
                if is_closed
                    && last_parent.replace(nodes.parent_index.get(index))
                        != Some(nodes.parent_index.get(index))
                {
                    found.extend(nodes.backend_node_id.get(index));
                }
            }
        }
        found
    }
}
