import { join } from "node:path";
import { ensureSession } from "ego-native";
import { describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { folderWith } from "../support/process.js";
import { refOf, useSdk } from "../support/sdk.js";

const recording = (...types) =>
  `<script>var seen = []; for (const type of ${JSON.stringify(types)}) addEventListener(type, (event) => seen.push(event))</script>`;
const seen = (...members) =>
  page.evaluate(
    (names) => window.seen.map((event) => names.map((name) => event[name]?.id ?? event[name]).join(" ")),
    members,
  );
const COVER = `<div id=cover style="position: fixed; inset: 0"></div>`;
const later = (code) => `<script>setTimeout(() => { ${code} }, 400)</script>`;

describeInBrowser("actions", () => {
  const { show, server } = useSdk();

  describe("a click waits for an element that", () => {
    const button = "<button id=b>Go</button>";
    test.each([
      ["comes late", later(`document.body.innerHTML = "${button}"`)],
      ["is hidden", `<button id=b hidden>Go</button>${later("b.hidden = false")}`],
      ["is disabled", `<button id=b disabled>Go</button>${later("b.disabled = false")}`],
      ["is covered", button + COVER + later("cover.remove()")],
      ["is replaced", `<button id=b disabled>Go</button>${later(`b.outerHTML = "${button}"`)}`],
      [
        "is far below a sticky header",
        `<div style="position: sticky; top: 0; height: 70vh"></div><div style="height: 3000px"></div>${button}<div style="height: 3000px"></div>`,
      ],
      [
        "gets covered as the mouse arrives",
        `${button}<script>b.addEventListener("mouseover", () => {
        document.body.insertAdjacentHTML("beforeend", '${COVER}'); setTimeout(() => cover.remove(), 200) }, { once: true })</script>`,
      ],
    ])("%s", async (_, html) => {
      await show(`<body>${recording("click")}${html}`);
      await page.locator("#b").click();
      expect(await seen("target", "isTrusted")).toEqual(["b true"]);
    });

    test("moves", async () => {
      await show(`<button id=b onclick="document.title = this.getAnimations().length">Go</button>`);
      await page.evaluate("void b.animate({ translate: ['0', '300px'] }, 700)");
      await page.locator("#b").click();
      expect(await page.title()).toBe("0");
    });
  });

  test.each([
    ["", "no element matches"],
    ["<button hidden>", "is not visible"],
    ["<fieldset disabled><button>Go", "is not enabled"],
    [`<button>Go</button>${COVER}`, 'is covered by <div id="cover">'],
    [
      `<button id=b>Go</button><script>b.animate({ translate: ["0", "300px"] }, { duration: 999, iterations: 1e9 })</script>`,
      "is not still",
    ],
  ])("a timeout says what failed: %#", async (html, reason) => {
    await show(html);
    await expect(page.locator("button").click({ timeout: 1000 })).rejects.toThrow(reason);
  });

  test("a click that navigates returns on the new page, through a redirect", async () => {
    const destination = server.addLate("<title>There</title>", 300);
    await show(
      `<a href="${server.add((_, response) => response.writeHead(302, { location: destination }).end())}">Go</a>`,
    );
    await page.getByRole("link").click();
    expect(await page.info()).toMatchObject({ url: destination, title: "There" });
  });

  test("a click may open a dialog, lead nowhere, or close its tab", async () => {
    await show(`<button onclick="document.title = confirm('Sure?')">Ask</button>
      <a href="${server.add((_, response) => response.writeHead(204).end())}">Empty</a><a href="#x">Hash</a><a href="javascript:void 0">Script</a>`);
    for (const name of ["Empty", "Hash", "Script", "Ask"]) await page.getByText(name).click({ timeout: 600_000 });
    expect((await page.info()).dialog).toMatchObject({ type: "confirm", message: "Sure?" });
    await expect(page.getByText("Ask").click()).rejects.toThrow(/confirm dialog is open.*handleJavaScriptDialog/);
    await cdp("Page.handleJavaScriptDialog", { accept: true });
    expect(await page.title()).toBe("true");
    await browser.openOrReuseTab(server.add(`<button onclick="window.close()">Close</button>`));
    await page.getByText("Close").click();
    await expect.poll(browser.listTabs).toHaveLength(1);
  });

  test("a lost session is replaced, also in the middle of a wait", async () => {
    await show(`${recording("click")}<button id=b hidden>Go</button>`);
    const lose = async () => cdp("Target.detachFromTarget", { sessionId: await ensureSession() });
    await lose();
    const clicked = page.locator("#b").click();
    // This call is behind the click's first try on the new session.
    await page.locator("#b").waitFor({ state: "attached" });
    await lose();
    await page.evaluate("b.hidden = false");
    await clicked;
    expect(await seen("target")).toEqual(["b"]);
  });

  test("pointer options, dblclick, hover and the mouse", async () => {
    await show(
      `${recording("mousedown", "dblclick")}<div id=d style="position: absolute; inset: 0; height: 3000px"></div>`,
    );
    const area = page.locator("#d");
    await area.click({ position: { x: 5, y: 6 }, button: "middle", modifiers: ["Shift"], label: "Pressing" });
    await area.dblclick({ position: { x: 7, y: 8 } });
    await page.mouse.click(9, 9, { delay: 1 });
    await page.mouse.move(20, 30, { steps: 2 });
    await page.mouse.down();
    await page.mouse.up();
    await page.mouse.dblclick(1, 2);
    expect(await seen("type", "x", "y", "button", "shiftKey")).toEqual([
      "mousedown 5 6 1 true",
      "mousedown 7 8 0 false",
      "mousedown 7 8 0 false",
      "dblclick 7 8 0 false",
      "mousedown 9 9 0 false",
      "mousedown 20 30 0 false",
      "mousedown 1 2 0 false",
      "mousedown 1 2 0 false",
      "dblclick 1 2 0 false",
    ]);
    expect((await taskSpaces.list()).at(-1).state).toBe("Pressing");
    await page.mouse.wheel(0, 200);
    expect(await page.waitForFunction("scrollY === 200")).toBe(true);
    await show(`<div style="height: 3000px"></div><p>Below</p>`);
    await page.locator("p").scrollIntoViewIfNeeded();
    expect((await page.info()).sy).toBeGreaterThan(2000);
    await page.locator("p").hover();
    expect(await page.locator("p:hover").count()).toBe(1);
  });

  test("dragTo, with native drag and drop", async () => {
    await show(`<p id=from draggable=true ondragstart="event.dataTransfer.setData('text', 'load')">From</p><div style="height: 2000px"></div>
      <p id=to ondragover="return false" ondrop="this.innerText = event.dataTransfer.getData('text'); return false">To</p>`);
    await page.locator("#from").dragTo(page.locator("#to"));
    expect(await page.locator("#to").innerText()).toBe("load");
  });

  test("fill replaces text in any field, as a controlled input expects", async () => {
    await show(`<input id=c value=old><textarea>old</textarea><div contenteditable>old <b>x</b></div><input type=date><input type=number>
      <script>
        // Like React: a value that is set from script is not reported as a change.
        const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        for (const input of document.querySelectorAll("input")) {
          let known = input.value;
          Object.defineProperty(input, "value", { get: native.get, set(value) { native.set.call(this, (known = value)) } });
          input.oninput = () => input.value !== known && (input.value = input.dataset.state = input.value);
        }
      </script>`);
    const text = `"'\`\${x} 😀</script>`;
    for (const selector of ["#c", "textarea", "div"]) await page.locator(selector).fill(text);
    await page.locator("[type=date]").fill("2030-01-02");
    expect(await page.locator("[data-state]").evaluateAll((all) => all.map((one) => one.dataset.state))).toEqual([
      text,
      "2030-01-02",
    ]);
    expect([await page.locator("textarea").inputValue(), await page.locator("div").innerText()]).toEqual([text, text]);
    await page.locator("#c").clear();
    expect(await page.locator("#c").getAttribute("data-state")).toBe("");
    await expect(page.locator("[type=number]").fill("abc")).rejects.toThrow("does not accept that value");
  });

  test("keys, chords and a form that Enter submits", async () => {
    await show(
      `${recording("keydown")}<form action="${server.add("<title>Sent</title>")}"><input name=q value=a></form>`,
    );
    const input = page.locator("input");
    await input.pressSequentially("B😀");
    await page.keyboard.down("Shift");
    await page.keyboard.press("Digit1");
    await page.keyboard.up("Shift");
    await page.keyboard.insertText("é");
    await page.keyboard.press("Shift++");
    expect(await input.inputValue()).toBe("aB😀!é+");
    expect(await seen("key", "code")).toEqual(["B KeyB", "Shift ShiftLeft", "! Digit1", "Shift ShiftLeft", "+ Equal"]);
    await input.focus();
    await page.keyboard.press("Control+A");
    await page.keyboard.type("new");
    await expect(page.keyboard.press("Entr")).rejects.toThrow('"Entr"');
    await input.press("Enter");
    expect([await page.title(), await page.url()]).toEqual(["Sent", expect.stringMatching(/\?q=new$/)]);
  });

  test("checkboxes, selects and files", async () => {
    await show(`${recording("change")}<label><input id=box type=checkbox> Box</label><input id=stuck type=checkbox onclick="return false">
      <select id=s multiple><option value=a>Ant<option value=b>Bee<option value=c>Cat</select><input id=f type=file multiple hidden>`);
    const [box, select, file] = [page.getByText("Box"), page.locator("#s"), page.locator("#f")];
    await box.check();
    await box.setChecked(true);
    expect(await box.isChecked()).toBe(true);
    await box.uncheck();
    await expect(page.locator("#stuck").check()).rejects.toThrow("did not change its state");
    expect([await select.selectOption("Bee"), await select.selectOption(["a", { index: 2 }])]).toEqual([
      ["b"],
      ["a", "c"],
    ]);
    expect(await select.locator("option:checked").allTextContents()).toEqual(["Ant", "Cat"]);
    await expect(select.selectOption("Dog", { timeout: 0 })).rejects.toThrow(
      'no option "Dog" among ["Ant","Bee","Cat"]',
    );
    const files = () =>
      file.evaluate((input) => Promise.all([...input.files].map(async (one) => `${one.name} ${await one.text()}`)));
    await file.setInputFiles(join(folderWith({ "é.txt": "disk" }), "é.txt"));
    expect(await files()).toEqual(["é.txt disk"]);
    await file.setInputFiles([{ name: "b.txt", buffer: Buffer.from("memory") }]);
    expect(await files()).toEqual(["b.txt memory"]);
    await expect(file.setInputFiles("/missing")).rejects.toThrow("no file to upload at /missing");
    expect(await seen("target")).toEqual(["box", "box", "s", "s", "f", "f"]);
  });

  test.each([
    ["same-process", "add", "add"],
    ["cross-origin", "addElsewhere", "addElsewhere"],
    ["doubly cross-origin", "addElsewhere", "add"],
  ])("refs work in nested %s frames, out of view", async (_, outer, inner) => {
    const framed = (url) =>
      `<div style="height: 1500px"></div><iframe src="${url}" style="border: 9px solid; padding: 7px; width: 80%"></iframe>`;
    const form = `<body style="margin: 0"><input aria-label=Card id=card><div style="height: 900px"></div><button onclick="this.innerText = 'Paid ' + card.value">Pay</button>`;
    await show(framed(server[outer](framed(server[inner](form)))));
    await page.locator(await refOf("Card")).fill("4242");
    const pay = page.locator(await refOf("Pay"));
    await pay.click();
    expect(await pay.innerText()).toBe("Paid 4242");
    expect((await pay.boundingBox()).x).toBe(2 * (8 + 9 + 7));
  });
});
