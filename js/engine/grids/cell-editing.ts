// Fills a grid's cell as a person does: opens its editor, types, commits, and reads the cell.
import type { Operation } from "../../cdp/operation.js";
import { quote } from "../../core.js";
import { gesture } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { actionablePoint, refuse, type Subject } from "../locator/act.js";
import { didNotTake, readPatiently } from "../locator/read-back.js";
import { settle } from "../settling.js";
import { isSameValue } from "../widgets/same-value.js";
import type { Element } from "../world.js";

const SAVING_MS = 5000;

export async function editCell(
  subject: Subject,
  cell: Element,
  value: string,
  fillEditor: (editor: Element) => Promise<void>,
): Promise<void> {
  const { page, operation, step } = subject;
  const { world } = cell;
  const point = await actionablePoint(cell, { still: true, uncovered: true }, operation);
  if (!("value" in point)) throw refuse("fill", subject, "refusal" in point ? point.refusal : point.waiting);
  await world.call(operation, "beginCell", cell.serial);
  const give = (input: (bounded: Operation) => Promise<unknown>) =>
    gesture(page, operation, { world }, input, async (bounded) => {
      await world.awaitFrames(3, bounded);
      return world.call(bounded, "editorOfCell");
    });
  const press = (key: string) => give((bounded) => page.keyboard.press(chordOf(key), 0, bounded));
  const click = (clickCount: number) => give((bounded) => page.mouse.click(point.value, { clickCount }, bounded));
  const editor = (await click(1)) ?? (await press("F2")) ?? (await click(2));
  if (editor == null) {
    await press("Escape");
    throw refuse("fill", subject, "that cell opens no text field, and may be read-only or a dropdown");
  }
  step?.byHand({ call: "dblclick" }, "target");
  step?.byHand({ call: "keyboard.press", args: ["ControlOrMeta+a"] });
  step?.byHand({ call: "keyboard.insertText", takesValue: true });
  step?.byHand({ call: "keyboard.press", args: ["Enter"] });
  await fillEditor({ world, serial: editor }).catch(async (error: unknown) => {
    await press("Escape");
    throw error;
  });
  await press("Enter");
  await settle(page, SAVING_MS);
  const isOpen = async (bounded: Operation) => (await world.call(bounded, "editorOfCell")) === editor;
  if (await readPatiently(subject, isOpen, (open) => !open)) {
    await press("Escape");
    throw refuse("fill", subject, "the grid did not take that value, so the cell was left as it was");
  }
  const read = (bounded: Operation) => world.call(bounded, "readCell");
  const held = await readPatiently(subject, read, (text) => isSameValue(text, value));
  if (typeof held === "string" && !isSameValue(held, value))
    throw didNotTake("fill", subject, `the cell says ${quote(held)}`);
}
