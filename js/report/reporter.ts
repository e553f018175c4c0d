import {
  addon,
  badArgument,
  expectBoolean,
  expectCount,
  expectFunction,
  expectNumber,
  expectOneOf,
  expectOptions,
  expectString,
  isThenable,
  toJson,
  warnOfThrow,
} from "../core.js";
import type * as Native from "../native/binding.js";
import { History } from "./history.js";
import { Outlet } from "./outlet.js";
import { redact, typesText } from "./redact.js";
import { Summaries } from "./summaries.js";
import type * as T from "./types.js";

const FLAGS = ["compact", "verbose", "quiet", "json", "tui", "streaming", "plain", "showTokens", "debug"] as const;
const DEFAULT_DIFF_LINES = 50;
const LONGEST_DETAIL = 64_000;

/** In `verbose`, reports a helper's call by its summary alone. */
export let reportHelperCall: (reporter: Reporter, call: T.ToolCall) => void;

/** One managed output for people, logs and parsers: the modes decide what each message becomes. */
export class Reporter {
  readonly #outlet: Outlet;
  readonly #native: Native.Reporter;
  readonly #maxDiffLines: number;
  readonly #summaries = new Summaries();
  readonly #listeners = new Set<(record: T.ReportRecord) => unknown>();
  readonly #steps = new History<T.ReporterState["steps"][number]>();
  readonly #transitions = new History<T.ReporterState["transitions"][number]>();
  readonly #toolCalls = new History<T.ReporterState["toolCalls"][number]>();
  #modes: T.Modes;
  /** A copy of the native table's verdicts, so that a dropped message never leaves JS. */
  #shows: Record<string, boolean> = {};
  #progress: Native.Progress | undefined;
  #tuiDepth = 0;
  #handsBackAtExit = false;

  static {
    reportHelperCall = (reporter, call) => {
      if (reporter.#modes.verbose) reporter.#toolCall(call, false);
    };
  }

  constructor(options: T.ReporterOptions = {}) {
    expectOptions("options", options);
    const { out = process.stdout, maxDiffLines = DEFAULT_DIFF_LINES, summaries = {}, ...modes } = options;
    this.#maxDiffLines = Math.min(expectCount("maxDiffLines", maxDiffLines, 0), 2 ** 32 - 1);
    expectOptions("summaries", summaries);
    for (const [name, summarizer] of Object.entries(summaries)) this.addSummary(name, summarizer);
    this.#outlet = new Outlet(out);
    this.#native = new (addon().Reporter)(JSON.stringify(this.#outlet.probe()));
    this.#modes = this.state().modes;
    this.setMode(modes);
  }

  setMode(modes: Partial<T.Modes>): void {
    expectOptions("modes", modes);
    const next: Record<string, unknown> = { ...this.#modes };
    for (const [name, value] of Object.entries(modes)) {
      expectOneOf("a mode", name, FLAGS);
      if (name === "debug" && Array.isArray(value)) next[name] = value.map((label) => expectString("a label", label));
      else if (value !== undefined) next[name] = expectBoolean(name, value);
    }
    this.#modes = next as unknown as T.Modes;
    this.#outlet.write((fd) => {
      const text = this.#native.setModes(JSON.stringify(next), fd);
      // One order of keys gives every reporter's copy the same fast shape.
      this.#shows = Object.fromEntries(Object.entries(this.#native.kinds()).toSorted());
      return text;
    });
  }

