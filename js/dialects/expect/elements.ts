// The matchers for locators and pages. Each says what to read, and which readings it accepts.
import { isObject } from "../../core.js";
import type { Aspect, Observed } from "../../injected/views/inspection.js";

type Text = string | RegExp;

export interface Retrying {
  /** 5 s by default. */
  timeout?: number;
}
type TextOptions = Retrying & { ignoreCase?: boolean; useInnerText?: boolean };

export interface Expectation {
  aspect: Aspect;
  /** Of the attribute or the style. */
  name?: string;
  /** It is about all matches, where the others refuse several. */
  isPlural?: boolean;
  /** Undefined where there is nothing to judge, which fails with `not` too. */
  accepts(readings: Observed[]): boolean | undefined;
  options?: Retrying;
}

function plain(text: string): string {
  return text
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function fitsText(
  found: Observed | undefined,
  wanted: Text,
  way: "same" | "whole" | "part",
  ignoreCase?: boolean,
): boolean {
  if (typeof found !== "string") return false;
  if (wanted instanceof RegExp) {
    const flags = ignoreCase === undefined ? wanted.flags : wanted.flags.replace("i", "") + (ignoreCase ? "i" : "");
    return found.search(new RegExp(wanted.source, flags)) >= 0;
  }
  if (typeof wanted !== "string")
    throw new TypeError(`the expected text must be a string or a RegExp, but is ${typeof wanted}`);
  const [text, part] = [found, wanted]
    .map((side) => (way === "same" ? side : plain(side)))
    .map((side) => (ignoreCase ? side.toLowerCase() : side));
  return way === "part" ? (text as string).includes(part as string) : text === part;
}

function one(
  aspect: Aspect,
  accepts: (reading: Observed) => boolean | undefined,
  options?: Retrying,
  name?: string,
): Expectation {
  return { aspect, name, options, accepts: ([reading]) => (reading === undefined ? undefined : accepts(reading)) };
}

/** `wanted` may be turned round by the option of the same name, as in `toBeEnabled({ enabled: false })`. */
function state<Name extends Aspect>(aspect: Name, wanted = true) {
  return (options?: Retrying & { [Key in Name]?: boolean }) =>
    one(aspect, (reading) => (reading === null ? undefined : reading === (options?.[aspect] ?? wanted)), options);
}

/** What is not there is neither attached nor visible. */
function presence<Name extends "attached" | "visible">(aspect: Name, wanted = true) {
  return (options?: Retrying & { [Key in Name]?: boolean }): Expectation => ({
    aspect,
    options,
    accepts: ([reading = false]) => reading === (options?.[aspect] ?? wanted),
  });
}

function texts(
  aspect: Aspect,
  wanted: Text | Text[],
  way: "same" | "whole" | "part",
  options?: TextOptions,
  name?: string,
): Expectation {
  const fits = (found: Observed | undefined, text: Text) => fitsText(found, text, way, options?.ignoreCase);
  if (!Array.isArray(wanted)) return one(aspect, (reading) => fits(reading, wanted), options, name);
  const accepts = (readings: Observed[]) =>
    way === "part"
      ? readings.reduce<number>(
          (done, reading) => done + Number(done < wanted.length && fits(reading, wanted[done] as Text)),
          0,
        ) === wanted.length
      : readings.length === wanted.length && wanted.every((text, at) => fits(readings[at], text));
  return { aspect, name, options, isPlural: true, accepts };
}

export const LOCATOR_MATCHERS = {
  toBeAttached: presence("attached"),
  toBeVisible: presence("visible"),
  toBeHidden: presence("visible", false),
  toBeEnabled: state("enabled"),
  toBeDisabled: state("enabled", false),
  toBeEditable: state("editable"),
  toBeFocused: state("focused"),
  toBeEmpty: state("empty"),
  toBeChecked: (options?: Retrying & { checked?: boolean; indeterminate?: boolean }) =>
    options?.indeterminate ? state("indeterminate")(options) : state("checked")(options),
  toBeInViewport: (options?: Retrying & { ratio?: number }): Expectation => ({
    aspect: "inView",
    options,
    accepts: ([share = 0]) => Number(share) > 0 && Number(share) > (options?.ratio ?? 0) - 1e-9,
  }),
  toHaveCount: (count: number, options?: Retrying): Expectation => ({
    aspect: "attached",
    options,
    isPlural: true,
    accepts: ({ length }) => length === count,
  }),
  toHaveText: (wanted: Text | Text[], options?: TextOptions) =>
    texts(options?.useInnerText ? "innerText" : "text", wanted, "whole", options),
  toContainText: (wanted: Text | Text[], options?: TextOptions) =>
    texts(options?.useInnerText ? "innerText" : "text", wanted, "part", options),
  toHaveValue: (wanted: Text, options?: Retrying) =>
    one("value", (value) => (value === null ? undefined : fitsText(value, wanted, "same")), options),
  toHaveValues: (wanted: Text[], options?: Retrying) =>
    one(
      "values",
      (values) =>
        Array.isArray(values) &&
        values.length === wanted.length &&
        wanted.every((text, at) => fitsText(values[at], text, "same")),
      options,
    ),
  toHaveAttribute: (name: string, wanted?: Text | Retrying, options?: TextOptions) =>
    wanted === undefined || (isObject(wanted) && !(wanted instanceof RegExp))
      ? one("attribute", (value) => value !== null, wanted, name)
      : texts("attribute", wanted as Text, "same", options, name),
  toHaveId: (wanted: Text, options?: Retrying) => texts("attribute", wanted, "same", options, "id"),
  toHaveClass: (wanted: Text | Text[], options?: Retrying) => texts("attribute", wanted, "same", options, "class"),
  toContainClass: (wanted: string, options?: Retrying) =>
    one(
      "attribute",
      (found) => wanted.split(/\s+/).every((name) => String(found).split(/\s+/).includes(name)),
      options,
      "class",
    ),
  toHaveCSS: (name: string, wanted: Text, options?: Retrying) => texts("css", wanted, "same", options, name),
  toHaveRole: (wanted: string, options?: Retrying) => texts("role", wanted, "same", options),
  toHaveAccessibleName: (wanted: Text, options?: TextOptions) => texts("name", wanted, "whole", options),
  toHaveAccessibleDescription: (wanted: Text, options?: TextOptions) => texts("description", wanted, "whole", options),
};
