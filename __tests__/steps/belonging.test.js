// Which field, row or value a text stands for, where the page has not tied them together.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const VIRTUAL = (
  overflow,
) => `<div id=box style="height:200px;overflow:${overflow}"><div style="position:relative;height:2000px" id=room></div></div><script>
  const row = (at) => '<div style="position:absolute;height:20px;top:' + at * 20 + 'px"><span>Entry</span> <span>e' + at + '</span></div>';
  (box.onscroll = () => (room.innerHTML = Array.from({ length: 11 }, (_, at) => Math.floor(box.scrollTop / 20) + at).filter((at) => at < 100).map(row).join("")))()</script>`;

describeInBrowser("what belongs to a text", () => {
  const { show } = useSdk();

  test.each([
    ["", ""],
    [
      ", and listens for keys",
      "onkeydown = () => {}; for (const one of document.querySelectorAll('input')) one.onkeydown = one.onkeypress = one.onblur = () => {};",
    ],
  ])("fill changes one row of a table that sorts by that field%s", async (_, more) => {
    await show(`<table><tr><th>Name<th>Qty<tbody id=rows></table><script>
      data = [["Zed", "5"], ["Cy", "14"], ["Dee", "21"], ["Eve", "28"]];
      rows.innerHTML = data.map(() => "<tr><td></td><td><input></td></tr>").join("");
      const draw = () => (shown = data.toSorted((a, b) => a[1] - b[1])).forEach(([name, count], at) => {
        rows.rows[at].cells[0].textContent = name;
        rows.rows[at].querySelector("input").value = count;
      });
      rows.oninput = ({ target }) => { shown[target.closest("tr").sectionRowIndex][1] = target.value; draw() };
      draw(); ${more}</script>`);
    await page.do('fill "Cy >> Qty" 77');
    expect(await page.evaluate("data.join(' ')")).toBe("Zed,5 Cy,77 Dee,21 Eve,28");
  });

  test.each(["switch", "checkbox"])("each %s of a run takes the text on its own side", async (role) => {
    const box = (id) =>
      `<div><button id=${id} role=${role} aria-checked=false style="width:40px;height:20px"></button></div>`;
    for (const isLabelFirst of [true, false]) {
      const parts = ["Wifi", "Bluetooth", "NFC"].flatMap((name) =>
        isLabelFirst ? [`<div>${name}</div>`, box(name)] : [box(name), `<div>${name}</div>`],
      );
      await show(`<div style="display:flex;gap:8px" onclick="event.target.ariaChecked = true">${parts.join("")}</div>`);
      for (const name of ["Bluetooth", "NFC", "Wifi"]) {
        expect(await page.getAttribute(`#${name}`, "aria-checked")).toBe("false");
        await page.do(`check ${name}`);
        expect(await page.getAttribute(`#${name}`, "aria-checked")).toBe("true");
      }
    }
  });

  test("a switch with captions is its row's, and get tells its state beside the description", async () => {
    const row = (name) => `<li style="display:flex"><div><div>${name}</div><div>Daily digest</div></div>
      <button role=switch aria-checked=false onclick="this.ariaChecked = true">On Off</button></li>`;
    await show(`<ul>${row("Email")}${row("Comments")}</ul>`);
    expect(await page.do("check Comments; get Email Comments")).toContain(
      'Email: "Daily digest · not checked"\nComments: "Daily digest · checked"',
    );
  });

  test("get reads chips, an empty value, a value under its label, and a plain row under a header", async () => {
    const row = (...texts) =>
      `<div style="display:flex">${texts.map((text) => `<div style="width:120px">${text}</div>`).join("")}</div>`;
    await show(`<label for=langs>Langs</label><div style="display:flex;border:1px solid"><span>Go<button>×</button></span><span>C</span><input id=langs role=combobox style="border:0"></div>
      <table><tr><td><div><span>Phone:</span> <span></span></div><td><div><span>Town:</span> <span>Oslo</span></div></table>
      <table><tr><th>Product<th>Billing<tr><td>Cloud<td>Prepaid<tr><th>Amount<th>Discount<tr><td>$80<td>$20</table>
      <div><div><table style="width:240px;table-layout:fixed"><thead><tr><th>SKU<th>QTY</table></div><div>${row("S1", "7") + row("S2", "14")}</div></div>`);
    expect(await page.do('get Langs Phone Product Amount "S2 >> QTY"')).toContain(
      'Langs: "Go, C"\nPhone: ""\nProduct: "Cloud"\nAmount: "$80"\nS2 >> QTY: "14"',
    );
    await expect(page.do("get QTY")).rejects.toThrow("header of a column");
  });

  const REUSED_ROWS = (arrange) => `<table><tr><th>Name<th>Qty<th>Active<th>Status<tbody id=rows></table>
    <ul id=list role=listbox hidden style="position:absolute"><li role=option>Open<li role=option>Done</ul><script>
    data = ["Apple", "Banana", "Cherry", "Date"].map((name, at) => ({ name, qty: 10 * (at + 1), on: false, status: "Open" }));
    rows.innerHTML = "<tr><td></td><td><input></td><td><div role=switch tabindex=0 style='height:20px'></div></td><td><div role=combobox tabindex=0 aria-controls=list aria-expanded=false></div></td></tr>".repeat(3);
    const draw = () => (shown = data${arrange}).slice(0, 3).forEach(({ name, qty, on, status }, at) => {
      const [first, { firstChild: field }, { firstChild: toggle }, { firstChild: box }] = rows.rows[at].cells;
      [first.textContent, field.value, toggle.ariaChecked, box.textContent] = [name, qty, on, status];
    });
    const recordOf = (node) => shown[node.closest("tr").sectionRowIndex];
    rows.oninput = ({ target }) => (recordOf(target).qty = Number(target.value));
    rows.addEventListener("focusout", ({ target }) => target.matches("input") && draw());
    rows.onclick = ({ target }) => {
      if (target.role === "switch") { recordOf(target).on = true; draw() }
      if (target.role !== "combobox") return;
      const [record, show] = [recordOf(target), (isOpen) => ([list.hidden, target.ariaExpanded] = [!isOpen, isOpen])];
      list.onclick = (event) => { record.status = event.target.textContent; show(false); draw() };
      show(true);
    };
    draw()</script>`;

  test("a press does not reach the row that a sort puts under it as a field is left", async () => {
    await show(REUSED_ROWS(".toSorted((a, b) => a.qty - b.qty)"));
    await page.evaluate(() => document.querySelector("input").focus());
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type("35");
    await expect(page.do('check "Banana >> Active"')).rejects.toThrow("given to something else");
    expect(await page.evaluate("data.filter(({ on }) => on)")).toEqual([]);
  });

  test("check and select succeed where a filter takes their row away", async () => {
    await show(REUSED_ROWS('.filter(({ on, status }) => !on && status === "Open")'));
    await page.do('check "Banana >> Active"');
    await page.evaluate('data.push({ name: "Fig", qty: 1, on: false, status: "Open" })');
    await page.do('select "Apple >> Status" Done');
    expect(await page.evaluate("data.map(({ on, status }) => on + status).join()")).toBe(
      "falseDone,trueOpen,falseOpen,falseOpen,falseOpen",
    );
  });

  test("check does not choose between a row's box and its switch", async () => {
    const row = (name) =>
      `<tr><td><label aria-label="Select this row"><input type=checkbox></label><td>${name}<td><input type=checkbox role=switch>`;
    await show(`<table><tr><th><th>Name<th>Active${row("Apple")}${row("Pear")}</table>`);
    await expect(page.do("check Apple")).rejects.toThrow("fits 2 things");
  });

  test("get stops at the next label, keeps an empty cell's place, and prefers a figure to a tab", async () => {
    await show(`<div><p>Failures</p><h6>34%</h6></div><div role=tablist><button role=tab>Charts</button><button role=tab>Failures</button></div>
      <table><tr><td class=label>Carrier<td>DHL<td class=label>Weight<td>4 kg<tr><td>Tracking<td><td>Cost<td>9</table>`);
    expect(await page.do("get Failures Carrier Tracking")).toContain(
      'Failures: "34%"\nCarrier: "DHL"\nTracking: "| Cost | 9"',
    );
  });

  test("rows reads a cell that is only drawn, and a row of sums after the others is a footer", async () => {
    const row = (name, age, more = "") =>
      `<div role=row><span role=gridcell>${name}</span><span role=gridcell>${age}</span>${more}</div>`;
    const drawn =
      "<span role=gridcell aria-checked=true><svg></svg></span><span role=gridcell aria-label=3><svg></svg></span>";
    await show(`<div role=grid><div role=row>${["Name", "Age", "Car", "Stars"].map((name) => `<span role=columnheader>${name}</span>`).join("")}</div>
      <div role=rowgroup id=body>${row("Ada", 20, drawn)}</div><div>${row("", 41, "<span role=gridcell></span>".repeat(2))}</div></div>
      <button onclick='document.querySelector("#body").innerHTML = ${JSON.stringify(row("Bob", 21, drawn))}; this.disabled = true'>Next</button>`);
    const rows = await page.locator("[role=grid]").rows({ next: "button" });
    expect(rows.map((one) => Object.values(one).join())).toEqual(["Ada,20,[x],3", "Bob,21,[x],3", ",41,,"]);
  });

  test("get reads a line of values under a line of labels, and a column by the name that rows gives it", async () => {
    const line = (...texts) =>
      `<div style="display: flex">${texts.map((text) => `<div style="flex: 1">${text}</div>`).join("")}</div>`;
    await show(`<div>${line("<small>Owner</small>", "<small>Reviewer</small>", "<small>Due</small>")}${line("Sales", "", "Friday")}</div>
      <table><thead><tr><th rowspan=2>Name<th colspan=2>2025<th colspan=2>2026<tr><th>Plan<th>Actual<th>Plan<th>Actual
      <tbody><tr><td>Alpha<td>1<td>2<td>3<td>4<tr><td>Beta<td>5<td>6<td>7<td>8</table>`);
    expect(await page.do('get Owner Reviewer Due "Beta >> 2026 / Plan"')).toContain(
      'Owner: "Sales"\nReviewer: ""\nDue: "Friday"\nBeta >> 2026 / Plan: "7"',
    );
  });

  test("a switch has the state that it shows, and not that of a box which it never draws", async () => {
    await show(`<label>Sounds <span role=switch aria-checked=false style="padding: 9px"
      onclick="event.preventDefault(); ariaChecked = ariaChecked !== 'true'"><input type=checkbox hidden></span></label>`);
    expect(await page.do("check Sounds; get Sounds; uncheck Sounds; get Sounds")).toContain(
      'Sounds: "checked"\nSounds: "not checked"',
    );
  });

  test("a box under a label that only a script ties to it goes by that label", async () => {
    await show(`<div style="position: relative"><input id=box type=checkbox style="position: absolute; opacity: 0; z-index: -1">
      <label style="display: block; padding-left: 30px" onclick="box.checked = true">Public profile</label></div>`);
    await page.do('check "Public profile"');
    expect(await page.evaluate("box.checked")).toBe(true);
  });

  test("a field is not named by the label of the value before it", async () => {
    await show(
      `<div class=field><label>Account</label><div>A-77</div></div><div class=field><input placeholder=Code></div>`,
    );
    expect(await page.look()).toContain("textbox Code");
  });

  test("get reads the choices of a hidden select whose widget has an empty filter", async () => {
    await show(`<label for=filter>Cities</label><select multiple hidden><option selected>Oslo<option selected>Rome<option>Bern</select>
      <div class=select-control><span>Oslo</span> <span>Rome</span> <input id=filter></div>`);
    expect(await page.do("get Cities")).toContain('Cities: "Oslo, Rome"');
  });

  test("a drag to the title of a board's column ends in its list, and what is dragged is no toast", async () => {
    const column = (title, card) =>
      `<div class=column style="width: 200px"><header>${title}</header><main style="height: 99px"><p>${card}</main></div>`;
    await show(`<div style="display: flex; user-select: none">${column("Open", "Write docs")}${column("Done", "Release")}</div><script>
      onpointerdown = ({ target }) => document.body.append((ghost = Object.assign(target.cloneNode(true), { style: "position: fixed; pointer-events: none" })));
      onpointerup = ({ target }) => { ghost.remove(); dropped = target.closest("main")?.previousSibling.textContent }</script>`);
    expect(await page.do('drag "Write docs" Done')).not.toContain("toast");
    expect(await page.evaluate("dropped")).toBe("Done");
  });

  test("a drag to the first card of a column without a title ends on that card", async () => {
    const column = (...cards) =>
      `<div class=column style="width: 200px">${cards.map((name) => `<p>${name}</p>`).join("")}</div>`;
    await show(`<div style="display: flex; user-select: none">${column("Plan", "Write")}${column("Test", "Release")}</div>
      <script>onpointerup = ({ target }) => (dropped = target.textContent)</script>`);
    await page.do("drag Write Test");
    expect(await page.evaluate("dropped")).toBe("Test");
  });

  test("select waits for a virtual list that draws only once scrolling has paused", async () => {
    await show(`<div role=combobox tabindex=0 aria-label=Owner aria-controls=list aria-expanded=false id=box>User 250</div>
      <div id=list role=listbox hidden style="position: absolute; height: 200px; width: 200px; overflow: auto"><div id=room style="height: 6000px; position: relative"></div></div><script>
      const draw = () => (room.innerHTML = Array.from({ length: 11 }, (_, at) => Math.floor(list.scrollTop / 20) + at)
        .map((at) => '<div role=option style="position: absolute; height: 20px; top: ' + at * 20 + 'px">User ' + at + "</div>").join(""));
      let timer; list.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 120) };
      box.onclick = () => { box.ariaExpanded = true; list.hidden = false; list.scrollTop = 5000; draw() };
      list.onclick = ({ target }) => { box.textContent = target.textContent; box.ariaExpanded = false; list.hidden = true }</script>`);
    await page.do('select Owner "User 2"');
    expect(await page.innerText("#box")).toBe("User 2");
  });

  test("expect sees a placeholder only while its field is empty", async () => {
    await show('<label>Nickname <input placeholder="Please type"></label>');
    await page.do('expect "Please type"; fill Nickname Tea; expect "Please type" gone; expect Nickname');
    await expect(page.do('expect "Please type"')).rejects.toThrow("not on the page");
  });

  test("a pager of icons is a pager", async () => {
    await show(
      `<div><table><tr><th>Sku<tr><td>S0<tr><td>S1</table><div><button class=previous-page disabled></button><button class=next-page></button></div></div>`,
    );
    await expect(page.do("rows")).rejects.toThrow("next-page");
  });

  test("a grid whose cells stand in no rows is not taken to be empty", async () => {
    await show(
      `<div role=grid><div role=row style="position:relative;height:40px"><div style="position:absolute">S0</div><div style="position:absolute;top:20px">S1</div></div></div>`,
    );
    await expect(page.locator("[role=grid]").rows()).rejects.toThrow("stand in no rows");
  });

  test.each(["auto", "hidden"])(
    "expect and look know of rows that are not drawn, with overflow %s",
    async (overflow) => {
      await show(VIRTUAL(overflow));
      await expect(page.do("expect e90 gone")).rejects.toThrow("still in a row that is not drawn");
      await page.do("expect e90; expect e100 gone");
      expect(await page.do("look e90")).toContain("[a row that is not drawn]");
    },
  );

  test("a look leaves out a panel that is folded to nothing or parked, but not what escapes from one", async () => {
    await show(`<p>Shown<div style="position:absolute;width:0;overflow:hidden"><h2>Folded</h2></div>
      <div style="position:fixed;left:100%;top:0;width:200px"><button>Parked</button></div>
      <div style="height:0;overflow:hidden"><button style="position:fixed;top:80px">Escaped</button></div>`);
    expect((await page.look()).match(/Shown|Folded|Parked|Escaped/g)).toEqual(["Shown", "Escaped"]);
  });
});
