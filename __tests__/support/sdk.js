import { launch } from "ego-native/chromium";
import { installEgoSdk } from "ego-native/sdk";
import { afterAll, beforeAll, beforeEach, onTestFinished, vi } from "vitest";
import { useSite } from "./browser.js";

/** Installs the SDK on a real browser, and gives each test a new space. `show` opens HTML. */
export function useSdk(options, { spacePerTest = true } = {}) {
  const server = useSite();
  beforeAll(async () => {
    globalThis.ego = await launch(options);
    installEgoSdk(globalThis, { cliLog: console.log });
  });
  beforeEach(async () => {
    if (!spacePerTest) return undefined;
    const { id } = await taskSpaces.new("test");
    page.setDefaultTimeout(30_000);
    return async () => {
      await ego.claimTaskSpace(id);
      ego.useTaskSpace(id);
      await ego.closeTaskSpace();
    };
  });
  afterAll(() => ego.close());
  return { server, show: (html) => page.goto(server.add(html)) };
}

/** The selector for the snapshot line that has `text`. */
export async function refOf(text) {
  const line = (await page.snapshot()).split("\n").find((one) => one.includes(text));
  return `@${/ref=(\d+)/.exec(line)[1]}`;
}

/** Returns a function that gives the notices of this test so far. */
export function watchNotices() {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return () => write.mock.calls.map(([text]) => text).join("");
}

/** The global `page` of ego-lite's scripts, which answers a failure with a value. */
export const egoLitePage = () => installEgoSdk({}, { dialect: "ego-lite", cliLog: console.log }).page;
