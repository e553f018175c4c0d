// Reads what the hub has recorded of a tab, in this command or an earlier one.
import type { Operation } from "../../cdp/operation.js";
import { type Event, unlessRefused } from "../../cdp/session.js";
import { notify, printable } from "../../core.js";
import type { Topic } from "../../host/protocol.js";
import type { Page } from "../page.js";
import { CUT, type Exchange, type ExchangeEvent, exchangesIn, failureOf, hasFailed, shownUrl } from "./exchanges.js";
import {
  type ConsoleMessage,
  consoleMessageOf,
  logMessageOf,
  type PageError,
  pageErrorOf,
  placeOf,
} from "./messages.js";
import type { SocketEvent } from "./sockets.js";

type Recorded =
  ExchangeEvent | SocketEvent | Event<"Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded">;

const LONGEST_PROBLEM = 200;
const MOST_PROBLEMS = 30;
/** The browser's console says the same of each failed request as the request does. */
const SAID_BY_REQUEST = /^(Failed to load resource|Access to .* blocked by CORS policy)/;

async function read(page: Page, topics: Topic[], all: boolean, operation: Operation) {
  const { dropped, events } = await operation.race(
    page.browser.needHub("a tab's history").ask("history", { target: page.targetId, topics, all }),
  );
  return { dropped, events: events as Recorded[] };
}

async function readTelling(page: Page, topics: Topic[], all: boolean, operation: Operation): Promise<Recorded[]> {
  const { dropped, events } = await read(page, topics, all, operation);
  if (dropped > 0) notify(`this tab's history is full: its ${dropped} oldest entries were dropped`);
  return events;
}

function messagesIn(events: Recorded[]): ConsoleMessage[] {
  return events.flatMap(({ method, params }) =>
    method === "Runtime.consoleAPICalled"
      ? consoleMessageOf(params)
      : // A worker's messages have come by its own session too.
        method === "Log.entryAdded" && params.entry.source !== "worker"
        ? logMessageOf(params)
        : [],
  );
}

function errorsIn(events: Recorded[]): PageError[] {
  return events.flatMap(({ method, params }) => (method === "Runtime.exceptionThrown" ? pageErrorOf(params) : []));
}

function requestsIn(events: Recorded[]): Exchange[] {
  return exchangesIn(
    events.filter((event): event is ExchangeEvent | SocketEvent => event.method.startsWith("Network.")),
  );
}

export async function consoleMessages(page: Page, all: boolean, operation: Operation): Promise<ConsoleMessage[]> {
  return messagesIn(await readTelling(page, ["console", "errors"], all, operation)).filter(
    (message) => !isAboutFavicon(message.location().url),
  );
}

export async function pageErrors(page: Page, all: boolean, operation: Operation): Promise<PageError[]> {
  return errorsIn(await readTelling(page, ["errors"], all, operation));
}

export async function exchanges(page: Page, all: boolean, operation: Operation): Promise<Exchange[]> {
  return requestsIn(await readTelling(page, ["network", "frames"], all, operation)).filter(isPagesOwn);
}

/** The browser asks for this by itself, and most sites have none. */
function isAboutFavicon(url = ""): boolean {
  return url.endsWith("/favicon.ico");
}

function isPagesOwn({ sent }: Exchange): boolean {
  // The viewer of a PDF loads its own files.
  const isBrowsers = /^chrome(-extension)?:/.test(sent.request.url ?? "");
  return !isBrowsers && !(sent.type === "Other" && isAboutFavicon(sent.request.url));
}

export async function problems(page: Page, all: boolean, operation: Operation): Promise<string> {
  const { dropped, events } = await read(page, ["console", "errors", "network"], all, operation);
  const requests = requestsIn(events).filter(isPagesOwn);
  const at = (place: string | undefined) => (place ? ` at ${place}` : "");
  const isProblem = (message: ConsoleMessage) =>
    ["error", "assert"].includes(message.type()) || message.text().startsWith("Mixed Content");
  const complaints = messagesIn(events).filter(
    (message) => isProblem(message) && !SAID_BY_REQUEST.test(message.text()),
  );
  const found = [
    ...errorsIn(events).map((error) => [`uncaught ${error.name}: ${error.message}`, at(error.location)]),
    ...complaints.map((message) => [labelled(message.text()), at(placeOf(message.location()))]),
    ...requests
      .filter(isTrouble)
      .map((exchange) => [
        `${exchange.sent.request.method ?? "GET"} ${shownUrl(exchange.sent.request.url)}`,
        `: ${outcomeOf(exchange)}`,
      ]),
  ];
  const origin = /^https?:\/\/[^/]+/.exec((!all && requests[0]?.sent.request.url) || "")?.[0];
  const short = (text = "") => {
    const line = (origin ? text.replaceAll(`${origin}/`, "/") : text).replace(/\s+/g, " ");
    return printable(line.length > LONGEST_PROBLEM ? `${line.slice(0, LONGEST_PROBLEM)}…` : line);
  };
  const counts = new Map<string, number>();
  for (const line of found.map(([what, more]) => short(what) + short(more)))
    counts.set(line, (counts.get(line) ?? 0) + 1);
  const lines = [...counts].slice(0, MOST_PROBLEMS).map(([line, count]) => (count > 1 ? `${line} (×${count})` : line));
  if (counts.size > MOST_PROBLEMS)
    lines.push(`[${counts.size - MOST_PROBLEMS} more: see consoleMessages(), pageErrors() and requests()]`);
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

/** Gives a request its whole body, which the history cuts and the browser's event may lack. */
export async function completePostData(page: Page, { sent }: Exchange, operation: Operation): Promise<void> {
  const { request, requestId } = sent;
  if (!request.hasPostData || (request.postData !== undefined && !CUT.test(request.postData))) return;
  const whole = await page.session.send("Network.getRequestPostData", { requestId }, operation).catch(unlessRefused);
  if (whole)
    Object.assign(request, {
      postData: whole.base64Encoded ? Buffer.from(whole.postData, "base64").toString() : whole.postData,
      postDataEntries: undefined,
    });
}
