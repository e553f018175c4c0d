// Marked values go into every kind of sensitive field, and must come back in no output and no file.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { place, useView } from "../support/view.js";

const site = useSite();
const keeper = useKeeper();
const { watch } = useView(site, keeper);
const env = { XDG_CONFIG_HOME: folderWith() };
const run = (args, options) => keeper.command(args, { env, ...options });
const ask = (body) => keeper.ask(body, { env });

const BOXES = `<p>${[0, 1, 2, 3, 4, 5].map((at) => `<input name=d${at} maxlength=1 size=1 oninput="nextSibling?.focus()">`).join("")}</p>`;
const SENSITIVE = [
  "<input type=password name=a>",
  "<input autocomplete=cc-number name=b>",
  "<input autocomplete=one-time-code name=c>",
  "<input name=apiKey>",
  "<input id=cvv2 name=e>",
  "<label>Your PIN <input name=f></label>",
  '<input aria-label="Security answer" name=g>',
  '<textarea placeholder="Private key" name=h></textarea>',
  "<div><span>Card number</span><input name=i></div>",
];
const ORDINARY = ["q", "quantity", "shipping", "author", "postcode"];
const READ_ALL = `await look({ all: true, urls: true });
  console.log(await page.snapshot(), await page.markdown(), await page.problems({ all: true }));
  for (const one of await page.requests({ all: true })) console.log(one.url(), one.postData(), one.headers());
  await page.har({ path: "page.har", all: true });`;

