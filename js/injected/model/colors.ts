// What a person would call a colour.

const HUES: [upTo: number, name: string][] = [[18, "red"], [42, "orange"], [68, "yellow"], [170, "green"], [255, "blue"], [300, "purple"], [340, "pink"], [360, "red"]]; // prettier-ignore

let pen: OffscreenCanvasRenderingContext2D | null | undefined;

/** Red, green and blue up to 255, and alpha up to 1, whatever the colour's notation. */
export function channelsOf(color: string): number[] {
  pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pen) return [];
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = color;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

export function colorName(color: string): string | undefined {
  const [red = 0, green = 0, blue = 0, alpha = 0] = channelsOf(color);
  const highest = Math.max(red, green, blue);
  const range = highest - Math.min(red, green, blue);
  if (alpha < 0.3 || (range < 40 && highest > 240)) return undefined;
  if (range < 40) return "grey";
  const sixths =
    highest === red
      ? (green - blue) / range + 6
      : highest === green
        ? (blue - red) / range + 2
        : (red - green) / range + 4;
  return HUES.find(([upTo]) => (sixths % 6) * 60 <= upTo)?.[1];
}
