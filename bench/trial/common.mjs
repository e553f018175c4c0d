// What the apps share. An app is { name, seed(dir), serve(dir, port), tasks }; serve returns the command to start.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

if (!process.env.TRIAL_HOME) throw new Error("Set TRIAL_HOME to the folder for everything installed and generated.");
export const HOME = resolve(process.env.TRIAL_HOME);
export const TOOLS = `${HOME}/tools`;
export const PYTHON = `${TOOLS}/py/bin/python`;
export const PASSWORD = "trial-pass-42";

export const run = async ([program, ...args], options) =>
  (await promisify(execFile)(program, args, { maxBuffer: 1 << 26, ...options })).stdout;
export const range = (length) => Array.from({ length }, (_, i) => i);
export const pick = (list, i) => list[Math.floor(i) % list.length];
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const sql = (file, input) =>
  execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 5000", file], { input, encoding: "utf8" }).trim();
export const says = (answer, number) =>
  answer
    .replace(/,(?=\d{3})/g, "")
    .match(/\d+(\.\d+)?/g)
    ?.some((n) => +n === +number);

export function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${dir}/${name}`), { recursive: true });
    writeFileSync(`${dir}/${name}`, text);
  }
}

export async function pip(venv, ...packages) {
  if (existsSync(`${venv}/done`)) return;
  await run(["python3", "-m", "venv", venv]);
  await run([`${venv}/bin/pip`, "install", "--no-compile", ...packages]);
  write(venv, { done: "" });
}

// Some apps are not to be run by root, so under root they get the user nobody, with their folder.
export function unprivileged(dir) {
  if (process.getuid() !== 0) return {};
  execFileSync("chown", ["-R", "65534:65534", dir]);
  return { uid: 65534, gid: 65534 };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export function launch({ command: [program, ...args], ...options }, dir) {
  const log = openSync(`${dir}.log`, "a");
  const child = spawn(program, args, { cwd: dir, detached: true, stdio: ["ignore", log, log], ...options });
  child.unref();
  return child;
}

export async function answers(url) {
  for (const end = Date.now() + 90_000; Date.now() < end; await sleep(300)) {
    const response = await fetch(url).catch(() => {});
    await response?.arrayBuffer();
    if (response?.ok) return;
    if (response?.status === 500) break;
  }
  throw new Error(`${url} does not answer: see the app's log.`);
}
