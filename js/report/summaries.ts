import { isObject, type Loose, messageOf } from "../core.js";
import { methods } from "../dialects/methods.js";
import { PHRASES, place, text } from "./phrases.js";
import type { Summarizer, ToolCall } from "./types.js";

/** Says in a phrase what a tool call did, whatever its name and arguments. */
export class Summaries {
  readonly #own = new Map<string, Summarizer>();

  add(name: string, summarizer: Summarizer): void {
    this.#own.set(name, summarizer);
  }

  phrase({ name, args, result, ok }: ToolCall): string {
    const tool = name.trim() || "a tool";
    if (ok === false) {
      const what = attempt(() => `${tool} ${subject(args)}`) ?? tool;
      return `${what} failed: ${attempt(() => reason(result)) ?? "no reason was given"}`;
    }
    // `page.keyboard.press` is `keyboard.press`, and a bare `click` or `goto` is known too.
    const spellings = [
      name,
      name.replace(/^page\./, ""),
      `locator.${name}`,
      `page.${name}`,
      name.replace(/^page\./, "locator."),
    ];
    const summarizer = this.#own.get(name) ?? PHRASES[spellings.find((one) => Object.hasOwn(PHRASES, one)) ?? ""];
    return attempt(() => text(summarizer?.(args, result))) ?? methods().get(name)?.did ?? `Ran ${tool}`;
  }
}

function subject(args: Loose): string {
  const named: unknown = args.selector ?? args.path ?? args.url ?? args.pattern ?? args.command;
  const what = text(named ?? (isObject(args) ? args[0] : args));
  return what.startsWith("http") ? place(what) : what;
}

function reason(result: Loose): string {
  const cause: unknown = result?.error ?? result?.stderr ?? result;
  return text((isObject(cause) && "message" in cause ? messageOf(cause) : text(cause)).trim().split("\n")[0]);
}

function attempt(make: () => string): string | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}
