// Code runs several times slower at its first call. So a standby goes through a round while time is free, and only reads.
import { Operation } from "../cdp/operation.js";
import { formatLine, isHardStop, OutputSink } from "../core.js";
import { gesture } from "../engine/input/gesture.js";
import { observe } from "../engine/receipts.js";
import type { HubClient } from "../host/hub.js";
import { snapshotRequest } from "../host/snapshot-options.js";
import type { ChromiumHost } from "../host/types.js";
import { globalDriver, pageOn } from "../sdk/context.js";
import { parseOptions } from "./options.js";
import { adopt, defineOwnHelpers } from "./run.js";
import { loadScript } from "./script.js";

/** A busy page is left for the script to meet. */
const TIMEOUT_MS = 1000;
const ROUNDS = 2;

export async function rehearse(ego: ChromiumHost): Promise<void> {
  for (const name of ["tty", "net", "os", "util", "stream", "fs/promises"]) process.getBuiltinModule(`node:${name}`);
  process.getBuiltinModule("node:module").syncBuiltinESMExports();
  const { source } = parseOptions(["--timeout", "1s", "-e", "await 0"]);
  await (
    await loadScript(undefined, source)
  )();
  snapshotRequest({ compact: true }, {});
  new OutputSink({ maxBytes: "1k" }).append(formatLine(["text", { value: 1 }]));

  defineOwnHelpers();
  await attachToLatestTab(ego, ROUNDS);
}

/** The next command most likely wants this tab, and then finds it attached. */
export async function attachToLatestTab(ego: ChromiumHost, rounds = 0): Promise<void> {
  adopt(ego);
  try {
    if (rounds > 0) await globalDriver.browser.spaces.list();
    await readLatestTab(rounds);
  } catch (error) {
    // That would be the next script's whole output. The keeper starts another standby.
    if (isHardStop(error)) process.exit(0);
  }
  globalDriver.browser.setCurrent();
  Reflect.deleteProperty(globalThis, "ego");
}

async function readLatestTab(rounds: number): Promise<void> {
  const browser = globalDriver.browser;
  const hub = browser.hub as HubClient;
  const targetId = await hub.ask("latestTab", {});
  if (!targetId) return;
  const page = browser.page(targetId);
  const operation = new Operation(TIMEOUT_MS);
  await page.attach(operation);
  if (page.dialog) return;
  await page.frames.top.world(operation);
  browser.setCurrent(targetId);
  for (let round = 0; round < rounds; round++) {
    // Once this tab has closed, the global `page` would open the default space to find another.
    const api = pageOn(targetId);
    await api.title();
    await api.getAttribute(":root", "lang", { timeout: 0 });
    // Without history this would follow requests, which a sleeping client does not hear of.
    if (hub.ready.history)
      await observe(page, operation, false, () => gesture(page, operation, { noWaitAfter: true }, async () => {}));
  }
}
