// The keeper's memory while a page logs `size` messages, which all go into its history.
import { execFileSync } from "node:child_process";
import { check, finish, size } from "../measure.mjs";
import { TOOLS } from "./tools.mjs";

const STEPS = 10;
const tool = TOOLS.native();
const samples = [];
for (let step = 0; step < STEPS; step++) {
  const last =
    await tool.script(`for (let part = 0; part < 10; part++) await page.evaluate("for (let n = 0; n < ${size / STEPS / 10}; n++) console.log('message', n)", undefined);
    console.log((await page.consoleMessages()).at(-1).text())`);
  check(last.startsWith("message"), "the history");
  samples.push(Number(execFileSync("ps", ["-o", "rss=", "-p", tool.daemon()])) / 1024);
}
finish({ earlyMB: samples[1], lateMB: samples.at(-1) });
await tool.stop();
