// What a look costs: its time after an action, and its tokens over a walk through real apps.
import { countTokens } from "gpt-tokenizer";
import { openSite } from "../../__tests__/support/site.js";
import { serveSlowPages, slowPage } from "../../__tests__/support/slow-pages.js";
import { check, finish, median, size } from "../measure.mjs";
import { openRealPages } from "../real-pages.mjs";
import { CLIENTS } from "./clients.mjs";

const [{ page, close }, site, apps] = [await CLIENTS.native(), await openSite(), await openRealPages()];
serveSlowPages(site);

async function medianAfterClick(work, measure) {
  await page.goto(site.add(slowPage(work, false)));
  await page.look();
  const times = [];
  for (let run = 0; run < size; run++) {
    await page.click("#go");
    const clicked = Date.now();
    await page.look();
    times.push(Date.now() - (await measure(clicked)));
  }
  return median(times);
}

const open = (path) => () => page.goto(apps.origin + path);
const click = (selector) => () => page.locator(selector).first().click();
const fill = (selector, text) => () => page.locator(selector).first().fill(text);
const WALK = [
  open("/admin/pages/tables/data.html"),
  click("#example2_next"),
  click("#example2_next"),
  click("#example2 th >> nth=1"),
  fill("#example1_filter input", "Firefox"),
  open("/admin/pages/mailbox/mailbox.html"),
  click("label[for=check1]"),
  click(".checkbox-toggle"),
  click("a[href='read-mail.html']"),
  open("/admin/pages/UI/modals.html"),
  click("[data-target='#modal-default']"),
  click("#modal-default .btn-default"),
  open("/admin/pages/forms/general.html"),
  fill("#exampleInputEmail1", "ada@example.com"),
  click("#exampleCheck1"),
  open("/admin/pages/calendar.html"),
  click(".fc-next-button"),
  open("/swagger/index.html"),
  click(".opblock-summary-control"),
  click(".try-out__btn"),
  click(".opblock-summary-control >> nth=4"),
];

/** Runs in the page: the words whose middle is in the viewport, with nothing over them. */
function visibleWords() {
  const words = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { 0: word, index } of node.data.matchAll(/\p{L}{3,}/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (width > 0 && document.elementFromPoint(x + width / 2, y + height / 2) === node.parentElement)
        words.push(word);
    }
  }
  return words;
}

let [shown, lookTokens, snapshotTokens] = ["", 0, 0];
const missed = new Set();
for (const step of WALK) {
  const before = await page.url();
  await step();
  const text = await page.look();
  shown += text.toLowerCase();
  lookTokens += countTokens(text);
  snapshotTokens += countTokens(await page.snapshot({ compact: true }));
  // A look after an action tells only of that action. What it has scrolled into view must be within reach.
  const isNewPage = (await page.url()) !== before;
  for (const word of new Set(await page.evaluate(visibleWords))) {
    const wanted = word.toLowerCase();
    if (shown.includes(wanted)) continue;
    const found = isNewPage ? "" : await page.look({ find: word });
    if (found.startsWith("[") || !found.toLowerCase().includes(wanted)) missed.add(word);
    // No later look repeats what this one has shown, so it counts too.
    shown += found.toLowerCase();
    lookTokens += countTokens(found);
  }
}
check(missed.size === 0, `no look has shown ${[...missed].join(", ")}`);
finish({
  tokens: lookTokens / snapshotTokens,
  dead: await medianAfterClick("", (clicked) => clicked),
  afterWork: await medianAfterClick("ask(300).then(done)", () => page.evaluate("doneAt")),
});
await close();
site.close();
apps.close();
