// Routines are learnt from a record, and are right or stop.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openShop } from "./shop.js";

const site = useSite();
const { command, round } = useKeeper();
const cwd = folderWith();
const run = (...args) => command(args, { cwd });
let shop, learnt;

beforeAll(async () => {
  shop = openShop(site);
  await run("--space=o", "do", `open ${site.origin}/new; look; fill Article TEA-7; fill Count 3; click Missing`);
  await run("--space=o", "click", "Save");
  learnt = await run("learn", "o", "add-order", "sku=TEA-7", "qty=3");
});
beforeEach(() => void Object.assign(shop, { orders: [], answer: () => [201], button: "Save" }));

test("a routine is a short text, without looks and failed steps, which outlasts the keeper", async () => {
  const text = `ego-native routine 1\nsite ${site.origin}\nparameters sku qty\n
open /new\nfill Article {sku}\nfill Count {qty}\nclick "button Save"\n  sends POST /orders 2xx\n  shows "Order * saved"\n`;
  expect(learnt.stdout).toContain(text);
  expect(await run("learn", "o", "other", "sku=CUP")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"CUP".*nowhere/),
  });
  await run("stop");
  expect((await run("routines", "show", "add-order")).stdout).toBe(text);
  expect((await run("open", `${site.origin}/new`)).stdout).toContain(
    "[routines here, for repeat: add-order sku=… qty=…]",
  );
  expect((await run("reload")).stdout).not.toContain("routines");
});

test("do takes its steps from stdin or a file", async () => {
  const steps = `\uFEFFopen ${site.origin}/new\r\nfill Article "it's $5"\r\nclick Save\r\n`;
  writeFileSync(join(cwd, "steps.txt"), steps);
  await command(["do", "-"], { input: steps });
  await run("do", "--file", "steps.txt");
  expect(shop.orders.map(([sku]) => sku)).toEqual(["it's $5", "it's $5"]);
});

test("values are data, and wrong parameters stop it before anything runs", async () => {
  const sku = `"; click Save; {qty} >> @1 --secret X\\`;
  expect(await run("repeat", "add-order", `sku=${sku}`, "qty=-12")).toMatchObject({ code: 0 });
  expect((await run("repeat", "add-order", "sku=A")).stderr).toContain("it needs qty");
  expect((await run("repeat", "add-order", "sku=A", "qty=1", "colour=red")).stderr).toContain("no parameter colour");
  expect(shop.orders).toEqual([[sku, "-12"]]);
});

test.each([
  [200, "Could not save", '"Could not save"'],
  [200, "Order could not be saved", "could not be saved"],
  [200, "Hmm", 'The page says "Hmm"'],
  [500, "Order 1 saved", "answered 500"],
])("a save that answers %i with %j fails", async (status, words, told) => {
  shop.answer = () => [status, words];
  const { code, stderr } = await run("repeat", "add-order", "sku=A", "qty=1");
  expect([code, stderr]).toEqual([1, expect.stringContaining(told)]);
  expect((await run("repeat", "add-order", "--resume")).code).toBe(1);
});

test("it picks no other button, and goes on after that step was done by hand", async () => {
  shop.button = "Save and publish";
  const stopped = await run("repeat", "add-order", "sku=A", "qty=1");
  expect([stopped.code, shop.orders]).toEqual([1, []]);
  expect(stopped.stdout).toMatch(/Save and publish[^]*steps that remain:\n {2}4 click "button Save"/);
  await run("click", "Save and publish");
  expect((await run("repeat", "add-order", "--resume")).code).toBe(0);
  expect(shop.orders).toEqual([["A", "1"]]);
});

test("forget erases the values of a run that has stopped", async () => {
  shop.button = "Gone";
  await run("repeat", "add-order", "sku=Private", "qty=1");
  expect((await run("forget")).stdout).toContain("Erased the values of 1 stopped run");
  expect((await run("repeat", "add-order", "--resume")).stderr).toContain("nothing to resume");
});

test("only a save that was taken counts as that step done by hand", async () => {
  shop.answer = ([sku]) => (sku === "A" ? [200, "Could not save"] : [201]);
  await run("repeat", "add-order", "sku=A", "qty=1");
  for (const byHand of ["click Save", "fill Article B"]) {
    await run("do", byHand);
    expect((await run("repeat", "add-order", "--resume")).code).toBe(1);
  }
  await run("click", "Save");
  expect((await run("repeat", "add-order", "--resume")).code).toBe(0);
  expect(shop.orders).toEqual([["B", "1"]]);
});

