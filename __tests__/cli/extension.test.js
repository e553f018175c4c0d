// A window that an extension opens, as a wallet does to ask for approval.
import { expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

const site = useSite();
const { command } = useKeeper();

test("is told as a popup, and can be used", async () => {
  const extension = folderWith({
    "manifest.json": JSON.stringify({
      manifest_version: 3,
      name: "Wallet",
      version: "1",
      background: { service_worker: "worker.js" },
      content_scripts: [{ matches: ["http://127.0.0.1/*"], js: ["page.js"] }],
    }),
    "page.js": `document.body.append("Ready"); document.body.onclick = () => chrome.runtime.sendMessage("ask")`,
    "worker.js": `chrome.runtime.onMessage.addListener(() => void chrome.windows.create({ url: "ask.html", type: "popup" }))`,
    "ask.html": "<title>Approve</title><label><input type=checkbox>Allow</label>",
  });
  const url = site.add("<button>Connect</button>");
  const said = async (...args) => (await command(args)).stdout;
  await command([`--browser-arg=--load-extension=${extension}`, "open", url]);
  await expect.poll(() => said("--all", "reload")).toContain("Ready");
  let told = await said("click", "Connect");
  await expect.poll(async () => (told += await said("look"))).toMatch(/popup .*ask\.html/);
  expect(await said("do", "tab Approve; check Allow; get Allow")).toContain('Allow: "checked"');
});
