// The one path of every locator call: find, check, wait if need be, and then act once.
import { TimeoutError } from "../../cdp/errors.js";
import { type Operation, sleep } from "../../cdp/operation.js";
import { printable } from "../../core.js";
import type { AtOnce, Search } from "../../injected/action/aiming.js";
import type { Readings } from "../../injected/library.js";
import type { Attempt, Box, Needs, Obstacle, Point, Query, Selection, Verdict } from "../../injected/types.js";
import { seekRow } from "../grids/sweeping.js";
import { NOT_ITS_TURN, type Turn } from "../input/turn.js";
import type { Page } from "../page.js";
import type { Element, World } from "../world.js";
import { coverHint, describeMatches, explainWords, nearestMatches } from "./hints.js";
import { explainLostRef } from "./lost-refs.js";
import { isPlain, resolve, revealListeners } from "./resolve.js";
import type { SelectorChain } from "./selector.js";
import { mayYetMatch, wordsIn } from "./targets.js";
import { settle } from "../settling.js";
import type { StepRecorder } from "../recording.js";

/** What a locator call is about. */
export interface Subject {
  page: Page;
  chain: SelectorChain;
  operation: Operation;
  /** Of several matches the usable one counts, and a wrapper stands for the one control in it. */
  lenient: boolean;
  passesLayers?: boolean;
  step?: StepRecorder;
  /** Only a call that gives input, or scrolls, has one. */
  turn?: Turn;
  /** It is where a drag ends. */
  isDestination?: boolean;
  /** The call names a point in it. */
  isAtPosition?: boolean;
}

/** `world` is the document that the obstacle is in. */
export interface Obstructed {
  waiting: string;
  obstacle?: Obstacle;
  world?: World;
}

export type Check<T> = (element: Element, operation: Operation) => Promise<Verdict<T> | Obstructed>;
/** What finding and checking would give, in the commonest case. */
export type Shortcut<T> = (world: World, search: Search, operation: Operation) => Promise<AtOnce<T>>;
type Perform<T, R> = (value: T, element: Element) => Promise<Attempt<R>>;

const NO_MATCH = "no element matches";
const NOT_FOUND =
  "\nElement not found (matched 0 elements). An element not found may be hidden, still loading, or named otherwise.";
const MOST_DESCRIBED = 10;
const DEEPEST_MENU = 4;
const STILL_MS = 5000;
/** A page may draw a little later than anything that we can see of its work. */
const LATE_MS = 250;
/** For the step itself, or for its error, after a wait for an application to start. */
const LEAST_LEFT_MS = 2000;
/** For so long words wait for what they name to be enabled and uncovered, on a page that is still. */
const OBSTRUCTED_MS = 1200;
/** The longest that libraries show a toast by default, and a little more. */
const TOAST_MS = 8500;

type Words = Query & { kind: "words" };

/** The calls for which the rows that a list does not draw have been searched. */
const soughtFor = new WeakSet<Subject>();

export async function passOn<T>(value: T): Promise<Attempt<T>> {
  return { value };
}

export function refuse(verb: string, { chain }: Subject, reason: string): Error {
  return new Error(`cannot ${verb} ${chain.name}: ${printable(reason, true)}`);
}

export async function readAll<What extends keyof Readings>(
  elements: Element[],
  what: What,
  operation: Operation,
): Promise<Readings[What][]> {
  const worlds = [...new Set(elements.map(({ world }) => world))];
  const serialsIn = (world: World) => elements.filter((element) => element.world === world).map(({ serial }) => serial);
  return (
    await Promise.all(worlds.map((world) => world.call(operation, "read", serialsIn(world), what)))
  ).flat() as Readings[What][];
}

/** Locators are strict: several matches are a refusal. */
export async function expectAtMostOne(
  subject: Subject,
  verb: string,
  elements: Element[],
  operation: Operation,
): Promise<Element | undefined> {
  if (elements.length < 2) return elements[0];
  const descriptions = await describeMatches(subject.page, elements.slice(0, MOST_DESCRIBED), operation);
  const listed = descriptions.map((description, index) => `\n  ${index}: ${description}`).join("");
  throw refuse(
    verb,
    subject,
    `it matched ${elements.length} elements. Narrow it, or use first(), nth() or filter():${listed}`,
  );
}

/** An application may take seconds to build itself, by a chain of work that no wait can follow. */
async function resolveOnceBuilt({ page, chain }: Subject, operation: Operation): Promise<Element[]> {
  const stageNow = async () => (await page.frames.top.world(operation)).call(operation, "stageOfBuilding");
  const time = operation.atMost(Math.max(operation.left - LEAST_LEFT_MS, operation.left / 2));
  for (let before = await stageNow(); ;) {
    await sleep(Math.min(operation.left / 2, LATE_MS));
    const found = await resolve(page, chain.steps, operation);
    const stage = found.length === 0 && time.left > 0 ? await stageNow() : null;
    if (stage === null || stage === before) return found;
    before = stage;
  }
}

