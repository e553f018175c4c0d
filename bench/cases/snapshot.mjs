// The snapshot of a page with `size` nodes: microseconds, and bytes of our process's growth, for each.
import { check, finish, size } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";

const { page, close } = await CLIENTS.native();
// A button is three nodes of the accessibility tree.
const buttons = Math.round(size / 3);
await page.setContent(
  Array.from({ length: buttons }, (_, n) => `<button style="display: block">${n}</button>`).join(""),
  { timeout: 120_000 },
);
await page.screenshot({ timeout: 120_000 });
const [began, idleBytes] = [performance.now(), process.memoryUsage.rss()];
check((await page.snapshotRaw({ timeout: 120_000 })).refs.length === buttons, "the snapshot");
finish({
  us: ((performance.now() - began) * 1000) / size,
  bytes: (process.resourceUsage().maxRSS * 1024 - idleBytes) / size,
});
await close();
