// What an action has set off beside its own effect: popups, a dialog, a file chooser.
import type { Dialog } from "../cdp/errors.js";
import { type Operation, sleep } from "../cdp/operation.js";
import type { PageRecord } from "../host/protocol.js";
import type { Page } from "./page.js";

export interface Effects<T> {
  value: T;
  popups: PageRecord[];
  dialog: Dialog | null;
  /** A file chooser opened, and nobody was waiting for one. */
  strayChooser: boolean;
}

/** A blocked popup is announced too, and never comes. */
const POPUP_TIMEOUT_MS = 1000;

/** With `holdsChoosers`, no file dialog of the system opens meanwhile. */
export async function observe<T>(
  page: Page,
  operation: Operation,
  holdsChoosers: boolean,
  action: () => Promise<T>,
): Promise<Effects<T>> {
  const session = await page.attach(operation);
  const before = page.events.popups.length;
  const awaitsChooser = page.events.has("filechooser");
  let announced = 0;
  let strayChooser = false;
  const release = holdsChoosers ? page.fileChoosers.intercept(session) : undefined;
  const stop = session.on(
    ["Page.windowOpen", "Page.frameRequestedNavigation", "Page.fileChooserOpened"],
    ({ method, params }) => {
      if (method === "Page.fileChooserOpened") strayChooser = !awaitsChooser;
      else if (method === "Page.windowOpen" || params.disposition === "newTab" || params.disposition === "newWindow")
        announced = 1;
    },
  );
  try {
    const value = await action();
    const isDue = () => page.browser.hub && page.events.popups.length < before + announced;
    for (const wait = operation.atMost(POPUP_TIMEOUT_MS); isDue() && wait.left > 0;) await sleep(5);
    return { value, popups: page.events.popups.slice(before), dialog: page.dialog, strayChooser };
  } finally {
    stop();
    release?.();
  }
}
