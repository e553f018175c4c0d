import { createHmac } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openSite } from "../support/site.js";

const VALUE = 'Pl4nted "s&cret"/é';
const SPELLINGS = /Pl4nted|UGw0bnRl/;
const keeper = useKeeper();
const env = { XDG_CONFIG_HOME: folderWith() };
const run = (args, options) => keeper.command(args, { env, ...options });
let site, login, received;

beforeAll(async () => {
  site = await openSite();
  login = site.add(
    "<form method=post action=/in><input aria-label=Plain name=a><input aria-label=Password type=password name=b><button>Go</button></form>",
  );
  site.add(async (request, response) => {
    received = new URLSearchParams(await text(request));
    const echoed = received.get("a");
    const page = `<meta charset=utf-8><title>${echoed}</title><p>You sent ${echoed} <a href="/x?v=${encodeURIComponent(echoed)}">link</a>
      <script>console.log(${JSON.stringify(echoed)}); localStorage.v = ${JSON.stringify(echoed)}</script>`;
    response.setHeader("content-type", "text/html").end(page);
  }, "/in");
  await run(["secret", "set", "PW", `--origin=${site.origin}/login`], { input: `${VALUE}\r\n` });
});
afterAll(() => site.close());

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

describe("ego-native secret", () => {
  it("keeps secrets for their owner alone, and lists them without values", async () => {
    expect(statSync(`${env.XDG_CONFIG_HOME}/ego-native/secrets.json`).mode & 0o777).toBe(0o600);
    await run(["secret", "set", "OLD", "--origin=https://a.test"], { input: "abcdefgh" });
    expect((await run(["secret", "list"])).stdout).toBe(`PW  ${site.origin}\nOLD  https://a.test\n`);
    await run(["secret", "remove", "OLD"]);
    expect((await run(["secret", "list"])).stdout).toBe(`PW  ${site.origin}\n`);
  });

  it.each([
    [["set", "A"], "abcdef", "needs the site"],
    [["set", "A", "--origin=shop"], "abcdef", "--origin must be"],
    [["set", "A b", "--origin=https://a.test"], "abcdef", "name must be"],
    [["set", "A", "--origin=https://a.test"], "", "length must be"],
    [["set", "A", "--origin=https://a.test", "--totp"], "not base32!", "base32"],
    [["set", "A", "--origin=https://a.test", "--totp"], "gezd gnb1", "character 8"],
    [["set", "A", "--origin=https://a.test", "--totp"], "otpauth://hotp/a?secret=GEZDGNBV", "another kind"],
    [["remove", "NONE"], "", "no secret named NONE"],
  ])("refuses %j", async (args, input, problem) => {
    const { code, stderr } = await run(["secret", ...args], { input });
    expect(code).toBe(2);
    expect(stderr).toContain(problem);
  });
});

