// What each step does, by the methods of a page. Its arguments are never code.
import { Operation, sleep } from "../../cdp/operation.js";
import { isObject, quote } from "../../core.js";
import { searchUndrawn } from "../../engine/grids/sweeping.js";
import { act, passOn, type Subject } from "../../engine/locator/act.js";
import { narrowed, targetOf, wordsIn } from "../../engine/locator/targets.js";
import { recorded } from "../../engine/recording.js";
import { beginAction, endAction, settle } from "../../engine/settling.js";
import { awaitStart, awaitText } from "../../engine/texts.js";
import { checkUploads } from "../../engine/uploads.js";
import type { Element, World } from "../../engine/world.js";
import type { Way } from "../../injected/action/scrolling.js";
import { loadPart } from "../../on-first-use.js";
import { StepSyntaxError, WAYS } from "../../steps/parse.js";
import type { StepName } from "../../steps/table.js";
import { withScheme } from "../../typed-address.js";
import { awaitSettled, enter, enterSettled } from "../binding.js";
import { withSubject } from "./element-calls.js";
import { Entries } from "./entries.js";
import { GO_ON } from "./error-page.js";
import { fillStep, typeStep } from "./typing-steps.js";
import { locatorOn } from "./locator.js";
import { type Landing, reloadPage } from "./navigation.js";
import type { PageApi } from "./page.js";
import { checkedPath, get, lookAt, read } from "./reading-steps.js";
import { readRows } from "./rows-step.js";
import type { Outcome, StepContext } from "./step-context.js";
import { handOff, switchTab } from "./tab-steps.js";

type Run = (context: StepContext, ...operands: [string, ...string[]]) => Promise<unknown>;

const ALL_PAGES = "The step rows --with WORDS searches its other pages";
const EXPECT_MS = 1500;
const WAIT_MS = 30_000;
const CHOOSER_MS = 3000;
const WHEEL_PIXELS = 600;

/** As an address bar takes it. A path is of the site that the tab is on. */
async function addressOf(typed: string, page: PageApi): Promise<string> {
  if (!typed.startsWith("/")) return withScheme(typed);
  const base = await page.url();
  if (!base.startsWith("http")) throw new StepSyntaxError(`${typed} is a path, and the tab is on no site yet`);
  return new URL(typed, base).href;
}

/** Only `accept` as the next step leaves a page that warns of unsaved changes. */
async function leave(go: (options: { discardDraft: boolean }) => Promise<unknown>, { later }: StepContext) {
  const landing = await go({ discardDraft: later[0]?.name === "accept" }).catch((error: unknown) => {
    if (!isObject(error) || error.code !== "EGO_UNSAVED_CHANGES") throw error;
    throw new Error(
      "the page warns of unsaved changes, so the tab stays on it. Save them, or to discard them, " +
        "let the step accept follow this one, as in do 'open URL; accept'",
    );
  });
  if (landing === null) throw new Error("the tab has no page to go back to");
  const { navigation, acceptedBeforeUnload } = (isObject(landing) ? landing : {}) as Partial<Landing>;
  const next = later.find(({ name }) => name !== "look" && name !== "accept");
  if (navigation?.isDownload && next && next.name !== "open")
    throw new Error(`that address is a download, so the tab is still on the page before. ${GO_ON}`);
  return { hasAccepted: acceptedBeforeUnload };
}

/** A popup is opened by the address that a look has given for it. */
async function open(context: StepContext, typed: string): Promise<Outcome> {
  const { page, binding } = context;
  const { browser } = binding.driver;
  const url = await addressOf(typed, page);
  if (URL.canParse(url) && new URL(url).protocol === "javascript:")
    throw new StepSyntaxError("open takes an address, and no code");
  const tabs = binding.followsCurrentTab ? (await browser.listTabs()).filter((tab) => tab.url === url) : [];
  const [other] = tabs;
  if (other && !tabs.some((tab) => tab.active)) return browser.activate(other.targetId, browser.usualOperation());
  return leave((options) => page.goto(url, { ...options, acceptDownload: true }), context);
}

