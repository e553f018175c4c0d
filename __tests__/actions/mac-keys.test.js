// The edits that are sent with keys to a browser on macOS. Blink has the same commands on every system.
import { expect, test } from "vitest";
import { editingCommand } from "../../js/engine/input/editing.ts";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const commandOf = (chord, isMac) =>
  editingCommand(new Set(chord.split("+").slice(0, -1)), chord.split("+").at(-1), isMac);

test.each(["Control+Home", "PageDown", "Control+KeyB", "Control+Backspace"])("%s needs none elsewhere", (chord) =>
  expect(commandOf(chord, false)).toBeUndefined(),
);

test("a plain letter is no command", () => expect(commandOf("KeyB", true)).toBeUndefined());

describeInBrowser("a command for macOS", () => {
  const { show } = useSdk();
  const state = () =>
    page.evaluate(
      `[box.innerHTML, getSelection().focusNode.textContent, getSelection().focusOffset, String(getSelection()), queryState()]`,
    );

  test.each([
    "Control+Home",
    "Control+Shift+End",
    "Control+ArrowLeft",
    "Control+ArrowRight",
    "Control+ArrowUp",
    "Control+ArrowDown",
    "Control+Backspace",
    "Control+Delete",
    "Control+KeyB",
    "Control+KeyI",
    "Control+KeyU",
    "PageUp",
    "Shift+PageDown",
  ])("does what %s does on Linux", async (chord) => {
    const after = async (press) => {
      await show(`<div id=box contenteditable style="height:60px;overflow:auto">${Array.from({ length: 9 }, (_, at) => `<div>one two ${at} three</div>`).join("")}</div>
          <script>box.focus(); getSelection().collapse(box.children[4].firstChild, 5);
          var queryState = () => ["bold", "italic", "underline"].map((name) => document.queryCommandState(name))</script>`);
      await press();
      return state();
    };
    const byCommand = await after(() =>
      cdp("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "F13", commands: [commandOf(chord, true)] }),
    );
    expect(byCommand).not.toEqual(await after(() => {}));
    expect(byCommand).toEqual(await after(() => page.keyboard.press(chord)));
  });
});
