// Reads what the hub has recorded of a tab, in this command or an earlier one.
import type { Operation } from "../../cdp/operation.js";
import { type Event, unlessRefused } from "../../cdp/session.js";
import { notify } from "../../core.js";
import type { Topic } from "../../host/protocol.js";
import type { Page } from "../page.js";
import { CUT, type Exchange, type ExchangeEvent, exchangesIn } from "./exchanges.js";
import { type ConsoleMessage, consoleMessageOf, logMessageOf, type PageError, pageErrorOf } from "./messages.js";
import type { SocketEvent } from "./sockets.js";

type Recorded =
  ExchangeEvent | SocketEvent | Event<"Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded">;

export async function read(page: Page, topics: Topic[], all: boolean, operation: Operation) {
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

export function messagesIn(events: Recorded[]): ConsoleMessage[] {
  return events.flatMap(({ method, params }) =>
    method === "Runtime.consoleAPICalled"
      ? consoleMessageOf(params)
      : // A worker's messages have come by its own session too.
        method === "Log.entryAdded" && params.entry.source !== "worker"
        ? logMessageOf(params)
        : [],
  );
}

export function errorsIn(events: Recorded[]): PageError[] {
  return events.flatMap(({ method, params }) => (method === "Runtime.exceptionThrown" ? pageErrorOf(params) : []));
}

export function requestsIn(events: Recorded[]): Exchange[] {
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

export function isPagesOwn({ sent }: Exchange): boolean {
  // The viewer of a PDF loads its own files.
  const isBrowsers = /^chrome(-extension)?:/.test(sent.request.url ?? "");
  return !isBrowsers && !(sent.type === "Other" && isAboutFavicon(sent.request.url));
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
