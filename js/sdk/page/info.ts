import type { Loose } from "../../core.js";
import { currentTab } from "../browser.js";
import { Deadline } from "../deadline.js";
import { poll } from "../poll.js";
import { callSource, evaluateIn } from "../remote.js";
import { currentSession } from "../session.js";

export interface PageInfo {
  url: string;
  title: string;
  /** The viewport's size, the scroll position and the page's size. */
  w: number;
  h: number;
  sx: number;
  sy: number;
  pw: number;
  ph: number;
}

export type Info = (PageInfo & { dialog?: undefined }) | (Partial<PageInfo> & { dialog: Record<string, Loose> });

function measurePage(): PageInfo {
  const root = document.scrollingElement ?? document.documentElement;
  const [pw, ph] = [root?.scrollWidth ?? 0, root?.scrollHeight ?? 0];
  return { url: location.href, title: document.title, w: innerWidth, h: innerHeight, sx: scrollX, sy: scrollY, pw, ph };
}

/** Reads again if the page navigates meanwhile. Under a dialog, `blocked` answers instead. */
async function read<T>(expression: string, blocked: (dialog: Record<string, Loose>) => T | Promise<T>): Promise<T> {
  const { dialog } = await currentSession();
  if (dialog) return blocked(dialog);
  const outcome = await poll(new Deadline({}), async (page) => {
    const value: T | undefined = await page.untilDialog((signal) => evaluateIn(page, expression, signal));
    return { value: value ?? (await blocked(page.dialog ?? {})) };
  });
  if ("value" in outcome) return outcome.value;
  throw new Error("the page did not answer: it is busy, or still waits for its server");
}

export const info = () => read<Info>(callSource(measurePage), (dialog) => ({ dialog }));
export const url = () => read("location.href", async () => (await currentTab()).url);
export const title = () => read("document.title", async () => (await currentTab()).title);
