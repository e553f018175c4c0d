// Compiles a script, as models write them, into the body of an async function.
import { compiles } from "../engine/source.js";

const vm = process.getBuiltinModule("node:vm");

const FENCE = /^[ \t]*(?:```|~~~)[\w+-]*[ \t]*$/gm;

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

export async function compileScript(given: string, filename: string): Promise<Body> {
  const source = unfenced(given.replace(/^#!.*/, ""));
  try {
    return compile(source, "", filename);
  } catch (error) {
    if (!/\bimport\b/.test(source)) throw error;
    // Most scripts import nothing, and need no parser but V8's.
    const { statements, failure } = (await import("./imports.js")).importsIn(source);
    if (failure && /import/.test((error as Error).message))
      throw placed(new SyntaxError(failure.message), filename, source, failure.offset);
    const rest = statements.reduce(
      (text, { start, end }) => text.slice(0, start) + blanked(text.slice(start, end)) + text.slice(end),
      source,
    );
    return compile(rest, statements.map(({ code }) => code).join(""), filename);
  }
}

function compile(source: string, imports: string, filename: string): Body {
  try {
    const options = { filename, lineOffset: -1, importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
    const make = new vm.Script(wrapped(source, imports), options).runInThisContext();
    return make(process.getBuiltinModule("node:module").createRequire(filename), expectExports)[0];
  } catch (error) {
    throw placed(error as Error, filename, source, offsetOf(error as Error, source));
  }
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
