// One command's work in the browser: its space, its script or steps, its look, and the saving of what it did.
import { configPaths, secretsPath } from "../config/secrets-file.js";
import { addon, isHardStop, messageOf, notify } from "../core.js";
import { softFailures } from "../dialects/expect/expect.js";
import { type Connection, succeed } from "../host/connection.js";
import { routinesFolder } from "../host/plans.js";
import { doSteps, globalDriver, type Helpers } from "../sdk/context.js";
import type { Options } from "./options.js";
import type { Spaces } from "../engine/spaces.js";
import { SELECTION_VARIABLE } from "../mcp/variables.js";

const { existsSync } = process.getBuiltinModule("node:fs");

/** For the MCP server, whose client's next call goes on in the space that its script has chosen. */
function noteSelections(spaces: Spaces, connection: Connection): void {
  const key = process.env[SELECTION_VARIABLE];
  delete process.env[SELECTION_VARIABLE];
  if (key) spaces.onSelection = (id) => void connection.call("noteSelection", { key, space: Number(id) });
}

async function offerRoutines(print: (text: string) => unknown): Promise<void> {
  if (!(process.permission?.has("fs.read", routinesFolder()) ?? true) || !existsSync(routinesFolder())) return;
  const offer = await (await import("../routines/offer.js")).offerOfRoutines().catch(() => undefined);
  if (offer) print(offer);
}

export class Round {
  readonly #connection: Connection;
  readonly #options: Options;
  #sentBefore = Infinity;
  #hasEnded = false;

  constructor(connection: Connection, options: Options) {
    this.#connection = connection;
    this.#options = options;
  }

  get #hasActed(): boolean {
    return this.#connection.sent > this.#sentBefore;
  }

  async begin(): Promise<void> {
    const connection = this.#connection;
    if (!this.#options.confine) void connection.call("closeFiles", { paths: configPaths() });
    // A confined script cannot see the file, and its command has named it already.
    if (!this.#options.confine && existsSync(secretsPath()))
      await succeed(connection.call("useSecrets", { file: secretsPath() }));
    const { sdkPath, sink } = this.#options;
    const msLeft = sink.deadlineMs === undefined ? undefined : addon().msToDeadline();
    if (!sdkPath) void connection.call("beginScript", { msLeft });
    this.#sentBefore = connection.sent;
  }

  /** The script or the steps, in their space, and the look after them. */
  async perform(
    script: (() => Promise<unknown>) | undefined,
    helpers: () => Helpers,
    print: (text: string) => unknown,
  ): Promise<void> {
    const { steps, space, look, sdkPath } = this.#options;
    if (space !== undefined && !sdkPath) await helpers().taskSpaces.useOrCreate(space);
    if (steps) return doSteps(steps, look ?? {}, { print, tellProgress: notify }).then(() => offerRoutines(print));
    const spaces = look && globalDriver.browser.spaces;
    if (!sdkPath) noteSelections(globalDriver.browser.spaces, this.#connection);
    try {
      await script?.();
    } catch (error) {
      // The script's own error is the one to tell.
      if (look && !spaces?.hasLeftSelected)
        await helpers()
          .page.look({ maxTokens: look.maxTokens })
          .then(print, () => {});
      throw error;
    }
    if (!look || spaces?.hasLeftSelected) return;
    print(await helpers().page.look(look));
    await offerRoutines(print);
  }

  /** Only the first ending counts. A person who takes over is no failure. */
  end(failure?: { error: unknown }): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const error = failure && !isHardStop(failure.error) ? messageOf(failure.error) : undefined;
    void this.#connection.call("endRound", { space: this.#connection.selectedSpace, error });
  }

  /** For a script, which may go on after its last line, and end in any way. */
  endWithProcess(): void {
    process.on(
      "uncaughtExceptionMonitor",
      (error) => process.listenerCount("uncaughtException") === 0 && this.end({ error }),
    );
    process.on("exit", (code) => {
      const status = Number(process.exitCode ?? code) || code;
      this.end(status === 0 ? undefined : { error: softFailures[0] ?? `the script ended with exit code ${status}` });
    });
  }

  /** The command must not end before a crash would leave this round's work standing. */
  async save(): Promise<void> {
    const outcome = this.#hasActed && !this.#options.once ? await this.#connection.call("save", {}) : null;
    if (outcome?.error_code === "EGO_OPERATION_FAILED") notify(outcome.error);
  }
}