/** The names of the outputs and files in which `marks` are found. */
async function tracesOf(marks, space, cwd, output) {
  for (const file of ["report.html", "task.spec.ts", "task.js"]) await run(["export", space, file], { cwd });
  const paths = [cwd, keeper.home].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const files = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const texts = files.map((path) => [path, readFileSync(path, "latin1").replace(/base64,[^"]*/g, "")]);
  texts.push(["output", output], ["log", (await run(["log", space, "--json"])).stdout]);
  return texts.filter(([, all]) => marks.test(all)).map(([name, all]) => `${name}: ${marks.exec(all)[0]}`);
}

test("what the agent types is hidden in every kind of field, and an ordinary field is not", async () => {
  const cwd = folderWith();
  const done = site.add((_, response) => response.writeHead(404, { "content-type": "text/html" }).end("<p>Gone"));
  const url = site.add(`<form action="${done}"><div id=all>${SENSITIVE.join("")}</div>${BOXES}
    ${ORDINARY.map((name) => `<input name=${name}>`).join("")}<button>Send</button></form>
    <table><tr><th>Card<th>Code<tr><td>Visa<td><input name=cvc></table>
    <div><template shadowrootmode=open><input name=secret_in_shadow></template></div>
    <iframe src="${site.addElsewhere("<input name=cardnumber>")}"></iframe>`);
  const input = `await taskSpace("agent"); await page.goto("${url}");
    const fields = [...await page.locator("#all :is(input, textarea), [name=cvc], [name=secret_in_shadow]").all(), page.frameLocator("iframe").locator("input")];
    for (const [at, field] of fields.entries()) {
      const value = at % 2 ? "Mrkd-value-" + at : "mrkd" + "abcdefghijkl"[at];
      if (at % 3 === 0) await field.fill(value);
      else await field.click().then(() => (at % 3 === 1 ? page.keyboard.type(value) : page.keyboard.paste(value)));
    }
    await page.fill("[name=d0]", "918273");
    for (const name of ${JSON.stringify(ORDINARY)}) await page.fill("[name=" + name + "]", "plain-" + name);
    console.log(await page.locator("table").rows()); ${READ_ALL}
    await page.click("button"); ${READ_ALL}`;
  const { stdout, stderr, code } = await run(["--verbose"], { input, cwd });
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("filled");
  const log = (await run(["log", "agent"])).stdout;
  for (const name of ORDINARY) expect([stdout, log].map((all) => all.includes(`plain-${name}`))).toEqual([true, true]);
  const failed = await run(["--space=agent", "fill", "[name=none]", "Mrkd-lost", "--timeout=1"]);
  expect(await tracesOf(/mrkd[\w-]*|918273|d\d=\d/i, "agent", cwd, stdout + stderr + failed.stderr)).toEqual([]);
});

test("the record's picture is the same for two card numbers, and the page is unchanged", async () => {
  const field = '<input autocomplete=cc-number style="font: 30px monospace; caret-color: transparent">';
  const url = site.add(`<div oninput="echo.textContent = event.target.value">${field}</div><p id=echo></p>
    <iframe src="${site.addElsewhere(field)}"></iframe>`);
  const pictures = [];
  for (const number of ["4242424242424242", "5555555555554444"]) {
    const space = `card${pictures.length}`;
    const style =
      await ask(`await taskSpace("${space}"); await page.goto("${url}"); await page.fill("input", "${number}");
      await page.frameLocator("iframe").locator("input").fill("${number}"); return page.getAttribute("input", "style")`);
    expect(field).toContain(`"${style}"`);
    const cwd = folderWith();
    await run(["export", space, "report.html"], { cwd });
    pictures.push(
      readFileSync(join(cwd, "report.html"), "utf8")
        .match(/base64,[^"]+/g)
        .at(-1),
    );
  }
  expect(pictures[0] === pictures[1]).toBe(true);
});

test("the record's picture covers a card's short code, which a later page repeats", async () => {
  const style = "<style>* { font: 30px monospace } b { display: inline-block; width: 200px }</style>";
  const form = site.add(
    `<form method=post action="${site.add(async (request, response) => {
      const code = new URLSearchParams(await text(request)).get("cvc");
      response.setHeader("content-type", "text/html").end(`${style}<p>Paid with <b>code ${code}</b>`);
    })}"><input name=cvc aria-label=CVC><button>Pay</button></form>`,
  );
  const pictures = new Set();
  for (const code of ["731", "482"]) {
    await run(["--space", `code${code}`, "do", `open ${form}; fill CVC ${code}; click Pay`]);
    const cwd = folderWith();
    await run(["export", `code${code}`, "report.html"], { cwd });
    pictures.add(
      readFileSync(join(cwd, "report.html"), "utf8")
        .match(/base64,[^"]+/g)
        .at(-1),
    );
  }
  expect(pictures.size).toBe(1);
});

test("a card in a page's draft is not saved, and the rest of its session storage is", async () => {
  const keep = "sessionStorage.draft = JSON.stringify([value]); sessionStorage.step = 'payment-step'";
  const url = site.add(`<input autocomplete=cc-number aria-label=Card oninput="${keep}">`);
  await run(["--space=draft", "do", `open ${url}; fill Card "4000 0566 5566 5556"`]);
  const saved = readFileSync(join(keeper.home, `ego-native-${process.getuid()}`, "default.saved"), "utf8");
  expect([saved.includes("payment-step"), saved.includes("4000 0566")]).toEqual([true, false]);
});

test("what a person sends by GET is in no address, also digit by digit or as a plain word", async () => {
  const done = site.add("<title>Done</title><p>Order 9 of 1");
  const { view, click, press, titled, name } = await watch(
    `<form action="${done}"><input name=reply ${place(100, 100)}>${BOXES}<input type=hidden name=step value=two><button>Go</button></form>`,
  );
  await press("Take over");
  await click(150, 120);
  await view.keyboard.type("fluffy");
  await view.keyboard.press("Tab");
  await view.keyboard.type("918273\n");
  await titled("Done");
  await press("Give back");
  const cwd = folderWith();
  const input = `await taskSpace("${name}"); await page.reload(); console.log(await page.url(), await browser.listTabs()); ${READ_ALL}`;
  const { stdout, stderr } = await run([], { input, cwd });
  expect(stdout).toContain("Order 9 of 1");
  expect(stdout).toContain("d5=[hidden]&step=two");
  expect(await tracesOf(/fluffy|d\d=\d/, name, cwd, stdout + stderr)).toEqual([]);
});

test("a stored PIN is masked on its site alone, also after a restart, and reaches the server whole", async () => {
  const received = [];
  const account = site.add(async (request, response) => {
    received.push([request.url.split("?")[1], request.headers.cookie, await text(request)]);
    response.writeHead(200, { "content-type": "text/html", "set-cookie": "n=2024; Max-Age=600" });
    response.end("<p>Yours is 2024, id 120245, on 2024-05-01");
  });
  const form = site.add(`<form action="${account}"><input name=x><button>Go</button></form>`);
  const other = site.addElsewhere("<p>Year 2024");
  await run(["secret", "set", "PIN", `--origin=${new URL(form).origin}`], { input: "2024" });
  const shown = "Yours is [secret PIN], id 120245, on 2024-05-01";
  expect(
    await ask(`await taskSpace("bank"); await page.goto("${form}"); await page.fill("input", secret("PIN"));
      await page.click("button"); await page.waitForURL(/x=/);
      const [address, own] = [await page.url(), await page.innerText("p")];
      await page.goto("${other}");
      const others = await page.innerText("p");
      await page.goto(address); await page.request.get("${account}");
      return [address.split("?")[1], own, others]`),
  ).toEqual(["x=[secret PIN]", shown, "Year 2024"]);
  expect(received.slice(1)).toEqual([
    ["x=2024", "n=2024", ""],
    [undefined, "n=2024", ""],
  ]);
  expect(await tracesOf(/x=2024/, "bank", folderWith(), "")).toEqual([]);
  await run(["stop"]);
  expect(await ask(`await page.goto("${account}"); return page.innerText("p")`)).toBe(shown);
  expect(received.at(-1)[1]).toBe("n=2024");
});
