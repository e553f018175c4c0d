// A warm round that prints the title, in milliseconds.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { check, finish, size, subject, timeOf } from "../measure.mjs";

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const node = (args, input) => execFileSync(process.execPath, args, { input, encoding: "utf8" });

if (subject === "native") {
  node([cli], `await page.goto("data:text/html,<title>Warm</title>", { settle: 1500 })`);
  finish({
    ms: await timeOf(size, () => check(node([cli], "console.log(await page.title())") === "Warm\n", "a round")),
  });
  node([cli, "stop"]);
} else {
  finish({ ms: await timeOf(size, () => node(["-e", "0"])) });
}
