// Reads and changes a code editor by keys, and by what it would copy. The system's clipboard is never touched.
import type { Operation } from "../../cdp/operation.js";
import type { EditorView, Passage } from "../../injected/types.js";
import { chordOf } from "../input/keyboard.js";
import type { Page } from "../page.js";
import type { Element, World } from "../world.js";

export class EditorError extends Error {}

/** From the longest stride to the shortest, each forth and back. */
const STRIDES = [["PageDown", "PageUp"], ["ArrowDown", "ArrowUp"], ["ArrowRight", "ArrowLeft"]] as const; // prettier-ignore
const MOST_KEYS_AT_ONCE = 500;
const MOST_MOVES = 200;
const STEP_MS = 10_000;

const squeezed = (text: string) => text.replace(/\s/g, "");

export class CodeEditor {
  readonly view: EditorView;
  readonly #page: Page;
  readonly #world: World;
  readonly #whole: Operation;

  private constructor(page: Page, world: World, view: EditorView, operation: Operation) {
    this.view = view;
    this.#page = page;
    this.#world = world;
    this.#whole = operation;
  }

  /** Undefined for an element that is no code editor. */
  static async at(page: Page, { world, serial }: Element, operation: Operation): Promise<CodeEditor | undefined> {
    const view = await world.call(operation, "viewEditor", serial);
    return view ? new CodeEditor(page, world, view, operation) : undefined;
  }

  get #operation(): Operation {
    return this.#whole.atLeast(STEP_MS);
  }

  async #press(chord: string, times = 1): Promise<void> {
    const keys = chordOf(chord);
    const { keyboard } = this.#page;
    const { signal } = this.#operation;
    // Each key on its way listens to it, and Node would warn of a leak.
    if (signal) process.getBuiltinModule("node:events").setMaxListeners(0, signal);
    const pressAll = () =>
      Promise.all(Array.from({ length: times }, () => keyboard.press(keys.slice(-1), 0, this.#operation)));
    await keyboard.holding(keys.slice(0, -1), this.#operation, pressAll);
  }

  async #copy(): Promise<string> {
    await this.#world.awaitFrames(1, this.#operation);
    return this.#world.call(this.#operation, "copyFromEditor", this.view.serial);
  }

  /** Gives it the focus. False where it takes no keys. */
  async #enter(): Promise<boolean> {
    if (this.view.hasModes) throw new EditorError("its keys are commands, as in Vim. Use press and type");
    const takesKeys = await this.#world.call(this.#operation, "enterEditor", this.view.serial);
    await this.#world.awaitFrames(2, this.#operation);
    return takesKeys;
  }

  /** It leaves all of it selected. */
  async #copyAll(takesKeys = true): Promise<string> {
    if (takesKeys) await this.#press("ControlOrMeta+a");
    const text = await this.#copy();
    const { drawn } = (await this.#world.call(this.#operation, "viewEditor", this.view.serial)) ?? this.view;
    // With nothing selected, an editor copies the line of its caret.
    if (text.trim() === "" && drawn.length <= 1 && text.length <= 1) return text.replace("\n", "");
    const all = squeezed(text);
    // A line may also draw a hint or a fold's mark.
    const missing = drawn.filter((line) => !all.includes(squeezed(line).slice(0, 40)));
    if (text === "" || missing.length * 2 > drawn.length) throw new EditorError("it does not hand over its text");
    return text;
  }

  /** The focus goes back to where it was. */
  async read(): Promise<string> {
    if (this.view.isExact) return this.view.drawn.join("\n");
    const takesKeys = await this.#enter();
    try {
      return await this.#copyAll(takesKeys);
    } finally {
      if (takesKeys) await this.#press(this.view.hasFocus ? "ArrowRight" : "ArrowLeft");
      await this.#world.call(this.#operation, "leaveEditor");
    }
  }

  /** Returns its text, all of which is then selected. */
  async open(): Promise<string> {
    if (!(await this.#enter())) throw new EditorError("it is read-only");
    return this.#copyAll().catch(async (error: unknown) => {
      await this.deselect();
      throw error;
    });
  }

  deselect(): Promise<void> {
    return this.#press("ArrowRight");
  }

  /**
   * Draws the selection out to `wanted` characters, or as near as the caret can stand. A key's stride differs from line
   * to line, so the length of what is selected says after each run of keys how far it has come.
   */
  async #extendTo(wanted: number, rounds: "down" | "up"): Promise<number> {
    let [length, moves] = [0, 0];
    for (const [level, [forth, back]] of STRIDES.entries()) {
      let stride = [2000, 40, 1][level] as number;
      for (let most = MOST_KEYS_AT_ONCE; length !== wanted && most > 0 && moves++ < MOST_MOVES;) {
        const left = wanted - length;
        // Back at its start the selection would be empty, and a whole line would be copied.
        const safe = left < 0 && level < 2 ? Math.floor(length / stride / 2) : most;
        const times = Math.min(Math.floor(Math.abs(left) / stride), most, safe);
        if (times === 0) break;
        await this.#press(`Shift+${left > 0 ? forth : back}`, times);
        const now = (await this.#copy()).length;
        if (now === length) break;
        if (Math.sign(wanted - now) === -Math.sign(left)) most = Math.floor(times / 2);
        [stride, length] = [Math.max(Math.abs(now - length) / times, 1), now];
      }
    }
    if (rounds === "down" ? length <= wanted : length >= wanted) return length;
    await this.#press(`Shift+${rounds === "down" ? "ArrowLeft" : "ArrowRight"}`);
    return (await this.#copy()).length;
  }

  /** Returns what is selected, which is a little more where the caret cannot stand at an end of the passage. */
  async select(text: string, passage: Passage): Promise<Passage> {
    await this.#press("ControlOrMeta+Home");
    const start = await this.#extendTo(passage.start, "down");
    if (start > 0) await this.deselect();
    const end = start + (await this.#extendTo(passage.end - start, "up"));
    if (start <= passage.start && end >= passage.end && (await this.#copy()) === text.slice(start, end))
      return { start, end };
    await this.deselect();
    throw new EditorError("its caret could not be brought to that passage, which may be folded away");
  }

  /** Puts `text` in the place of the selection, so that it holds `after`. Else it is put back to `before`. */
  async paste(text: string, before: string, after: string): Promise<void> {
    // Typed code would be indented and get closing brackets.
    await (text === "" ? this.#press("Backspace") : this.#page.keyboard.paste(text, null, this.#operation));
    await this.#world.awaitFrames(2, this.#operation);
    const held = await this.#copyAll();
    if (held !== after && held !== before) await this.#press("ControlOrMeta+z");
    const isUndone = held === after || held === before || (await this.#copyAll()) === before;
    await this.deselect();
    if (held === after) return;
    const line = after
      .slice(
        0,
        [...after].findIndex((_, at) => after[at] !== held[at]),
      )
      .split("\n").length;
    throw new EditorError(
      held === before
        ? "it did not take the text, and may be read-only"
        : `it made another text of that, from line ${line} on${isUndone ? ", so the change was undone" : ""}`,
    );
  }
}
