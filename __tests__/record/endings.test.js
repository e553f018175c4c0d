// However a round ends, its exit code, the list of spaces, the log and the report say the same.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning } from "../support/process.js";

const site = useSite();
const { command, begin, keeperPid } = useKeeper();
const stepsOf = async (space) => JSON.parse((await command(["log", space, "--json"])).stdout);
const listed = async (space) =>
  JSON.parse((await command(["spaces", "--json"])).stdout).find(({ name }) => name === space);
const WAIT = 'console.warn("ready"); await new Promise((resolve) => setTimeout(resolve, 60000))';
let form;

async function failedCalls(space) {
  const file = join(folderWith(), "report.html");
  await command(["export", space, file]);
  return Number(/(\d+) failed call/.exec(readFileSync(file, "utf8"))[1]);
}

beforeAll(() => {
  site.add((_, response) => response.writeHead(201).end(), "/save");
  site.add((_, response) => response.writeHead(500).end(), "/broken");
  const saving = (path) =>
    `fetch('${path}', { method: 'POST' }).then(() => setTimeout(() => (out.textContent = 'Saved'), 300))`;
  form = site.add(
    `<button onclick="${saving("/save")}">Save</button><button onclick="${saving("/broken")}">Break</button><p id=out role=status></p>`,
  );
});

test.each([
  ["its last line", "", {}, 0, null],
  ["process.exit(0)", "process.exit(0)", {}, 0, null],
  ["a throw", 'throw new Error("No stock")', {}, 1, "No stock"],
  ["its --timeout", WAIT, { flags: ["--timeout=3s"] }, 124, "stopped by its --timeout"],
  ["SIGTERM", WAIT, { signal: "SIGTERM" }, null, "ended by a signal"],
  ["SIGKILL", WAIT, { signal: "SIGKILL" }, null, "ended by a signal"],
  ["a rejection", `void Promise.reject(new Error("Lost")); ${WAIT}`, {}, 1, "Lost"],
  ["a late throw", 'setTimeout(() => { throw new Error("Late") }, 100)', {}, 1, "Late"],
  ["process.exit(1)", "process.exit(1)", {}, 1, "exit code 1"],
  ["expect.soft", "expect.soft(1).toBe(2)", {}, 1, "toBe"],
  ["a syntax error", "let let", { isSecondRound: true }, 1, "let"],
  ["a --timeout before any step", WAIT, { isSecondRound: true, flags: ["--timeout=3s"] }, 124, "by its --timeout"],
  ["a later round's throw", 'throw new Error("Afterwards")', { isSecondRound: true }, 1, "Afterwards"],
])("by %s", async (space, ending, { flags = [], signal, isSecondRound }, code, words) => {
  const first = `await page.goto("${form}"); await page.click("text=Save", { label: "Save the order" });`;
  if (isSecondRound) await command(["--space", space], { input: first });
  else await command(["--space", space, "open", form]);
  const running = begin(["--space", space, ...flags], { input: isSecondRound ? ending : first + ending });
  if (signal) await running.heard("ready").then(() => running.child.kill(signal));
  expect((await running.done).code).toBe(code);
  await expect
    .poll(() => listed(space))
    .toMatchObject(words ? { progress: "failed", failure: expect.stringContaining(words) } : { progress: "idle" });
  const errors = (await stepsOf(space)).flatMap(({ error }) => error ?? []);
  expect(errors).toEqual(words ? [expect.stringContaining(words)] : []);
  expect(await failedCalls(space)).toBe(errors.length);
  await command(["close", space]);
});

test("an error is kept though the space is closed in finally", async () => {
  const input = `const task = await taskSpace("closed"); try { await page.goto("${form}"); throw new Error("No stock") } finally { await task.close() }`;
  await command([], { input });
  expect((await stepsOf("closed")).at(-1).error).toBe("No stock");
});

