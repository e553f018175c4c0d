// The release that some rows have as their baseline.
import { builtRelease } from "../scripts/earlier-release.mjs";

export const EARLIER_RELEASE = "7d9e1b9";

/** Returns its `dist` folder. */
export const builtEarlierRelease = () => builtRelease(EARLIER_RELEASE);
