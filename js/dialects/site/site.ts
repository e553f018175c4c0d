import { expectOptions, expectString, notify } from "../../core.js";
import { importFile } from "../../import-file.js";
import { readText } from "../../text-file.js";
import { literal } from "../../engine/source.js";
import type { PageApi } from "../page/page.js";
import { fileOf, readSites, serves, type Site } from "./manifests.js";

type Kind = "nodeTools" | "browserTools";

function findTool(id: string, kind: Kind, name: string, args: Record<string, unknown>) {
  expectOptions("args", args);
  const { root, sites, problems } = readSites();
  const [site, twin] = sites.filter((one) => one.id === id);
  if (site && twin) throw new Error(`two sites have the id ${id}: ${site.path} and ${twin.path}`);
  const among = (names: string[]) => names.join(", ") || "none";
  if (!site) {
    throw new Error(
      [
        `site not found: ${id}. The sites in ${root} are: ${among(sites.map((one) => one.id))}`,
        ...problems.map(({ message }) => message),
      ].join("\n"),
    );
  }
  const tool = Object.hasOwn(site[kind], name) ? site[kind][name] : undefined;
  if (!tool) throw new Error(`tool not found: ${name}. The ${kind} of ${id} are: ${among(Object.keys(site[kind]))}`);
  const missing = Object.entries(tool.args ?? {}).filter(([arg, rule]) => rule?.required && args[arg] == null);
  if (missing.length > 0) throw new TypeError(`${id}.${name} needs the argument ${among(missing.map(([arg]) => arg))}`);
  return { tool, file: fileOf(site, tool.path) };
}

async function runBrowserTool(
  page: PageApi,
  id: string,
  name: string,
  args: Record<string, unknown>,
): Promise<unknown> {
  const { file } = findTool(id, "browserTools", name, args);
  // As an initialiser, the function may end in a semicolon or a comment.
  return page.evaluate(`(() => { const tool = ${readText(file)}\n; return tool(${literal(args)}); })()`);
}

function hostOf(url: string): string {
  const whole = /^[a-z][\w+.-]*:(?!\d+(\/|$))/i.test(expectString("url", url)) ? url : `https://${url}`;
  return URL.canParse(whole) ? new URL(whole).hostname.replace(/\.$/, "") : "";
}

function notesOf(site: Site): { path: string; content: string }[] {
  return site.notes.map((path) => ({ path, content: readText(fileOf(site, path)) }));
}

async function skillsForUrl(url: string) {
  const [host, { sites, problems }] = [hostOf(url), readSites()];
  for (const { message, words } of problems) {
    // Without a manifest that may be for this host, the answer would not be whole.
    if (!words || serves(words, host)) throw new Error(message);
    notify(message);
  }
  return sites
    .filter((site) => serves(site.domains, host))
    .map((site) => Object.assign({}, site as Omit<Site, "notes">, { notes: notesOf(site) }));
}

async function learnContext(address: string) {
  const sites = await skillsForUrl(address);
  const toolsOf = (site: (typeof sites)[number], kind: Kind, toolType: string, runner: string) =>
    Object.entries(site[kind]).map(([toolName, { description = "", args = {}, returns = null }]) => {
      const example = `await site.${runner}(${literal(site.id)}, ${literal(toolName)}, { ${Object.keys(args).join(", ")} })`;
      return { siteId: site.id, toolName, toolType, description, args, returns, example };
    });
  return {
    exists: sites.length > 0,
    siteId: sites[0]?.id ?? null,
    siteName: sites[0]?.name ?? null,
    domain: hostOf(address),
    knowledge: sites.flatMap(({ id, notes }) =>
      notes.map(({ path, content }) => ({ siteId: id, fileName: path.split("/").at(-1), content })),
    ),
    tools: sites.flatMap((site) => [
      ...toolsOf(site, "nodeTools", "node", "runTool"),
      ...toolsOf(site, "browserTools", "browser", "runBrowserTool"),
    ]),
  };
}

/** `helpers` gives what a Node tool gets as its first argument. */
export function makeSite(page: PageApi, helpers: () => object) {
  async function runTool(id: string, name: string, args: Record<string, unknown> = {}): Promise<unknown> {
    const { tool, file } = findTool(id, "nodeTools", name, args);
    const module = await importFile(file);
    const exported = tool.callable ?? "default";
    const callable: unknown = module[exported] ?? module.default?.[exported];
    if (typeof callable !== "function") throw new Error(`${file} does not export a function named ${exported}`);
    return callable(helpers(), args);
  }
  const skills = async (url?: string) => skillsForUrl(url ?? (await page.url()));
  return {
    runTool,
    runBrowserTool: (id: string, name: string, args: Record<string, unknown> = {}) =>
      runBrowserTool(page, id, name, args),
    skills,
    skillsForUrl,
    learnContext: async (url?: string) => learnContext(url ?? (await page.url())),
  };
}
