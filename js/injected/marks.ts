// Draws the refs on a picture of the page, on a canvas that is never part of the page.
import { coverOf } from "./actionability.js";
import { isVisible } from "./dom.js";
import { elementOfRef } from "./refs.js";
import type { Box } from "./types.js";

export interface Mark extends Box {
  ref: number;
}

const COLORS = ["#d1242f", "#0969da", "#1a7f37", "#8250df", "#bc4c00"];
const TAG_HEIGHT = 14;

/** Of the refs that this document has and that can be seen, in its viewport's coordinates. */
export function marksOf(refs: number[]): Mark[] {
  return refs.flatMap((ref) => {
    const element = elementOfRef(ref);
    if (!element || !isVisible(element) || coverOf(element)) return [];
    const { x, y, width, height } = element.getBoundingClientRect();
    return [{ ref, x, y, width, height }];
  });
}

/** Takes and returns a PNG in base64. */
export async function drawMarks(png: string, marks: Mark[]): Promise<string> {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  const pen = Object.assign(canvas, { width: picture.width, height: picture.height }).getContext(
    "2d",
  ) as CanvasRenderingContext2D;
  pen.drawImage(picture, 0, 0);
  pen.font = "bold 11px sans-serif";
  for (const [index, { ref, x, y, width, height }] of marks.entries()) {
    pen.strokeStyle = pen.fillStyle = COLORS[index % COLORS.length] as string;
    pen.strokeRect(x, y, width, height);
    const tag = `@${ref}`;
    const top = y >= TAG_HEIGHT ? y - TAG_HEIGHT + 2 : y;
    pen.fillRect(x, top, pen.measureText(tag).width + 4, TAG_HEIGHT);
    pen.fillStyle = "#fff";
    pen.fillText(tag, x + 2, top + 11);
  }
  return canvas.toDataURL().slice("data:image/png;base64,".length);
}
