import type { Loose, Output } from "../core.js";

export interface Modes {
  compact: boolean;
  verbose: boolean;
  quiet: boolean;
  json: boolean;
  /** Another renderer owns the screen. */
  tui: boolean;
  streaming: boolean;
  /** No escape code and only ASCII decoration. By default, set unless the output is a terminal. */
  plain: boolean;
  showTokens: boolean;
  /** `true`, or the labels to show. */
  debug: boolean | string[];
}

export interface ReporterOptions extends Partial<Modes> {
  /** stdout by default. With `"sink"`, text is held and discarded like `console.log`. */
  out?: Output | "sink";
  /** How many changed lines a diff shows. 50 by default. */
  maxDiffLines?: number;
  /** Summaries by tool name, beside the built-in ones. */
  summaries?: Record<string, Summarizer>;
}

/** Says what a call did. If it throws or returns nothing, a general phrase is used. */
export type Summarizer = (args: Loose, result: Loose) => string | undefined;

export interface ToolCall {
  name: string;
  args?: unknown;
  /** For a failure, the error. */
  result?: unknown;
  /** True by default. */
  ok?: boolean;
  ms?: number;
}

export interface TokenCount {
  prompt: number;
  completion: number;
  total: number;
}

export interface Phase {
  name: string;
  status: "pending" | "active" | "done" | "failed";
  fraction: number;
}

/** Each acts on the first phase that is not finished. */
export interface ProgressHandle {
  startPhase(): void;
  updatePhase(fraction: number): void;
  completePhase(): void;
  failPhase(): void;
}

export type ReportRecord =
  | { type: "step"; n: number; name: string }
  | ({ type: "toolCall"; ok: boolean; summary: string } & ToolCall)
  | { type: "thinking" | "token"; text: string }
  | { type: "finalAnswer" | "emit"; value: unknown }
  | { type: "recordTokens" | "tokenUsage"; prompt: number; completion: number }
  | { type: "diff"; name: string; before: string; after: string }
  | { type: "progress"; phases: Phase[] }
  | { type: "transition"; from: string; to: string }
  | { type: "autoAction"; tool: string; args: unknown }
  | { type: "verification"; ok: boolean; report: unknown }
  | { type: "debug"; label: string; text: string }
  | { type: "blocked"; reason: string }
  | { type: "completed" };

export interface ReporterState {
  modes: Modes;
  terminal: { isTerminal: boolean; color: boolean; columns: number };
  tokens: TokenCount & { turns: TokenCount[] };
  /** Those of the latest `progress`. */
  phases: Phase[];
  /** Threads that wait for the process-wide write lock. */
  writersWaiting: number;
  steps: { n: number; name: string }[];
  transitions: { from: string; to: string }[];
  toolCalls: (ToolCall & { ok: boolean })[];
}
