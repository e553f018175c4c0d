// `skill`: the instructions that teach an agent to use the command.
import { messageOf } from "../core.js";
import { keepCopy } from "../files.js";
import { toError } from "../host/connection.js";
import { type Options, UsageError } from "./options.js";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");

/** Where Claude Code and Codex look, in a home folder or in a project. */
const SKILL_FOLDERS = [".claude/skills", ".agents/skills"];

export async function skill({ operands: [action, folder] }: Options): Promise<string> {
  const text = fs.readFileSync(new URL("../skills/ego-native/SKILL.md", import.meta.url), "utf8");
  if (action === undefined) return text.trimEnd();
  if (action !== "install") throw new UsageError(`unexpected argument: ${action}`);
  const base = resolve(folder ?? process.getBuiltinModule("node:os").homedir());
  const folders = /(^|\/)skills$/.test(base) ? [base] : SKILL_FOLDERS.map((inner) => join(base, inner));
  return folders.map((skills) => install(join(skills, "ego-native"), text)).join("\n");
}

function install(folder: string, text: string): string {
  const file = join(folder, "SKILL.md");
  try {
    const before = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
    if (before === text) return `${file} is up to date.`;
    fs.mkdirSync(folder, { recursive: true });
    const copy = before === undefined ? undefined : keepCopy(file);
    fs.writeFileSync(file, text);
    return `Wrote ${file}${copy ? `, and kept the one that was there as ${copy}` : ""}.`;
  } catch (error) {
    throw toError({ error: `cannot install the skill: ${messageOf(error)}`, error_code: "EGO_OPERATION_FAILED" });
  }
}
