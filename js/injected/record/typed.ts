// What the agent has typed in this document. A text that repeats it is no coincidence, and will be the same next time.
import { holdsSecret } from "../secrets.js";

const MOST_KEPT = 20;

let lastField: Element | undefined;
let values: string[] = [];

export function isPasswordField(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isMasked = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
  const isNamedSo =
    /password|cc-(number|csc)|one-time/.test(element.autocomplete) || /passw|^(pwd|otp)$/i.test(element.name);
  return element.type === "password" || isMasked || isNamedSo;
}

/** Call before each action. The field of the one before has its text by then. */
export function noteField(element: Element): void {
  typedValues();
  lastField = element.matches("input, textarea") && !isPasswordField(element) ? element : undefined;
}

export function typedValues(): string[] {
  const value = lastField && !holdsSecret(lastField) ? (lastField as HTMLInputElement).value.trim().slice(0, 200) : "";
  if (value.length > 1 && !values.includes(value)) values = [...values.slice(-MOST_KEPT), value];
  return values;
}
