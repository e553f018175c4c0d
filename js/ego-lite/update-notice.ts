import type { EgoHost, Loose } from "../core.js";

const TIMEOUT_MS = 2000;

/** Never throws, and holds no timer that could delay the run. */
export async function checkForUpdate(ego: EgoHost, tell: (line: string) => unknown): Promise<void> {
  if (process.env.CI || process.env.EGO_BROWSER_NO_UPDATE_NOTIFIER) return;
  const asked = Date.now();
  try {
    const { updateAvailable, currentVersion, latestVersion, mandatory }: Loose = await ego.getBrowserVersion();
    if (updateAvailable !== true || Date.now() - asked > TIMEOUT_MS) return;
    const kind = mandatory === true ? "mandatory" : "optional";
    tell(
      `[notice] Browser update (${kind}): ${latestVersion ?? "a newer version"} is available, and this is ${currentVersion}.`.replace(
        /\s+/g,
        " ",
      ),
    );
  } catch {
    // A host without the method, or one that fails, has no update to offer.
  }
}
