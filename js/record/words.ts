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
  trial: "checked that it could act on",
};

export type StepKind = "action" | "reading" | "control" | "failure";

export function kindOf({ call, error }: Step): StepKind {
  if (error !== null) return "failure";
  if (/^(look|snapshot|evaluate|trial)$/.test(call)) return "reading";
  return /^(handOff|takeOver|giveBack|complete|close)$/.test(call) ? "control" : "action";
}

export function shownValue({ call, value }: Step): string {
  if (value === null) return "";
  const cut = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE).toWellFormed()}…` : value;
  const isPlain =
    /^\[(password \d+|secret \S+|hidden)\]$/.test(value) || /^(goto|set\w+|(keyboard\.)?press)$/.test(call);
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
