// Reading a very large page, beside the release that had no look; in milliseconds.
import { setTimeout as sleep } from "node:timers/promises";
import { builtEarlierRelease } from "../earlier-release.mjs";
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { LARGE_PAGE, openRealPages } from "../real-pages.mjs";

const isToday = subject === "native";
const load = (name) => import(isToday ? `ego-native/${name}` : `${builtEarlierRelease()}/${name}.js`);
const host = (globalThis.ego = await (await load("chromium")).launch());
const [{ page }, site] = [(await load("sdk")).installEgoSdk({}, { cliLog: console.log }), await openRealPages()];
const firstLook = () => (isToday ? page.look() : page.snapshot({ compact: true, maxTokens: 2000 }));
const nextLook = () => (isToday ? page.look() : page.snapshot({ compact: true, changes: true }));
const reopen = () =>
  page
    .goto("about:blank")
    .then(() => page.goto(site.origin + LARGE_PAGE))
    .then(() => sleep(1000));

const first = await timeOf(size, async () => check((await firstLook()).includes("Built-in Types"), "a look"), reopen);
let edition = 0;
const again = await timeOf(
  size,
  async () => check((await nextLook()).includes(`Edition ${edition}`), "a look at the change"),
  () => page.evaluate(`document.querySelector("h1 + p").textContent = "Edition ${++edition}"`).then(() => sleep(300)),
);
const link = page.getByRole("link", { name: "Report a Bug" });
const role = await timeOf(size, async () => check((await link.count()) > 0, "a role"));
finish({ first, again, role, whole: await timeOf(3, () => page.snapshot({ compact: true }), reopen) });
await host.close();
site.close();
