import { spawn } from "node:child_process";
import { once } from "node:events";
import { createBrowserRuntime } from "ego-native";
import { afterAll, beforeAll, describe, inject } from "vitest";
import { folderWith } from "./process.js";
import { openSite } from "./site.js";

export const BROWSER = inject("browser");
export const describeInBrowser = describe;

/** A site that lives as long as the file's tests. */
export function useSite() {
  const site = {};
  beforeAll(async () => void Object.assign(site, await openSite()));
  afterAll(() => site.close());
  return site;
}

/** A browser of somebody else's, with a debugging port. */
export async function startWithPort(profile = folderWith()) {
  const flags = [
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--disable-popup-blocking",
    "--remote-debugging-port=0",
  ];
  const args = [...flags, `--user-data-dir=${profile}`, "data:text/html,<title>Theirs</title>"];
  const child = spawn(BROWSER, args, { stdio: ["ignore", "ignore", "pipe"], detached: true });
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  while (!/ws:\/\/\S+\n/.test(said)) await once(child.stderr, "data");
  const endpoint = /ws:\/\/\S+/.exec(said)[0];
  return {
    endpoint,
    port: Number(new URL(endpoint).port),
    pid: child.pid,
    kill: () => process.kill(-child.pid, "SIGKILL"),
  };
}

/** A runtime on `host`, with shorthands. */
export function drive(host) {
  const runtime = createBrowserRuntime({
    host: () => host,
    buildError: (failure) => Object.assign(new Error(failure.error), failure),
  });
  const cdp = async (...args) => (await runtime.browserCdp(...args)).result;
  const evaluate = async (expression, sessionId) =>
    (
      await cdp(
        "Runtime.evaluate",
        { expression, returnByValue: true, awaitPromise: true, userGesture: true },
        sessionId,
        60_000,
      )
    ).result.value;
  async function open(url) {
    const loaded = runtime.waitForBrowserEvent(
      { method: "Page.loadEventFired", sessionId: await runtime.ensureSession() },
      60_000,
    );
    await Promise.all([cdp("Page.navigate", { url }), loaded]);
  }
  async function enterSpace(name = "space") {
    const { id } = await host.createTaskSpace(name);
    host.useTaskSpace(id);
    runtime.invalidateSession();
    return id;
  }
  return { ...runtime, host, cdp, evaluate, open, enterSpace };
}
