// The main package and this platform's, served by a registry of the test's own, and installed by each package manager.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { useSite } from "../support/browser.js";
import { folderWith, ROOT, start } from "../support/process.js";

const registry = useSite();

function publish(manifest, tarball) {
  const { name, version } = manifest;
  const dist = {
    tarball: registry.add((_, response) => response.end(tarball), `/${name}/-/${name}-${version}.tgz`),
    shasum: hash("sha1", tarball),
  };
  const document = JSON.stringify({
    name,
    "dist-tags": { latest: version },
    versions: { [version]: { ...manifest, dist } },
  });
  registry.add((_, response) => response.setHeader("content-type", "application/json").end(document), `/${name}`);
}

beforeAll(() => {
  const folders = execFileSync(process.execPath, [join(ROOT, "scripts/registry.mjs"), folderWith()], {
    encoding: "utf8",
  });
  const [main, own] = folders
    .trim()
    .split("\n")
    .map((cwd) => {
      const [{ filename }] = Object.values(JSON.parse(execFileSync("npm", ["pack", "--json"], { cwd })));
      return [JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")), readFileSync(join(cwd, filename))];
    });
  publish(...main);
  // The other platforms' packages are there too, and must be left out.
  for (const name of Object.keys(main[0].optionalDependencies)) {
    const [os, cpu] = name.split("-").slice(-2);
    publish({ ...own[0], name, os: [os], cpu: [cpu] }, own[1]);
  }
});

function shellIn(cwd) {
  const ownSettings = Object.keys(process.env).filter((name) => /^(npm_|yarn_)|_proxy$/i.test(name));
  const env = {
    ...Object.fromEntries(ownSettings.map((name) => [name, undefined])),
    HOME: folderWith(),
    EGO_NATIVE_HOME: folderWith(),
    PATH: `${join(ROOT, "node_modules/.bin")}:${process.env.PATH}`,
    npm_config_registry: registry.origin,
    YARN_REGISTRY: registry.origin,
  };
  return (line, input) => start(["-ec", line], { node: "bash", cwd, env, input }).done;
}

test.each(["npm install --no-audit", "pnpm add", "yarn add"])(
  "%s gives a command that does a task, and the library",
  async (install) => {
    const shell = shellIn(folderWith({ "package.json": "{}" }));
    const installed = await shell(`${install} ego-native`);
    expect(installed.code, installed.stdout + installed.stderr).toBe(0);
    const page = registry.add("<button onclick=\"this.after('Done')\">Go</button>");
    const command = "node_modules/.bin/ego-native";
    onTestFinished(() => shell(`${command} stop`));
    const parent = 'require("child_process").execSync("ps -o args= -p " + process.ppid).toString()';
    const { stdout, stderr } =
      await shell(`${command} open ${page}; ${command} click button; ${command} -e 'console.log(${parent})'
    node --input-type=module -e 'import { isNativeAvailable } from "ego-native"; console.log(isNativeAvailable())'`);
    expect(stdout, stderr).toMatch(
      new RegExp(`Done[^]*ego-native-${process.platform}-${process.arch}/dist/ego-native[^]*true\n$`),
    );
    if (process.platform === "linux")
      expect(await shell(`mkdir own; cd own; ../${command} --confine read`)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("Done"),
      });
  },
);

test("npx serves MCP", async () => {
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  expect((await shellIn(folderWith())("npx --yes ego-native mcp", `${request}\n`)).stdout).toContain('"hand_off"');
});

test("without the platform's package, the command names it", async () => {
  const { code, stderr } = await shellIn(folderWith({ "package.json": "{}" }))(
    "npm install --no-audit --omit=optional ego-native; node_modules/.bin/ego-native -e 0",
  );
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(`ego-native-${process.platform}-${process.arch} is not installed`),
  ]);
});
