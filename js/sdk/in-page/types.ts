// The files of this folder run in the page. They reach it as source text, so they export only
// function declarations, and use nothing but each other and the page's own globals.

/** A success, or the reason to try again. */
export type Attempt<T> = { value: T } | { waiting: string };
/** A refusal ends the wait: trying again cannot help. */
export type Verdict<T> = Attempt<T> | { refusal: string };

export type Pattern = RegExp | { text: string; exact: boolean };

export type Query =
  | { kind: "css" | "xpath" | "href"; source: string }
  | { kind: "text" | "label"; pattern: Pattern }
  | { kind: "attribute"; name: string; pattern: Pattern }
  /** Elements that the browser found for us: a range of the call's objects. */
  | { kind: "given"; from: number; to: number; isRoot: boolean }
  | { kind: "nth"; index: number }
  | { kind: "hasText"; pattern: Pattern; wanted: boolean }
  | { kind: "has"; inner: Query[]; wanted: boolean }
  | { kind: "visible"; wanted: boolean };

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** What an action asks of its element, beyond being visible. */
export interface Needs {
  enabled?: boolean;
  still?: boolean;
  /** As much of it as fits is in view, not just one point. */
  whole?: boolean;
  uncovered?: boolean;
  /** A press follows, which must not land on anything else. */
  guard?: boolean;
  /** Skips every check that it can. */
  force?: boolean;
  /** From the corner of the padding box. By default, the middle. */
  position?: Point;
  /** A point in the viewport of the frame that the element holds. */
  inFrame?: Point;
}

export interface OptionWish {
  value?: string;
  label?: string;
  index?: number;
  valueOrLabel?: string;
}
