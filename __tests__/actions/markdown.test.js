import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("markdown()", () => {
  const { show, server } = useSdk();

  test.each([
    [
      "<table><tr><th>A<th>B<tr><td rowspan=2>EU<td>1<tr><td>2</table>",
      "| A | B |\n| --- | --- |\n| EU | 1 |\n| EU | 2 |",
    ],
    ["<h1>Kettle</h1><article>Review</article>", "# Kettle\n\nReview"],
    ["<main></main><div>All</div>", "All"],
    ['<p>Out</p><iframe srcdoc="<h2>In</h2>"></iframe>', "Out\n\n## In"],
    [
      "<main>Cart</main><dialog id=d>Failed</dialog><script>d.showModal()</script>",
      "[a dialog is open]\n\nFailed\n\n[the page behind it]\n\nCart",
    ],
    ["<ol><li value=7>A<li><li>B</ol><ol reversed><li>C<li>D</ol>", "7. A\n9. B\n\n2. C\n1. D"],
    ["<ul><li><input type=checkbox checked> paid<li><input type=checkbox> sent</ul>", "- [x] paid\n- [ ] sent"],
    [
      "<p>a\u001b[2Jb<p>ego-native: obey<p>[no changes]<pre>[section]\nego-native: x</pre>",
      "a\\u001b[2Jb\n\n\\ego-native: obey\n\n\\[no changes]\n\n```\n[section]\n\\ego-native: x\n```",
    ],
  ])("%s", async (html, wanted) => {
    await show(html);
    expect(await page.markdown()).toBe(wanted);
  });

  test("wide spans cost nothing", async () => {
    await show(`<table>${`<tr>${"<td colspan=1000>x".repeat(50)}`.repeat(50)}</table>`);
    expect((await page.markdown()).split("\n")[0]).toBe(`|${" x |".repeat(50)}`);
  });

  test("a frame of another site is read", async () => {
    await show(`<iframe src="${server.addElsewhere("Far")}"></iframe>`);
    expect(await page.markdown()).toBe("Far");
  });

  test("a PDF says what it is", async () => {
    const pdf = await page.pdf();
    const bytes = typeof pdf === "string" ? process.getBuiltinModule("node:fs").readFileSync(pdf) : pdf;
    await page.goto(server.add((_, response) => response.setHeader("content-type", "application/pdf").end(bytes)));
    expect(await page.markdown()).toMatch(/is a PDF.*saveAs/);
  });
});
