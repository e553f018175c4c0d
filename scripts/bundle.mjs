// @ts-check
// Bundles `js/` into `dist/`.
import { build } from "esbuild";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { devices, keys } from "./lists.mjs";
import { unshadowing } from "./unshadow.mjs";

const ENTRIES = ["index", "chromium", "sdk", "reporter", "cli", "standby", "ego-lite-2"];
const ON_FIRST_USE = { diagnosis: "js/diagnosis/steps.ts", "table-file": "js/documents/table-file.ts" };
/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = { outdir: "dist", bundle: true, format: "esm", platform: "node", target: "node20.19" };

/** A global of a page takes far longer to read than a constant does. */
const HOT_GLOBALS =
  "Element, Text, ShadowRoot, SVGElement, HTMLSlotElement, HTMLLabelElement, HTMLInputElement, HTMLDetailsElement, getComputedStyle";

/** @param {string} entry @param {Record<string, string>} [define] @returns {Promise<string>} */
async function forBrowser(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    define,
    target: "chrome119",
    ...(entry.startsWith("js/injected/") && unshadowing()),
  });
  return outputFiles[0]?.text.trim() ?? "";
}

/**
 * esbuild leaves such characters in regular expressions. One of them doubles the size of a script that is sent to each document.
 * @param {string} script
 */
function inAscii(script) {
  return script.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * A string literal of a function that returns the library, and runs it the first time. It leaves itself for later callers.
 * @param {string} entry
 */
export async function injected(entry) {
  return JSON.stringify(
    `function load() { globalThis.loadEgoNative = load; if (!Object.hasOwn(globalThis, "egoNative")) { const { ${HOT_GLOBALS} } = globalThis; ${inAscii(await forBrowser(entry))} } return globalThis.egoNative }`,
  );
}

/** The licences of the packages that a bundle holds. @param {string[]} inputs */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders]
    .map((folder) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`)
    .join("\n\n");
}

export async function bundle() {
  // Few files, because each one that Node imports costs every script about half a millisecond.
  const main = await build({
    ...FOR_NODE,
    metafile: true,
    entryPoints: { ...Object.fromEntries(ENTRIES.map((name) => [name, `js/${name}.ts`])), ...ON_FIRST_USE },
    splitting: true,
    define: {
      INJECTED_LIBRARY: await injected("js/injected/library.ts"),
      DIAGNOSIS_LIBRARY: JSON.stringify(inAscii(await forBrowser("js/injected/diagnosis/main.ts"))),
      REPORT_STYLE: JSON.stringify(await forBrowser("js/record/export/report.css")),
      DEVICES_JSON: JSON.stringify(JSON.stringify(await devices())),
      KEYS_JSON: JSON.stringify(JSON.stringify(keys())),
    },
  });
  const others = ["node_modules/css-what/", "node_modules/playwright-core/"];
  writeFileSync("dist/licences.txt", licencesOf([...Object.keys(main.metafile.inputs), ...others]));

  const { metafile } = await build({ ...FOR_NODE, entryPoints: ["js/mcp.ts"], minify: true, metafile: true });
  writeFileSync("dist/mcp.licences.txt", licencesOf(Object.keys(metafile.inputs)));

  const installer = await build({
    ...FOR_NODE,
    entryPoints: ["js/install.ts"],
    minify: true,
    metafile: true,
    // undici is CommonJS, and requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  writeFileSync("dist/install.licences.txt", licencesOf(Object.keys(installer.metafile.inputs)));

  const pdf = await build({ ...FOR_NODE, entryPoints: ["js/documents/pdf-text.ts"], minify: true, metafile: true });
  writeFileSync("dist/pdf-text.licences.txt", licencesOf(Object.keys(pdf.metafile.inputs)));
  // They say which letters the codes of Chinese, Japanese and Korean fonts stand for.
  cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });

  // Its licence, the MPL, asks that it stay a file of its own, as it was published.
  for (const file of ["axe.min.js", "LICENSE", "LICENSE-3RD-PARTY.txt"])
    cpSync(`node_modules/axe-core/${file}`, `dist/axe-core/${file}`);

  const style = await forBrowser("js/view/style.css");
  const script = await forBrowser("js/view/main.ts", { VIEW_LIBRARY: await injected("js/injected/for-view.ts") });
  const page = readFileSync("js/view/index.html", "utf8");
  writeFileSync(
    "dist/view.html",
    page
      .replace("</head>", () => `<style>${style}</style></head>`)
      .replace("</body>", () => `<script>${script}</script></body>`),
  );
}
