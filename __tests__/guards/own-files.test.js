import { linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

describe("our own files", () => {
  const keeper = useKeeper();
  const state = `${keeper.home}/ego-native-${process.getuid()}`;
  const env = { XDG_CONFIG_HOME: folderWith({ "ego-native/notes.txt": "private words" }) };
  const own = `${env.XDG_CONFIG_HOME}/ego-native/notes.txt`;
  const config = `${folderWith({ "c.json": "{}" })}/c.json`;
  const cwd = folderWith({
    "form.html": "<input id=file type=file><input id=folder type=file webkitdirectory>",
    "frames.html": `<iframe src="soft/link.txt"></iframe><iframe src="file://${own}"></iframe><iframe src="plain/a.txt"></iframe>`,
    "plain/a.txt": "public words",
    "soft/a.txt": "",
    "hard/a.txt": "",
  });
  const download = `${state}/downloads/1/a.txt`;

  beforeAll(() => {
    symlinkSync(own, `${cwd}/soft/link.txt`);
    linkSync(own, `${cwd}/hard/link.txt`);
    mkdirSync(dirname(download), { recursive: true, mode: 0o700 });
    writeFileSync(download, "fetched words");
    writeFileSync(`${state}/other.saved`, "private words");
  });

  it.each([[[]], [["--once"]]])("are closed however they are named, with %j", async (flags) => {
    const files = [own, config, `${state}/other.saved`, `${cwd}/soft/link.txt`, `${cwd}/hard/link.txt`];
    if (process.platform === "linux") files.push(`/proc/self/root${own}`);
    const urls = [...files, state, own.replace("notes", "%6Eotes"), `${state}/downloads/%2e%2e/other.saved`];
    const attempts = [
      ...urls.map((path) => `page.goto("file://${path}")`),
      `page.goto("view-source:file://localhost${own}")`,
      `cdp("Target.createTarget", { url: "FILE:${own}" })`,
      ...files.map((path) => `page.setInputFiles("#file", "${path}")`),
      ...["soft", "hard", env.XDG_CONFIG_HOME].map((path) => `page.setInputFiles("#folder", "${path}")`),
      `Promise.all([page.waitForEvent("filechooser"), page.click("#file")]).then(([one]) => one.setFiles("${own}"))`,
      `cdp("Input.dispatchDragEvent", { type: "drop", x: 9, y: 9, data: { items: [], files: ["${own}"], dragOperationsMask: 1 } })`,
      `page.route("**/a", { path: "${own}" })`,
    ];
    const input = `await page.goto("file://${cwd}/form.html");
      for (const attempt of [${attempts.map((code) => `() => ${code}`)}])
        await attempt().then(() => console.log("worked: " + attempt), ({ message }) => /own files/.test(message) || console.log(message));
      await page.setInputFiles("#folder", "plain");
      await page.setInputFiles("#file", "${download}");
      await page.goto("file://${download}");
      console.log(await page.innerText("body"));
      await page.goto("file://${cwd}/frames.html");
      console.log((await page.snapshot()).match(/\\w+ words/g).join());`;
    const { stdout, stderr } = await keeper.command([...flags, `--config=${config}`], { input, env, cwd });
    expect(stdout, stderr).toBe("fetched words\npublic words\n");
  });

  it.runIf(process.platform === "linux")("leave a download for a confined script to upload", async () => {
    const input = `await page.goto("data:text/html,<input type=file>"); await page.setInputFiles("input", "${download}");
      console.log(await page.evaluate(() => document.querySelector("input").files[0].text()))`;
    const { stdout, stderr } = await keeper.command(["--confine"], { input, env, cwd });
    expect(stdout, stderr).toBe("fetched words\n");
  });
});
