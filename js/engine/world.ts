// Calls our in-page library in one document.
import { DocumentGoneError, PageThrewError } from "../cdp/errors.js";
import { worldIn } from "../cdp/frames.js";
import { ABANDONED, type Operation, settledWithin } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { unlessRefused } from "../cdp/session.js";
import type { Library, NodeFunction } from "../injected/library.js";
import { LIBRARY } from "../injected/source.js";
import type { Selection, Serial } from "../injected/types.js";
import type { Frame } from "./frames.js";

/** A serial means something only in its own document. */
export interface Element {
  world: World;
  serial: Serial;
  /** Only the subject of an action has it. */
  foundBy?: Selection;
  /** Words have found it in a grid, which may not draw all its rows. */
  isInGrid?: boolean;
}

type Evaluated = Pick<Protocol.Runtime.EvaluateResponse, "result" | "exceptionDetails">;

/** The handles that our calls make, which go with the session at the latest. The hub knows our own code by this. */
const HANDLES = "ego-native";
const LONGEST_FRAME_MS = 75;
/** An element with that id would pass for the library, but is no own property. */
const LOADED_LIBRARY = '() => Object.getOwnPropertyDescriptor(globalThis, "loadEgoNative")?.value()';
/** The name is an argument, so that a confined script can make no other code out of these. */
const FUNCTION = "Object.getOwnPropertyDescriptor(egoNative, name).value";
const CALL_WITH_JSON = `function (name, args) { return ${FUNCTION}(...JSON.parse(args)) }`;
const CALL_WITH_NODES = `function (name, ...args) { return ${FUNCTION}(...args) }`;
export const LIBRARY_CALLS = [LOADED_LIBRARY, CALL_WITH_JSON, CALL_WITH_NODES];

/** Throws what the page threw, and otherwise returns the remote object. */
export function unwrap({ result, exceptionDetails }: Evaluated): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const { exception, text, lineNumber, columnNumber } = exceptionDetails;
  const thrown = exception?.description ?? (exception && "value" in exception ? JSON.stringify(exception.value) : text);
  throw new PageThrewError(
    /\n\s+at /.test(thrown) ? thrown : `${thrown}\n    at <anonymous>:${lineNumber + 1}:${columnNumber + 1}`,
  );
}

async function contextOf({ session, id, worldName }: Frame, operation: Operation): Promise<number> {
  return (await session.send("Page.createIsolatedWorld", worldIn(id, worldName), operation)).executionContextId;
}

/** Runs a function that needs nothing else in our world, without loading the library there. */
export async function runAlone<T>(frame: Frame, work: () => T, operation: Operation): Promise<T> {
  if (frame.openWorld) return frame.openWorld.run(work, operation);
  const params = { expression: `(${work})()`, contextId: await contextOf(frame, operation), returnByValue: true };
  return unwrap(await frame.session.send("Runtime.evaluate", params, operation)).value;
}

export class World {
  readonly frame: Frame;
  isGone = false;
  readonly #contextId: number;
  /** It ends with its document, so no call can reach a later one. */
  readonly #library: string;

  constructor(frame: Frame, contextId: number, library: string) {
    this.frame = frame;
    this.#contextId = contextId;
    this.#library = library;
  }

  static async open(frame: Frame, operation: Operation): Promise<World> {
    const contextId = await contextOf(frame, operation);
    for (const functionDeclaration of [LOADED_LIBRARY, LIBRARY]) {
      const params = { functionDeclaration, executionContextId: contextId, objectGroup: HANDLES };
      const { objectId } = unwrap(await frame.session.send("Runtime.callFunctionOn", params, operation));
      if (objectId) return new World(frame, contextId, objectId);
    }
    throw new DocumentGoneError("the page navigated meanwhile");
  }

