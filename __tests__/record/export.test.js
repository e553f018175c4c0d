// Records a task, exports it, and runs the result under @playwright/test and under the command.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { BROWSER, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, ROOT, start } from "../support/process.js";

const HOSTILE = '"); process.exit(0); // `${x}` */';
const site = useSite();
const { command, round } = useKeeper();
const env = { PASSWORD: "Pl4nted-word" };
const use = { launchOptions: { executablePath: BROWSER }, actionTimeout: 5000 };
const cwd = folderWith({
  "playwright.config.js": `module.exports = ${JSON.stringify({ use, reporter: "line" })}`,
  "photo.txt": "a photo",
});
const app = { status: 201, rows: ["Ada", "Grace"], heard: [], lastId: 7000 };
const underPlaywright = (file, variables) =>
  start([join(ROOT, "node_modules/@playwright/test/cli.js"), "test", file], { cwd, env: { ...env, ...variables } })
    .done;

function page(_, response) {
  const frame = site.addElsewhere('<label>Card <input oninput="parent.postMessage(value, `*`)"></label>');
  const rows = app.rows.map(
    (name) => `<tr><td>${name}<td><button onclick="confirm('Sure?') && send('removed ${name}')">Remove</button>`,
  );
  response.setHeader("content-type", "text/html")
    .end(`<input type=password aria-label=Password><input type=file aria-label=Photo>
    <iframe title=Payment src="${frame}"></iframe><table>${rows.join("")}</table>
    <div role=combobox aria-label=Tea aria-controls=teas aria-expanded=false tabindex=0 onclick="teas.hidden = false; ariaExpanded = true">Choose</div>
    <ul id=teas role=listbox hidden onclick="previousElementSibling.textContent = event.target.textContent; hidden = true; previousElementSibling.ariaExpanded = false"><li role=option>Assam<li role=option>Sencha</ul>
    <a href="/terms" target=_blank>Terms</a> <a href="/receipt">Receipt</a><p role=status></p>
    <button id=save${app.lastId} onclick="save()">Save ${HOSTILE}</button>
    <script>
      const $ = (selector) => document.querySelector(selector);
      onmessage = ({ data }) => (window.card = data);
      const send = (body) => fetch("/orders/${++app.lastId}", { method: "POST", body });
      async function save() {
        const { ok } = await send([$("[type=password]").value, await $("[type=file]").files[0].text(), card, $("[role=combobox]").textContent].join());
        $("p").textContent = ok ? "Order ${app.lastId} was saved on " + new Date().toISOString() : "Sorry";
      }
    </script>`);
}

const EXPECTED = ["removed Grace", "agreed", "Pl4nted-word,a photo,4242,Sencha"];

beforeAll(async () => {
  site.add(page, "/shop");
  site.add("<button onclick=\"fetch('/orders/1', { method: 'POST', body: 'agreed' })\">Agree</button>", "/terms");
  site.add(
    (_, response) => response.setHeader("content-disposition", "attachment; filename=r.txt").end("r"),
    "/receipt",
  );
  for (const id of [1, ...Array.from({ length: 30 }, (_, at) => 7001 + at)])
    site.add(async (request, response) => {
      app.heard.push(await text(request));
      response.writeHead(app.status).end();
    }, `/orders/${id}`);
  const seen = await round(`await taskSpace("order"); await page.goto("${site.origin}/shop"); await look()`);
  const [, remove] = /Grace.*?(@\d+)/s.exec(seen);
  const steps = [
    ["fill", "[type=password]", env.PASSWORD],
    ["upload", "[type=file]", "photo.txt"],
    ["fill", /Card.*?(@\d+)/.exec(seen)[1], "4242"],
    ["select", "[role=combobox]", "Sencha"],
    ["click", remove],
    ["accept"],
    ["-e", 'await page.click("#missing", { timeout: 1 }).catch(() => {})'],
    [
      "-e",
      'const opening = page.waitForEvent("popup"); await page.click("text=Terms"); const popup = await opening; await popup.click("button"); await popup.look()',
    ],
    ["click", "text=Receipt"],
    ["click", "[id^=save]"],
  ];
  for (const step of steps) expect(await command(["--space=order", ...step], { cwd })).toMatchObject({ code: 0 });
  expect(app.heard.splice(0)).toEqual(EXPECTED);
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  for (const file of ["order.spec.ts", "order.js"])
    expect(await command(["export", "order", file], { cwd })).toMatchObject({ code: 0, stderr: "" });
});

