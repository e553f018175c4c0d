// Reads a storage state, in Playwright's format.
import { badArgument, expectOptions, messageOf } from "../../core.js";
import type { Database } from "../../injected/databases.js";
import { readText } from "../../text-file.js";
import { type Cookie, paramsOf } from "./cookies.js";

export type Items = { name: string; value: string }[];

export interface OriginState {
  origin: string;
  localStorage: Items;
  indexedDB?: Database[];
  /** Our own addition, which Playwright passes over. */
  sessionStorage?: Items;
}

export interface StorageState {
  cookies: Cookie[];
  origins: OriginState[];
}

const LARGEST_STATE = 256 << 20;

/** From a file's path, or as it is. Checked in full, so that a bad one leaves no half-made space. */
export function readState(given: string | Partial<StorageState>): StorageState {
  try {
    if (typeof given === "string" && process.getBuiltinModule("node:fs").statSync(given).size > LARGEST_STATE)
      throw new Error("it is larger than 256 MiB");
    const read = typeof given === "string" ? parseSecret(readText(given)) : given;
    // A cookie exporter writes only the list.
    const state = Array.isArray(read) && read.length > 0 ? { cookies: read as Cookie[] } : read;
    expectOptions("it", state);
    const { cookies = [], origins = [] } = state;
    if (!state.cookies && !state.origins) throw new Error("it has neither cookies nor origins");
    paramsOf(cookies);
    if (!Array.isArray(origins)) throw badArgument("origins", "an array", origins);
    for (const { origin, localStorage, indexedDB = [], sessionStorage = [] } of origins) {
      if (!/^https?:\/\//.test(origin) || !URL.canParse(origin))
        throw badArgument("each origin", "like https://example.com", origin);
      for (const [name, store] of Object.entries({ localStorage, indexedDB, sessionStorage }))
        if (!Array.isArray(store)) throw badArgument(`the ${name} of ${origin}`, "an array", store);
    }
    return { cookies, origins };
  } catch (error) {
    throw new Error(
      `cannot load the storage state${typeof given === "string" ? ` in ${given}` : ""}: ${messageOf(error)}`,
      { cause: error },
    );
  }
}

/** The parser's own message would quote the file. */
function parseSecret(text: string): Partial<StorageState> {
  try {
    return JSON.parse(text) as Partial<StorageState>;
  } catch {
    throw new Error("it is not valid JSON");
  }
}
