// Each script and shell example of the manual and of the skill runs, with the example site in place of example.com.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openSite } from "../../examples/site.mjs";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { CLI, folderWith, LAUNCHER, ROOT, start } from "../support/process.js";

const SKILL = "skills/ego-native/SKILL.md";
const PAGES = [SKILL, "README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
/** With the block of text that follows at once, which shows what it prints. */
const EXAMPLE = /^```(javascript|sh)\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm;
const examplesOf = (page) =>
  [...read(page).matchAll(EXAMPLE)].filter(([, kind, code]) => kind === "javascript" || code.startsWith("ego-native"));
const unnumbered = (text) => text.replace(/(?<=@|ref=)\d+/g, "N");

describeInBrowser("the examples", () => {
  const { home, command } = useKeeper();
  let site;
  beforeAll(async () => void (site = await openSite()));
  afterAll(() => site.close());

  test.each(PAGES.filter((page) => examplesOf(page).length > 0))(
    "of %s, in order",
    { timeout: 300_000 },
    async (page) => {
      const cwd = folderWith();
      const env = { EGO_NATIVE_HOME: home, HOME: cwd, PATH: `${dirname(LAUNCHER)}:${process.env.PATH}` };
      for (const [, kind, code, shown] of examplesOf(page)) {
        const input = code.replaceAll("https://example.com", site.origin);
        const running =
          kind === "sh" ? start(["-ec", input], { node: "bash", cwd, env }).done : command([], { input, cwd });
        const { code: status, stdout, stderr } = await running;
        expect(status, code + stderr).toBe(0);
        if (/console\.log|cliLog/.test(code)) expect(stdout.trim(), code).not.toBe("");
        if (shown) expect(unnumbered(stdout.replaceAll(site.origin, "https://example.com"))).toBe(unnumbered(shown));
      }
      await command(["forget"]);
    },
  );
});

test("the skill is small, and is what the command prints", async () => {
  expect(read(SKILL)).toMatch(/^---\nname: ego-native\ndescription: .+\n---\n/);
  expect(countTokens(read(SKILL))).toBeLessThan(900);
  expect(read(SKILL)).not.toContain("<<");
  expect((await start([CLI, "skill"]).done).stdout).toBe(read(SKILL));
});

test("each command of the skill is one that a sandbox's rule lets out", () => {
  const commands = read(SKILL)
    .match(/(?<=^|`)(\S+ )?ego-native [^`\n]+/gm)
    .filter((line) => !/^(name:|#) /.test(line));
  expect(commands.length).toBeGreaterThan(3);
  for (const command of commands) expect(command.replace(/'[^']*'/g, "text")).toMatch(/^ego-native [\w -]+$/);
});

test("the skill installs where Claude Code and Codex look, and keeps an edited copy", async () => {
  const HOME = folderWith({ ".claude/skills/ego-native/SKILL.md": "mine" });
  await start([CLI, "skill", "install"], { env: { HOME } }).done;
  const installed = (path) => readFileSync(join(HOME, path), "utf8");
  expect([".claude", ".agents"].map((folder) => installed(`${folder}/skills/ego-native/SKILL.md`))).toEqual([
    read(SKILL),
    read(SKILL),
  ]);
  expect(installed(".claude/skills/ego-native/SKILL.md.bak")).toBe("mine");
});