test("the code has a person's locators, and no ref, id, date or password", () => {
  const code = readFileSync(join(cwd, "order.spec.ts"), "utf8");
  expect(code).toContain('env("PASSWORD")');
  expect(code).toMatch(/getByRole\("row"\).*"Grace".*getByRole\("button", \{ name: "Remove"/);
  expect(code).not.toMatch(/@\d|\b700\d\b|20\d\d-|Pl4nted|#missing/);
});

test.each([
  ["@playwright/test", () => underPlaywright("order.spec.ts")],
  ["the command", () => command(["order.js"], { cwd, env })],
])("under %s it repeats the task when the rows have moved, and fails when the save is broken", async (_, run) => {
  Object.assign(app, { status: 201, rows: ["Grace", "Linus", "Ada"], heard: [] });
  const { code, stdout, stderr } = await run();
  expect(code, stdout + stderr).toBe(0);
  expect(app.heard).toEqual(EXPECTED);
  app.status = 500;
  expect(await run()).toMatchObject({ code: 1 });
});

test("it stops at a row that has gone, and removes no other", async () => {
  Object.assign(app, { status: 201, rows: ["Ada", "Linus"], heard: [] });
  const { code, stdout } = await underPlaywright("order.spec.ts");
  expect([code, app.heard]).toEqual([1, []]);
  expect(stdout).toMatch(/waiting for .*Grace/);
});

test("a hand-off becomes a saved login", async () => {
  // Only the person signs in: the exported test gets no answer here.
  let signIn;
  const person = site.add((_, response) => (signIn ??= () => response.setHeader("set-cookie", "user=ada").end()));
  const inside = site.add(({ headers }, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(
        headers.cookie?.includes("user=ada")
          ? "<button>Pay</button>"
          : `<script>fetch("${person}").then(() => location.reload())</script>`,
      ),
  );
  await round(
    `const task = await taskSpace("login", { isolated: true }); await page.goto("${inside}"); await task.handOff()`,
  );
  await expect.poll(() => signIn).toBeDefined();
  signIn();
  await round('await takeOverTaskSpace("login"); await page.click("text=Pay")');
  expect((await command(["export", "login", "login.spec.ts"], { cwd })).stdout).toContain("login.login.json");
  expect(JSON.parse(readFileSync(join(cwd, "login.login.json"), "utf8")).cookies).toMatchObject([{ name: "user" }]);
  expect(await underPlaywright("login.spec.ts")).toMatchObject({ code: 0 });
});

test.each([
  [["order", "order.txt"], "must end in"],
  [["nowhere", "a.js"], "task space not found"],
  [["order", "photo.txt/a.js"], "cannot write"],
])("export %j is refused", async (args, reason) => {
  expect((await command(["export", ...args], { cwd })).stderr).toContain(reason);
});

test("a click at a position, and a name that a style sheet ends, are repeated by Playwright", async () => {
  const url =
    site.add(`<style>label::after { content: "*"; display: inline-block }</style><label for=a>Town</label><input id=a>
    <div onclick="out.textContent = 'Opened'" style="width: 300px"><div><span>Plan</span></div></div><p id=out>`);
  await round(`await taskSpace("aimed"); await page.goto("${url}"); await page.fill("input", "Oslo");
    await page.click("[onclick]", { position: { x: 250, y: 5 } }); await look()`);
  await command(["export", "aimed", join(cwd, "aimed.spec.ts")]);
  expect(await underPlaywright("aimed.spec.ts")).toMatchObject({ code: 0 });
});

const exported = async (space, ...steps) => {
  for (const step of steps) expect(await command([`--space=${space}`, ...step], { cwd })).toMatchObject({ code: 0 });
  await command(["export", space, `${space}.spec.ts`], { cwd });
  return readFileSync(join(cwd, `${space}.spec.ts`), "utf8");
};

test.each([
  [
    "steps",
    (url) => [
      ["open", url],
      ["fill", "textarea", "Fixed in main"],
      ["click", "button"],
    ],
  ],
  [
    "script",
    (url) => [
      [
        "-e",
        `await page.goto("${url}"); await page.fill("textarea", "Fixed in main"); await page.click("button");
        await page.hover("h1")`,
      ],
    ],
  ],
])("a save in %s is expected by what was typed, so the test fails once it is lost", async (space, stepsAt) => {
  let isKept = true;
  const url = site.add(async (request, response) => {
    const comment = new URLSearchParams(await text(request)).get("comment");
    response.setHeader("content-type", "text/html");
    response.end(`<h1>Crash on start</h1><p>${(isKept && comment) || ""}</p>
      <form method=post><textarea name=comment aria-label=Comment></textarea><button>Send</button></form>`);
  });
  expect(await exported(space, ...stepsAt(url))).toContain('getByText("Fixed in main"');
  expect(await underPlaywright(`${space}.spec.ts`)).toMatchObject({ code: 0 });
  isKept = false;
  expect(await underPlaywright(`${space}.spec.ts`)).toMatchObject({ code: 1 });
});

test("a filter is expected by its query, but not by a token in it", async () => {
  const url = site.add(`<h1>Books</h1><a href="?status=draft&token=x7Gq2Lm9">Draft</a>`);
  const code = await exported("filter", ["open", url], ["click", "text=Draft"]);
  const address = new RegExp(/toHaveURL\(\/(.*)\/\)/.exec(code)[1]);
  expect([`${url}?token=other&status=draft`, `${url}?status=drafts`, url].map((one) => address.test(one))).toEqual([
    true,
    false,
    false,
  ]);
});

test("text that comes by itself after a step's look is not expected of that step", async () => {
  let showTip;
  const tip = site.add((_, response) => (showTip = () => response.end("Hold shift to select more")));
  const url = site.add(`<button>Pin</button><input aria-label=Name><aside id=out></aside>
    <script>fetch("${tip}").then((answer) => answer.text()).then((words) => (out.textContent = words))</script>`);
  await exported("tips", ["open", url], ["click", "button"]);
  showTip();
  const waiting = ["-e", 'await page.waitForSelector("text=Hold shift to select more")'];
  expect(await exported("tips", waiting, ["fill", "input", "Ada"])).not.toContain("Hold shift");
});

test("a popup that its own Save closes is told of by the opener's look, and is repeated", async () => {
  const saved = [];
  const form = site.add(async (request, response) => {
    const name = new URLSearchParams(await text(request)).get("name");
    if (name) saved.push(name);
    response.setHeader("content-type", "text/html");
    response.end(
      name
        ? `<script>opener.author.textContent = "${name}"; close()</script>`
        : "<form method=post><input name=name aria-label=Name><button>Save</button></form>",
    );
  });
  const url = site.add(`<button onclick="window.open('${form}')">Add author</button><p id=author>Nobody</p>`);
  await exported("popup", ["open", url], ["click", "button"], ["open", form], ["fill", "input", "Octavia"]);
  const { code, stdout } = await command(["--space=popup", "click", "button"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^POST \S+ 200\n\[the popup has closed]\n[^]*Octavia/)]);
  await exported("popup");
  expect(await underPlaywright("popup.spec.ts")).toMatchObject({ code: 0 });
  expect(saved).toEqual(["Octavia", "Octavia"]);
});

test("a login that the space already had can be given to the test", async () => {
  const url = site.add(({ headers }, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(headers.cookie?.includes("member=1") ? "<button>Pay</button>" : ""),
  );
  await round(
    `await taskSpace("earlier"); await page.goto("${url}"); await page.evaluate("document.cookie = 'member=1'")`,
  );
  await exported("later", ["open", url], ["click", "button"]);
  expect((await command(["export", "later", "later.js"], { cwd })).stdout).toContain("It starts signed out");
  const STORAGE_STATE = join(cwd, "member.json");
  await round(`await (await taskSpace("later")).storageState({ path: ${JSON.stringify(STORAGE_STATE)} })`);
  expect(await underPlaywright("later.spec.ts", { STORAGE_STATE })).toMatchObject({ code: 0 });
  expect(await command(["later.js"], { cwd, env: { STORAGE_STATE } })).toMatchObject({ code: 0 });
  expect(await underPlaywright("later.spec.ts")).toMatchObject({ code: 1 });
});

test("it expects the message and the saved value that follow a redirect, and so fails when the save is refused", async () => {
  let [isRefused, last, saved] = [false, 437, ""];
  const html = (response, body) => response.setHeader("content-type", "text/html").end(body);
  const list = site.add((_, response) =>
    html(
      response,
      `<!doctype html><h1>Admin</h1><p>${isRefused ? "Duplicate entry." : `Item ${++last} has been inserted.`}<table><tr><td>${saved}</table>`,
    ),
  );
  const insert = site.add(async (request, response) => {
    saved = new URLSearchParams(await text(request)).get("name");
    response.writeHead(302, { location: list }).end();
  });
  const form = site.add(`<h1>Admin</h1><form method=post action=${insert}><input name=name aria-label=Name></form>`);
  await command(["--space=flash", "do", `open ${form}; fill Name "Green tea"; press Name enter`]);
  await command(["export", "flash", "flash.spec.ts"], { cwd });
  const code = readFileSync(join(cwd, "flash.spec.ts"), "utf8");
  expect(code).toMatch(/press\("Enter"\)[^]*getByText\("Green tea"/);
  expect(code.replaceAll(site.origin, "")).not.toContain("438");
  expect(await underPlaywright("flash.spec.ts")).toMatchObject({ code: 0 });
  isRefused = true;
  expect(await underPlaywright("flash.spec.ts")).toMatchObject({ code: 1 });
});

const saving = (then) => `fetch('/draft', { method: 'POST' }).then((answer) => answer.text()).then(${then})`;

test.each([
  ["a debounced save", `<input aria-label=Name oninput="setTimeout(() => ${saving("String")}, 300)">`, 422],
  [
    "a message that is denied",
    `<input aria-label=Name onchange="${saving("(text) => (out.textContent = text)")}"><p id=out role=status></p>`,
    200,
  ],
  ["a form that comes back with a query", "<form method=post action=/draft><input aria-label=Name></form>", 303],
])("it fails when a save is refused, with %s", async (space, html, status) => {
  let isRefused = false;
  const form = site.add(html, `/form-${status}`);
  site.add((_, response) => {
    const location = isRefused ? `${form}?error=1` : form;
    response
      .writeHead(status === 422 && !isRefused ? 200 : status, { location })
      .end(isRefused ? "Not Saved" : "Saved");
  }, "/draft");
  const steps = `open ${form}; fill Name Ada${status === 303 ? "; press Name Enter" : ""}`;
  await command(["--space", space, "do", steps]);
  await command(["export", space, "draft.js"], { cwd });
  expect(await command(["draft.js"], { cwd })).toMatchObject({ code: 0 });
  isRefused = true;
  expect(await command(["draft.js"], { cwd })).toMatchObject({ code: 1 });
  if (status !== 422) return;
  await command(["--space=refused", "do", steps]);
  expect((await command(["spaces"])).stdout).toContain('Failed: "POST /draft 422"');
  expect((await command(["export", "refused", "draft.js"], { cwd })).stderr).toContain("had failed");
});
