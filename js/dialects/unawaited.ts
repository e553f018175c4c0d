// Playwright's `page.url()` answers at once, and ours with a promise. One that is used as text says so.
import { notify } from "../core.js";

const TEXT_METHODS = [
  "includes",
  "startsWith",
  "endsWith",
  "indexOf",
  "match",
  "split",
  "replace",
  "slice",
  "toLowerCase",
  "toString",
  "toJSON",
];

export function needingAwait<T>(promise: Promise<T>, name: string): Promise<T> {
  const advice = `${name}() returns a promise here. Write await ${name}()`;
  let isHeeded = false;
  const refuse = () => {
    isHeeded = true;
    throw new TypeError(advice);
  };
  // A comparison calls nothing, so it shows only in that nobody has waited for the answer.
  const check = () => isHeeded || notify(advice);
  const watched = promise.then((value) => {
    check();
    return value;
  });
  const then = (...args: Parameters<Promise<T>["then"]>) => {
    isHeeded = true;
    return Promise.prototype.then.apply(watched, args);
  };
  return Object.defineProperties(watched, {
    ...Object.fromEntries([...TEXT_METHODS, Symbol.toPrimitive].map((method) => [method, { value: refuse }])),
    // `await` calls `then` only on a promise that is not plainly the built-in kind.
    constructor: { value: undefined },
    // oxlint-disable-next-line no-thenable
    then: { value: then },
  });
}
