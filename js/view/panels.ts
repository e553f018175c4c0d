// Shows the spaces, the tabs, who has control, and why there is no picture.
import type { PageRecord, RecordSummary, SpaceDetails } from "../host/protocol.js";
import { showAddress } from "./address-bar.js";
import { isYours, type Scene } from "./choice.js";
import { byId, make, setText, showKeyed } from "./dom.js";
import type { Link } from "./link.js";

const PROGRESS = { working: "Working", idle: "Idle", failed: "Failed", waiting: "Waiting for you" };
const HOLDERS = { agent: "Agent has control", agentDelegatedToUser: "You have control", user: "Yours" };
const MOST_CLOSED = 5;
const LONGEST_TITLE = 60;

function isInSight(button: Element, list: Element): boolean {
  const [own, room] = [button.getBoundingClientRect(), list.getBoundingClientRect()];
  const isAcross = own.left >= room.left - 1 && own.right <= room.right + 1;
  return own.width > 0 && isAcross && own.top >= room.top - 1 && own.bottom <= room.bottom + 1;
}

function fill(list: HTMLElement, rows: { key: string; isCurrent: boolean; content: HTMLElement[] }[]): void {
  const chosen = list.querySelector("[aria-current=true]");
  const wasInSight = chosen !== null && isInSight(chosen, list);
  showKeyed(
    list,
    rows.map(({ key }) => ({ key, build: () => make("button", { type: "button", value: key }) })),
  );
  for (const [index, { isCurrent, content }] of rows.entries()) {
    const button = list.children[index] as HTMLElement;
    const isSame =
      content.length === button.children.length &&
      content.every((part, at) => part.isEqualNode(button.children[at] ?? null));
    if (!isSame) button.replaceChildren(...content);
    button.ariaCurrent = String(isCurrent);
  }
  // A title that arrives may push the chosen one out. A person who has scrolled away is left there.
  const current = list.querySelector("[aria-current=true]");
  if (current && (current !== chosen || wasInSight) && !isInSight(current, list))
    current.scrollIntoView({ block: "nearest", inline: "center" });
}

function describeSpace(space: SpaceDetails): HTMLElement[] {
  const { name, progress, ownership, reason, state, failure } = space;
  const isHeld = isYours(space) && progress !== "waiting";
  const doing = reason || (progress === "failed" && failure) || state;
  return [
    make("strong", {}, name),
    make(
      "span",
      { className: `holder ${isHeld ? "you" : progress}` },
      isHeld ? HOLDERS[ownership] : PROGRESS[progress],
    ),
    ...(doing ? [make("span", { className: "doing" }, doing)] : []),
  ];
}

function describeClosed({ name }: RecordSummary): HTMLElement[] {
  return [make("strong", {}, name), make("span", { className: "holder closed" }, "Closed")];
}

/** Titles often differ only at their ends. */
function describeTab({ label, title, url }: PageRecord, isAgents: boolean): HTMLElement[] {
  const whole = title || url || "New tab";
  const shown = whole.length > LONGEST_TITLE ? `${whole.slice(0, 30)}…${whole.slice(-29)}`.toWellFormed() : whole;
  return [
    ...(label ? [make("code", {}, label)] : []),
    make("span", { title: whole }, shown),
    ...(isAgents ? [make("small", { className: "agents" }, "Agent")] : []),
  ];
}

function noticeOf({ spaceId, space, page }: Scene, { isUp, ending }: Link): [title: string, text: string] | undefined {
  if (ending) return ["Disconnected", `This view is over: ${ending}. Run “ego-native view” for a new address.`];
  if (!isUp)
    return [
      "Disconnected",
      "Trying again every second. If the keeper has stopped, run “ego-native view” for a new address.",
    ];
  if (spaceId === undefined)
    return ["Nothing to watch yet", "A task space appears here as soon as an agent opens a page."];
  if (!space) return ["This space has closed", "What you type goes nowhere. Choose another space to go on."];
  if (!page) return ["No tab is open", "This space has no tab to show."];
  if (!page.crashed) return undefined;
  return [
    "This tab has crashed",
    isYours(space) ? "Reload it to go on." : "Take over and reload it, or let the agent do so.",
  ];
}

function hintOf({ space, page, agentsPage }: Scene): string {
  if (isYours(space)) return "You have control. Press Esc twice to leave the picture.";
  if (agentsPage && page !== agentsPage) return "The agent is in another tab. Choose that one to follow it again.";
  return "You are watching. Take over to click and type.";
}

function titleOf({ space, taskSpaces }: Scene): string {
  const waiting = [space, ...taskSpaces].find((one) => one?.progress === "waiting");
  const call = waiting && `Waiting for you${waiting.reason ? `: ${waiting.reason}` : ""}`;
  return [call, (waiting ?? space)?.name, "ego-native"].filter(Boolean).join(" · ");
}

export function render(scene: Scene, link: Link, isChangingHands: boolean): void {
  const { taskSpaces, records, spaceId, space, page, agentsPage } = scene;
  const hasControl = link.isUp && isYours(space);
  const notice = noticeOf(scene, link);
  const closed = records.filter((record) => !taskSpaces.some(({ id }) => id === record.space));
  const listed = closed.filter((record, at) => at >= closed.length - MOST_CLOSED || record.space === spaceId);
  document.title = titleOf(scene);
  document.body.classList.toggle("has-control", hasControl);
  document.body.classList.toggle("has-notice", notice !== undefined);
  document.body.classList.toggle("has-record", scene.record !== undefined);
  document.body.classList.toggle("is-empty", !space);
  document.body.classList.toggle("is-offline", !link.isUp);
  fill(byId("spaces"), [
    ...taskSpaces.map((one) => ({ key: String(one.id), isCurrent: one === space, content: describeSpace(one) })),
    ...listed.map((one) => ({
      key: String(one.space),
      isCurrent: one.space === spaceId,
      content: describeClosed(one),
    })),
  ]);
  const isMarked = (one: PageRecord) => one === agentsPage && !isYours(space) && (space?.pages.length ?? 0) > 1;
  fill(
    byId("tabs"),
    (space?.pages ?? []).map((one, at) => ({
      key: one.targetId || String(at),
      isCurrent: one === page,
      content: describeTab(one, isMarked(one)),
    })),
  );
  showAddress(page, hasControl);

  byId<HTMLButtonElement>("control").disabled = !link.isUp || !space;
  byId<HTMLTextAreaElement>("keys").disabled = !hasControl && !isChangingHands;
  setText("control", hasControl ? "Give back" : "Take over");
  setText("notice-title", notice?.[0] ?? "");
  setText("notice-text", notice?.[1] ?? "");
  setText("hint", hintOf(scene));
}
