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
    "card, deep in shadow roots": `<div id=whole style="width:300px" ${tells("opened")}>Order 13
      <span>${shadow(`<span>${shadow(remove)}</span>`)}</span></div>`,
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

  test("a dropdown is opened beside its chips, whose crosses are in shadow roots", async () => {
    const cross = `<span role=button aria-label=Remove style="display:inline-block;width:150px" ${tells("removed")}>×</span>`;
    await show(`<title>Kept</title><div style="border:1px solid;display:flex;width:260px" onclick="list.hidden = false">
      <span>${shadow(`<span>${shadow(`<span>${shadow(`<span>red</span>${cross}`)}</span>`)}</span>`)}</span>
      <input role=combobox aria-label=Tags aria-controls=list readonly style="border:0;width:60px"></div>
      <div id=list role=listbox hidden><div role=option>blue</div></div>`);
    await expect(page.do("select Tags red green")).rejects.toThrow('no option "green" among ["blue"]');
    expect(await page.title()).toBe("Kept");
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

describeInBrowser("a choice in a dialog", () => {
  const { show } = useSdk();
  const picker = (role, accept) => `<button id=box aria-haspopup=dialog aria-expanded=false>City</button><script>
    let saved = [];
    box.onclick = () => {
      const layer = document.body.appendChild(document.createElement("div"));
      const option = (name) => \`<button role=${role} aria-checked=\${saved.includes(name)} style="display:block">\${name}</button>\`;
      layer.style = "position:fixed;inset:0;background:#0005";
      layer.innerHTML = \`<div role=alertdialog aria-modal=true tabindex=0>\${["Oslo", "Lima", "Bern"].map(option).join("")}
        <button id=no>Cancel</button><button id=yes>${accept}</button></div>\`;
      box.ariaExpanded = true;
      layer.firstChild.focus();
      const options = [...layer.querySelectorAll("[aria-checked]")];
      const end = () => (layer.remove(), (box.ariaExpanded = false), box.focus());
      for (const one of options)
        one.onclick = () => {
          if (one.role === "radio") for (const other of options) other.ariaChecked = false;
          one.ariaChecked = one.ariaChecked !== "true";
        };
      no.onclick = end;
      layer.onkeydown = ({ key }) => key === "Escape" && end();
      yes.onclick = () => {
        saved = options.filter((one) => one.ariaChecked === "true").map((one) => one.textContent);
        box.textContent = ["City", ...saved].join(", ");
        document.title = saved.join();
        end();
      };
    };</script>`;

  test("is confirmed", async () => {
    await show(picker("radio", "OK"));
    await page.do("select City Lima");
    expect(await page.title()).toBe("Lima");
  });

  test("also where several are ticked, and where one is only taken out", async () => {
    await show(picker("checkbox", "Apply"));
    await page.do("select City Oslo Bern");
    expect(await page.title()).toBe("Oslo,Bern");
    await page.do("select City Bern");
    expect(await page.title()).toBe("Bern");
  });

  test("is not confirmed by the OK of a toast in the same layer", async () => {
    await show(`<title>Untouched</title><button id=box role=combobox aria-label=City aria-expanded=false
      onclick="list.hidden = !list.hidden; ariaExpanded = !list.hidden">None</button>
      <div style="position:fixed;inset:0;pointer-events:none"><style>div div { position: absolute; pointer-events: auto }</style>
        <div id=list role=listbox hidden style="top:50px"><p role=option onclick="box.textContent = textContent">Lima</p></div>
        <div style="bottom:0">Saved <button ${tells("dismissed")}>OK</button></div></div>`);
    await page.do("select City Lima");
    expect([await page.innerText("#box"), await page.title()]).toEqual(["Lima", "Untouched"]);
  });

  test("is an error where no button is known to confirm it", async () => {
    await show(picker("radio", "Hyväksy"));
    await expect(page.do("select City Lima")).rejects.toThrow('it dropped "Lima" when it closed');
  });
});

describeInBrowser("a value among other things", () => {
  const { show } = useSdk();

  test.each([
    [
      "a field with a link beside it",
      `<table><tr><th>Owner<td><input value=admin> <a href=#>(list)</a><th>Keys<td><input> <a href=#>(list)</a>
        <tr><th>Due<td><input><th>Rank<td><input></table>`,
      "Owner Keys",
      'Owner: "admin"\nKeys: ""',
    ],
    [
      "an entry with a subtitle",
      `<ul><li style="display:flex"><div><h2>Storage</h2><p>On this device</p></div><span>12 GB</span></ul>`,
      "Storage",
      'Storage: "On this device · 12 GB"',
    ],
    [
      "a dropdown whose <select> has no texts",
      `<label for=own><div>Tags</div><div><span>green</span> <span>blue</span>
        <input id=own readonly role=combobox aria-label=Tags value="green, blue" style="${UNSEEN}">
        <select multiple hidden><option selected value=1></option><option selected value=2></option></select></div></label>`,
      "Tags",
      'Tags: "green, blue"',
    ],
    [
      "chips in shadow roots",
      `<div style="border:1px solid;display:flex"><span style="position:absolute;clip:rect(1px,1px,1px,1px)">Has 1 token</span>
        <div>${shadow("<div role=listbox><slot></slot></div>")}<span>${shadow("<div role=option>red</div>")}</span></div>
        <input role=combobox aria-label=Tags style="border:0"></div>`,
      "Tags",
      'Tags: "red"',
    ],
  ])("is read from %s", async (_, html, labels, values) => {
    await show(html);
    expect(await page.do(`get ${labels}`)).toContain(values);
  });

  test.each([
    ["in the head's group", "</div><div role=rowgroup>", "Name"],
    ["that says so", "", "Filter by name"],
  ])("a row of filters %s is no record", async (_, between, name) => {
    const row = (role, ...cells) =>
      `<div role=row>${cells.map((cell) => `<span role=${role}>${cell}</span>`).join("")}</div>`;
    await show(`<div role=grid><div role=rowgroup>${row("columnheader", "Name", "Stock")}
      ${row("gridcell", `<input aria-label="${name}" value=Tea>`, "")}${between}${row("gridcell", "Tea", 4)}</div></div>`);
    expect(await page.locator("[role=grid]").rows()).toEqual([{ Name: "Tea", Stock: "4" }]);
  });

  test("a first record that has only fields is one", async () => {
    await show("<table><tr><th>Name<th>Stock<tr><td><input value=Tea><td><input value=4></table>");
    expect(await page.locator("table").rows()).toEqual([{ Name: "Tea", Stock: "4" }]);
  });

  test("a first row of boxes is no header", async () => {
    await show(`<table><tr><th><th>Show<th>Sort<tr><th>Title<td><input type=checkbox><td><input type=radio id=own>
      <tr><th>Date<td><input type=checkbox><td><input type=radio></table>`);
    await page.do('check "Title >> Sort"');
    expect(await page.isChecked("#own")).toBe(true);
  });

  test("radio buttons are chosen by the text before their group", async () => {
    await show(`<div>Rating</div><div role=radiogroup><label><input type=radio name=r>One</label>
      <label><input type=radio name=r id=two>Two</label></div>`);
    await page.do("select Rating Two");
    expect(await page.isChecked("#two")).toBe(true);
  });
});

describeInBrowser("what a script makes a control", () => {
  const { show } = useSdk();

  test("a button that lets the pointer through to its host is pressed", async () => {
    await show(`<span style="display:inline-block" ${tells("pressed")}>
      ${shadow('<button style="pointer-events:none"><slot></slot></button>')}Open</span>`);
    await page.do("click Open");
    expect(await page.title()).toBe("pressed");
  });

  test("an icon that only listens is found before any look", async () => {
    await show(`<p>Note <i class=icon-trash style="display:inline-block;width:16px;height:16px"></i></p>
      <script>document.querySelector("i").addEventListener("click", () => (document.title = "pressed"))</script>`);
    await page.do("click trash");
    expect(await page.title()).toBe("pressed");
  });
});
