// Errors, listeners and rules are found in the sources of real Vite and webpack builds.
import { once } from "node:events";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { build, createServer, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { folderWith, ROOT } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const APP = `import "./site.css";
import { lib } from "./node_modules/lib/index.js";
«interface Cart {
  items?: number[];
}»
function total(cart«: Cart») {
  return lib.each(cart.items).length;
}
const [pay, load] = document.querySelectorAll("button");
pay.addEventListener("click", () => total({}));
load.onclick = async () => {
  await fetch("/missing.json", { method: "PUT" });
  console.error("Nothing came");
  throw new RangeError("No stock");
};
`;
const HTML = "<button>Pay</button><button class=quiet>Load</button>";
const app = (entry, isTyped) =>
  realpathSync(
    folderWith({
      "index.html": `${HTML}<script type=module src=./${entry}></script>`,
      [entry]: APP.replace(/«([^]*?)»/g, (_, types) => (isTyped ? types : types.replace(/.+/g, ""))),
      "site.css": "button {\n  color: red;\n}\n.quiet {\n  color: gray;\n}\n",
      "node_modules/lib/index.js": "export const lib = (window.lib = {\n  each: (list) => list.map(Number),\n});",
    }),
  );
const quiet = { logLevel: "silent", configFile: false };
const urlOf = (server) => (onTestFinished(() => server.close()), server.resolvedUrls.local[0]);
const viteDev = async (root) =>
  urlOf(await (await createServer({ ...quiet, root, server: { host: "127.0.0.1", port: 0 } })).listen());

describeInBrowser("a source is found", () => {
  const { server } = useSdk();
  const webpack = (mode, devtool) => async () => {
    const context = app("main.js", false);
    const compile = promisify(createRequire(join(ROOT, "__tests__/components/"))("webpack"));
    await compile({
      mode,
      devtool,
      context,
      entry: "./main.js",
      experiments: { css: true },
      output: { path: join(context, "dist") },
    });
    for (const name of ["main.js", "main.js.map"])
      server.add((_, response) => response.end(readFileSync(join(context, "dist", name))), `/${name}`);
    return server.add(`${HTML}<script src=/main.js></script>`);
  };

  test.each([
    ["under Vite", () => viteDev(app("main.ts", true))],
    [
      "in Vite's minified build",
      async () => {
        const root = app("main.ts", true);
        await build({ ...quiet, root, build: { sourcemap: true } });
        return urlOf(await preview({ ...quiet, root, preview: { host: "127.0.0.1", port: 0 } }));
      },
    ],
    ["in webpack's development build", webpack("development", "eval-source-map")],
    ["in webpack's minified build", webpack("production", "source-map")],
  ])("%s", async (_, serve) => {
    await page.do(`open ${await serve()}; click Pay; click Load`);
    const problems = await page.do("problems");
    expect(problems).toMatch(/TypeError: .* at \S*main\.[jt]s:7:\d+\n {2}> return lib.each/);
    expect(problems).toMatch(/No stock at \S*main\.[jt]s:14:\d+\n {2}> throw new RangeError/);
    expect(problems).toMatch(/Nothing came at \S*main\.[jt]s:13:/);
    expect(problems).toMatch(/PUT \/missing.json: HTTP 404, called at \S*main\.[jt]s:12:/);
    expect(await page.do("inspect Pay")).toMatch(/on click at \S*main\.[jt]s:10:/);
  });

  test("of a rule under Vite, whose overlay is told as an error", async () => {
    const root = app("main.ts", true);
    await page.goto(await viteDev(root));
    expect(await page.do("inspect Load color")).toMatch(
      /color: rgb\(128, 128, 128\)\n {2}from color: gray \(.quiet, \S*site.css:5\)\n {2}loses color: red \(button, \S*site.css:2\)/,
    );
    writeFileSync(join(root, "main.ts"), "let let = (");
    await page.waitForSelector("vite-error-overlay", { state: "attached" });
    expect(await page.look()).toContain("the dev server shows an error");
    expect(await page.problems()).toMatch(/^the dev server shows an error: .*main\.ts/);
  });

  test("and a look waits for the hot reload of a file that was saved just now", async () => {
    const source = (text) => `document.body.textContent = "${text}"; import.meta.hot.accept()`;
    const root = realpathSync(
      folderWith({
        "index.html": "<head></head><script>null.x</script><script type=module src=./main.js></script>",
        "main.js": source("First"),
      }),
    );
    // The new source comes well after the server's message.
    const slow = { name: "slow", transform: (code) => (code.includes("Second") ? sleep(600) : undefined) };
    const dev = await createServer({ ...quiet, root, plugins: [slow], server: { host: "127.0.0.1", port: 0 } });
    await page.do(`open ${urlOf(await dev.listen())}`);
    await expect.poll(() => dev.ws.clients.size).toBe(1);
    await page.look();
    const noticed = once(dev.watcher, "change");
    writeFileSync(join(root, "main.js"), source("Second"));
    await noticed;
    expect(await page.look()).toContain("Second");
    expect(await page.problems()).toMatch(/^\[before a hot update\] uncaught TypeError.*\n {2}> \(compiled\) null.x/);
  });

  test("nowhere, where the map is broken", async () => {
    server.add((_, response) => response.end("\nnull.x;\n//# sourceMappingURL=gone.map"), "/Total.tsx");
    await page.goto(server.add("<script src=/Total.tsx></script>"));
    expect(await page.problems()).toMatch(/at \/Total.tsx:2:6\n {2}> \(compiled\) null.x;$/);
  });
});
