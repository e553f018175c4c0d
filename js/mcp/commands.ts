// Runs the command for one client, in that client's task space.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { ROOTS_VARIABLE, SELECTION_VARIABLE } from "./variables.js";

export interface Setting {
  /** The program that is the command, and its first arguments. */
  command: string[];
  /** They choose the browser and the guards. */
  flags: string[];
  allowsScripts: boolean;
  isConfined: boolean;
  /** The name of a task space that no other client has. */
  claimSpace(): Promise<string>;
  /** The name of the space that the script with this key has selected, if it has selected one. */
  takeSelection(key: string): Promise<string | null>;
}

export interface Outcome {
  stdout: string;
  stderr: string;
  status: number | string;
}

/** Clients give up after 60 s, and the output has to be there by then. */
export const USUAL_SECONDS = 50;
const OUTPUT_CAP = "64k";
const LONGEST_OUTPUT = 1 << 18;
const LONGEST_NOTICES = 16_000;

async function readCapped(stream: Readable, limit: number): Promise<string> {
  let text = "";
  let omitted = 0;
  for await (const piece of stream.setEncoding("utf8")) {
    text += piece;
    omitted += Math.max(text.length - limit, 0);
    if (text.length > limit) text = text.slice(0, limit / 2) + text.slice(-limit / 2);
  }
  return omitted > 0 ? `${text.slice(0, limit / 2)}\n[${omitted} characters left out]\n${text.slice(limit / 2)}` : text;
}

/** What lasts from one call of a client to the next. */
export interface Client {
  space?: string;
  /** Notices of the commands that it has not asked for itself. */
  untold: string;
  roots(): Promise<string[]>;
}

/** Those of one call. */
export class Commands {
  readonly #setting: Setting;
  readonly #client: Client;
  space = "";

  private constructor(setting: Setting, client: Client) {
    this.#setting = setting;
    this.#client = client;
  }

  /** In the client's own space, unless another is `wanted`, which must exist. */
  static async in(wanted: unknown, setting: Setting, client: Client, signal: AbortSignal): Promise<Commands> {
    const commands = new Commands(setting, client);
    const isOwn = wanted == null || wanted === client.space;
    commands.space = isOwn ? (client.space ??= await setting.claimSpace()) : await commands.#find(wanted, signal);
    return commands;
  }

  async run(args: string[], signal: AbortSignal, input = "", longestOutput = LONGEST_OUTPUT): Promise<Outcome> {
    const [program = "", ...first] = this.#setting.command;
    const roots = this.#setting.isConfined ? JSON.stringify(await this.#client.roots()) : undefined;
    const key = input && this.space === this.#client.space ? randomUUID() : undefined;
    const env = { ...process.env, EGO_NATIVE_SPACE: undefined, [SELECTION_VARIABLE]: key, [ROOTS_VARIABLE]: roots };
    const child = spawn(program, [...first, ...this.#setting.flags, ...args], { signal, killSignal: "SIGKILL", env });
    // A round that ends before it has read its script says why.
    child.stdin.on("error", () => {}).end(input);
    const [stdout, said, [code, killedBy]] = await Promise.all([
      readCapped(child.stdout, longestOutput),
      readCapped(child.stderr, LONGEST_NOTICES),
      once(child, "close"),
    ]);
    const client = this.#client;
    const stderr = client.untold + said;
    client.untold = "";
    if (key) client.space = (await this.#setting.takeSelection(key)) ?? client.space;
    return { stdout, stderr, status: code ?? killedBy };
  }

  /** Steps, which the standby does only if they bring no options for the sink. */
  steps(args: string[], signal: AbortSignal): Promise<Outcome> {
    const late = AbortSignal.timeout(USUAL_SECONDS * 1000);
    return this.run([`--space=${this.space}`, ...args], AbortSignal.any([signal, late])).catch((error: unknown) => {
      throw late.aborted ? new Error(`stopped after ${USUAL_SECONDS} s. Some steps may have been done: look`) : error;
    });
  }

  script(source: string, args: string[], signal: AbortSignal, seconds: unknown = USUAL_SECONDS): Promise<Outcome> {
    if (typeof seconds !== "number" || !(seconds > 0))
      throw new TypeError("timeout must be a number of seconds above 0");
    const bounds = [`--timeout=${Math.ceil(seconds * 1000)}`, `--max-output=${OUTPUT_CAP}`];
    return this.run([`--space=${this.space}`, ...bounds, ...args], signal, source);
  }

  async #find(wanted: unknown, signal: AbortSignal): Promise<string> {
    const spaces = await this.#spaces(signal);
    const found = spaces.find(({ name }) => name === wanted) ?? spaces.find(({ id }) => String(id) === String(wanted));
    const known = spaces.map(({ name }) => JSON.stringify(name)).join(", ") || "none";
    if (!found) throw new Error(`task space not found: ${JSON.stringify(wanted)}. The spaces are: ${known}`);
    return found.name;
  }

  keepNotices({ stderr }: Outcome): void {
    this.#client.untold = stderr + this.#client.untold;
  }

  async #spaces(signal: AbortSignal): Promise<{ id: number; name: string }[]> {
    const listed = await this.run(["spaces", "--json"], signal, "", Infinity);
    if (listed.status !== 0) throw new Error(listed.stderr.trimEnd());
    this.keepNotices(listed);
    return JSON.parse(listed.stdout);
  }
}
