// Puts parameters in the place of the values that a task was done with, and the values of a run back.
import { wordsTarget } from "../engine/locator/targets.js";
import { escapeForPattern } from "../record/volatile.js";
import type { Step } from "../steps/parse.js";
import { STEPS } from "../steps/table.js";
import { ANY_NUMBER, filled, parametersIn, type Values, withoutPlaceholders } from "./routine.js";

/** A shorter value is in many texts by chance. */
const SHORTEST_PART = 3;
const SELECTOR = /^(css|role|xpath|text|id|nth)=/;

/** Notes which of the values it has found. */
export class Templates {
  readonly found = new Set<string>();
  readonly #values: [name: string, value: string][];
  readonly #typed: string[];

  /** `typed` is all that the task typed or chose. */
  constructor(values: Values, typed: string[]) {
    this.#values = Object.entries(values).toSorted(([, one], [, other]) => other.length - one.length);
    this.#typed = typed;
  }

  #placeholder(name: string): string {
    this.found.add(name);
    return `{${name}}`;
  }

  /** A count that was typed is not the row or the page that has that number. */
  #nameOf(text: string, isTyped: boolean): string | undefined {
    const isChance = !isTyped && text.length < SHORTEST_PART && this.#typed.includes(text);
    return isChance ? undefined : this.#values.find(([, value]) => value === text)?.[0];
  }

  isValue(text: string): boolean {
    return this.#nameOf(text, false) !== undefined;
  }

  of(text: string, isTyped = false): string {
    const whole = this.#nameOf(text, isTyped);
    if (whole) return this.#placeholder(whole);
    const parts = this.#values.filter(([, value]) => value.length >= SHORTEST_PART || !this.#typed.includes(value));
    if (parts.length === 0) return withoutPlaceholders(text);
    const any = parts.map(([, value]) => escapeForPattern(value)).join("|");
    return text
      .split(new RegExp(`(?<![\\p{L}\\p{N}]|\\d[.,-])(${any})(?![\\p{L}\\p{N}]|[.,-]\\d)`, "u"))
      .map((part, at) =>
        at % 2 === 1 ? this.#placeholder(this.#nameOf(part, true) as string) : withoutPlaceholders(part),
      )
      .join("");
  }

  /** Only a whole part of a path or a query is a value. */
  ofAddress(address: string): string {
    return address.replace(/(?<=[/=])[^/?&#=]+(?=[/?&#]|$)|[{}]/g, (part) => {
      const name = this.#nameOf(new URLSearchParams(`a=${part}`).get("a") ?? "", false);
      return name ? this.#placeholder(name) : withoutPlaceholders(part);
    });
  }
}

/** Words fit only a whole name, and a value only that very text. */
function wordsWith(template: string, values: Values): string {
  const [, column, rest = template] = /^\[([^\]]+)\] (.+)$/s.exec(template) ?? [];
  const templates = rest.split(ANY_NUMBER);
  const pieces = templates.map((piece) => filled(piece, (name) => values[name] ?? ""));
  const spelled = parametersIn(rest).map((name) => values[name] ?? "");
  const words =
    pieces[
      Math.max(
        templates.findLastIndex((piece) => parametersIn(piece).length > 0),
        0,
      )
    ]?.trim() ?? "";
  return wordsTarget({
    words,
    column,
    spelled,
    pieces,
    fit: spelled.length > 0 || pieces.length > 1 ? "whole" : "nearly",
  });
}

function targetWith(template: string, values: Values): string {
  const parts = template.split(/\s+>>\s+/).map((part) => {
    const hasValue = parametersIn(part).length > 0;
    if (!SELECTOR.test(part)) return wordsWith(part, values);
    if (hasValue) throw new Error(`a parameter cannot stand in a selector: ${part}`);
    return filled(part, String);
  });
  return parts.join(" >> ");
}

function isTarget({ name, operands }: Step, at: number): boolean {
  const form = STEPS[name].operands;
  if (form.startsWith("[TARGET] ") && /TEXT|KEY/.test(form)) return at === 0 && operands.length > 1;
  return /^(TARGET…|TARGET TARGET)$/.test(form) || (at === 0 && form.startsWith("TARGET"));
}

export function stepWith(step: Step, site: string, values: Values): Step {
  const plain = (template: string) => filled(template, (name) => values[name] ?? "");
  const operands = step.operands.map((operand, at) => {
    if (step.name === "open") {
      const address = filled(operand, (name) => encodeURIComponent(values[name] ?? ""));
      return address.startsWith("/") ? site + address : address;
    }
    if (isTarget(step, at)) return targetWith(operand, values);
    const isSought =
      at === 0 && /^(expect|wait|scroll|rows|screenshot)$/.test(step.name) && parametersIn(operand).length > 0;
    return isSought ? wordsTarget({ words: plain(operand), fit: "words" }) : plain(operand);
  });
  return { ...step, operands };
}
