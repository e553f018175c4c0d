import { badArgument, expectNumber, expectOptions, expectString } from "../../core.js";
import type { Box } from "../in-page/types.js";
import { callSource, evaluateIn } from "../remote.js";
import { onUnblockedPage, type Session } from "../session.js";
import { makeParent, temporaryFolder } from "./files.js";

export interface ScreenshotOptions {
  /** A temp file by default. */
  path?: string;
  fullPage?: boolean;
  /** From the corner of the viewport, or with `fullPage`, of the page. */
  clip?: Box;
}

function measureView(): { view: Box; whole: Box; ratio: number } {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const view = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  return { view, whole: { x: 0, y: 0, width: scrollWidth, height: scrollHeight }, ratio: devicePixelRatio };
}

/** Returns the path of a PNG with one pixel for each CSS pixel. */
export async function screenshot(options: ScreenshotOptions = {}): Promise<string> {
  expectOptions("options", options);
  return onUnblockedPage((page) => capture(page, options));
}

export async function capture(page: Session, { path, fullPage, clip }: ScreenshotOptions): Promise<string> {
  if (path != null) expectString("path", path);
  const { view, whole, ratio }: ReturnType<typeof measureView> = await evaluateIn(page, callSource(measureView));
  const frame = fullPage ? whole : view;
  const area = clip ? place(clip, frame) : frame;
  const isInView =
    area.x >= view.x &&
    area.y >= view.y &&
    area.x + area.width <= view.x + view.width &&
    area.y + area.height <= view.y + view.height;
  const params = { format: "png", clip: { ...area, scale: 1 / ratio }, captureBeyondViewport: !isInView };
  const { data } = await page.send("Page.captureScreenshot", params);
  const file = makeParent(path ?? `${temporaryFolder("screenshot")}/page.png`);
  await process.getBuiltinModule("node:fs").promises.writeFile(file, data, "base64");
  return file;
}

function place(clip: Box, frame: Box): Box {
  const [x, y] = [expectNumber("clip.x", clip.x), expectNumber("clip.y", clip.y)];
  const size = (name: "width" | "height") => {
    if (expectNumber(`clip.${name}`, clip[name]) <= 0) throw badArgument(`clip.${name}`, "above zero", clip[name]);
    return Math.max(clip[name], 1);
  };
  return { x: frame.x + x, y: frame.y + y, width: size("width"), height: size("height") };
}
