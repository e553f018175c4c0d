// Snapshots of real pages: their tokens, what they give a ref, and their time.
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer";
import { finish, subject, timeOf } from "../measure.mjs";
import { APP_PAGES, LARGE_PAGE, openRealPages, PAGES } from "../real-pages.mjs";
import { CLIENTS } from "./clients.mjs";
import { TOOLS } from "./tools.mjs";

/** A line of a kind that takes no input, unless it says so. */
const INERT_LINE =
  /^ *(- )?(h\d|heading|cell|gridcell|columnheader|navigation|LayoutTable)\b(?!.*\b(clickable|focusable)\b).*$/gm;
const markOf = (element) => element.dataset.scripted;

/** `marks` gives the `data-scripted` of the elements with these refs. */
const READERS = {
  async native() {
    const { page, close } = await CLIENTS.native();
    return {
      open: (url) => page.goto(url),
      evaluate: (code) => page.evaluate(code),
      usual: () => page.snapshot(),
      whole: () => page.snapshot({ compact: true }),
      interactive: () => page.snapshot({ compact: true, interactiveOnly: true }),
      refsIn: (text) => text.match(/(?<= )@\d+/g) ?? [],
      marks: (refs) => Promise.all(refs.map((ref) => page.locator(ref).evaluate(markOf))),
      close,
    };
  },
  "agent-browser"() {
    const { run, open, snapshot, stop } = TOOLS["agent-browser"]();
    return {
      open,
      evaluate: async (code) => JSON.parse(await run("eval", code)),
      usual: snapshot,
      whole: () => run("snapshot", "-c"),
      interactive: () => run("snapshot", "-i", "-c"),
      refsIn: (text) => text.match(/(?<=ref=)e\d+/g) ?? [],
      marks: async (refs) =>
        (
          await run("batch", ...refs.map((ref) => `get attr @${ref} data-scripted`)).catch((failed) => failed.stdout)
        ).match(/scripted-\d+/g) ?? [],
      close: stop,
    };
  },
  async "Playwright library"() {
    const { page, close } = await CLIENTS["Playwright library"]();
    const whole = () => page.ariaSnapshot({ mode: "ai" });
    return {
      open: (url) => page.goto(url),
      evaluate: (code) => page.evaluate(code),
      usual: whole,
      whole,
      interactive: whole,
      refsIn: (text) => text.match(/(?<=ref=)(f\d+)?e\d+/g) ?? [],
      marks: (refs) => Promise.all(refs.map((ref) => page.locator(`aria-ref=${ref}`).evaluate(markOf))),
      close,
    };
  },
};

const [reader, site] = [await READERS[subject](), await openRealPages()];
const sums = { defaultTokens: 0, tokens: 0, interactiveTokens: 0, refs: 0, controls: 0, scripted: 0, covered: 0 };
for (const path of PAGES) {
  await reader.open(site.origin + path);
  await sleep(1500);
  sums.defaultTokens += countTokens(await reader.usual());
  sums.tokens += countTokens(await reader.whole());
  const interactive = await reader.interactive();
  sums.interactiveTokens += countTokens(interactive);
  sums.refs += reader.refsIn(interactive).length;
  sums.controls += reader.refsIn(interactive.replace(INERT_LINE, "")).length;
  if (!APP_PAGES.includes(path)) continue;
  sums.scripted += await reader.evaluate("markScripted()");
  sums.covered += new Set((await reader.marks(reader.refsIn(await reader.whole()))).filter(Boolean)).size;
}
const reopen = () => reader.open(site.origin + LARGE_PAGE).then(() => sleep(1000));
finish({
  ...sums,
  coverage: (100 * sums.covered) / sums.scripted,
  first: await timeOf(3, reader.whole, reopen),
  again: await timeOf(3, reader.whole),
});
await reader.close();
site.close();
