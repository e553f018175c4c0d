import { helperContext, installEgoSdk } from "ego-native/sdk";
import { afterEach, expect, test, vi } from "vitest";
import { runScript } from "../support/process.js";

const { log } = console;
const install = (target, options) => installEgoSdk(target, { cliLog: log, ...options });
afterEach(() => {
  console.log = log;
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test("helpers become hidden, writable properties of an object", () => {
  const [target, cliLog] = [{}, () => {}];
  expect([install(null), install(7), install(target, { cliLog }), console.log]).toEqual([null, 7, target, cliLog]);
  expect(Object.keys(helperContext({ extra: 1 }))).toEqual([
    "page",
    "browser",
    "taskSpaces",
    "site",
    "fetch",
    "cdp",
    "help",
    "extra",
  ]);
  for (const name of [...Object.keys(helperContext()), "report"]) {
    expect(Object.getOwnPropertyDescriptor(target, name)).toMatchObject({
      writable: true,
      configurable: true,
      enumerable: false,
    });
  }
});

test("calls wait for ready and start in order, while help and locators do not wait", async () => {
  let open;
  const [ready, order] = [new Promise((resolve) => (open = resolve)), []];
  const target = install(
    {},
    { ready, context: helperContext({ note: (n) => order.push(n), deep: { er: { note: (n) => order.push(n) } } }) },
  );
  const calls = [target.note(1), target.deep.er.note(2), ready.then(() => target.note(3))];
  expect([typeof target.help(), typeof target.page.getByText("a").first().filter({}).click]).toEqual([
    "string",
    "function",
  ]);
  await new Promise(setImmediate);
  expect(order).toEqual([]);
  open();
  await Promise.all(calls);
  expect(order).toEqual([1, 2, 3]);
});

test("when ready rejects, so does each call", async () => {
  const error = new Error("not ready");
  const { page } = install({}, { ready: Promise.reject(error) });
  await expect(page.title()).rejects.toBe(error);
  await expect(page.locator("a").click()).rejects.toBe(error);
});

test("the host gets the helpers, is wrapped once, and lends its methods", () => {
  const ego = {
    useTaskSpace: (id) => id,
    createTab() {},
    own() {
      return this;
    },
    taken() {},
    onCDPMessage() {},
  };
  const target = install({ ego, taken: "mine" });
  const { createTab } = ego;
  install(target);
  expect([ego.createTab, ego.useTaskSpace(3), ego[Symbol.for("egoBrowser.sdkWrapped")]]).toEqual([createTab, 3, true]);
  expect([ego.helpers.page === target.page, ego.learnings === target.site, target.own() === ego]).toEqual([
    true,
    true,
    true,
  ]);
  expect([target.taken, "createTab" in target, "useTaskSpace" in target, "onCDPMessage" in target]).toEqual([
    "mine",
    true,
    false,
    false,
  ]);
});

const UPDATE = { updateAvailable: true, currentVersion: "1.0", latestVersion: "2.0", mandatory: true };
test.each([
  ["an update", {}, async () => UPDATE, 1],
  ["none", {}, async () => ({ ...UPDATE, updateAvailable: "yes" }), 0],
  ["a failure", {}, () => Promise.reject(new Error("no")), 0],
  ["a late answer", {}, () => new Promise((resolve) => setTimeout(resolve, 2001, UPDATE)), 0],
  ["CI", { CI: "1" }, async () => UPDATE, 0],
  ["opting out", { EGO_BROWSER_NO_UPDATE_NOTIFIER: "1" }, async () => UPDATE, 0],
])("the update notice on %s", async (_, env, getBrowserVersion, lines) => {
  for (const [name, value] of Object.entries({ CI: "", ...env })) vi.stubEnv(name, value);
  vi.useFakeTimers();
  const cliLog = vi.fn();
  install({ ego: { getBrowserVersion } }, { cliLog });
  await vi.runAllTimersAsync();
  expect(cliLog.mock.calls).toEqual(
    Array.from({ length: lines }, () => [expect.stringMatching(/mandatory.*2\.0.*1\.0/)]),
  );
});

test("without cliLog the sink is reset, takes console.log and ends in the notice", async () => {
  const code = `import { installEgoSdk } from "ego-native/sdk";
    globalThis.ego = { getBrowserVersion: async () => (${JSON.stringify(UPDATE)}) };
    ego.bufferOutput("stale"); installEgoSdk(); console.log("%s", [1]); process.stdout.write("first\\n");`;
  expect((await runScript(code, { env: { CI: "" } })).stdout).toMatch(/^first\n%s \[\n {2}1\n\]\n\[notice\].*\n$/);
});

test("help has an entry, and the reporter a summary, for every helper", () => {
  const context = helperContext();
  const { page, help, report } = context;
  const namesIn = (value, path) =>
    Object.entries(value).flatMap(([name, member]) => [
      ...(typeof member === "function" && name !== "fetch" ? [path + name] : []),
      ...namesIn(member, `${path + name}.`),
    ]);
  const names = namesIn({ ...context, locator: page.locator("a") }, "");
  expect(names.length).toBeGreaterThan(90);
  expect(names.filter((name) => !help(name).startsWith(`${name}(`))).toEqual([]);
  const calls = names.filter((name) => !/\.(locator|getBy\w+|first|last|nth|filter)$/.test(name));
  expect(calls.filter((name) => report.summarize({ name, args: ["a", "b"] }) === `Ran ${name}`)).toEqual([]);
  expect([help("goto"), help("nothing")]).toEqual([help("page.goto"), expect.stringContaining("Unknown helper")]);
});

test.each([
  ["download", "page.waitForEvent("],
  ["upload", "page.setInputFiles("],
  ["sign in", "handOff("],
  ["cookie", "cookies("],
  ["table", ".rows("],
  ["Scrolling", "scrollIntoViewIfNeeded("],
])("help(%j) finds its entry", (word, entry) => {
  expect(helperContext().help(word)).toContain(entry);
});
