// Callers that name no space do not work in each other's pages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { LAUNCHER } from "../support/process.js";

/** Runs each line of its input in a shell of its own, as agents do. */
const AGENT = `require("readline").createInterface(process.stdin).on("line", (line) =>
  require("child_process").spawnSync("sh", ["-c", line], { stdio: ["ignore", 1, 1] }))`;
const open = (title) => `"$COMMAND" open 'data:text/html,<title>${title}</title>'`;
const TITLE = `"$COMMAND" -e 'console.log(await page.title())'`;

describeInBrowser("callers", () => {
  const { home, command, killKeeper, standby } = useKeeper();
  function begin(program, args) {
    const child = spawn(program, args, { env: { ...process.env, EGO_NATIVE_HOME: home, COMMAND: LAUNCHER } });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    onTestFinished(async () => {
      await Promise.all([once(child, "exit"), child.stdin.end()]);
      await command(["forget"]);
    });
    return async (line) => {
      child.stdin.write(`{ ${line}; } 2>&1 </dev/null; echo END\n`);
      const said = [];
      for (let next; (next = (await lines.next()).value) !== "END";) said.push(next);
      return said.join("\n");
    };
  }
  const agent = () => begin(process.execPath, ["-e", AGENT]);

  test("two agents each keep their page, also on the standby and after a crash", async () => {
    const [one, other] = [agent(), agent()];
    expect(await one(open("One"))).not.toContain("another agent");
    expect(await other(open("Other"))).toContain('your commands work in "default-2"');
    await standby();
    expect([await one(TITLE), await other(TITLE)]).toEqual(["One", "Other"]);
    await killKeeper();
    expect([await other(TITLE), await one(TITLE)]).toEqual([
      expect.stringMatching(/Other$/),
      expect.stringMatching(/One$/),
    ]);
  });

  test("one process with two sessions is two callers", async () => {
    const run = agent();
    await run(`CODEX_THREAD_ID=a ${open("First")}`);
    await run(`CODEX_THREAD_ID=b ${open("Second")}`);
    expect(await run(`CODEX_THREAD_ID=a ${TITLE}`)).toBe("First");
  });

  test("one person in one shell notices nothing", async () => {
    const type = begin("bash", []);
    const nested = `require("child_process").execSync(process.env.INNER, { stdio: "inherit" })`;
    await type(`export INNER=${JSON.stringify(TITLE).replace("$", "\\$")}; ${open("Mine")}`);
    for (const line of [
      `env ${TITLE}`,
      `echo "$(${TITLE} | cat)"`,
      `node -e '${nested}'`,
      `"$COMMAND" -e '${nested}'`,
      TITLE,
    ])
      expect(await type(line)).toBe("Mine");
  });
});
