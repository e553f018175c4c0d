// Lays the flags over the config file.
import { chosenConfigPath, readConfig, readConfigs, userConfigPath } from "../config/config-file.js";
import { guardsFor } from "../config/guards.js";
import type { AttachOptions } from "../host/types.js";
import type { Options } from "./options.js";

const ONLY_TO_LAUNCH = ["headless", "profile", "executable", "args", "proxy"] as const;

export function withConfig(options: Options): Options {
  const configs = readConfigs();
  const { allowHosts: _, writes: __, allowWrites: ___, confine, ...inFile } = configs.chosen;
  const flags: AttachOptions = Object.fromEntries(
    Object.entries(options.browser).filter(([, value]) => value !== undefined),
  );
  // The flags decide between connecting and launching.
  if (options.once || ONLY_TO_LAUNCH.some((name) => name in flags)) inFile.connect = inFile.headers = undefined;
  if ((flags.connect ?? inFile.connect) !== undefined) for (const name of ONLY_TO_LAUNCH) inFile[name] = undefined;
  if (flags.connect !== undefined && flags.connect !== inFile.connect) inFile.name = inFile.headers = undefined;
  if (inFile.args && flags.args) flags.args = [...inFile.args, ...flags.args];
  const confinedBy = configs.user.confine ? userConfigPath() : confine ? chosenConfigPath() : undefined;
  return {
    ...options,
    browser: { ...inFile, ...flags },
    guards: guardsFor(flags, configs),
    confine: options.confine || confinedBy !== undefined,
    confinedBy,
  };
}

/** For when a config is broken. Naming a broken one must not lift the user's own. */
export function withoutConfig(options: Options): Options {
  try {
    return { ...options, confinedBy: readConfig(userConfigPath())?.confine ? userConfigPath() : undefined };
  } catch {
    return options;
  }
}
