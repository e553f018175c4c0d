import { printable } from "../printable.js";

export interface PageNotice {
  label: string | null;
  openerLabel?: string;
  url?: string;
}

/** The lines that end a round's output when it has left popups unused. */
export function describeUnhandled(pages: PageNotice[]): string {
  const lines = pages.map(({ label, openerLabel, url }) => {
    const address = printable((url || "about:blank").replace(/\s+/g, " ").trim());
    return `Unhandled page ${label}${openerLabel ? ` from ${openerLabel}` : ""}: ${address}\n`;
  });
  return lines.length > 0 ? `[ego-browser:pages]\n${lines.join("")}` : "";
}
