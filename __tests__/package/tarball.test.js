// The package as a consumer gets it: packed, and installed outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { build } from "esbuild";
import { rollup } from "rollup";
import { beforeAll, describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { folderWith, ROOT, start } from "../support/process.js";

const JOB = `
  (async () => {
    globalThis.ego = await launch();
    installEgoSdk();
    await page.goto("data:text/html,<button onclick=\\"document.title = 'clicked'\\">Go</button>");
    await page.getByRole("button", { name: "Go" }).click();
    bufferOutput(await page.title());
    await ego.close();
  })();`;
const ENTRIES = { bufferOutput: "ego-native", launch: "ego-native/chromium", installEgoSdk: "ego-native/sdk" };
const importing = (line) =>
  Object.entries(ENTRIES)
    .map(([name, entry]) => line(name, entry))
    .join("\n") + JOB;
const FILES = {
  "package.json": "{}",
  "import.mjs": importing((name, entry) => `import { ${name} } from "${entry}";`),
  "require.cjs": importing((name, entry) => `const { ${name} } = require("${entry}");`),
  "typed.mts": `/// <reference types="ego-native/sdk" />
    import { drainBrowserEvents, OutputSink } from "ego-native";
    import { launch } from "ego-native/chromium";
    import { Reporter } from "ego-native/reporter";
    const title: string = await page.title();
    const body: string = await fetch.server(drainBrowserEvents()[0].params.url);
    const pid: number | undefined = (await launch({ headless: true })).pid;
    new OutputSink({ maxBytes: "64k" }).append(title + body + pid);
    // @ts-expect-error
    await page.locator("a").fill(1);
    // @ts-expect-error
    new Reporter().step("one");`,
};

let cwd;
const npm = (args, options) => execFileSync("npm", args, { encoding: "utf8", stdio: "pipe", ...options });
beforeAll(() => {
  cwd = folderWith(FILES);
  // A copy, since npm runs `prepare` even when told not to, and other tests are using the build.
  const [copy, manifest] = [folderWith(), JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"))];
  for (const part of ["ego-native.node", "dist", "index.d.ts"])
    cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename }] = Object.values(JSON.parse(npm(["pack", "--json"], { cwd: copy })));
  npm(["install", "--offline", "--no-audit", "--no-fund", join(copy, filename)], { cwd });
});

test("its types hold under strict settings", async () => {
  const flags = [
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--typeRoots",
    join(ROOT, "node_modules/@types"),
    "--types",
    "node",
  ];
  expect(
    await start([join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "typed.mts"], { cwd }).done,
  ).toMatchObject({ stdout: "", code: 0 });
});

describeInBrowser("it does the main job", () => {
  const byEsbuild = (format, extension) => async () => {
    const outfile = join(cwd, `out/esbuild.${extension}`);
    await build({
      entryPoints: [join(cwd, "import.mjs")],
      bundle: true,
      minify: true,
      platform: "node",
      format,
      outfile,
      logLevel: "error",
    });
    return outfile;
  };
  async function byRollup() {
    const file = join(cwd, "out/rollup.mjs");
    await (await rollup({ input: join(cwd, "import.mjs"), plugins: [nodeResolve()] })).write({ file, format: "esm" });
    return file;
  }

  test.each([
    ["by import", () => "import.mjs"],
    ["by require", () => "require.cjs"],
    ["after rollup", byRollup],
    ["after esbuild", byEsbuild("esm", "mjs")],
    ["after esbuild, as CommonJS", byEsbuild("cjs", "cjs")],
  ])("%s", async (_, entry) => {
    expect(await start([await entry()], { cwd }).done).toMatchObject({ stdout: "clicked", code: 0 });
  });

  test("as npx ego-native", () => {
    expect(
      npm(["exec", "--offline", "--", "ego-native", "--once"], { cwd, input: "console.log(await page.url())" }),
    ).toBe("about:blank\n");
  });
});

describe("an addon that cannot load", () => {
  /** An ELF header for 32 bits: no platform that we run on takes it. */
  const FOREIGN = Buffer.concat([Buffer.from("\x7fELF\x01\x01\x01", "latin1"), Buffer.alloc(999)]);

  test.each([
    ["is missing", (addon) => rmSync(addon), /not been built.*npm run build/],
    ["is for another platform", (addon) => writeFileSync(addon, FOREIGN), /another platform.*npm run build/],
  ])("because it %s says so, with the remedy", async (_, damage, message) => {
    const script = `import * as ego from "ego-native"; console.log(ego.isNativeAvailable()); ego.bufferOutput("a")`;
    const broken = folderWith({ "script.mjs": script });
    cpSync(join(cwd, "node_modules/ego-native"), join(broken, "node_modules/ego-native"), { recursive: true });
    damage(join(broken, "node_modules/ego-native/ego-native.node"));
    expect(await start(["script.mjs"], { cwd: broken }).done).toMatchObject({
      stdout: "false\n",
      stderr: expect.stringMatching(message),
    });
  });

  test("a build without Rust says where to get it", async () => {
    const { code, stderr } = await start(["scripts/build.mjs", "--force"], { cwd: ROOT, env: { PATH: "/missing" } })
      .done;
    expect([code, stderr]).toEqual([1, expect.stringContaining("rustup.rs")]);
  });
});
