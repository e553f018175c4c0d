// Steps on what design systems build: parts in shadow roots, labels for screen readers, and controls within controls.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const UNSEEN =
  "position:absolute;width:1px;height:1px;padding:0;border:0;margin:-1px;overflow:hidden;clip:rect(0,0,0,0)";
const shadow = (html) => `<template shadowrootmode=open>${html}</template>`;
const tells = (what) => `onclick="event.stopPropagation(); document.title = '${what}'"`;

describeInBrowser("a control within a control", () => {
  const { show } = useSdk();
  const remove = `<button style="width:160px" ${tells("removed")}>Remove</button>`;
  const holders = {
    card: `<div id=whole style="width:300px" ${tells("opened")}>Order 13 ${remove}</div>`,
    row: `<table><tr id=whole tabindex=0 ${tells("opened")}><td>Order 13<td>${remove}<td>Assam</table>`,
    tab: `<div id=whole role=tab style="width:260px" ${tells("opened")}>Order 13 ${remove}</div>`,
    "row of links": `<div id=whole style="width:300px;padding:20px" ${tells("opened")}>
      <a href=# ${tells("followed")}>Order 13</a> ${remove} <span style="font-size:0">.</span></div>`,
    "open branch": `<ul role=tree><li id=whole role=treeitem ${tells("opened")}>Order 13<ul role=group>
      <li role=treeitem ${tells("removed")}>One<li role=treeitem ${tells("removed")}>Two</ul></ul>`,
  };
  const refOfFirst = async () => /@\d+/.exec(await page.look())[0];

  test.each(Object.keys(holders))("is not pressed for the ref of its %s", async (kind) => {
    await show(holders[kind]);
    await page.do(`click ${await refOfFirst()}`);
    expect(await page.title()).toBe("opened");
  });

  test.each(["card", "row", "tab", "open branch"])("nor for the words of its %s", async (kind) => {
    await show(holders[kind]);
    await page.do('click "Order 13"');
    expect(await page.title()).toBe("opened");
  });

  test("a selector still means the middle", async () => {
    await show(holders.card);
    await page.click("#whole");
    expect(await page.title()).toBe("removed");
  });

  test("the link of an entry stands for the entry", async () => {
    await show(`<ul role=menu><li role=menuitem style="width:200px">
      <a href=# style="display:inline-block;width:170px" ${tells("followed")}>Inbox</a> 3</ul>`);
    await page.do(`click ${await refOfFirst()}`);
    expect(await page.title()).toBe("followed");
  });

  test("what its controls fill is not pressed at all", async () => {
    await show(`<title>None</title><div role=tab aria-label=Pair style="display:inline-flex">
      <button aria-label=Up style="width:60px;height:30px;appearance:none" ${tells("up")}></button>
      <button aria-label=Down style="width:60px;height:30px;appearance:none" ${tells("down")}></button></div>`);
    await expect(page.do("click Pair")).rejects.toThrow("Name one of its controls");
    expect(await page.title()).toBe("None");
  });

  test("words of a button's label mean the button, and not the tooltip that it is in", async () => {
    await show(`<div role=tooltip tabindex=-1 style="display:inline-block"><div role=toolbar>
      <button aria-label="Bold Ctrl + B" ${tells("bold")}>B</button><button aria-label=Line ${tells("line")}>—</button>
      <button aria-label="Link Ctrl + K" ${tells("link")}>L</button></div></div>`);
    await page.do("click Bold");
    expect(await page.title()).toBe("bold");
  });
});

describeInBrowser("parts in shadow roots", () => {
  const { show } = useSdk();
  const plans = ["Gold", "Silver", "Bronze", "Tin", "Lead", "Iron"];

  test.each([
    ["after", (box) => `<slot></slot>${box}`, "role=row", ""],
    ["before", (box) => `${box}<slot></slot>`, "role=row", "aria-label='Select row'"],
    ["before, in plain boxes,", (box) => `${box}<slot></slot>`, "class=plan", ""],
  ])("a box %s the slot of its row goes by that row", async (_, around, row, name) => {
    const rowOf = (plan) =>
      `<div ${row}>${shadow(around(`<input type=checkbox ${name} ${tells(plan)}>`))}<span role=cell>${plan}</span></div>`;
    await show(`<div role=table>${plans.map(rowOf).join("")}</div>`);
    for (const plan of plans) {
      await page.do(`check ${plan}`);
      expect(await page.title()).toBe(plan);
    }
  });

  test("radio buttons in a slot are read and chosen by their legend", async () => {
    await show(`<div>${shadow("<fieldset><legend>Billing</legend><slot></slot></fieldset>")}
      <label><input type=radio name=b>Hourly</label> <label><input type=radio name=b checked>Monthly</label></div>`);
    expect(await page.do("get Billing")).toContain('Billing: "Monthly"');
    expect(await page.do("select Billing Hourly; get Billing")).toContain('Billing: "Hourly"');
  });
});

