// Starts a Linux Chromium for each stand-in that connects, and gives it Linux's spelling of paths.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, inject } from "vitest";
import { onLinux } from "./wine.js";

const PROFILE_FLAG = "--user-data-dir=";
const FOR_THE_STAND_IN = /^--(remote-debugging-io-pipes|disk-cache-dir|user-data-dir)=/;

async function* framesOf(socket) {
  let rest = "";
  try {
    for await (const piece of socket.setEncoding("utf8")) {
      const frames = (rest + piece).split("\0");
      rest = frames.pop();
      yield* frames;
    }
  } catch (error) {
    // A process that is killed resets its connection.
    if (!["ECONNRESET", "EPIPE", "ERR_STREAM_PREMATURE_CLOSE"].includes(error.code)) throw error;
  }
}

function translated(command) {
  if (!/"(downloadPath|files|url)":/.test(command)) return command;
  const fileUrl = (text) => text.replace(/^file:\/\/\/(C:.*)/, (_, path) => `file://${onLinux(path)}`);
  return JSON.stringify(JSON.parse(command), (_, value) =>
    typeof value === "string" ? fileUrl(onLinux(value)) : value,
  );
}

async function passAnswers(answers, socket) {
  const drive = `file://${join(process.env.WINEPREFIX, "drive_c")}`;
  for await (const frame of framesOf(answers)) socket.write(`${frame.replaceAll(drive, "file:///C:")}\0`);
  socket.end();
}

/** Wine cannot remove the links and the socket of a Linux profile. So that is a twin, which the real one names. */
function twinOf(profile) {
  const note = join(profile, "twin");
  if (!fs.existsSync(note)) {
    const twin = fs.mkdtempSync(join(process.env.WINEPREFIX, "profile-"));
    fs.cpSync(profile, twin, { recursive: true });
    fs.writeFileSync(note, twin);
  }
  return fs.readFileSync(note, "utf8");
}

function startBrowser(args, socket) {
  const profile = onLinux(args.find((flag) => flag.startsWith(PROFILE_FLAG)).slice(PROFILE_FLAG.length));
  const flags = [...args.filter((flag) => !FOR_THE_STAND_IN.test(flag)), PROFILE_FLAG + twinOf(profile)];
  const child = spawn(inject("browser"), [...flags, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    detached: true,
    env: { ...process.env, TMPDIR: process.env.WINEPREFIX },
  });
  for (const pipe of child.stdio.slice(3)) pipe.on("error", () => {});
  void passAnswers(child.stdio[4], socket);
  return child;
}

/** `launches` has each stand-in's `pid`, `program` and `args`, and `hasEnded` once it and its browser are gone. */
export function useBridge() {
  const bridge = { launches: [] };
  const sockets = new Set();
  const serving = [];
  async function serve(socket) {
    const head = [];
    let launch, child, exited;
    for await (const frame of framesOf(socket)) {
      if (child) child.stdio[3].write(`${translated(frame)}\0`);
      else if (frame) head.push(frame);
      else {
        const [pid, program, ...args] = head;
        bridge.launches.push((launch = { pid: Number(pid), program, args, hasEnded: false }));
        exited = once((child = startBrowser(args, socket)), "exit");
      }
    }
    if (!child) return;
    // As the job would.
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await exited;
    launch.hasEnded = true;
  }
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("error", () => {}));
    serving.push(serve(socket));
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    process.env.TEST_BRIDGE_PORT = server.address().port;
  });
  afterAll(async () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    await Promise.all(serving);
  });
  return bridge;
}
