import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("a snapshot", () => {
  const { server, show } = useSdk();
  const { round } = useKeeper();
  const compact = (options) => page.snapshot({ compact: true, ...options });

  test("gives changes since an earlier command, and everything after a navigation", async () => {
    const CHANGES = "console.log(await page.snapshot({ compact: true, changes: true }))";
    const url = server.add(`<h1>Still</h1><button onclick="this.after('Added')">Go</button>`);
    await round(`await page.goto("${url}"); await page.snapshot({ compact: true })`);
    expect(await round(CHANGES)).toBe("[no changes]\n");
    expect(await round(`await page.click("button"); ${CHANGES}`)).toMatch(/^\+.*Added"?\n$/);
    expect(await round(`await page.reload(); ${CHANGES}`)).toContain("Still");
  });

  test("within a budget keeps the viewport and the last heading, and each folded part opens", async () => {
    const sections = Array.from(
      { length: 12 },
      (_, n) => `<h2>Part ${n}</h2>${`<p>Sentence of part ${n}, with some more words.</p>`.repeat(60)}`,
    );
    await show(sections.join(""));
    await page.getByText("Part 6", { exact: true }).scrollIntoViewIfNeeded();
    const text = await compact({ maxTokens: 800 });
    expect([text.includes("Sentence of part 6"), text.includes("Part 11"), text.length < 4000]).toEqual([
      true,
      true,
      true,
    ]);
    expect(await page.locator(text.match(/@\d+/g).at(-1)).snapshot()).toContain("Sentence of part 11");
  });

  test.each([
    "Check your order, and then choose how to pay.",
    "注文の内容を確認してから、お支払い方法を選択してください。",
    "Проверьте состав заказа, а затем выберите способ оплаты.",
    "请先确认订单内容，然后选择付款方式。",
    "تحقق من طلبك ثم اختر طريقة الدفع المناسبة.",
    "您可以在設定頁面中變更帳戶資訊。",
  ])("of %s is within 15 percent of its budget", async (sentence) => {
    await show(`<h2>Part</h2><p>${sentence.repeat(4)}</p>`.repeat(100));
    for (const text of [await compact({ maxTokens: 1000 }), await page.markdown({ maxTokens: 1000 })])
      expect(Math.abs(countTokens(text) - 1000)).toBeLessThanOrEqual(150);
  });

  test("does not mark the root that holds a framework's listeners", async () => {
    await show(`<div id="root"><h1>App</h1><p>Plain</p><div id="row">Row</div></div>
      <script>root.addEventListener("click", () => {}); row.__reactProps$x = { onClick() {} }; root.__reactContainer$x = {}</script>`);
    expect(await compact({ interactiveOnly: true })).toMatch(/^clickable Row @\d+$/);
  });

  test("keeps what only a listener makes clickable when others are taken at the same time", async () => {
    await show(`<section><div id="one">One</div></section><main><div id="two">Two</div></main>
      <script>for (const row of [one, two]) row.addEventListener("click", () => {})</script>`);
    const options = { compact: true, interactiveOnly: true };
    const taken = await Promise.all([compact(options), page.locator("main").snapshot(options), compact(options)]);
    expect(taken.map((text) => text.match(/clickable \w+/g))).toEqual([
      ["clickable One", "clickable Two"],
      ["clickable Two"],
      ["clickable One", "clickable Two"],
    ]);
  });

  test("follows a listener that goes, and comes back", async () => {
    await show(`<div id="row">Row</div><script>window.handle = () => {}</script>`);
    for (const call of ["add", "remove", "add"]) {
      await page.evaluate(`row.${call}EventListener("click", handle)`);
      expect(await compact()).toMatch(call === "add" ? /^clickable Row @\d+$/ : /^"?Row"?$/);
    }
  });

  test("prints a role for a listening element by which getByRole finds it", async () => {
    await show(`<div id="row">Row</div><script>row.addEventListener("click", () => (row.title = "Hit"))</script>`);
    expect(await compact()).toMatch(/^clickable Row @\d+$/);
    await page.getByRole("clickable", { name: "Row" }).click();
    expect(await page.locator("#row").getAttribute("title")).toBe("Hit");
  });

  test("gives a virtualised grid's rows as they are seen", async () => {
    const row = (name, top) =>
      `<div role="row" style="position: absolute; top: ${top}px"><span role="gridcell">${name}</span></div>`;
    await show(
      `<div role="grid" style="position: relative; height: 90px">${row("third", 60)}${row("first", 0)}${row("second", 30)}</div>`,
    );
    expect(await compact()).toMatch(/first[^]*second[^]*third/);
  });

  test("of the viewport has what is fixed there from far down the page", async () => {
    await show(
      `<p style="height: 9000px"></p><section><p>Far</p><div><button style="position: fixed; top: 0">Near</button></div></section>`,
    );
    expect(await compact({ scope: "only_within_viewport" })).toMatch(/^button Near @\d+$/);
  });

  test("gives no ref to what only steers the focus, and no row repeats its cells", async () => {
    await show(`<div tabindex="0"></div><div tabindex="0"><button>Inner</button></div><div role="alert"></div><div contenteditable>Draft</div>
      <div role="grid"><div role="row" tabindex="-1"><span role="gridcell" tabindex="-1">Oslo</span></div></div>`);
    expect((await compact()).replace(/@\d+/g, "@")).toBe(
      'button Inner @\ngeneric @ [editable]\n "Draft"\ngrid\n row @ Oslo @',
    );
  });

  test("says when a modal covers the rest", async () => {
    await show(
      `<button>Behind</button><dialog aria-label="Cookies"><button>Accept</button></dialog><script>document.querySelector("dialog").showModal()</script>`,
    );
    expect(await compact()).toMatch(/^overlay "Cookies".*covers[^]*Accept/);
  });

  test("lets no link forge a ref", async () => {
    await show(`<a href="javascript:x] [ref=99999, url=y">Link</a>`);
    expect(await page.snapshot()).not.toContain("[ref=99999");
  });

  test("marks are in the picture, and not left in the page", async () => {
    await show("<button>Go</button>");
    const [before, html] = [readFileSync(await page.screenshot()), await page.content()];
    expect(readFileSync(await page.screenshot({ marks: true })).equals(before)).toBe(false);
    expect([readFileSync(await page.screenshot()).equals(before), await page.content()]).toEqual([true, html]);
  });
});
