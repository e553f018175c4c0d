// Draws refs and covers on a picture of the page, on a canvas that is never part of the page.
import { coverOf } from "../../action/pointing.js";
import { drawnElementOf, isVisible } from "../../model/visibility.js";
import type { Box } from "../../types.js";
import { elementOfRef } from "../identity/refs.js";
import { type Mark, placeTags } from "./tags.js";

export type { Mark };

const COLORS = ["#d1242f", "#0969da", "#1a7f37", "#8250df", "#bc4c00"];

/** Of the refs that this document has and that can be seen, in its viewport's coordinates. */
export function marksOf(refs: number[]): Mark[] {
  return refs.flatMap((ref) => {
    const element = elementOfRef(ref);
    if (!element || !isVisible(element) || coverOf(element)) return [];
    const { x, y, width, height } = drawnElementOf(element).getBoundingClientRect();
    return [{ ref, x, y, width, height }];
  });
}

export interface Drawing {
  marks: Mark[];
  covers: Box[];
  coverColor: string;
  format: string;
  quality?: number;
}

/** Takes and returns a picture in base64. */
export async function drawOn(png: string, { marks, covers, coverColor, format, quality }: Drawing): Promise<string> {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  const pen = Object.assign(canvas, { width: picture.width, height: picture.height }).getContext(
    "2d",
  ) as CanvasRenderingContext2D;
  pen.drawImage(picture, 0, 0);
  pen.fillStyle = coverColor;
  for (const { x, y, width, height } of covers)
    pen.fillRect(Math.floor(x), Math.floor(y), Math.ceil(width + (x % 1)), Math.ceil(height + (y % 1)));
  pen.font = "bold 11px sans-serif";
  const colorOf = (index: number) => COLORS[index % COLORS.length] as string;
  for (const [index, { x, y, width, height }] of marks.entries()) {
    pen.strokeStyle = colorOf(index);
    pen.strokeRect(x, y, width, height);
  }
  const tags = placeTags(marks, (ref) => pen.measureText(`@${ref}`).width + 4, picture);
  for (const [index, { ref, x, y, width, height }] of tags.entries()) {
    const mark = marks[index] as Mark;
    pen.strokeStyle = pen.fillStyle = colorOf(index);
    pen.stroke(new Path2D(`M${x} ${y + height / 2}L${mark.x} ${mark.y}`));
    pen.fillRect(x, y, width, height);
    pen.fillStyle = "#fff";
    pen.fillText(`@${ref}`, x + 2, y + 11);
  }
  return canvas.toDataURL(`image/${format}`, quality && quality / 100).replace(/^.*,/, "");
}
