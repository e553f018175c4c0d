// Back, forward, reload and the address.
import { byId, complain, focusKeys } from "./dom.js";
import type { TabSession } from "./tab.js";

const LOCAL_HOST = /^(localhost|[\d.]+|\[[\d:a-f]+\])(:\d+)?([/?#]|$)/i;

function urlOf(typed: string): string {
  if (/^([a-z][\w+.-]*:\/\/|about:)/i.test(typed)) return typed;
  return `${LOCAL_HOST.test(typed) ? "http" : "https"}://${typed}`;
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
  byId("reload").addEventListener("click", () => act((tab) => tab.send("Page.reload")));
  address.addEventListener("focus", () => address.select());
  byId("bar").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = address.value.trim();
    if (typed) act((tab) => tab.send("Page.navigate", { url: urlOf(typed) }));
    focusKeys();
  });
}

export function showAddress(url: string, hasControl: boolean): void {
  const address = byId<HTMLInputElement>("address");
  address.readOnly = !hasControl;
  if (address.value !== url && !(hasControl && document.activeElement === address)) address.value = url;
  for (const id of ["back", "forward", "reload"]) byId<HTMLButtonElement>(id).disabled = !hasControl;
}
