import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { folderWith } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const manifest = {
  id: "shop",
  name: "Shop",
  domains: ["127.0.0.1", "*.shop.test"],
  notes: ["notes/a.md"],
  nodeTools: {
    find: { path: "tools.mjs", callable: "find", args: { query: { type: "string", required: true } } },
    up: { path: "../outside.mjs" },
    linked: { path: "link.mjs" },
  },
  browserTools: { read: { description: "Reads", path: "read.js" } },
};
const asOnWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

describeInBrowser("site tools", () => {
  const { show } = useSdk();
  beforeAll(() => {
    const workspace = folderWith({
      "learnings/shop/manifest.json": asOnWindows(JSON.stringify(manifest, null, 2)),
      "learnings/shop/notes/a.md": Buffer.from(asOnWindows("one\ntwo\n"), "utf16le"),
      "learnings/shop/tools.mjs":
        "export const find = async ({ page }, { query }) => [await page.title(), query, page === globalThis.page];",
      "learnings/shop/read.js": asOnWindows(
        "// Reads.\nasync function (args) {\n  return document.title + args.suffix;\n}; // done",
      ),
      "learnings/outside.mjs": "export default () => 'escaped';",
      "learnings/broken/manifest.json": "{",
      "learnings/torn/manifest.json": '{ "domains": ["*.torn.test"], ',
      "learnings/bare/manifest.json": JSON.stringify({ domains: ["bare.test"], notes: ["gone.md"] }),
      "learnings/_draft/manifest.json": JSON.stringify({ ...manifest, id: "draft" }),
    });
    symlinkSync("../outside.mjs", join(workspace, "learnings/shop/link.mjs"));
    vi.stubEnv("EGO_BROWSER_AGENT_WORKSPACE", workspace);
  });

  test("run in Node with the script's helpers, or in the page", async () => {
    await show("<title>Front</title>");
    expect(await site.runTool("shop", "find", { query: "tea" })).toEqual(["Front", "tea", true]);
    expect(await site.runBrowserTool("shop", "read", { suffix: "'\"😀" })).toBe("Front'\"😀");
  });

  test("are listed by domain, beside a broken manifest that is named", async () => {
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    await show("");
    const counts = [
      site.skills(),
      site.skillsForUrl("https://a.shop.test/"),
      site.skills("https://shop.test/"),
      site.skills("https://notshop.test/"),
    ];
    expect((await Promise.all(counts)).map((sites) => sites.length)).toEqual([1, 1, 0, 0]);
    const context = await site.learnContext();
    expect(context).toMatchObject({
      exists: true,
      siteId: "shop",
      siteName: "Shop",
      domain: "127.0.0.1",
      knowledge: [{ fileName: "a.md", content: "one\ntwo\n" }],
    });
    expect(context.tools.at(-1)).toMatchObject({ toolName: "read", toolType: "browser", description: "Reads" });
    expect(await site.learnContext("https://other.test")).toMatchObject({ exists: false, siteId: null, tools: [] });
    expect(write.mock.calls[0][0]).toContain("broken/manifest.json is broken");
    write.mockRestore();
  });

  test("are not listed in part", async () => {
    await expect(site.learnContext("https://www.torn.test/")).rejects.toThrow("torn/manifest.json is broken");
    await expect(site.learnContext("https://bare.test/")).rejects.toThrow("gone.md");
  });

  test.each([
    ["none", "find", /site not found: none.*are: bare, shop\n.*broken/],
    ["shop", "constructor", /are: find, up, linked/],
    ["shop", "find", /needs the argument query/],
    ["shop", "up", /outside its folder/],
    ["shop", "linked", /outside its folder/],
  ])("%s.%s is refused", (id, tool, message) => expect(site.runTool(id, tool)).rejects.toThrow(message));
});
