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

export interface Replay extends Move {
  /** The same for a library that knows only native controls. */
  byHand?: Move[];
  /** What the pointer has to rest on first. */
  hovers?: Finder[][];
  /** Why it cannot be repeated. */
  obstacle?: string;
}
