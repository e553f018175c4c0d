// `ego-native mcp`: tools over stdio. Each call is a command of its own.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CALLS } from "./mcp/calls.js";
import { type Client, Commands, type Setting } from "./mcp/commands.js";
import { followRoots } from "./mcp/roots.js";
import { TOOLS } from "./mcp/tools.js";

const PROGRESS_EVERY_MS = 2000;

export async function serve(setting: Setting): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../package.json"), "utf8"));
  const server = new Server({ name: "ego-native", version }, { capabilities: { tools: {} } });
  const tools = TOOLS.filter(({ name }) => setting.allowsScripts || name !== "run");
  const client: Client = { untold: "", roots: followRoots(server) };
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { name, arguments: sent = {}, _meta: { progressToken } = {} } = params;
    const required = tools.find((tool) => tool.name === name)?.inputSchema.required ?? [];
    // Some models fill in every argument, and leave those empty that they do not mean.
    const given = Object.fromEntries(
      Object.entries(sent).filter(([key, value]) => required.includes(key) || (value ?? "") !== ""),
    );
    let progress = 0;
    const tellProgress = () => {
      progress += PROGRESS_EVERY_MS / 1000;
      if (progressToken === undefined) return;
      const told = { progressToken, progress, message: `running for ${progress} s` };
      sendNotification({ method: "notifications/progress", params: told }).catch(() => {});
    };
    const timer = setInterval(tellProgress, PROGRESS_EVERY_MS);
    try {
      const call = tools.some((tool) => tool.name === name) && CALLS[name];
      if (!call) throw new TypeError(`there is no tool named ${name}`);
      return await call(await Commands.in(given.space, setting, client, signal), given, signal);
    } catch (error) {
      return { content: [{ type: "text", text: (error as Error).message }], isError: true };
    } finally {
      clearInterval(timer);
    }
  });
  // Closing cancels the calls that are still running.
  process.stdin.once("end", () => void server.close());
  await server.connect(new StdioServerTransport());
}
