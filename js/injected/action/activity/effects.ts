// What an action has done that changes no line of the page, so that a look does not say that nothing happened.
import { roleOf } from "../../model/roles.js";
import { seenNameOf } from "../../model/seen-names.js";
import { isSensitive } from "../../model/sensitive.js";
import { collapse } from "../../model/spelling.js";
import { closest, focusedElement, lineageOf } from "../../model/tree.js";
import { isInViewport, isLargeCanvas, isVisible } from "../../model/visibility.js";
import type { Point } from "../../types.js";
import { takeAilments, watchBlocking } from "./ailments.js";
import { PROBE_EVENTS } from "./timer-probe.js";

/** The hub words each kind, and quotes the texts. */
export interface Effect {
  kind:
    | "refused"
    | "formatted"
    | "unformatted"
    | "redrawn"
    | "dragged"
    | "prompted"
    | "recolored"
    | "wide"
    | "blocked"
    | "overlay";
  subject: string;
  detail: string;
}

const LEAST_DRAG = 5;
const THUMBNAIL = 160;
const MOST_CANVASES = 6;
const MOST_RUNS = 2000;
const LONGEST_SUBJECT = 60;
const FORMATS: Record<string, (style: CSSStyleDeclaration, holder: Element) => unknown> = {
  bold: ({ fontWeight }) => Number(fontWeight) >= 600,
  italic: ({ fontStyle }) => fontStyle === "italic",
  underlined: (_, holder) =>
    lineageOf(holder, 4).some((one) => getComputedStyle(one).textDecorationLine.includes("underline")),
  centered: ({ textAlign }) => textAlign === "center",
  code: ({ fontFamily }) => /monospace/.test(fontFamily),
  listed: (_, holder) => holder.closest("li"),
};

let effects: Effect[] = [];
/** The page as it was at the first action since the last look. */
let before: { path: string; colors: string; pictures: Map<Element, string> } | undefined;
let editor: { element: Element; text: string; formats: string[] } | undefined;
let press: { element: Element; box: DOMRect; at: Point; hasMoved?: boolean } | undefined;
let mayBeSending = false;
let invalid: HTMLInputElement | undefined;
let wasInvalidHidden = false;

function note(kind: Effect["kind"], subject = "", detail = ""): void {
  const effect = { kind, subject: collapse(subject).slice(0, LONGEST_SUBJECT).toWellFormed(), detail };
  if (effects.length < 10 && !effects.some((one) => JSON.stringify(one) === JSON.stringify(effect)))
    effects.push(effect);
}

function colorsOfPage(): string {
  return [document.documentElement, document.body].map((one) => one && getComputedStyle(one).backgroundColor).join();
}

/** Empty for a canvas that cannot be read back: one with another site's picture, or most that WebGL draws. */
function pictureOn(canvas: HTMLCanvasElement): string {
  try {
    const pen = new OffscreenCanvas(THUMBNAIL, THUMBNAIL).getContext("2d", { willReadFrequently: true });
    pen?.drawImage(canvas, 0, 0, THUMBNAIL, THUMBNAIL);
    const pixels = new Uint32Array(pen?.getImageData(0, 0, THUMBNAIL, THUMBNAIL).data.buffer ?? new ArrayBuffer());
    return pixels.some(Boolean) ? String(pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0)) : "";
  } catch {
    return "";
  }
}

function picturesOnPage(): Map<Element, string> {
  const large = [...document.getElementsByTagName("canvas")].filter((one) => isLargeCanvas(one) && isInViewport(one));
  return new Map(large.slice(0, MOST_CANVASES).map((canvas) => [canvas, pictureOn(canvas)]));
}

/** The formats of each character. */
function readEditor(element: Element): NonNullable<typeof editor> {
  const reading = { element, text: "", formats: [] as string[] };
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let left = MOST_RUNS; left > 0 && texts.nextNode(); left--) {
    const [holder, text] = [texts.currentNode.parentElement as Element, texts.currentNode.nodeValue ?? ""];
    const style = getComputedStyle(holder);
    const names = Object.keys(FORMATS).filter((name) => FORMATS[name]?.(style, holder));
    const formats = [...names, `${style.color}${style.backgroundColor}${style.fontSize}`.replaceAll(" ", "")].join(" ");
    reading.text += text;
    for (let count = text.length; count > 0; count--) reading.formats.push(formats);
  }
  return reading;
}