describeInBrowser("what only a screen reader is told", () => {
  const { show } = useSdk();

  test("a table of boxes gives their states, and not their labels", async () => {
    const box = (id, state, style) =>
      `<td><input id=${id} type=checkbox ${state}><label for=${id} style="${style}">${style ? `Can ${id}` : "On"}</label>`;
    await show(`<table><tr><th>Name<th>Add<th>Mail
      <tr><td>Group${box("a", "checked", UNSEEN)}${box("b", "", "")}
      <tr><td>User${box("c", "", UNSEEN)}${box("d", "checked", "")}</table>`);
    expect(await page.locator("table").rows()).toEqual([
      { Name: "Group", Add: "[x]", Mail: "[ ] On" },
      { Name: "User", Add: "[ ]", Mail: "[x] On" },
    ]);
    expect(await page.do('get "User >> Add"')).toContain('"[ ]"');
  });

  test("a column keeps its name, whatever its header says of the order and the page", async () => {
    await show(`<table><thead><tr><th><a href=#>Title</a> <span id=range>1-2 of 4 pages</span>
      <th>Price <span style="${UNSEEN}">Click to sort</span><tbody id=list><tr><td>Red tea<td>3<tr><td>Pear<td>4</table>
      <button onclick="range.textContent = '3-4 of 4 pages'; list.innerHTML = '<tr><td>C<td>5<tr><td>D<td>6'; disabled = true">Next</button>`);
    expect(await page.do('get "Pear >> Price" "Pear >> Title"')).toMatch(/Price: "4"\n.*Title: "Pear"/);
    expect(await page.do("rows next Next")).toContain("| Title | Price\n| Red tea | 3\n| Pear | 4\n| C | 5\n| D | 6");
  });

  test("an announcement is no part of a value", async () => {
    await show(`<dl><dt>Tags<dd><output aria-live=polite style="${UNSEEN}">red (Tag removed)</output>green</dl>`);
    expect(await page.do("get Tags")).toContain('Tags: "green"');
  });

  test("a switch of one pixel is pressed through its label", async () => {
    await show(`<div style="position:relative;height:40px">Above</div><button id=own role=switch aria-checked=true
      style="${UNSEEN}" onclick="ariaChecked = ariaChecked !== 'true'"></button><label for=own>Monitoring</label>`);
    await page.do("uncheck Monitoring");
    expect(await page.getAttribute("#own", "aria-checked")).toBe("false");
  });

  test("a field is one whatever its role says", async () => {
    await show(
      "<label>Cores <input id=cores type=number role=alert></label><input id=find role=search placeholder=Filter>",
    );
    expect(await page.do("fill Cores 8; fill Filter tea")).toMatch(/spinbutton Cores/);
    expect([await page.inputValue("#cores"), await page.inputValue("#find")]).toEqual(["8", "tea"]);
  });

  test("a dropdown that shows only its placeholder gives what its list marks", async () => {
    const option = (name, state) => `<div role=option aria-selected=${state}>${name}</div>`;
    await show(`<div role=combobox tabindex=0 aria-label=Roles aria-controls=list>Choose roles</div>
      <div id=list role=listbox aria-multiselectable=true hidden>${option("Web", true) + option("Mail", false) + option("Cache", true)}</div>`);
    expect(await page.do("get Roles")).toContain('Roles: "Web, Cache"');
  });

  test("so does one whose name goes on with a count", async () => {
    await show(`<label id=title>Roles</label><span id=count style="${UNSEEN}">Items selected: 1</span>
      <div role=combobox tabindex=0 aria-labelledby="title count" aria-controls=list>Choose roles</div>
      <div id=list role=listbox aria-multiselectable=true hidden><div role=option aria-selected=true>Web</div></div>`);
    expect(await page.do("get Roles")).toContain('Roles: "Web"');
  });

  test("a radio button of one pixel is chosen through its row", async () => {
    const row = (plan) => `<div role=row style="position:relative" onclick="querySelector('input').checked = true">
      <span role=cell>${plan}</span><input type=radio name=plan id=${plan} style="${UNSEEN}"></div>`;
    await show(`<div role=table>${row("Gold")}${row("Silver")}</div>`);
    await page.do("check Silver");
    expect(await page.isChecked("#Silver")).toBe(true);
  });

  test("a field's heading, and the box of a slider, are no rivals of it", async () => {
    await show(`<section><div><h2 style="cursor:pointer"><label for=date>Date</label></h2></div><input id=date value=May></section>
      <p><input id=slider type=range aria-label=Disk oninput="box.value = value">
      <input id=box type=number aria-label=Disk value=50 oninput="slider.value = value">`);
    expect(await page.do("fill Disk 70; get Date Disk")).toMatch(/Date: "May"\nDisk: "70"/);
    expect(await page.inputValue("#slider")).toBe("70");
  });

  test("a bar that is clipped away is in no look", async () => {
    await show(`<div style="clip-path:inset(0 0 100% 0);opacity:0;pointer-events:none">0 selected <button>Delete</button></div>
      <button>Add</button>`);
    const look = await page.look();
    expect(look).toContain("Add");
    expect(look).not.toContain("Delete");
  });
});