test("a row's own number and key are free, a standing hint is no outcome, and a new complaint is one", async () => {
  const keys = { Old: "Wzdd", Plum: "WzFd", Kept: "WzJd" };
  const page = (said) =>
    `<p>Choose a row to remove.</p>${Object.entries(keys)
      .map(
        ([name, key], at) =>
          `<form method=post action=/row/${key}><button>Delete row ${at + 11} ${name}</button></form>`,
      )
      .join("")}<div>${said}</div>`;
  for (const [name, key] of Object.entries(keys)) site.add(page(name === "Kept" ? "no such table" : ""), `/row/${key}`);
  site.add(page(""), "/row/Wzld");
  await run("--space=k", "do", `open ${site.origin}/row/Wzld; click Old`);
  expect((await run("learn", "k", "drop", "name=Old")).stdout).toContain(
    'click "button Delete row {#} {name}"\n  sends POST /row/* 2xx\n  reaches /row/*\n\n',
  );
  expect(await run("repeat", "drop", "name=Plum")).toMatchObject({ code: 0 });
  expect((await run("repeat", "drop", "name=Kept")).stderr).toContain("no such table");
});

test("a save that says nothing must come back to its page, with the value on it", async () => {
  const [notes, app] = [[], { leadsTo: "/ticket", keeps: true }];
  site.add("<h1>Sign in</h1>", "/sign-in");
  site.add(async (request, response) => {
    if (request.method === "GET")
      return response
        .setHeader("content-type", "text/html")
        .end(
          `${notes.map((note) => `<p>${note}`).join("")}<form method=post><input name=c aria-label=Note><button>Save</button>`,
        );
    const note = new URLSearchParams(await bodyOf(request)).get("c");
    if (app.keeps) notes.push(note);
    return response.writeHead(303, { location: app.leadsTo }).end();
  }, "/ticket");
  await run("--space=t", "do", `open ${site.origin}/ticket; fill Note Seen; click Save`);
  expect((await run("learn", "t", "note", "c=Seen")).stdout).toContain("  reaches /ticket\n  repeats {c}\n");
  expect((await run("repeat", "note", "c=Mended")).code).toBe(0);
  app.keeps = false;
  expect((await run("repeat", "note", "c=Lost")).stderr).toContain('"Lost" is not on the page');
  app.leadsTo = "/sign-in";
  expect((await run("repeat", "note", "c=Seen")).stderr).toContain("it led to /sign-in");
});

test("a click with a key is learnt and repeated with that key", async () => {
  const page =
    site.add(`<button>Tea</button><button>Milk</button><script>onclick = ({ target, ctrlKey, metaKey, shiftKey }) =>
    fetch("/orders", { method: "POST", body: JSON.stringify([target.textContent, ctrlKey || metaKey, shiftKey]) })</script>`);
  await run("--space=keys", "do", `open ${page}; ctrlclick Tea; shiftclick Milk`);
  expect((await run("learn", "keys", "keys")).stdout).toMatch(/^ctrlclick "button Tea"[^]*^shiftclick "button Milk"/m);
  shop.orders = [];
  expect(await run("repeat", "keys")).toMatchObject({ code: 0 });
  expect(shop.orders).toEqual([["Tea", true, false], ["Milk", false, true]]); // prettier-ignore
});

test("a write that leaves late is learnt, and waited for", async () => {
  const page = site.add(
    `<button onclick="document.body.animate({}, 1600).onfinish = () => fetch('/orders', { method: 'POST', body: '[]' })">Send</button>`,
  );
  await run("--space=late", "do", `open ${page}; click Send; wait 2.5`);
  expect((await run("learn", "late", "late")).stdout).toContain("sends POST /orders 2xx");
  shop.delayMs = 4000;
  onTestFinished(() => void (shop.delayMs = 0));
  expect(await run("repeat", "late")).toMatchObject({ code: 0 });
  shop.answer = () => [500, "Broken"];
  expect((await run("repeat", "late")).stderr).toContain("answered 500");
});

test("a write that waits for approval stops the run, also where no step names it", async () => {
  writeFileSync(join(cwd, "bare.txt"), `ego-native routine 1\nsite ${site.origin}\nopen /new\nclick Save`);
  onTestFinished(() => run("--keeper=asking", "stop"));
  const { code, stderr } = await run("--keeper=asking", "--writes=ask", "repeat", "./bare.txt");
  expect([code, stderr]).toEqual([1, expect.stringContaining("waiting for approval")]);
});

