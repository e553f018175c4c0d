// Gives sites what they would have to ask a person for.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { badArgument, expectOneOf, expectString } from "../core.js";
import type { Page } from "./page.js";

/** By Playwright's names. */
const PERMISSIONS = {
  geolocation: "geolocation", notifications: "notifications", camera: "videoCapture", microphone: "audioCapture",
  midi: "midi", "midi-sysex": "midiSysex", "background-sync": "backgroundSync", "ambient-light-sensor": "sensors",
  accelerometer: "sensors", gyroscope: "sensors", magnetometer: "sensors", "clipboard-read": "clipboardReadWrite",
  "clipboard-write": "clipboardSanitizedWrite", "payment-handler": "paymentHandler", "storage-access": "storageAccess",
  "local-fonts": "localFonts", "screen-wake-lock": "wakeLockScreen",
} satisfies Record<string, Protocol.Browser.PermissionType>; // prettier-ignore

/** The hub adds it to what this script and the others have granted. */
export function grantOf(names: string[], origin: string | undefined, browserContextId: string | undefined) {
  if (!Array.isArray(names)) throw badArgument("permissions", "an array", names);
  if (origin !== undefined && !URL.canParse(expectString("origin", origin)))
    throw badArgument("origin", "like https://example.com", origin);
  const known = Object.keys(PERMISSIONS) as (keyof typeof PERMISSIONS)[];
  const permissions = names.map((name) => PERMISSIONS[expectOneOf("each permission", name, known)]);
  return { permissions, origin: origin && new URL(origin).origin, browserContextId };
}

/** For all tabs that share the page's cookies. */
export async function grantInPage(
  { browser, targetId }: Page,
  names: string[],
  origin: string | undefined,
  operation: Operation,
): Promise<void> {
  const [{ targetInfo }, { browserContextIds }] = await Promise.all([
    browser.session.send("Target.getTargetInfo", { targetId }, operation),
    browser.session.send("Target.getBrowserContexts", {}, operation),
  ]);
  const context = browserContextIds.find((id) => id === targetInfo.browserContextId);
  await browser.session.send("Browser.grantPermissions", grantOf(names, origin, context), operation);
}
