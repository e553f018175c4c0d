// Console messages and uncaught errors, from the browser's events.
import type { Protocol } from "../../cdp/protocol.js";
import { printable } from "../../core.js";
import { printingAs } from "../printing.js";
import { shownUrl } from "./exchanges.js";

export interface Location {
  url: string;
  /** From 0, as in Playwright. */
  lineNumber: number;
  columnNumber: number;
}

export interface ConsoleMessage {
  type(): string;
  text(): string;
  location(): Location;
  timestamp(): number;
}

export type PageError = Error & { location?: string };

export function placeOf({ url, lineNumber, columnNumber }: Location): string | undefined {
  return url ? `${shownUrl(url)}:${lineNumber + 1}:${columnNumber + 1}` : undefined;
}

function message(type: string, text: string, location: Location, timestamp: number): ConsoleMessage {
  const methods = { type: () => type, text: () => text, location: () => location, timestamp: () => timestamp };
  return printingAs(methods, () => ({ type, text: printable(text, true), location: placeOf(location) }));
}

export function consoleMessageOf({
  type,
  args,
  stackTrace,
  timestamp,
}: Protocol.Runtime.ConsoleAPICalledEvent): ConsoleMessage {
  const { url = "", lineNumber = 0, columnNumber = 0 } = stackTrace?.callFrames[0] ?? {};
  const rest = args.map(describe);
  const first =
    args[0]?.type === "string"
      ? (rest.shift() as string).replace(
          /%[sdifoOc]/g,
          (mark) => (mark === "%c" ? rest.shift() && "" : rest.shift()) ?? mark,
        )
      : undefined;
  return message(
    type,
    [...(first === undefined ? [] : [first]), ...rest].join(" "),
    { url, lineNumber, columnNumber },
    timestamp,
  );
}

/** What the browser itself has put in the console. */
export function logMessageOf({ entry }: Protocol.Log.EntryAddedEvent): ConsoleMessage {
  const { level, text, url = "", lineNumber = 0, timestamp } = entry;
  return message(level === "verbose" ? "debug" : level, text, { url, lineNumber, columnNumber: 0 }, timestamp);
}

function describe({
  type,
  subtype,
  value,
  unserializableValue,
  description,
  preview,
}: Protocol.Runtime.RemoteObject): string {
  if (type === "undefined") return type;
  if (value !== undefined) return String(value);
  if (!preview || (subtype && subtype !== "array")) return unserializableValue ?? description ?? type;
  const members = preview.properties.map(
    ({ name, type: kind, value: text = kind }) =>
      (subtype ? "" : `${name}: `) + (kind === "string" ? JSON.stringify(text) : text),
  );
  const list = [...members, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype ? `[${list}]` : `{${list}}`;
}

export function pageErrorOf({ exceptionDetails }: Protocol.Runtime.ExceptionThrownEvent): PageError {
  const { exception, text, stackTrace, url = "", lineNumber, columnNumber } = exceptionDetails;
  const stack = exception ? describe(exception) : text;
  const [head = ""] = stack.split(/\n {4}at /);
  const [, name = "Error", said = head] =
    (exception?.subtype === "error" && /^([\w$]+)(?:: |$)([^]*)/.exec(head)) || [];
  const location = placeOf(stackTrace?.callFrames[0] ?? { url, lineNumber, columnNumber });
  const error = Object.assign(new Error(said), { name, stack, location });
  return printingAs(error, () => ({ name, message: printable(said, true), location }));
}
