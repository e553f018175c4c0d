// Steps on what component libraries draw in place of the browser's own controls.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("controls that libraries draw", () => {
  const { show } = useSdk();

  test("a switch whose wrapper holds its checkbox is in the look, and is checked by its label", async () => {
    await show(`<label><span>Send a copy</span><div style="cursor:pointer;position:relative;width:44px;height:24px">
      <input id=copy type=checkbox style="opacity:0;position:absolute;inset:0;width:100%"><span></span></div></label>`);
    expect(await page.look()).toMatch(/checkbox Send a copy @\d+/);
    await page.do('check "Send a copy"');
    expect(await page.isChecked("#copy")).toBe(true);
  });

  test("handlers that a library delegates are found, also where two reach one element, and stars are told apart", async () => {
    const stars = [1, 2, 3].map((value) => `<i class=icon-star data-value=${value}></i>`).join("");
    await show(`<style>i { display: inline-block; width: 18px; height: 18px }</style><p>Rating <span id=stars>${stars}<a>clear</a></span>
      <script>stars.jQuery1 = {}; stars.onclick = ({ target }) => (document.title = target.dataset.value);
      window.jQuery = { _data: (node) => node === stars && { click: [{ selector: "[data-value]" }, { selector: "i" }] } }</script>`);
    expect(await page.look()).toMatch(/star 1 @\d+ · star 2 @\d+ · star 3 @\d+/);
    await page.do('click "star 3"');
    expect(await page.title()).toBe("3");
  });

  test("an editor goes by the label of the field that it stands for, and by its own name too", async () => {
    await show(`<div><label for=own>Description</label><textarea id=own hidden></textarea>
      <div id=editor contenteditable aria-label="Rich text area"></div></div>`);
    await page.do("fill Description One");
    expect(await page.innerText("#editor")).toBe("One");
    await page.do('fill "Rich text area" Two');
    expect(await page.innerText("#editor")).toBe("Two");
  });

  test("a passage of plain text is selected by a drag, but not in a link", async () => {
    await show(`<p onmouseup="document.title = getSelection()">Order <b>59739</b> was crushed, and order 12 was not.</p><a href=/away>Go far away</a>`);
    await page.do('highlight crushed "59739 was"');
    expect(await page.title()).toBe("59739 was");
    await expect(page.do('highlight "Go far away" far')).rejects.toThrow("would not select it");
  });

  test("words wait for an application whose splash screen spins", async () => {
    await show(`<script>onload = () => new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 150, 1); setTimeout(postMessage, 1800, 2)"]))).onmessage = ({ data }) => {
        document.body.innerHTML = data === 2 ? "<label>Name <input></label>" : "<p>Opening the connection to the local database, one moment…</p><svg id=ring></svg>";
        if (data === 1) ring.animate({ rotate: "1turn" }, { duration: 900, iterations: Infinity });
      }</script><p>Version 3`);
    await page.do("fill Name Ada");
    expect(await page.inputValue("input")).toBe("Ada");
  });

  test("an option is filtered for where its list scrolls back", async () => {
    await show(`<button role=combobox aria-label=Column aria-controls=list aria-expanded=false id=box>None</button>
      <div id=popup hidden><input id=filter><div id=list role=listbox style="height:60px;overflow:auto"></div><div style="height:400px"></div></div>
      <script>const draw = () => (list.innerHTML = [..."ABCDEFGH"].map((one) => "Column " + one).filter((one) => one.includes(filter.value)).map((one) => "<div role=option style='height:30px'>" + one + "</div>").join(""));
      const show = (isOpen) => { popup.hidden = !isOpen; box.ariaExpanded = isOpen; filter.value = ""; draw(); if (isOpen) filter.focus() };
      box.onclick = () => show(popup.hidden); filter.oninput = draw; list.onscroll = () => (list.scrollTop = 0);
      list.onclick = ({ target }) => { box.textContent = target.textContent; show(false) }</script>`);
    await page.do('select Column "Column G"');
    expect(await page.innerText("#box")).toBe("Column G");
  });

  test("try says when what it skips is there, but behind a dialog", async () => {
    await show("<button>Accept</button><dialog id=ask><button>Later</button></dialog><script>ask.showModal()</script>");
    expect(await page.do("try click Accept")).toContain("[skipped: click Accept, which is on the page, but out of reach]");
  });

  test("a date and time may have a space, and seconds of zero", async () => {
    await show("<label>Start <input type=datetime-local></label>");
    await page.do('fill Start "2026-03-04 10:30:00"');
    expect(await page.inputValue("input")).toBe("2026-03-04T10:30");
    await expect(page.do('fill Start "2026-13-04 10:30"')).rejects.toThrow("does not accept");
  });

  test("a ref does not pass to the like row that a form adds", async () => {
    const cell = (text) => `<div class=cell><button onclick="document.title = this.closest('.line').id">${text}</button><select aria-hidden=true style="position:absolute;width:1px;height:1px"></select></div>`;
    const line = (id, lead, column) => `<div class=line id=${id} style="display:flex"><div class=cell>${lead}</div>${cell(column)}${cell("contains")}</div>`;
    await show(`<div id=lines>${line("first", "Where", "channel")}</div>`);
    const [, ref] = /contains (@\d+)/.exec(await page.look());
    await page.evaluate((html) => lines.insertAdjacentHTML("beforeend", html), line("second", "<button>And</button>", "text"));
    await page.look();
    await page.do(`click ${ref}`).catch(() => {});
    expect(await page.title()).not.toBe("second");
  });

  test("a button of a toolbar keeps its ref while its neighbours change", async () => {
    const draw = (count) => `<div class=group><button>${count} Actions</button><button onclick="document.title = 'open'">Filters</button></div>
      <div class=group><button>Import</button><button>Export</button></div>`;
    await show(`<style>.group { display: inline-block }</style><div id=bar>${draw("No")}</div>`);
    const [, ref] = /Filters (@\d+)/.exec(await page.look());
    await page.evaluate((html) => (bar.innerHTML = html), draw("Eighteen"));
    await page.do(`click ${ref}`);
    expect(await page.title()).toBe("open");
  });

  test("a table of plain boxes keeps its columns where cells are empty, with a header or without", async () => {
    const row = (name, ...texts) => `<div class=${name} style="display:flex">${texts.map((text) => `<div class=cell style="width:90px">${text}</div>`).join("")}</div>`;
    const rows = `<div id=rows>${row("row", "1", "Jan 4", "Tea") + row("row", "2", "", "Cups") + row("row", "3", "", "Pots")}</div>`;
    await show(rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ cell: "2", "cell 2": "", "cell 3": "Cups" });
    await show(row("head", "Id", "Paid", "Item") + rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ Id: "2", Paid: "", Item: "Cups" });
  });
});
