// The live view: follows the keeper's spaces, and holds the tab that is chosen.
import type { DetailedSpaces, TabEvent } from "../host/protocol.js";
import { setUpAddressBar } from "./address-bar.js";
import { showCalls } from "./calls.js";
import { Choice, isYours } from "./choice.js";
import { byId, complain, focusKeys, toast } from "./dom.js";
import { passOnKeys } from "./keyboard.js";
import { ignore, Link, type PageEvent } from "./link.js";
import { passOnMouse } from "./mouse.js";
import { render } from "./panels.js";
import { closeStalePicker } from "./pickers.js";
import { Picture } from "./picture.js";
import { closePrompt, isTyping, offerDialog, setUpPrompts } from "./prompts.js";
import { followSignIn, offerSignIn } from "./sign-in.js";
import { TabSession } from "./tab.js";
import { Timeline } from "./timeline.js";
import { offerFilePicker, receiveDownload, uploadsEnded, watchTransfers } from "./transfers.js";

const POLL_MS = 300;
const HIDDEN_POLL_MS = 2000;

const picture = new Picture();
const link = new Link({ onConnection: (isUp) => (isUp ? void poll() : update()), onEvent: follow, onTabEvent });
const timeline = new Timeline(link);
const choice = new Choice();
let known: DetailedSpaces = { taskSpaces: [], approvals: [], records: [] };
let scene = choice.sceneOf(known, "");
let tab: TabSession | undefined;
/** What `tab` is, or is about to be. */
let wanted = "";
let holding: Promise<void> = Promise.resolve();
/** While control is on its way from one to the other. */
let changingHands: Promise<unknown> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function controlled(): TabSession | undefined {
  return tab?.hasControl ? tab : undefined;
}

/** What is typed must never go on in another page. */
function keepKeysFromStraying(before: typeof scene): void {
  const keys = byId("keys");
  if (!isYours(before.space) || !before.page || before.page.targetId === scene.page?.targetId) return;
  const hasClosed = !scene.space?.pages.some(({ targetId }) => targetId === before.page?.targetId);
  if (document.activeElement !== keys || !(hasClosed || isTyping())) return;
  keys.blur();
  if (scene.space)
    toast(`${hasClosed ? "That tab has closed" : "Another tab has opened"}. Click the page to type here.`);
}

function update(): void {
  const before = scene;
  scene = choice.sceneOf(known, location.hash);
  const { space, page } = scene;
  keepKeysFromStraying(before);
  const hasClosed = before.space && !known.taskSpaces.some(({ id }) => id === before.spaceId);
  if (
    space &&
    before.spaceId !== undefined &&
    space.id !== before.spaceId &&
    (hasClosed || !before.space) &&
    location.hash !== `#${space.id}`
  )
    toast(`“${before.space?.name ?? before.record?.name ?? "That space"}” has closed. This is “${space.name}”.`);
  render(scene, link, changingHands !== undefined);
  showCalls(scene, link, { takeOver: changeHands, refresh: poll });
  timeline.show(scene.record);
  const targetId = link.isUp ? page?.targetId : undefined;
  const key = `${targetId} ${isYours(space)} ${page?.crashed}`;
  if (key !== wanted) holding = hold(targetId, isYours(space), key);
  picture.showPointer(!isYours(space) && space?.pointer?.target === targetId ? space?.pointer : undefined);
  offerSignIn(controlled(), page);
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

function pollIn(ms: number): void {
  clearTimeout(timer);
  if (link.isUp) timer = setTimeout(poll, ms);
}

async function poll(): Promise<void> {
  known = (await link.call("describeTaskSpaces", {}).catch(ignore)) ?? known;
  update();
  if (scene.space?.dormant) link.call("openTaskSpace", { space: scene.space.id }).catch(ignore);
  void closeStalePicker();
  pollIn(document.hidden ? HIDDEN_POLL_MS : POLL_MS);
}

function onTabEvent(event: TabEvent, target: string): void {
  const isElsewhere = known.taskSpaces.some(
    ({ id, pages }) => id !== scene.spaceId && pages.some(({ targetId }) => targetId === target),
  );
  if (event.kind === "download") {
    if (isYours(scene.space) && !isElsewhere) receiveDownload(event);
  } else if (event.kind === "step") pollIn(0);
  else if (event.kind === "pointer" && target === tab?.targetId) picture.movePointer(event, event.pressed);
}

function follow(event: PageEvent): void {
  if (!tab?.owns(event)) return;
  tab.follow(event);
  followSignIn(tab, event);
  const { method, params, sessionId = "" } = event;
  if (method === "Page.screencastFrame") void picture.draw(params);
  else if (method === "Page.javascriptDialogOpening") offerDialog(tab, params);
  else if (method === "Page.javascriptDialogClosed") closePrompt("dialog");
  else if (method === "Page.fileChooserOpened") void offerFilePicker(tab, sessionId, params);
  else if (method === "Page.frameNavigated" || method === "Page.frameResized") picture.measureZoom();
  if (method === "Page.frameNavigated" && params.frame.id === tab.targetId) closePrompt("files");
}

function changeHands(): void {
  const { space } = scene;
  if (changingHands || !space) return;
  const givesBack = isYours(space);
  const change = async () => {
    if (givesBack) await uploadsEnded();
    if (givesBack) choice.chooseTab(undefined);
    await link.call(givesBack ? "takeOverTaskSpace" : "handOffTaskSpace", { space: space.id });
    await poll();
    await holding;
  };
  changingHands = change()
    .catch(complain)
    .finally(() => {
      changingHands = undefined;
      update();
    });
  update();
  if (!givesBack) leaveControlButton();
}

/** Or the next Enter would give control straight back. A phone would show its keyboard before it is wanted. */
function leaveControlButton(): void {
  byId("control").blur();
  if (!matchMedia("(pointer: coarse)").matches) focusKeys();
}

function onChoice(listId: string, choose: (key: string) => void): void {
  byId(listId).addEventListener("click", ({ target }) => {
    const button = (target as Element).closest("button");
    if (button) choose(button.value);
    update();
  });
}

onChoice("spaces", (id) => history.replaceState(null, "", `#${id}`));
onChoice("tabs", (targetId) => choice.chooseTab(targetId));
byId("control").addEventListener("click", ({ detail }) => (detail > 1 ? leaveControlButton() : changeHands()));
addEventListener("hashchange", update);
// The tab stays held while the person is in another window, so that what it has asked for is still there.
document.addEventListener("visibilitychange", () => {
  picture.followVisibility();
  pollIn(0);
});
watchTransfers(update);
setUpAddressBar(controlled);
setUpPrompts();
passOnKeys(async () => {
  if (!controlled()) await changingHands;
  return controlled();
});
passOnMouse(picture, controlled);
