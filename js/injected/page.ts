// What can be said of, or done to, the document as a whole.
// `pageStatus` and `info` also run alone, as source text, where loading the library would cost more than they do.
import type { Box } from "./types.js";

export interface PageStatus {
  url: string;
  parsed: boolean;
  loaded: boolean;
  /** 0 where the document came with none. */
  status: number;
}

export function pageStatus(): PageStatus {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const loaded = document.readyState === "complete";
  const parsed = loaded || (timing ? timing.domContentLoadedEventEnd > 0 : document.readyState === "interactive");
  return { url: location.href, parsed, loaded, status: timing?.responseStatus ?? 0 };
}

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

export function info(): PageInfo {
  const root = document.scrollingElement ?? document.documentElement;
  const size = { pw: root?.scrollWidth ?? 0, ph: root?.scrollHeight ?? 0 };
  return {
    url: location.href,
    title: document.title,
    w: innerWidth,
    h: innerHeight,
    sx: scrollX,
    sy: scrollY,
    ...size,
  };
}

export function measureView(): { view: Box; whole: Box; ratio: number } {
  const { sx, sy, w, h, pw, ph } = info();
  return {
    view: { x: sx, y: sy, width: w, height: h },
    whole: { x: 0, y: 0, width: pw, height: ph },
    ratio: devicePixelRatio,
  };
}

export function content(): string {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  return doctype + (document.documentElement?.outerHTML ?? "");
}

export function scrollPageBy(options: ScrollToOptions): { x: number; y: number } {
  scrollBy(options);
  return { x: scrollX, y: scrollY };
}

export function addressOfPage(): string {
  return location.href;
}

export function titleOfPage(): string {
  return document.title;
}

export function sessionItems(): [origin: string, items: { name: string; value: string }[]] {
  const names = location.protocol.startsWith("http") ? Object.keys(sessionStorage) : [];
  return [location.origin, names.map((name) => ({ name, value: sessionStorage.getItem(name) ?? "" }))];
}
