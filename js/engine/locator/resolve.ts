// Finds a selector chain's elements: in the top document, and only if it has none, in the frames.
import { BusyFrameError, TimeoutError } from "../../cdp/errors.js";
import type { Operation } from "../../cdp/operation.js";
import type { Found, Query } from "../../injected/types.js";
import { BUSY, busyOrGone, type Frame, FRAME_TIMEOUT_MS } from "../frames.js";
import type { Page } from "../page.js";
import type { Element, World } from "../world.js";
import { traceRef } from "./lost-refs.js";
import type { Step } from "./selector.js";

/** Node ids have 31 bits. */
const LARGEST_NODE_ID = 2 ** 31 - 1;

/** Elements of one document, or all of it. */
interface Scope {
  world: World;
  serials: number[] | null;
  isInGrid?: boolean;
}

export async function resolve(page: Page, steps: Step[], operation: Operation): Promise<Element[]> {
  const found = await search(page, steps, operation);
  if (found.length > 0) return found;
  const learned = await Promise.all(
    steps.map((step) => step.kind === "ref" && bindNodeId(page, step.number, operation)),
  );
  return learned.includes(true) ? search(page, steps, operation) : found;
}

/** Whether the page can run all of these in one go, and needs no help with closed shadow roots. */
export function isPlain(steps: Step[]): steps is Query[] {
  const isOwn = (step: Step) => step.kind !== "nth" && step.kind !== "frame" && !needsShadowRoots(step);
  return steps.every(isOwn) && (steps.length === 1 || steps[0]?.kind !== "words");
}

/** An index counts across documents, and a frame step leaves one, so the page runs only what lies between those. */
async function search(page: Page, steps: Step[], operation: Operation): Promise<Element[]> {
  const runs: Step[][] = [[]];
  for (const step of steps) {
    if (step.kind === "nth" || step.kind === "frame") runs.push([step], []);
    else runs.at(-1)?.push(step);
    // The page ranks words only when they come alone.
    if (step.kind === "words" && step === steps[0]) runs.push([]);
  }
  let scopes = await searchPage(page, runs[0] as Query[], operation);
  for (const run of runs.slice(1)) {
    const [step] = run;
    if (step?.kind === "nth")
      scopes = elementsIn(scopes)
        .slice(step.index, step.index + 1 || undefined)
        .map(({ world, serial }) => ({ world, serials: [serial] }));
    else if (step?.kind === "frame") scopes = await enterFrame(page, elementsIn(scopes), operation);
    else if (step) scopes = await Promise.all(scopes.map((scope) => find(page, scope, run as Query[], operation)));
  }
  return elementsIn(scopes);
}

function elementsIn(scopes: Scope[]): Element[] {
  return scopes.flatMap(({ world, serials, isInGrid }) =>
    (serials ?? []).map((serial) => ({ world, serial, isInGrid })),
  );
}

async function searchPage(page: Page, queries: Query[], operation: Operation): Promise<Scope[]> {
  const top = await find(page, { world: await page.frames.top.world(operation), serials: null }, queries, operation);
  if (!top.hasFrames) return [top];
  const inFrame = (frame: Frame) => {
    const brief = operation.atMost(FRAME_TIMEOUT_MS);
    return frame.inWorld(brief, (world) => find(page, { world, serials: null }, queries, brief));
  };
  const { frames, hasBusy } = await page.frames.census(operation);
  const answers = await Promise.all(frames.map((frame) => inFrame(frame).catch(busyOrGone)));
  const all = [top, ...answers.filter((answer) => answer !== undefined && answer !== BUSY)];
  const best = Math.min(...all.map(({ rank = Infinity }) => rank));
  const scopes = all.filter(({ rank = Infinity }) => rank === best);
  if ((hasBusy || answers.includes(BUSY)) && elementsIn(scopes).length === 0) throw new BusyFrameError();
  return scopes;
}

async function find(
  page: Page,
  { world, serials }: Scope,
  queries: Query[],
  operation: Operation,
): Promise<Scope & Pick<Found, "hasFrames" | "rank">> {
  const reveal = () =>
    page.browser.hub
      ?.ask("revealShadowRoots", { target: page.targetId, frame: world.frame.id }, operation)
      .catch(unlessLate);
  let found = await world.call(operation, "find", queries, serials);
  // A role is found wherever the snapshot shows it, so in closed shadow roots too.
  const isUnnamed = queries[0]?.kind === "words" && "serials" in found && found.serials.length === 0;
  if ("serials" in found && found.mayHideMore && (isUnnamed || queries.some(needsShadowRoots)) && (await reveal()))
    found = await world.call(operation, "find", queries, serials);
  if ("invalid" in found) throw new SyntaxError(`Invalid selector: ${found.invalid}`);
  return { world, ...found };
}

/** An icon that only a listener makes a control has no name until the page knows of that. */
export async function revealListeners(page: Page, operation: Operation): Promise<void> {
  await page.browser.hub?.ask("revealListeners", { target: page.targetId }, operation).catch(unlessLate);
}

function needsShadowRoots(query: Query): boolean {
  return (
    query.kind === "role" ||
    (query.kind === "has" && query.inner.some(needsShadowRoots)) ||
    ("left" in query && [...query.left, ...query.right].some(needsShadowRoots))
  );
}

async function enterFrame(page: Page, owners: Element[], operation: Operation): Promise<Scope[]> {
  if (owners.length > 1)
    throw new Error(`frameLocator() matched ${owners.length} elements. Narrow it, or use first() or nth()`);
  const frame = owners[0] && (await page.frames.inside(owners[0], operation));
  return frame ? [{ world: await frame.world(operation), serials: null }] : [];
}

/** `@<backendNodeId>` works where a script may have read one, unless a snapshot has printed that number. */
async function bindNodeId(page: Page, number: number, operation: Operation): Promise<boolean> {
  if (number > LARGEST_NODE_ID || (await traceRef(page, number, operation)) !== "mayBeNodeId") return false;
  const { top } = page.frames;
  for (const frame of [
    top,
    ...(await page.frames.children(operation)).filter(({ session }) => session === top.session),
  ]) {
    const world = await frame.world(operation);
    const objectId = await world.handleWithId(number, operation);
    if (objectId) await world.callWithNodes(operation, "bindNodeId", [{ value: number }, { objectId }]);
  }
  return true;
}

/** Whatever else has gone wrong, the search that follows meets it too, and says it better. */
function unlessLate(error: unknown): void {
  if (error instanceof TimeoutError) throw error;
}