  /** The same document, for another object on the same frame and session. */
  on(frame: Frame): World {
    return new World(frame, this.#contextId, this.#library);
  }

  async call<Name extends keyof Library>(
    operation: Operation,
    name: Name,
    ...args: Parameters<Library[Name]>
  ): Promise<Awaited<ReturnType<Library[Name]>>> {
    const given = [{ value: name }, { value: JSON.stringify(args) }];
    return (
      await this.#invoke({ functionDeclaration: CALL_WITH_JSON, arguments: given, returnByValue: true }, operation)
    ).value;
  }

  async run<T>(work: () => T, operation: Operation): Promise<T> {
    return (await this.#invoke({ functionDeclaration: String(work), returnByValue: true }, operation)).value;
  }

  /** For code that is no part of the library. */
  async runSource<T>(functionDeclaration: string, args: unknown[], operation: Operation): Promise<T> {
    const given = args.map((value) => ({ value }));
    return (await this.#invoke({ functionDeclaration, arguments: given, returnByValue: true }, operation)).value;
  }

  /** No frame is drawn for a page that is hidden, and none is announced where scripts are disabled. */
  awaitFrames(count: number, operation: Operation): Promise<void> {
    return this.#await("awaitFrames", count, operation);
  }

  /** The same, but sooner where the page has not stirred at the last input. */
  awaitReaction(frames: number, operation: Operation): Promise<void> {
    return this.#await("awaitReaction", frames, operation);
  }

  async #await(name: "awaitFrames" | "awaitReaction", frames: number, operation: Operation): Promise<void> {
    const abandoned = new AbortController();
    await settledWithin(this.call(operation.until(abandoned.signal), name, frames), frames * LONGEST_FRAME_MS);
    abandoned.abort(ABANDONED);
  }

  callWithNodes(
    operation: Operation,
    name: NodeFunction,
    args: Protocol.Runtime.CallArgument[],
    delivery: Partial<Protocol.Runtime.CallFunctionOnRequest> = { returnByValue: true },
  ) {
    return this.#invoke(
      { functionDeclaration: CALL_WITH_NODES, arguments: [{ value: name }, ...args], ...delivery },
      operation,
    );
  }

  async #invoke(
    params: Protocol.Runtime.CallFunctionOnRequest,
    operation: Operation,
  ): Promise<Protocol.Runtime.RemoteObject> {
    try {
      return unwrap(
        await this.frame.session.send(
          "Runtime.callFunctionOn",
          { objectGroup: HANDLES, ...params, objectId: this.#library, awaitPromise: true },
          operation,
        ),
      );
    } catch (error) {
      this.isGone ||= error instanceof DocumentGoneError;
      throw error;
    }
  }

  /** A handle in this world. Undefined for a node of another frame, or one that has gone. */
  async handleWithId(backendNodeId: number, operation: Operation): Promise<string | undefined> {
    const params = { backendNodeId, executionContextId: this.#contextId, objectGroup: HANDLES };
    return (await this.frame.session.send("DOM.resolveNode", params, operation).catch(unlessRefused))?.object.objectId;
  }

  async elementWithId(backendNodeId: number, operation: Operation): Promise<Element | undefined> {
    const objectId = await this.handleWithId(backendNodeId, operation);
    return objectId === undefined
      ? undefined
      : { world: this, serial: (await this.callWithNodes(operation, "serialOf", [{ objectId }])).value };
  }

  /** Handles in the page's own world. */
  async handlesOf(serials: Serial[], operation: Operation, objectGroup = HANDLES): Promise<string[]> {
    const { session } = this.frame;
    const listed = await this.callWithNodes(operation, "nodesOf", [{ value: serials }], {
      serializationOptions: { serialization: "deep", maxDepth: 1 },
    });
    const nodes: { value: { backendNodeId: number } }[] = listed.deepSerializedValue?.value ?? [];
    const resolving = nodes.map(({ value }) =>
      session
        .send("DOM.resolveNode", { backendNodeId: value.backendNodeId, objectGroup }, operation)
        .catch(unlessRefused),
    );
    const handles = (await Promise.all(resolving)).map((resolved) => resolved?.object.objectId);
    // Ids start over in each process, so they were good only if the document is still the same.
    await this.call(operation, "isPresent");
    if (handles.includes(undefined)) throw new DocumentGoneError("the element has left the page");
    return handles as string[];
  }
}
