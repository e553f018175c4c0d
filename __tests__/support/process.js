// Real child processes, in a folder where the package is installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

export const LAUNCHER = join(ROOT, "dist/ego-native");

export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(join(tmpdir(), "t"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function projectWith(files) {
  const folder = folderWith(files);
  fs.mkdirSync(join(folder, "node_modules"), { recursive: true });
  fs.symlinkSync(ROOT, join(folder, "node_modules/ego-native"));
  return folder;
}

/** Node's own "pipe" is a socket, so a real one is made from a FIFO. */
function openOutput(kind) {
  if (kind === "socket" || kind === "terminal") return { stdio: "pipe" };
  const path = kind.startsWith("/") ? kind : join(folderWith(), "output");
  if (kind !== "pipe") return { stdio: fs.openSync(path, "w"), file: kind === "file" && path };
  execFileSync("mkfifo", [path]);
  const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  return { stdio: fs.openSync(path, "w"), reader: new Socket({ fd, readable: true, writable: false }) };
}

async function readOutput(stream, reader, exited) {
  const chunks = [];
  if (reader === "late") await sleep(500);
  if (reader instanceof Promise) await reader;
  if (reader === "never") await exited;
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (reader === "leaves") break;
    if (reader === "slow") await sleep(2);
  }
  return Buffer.concat(chunks).toString();
}

/**
 * `stdout` is socket, pipe, file, terminal or a path. `reader` is eager, slow, late, leaves,
 * never, or a promise to wait for.
 * `heard(text)` resolves once stderr has shown `text`.
 */
export function start(
  args,
  { stdout = "socket", reader = "eager", columns = 80, input = "", env, cwd, node = process.execPath } = {},
) {
  const output = openOutput(stdout);
  const wrapper = stdout === "terminal" ? ["python3", join(import.meta.dirname, "terminal.py"), String(columns)] : [];
  // The suite runs the command's tests again through its executable.
  const program = args[0] === CLI && process.env.TEST_COMMAND_VIA ? [LAUNCHER, ...args.slice(1)] : [node, ...args];
  const [command, ...rest] = [...wrapper, ...program];
  const clean = { FORCE_COLOR: undefined, NO_COLOR: undefined, TERM: "xterm" };
  const child = spawn(command, rest, {
    cwd,
    env: { ...process.env, ...clean, ...env },
    stdio: ["pipe", output.stdio, "pipe"],
  });
  if (output.stdio !== "pipe") fs.closeSync(output.stdio);
  child.stdin.on("error", () => {}).end(input);

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  const exited = once(child, "exit");
  const stream = output.reader ?? child.stdout;
  // Node would discard what is unread when the child exits.
  stream?.on("readable", () => {});
  const done = Promise.all([exited, stream && readOutput(stream, reader, exited), once(child.stderr, "end")]).then(
    ([[code, signal], text]) => ({
      code,
      signal,
      stderr,
      stdout: output.file ? fs.readFileSync(output.file, "utf8") : text,
    }),
  );
  async function heard(text) {
    const failed = done.then(
      (result) => stderr.includes(text) || Promise.reject(new Error(`ended before "${text}": ${result.stderr}`)),
    );
    failed.catch(() => {});
    while (!stderr.includes(text)) await Promise.race([once(child.stderr, "data"), failed]);
    return stderr;
  }
  return { child, done, heard };
}

/** `ready()` in the script tells `heard("ready")`. */
export function startScript(code, { flags = [], files, ...options } = {}) {
  const prelude = `import * as ego from "ego-native"; import * as fs from "node:fs"; const ready = () => fs.writeSync(2, "ready\\n");`;
  const cwd = projectWith({ "script.mjs": `${prelude}\n${code}`, ...files });
  return { cwd, ...start([...flags, "script.mjs"], { cwd, ...options }) };
}

export const runScript = (code, options) => startScript(code, options).done;

/** A zombie counts as gone, since in a container nobody may reap it. One that still has threads keeps its sockets. */
export function isRunning(pid) {
  try {
    const state = execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
    return !state.includes("Z") || state.includes("l");
  } catch (error) {
    if (error.code === "ENOENT") throw error;
    return false;
  }
}

/** Lines that each say their number, so that a lost, doubled or torn one shows. */
export const numbered = (count) => Array.from({ length: count }, (_, n) => `${n} é${"x".repeat(90)}\n`).join("");
export const logNumbered = (count) =>
  `for (let n = 0; n < ${count}; n++) ego.bufferOutput(n + " é" + "x".repeat(90) + "\\n");`;

/** Keeps a failure's report short when the text is megabytes long. */
export function digest(text) {
  return text.length < 300
    ? text
    : `${text.length} characters, ${process.getBuiltinModule("node:crypto").hash("sha1", text)}, ends ${text.slice(-40)}`;
}
