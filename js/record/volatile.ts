// Tells the parts of a text that will differ next time, such as dates and ids, from those that will not.

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const VOLATILE = new RegExp(
  [
    `\\b(?:\\d{1,2}\\.? ${MONTH}|${MONTH} \\d{1,2}(?:st|nd|rd|th)?)(?:,? \\d{4})?(?!\\w)`,
    "\\b(?:\\d{1,4}|an?|a few) (?:sec|min|hour|day|week|month|year)[a-z]{0,5} ago\\b|\\bjust now\\b",
    "\\b\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?: ?[ap]\\.?m\\b\\.?)?",
    "\\b\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}(?:T[\\d:.]{4,18}Z?)?\\b",
    "\\b[\\d.]{1,9} ?(?:ms|µs)\\b",
    "#\\d{1,20}\\b",
    // A long number, or a long run of letters with digits among them.
    "\\b(?=[\\w-]{0,60}\\d{4}|[\\w-]{0,60}\\d[a-z]{1,9}\\d|(?=[\\w-]{8})[\\w-]{0,60}\\d[a-z])[\\w-]{4,80}",
  ].join("|"),
  "gi",
);

export function escapeForPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** The parts between those that change. What the agent has `typed` will be the same again. */
export function stableParts(text: string, typed: string[] = []): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: found, index } of text.matchAll(VOLATILE)) {
    if (typed.some((value) => value.includes(found))) continue;
    parts.push(text.slice(from, index));
    from = index + found.length;
  }
  return [...parts, text.slice(from)];
}

export function isStable(text: string, typed: string[] = []): boolean {
  return stableParts(text, typed).length === 1;
}
