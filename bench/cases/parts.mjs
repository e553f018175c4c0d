// What asking for less of a real page saves, how true a budget is, and whether each ref is the element that its line names.
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer";
import { check, finish, timeOf } from "../measure.mjs";
import { LARGE_PAGE, openRealPages, PAGES } from "../real-pages.mjs";
import { CLIENTS } from "./clients.mjs";

const BUDGETS = [500, 2000, 8000];
const SENTENCES = [
  "今天下午我们在公园里散步，看到很多孩子在放风筝，天气非常好。",
  "您可以在設定頁面中變更帳戶資訊，並檢視過去的訂單紀錄。",
  "注文の内容を確認してから、お支払い方法を選択してください。",
  "주문 내용을 확인한 다음 결제 방법을 선택해 주세요.",
];
const [{ page, send, close }, site] = [await CLIENTS.native(), await openRealPages()];
const compact = (options) => page.snapshot({ compact: true, ...options });
const misses = [];
const counts = { refs: 0, agreeing: 0, unnamed: 0 };

async function tryBudgets() {
  for (const take of [compact, page.snapshot, page.markdown]) {
    const whole = countTokens(await take({}));
    for (const maxTokens of BUDGETS.filter((budget) => budget < whole))
      misses.push(100 * Math.abs(countTokens(await take({ maxTokens })) / maxTokens - 1));
  }
}

/** Every ref must reach its own node. Chromium's tree is the judge of roles and names, where it has that role. */
async function judgeRefs() {
  const [{ refs }, { nodes }] = [await page.snapshotRaw(), await send("Accessibility.getFullAXTree")];
  const theirs = new Map(nodes.map((node) => [node.backendDOMNodeId, node]));
  const letters = (text = "") => text.replace(/[^\p{L}\p{N}]/gu, "");
  for (const { backendNodeId: ref, nodeId = ref, role, name } of refs) {
    await page.locator(`@${ref}`).evaluate((element) => void (window.reached = element));
    const { objectId } = (await send("Runtime.evaluate", { expression: "reached" })).result;
    check((await send("DOM.describeNode", { objectId })).node.backendNodeId === nodeId, `@${ref}`);
    const node = theirs.get(nodeId);
    if (!node || node.ignored || /clickable|scrollable/.test(role)) continue;
    counts.refs++;
    // Where Chromium has no name, ours is a hint or a label beside the field, and there is nothing to agree with.
    if (!letters(node.name?.value) && letters(name)) counts.unnamed++;
    else if (node.role.value === role && letters(node.name?.value) === letters(name)) counts.agreeing++;
  }
}

for (const sentence of SENTENCES) {
  await page.setContent(`<h2>${sentence}</h2><p>${sentence.repeat(4)}</p>`.repeat(150));
  await tryBudgets();
}
for (const path of PAGES) {
  await page.goto(site.origin + path);
  await sleep(1500);
  await tryBudgets();
  await judgeRefs();
}

await page.goto(site.origin + LARGE_PAGE);
const whole = countTokens(await compact());
await page.locator("#sidebarbutton").first().click();
finish({
  changes: (100 * countTokens(await compact({ changes: true }))) / whole,
  worstMiss: Math.max(...misses),
  agreement: (100 * counts.agreeing) / (counts.refs - counts.unnamed),
  unnamed: (100 * counts.unnamed) / counts.refs,
  viewport: await timeOf(5, () => compact({ scope: "only_within_viewport" })),
  subtree: await timeOf(5, () => page.locator("#truth-value-testing").snapshot({ compact: true })),
  tree: await timeOf(2, () => send("Accessibility.getFullAXTree")),
});
await close();
site.close();
