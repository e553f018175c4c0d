import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning } from "../support/process.js";

const site = useSite();
const { command, round, begin, home, keeperPid } = useKeeper();
const stepsOf = async (space) => JSON.parse((await command(["log", space, "--json"])).stdout);
let form;

beforeAll(() => {
  site.add((_, response) => response.writeHead(201).end(), "/save");
  form =
    site.add(`<title>Sign up</title><input aria-label=Name><input aria-label=Password type=password><p role=status></p>
    <button onclick="fetch('/save', { method: 'POST' }).then(() => (document.querySelector('p').textContent = '<img src=x> Saved with ' + document.querySelector('[type=password]').value))">Save</button>`);
});

const signUp = (space) =>
  round(`await taskSpace("${space}"); await page.goto("${form}");
    await page.getByLabel("Name").fill("Ada"); await page.getByLabel("Password").fill("Pl4nted-word");
    await page.click("#none", { timeout: 1 }).catch(() => {});
    await page.click("button", { label: "Send the form" }); await look()`);

test("a step has its target in words, its label, what it caused and a picture, and no password", async () => {
  await signUp("one");
  const steps = await stepsOf("one");
  expect(steps).toMatchObject([
    { call: "goto", value: form },
    { call: "fill", target: 'textbox "Name"', value: "Ada" },
    { call: "fill", value: "[password 1]" },
    { call: "click", error: expect.stringContaining("#none") },
    {
      call: "click",
      target: 'button "Save"',
      label: "Send the form",
      hasPicture: true,
      caused: ["POST /save 201", 'shows "<img src=x> Saved with [password 1]"'],
    },
    { call: "look" },
  ]);
  expect((await command(["log", "one"])).stdout).toMatch(
    /\d\d:\d\d:\d\d click button "Save" — Send the form\n {2}POST \/save 201/,
  );
  const files = readdirSync(home, { recursive: true })
    .map((name) => join(home, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  expect(files.filter((path) => readFileSync(path, "latin1").includes("Pl4nted"))).toEqual([]);
});

test("the report is one file, in which a page's text stays text", async () => {
  await signUp("report");
  const file = join(folderWith(), "task.html");
  await command(["export", "report", file]);
  const html = readFileSync(file, "utf8");
  expect(html).toContain("&#60;img src=x&#62; Saved");
  // Those of the failed click and of the last step.
  expect(html.match(/ src="[^,]*/g)).toEqual(Array(2).fill(' src="data:image/jpeg;base64'));
  expect(html).not.toMatch(/Pl4nted|<script/);
});

test("it outlasts its space and its keeper, also after `stop`, and ends with `forget`", async () => {
  await signUp("lasting");
  await command(["close", "lasting"]);
  const before = await stepsOf("lasting");
  const pid = Number(keeperPid());
  process.kill(pid, "SIGKILL");
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect([before.at(-1).call, await stepsOf("lasting")]).toEqual(["close", before]);
  await command(["stop"]);
  expect(await stepsOf("lasting")).toEqual(before);
  await command(["forget"]);
  expect((await command(["log", "lasting"])).stderr).toContain("task space not found");
});

test("a person's time in control leaves only its two ends", async () => {
  await round(
    `await taskSpace("held"); await page.goto("${site.add("<script>setInterval(() => fetch('/save', { method: 'POST' }), 20)</script>")}")`,
  );
  await round('await (await taskSpace("held")).handOff({ reason: "Sign in" })');
  await command(["give", "held"]);
  expect((await stepsOf("held")).slice(1)).toMatchObject([
    { call: "handOff", caused: [] },
    { call: "giveBack", caused: [] },
  ]);
  await command(["close", "held"]);
});

test("a script that slept through a take-over is stopped at its next call", async () => {
  const script = begin([], {
    input: `await taskSpace("slept"); await page.goto("${form}"); console.warn("ready");
    await new Promise((resolve) => { const timer = setInterval(() => require("fs").existsSync("go") && resolve(clearInterval(timer)), 10); });
    await page.click("button"); console.log("clicked")`,
    cwd: home,
  });
  await script.heard("ready");
  for (const verb of ["take", "give"]) await command([verb, "slept"]);
  await round(`require("fs").writeFileSync("go", "")`, { cwd: home });
  const { stdout, code } = await script.done;
  expect([code, stdout]).toEqual([1, expect.not.stringContaining("clicked")]);
  expect((await stepsOf("slept")).filter(({ call, error }) => call === "click" && !error)).toEqual([]);
});

test("a script that waited for control keeps its output, though its listener was refused meanwhile", async () => {
  const script = begin([], {
    input: `const task = await taskSpace("waited"); await page.goto("${form}"); await task.handOff();
    await Promise.all([task.waitForControl(), page.title().catch(() => console.warn("refused"))]);
    console.log(await page.title())`,
  });
  await script.heard("refused");
  await command(["give", "waited"]);
  expect(await script.done).toMatchObject({ code: 0, stdout: "Sign up\n" });
});

test("--no-history keeps none", async () => {
  await command(["stop"]);
  await command(["--no-history", "open", form]);
  expect((await command(["log"])).stderr).toContain("no record is kept");
});
