// Reading a very large page; in milliseconds.
import { setTimeout as sleep } from "node:timers/promises";
import { check, finish, size, timeOf } from "../measure.mjs";
import { LARGE_PAGE, openRealPages } from "../real-pages.mjs";
import { CLIENTS } from "./clients.mjs";
import { SHOWN } from "./floor.mjs";

const [{ page, send, close }, site] = [await CLIENTS.native(), await openRealPages()];
const reopen = () =>
  page
    .goto("about:blank")
    .then(() => page.goto(site.origin + LARGE_PAGE))
    .then(() => sleep(1000));

const first = await timeOf(size, async () => check((await page.look()).includes("Built-in Types"), "a look"), reopen);
let edition = 0;
const again = await timeOf(
  size,
  async () => check((await page.look()).includes(`Edition ${edition}`), "a look at the change"),
  () => page.evaluate(`document.querySelector("h1 + p").textContent = "Edition ${++edition}"`).then(() => sleep(300)),
);
const link = page.getByRole("link", { name: "Report a Bug" });
const role = await timeOf(size, async () => check((await link.count()) > 0, "a role"));
const floor = await timeOf(3, () => send("Runtime.evaluate", { expression: SHOWN }), reopen);
finish({ first, again, share: again / first, role, floor });
await close();
site.close();
