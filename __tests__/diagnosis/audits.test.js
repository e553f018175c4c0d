// The audits find planted faults, and are quiet on clean pages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { serveApp } from "../support/components.js";
import { folderWith } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const PHONE = '<meta name=viewport content="width=device-width,initial-scale=1">';

describeInBrowser("diagnosis", () => {
  const { server, show } = useSdk();

  test("a look says once that a page overflows a phone, and the audit names the element at each width", async () => {
    await show(`${PHONE}<h1>Cart</h1><div class=banner style="width:620px">Free shipping</div>`);
    const { w } = await page.info();
    expect(await page.do("audit layout 375 1000")).toMatch(
      /^at 375: the page is 628 px .* div.banner "Free shipping" @\d+ is 620 px.*\nat 1000: no faults$/,
    );
    expect((await page.info()).w).toBe(w);
    expect(await page.do("emulate iPhone 15 dark")).toContain("wider than the screen, 628 of 393 px");
    expect(await page.look()).not.toContain("wider");
    await page.do("audit layout 1000");
    expect(
      await page.evaluate("[document.documentElement.clientWidth, matchMedia('(prefers-color-scheme: dark)').matches]"),
    ).toEqual([393, true]);
    await page.do("emulate off");
  });

  test("text that is cut off or overlaps, a covered control and a broken picture are found, and what is meant is not", async () => {
    await show(`<p id=cut style="width:40px;overflow:hidden;white-space:nowrap">A long price label</p>
      <p style="width:40px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A long title</p>
      <p id=one>First text</p><p id=two style="margin-top:-32px">Second one</p><img src=/gone.png alt=Logo>
      <div style="height:2000px"></div><div style="position:relative"><button>Pay</button><div id=veil style="position:absolute;inset:0"></div></div>`);
    expect((await page.do("audit layout")).replace(/ @\d+/g, "").split("\n").slice(0, 4)).toEqual([
      expect.stringContaining('p#cut "A long price label" is cut off'),
      'the texts of p#one "First text" and p#two "Second one" overlap',
      'button "Pay" is covered by div#veil',
      'the picture img "gone.png" is broken',
    ]);
    expect((await page.info()).sy).toBe(0);
  });

  test.each(["mui.jsx", "antd.jsx", "mantine.jsx"])("the layout of %s has no fault", async (file) => {
    await page.do(`open ${await serveApp(server, file)}`);
    expect(await page.do("audit layout")).toBe("No faults of layout.");
  });

  test("a labelled form in each of three libraries has no fault of access", async () => {
    const url = await serveApp(server, "clean-forms.jsx");
    for (const library of ["mui", "antd", "mantine"]) {
      expect(await page.do(`open ${url}?${library}#${library}`)).toContain("Gift");
      expect(await page.do("audit a11y"), library).toContain("finds no fault");
    }
  });

  test("a field with only text beside it is a fault of access, which the page never learns of", async () => {
    const form = (field) => `<html lang=en><title>Form</title>${field}${field}`;
    await page.do(`open ${server.add(form("<p>Town <input>"))}`);
    expect(await page.do("audit a11y")).toMatch(/^label ×2: .*: input @\d+, input @\d+$/);
    expect(await page.evaluate("typeof axe")).toBe("undefined");
    await page.do(`open ${server.add(form("<p><label>Town <input></label>"))}`);
    expect(await page.do("audit a11y")).toContain("no fault");
  });

  test("a click that blocks the page is told, and the audit has its line, the shift and a trace", async () => {
    server.add(
      (_, response) =>
        response.end(
          "\nfunction sort() { for (const end = Date.now() + 700; Date.now() < end;); }\ndocument.querySelector('button').onclick = sort",
        ),
      "/sort.js",
    );
    await page.do(`open ${server.add("<h1>Shop</h1><button>Sort</button><script src=/sort.js></script>")}`);
    expect(await page.do("click Sort; wait 0.2")).toMatch(/was blocked for \d+ ms/);
    expect(await page.do("audit speed")).toMatch(
      /^LCP \d+ ms.*: h1 "Shop"[^]*CLS 0.00\nslowest interaction \d+ ms[^]*long task \d+ ms.* at \/sort.js:2:/,
    );
    const file = join(folderWith(), "trace.json");
    expect(await page.do(`audit speed --throttle --trace ${file}`)).toMatch(/slowest: .*sort.js/);
    expect(JSON.parse(readFileSync(file, "utf8")).traceEvents.some(({ name }) => name === "Layout")).toBe(true);
  });

  test("after an action in the same command, the audit of speed names the function that takes the time", async () => {
    const source =
      "document.querySelector('button').onclick = () => rank();\n\nfunction rank() { for (const end = Date.now() + 400; Date.now() < end;); }";
    server.add((_, response) => response.end(source), "/rank.js");
    const url = server.add("<button>Sort</button><script src=/rank.js></script>");
    expect(await page.do(`open ${url}; click Sort; audit speed`)).toMatch(
      /ms are spent in the function at \/rank.js:3:/,
    );
  });

  test("inspect says what hides a thing, and by which rule", async () => {
    await show(
      "<style>\n.tools { display: none }\nb { colr: red; margin: 0; margin-top: 4px }</style><div class=tools><button>Export</button></div><b>Total</b>",
    );
    expect(await page.do("inspect Export")).toMatch(
      /hidden by the display of div.tools .*\n {2}from display: none \(.tools, \/\d+:2\)/,
    );
    expect(await page.do("inspect Total margin-top")).toMatch(
      /margin-top: 4px\n {2}from margin-top: 4px .*\n {2}loses margin: 0/,
    );
    await expect(page.do("inspect Total colr")).rejects.toThrow("no CSS property");
  });

  test.each([
    ["b { margin-left: 5px } b { margin-inline-start: 30px }", "margin-left", "from margin-inline-start: 30px"],
    ["b { direction: rtl; padding-inline-start: 3px }", "padding-right", "from padding-inline-start: 3px"],
    ["b { padding: var(--x, 1px) 9px }", "padding-left", "from padding: var(--x, 1px) 9px"],
    ["b { border: 1px solid red } b { border-top-color: blue }", "border-color", "from border-top-color: blue"],
    ["b { color: red } b { all: unset }", "color", "from all: unset"],
    ["body { caret-color: red }", "caret-color", "inherited caret-color: red"],
    [
      "@layer a { b { color: red !important } } @layer b { b { color: blue !important } } b { color: tan !important }",
      "color",
      "from color: red",
    ],
    ["@keyframes k { from, to { color: blue } } b { animation: k 9s paused }", "color", "from an animation"],
  ])("inspect finds the winner of %s", async (css, property, winner) => {
    await show(`<style>${css}</style><b>Total</b>`);
    expect((await page.do(`inspect Total ${property}`)).split("\n").slice(1, 3).join()).toContain(winner);
  });

  test("a control that overflow hides is a fault, a drawer is none, and the page stays where it was", async () => {
    await show(`<style>html, body { overflow-x: hidden }</style><div style="display:flex;width:700px;justify-content:space-between">Logo<button>Checkout</button></div>
      <nav style="position:fixed;top:0;left:100%;width:200px"><a href=/>Menu</a></nav><p>${"Some words. ".repeat(2000)}`);
    await page.evaluate("scrollTo(0, 500)");
    expect(await page.do("audit layout 375")).toMatch(
      /^at 375: button "Checkout" @\d+ is beyond the right edge[^\n]*$/,
    );
    expect((await page.info()).sy).toBe(500);
  });

  test.each([
    [
      '<div style="position:fixed;top:20px"><p style="height:1300px">Terms</p><button>Accept</button></div>',
      "below the screen",
    ],
    [
      '<style>html, body { height: 100%; overflow: hidden }</style><p style="height:1500px">Terms</p><button>Accept</button>',
      "below the screen",
    ],
    ['<div style="position:fixed;inset:0 0 auto;height:90px;background:#222"></div><p>Important</p>', "lies under"],
    [
      '<div style="width:80px;background:#222;white-space:nowrap">Proceed to the checkout now</div>',
      "runs out of its box",
    ],
    [
      '<div><template shadowrootmode=open><div style="width:40px;overflow:hidden;white-space:nowrap"><slot></slot></div></template>A long label</div>',
      "is cut off",
    ],
    ['<input type=submit value="Place your order now" style="width:60px">', "is cut off"],
    [
      '<div style="position:fixed;inset:20px;overflow:auto"><p style="height:1300px">Terms</p><button>Accept</button></div>',
      "No faults",
    ],
  ])("what cannot be reached or read is found in %s", async (html, words) => {
    await show(html);
    expect(await page.do("audit layout")).toContain(words);
  });

  test("text in the colour of its ground is a fault of access", async () => {
    await page.do(`open ${server.add('<html lang=en><title>Cart</title><p style="color:#fff">Total 40 euros')}`);
    expect(await page.do("audit a11y")).toMatch(/^color-contrast ×1/);
  });

  test("a picture is compared with an earlier one", async () => {
    await page.do(`open ${server.add("<h1>Cart</h1><p style='margin-top:99px'>Total 12</p>")}`);
    const file = join(folderWith(), "before.png");
    await page.do(`screenshot --out ${file}`);
    expect(await page.do(`screenshot --diff ${file}`)).toBe("Nothing has changed.");
    await page.evaluate("document.querySelector('p').style.color = 'red'");
    expect(await page.do(`screenshot --diff ${file}`)).toMatch(
      /^changed: \d+×\d+ at \d+,\d+: p "Total 12" @\d+\n.*diff\.png$/,
    );
  });

  test("requests lists them, and shows one with its bodies but no password", async () => {
    server.add((_, response) => response.writeHead(422).end("No such town"), "/save");
    await page.do(
      `open ${server.add(`<input type=password aria-label=Key><button onclick="fetch('/save', { method: 'POST', body: 'k=' + this.previousSibling.value })">Go</button>`)}; fill Key Pl4nted-word; click Go`,
    );
    expect(await page.do("requests")).toMatch(/^1 GET .* 200\n2 POST \/save 422$/);
    const shown = await page.do("requests 2");
    expect(shown).toMatch(/^2 POST \/save 422\nsent "k=.*"\ngot "No such town"$/);
    expect(shown).not.toContain("Pl4nted");
  });
});
