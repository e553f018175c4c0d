import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer, request as send } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, inject, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openSite } from "../support/site.js";

const inPage = (code) => `page.evaluate((url) => { ${code} }, url)`;
/** A picture's GET, which `handling` turns into a write. */
const byRoute = (handling) =>
  `page.route("**/" + name + ".png", (route) => ${handling}).then(() => page.evaluate((name) => { new Image().src = name + ".png" }, name))`;
/** Each sends a write to `url`. */
const FROM_THE_BROWSER = {
  fetch: inPage('fetch(url, { method: "POST", mode: "no-cors" }).catch(() => {})'),
  form: inPage(`document.body.append(Object.assign(document.createElement("iframe"), { name: url }));
    document.body.appendChild(Object.assign(document.createElement("form"), { action: url, method: "post", target: url })).submit()`),
  beacon: inPage("navigator.sendBeacon(url)"),
  pageFetch: 'page.fetch(url, { method: "POST" })',
  fetchBrowser: 'fetch.browser(url, { method: "POST" })',
  routeContinue: byRoute('route.continue({ method: "DELETE", url })'),
  routeFallback: byRoute('route.fallback({ method: "POST", url })'),
  cdp: `cdp("Runtime.evaluate", { expression: 'navigator.sendBeacon("' + url + '")' })`,
};
const FROM_NODE = {
  pageRequest: "page.request.post(url)",
  fetchServer: 'fetch.server(url, { method: "POST" })',
  routeFetch: byRoute('route.fetch({ method: "POST", url }).catch(() => {}).then(() => route.abort())'),
};
const namesOf = (ways) => Object.keys(ways).flatMap((name) => [name, `${name}-redirected`]);
const ALL = namesOf({ ...FROM_THE_BROWSER, ...FROM_NODE });
const LOGIN = "ada:p%40ss";

const keeper = useKeeper();
const servers = [];
let site, other, home, proxy, socks, secure, writes, carried;

async function listen(server) {
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Both proxies take every name for this machine, and reach only the servers of this file. */
function carry(client, port, greeting) {
  if (!servers.some((server) => server.address().port === port)) return client.destroy();
  carried.push("tunnel");
  const server = connect(port, "127.0.0.1", () => client.write(greeting) && client.pipe(server).pipe(client));
  for (const socket of [client, server]) socket.on("error", () => {});
}

function httpProxy() {
  const isKnown = ({ headers }) => headers["proxy-authorization"] === `Basic ${btoa("ada:p@ss")}`;
  return createServer((request, response) => {
    if (!isKnown(request)) return response.writeHead(407, { "proxy-authenticate": 'Basic realm="p"' }).end();
    const { port, pathname, search } = new URL(request.url);
    if (!servers.some((server) => String(server.address().port) === port)) return response.destroy();
    carried.push(pathname);
    const options = { method: request.method, headers: { ...request.headers, via: "proxy" } };
    const onward = send(`http://127.0.0.1:${port}${pathname}${search}`, options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  }).on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (isKnown(request)) carry(socket, Number(request.url.split(":")[1]), "HTTP/1.1 200 OK\r\n\r\n");
    else socket.end('HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm="p"\r\nContent-Length: 0\r\n\r\n');
  });
}

function socksProxy() {
  return createTcpServer((client) =>
    client.once("data", () => {
      client.on("error", () => {}).write(Buffer.from([5, 0]));
      client.once("data", (asked) =>
        carry(client, asked.readUInt16BE(asked.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])),
      );
    }),
  );
}

const echo = ({ headers, url }, response) =>
  response
    .writeHead(200, { "content-type": "text/plain", "content-encoding": "gzip" })
    .end(gzipSync([url, headers.via, /iPhone/.test(headers["user-agent"]), headers["x-extra"]].join()));

