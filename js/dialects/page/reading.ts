// What a script can learn of a page as a whole.
import type { Dialog } from "../../cdp/errors.js";
import type { TimeoutOptions } from "../../cdp/operation.js";
import { badArgument } from "../../core.js";
import { evaluate, evaluateIn, isFunctionText, sourceFor } from "../../engine/evaluate.js";
import { look, type LookOptions } from "../../engine/look.js";
import type { Page } from "../../engine/page.js";
import { type PdfOptions, printToPdf } from "../../engine/pdf.js";
import { type Recording, type ScreencastOptions, startRecording } from "../../engine/screencast.js";
import { capture } from "../../engine/screenshot.js";
import { awaitBuilt, type SettleOptions, waitMsOf, warnIfEarly } from "../../engine/settling.js";
import { markdown } from "../../engine/markdown.js";
import { snapshot } from "../../engine/snapshot.js";
import { runAlone } from "../../engine/world.js";
import type { SnapshotOptions, SnapshotRef } from "../../host/types.js";
import { addressOfPage, info, type PageInfo, titleOfPage } from "../../injected/page.js";
import { type Binding, enter, enterOutlasting, enterSettled } from "../binding.js";
import { type ScreenshotOptions, withMaskChains } from "./locator.js";
import type { PageCode } from "./waits.js";
import { recordedCode } from "../../engine/recording.js";

export type Info = (PageInfo & { dialog?: undefined }) | (Partial<PageInfo> & { dialog: Dialog });

const TARGET_ID = /^[\dA-F]{32}$/;

export function readingCalls(binding: Binding) {
  const { style } = binding;

  /** A page under a dialog answers nothing, so then `blocked` does. */
  const readAlone = <T>(read: () => T, blocked: (page: Page, dialog: Dialog) => T | Promise<T>): Promise<T> =>
    enter(binding, "passive", {}, async (page, operation) => {
      if (page.dialog) return blocked(page, page.dialog);
      const outcome = await page.untilDialog(operation, async (bounded) => ({
        value: await warnIfEarly(page, await page.read(bounded, (within) => runAlone(page.frames.top, read, within))),
      }));
      return outcome ? outcome.value : blocked(page, page.dialog ?? { type: "alert", message: "" });
    });
  const fromBrowser = (member: "url" | "title") => (page: Page) =>
    enter(
      binding,
      "passive",
      {},
      async (_, operation) =>
        (await page.browser.session.send("Target.getTargetInfo", { targetId: page.targetId }, operation)).targetInfo[
          member
        ],
    );

  const take = (options: SnapshotOptions & SettleOptions, omitRefs: boolean) =>
    enterSettled(binding, "call", options, (page, operation) => {
      // Each of these asks about the whole page.
      const scope = options.scope ?? (options.find || options.maxTokens || options.changes ? "full_page" : style.scope);
      return snapshot(page, { ...options, scope }, { omitRefs, linkLocators: style.linkLocators }, operation);
    });

  return {
    url: () => readAlone(addressOfPage, fromBrowser("url")),
    title: () => readAlone(titleOfPage, fromBrowser("title")),
    info: () => readAlone<Info>(info, (_, dialog) => ({ dialog })),
    content: () =>
      enter(binding, "call", {}, (page, operation) =>
        page.read(operation, async (bounded) => (await page.frames.top.world(bounded)).call(bounded, "content")),
      ),
    /** Plain text with a target's id runs in that target, such as a frame. */
    evaluate: <R, Arg = undefined>(code: PageCode<R, Arg>, arg?: Arg, options: TimeoutOptions = {}) =>
      enter(binding, "call", options, (page, operation) => {
        if (typeof code !== "string" && typeof code !== "function")
          throw badArgument("the code", "a function or string", code);
        const isForTarget =
          typeof code === "string" && !isFunctionText(code, arg) && typeof arg === "string" && TARGET_ID.test(arg);
        if (!isForTarget) return recordedCode(page, () => evaluate(page, sourceFor(code, arg), operation));
        return page.browser.visit(arg, operation, (session) =>
          evaluateIn(session, sourceFor(code, undefined), operation),
        );
      }) as Promise<Awaited<R>>,
    async snapshotRaw(options: SnapshotOptions & SettleOptions = {}) {
      const taken = await take(options, false);
      return { ...taken, refs: taken.refs?.map(asSelectable) };
    },
    look: (options: LookOptions = {}) => enterOutlasting(binding, options, (page) => look(page, options)),
    async snapshot(options: SnapshotOptions & SettleOptions = {}): Promise<string> {
      const { content } = await take(options, true);
      return binding.heading && !options.changes && !options.compact && !options.maxTokens
        ? `${await binding.heading()}\n${content}`
        : content;
    },
    markdown: (options: SettleOptions & { maxTokens?: number } = {}) =>
      enterSettled(binding, "call", options, async (page, operation) => {
        if (waitMsOf(options) > 0) await awaitBuilt(page, operation);
        return markdown(page, options.maxTokens, operation);
      }),
    screenshot: (options: ScreenshotOptions & SettleOptions = {}) =>
      enterSettled(binding, "call", options, (page, operation) =>
        page.once(operation, () => capture(page, withMaskChains(options), operation)),
      ),
    pdf: (options: PdfOptions & TimeoutOptions = {}) =>
      enter(binding, "navigation", options, (page, operation) => printToPdf(page, options, operation)),
    screencast: screencastCalls(binding),
  };
}

function screencastCalls(binding: Binding) {
  // The script may have switched tabs by the time that it stops.
  let latest: Recording | undefined;
  return {
    start: (options: ScreencastOptions) =>
      enter(binding, "call", {}, async (page, operation) => {
        const { stop } = (latest = await page.once(operation, () => startRecording(page, options, operation)));
        return { dispose: stop, [Symbol.asyncDispose]: stop };
      }),
    stop: () => enter(binding, "passive", {}, (page) => (page.recording ?? latest)?.stop()),
  };
}

/** Scripts make a selector of `backendNodeId`. So where the node's id could not be its ref, the id moves to `nodeId`. */
function asSelectable(ref: SnapshotRef): SnapshotRef & { nodeId?: number } {
  const { refId, backendNodeId } = ref;
  return refId === undefined || refId === backendNodeId ? ref : { ...ref, backendNodeId: refId, nodeId: backendNodeId };
}
