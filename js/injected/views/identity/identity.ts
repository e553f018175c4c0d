// What a ref stands for, and whether an element still is that. Nothing here touches the document.

export interface Meaning {
  role: string;
  name: string;
  /** Where a link leads. Empty for one that only runs a script. */
  href: string;
  /** The texts of the row or card that it is in, without its own and without those that tick. */
  texts: string[];
  /** Of those, the ones that no other record of the list has. */
  marks: string[];
  /** What fields of its record held before they were typed in. */
  formerTexts: string[];
  /** The names of the like controls beside it, and its place among them. */
  peers: { names: string[]; index: number };
  /** The heading that it stands under, or the first text of its card. */
  subject: string;
  /** The path, with a fragment that is a route. */
  path: string;
  query: string;
  /** It serves whatever the page shows: a menu, a tab, a pager. */
  isFixture: boolean;
  /** It is an entry of a list, and not a control in a bar. */
  isItem: boolean;
  wasPressed: boolean;
  /** The text that was typed last in the document. */
  lastTyped: string;
}

/** A press on one of these decides something about the record in sight. */
export const DECISIVE =
  /^\W*(accept|approve|archive|ban|block|buy|cancel|confirm|decline|delete|deny|disable|discard|dismiss|like|merge|pay|publish|refund|reject|remove|revoke|skip|transfer|trash)\b/i;
const STATUS =
  /^\W*(\w{3,}(ed|ing)|(in)?active|new|open|draft|done|due|overdue|(un)?paid|(un)?read|sent|ready|live|idle|busy|ok|error|success|o(n|ff)(line)?|to ?do|in progress|on hold)\W*$/i;
const FIELDS = /^(textbox|searchbox|spinbutton)$/;
const TOGGLE_WORDS = /^(more|less|on|off|all|none|dark|light|details)\b/i;
const COUNTS =
  /\(\d[^)]*\)|^\W*\d[\d.,]*|[:$€£]\s*-?\d[\d.,]*|\b(page|count|total|score|clicks?|clicked|of|value)\s+-?\d+|\d+\s+\p{Ll}+/giu;
const ID_PARAMETER = /^(id|post|item|key|\w+(_id|Id))$/;

/** Equal for two elements that nothing tells apart. */
export function keyOf({ role, name, href, texts, marks, subject, path, query, isFixture }: Meaning): string {
  if (href) return JSON.stringify([role, name, href]);
  const place = isFixture ? [] : [withoutCounts(subject), path, marks.length > 0 ? idsIn(path, query) : query];
  return JSON.stringify([role, name, texts, place]);
}

/** Equal for an element and its redrawn self, also if its record was edited. Only `isSame` can confirm it. */
export function looseKeyOf({ role, name, marks, path }: Meaning): string {
  return JSON.stringify([role, name, firstMark(marks), path]);
}

export function isSame(printed: Meaning, now: Meaning): boolean {
  if (printed.role !== now.role) return false;
  if (printed.href && printed.href === now.href) return true;
  if (printed.href && !(printed.isFixture && printed.name === now.name)) return false;
  return keepsRecord(printed, now) && keepsPlace(printed, now) && keepsName(printed, now);
}

/** A number alone may only count the rows. */
function firstMark(marks: string[]): string | undefined {
  return marks.find((mark) => /\p{L}/u.test(mark)) ?? marks[0];
}

function keepsRecord(printed: Meaning, now: Meaning): boolean {
  const marks = printed.marks.length > 0 ? printed.marks : printed.texts;
  const first = firstMark(marks);
  const isKept = (text: string) => now.texts.includes(text) || now.formerTexts.includes(text);
  if (first === undefined || isKept(first) || (now.texts.length === 0 && FIELDS.test(now.role))) return true;
  // The first may be a status. Where much is at stake, it has to read as one.
  if (DECISIVE.test(printed.name) && !STATUS.test(first)) return false;
  const others = marks.filter((mark) => mark !== first);
  return others.filter((mark) => /\p{L}/u.test(mark)).length >= 2 && others.every(isKept);
}

function keepsPlace(printed: Meaning, now: Meaning): boolean {
  if (printed.isFixture) return true;
  const printedIds = idsIn(printed.path, printed.query);
  const hasOtherIds = printedIds !== "" && printedIds !== idsIn(now.path, now.query);
  const isDecisive = DECISIVE.test(printed.name);
  const mirrorsInput = now.lastTyped !== "" && now.subject.includes(now.lastTyped) && !isDecisive;
  const hasOtherSubject =
    printed.subject !== "" && withoutCounts(printed.subject) !== withoutCounts(now.subject) && !mirrorsInput;
  if (printed.marks.length > 0) return !(hasOtherSubject && (hasOtherIds || printed.path !== now.path));
  return !hasOtherIds && !hasOtherSubject && !(printed.subject === "" && isDecisive && printed.path !== now.path);
}

/** A toggle or a counter changes its own name. A node that is used again for another entry does too. */
function keepsName(printed: Meaning, now: Meaning): boolean {
  if (printed.name === now.name || printed.marks.length > 0) return true;
  const { names, index } = printed.peers;
  const arePeersKept =
    names.length === now.peers.names.length && names.every((name, at) => at === index || name === now.peers.names[at]);
  const shape = withoutDigits(printed.name);
  if (shape === withoutDigits(now.name)) {
    const isOneOfASeries = names.some((name, at) => at !== index && withoutDigits(name) === shape);
    const namesARecord = DECISIVE.test(shape) && !/^\W*like/i.test(shape) && !/\(\d+\)/.test(now.name);
    return (arePeersKept || !isOneOfASeries) && !namesARecord;
  }
  const [verb = "", ...object] = printed.name.split(" ");
  const [newVerb, ...newObject] = now.name.split(" ");
  const isDecisive = DECISIVE.test(now.name);
  if (verb === newVerb && object.length > 0 && newObject.length > 0 && !verb.endsWith(":")) {
    const rest = newObject.join(" ");
    if (!TOGGLE_WORDS.test(rest) && (isDecisive || printed.isItem || /^\p{Lu}/u.test(rest))) return false;
  }
  if (isDecisive && !now.wasPressed) return false;
  if (!printed.isItem) return arePeersKept || now.wasPressed;
  const sharesAWord = printed.name.split(/[^\p{L}\p{N}]+/u).some((word) => word.length > 1 && now.name.includes(word));
  return arePeersKept && (sharesAWord || (now.wasPressed && TOGGLE_WORDS.test(now.name)));
}

function withoutDigits(text: string): string {
  return text.replace(/\d+/g, "0");
}

/** "Inbox (3)" stays the inbox, but "Order 3" does not stay that order. */
function withoutCounts(subject: string): string {
  return subject.replace(COUNTS, "").replace(/s\b/g, "").trim();
}

function idsIn(path: string, query: string): string {
  const inPath = path.match(/(?<!\/page)\/[\w-]*\d[\w-]*(?=[/#?]|$)/g) ?? [];
  const inQuery = [...new URLSearchParams(query)].filter(([name]) => ID_PARAMETER.test(name));
  return [...inPath, ...inQuery].join();
}
