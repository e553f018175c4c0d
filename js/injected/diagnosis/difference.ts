// Where two pictures of the page differ, and what is there now.
import { descendants } from "../model/tree.js";
import { common, drawnTexts, isShown } from "./boxes.js";
import { type Finding, finding } from "./findings.js";

export interface Difference {
  findings: Finding[];
  /** A PNG with the regions marked, in base64. */
  picture: string;
}

const CELL_PX = 12;
/** In the sum of a pixel's three channels. */
const LEAST_CHANGE = 12;
const MOST_NAMED = 3;

async function penFor(base64: string): Promise<OffscreenCanvasRenderingContext2D> {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0))]));
  const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(bitmap, 0, 0);
  return pen;
}

/** Changed cells that touch are one region. */
function regionsOf(before: ImageData, after: ImageData): DOMRect[] {
  const { width, data } = after;
  const columns = Math.ceil(width / CELL_PX) + 1;
  const cells = new Set<number>();
  const change = (at: number) => Math.abs((data[at] as number) - (before.data[at] as number));
  for (let at = 0; at < data.length; at += 4)
    if (change(at) + change(at + 1) + change(at + 2) > LEAST_CHANGE)
      cells.add(Math.floor(at / 4 / width / CELL_PX) * columns + Math.floor(((at / 4) % width) / CELL_PX));
  const regions: DOMRect[] = [];
  for (const first of cells) {
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (const open = [first]; open.length > 0;) {
      const cell = open.pop() as number;
      const [x, y] = [(cell % columns) * CELL_PX, Math.floor(cell / columns) * CELL_PX];
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + CELL_PX),
        Math.max(bottom, y + CELL_PX),
      ];
      const around = [-columns, 0, columns].flatMap((row) => [cell + row - 1, cell + row, cell + row + 1]);
      open.push(...around.filter((one) => cells.delete(one)));
    }
    regions.push(new DOMRect(left, top, right - left, bottom - top));
  }
  return regions;
}

/** `corner` is where the pictures begin in the viewport. */
export async function comparePictures(
  earlier: string,
  present: string,
  corner: { x: number; y: number },
): Promise<Difference> {
  const [before, after] = [await penFor(earlier), await penFor(present)];
  const [was, is] = [before.canvas, after.canvas];
  const [width, height] = [Math.min(was.width, is.width), Math.min(was.height, is.height)];
  const regions = regionsOf(before.getImageData(0, 0, width, height), after.getImageData(0, 0, width, height));
  const others = descendants(document).filter(
    (one) => one.matches("button, input, select, textarea, img, svg, canvas") && isShown(one),
  );
  const things = [
    ...drawnTexts(document.body),
    ...others.map((holder) => ({ holder, boxes: [holder.getBoundingClientRect()] })),
  ];
  const findings = regions.map((region) => {
    const area = new DOMRect(region.x + corner.x, region.y + corner.y, region.width, region.height);
    const isThere = (box: DOMRect) => common(box, area).width > 0 && common(box, area).height > box.height / 2;
    const there = [...new Set(things.filter(({ boxes }) => boxes.some(isThere)).map(({ holder }) => holder))];
    const named =
      there.length > 0
        ? there.slice(0, MOST_NAMED)
        : document.elementsFromPoint(area.x + area.width / 2, area.y + area.height / 2).slice(0, 1);
    const more = there.length > MOST_NAMED ? `, and ${there.length - MOST_NAMED} more` : "";
    return finding(
      `${region.width}×${region.height} at ${region.x},${region.y}: ${named.map(() => "{}").join(", ")}${more}`,
      ...named,
    );
  });
  if (was.width !== is.width || was.height !== is.height)
    findings.unshift(
      finding(
        `the picture was ${was.width}×${was.height} and is ${is.width}×${is.height}, so only what both have was compared`,
      ),
    );
  Object.assign(after, { strokeStyle: "#e0005a", lineWidth: 2 });
  for (const region of regions) after.strokeRect(region.x, region.y, region.width, region.height);
  const bytes = new Uint8Array(await (await is.convertToBlob()).arrayBuffer());
  return { findings, picture: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}
