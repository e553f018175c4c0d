// Single steps from the command line, such as `ego-native click @3`. Their arguments are never code.
import { UsageError } from "./options.js";
import type { Verb } from "../dialects/methods.js";
import type { LookOptions } from "../engine/look.js";
import { notify } from "../core.js";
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
const LOCAL_HOST = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;

/** As an address bar takes it. A path is of the site that the tab is on. */
async function addressOf(typed: string, { page }: Helpers): Promise<string> {
  if (LOCAL_HOST.test(typed)) return `http://${typed}`;
  if (!typed.startsWith("/")) return /^[a-z][\w+-]*:(?!\d+(\/|$))/i.test(typed) ? typed : `https://${typed}`;
  const base = await page.url();
  if (!base.startsWith("http")) throw new UsageError(`${typed} is a path, and the tab is on no site yet`);
  return new URL(typed, base).href;
}

/** A popup is opened by the address that a look has given for it. */
async function open(typed: string, helpers: Helpers): Promise<void> {
  const { page, browser } = helpers;
  const url = await addressOf(typed, helpers);
  if (URL.canParse(url) && new URL(url).protocol === "javascript:")
    throw new UsageError("open takes an address, and no code");
  const tabs = (await browser.listTabs()).filter((tab) => tab.url === url);
  const [other] = tabs;
  if (other && !tabs.some((tab) => tab.active)) return void (await browser.switchTab(other));
  const { navigation, status } = await page.goto(url);
  // `goto` has said why.
  if (navigation.errorText && status === undefined && !navigation.isDownload) process.exitCode = 1;
}

/** Returns the text of a step that reads. */
async function take({ verb, operands, secret }: Step, options: LookOptions, helpers: Helpers): Promise<string | void> {
  const { page } = helpers;
  const [first, ...rest] = operands;
  if (verb.method === "look") {
    const isPart = first !== undefined && /^@\d+$/.test(first);
    return isPart ? page.locator(first).look({ ...options, all: true }) : page.look({ ...options, find: first });
  }
  if (verb.method === "markdown") {
    const text = await page.markdown({ maxTokens: options.maxTokens ?? READ_TOKENS });
    const news = await page.look({ maxTokens: TOKENS_AFTER_READ });
    return news === "[no changes]" ? text : `${text}\n\n${news}`;
  }
  if (verb.method === "goto") return open(first as string, helpers);
  if (secret !== undefined) await page.fill(first as string, helpers.secret(secret));
  else if (verb.method === "press" && rest.length === 0) await page.keyboard.press(first as string);
  else {
    const args = verb.operands.endsWith("…") ? [first, rest] : operands;
    const result: unknown = await Reflect.apply(page[verb.method], page, args);
    if (verb.method === "goBack" && result === null) throw new Error("the tab has no page to go back to");
  }
}

/** A popup that closes meanwhile leaves the next step to its opener. */
async function settleCurrentTab(): Promise<void> {
  const page = await globalDriver.browser.currentPage(globalDriver.browser.usualOperation());
  await settle(page, waitMsOf({})).catch(async (error: unknown) => {
    if (!(await page.hasClosed())) throw error;
    await settleCurrentTab();
  });
}

/** Each waits for what the one before has started, and one look tells of all. */
export async function runSteps(
  steps: Step[],
  options: LookOptions,
  helpers: Helpers,
  print: (text: string) => unknown,
): Promise<void> {
  for (const [at, step] of steps.entries()) {
    const tellOfStop = () =>
      steps.length > 1 &&
      notify(`step ${at + 1} of ${steps.length} failed. Those before it were done, and no later one was`);
    const text = await take(step, options, helpers).catch((error: unknown) => {
      tellOfStop();
      throw error;
    });
    const hasFailed = Boolean(process.exitCode);
    if (hasFailed) tellOfStop();
    if (text !== undefined) print(text);
    else if (hasFailed || at === steps.length - 1) return void print(await helpers.page.look(options));
    else await settleCurrentTab();
  }
}
