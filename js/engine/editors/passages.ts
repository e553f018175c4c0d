// Changes or selects one passage of a field, a code editor or a rich text, and fills a code editor.
import type { Operation } from "../../cdp/operation.js";
import { badArgument, expectString, quote } from "../../core.js";
import { onlyPassage } from "../../injected/action/passages.js";
import type { Passage, PassageHolder, Point } from "../../injected/types.js";
import { gesture } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { act, type Check, passOn, refuse, type Subject, toTopPage } from "../locator/act.js";
import { whenUsable } from "../locator/keys.js";
import { readPatiently } from "../locator/read-back.js";
import type { Element } from "../world.js";
import { CodeEditor, EditorError } from "./code-editor.js";

type Holder = CodeEditor | PassageHolder;

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

/** Runs `work` as one action, whose failure names the subject. */
async function editing(
  subject: Subject,
  verb: string,
  { world }: Element,
  work: (operation: Operation) => Promise<void>,
) {
  await gesture(subject.page, subject.operation, { world }, work).catch((error: unknown) => {
    throw error instanceof EditorError ? refuse(verb, subject, error.message) : error;
  });
  return passOn(undefined);
}

export async function fillCodeEditor(
  subject: Subject,
  element: Element,
  value: string,
  clearsFirst: boolean,
): Promise<void> {
  const editor = await CodeEditor.at(subject.page, element, subject.operation);
  const text = withLineFeeds(value);
  await editing(subject, "fill", element, async () => {
    if (!editor) throw new EditorError("it has left the page");
    const before = await editor.open();
    if (!clearsFirst || before === text) await editor.deselect();
    if (clearsFirst ? before !== text : text !== "")
      await editor.paste(text, before, clearsFirst ? text : before + text);
  });
}

function holderFor(subject: Subject): Check<Holder> {
  return whenUsable<Holder>(subject, {}, async (element, operation) => {
    const editor = await CodeEditor.at(subject.page, element, operation);
    return editor ? { value: editor } : element.world.call(operation, "readPassages", element.serial);
  });
}

function passageIn(text: string, words: string): Passage {
  const found = onlyPassage(text, withLineFeeds(words));
  if (typeof found === "string") throw new EditorError(found);
  return found;
}

async function passageInField(
  { world }: Element,
  serial: number,
  words: string,
  wanted: string | null,
  operation: Operation,
) {
  const found = await world.call(operation, "findPassage", serial, withLineFeeds(words), wanted);
  if ("value" in found) return found.value;
  throw new EditorError("refusal" in found ? found.refusal : found.waiting);
}

async function openAt(editor: CodeEditor, words: string): Promise<[string, Passage]> {
  const text = await editor.open();
  await editor.deselect();
  return [text, passageIn(text, words)];
}

function expectWords(name: string, words: string): void {
  if (expectString(name, words) === "") throw badArgument(name, "some text", words);
}

/** Tools that annotate a text act when the button comes up, so this is a real drag. */
async function dragOver({ page }: Subject, element: Element, words: string, operation: Operation): Promise<void> {
  const { world, serial } = element;
  const passage = await passageInField(element, serial, words, null, operation);
  const ends = await world.call(operation, "endsOfPassage", serial, passage);
  if (!("value" in ends)) throw new EditorError("refusal" in ends ? ends.refusal : ends.waiting);
  const [from, to] = (await toTopPage(world, ends.value, operation)) as [Point, Point];
  await page.mouse.holding(from, {}, operation, async () => {
    await page.mouse.move(to, 3, operation);
    // The pointer may be off by a letter.
    await world.call(operation, "selectPassage", serial, passage);
  });
}

