import { buildError, type CdpEvent, defaults, isFailure, isObject, type Loose } from "../core.js";

export const { runtime, state, sendToPage } = defaults;

/** Calls a host method. Any failure goes through `buildError`, which marks a hard stop. */
export async function askHost(method: string, ...args: unknown[]): Promise<Loose> {
  const ego = runtime.browserEgo();
  if (typeof ego[method] !== "function") throw new Error(`this browser host has no ${method}()`);
  let result: unknown;
  try {
    result = await ego[method](...args);
  } catch (error) {
    if (error instanceof TypeError || !isObject(error) || typeof error.error_code !== "string") throw error;
    throw buildError({ error, error_code: error.error_code });
  }
  if (isFailure(result)) throw buildError(result);
  return result;
}

/** The next page command goes to `targetId`, or else to the active tab. */
export function retarget(targetId?: string): void {
  runtime.invalidateSession();
  runtime.setPreferredTarget(targetId);
}

/** Returns the function that ends all of the subscriptions. */
export function subscribeToEach(
  methods: string[],
  sessionId: string | undefined,
  listener: (event: CdpEvent) => void,
): () => void {
  const stops = methods.map((method) => runtime.subscribeBrowserEvent(method, sessionId, listener));
  return () => stops.forEach((stop) => stop());
}
