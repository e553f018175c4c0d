// What the agent has typed in this document. A text that repeats it is no coincidence, and will be the same next time.
import { isSensitive } from "../model/sensitive.js";

const MOST_KEPT = 20;

let lastField: Element | undefined;
let values: string[] = [];

/** Call before each action. The field of the one before has its text by then. */
export function noteField(element: Element): void {
  typedValues();
  lastField = element.matches("input, textarea") && !isSensitive(element) ? element : undefined;
}

export function typedValues(): string[] {
  const value = lastField && !isSensitive(lastField) ? (lastField as HTMLInputElement).value.trim().slice(0, 200) : "";
  if (value.length > 1 && !values.includes(value)) values = [...values.slice(-MOST_KEPT), value];
  return values;
}
