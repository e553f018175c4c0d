// Each client on the same Chromium: `send` is a raw command to one tab, and `page` is its high-level API.
import { createRequire } from "node:module";
import * as native from "ego-native";
import { launch } from "ego-native/chromium";
import { installEgoSdk } from "ego-native/sdk";
import { openPipeHost } from "../../examples/pipe-host.mjs";
import { peer } from "../measure.mjs";

const executablePath = createRequire(import.meta.url)("ego-native/addon").findBrowser();
const args = ["--no-sandbox", "--disable-background-networking"];

async function throughSession(browser, page, session) {
  return { page, send: (method, params) => session.send(method, params), close: () => browser.close() };
}
const launchPuppeteer = (pipe) => peer("puppeteer-core").launch({ executablePath, args, pipe });

export const CLIENTS = {
  async native() {
    const host = (globalThis.ego = await launch());
    const { page } = installEgoSdk({}, { cliLog: console.log });
    // It may be that of an earlier browser.
    native.invalidateSession();
    const sessionId = await native.ensureSession();
    const send = async (method, params) => (await native.rawCdp(method, params, sessionId, 300_000)).result;
    return { page, send, close: host.close };
  },
  async "JS host"() {
    const [host, waiting] = [await openPipeHost(executablePath), new Map()];
    host.onCDPMessage = (text) => {
      const { id, result } = JSON.parse(text);
      waiting.get(id)?.(result);
    };
    const send = (method, params, sessionId) =>
      new Promise((resolve) =>
        host.sendCDPMessage(
          JSON.stringify({ id: waiting.set(waiting.size + 1, resolve).size, method, params, sessionId }),
        ),
      );
    const [{ targetId }] = (await host.listTabs()).tabs;
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    return { send: (method, params) => send(method, params, sessionId), close: host.close };
  },
  async "Playwright library"() {
    const browser = await peer("playwright-core").chromium.launch({ executablePath, args });
    const page = await browser.newPage();
    return throughSession(browser, page, await page.context().newCDPSession(page));
  },
  async puppeteer() {
    const browser = await launchPuppeteer(true);
    const page = await browser.newPage();
    return throughSession(browser, page, await page.createCDPSession());
  },
  // It cannot launch a browser.
  async CRI() {
    const browser = await launchPuppeteer(false);
    await browser.disconnect();
    const client = await peer("chrome-remote-interface")({
      host: "127.0.0.1",
      port: new URL(browser.wsEndpoint()).port,
    });
    return {
      send: (method, params) => client.send(method, params),
      close: () => client.send("Browser.close").catch(() => {}),
    };
  },
};
