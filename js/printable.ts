/** Text from a page, without what could move a terminal's cursor or, unless `keepsLines`, begin a line. */
export function printable(text: string, keepsLines = false): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (odd) => {
    if (odd === "\n") return keepsLines ? odd : "\\n";
    return odd === "\t" ? odd : `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function quote(text: string): string {
  return printable(JSON.stringify(text));
}
