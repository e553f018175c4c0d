// `integrate`: swaps the output sink and the browser runtime of a checkout of ego-lite for ours.
import { toError } from "../host/connection.js";
import type { Options } from "../cli/options.js";
import { keepCopy } from "../files.js";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");

const SWAPPED = ["output-sink.ts", "browser-runtime.ts"];
/** Beside `src`, so that its build does not see the originals. */
const ORIGINALS = ".ego-native-originals";
const ADDED_MARK = " // added by `ego-native integrate`";
const FLAVOURS = [
  { name: "ego-lite 2.0", folder: "ego-lite-2", sign: "createRoundConsole" },
  { name: "ego-lite 1", folder: "ego-lite", sign: "setNoticeTrailer" },
];

function refuse(message: string): Error {
  return toError({ error: `${message}. Nothing was changed`, error_code: "EGO_OPERATION_FAILED" });
}

const read = (file: string) => fs.readFileSync(file, "utf8");
/** Each byte is one character, so a file of the user's that we edit keeps those that are not UTF-8. */
const AS_BYTES = "latin1";
const isSame = (one: string, other: string) => one.replace(/^\ufeff|\r/g, "") === other.replace(/^\ufeff|\r/g, "");

export async function integrate({ operands: [given = "."], undo }: Options): Promise<string> {
  const hasSources = (folder: string) =>
    [...SWAPPED, "run.ts"].every((name) => fs.existsSync(join(folder, "src", name)));
  const root = [".", "package/ego-browser", ".."].map((inner) => resolve(given, inner)).find(hasSources);
  if (!root)
    throw refuse(
      `${resolve(given)} is not a checkout of ego-lite: it has no src/output-sink.ts, browser-runtime.ts and run.ts`,
    );
  const original = (name: string) =>
    read([join(root, ORIGINALS, name), join(root, "src", name)].find(fs.existsSync) as string);
  const flavour = FLAVOURS.find(({ sign }) => original("output-sink.ts").includes(sign));
  if (!flavour) throw refuse(`the output-sink.ts in ${root} is of no ego-lite that this release knows`);
  const ours = (name: string) => read(join(import.meta.dirname, "../integrations", flavour.folder, name));
  const changes = undo ? restore(root, ours) : swap(root, ours);
  const summary = changes.length > 0 ? changes : [undo ? "There is nothing to undo." : "It is integrated already."];
  const isInstalled = undo || fs.existsSync(join(root, "node_modules/ego-native"));
  return [
    `${flavour.name} in ${root}`,
    ...summary,
    ...(isInstalled ? [] : ["Now install ego-native there, and build."]),
  ].join("\n");
}

/** Enough of a parser for the names that a module exports. */
function exportsOf(source: string): string[] {
  const declared = [
    ...source.matchAll(/^export\s+(?:async\s+)?(?:function|class|const|let|type|interface)\s+([\w$]+)/gm),
  ].map(([, name]) => name as string);
  const listed = [...source.matchAll(/^export\s+(?:const\s+|type\s+)?\{([^}]*)\}/gm)].flatMap(
    ([, list = ""]) => list.match(/[\w$]+/g) ?? [],
  );
  return [...declared, ...listed];
}

function swap(root: string, ours: (name: string) => string): string[] {
  const source = (name: string) => join(root, "src", name);
  const due = SWAPPED.filter((name) => !isSame(read(source(name)), ours(name)));
  for (const name of due) {
    const missing = exportsOf(read(source(name))).filter((one) => !exportsOf(ours(name)).includes(one));
    if (missing.length > 0)
      throw refuse(`src/${name} is not one that this release knows: ours has no ${missing.join(", ")}`);
  }
  const run = fs.readFileSync(source("run.ts"), AS_BYTES);
  const edited = run.includes("installLifecycleFlush") ? run : withLifecycleFlush(run);
  const changes = due.map((name) => {
    const kept = join(root, ORIGINALS, name);
    const hasOriginal = fs.existsSync(kept);
    fs.mkdirSync(join(root, ORIGINALS), { recursive: true });
    if (!hasOriginal) fs.copyFileSync(source(name), kept);
    const copy = hasOriginal ? keepCopy(source(name)) : kept;
    fs.writeFileSync(source(name), ours(name));
    return `Replaced src/${name}, and kept yours as ${copy}`;
  });
  if (edited === run) return changes;
  fs.writeFileSync(source("run.ts"), edited, AS_BYTES);
  return [...changes, "Added two lines to src/run.ts, so that it flushes however a run ends"];
}

function withLifecycleFlush(run: string): string {
  const end = run.includes("\r\n") ? "\r\n" : "\n";
  const places = [
    /^.*from "\.\/output-sink\.js";\r?\n/m,
    /(?<=function execute\(.*\bstdout\b[^]*?)^ {2}resetSink\(\);\r?\n/m,
  ] as const;
  if (!places.every((place) => place.test(run)))
    throw refuse(
      "src/run.ts is not one that this release knows: it has no execute(code, stdout) that calls resetSink()",
    );
  return run
    .replace(places[0], (line) => `${line}import { installLifecycleFlush } from "./output-sink.js";${ADDED_MARK}${end}`)
    .replace(places[1], (line) => `${line}  installLifecycleFlush(stdout);${ADDED_MARK}${end}`);
}

function restore(root: string, ours: (name: string) => string): string[] {
  const changes = SWAPPED.filter((name) => fs.existsSync(join(root, ORIGINALS, name))).map((name) => {
    const file = join(root, "src", name);
    const copy =
      isSame(read(file), ours(name)) || isSame(read(file), read(join(root, ORIGINALS, name)))
        ? undefined
        : keepCopy(file);
    fs.renameSync(join(root, ORIGINALS, name), file);
    return `Restored src/${name}${copy ? `, and kept your edits of ours as ${copy}` : ""}`;
  });
  if (changes.length > 0 && fs.readdirSync(join(root, ORIGINALS)).length === 0) fs.rmdirSync(join(root, ORIGINALS));
  const lines = fs.readFileSync(join(root, "src/run.ts"), AS_BYTES).split(/(?<=\n)/);
  const own = lines.filter((line) => !line.includes(ADDED_MARK));
  if (own.length === lines.length) return changes;
  fs.writeFileSync(join(root, "src/run.ts"), own.join(""), AS_BYTES);
  return [...changes, "Took our lines out of src/run.ts"];
}
