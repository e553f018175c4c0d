// Runs code in the page, and holds on to objects there.
import type { Loose } from "../core.js";
import type { Session } from "./session.js";
import { literal } from "./source.js";

let lastGroup = 0;

/** Throws what the page threw, and otherwise returns the remote object. */
export function unwrap({ result, exceptionDetails }: Loose): Loose {
  if (!exceptionDetails) return result;
  const { exception, text, lineNumber, columnNumber } = exceptionDetails;
  const thrown: string =
    exception?.description ?? (exception && "value" in exception ? JSON.stringify(exception.value) : text);
  const place = /\n\s+at /.test(thrown) ? "" : `\n    at <anonymous>:${lineNumber + 1}:${columnNumber + 1}`;
  throw new Error(`the page threw ${thrown}${place}`);
}

export function valueOf(response: Loose): Loose {
  const { value, unserializableValue } = unwrap(response);
  if (unserializableValue === undefined) return value ?? null;
  return unserializableValue.endsWith("n") ? BigInt(unserializableValue.slice(0, -1)) : Number(unserializableValue);
}

export async function evaluateIn(page: Session, expression: string, signal?: AbortSignal): Promise<Loose> {
  return valueOf(await page.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true }, signal));
}

export function callSource(fn: unknown, ...args: unknown[]): string {
  return `(${fn})(${args.map((arg) => literal(arg)).join()})`;
}

/** Makes handles, and releases them together. */
export class Handles {
  readonly #name = `ego-native-${++lastGroup}`;
  readonly #sessions = new Map<string, Session>();

  /** Sends a command whose result is a remote object. */
  async make(session: Session, method: string, params: object): Promise<Handle> {
    this.#sessions.set(session.id, session);
    const response = await session.send(method, { ...params, objectGroup: this.#name });
    return new Handle(session, (response.object ?? unwrap(response)).objectId, this);
  }

  node(session: Session, backendNodeId: number): Promise<Handle> {
    return this.make(session, "DOM.resolveNode", { backendNodeId });
  }

  release(): void {
    for (const session of this.#sessions.values())
      session.tell("Runtime.releaseObjectGroup", { objectGroup: this.#name });
    this.#sessions.clear();
  }
}

export class Handle {
  constructor(
    readonly session: Session,
    readonly objectId: string,
    readonly group: Handles,
  ) {}

  /** The value of `fn(object, ...args)`. */
  async call(fn: unknown, args: unknown[] = [], signal?: AbortSignal): Promise<Loose> {
    const params = { ...this.#invocation(fn, args, []), returnByValue: true };
    return valueOf(await this.session.send("Runtime.callFunctionOn", params, signal));
  }

  /** A handle on `fn(object, ...args, objects)`. */
  derive(fn: unknown, args: unknown[] = [], objects: Handle[] = []): Promise<Handle> {
    return this.group.make(this.session, "Runtime.callFunctionOn", this.#invocation(fn, args, objects));
  }

  #invocation(fn: unknown, args: unknown[], objects: Handle[]): object {
    const list = ["this", ...args.map((arg) => literal(arg)), ...(objects.length > 0 ? ["[...arguments]"] : [])];
    return {
      objectId: this.objectId,
      functionDeclaration: `function () { return (${fn})(${list.join()}); }`,
      arguments: objects.map(({ objectId }) => ({ objectId })),
      awaitPromise: true,
    };
  }
}
