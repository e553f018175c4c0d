// Back, forward, reload and the address.
import type { PageRecord } from "../host/protocol.js";
import { withScheme } from "../typed-address.js";
import { byId, complain, focusKeys } from "./dom.js";
import { show } from "./prompts.js";
import type { TabSession } from "./tab.js";

let wasPosted = false;

function reload(tab: TabSession): Promise<unknown> {
  if (!wasPosted) return tab.send("Page.reload");
  return Promise.resolve(
    show({
      kind: "resend",
      title: "Send the form again?",
      text: "This page is the answer to a form. Reloading repeats what that did, such as an order.",
      accept: "Send again",
      cancel: "Cancel",
      answer: (isAccepted) => (isAccepted ? tab.send("Page.reload") : undefined),
    }),
  );
}

async function step(tab: TabSession, by: number): Promise<void> {
  const { entries, currentIndex } = await tab.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + by];
  if (entry) await tab.send("Page.navigateToHistoryEntry", { entryId: entry.id });
}

export function setUpAddressBar(controlled: () => TabSession | undefined): void {
  const address = byId<HTMLInputElement>("address");
  const act = (work: (tab: TabSession) => Promise<unknown>) => {
    const tab = controlled();
    if (tab) work(tab).catch(complain);
  };
  byId("back").addEventListener("click", () => act((tab) => step(tab, -1)));
  byId("forward").addEventListener("click", () => act((tab) => step(tab, 1)));
  byId("reload").addEventListener("click", () => act(reload));
  address.addEventListener("focus", () => address.select());
  byId("bar").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = address.value.trim();
    if (typed) act((tab) => tab.send("Page.navigate", { url: withScheme(typed) }));
    focusKeys();
  });
}

export function showAddress(page: PageRecord | undefined, hasControl: boolean): void {
  const url = page?.url ?? "";
  wasPosted = Boolean(page?.wasPosted);
  const address = byId<HTMLInputElement>("address");
  address.readOnly = !hasControl;
  if (address.value !== url && !(hasControl && document.activeElement === address)) address.value = url;
  for (const id of ["back", "forward", "reload"]) byId<HTMLButtonElement>(id).disabled = !hasControl;
}
