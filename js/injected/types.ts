// What passes between the engine and the in-page code. All of it is JSON.

/** What keeps the pointer from an element. */
export interface Obstacle {
  /** The element shows when the pointer is over this one. */
  revealer?: Serial;
  cover?: Serial;
  /** The cover may go when the pointer leaves. */
  isTooltip?: boolean;
  /** The cover is a message, which goes by itself. */
  isToast?: boolean;
  /** The cover hangs from this field, and may go when that is left. */
  field?: Serial;
}

/** A success, or the reason to try again. */
export type Attempt<T> = { value: T } | { waiting: string; obstacle?: Obstacle };
/** A refusal ends the wait: trying again cannot help. */
export type Verdict<T> = Attempt<T> | { refusal: string };

/** The number by which a document knows one of its nodes. */
export type Serial = number;

export type Pattern = { source: string; flags: string } | TextPattern;

export interface TextPattern {
  text: string;
  exact: boolean;
  ignoreCase?: boolean;
}

export interface RoleStates {
  checked?: boolean;
  disabled?: boolean;
  expanded?: boolean;
  pressed?: boolean;
  selected?: boolean;
  level?: number;
  includeHidden?: boolean;
}

export type Query =
  | { kind: "css" | "xpath" | "href"; source: string }
  | { kind: "text" | "label"; pattern: Pattern; /** One run of an element's own text will do. */ ofRuns?: boolean }
  | { kind: "attribute"; name: string; pattern: Pattern }
  | { kind: "role"; role: string; name?: Pattern; description?: Pattern; states: RoleStates }
  | { kind: "ref"; number: number }
  | { kind: "nth"; index: number }
  | { kind: "hasText"; pattern: Pattern; wanted: boolean }
  | { kind: "has"; inner: Query[]; wanted: boolean }
  | { kind: "visible"; wanted: boolean }
  /** `orElse` tries the right one only when the left one finds nothing. */
  | { kind: "or" | "and" | "orElse"; left: Query[]; right: Query[] }
  /** The control that leads on from the list whose rows were read last. */
  | { kind: "pager"; to: Turn }
  /** Those that are drawn in a group, also through its slots. */
  | { kind: "choices" }
  /** A person could use it now, if only after scrolling. */
  | { kind: "usable" }
  /** Each part belongs to the one before. Without any, it is the page's main list. */
  | { kind: "words"; parts: TargetPart[]; wanted: Wanted };

/** Words, a selector, or a text that may be either. */
export interface TargetPart {
  words?: string;
  selector?: Query;
  /** Where nothing has the words as they stand, any of these may. */
  alternatives?: string[];
  /** The loosest fit that counts. By default any does. */
  fit?: "whole" | "nearly" | "words";
  /** For a whole fit: the name is these with a number between each two, and has each of `spelled` in just that case. */
  pieces?: string[];
  spelled?: string[];
  /** The header that it must stand under. */
  column?: string;
}

/** What a step can work on. `anything` is for the pointer, and `text` also finds what takes no input. */
export type Wanted =
  "control" | "anything" | "text" | "value" | "field" | "box" | "choice" | "file" | "list" | "part" | "passage";

/** An element, and the queries that have found it in its document. */
export interface Selection {
  serial: Serial;
  queries: Query[];
}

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
  /** No cover matters but a layer over the whole page, or only one that holds a dialog. */
  notUnder?: "layer" | "dialog";
  /** A press follows, which must not land on anything else. */
  guard?: boolean;
  /** It must still hold at the press. */
  foundBy?: Selection;
  /** Skips every check that it can. */
  force?: boolean;
  /** Not on a control that it holds. A selector means the middle, whatever is there. */
  ownPart?: boolean;
  /** From the corner of the padding box. By default, the middle. */
  position?: Point;
  /** A point in the viewport of the frame that the element holds. */
  inFrame?: Point;
  /** Where the element was a frame ago. */
  lastPlace?: string;
  /** What its row said before it was scrolled to. */
  textBeforeScroll?: string;
}

/** An element that may be moving has to be looked at again, after a frame has been drawn. */
export type Actionability = Point | { place: string; wasMoving: boolean; textBeforeScroll?: string };

export interface OptionChoice {
  value?: string;
  label?: string;
  index?: number;
  valueOrLabel?: string;
  /** What to type into a widget's filter, if not the label. */
  search?: string;
}

/** How a field takes its text: typed over its selection, set, or in an editor that keeps a selection of its own. */
export interface OpenField {
  serial: Serial;
  way: "type" | "set" | "approach" | "richEditor" | "codeEditor" | "range" | "segments" | "cell" | "calendar";
  /** It is editable content, whose scripts may turn text down. */
  isEditor?: boolean;
  /** How its lines are broken, where the browser's own way, an element for each, is not one that it would keep. */
  breaks?: "paste" | "keys";
  /** The text as the field wants it typed, where that differs from what was given. */
  respelled?: string;
}

/** What a field holds. */
export interface Contents {
  text: string;
  isSecret: boolean;
  isEditor?: boolean;
  /** It offers no suggestions, and may put its number within limits when it is left. */
  isNumber?: boolean;
  /** It may have turned text down because that did not come key by key. */
  mayWantKeys?: boolean;
  selection?: [start: number, end: number];
  /** The selected text, where its place is not known. */
  selected?: string;
  /** Without the rest of a word that the page suggests. */
  typedPart?: string;
  /** What the boxes after it hold, where a code is spread over several. */
  boxes?: string[];
  /** The focus is in it, or in one of those. */
  isInBoxes?: boolean;
  /** The focus has gone on to one of those. */
  hasAdvanced?: boolean;
  /** The node that took the text now belongs to another row, and must get no more input. */
  isReused?: boolean;
  /** The short texts around it, which may be a tag input's chips. */
  beside?: string[];
}

export interface Found {
  serials: Serial[];
  hasFrames: boolean;
  /** How well words have fitted: the lower, the better. Another frame may have a better match. */
  rank?: number;
  isInGrid?: boolean;
  /** Whether it is worth asking the browser for closed shadow roots, which takes a time that grows with the page. */
  mayHideMore: boolean;
}

/** An element that an error names. The engine gives it a ref. */
export interface Mention {
  serial: Serial;
  words: string;
}

/** What can be told of a code editor without a key. */
export interface EditorView {
  serial: Serial;
  name: string;
  drawn: string[];
  /** The lines that are drawn are its text, to the letter. */
  isExact: boolean;
  hasFocus: boolean;
  /** Its keys are commands, as Vim's are. */
  hasModes: boolean;
}

export interface PassageHolder {
  serial: Serial;
  text: string;
  /** It is no input and no textarea. */
  isRich: boolean;
  /** It is rich only to show its text in colours, and each of its spaces counts. */
  isPlainText: boolean;
}

/** A part of a text, by its offsets. */
export interface Passage {
  start: number;
  end: number;
}

/** To the next page of a list, the one before, or the one of that number. */
export type Turn = "on" | "back" | number;
