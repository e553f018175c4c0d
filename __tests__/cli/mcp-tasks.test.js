// The official client, with only the variables that it passes on by itself.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, LAUNCHER } from "../support/process.js";
import { place, useView } from "../support/view.js";

const site = useSite();
const keeper = useKeeper();
const { openView } = useView(site, keeper);
afterEach(() => keeper.command(["forget"]));

async function connect(...flags) {
  const client = new Client({ name: "test", version: "1" });
  const env = {
    EGO_NATIVE_HOME: keeper.home,
    HOME: folderWith(),
    EGO_NATIVE_CHROMIUM: process.env.EGO_NATIVE_CHROMIUM,
  };
  await client.connect(
    new StdioClientTransport({ command: LAUNCHER, args: ["mcp", ...flags], env, cwd: folderWith() }),
  );
  onTestFinished(() => client.close());
  const call = (name, args = {}, options = {}) => client.callTool({ name, arguments: args }, undefined, options);
  const text = async (name, args) => (await call(name, args)).content.at(-1).text;
  return { client, call, text };
}

test.runIf(process.platform === "linux")("a whole task with a hand-off, under --no-scripts --confine", async () => {
  const orders = [];
  const shop = site.add(({ url, headers }, response) => {
    const query = new URL(url, site.origin).searchParams;
    const isIn = query.get("p") === "sesame" || headers.cookie === "in=1";
    if (isIn && query.has("tea")) orders.push(query.get("tea"));
    response.writeHead(200, { "content-type": "text/html", "set-cookie": `in=${Number(isIn)}` });
    response.end(
      isIn
        ? `<title>Shop</title><form><select name=tea><option>Assam<option>Sencha</select><button>Order</button></form>${orders.length} ordered`
        : `<form><input type=password name=p autofocus ${place(100, 100)}></form>`,
    );
  });
  const { client, call, text } = await connect("--no-scripts", "--confine");
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("run");
  expect(await call("run", { script: "0" })).toMatchObject({ isError: true });
  await text("act", { steps: [["open", shop]] });
  const [url] = /http:\S+/.exec(await text("hand_off", { reason: "Sign in to the shop" }));
  expect(await text("look")).toContain("The user has control");

  const { view } = await openView([]);
  await view.goto(url);
  await view.locator("#calls").getByText("Sign in to the shop").waitFor();
  await view.locator("#screen.drawn #picture").click({ position: { x: 2, y: 2 } });
  await view.keyboard.press("Tab");
  await view.keyboard.type("sesame\n");
  await view.locator("#tabs").getByText("Shop").waitFor();
  await view.getByRole("button", { name: "Give back" }).click();
  await view.getByRole("button", { name: "Take over" }).waitFor();

  const [tea, order] = (await text("look")).match(/@\d+/g);
  expect(
    await text("act", {
      steps: [
        ["select", tea, "Sencha"],
        ["click", order],
      ],
    }),
  ).toContain("1 ordered");
  expect([orders, (await call("screenshot")).content[0].type]).toEqual([["Sencha"], "image"]);
  expect(await text("act", { steps: [["open", url]] })).toContain("cannot load the live view");
});

test("each client keeps its own space, and goes on in the one that its script has chosen", async () => {
  const [one, other] = [await connect(), await connect()];
  await one.text("act", { steps: [["open", site.add("<p>First")]] });
  expect(await other.text("run", { script: `await page.goto("${site.add("<p>Second")}")` })).toMatch(
    /Second\n\[exit status 0]/,
  );
  expect([await one.text("snapshot"), await other.text("snapshot")]).toEqual(['"First"', '"Second"']);
  await other.text("run", {
    script: `await taskSpace("named"); await page.goto("${site.add("<p>Third")}")`,
    look: false,
  });
  expect(await other.text("run", { script: 'console.log(await page.innerText("p"))', look: false })).toBe(
    "Third\n[exit status 0]",
  );
  expect(await one.call("look", { space: "nmaed" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('"named"') }],
  });
  expect(await one.text("look", { space: "named", all: true })).toContain("Third");
  expect(await one.text("look", { all: true })).toContain("First");
});

test("a script can hand off, and later take control back", async () => {
  const { call } = await connect();
  for (const script of ["await taskSpaces.handOff()", 'await taskSpaces.takeOver("default")'])
    expect(await call("run", { script })).toMatchObject({ isError: false });
});

test("the tools that only read say so, and drop no notice", async () => {
  const { client, text } = await connect();
  const { tools } = await client.listTools();
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    "look",
    "snapshot",
    "screenshot",
  ]);
  for (const name of ["snapshot", "screenshot"]) {
    await text("act", { steps: [["open", site.add("x")]] });
    await keeper.killKeeper();
    expect(await text(name)).toMatch(/ego-native: .*restored/i);
  }
});

test.each([
  ['<p style="height: 13000px">x', { fullPage: true }, /part 1 of 7: \d+×2000 of \d+×13/],
  ['<p style="height: 13000px">x', { selector: "p", part: 7 }, /part 7 of 7: \d+×1000 /],
  [
    "<canvas width=1200 height=1900></canvas><script>const pen = document.querySelector('canvas').getContext('2d'), noise = pen.createImageData(1200, 2600); noise.data.forEach((_, at) => (noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256)); pen.putImageData(noise, 0, 0)</script>",
    { fullPage: true },
    /JPEG/,
  ],
])("a screenshot fits what a model takes (%#)", async (html, options, note) => {
  const { call, text } = await connect();
  await text("act", { steps: [["open", site.add(html)]] });
  const [image, told] = (await call("screenshot", options)).content;
  expect([image.data.length < 1e6, told.text]).toEqual([true, expect.stringMatching(note)]);
});

test("steps may come as the text of a list, and an empty argument is one that was left out", async () => {
  const { text } = await connect();
  await text("act", { steps: JSON.stringify([["open", site.add("<h1>Tea</h1>")]]) });
  expect(await text("snapshot", { find: "", selector: "", space: "", page: "" })).toContain("Tea");
});

test("a slow script sends progress", async () => {
  const { call } = await connect();
  const cancel = new AbortController();
  const running = call(
    "run",
    { script: "await wait(40)" },
    { signal: cancel.signal, onprogress: () => cancel.abort("progress came") },
  );
  await expect(running).rejects.toThrow("progress came");
});
