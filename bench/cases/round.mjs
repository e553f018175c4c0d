// Whole commands, as an agent runs them; in milliseconds.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { openSite } from "../../examples/site.mjs";
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { floor } from "./floor.mjs";
import { TOOLS } from "./tools.mjs";

const BURST = 5;
const [tool, site] = [{ ...TOOLS, floor }[subject](), await openSite()];
const pause = () => sleep(500);
const prints = (job, text) => async () => check((await job()).includes(text), text);
const megabytesOf = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", pid])) / 1024;
const inBurst = (job) => async () => {
  for (let command = 0; command < BURST; command++) await job();
};

/** The page counts the clicks, so that none is timed which did not happen. */
async function timeOfClicks(job, clicksInJob = 1) {
  await tool.evaluate("(window.clicks = 0, onclick = () => void clicks++, 0)");
  const ms = await timeOf(size, job, pause);
  const expected = (size + 1) * clicksInJob;
  check((await tool.evaluate("clicks + ' clicks'")).match(/\d+(?= clicks)/)[0] === String(expected), "every click");
  return ms / clicksInJob;
}

try {
  const cold = await timeOf(
    Math.min(size, 3),
    () => tool.open(site.origin),
    () => tool.stop().then(pause),
  );
  await sleep(2000);
  const daemonMB = tool.daemon ? megabytesOf(tool.daemon()) : 0;
  const standby =
    subject === "native" && execFileSync("pgrep", ["-P", tool.daemon(), "-f", "standby"], { encoding: "utf8" });
  const standbyMB = standby ? megabytesOf(standby.trim()) : 0;
  const ref =
    tool.checkbox?.() ?? tool.refOf((await tool.snapshot()).split("\n").find((line) => line.includes("checkbox")));
  const title = prints(tool.title, "Tea shop");
  const figures = {
    cold,
    daemonMB,
    standbyMB,
    trivial: await timeOf(size, title, pause),
    click: await timeOfClicks(() => tool.click(ref)),
    stepAndLook: await timeOfClicks(() => tool.clickAndLook(ref)),
    unpausedClicks: await timeOfClicks(
      inBurst(() => tool.clickAndLook(ref)),
      BURST,
    ),
    unpausedLooks: (await timeOf(size, inBurst(prints(tool.look ?? tool.snapshot, "Gift wrap")), pause)) / BURST,
    snapshot: await timeOf(size, prints(tool.snapshot, "Gift wrap"), pause),
    form: await timeOf(
      size,
      prints(() => tool.form(site.origin), "Thanks, Ada"),
      pause,
    ),
  };
  figures.formInSteps = tool.formInSteps
    ? await timeOf(
        size,
        prints(() => tool.formInSteps(site.origin), "Thanks, Ada"),
        pause,
      )
    : figures.form;
  await tool.open(site.origin).then(pause);
  // Ours keeps spare processes after a first burst, so that one is timed apart.
  const began = performance.now();
  await inBurst(title)();
  const firstBurst = (performance.now() - began) / BURST;
  finish({
    ...figures,
    firstBurst,
    burst: (await timeOf(Math.min(size, 3), inBurst(title), () => sleep(3000))) / BURST,
  });
} finally {
  await tool.stop();
  site.close();
}