test("a check that fails is a step, a row is named, and a write that fails late is marked", async () => {
  const late = `fetch('/save', { method: 'POST' }).then(() => setTimeout(() => fetch('/broken', { method: 'POST' }), 1700))`;
  const rows = ["Assam", "Sencha"].map((tea) => `<tr><td>${tea}<td><button onclick="${late}">Order</button>`);
  await command(["--space=told", "do", `open ${site.add(`<table>${rows.join("")}`)}; click "Sencha >> Order"`]);
  await expect
    .poll(async () => (await command(["log", "told"])).stdout)
    .toMatch(/click button "Order" in "Sencha" \(failed\)[^]*POST \/broken 500/);
  await command(["--space=told", "expect", "Ordered"]);
  expect((await stepsOf("told")).filter(({ error }) => error)).toMatchObject([{ call: "expect", target: '"Ordered"' }]);
});

test("a form that is led on to an error page has failed", async () => {
  const bad = site.add((_, response) => response.writeHead(500, { "content-type": "text/html" }).end("Sorry"));
  const action = site.add((_, response) => response.writeHead(303, { location: bad }).end());
  const url = site.add(`<form method=post action=${action}><button>Send</button></form>`);
  await command(["--space=led on"], { input: `await page.goto("${url}"); await page.click("button")` });
  expect([(await listed("led on")).progress, await failedCalls("led on")]).toEqual(["failed", 1]);
});

test("each effect is under its cause, and each failure stays, with the page as it was", async () => {
  const input = `await page.goto("${form}"); await page.click("text=Break"); await look(); await page.reload();
    await page.click("text=Save"); await page.click("#none", { timeout: 800 }).catch(() => {}); await look();
    await page.fetch("/save", { method: "POST" }); await page.request.delete("/broken");
    await page.evaluate("1"); await page.evaluate("missing").catch(() => {}); await page.evaluate("2");
    await page.click("#gone", { timeout: 1 }).catch(() => {}); await browser.openOrReuseTab("about:blank#other");`;
  await command(["--space=effects"], { input });
  expect((await stepsOf("effects")).filter(({ call }) => !/look|goto|reload/.test(call))).toMatchObject([
    { target: 'button "Break"', caused: ["POST /broken 500", 'shows "Saved"'] },
    { target: 'button "Save"', caused: ["POST /save 201", 'shows "Saved"'] },
    { target: "#none", caused: [], hasPicture: true },
    { call: "fetch", caused: ["POST /save 201"] },
    { call: "request", caused: ["DELETE /broken 500"] },
    { call: "evaluate", error: expect.stringContaining("missing") },
    { call: "evaluate", error: null },
    { target: "#gone", hasPicture: true },
  ]);
  expect((await command(["log", "effects"])).stdout).toMatch(/tab 1 click button "Break" \(failed\)/);
  expect(await failedCalls("effects")).toBe(5);
});

test.each(["browser", "keeper"])(
  "a killed %s leaves the failed step with its target, and the restore",
  async (victim) => {
    await command(["--space=failed before", "do", `open ${form}; click Nothing`]);
    const browser = Number(
      (await command([`--space=${victim}`, "-e", `await page.goto("${form}"); console.log(ego.pid)`])).stdout,
    );
    const running = begin([`--space=${victim}`], { input: 'await page.click("#slow", { timeout: 60000 })' });
    await expect.poll(async () => (await stepsOf(victim)).at(-1).target).toBe("#slow");
    const keeper = Number(keeperPid());
    process.kill(victim === "browser" ? browser : keeper, "SIGKILL");
    await running.done;
    await expect.poll(() => isRunning(keeper)).toBe(false);
    expect([(await listed(victim)).progress, (await listed("failed before")).progress]).toEqual(["failed", "failed"]);
    expect((await stepsOf(victim)).slice(1)).toMatchObject([
      { call: "click", target: "#slow", error: expect.stringContaining(victim) },
      ...(victim === "browser" ? [{ call: "crash" }] : []),
      { call: "restore" },
    ]);
  },
);
