// The steps for one who is making the page. No other command loads them.
import { Operation } from "../cdp/operation.js";
import { unlessRefused } from "../cdp/session.js";
import { messageOf, printable, quote } from "../core.js";
import { awaitSettled, type Binding, enter, enterSettled } from "../dialects/binding.js";
import { withSubject } from "../dialects/page/element-calls.js";
import { checkedPath } from "../dialects/page/reading-steps.js";
import type { Outcome, StepContext } from "../dialects/page/step-context.js";
import type { Emulation } from "../engine/emulation.js";
import { shownUrl } from "../engine/history/exchanges.js";
import type { Request } from "../engine/history/requests.js";
import { act, passOn } from "../engine/locator/act.js";
import type { SelectorChain } from "../engine/locator/selector.js";
import { targetOf, wordsIn } from "../engine/locator/targets.js";
import type { Page } from "../engine/page.js";
import { withoutTyped } from "../engine/secrets.js";
import { writeWhole } from "../files.js";
import { StepSyntaxError } from "../steps/parse.js";
import { auditAccess, auditLayout, auditSpeed, loadAgain } from "./audits.js";
import { beginProfile } from "./hot-spots.js";
import { diagnose, linesOf } from "./in-page.js";
import { inspect as inspectElement } from "./inspect.js";

const fs = process.getBuiltinModule("node:fs");

const AUDIT_MS = 45_000;
const MOST_WIDTHS = 8;
const MOST_REQUESTS = 30;
const LONGEST_BODY = 2000;
const LARGEST_PICTURE_MB = 30;
const EMULATIONS: Record<string, Emulation> = {
  dark: { colorScheme: "dark" },
  light: { colorScheme: "light" },
  slow: { slowNetwork: true },
  offline: { offline: true },
  online: { offline: false, slowNetwork: false },
  print: { media: "print" },
  phone: { device: "iPhone 15" },
};

function reading(binding: Binding, read: (page: Page, operation: Operation) => Promise<string>): Promise<Outcome> {
  return enterSettled(binding, "call", {}, async (page) => {
    const operation = new Operation(AUDIT_MS);
    return { text: await withoutTyped(page, await page.read(operation, (bounded) => read(page, bounded)), operation) };
  });
}

export async function inspect(
  { binding, page }: StepContext,
  target: string,
  ...properties: string[]
): Promise<Outcome> {
  const read = (chain: SelectorChain) =>
    withSubject({ binding, chain, lenient: true }, "action", {}, async (subject) => {
      const element = await act(
        subject,
        "inspect",
        () => passOn(null),
        (_, found) => passOn(found),
      );
      const operation = new Operation(AUDIT_MS);
      return {
        text: await withoutTyped(
          subject.page,
          await inspectElement(subject.page, element, properties, operation),
          operation,
        ),
      };
    });
  await awaitSettled(binding);
  const chain = targetOf(target);
  const [only, second] = wordsIn(chain)?.parts ?? [];
  // Words name only what shows, and why a thing does not is the commonest question.
  const hidden = only?.words && !second ? `text=${JSON.stringify(only.words)}` : undefined;
  const counts = (selector: string) => page.find(selector).count();
  return read(hidden && (await counts(target)) === 0 && (await counts(hidden)) > 0 ? targetOf(hidden) : chain);
}

export async function audit(
  { binding, page, step: { flags } }: StepContext,
  kind: string,
  ...rest: string[]
): Promise<Outcome> {
  const widths = rest.flatMap((word) => word.split(",")).map((word) => Number(word.replace(/px$/, "")));
  const [throttles, trace] = [flags.throttle !== undefined, flags.trace && (await checkedPath(binding, flags.trace))];
  if (!/^(layout|a11y|speed)$/.test(kind)) throw new StepSyntaxError("audit takes layout, a11y or speed");
  if (kind !== "speed" && (throttles || trace)) throw new StepSyntaxError("--throttle and --trace go with audit speed");
  if (
    widths.length > (kind === "layout" ? MOST_WIDTHS : 0) ||
    !widths.every((width) => Number.isInteger(width) && width >= 100 && width <= 8000)
  )
    throw new StepSyntaxError(
      `only audit layout takes widths: up to ${MOST_WIDTHS}, from 100 to 8000, as in audit layout 375 768`,
    );
  if (kind === "layout") return reading(binding, (tab, operation) => auditLayout(tab, widths, operation));
  if (kind === "a11y") return reading(binding, auditAccess);
  if (throttles || trace)
    await enterSettled(binding, "wait", {}, async (tab) => tab).then((tab) =>
      loadAgain(tab, () => page.reload({ timeout: AUDIT_MS }), throttles, trace),
    );
  return reading(
    binding,
    async (tab, operation) => (await auditSpeed(tab, operation)) + (trace ? `\ntrace ${printable(trace)}` : ""),
  );
}

