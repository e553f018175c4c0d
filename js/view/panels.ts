// Shows the spaces, the tabs, who has control, and why there is no picture.
import type { PageRecord, SpaceDetails } from "../host/protocol.js";
import { showAddress } from "./address-bar.js";
import { byId, make, setText } from "./dom.js";

export interface Scene {
  isConnected: boolean;
  spaces: SpaceDetails[];
  space: SpaceDetails | undefined;
  page: PageRecord | undefined;
}

const HOLDERS = { agent: "Agent has control", agentDelegatedToUser: "You have control", user: "Yours" };

export function isYours(space: SpaceDetails | undefined): boolean {
  return space !== undefined && space.ownership !== "agent";
}

/** Keeps the buttons that stay, since one may have the focus, or be half clicked. */
function fill(list: HTMLElement, rows: { key: string; isCurrent: boolean; content: HTMLElement[] }[]): void {
  const old = new Map([...list.querySelectorAll("button")].map((button) => [button.value, button]));
  for (const { key, isCurrent, content } of rows) {
    const button = old.get(key) ?? list.appendChild(make("button", { type: "button", value: key }));
    old.delete(key);
    button.ariaCurrent = String(isCurrent);
    const isSame =
      content.length === button.children.length &&
      content.every((part, at) => part.isEqualNode(button.children[at] ?? null));
    if (!isSame) button.replaceChildren(...content);
  }
  for (const button of old.values()) button.remove();
}

function describeSpace(space: SpaceDetails): HTMLElement[] {
  return [
    make("strong", {}, space.name),
    make("span", { className: isYours(space) ? "holder you" : "holder" }, HOLDERS[space.ownership]),
    ...(space.state ? [make("span", { className: "doing" }, space.state)] : []),
  ];
}

function describeTab({ label, title, url }: PageRecord): HTMLElement[] {
  return [...(label ? [make("code", {}, label)] : []), make("span", {}, title || url || "New tab")];
}

function noticeOf({ isConnected, space, page }: Scene): [title: string, text: string] | undefined {
  if (!isConnected)
    return [
      "Disconnected",
      "Trying again every second. If the keeper has stopped, run “ego-native view” for a new address.",
    ];
  if (!space) return ["Nothing to watch yet", "A task space appears here as soon as an agent opens a page."];
  if (!page) return ["No tab is open", "This space has no tab to show."];
  if (!page.crashed) return undefined;
  return [
    "This tab has crashed",
    isYours(space) ? "Reload it to go on." : "Take over and reload it, or let the agent do so.",
  ];
}

export function render(scene: Scene): void {
  const { isConnected, spaces, space, page } = scene;
  const hasControl = isConnected && isYours(space);
  const notice = noticeOf(scene);
  fill(
    byId("spaces"),
    spaces.map((one) => ({ key: String(one.id), isCurrent: one === space, content: describeSpace(one) })),
  );
  fill(
    byId("tabs"),
    (space?.pages ?? []).map((one) => ({ key: one.targetId, isCurrent: one === page, content: describeTab(one) })),
  );
  showAddress(page?.url ?? "", hasControl);

  document.title = space ? `${space.name} · ego-native` : "ego-native";
  document.body.classList.toggle("has-control", hasControl);
  document.body.classList.toggle("has-notice", notice !== undefined);
  document.body.classList.toggle("is-empty", !space);
  document.body.classList.toggle("is-offline", !isConnected);
  byId<HTMLButtonElement>("control").disabled = !isConnected || !space;
  byId<HTMLTextAreaElement>("keys").disabled = !hasControl;
  setText("control", hasControl ? "Give back" : "Take over");
  setText("action", space?.state ?? "");
  setText("notice-title", notice?.[0] ?? "");
  setText("notice-text", notice?.[1] ?? "");
  setText(
    "hint",
    hasControl
      ? "You have control. Press Esc twice to leave the picture."
      : "You are watching. Take over to click and type.",
  );
}