async function setAll({ page, binding, step }: StepContext, isChecked: boolean, targets: string[]): Promise<void> {
  const earlier = new Entries(binding);
  for (const [at, target] of targets.entries()) {
    if (at > 0) await awaitSettled(binding);
    await page.find(target).setChecked(isChecked);
    if (at < targets.length - 1) await earlier.add({ ...step, operands: [target] });
  }
  const losses = await earlier.losses();
  if (losses) throw new Error(`cannot ${step.name} all of them, since one undoes another: ${losses}`);
}

async function upload({ page, binding }: StepContext, target: string, ...files: string[]): Promise<void> {
  const chain = narrowed(targetOf(target), "file");
  const isInput = await withSubject({ binding, chain, lenient: true }, "action", {}, (subject) =>
    act(
      subject,
      "set the files of",
      async ({ world, serial }, operation) => ({ value: await world.call(operation, "holdsFileInput", serial) }),
      passOn,
    ),
  );
  if (isInput) return page.find(target).setInputFiles(files);
  checkUploads(files);
  const opening = page.waitForFileChooser({ timeout: CHOOSER_MS }).catch(() => undefined);
  await locatorOn(binding, { ...chain, steps: [...chain.steps, { kind: "visible", wanted: true }] }).click();
  const chooser = await opening;
  if (!chooser) throw new Error(`${chain.name} was clicked, but it asked for no file`);
  await chooser.setFiles(files);
}

async function scroll({ page, binding }: StepContext, ...operands: string[]): Promise<Outcome> {
  const way = WAYS.find((one) => one === operands.at(-1));
  const target = operands.length > Number(way !== undefined) ? operands[0] : undefined;
  const move = async (subject: Pick<Subject, "page" | "operation">, element?: Element) => {
    const { page: tab, operation } = subject;
    const inWorld = async (world: World) => {
      await beginAction(tab, world.frame, operation);
      try {
        const hasMoved = await world.call(operation, "scrollPart", element?.serial ?? null, (way ?? "down") as Way);
        await world.awaitFrames(2, operation);
        return hasMoved;
      } finally {
        endAction(tab);
      }
    };
    return element ? inWorld(element.world) : tab.frames.top.inWorld(operation, inWorld);
  };
  if (target !== undefined && !way) return page.find(target).scrollIntoViewIfNeeded();
  const hasMoved = await (target === undefined
    ? enter(binding, "action", {}, (tab, operation) => move({ page: tab, operation }))
    : withSubject({ binding, chain: targetOf(target), lenient: true }, "action", {}, (subject) =>
        act(
          subject,
          "scroll",
          () => passOn(null),
          async (_, element) => passOn(await move(subject, element)),
        ),
      ));
  if (hasMoved !== null) return hasMoved ? undefined : { text: "[it scrolls no further that way]" };
  // A list that scrolls by a script of its own hears only the wheel.
  const { w = 0, h = 0 } = await page.info();
  await (target === undefined ? page.mouse.move(w / 2, h / 2) : page.find(target).hover());
  const pixels = WHEEL_PIXELS * (/up|left|top/.test(way ?? "") ? -1 : 1) * (/top|bottom/.test(way ?? "") ? 1000 : 1);
  await page.mouse.wheel(/left|right/.test(way ?? "") ? pixels : 0, /left|right/.test(way ?? "") ? 0 : pixels);
}

function expectText({ binding, step }: StepContext, ms: number, text: string, gone?: string): Promise<Outcome> {
  return enterSettled(binding, "wait", {}, async (tab, operation) => {
    await awaitStart(tab, operation);
    const [chain, isWanted] = [targetOf(text), gone === undefined];
    const isDrawn = (await awaitText(tab, chain, isWanted, Operation.strict(ms))) === isWanted;
    const [part, second] = step.name === "expect" && !isDrawn && !tab.dialog ? (wordsIn(chain)?.parts ?? []) : [];
    const undrawn = part?.words && !second ? await searchUndrawn(tab, part.words, !isWanted) : undefined;
    const doubt = undrawn?.isThere ? "" : undrawn?.note;
    if (!doubt && (isDrawn || Boolean(undrawn?.isThere)) === isWanted)
      return undrawn?.hasUnsearchedPages ? { text: `[not on this page of the table. ${ALL_PAGES}]` } : undefined;
    const where = undrawn?.isThere ? "in a row that is not drawn" : "on the page";
    const detail = ms > EXPECT_MS ? ` after ${ms / 1000} s` : doubt ? `, but ${doubt}` : "";
    const failure =
      doubt && gone
        ? `${quote(text)} may still be there, since ${doubt}. Filter the list. "wait TEXT gone" asks only about what is drawn`
        : `${quote(text)} is ${gone ? "still" : "not"} ${where}${detail}`;
    return recorded(tab, { call: step.name, selector: quote(text) }, () => Promise.reject(new Error(failure)));
  });
}

