// Reads the sites of the workspace's `learnings` folder.
import { badArgument, expectOptions, expectString, messageOf } from "../../core.js";
import { readText } from "../../text-file.js";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve, sep } = process.getBuiltinModule("node:path");

export interface Tool {
  description?: string;
  path: string;
  callable?: string;
  args?: Record<string, { type?: string; required?: boolean; description?: string }>;
  returns?: unknown;
}

export interface Site {
  id: string;
  name: string;
  /** Its folder. */
  path: string;
  domains: string[];
  notes: string[];
  nodeTools: Record<string, Tool>;
  browserTools: Record<string, Tool>;
}

const LARGEST_MANIFEST = 1 << 20;

export function workspace(): string {
  return resolve(process.env.EGO_BROWSER_AGENT_WORKSPACE || ".");
}

export interface Problem {
  message: string;
  /** The quoted words of the manifest, among which are its domains. Undefined if it could not be read. */
  words: string[] | undefined;
}

/** A broken manifest becomes one of `problems`. */
export function readSites(): { root: string; sites: Site[]; problems: Problem[] } {
  const [root, sites, problems] = [join(workspace(), "learnings"), [] as Site[], [] as Problem[]];
  for (const folder of fs.existsSync(root) ? fs.readdirSync(root).toSorted() : []) {
    const manifest = join(root, folder, "manifest.json");
    if (folder.startsWith("_") || !fs.existsSync(manifest)) continue;
    let text: string | undefined;
    try {
      if (fs.statSync(manifest).size > LARGEST_MANIFEST) throw new Error("it is larger than 1 MiB");
      text = readText(manifest);
      sites.push(parseManifest(text, root, folder));
    } catch (error) {
      const words = text === undefined ? undefined : (text.match(/(?<=["'])[\w*.-]+(?=["'])/g) ?? []);
      problems.push({ message: `${manifest} is broken: ${messageOf(error)}`, words });
    }
  }
  return { root, sites, problems };
}

function parseManifest(text: string, root: string, folder: string): Site {
  const manifest = JSON.parse(text) as Partial<Site>;
  expectOptions("the manifest", manifest);
  const { id = folder, name, domains = [], notes = [], nodeTools = {}, browserTools = {} } = manifest;
  for (const [member, list] of Object.entries({ domains, notes })) {
    if (!Array.isArray(list)) throw badArgument(member, "an array", list);
    for (const entry of list) expectString(`each of ${member}`, entry);
  }
  for (const [member, tools] of Object.entries({ nodeTools, browserTools })) {
    expectOptions(member, tools);
    for (const [tool, definition] of Object.entries(tools)) {
      expectString(`${member}.${tool}.path`, definition?.path);
      expectOptions(`${member}.${tool}.args`, definition.args ?? {});
    }
  }
  return {
    id: expectString("id", id),
    name: name ?? id,
    path: join(root, folder),
    domains,
    notes,
    nodeTools,
    browserTools,
  };
}

/** The real path of one of a site's files, which must lie inside its folder. */
export function fileOf(site: Site, path: string): string {
  const folder = fs.realpathSync(site.path);
  const named = resolve(folder, path);
  const real = fs.existsSync(named) ? fs.realpathSync(named) : named;
  if (!real.startsWith(folder + sep)) throw new Error(`the site ${site.id} names ${path}, which is outside its folder`);
  if (!fs.existsSync(real)) throw new Error(`the site ${site.id} names ${path}, which does not exist`);
  return real;
}

/** `*.example.com` leaves out `example.com`. */
export function serves(domains: string[], host: string): boolean {
  return domains.some((pattern) => {
    const domain = pattern.toLowerCase().replace(/\.$/, "");
    return domain.startsWith("*.") ? host.endsWith(domain.slice(1)) : host === domain;
  });
}
