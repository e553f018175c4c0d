// What the view tells a person who watches: the state, the steps, the pointer, and what calls for them.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { place, useView } from "../support/view.js";

const site = useSite();
const keeper = useKeeper();
const { watch } = useView(site, keeper);

test("a hand-off shows its reason as text: in the view, its title and `spaces`", async () => {
  const { view, agent, keep, name } = await watch("x");
  const holder = view.locator("#spaces [aria-current=true] .holder");
  await holder.getByText("Idle").waitFor();
  await agent('await page.click("#none", { timeout: 1 })').catch(() => {});
  await holder.getByText("Failed").waitFor();
  await agent(`await (await taskSpace("${name}")).handOff({ reason: "Enter the <b>code</b>" }); return 0`);
  await view.locator("#calls").getByText("Enter the <b>code</b>").waitFor();
  await keep("waiting");
  expect(await view.title()).toContain("Waiting for you: Enter the <b>code</b>");
  expect((await keeper.command(["spaces"])).stdout).toContain('Waiting for you: "Enter the <b>code</b>"');
});

test("the timeline shows each step, with a picture", async () => {
  const { view, agent, keep } = await watch("<button>&lt;i>Save</button>");
  await agent('await page.click("button", { label: "Save it" }); return 0');
  const step = view.locator("#timeline .step", { hasText: 'click button "<i>Save"' });
  await step.getByRole("img").waitFor();
  await keep("timeline");
  expect(await step.innerText()).toContain("Save it");
});

test("a connection that stalls says so", async () => {
  const { view, url } = await watch("x");
  const pairs = [];
  const relay = createServer((near) => {
    const far = connect(new URL(url).port, "127.0.0.1");
    for (const socket of [near, far]) socket.on("error", () => {});
    pairs.push([near, far]);
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => pairs.flat().forEach((socket) => socket.destroy()));
  await once(relay, "listening");
  await view.goto(Object.assign(new URL(url), { port: relay.address().port }).href);
  await view.waitForSelector("#screen.drawn");
  relay.close();
  for (const [near, far] of pairs) far.unpipe(near);
  await view.getByText("Disconnected", { exact: true }).waitFor();
  expect(await view.locator("#notice").innerText()).toContain("Trying again");
});

test("a stopped view says that it is over", async () => {
  const { view } = await watch("x");
  await keeper.command(["view", "--stop"]);
  await view.getByText("This view is over").waitFor();
  expect(await view.locator("#control").isEnabled()).toBe(false);
});

test("each action has its own pointer and label, and the view follows the agent's tab", async () => {
  const second = site.add(
    `<title>Second</title><button ${place(100, 100)}>Next</button><input aria-label=Name ${place(100, 300)}><a href=# ${place(100, 500)}>Delete account</a>`,
  );
  const { view, agent, titled, pointOf } = await watch("<title>First</title>");
  const pointsAt = async (label, y) => {
    await view.locator("#pointer").getByText(label).waitFor();
    const wanted = (await pointOf(0, y)).y;
    await expect.poll(async () => Math.abs((await view.locator("#pointer").boundingBox()).y - wanted)).toBeLessThan(20);
  };
  await agent(`await browser.openOrReuseTab("${second}"); await page.click("button", { label: "Go on" }); return 0`);
  await titled("Second");
  await pointsAt("Go on", 120);
  await agent('await page.fill("input", "Ada"); return 0');
  await pointsAt('fill textbox "Name"', 320);
  await agent('await page.click("a"); return 0');
  await pointsAt('click link "Delete account"', 520);

  await view.locator("#tabs").getByText("First").click();
  await view.getByText("The agent is in another tab").waitFor();
  await view.locator("#tabs").getByText("Agent", { exact: true }).click();
  await agent(`await browser.openOrReuseTab("${site.add("<title>Third</title>")}"); return 0`);
  await titled("Third");
});

test.each([
  ["wide", { viewport: { width: 1280, height: 720 } }],
  ["phone", { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true }],
])("long names can be told apart, and the chosen tab is in sight (%s)", async (size, options) => {
  const names = ["January", "February"].map(
    (month) => `Reconcile the supplier invoices of the northern region for ${month}`,
  );
  for (const name of names) await keeper.round(`await taskSpace("${name}"); await page.goto("about:blank")`);
  onTestFinished(() => Promise.all(names.map((name) => keeper.command(["close", name]))));
  const { view, agent, titled, keep } = await watch("x", options);
  const pages = Array.from({ length: 7 }, (_, at) =>
    site.add(`<title>Invoice of the northern region, number ${at}</title>`),
  );
  await agent(`for (const url of ${JSON.stringify(pages)}) await browser.openOrReuseTab(url); return 0`);
  await titled("number 6");
  const measure = () =>
    view.locator("nav button").evaluateAll((buttons) =>
      buttons.map((button) => {
        const { left, right, height } = button.getBoundingClientRect();
        const isCut = [...button.querySelectorAll("strong, span[title]")].some(
          (part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1,
        );
        return { height, isCut, isOutOfSight: button.ariaCurrent === "true" && (left < -1 || right > innerWidth + 1) };
      }),
    );
  await expect
    .poll(async () => (await measure()).filter(({ isCut, isOutOfSight }) => isCut || isOutOfSight))
    .toEqual([]);
  await keep(`crowded-${size}`);
  expect(Math.min(...(await measure()).map(({ height }) => height))).toBeGreaterThanOrEqual(options.hasTouch ? 44 : 28);
});

test("a person approves and refuses writes, and allows a host", async () => {
  const saved = [];
  const save = site.add((request, response) => response.end(String(saved.push(request.method))));
  const other = site.addElsewhere("<title>Sign-in elsewhere</title>");
  await keeper.command(["stop"]);
  const html = `<button onclick="fetch('${save}', { method: 'POST', body: new URLSearchParams({ to: '<b>Ada' }) }).then(() => 'Sent', () => 'Refused').then((said) => (document.title = said))">Pay</button>`;
  const { view, agent, titled, keep, name } = await watch(html, {}, [
    "--writes=ask",
    `--allow-host=${new URL(site.origin).host}`,
  ]);
  for (const [answer, title, count] of [
    ["Refuse", "Refused", 0],
    ["Approve", "Sent", 1],
  ]) {
    await agent('await page.click("button"); return 0');
    await view.locator("#calls dd").getByText("<b>Ada").waitFor();
    await keep("approval");
    await view.getByRole("button", { name: answer }).click();
    await titled(title);
    expect(saved).toHaveLength(count);
  }
  const open = () => keeper.command(["--space", name, "open", other]);
  expect((await open()).stderr).toContain("blocked");
  await view.getByRole("button", { name: /^Allow / }).click();
  await view.getByText("is allowed until").waitFor();
  expect((await open()).stdout).toContain("Sign-in elsewhere");
});
