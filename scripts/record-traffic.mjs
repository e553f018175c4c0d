// @ts-check
// Records what a hub and a real Chromium say to each other, for the hub's tests: src/host/hub/traffic.jsonl.
// The browser is started through this same file, which then sits between the two.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chmodSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const RECORDING = join(import.meta.dirname, "../src/host/hub/traffic.jsonl");
const SITE = "http://127.0.0.1:47001";
const PAUSE_MS = 700;

/** @param {import("node:stream").Readable} from @param {import("node:stream").Writable} to */
function copy(from, to) {
  let rest = "";
  from.setEncoding("utf8").on("data", (text) => {
    const messages = (rest + text).split("\0");
    rest = messages.pop() ?? "";
    for (const message of messages) appendFileSync(RECORDING, `${message.replaceAll(tmpdir(), "/temp")}\n`);
    to.write(text);
  });
}

function relay() {
  const browser = createRequire(import.meta.url)("ego-native/addon").findBrowser();
  const { stdio } = spawn(browser, process.argv.slice(3), { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const hub = new Socket({ fd: 3 });
  copy(hub, /** @type {Socket} */ (stdio[3]));
  copy(/** @type {Socket} */ (stdio[4]), hub);
}

async function record() {
  const [{ createBrowserRuntime }, { launch }] = await Promise.all([
    import("ego-native"),
    import("ego-native/chromium"),
  ]);
  const page = "<title>Recorded</title><link rel=icon href=data:,><script>console.log('logged')</script>";
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
  await once(server.listen(Number(new URL(SITE).port), "127.0.0.1"), "listening");
  const executable = join(mkdtempSync(join(tmpdir(), "record-")), "browser");
  writeFileSync(executable, `#!/bin/sh\nexec "${process.execPath}" "${import.meta.filename}" relay "$@"\n`);
  chmodSync(executable, 0o755);
  writeFileSync(RECORDING, "");

  const host = await launch({ executable });
  const { rawCdp } = createBrowserRuntime({ host: () => host });
  host.useTaskSpace((await host.createTaskSpace("work")).id ?? 0);
  const [{ targetId = "" } = {}] = (await host.listTabs()).tabs ?? [];
  const attach = async () => (await rawCdp("Target.attachToTarget", { targetId, flatten: true })).result.sessionId;
  const session = await attach();
  /** @param {string} method @param {object} params */
  const step = (method, params) =>
    rawCdp(method, params, session).then(
      () => sleep(PAUSE_MS),
      () => sleep(PAUSE_MS),
    );
  await step("Page.navigate", { url: SITE });
  await step("Runtime.evaluate", { expression: "void open('/popup', '', 'noopener')", userGesture: true });
  await step("Runtime.evaluate", { expression: "void setTimeout(alert, 100, 'Hello')" });
  await attach();
  await step("Page.handleJavaScriptDialog", { accept: true });
  await step("Page.crash", {});
  await step("Page.reload", {});
  await host.close();
  server.close();
}

if (process.argv[2] === "relay") relay();
else await record();
