// The lists and pickers that a browser draws in a window of its own, which no picture of the page shows.
import type { ListedOption, Picker } from "../injected/for-view.js";
import { make } from "./dom.js";
import { ignore } from "./link.js";
import { answer, closePrompt, openPrompt, show } from "./prompts.js";
import type { Frame, TabSession } from "./tab.js";

const MOST_ROWS = 10;
const DEEPEST_ROOT = 5;
const TITLES: Record<string, string> = {
  color: "a colour",
  time: "a time",
  month: "a month",
  week: "a week",
  "datetime-local": "a date and time",
};

let source: Frame | undefined;

function listOf(options: ListedOption[]): HTMLSelectElement {
  const rows = options.length + new Set(options.map(({ group }) => group)).size;
  const list = make("select", { size: Math.min(Math.max(rows, 2), MOST_ROWS), ariaLabel: "Options" });
  let holder: HTMLSelectElement | HTMLOptGroupElement = list;
  for (const [at, { value, label, group, selected, disabled }] of options.entries()) {
    if (group !== options[at - 1]?.group) holder = group ? list.appendChild(make("optgroup", { label: group })) : list;
    holder.append(make("option", { value, selected, disabled }, label));
  }
  list.addEventListener(
    "click",
    ({ target }) => target instanceof HTMLOptionElement && !target.disabled && answer(true),
  );
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    answer(true);
  });
  return list;
}

function showPicker(frame: Frame, picker: Picker): void {
  const field =
    picker.kind === "value" ? make("input", { ...picker.field, ariaLabel: "Value" }) : listOf(picker.options);
  const what = picker.kind === "value" ? (TITLES[picker.field.type] ?? "a date") : "an option";
  source = frame;
  show({
    kind: picker.kind === "suggestions" ? "suggestions" : "picker",
    title: picker.kind === "suggestions" ? "Suggestions" : `Choose ${what}`,
    fields: [field],
    accept: "Choose",
    cancel: "Cancel",
    answer: (isAccepted) =>
      isAccepted && (field.value || picker.kind === "value") ? frame.call("choose", field.value) : undefined,
  });
}

/** Call after input that may have opened one. */
export async function offerPicker(tab: TabSession, frame: Frame | undefined): Promise<void> {
  for (let depth = 0; depth < DEEPEST_ROOT; depth++) if (!(await frame?.revealFocus().catch(ignore))) break;
  const picker = await frame?.call("openPicker").catch(ignore);
  if (!frame || !picker) return closePrompt("suggestions");
  if (picker.kind !== "suggestions") {
    // The browser's own window would take the next input. It keeps this press, but would pass a release on to the page.
    await tab
      .send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Escape", windowsVirtualKeyCode: 27 })
      .catch(ignore);
  }
  if (openPrompt()?.kind !== "dialog") showPicker(frame, picker);
}

export function closePicker(): void {
  closePrompt("picker");
  closePrompt("suggestions");
}

/** Once its field has gone, or has other options, a choice would mean something else. */
export async function closeStalePicker(): Promise<void> {
  const prompt = openPrompt();
  if (prompt?.kind !== "picker" && prompt?.kind !== "suggestions") return;
  const isCurrent = await source?.call("isPickerCurrent").catch(ignore);
  if (!isCurrent && prompt === openPrompt()) closePicker();
}
