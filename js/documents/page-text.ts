// Keeps a document's own words apart from our notes.
import { printable } from "../core.js";

/** Our notices begin so, and our notes are whole lines in brackets. In code only the former are escaped. */
const LIKE_A_NOTICE = /^(\s*)(?=ego-native:|\[(?:ego-|…|still ))/gm;
const LIKE_A_NOTE = /^(\s*)(?=\[[^\]\n]{2,}\]\s*$)/gm;

/** Nothing that a page says can move a terminal's cursor, or pass for a line of ours. */
export function asPageText(block: string): string {
  const text = printable(block, true).replace(LIKE_A_NOTICE, "$1\\");
  return block.startsWith("```") ? text : text.replace(LIKE_A_NOTE, "$1\\");
}