beforeAll(async () => {
  [site, other] = await Promise.all([openSite(), openSite()]);
  servers.push(site.server, other.server);
  home = site.add("<body>home");
  site.add((request, response) => response.writeHead(307, { location: request.url.slice(4) }).end(), "/to");
  site.add(echo, "/echo");
  other.server.prependListener("request", ({ method, url, headers }) => {
    if (!/GET|OPTIONS/.test(method)) writes.push(url.slice(1) + (headers.via ? " by proxy" : ""));
  });
  const cwd = folderWith();
  const making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout key -out cert";
  execFileSync("openssl", making.split(" "), { cwd, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(`${cwd}/${name}`));
  secure = await listen(createSecureServer({ key, cert }, echo));
  [proxy, socks] = [await listen(httpProxy()), await listen(socksProxy())];
});
beforeEach(() => void ([writes, carried] = [[], []]));
afterAll(() => servers.forEach((server) => server.close().closeAllConnections?.()));

describe("every way out", () => {
  const hosts = () => `--allow-host=${new URL(home).host}`;
  const byProxy = () => `--proxy=http://${LOGIN}@127.0.0.1:${proxy}`;
  const GUARDS = [
    ["no guard", () => [], ALL],
    ["allowed hosts", () => [hosts()], []],
    ["writes deny", () => ["--writes=deny"], []],
    ["writes ask", () => ["--writes=ask"], []],
    ["a proxy", () => [byProxy()], ALL.map((name) => `${name} by proxy`)],
    ["a proxy and allowed hosts", () => [byProxy(), hosts()], []],
    ...(process.platform === "linux"
      ? [
          ["confinement", () => ["--confine"], namesOf(FROM_THE_BROWSER)],
          ["confinement and writes deny", () => ["--confine", "--writes=deny"], []],
        ]
      : []),
  ];

  it.each(GUARDS)("with %s", async (_, flags, expected) => {
    const ways = Object.entries({ ...FROM_THE_BROWSER, ...FROM_NODE });
    const input = `await page.goto("${home}");
      for (const [own, go] of [${ways.map(([name, code]) => `["${name}", async (name, url) => ${code}]`)}])
        for (const [name, start] of [[own, ""], [own + "-redirected", "${site.origin}/to?"]])
          go(name, start + "${other.origin}/" + name).catch(() => {});
      // What does not arrive cannot be waited for. The run without a guard shows that this is long enough.
      await new Promise((resolve) => setTimeout(resolve, 2500));
      process.exit(0);`;
    // The first step of a redirect may always be taken.
    const config = `--config=${folderWith({ "c.json": '{ "allowWrites": ["/to"] }' })}/c.json`;
    const { code, stderr } = await keeper.command(["--once", config, ...flags()], { input, cwd: folderWith() });
    expect(code, stderr).toBe(0);
    expect(writes.toSorted()).toEqual(expected.toSorted());
  });
});

describe("the tab's way", () => {
  const named = (host) => `http://${host}:${new URL(home).port}/echo`;
  /** What the tab, `page.request`, `fetch.server` and `route.fetch` get from each URL, where all get the same. */
  async function answers(flags, urls, env) {
    const input = `await page.emulate({ device: "iPhone 15" }); await page.setExtraHTTPHeaders({ "X-Extra": "1" });
      for (const url of ${JSON.stringify(urls)}) {
        await page.goto(url);
        const texts = [await page.innerText("body"), await (await page.request.get(url)).text(), await fetch.server(url)];
        await page.route(url, async (route) => route.fulfill({ response: await route.fetch() }));
        console.log([...new Set([...texts, await fetch.browser(url)])].join(" or "));
      }`;
    const { stdout, stderr, code } = await keeper.command(["--once", "--ignore-https-errors", ...flags], {
      input,
      env,
    });
    expect(code, stderr).toBe(0);
    return stdout.trim().split("\n");
  }
  const [DIRECT, PROXIED] = ["/echo,,true,1", "/echo,proxy,true,1"];

  it("has its proxy with the password, its certificate setting, its user agent and its headers", async () => {
    const urls = [named("shop.test"), `https://shop.test:${secure}/echo`];
    expect(await answers([`--proxy=http://${LOGIN}@127.0.0.1:${proxy}`], urls)).toEqual([PROXIED, DIRECT]);
    const bySocks = [`--proxy=socks5://127.0.0.1:${socks}`, "--allow-host=shop.test"];
    expect(await answers(bySocks, urls)).toEqual([DIRECT, DIRECT]);
  });

  it.runIf(process.platform === "linux").each([[[]], [["--allow-host=*.test", "--allow-host=127.0.0.1"]]])(
    "has the system's proxy, with %j",
    async (flags) => {
      const address = `http://${LOGIN}@127.0.0.1:${proxy}`;
      const env = { http_proxy: address, https_proxy: address, no_proxy: "inner.test", XDG_CURRENT_DESKTOP: undefined };
      const urls = [named("shop.test"), `https://shop.test:${secure}/echo`, `https://127.0.0.1:${secure}/echo`];
      expect(await answers(flags, urls, env)).toEqual([PROXIED, DIRECT, DIRECT]);
    },
  );

  it.runIf(process.platform === "linux")("leaves out the proxy for an allowed host in no_proxy", async () => {
    const flags = ["--once", "--allow-host=inner.test", "--browser-arg=--host-resolver-rules=MAP * 127.0.0.1"];
    const env = { http_proxy: `http://${LOGIN}@127.0.0.1:${proxy}`, no_proxy: "inner.test" };
    expect((await keeper.command([...flags, "open", named("inner.test")], { env })).stdout).toContain("/echo,,false");
    expect(carried).toEqual([]);
  });

  it.runIf(process.platform === "linux")("does not tell a confined script the proxy's password", async () => {
    const input = `const write = { method: "GET", url: "${home}", contentType: "", body: "", isCut: false };
      console.log(await ego[Symbol.for("ego-native.hub")].ask("clearRequest", { write, waitMs: 1 }))`;
    const flags = ["--once", "--confine", `--proxy=http://${LOGIN}@127.0.0.1:${proxy}`];
    expect((await keeper.command(flags, { input, cwd: folderWith() })).stderr).toContain("cannot open a connection");
  });

  it("refuses to run in a browser whose proxy setting outranks the gate", async () => {
    const script = `#!/bin/sh\nexec "${inject("browser")}" "$@" --no-proxy-server`;
    const executable = `${folderWith({ browser: script })}/browser`;
    chmodSync(executable, 0o700);
    const flags = ["--once", `--executable=${executable}`, `--allow-host=${new URL(home).host}`];
    const { code, stdout, stderr } = await keeper.command([...flags, "-e", 'console.log("ran")']);
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toContain("allowed hosts cannot be enforced");
  });
});