  /** Leaves the screen to `fn` until it returns, throws or settles. */
  withTui<Result>(fn: () => Result): Result {
    expectFunction("fn", fn);
    const handBack = () => {
      if (--this.#tuiDepth === 0) this.setMode({ tui: false });
    };
    this.#tuiDepth++;
    let result: Result | undefined;
    try {
      this.setMode({ tui: true });
      result = fn();
      return isThenable(result) ? (Promise.resolve(result).finally(handBack) as Result) : result;
    } finally {
      if (!isThenable(result)) handBack();
    }
  }

  /** `listener` gets every message, shown or not. Returns the function that removes it. */
  on(listener: (record: T.ReportRecord) => unknown): () => void {
    expectFunction("listener", listener);
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  state(): T.ReporterState {
    return {
      ...JSON.parse(this.#native.state()),
      phases: JSON.parse(this.#progress?.phases() ?? "[]"),
      steps: this.#steps.list(),
      transitions: this.#transitions.list(),
      toolCalls: this.#toolCalls.list(),
    };
  }

  step(n: number, name: string): void {
    this.#steps.add({ n: expectNumber("n", n), name: expectString("name", name) });
    this.#send(this.#shows.step, { type: "step", n, name });
  }

  toolCall(call: T.ToolCall): void {
    this.#toolCall(call, this.#modes.verbose);
  }

  summarize(call: T.ToolCall): string {
    return this.#native.summary(this.#summaries.phrase(safeCall(call)));
  }

  addSummary(name: string, summarizer: T.Summarizer): void {
    expectFunction("a summary", summarizer);
    this.#summaries.add(expectString("name", name), summarizer);
  }

  thinking(text: string): void {
    this.#send(this.#shows.thinking, { type: "thinking", text: expectString("text", text) });
  }

  token(text: string): void {
    this.#send(this.#shows.token, { type: "token", text: expectString("text", text) });
  }

  finalAnswer(value: unknown): void {
    const content = () => (typeof value === "string" ? { text: value } : { json: toJson(value) });
    this.#send(this.#shows.finalAnswer, { type: "finalAnswer", value }, content);
  }

  emit(value: unknown): void {
    this.#send(this.#shows.emit, { type: "emit", value }, () => ({ json: toJson(value) }));
  }

  recordTokens(prompt: number, completion: number): void {
    this.#native.recordTokens(expectCount("prompt", prompt, 0), expectCount("completion", completion, 0));
    this.#send(false, { type: "recordTokens", prompt, completion });
  }

  tokens(): T.TokenCount {
    return JSON.parse(this.#native.tokens());
  }

  resetTokens(): void {
    this.#native.resetTokens();
  }

  /** Without arguments, shows the totals. */
  tokenUsage(prompt?: number, completion?: number): void {
    if (!this.#shows.tokenUsage && this.#listeners.size === 0) return;
    const totals = this.tokens();
    this.#send(this.#shows.tokenUsage, {
      type: "tokenUsage",
      prompt: expectCount("prompt", prompt ?? totals.prompt, 0),
      completion: expectCount("completion", completion ?? totals.completion, 0),
    });
  }

  diff(name: string, before: string, after: string): void {
    expectString("name", name);
    expectString("before", before);
    expectString("after", after);
    if (this.#shows.diff) this.#outlet.write((fd) => this.#native.diff(name, before, after, this.#maxDiffLines, fd));
    this.#send(false, { type: "diff", name, before, after });
  }

  progress(phases: string[]): T.ProgressHandle {
    if (!Array.isArray(phases)) throw badArgument("phases", "an array of names", phases);
    const progress = new (addon().Progress)(phases.map((name) => expectString("a phase", name)));
    const announce = () => {
      this.#progress = progress;
      if (this.#listeners.size > 0) this.#send(false, { type: "progress", phases: JSON.parse(progress.phases()) });
    };
    const change = (status: T.Phase["status"], fraction?: number) => {
      this.#outlet.write((fd) => this.#native.progress(progress, `"${status}"`, fraction, fd));
      announce();
    };
    announce();
    return {
      startPhase: () => change("active"),
      updatePhase: (fraction) => change("active", expectNumber("fraction", fraction)),
      completePhase: () => change("done"),
      failPhase: () => change("failed"),
    };
  }

  transition(from: string, to: string): void {
    this.#transitions.add({ from: expectString("from", from), to: expectString("to", to) });
    this.#send(this.#shows.transition, { type: "transition", from, to });
  }

  autoAction(tool: string, args?: unknown): void {
    const safe = typesText(expectString("tool", tool)) ? redact(tool, args).args : args;
    const content = () => ({ tool, args: detail(safe) ?? "" });
    this.#send(this.#shows.autoAction, { type: "autoAction", tool, args: safe }, content);
  }

  verification(outcome: { ok: boolean; report?: unknown }): void {
    expectOptions("outcome", outcome);
    const { ok, report = "" } = outcome;
    const shown = expectBoolean("ok", ok) ? this.#shows.verificationPassed : this.#shows.verificationFailed;
    if (!ok && this.#modes.tui && !this.#handsBackAtExit) {
      // A failure must be shown even if the screen is never handed back.
      this.#handsBackAtExit = true;
      process.once("exit", () => this.setMode({ tui: false }));
    }
    const content = () => ({ ok, report: typeof report === "string" ? report : toJson(report, 2) });
    this.#send(shown, { type: "verification", ok, report }, content);
  }

  debug(label: string, text: string): void {
    expectString("label", label);
    this.#send(this.#shows.debug, { type: "debug", label, text: expectString("text", text) });
  }

  blocked(reason: string): void {
    this.#send(this.#shows.blocked, { type: "blocked", reason: expectString("reason", reason) });
  }

  completed(): void {
    this.#send(this.#shows.completed, { type: "completed" });
  }

  #toolCall(given: T.ToolCall, withDetails: boolean): void {
    const call = safeCall(given);
    this.#toolCalls.add(call);
    if (!this.#shows.toolCall && this.#listeners.size === 0) return;
    const summary = this.#native.summary(this.#summaries.phrase(call));
    const details = () => withDetails && { args: detail(call.args), result: detail(call.result) };
    const content = () => ({ summary, ok: call.ok, ms: call.ms, ...details() });
    this.#send(this.#shows.toolCall, { type: "toolCall", summary, ...call }, content);
  }

  /** `content` gives what the renderer needs, where that is not the record itself. */
  #send(shown: boolean | undefined, record: T.ReportRecord, content?: () => object): void {
    if (shown) {
      const message = JSON.stringify(content ? { type: record.type, ...content() } : record);
      this.#outlet.write((fd) => this.#native.report(message, fd));
    }
    if (this.#listeners.size === 0) return;
    for (const listener of this.#listeners) {
      try {
        listener(record);
      } catch (error) {
        warnOfThrow("a report listener", error);
      }
    }
  }
}

function safeCall(call: T.ToolCall): T.ToolCall & { ok: boolean } {
  expectOptions("call", call);
  const { name, args, result, ok = true, ms } = call;
  if (ms !== undefined) expectNumber("ms", ms);
  const safe = { name: expectString("name", name), args, result, ok: expectBoolean("ok", ok), ms };
  return typesText(name) ? Object.assign(safe, redact(name, args, result)) : safe;
}

function detail(value: unknown): string | undefined {
  return value === undefined ? undefined : toJson(value).slice(0, LONGEST_DETAIL);
}
