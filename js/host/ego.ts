import {
  badArgument,
  expectBoolean,
  expectCount,
  expectNumber,
  expectOneOf,
  expectOptions,
  expectString,
  isFailure,
  notify,
} from "../core.js";
import { type Connection, succeed } from "./connection.js";
import type { ChromiumHost, SnapshotOptions } from "./types.js";

const NO_WINDOW =
  "the browser is headless, so the user has no window to take over. For one, start the browser with --headed " +
  "(`headless: false` in code), after `ego-native stop` if a keeper runs";

/** Waits for the connection, and gives it the shape of `globalThis.ego`. */
export async function openHost(connection: Connection): Promise<ChromiumHost> {
  const { pid, headless } = await connection.ready;
  const call = connection.call.bind(connection);
  const close = () => connection.close();
  const methods = {
    onCDPMessage: null,
    onSendCDPMessageError: null,
    sendCDPMessage: (text: string) => connection.sendCommand(expectString("text", text)),
    listTabs: () => call("listTabs"),
    createTab: (url: string) => call("createTab", { url: expectString("url", url) }),
    snapshot: (options?: SnapshotOptions) =>
      succeed(call("snapshot", { options: checkSnapshotOptions(options ?? {}) })),
    listTaskSpaces: () => call("listTaskSpaces"),
    createTaskSpace: (name: string) => call("createTaskSpace", { name: expectName(name) }),
    useTaskSpace(id: number) {
      connection.tell("useTaskSpace", { space: expectId(id) });
      return id;
    },
    claimTaskSpace: (id: number, name?: string) =>
      call("claimTaskSpace", { space: expectId(id), name: name == null ? null : expectString("name", name) }),
    async handOffTaskSpace() {
      const result = await call("handOffTaskSpace");
      if (headless && !isFailure(result)) notify(NO_WINDOW);
      return result;
    },
    takeOverTaskSpace: () => call("takeOverTaskSpace"),
    completeTaskSpace: () => call("completeTaskSpace"),
    closeTaskSpace: () => call("closeTaskSpace"),
    setAgentTaskState: (text: string) => call("setAgentTaskState", { text: expectString("text", text) }),
    animationHighlightMouseToPosition(x: number, y: number) {
      expectNumber("x", x);
      expectNumber("y", y);
      return call("animationHighlightMouseToPosition");
    },
    getBrowserVersion: () => call("getBrowserVersion"),
  };
  connection.callbacks = methods;
  // Not enumerable: an SDK turns each enumerable method into a global.
  return Object.defineProperties(methods, {
    close: { value: close, writable: true, configurable: true },
    closed: { value: connection.closed },
    pid: { value: pid ?? undefined },
    [Symbol.asyncDispose]: { value: close },
  }) as unknown as ChromiumHost;
}

function expectId(id: unknown): unknown {
  if (!Number.isSafeInteger(id)) throw badArgument("id", "a task space's numeric id", id);
  return id;
}

function expectName(name: unknown): unknown {
  if (typeof name !== "string" || name === "") throw badArgument("name", "a string that is not empty", name);
  return name;
}

function checkSnapshotOptions(options: SnapshotOptions): SnapshotOptions {
  expectOptions("options", options);
  const { scope, maxResultLength } = options;
  const checked: SnapshotOptions = {};
  if (scope != null) checked.scope = expectOneOf("scope", scope, ["full_page", "only_within_viewport"]);
  if (maxResultLength != null) checked.maxResultLength = expectCount("maxResultLength", maxResultLength, 0);
  for (const flag of ["interactiveOnly", "includeActionMarks", "includeStableLocator", "frameRefs"] as const) {
    if (options[flag] != null) checked[flag] = expectBoolean(flag, options[flag]);
  }
  return checked;
}
