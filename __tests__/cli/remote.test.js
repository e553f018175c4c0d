import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BROWSER, describeInBrowser, startWithPort, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

function makeCertificate() {
  const [key, cert] = ["key", "cert"].map((name) => join(folderWith(), name));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  return { path: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

describeInBrowser("the browser from the command line", () => {
  const site = useSite();
  const { command, home } = useKeeper();
  const show = (url, flags) =>
    command(["--once", ...flags, "-e", `await page.goto("${url}"); console.log(await page.innerText("body"))`]);

  test("--executable and --browser-arg", async () => {
    const url = site.add((request, response) => response.end(request.headers["user-agent"]));
    expect(
      (
        await show(url, [
          "--executable",
          BROWSER,
          "--browser-arg",
          "--user-agent=Custom",
          "--browser-arg",
          "--mute-audio",
        ])
      ).stdout,
    ).toBe("Custom\n");
  });

  test("a --browser-arg adds to the features that we disable, and can enable one of them", async () => {
    const flags = ["--disable-features=WebUsb", "--enable-features=Translate"].flatMap((flag) => [
      "--browser-arg",
      flag,
    ]);
    const { stdout } = await show("chrome://version", flags);
    const disabled = [...stdout.matchAll(/--disable-features=(\S+)/g)].at(-1)[1].split(",");
    expect(disabled).toEqual(expect.arrayContaining(["PaintHolding", "WebUsb"]));
    expect(disabled).not.toContain("Translate");
  });

  test("--proxy with credentials", async () => {
    const port = await listen(
      http.createServer((request, response) => {
        const given = request.headers["proxy-authorization"];
        response
          .writeHead(given ? 200 : 407, { "proxy-authenticate": "Basic realm=test" })
          .end(given && `${request.url} ${atob(given.slice(6))}`);
      }),
    );
    expect((await show("http://shop.test/", ["--proxy", `http://ada:p%40ss@127.0.0.1:${port}`])).stdout).toBe(
      "http://shop.test/ ada:p@ss\n",
    );
  });

  test("--ignore-https-errors", async () => {
    const url = `https://localhost:${await listen(https.createServer(makeCertificate(), (_, response) => response.end("secure")))}/`;
    expect([(await show(url, [])).stderr, (await show(url, ["--ignore-https-errors"])).stdout]).toEqual([
      expect.stringContaining("ERR_CERT"),
      "secure\n",
    ]);
  });

  test("--connect through TLS with a header, whose tokens show nowhere", async () => {
    const [theirs, certificate] = [await startWithPort(), makeCertificate()];
    onTestFinished(theirs.kill);
    const gateway = https.createServer(certificate).on("upgrade", ({ headers }, socket) => {
      if (headers.authorization !== "Bearer t0ken") return socket.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
      const inner = connect(theirs.port, "127.0.0.1");
      const passed = ["upgrade", "connection", "sec-websocket-key", "sec-websocket-version"].map(
        (name) => `${name}: ${headers[name]}\r\n`,
      );
      inner.write(`GET ${new URL(theirs.endpoint).pathname} HTTP/1.1\r\nHost: 127.0.0.1\r\n${passed.join("")}\r\n`);
      for (const [from, to] of [[socket, inner], [inner, socket]]) from.on("error", () => to.destroy()).pipe(to); // prettier-ignore
    });
    const url = `wss://localhost:${await listen(gateway)}/pool?key=t0ken`;
    const [flags, env] = [
      ["--connect", url, "--header", "Authorization: Bearer t0ken"],
      { NODE_EXTRA_CA_CERTS: certificate.path },
    ];
    onTestFinished(() => command(["stop", ...flags]));

    const refused = await command(["--connect", url, "-e", "0"], { env });
    const input = `await page.goto("${site.add('<input type="file">')}"); await page.setInputFiles("input", "note.txt"); console.log(await page.evaluate("document.querySelector('input').files[0].text()"))`;
    expect(await command(flags, { input, env, cwd: folderWith({ "note.txt": "uploaded" }) })).toMatchObject({
      stdout: "uploaded\n",
      code: 0,
    });

    const folder = join(home, `ego-native-${process.getuid()}`);
    const logs = readdirSync(folder)
      .filter((name) => name.endsWith(".log"))
      .map((name) => name + readFileSync(join(folder, name), "utf8"));
    const keepers = execFileSync("ps", ["-axo", "args"], { encoding: "utf8" })
      .split("\n")
      .filter((line) => /keeper|standby/.test(line));
    expect(refused.stderr).toContain("401");
    expect([refused.stderr, ...logs, ...keepers].join("\n")).not.toContain("t0ken");
  });
});

describeInBrowser("a hosted browser", () => {
  const { command } = useKeeper();
  const connectTo = (url, env) => command(["--connect", url, "-e", "0"], { env });
  const version = (path) => JSON.stringify({ webSocketDebuggerUrl: `ws://127.0.0.1${path}` });
  const at = (path, answer) => (request, response) =>
    request.url === path ? answer(response) : response.writeHead(404).end();

  test.each([
    [
      "/session/7?key=k",
      at("/session/7/json/version?key=k", (response) => response.end(version("/session/7/ws"))),
      "/session/7/ws?key=k",
    ],
    ["/json/version", at("/json/version", (response) => response.end(version("/ws"))), "/ws"],
    ["/ignored", at("/json/version", (response) => response.end(version("/ws"))), "/ws"],
    [
      "/",
      at("/json/version", (response) =>
        response.write(version("/chunked").slice(0, 9), () => response.end(version("/chunked").slice(9))),
      ),
      "/chunked",
    ],
    ["/", (_, response) => response.writeHead(404).end(), "/devtools/browser"],
  ])("from the address %s, the socket is found (%#)", async (path, answer, socket) => {
    const asked = [];
    const server = http.createServer(answer).on("upgrade", ({ url }, stream) => stream.destroy(void asked.push(url)));
    await connectTo(`http://127.0.0.1:${await listen(server)}${path}`);
    expect(asked).toEqual([socket]);
  });

  test("HTTPS_PROXY is used, with its credentials, unless NO_PROXY names the host", async () => {
    const [certificate, seen] = [makeCertificate(), []];
    const port = await listen(
      https.createServer(certificate).on("upgrade", (_, stream) => stream.destroy(void seen.push("browser"))),
    );
    const proxy = http.createServer().on("connect", ({ url, headers }, near) => {
      seen.push(`${url} ${atob(headers["proxy-authorization"].slice(6))}`);
      const far = connect(port, "127.0.0.1", () => near.write("HTTP/1.1 200 OK\r\n\r\n"));
      for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to); // prettier-ignore
    });
    const HTTPS_PROXY = `http://ada:p%40ss@127.0.0.1:${await listen(proxy)}`;
    for (const NO_PROXY of ["", "localhost"])
      await connectTo(`wss://localhost:${port}/`, {
        NODE_EXTRA_CA_CERTS: certificate.path,
        HTTPS_PROXY,
        NO_PROXY,
        https_proxy: undefined,
        no_proxy: undefined,
      });
    expect(seen).toEqual([`localhost:${port} ada:p@ss`, "browser", "browser"]);
  });

  test("a trusted certificate that has expired is refused", async () => {
    const { key, cert } = makeCertificate();
    const cwd = folderWith({ key, cert });
    const expired = execFileSync("openssl", ["x509", "-in", "cert", "-signkey", "key", "-days", "0"], {
      cwd,
      stdio: "pipe",
    });
    writeFileSync(join(cwd, "expired"), expired);
    // It is still valid in its first second, and an attempt that is let in must not wait for an answer.
    const server = https.createServer({ key, cert: expired }).on("upgrade", (_, socket) => socket.destroy());
    const url = `wss://localhost:${await listen(server)}/`;
    const refusal = async () =>
      (await connectTo(url, { NODE_EXTRA_CA_CERTS: join(cwd, "expired"), NO_PROXY: "*", no_proxy: "*" })).stderr;
    await expect.poll(refusal).toMatch(/expired/i);
  });

  test("a connection that no script uses is not silent", async () => {
    const theirs = await startWithPort();
    onTestFinished(theirs.kill);
    const sent = [];
    // A short frame from a client has two bytes of header, and then its mask.
    const textOf = (frame) =>
      frame
        .subarray(6)
        .map((byte, place) => byte ^ frame[2 + (place % 4)])
        .toString();
    const relay = createServer((near) => {
      const far = connect(theirs.port, "127.0.0.1");
      near.on("data", (frame) => sent.push(textOf(frame)));
      for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to); // prettier-ignore
    });
    await once(relay.listen(0, "127.0.0.1").unref(), "listening");
    const url = String(Object.assign(new URL(theirs.endpoint), { port: relay.address().port }));
    onTestFinished(() => command(["stop", "--connect", url]));
    await connectTo(url, { EGO_NATIVE_STANDBY: "0" });
    sent.length = 0;
    await expect.poll(() => sent.join()).toContain("Browser.getVersion");
  });
});
