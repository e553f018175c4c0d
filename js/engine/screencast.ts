// Records a page as a WebM video, through ffmpeg.
import type { Operation } from "../cdp/operation.js";
import { badArgument, expectCount, expectOptions, expectString } from "../core.js";
import { makeParent } from "../files.js";
import type { Page } from "./page.js";

export interface ScreencastOptions {
  /** Ends in `.webm`. */
  path: string;
  /** By default the viewport, scaled to fit 800 by 800. */
  size?: { width: number; height: number };
  /** Of the frames, from 0 to 100. */
  quality?: number;
}

export interface Recording {
  /** Resolves when the file is whole. */
  stop(): Promise<void>;
}

const FRAMES_PER_SECOND = 25;
const USUAL_SIDE = 800;
const SHORTEST_MS = 1000;

export async function startRecording(page: Page, options: ScreencastOptions, operation: Operation): Promise<Recording> {
  expectOptions("options", options);
  const { path, size, quality = 90 } = options;
  if (!expectString("path", path).endsWith(".webm")) throw badArgument("path", "the name of a .webm file", path);
  if (expectCount("quality", quality, 0) > 100) throw badArgument("quality", "from 0 to 100", quality);
  if (page.recording) throw new Error("this tab's screencast is already started");
  const { session } = page;
  const { cssVisualViewport: view } = await session.send("Page.getLayoutMetrics", {}, operation);
  const scale = Math.min(1, USUAL_SIDE / Math.max(view.clientWidth, view.clientHeight));
  // The codec takes only even sizes.
  const width = (size ? expectCount("size.width", size.width, 2) : view.clientWidth * scale) & ~1;
  const height = (size ? expectCount("size.height", size.height, 2) : view.clientHeight * scale) & ~1;
  // A page that does not change sends no frame.
  let picture = (await session.send("Page.captureScreenshot", { format: "jpeg", quality }, operation)).data;
  const encoder = await startEncoder(makeParent(path), width, height);
  const began = performance.now();
  let written = 0;
  const writeUntil = (ms: number) => {
    const bytes = Buffer.from(picture, "base64");
    for (; written < (ms * FRAMES_PER_SECOND) / 1000; written++) encoder.write(bytes);
  };
  const stopListening = session.on(["Page.screencastFrame"], ({ params }) => {
    writeUntil(performance.now() - began);
    picture = params.data;
    session.tell("Page.screencastFrameAck", { sessionId: params.sessionId });
  });
  let stopping: Promise<void> | undefined;
  async function finish(): Promise<void> {
    process.off("beforeExit", stop);
    stopListening();
    page.recording = undefined;
    if (!session.isLost) session.tell("Page.stopScreencast", {});
    writeUntil(Math.max(performance.now() - began + 1000 / FRAMES_PER_SECOND, SHORTEST_MS));
    await encoder.end();
  }
  const stop = () => (stopping ??= finish());
  process.once("beforeExit", stop);
  page.recording = { stop };
  await session.send(
    "Page.startScreencast",
    { format: "jpeg", quality, maxWidth: width, maxHeight: height },
    operation,
  );
  return { stop };
}

async function startEncoder(file: string, width: number, height: number) {
  const program = process.env.EGO_BROWSER_FFMPEG_PATH || "ffmpeg";
  const fit = `scale=${width}:${height}:force_original_aspect_ratio=decrease,pad=${width}:${height}:0:0:gray`;
  const input = ["-f", "image2pipe", "-framerate", `${FRAMES_PER_SECOND}`, "-c:v", "mjpeg", "-i", "pipe:0"];
  const output = ["-vf", fit, "-c:v", "vp8", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "1M", "-y", file];
  const child = process
    .getBuiltinModule("node:child_process")
    .spawn(program, ["-loglevel", "error", ...input, ...output], { stdio: ["pipe", "ignore", "pipe"] });
  const { once } = process.getBuiltinModule("node:events");
  await once(child, "spawn").catch((cause: Error) => {
    throw new Error(
      `a screencast needs ffmpeg, and ${program} did not start (${cause.message}). Install it, or set EGO_BROWSER_FFMPEG_PATH`,
    );
  });
  let complaint = "";
  child.stderr.on("data", (chunk) => (complaint = (complaint + chunk).slice(-2000)));
  // Its exit status tells of a broken pipe.
  child.stdin.on("error", () => {});
  const closed = once(child, "close");
  const handles = [child, child.stdin, child.stderr] as unknown as NodeJS.RefCounted[];
  // A script that forgets to stop must still end.
  for (const handle of handles) handle.unref();
  return {
    write: (bytes: Buffer) => child.stdin.write(bytes),
    async end(): Promise<void> {
      for (const handle of handles) handle.ref();
      child.stdin.end();
      if ((await closed)[0] !== 0) throw new Error(`ffmpeg could not write ${file}: ${complaint.trim()}`);
    },
  };
}
