// Whether what a field holds is the text that it was given, in the page's own format.
import type { Contents } from "../../injected/types.js";

/** Longer text is prose, which has no mask. */
const LONGEST_FORMATTED = 200;
const AMOUNT =
  /^(-?)([\p{L}\p{Sc} ]{0,5})(-?)(\d[\d,.' ]*?|[.,]\d+)(?:[.,]-)?( ?[\p{L}\p{Sc}%°][\p{L}\p{Sc}./]{0,5})?$/u;
const GROUPED = /^(?:\d*|\d{1,3}(?:[,.' ]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3})$/;
const MASK_MARKS = /[-()./,:+_#@]/;
/** The places of a mask that are still empty, as in "12/__" and "12/yy". */
const EMPTY_PLACES = /(?:[-()./: ]*(?:_|(?<!\p{L})(?:yyyy|dd|mm|yy|hh|ss)(?!\p{L})))+[-()./: ]*$/u;
const CODE = /^[+(]*[\p{L}\d]+(?:[-()./: ]+[\p{L}\d]+)*$/u;
const LEAST_CODE_DIGITS = 4;
const MONTH_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];

/** Without differences of case, spacing and typography. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/\s+/g, " ")
    .trim();
}

function squeezed(text: string): string {
  return plain(text).replaceAll(" ", "");
}

function lettersAndDigits(text: string): string {
  return plain(text).replace(/[^\p{L}\p{N}]/gu, "");
}

interface Amount {
  /** What it may mean, the likeliest first: "1.234" is a thousand in some countries. As text, to keep every digit. */
  values: string[];
  digits: string;
  unit: string;
}

function amountIn(text: string): Amount | undefined {
  const [, early = "", prefix = "", late = "", digits, suffix = ""] = AMOUNT.exec(text) ?? [];
  // A leading zero marks a code.
  if (digits === undefined || /^0\d/.test(digits)) return undefined;
  const valueOf = (whole: string, fraction = "") =>
    GROUPED.test(whole) ? [`${early || late}${whole.replace(/\D/g, "") || 0}.${fraction.replace(/0+$/, "")}`] : [];
  const [, whole = "", point, fraction] = /^(.*)([.,])(\d*)$/.exec(digits) ?? [];
  const asWhole = /^0[.,]/.test(digits) ? [] : valueOf(digits);
  const isDecimal = point !== undefined && !whole.includes(point) && (point === "." || asWhole.length === 0);
  const isMixed = point !== undefined && /[,.' ]/.test(whole) && !whole.includes(point);
  const values = [...(isDecimal || isMixed ? valueOf(whole, fraction) : []), ...(isMixed ? [] : asWhole)];
  return values.length > 0 ? { values, digits, unit: (prefix + suffix).replaceAll(" ", "") } : undefined;
}

function isSameAmount(held: Amount, given: Amount): boolean {
  const keepsUnit = [held.unit, ""].includes(given.unit) || (held.unit === "" && !/\p{L}/u.test(given.unit));
  const hasOnlyGainedCents = held.digits.replace(/[.,]00?$/, "") === given.digits;
  const meant = hasOnlyGainedCents ? given.values : given.values.slice(0, 1);
  return keepsUnit && meant.some((value) => held.values.includes(value));
}

let monthNames: string[][] | undefined;

function monthNamed(word: string): number {
  monthNames ??= Array.from({ length: 12 }, (_, month) =>
    MONTH_LANGUAGES.map((language) => new Date(2000, month).toLocaleString(language, { month: "long" }).toLowerCase()),
  );
  return monthNames.findIndex((names) => names.some((name) => name.startsWith(word))) + 1;
}

interface Day {
  year: number;
  /** The month and the day, in this order if `isOrdered`. */
  rest: number[];
  isOrdered: boolean;
}

function dayIn(text: string): Day | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.findIndex((one) => /^(19|20)\d\d$/.test(one));
  const rest = numbers.filter((_, at) => at !== year).map(Number);
  if (year < 0 || rest.length === 0 || rest.some((one) => one < 1 || one > 31)) return undefined;
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  const month = rest.length === 1 && words.length <= 2 && words.map(monthNamed).findLast(Boolean);
  if (month) return { year: Number(numbers[year]), rest: [month, ...rest], isOrdered: true };
  return rest.length === 2 && words.length === 0
    ? { year: Number(numbers[year]), rest, isOrdered: year === 0 }
    : undefined;
}

function isSameDay(held: Day, given: Day): boolean {
  const orders = held.isOrdered === given.isOrdered ? [held.rest] : [held.rest, held.rest.toReversed()];
  return held.year === given.year && orders.some((rest) => rest.join() === given.rest.join());
}

/** All of `given` is there, and the rest is a mask's punctuation. */
function hasOnlyGainedMarks(held: string, given: string): boolean {
  let at = 0;
  for (const unit of held.split("")) {
    if (unit === given[at]) at++;
    else if (!MASK_MARKS.test(unit)) return false;
  }
  return at === given.length;
}

/** As "9:30" and "09.30". */
function hasOnlyGainedZeros(held: string, given: string): boolean {
  if (!/^\d+([-./: ]\d+)*$/.test(given)) return false;
  const [parts, wanted] = [held.split(/[-./: ]/), given.split(/\D/)];
  return parts.length === wanted.length && parts.every((part, at) => part === wanted[at]?.padStart(part.length, "0"));
}

/** The punctuation of a phone number or an account number means nothing. A decimal point does. */
function isSameCode(held: string, given: string): boolean {
  const hasPoint = given.split(".").length === 2 && /\d\.\d/.test(given);
  if (!CODE.test(given) || hasPoint || given.replace(/\D/g, "").length < LEAST_CODE_DIGITS) return false;
  const wanted = lettersAndDigits(given);
  // A page may hide all but the end of a number.
  const shown = held.replace(/[^\p{L}\d*•●]/gu, "");
  if (shown.length === wanted.length && [...shown].every((one, at) => one === wanted[at] || "*•●".includes(one)))
    return true;
  const national = /^\+\d{1,3}\b(.*)/.exec(held)?.[1];
  return national !== undefined && [wanted, wanted.replace(/^0/, "")].includes(lettersAndDigits(national));
}

/** What an emptied field may show: a mask's punctuation, a unit, a country code or zero. */
function isBlank(held: string): boolean {
  return /^(\+\d{1,3})?[-()./,:+%\p{Sc} ]*$/u.test(held) || amountIn(held)?.values[0] === "0.";
}

export function isSameValue(heldText: string, givenText: string): boolean {
  if (heldText === givenText || squeezed(heldText) === squeezed(givenText)) return true;
  if (Math.max(heldText.length, givenText.length) > LONGEST_FORMATTED) return false;
  // The browser writes a date and time with a T, and without seconds of zero.
  if (heldText === givenText.replace(/^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::(?!00)\d\d)?)(?::00)?$/, "$1T$2"))
    return true;
  if (/\d:\d\d$/.test(givenText) && heldText === `${givenText}:00`) return true;
  const held = plain(heldText).replace(EMPTY_PLACES, "");
  const given = plain(givenText);
  if (given === "") return isBlank(held);
  const [heldAmount, givenAmount] = [amountIn(held), amountIn(given)];
  if (heldAmount && givenAmount) return isSameAmount(heldAmount, givenAmount);
  const [heldDay, givenDay] = [dayIn(held), dayIn(given)];
  // A mask that puts the digits of a date into other places has made another date.
  if (givenDay) return heldDay ? isSameDay(heldDay, givenDay) : held === lettersAndDigits(given);
  return (
    hasOnlyGainedMarks(squeezed(held.replace(/^https?:\/\//, "")), squeezed(given.replace(/^https?:\/\//, ""))) ||
    hasOnlyGainedZeros(held, given) ||
    (/\d:\d\d/.test(given) && hasOnlyGainedZeros(given, held)) ||
    isSameCode(held, given)
  );
}

/** A tag input has made chips of the text, of all but what is still in the field. */
function isInChips({ text, beside = [] }: Contents, given: string): boolean {
  const chips = new Set(beside.map((one) => plain(one.replace(/[×✕✖]/g, ""))));
  return [/[,;\n]/, /[,;\s]/].some((separator) => {
    const pieces = given.split(separator).map(plain).filter(Boolean);
    if (plain(text) !== "" && pieces.pop() !== plain(text)) return false;
    return pieces.length > 0 && pieces.every((piece) => chips.has(piece));
  });
}

/** Whether the field holds `given` as all of its text. */
export function holdsValue(contents: Contents, given: string): boolean {
  const { text, typedPart = text, boxes = [], isEditor } = contents;
  if (isSameValue(text, given) || isSameValue(typedPart, given) || isInChips(contents, given)) return true;
  // An editor makes headings, lists and emphasis of punctuation.
  const words = (some: string) =>
    lettersAndDigits(some.replace(/^\s*\d+[.)] /gm, "").replace(/(?<=\d)[.,](?=\d)/g, "p"));
  if (isEditor && words(given) !== "" && words(text) === words(given)) return true;
  return boxes.some((_, at) => isSameValue(text + boxes.slice(0, at + 1).join(""), given));
}

/** Whether `typed` has been added to what the field held `before`, or has replaced its selection. */
export function hasGained(before: Contents, after: Contents, typed: string): boolean {
  const { text, selection: [start, end] = [text.length, text.length] } = before;
  const unformatted =
    text.length > LONGEST_FORMATTED
      ? text
      : plain(text)
          .replace(EMPTY_PLACES, "")
          .replace(/[,.](?=\d{3})/g, "");
  const results = [text.slice(0, start) + typed + text.slice(end), unformatted + typed, typed];
  if (results.some((result) => holdsValue(after, result))) return true;
  // Where the caret was is not always known.
  const [old, now, added] = [squeezed(text), squeezed(after.text), squeezed(typed)];
  if (added === "") return true;
  let shared = 0;
  while (shared < old.length && old[shared] === now[shared]) shared++;
  const at = now.lastIndexOf(added, shared);
  const rest = now.slice(0, at) + now.slice(at + added.length);
  return (
    at >= 0 && (rest === old || (before.selected !== undefined && rest === old.replace(squeezed(before.selected), "")))
  );
}