describe("a stored secret", () => {
  it("is not shown by the error of a field that drops or cuts it", async () => {
    const url = site.add(`<input id=drops oninput="value = ''">
      <input id=cuts oninput="requestAnimationFrame(() => (value = value.slice(0, 7)))">`);
    const input = `await page.goto("${url}");
      for (const field of ["#drops", "#cuts"]) await page.fill(field, secret("PW")).catch((error) => console.log(error.message));`;
    const { stdout, stderr } = await run([], { input });
    expect(stdout.match(/dropped or changed the text of \[secret PW]/g)).toHaveLength(2);
    expect(stdout + stderr).not.toMatch(SPELLINGS);
  });

  it("reaches its site, and comes back in no output and no file", async () => {
    const cwd = folderWith();
    const input = `
      await page.goto("${login}");
      await page.fill("[name=a]", secret("PW"));
      await page.getByLabel("Password").fill(secret("PW"));
      await look();
      console.log("value:", await page.inputValue("[name=a]"), await page.inputValue("[name=b]"));
      console.log(await page.evaluate(() => {
        const { value } = document.forms[0].a;
        return [value, encodeURIComponent(value), JSON.stringify({ value }), btoa(unescape(encodeURIComponent("ada:" + value)))];
      }));
      await page.evaluate(() => { throw new Error(document.forms[0].a.value) }).catch((error) => console.log(error.message));
      await page.click("button");
      await look({ urls: true });
      console.log(await page.content(), await page.markdown(), await page.consoleMessages(), await page.title());
      for (const one of await page.requests({ all: true, secrets: true })) console.log(one.postData(), String(one.postDataBuffer()));
      await page.har({ path: "page.har", all: true, bodies: true, secrets: true });
      await (await taskSpace("default")).storageState({ path: "state.json" });`;
    const { stdout, stderr, code } = await run(["--journal=journal.txt", "--verbose"], { input, cwd });
    expect(code, stderr).toBe(0);
    expect([...received.values()]).toEqual([VALUE, VALUE]);
    expect(stdout).toContain("value: [secret PW] [secret PW]");
    expect(stdout).toContain("You sent [secret PW]");
    expect(stdout + stderr + (await run(["log"])).stdout).not.toMatch(SPELLINGS);
    // The page has put it into its own storage, which is saved as it is.
    const kept = filesIn(`${keeper.home}/ego-native-${process.getuid()}`).filter(
      (path) => !/\/Default\/|\.saved$/.test(path),
    );
    expect([...filesIn(cwd), ...kept].filter((path) => SPELLINGS.test(readFileSync(path, "latin1")))).toEqual([]);
  });

  it("is covered in a screenshot, whatever its length", async () => {
    await run(["secret", "set", "SHORT", `--origin=${site.origin}`], { input: "wxyz" });
    const input = `
      const shots = [];
      for (const name of ["PW", "SHORT"]) {
        await page.goto("${login}");
        await page.fill("[name=a]", secret(name));
        shots.push(require("node:fs").readFileSync(await page.locator("[name=a]").screenshot(), "base64"));
      }
      console.log(shots[0] === shots[1]);`;
    expect((await run([], { input })).stdout).toBe("true\n");
  });

  it("goes to no other origin, also in a frame of the right one", async () => {
    await run(["open", site.add(`<iframe src="${site.addElsewhere("<input>")}"></iframe>`)]);
    const { stderr } = await run(["-e", 'await page.frameLocator("iframe").locator("input").fill(secret("PW"))']);
    expect(stderr).toContain(`it is for ${site.origin}`);
    expect(await keeper.ask('return page.frameLocator("iframe").locator("input").inputValue()')).toBe("");
  });

  it("is never sent as its mask", async () => {
    await run(["open", login]);
    await run(["fill", "[name=a]", "--secret=PW"]);
    const script = 'await page.request.post("/none", { form: { a: await page.inputValue("[name=a]") } })';
    expect((await run(["-e", script])).stderr).toMatch(/holds the mask .*secret.PW.*not sent/);
  });

  it("cannot be made into text, and a wrong name lists the right ones", async () => {
    await run(["open", login]);
    expect((await run(["-e", 'await page.fill("[name=a]", `${secret("PW")}`)'])).stderr).toContain(
      "never gets the value",
    );
    expect((await run(["fill", "[name=a]", "--secret=NOPE"])).stderr).toMatch(/no secret named "NOPE" \(known: PW/);
  });

  it("gives the current one-time code", async () => {
    const link = " OTPAUTH://TOTP/Shop?Secret=gezd%20gnbv-GY3TQOJQGEZDGNBVGY3TQOJQ%3D%3D&digits=8 \n\n";
    await run(["secret", "set", "CODE", `--origin=${site.origin}`, "--totp"], { input: link });
    const codeAt = (ms) => {
      const counter = Buffer.alloc(8);
      counter.writeUInt32BE(Math.floor(ms / 30_000), 4);
      const tag = createHmac("sha1", "12345678901234567890").update(counter).digest();
      return String(tag.readUInt32BE(tag[19] & 15) & 0x7fffffff)
        .padStart(8, "0")
        .slice(-8);
    };
    await run(["open", login]);
    const before = Date.now();
    expect((await run(["fill", "[name=a]", "--secret=CODE"])).stdout).toContain("[secret CODE]");
    const codes = [codeAt(before), codeAt(Date.now())];
    await run(["click", "button"]);
    expect(codes).toContain(received.get("a"));
  });
});

describe("a HAR", () => {
  it("leaves out secrets by their names, and what was typed into a password field by its value", async () => {
    site.add(
      (_, response) => response.writeHead(302, { location: "/cb?code=S_CODE#access_token=S_PART" }).end(),
      "/oauth",
    );
    site.add(
      (_, response) => response.setHeader("content-type", "application/json").end('{"idToken":"S_ID","n":"KEPT"}'),
      "/id",
    );
    const input = `
      await page.goto("${login}");
      await page.locator("[name=b]").pressSequentially("S_TYPED word");
      await page.evaluate(async () => {
        const post = (body, headers) => fetch("/none", { method: "POST", body, headers });
        const parts = new FormData(document.forms[0]);
        parts.append("client_secret", "S_PART");
        await post(parts);
        await post(new URLSearchParams({ pwd: "S_PWD", passenger: "KEPT", x: document.forms[0].b.value }));
        await post(JSON.stringify({ user: { apiKey: "S_KEY" }, author: "KEPT" }), { "api-key": "S_HEADER" });
        for (const url of ["/none?next=%2Fa%3Ftoken%3DS_NESTED&q=KEPT", "/oauth", "/id"]) await (await fetch(url)).text();
      });
      console.log(await page.har({ bodies: true }));`;
    const har = readFileSync((await keeper.round(input)).trim(), "utf8");
    expect(har.match(/S_[A-Z]+/g)).toBeNull();
    expect(har.match(/KEPT/g)).toHaveLength(5);
    expect(JSON.parse(har).log.entries.length).toBeGreaterThan(6);
  });
});
