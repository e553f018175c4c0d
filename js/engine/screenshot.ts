import type { Operation } from "../cdp/operation.js";
import { badArgument, expectNumber, expectString } from "../core.js";
import type { Mark } from "../injected/marks.js";
import type { Box, Point } from "../injected/types.js";
import { makeParent, temporaryFolder } from "./files.js";
import { type Frame, unlessUnreachable } from "./frames.js";
import { toTopPage } from "./locator/act.js";
import type { Page } from "./page.js";
import { snapshot } from "./snapshot.js";

export interface ScreenshotOptions {
  /** A temp file by default. */
  path?: string;
  fullPage?: boolean;
  /** From the corner of the viewport, or with `fullPage`, of the page. */
  clip?: Box;
  /** In the screen's own pixels. */
  raw?: boolean;
  /** Draws each ref on its element. */
  marks?: boolean;
}

/** Returns the path of a PNG with one pixel for each CSS pixel. */
export async function capture(
  page: Page,
  { path, fullPage, clip, raw, marks }: ScreenshotOptions,
  operation: Operation,
): Promise<string> {
  if (path != null && expectString("path", path) === "") throw badArgument("path", "a file's path", path);
  const { session, frames } = page;
  const measure = async (bounded: Operation) => (await frames.top.world(bounded)).call(bounded, "measureView");
  const [{ view, whole, ratio }, metrics] = await page.read(operation, (bounded) =>
    Promise.all([measure(bounded), session.send("Page.getLayoutMetrics", {}, bounded)]),
  );
  const frame = fullPage ? whole : view;
  const area = clip ? place(clip, frame) : frame;
  // The browser's clip is in CSS pixels before its zoom, which is part of `ratio`.
  const { zoom = 1 } = metrics.cssVisualViewport;
  const zoomed = {
    x: area.x * zoom,
    y: area.y * zoom,
    width: area.width * zoom,
    height: area.height * zoom,
    scale: raw && !marks ? 1 : 1 / ratio,
  };
  let { data } = await session.send(
    "Page.captureScreenshot",
    { format: "png", clip: zoomed, captureBeyondViewport: !contains(view, area) },
    operation,
  );
  if (marks) {
    const placed = (await findMarks(page, operation)).map((mark) =>
      Object.assign(mark, { x: mark.x + view.x - area.x, y: mark.y + view.y - area.y }),
    );
    data = await (await frames.top.world(operation)).call(operation, "drawMarks", data, placed);
  }
  const file = makeParent(path ?? `${temporaryFolder("screenshot")}/page.png`);
  await process.getBuiltinModule("node:fs").promises.writeFile(file, data, "base64");
  return file;
}

function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

function place(clip: Box, frame: Box): Box {
  const size = (name: "width" | "height") => {
    if (expectNumber(`clip.${name}`, clip[name]) <= 0) throw badArgument(`clip.${name}`, "above zero", clip[name]);
    return Math.max(clip[name], 1);
  };
  return {
    x: frame.x + expectNumber("clip.x", clip.x),
    y: frame.y + expectNumber("clip.y", clip.y),
    width: size("width"),
    height: size("height"),
  };
}

/** In the top page's viewport. */
async function findMarks(page: Page, operation: Operation): Promise<Mark[]> {
  const { refs } = await snapshot(page, { interactiveOnly: true }, { keepsBaseline: true }, operation);
  const numbers = refs.map((ref) => ref.refId ?? ref.backendNodeId);
  const marksIn = async (frame: Frame) => {
    const world = await frame.world(operation);
    const found = await world.call(operation, "marksOf", numbers);
    const corners: Point[] = await toTopPage(world, found, operation);
    return found.map((mark, index) => Object.assign(mark, corners[index]));
  };
  const frames = [page.frames.top, ...(await page.frames.children(operation))];
  return (await Promise.all(frames.map((frame) => marksIn(frame).catch(unlessUnreachable)))).flatMap(
    (found) => found ?? [],
  );
}
