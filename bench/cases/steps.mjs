// The memory of the keeper and the standby over `size` steps: the most of each in each fifth of them.
import { execFileSync } from "node:child_process";
import { openSite } from "../../examples/site.mjs";
import { check, finish, size } from "../measure.mjs";
import { TOOLS } from "./tools.mjs";

const SAMPLE_EVERY = 50;
const [tool, site] = [TOOLS.native(), await openSite()];
const megabytes = (processes, name) => {
  const lines = execFileSync("ps", ["-o", "rss=,args=", ...processes], { encoding: "utf8" }).split("\n");
  return Math.max(0, ...lines.filter((line) => line.includes(name)).map((line) => parseInt(line) / 1024));
};

await tool.open(site.origin);
const most = {};
for (let step = 0; step < size; step++) {
  check((await tool.run("click", "Gift wrap")).includes("checkbox"), "a step");
  if (step % SAMPLE_EVERY !== 0) continue;
  const part = Math.floor((5 * step) / size) + 1;
  const note = (name, value) => (most[name + part] = Math.max(most[name + part] ?? 0, value));
  note("keeper", megabytes(["-p", tool.daemon()], "keeper"));
  note("standby", megabytes(["--ppid", tool.daemon()], "standby.js"));
}
finish(most);
await tool.stop();
site.close();
