// What calls for the person, above the picture: a hand-off, a write to approve, a blocked host, a file on its way.
import { isSameValue } from "../engine/widgets/same-value.js";
import type { Approval, BlockedHost } from "../host/protocol.js";
import { isYours, type Scene } from "./choice.js";
import { byId, complain, make, showKeyed, toast } from "./dom.js";
import { type Field, fieldsOf } from "./fields.js";
import type { Link } from "./link.js";
import { transferRows } from "./transfers.js";

interface Actions {
  takeOver(): void;
  refresh(): unknown;
}

/** When one is answered the next takes its place, under the same pointer. */
const DELIBERATE_MS = 500;
const FIELDS_IN_SIGHT = 7;
let answeredAt = -Infinity;

function button(text: string, className: string, act: () => unknown): HTMLElement {
  const made = make("button", { type: "button", className }, text);
  made.addEventListener("click", ({ detail }) => {
    if (detail > 1 && performance.now() - answeredAt < DELIBERATE_MS) return;
    answeredAt = performance.now();
    act();
  });
  return made;
}

function call(title: string, content: (HTMLElement | string)[], ...buttons: HTMLElement[]): HTMLElement {
  return make(
    "section",
    { className: "call", ariaLabel: title },
    make("div", {}, make("strong", {}, title), " ", ...content),
    make("span", { className: "answers" }, ...buttons),
  );
}

function approvalCall({ id, write, typed }: Approval, link: Link, { refresh }: Actions): HTMLElement {
  const decide = (approved: boolean) => async () => {
    const wasWaiting = await link.call("decide", { approval: id, approved }).catch(complain);
    if (wasWaiting === false) toast("The page no longer waits for that request.");
    refresh();
  };
  const sent = fieldsOf(write);
  const isFilledIn = ([, value]: Field) => typed.some((text) => isSameValue(value, text));
  const fields = [
    ...sent.toSorted((one, other) => Number(isFilledIn(other)) - Number(isFilledIn(one))),
    ...(write.isCut ? [["…", "There is more than can be shown, such as a file."]] : []),
  ];
  const list = make(
    "dl",
    {},
    ...fields.flatMap(([name = "", value = ""]) => [make("dt", {}, name), make("dd", {}, value)]),
  );
  const request = make("p", {}, make("b", {}, write.method), " ", make("bdi", {}, write.url));
  return call(
    "The agent wants to send this",
    [
      request,
      sent.length > FIELDS_IN_SIGHT
        ? make("p", { className: "count" }, `${sent.length} fields. Scroll for all of them.`)
        : "",
      list,
    ],
    button("Refuse", "", decide(false)),
    button("Approve", "primary", decide(true)),
  );
}

function hostCall({ host, isPage }: BlockedHost, space: number, link: Link, { refresh }: Actions): HTMLElement {
  const allow = async () => {
    await link
      .call("allowHost", { space, host })
      .then(() => toast(`${host} is allowed until the keeper ends. Load the page again.`), complain);
    refresh();
  };
  const made = call(
    "Blocked",
    [make("bdi", {}, host), " is not among the allowed hosts."],
    button(`Allow ${host}`, "", allow),
  );
  made.classList.toggle("quiet", !isPage);
  return made;
}

export function showCalls({ space, page, approvals }: Scene, link: Link, actions: Actions): void {
  const rows = transferRows();
  const add = (key: string, build: () => HTMLElement) => rows.push({ key, build });
  if (space && space.reason !== null)
    add(`reason ${space.reason}`, () =>
      call("Waiting for you", [make("p", {}, space.reason || "The agent has handed this space to you.")]),
    );
  if (page?.challenge && !isYours(space))
    add("challenge", () =>
      call("Sign-in needed", ["This site asks for a name and a password."], button("Give them", "", actions.takeOver)),
    );
  for (const approval of approvals) {
    const isHere = approval.target === null || space?.pages.some(({ targetId }) => targetId === approval.target);
    if (isHere) add(`approval ${approval.id}`, () => approvalCall(approval, link, actions));
  }
  // A page's parts matter to a person who is at work in it, as in a sign-in.
  for (const blocked of space?.blockedHosts.filter(({ isPage }) => isPage || isYours(space)) ?? [])
    add(`host ${space?.id} ${blocked.host} ${blocked.isPage}`, () => hostCall(blocked, space?.id ?? 0, link, actions));
  showKeyed(byId("calls"), rows);
}
