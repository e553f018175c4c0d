/** Parses JSON with each number as the text of its digits, which a double could not hold. */
export function parseWithDigits(json: string): unknown {
  return JSON.parse(
    json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (whole, number) => (number ? `"${number}"` : whole)),
  );
}
