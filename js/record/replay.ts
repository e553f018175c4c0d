// What a step keeps so that a test can do the same. This is a stored format, as a part of the record.

/** Exact words, or the source of a pattern for words that change from run to run. */
export type Words = string | { source: string };

/** One link of a locator, in Playwright's terms. */
export type Finder =
  | { by: "role"; role: string; name?: Words }
  | { by: "label" | "placeholder" | "text" | "title" | "altText" | "testId"; text: Words }
  | { by: "css"; css: string }
  /** Those that hold an element with just this text. */
  | { by: "holding"; text: string }
  | { by: "visible" }
  /** The element so many levels around. */
  | { by: "up"; levels: number }
  /** The last resort. It holds only while there are `of` matches. */
  | { by: "nth"; index: number; of: number }
  /** Into the frame that the element holds. */
  | { by: "frame" };

/** A method of the locator `on`, or without one of the page. */
export interface Move {
  call: string;
  on?: Finder[];
  args?: unknown[];
  /** Its first argument is the step's value. */
  takesValue?: boolean;
  /** The element that a drag ends on. */
  to?: Finder[];
}

/** What a routine needs beside a locator, to name an element in words. */
export interface Names {
  role: string;
  /** As a look prints it. */
  name: string;
  /** The short texts of its row or card. */
  row?: string[];
  /** The header over each of those, and over the element. */
  columns?: string[];
  column?: string;
}

export interface Replay extends Move {
  names?: Names;
  destinationNames?: Names;
  /** The same for a library that knows only native controls. */
  byHand?: Move[];
  /** What the pointer has to rest on first. */
  hovers?: Finder[][];
  /** Why it cannot be repeated. */
  obstacle?: string;
}
