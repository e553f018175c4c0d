// The live view: follows the keeper's spaces, and holds the tab that is chosen.
import type { SpaceDetails } from "../host/protocol.js";
import { setUpAddressBar } from "./address-bar.js";
import { byId, complain } from "./dom.js";
import { passOnKeys } from "./keyboard.js";
import { ignore, Link, type PageEvent } from "./link.js";
import { passOnMouse } from "./mouse.js";
import { isYours, render, type Scene } from "./panels.js";
import { Picture } from "./picture.js";
import { closePrompt, offerDialog, offerFilePicker, setUpPrompts } from "./prompts.js";
import { TabSession } from "./tab.js";

const POLL_MS = 300;

const picture = new Picture();
const link = new Link({
  onConnection: (isUp) => (isUp ? void poll() : update()),
  onEvent: follow,
  onTabEvent: (event) => event.kind === "pointer" && picture.movePointer(event, event.pressed),
});
let spaces: SpaceDetails[] = [];
let scene: Scene | undefined;
/** The person's choice. Without one the view follows the agent. */
let chosenTab: string | undefined;
let tab: TabSession | undefined;
/** What `tab` is, or is about to be. */
let wanted = "";
let timer: ReturnType<typeof setTimeout> | undefined;

function controlled(): TabSession | undefined {
  return tab?.hasControl ? tab : undefined;
}

function chooseSpace(): SpaceDetails | undefined {
  const likeliest =
    spaces.find(({ ownership }) => ownership === "agentDelegatedToUser") ??
    spaces.findLast(({ createdBy }) => createdBy !== "user");
  return (
    spaces.find(({ id }) => `#${id}` === location.hash) ?? spaces.find(({ id }) => id === scene?.space?.id) ?? likeliest
  );
}

function chooseTab({ id, pages }: SpaceDetails, before: Scene | undefined) {
  const shown = before?.space?.id === id ? before.page : undefined;
  const isNew = (targetId: string) => !before?.space?.pages.some((one) => one.targetId === targetId);
  const popup = pages.find(({ targetId, opener }) => shown && opener === shown.targetId && isNew(targetId));
  if (popup && controlled()) chosenTab = popup.targetId;
  const withId = (wantedId: string | null | undefined) => pages.find(({ targetId }) => targetId === wantedId);
  if (chosenTab && !withId(chosenTab)) chosenTab = shown?.opener ?? undefined;
  return withId(chosenTab) ?? pages.find(({ active }) => active) ?? pages[0];
}

function update(): void {
  const space = chooseSpace();
  scene = { isConnected: link.isUp, spaces, space, page: space && chooseTab(space, scene) };
  render(scene);
  const targetId = link.isUp && !document.hidden ? scene.page?.targetId : undefined;
  const key = `${targetId} ${isYours(space)} ${scene.page?.crashed}`;
  if (key !== wanted) void hold(targetId, isYours(space), key);
}

async function hold(targetId: string | undefined, hasControl: boolean, key: string): Promise<void> {
  wanted = key;
  tab?.detach();
  tab = undefined;
  closePrompt();
  if (!targetId) return picture.show(undefined);
  const attached = await link.send(undefined, "Target.attachToTarget", { targetId, flatten: true }).catch(ignore);
  const held = attached && new TabSession(link, targetId, attached.sessionId, hasControl);
  if (key !== wanted || tab) return held?.detach();
  // The next poll tries again.
  if (!held) wanted = "";
  tab = held;
  picture.show(tab);
  if (hasControl) tab?.send("Page.bringToFront").catch(ignore);
}

async function poll(): Promise<void> {
  const described = await link.call("describeTaskSpaces", {}).catch(ignore);
  spaces = described?.taskSpaces ?? spaces;
  update();
  if (scene?.space?.dormant) link.call("openTaskSpace", { space: scene.space.id }).catch(ignore);
  clearTimeout(timer);
  if (link.isUp && !document.hidden) timer = setTimeout(poll, POLL_MS);
}

function follow(event: PageEvent): void {
  if (!tab?.owns(event)) return;
  tab.follow(event);
  const { method, params, sessionId = "" } = event;
  if (method === "Page.screencastFrame") void picture.draw(params);
  else if (method === "Page.javascriptDialogOpening") offerDialog(tab, params);
  else if (method === "Page.javascriptDialogClosed") closePrompt();
  else if (method === "Page.fileChooserOpened") offerFilePicker(tab, sessionId, params);
  else if (method === "Page.frameNavigated" || method === "Page.frameResized") picture.measureZoom();
}

function onChoice(listId: string, choose: (key: string) => void): void {
  byId(listId).addEventListener("click", ({ target }) => {
    const button = (target as Element).closest("button");
    if (button) choose(button.value);
    update();
  });
}

onChoice("spaces", (id) => history.replaceState(null, "", `#${id}`));
onChoice("tabs", (targetId) => (chosenTab = targetId));
byId("control").addEventListener("click", () => {
  const givesBack = isYours(scene?.space);
  if (givesBack) chosenTab = undefined;
  link.call(givesBack ? "takeOverTaskSpace" : "handOffTaskSpace", { space: scene?.space?.id }).then(poll, complain);
});
addEventListener("hashchange", update);
document.addEventListener("visibilitychange", () => (document.hidden ? update() : void poll()));
setUpAddressBar(controlled);
setUpPrompts();
passOnKeys(controlled);
passOnMouse(picture, controlled);
