// Keeps the person's clipboard and the page's as one.
import { ignore } from "./link.js";
import type { Frame, TabSession } from "./tab.js";

/** A Copy button may fetch its text first. */
const LATE_COPY_MS = 700;

/** What the page copied last, and since when the person's own clipboard has it. */
let copied: { text: string; isOwnFrom: number } | undefined;

async function takeCopied(frame: Frame | undefined): Promise<void> {
  const text = await frame?.call("takeCopied").catch(ignore);
  if (!text) return;
  const taken = (copied = { text, isOwnFrom: Infinity });
  navigator.clipboard?.writeText(text).then(() => (taken.isOwnFrom = performance.now()), ignore);
}

/** Call after input that may have copied something. */
export async function followCopy(frame: Frame | undefined): Promise<void> {
  await takeCopied(frame);
  setTimeout(() => void takeCopied(frame), LATE_COPY_MS);
}

/** `own` is what the person's clipboard held at the time `at`. */
export async function paste(tab: TabSession, own: { text: string; html: string }, at: number): Promise<void> {
  const frame = await tab.focusedFrame();
  await takeCopied(frame);
  const { text, html } = copied && copied.isOwnFrom > at ? { text: copied.text, html: "" } : own;
  if ((await frame?.call("paste", text, html || null)) !== "done") await tab.send("Input.insertText", { text });
}

// Elsewhere the person may copy something newer.
addEventListener("blur", () => (copied = undefined));
