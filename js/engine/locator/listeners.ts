// What the scripts on a field and around it listen to. No script in the page can see that, so the browser is asked.
import type { Operation } from "../../cdp/operation.js";
import type { World } from "../world.js";

export interface Hearing {
  /** It takes its text from keys, and would miss text that is put in as a whole. */
  needsKeys: boolean;
  hearsTyping: boolean;
  hearsLeaving: boolean;
  /** These are also true of a script that listens further up, for many fields. */
  mayHearRelease: boolean;
  mayHearLeaving: boolean;
}

/**
 * The console's `getEventListeners` sees only its own world, so this runs in the page's, and calls nothing of the page's.
 * `DOMDebugger` would reach into frames too, but it gives out node ids, so that a stale ref might be taken for one.
 */
export const FOCUSED_LISTENERS = `{
  let field = document.activeElement, types = "";
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  if (/native code|Command Line API/.test(getEventListeners))
    for (let at = field, left = 200; at && left > 0; at = at.parentNode ?? at.host, left--)
      for (const type in getEventListeners(at)) types += (at === field ? "" : "^") + type + " ";
  types;
}`;

export const DEAF: Hearing = {
  needsKeys: false,
  hearsTyping: false,
  hearsLeaving: false,
  mayHearRelease: false,
  mayHearLeaving: false,
};

export async function hearingOfFocused({ frame }: World, operation: Operation): Promise<Hearing> {
  const params = { expression: FOCUSED_LISTENERS, includeCommandLineAPI: true, returnByValue: true, silent: true };
  const { result } = await frame.session.send("Runtime.evaluate", params, operation);
  const heard = typeof result.value === "string" ? result.value.split(" ") : [];
  const hears = (...types: string[]) => types.some((type) => heard.includes(type));
  const hearsText = hears("input", "beforeinput", "textInput");
  const hearsKeys = hears("keydown", "keypress", "keyup");
  const hearsLeaving = hears("blur", "focusout");
  return {
    // A listener for presses alone is mostly there for Enter.
    needsKeys: !hearsText && (hears("keyup") || (hearsKeys && hearsLeaving)),
    hearsTyping: hearsText || hearsKeys,
    hearsLeaving,
    mayHearRelease: hears("keyup", "^keyup"),
    mayHearLeaving: hearsLeaving || hears("^focusout"),
  };
}
