// The folders that the client has opened, which take the place of the server's own for confined scripts.
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { fileURLToPath } from "node:url";

const TIMEOUT_MS = 5000;

function foldersOf(uri: string): string[] {
  try {
    return [fileURLToPath(uri)];
  } catch {
    // It is on another machine.
    return [];
  }
}

/** Returns what gives the present roots. Without an answer from the client there are none. */
export function followRoots(server: Server): () => Promise<string[]> {
  let known: Promise<string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => (known = undefined));
  const ask = async () => {
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: TIMEOUT_MS });
    return roots.flatMap(({ uri }) => foldersOf(uri));
  };
  return () => (known ??= ask().catch(() => []));
}
