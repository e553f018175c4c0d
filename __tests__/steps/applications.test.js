// What applications do around their forms: filter lines, popovers, unsaved marks and linked cards.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const values = () => page.evaluate(() => [...document.querySelectorAll("input")].map(({ value }) => value));

describeInBrowser("applications", () => {
  const { show } = useSdk();

  test("a line of a filter is named by its button, and lends no field to another", async () => {
    await show(`<div><div class=line><span>Where</span><button>Town</button><input></div>
      <div class=line><button>And</button><button>Count</button><input type=number></div></div>`);
    await expect(page.do('fill "And >> textbox" 1')).rejects.toThrow("cannot fill");
    await page.do('fill "And >> textbox|And >> spinbutton" 2; fill "If >> textbox|Where >> textbox" Oslo');
    expect(await values()).toEqual(["Oslo", "2"]);
  });

  test("a column of plain boxes is a cell of its row, and never a field of the toolbar", async () => {
    const line = (kind, cells) =>
      `<div class=${kind}>${cells.map((one) => `<div style="width:90px">${one}</div>`).join("")}</div>`;
    await show(`<style>.head, .row, .open { display: flex }</style><section><p><input placeholder=Search><button>Export</button></p>
      ${line(
        "head",
        ["Payee", "Category", "Payment"].map((one) => `<button>${one}</button>`),
      )}
      <div>${line("row", ["Ada", "Gifts", "7"])}${line("row", ["Bo", "Tea", "<input size=3>"])}${line("open", ["Cy", "Fuel", "9"])}</div></section>`);
    for (const target of ["Gifts >> Payment", "Fuel >> Payment", "Category"])
      await expect(page.do(`fill "${target}" 1`)).rejects.toThrow("cannot fill");
    expect(await page.do('fill "Bo >> Payment" 2; get "Ada >> Payment"')).toContain('Ada >> Payment: "7"');
    expect(await values()).toEqual(["", "2"]);
  });

  test.each([
    ["a fieldset", (radios) => `<fieldset><legend>Plan</legend>${radios}</fieldset>`],
    ["a named group", (radios) => `<div role=radiogroup aria-label=Plan>${radios}</div>`],
    ["a label before them", (radios) => `<label>Plan</label><div>${radios}</div>`],
  ])("select checks one of the radio buttons of %s", async (_, group) => {
    const radios = (name) =>
      ["Free", "Pro (yearly)"].map((one) => `<label><input type=radio name=${name}>${one}</label>`).join("");
    await show(`${group(radios("plan"))}<fieldset><legend>Support</legend>${radios("support")}</fieldset>`);
    await page.do("select Plan Pro");
    await expect(page.do("select Plan Gold")).rejects.toThrow('no option "Gold" among ["Free","Pro (yearly)"]');
    const checked = await page.evaluate(() => [...document.querySelectorAll("input")].map((one) => one.checked));
    expect(checked).toEqual([false, true, false, false]);
  });

  test("get prints the values that it has read before one that is not there", async () => {
    await show("<label>Town <input value=Oslo></label>");
    await expect(page.do("get Town Country")).rejects.toThrow(/Town: "Oslo"/);
  });

  test("a dropdown's chips may have its label, and its filter may be a textarea", async () => {
    await show(`<span id=name>Tags</span> <span role=listbox aria-labelledby=name id=chips></span>
      <span role=combobox aria-labelledby=name aria-controls=list aria-expanded=false tabindex=0 id=box><textarea role=searchbox rows=1
        oninput="box.ariaExpanded = true; list.innerHTML = '<li role=option>' + value"></textarea></span>
      <ul role=listbox id=list style="position:absolute" onclick="box.prepend(event.target.textContent); box.lastChild.value = ''; innerHTML = ''; box.ariaExpanded = false"></ul>
      <script>chips.innerHTML = "<span role=option tabindex=0>old</span>"</script>`);
    await page.do("select Tags red");
    expect(await page.locator("#box").textContent()).toBe("red");
  });

  test("a popover that makes the page inert is shown alone", async () => {
    await show(`<main id=app><h1>Orders</h1><button onclick="app.inert = true; menu.hidden = false">Filter</button><a href=/a>Archive</a></main>
      <div id=menu hidden role=dialog style="position:absolute;top:90px"><button>Apply</button></div>`);
    await page.look();
    expect(await page.do("click Filter")).toMatch(/^\[a dialog covers the page]\n[^\n]*button Apply @\d+$/);
  });

  test("an inert slide beside an open list hides nothing", async () => {
    await show(
      `<h1>Orders</h1><p inert>Next slide</p><ul role=listbox style="position:absolute"><li role=option>Assam</ul>`,
    );
    expect(await page.look()).toMatch(/h1 Orders[^]*Next slide[^]*Assam/);
  });

  test("a ref outlives the mark of unsaved changes on its heading", async () => {
    await show(`<h1 id=top1>Settings</h1><input aria-label=Name oninput="top1.textContent = 'Settings *'">
      <div><button onclick="this.textContent = 'Saved'">Save</button></div>`);
    const [, ref] = /Save (@\d+)/.exec(await page.look());
    expect(await page.do(`fill Name Ada; click ${ref}`)).toContain("Saved");
  });

  test("get takes no pane for the value of words that it begins with", async () => {
    await show(
      `<div style="height:60px;overflow:auto"><p>Delivery time is 3 days</p><p style="height:300px">Terms</p></div>`,
    );
    expect(await page.do("get Delivery")).toBe('Delivery: "Delivery time is 3 days"');
  });

  test.each(["role=search><input", "><input name=q"])(
    "the field of a search is found in any language: %s",
    async (form) => {
      await show(`<form ${form} aria-label=Buscar></form><input aria-label=Nombre>`);
      await page.do("fill Search tea");
      expect(await values()).toEqual(["tea", ""]);
    },
  );

  test("a card's picture and its title are one target, and two actions on one address are not", async () => {
    const card = (name, method) => `<li><a href=/books/${name} data-toggle=modal><img alt=${name} width=9 height=9></a>
      <a href=/books/${name} ${method}>${name}</a>`;
    await show(`<ul onclick="event.preventDefault(); out.textContent += event.target.closest('a').pathname">
      ${card("Atlas", "data-toggle=modal")}${card("Guide", "data-method=delete")}</ul><p id=out></p>`);
    await page.do("click Atlas");
    await expect(page.do("click Guide")).rejects.toThrow("fits 2 things");
    expect(await page.locator("#out").textContent()).toBe("/books/Atlas");
  });

  test("a section's title and a row's button own no field of the next section", async () => {
    await show(`<div><div><input aria-label=Find><button>Search</button></div><div><h1>Users</h1><h2>User List</h2><div>
      <table><thead><tr><th><th>Name<th>Groups<tr><td><button>Search</button><td><input><td><input></thead><tr><td><td>Ada<td>admin</table>
      <h2>Add user</h2><label>Name <input></label><label>Groups <input></label>
      <h2>Import</h2><p><label>User list file <input></label></div></div></div>`);
    await page.do('fill "User List >> Name" Ada; fill "Search >> Groups" admin');
    expect(await values()).toEqual(["", "Ada", "admin", "", "", ""]);
  });

  test("a menu's link has no value, and hides no label of its name", async () => {
    const menu = `<div><li><a href=/a>Teams</a></li><li><a href=/b>Tags</a></li><li><a href=/c>Help</a></li></div>`;
    await show(`${menu}<table><tr><td>name<td>Ada<tr><td>tags<td>red, blue</table>`);
    expect(await page.do("get Tags")).toContain('Tags: "red, blue"');
    await expect(page.do("get Teams")).rejects.toThrow("no value stands beside it");
  });

  test("a setting's key gives its field's value, also with an icon before the label", async () => {
    await show(`<table><tr><td><span><a href=/help>useacl</a></span><img alt=danger src=/none width=9 height=9><label for=acl>Use lists</label>
      <td><input id=acl name=config[useacl] type=checkbox checked></table>`);
    expect(await page.do("get useacl")).toContain('useacl: "checked"');
  });

  test("a search that hears only keys, further up, gets the text", async () => {
    await show(`<input placeholder=Search><output></output>
      <script>document.onkeyup = ({ target }) => (target.nextSibling.textContent = "for " + target.value)</script>`);
    await page.do('fill Search "Tea 7"');
    expect(await page.locator("output").textContent()).toBe("for Tea 7");
  });

  test("a number that is put within limits when it is left has not been taken", async () => {
    await show(`<label>Count <input role=spinbutton></label>
      <script>document.addEventListener("focusout", ({ target }) => (target.value = Math.min(target.value, 50)))</script>`);
    await page.do("fill Count 30");
    await expect(page.do("fill Count 80")).rejects.toThrow('it holds "50"');
  });

  test("text that a dropdown drops when it is left stops the steps before Save", async () => {
    await show(`<label>Owner <input id=owner role=combobox value=Ada oninput="menu.hidden = false"></label> <button onclick="sent.append(owner.value)">Save</button><p id=sent></p>
      <ul id=menu role=listbox hidden style="position:absolute" onmousedown="return false" onclick="owner.value = chosen = event.target.textContent; hidden = true"><li role=option>Bo Lind</ul>
      <script>var chosen = "Ada"; owner.onblur = () => { owner.value = chosen; menu.hidden = true }</script>`);
    await expect(page.do("fill Owner Bo; click Save")).rejects.toThrow(
      'drops the text when it is left, and holds "Ada"',
    );
    await page.do('fill Owner Bo; click "Bo Lind"; click Save');
    expect(await page.locator("#sent").textContent()).toBe("Bo Lind");
  });

  test("chips that are the options of a list in the box are read, and replaced", async () => {
    await show(`<div style="border:1px solid;display:flex" onclick="if (!event.target.closest('button')) { menu.hidden = false; box.ariaExpanded = true }"><div role=listbox id=chips></div>
      <input style=border:0 role=combobox aria-label=Watchers aria-controls=menu aria-expanded=false id=box></div>
      <ul role=listbox id=menu hidden style="position:absolute" onclick="add(event.target.textContent); hidden = true; box.ariaExpanded = false"><li role=option>Cy<li role=option>Di</ul>
      <script>function add(name) { chips.insertAdjacentHTML("beforeend", '<button role=option onclick="this.remove()"><span role=img>' + name[0] + '</span> <span>' + name + '</span><svg class=dismiss width=9 height=9></svg></button>') }
      add("Ada"); add("Bo")</script>`);
    expect(await page.do("get Watchers")).toContain('Watchers: "Ada, Bo"');
    expect(await page.do("select Watchers Cy; get Watchers")).toContain('Watchers: "Cy"');
  });

  test("a field that has left the page after it was typed in keeps no later look from reading the page", async () => {
    await show(`<form id=form><p><label for=hours>Hours</label><input id=hours></p>
      <button type=button onclick="window.kept = form; form.remove(); done.hidden = false">Close</button></form>
      <button id=done hidden>Publish</button>`);
    await page.look();
    expect(await page.do("fill Hours 9; click Close")).toContain("Publish");
  });

  test("a popover that closes when the focus leaves it stays open while its fields are filled", async () => {
    const field = (name) => `<p><label>${name} <input type=number onblur="taken.push(value)"></label></p>`;
    await show(`<div id=layer tabindex=-1 style=position:absolute>${field("Hours")}${field("Minutes")}</div><script>
      const taken = [];
      layer.addEventListener("focusout", ({ relatedTarget }) => (layer.hidden = !layer.contains(relatedTarget)))</script>`);
    await page.do("fill Hours 9; fill Minutes 30");
    expect(await page.evaluate(() => [layer.hidden, ...new Set(taken)])).toEqual([false, "9", "30"]);
  });

  test.each(["reload", "back", "open about:blank"])(
    "%s leaves a page with unsaved changes if accept follows",
    async (step) => {
      await show("");
      await show("<input aria-label=Note><script>onbeforeunload = (event) => event.preventDefault()</script>");
      await page.do("click Note; fill Note draft");
      await expect(page.do(step)).rejects.toThrow("unsaved changes");
      expect(await page.do(`${step}; accept; look --all`)).not.toContain("draft");
    },
  );

  test("dialog is the open dialog, whatever it is called and however urgent it is", async () => {
    await show(`<label>Name <input id=outer></label>
      <div role=alertdialog aria-label="Add event"><h2>Add event</h2><label>Name <input id=inner></label></div>`);
    await page.do('fill "dialog >> Name" Tea');
    expect(await page.evaluate(() => [outer.value, inner.value])).toEqual(["", "Tea"]);
  });

  test("get means the field, and not the button of its name", async () => {
    await show("<input aria-label=Search value=tea><button>Search</button>");
    expect(await page.do("get Search")).toBe('Search: "tea"');
  });

  test("an identifier is not meant as the start of a longer one, and a plain word fits both", async () => {
    const link = (name) => `<p><a href=#${name}>Study ${name} finished</a>`;
    await show(["run-2-smoke", "run-2", "old-run-2"].map(link).join(""));
    await page.do("click run-2");
    expect(await page.url()).toMatch(/#run-2$/);
    await expect(page.do("click run")).rejects.toThrow("it fits 3 things");
  });

  test("rows reads no row as it is under the pointer, and takes no header in the foot for a row", async () => {
    const row = (at) => `<tr onclick=0><td>Mail ${at}<td><span class=date>May ${at}</span><span class=size>4 KB</span>`;
    const header = "<tr><th>Subject<th>Date";
    await show(`<style>.size, tr:hover .date { display:none } tr:hover .size { display:inline }</style>
      <table><thead>${header}<tbody>${[1, 2, 3].map(row).join("")}<tfoot>${header}</table>`);
    const lines = "[3 rows]\n| Subject | Date\n| Mail 1 | May 1\n| Mail 2 | May 2\n| Mail 3 | May 3";
    expect(await page.do("rows")).toBe(lines);
    await page.do('click "Mail 1"');
    expect(await page.do("rows")).toBe(lines);
  });

  test("a toast that only said that the page was at work is not told once it has gone", async () => {
    await show(`<button onclick="tell('Loading…', () => tell('3 found'))">Find</button><script>
      const tell = (text, then) => { const toast = Object.assign(document.createElement("p"), { role: "status", textContent: text });
        document.body.append(toast); setTimeout(() => { toast.remove(); then?.() }, 400) }</script>`);
    const look = await page.do("click Find");
    expect(look).toContain("3 found");
    expect(look).not.toContain("Loading");
  });

  test.each([
    ["Escape", `box.onkeydown = (event) => event.key === "Escape" && (menu.hidden = true)`],
    ["a press elsewhere", `document.onmousedown = ({ target }) => target.closest("#widget") || (menu.hidden = true)`],
  ])("a list that only %s closes does not take its dialog along", async (_, closing) => {
    await show(`<div id=layer role=dialog><h2>Edit</h2><div id=widget style=position:relative><span id=chips></span>
      <input id=box role=combobox aria-label=Tags aria-controls=menu onclick="menu.hidden = false">
      <ul id=menu role=listbox aria-multiselectable=true hidden style=position:absolute
        onclick="event.target.ariaSelected = true; chips.textContent = event.target.textContent"><li role=option>Red<li role=option>Blue</ul></div></div>
      <script>${closing}; document.onkeyup = (event) => event.key === "Escape" && layer.remove()</script>`);
    await page.do("select Tags Red");
    expect(await page.evaluate(() => [window.menu?.hidden, window.chips?.textContent])).toEqual([true, "Red"]);
  });

  test("a native box that says that it is mixed is partly checked", async () => {
    await show(`<label><input type=checkbox aria-checked=mixed onclick="ariaChecked = checked"> Europe</label>`);
    expect(await page.do("get Europe")).toBe('Europe: "partly checked"');
    expect(await page.do("uncheck Europe; get Europe")).toContain('Europe: "not checked"');
  });

  test("a script that checks a field, and saves all the same, is no refusal by the browser", async () => {
    await show(`<div id=part><input id=count type=number max=50 value=99>
      <button onclick="count.checkValidity(); part.hidden = true">Save</button></div>`);
    expect(await page.do("click Save")).not.toContain("refused");
  });

  test("a text that has been faded out is in no look", async () => {
    await show(`<p>Orders</p><div style="opacity:0;pointer-events:none"><span>Nothing found</span></div>`);
    expect(await page.look()).not.toContain("Nothing found");
  });

  test("rows ends on a table that takes each scroll back", async () => {
    await show(`<div style="height:60px;overflow:hidden" onscroll="scrollTop = 0">
      <table style="margin-bottom:80px"><tr><th>Order<th>Sum<tr><td>A-1<td>3</table></div>`);
    expect(await page.do("rows")).toContain("[1 row]");
  });

  test("chips and a filter that are drawn on top of a dropdown are its own", async () => {
    await show(`<div style="position:relative;width:300px;border:1px solid" onclick="menu.hidden = !menu.hidden">
      <div role=combobox aria-label=Tags aria-controls=menu tabindex=0 style=height:30px></div>
      <div style="position:absolute;inset:0;display:flex"><div role=listbox id=chips></div><input style=width:10px></div></div>
      <ul role=listbox id=menu hidden style=position:absolute
        onclick="chips.innerHTML += '<span role=option>' + event.target.textContent + '</span>'; hidden = true"><li role=option>Red<li role=option>Blue</ul>`);
    expect(await page.do("select Tags Red; get Tags")).toContain('Tags: "Red"');
  });

  test("a field that is parked for a widget is filled through the field of that widget", async () => {
    await show(`<label for=to>To</label><textarea id=to name=to style="position:absolute;left:-5000px"></textarea>
      <ul><li><input id=drawn role=combobox onchange="to.value = value"></ul><input name=trap hidden><p><input aria-label=Subject></p>`);
    await page.do("fill To shop@example.com; fill Subject Tea");
    expect(await page.evaluate(() => [drawn.value, to.value])).toEqual(["shop@example.com", "shop@example.com"]);
  });

  test("a filter inside its dropdown, in a dialog without a form, is caught as it drops the text", async () => {
    await show(`<div role=dialog aria-labelledby=title style=position:fixed><div id=title>Edit</div>
      <div role=combobox aria-label=City style="position:relative;height:30px;border:1px solid"><input id=filter aria-label=City style=position:absolute;border:0></div>
      <label>Count <input></label><button onclick="document.title = 'saved'">Save</button></div>
      <script>document.onmousedown = ({ target }) => target === filter || (filter.value = "")</script>`);
    for (const next of ["fill Count 3", "click Save"])
      await expect(page.do(`fill City Rome; ${next}`)).rejects.toThrow("it drops the text when it is left");
    expect(await page.title()).toBe("");
  });

  test("what comes into a dialog that is one live region is no toast", async () => {
    await show(`<div aria-live=polite><input aria-label=Tags><p id=chips></p>
      <button onclick="chips.innerHTML = '<b>Green</b>'; setTimeout(() => (chips.innerHTML = ''), 500)">Add</button></div>`);
    expect(await page.do("click Add; wait Green gone")).not.toContain("toast");
  });

  test("an entry of a tree gives the state of its box, also one that only a class shows", async () => {
    const entry = (name, isOn, drawn = "") =>
      `<li role=treeitem aria-checked=${isOn}><span class="${drawn}"><input type=checkbox aria-label=Toggle ${isOn ? "checked" : ""}></span><span>${name}</span>`;
    await show(
      `<ul role=tree>${entry("Asia", false, "box-indeterminate")}${entry("Japan", true)}${entry("India", false)}</ul>`,
    );
    expect(await page.do("get Asia Japan India")).toBe(
      'Asia: "partly checked"\nJapan: "checked"\nIndia: "not checked"',
    );
  });

  test("the icons that remove a dropdown's chips are no part of its value", async () => {
    const chip = (name) => `<div>${name}<span role=img aria-label=close style=padding:6px></span></div>`;
    await show(`<div role=combobox aria-label=Tags tabindex=0>${chip("Green")}${chip("Blue")}</div>`);
    expect(await page.do("get Tags")).toBe('Tags: "Green Blue"');
  });

  test("menu and dialog name a part only before >>, and are no text of the page", async () => {
    await show(`<button>Delete</button><ul role=menu><li role=menuitem onclick="document.title = 'inner'">Delete</ul>
      <div role=dialog aria-label=Notes>Tea</div>`);
    for (const word of ["menu", "dialog"])
      await expect(page.do(`expect ${word}`)).rejects.toThrow("is not on the page");
    await page.do('click "menu >> Delete"');
    expect(await page.title()).toBe("inner");
  });
});
