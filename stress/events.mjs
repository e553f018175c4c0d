// Ten minutes of a page's events through the keeper: most unread, some heard, some drained.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createBrowserRuntime } from "ego-native";
import { attach } from "ego-native/chromium";
import { CLI, start } from "../__tests__/support/process.js";
import { expectFlat, resourcesOf, SESSION_COUNTER, statusOf } from "./resources.mjs";

const SECONDS = 600;
const STORM = `<script>setInterval(() => { for (let n = 0; n < 50; n++) emit("x".repeat(600)); console.log("tick") }, 10)</script>`;

export async function run() {
  const [host, own, kept] = [await attach(), [], []];
  const { browserCdp, drainBrowserEvents, eventStats, subscribeBrowserEvent, waitForBrowserEvent } =
    createBrowserRuntime({ host: () => host });
  const keeper = statusOf(host.pid, "PPid");
  let heard = 0;
  subscribeBrowserEvent("Runtime.consoleAPICalled", undefined, () => heard++);
  try {
    await browserCdp("Runtime.enable");
    await browserCdp("Runtime.addBinding", { name: "emit" });
    for (let second = 0; second < SECONDS; second++) {
      if (second % 60 === 0) await browserCdp("Page.navigate", { url: `data:text/html,${STORM}` });
      if (second === 0) await browserCdp("Page.addScriptToEvaluateOnNewDocument", SESSION_COUNTER);
      await sleep(1000);
      await waitForBrowserEvent({ method: "Runtime.consoleAPICalled" });
      drainBrowserEvents(second % 30 === 0 ? {} : { method: "Runtime.consoleAPICalled" });
      const { result } = await browserCdp("Runtime.evaluate", { expression: "globalThis.sessions ?? 0" });
      own.push(resourcesOf(process.pid));
      kept.push({ ...resourcesOf(keeper), sessions: result.result.value });
    }
    const { received, dropped, malformed } = eventStats();
    assert.ok(
      heard > SECONDS && dropped > 0 && malformed === 0,
      "the storm did not fill the buffer, or broke a message",
    );
    return `${received} events; ${expectFlat("the script", own)}; ${expectFlat("the keeper", kept)}`;
  } finally {
    await start([CLI, "forget"]).done;
  }
}
