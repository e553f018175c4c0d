import type { Operation } from "../cdp/operation.js";
import { badArgument, expectCount, expectNumber, expectOneOf, expectString } from "../core.js";
import type { Mark } from "../injected/views/picture/marks.js";
import type { Box, Point } from "../injected/types.js";
import { makeParent, temporaryFolder } from "../files.js";
import { type Frame, unlessUnreachable } from "./frames.js";
import { measure, toTopPage } from "./locator/act.js";
import { resolve } from "./locator/resolve.js";
import type { SelectorChain } from "./locator/selector.js";
import type { Page } from "./page.js";
import { keepingScrollbars } from "./scrollbars.js";
import { boxesOfSecrets } from "./secrets.js";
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
  /** By default what `path` ends with, or else PNG. */
  type?: "png" | "jpeg" | "webp";
  quality?: number;
  /** "device" is another spelling of `raw`. */
  scale?: "css" | "device";
  omitBackground?: boolean;
  /** Their matches are painted over. */
  mask?: SelectorChain[];
  maskColor?: string;
}

const TYPES = ["png", "jpeg", "webp"] as const;

function formatOf({ path, type, quality }: ScreenshotOptions) {
  const ending = /\.(jpe?g|webp)$/i
    .exec(path ?? "")?.[1]
    ?.toLowerCase()
    .replace("jpg", "jpeg");
  const format = expectOneOf("type", type ?? ending ?? "png", TYPES);
  if (quality !== undefined && (format === "png" || expectCount("quality", quality, 0) > 100))
    throw badArgument("quality", "from 0 to 100, and only for a JPEG or a WebP", quality);
  return { format, quality: format === "png" ? undefined : (quality ?? 80) };
}

/** Returns the path of a picture with one pixel for each CSS pixel. */
export async function capture(page: Page, options: ScreenshotOptions, operation: Operation): Promise<string> {
  const { path, fullPage, clip, marks, omitBackground, mask = [], maskColor = "#f0f" } = options;
  const raw = options.raw || options.scale === "device";
  if (path != null && expectString("path", path) === "") throw badArgument("path", "a file's path", path);
  const encoding = formatOf(options);
  const { session, frames } = page;
  const measureView = async (bounded: Operation) => (await frames.top.world(bounded)).call(bounded, "measureView");
  const [{ view: scrolled, whole, ratio }, metrics] = await page.read(operation, (bounded) =>
    Promise.all([measureView(bounded), session.send("Page.getLayoutMetrics", {}, bounded)]),
  );
  // A page that starts at its right or bottom edge scrolls to negative places, but a clip counts from the top left.
  const { pageX, pageY } = metrics.cssLayoutViewport;
  const visual = metrics.cssVisualViewport;
  const view = {
    ...scrolled,
    x: scrolled.x + Math.round(pageX - (visual.pageX - visual.offsetX)),
    y: scrolled.y + Math.round(pageY - (visual.pageY - visual.offsetY)),
  };
  const frame = fullPage ? whole : view;
  const area = clip ? place(clip, frame) : frame;
  // The browser's clip is in CSS pixels before its zoom, which is part of `ratio`.
  const { zoom = 1 } = visual;
  const zoomed = {
    x: area.x * zoom,
    y: area.y * zoom,
    width: area.width * zoom,
    height: area.height * zoom,
    scale: raw && !marks ? 1 : 1 / ratio,
  };
  const inPicture = <T extends Box>(box: T, scale = 1): T => ({
    ...box,
    x: (box.x + view.x - area.x) * scale,
    y: (box.y + view.y - area.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  });
  const covers = (await findCovers(page, mask, operation)).map((box) => inPicture(box, zoomed.scale * ratio));
  const isDrawnOn = marks || covers.length > 0;
  const background = (color?: { r: number; g: number; b: number; a: number }) =>
    omitBackground && session.send("Emulation.setDefaultBackgroundColorOverride", { color }, operation);
  await background({ r: 0, g: 0, b: 0, a: 0 });
  const params = { ...(!isDrawnOn && encoding), clip: zoomed, captureBeyondViewport: !contains(view, area) };
  const take = () => session.send("Page.captureScreenshot", params, operation);
  const taking = params.captureBeyondViewport ? keepingScrollbars(page, take, operation) : take();
  let { data } = await taking.finally(() => background());
  if (isDrawnOn) {
    const placed = marks ? (await findMarks(page, operation)).map((mark) => inPicture(mark)) : [];
    const drawing = { marks: placed, covers, coverColor: maskColor, ...encoding };
    data = await (await frames.top.world(operation)).call(operation, "drawOn", data, drawing);
  }
  const file = makeParent(path ?? `${temporaryFolder("screenshot")}/page.${encoding.format}`);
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

async function findCovers(page: Page, chains: SelectorChain[], operation: Operation): Promise<Box[]> {
  const elements = (await Promise.all(chains.map(({ steps }) => resolve(page, steps, operation)))).flat();
  const boxes = await Promise.all(elements.map((element) => measure(element, operation)));
  const secrets = await boxesOfSecrets(page, operation);
  return [...boxes.flatMap((box) => ("value" in box && box.value) || []), ...secrets];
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
