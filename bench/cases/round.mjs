// Whole commands, as an agent runs them; in milliseconds.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { openSite } from "../../examples/site.mjs";
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { TOOLS } from "./tools.mjs";

const [tool, site] = [TOOLS[subject](), await openSite()];
const pause = () => sleep(500);
const prints = (job, text) => async () => check((await job()).includes(text), text);
const megabytesOf = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", pid])) / 1024;

try {
  const cold = await timeOf(
    3,
    () => tool.open(site.origin),
    () => tool.stop().then(pause),
  );
  await sleep(2000);
  const daemonMB = megabytesOf(tool.daemon());
  const standby =
    subject === "native" && execFileSync("pgrep", ["-P", tool.daemon(), "-f", "standby"], { encoding: "utf8" });
  const standbyMB = standby ? megabytesOf(standby.trim()) : 0;
  const ref = tool.refOf((await tool.snapshot()).split("\n").find((line) => line.includes("checkbox")));
  finish({
    cold,
    daemonMB,
    standbyMB,
    trivial: await timeOf(size, prints(tool.title, "Tea shop"), pause),
    click: await timeOf(size, () => tool.click(ref), pause),
    snapshot: await timeOf(size, prints(tool.snapshot, "Gift wrap"), pause),
    // The mean, since only some of them find a standby ready.
    unpaused:
      (await timeOf(1, async () => {
        for (let round = 0; round < size; round++) await prints(tool.title, "Tea shop")();
      })) / size,
    form: await timeOf(
      size,
      prints(() => tool.form(site.origin), "Thanks, Ada"),
      pause,
    ),
  });
} finally {
  await tool.stop();
  site.close();
}
