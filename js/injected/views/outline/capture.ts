// Describes the document, or a part of it, for the hub to make a snapshot or a look of.
import { takeEffects } from "../../action/activity/effects.js";
import { takeToasts } from "../../action/activity/toasts.js";
import { findOverlay, type Overlay, titleOf } from "../../model/layers.js";
import { elementOf } from "../../model/nodes.js";
import { isInside, openModal } from "../../model/tree.js";
import { viewport } from "../../model/visibility.js";
import { foldOfRef } from "../identity/refs.js";
import type { Line } from "./lines.js";
import { markMessages } from "./messages.js";
import { forgetReading, PartialReading, readAllFromNowOn } from "./unread.js";
import { Walk, type WalkOptions } from "./walk.js";

interface Request extends WalkOptions {
  /** An element's serial, or the negated ref of a folded part. */
  root: number | null;
  measures: boolean;
  /** For a look that may leave parts unread: how many characters to read anew, at a document's first and at a later one. */
  allowance: [first: number, later: number] | null;
  isSearch: boolean;
}

/** The hub prints an error's stack, which says nothing here. */
const FOLD_HAS_GONE = "that folded part is no longer in the page. Take a new snapshot";

let identity = newIdentity();

function newIdentity(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join();
}

/** For new content in the old document. */
export function beginNewContent(): void {
  identity = newIdentity();
  forgetReading();
}

export function capture(request: Request) {
  const fold = request.root !== null && request.root < 0 ? foldOfRef(-request.root) : undefined;
  const modal = openModal();
  const root = request.root !== null && !fold ? elementOf(request.root) : (modal ?? document.documentElement);
  const isWhole = request.root === null && !request.isSearch;
  if (request.forLook && (!isWhole || !request.allowance)) readAllFromNowOn();
  const reading =
    request.forLook && isWhole && !modal ? PartialReading.begin(...(request.allowance ?? [0, 0])) : undefined;
  const walk = new Walk(request, root, reading);
  const clip = request.viewportOnly || request.measures ? { flow: viewport(), absolute: viewport() } : undefined;
  if (document.contentType === "application/pdf") walk.startAtPdf(root);
  else if (root) walk.start(root, clip);
  reading?.end();
  const nodes = walk.finish();
  const from = fold ? nodes.findIndex((line) => line.serial === fold.from) : 0;
  const until = fold ? nodes.findIndex((line, index) => index > from && line.serial === fold.until) : -1;
  if (from < 0) throw Object.assign(new Error(FOLD_HAS_GONE), { stack: FOLD_HAS_GONE });
  const overlay = request.root !== null || modal ? undefined : findOverlay(walk.content);
  const part = nodes.slice(from, until < 0 ? undefined : until);
  if (request.forLook && !reading) markMessages(part);
  return {
    identity,
    url: location.href,
    title: document.title,
    coveredBy: modal && request.root === null ? titleOf(modal) : overlay?.title,
    toasts: request.forLook ? takeToasts() : [],
    effects: request.forLook ? takeEffects() : [],
    nodes: overlay ? markCovered(part, overlay) : part,
  };
}

/** What a modal has hidden from assistive technology stays out. */
function markCovered(lines: Line[], { parts }: Overlay): Line[] {
  for (const line of lines) {
    const node = elementOf(line.serial);
    if (!parts.some((part) => isInside(node, part))) line.isCovered = true;
  }
  return lines.filter(({ isCovered, isOnlySeen }) => !(isCovered && isOnlySeen));
}
