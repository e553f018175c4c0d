// The step `audit`.
import { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import { configure } from "../engine/emulation.js";
import type { Page } from "../engine/page.js";
import { settle } from "../engine/settling.js";
import { writeWhole } from "../files.js";
import type { Speed } from "../injected/diagnosis/speed.js";
import { endProfile } from "./hot-spots.js";
import { diagnose, linesOf, loadInto } from "./in-page.js";
import { describePlace, Scripts } from "./scripts.js";
import { shortFile } from "./source-maps.js";

const SETTLE_MS = 3000;
const LOAD_MS = 30_000;
const MOST_LISTED = 3;
const CPU_SLOWDOWN = 4;
const TRACED = ["devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler", "loading", "blink.user_timing", "v8.execute"]; // prettier-ignore

async function layoutLines(page: Page, operation: Operation): Promise<string[]> {
  const world = await page.frames.top.world(operation);
  return linesOf(page, world, await diagnose(world, operation, "auditLayout"), operation);
}

export async function auditLayout(page: Page, widths: number[], operation: Operation): Promise<string> {
  if (widths.length === 0) return (await layoutLines(page, operation)).join("\n") || "No faults of layout.";
  const measure = async () => diagnose(await page.frames.top.world(operation), operation, "screenSize");
  const resize = async (viewport: { width: number; height: number } | null) => {
    await configure(page, "audit layout", [{ viewport }], operation);
    await (await page.frames.top.world(operation)).awaitFrames(3, operation);
    await settle(page, SETTLE_MS);
  };
  const scroll = async (to?: ScrollToOptions) =>
    diagnose(await page.frames.top.world(operation), operation, "scrollPage", to);
  const [before, place] = [await measure(), await scroll()];
  const widthsBy = new Map<string, number[]>();
  try {
    for (const width of widths) {
      await resize({ width, height: before.height });
      const lines = await layoutLines(page, operation);
      for (const line of lines.length > 0 ? lines : ["no faults"])
        widthsBy.set(line, [...(widthsBy.get(line) ?? []), width]);
    }
  } finally {
    await resize(null);
    if (JSON.stringify(await measure()) !== JSON.stringify(before)) await resize(before);
    await scroll(place);
  }
  return [...widthsBy].map(([line, some]) => `at ${some.join(", ")}: ${line}`).join("\n");
}

export async function auditAccess(page: Page, operation: Operation): Promise<string> {
  const world = await page.frames.top.world(operation);
  const source = () =>
    process.getBuiltinModule("node:fs").readFileSync(new URL("axe-core/axe.min.js", import.meta.url), "utf8");
  await loadInto(world, "axe", source, operation);
  const lines = await linesOf(page, world, await diagnose(world, operation, "auditAccess"), operation);
  const frames = (await page.frames.children(operation)).length > 0 ? ["[its frames were not checked]"] : [];
  return [...(lines.length > 0 ? lines : ["axe-core finds no fault by WCAG 2.1 A and AA."]), ...frames].join("\n");
}

async function traced(page: Page, path: string, work: () => Promise<unknown>): Promise<void> {
  const { session } = page;
  const ask = () => new Operation(LOAD_MS);
  await session.send(
    "Tracing.start",
    { transferMode: "ReturnAsStream", traceConfig: { includedCategories: TRACED } },
    ask(),
  );
  let handle = "";
  try {
    await work();
  } finally {
    const ending = session.waitFor(
      ["Tracing.tracingComplete"],
      ({ params }) => (handle = params.stream ?? "") || true,
      ask(),
    );
    await Promise.all([ending, session.send("Tracing.end", undefined as never, ask())]);
  }
  const pieces: Buffer[] = [];
  for (let isDone = false; !isDone;) {
    const { data, base64Encoded, eof } = await session.send("IO.read", { handle }, ask());
    pieces.push(Buffer.from(data, base64Encoded ? "base64" : "utf8"));
    isDone = eof;
  }
  session.tell("IO.close", { handle });
  writeWhole(path, Buffer.concat(pieces), 0o600);
}

/** Loads the page again, as on a slow phone or into a trace. */
export async function loadAgain(
  page: Page,
  reload: () => Promise<unknown>,
  throttles: boolean,
  trace: string | undefined,
): Promise<void> {
  const throttle = async (isOn: boolean) => {
    const operation = new Operation(LOAD_MS);
    await configure(page, "audit speed", [{ throttled: isOn }], operation);
    await page.session.send("Emulation.setCPUThrottlingRate", { rate: isOn ? CPU_SLOWDOWN : 1 }, operation);
  };
  const load = () => reload().then(() => settle(page, LOAD_MS));
  if (throttles) await throttle(true);
  await (trace ? traced(page, trace, load) : load()).finally(() => throttles && throttle(false));
}

function listed(what: string, requests: Speed["requests"]): string[] {
  const named = requests
    .slice(0, MOST_LISTED)
    .map(({ url, bytes, ms }) => `${shortFile(url)} ${Math.ceil(bytes / 1000)} kB ${ms} ms`);
  return named.length > 0 ? [`${what}: ${named.join(", ")}`] : [];
}

export async function auditSpeed(page: Page, operation: Operation): Promise<string> {
  const world = await page.frames.top.world(operation);
  await world.awaitFrames(2, operation);
  const spots = await endProfile(page, operation);
  const { vitals, tasks, requests } = await diagnose(world, operation, "measureSpeed");
  const lines = await linesOf(page, world, vitals, operation);
  if (tasks.length > 0)
    await Scripts.during(page, page.session, operation, async (scripts) => {
      for (const { duration, invoker, sourceURL, sourceCharPosition } of tasks.slice(0, MOST_LISTED)) {
        const place = await scripts.placeAt(sourceURL, sourceCharPosition);
        const where = place ? ` at ${describePlace(place)}` : sourceURL && ` in ${shortFile(sourceURL)}`;
        lines.push(
          `long task ${Math.round(duration)} ms${invoker === sourceURL ? "" : `, ${printable(invoker).slice(0, 60)}`}${where}`,
        );
      }
    });
  lines.push(
    ...(spots ?? (tasks.length > 0 ? ["[after an action in the same command, it also says where the time goes]"] : [])),
  );
  const slowest = requests.toSorted((one, other) => other.ms - one.ms);
  return [
    ...lines,
    ...listed(
      `largest of ${requests.length} requests`,
      requests.toSorted((one, other) => other.bytes - one.bytes),
    ),
    ...listed(
      "slowest",
      slowest.filter(({ ms }) => ms > 500),
    ),
    ...listed(
      "blocking the first paint",
      slowest.filter(({ isBlocking }) => isBlocking),
    ),
  ].join("\n");
}
