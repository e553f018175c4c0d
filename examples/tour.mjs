// A tour of the library: a busy page on real Chromium, its events through the ring, and the result through the sink.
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

async function visitBusyPage() {
  const site = await openSite();
  await Promise.all([native.browserCdp("Network.enable"), native.browserCdp("Runtime.enable")]);
  await native.browserCdp("Page.navigate", { url: `${site.origin}/busy?count=${REQUESTS}` });
  return site;
}

async function watchPage() {
  let messages = 0;
  native.subscribeBrowserEvent("Runtime.consoleAPICalled", undefined, () => {
    if (++messages % (REQUESTS / 4) === 0) progress.updatePhase(messages / (REQUESTS + 100));
  });
  const predicate = (event) => event.params.args[0].value === "finished";
  const finished = native.waitForBrowserEvent({ method: "Runtime.consoleAPICalled", predicate }, 120_000);
  const site = await visitBusyPage();
  await finished;
  site.close();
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
  await host.handOffTaskSpace();
  await native.browserCdp("Page.reload").catch(() => console.log("Nor is this one."));
  await host.close();
}

native.captureConsole();
native.installLifecycleFlush();
const host = (globalThis.ego = await phase(launch));
await phase(watchPage);
await phase(drain);
await showHardStop(host);
