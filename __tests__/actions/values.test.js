import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

const MOMENTS = [
  ["at once", "((undo) => undo())"],
  ["in a microtask", "queueMicrotask"],
  ["a frame later", "requestAnimationFrame"],
];
const boxes = (count) =>
  `<p>${`<input maxlength=1 oninput="value && (nextElementSibling ?? note).focus()">`.repeat(count)}</p><input id=note>`;

describeInBrowser("a value that did not take", () => {
  const { show } = useSdk();

  test("text that is cut is an error, and is not sent", async () => {
    await show(
      `<form onsubmit="event.preventDefault(); document.title = 'sent'"><input maxlength=4 onchange="form.requestSubmit()"></form>`,
    );
    await expect(page.fill("input", "12500")).rejects.toThrow(/it holds "1250".*verify: false/);
    await page.evaluate("document.forms[0].reset()");
    await expect(page.type("input", "12500\n")).rejects.toThrow(/it holds "1250".*no later key/);
    expect(await page.title()).toBe("");
  });

  test("a password's text is not shown, and verify: false goes on", async () => {
    const notices = watchNotices();
    await show("<input type=password maxlength=4>");
    await expect(page.fill("input", "hunter2")).rejects.toThrow("it holds 4 characters,");
    await page.fill("input", "hunter2", { verify: false });
    expect(notices()).toContain("holds 4 characters");
  });

  test.each(MOMENTS)("what the page undoes %s is an error", async (_, when) => {
    await show(`<select onchange="${when}(() => (this.value = 'Oslo'))"><option>Oslo<option>Rome</select>
      <input type=checkbox onchange="${when}(() => (this.checked = false))">
      <textarea oninput="${when}(() => (this.value = 'old'))">old</textarea>`);
    await expect(page.selectOption("select", "Rome")).rejects.toThrow(/holds \["Oslo"\].*verify: false/);
    await expect(page.check("input")).rejects.toThrow("it is not checked");
    await expect(page.locator("textarea").clear()).rejects.toThrow('it holds "old"');
    expect(await page.selectOption("select", "Rome", { verify: false })).toEqual(["Rome"]);
  });

  test("a field that is drawn anew is read in its new form", async () => {
    await show(`<div id=app><input name=a></div><script>
      app.oninput = ({ target }) => (app.innerHTML = '<input name=a value="' + target.value.slice(0, 3) + '">')</script>`);
    await page.fill("input", "abc");
    await expect(page.fill("input", "vwxyz")).rejects.toThrow('it holds "vwx"');
  });

  test("a box that takes its row away is not mistaken for the next row's", async () => {
    await show(
      `<ul onchange="innerHTML = '<li><input type=checkbox>Two'"><li><input type=checkbox>One<li><input type=checkbox>Two</ul>`,
    );
    await page.locator("input").first().check();
    expect(await page.innerText("ul")).toBe("Two");
  });

  test.each(["fill", "type"])("%s spreads a code over its boxes", async (call) => {
    await show(boxes(4));
    await page.locator("input").first()[call]("1234");
    expect(await page.locator("input").evaluateAll((all) => all.map(({ value }) => value).join())).toBe("1,2,3,4,");
  });

  test("a code that is too long for its boxes stays out of the next field", async () => {
    await show(boxes(3));
    await expect(page.locator("input").first().fill("1234")).rejects.toThrow('it holds "1 2 3"');
    expect(await page.inputValue("#note")).toBe("");
  });

  test.each([
    [
      "makes a chip",
      "fill",
      "red,",
      `oninput="if (value.endsWith(',')) out.append(value.slice(0, -1)), (value = '')"`,
      "red",
    ],
    [
      "sends and clears",
      "type",
      "hi\nho\n",
      `onkeydown="if (event.key === 'Enter') out.append(value), (value = '')"`,
      "hiho",
    ],
    [
      "shows the text late",
      "fill",
      "a\tb",
      `oninput="const text = value; value = ''; setTimeout(() => out.append((this.value = text)), 80)"`,
      "a b",
    ],
    ["goes away", "fill", "x", `oninput="out.append(value); this.remove()"`, "x"],
  ])("a field that %s has taken the text", async (_, call, text, handler, result) => {
    await show(`<div><span id=out></span><input ${handler}></div>`);
    await page[call]("input", text);
    expect(await page.innerText("#out")).toBe(result);
  });

  test("a change that navigates or asks is no error", async () => {
    await show(`<select onchange="location.search = value; selectedIndex = 0"><option>Go<option>Rome</select>
      <input type=checkbox onchange="setTimeout(confirm, 5, 'Sure?')">`);
    await page.selectOption("select", "Rome");
    expect(await page.url()).toMatch(/\?Rome$/);
    await page.check("input");
    await page.acceptDialog();
  });

  test("a label outranks another option's value", async () => {
    await show("<select><option value=2>1<option value=3>2</select>");
    const chosen = [];
    for (const choice of ["2", { value: "2" }, { label: "2" }, "3"])
      chosen.push(...(await page.selectOption("select", choice)));
    expect(chosen).toEqual(["3", "2", "3", "3"]);
  });

  test("files are compared with what the input got, though the page empties it", async () => {
    const folder = mkdtempSync(join(tmpdir(), "upload-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, "tea.txt");
    writeFileSync(file, "tea");
    await show(`<input type=file onchange="document.title = files[0].size; value = ''">`);
    await page.setInputFiles("input", file);
    expect(await page.title()).toBe("3");
    await expect(page.setInputFiles("input", folder)).rejects.toThrow("is a folder");
    await page.evaluate(`addEventListener("input", ({ target }) => {
      const empty = new DataTransfer();
      empty.items.add(new File([], "tea.txt"));
      target.files = empty.files;
    }, true)`);
    await expect(page.setInputFiles("input", file)).rejects.toThrow('got "tea.txt" of 0 bytes, and not "tea.txt" of 3');
  });

  test("a field whose script hears only keys gets keys, and one change", async () => {
    await show(`<input value=10 onblur="value = amount" onkeyup="value = amount = value.slice(0, 4)" onchange="sent.push(amount)">
      <script>var amount = "10", sent = []</script>`);
    for (const value of ["99", "7"]) await page.fill("input", value);
    await page.fill("input", "5", { clearFirst: false });
    expect(await page.evaluate("[sent, document.activeElement.localName]")).toEqual([["99", "7", "75"], "input"]);
    await expect(page.fill("input", "12500")).rejects.toThrow('it holds "1250"');
  });

  test("a form's field that decides when it is left is read after that, and keeps the focus", async () => {
    await show(`<label>Count <input onblur="value = Math.min(value, 100)"></label>`);
    await page.fill("input", "50");
    expect(await page.evaluate("document.activeElement.localName")).toBe("input");
    await expect(page.fill("input", "500")).rejects.toThrow('it holds "100"');
  });

  test("a date that a calendar without a table turns down is an error", async () => {
    const days = Array.from({ length: 30 }, (_, at) => `<span>${at + 1}</span>`).join(" ");
    await show(`<input onfocus="month.hidden = false" oninput="0" onblur="if (value > '2028') value = ''">
      <div id=month hidden style="position: absolute; width: 150px">${days}</div>`);
    await page.fill("input", "2027-03-05");
    expect(await page.evaluate("document.activeElement.value")).toBe("2027-03-05");
    await expect(page.fill("input", "2028-01-05")).rejects.toThrow("it holds nothing");
  });

  test.each([
    [
      "an inline editor",
      `<form><input id=field onblur="remove()"><button>Save</button></form><script>field.focus()</script>`,
    ],
    ["an editor that opens without the focus", `<input id=field onkeydown="0" onblur="remove()">`],
    ["an autocomplete", `<label>Town <input id=field oninput="0" onblur="remove()"></label>`],
  ])("%s is not left", async (_, html) => {
    await show(html);
    await page.fill("#field", "Oslo");
    expect(await page.evaluate("document.activeElement.value")).toBe("Oslo");
  });
});
