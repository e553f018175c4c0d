import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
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
