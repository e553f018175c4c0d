// `npm run pages` rewrites the golden files. Read the difference before you keep it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const PAGE = readFileSync(new URL("golden/page.html", import.meta.url), "utf8");
const unnumbered = (text) => `${text.replace(/(ref=|@)\d+/g, "$1N").replace(/http:\/\/127\.0\.0\.1:\d+/g, "")}\n`;

describeInBrowser("the printer", () => {
  const { show } = useSdk();

  async function changes() {
    await page.snapshot({ compact: true });
    await page.fill("[aria-invalid]", "a@b.c");
    await page.evaluate(() =>
      document.querySelector("li").replaceWith(Object.assign(document.createElement("li"), { textContent: "New" })),
    );
    return page.snapshot({ compact: true, changes: true });
  }

  test.each(
    Object.entries({
      default: () => page.snapshot(),
      compact: () => page.snapshot({ compact: true }),
      interactive: () => page.snapshot({ compact: true, interactiveOnly: true, urls: true }),
      viewport: () => page.snapshot({ compact: true, scope: "only_within_viewport", find: /entry|Archive|Today/ }),
      find: () => page.snapshot({ compact: true, find: "photo.png" }),
      subtree: () => page.locator("form").snapshot(),
      budget: () => page.snapshot({ compact: true, maxTokens: 120 }),
      markdown: () => page.markdown(),
      changes,
    }),
  )("%s", async (name, take) => {
    await show(PAGE);
    await expect(unnumbered(await take())).toMatchFileSnapshot(`golden/${name}.txt`);
  });

  test("compact drops no word and no ref", async () => {
    await show(PAGE);
    const [whole, compact] = [
      await page.snapshot({ includeStableLocator: false }),
      await page.snapshot({ compact: true }),
    ];
    const words = whole.match(/"[^"\n]*"/g).flatMap((quoted) => quoted.replaceAll("\\n", " ").match(/\w+/g) ?? []);
    expect(words.filter((word) => !compact.includes(word))).toEqual([]);
    expect(compact.match(/(?<=@)\d+/g)).toEqual(whole.match(/(?<=ref=)\d+/g));
  });

  test("roles and names are those of Chromium's own tree", async () => {
    await show(`${PAGE}<span id="by">By id</span><button aria-labelledby="by"></button><a href="#"><img alt="Logo"> home</a><input placeholder="Hint">
      <input type="submit"><input type="range" title="Volume"><div role="tab" aria-label="Tab one">x</div><textarea aria-label="Notes"></textarea>
      <button><span hidden>no</span><svg><title>Close</title></svg></button><input type="search" aria-label="Find"><input type="number" aria-label="Count">`);
    const { nodes } = await cdp("Accessibility.getFullAXTree");
    const theirs = new Map(
      nodes.map((node) => [node.backendDOMNodeId, `${node.role?.value} ${node.name?.value.trim()}`]),
    );
    const ours = (await page.snapshotRaw()).refs.filter(
      ({ role, name }) => name !== "Questions" && !/clickable|draggable|scrollable|checkbox/.test(role),
    );
    expect(ours.length).toBeGreaterThan(18);
    expect(ours.map(({ role, name }) => `${role} ${name}`)).toEqual(
      ours.map((ref) => theirs.get(ref.nodeId ?? ref.backendNodeId)),
    );
  });
});
