// Draws the refs on a picture of the page, on a canvas that is never part of the page.
import { coverOf } from "./actionability.js";
import { isVisible } from "./dom.js";
import { elementOfRef } from "./refs/table.js";
import { type Mark, placeTags } from "./tags.js";

export type { Mark };

const COLORS = ["#d1242f", "#0969da", "#1a7f37", "#8250df", "#bc4c00"];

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
  return canvas.toDataURL().slice("data:image/png;base64,".length);
}
