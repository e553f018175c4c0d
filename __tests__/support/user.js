// A user with folders of their own and no EGO_NATIVE_HOME, on a site that signs them in.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folderWith, isRunning, LAUNCHER, start } from "./process.js";

export function newUser(stateName = "state") {
  const home = folderWith();
  const [temp, state] = [join(home, "tmp"), join(home, stateName, "ego-native")];
  fs.mkdirSync(temp);
  const env = { EGO_NATIVE_HOME: undefined, TMPDIR: temp, XDG_STATE_HOME: join(home, stateName) };
  const begin = (args, program = LAUNCHER) => start(args, { node: program, env });
  const run = (...args) => begin(args).done;
  const keeperPid = (folder = state) =>
    Number([...fs.readFileSync(join(folder, "default.log"), "utf8").matchAll(/process (\d+)/g)].at(-1)[1]);
  onTestFinished(() => run("forget"));
  return {
    temp,
    state,
    begin,
    run,
    keeperPid,
    async kill(victim) {
      const browser = Number((await run("-e", "console.log(ego.pid)")).stdout);
      const keeper = keeperPid();
      process.kill(victim === "keeper" ? keeper : browser, "SIGKILL");
      await expect.poll(() => isRunning(keeper)).toBe(false);
    },
    emptyTemp: () =>
      fs
        .readdirSync(temp)
        .forEach((name) => fs.rmSync(join(temp, name), { recursive: true, force: true, maxRetries: 9 })),
  };
}

const DATABASE = `const database = await new Promise((done) => Object.assign(indexedDB.open("auth"), {
  onupgradeneeded: ({ target }) => target.result.createObjectStore("keys"), onsuccess: ({ target }) => done(target.result) }));
  const keys = database.transaction("keys", "readwrite", { durability: "strict" }).objectStore("keys");`;

/** Scripts that put a name into each place where a site keeps a login, and that print all four. */
export function loginScripts(url) {
  const inPage = (body) =>
    `await page.goto("${url}"); console.log(await page.evaluate(async () => { ${DATABASE} ${body} }))`;
  return {
    signIn: (name) =>
      inPage(`keys.put("${name}", 1); document.cookie = "a=${name}"; document.cookie = "b=${name}; max-age=9999"; localStorage.c = "${name}";
        await new Promise((done) => (keys.transaction.oncomplete = done)); return "in"`),
    who: inPage(`const stored = await new Promise((done) => (keys.get(1).onsuccess = ({ target }) => done(target.result)));
      return [...document.cookie.split("; ").toSorted().map((pair) => pair.slice(2)), localStorage.c, stored].filter(Boolean).join()`),
    signedInAs: (name) => `${Array(4).fill(name).join()}\n`,
  };
}
