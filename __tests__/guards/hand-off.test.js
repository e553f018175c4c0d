// What a person types while they have control must not reach the agent, by any way.
import { expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { place, useView } from "../support/view.js";

const TYPED = "Pl4nted-word";
const site = useSite();
const keeper = useKeeper();
const { watch } = useView(site, keeper);
const ALL_THAT_IS_KEPT = `const all = { all: true, secrets: true };
  return JSON.stringify([await page.consoleMessages(all), await page.requests(all), await page.url(), await browser.listTabs(), await page.look({ all: true }), await cdp("Page.getNavigationHistory")])`;

async function expectNoTrace({ agent, name }) {
  expect(await agent(ALL_THAT_IS_KEPT)).not.toContain(TYPED);
  expect((await keeper.command(["log", name, "--json"])).stdout).not.toContain(TYPED);
}

test("not by the console of the page, a cross-site frame or a worker, nor by a waiting listener", async () => {
  const frame = site.addElsewhere(
    "<script>onmessage = ({ data }) => { console.log(data); parent.postMessage('frame', '*') }</script>",
  );
  const watched =
    await watch(`<input type=password ${place(100, 100)} onchange="console.log(value); frames[0].postMessage(value, '*'); worker.postMessage(value)"><iframe src="${frame}" hidden></iframe>
    <script>
      const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => { console.log(data); postMessage(0) }"])));
      let answers = 0;
      onmessage = worker.onmessage = () => (document.title = ++answers + " logged");
    </script>`);
  const { view, click, press, titled, name } = watched;
  const waiting = keeper.begin([], {
    input: `const task = await taskSpace("${name}"); page.on("console", (message) => console.log(message.text())); await page.title();
    await task.handOff(); console.warn("handed off"); await task.waitForControl({ interval: 50 });
    await page.evaluate("console.log('afterwards')"); await cdp("Runtime.enable"); await look()`,
  });
  await waiting.heard("handed off");
  await view.reload();
  await view.waitForSelector(".has-control #screen.drawn");
  await click(150, 120);
  await view.keyboard.type(TYPED);
  await view.keyboard.press("Tab");
  await titled("2 logged");
  await press("Give back");
  const { stdout, stderr } = await waiting.done;
  expect(stdout).toContain("afterwards");
  expect(stdout + stderr).not.toContain(TYPED);
  await expectNoTrace(watched);
});

test("not by a sign-in that is redirected after Give back, or reloaded", async () => {
  let release;
  const welcome = site.add("<title>Welcome</title>");
  const signIn = site.add((_, response) => (release = () => response.writeHead(307, { location: welcome }).end()));
  const watched = await watch(
    `<form method=post action="${signIn}"><input type=password name=p ${place(100, 100)}></form>`,
  );
  const { view, click, press, titled, agent } = watched;
  await press("Take over");
  await click(150, 120);
  await view.keyboard.type(`${TYPED}\n`);
  await expect.poll(() => release).toBeDefined();
  await press("Give back");
  release();
  await titled("Welcome");
  await agent("await page.reload(); return 0");
  expect(await agent("return JSON.stringify(await page.requests({ all: true }))")).toContain("POST");
  await expectNoTrace(watched);
});

test.each([
  ["before the host", (url) => url.replace("//", `//ada:${TYPED}@`)],
  ["in the query", (url) => `${url}?password=${TYPED}`],
])("not by an address with a password %s", async (_, withPassword) => {
  const watched = await watch("x");
  await watched.press("Take over");
  await watched.view.getByLabel("Address").fill(withPassword(site.add("<title>Inside</title>")));
  await watched.view.keyboard.press("Enter");
  await watched.titled("Inside");
  await watched.press("Give back");
  await expectNoTrace(watched);
});
