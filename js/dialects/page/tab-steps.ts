// The steps that leave the page: to another tab, or to a person.
import { sleep } from "../../cdp/operation.js";
import { printable, quote } from "../../core.js";
import type { Binding } from "../binding.js";

/** A tab that the step before has opened gets its title a moment later. */
const TITLE_MS = 1500;

/** Without `wanted`, it lists the tabs. */
export async function switchTab(
  binding: Binding,
  wanted?: string,
  deadline = performance.now() + TITLE_MS,
): Promise<{ text: string } | void> {
  const {
    driver: { browser },
    followsCurrentTab,
  } = binding;
  if (!followsCurrentTab) throw new Error("a Page is one tab, so only the global page has the step tab");
  const [tabs, current] = [await browser.listTabs(), await browser.currentTab()];
  const lines = tabs.map(
    ({ title, url, targetId }, at) =>
      `tab ${at + 1} ${quote(title)} ${printable(url)}${targetId === current.targetId ? " [current]" : ""}`,
  );
  if (wanted === undefined) {
    const hide = (line: string, at: number) =>
      browser.hub
        ?.ask("hideTyped", { target: tabs[at]?.targetId ?? "", json: JSON.stringify(line), isThorough: false })
        .then(JSON.parse, () => line) ?? line;
    return { text: (await Promise.all(lines.map(hide))).join("\n") };
  }
  if (wanted === "close") return browser.closeTab(current.targetId, browser.usualOperation());
  const words = wanted.toLowerCase();
  const ways = [
    tabs.filter((_, at) => String(at + 1) === wanted),
    tabs.filter(({ title, url }) => title.toLowerCase() === words || url === wanted),
    tabs.filter(({ title, url }) => !/^\d+$/.test(wanted) && `${title} ${url}`.toLowerCase().includes(words)),
  ];
  const [only, second] = ways.find(({ length }) => length > 0) ?? [];
  if (!only && performance.now() < deadline) return sleep(50).then(() => switchTab(binding, wanted, deadline));
  if (!only || second)
    throw new Error(`${only ? "several tabs fit" : "no tab fits"} ${quote(wanted)}:\n${lines.join("\n")}`);
  return browser.activate(only.targetId, browser.usualOperation());
}

export async function handOff({ driver: { browser } }: Binding, reason: string) {
  await browser.currentTab();
  const { spaces, hub } = browser;
  const space = await spaces.selected();
  // A confined command may not open the view, and a throwaway browser has none.
  const opening = async () =>
    hub?.ask("openView", {
      page: process.getBuiltinModule("node:fs").readFileSync(new URL("view.html", import.meta.url), "utf8"),
    });
  const url = await opening().catch(() => undefined);
  await spaces.handOff(undefined, { reason, givesView: url !== undefined });
  const where = url
    ? `Give them this address, and end your turn:\n${url}#${space?.id ?? ""}`
    : "Tell them to run `ego-native view`, and end your turn.";
  return { text: `The user has control. ${where}\nOnce they say that you may go on, the step resume takes it back.` };
}