test("a value names its row exactly, also where the task was done by refs and a script", async () => {
  shop.stock = new Map([["Acme", "Oslo"]]);
  const [, edit] = /Edit (@\d+)/.exec((await run("--space=s", "open", `${site.origin}/stock`)).stdout);
  await run("--space=s", "click", edit);
  await round('await taskSpace("s"); await page.selectOption("select", "Rome")');
  await run("--space=s", "do", "click Save; accept");
  const { stdout } = await run("learn", "s", "move", "name=Acme", "town=Rome");
  expect(stdout).toContain(
    'click "[Name] {name} >> link Edit"\nselect Town {town}\nclick "button Save"\naccept\n  sends POST /edit 3xx',
  );
  shop.stock = new Map(["Tea 2", "Green Tea", "a >> b"].map((name) => [name, "Oslo"]));
  shop.stock.set("Tea 2", "Tea");
  for (const name of ["Tea", "green tea"])
    expect((await run("repeat", "move", `name=${name}`, "town=Lima")).code).toBe(1);
  expect(await run("repeat", "move", "name=a >> b", "town=Lima")).toMatchObject({ code: 0 });
  expect([...shop.stock.values()]).toEqual(["Tea", "Oslo", "Lima"]);
});

test("what cannot be repeated is refused by its number, a range leaves it out, and a password goes by name", async () => {
  const page = site.add("<input type=password aria-label=Password>");
  await round(
    `await taskSpace("p"); await page.goto("${page}"); await page.fill("input", "Pl4nted-word"); await page.fetch("/orders", { method: "POST", body: "[]" })`,
  );
  expect((await run("learn", "p", "sign-in")).stderr).toMatch(/step 3 .* cannot be repeated/);
  expect((await run("learn", "p", "sign-in", "--steps", "1-2")).stdout).toContain("fill Password --secret PASSWORD\n");
  expect((await run("routines", "remove", "sign-in")).code).toBe(0);
  expect((await run("routines")).stdout).not.toContain("sign-in");
});

test("a file stops at its first failure, sends nothing twice, and is not run again unasked", async () => {
  writeFileSync(join(cwd, "a.csv"), '\uFEFFOrders of May;\r\n;\r\nQty;SKU;Note\r\n1;A;\r\n;;\r\n2;"B;b";x\r\n1;A;\r\n');
  const each = (...flags) => run("repeat", "add-order", "--each", "a.csv", ...flags);
  shop.answer = ([sku]) => (sku === "A" ? [201] : [200, "Could not save"]);
  expect(await each()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/1 of 3 rows done, 1 failed or in doubt, 1 not begun\nrow 6 /),
  });
  shop.answer = () => [201];
  expect((await each()).code).toBe(1);
  expect(shop.orders.join(" ")).toBe("A,1 A,1");
  expect((await each("--retry")).code).toBe(0);
  expect((await each()).stderr).toContain("--again");
  writeFileSync(join(cwd, "a.csv"), "sku,qty\nA,1\nC,5\n");
  expect((await each()).stderr).toContain("--new-rows");
  expect((await each("--new-rows")).code).toBe(0);
  expect(shop.orders.join(" ")).toBe("A,1 A,1 B;b,2 C,5");
});

test.each([
  ["bad.csv", "sku,qty\nA,1\nB,\n", "row 3 has no qty"],
  ["bad.csv", "sku,qty\nA,1\nB,1,5\n", "row 3 has more cells"],
  ["bad.csv", "sku,qty\nA,1\nTotal,1\n", "row 3 looks like a total"],
  ["bad.csv", "sku,count\nA,1\n", "no header names qty"],
  ["bad.csv", Buffer.from("sku,qty\nGrüße,1\n", "latin1"), "UTF-8"],
  ["bad.json", '[{"sku":"A","qty":1},{"sku":{},"qty":1}]', "in row 2, sku is no text"],
])("all rows are checked before the first runs: %s with %j", async (name, content, told) => {
  writeFileSync(join(cwd, name), content);
  expect((await run("repeat", "add-order", "--each", name)).stderr).toContain(told);
  expect(shop.orders).toEqual([]);
});

test.runIf(process.platform === "linux")(
  "a routine runs from a path, confined, and with a number's own digits",
  async () => {
    const path = /Saved as (.*)/.exec(learnt.stdout)[1];
    writeFileSync(join(cwd, "mine.txt"), `\uFEFF# Weekly\r\n${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    writeFileSync(join(cwd, "b.json"), '[{"sku": 9007199254740993, "qty": 1.50}]');
    expect(await run("--confine", "repeat", "./mine.txt", "--each", "b.json")).toMatchObject({ code: 0 });
    expect(await run("--confine", "repeat", "add-order", "sku=A", "qty=1")).toMatchObject({ code: 0 });
    expect(shop.orders.join(" ")).toBe("9007199254740993,1.50 A,1");
  },
);
