// A tour of the library: a busy page on real Chromium, its events through the ring, and the result through the sink.
import { readFileSync } from "node:fs";
import * as native from "ego-native";
import { launch } from "ego-native/chromium";
import { Reporter } from "ego-native/reporter";
import { openSite } from "./site.mjs";

const REQUESTS = 2000;
const progress = new Reporter({ out: process.stderr }).progress(["browser", "page", "drain"]);
async function phase(work) {
  progress.startPhase();
  const result = await work();
  progress.completePhase();
  return result;
}

async function startBrowser() {
  try {
    return (globalThis.ego = await launch());
  } catch (error) {
    console.log(`Chromium did not start: ${error.message}\nReplaying a small recorded trace instead.`);
  }
}

async function visitBusyPage() {
  const site = await openSite();
  await Promise.all([native.browserCdp("Network.enable"), native.browserCdp("Runtime.enable")]);
  await native.browserCdp("Page.navigate", { url: `${site.origin}/busy?count=${REQUESTS}` });
  return site;
}

function replayTrace() {
  for (const line of readFileSync(new URL("trace.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n"))
    native.handleMessage(line);
}

async function watchPage(host) {
  let messages = 0;
  native.subscribeBrowserEvent("Runtime.consoleAPICalled", undefined, () => {
    if (++messages % (REQUESTS / 4) === 0) progress.updatePhase(messages / (REQUESTS + 100));
  });
  const predicate = (event) => event.params.args[0].value === "finished";
  const finished = native.waitForBrowserEvent({ method: "Runtime.consoleAPICalled", predicate }, 120_000);
  const site = await (host ? visitBusyPage() : replayTrace());
  await finished;
  site?.close();
  console.log(`A subscriber heard ${messages} console messages, and a wait ended at the last one.`);
}

function drain() {
  const { received, buffered, bytes, dropped } = native.eventStats();
  console.log(
    `${received} messages came. The ring holds ${buffered} events in ${Math.round(bytes / 1024)} KiB, and dropped the ${dropped} oldest.`,
  );
  const responses = native.drainBrowserEvents({ method: "Network.responseReceived" });
  console.log(
    `A filtered drain took ${responses.length} responses, and a full one the other ${native.drainBrowserEvents().length} events.`,
  );
}

async function showHardStop(host) {
  console.log(
    "\nNow a script logs, the user takes the browser back, and the script swallows the error. It prints only:\n",
  );
  native.flushSink(process.stdout);
  native.resetSink();
  console.log("This line is never shown.");
  if (!host) return native.markHardStop("The user has control of this task space. Stop here and do not retry.");
  await host.handOffTaskSpace();
  await native.browserCdp("Page.reload").catch(() => console.log("Nor is this one."));
  await host.close();
}

native.captureConsole();
native.installLifecycleFlush();
const host = await phase(startBrowser);
await phase(() => watchPage(host));
await phase(drain);
await showHardStop(host);
