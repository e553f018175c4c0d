// Open a form, fill it, click, and read the next page; in milliseconds.
import { openSite } from "../../examples/site.mjs";
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";

const [{ page, close }, site] = [await CLIENTS[subject](), await openSite()];
const isPuppeteer = subject === "puppeteer";
const open = () => page.goto(site.origin);
async function task() {
  await open();
  await page.locator("[name=name]").fill("Ada");
  await Promise.all([isPuppeteer && page.waitForNavigation(), page.locator("button").click()]);
  const text = await (isPuppeteer
    ? page.$eval("h1", (heading) => heading.textContent)
    : page.locator("h1").textContent());
  check(text === "Thanks, Ada", "the task");
}
await timeOf(5, task);
finish({
  task: await timeOf(size, task),
  goto: await timeOf(size, open),
  click: await timeOf(size, () => page.locator("[name=gift]").click()),
});
await close();
site.close();
