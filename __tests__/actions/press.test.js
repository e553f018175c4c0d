// A press reaches the element that was meant, or nothing.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const NOTE = `<script>window.hits = []; onclick = ({ target }) => hits.push(target.id || target.closest("tr").cells[0].textContent)</script>`;
const TABLE = `<table>${["Assam", "Sencha", "Oolong"].map((tea) => `<tr><td>${tea}<td><button>Sell</button>`).join("")}</table>${NOTE}
  <script>function swap() { const [one, two] = document.querySelectorAll("td:first-child"); [one.textContent, two.textContent] = [two.textContent, one.textContent] }</script>`;
const hits = () => page.evaluate("hits");

describeInBrowser("a press", () => {
  const { server, show } = useSdk();

  test("follows a selector whose row is sorted away as the pointer comes", async () => {
    await show(`${TABLE}<script>addEventListener("mousemove", () => setTimeout(swap), { once: true })</script>`);
    await page.click('tr:has-text("Sencha") button', { steps: 20 });
    expect(await hits()).toEqual(["Sencha"]);
  });

  test.each([{}, { force: true }])(
    "is no click if the row is sorted away while the button is down: %o",
    async (options) => {
      await show(`${TABLE}<script>onmousedown = () => setTimeout(swap)</script>`);
      const sell = page.locator("tr", { hasText: "Sencha" }).getByRole("button");
      await expect(sell.click({ delay: 200, ...options })).rejects.toThrow("while the button was down");
      expect(await hits()).toEqual([]);
    },
  );

  test.each([
    ["text=Following", `onmouseenter="textContent = 'Unfollow'"`],
    ["text=Following", `onmousedown="textContent = 'Wait'"`],
    ["[title=Follow]", `title=Follow onmouseover="setTimeout(() => removeAttribute('title'))"`],
  ])("on %s is not put off by the page's answer to the pointer: %s", async (selector, attributes) => {
    await show(`<p><button id=it ${attributes}>Following</button></p>${NOTE}`);
    await page.click(selector, { steps: 5, delay: 50, timeout: 5000 });
    expect(await hits()).toEqual(["it"]);
  });

  const LOG = `<script>window.hits = []; for (const type of ["mousedown", "mouseup", "click", "dblclick", "contextmenu"])
    document.addEventListener(type, ({ target }) => hits.push(type + " " + target.id))</script>`;
  const BUTTONS = `<style>button { display: block; height: 30px }</style><div id=form><button id=save>Save</button><button id=drop>Drop</button></div>`;
  const HINT = `<div id=hint style="height:30px">A town</div>`;

  test.each([
    ["hides its hint", `onblur="hint.hidden = true"`],
    ["shows an error", `onchange="hint.style.height = '900px'"`],
    ["draws its form anew", `onblur="save.parentNode.innerHTML += ''"`],
    ["does both", `onchange="hint.hidden = true; save.parentNode.innerHTML += ''"`],
  ])("gives each event once to a button that moves, since the field that is left %s", async (_, handler) => {
    await show(`<input aria-label=Town ${handler}>${HINT}${BUTTONS}${LOG}`);
    await page.getByLabel("Town").pressSequentially("Oslo");
    await page.do("click Save");
    expect(await hits()).toEqual(["mousedown save", "mouseup save", "click save"]);
  });

  test("does not pass to the next row's button when leaving a field takes its own row away", async () => {
    const row = (id) => `<p><input onblur="parentNode.remove()"><button id=${id}>Drop</button>`;
    await show(row("first") + row("second") + LOG);
    await page.locator("input").first().focus();
    await page
      .locator("button")
      .first()
      .click()
      .catch(() => {});
    expect(await hits()).not.toContain("click second");
  });

  test("follows a row that the first of two clicks has moved", async () => {
    await show(`${HINT}${BUTTONS}${LOG}<script>save.onclick = () => (hint.hidden = true)</script>`);
    await page.dblclick("#save");
    const click = ["mousedown save", "mouseup save", "click save"];
    expect(await hits()).toEqual([...click, ...click, "dblclick save"]);
  });

  test("opens the context menu of what has moved", async () => {
    await show(
      `${HINT}${BUTTONS}${LOG}<script>save.onmousedown = () => (hint.hidden = true); oncontextmenu = () => false</script>`,
    );
    await page.click("#save", { button: "right" });
    expect((await hits()).sort()).toEqual(["contextmenu save", "mousedown save", "mouseup save"]);
  });

  test("is not repeated on an option that acts on the way down, and whose text then shows elsewhere", async () => {
    await show(`<input id=town onblur="list.remove()"><div id=chips></div><div id=list>
      <div id=oslo onmousedown="chips.innerHTML += '<div>Oslo</div>'">Oslo</div></div>${LOG}`);
    await page.focus("#town");
    await page.do("click Oslo");
    expect((await hits()).filter((hit) => hit.startsWith("mousedown"))).toEqual(["mousedown oslo"]);
    expect(await page.innerText("#chips")).toBe("Oslo");
  });

  const KEYPAD = Array.from(
    { length: 20 },
    (_, key) => `<button id=k${key} style="width:70px;height:30px">${key}</button>`,
  ).join("");
  test.each([
    "rotate(4deg)",
    "rotate(180deg) scale(.8)",
    "scaleY(-1)",
    "skewX(25deg)",
    "perspective(700px) rotateY(-30deg) rotateX(15deg)",
    "none; zoom: 1.3",
    "none; rotate: 90deg",
  ])("lands in a frame under transform: %s", async (transform) => {
    for (const add of [server.add, server.addElsewhere]) {
      const frame = `<iframe src="${add(KEYPAD + NOTE)}" width=420 height=180 style="padding:7px;border:5px solid"></iframe>`;
      await show(`<div style="margin:160px;width:450px;transform:${transform}">${frame}</div>`);
      await page.click("#k19");
      await page.click("#k0");
      expect(await page.locator("#k0").evaluate(() => window.hits)).toEqual(["k19", "k0"]);
    }
  });

  test.each([
    "display:none",
    "visibility:hidden",
    "max-height:0;overflow:hidden",
    "opacity:0;pointer-events:none",
    "position:fixed;left:-300px",
  ])("takes the open menu's entry, where others are closed by %s", async (closed) => {
    const menu = (id, style) => `<div style="${style}"><button id=${id}>Archive</button></div>`;
    await show(
      menu("first", closed) + menu("open", "") + `<p style="height:2000px"></p>` + menu("last", closed) + NOTE,
    );
    await page.click("text=archive");
    expect(await hits()).toEqual(["open"]);
    await expect(page.getByText("Archive").click()).rejects.toThrow("matched 3 elements");
  });

  test("takes a modal's button, and not those behind it", async () => {
    await show(`<button>Delete</button><p style="height:2000px"></p><button>Delete</button>
      <dialog><button id=sure>Delete</button></dialog><script>document.querySelector("dialog").showModal()</script>${NOTE}`);
    await page.click("text=Delete");
    expect(await hits()).toEqual(["sure"]);
  });

  test.each([
    [
      "under a sticky bar",
      `<nav style="position:fixed;inset:0 0 auto;height:60px;background:#eee"></nav><button>Sell</button><p style="height:90px"></p><button>Sell</button>`,
    ],
    [
      "past a scroller's edge",
      `<div style="height:50px;overflow:auto"><button>Sell</button><p style="height:90px"></p><button>Sell</button></div>`,
    ],
  ])("does not choose between two that only scrolling sets apart: one is %s", async (_, html) => {
    await show(html);
    await expect(page.click("text=Sell")).rejects.toThrow(
      /matched 2 elements[^]*0: <button>Sell @\d+[^]*1: <button>Sell @\d+/,
    );
  });

  test("the first call after a frame has navigated sees its new document", async () => {
    for (const add of [server.add, server.addElsewhere]) {
      await show(`<iframe src="${add(`<a href="${add("<input>")}">On</a>`)}"></iframe>`);
      await page.click("a");
      await page.look();
      expect(await page.locator("input").count()).toBe(1);
    }
  });

  test.each(["class NAME { constructor() { used.push('NAME') } }", "function NAME() { used.push('NAME') }"])(
    "uses none of the page's own globals, and still waits for its timers: %s",
    async (form) => {
      const names =
        "Event CustomEvent Proxy Reflect AbortController Number Function dispatchEvent addEventListener length";
      const own = names.split(" ").map((name) => form.replaceAll("NAME", name));
      await show(`<button onclick="setTimeout(() => (textContent = 'Saved'), 300)">Save</button><img name=createEvent>
        <script>const used = []; ${own.join("; ")}</script>`);
      await page.click("button");
      expect(await page.look()).toContain("Saved");
      expect((await cdp("Runtime.evaluate", { expression: "used.join()" })).result.value).toBe("");
    },
  );
});
