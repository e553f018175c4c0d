// What has gone wrong in a tab, each with the line of the app's own code that it comes from.
import type { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import { type Exchange, failureOf, hasFailed, shownUrl } from "../engine/history/exchanges.js";
import { errorsIn, isPagesOwn, messagesIn, read, requestsIn } from "../engine/history/history.js";
import { type ConsoleMessage, placeOf } from "../engine/history/messages.js";
import type { Page } from "../engine/page.js";
import type { Protocol } from "../cdp/protocol.js";
import { describePlace, Scripts, type StackFrame } from "./scripts.js";

interface Problem {
  what: string;
  /** What follows it, unless a source has a better place. */
  more: string;
  frames: StackFrame[];
  isRequest?: boolean;
}

const LONGEST_PROBLEM = 200;
const MOST_PROBLEMS = 30;
/** The browser's console says the same of each failed request as the request does. */
const SAID_BY_REQUEST = /^(Failed to load resource|Access to .* blocked by CORS policy)/;

/** The browser has rejected a promise by itself, and gives the page's first line as the place. */
const UNPLACED = /^Uncaught \(in promise\) /;
/** What came before it may be mended by now, and its lines may have moved. */
const HOT_UPDATE = /^\[vite\] hot updated|^\[HMR\] Updated modules/;
const MOST_ANSWER_MS = 1000;

function framesOf(trace: Protocol.Runtime.StackTrace | undefined): StackFrame[] {
  return trace ? [...trace.callFrames, ...framesOf(trace.parent)] : [];
}

/** An error that is logged or thrown again was made somewhere else. */
function framesInText(stack: string | undefined): StackFrame[] {
  return (stack?.split("\n", 40) ?? []).flatMap((line) => {
    const [, url, row, column] = /^ {4}at (?:.{0,200}? \()?([a-z-]+:\/\/\S+):(\d+):(\d+)\)?$/.exec(line) ?? [];
    return url ? { url, lineNumber: Number(row) - 1, columnNumber: Number(column) - 1 } : [];
  });
}

function problemsIn(events: Awaited<ReturnType<typeof read>>["events"], requests: Exchange[]): Problem[] {
  const at = (place: string | undefined) => (place ? ` at ${place}` : "");
  const isComplaint = (message: ConsoleMessage) =>
    (["error", "assert"].includes(message.type()) || message.text().startsWith("Mixed Content")) &&
    !SAID_BY_REQUEST.test(message.text());
  const isHotUpdate = (event: (typeof events)[number]) =>
    messagesIn([event]).some((one) => HOT_UPDATE.test(one.text()));
  const updatedAt = events.findLastIndex(isHotUpdate);
  const age = (index: number) => (index < updatedAt ? "[before a hot update] " : "");
  const errors = events.flatMap((event, index) =>
    errorsIn([event]).map(({ name, message, location, stack }) => ({
      what: `${age(index)}uncaught ${UNPLACED.test(message) ? message.replace(UNPLACED, "") : `${name}: ${message}`}`,
      more: at(UNPLACED.test(message) ? undefined : location),
      frames: [
        ...framesInText(stack),
        ...framesOf(event.method === "Runtime.exceptionThrown" ? event.params.exceptionDetails.stackTrace : undefined),
      ],
    })),
  );
  const complaints = events.flatMap((event, index) => {
    const call = event.method === "Runtime.consoleAPICalled" ? event.params : undefined;
    return messagesIn([event])
      .filter(isComplaint)
      .map((message) => ({
        what: age(index) + labelled(message.text().replace(/\n {4}at .*/g, "")),
        more: at(placeOf(message.location())),
        frames: [
          ...framesInText(call?.args.find(({ subtype }) => subtype === "error")?.description),
          ...framesOf(call?.stackTrace),
        ],
      }));
  });
  const failures = requests.filter(isTrouble).map((exchange) => ({
    what: `${exchange.sent.request.method ?? "GET"} ${shownUrl(exchange.sent.request.url)}`,
    more: `: ${outcomeOf(exchange)}`,
    frames: /^(Fetch|XHR)$/.test(exchange.sent.type ?? "") ? framesOf(exchange.sent.initiator?.stack) : [],
    isRequest: true,
  }));
  return [...errors, ...complaints, ...failures];
}

export async function problems(page: Page, all: boolean, operation: Operation): Promise<string> {
  const { dropped, events } = await read(page, ["console", "errors", "network"], all, operation);
  const requests = requestsIn(events).filter(isPagesOwn);
  const origin = /^https?:\/\/[^/]+/.exec((!all && requests[0]?.sent.request.url) || "")?.[0];
  const short = (text = "") => {
    const line = (origin ? text.replaceAll(`${origin}/`, "/") : text).replace(/\s+/g, " ");
    return printable(line.length > LONGEST_PROBLEM ? `${line.slice(0, LONGEST_PROBLEM)}…` : line);
  };
  const kinds = new Map<string, Problem & { count: number }>();
  for (const problem of problemsIn(events, requests)) {
    const key = short(problem.what) + short(problem.more);
    kinds.set(key, { ...problem, count: (kinds.get(key)?.count ?? 0) + 1 });
  }
  const shown = [...kinds.values()].slice(0, MOST_PROBLEMS);
  // A page that is busy, or shows a dialog, still has its problems told.
  const brief = operation.atMost(MOST_ANSWER_MS);
  const overlay = page.dialog
    ? null
    : await page.frames.top.inWorld(brief, (world) => world.call(brief, "devServerError")).catch(() => null);
  const places =
    overlay !== null && shown.some(({ frames }) => frames.length > 0)
      ? await Scripts.during(page, page.session, operation, (scripts) =>
          Promise.all(shown.map(({ frames }) => scripts.ownPlaceIn(frames))),
        )
      : [];
  const lines = shown.map(({ what, more, count, isRequest }, at) => {
    const place = places[at];
    const source =
      place && (place.isMapped || place.text)
        ? `${isRequest ? `${short(more)}, called` : ""} at ${describePlace(place)}`
        : short(more);
    return (short(what) + source).replace(/$/m, count > 1 ? ` (×${count})` : "");
  });
  if (overlay) lines.unshift(`the dev server shows an error: ${printable(overlay)}`);
  if (kinds.size > MOST_PROBLEMS)
    lines.push(`[${kinds.size - MOST_PROBLEMS} more: see consoleMessages(), pageErrors() and requests()]`);
  if (lines.length === 0) lines.push(dropped > 0 ? "No problems among the newest entries." : "No problems.");
  return [...lines, ...(dropped > 0 ? [`[${dropped} older entries were dropped]`] : [])].join("\n");
}

/** A page cancels requests of its own all the time. */
function isTrouble(exchange: Exchange): boolean {
  return hasFailed(exchange) && ((exchange.response?.status ?? 0) >= 400 || failureOf(exchange) !== "net::ERR_ABORTED");
}

function outcomeOf(exchange: Exchange): string {
  const status = exchange.response?.status ?? 0;
  return status >= 400 ? `HTTP ${status}` : (failureOf(exchange) as string);
}

function labelled(text: string): string {
  if (/Content Security Policy/.test(text))
    return `CSP: ${text.replace(/\. (Either the|Note that|The action has been blocked)[^]*/, "")}`;
  return text.startsWith("Mixed Content")
    ? text.replace(/The page at '[^']*' was loaded over HTTPS, but /, "").replace(/\. This[^]*/, "")
    : `console.error: ${text}`;
}
