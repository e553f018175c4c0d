// A step in words, the same in `ego-native log`, the live view and an exported report.
import type { Step } from "../host/protocol.js";

const LONGEST_VALUE = 120;
const SAID: Record<string, string> = {
  handOff: "handed off to you",
  takeOver: "you took over",
  giveBack: "control went back to the agent",
  complete: "left the space to you",
  close: "closed the space",
  script: "the script failed",
  evaluate: "ran code in the page",
  crash: "the browser crashed",
  restore: "the space was restored",
  request: "sent",
  fetch: "sent from the page",
  trial: "checked that it could act on",
};

export type StepKind = "action" | "reading" | "control" | "failure";

/** A write that the server or a person has refused, or a page that has not come. */
export function isBad({ fact }: Step["caused"][number]): boolean {
  if (fact.kind === "refused") return true;
  return (
    fact.kind === "request" &&
    (fact.status === null ? fact.isDirect && fact.method !== "GET" : fact.status >= (fact.isDirect ? 400 : 500))
  );
}

export function kindOf(step: Step): StepKind {
  const pages = step.caused.flatMap(({ fact }) => (fact.kind === "page" ? fact.url : []));
  // A read that fails is the step's failure only if it is the page itself.
  const counts = ({ fact }: Step["caused"][number]) =>
    fact.kind !== "request" || fact.method !== "GET" || step.call === "goto" || pages.includes(fact.url);
  const isRefused = (effect: Step["caused"][number]) =>
    isBad(effect) && !effect.told.includes("cancelled") && counts(effect);
  return step.error !== null || step.caused.some(isRefused) ? "failure" : kindOfCall(step);
}

export function kindOfCall({ call }: Step): StepKind {
  if (/^(look|snapshot|evaluate|trial)$/.test(call)) return "reading";
  return /^(handOff|takeOver|giveBack|complete|close|restore)$/.test(call) ? "control" : "action";
}

export function shownValue({ call, value }: Step): string {
  if (value === null) return "";
  const cut = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE).toWellFormed()}…` : value;
  const isPlain =
    /^\[(password \d+|secret \S+|hidden)\]$/.test(value) || /^(goto|fetch|set\w+|(keyboard\.)?press)$/.test(call);
  return isPlain || (call === "selectOption" && /^[[{]/.test(value)) ? cut : JSON.stringify(cut);
}

export function verbOf({ call }: Step): string {
  return Object.hasOwn(SAID, call) ? (SAID[call] as string) : call;
}

export function headlineOf(step: Step): string {
  return [verbOf(step), step.target, shownValue(step)].filter(Boolean).join(" ");
}

/** A `goto` that ends where it was sent has nothing more to say of the page. */
export function effectsOf({ call, value, caused }: Step): string[] {
  const isExpected = ({ fact, told }: Step["caused"][number]) =>
    call === "goto" && fact.kind === "page" && fact.url === value && !told.endsWith('"');
  return caused.filter((effect) => !isExpected(effect)).map(({ told }) => told);
}

export function clockOf({ at }: Step): string {
  return new Date(at).toTimeString().slice(0, 8);
}

/** What each tab is called, where the steps are in several. */
export function tabNamesOf(steps: Step[]): Map<string, string> {
  const labels = new Map(steps.filter(({ tab }) => tab).map(({ tab, page }) => [tab, page]));
  return new Map(labels.size > 1 ? [...labels].map(([tab, label], at) => [tab, label ?? `tab ${at + 1}`]) : []);
}
