import type { Operation } from "../../cdp/operation.js";
import type { Readings } from "../../injected/library.js";
import type { Attempt, Box } from "../../injected/types.js";
import { callOn, evaluateIn } from "../evaluate.js";
import { capture, type ScreenshotOptions } from "../screenshot.js";
import { functionSource, literal } from "../source.js";
import type { Element } from "../world.js";
import { act, actionablePoint, type Check, expectAtMostOne, measure, passOn, readAll, type Subject } from "./act.js";
import { resolve } from "./resolve.js";

export const ELEMENT_STATES = ["attached", "detached", "visible", "hidden"] as const;
export type ElementState = (typeof ELEMENT_STATES)[number];

/** Waits for the one element, and reads it. */
function readWith<T>(subject: Subject, check: Check<T>): Promise<T> {
  return act(subject, "read", check, passOn);
}

export function read<What extends keyof Readings>(subject: Subject, what: What): Promise<Readings[What]> {
  return readWith(subject, async (element, operation) =>
    passOn((await readAll([element], what, operation))[0] as Readings[What]),
  );
}

export function inputValue(subject: Subject): Promise<string> {
  return readWith(subject, ({ world, serial }, operation) => world.call(operation, "readValue", serial));
}

export function isChecked(subject: Subject): Promise<boolean> {
  return readWith(subject, ({ world, serial }, operation) => world.call(operation, "readChecked", serial));
}

export function getAttribute(subject: Subject, name: string): Promise<string | null> {
  return readWith(subject, async ({ world, serial }, operation) =>
    passOn(await world.call(operation, "getAttribute", serial, name)),
  );
}

/** Reads whatever matches now. */
export function readMatches<T>(
  { page, chain, operation }: Subject,
  reader: (elements: Element[], operation: Operation) => Promise<T> | T,
): Promise<T> {
  return page.read(operation, async (bounded) => reader(await resolve(page, chain.steps, bounded), bounded));
}

/** A frame that is hidden hides all that is in it. */
async function isShown(element: Element | undefined, operation: Operation): Promise<boolean> {
  if (!element || !(await readAll([element], "isVisible", operation))[0]) return false;
  const owner = await element.world.frame.owner(operation);
  return !owner || isShown(owner, operation);
}

export function isVisible(subject: Subject): Promise<boolean> {
  return readMatches(subject, async (elements, operation) =>
    isShown(await expectAtMostOne(subject, "read", elements, operation), operation),
  );
}

/** Unless `isStrict`, any match will do. For `hidden` and `detached`, none may be left. */
export async function waitFor(subject: Subject, state: ElementState, isStrict: boolean): Promise<boolean> {
  const { page, chain, operation } = subject;
  const needsPresence = state === "attached" || state === "visible";
  const isAboutVisibility = state === "visible" || state === "hidden";
  const look = async (bounded: Operation): Promise<Attempt<null>> => {
    const elements = await resolve(
      page,
      isAboutVisibility ? [...chain.steps, { kind: "visible", wanted: true }] : chain.steps,
      bounded,
    );
    if (isStrict && needsPresence) await expectAtMostOne(subject, "wait for", elements, bounded);
    const firsts = elements.filter(({ world }, index) => world !== elements[index - 1]?.world);
    const isThere = isAboutVisibility
      ? (await Promise.all(firsts.map((element) => isShown(element, bounded)))).includes(true)
      : elements.length > 0;
    return isThere === needsPresence ? { value: null } : { waiting: `it is not ${state}` };
  };
  return (await page.poll(operation, look)) !== undefined;
}

/** The caller's function runs once, since it may have effects. */
export function evaluate(subject: Subject, code: unknown, arg: unknown): Promise<unknown> {
  const call = `(element) => ${functionSource("fn", code)}(element, ${literal(arg)})`;
  return act(
    subject,
    "evaluate on",
    (element, operation) => handlesOf([element], operation).then(passOn),
    async (handles, element) => passOn(await callWith(subject, element, handles, call)),
  );
}

export async function evaluateAll(subject: Subject, code: unknown, arg: unknown): Promise<unknown> {
  const { page, operation } = subject;
  const call = `(...elements) => ${functionSource("fn", code)}(elements, ${literal(arg)})`;
  const [first, handles] = await readMatches(subject, async (elements, bounded) => {
    if (elements.some(({ world }) => world !== elements[0]?.world))
      throw new Error("its matches are in several frames. Name one with frameLocator()");
    return [elements[0], await handlesOf(elements, bounded)] as const;
  });
  return page.once(operation, (session) =>
    first ? callWith(subject, first, handles, call) : evaluateIn(session, `(${call})()`, operation),
  );
}

async function handlesOf(elements: Element[], operation: Operation): Promise<{ group: string; ids: string[] }> {
  const group = crypto.randomUUID();
  return {
    group,
    ids:
      (await elements[0]?.world.handlesOf(
        elements.map(({ serial }) => serial),
        operation,
        group,
      )) ?? [],
  };
}

function callWith(
  { operation }: Subject,
  { world }: Element,
  { group, ids }: { group: string; ids: string[] },
  call: string,
): Promise<unknown> {
  const { session } = world.frame;
  return callOn(session, ids[0] as string, call, ids.slice(1), operation).finally(() =>
    session.tell("Runtime.releaseObjectGroup", { objectGroup: group }),
  );
}

export function boundingBox(subject: Subject): Promise<Box | null> {
  return act(subject, "measure", measure, passOn);
}

export async function scrollIntoViewIfNeeded(subject: Subject): Promise<void> {
  await act(subject, "scroll to", (element, operation) => actionablePoint(element, { whole: true }, operation), passOn);
}

export function screenshot(subject: Subject, options: ScreenshotOptions): Promise<string> {
  const check: Check<Box | null> = async (element, operation) => {
    const ready = await actionablePoint(element, { still: true, whole: true }, operation);
    return "value" in ready ? measure(element, operation) : ready;
  };
  return act(subject, "take a screenshot of", check, async (clip) =>
    clip
      ? passOn(await capture(subject.page, { ...options, fullPage: false, clip }, subject.operation))
      : { waiting: "the element is not visible" },
  );
}
