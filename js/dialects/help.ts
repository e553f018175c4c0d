import { expectString } from "../core.js";
import { type Job, JOBS, methods } from "./methods.js";

const LEGACY_NOTE =
  'Legacy helper hidden from default help. help("legacy") lists them all; their times are in seconds.';

/** Markdown, which the manual's reference holds as it is. */
function describeJob({ title, example, rows }: Job): string {
  const entries = rows.map(([names, parameters, what]) => `- \`${names}(${parameters})\` ${what}`);
  return [`### ${title}`, "", "```javascript", example, "```", "", ...entries].join("\n");
}

function describe(given: string, saysLegacy: boolean): string {
  const name = expectString("name", given)
    .replace(/^task\b/, "TaskSpace")
    .replace(/^Page\b/, "page");
  const found = [...methods().values()].filter((method) => `.${method.name}.`.includes(`.${name}.`));
  const ordered = found.toSorted((a, b) => Number(b.name === name) - Number(a.name === name));
  const entries = ordered.map(
    ({ form, what, isLegacy }) => `${form}\n  ${what}${isLegacy && saysLegacy ? ` ${LEGACY_NOTE}` : ""}`,
  );
  return entries.join("\n") || `Unknown helper: ${given}. help() lists them all.`;
}

export function help(...given: string[]): string {
  const wantsLegacy = given[0] === "legacy";
  const names = given.slice(Number(wantsLegacy)).filter((name) => name !== undefined);
  if (names.length > 0) return names.map((name) => describe(name, !wantsLegacy)).join("\n");
  return JOBS.filter(({ isLegacy = false }) => isLegacy === wantsLegacy)
    .map(describeJob)
    .join("\n\n");
}
