// The flat helpers, such as `click` and `js`. They act on the current tab, and count in seconds.
import { sleep } from "../../cdp/operation.js";
import {
  badArgument,
  bufferOutput,
  expectDelay,
  expectOptions,
  expectString,
  formatLine,
  isObject,
} from "../../core.js";
import type { Driver } from "../../engine/driver.js";
import { chordOf, keyFor } from "../../engine/input/keyboard.js";
import { MODIFIER_BITS } from "../../engine/input/layout.js";
import type { ScreenshotOptions } from "../../engine/screenshot.js";
import type { NameOrId } from "../../engine/spaces.js";
import type { Point } from "../../injected/types.js";
import { enter } from "../../dialects/binding.js";
import type { Globals } from "../../dialects/globals.js";
import type { ClickOptions } from "../../dialects/page/element-calls.js";
import { type MouseOptions, type MouseTarget, offset, parseTarget, sendInput } from "../../dialects/page/input.js";
import { type BrowserApi, type OpenOptions } from "../../dialects/tabs.js";
import { handleOf } from "../../dialects/task-space/task-space.js";

export interface Seconds {
  timeout?: number;
  settle?: number;
}

export interface ScrollState extends Point {
  viewportHeight: number;
  scrollHeight: number;
  atBottom: boolean;
}

type PressOptions = ClickOptions & { clicks?: number };
type Scroll = { dx?: number; dy?: number; left?: number; top?: number; behavior?: ScrollBehavior };

function inMilliseconds<Options extends Seconds>(options: Options): Options {
  expectOptions("options", options);
  const convert = (name: keyof Seconds) =>
    options[name] === undefined ? undefined : expectDelay(name, options[name]) * 1000;
  return { ...options, timeout: convert("timeout"), settle: convert("settle") };
}

/** The list also answers as the host's own result does, which earlier scripts read. */
function listedAs<T, Name extends string>(name: Name, list: T[]): T[] & Record<Name, T[]> {
  return Object.defineProperty(list, name, { value: [...list] }) as T[] & Record<Name, T[]>;
}

