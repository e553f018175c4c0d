// Runs programs in the Wine prefix that setup.js has made, which WINEPREFIX names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";

/** Where the package is installed, and where commands run. */
export const PROJECT = "C:\\my projects\\Ärger 資料";
export const NODE = "C:\\node\\node.exe";
export const COMMAND = `${PROJECT}\\node_modules\\ego-native\\dist\\ego-native`;

/** Other text stays as it is. */
export function onLinux(path) {
  if (!/^C:[\\/]/.test(path)) return path;
  return join(process.env.WINEPREFIX, "drive_c", path.slice(3).replaceAll("\\", "/"));
}

export function writeInProject(name, content) {
  fs.writeFileSync(onLinux(`${PROJECT}\\${name}`), content);
  return `${PROJECT}\\${name}`;
}

/** Through files, since Node under Wine cannot use a Unix pipe. */
export async function wine(args) {
  const folder = fs.mkdtempSync(join(process.env.WINEPREFIX, "run-"));
  const paths = ["stdin", "stdout", "stderr"].map((name) => join(folder, name));
  fs.writeFileSync(paths[0], "");
  const stdio = paths.map((path, fd) => fs.openSync(path, fd === 0 ? "r" : "w"));
  const child = spawn("wine", args, { stdio, cwd: onLinux(PROJECT) });
  stdio.forEach((fd) => fs.closeSync(fd));
  const [code] = await once(child, "exit");
  const [, stdout, stderr] = paths.map((path) => fs.readFileSync(path, "utf8"));
  return { code, stdout, stderr };
}

export const command = (args) => wine([NODE, COMMAND, ...args]);

/** Runs a module that has the library as `ego`. */
export function script(source) {
  const prelude = 'import * as ego from "ego-native"; import * as fs from "node:fs";';
  return wine([NODE, writeInProject("script.mjs", `${prelude}\n${source}`)]);
}

/** Runs Node as the child of another, which gives it pipes of Windows. */
export function nodeWithPipes(args, input = "") {
  return script(`import { spawnSync } from "node:child_process";
    const [args, input] = ${JSON.stringify([args, input])};
    const { stdout, stderr, status } = spawnSync(process.execPath, args, { input, maxBuffer: 1e8 });
    fs.writeFileSync(1, stdout);
    fs.writeFileSync(2, stderr);
    process.exitCode = status;`);
}
