// A keeper's records: from the keeper while it runs, and else from its files, so that reading them starts no browser.
import { addon } from "../core.js";
import { hubOf } from "../host/hub.js";
import { keeperPlan } from "../host/plans.js";
import type { Record as SpaceRecord } from "../host/protocol.js";
import type { AttachOptions, ChromiumHost } from "../host/types.js";
import { chooseKeeper } from "./keeper-commands.js";

export interface Records {
  /** The one that was used last comes first. */
  all: { space: number; name: string }[];
  read(space: number): Promise<SpaceRecord | undefined>;
  /** A JPEG in base64. */
  picture(space: number, step: number): Promise<string | null>;
  forget(space: number): Promise<unknown>;
}

export async function recordsOf(ego: ChromiumHost | undefined, browser: AttachOptions): Promise<Records> {
  const hub = ego && hubOf(ego);
  if (hub) {
    const { records } = await hub.ask("describeTaskSpaces", {});
    return {
      all: records.toSorted((one, other) => other.lastAt - one.lastAt),
      read: (space) => hub.ask("readRecord", { space, isFinal: true }),
      picture: (space, step) => hub.ask("readPicture", { space, step }),
      forget: (space) => hub.ask("forgetRecord", { space }),
    };
  }
  const keeper = keeperPlan("join", chooseKeeper(browser)).name;
  const stored = JSON.parse(addon().storedRecords(keeper)) as SpaceRecord[];
  const lastAt = ({ steps }: SpaceRecord) => steps.at(-1)?.at ?? 0;
  return {
    all: stored.toSorted((one, other) => lastAt(other) - lastAt(one)),
    read: async (space) => stored.find((record) => record.space === space),
    picture: async (space, step) => addon().storedPicture(keeper, space, step),
    forget: async (space) => addon().forgetStoredRecord(keeper, space),
  };
}