function noteFormats({ element, text, formats }: NonNullable<typeof editor>): void {
  const now = readEditor(element);
  const from = now.text === text ? formats.findIndex((one, at) => one !== now.formats[at]) : -1;
  if (from < 0) return;
  const to = formats.findLastIndex((one, at) => one !== now.formats[at]);
  const [was, is] = [formats, now.formats].map((all) => all[from]?.split(" ").slice(0, -1) ?? []) as [
    string[],
    string[],
  ];
  const [gained, lost] = [is.filter((one) => !was.includes(one)), was.filter((one) => !is.includes(one))];
  if (gained.length === 0 && lost.length > 0) note("unformatted", text.slice(from, to + 1), lost.join(" and "));
  else note("formatted", text.slice(from, to + 1), gained.join(" and ") || "in another colour or size");
}

function follow(event: Event): void {
  const [target] = event.composedPath();
  const { type, clientX: x, clientY: y, key } = event as PointerEvent & KeyboardEvent;
  if (!(target instanceof Element)) return;
  if (type === "invalid") {
    if (mayBeSending && !invalid) [invalid, wasInvalidHidden] = [target as HTMLInputElement, !isVisible(target)];
    return;
  }
  mayBeSending = type === "keydown" ? key === "Enter" : type !== "input";
  if (type === "pointerdown") press = { element: target, box: target.getBoundingClientRect(), at: { x, y } };
  if (type === "pointerup" && press) press.hasMoved = Math.hypot(x - press.at.x, y - press.at.y) > LEAST_DRAG;
}

function notePrompt(event: Event): void {
  note("prompted", String((event as CustomEvent).detail));
}

/** Call before each action. */
export function watchEffects(): void {
  for (const type of ["invalid", "pointerdown", "pointerup", "keydown", "input"]) addEventListener(type, follow, true);
  document.addEventListener(PROBE_EVENTS.prompt, notePrompt);
  watchBlocking();
  before ??= { path: location.pathname, colors: colorsOfPage(), pictures: picturesOnPage() };
  const host = closest(getSelection()?.anchorNode ?? null, (one) => one.hasAttribute("contenteditable"));
  if (host && (editor?.element !== host || editor.text !== host.textContent)) editor = readEditor(host);
}

/** A script that only asks whether a form is valid moves no focus. A hidden field cannot take it. */
export function isFormRefused(): boolean {
  return Boolean(
    invalid?.validationMessage && (focusedElement() === invalid || (wasInvalidHidden && invalid.isConnected)),
  );
}

export function takeEffects(): Effect[] {
  if (invalid && isFormRefused())
    note(
      "refused",
      seenNameOf(invalid, roleOf(invalid)).text || invalid.name,
      isSensitive(invalid) ? "" : invalid.validationMessage,
    );
  if (editor && isVisible(editor.element)) noteFormats(editor);
  if (press?.hasMoved && press.element.isConnected) {
    const [now, { box }] = [press.element.getBoundingClientRect(), press];
    const [right, down] = [now.x - box.x, now.y - box.y].map(Math.round) as [number, number];
    if (Math.hypot(right, down) > LEAST_DRAG)
      note("dragged", press.element.ariaLabel ?? press.element.textContent ?? "", `${right}, ${down}`);
  }
  for (const [canvas, picture] of before ? picturesOnPage() : []) {
    const earlier = before?.pictures.get(canvas);
    if (earlier !== undefined && earlier !== picture) note("redrawn");
    else if (picture === "" && press?.element === canvas) note("redrawn", "", "perhaps");
  }
  if (before?.path === location.pathname && before.colors !== colorsOfPage()) note("recolored");
  for (const [kind, detail] of takeAilments()) note(kind, "", detail);
  const taken = effects;
  [effects, before, editor, press, invalid] = [[], undefined, undefined, undefined, undefined];
  return taken;
}
