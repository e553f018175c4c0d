// On a very large page a look leaves far parts unread. That must not show, but for the word "about".
import { beforeEach, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const paragraphs = (part) =>
  Array.from(
    { length: 100 },
    (_, at) =>
      `<p id=p${part}-${at}>Text ${part}-${at} <b>with</b> <a href="#l${part}-${at}">link ${part}-${at}</a></p>`,
  );
const parts = Array.from(
  { length: 30 },
  (_, part) => `<section><h2>Part ${part}</h2><div>${paragraphs(part).join("")}</div></section>`,
);
const PAGE = `<p id=count>Count 0</p><button onclick="eval(window.work)">Go</button><div id=slot></div>
  <late-part style="position: absolute; right: 0"></late-part>${parts.join("")}
  <footer><p id=hint hidden>A late hint</p><div style="position: fixed; inset: auto 0 0; background: white">We use cookies</div>End</footer>`;

describeInBrowser("a look at a very large page", () => {
  const { show } = useSdk();
  let first;
  beforeEach(async () => {
    await show(PAGE);
    first = await page.look();
  });
  const afterClick = async (work) => {
    await page.evaluate((code) => void (window.work = code), work);
    await page.click("button");
    return (await page.look()).replace(/\n?\[\d+ lines not shown yet.*/, "");
  };

  test("shows the start, headings from all over it, and what floats over the viewport", () => {
    expect(first).toMatch(/Text 0-0 with link 0-0 @\d+[^]*h2 Part 15\n\[about \d+ more lines @\d+][^]*We use cookies/);
  });

  test("a folded part opens as just that part", async () => {
    const part = await page.locator(/h2 Part 15\n.*(@\d+)/.exec(first)[1]).look({ all: true, maxTokens: 5000 });
    expect(part.match(/Text \d+-\d+/g)).toEqual(Array.from({ length: 100 }, (_, at) => `Text 15-${at}`));
  });

  test.each([
    ["", "[no changes]"],
    ["count.textContent = 'Count 1'", "~ Count 1"],
    [
      "document.getElementById('p20-50').after(Object.assign(document.createElement('p'), { textContent: 'New far away' }))",
      "h2 Part 20\n+ New far away",
    ],
    ["document.getElementById('p20-50').textContent = 'Changed far away'", "h2 Part 20\n+ Changed far away"],
    ["hint.hidden = false", "+ A late hint"],
    ["scrollTo(0, 50000)", "[no changes]"],
    ["document.body.className = 'dark'", "[no changes]"],
  ])("after `%s` it tells only the news", async (work, news) => {
    expect(await afterClick(work)).toBe(news);
  });

  test.each([
    ["a new element", "document.getElementById('count').appendChild(document.createElement('span'))"],
    ["an old element", "document.getElementById('slot')"],
  ])("it shows a closed root that %s has gained", async (_, host) => {
    expect(await afterClick(`${host}.attachShadow({ mode: 'closed' }).innerHTML = 'Sealed'`)).toContain("Sealed");
  });

  test("it shows the closed root of an element that is defined late, also if that takes no room", async () => {
    const body = "constructor() { super().attachShadow({ mode: 'closed' }).innerHTML = 'Sealed' }";
    const work = `customElements.define('late-part', class extends HTMLElement { ${body} })`;
    expect(await afterClick(work)).toContain("Sealed");
  });

  test("looking again goes through all of it, each line once", async () => {
    let all = first;
    for (let text = first; text !== "[no changes]"; all += text) text = await page.look({ maxTokens: 6000 });
    const lines = all.match(/Text \d+-\d+ /g);
    expect([lines.length, new Set(lines).size, all.match(/^[+~-] /gm)]).toEqual([3000, 3000, null]);
  });

  test("a look that goes on does not repeat the headings over what stays folded", async () => {
    expect(await page.look()).not.toContain("h2 Part 15");
  });

  test("an entry that one look has read in part is no news when the next reads the rest", async () => {
    const entry = (at, count) =>
      `<dl><dt>Term ${at}<dd>${`<p>Some <b>words</b> on ${at} that fill a line.</p>`.repeat(count)}</dl>`;
    await show(Array.from({ length: 600 }, (_, at) => entry(at, at % 2 ? 14 : 4)).join(""));
    for (let maxTokens = 500; maxTokens < 1500; maxTokens += 100)
      expect(await page.look({ maxTokens })).not.toMatch(/^[+~-] /m);
  });

  test("a search finds what was unread, and that does not seem to vanish afterwards", async () => {
    expect(await page.look({ find: "Text 25-7 " })).toContain("link 25-7 @");
    expect(await afterClick("")).toBe("[no changes]");
  });

  test("a role is found by its name, also by one that a style sheet gives or a closed root hides", async () => {
    await page.evaluate(() => {
      document.body.insertAdjacentHTML(
        "beforeend",
        "<style>#styled::before { content: 'Styled' }</style><a id=styled href=#s></a><div id=host></div>",
      );
      document.querySelector("#host").attachShadow({ mode: "closed" }).innerHTML = "<a href=#h>Hidden away</a>";
    });
    for (const [name, href] of [
      ["link 29-99", "#l29-99"],
      ["Styled", "#s"],
      ["Hidden away", "#h"],
    ])
      expect(await page.getByRole("link", { name }).getAttribute("href")).toBe(href);
  });
});