async function wait(context: StepContext, text?: string, gone?: string): Promise<Outcome> {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(m?s)?$/.exec(gone ? "" : (text ?? "")) ?? [];
  const ms = Number(amount) * (unit === "ms" ? 1 : 1000);
  if (ms > 2 * WAIT_MS) throw new StepSyntaxError(`wait takes at most 60 seconds. For milliseconds, write ${amount}ms`);
  if (amount) return sleep(ms);
  if (text !== undefined) return expectText(context, WAIT_MS, text, gone);
  const cause = await enter(context.binding, "wait", {}, (tab) => settle(tab, WAIT_MS));
  if (cause) throw new Error(`the page is still loading: ${cause}`);
}

const diagnosis = () => loadPart("diagnosis");

async function screenshot(context: StepContext, target?: string): Promise<Outcome> {
  const { page, binding, step } = context;
  const { out, diff } = step.flags;
  // The new picture may take the place of the old.
  const earlier = diff && (await (await diagnosis()).earlierPicture(binding, diff));
  const path = await (target === undefined ? page : page.find(target)).screenshot({
    path: out && (await checkedPath(binding, out)),
  });
  return earlier ? (await diagnosis()).compare(context, earlier, path, target) : { text: path };
}

export const RUNS: Record<StepName, Run> = {
  open,
  click: ({ page }, target) => page.find(target).click(),
  dblclick: ({ page }, target) => page.find(target).dblclick(),
  rightclick: ({ page }, target) => page.find(target).click({ button: "right" }),
  ctrlclick: ({ page }, target) => page.find(target).click({ modifiers: ["ControlOrMeta"] }),
  shiftclick: ({ page }, target) => page.find(target).click({ modifiers: ["Shift"] }),
  hover: ({ page }, target) => page.find(target).hover(),
  fill: fillStep,
  type: typeStep,
  replace: ({ page }, target, old = "", text = "") => page.find(target).replaceText(old, text),
  highlight: ({ page }, target, text = "") => page.find(target).selectPassage(text),
  select: ({ page, isOfRoutine }, target, ...options) =>
    page.find(target).selectOption(options, { byWords: !isOfRoutine }),
  check: (context, ...targets) => setAll(context, true, targets),
  uncheck: (context, ...targets) => setAll(context, false, targets),
  press: ({ page }, first, key) => (key === undefined ? page.keyboard.press(first) : page.find(first).press(key)),
  upload,
  drag: ({ page }, source, destination = "") => page.find(source).dragTo(page.find(destination)),
  scroll,
  wait,
  expect: (context, text, gone) => expectText(context, EXPECT_MS, text, gone),
  get,
  rows: readRows,
  look: lookAt,
  read,
  screenshot,
  async problems({ page, binding }) {
    await awaitSettled(binding);
    return { text: await page.problems() };
  },
  requests: async (context, wanted) => (await diagnosis()).requests(context, wanted),
  inspect: async (context, ...operands) => (await diagnosis()).inspect(context, ...operands),
  audit: async (context, ...operands) => (await diagnosis()).audit(context, ...operands),
  emulate: async (context, ...operands) => (await diagnosis()).emulate(context, ...operands),
  back: (context) => leave(context.page.goBack, context),
  reload: (context) => leave((options) => reloadPage(context.binding, options), context),
  tab: ({ binding }, wanted) => switchTab(binding, wanted),
  accept: ({ page }, text) => page.acceptDialog(text),
  dismiss: ({ page }) => page.dismissDialog(),
  handoff: ({ binding }, reason) => handOff(binding, reason),
  resume: ({ binding }) => binding.driver.browser.spaces.takeOver(),
};
