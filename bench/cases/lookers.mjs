// How each tool, with its default settings, clicks and then shows the page.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { PLAYWRIGHT_BROWSER, TOOLS } from "./tools.mjs";

export const LOOKERS = {
  native() {
    const tool = TOOLS.native();
    return { ...tool, open: (url) => tool.run("open", url) };
  },
  "agent-browser": TOOLS["agent-browser"],
  "Playwright CLI": () => TOOLS["Playwright CLI"]({ settles: true }),
  async "Playwright MCP"() {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [`${import.meta.dirname}/../peers/node_modules/@playwright/mcp/cli.js`, "--headless", "--isolated"],
        env: { ...process.env, ...PLAYWRIGHT_BROWSER },
        cwd: process.env.EGO_NATIVE_HOME,
      }),
    );
    const call = async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;
    return {
      open: (url) => call("browser_navigate", { url }),
      clickAndLook: (target) => call("browser_click", { target }).then(() => call("browser_snapshot")),
      stop: () => client.close(),
    };
  },
};
