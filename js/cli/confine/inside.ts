// `--confine`, within the bounds: the last steps before any of the script's code runs.
import { addon } from "../../core.js";
import { keepDownloadsIn } from "../../engine/downloads.js";
import { engineSources } from "../../engine/engine-sources.js";
import { useSecretsFile } from "../../engine/secrets.js";
import { type Connection, succeed } from "../../host/connection.js";
import type { Options } from "../options.js";

export const BOUNDS_VARIABLE = "EGO_NATIVE_BOUNDS";

export interface Bounds {
  options: Options;
  /** What it may read, write and upload. */
  paths: string[];
  /** What it may only read and upload. */
  readable: string[];
  secretsFile: string;
}

/** Undefined unless this process is the confined one. */
export function takeBounds(): Bounds | undefined {
  const text = process.env[BOUNDS_VARIABLE];
  delete process.env[BOUNDS_VARIABLE];
  return text && process.permission ? (JSON.parse(text) as Bounds) : undefined;
}

export async function closeBounds(connection: Connection, { paths, readable, secretsFile }: Bounds): Promise<void> {
  useSecretsFile(secretsFile);
  // For this process, that is its folder of outputs, which lasts.
  keepDownloadsIn(process.getBuiltinModule("node:os").tmpdir());
  await succeed(connection.call("confine", { confinement: { paths, readable, engineSources: engineSources() } }));
  addon().seal();
}
