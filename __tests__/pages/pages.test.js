// Each folder is a page, with what each view says of it. `npm run pages` rewrites those texts for review.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const NAMES = readdirSync(import.meta.dirname, { withFileTypes: true }).flatMap((one) =>
  one.isDirectory() ? one.name : [],
);
const pathOf = (name, file) => `${import.meta.dirname}/${name}/${file}`;
const htmlOf = (name) => readFileSync(pathOf(name, "page.html"), "utf8");
const unnumbered = (text) => text.replace(/^page http.*\n?/, "").replace(/@\d+/g, "@");

/** Each runs in the page, and changes nothing that its structure rests on. */
const DISGUISES = {
  translated() {
    const greek = (text) =>
      text.replace(/[a-x]/gi, (letter) =>
        String.fromCharCode(letter.charCodeAt(0) + (/[r-x]/i.test(letter) ? 849 : 848)),
      );
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
      if (!texts.currentNode.parentElement.matches("script, style, [href='#main']"))
        texts.currentNode.data = greek(texts.currentNode.data);
    for (const name of ["aria-label", "alt"])
      for (const one of document.querySelectorAll(`[${name}]`)) one.setAttribute(name, greek(one.getAttribute(name)));
  },
  mirrored() {
    document.dir = document.dir === "rtl" ? "ltr" : "rtl";
  },
  scrambled() {
    const scramble = (name) => `x${[...name].toReversed().join("")}`;
    for (const one of document.querySelectorAll("[class]"))
      one.setAttribute("class", [...one.classList].map(scramble).join(" "));
    for (const style of document.querySelectorAll("style"))
      style.textContent = style.textContent.replace(/(?<=\.)[a-z][\w-]+/g, scramble);
  },
};

describeInBrowser("the corpus", () => {
  const { show } = useSdk();

  test.each(NAMES)("%s reads as its folder says", async (name) => {
    await show(htmlOf(name));
    const list = page.locator("#list, table").first();
    const views = {
      look: await page.look(),
      snapshot: await page.snapshot({ compact: true }),
      markdown: await page.markdown(),
      rows:
        (await list.count()) > 0
          ? (await list.rows()).map((row) => JSON.stringify(row).replace(/http:[^"]*:\d+/, "")).join("\n")
          : undefined,
      after: existsSync(pathOf(name, "steps.txt"))
        ? await page.do(readFileSync(pathOf(name, "steps.txt"), "utf8"))
        : undefined,
    };
    const sections = Object.entries(views).flatMap(([view, text]) =>
      text === undefined ? [] : `# ${view}\n${unnumbered(text)}\n`,
    );
    await expect(sections.join("\n")).toMatchFileSnapshot(pathOf(name, "views.txt"));
  });

  test.each(Object.keys(DISGUISES))("a page that is %s keeps its lines and its refs", async (disguise) => {
    const structure = async () => ({
      refs: unnumbered(await page.look({ all: true }))
        .split("\n")
        .map((line) => line.match(/ @(?!\w)/g)?.length ?? 0),
      roles: (await page.snapshotRaw()).refs.map(({ role }) => role),
    });
    for (const name of NAMES) {
      await show(htmlOf(name));
      const plain = await structure();
      await page.evaluate(`(function ${DISGUISES[disguise]})()`);
      expect(await structure(), name).toEqual(plain);
    }
  });

  test.each(["span", "div"])("every view reaches what is 1,190 levels of %s deep", async (tag) => {
    await show("");
    await page.evaluate((name) => {
      let holder = document.body;
      for (let level = 0; level < 1190; level++) holder = holder.appendChild(document.createElement(name));
      holder.innerHTML = "<table><tr><th>Name<tr><td><button>Deep</button></table>";
    }, tag);
    const rows = JSON.stringify(await page.locator("body").rows());
    for (const text of [await page.look(), await page.snapshot(), await page.markdown(), rows])
      expect(text).toContain("Deep");
    expect(await page.getByText("Deep").count()).toBe(1);
  });
});
