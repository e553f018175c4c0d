import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("markdown()", () => {
  const { show, server } = useSdk();

  test("a card's preview does not give away its fields, here or in a look", async () => {
    await show(`<input autocomplete=cc-number oninput="number.textContent = this.value"><p id=number></p>
      <input autocomplete=cc-csc oninput="code.textContent = this.value"><p id=code></p><p>Room 918 is free`);
    await page.fill("input >> nth=0", "4111111111111111");
    await page.fill("input >> nth=1", "918");
    for (const text of [await page.markdown(), await page.look()])
      expect(text.replace(server.origin, "").match(/4111|918.*/g)).toEqual(["918 is free"]);
  });

  test("what is drawn only once it is scrolled to is read, with its lines and spaces", async () => {
    await show(`<p style="height: 9000px">Top</p><section style="content-visibility: auto">
      <pre>if <b>far</b>:\n    go()<span hidden>no</span></pre><div contenteditable id=note>Far note</div></section>`);
    expect(await page.markdown()).toContain("```\nif far:\n    go()\n```");
    expect(await page.innerText("#note")).toBe("Far note");
  });

  test("a document that is built piece by piece is read to its end", async () => {
    await show(`<button onclick="build(1)">Open</button><script>build = (at) => {
      document.body.insertAdjacentHTML("beforeend", "<p>Cell " + at);
      if (at < 200) requestAnimationFrame(() => build(at + 1)) }</script>`);
    await page.click("button");
    expect(await page.markdown({ wait: false })).not.toContain("Cell 200");
    expect(await page.markdown()).toContain("Cell 200");
  });

  test("a document that does not stop growing is not given as whole", async () => {
    await show(`<button onclick="build()">Open</button><script>build = () => {
      document.body.insertAdjacentHTML("beforeend", "<p>Line");
      requestAnimationFrame(build) }</script>`);
    await page.click("button");
    await expect(page.markdown({ timeout: 2000 })).rejects.toThrow("it is still growing");
    expect(await page.markdown({ wait: false })).toContain("Line");
  });

  test("a trail of links that is an entry's title is read, and the page's own is not", async () => {
    const trail = (text) => `<nav><span>${text}</span></nav>`;
    await show(`<main>${trail("Home")}<ul><li>${trail("Nightly")}Failed<li>${trail("Weekly")}Done</ul></main>`);
    expect((await page.markdown()).match(/\w+/g)).toEqual(["Nightly", "Failed", "Weekly", "Done"]);
  });

  test("a table that stands in a line is still a table", async () => {
    await show(`<div><table style="display: inline-table"><tr><th>Name<th>Town<tr><td>Ada<td></table></div>`);
    expect(await page.markdown()).toBe("| Name | Town |\n| --- | --- |\n| Ada |  |");
  });

  test("wide spans cost nothing", async () => {
    await show(`<table>${`<tr>${"<td colspan=1000>x".repeat(50)}`.repeat(50)}</table>`);
    expect((await page.markdown()).split("\n")[0]).toBe(`|${" x |".repeat(50)}`);
  });

  test("a frame of another site is read", async () => {
    await show(`<iframe src="${server.addElsewhere("Far")}"></iframe>`);
    expect(await page.markdown()).toBe("Far");
  });

  test("a PDF without text says how to get a picture", async () => {
    const pdf = await page.pdf();
    const bytes = typeof pdf === "string" ? process.getBuiltinModule("node:fs").readFileSync(pdf) : pdf;
    await page.goto(server.add((_, response) => response.setHeader("content-type", "application/pdf").end(bytes)));
    expect(await page.markdown()).toMatch(/page 1 of 1 has no text.*screenshot/);
  });
});
