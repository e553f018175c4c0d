// Single steps from the command line, such as `ego-native click @3`. Their arguments are never code.
import { UsageError } from "./options.js";
import type { Verb } from "../dialects/methods.js";
import type { LookOptions } from "../engine/look.js";
import type { Landing } from "../dialects/page/navigation.js";
import { isObject, notify } from "../core.js";
import { settle, waitMsOf } from "../engine/settling.js";
import { globalDriver, type Helpers } from "../sdk/context.js";

export interface Step {
  verb: Verb;
  operands: string[];
  /** The name of the secret that `fill` types. */
  secret?: string;
}

const READ_TOKENS = 4000;
/** After `read`, the look has only to tell the news. */
const TOKENS_AFTER_READ = 200;
const GO_ON = "To work on it all the same, give the next steps in a new command";
const LOCAL_HOST = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;

/** As an address bar takes it. A path is of the site that the tab is on. */
async function addressOf(typed: string, { page }: Helpers): Promise<string> {
  if (LOCAL_HOST.test(typed)) return `http://${typed}`;
  if (!typed.startsWith("/")) return /^[a-z][\w+-]*:(?!\d+(\/|$))/i.test(typed) ? typed : `https://${typed}`;
  const base = await page.url();
  if (!base.startsWith("http")) throw new UsageError(`${typed} is a path, and the tab is on no site yet`);
  return new URL(typed, base).href;
}

/** What a step's surroundings say about it. */
interface Context {
  look: LookOptions;
  /** Those that follow it. */
  later: Step[];
}

/** The text of a step that reads. `hasAccepted` if it has answered the prompt that the next step was to answer. */
type Outcome = { text?: string; hasAccepted?: boolean } | void;

/** Only `accept` as the next step leaves a page that warns of unsaved changes. */
async function leave(go: (options: { discardDraft: boolean }) => Promise<Landing | null>, { later }: Context) {
  const discardDraft = later[0]?.verb.method === "acceptDialog";
  const landing = await go({ discardDraft }).catch((error: unknown) => {
    if (!isObject(error) || error.code !== "EGO_UNSAVED_CHANGES") throw error;
    throw new Error(
      "the page warns of unsaved changes, so the tab stays on it. Save them, or to discard them, " +
        `let the step accept follow this one, as in --steps '[["open","URL"],["accept"]]'`,
    );
  });
  if (!landing) throw new Error("the tab has no page to go back to");
  const next = later.find(({ verb }) => verb.method !== "look" && verb.method !== "acceptDialog");
  if (landing.navigation.isDownload && next && next.verb.method !== "goto")
    throw new Error(`that address is a download, so the tab is still on the page before. ${GO_ON}`);
  return { hasAccepted: landing.acceptedBeforeUnload };
}

/** A popup is opened by the address that a look has given for it. */
async function open(typed: string, context: Context, helpers: Helpers): Promise<Outcome> {
  const { page, browser } = helpers;
  const url = await addressOf(typed, helpers);
  if (URL.canParse(url) && new URL(url).protocol === "javascript:")
    throw new UsageError("open takes an address, and no code");
  const tabs = (await browser.listTabs()).filter((tab) => tab.url === url);
  const [other] = tabs;
  if (other && !tabs.some((tab) => tab.active)) return void (await browser.switchTab(other));
  return leave((options) => page.goto(url, { ...options, acceptDownload: true }), context);
}

async function take({ verb, operands, secret }: Step, context: Context, helpers: Helpers): Promise<Outcome> {
  const { page } = helpers;
  const { look } = context;
  const [first, ...rest] = operands;
  if (verb.method === "look") {
    const isPart = first !== undefined && /^@\d+$/.test(first);
    return {
      text: await (isPart ? page.locator(first).look({ ...look, all: true }) : page.look({ ...look, find: first })),
    };
  }
  if (verb.method === "markdown") {
    const text = await page.markdown({ maxTokens: look.maxTokens ?? READ_TOKENS });
    const news = await page.look({ maxTokens: TOKENS_AFTER_READ });
    return { text: news === "[no changes]" ? text : `${text}\n\n${news}` };
  }
  if (verb.method === "goto") return open(first as string, context, helpers);
  if (verb.method === "goBack") return leave(page.goBack, context);
  if (secret !== undefined) await page.fill(first as string, helpers.secret(secret));
  else if (verb.method === "press" && rest.length === 0) await page.keyboard.press(first as string);
  else await Reflect.apply(page[verb.method], page, verb.operands.endsWith("…") ? [first, rest] : operands);
}

/** A popup that closes meanwhile leaves the next step to its opener. */
async function settleCurrentTab(): Promise<void> {
  const page = await globalDriver.browser.currentPage(globalDriver.browser.usualOperation());
  await settle(page, waitMsOf({})).catch(async (error: unknown) => {
    if (!(await page.hasClosed())) throw error;
    await settleCurrentTab();
  });
}

/** Whichever step has led there: a link or a form does as well as `open`. */
async function expectNoErrorPage(): Promise<void> {
  const { browser } = globalDriver;
  const { targetId } = await browser.currentPage(browser.usualOperation());
  const failed = await browser.hub?.ask("takeFailedLoad", { target: targetId });
  if (!failed) return;
  const cause = failed.status ? `HTTP ${failed.status}` : (failed.error ?? "it did not load");
  throw new Error(`the step led to an error page (${cause}). ${GO_ON}`);
}

/** Each waits for what the one before has started, and one look tells of all, also of a failure. */
export async function runSteps(
  steps: Step[],
  look: LookOptions,
  helpers: Helpers,
  print: (text: string) => unknown,
): Promise<void> {
  for (let at = 0; at < steps.length; at++) {
    let hasLooked = false;
    try {
      const { text, hasAccepted } =
        (await take(steps[at] as Step, { look, later: steps.slice(at + 1) }, helpers)) ?? {};
      if (hasAccepted) at++;
      if (text !== undefined) {
        print(text);
        continue;
      }
      if (at < steps.length - 1) await settleCurrentTab();
      else {
        print(await helpers.page.look(look));
        hasLooked = true;
      }
      await expectNoErrorPage();
    } catch (error) {
      if (steps.length > 1)
        notify(`step ${at + 1} of ${steps.length} failed. Those before it were done, and no later one was`);
      if (!hasLooked) await helpers.page.look({ maxTokens: look.maxTokens }).then(print, () => {});
      throw error;
    }
  }
}
