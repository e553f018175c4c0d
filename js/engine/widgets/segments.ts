// Fills a date or a time whose parts are spin buttons, or are selected one by one in a single field.
import type { Operation } from "../../cdp/operation.js";
import { quote } from "../../core.js";
import type { Serial } from "../../injected/types.js";
import type { Segment } from "../../injected/action/range.js";
import { chordOf } from "../input/keyboard.js";
import { refuse } from "../locator/act.js";
import type { Page } from "../page.js";
import type { Element } from "../world.js";
import type { Hands } from "./hands.js";

const ISO =
  /^(?:(?<year>\d{4})-(?<month>\d\d)(?:-(?<day>\d\d))?[T ]?)?(?:(?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/;
const REACTION_MS = 300;

type Part = Pick<Segment, "name" | "max">;

/** By its name, or in another language by its greatest value and by the parts before it. */
function kindOf({ name, max = 0 }: Part, earlier: string[], hasDate: boolean): string {
  if (/meridiem|dayperiod|am\/pm/.test(name)) return "period";
  const named = /year|month|day|hour|minute|second/.exec(name)?.[0];
  if (named) return named;
  if (max > 100) return "year";
  if (max >= 28 && max <= 31) return "day";
  if (max === 59) return earlier.includes("minute") ? "second" : "minute";
  if (max < 11) return "period";
  return max === 12 && hasDate && !earlier.includes("month") ? "month" : "hour";
}

/** What to type into each part, from an ISO date or time, or from one as the field shows it. */
export function textsFor(parts: Part[], value: string): string[] | undefined {
  const iso = ISO.exec(value.trim())?.groups;
  if (!iso) {
    const texts = value.match(/\d+|\p{L}+/gu) ?? [];
    return texts.length === parts.length ? texts : undefined;
  }
  const kinds: string[] = [];
  for (const part of parts) kinds.push(kindOf(part, kinds, iso.year !== undefined));
  const hour = Number(iso.hour);
  const twelve = iso.hour &&
    kinds.includes("period") && { hour: String(hour % 12 || 12).padStart(2, "0"), period: hour < 12 ? "AM" : "PM" };
  const known: Record<string, string | undefined> = { ...iso, ...twelve };
  const texts = kinds.map((kind) => known[kind] ?? (kind === "second" ? "00" : undefined));
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

function holds({ now, text }: Segment, wanted: string): boolean {
  if (/\D/.test(wanted)) return text.toLowerCase().startsWith(wanted.toLowerCase());
  return now === Number(wanted) || Number(text) === Number(wanted);
}

export async function setSegments(hands: Hands, serial: Serial, value: string): Promise<void> {
  const { world, operation, subject } = hands;
  const read = () => world.call(operation, "readSegments", serial);
  const parts = await read();
  const texts = value === "" ? parts.map(() => "") : textsFor(parts, value);
  const shown = (some: Segment[]) => quote(some.map(({ text }) => text).join(" "));
  if (!texts)
    throw refuse(
      "fill",
      subject,
      `it does not accept that value. It takes an ISO date or time, or the ${parts.length} parts of ${shown(parts)}`,
    );
  const isSet = (now: Segment[]) => value === "" || now.every((part, index) => holds(part, texts[index] ?? ""));
  // A day may not exist until its month and year are there, so a second round mends what the first has left.
  for (let round = 0; round < 2; round++) {
    for (const [index, part] of (await read()).entries()) {
      const text = texts[index] ?? "";
      if (text !== "" && holds(part, text)) continue;
      const keys = /\D/.test(text) ? text.slice(0, text.length === 2 ? 1 : 3) : text;
      await hands.note("pressSequentially", part.serial, keys);
      await world.call(operation, "takeFocus", part.serial);
      await world.awaitFrames(1, operation);
      await (text === ""
        ? hands.key("Backspace", part.text.length)
        : hands.do((bounded) => subject.page.keyboard.type(keys, 0, bounded)));
    }
    if (isSet(await hands.watch(read, isSet, REACTION_MS))) return;
  }
  throw refuse("fill", subject, `it did not accept that value, and holds ${shown(await read())}`);
}

/** Such a field moves its selection a frame after a part is full, so each key waits for that. */
export async function typeIntoParts(page: Page, { world, serial }: Element, value: string, operation: Operation) {
  const startOfPart = async () => (await world.call(operation, "readContents", serial))?.selection?.[0];
  const press = async (key: string) => {
    await page.keyboard.press(chordOf(key), 0, operation);
    await world.awaitFrames(2, operation);
  };
  const parts = value.match(/\d+/g) ?? [];
  // Only a key makes the selection show which part the field takes for the present one.
  await press("ArrowLeft");
  for (let left = parts.length; left > 0 && (await startOfPart()) !== 0; left--) await press("ArrowLeft");
  for (const [at, part] of parts.entries()) {
    const start = await startOfPart();
    for (const digit of part) await press(digit);
    if (at < parts.length - 1 && (await startOfPart()) === start) await press("ArrowRight");
  }
}
