// What a person needs to finish any sign-in: keys, pickers, the clipboard and files.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { place, useView } from "../support/view.js";

const site = useSite();
const keeper = useKeeper();
const { watch } = useView(site, keeper);

const field = (attributes = "", top = 100) =>
  `<input ${attributes} ${place(100, top)} oninput="document.title = 'Is ' + value">`;

test("keys go nowhere once their space has closed", async () => {
  await keeper.round(
    `await taskSpace("other"); await page.goto("${site.add(field("autofocus"))}"); await taskSpaces.handOff()`,
  );
  const { view, click, press, titled, name } = await watch(field());
  await press("Take over");
  await click(150, 120);
  await view.keyboard.type("hun");
  await titled("Is hun");
  await keeper.command(["close", name]);
  await view.getByText("This space has closed").waitFor();
  await view.keyboard.type("ter2");
  expect(await keeper.ask('await takeOverTaskSpace("other"); return page.inputValue("input")')).toBe("");
  await keeper.command(["close", "other"]);
});

test.each([
  ["a double click", (button) => button.dblclick()],
  [
    "Enter",
    async (button, view) => {
      await button.click();
      await view.keyboard.press("Enter");
    },
  ],
])("control stays after %s on Take over, and the keys go to the page", async (_, takeOver) => {
  const { view, titled } = await watch(field("autofocus"));
  await takeOver(view.locator("#control"), view);
  await view.keyboard.type("ab");
  await titled("Is ab");
  expect(await view.locator("#control").innerText()).toBe("Give back");
});

test("HTTP authentication gets a box, and the agent is told what is asked for", async () => {
  const guarded = site.add(({ headers }, response) =>
    headers.authorization === `Basic ${btoa("ada:right")}`
      ? response.setHeader("content-type", "text/html").end("<title>Inside</title>")
      : response.writeHead(401, { "www-authenticate": 'Basic realm="Stock room"' }).end(),
  );
  const { view, press, titled, keep, name } = await watch("x");
  expect((await keeper.command(["--space", name, "open", guarded])).stderr).toMatch(
    /name and (a )?password.*Stock room|Stock room.*name and (a )?password/,
  );
  await press("Take over");
  for (const password of ["wrong", "right"]) {
    await view.getByLabel("Name", { exact: true }).fill("ada");
    await view.getByLabel("Password", { exact: true }).fill(password);
    await keep("sign-in");
    await view.keyboard.press("Enter");
    if (password === "wrong") await view.getByText("were not accepted").waitFor();
  }
  await titled("Inside");
});

test.each([
  ["date", "2031-02-03", 292],
  ["time", "14:30", 292],
  ["color", "#102030", 150],
])("a %s picker opens in the view", async (type, value, x) => {
  const { view, click, press, titled, keep } = await watch(field(`type=${type}`));
  await press("Take over");
  await click(x, 120);
  await view.getByLabel("Value").fill(value);
  await keep(`picker-${type}`);
  await view.getByRole("button", { name: "Choose" }).click();
  await titled(`Is ${value}`);
});

test("a datalist's suggestions are shown, and typing goes on", async () => {
  const { view, click, press, titled } = await watch(
    `${field("list=teas")}<datalist id=teas><option>Assam<option>Sencha</datalist>`,
  );
  await press("Take over");
  await click(150, 120);
  await view.getByRole("option", { name: "Assam" }).waitFor();
  await view.keyboard.type("se");
  await titled("Is se");
  await view.getByRole("option", { name: "Assam" }).waitFor({ state: "detached" });
  await view.getByRole("option", { name: "Sencha" }).click();
  await titled("Is Sencha");
});

test("what the site's own button has copied is what is pasted", async () => {
  const { view, click, press, titled } = await watch(
    `${field()}<button ${place(100, 200)} onclick="navigator.clipboard.writeText('CODE-7')">Copy</button>`,
  );
  await view.evaluate(() => navigator.clipboard.writeText("the password"));
  await press("Take over");
  await click(150, 220);
  await click(150, 120);
  await view.keyboard.press("ControlOrMeta+V");
  await titled("Is CODE-7");
});