/** Words that name no one thing fail as soon as the page is still. */
async function findNamed(
  subject: Subject,
  verb: string,
  words: Words,
  operation: Operation,
): Promise<Element | undefined> {
  const { page, chain } = subject;
  const [owner] = words.parts;
  let found = await resolve(page, chain.steps, operation);
  if (found.length === 0 && mayYetMatch(words)) return undefined;
  if (found.length !== 1) {
    await settle(page, Math.floor(Math.min(operation.left / 2, STILL_MS)));
    if (found.length === 0) await revealListeners(page, operation);
    found = await resolveOnceBuilt(subject, operation);
  }
  const isSought =
    !soughtFor.has(subject) &&
    words.wanted !== "list" &&
    (found.length === 0 || (found.length === 1 && found[0]?.isInGrid));
  const sought = isSought ? await seekRow(page, words, found[0], operation) : undefined;
  if (sought?.problem) throw Object.assign(refuse(verb, subject, sought.problem), { code: "EGO_NO_ONE_TARGET" });
  if (sought) found = await resolve(page, chain.steps, operation.atLeast(STILL_MS));
  if (sought?.cell && found.length === 0) return sought.cell;
  if (sought) soughtFor.add(subject);
  const [only, second] = found;
  if (only && !second) return { ...only, foundBy: selectionOf(only, chain) };
  if (!only && owner?.selector?.kind === "ref" && (await resolve(page, [owner.selector], operation)).length === 0)
    throw refuse(verb, subject, await explainLostRef(page, owner.selector.number, operation));
  const unsearched = sought?.note ? `\n[${sought.note}]` : "";
  const { reason, isOutOfReach } = await explainWords(page, words, found);
  throw Object.assign(refuse(verb, subject, reason + unsearched), {
    code: "EGO_NO_ONE_TARGET",
    ...(second ? { isAmbiguous: true } : { isAbsent: true, isOutOfReach, unsearched: sought?.note }),
  });
}

async function findOnly(subject: Subject, verb: string, operation: Operation): Promise<Element | undefined> {
  const { page, chain, lenient } = subject;
  const words = wordsIn(chain);
  if (words) return findNamed(subject, verb, words, operation);
  const [step, second] = chain.steps;
  const isRef = step?.kind === "ref" && !second;
  const usable = lenient && !isRef ? await resolve(page, [...chain.steps, { kind: "usable" }], operation) : [];
  const elements = usable.length > 0 ? usable : await resolve(page, chain.steps, operation);
  if (isRef && elements.length === 0) throw refuse(verb, subject, await explainLostRef(page, step.number, operation));
  const element = await expectAtMostOne(subject, verb, elements, operation);
  return element && !isRef ? { ...element, foundBy: selectionOf(element, chain) } : element;
}

function selectionOf({ world, serial }: Element, { steps }: SelectorChain): Selection {
  const start = steps.findLastIndex(({ kind }) => kind === "frame") + 1;
  // In a search of all frames, an index counts across their documents.
  const countsAcross = start === 0 && world.frame.parent !== undefined;
  return { serial, queries: steps.slice(start).filter(({ kind }) => !countsAcross || kind !== "nth") as Query[] };
}

async function takeShortcut<T>({ page, chain, lenient }: Subject, shortcut: Shortcut<T>, operation: Operation) {
  const { steps } = chain;
  if (!isPlain(steps)) return undefined;
  const isRef = steps.length === 1 && steps[0]?.kind === "ref";
  const queries = lenient && !isRef && !wordsIn(chain) ? [...steps, { kind: "usable" as const }] : steps;
  const world = await page.frames.top.world(operation);
  const found = await shortcut(world, { queries, heldBy: isRef ? undefined : steps }, operation);
  if (!found) return undefined;
  const element = { world, serial: found.serial };
  return { element: isRef ? element : { ...element, foundBy: selectionOf(element, chain) }, value: found.value };
}

