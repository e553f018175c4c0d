// Records the events of a real page.
import { createBrowserRuntime } from "ego-native";
import { launch } from "ego-native/chromium";
import { openSite } from "../examples/site.mjs";

export async function recordTrace(requests) {
  const [host, site, trace] = [await launch(), await openSite(), []];
  const { browserCdp } = createBrowserRuntime({ host: () => host });
  await Promise.all([browserCdp("Network.enable"), browserCdp("Runtime.enable")]);
  await browserCdp("Page.navigate", { url: `${site.origin}/busy?count=${requests}` });
  await new Promise((resolve) => {
    host.onCDPMessage = (text) => trace.push(text) && text.includes('"value":"finished"') && resolve();
  });
  site.close();
  await host.close();
  return trace;
}
