import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FOLDER = join(import.meta.dirname, "../components");

/** They are large, and only these tests need them. */
export function installComponents() {
  const { dependencies } = JSON.parse(readFileSync(join(FOLDER, "package.json"), "utf8"));
  if (Object.keys(dependencies).every((name) => existsSync(join(FOLDER, "node_modules", name)))) return;
  const flags = ["--no-package-lock", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags], { cwd: FOLDER, shell: process.platform === "win32" });
}

/** Bundles one of `components/apps`, and returns its URL on `site`. */
export async function serveApp(site, file) {
  const { outputFiles } = await build({
    entryPoints: [join(FOLDER, "apps", file)],
    outdir: "out",
    bundle: true,
    write: false,
    jsx: "automatic",
    loader: { ".ttf": "dataurl" },
    // Ours would put every library in strict mode.
    tsconfigRaw: {},
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"production"' },
  });
  const tags = outputFiles.map(({ path, text }) => {
    const type = path.endsWith(".css") ? "text/css" : "text/javascript; charset=utf-8";
    const url = site.add((_, response) => response.setHeader("content-type", type).end(text));
    return type === "text/css" ? `<link rel="stylesheet" href="${url}">` : `<script defer src="${url}"></script>`;
  });
  return site.add(tags.join(""));
}