/** `check` is repeated until it passes. `perform` runs again only if it says that nothing happened. */
export async function act<T, R>(
  subject: Subject,
  verb: string,
  check: Check<T>,
  perform: Perform<T, R>,
  shortcut?: Shortcut<T>,
): Promise<R> {
  const { page, chain, operation, turn } = subject;
  const what = `cannot ${verb} ${chain.name}:`;
  let obstructed: Obstructed | undefined;
  let obstructedAt: number | undefined;
  let tries = 0;
  const lookOnce = async (bounded: Operation): Promise<Attempt<[T, Element]>> => {
    obstructed = undefined;
    const atOnce = shortcut && tries++ === 0 ? await takeShortcut(subject, shortcut, bounded) : undefined;
    if (atOnce?.value) return { value: [atOnce.value, atOnce.element] };
    const element = atOnce?.element ?? (await findOnly(subject, verb, bounded));
    if (!element) return { waiting: NO_MATCH };
    const verdict = await check(element, bounded);
    if ("refusal" in verdict) throw refuse(verb, subject, verdict.refusal);
    if ("value" in verdict) return { value: [verdict.value, element] };
    obstructed = verdict;
    obstructedAt ??= performance.now();
    const words = wordsIn(chain);
    const mayWait = (obstructed as Obstructed).obstacle?.isToast ? TOAST_MS : OBSTRUCTED_MS;
    if (words && !mayYetMatch(words) && performance.now() - obstructedAt > mayWait && !(await settle(page, 0)))
      throw refuse(verb, subject, verdict.waiting + (await hintAtCover(page, verdict)));
    await clearWay(subject, verdict, bounded);
    return verdict;
  };
  // The checks scroll and move the focus, so they are part of the turn.
  const lookInTurn = async (bounded: Operation): Promise<Attempt<[T, Element]>> => {
    let attempt: Attempt<[T, Element]> = { waiting: NOT_ITS_TURN };
    try {
      if (!turn || (await turn.take(bounded))) attempt = await lookOnce(bounded);
      return attempt;
    } finally {
      if (!("value" in attempt)) turn?.pass();
    }
  };
  for (let ready = await page.poll(operation, lookInTurn); ready; ready = await page.poll(operation, lookInTurn)) {
    await turn?.keep(operation, what);
    if (subject.step) await subject.step.noteTarget(ready.value[1], subject);
    const outcome = await perform(...ready.value).catch(async (error: unknown) => {
      throw error instanceof TimeoutError && !error.isExplained ? await page.explain(error, operation, what) : error;
    });
    page.lastTarget = ready.value[1];
    if ("value" in outcome) return outcome.value;
    operation.waitingFor = outcome.waiting;
    if (operation.left === 0) break;
  }
  const cover = obstructed ? await hintAtCover(page, obstructed) : "";
  const hint = operation.waitingFor === NO_MATCH ? NOT_FOUND + (await nearestMatches(page, chain)) : cover;
  throw await page.timeoutError(operation, what, hint);
}

async function hintAtCover(page: Page, { obstacle, world }: Obstructed): Promise<string> {
  return world && obstacle?.cover !== undefined ? coverHint(page, { world, serial: obstacle.cover }) : "";
}

/** Moves our pointer onto what reveals the element or off what holds a tooltip open, or leaves a field that suggests. */
export async function clearWay(
  subject: Subject,
  { obstacle, world }: Obstructed,
  operation: Operation,
  depth = 0,
): Promise<void> {
  const { page, step } = subject;
  if (!obstacle || !world || page.mouse.isPressed) return;
  if (obstacle.revealer !== undefined && depth < DEEPEST_MENU) {
    const point = await actionablePoint({ world, serial: obstacle.revealer }, { uncovered: true }, operation);
    if ("value" in point) {
      await step?.hoverFirst({ world, serial: obstacle.revealer });
      await page.mouse.move(point.value, 1, operation);
    } else if ("waiting" in point) await clearWay(subject, point, operation, depth + 1);
  } else if (obstacle.field !== undefined && subject.turn) {
    await world.call(operation, "blur", obstacle.field);
  } else if (obstacle.isTooltip) {
    await page.mouse.move({ x: 0, y: 0 }, 1, operation);
  }
}

/** Readies the element and each frame around it. Returns where to point in the top page. */
export async function actionablePoint(
  { world, serial, foundBy }: Element,
  given: Needs,
  operation: Operation,
): Promise<Verdict<Point> | Obstructed> {
  const needs = given.guard ? { ...given, foundBy } : given;
  let verdict = await world.call(operation, "checkActionability", serial, needs);
  if ("value" in verdict && "place" in verdict.value) {
    await world.awaitFrames(verdict.value.wasMoving ? 3 : 2, operation);
    verdict = await world.call(operation, "checkActionability", serial, {
      ...needs,
      lastPlace: verdict.value.place,
      textBeforeScroll: verdict.value.textBeforeScroll,
    });
  }
  if (!("value" in verdict)) return { ...verdict, world };
  const point = verdict.value as Point;
  const owner = await world.frame.owner(operation);
  return owner
    ? actionablePoint(owner, { ...given, guard: false, ownPart: false, position: undefined, inFrame: point }, operation)
    : { value: point };
}

/** From the viewport of the element's frame to that of the top page. */
export async function toTopPage({ frame }: World, points: Point[], operation: Operation): Promise<Point[]> {
  const owner = await frame.owner(operation);
  return owner
    ? toTopPage(owner.world, await owner.world.call(operation, "outOfFrame", owner.serial, points), operation)
    : points;
}

/** In the top page's viewport. */
export async function measure({ world, serial }: Element, operation: Operation): Promise<Verdict<Box | null>> {
  const verdict = await world.call(operation, "corners", serial);
  if (!("value" in verdict)) return verdict;
  if (!verdict.value) return { value: null };
  const corners = await toTopPage(world, verdict.value, operation);
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { value: { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y } };
}