/** For an action that `audit speed` follows. A page that cannot be profiled is audited all the same. */
export function profile(binding: Binding): Promise<void> {
  return enter(binding, "call", {}, (page, operation) => beginProfile(page, operation).catch(unlessRefused));
}

/** `path` is the picture that has just been taken. */
export async function compare(
  { binding, page }: StepContext,
  earlier: string,
  path: string,
  target?: string,
): Promise<Outcome> {
  const corner = (target === undefined ? undefined : await page.find(target).boundingBox()) ?? { x: 0, y: 0 };
  return reading(binding, async (tab, operation) => {
    const world = await tab.frames.top.world(operation);
    const { findings, picture } = await diagnose(
      world,
      operation,
      "comparePictures",
      earlier,
      fs.readFileSync(path, "base64"),
      corner,
    );
    if (findings.length === 0) return "Nothing has changed.";
    const marked = writeWhole(`${path.replace(/\.\w+$/, "")}.diff.png`, Buffer.from(picture, "base64"));
    return [...(await linesOf(tab, world, findings, operation)).map((line) => `changed: ${line}`), marked].join("\n");
  });
}

export async function earlierPicture(binding: Binding, given: string): Promise<string> {
  const path = await checkedPath(binding, given);
  try {
    if (fs.statSync(path).size > LARGEST_PICTURE_MB << 20)
      throw new Error(`it is larger than ${LARGEST_PICTURE_MB} MB`);
    const bytes = fs.readFileSync(path);
    if (bytes.toString("latin1", 1, 4) !== "PNG") throw new Error("it is no PNG");
    return bytes.toString("base64");
  } catch (error) {
    throw new Error(`cannot compare with ${printable(path)}: ${messageOf(error)}`, { cause: error });
  }
}

export async function emulate({ page }: StepContext, ...words: string[]): Promise<void> {
  if (words.join() === "off") return page.emulate(null);
  const sizeIn = (word: string) => /^(\d{3,4})[x×](\d{3,4})$/.exec(word);
  const isKnown = (word: string) => Object.hasOwn(EMULATIONS, word);
  const device = words.filter((word) => !isKnown(word) && !sizeIn(word)).join(" ");
  await page.emulate(Object.assign(device ? { device } : {}, ...words.filter(isKnown).map((word) => EMULATIONS[word])));
  const size = words.map(sizeIn).find(Boolean);
  if (size) await page.setViewportSize({ width: Number(size[1]), height: Number(size[2]) });
}

function bodyLine(what: string, body: string | null): string[] {
  const more = body && body.length > LONGEST_BODY ? ` [${body.length - LONGEST_BODY} more characters]` : "";
  return body ? [`${what} ${quote(body.slice(0, LONGEST_BODY).toWellFormed())}${more}`] : [];
}

/** Without `wanted`, those of documents and of scripts' own, and all that failed. */
export async function requests({ binding, page }: StepContext, wanted?: string): Promise<Outcome> {
  await awaitSettled(binding);
  const all = await page.requests();
  const origin = new URL(await page.url()).origin;
  const statusOf = (request: Request) =>
    request.existingResponse()?.status() ?? request.failure()?.errorText ?? "pending";
  const lineOf = (request: Request) =>
    printable(
      `${all.indexOf(request) + 1} ${request.method()} ${shownUrl(request.url()).replace(`${origin}/`, "/").slice(0, 200)} ${statusOf(request)}`,
    );
  const isWanted = (request: Request, at: number) =>
    wanted === undefined
      ? /^(document|fetch|xhr|websocket|eventsource)$/.test(request.resourceType()) ||
        !(Number(statusOf(request)) < 400)
      : /^\d+$/.test(wanted)
        ? at + 1 === Number(wanted)
        : `${request.method()} ${request.url().replace(origin, "")}`.includes(wanted);
  const found = all.filter(isWanted);
  const [only, second] = found;
  if (wanted !== undefined && !only) throw new Error(`no request of this page fits ${quote(wanted)}`);
  const lines = found.slice(-MOST_REQUESTS).map(lineOf);
  if (wanted !== undefined && only && !second) {
    const response = only.existingResponse();
    const type = response?.headers()["content-type"] ?? "";
    const answer = /^(image|font|audio|video)\//.test(type)
      ? null
      : await response?.text().catch((error: unknown) => `[${messageOf(error)}]`);
    lines.push(...bodyLine("sent", only.postData()), ...bodyLine(printable(`got ${type}`).trim(), answer ?? null));
  } else if (all.length > lines.length)
    lines.push(`[${all.length - lines.length} others. Give words of an address, or a number for its bodies]`);
  return reading(binding, async () => lines.join("\n") || "No requests.");
}
