// The line by which a tab's first look at a site names that site's routines.
import { printable } from "../core.js";
import { globalDriver } from "../sdk/context.js";
import { callOf, routinesOf } from "./store.js";

const MOST_NAMED = 8;

export async function offerOfRoutines(): Promise<string | undefined> {
  const { browser } = globalDriver;
  const tab = (await browser.listTabs()).find(({ active }) => active);
  const site = tab && URL.canParse(tab.url) ? new URL(tab.url).origin : undefined;
  const isFirst = tab && site && (await browser.hub?.ask("isFirst", { target: tab.targetId, key: `routines ${site}` }));
  const calls = isFirst ? routinesOf(site).map(callOf) : [];
  const more = calls.length > MOST_NAMED ? [`${calls.length - MOST_NAMED} more`] : [];
  return calls.length > 0
    ? printable(`[routines here, for repeat: ${[...calls.slice(0, MOST_NAMED), ...more].join("; ")}]`)
    : undefined;
}
