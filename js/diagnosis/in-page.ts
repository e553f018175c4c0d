// Calls the in-page part of the diagnosis, and words what it finds with refs.
import type { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import { withRefs } from "../engine/locator/hints.js";
import type { Page } from "../engine/page.js";
import type { World } from "../engine/world.js";
import type { Finding } from "../injected/diagnosis/findings.js";
import type { Diagnosis } from "../injected/diagnosis/main.js";

// The build bundles `injected/diagnosis/main.ts`, and puts its text here.
declare const DIAGNOSIS_LIBRARY: string;

const MOST_LINES = 12;

/** Runs `source` unless the world has that global already. */
export async function loadInto(world: World, name: string, source: () => string, operation: Operation): Promise<void> {
  if (!(await world.runSource("function (name) { return Object.hasOwn(globalThis, name) }", [name], operation)))
    await world.runSource(`function () { ${source()}\n}`, [], operation);
}

export async function diagnose<Name extends keyof Diagnosis>(
  world: World,
  operation: Operation,
  name: Name,
  ...args: Parameters<Diagnosis[Name]>
): Promise<Awaited<ReturnType<Diagnosis[Name]>>> {
  await loadInto(world, "egoDiagnosis", () => DIAGNOSIS_LIBRARY, operation);
  return world.runSource<never>(
    "function (name, args) { return egoDiagnosis[name](...args) }",
    [name, args],
    operation,
  );
}

export async function linesOf(page: Page, world: World, findings: Finding[], operation: Operation): Promise<string[]> {
  const shown = findings.slice(0, MOST_LINES);
  const names = await withRefs(
    page,
    world,
    shown.flatMap(({ elements }) => elements),
    operation,
  );
  const lines = shown.map(({ words, elements }) => {
    const own = names.splice(0, elements.length);
    return printable(words).replaceAll("{}", () => own.shift() ?? "");
  });
  return findings.length > MOST_LINES ? [...lines, `[${findings.length - MOST_LINES} more]`] : lines;
}
