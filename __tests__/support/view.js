// A second Chromium plays the person. Set VIEW_PICTURES to a folder to keep a screenshot of each state.
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { BROWSER } from "./browser.js";

export const place = (left, top) =>
  `style="position: absolute; left: ${left}px; top: ${top}px; width: 200px; height: 40px"`;

/** Each new window would start renderers for its address bar, which takes half of its time. */
const FLAGS = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"];

export function useView(site, { ask, command }) {
  let persons;
  let spaces = 0;
  beforeAll(async () => void (persons = await chromium.launch({ executablePath: BROWSER, args: FLAGS })));
  afterAll(() => persons.close());

  async function openView(args, options) {
    const url = (await command(["view", ...args])).stdout.trim();
    const view = await persons.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    onTestFinished(() => view.close());
    await view.goto(url);
    const keep = (name) =>
      process.env.VIEW_PICTURES && view.screenshot({ path: `${process.env.VIEW_PICTURES}/${name}.png` });
    return { url, view, keep };
  }

  /** The agent opens `html`, and the person watches. `click` takes a point of that page. */
  async function watch(html, options, flags = []) {
    const name = `space ${++spaces}`;
    if (flags.length > 0) await command([...flags, "-e", "0"]);
    const width = await ask(
      `await taskSpace("${name}"); await page.goto("${site.add(html)}"); return (await page.info()).w`,
    );
    onTestFinished(() => command(["close", name]));
    const opened = await openView([name], options);
    const { view } = opened;
    await view.waitForSelector("#screen.drawn");
    async function pointOf(x, y) {
      const box = await view.locator("#picture").boundingBox();
      return { x: box.x + (x * box.width) / width, y: box.y + (y * box.width) / width };
    }
    const click = async (x, y) => view.mouse.click(...Object.values(await pointOf(x, y)));
    async function press(button) {
      await view.getByRole("button", { name: button }).click();
      await view.getByRole("button", { name: button === "Take over" ? "Give back" : "Take over" }).waitFor();
    }
    const agent = (body) => ask(`await taskSpace("${name}"); ${body}`);
    const titled = (title) => view.locator("#tabs [aria-current=true]", { hasText: title }).waitFor();
    return { ...opened, name, pointOf, click, press, agent, titled };
  }

  return { openView, watch };
}
