// Gives a date to a field that takes none as text: opens its calendar, turns to the month, and presses the day.
import { quote } from "../../core.js";
import type { CalendarPage } from "../../injected/action/calendar.js";
import type { Attempt, Serial } from "../../injected/types.js";
import { refuse } from "../locator/act.js";
import type { Hands } from "./hands.js";
import { isSameValue } from "./same-value.js";

const SHOWING_MS = 1500;
const CLOSING_MS = 300;
const MOST_MONTHS = 120;

/** `date` is in ISO form, and `need` says why it is not typed. It waits where no calendar opens, since the field may yet come to take text. */
export async function pickDate(hands: Hands, field: Serial, date: string, need: string): Promise<Attempt<void>> {
  const { world, operation, subject } = hands;
  const [year, monthOfYear, day] = date.split("-").map(Number) as [number, number, number];
  const month = year * 12 + monthOfYear - 1;
  const refusal = (reason: string) => refuse("fill", subject, reason);
  const press = async (serial: Serial) => {
    const obstacle = await hands.click(serial);
    if (obstacle) throw refusal(obstacle);
  };
  const readText = async () => (await world.call(operation, "readContents", field))?.text ?? "";
  const view = () => world.call(operation, "viewCalendar", field);
  const before = await readText();
  if (before === date) return { value: undefined };
  // A page may show a calendar of its own beside the field.
  const others = new Set((await view()).map(({ days }) => days[0]));
  const viewOwn = async () => (await view()).filter(({ days }) => !others.has(days[0]));
  await press(field);
  let pages = await hands.watch(viewOwn, ({ length }) => length > 0, SHOWING_MS);
  if (pages.length === 0 && !(await world.call(operation, "isUncovered", field)))
    throw refusal(`${need}, and has opened a picker that is no calendar of days. Choose in that`);
  if (pages.length === 0) return { waiting: `${need}, and a click opens no calendar` };
  while (!pages.some((page) => page.month === month)) {
    const { month: shown, next, previous } = pages[0] as CalendarPage;
    const turner = shown !== undefined && shown < month ? next : previous;
    if (shown === undefined || turner === undefined || Math.abs(month - shown) > MOST_MONTHS)
      throw refusal(`${need}, and its calendar cannot be turned to that month. That is open: click the date`);
    await press(turner);
    const isNearer = ([first]: CalendarPage[]) => Math.abs(month - (first?.month ?? shown)) < Math.abs(month - shown);
    pages = await hands.watch(viewOwn, isNearer, SHOWING_MS);
    if (!isNearer(pages)) throw refusal("its calendar does not go as far as that month");
  }
  const cell = pages.find((page) => page.month === month)?.days[day - 1];
  if (cell === undefined) throw refusal("that month has no such day");
  await press(cell);
  const hasTaken = (text: string) => isSameValue(text, date) || (text !== before && text !== "" && !/\d{4}/.test(text));
  const isUnchanged = (await hands.watch(readText, (text) => text !== before, CLOSING_MS)) === before;
  const confirmer = isUnchanged ? (await viewOwn())[0]?.confirmer : undefined;
  if (confirmer !== undefined) await press(confirmer);
  const held = await hands.watch(readText, hasTaken, SHOWING_MS);
  if (!hasTaken(held))
    throw refusal(`that day was pressed in its calendar, but it holds ${quote(held)}. The day may be ruled out`);
  return { value: undefined };
}
