// The one path of every locator call: find, check, wait if need be, and then act once.
import { Deadline, type TimeoutOptions } from "../deadline.js";
import * as aiming from "../in-page/aim.js";
import * as dom from "../in-page/dom.js";
import * as fields from "../in-page/fields.js";
import type { Attempt, Needs, Point, Verdict } from "../in-page/types.js";
import { poll } from "../poll.js";
import { Handle, Handles } from "../remote.js";
import type { Session } from "../session.js";
import { type AnyFunction, withLibrary } from "../source.js";
import { frameOwner } from "./frames.js";
import { resolve } from "./resolve.js";
import type { Target } from "./selector.js";

/** What a locator call works with. */
export interface Found {
  page: Session;
  /** An array in the page. */
  elements: Handle;
  deadline: Deadline;
}

type Check<T> = (found: Found) => Promise<Verdict<T>>;
type Perform<T, R> = (value: T, found: Found) => Promise<Attempt<R>>;

const STALE_REF = "that ref is no longer in the page. Take a new snapshot";
const sources = new WeakMap<AnyFunction, string>();

/** The source of a function for the page, with its file's functions and those of `dom` in scope. */
export function inPage(entry: AnyFunction): string {
  let source = sources.get(entry);
  if (!source) {
    const home = [aiming, fields].filter((module) => Object.values(module).includes(entry as never));
    sources.set(entry, (source = withLibrary(entry, dom, ...home)));
  }
  return source;
}

/** Runs `check` in the page on the only element. */
export function onOnly<Args extends unknown[], T>(
  elements: Handle,
  check: (element: Element, ...args: Args) => Verdict<T> | Promise<Verdict<T>>,
  ...args: Args
): Promise<Verdict<T>> {
  return elements.call(`(elements, args) => ${inPage(dom.withOnly)}(elements, ${inPage(check)}, args)`, [args]);
}

/** `check` is repeated until it passes. `perform` runs again only if it says that nothing happened. */
export async function attempt<T, R>(
  target: Target,
  verb: string,
  deadline: Deadline,
  check: Check<T>,
  perform: Perform<T, R>,
): Promise<Attempt<R>> {
  const handles = new Handles();
  const lookOnce = async (page: Session): Promise<Attempt<[T, Found]>> => {
    handles.release();
    const elements = await resolve(page, target.steps, handles);
    const verdict = await check({ page, elements, deadline });
    if ("refusal" in verdict) throw new Error(`cannot ${verb} ${target.name}: ${verdict.refusal}`);
    if (!("value" in verdict)) return verdict;
    // The deadline bounds the wait, not the action.
    const unhurried = new Handle(elements.session.within(undefined), elements.objectId, handles);
    return { value: [verdict.value, { page: page.within(undefined), elements: unhurried, deadline }] };
  };
  try {
    for (;;) {
      const ready = await poll(deadline, lookOnce);
      const outcome = "value" in ready ? await perform(...ready.value) : ready;
      if ("value" in outcome || deadline.left === 0) return outcome;
    }
  } finally {
    handles.release();
  }
}

/** Like `attempt`, but a timeout is an error that says what was missing. */
export async function act<T, R>(
  target: Target,
  verb: string,
  options: TimeoutOptions,
  check: Check<T>,
  perform: Perform<T, R>,
): Promise<R> {
  const deadline = new Deadline(options);
  const isRef = target.steps.length === 1 && target.steps[0]?.kind === "ref";
  const checkRef: Check<T> = async (found) => {
    const verdict = await check(found);
    return "waiting" in verdict && verdict.waiting === "no element matches" ? { refusal: STALE_REF } : verdict;
  };
  const outcome = await attempt(target, verb, deadline, isRef ? checkRef : check, perform);
  if ("value" in outcome) return outcome.value;
  throw new Error(`cannot ${verb} ${target.name}: timed out after ${deadline.ms} ms, because ${outcome.waiting}`);
}

export async function passOn<T>(value: T): Promise<Attempt<T>> {
  return { value };
}

/** Readies the element and each frame around it. Returns where to point in the top page. */
export async function aimAt({ page, elements }: Found, needs: Needs): Promise<Verdict<Point>> {
  let [holder, verdict] = [elements, await onOnly(elements, aiming.aim, needs)];
  while ("value" in verdict && verdict.value.framed) {
    holder = await frameOwner(page, holder, elements.group);
    verdict = await onOnly(holder, aiming.aim, { ...needs, guard: false, inFrame: verdict.value });
  }
  return "value" in verdict ? { value: { x: verdict.value.x, y: verdict.value.y } } : verdict;
}
