// Steps on what component libraries draw in place of the browser's own controls.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("controls that libraries draw", () => {
  const { server, show } = useSdk();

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
    await show(
      `<p onmouseup="document.title = getSelection()">Order <b>59739</b> was crushed, and order 12 was not.</p><a href=/away>Go far away</a>`,
    );
    await page.do('highlight crushed "59739 was"');
    expect(await page.title()).toBe("59739 was");
    await expect(page.do('highlight "Go far away" far')).rejects.toThrow("would not select it");
  });

  test("a text that a row of a list repeats is not highlighted in the row", async () => {
    await show(
      `<div style="cursor:pointer" onclick="document.title = 'pressed'"><input type=checkbox> <span>Order 59739 was crushed</span></div><p>Order 59739 was crushed`,
    );
    await expect(page.do('highlight "was crushed" 59739')).rejects.toThrow("fits 2 things");
    expect(await page.title()).toBe("");
  });

  test("a row is reached in a list that takes no input while it scrolls", async () => {
    const rows = Array.from(
      { length: 40 },
      (_, at) => `<p><button onclick="document.title = ${at}">Open ${at}</button>`,
    );
    await show(`<div id=box style="height:200px;overflow:auto"><div id=room>${rows.join("")}</div></div><script>let timer;
      box.onscroll = () => { room.style.pointerEvents = "none"; clearTimeout(timer); timer = setTimeout(() => (room.style.pointerEvents = ""), 150) }</script>`);
    await page.do('click "Open 20"');
    expect(await page.title()).toBe("20");
  });

  test("check takes a button that stays pressed, and never a switch that has another name or stands apart", async () => {
    const form = (
      named,
    ) => `<div><h3>Recipe</h3><button aria-pressed=false onclick="this.ariaPressed = true">Vegan</button>
      <p><label>Steps <textarea></textarea></label><p><div id=other role=switch tabindex=0 aria-checked=false onclick="this.ariaChecked = true" ${named}</div><p><button>Save</button></div>`;
    for (const named of [">Publish", "aria-label=Publish style=height:20px>"]) {
      await show(form(named));
      for (const words of ["Recipe", "Save"])
        await expect(page.do(`check ${words}`)).rejects.toThrow("no checkbox or switch");
      expect(await page.do("check Vegan; get Vegan")).toContain('Vegan: "pressed"');
      expect(await page.getAttribute("#other", "aria-checked")).toBe("false");
    }
  });

  test("a row is named by the text in its field, but that text is not taken to be on the page", async () => {
    const row = (name) =>
      `<div class=row><input type=checkbox id=${name}><input value=${name}><button onclick="this.parentNode.remove()">Delete</button></div>`;
    await show(["Jam", "Tea", "Rye"].map(row).join(""));
    await expect(page.do("expect Tea")).rejects.toThrow("not on the page");
    await page.do('check Tea; click "Jam >> Delete"');
    expect(
      await page.evaluate(() => [...document.querySelectorAll("[id]")].map(({ id, checked }) => [id, checked])),
    ).toEqual([
      ["Tea", true],
      ["Rye", false],
    ]);
  });

  test("get gives what is chosen in a group, what a dropdown shows, and an empty value", async () => {
    const line = (name, value) => `<div class=line style="display:flex"><div>${name}</div><div>${value}</div></div>`;
    await show(`${line("Size", "<label><input type=radio name=s>S</label><label><input type=radio name=s checked>M</label>")}
      ${line("Period", "<button aria-pressed=false>Day</button><button aria-pressed=true>Week</button>")}${line("Phone", "")}${line("City", "Oslo")}
      <label for=author>Author</label><div><select id=author aria-hidden=true style="position:absolute;width:1px;height:1px"><option value=2 selected></select><span>Bob</span></div>`);
    expect(await page.do("get Size Period Phone Author")).toContain(
      'Size: "M"\nPeriod: "Week"\nPhone: ""\nAuthor: "Bob"',
    );
  });

  test("a CSS grid of cells is a table, and a title has only the list that follows it", async () => {
    const cells = ["Name", "Town", "Score", "Ada", "Oslo", "12", "Bob", "", "7"]
      .map((text) => `<div>${text}</div>`)
      .join("");
    await show(`<div><div class=title>People</div><div style="display:grid;grid-template-columns:repeat(3,90px)">${cells}</div>
      <div class=title>Contacts</div><ul><li>Xena<li>Yuri</ul></div>`);
    expect(await page.do("rows People")).toContain("[2 rows]\n| Name | Town | Score\n| Ada | Oslo | 12\n| Bob |  | 7");
    expect(await page.do("rows Contacts")).toContain("| Xena\n| Yuri");
  });

  test("an icon is no part of a header, and a tool that shows a tick is not checked", async () => {
    await show(`<a href=#a title=Refresh><i class="fa-sync"></i></a><a href=#b title="Mark all"><i class="fa-check-double" style="display:inline-block;width:16px;height:16px"></i></a>
      <table><tr><th><i aria-hidden=true style="opacity:0">arrow_upward</i>ID<th><i style="font-family:'Material Icons'">sort</i>Name<tr><td>1<td>Ada</table>`);
    expect(await page.look()).not.toContain("checked");
    expect(await page.locator("table").rows()).toEqual([{ ID: "1", Name: "Ada" }]);
  });

  test("the refs of a row last while its dropdown takes an option", async () => {
    const row = (name) =>
      `<tr><td><div role=combobox tabindex=0 aria-label="Store ${name}" aria-controls=list aria-expanded=false onclick="offer(this)">Choose</div><td><input aria-label=Count id=${name}>`;
    await show(`<table>${row("first")}${row("second")}</table><ul id=list role=listbox hidden style="position:absolute"><li role=option>Lille<li role=option>Paris</ul>
      <script>const offer = (box) => { list.hidden = false; box.ariaExpanded = true; list.onclick = ({ target }) => { box.textContent = target.textContent; list.hidden = true; box.ariaExpanded = false } }</script>`);
    const [, ref] = /Store second.*Count (@\d+)/.exec(await page.look({ all: true }));
    await page.do(`select "Store second" Lille; fill ${ref} 4`);
    expect(await page.inputValue("#second")).toBe("4");
  });

  test("words wait for an application whose splash screen spins", async () => {
    await show(`<script>onload = () => new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 150, 1); setTimeout(postMessage, 1800, 2)"]))).onmessage = ({ data }) => {
        document.body.innerHTML = data === 2 ? "<label>Name <input></label>" : "<p>Opening the connection to the local database, one moment…</p><svg id=ring></svg>";
        if (data === 1) ring.animate({ rotate: "1turn" }, { duration: 900, iterations: Infinity });
      }</script><p>Version 3`);
    await page.do("fill Name Ada");
    expect(await page.inputValue("input")).toBe("Ada");
  });

  test("no text is gone from an application that has yet to draw", async () => {
    const start = `onload = () => new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 2500, 1)"]))).onmessage = () => document.body.append("Bluetooth")`;
    const script = server.add((_, response) => response.setHeader("content-type", "text/javascript").end(start));
    await show(`<svg></svg><script src="${script}"></script>`);
    await expect(page.do("expect Bluetooth gone")).rejects.toThrow("still on the page");
  });

  test("a list that stays open and marks nothing holds only what was given", async () => {
    await show(`<button role=combobox aria-label=Langs aria-controls=list aria-expanded=false id=box></button>
      <div id=list role=listbox hidden><div role=option>Go</div><div role=option>Rust</div><div role=option>Zig</div></div><script>held = new Set(["Go"]);
      const draw = () => (box.innerHTML = [...held].map((one) => "<span>" + one + "</span>").join(" "));
      const show = (isOpen) => { list.hidden = !isOpen; box.ariaExpanded = isOpen };
      box.onclick = () => show(list.hidden); onkeydown = () => show(false);
      list.onclick = ({ target: { textContent } }) => { held.delete(textContent) || held.add(textContent); draw() }; draw()</script>`);
    await page.do("select Langs Rust Zig");
    expect(await page.evaluate("[...held]")).toEqual(["Rust", "Zig"]);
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
    expect(await page.do("try click Accept")).toContain(
      "[skipped: click Accept, which is on the page, but out of reach]",
    );
  });

  test("a date and time may have a space, and seconds of zero", async () => {
    await show("<label>Start <input type=datetime-local></label>");
    await page.do('fill Start "2026-03-04 10:30:00"');
    expect(await page.inputValue("input")).toBe("2026-03-04T10:30");
    await expect(page.do('fill Start "2026-13-04 10:30"')).rejects.toThrow("does not accept");
  });

  test("a ref does not pass to the like row that a form adds", async () => {
    const cell = (text) =>
      `<div class=cell><button onclick="document.title = this.closest('.line').id">${text}</button><select aria-hidden=true style="position:absolute;width:1px;height:1px"></select></div>`;
    const line = (id, lead, column) =>
      `<div class=line id=${id} style="display:flex"><div class=cell>${lead}</div>${cell(column)}${cell("contains")}</div>`;
    await show(`<div id=lines>${line("first", "Where", "channel")}</div>`);
    const [, ref] = /contains (@\d+)/.exec(await page.look());
    await page.evaluate(
      (html) => lines.insertAdjacentHTML("beforeend", html),
      line("second", "<button>And</button>", "text"),
    );
    await page.look();
    await page.do(`click ${ref}`).catch(() => {});
    expect(await page.title()).not.toBe("second");
  });

  test("a button of a toolbar keeps its ref while its neighbours change", async () => {
    const draw = (
      count,
    ) => `<div class=group><button>${count} Actions</button><button onclick="document.title = 'open'">Filters</button></div>
      <div class=group><button>Import</button><button>Export</button></div>`;
    await show(`<style>.group { display: inline-block }</style><div id=bar>${draw("No")}</div>`);
    const [, ref] = /Filters (@\d+)/.exec(await page.look());
    await page.evaluate((html) => (bar.innerHTML = html), draw("Eighteen"));
    await page.do(`click ${ref}`);
    expect(await page.title()).toBe("open");
  });

  test("a table of plain boxes keeps its columns where cells are empty, with a header or without", async () => {
    const row = (name, ...texts) =>
      `<div class=${name} style="display:flex">${texts.map((text) => `<div class=cell style="width:90px">${text}</div>`).join("")}</div>`;
    const rows = `<div id=rows>${row("row", "1", "Jan 4", "Tea") + row("row", "2", "", "Cups") + row("row", "3", "", "Pots")}</div>`;
    await show(rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ cell: "2", "cell 2": "", "cell 3": "Cups" });
    await show(row("head", "Id", "Paid", "Item") + rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ Id: "2", Paid: "", Item: "Cups" });
    expect(await page.look()).toMatch(/\n1 · Jan 4 · Tea\n2 \| \| Cups\n/);
  });

  test("an empty cell that can be pressed is not given its class as a text", async () => {
    const row = (name, ...texts) =>
      `<div class=${name} style="display:flex">${texts.map((text) => `<div class=amount onclick=; style="width:90px">${text}</div>`).join("")}</div>`;
    await show(
      `${row("head", "Payee", "Out", "In")}<div>${row("row", "Ada", "7", "") + row("row", "Bo", "", "9")}</div>`,
    );
    expect(await page.look()).toMatch(/\nBo @\d+ \| clickable @\d+ \| 9 @\d+/);
  });

  test("a card that lacks a badge or a subtitle keeps its other texts in their columns, also on an earlier page", async () => {
    const card = (name, badge, note, price) => `<li><div style="font-weight:bold">${name}</div>
      ${badge && `<div style="font-size:10px;color:red">${badge}</div>`}${note && `<div>${note}</div>`}<div>${price}</div></li>`;
    const second = card("Pot", "New", "Cast iron", "$30") + card("Tin", "Sale", "", "$4");
    await show(`<ul id=list>${card("Tea", "", "", "$7") + card("Cup", "", "Blue glaze", "$9")}</ul>
      <template id=later>${second}</template><button onclick="list.innerHTML = later.innerHTML; disabled = true">Next</button>`);
    expect(await page.locator("#list").rows({ next: "button" })).toEqual([
      { text: "Tea", "text 4": "$7" },
      { text: "Cup", "text 3": "Blue glaze", "text 4": "$9" },
      { text: "Pot", "text 2": "New", "text 3": "Cast iron", "text 4": "$30" },
      { text: "Tin", "text 2": "Sale", "text 4": "$4" },
    ]);
  });

  test.each(["tfoot", "tbody"])("sums in the %s of a third table are the last row", async (part) => {
    const table = (inner) => `<div><table style="width:300px;table-layout:fixed">${inner}</table></div>`;
    await show(`<div id=box>${table("<thead><tr><th>Item<th>Sum")}${table("<tr><td>Tea<td>7<tr><td>Cup<td>9")}
      ${table(`<${part}><tr><td>Total<td>16`)}</div>`);
    expect(await page.do("rows")).toBe("[3 rows]\n| Item | Sum\n| Tea | 7\n| Cup | 9\n| Total | 16");
  });

  test("get gives both ends of a slider with two thumbs, and one where the words name only that", async () => {
    const thumb = (value, name = "") =>
      `<div role=slider tabindex=0 aria-valuenow=${value} aria-label="${name}" style="display:inline-block;width:16px;height:16px"></div>`;
    await show(`<div><label>Price</label><div>${thumb(20) + thumb(80)}</div></div>
      <div><div>${thumb(1, "From") + thumb(5, "To")}</div></div><div><label>Volume</label><div>${thumb(3)}</div></div>`);
    expect(await page.do("get Price To Volume")).toBe('Price: "20 – 80"\nTo: "5"\nVolume: "3"');
  });
});
