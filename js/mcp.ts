// `ego-native mcp`: three tools over stdio. Each call is a round of its own.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";

interface Round {
  stdout: string;
  stderr: string;
  status: number | string;
}

type Arguments = Record<string, unknown>;

const USUAL_SECONDS = 60;
const OUTPUT_CAP = "64k";
const LONGEST_NOTICES = 8000;
const WHERE = {
  space: { type: "string", description: "A task space's name. By default, the last one used" },
  page: { type: "string", description: "A Page's label, such as p1" },
};

const TOOLS: Tool[] = [
  {
    name: "run",
    description:
      "Runs JavaScript (Node, top-level await) that drives a browser, and returns what it printed. Tabs and logins last between calls; variables do not. " +
      '`page` is like Playwright\'s: await page.goto(url); await page.fill("@12", "text"); await page.click("@31"); ' +
      "console.log(await page.snapshot({ compact: true, changes: true })). @31 is a ref from a snapshot. " +
      "page.markdown() reads a page, page.problems() says what broke, and console.log(help()) lists the rest. " +
      "For a sign-in, await taskSpaces.handOff(), and have the user run `ego-native view`.",
    inputSchema: {
      type: "object",
      properties: {
        script: { type: "string" },
        timeout: { type: "number", description: `Seconds, ${USUAL_SECONDS} by default` },
      },
      required: ["script"],
    },
  },
  {
    name: "snapshot",
    description: "The current tab as text, with a ref such as @31 on all that can be clicked.",
    inputSchema: {
      type: "object",
      properties: {
        find: { type: "string", description: "Only the lines with this text" },
        changes: { type: "boolean", description: "Only what differs from the last snapshot" },
        interactiveOnly: { type: "boolean" },
        selector: { type: "string", description: "Only this element or folded ref" },
        maxTokens: { type: "integer", default: 8000 },
        ...WHERE,
      },
    },
  },
  {
    name: "screenshot",
    description: "A picture of the current tab.",
    inputSchema: {
      type: "object",
      properties: {
        fullPage: { type: "boolean" },
        marks: { type: "boolean", description: "Draw the refs" },
        selector: { type: "string" },
        ...WHERE,
      },
    },
  },
];

async function readCapped(stream: Readable, limit: number): Promise<string> {
  let text = "";
  let omitted = 0;
  for await (const piece of stream.setEncoding("utf8")) {
    text += piece;
    omitted += Math.max(text.length - limit, 0);
    if (text.length > limit) text = text.slice(0, limit / 2) + text.slice(-limit / 2);
  }
  return omitted > 0 ? `${text.slice(0, limit / 2)}\n[${omitted} characters left out]\n${text.slice(limit / 2)}` : text;
}

async function runRound(flags: string[], script: string, seconds: unknown, signal: AbortSignal): Promise<Round> {
  if (typeof seconds !== "number" || !(seconds > 0)) throw new TypeError("timeout must be a number of seconds above 0");
  const launcher = join(import.meta.dirname, "ego-native");
  const [command, ...start] = existsSync(launcher)
    ? [launcher]
    : [process.execPath, join(import.meta.dirname, "cli.js")];
  const child = spawn(
    command as string,
    [...start, ...flags, `--timeout=${Math.ceil(seconds * 1000)}`, `--max-output=${OUTPUT_CAP}`],
    { signal, killSignal: "SIGKILL" },
  );
  // A round that ends before it has read its script says why.
  child.stdin.on("error", () => {}).end(script);
  const [stdout, stderr, [code, killedBy]] = await Promise.all([
    readCapped(child.stdout, 1 << 18),
    readCapped(child.stderr, LONGEST_NOTICES),
    once(child, "close"),
  ]);
  return { stdout, stderr, status: code ?? killedBy };
}

function textOf({ stdout, stderr, status }: Round): CallToolResult {
  const parts = [stdout.trimEnd(), stderr && `[stderr]\n${stderr.trimEnd()}`, `[exit status ${status}]`];
  return { content: [{ type: "text", text: parts.filter(Boolean).join("\n") }], isError: status !== 0 };
}

/** A script that calls `method` on the tab or the element that the arguments name. They reach it as data. */
function scriptFor(method: string, { space, page: label, selector, ...options }: Arguments): string {
  return `const { space, label, selector, options } = JSON.parse(${JSON.stringify(JSON.stringify({ space, label, selector, options }))});
const { taskSpaces: all } = await ego[Symbol.for("ego-native.hub")].ask("describeTaskSpaces", {});
const [latest] = all.filter((one) => one.createdBy !== "user").sort((one, other) => one.idleMs - other.idleMs);
const task = await taskSpace(space ?? latest?.id ?? "default");
const tab = label === undefined ? page : task.page(label);
console.log(await (selector === undefined ? tab : tab.locator(selector)).${method}(options));`;
}

async function call(flags: string[], name: string, given: Arguments, signal: AbortSignal): Promise<CallToolResult> {
  if (name === "run") {
    if (typeof given.script !== "string") throw new TypeError("script must be a string");
    return textOf(await runRound(flags, given.script, given.timeout ?? USUAL_SECONDS, signal));
  }
  if (name === "snapshot") {
    const round = await runRound(
      flags,
      scriptFor("snapshot", { compact: true, maxTokens: 8000, ...given }),
      USUAL_SECONDS,
      signal,
    );
    return round.status === 0 ? { content: [{ type: "text", text: round.stdout.trimEnd() }] } : textOf(round);
  }
  if (name !== "screenshot") throw new TypeError(`there is no tool named ${name}`);
  const folder = mkdtempSync(join(tmpdir(), "ego-mcp-"));
  try {
    const path = join(folder, "page.png");
    const round = await runRound(flags, scriptFor("screenshot", { ...given, path }), USUAL_SECONDS, signal);
    return round.status === 0
      ? { content: [{ type: "image", mimeType: "image/png", data: readFileSync(path, "base64") }] }
      : textOf(round);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `flags` choose the browser of each round. */
export async function serve(flags: string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../package.json"), "utf8"));
  const server = new Server({ name: "ego-native", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
    call(flags, params.name, params.arguments ?? {}, signal).catch((error: Error) => ({
      content: [{ type: "text", text: error.message }],
      isError: true,
    })),
  );
  // Closing cancels the calls that are still running.
  process.stdin.once("end", () => void server.close());
  await server.connect(new StdioServerTransport());
}
