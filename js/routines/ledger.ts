// How far each row of a run has come. A mark is on the disk before the step that it tells of begins.
// This is a stored format: a line with the version, and then one for each mark.
import { sleep } from "../cdp/operation.js";
import { keeperFolders } from "../host/plans.js";
import { isRunning } from "../is-running.js";
import { RoutineError, type Values } from "./routine.js";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

export interface Place {
  /** The step that is about to begin, or has failed, from 0. */
  step: number;
  space: number;
  tab: string;
  /** When it began, by the keeper's clock. */
  since: number;
  /** An earlier step of this row has written, so the row cannot begin again. */
  hasWritten: boolean;
}

export type Mark =
  | { state: "done" }
  | (Place & { state: "begun"; values?: Values })
  /** `wasSent` if a write of that step has left, or may have. */
  | (Place & { state: "failed"; reason: string; wasSent: boolean; values?: Values });

const VERSION = 1;
/** The key of the mark that says that a file has been run to its end. */
const END = "end";
/** The process of a command that was killed takes a moment to end. */
const LOCK_WAITS = 40;

export function digestOf(...parts: unknown[]): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(parts)).slice(0, 24);
}

/** Each run announces itself and then looks for others, so two that begin at once cannot both go on. */
async function lock(folder: string, name: string): Promise<string> {
  const own = join(folder, `${name}.${process.pid}.lock`);
  const holders = () =>
    fs
      .readdirSync(folder)
      .flatMap((file) => (file.startsWith(name) && /\.(\d+)\.lock$/.exec(file)?.[1]) || [])
      .map(Number);
  for (let left = LOCK_WAITS; ; left--) {
    fs.writeFileSync(own, "");
    const others = holders().filter((pid) => pid !== process.pid);
    const [running] = others.filter(isRunning);
    if (running === undefined) {
      for (const pid of others) fs.rmSync(join(folder, `${name}.${pid}.lock`), { force: true });
      return own;
    }
    fs.rmSync(own);
    if (left === 0) throw new RoutineError(`nothing was done: process ${running} is running the same just now`);
    await sleep(25 + Math.random() * 50);
  }
}

function runsFolder(): string {
  return join(keeperFolders().state, "outputs", "runs");
}

/** Only a single run keeps its values, for `--resume`. Returns how many there were. */
export function forgetStoppedRuns(): number {
  const names = fs.existsSync(runsFolder()) ? fs.readdirSync(runsFolder()) : [];
  const paths = names.filter((name) => name.endsWith(".jsonl")).map((name) => join(runsFolder(), name));
  const stopped = paths.filter((path) => fs.readFileSync(path, "utf8").includes('"values":{'));
  for (const path of stopped) fs.rmSync(path);
  return stopped.length;
}

export class Ledger {
  readonly #marks = new Map<string, Mark>();
  readonly #path: string;
  readonly #file: number;
  readonly #lock: string;

  private constructor(path: string, lockPath: string) {
    this.#path = path;
    this.#lock = lockPath;
    this.#file = fs.openSync(path, "a+", 0o600);
    const text = fs.readFileSync(this.#file, "utf8");
    // A line that a kill has cut short tells of a step that never began.
    const whole = text.slice(0, text.lastIndexOf("\n") + 1);
    // By its path, since Windows does not cut a file that is open for appending.
    fs.truncateSync(path, Buffer.byteLength(whole));
    const [head, ...lines] = whole
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    if (!head) this.clear();
    else if (head.version !== VERSION) throw new RoutineError(`${path} was written by a later ego-native`);
    for (const [key, mark] of lines) this.#marks.set(key, mark);
  }

  static async open(...identity: string[]): Promise<Ledger> {
    const folder = runsFolder();
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const name = digestOf(...identity);
    return new Ledger(join(folder, `${name}.jsonl`), await lock(folder, name));
  }

  get isEnded(): boolean {
    return this.#marks.has(END);
  }

  markOf(key: string): Mark | undefined {
    return this.#marks.get(key);
  }

  #append(entry: unknown): void {
    fs.writeSync(this.#file, `${JSON.stringify(entry)}\n`);
    // Node's permission model has no fsync.
    if (!process.permission) fs.fdatasyncSync(this.#file);
  }

  mark(key: string, mark: Mark): void {
    this.#append([key, mark]);
    this.#marks.set(key, mark);
  }

  end(): void {
    this.mark(END, { state: "done" });
  }

  clear(): void {
    fs.truncateSync(this.#path, 0);
    this.#marks.clear();
    this.#append({ version: VERSION });
  }

  close(): void {
    fs.closeSync(this.#file);
    fs.rmSync(this.#lock, { force: true });
  }
}
