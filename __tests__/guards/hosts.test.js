import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { startWithPort } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning } from "../support/process.js";
import { openSite } from "../support/site.js";

/** What a page can do to reach `there`. Each names itself in its path. */
const IN_PAGE = {
  frame: (url) => document.body.append(Object.assign(document.createElement("iframe"), { src: url })),
  popup: (url) => void window.open(url),
  form(url) {
    document.body.append(Object.assign(document.createElement("iframe"), { name: "result" }));
    const form = Object.assign(document.createElement("form"), { action: url, method: "post", target: "result" });
    document.body.appendChild(form).submit();
  },
  image: (url) => void (new Image().src = url),
  beacon: (url) => navigator.sendBeacon(url, "x"),
  fetch: (url) => void fetch(url, { mode: "no-cors" }).catch(() => {}),
  redirectedFetch: (url) => void fetch(`/to?${url}`, { mode: "no-cors" }).catch(() => {}),
  worker: (url) => void (window.kept = new Worker(`/worker.js?${url}`)),
  sharedWorker: (url) => void (window.shared = new SharedWorker(`/worker.js?${url}`)),
  serviceWorker: (url) => void navigator.serviceWorker.register(`/worker.js?${url}`),
  websocket: (url) => void new WebSocket(url.replace("http", "ws")),
  eventSource: (url) => void new EventSource(url),
  prefetch: (url) =>
    document.head.append(Object.assign(document.createElement("link"), { rel: "prefetch", href: url })),
};
const CHANNELS = [...Object.keys(IN_PAGE), "webrtc", "download", "navigation", "redirect", "cdp", "request"].toSorted();

const keeper = useKeeper();
const heard = new Set();
let site, other, stun, home, allowed;
let connections = 0;

beforeAll(async () => {
  site = await openSite();
  home = site.add("<title>home</title><body>home");
  allowed = `--allow-host=${new URL(home).host}`;
  site.add((request, response) => response.writeHead(302, { location: request.url.slice(4) }).end(), "/to");
  site.add(
    (_, response) =>
      response.setHeader("content-type", "text/javascript").end("fetch(location.search.slice(1), { mode: 'no-cors' })"),
    "/worker.js",
  );
  other = createServer((request, response) => {
    heard.add(request.url.slice(1));
    response.end();
  });
  other.on("connection", () => connections++);
  other.on("upgrade", (request, socket) => heard.add(request.url.slice(1)) && socket.destroy());
  await once(other.listen(0, "127.0.0.1"), "listening");
  stun = createSocket("udp4").on("message", () => heard.add("webrtc"));
  await once(stun.bind(0, "127.0.0.1"), "listening");
});
afterEach(async () => {
  await keeper.command(["forget"]);
  heard.clear();
  connections = 0;
});
afterAll(() => {
  site.close();
  other.closeAllConnections();
  other.close();
  stun.close();
});

const there = (path) => `http://127.0.0.1:${other.address().port}/${path}`;

async function tryAll(flags) {
  const calls = Object.entries(IN_PAGE).map(
    ([name, work]) => `await page.evaluate(${String(work).replace(/^form/, "function")}, "${there(name)}");`,
  );
  const input = `
    const task = await taskSpace("channels");
    const page = await task.newPage();
    await page.goto("${home}");
    ${calls.join("\n")}
    await page.evaluate(async (urls) => {
      const peer = (window.peer = new RTCPeerConnection({ iceServers: [{ urls }] }));
      peer.createDataChannel("x");
      await peer.setLocalDescription();
    }, "stun:127.0.0.1:${stun.address().port}");
    await page.request.get("${there("request")}").catch(() => {});
    const second = await task.newPage();
    await second.goto("${site.add(`<a download href="/to?${there("download")}">Get</a>`)}");
    await second.click("a");
    await second.goto("${there("navigation")}").catch(() => {});
    await second.goto("${site.origin}/to?${there("redirect")}").catch(() => {});
    await cdp("Target.createTarget", { url: "${there("cdp")}" }).catch(() => {});
    // What does not arrive cannot be waited for. The run without a guard shows that this is long enough.
    await page.waitForTimeout(2500);
    await Promise.all([page.close(), second.close()]);`;
  const { code, stderr } = await keeper.command(flags, { input });
  expect(code, stderr).toBe(0);
  heard.delete("favicon.ico");
  return [...heard].toSorted();
}

describe("--allow-host", () => {
  it("has a test in which every channel gets through without the guard", async () => {
    expect(await tryAll([])).toEqual(CHANNELS);
  });

  it("lets no channel through, also after a restart for which nobody names the guard", async () => {
    expect(await tryAll([allowed])).toEqual([]);
    const pid = Number(keeper.keeperPid());
    process.kill(pid, "SIGKILL");
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(await tryAll([])).toEqual([]);
    expect(connections).toBe(0);
  });

  it("holds with --once and --profile", async () => {
    expect(await tryAll([allowed, "--once", `--profile=${folderWith()}/profile`])).toEqual([]);
    expect(connections).toBe(0);
  });

  it("says what was blocked, and how the person can allow it", async () => {
    const host = new URL(there("")).host;
    const opened = await keeper.command([allowed, "open", there("x")]);
    expect(opened.code).toBe(1);
    expect(opened.stderr).toContain(`blocked ${host}`);
    expect(opened.stderr).toContain(`--allow-host ${host}`);
    const { stdout } = await keeper.command(["open", site.add(`<img src="${there("image")}">Shop`)]);
    expect(stdout).toContain(`blocked ${host}`);
  });

  it("closes file: unless it is listed", async () => {
    const file = `file://${folderWith({ "a.txt": "private words" })}/a.txt`;
    expect((await keeper.command([allowed, "--once", "open", file])).stderr).toContain("blocked file:");
    expect((await keeper.command(["--allow-host=file:", "--once", "open", file])).stdout).toContain("private words");
  });

  it("refuses a keeper that was started without the guard", async () => {
    await keeper.round("await page.title()");
    const { code, stderr } = await keeper.command([allowed, "open", there("x")]);
    expect([code > 0, connections]).toEqual([true, 0]);
    expect(stderr).toContain("ego-native stop");
  });

  it("works together with --proxy", async () => {
    const asked = [];
    const proxy = createServer((request, response) => {
      asked.push(new URL(request.url).host);
      response.setHeader("content-type", "text/html").end('through the proxy <img src="http://evil.test/a.png">');
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const flags = ["--once", `--proxy=127.0.0.1:${proxy.address().port}`, "--allow-host=*.shop.test"];
    const { stdout } = await keeper.command([...flags, "open", "http://www.shop.test/"]);
    proxy.close();
    expect(stdout).toContain("through the proxy");
    expect(new Set(asked)).toEqual(new Set(["www.shop.test"]));
  });

  it("guards the agent's tabs in a browser that it connects to, and says once what it cannot hold", async () => {
    const browser = await startWithPort();
    const flags = [`--connect=${browser.port}`, allowed];
    const first = await keeper.command([...flags, "open", site.add(`<img src="${there("image")}">Shop`)]);
    const second = await keeper.command([...flags, "open", there("navigation")]);
    await keeper.command([flags[0], "forget"]);
    browser.kill();
    expect(first.stderr).toContain("WebSockets");
    expect(second.stderr).toContain("blocked");
    expect(second.stderr).not.toContain("WebSockets");
    expect([...heard]).toEqual([]);
  });
});
