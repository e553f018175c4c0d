import { badArgument, expectNumber, expectString, isFailure, notify } from "../core.js";
import { LIBRARY } from "../injected/source.js";
import { type Connection, succeed } from "./connection.js";
import { HUB, HubClient } from "./hub.js";
import { snapshotRequest } from "./snapshot-options.js";
import type { ChromiumHost, SnapshotOptions } from "./types.js";

const NO_WINDOW =
  "the browser is headless, so the user has no window. `ego-native view` prints the URL of a page on which they can " +
  "watch and take over. For a window, start the browser with --headed (`headless: false` in code)";

/** Waits for the connection, and gives it the shape of `globalThis.ego`. */
export async function openHost(connection: Connection): Promise<ChromiumHost> {
  const ready = await connection.ready;
  const { pid, headless } = ready;
  const hub = new HubClient(connection, ready);
  if (!ready.hasLibrary) hub.tell("setLibrary", { source: LIBRARY });
  const call = connection.call.bind(connection);
  const selected = () => ({ space: connection.selectedSpace });
  const close = () => connection.close();
  const methods = {
    onCDPMessage: null,
    onSendCDPMessageError: null,
    sendCDPMessage: (text: string) => connection.sendCommand(expectString("text", text)),
    listTabs: () => call("listTabs", selected()),
    createTab: (url: string) => call("createTab", { ...selected(), url: expectString("url", url) }),
    snapshot(options?: SnapshotOptions) {
      // A caller that asks for marks and locators by name gets them in full: in frames, and on links.
      const frames = options?.includeActionMarks === true;
      const extras = { frameRefs: frames, frameIds: frames, linkLocators: options?.includeStableLocator === true };
      return succeed(
        call("snapshot", {
          ...selected(),
          ...snapshotRequest(options ?? {}, { ...extras, lastingRefs: hub.hasEngine }),
        }),
      );
    },
    listTaskSpaces: () => call("listTaskSpaces", {}),
    listProfiles: () => call("listProfiles", {}),
    createTaskSpace: (name: string, profileId?: string) =>
      call("createTaskSpace", {
        name: expectName(name),
        isolated: false,
        profileId: profileId == null ? null : expectString("profileId", profileId),
      }),
    useTaskSpace(id: number) {
      connection.selectedSpace = expectId(id);
      return id;
    },
    claimTaskSpace: (id: number, name?: string) =>
      call("claimTaskSpace", { space: expectId(id), name: name == null ? null : expectString("name", name) }),
    async handOffTaskSpace(reason?: string, givesView?: boolean) {
      const result = await call("handOffTaskSpace", {
        ...selected(),
        reason: typeof reason === "string" ? reason : "",
      });
      if (headless && !givesView && !isFailure(result)) notify(NO_WINDOW);
      return result;
    },
    takeOverTaskSpace: () => call("takeOverTaskSpace", selected()),
    completeTaskSpace: () => call("completeTaskSpace", selected()),
    closeTaskSpace: () => call("closeTaskSpace", selected()),
    setAgentTaskState: (text: string) => call("setAgentTaskState", { ...selected(), text: expectString("text", text) }),
    animationHighlightMouseToPosition: (x: number, y: number) =>
      call("animationHighlightMouseToPosition", { ...selected(), x: expectNumber("x", x), y: expectNumber("y", y) }),
    getBrowserVersion: () => call("getBrowserVersion", {}),
  };
  connection.callbacks = methods;
  // Not enumerable: an SDK turns each enumerable method into a global.
  return Object.defineProperties(methods, {
    close: { value: close, writable: true, configurable: true },
    [HUB]: { value: hub },
    closed: { value: connection.closed },
    pid: { value: pid ?? undefined },
    [Symbol.asyncDispose]: { value: close },
  }) as unknown as ChromiumHost;
}

function expectId(id: number): number {
  if (!Number.isSafeInteger(id)) throw badArgument("id", "a task space's numeric id", id);
  return id;
}

export function expectName(name: unknown): string {
  if (typeof name !== "string" || name === "") throw badArgument("name", "a string that is not empty", name);
  return name;
}