test("a cut from an email field can be pasted, on a Russian layout too", async () => {
  const { view, click, press, titled } = await watch(field("type=email value=ada@example.com") + field("", 200));
  const input = await view.context().newCDPSession(view);
  const chord = async (key, code, commands) => {
    for (const type of ["rawKeyDown", "keyUp"])
      await input.send("Input.dispatchKeyEvent", {
        type,
        key,
        code,
        modifiers: 2,
        windowsVirtualKeyCode: code.charCodeAt(3),
        commands: type === "keyUp" ? [] : commands,
      });
  };
  await press("Take over");
  await click(290, 120);
  await chord("ф", "KeyA");
  await chord("ч", "KeyX");
  await expect.poll(() => view.evaluate(() => navigator.clipboard.readText())).toBe("ada@example.com");
  await click(150, 220);
  await chord("м", "KeyV", ["paste"]);
  await titled("Is ada@example.com");
});

test("a confirm that opens amid typing waits for a deliberate answer", async () => {
  const { view, click, press, titled } = await watch(
    `<input ${place(100, 100)} oninput="if (value === 'a') document.title = confirm('Delete all?') ? 'Deleted' : 'Kept'">`,
  );
  await press("Take over");
  await click(150, 120);
  while (!(await view.getByText("Delete all?").isVisible())) await view.keyboard.press("a");
  await view.keyboard.type(" b \n");
  await view.getByRole("button", { name: "Cancel" }).click();
  await titled("Kept");
});

test("a list sends the page no stray key, and closes once it is stale", async () => {
  let remove;
  const later = site.add((_, response) => (remove = () => response.end()));
  const { view, click, press, agent } =
    await watch(`<select ${place(100, 100)} onfocus="fetch('${later}').then(() => this.remove())"><option>One<option>Two</select>
    <script>keys = []; onkeydown = onkeyup = ({ key }) => keys.push(key)</script>`);
  await press("Take over");
  await click(150, 120);
  await view.getByRole("option", { name: "Two" }).waitFor();
  await expect.poll(() => remove).toBeDefined();
  remove();
  await view.locator("#prompt").waitFor({ state: "hidden" });
  await press("Give back");
  expect(await agent("return page.evaluate('keys')")).toEqual([]);
});

test("a finger drags a slider", async () => {
  const { view, pointOf, press, titled } = await watch(`<body style="height: 3000px">${field("type=range value=0")}`, {
    hasTouch: true,
  });
  await press("Take over");
  const input = await view.context().newCDPSession(view);
  const touch = async (type, x) =>
    input.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [await pointOf(x, 122)] : [] });
  await touch("touchStart", 110);
  for (const x of [150, 220, 280, 340]) await touch("touchMove", x);
  await touch("touchEnd");
  await titled("Is 100");
});

test("a large file arrives in spite of Give back, and a download reaches the person", async () => {
  const file = site.add((_, response) =>
    response.setHeader("content-disposition", "attachment; filename=codes.txt").end("1 2 3"),
  );
  const { view, click, press, agent } = await watch(
    `<input type=file ${place(100, 100)}><a href="${file}" ${place(100, 200)}>Codes</a>`,
  );
  await press("Take over");
  const downloading = view.waitForEvent("download");
  await click(110, 210);
  const download = await downloading;
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["codes.txt", "1 2 3"]);
  await click(130, 110);
  // A buffer would be decoded in the view's own thread, which takes seconds.
  await view.getByLabel("Files").setInputFiles(`${folderWith({ "scan.pdf": Buffer.alloc(9 << 20, 7) })}/scan.pdf`);
  const shown = view.getByRole("progressbar", { name: "Sending scan.pdf" }).waitFor();
  await view.getByRole("button", { name: "Send" }).click();
  await Promise.all([shown, press("Give back")]);
  expect(await agent("return page.evaluate('document.querySelector(`input`).files[0].size')")).toBe(9 << 20);
});

test("a prompt is still there after a visit to another window", async () => {
  const { view, click, press, titled } = await watch(
    `<button ${place(100, 100)} onclick="document.title = prompt('Code?')">Ask</button>`,
  );
  await press("Take over");
  await click(150, 120);
  await view.getByLabel("Answer").fill("12");
  // A headless browser hides no page.
  for (const hidden of [true, false])
    await view.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await view.keyboard.type("34\n");
  await titled("1234");
});
