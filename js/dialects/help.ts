import { expectString } from "../core.js";
import { STEPS, usageOf } from "../steps/table.js";
import { type Job, JOBS, type Method, methods } from "./methods.js";

const LEGACY_NOTE =
  'Legacy helper hidden from default help. help("legacy") lists them all; their times are in seconds.';

const MOST_FOUND = 12;
/** What an agent may call the things that the table has other words for. */
const OTHER_WORDS: Record<string, RegExp> = {
  "login|signin|auth|authentication|captcha|session|password": /handOff|[sS]torageState$|^secret$/,
  "download|popup|window": /^page\.waitForEvent$/,
  "upload|file|attach": /^page\.(setInputFiles|waitForFileChooser)$/,
  "alert|confirm|prompt": /^page\.\w+Dialog$/,
  "dropdown|combobox|option": /^page\.selectOption$/,
  "table|list|scrape|extract|pagination": /\.rows$/,
  "mobile|phone|device|viewport|resize|dark": /^page\.(emulate\w*|setViewportSize)$/,
  "mock|intercept|block|stub": /^page\.(un)?route$/,
  "network|xhr|api": /^page\.(requests|waitForResponse|har|fetch)$/,
  iframe: /frameLocator|contentFrame/,
  "navigate|visit|url": /^page\.(goto|url|waitForURL)$/,
  "log|error|debug": /^page\.(problems|consoleMessages|pageErrors)$/,
  "video|record|recording": /screencast/,
  "javascript|eval|execute": /^page\.evaluate$/,
  "assert|assertion|test": /^expect$/,
  "sleep|delay|pause": /^page\.waitFor(Timeout|LoadState)$/,
};

/** Markdown, which the manual's reference holds as it is. */
function describeJob({ title, example, rows }: Job): string {
  const entries = rows.map(([names, parameters, what]) => `- \`${names}(${parameters})\` ${what}`);
  return [`### ${title}`, "", "```javascript", example, "```", "", ...entries].join("\n");
}

/** The entries whose names have the words, and then those whose descriptions do. */
function search(asked: string): Method[] {
  const words = asked.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const stems = words.map((word) => word.replace(/(?<=\w{4})(ing|s)$/, ""));
  const others = Object.entries(OTHER_WORDS).filter(([pattern]) => new RegExp(`^(${pattern})s?$`).test(words.join("")));
  const hasAll = (text: string, atStart: string) =>
    stems.length > 0 && stems.every((stem) => new RegExp(atStart + stem, "i").test(text));
  const current = [...methods().values()].filter(({ isLegacy }) => !isLegacy);
  const found = [
    ...current.filter(({ name }) => others.some(([, names]) => names.test(name))),
    ...current.filter(({ name }) => hasAll(name, "")),
    ...current.filter(
      ({ form, what }) => !/^(no|any|some|every)thing$/.test(asked) && hasAll(`${form} ${what}`, "\\b"),
    ),
  ];
  return [...new Set(found)].slice(0, MOST_FOUND);
}

function describe(given: string, saysLegacy: boolean): string {
  const name = expectString("name", given)
    .replace(/^task\b/, "TaskSpace")
    .replace(/^Page\b/, "page");
  const found = [...methods().values()].filter((method) => `.${method.name}.`.includes(`.${name}.`));
  const ordered =
    found.length > 0 ? found.toSorted((a, b) => Number(b.name === name) - Number(a.name === name)) : search(name);
  const entries = ordered.map(
    ({ form, what, isLegacy }) => `${form}\n  ${what}${isLegacy && saysLegacy ? ` ${LEGACY_NOTE}` : ""}`,
  );
  return entries.join("\n") || `Unknown helper: ${given}. help() lists them all.`;
}

export function help(...given: string[]): string {
  if (given[0] === "steps")
    return Object.entries(STEPS)
      .map(([name, form]) => `- \`${`${name} ${usageOf(form)}`.trim()}\` ${form.what}.`)
      .join("\n");
  const wantsLegacy = given[0] === "legacy";
  const names = given.slice(Number(wantsLegacy)).filter((name) => name !== undefined);
  if (names.length > 0) return names.map((name) => describe(name, !wantsLegacy)).join("\n");
  return JOBS.filter(({ isLegacy = false }) => isLegacy === wantsLegacy)
    .map(describeJob)
    .join("\n\n");
}