export function selectPassage(subject: Subject, words: string): Promise<void> {
  expectWords("the text", words);
  const check: Check<Holder | null> = async (element, operation) => {
    const isEdited =
      (await element.world.call(operation, "holdsField", element.serial)) ||
      (await CodeEditor.at(subject.page, element, operation));
    return isEdited
      ? holderFor(subject)(element, operation)
      : whenUsable(subject, {}, () => passOn(null))(element, operation);
  };
  return act(subject, "highlight in", check, (holder, element) =>
    editing(subject, "highlight in", element, async (operation) => {
      if (!holder) return dragOver(subject, element, words, operation);
      if (holder instanceof CodeEditor) {
        const [text, passage] = await openAt(holder, words);
        const { start, end } = await holder.select(text, passage);
        if (start === passage.start && end === passage.end) return;
        await holder.deselect();
      } else {
        const passage = await passageInField(element, holder.serial, words, null, operation);
        // An editor takes in its new selection a moment later.
        if (await element.world.call(operation, "selectPassage", holder.serial, passage))
          return element.world.awaitFrames(3, operation);
      }
      throw new EditorError("just that passage cannot be selected there");
    }),
  );
}

/** The browser puts words at a link's edge outside of it, and drops a link that has none left. So its ends go in first. */
async function typeIntoLink(
  { page }: Subject,
  { world, serial }: Element,
  start: number,
  text: string,
  operation: Operation,
): Promise<void> {
  const [first = "", ...rest] = text;
  await page.keyboard.insert(first + rest.pop(), operation);
  await world.awaitFrames(2, operation);
  const between = start + first.length;
  await world.call(operation, "selectPassage", serial, { start: between, end: between });
  await world.awaitFrames(3, operation);
  await page.keyboard.insert(rest.join(""), operation);
}

export function replacePassage(subject: Subject, old: string, given: string): Promise<void> {
  expectWords("the old text", old);
  const wanted = withLineFeeds(expectString("the new text", given));
  const spliced = (text: string, { start, end }: Passage) => text.slice(0, start) + wanted + text.slice(end);
  const { keyboard } = subject.page;
  return act(subject, "replace in", holderFor(subject), (holder, element) =>
    editing(subject, "replace in", element, async (operation) => {
      const { world } = element;
      if (holder instanceof CodeEditor) {
        const [text, passage] = await openAt(holder, old);
        const after = spliced(text, passage);
        if (after === text) return;
        const { start, end } = await holder.select(text, passage);
        return holder.paste(text.slice(start, passage.start) + wanted + text.slice(passage.end, end), text, after);
      }
      const { serial, text, isRich, isPlainText } = holder;
      // The words that stay keep their formatting.
      const { after, ...part } = await passageInField(element, serial, old, wanted, operation);
      if (after === text) return;
      const isSelected = await world.call(operation, "selectPassage", serial, part);
      if (!isSelected && isRich) throw new EditorError("that passage cannot be selected");
      if (!isSelected) await world.call(operation, "selectText", serial);
      await world.awaitFrames(3, operation);
      const typed = isSelected ? part.text : after;
      if (typed === "") await keyboard.press(chordOf("Backspace"), 0, operation);
      // Enter would make it indent the next line.
      else if (isPlainText && typed.includes("\n")) await keyboard.paste(typed, null, operation);
      else if (isRich && /^\S.* .*\S$/u.test(typed) && (await world.call(operation, "isLinkSelected")))
        await typeIntoLink(subject, { world, serial }, part.start, typed, operation);
      else await keyboard.insertLines(isRich ? typed.split("\n") : [typed], operation);
      await world.awaitFrames(2, operation);
      const spaced = (some: string) =>
        isPlainText ? some.trimEnd() : isRich ? some.replace(/[\s\u200b\ufeff]+/g, " ").trim() : some;
      const read = async (bounded: Operation) => {
        const verdict = await world.call(bounded, "readPassages", serial);
        return "value" in verdict ? verdict.value.text : null;
      };
      const held = await readPatiently(subject, read, (now) => spaced(now) === spaced(after));
      if (typeof held === "string" && spaced(held) !== spaced(after))
        throw new EditorError(
          held === text
            ? "it did not take the text"
            : `it now has ${quote(held.slice(Math.max(part.start - 20, 0), part.start + typed.length + 20))} there`,
        );
      await world.call(operation, "closeField", serial);
      // Some editors copy their text to the form only when a key comes up.
      if (isRich) await keyboard.press(chordOf("Shift"), 0, operation);
    }),
  );
}
