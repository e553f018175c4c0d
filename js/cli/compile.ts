// Compiles a script, as models write them, into the body of an async function.
import { compiles } from "../engine/source.js";

const vm = process.getBuiltinModule("node:vm");

const FENCE = /^[ \t]*(?:```|~~~)[\w+-]*[ \t]*$/gm;
const IMPORT =
  /import\s*(?:([\w$]+)\s*,?\s*)??(?:\*\s*as\s+([\w$]+)|\{([^{}]*)\})?\s*(?:from\s*)?("[^"\n]*"|'[^'\n]*')(?:\s*(?:with|assert)\s*(\{[^{}]*\}))?/y;
const MOST_IMPORTS = 200;

type Body = () => Promise<unknown>;

/** In brackets, so that a stray brace is an error at once, and cannot end the function early. */
function wrapped(source: string, imports = ""): string {
  return `(require${imports && ", __exports"}) => [async () => {${imports}\n${source}\n}]`;
}

/** Keeps every line and column after it where it was. */
function blanked(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

/** The inside of the one fenced block, without what is around it. */
function unfenced(source: string): string {
  const [opening, closing, third] = source.matchAll(FENCE);
  if (!opening || !closing || third) return source;
  const before = source.slice(0, opening.index);
  // A fence that follows code may be part of a string.
  if (before.trim() !== "" && compiles(wrapped(source))) return source;
  const start = opening.index + opening[0].length;
  return blanked(source.slice(0, start)) + source.slice(start, closing.index);
}

export function compileScript(given: string, filename: string): Body {
  let source = unfenced(given.replace(/^#!.*/, ""));
  let imports = "";
  for (let count = 0; ; count++) {
    try {
      const options = {
        filename,
        lineOffset: -1,
        importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
      };
      const make = new vm.Script(wrapped(source, imports), options).runInThisContext();
      return make(process.getBuiltinModule("node:module").createRequire(filename), expectExports)[0];
    } catch (error) {
      // The parser says where each import is, so that one in a string stays as it is.
      const offset = offsetOf(error as Error, source);
      IMPORT.lastIndex = offset;
      const statement = count < MOST_IMPORTS && IMPORT.exec(source);
      if (!statement) throw placed(error as Error, filename, source, offset);
      imports += asDynamicImport(statement);
      source = source.slice(0, offset) + blanked(statement[0]) + source.slice(offset + statement[0].length);
    }
  }
}

function asDynamicImport([, first, namespace, list = "", specifier, attributes]: RegExpExecArray): string {
  const members = list
    .replace(/\/\/.*|\/\*[^]*?\*\//g, "")
    .split(",")
    .map((member) => member.trim().split(/\s+as\s+/));
  const pairs = [...(first ? [["default", first]] : []), ...members].filter(([name]) => name);
  const names = JSON.stringify(pairs.map(([name]) => name));
  const module = `__exports(await import(${specifier}${attributes ? `, { with: ${attributes} }` : ""}), ${specifier}, ${names})`;
  const pattern = `{ ${pairs.map(([name, alias = name]) => `${name}: ${alias}`).join()} }`;
  return (
    namespace ? `const ${namespace} = ${module}, ${pattern} = ${namespace};` : `const ${pattern} = ${module};`
  ).replaceAll("\n", " ");
}

function expectExports(module: object, specifier: string, names: string[]): object {
  const missing = names.find((name) => !(name in module));
  if (missing) throw new SyntaxError(`the module ${specifier} has no export named ${missing}`);
  return module;
}

/** Past the end for an unclosed bracket, which is only noticed in the wrapper's last line. */
function offsetOf(error: Error, source: string): number {
  const [, number, marks = ""] = /^.*:(\d+)\n.*\n(.*)\n/.exec(error.stack ?? "") ?? [];
  const before = source.split("\n").slice(0, Math.max(Number(number ?? 1) - 1, 0));
  return before.reduce((sum, line) => sum + line.length + 1, Math.max(marks.indexOf("^"), 0));
}

function placed(error: Error, filename: string, source: string, noticedAt: number): Error {
  const end = source.trimEnd().length;
  const brace = source.lastIndexOf("}", noticedAt - 1);
  const isStray =
    brace >= 0 && compiles(wrapped(source.slice(0, brace))) && !compiles(wrapped(source.slice(0, brace + 1)));
  const offset = isStray ? brace : Math.min(noticedAt, end);
  const message = isStray ? "Unexpected token '}'" : noticedAt > end ? "Unexpected end of the script" : error.message;
  const lines = source.slice(0, offset).split("\n");
  const start = lines.at(-1) as string;
  const text = source.split("\n")[lines.length - 1] as string;
  const excerpt = text.length > 200 ? "" : `\n${text}\n${start.replace(/\S/g, " ")}^`;
  return Object.assign(error, {
    message,
    stack: `${error.name}: ${message}\n    at ${filename}:${lines.length}:${start.length + 1}${excerpt}`,
  });
}