export function makeFlatHelpers(driver: Driver, globals: Globals, browser: BrowserApi) {
  const { cdp, currentTab, fetchHelper, page, taskSpaces } = globals;
  const spaces = () => driver.browser.spaces;

  async function point(
    verb: "click" | "dblclick" | "hover",
    given: MouseTarget,
    { clicks, ...more }: PressOptions = {},
  ): Promise<void> {
    const target = parseTarget(given);
    const options = { clickCount: clicks, lastClickOnly: true, ...inMilliseconds(more) };
    if ("selector" in target)
      await page.locator(target.selector)[verb]({ ...options, position: target.position ?? options.position });
    else await page.mouse[verb === "hover" ? "move" : verb](target, options);
  }

  async function scroll(...args: [x?: number, y?: number, by?: Scroll] | [Partial<Point> & Scroll]): Promise<void> {
    const [first, second, third] = args;
    const {
      x,
      y,
      dx = 0,
      dy = 300,
    } = isObject(first) ? first : { x: first as number | undefined, y: second, ...third };
    const { w = 0, h = 0 } = x === undefined || y === undefined ? await page.info() : {};
    await page.mouse.wheel(dx, dy, { x: x ?? w / 2, y: y ?? h / 2 });
  }

  function scrollBy(amount: number | Scroll = 900, options: Scroll = {}): Promise<Point> {
    const {
      dx,
      dy,
      left,
      top,
      behavior = "instant",
    } = typeof amount === "number" ? { ...options, dy: amount } : amount;
    return enter(currentTab, "call", {}, (tab, operation) => {
      const by = {
        left: offset("dx", dx ?? left ?? 0),
        top: offset("dy", dy ?? top ?? (dx || left ? 0 : 900)),
        behavior,
      };
      return tab.once(operation, async () =>
        (await tab.frames.top.world(operation)).call(operation, "scrollPageBy", by),
      );
    });
  }

  async function scrollState(): Promise<ScrollState> {
    const { sx: x = 0, sy: y = 0, h: viewportHeight = 0, ph: scrollHeight = 0 } = await page.info();
    return { x, y, viewportHeight, scrollHeight, atBottom: y + viewportHeight >= scrollHeight - 2 };
  }

  /** The condition is a function in the script, or text for the page. */
  async function scrollToBottomUntil(
    condition?: string | ((state: ScrollState) => unknown) | null,
    options: { step?: number; wait?: number; maxSteps?: number; stallLimit?: number } = {},
  ) {
    const { step = 900, wait = 0.5, maxSteps = 30, stallLimit = 2 } = options;
    if (condition != null && typeof condition !== "string" && typeof condition !== "function")
      throw badArgument("condition", "a function or string", condition);
    let state = await scrollState();
    for (let steps = 0, stalls = 0; ; steps++) {
      const end = (reason: "condition" | "bottom" | "maxSteps" | "stalled") => ({
        done: reason === "condition",
        reason,
        steps,
        state,
      });
      if (typeof condition === "string" ? await page.evaluate(condition) : await condition?.(state))
        return end("condition");
      if (state.atBottom) return end("bottom");
      if (stalls >= stallLimit) return end("stalled");
      if (steps >= maxSteps) return end("maxSteps");
      await scrollBy(step);
      await sleep(expectDelay("wait", wait) * 1000);
      const before = state;
      state = await scrollState();
      stalls = state.y === before.y && state.scrollHeight === before.scrollHeight ? stalls + 1 : 0;
    }
  }

  /** `modifiers` adds Alt as 1, Control as 2, Meta as 4 and Shift as 8. */
  async function pressKey(key: string, modifiers = 0): Promise<void> {
    const held = Object.entries(MODIFIER_BITS).flatMap(([name, bit]) => (modifiers & bit ? [keyFor(name)] : []));
    await sendInput(currentTab, "press", { call: "keyboard.press", value: key }, {}, ({ keyboard }, operation) =>
      keyboard.press([...held, ...chordOf(key)], 0, operation),
    );
  }

  async function dispatchKey(selector: string, name = "Enter", event = "keypress"): Promise<void> {
    const { key, code, keyCode } = keyFor(name);
    await page.locator(selector).focus();
    await page.locator(selector).dispatchEvent(event, { key, code, keyCode, which: keyCode });
  }

  return {
    cliLog: (...values: unknown[]) => bufferOutput(formatLine(values)),

    listTaskSpaces: async () => listedAs("taskSpaces", await spaces().list()),
    newTaskSpace: async (name: string) => handleOf(driver, await spaces().create(name)),
    useOrCreateTaskSpace: async (wanted: NameOrId) => handleOf(driver, await spaces().useOrCreate(wanted)),
    switchTaskSpace: async (wanted: NameOrId) => handleOf(driver, await spaces().switchTo(wanted)),
    handOffTaskSpace: taskSpaces.handOff,
    /** Without arguments, it leaves the selected space to the user. */
    completeTaskSpace: async (...args: [] | Parameters<typeof taskSpaces.complete>) =>
      args.length === 0 ? spaces().complete(undefined, true) : taskSpaces.complete(...args),
    waitForAgentControl: taskSpaces.waitForAgentControl,

    listTabs: async (options?: { includeChrome?: boolean }) => listedAs("tabs", await browser.listTabs(options)),
    currentTab: browser.currentTab,
    switchTab: browser.switchTab,
    closeTab: browser.closeTab,
    ensureRealTab: browser.ensureRealTab,
    iframeTarget: browser.iframeTarget,
    openOrReuseTab: async (url: string, options: OpenOptions = {}) =>
      browser.openOrReuseTab(url, inMilliseconds(options)),
    gotoUrl: async (url: string) => cdp("Page.navigate", { url: expectString("url", url) }),
    gotoAndWait: async (url: string, options: Seconds & { wait?: boolean } = {}) =>
      page.goto(url, { ...inMilliseconds(options), waitUntil: options.wait === false ? "commit" : "load" }),
    pageInfo: page.info,

    snapshot: page.snapshotRaw,
    snapshotRaw: page.snapshotRaw,
    snapshotText: page.snapshot,
    captureScreenshot: (path?: string, { full, ...options }: ScreenshotOptions & { full?: boolean } = {}) =>
      page.screenshot({ fullPage: full, ...options, path }),
    elementCenter: page.elementCenter,
    drainEvents: page.drainEvents,

    click: (target: MouseTarget, options?: PressOptions) => point("click", target, options),
    doubleClick: (target: MouseTarget, options?: PressOptions) => point("dblclick", target, options),
    hover: (target: MouseTarget, options?: PressOptions) => point("hover", target, options),
    dragMouse: async (path: MouseTarget[], { delayMs, ...options }: MouseOptions & { delayMs?: number } = {}) =>
      page.mouse.drag(path, { delay: delayMs, ...inMilliseconds(options) }),
    scroll,
    scrollBy,
    scrollToBottomUntil,
    typeText: page.keyboard.insertText,
    fillInput: async (selector: string, text: string, options: Seconds & { clearFirst?: boolean } = {}) =>
      page.locator(selector).fill(text, { verify: false, ...inMilliseconds(options) }),
    pressKey,
    dispatchKey,
    uploadFile: async (selector: string, paths: string | string[]) => page.locator(selector).setInputFiles(paths),

    wait: async (seconds = 1) => sleep(expectDelay("seconds", expectDelay("seconds", seconds) * 1000)),
    waitForLoad: async (options: Seconds = {}) =>
      page.waitForLoadState("load", inMilliseconds({ timeout: 15, ...options })),
    waitForElement: async (selector: string, options: Seconds & { visible?: boolean } = {}) =>
      page.waitForSelector(selector, {
        ...inMilliseconds(options),
        state: options.visible ? "visible" : "attached",
        strict: true,
      }),
    waitForNetworkIdle: async (options: Seconds & { idleMs?: number } = {}) =>
      page.waitForLoadState("networkidle", inMilliseconds(options)),

    serverFetch: fetchHelper.server,
    browserFetch: fetchHelper.browser,
    js: page.evaluate,
  };
}
