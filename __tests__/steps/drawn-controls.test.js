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
      box.onclick = () => show(popup.hidden); filter.oninput = draw; list.onscroll = list.onpointermove = () => (list.scrollTop = 0);
      list.onclick = ({ target }) => { box.textContent = target.textContent; show(false) }</script>`);
    await page.do('select Column "Column G"');
    expect(await page.innerText("#box")).toBe("Column G");
  });

  test("an autocomplete whose input has an unknown type is typed into", async () => {
    await show(`<label>Unit <input type=input id=unit></label><ul id=list style="position:absolute"></ul>
      <script>unit.oninput = () => (list.innerHTML = unit.value && "<li>Kilogram<li>Kilometre");
      list.onclick = ({ target }) => { unit.value = document.title = target.textContent; list.innerHTML = "" }</script>`);
    await page.do("select Unit Kilogram");
    expect(await page.title()).toBe("Kilogram");
  });

  test("a control whose middle is covered is pressed where it shows", async () => {
    await show(`<button style="height:60px" onclick="document.title = 'pressed'">Best trial</button>
      <div style="position:absolute;top:25px;left:0;width:300px;height:80px;background:white" onclick="document.title = 'cover'"></div>`);
    await page.do('click "Best trial"');
    expect(await page.title()).toBe("pressed");
  });

  test("a number field takes a decimal comma, but none that may set off thousands", async () => {
    await show("<label>Price <input type=number step=any></label>");
    await page.do("fill Price 3,85");
    await expect(page.do("fill Price 3,850")).rejects.toThrow("does not accept");
    expect(await page.inputValue("input")).toBe("3.85");
  });

  test("a look says once what a control and its heading, wrapper or label all say", async () => {
    await show(`<button><h4>Bookings</h4></button><ul><li title=History><a href=/past>History</a></ul>
      <label><input type=checkbox> <b style="display:inline-block">Accept</b> <small style="display:inline-block">Shares all folders.</small></label>
      <p><button data-bs-title=Archive style="width:20px;height:20px"></button>`);
    const look = await page.look();
    for (const words of ["Bookings", "History", "Accept", "Shares all", "Archive"])
      expect(look.split(words), words).toHaveLength(2);
  });

  test("a look leaves out the sign that links to a heading, and words find it", async () => {
    await show(`<h2 id=lists>Lists<a href="#lists" title="Link to this heading">¶</a></h2>`);
    expect(await page.look()).toMatch(/\nh2 Lists$/);
    await page.do('click "Link to this heading"');
    expect(await page.url()).toMatch(/#lists$/);
  });

  test("a link that only its pointer shows to be disabled is not taken for pressed", async () => {
    await show(`<a href=# style="cursor:not-allowed" onclick="return false">Approve</a>`);
    await expect(page.do("click Approve")).rejects.toThrow("is not enabled");
  });

  test("so is a tool that a class dims, but not the button of a dimmed row", async () => {
    await show(`<style>.disabled { opacity: 0.3 }</style><div class="tool disabled"><span>Delete</span></div>
      <div class=disabled>Ada <button onclick="document.title = 'pressed'">Enable</button></div>`);
    await expect(page.do("click Delete")).rejects.toThrow("is not enabled");
    await page.do("click Enable");
    expect(await page.title()).toBe("pressed");
  });

  test("the toolbar of a form is not folded as an editor's is", async () => {
    const tools = [..."ABCDEFGHIJK"].map(
      (sign) => `<button title="Tool ${sign}" style="width:20px;height:20px"></button>`,
    );
    await show(`<div>${tools.join("")}</div><p><label>Name <input></label>`);
    expect(await page.look()).toContain("Tool K");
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

  test("get gives both ends of a slider with two thumbs, and one where the words name only that", async () => {
    const thumb = (value, name = "") =>
      `<div role=slider tabindex=0 aria-valuenow=${value} aria-label="${name}" style="display:inline-block;width:16px;height:16px"></div>`;
    await show(`<div><label>Price</label><div>${thumb(20) + thumb(80)}</div></div>
      <div><div>${thumb(1, "From") + thumb(5, "To")}</div></div><div><label>Volume</label><div>${thumb(3)}</div></div>`);
    expect(await page.do("get Price To Volume")).toBe('Price: "20 – 80"\nTo: "5"\nVolume: "3"');
  });

  test("get gives a slider that stands after its label, and never the next chip for a chip", async () => {
    await show(`<div><label>Price</label> <input type=range value=10><input type=range value=60></div>
      <div><span style="cursor:pointer">Wifi</span> <span style="cursor:pointer">Pool</span></div>`);
    expect(await page.do("get Price")).toBe('Price: "10 – 60"');
    await expect(page.do("get Wifi")).rejects.toThrow("no value stands beside it");
  });

  test.each([
    ["uncheck", false],
    ["check", true],
  ])("%s takes a box out of its mixed state", async (step, wanted) => {
    await show(`<label><input type=checkbox id=every onchange="one.checked = checked"> All</label>
      <input type=checkbox id=one ${wanted ? "" : "checked"}><script>every.indeterminate = true</script>`);
    expect(await page.do("get All")).toBe('All: "partly checked"');
    await page.do(`${step} All`);
    expect(await page.evaluate("[every.checked, every.indeterminate, one.checked]")).toEqual([wanted, false, wanted]);
  });

  test("where titles and controls take turns, a title has only those before the next title", async () => {
    const button = (name, text) => `<button aria-label="${name}" onclick="document.title = ariaLabel">${text}</button>`;
    await show(`<div><div>Quality</div><div>${button("Rate 3 of 5", "★") + button("Rate 4 of 5", "★")}</div>
      <div>Day</div><div>${button("4", "4") + button("9", "9")}</div></div>`);
    await expect(page.do('click "Quality >> 9"')).rejects.toThrow("Quality");
    await page.do('click "Quality >> 4"');
    expect(await page.title()).toBe("Rate 4 of 5");
  });

  test("a radio button in a box of one pixel is pressed through what draws it", async () => {
    const star = (count) => `<div onclick="querySelector('input').checked = true; document.title = ${count}">
      <span style="position:absolute;width:1px;height:1px;overflow:hidden"><input type=radio name=r aria-label="${count} stars"></span>
      <svg width=16 height=16><circle cx=8 cy=8 r=7 /></svg></div>`;
    await show(`<div style="display:flex">${[2, 3, 4].map(star).join("")}</div>`);
    await page.do('check "4 stars"');
    expect(await page.title()).toBe("4");
  });

  test("the words of a control that is out of reach do not find another on its line", async () => {
    const link = (name, style) => `<a href=# style="${style}" onclick="document.title = 'pressed'">${name}</a> `;
    await show(link("One copy", "") + link("Ten copy packs", "opacity:0;pointer-events:none"));
    await expect(page.do('click "Ten copy packs"')).rejects.toThrow("Ten copy packs");
    expect(await page.title()).toBe("");
  });

  test("a dropdown is chosen in though the options of its hidden select have no text", async () => {
    await show(`<label id=name>Role</label><div role=combobox aria-labelledby=name aria-controls=menu tabindex=0
      style="border:1px solid;width:200px;height:24px" onclick="menu.hidden = false">
      <select hidden id=held><option value=Admin><option value=Editor></select><span id=face></span></div>
      <div id=menu role=listbox hidden onclick="face.textContent = held.value = event.target.textContent; hidden = true">
      <div role=option>Admin</div><div role=option>Editor</div></div>`);
    await page.do("select Role Editor");
    expect(await page.evaluate("held.value")).toBe("Editor");
  });

  test("in a grid of labels and fields, a label names the dropdown that follows it", async () => {
    const dropdown = (id) => `<div><select id=${id} aria-label=Choose><option>Low<option>High</select></div>`;
    await show(`<div style="display:grid;grid-template-columns:90px 200px"><label>Risk</label>${dropdown("risk")}
      <label>Cost</label>${dropdown("cost")}</div>`);
    await page.do("select Cost High");
    expect(await page.evaluate("[risk.value, cost.value]")).toEqual(["Low", "High"]);
  });

  test("select does not press the link that names and removes a filter", async () => {
    const dropdown = (text) =>
      `<td><span role=combobox tabindex=0 aria-labelledby=${text}><span id=${text}>${text}</span></span>`;
    for (const cells of [dropdown("Relation") + dropdown("Value"), ""]) {
      await show(
        `<table><tr><td><a href=# class=remove-filter onclick="closest('tr').remove()">× Team</a>${cells}</table>`,
      );
      await expect(page.do("select Team Ops")).rejects.toThrow(cells ? "it fits 2 things" : "nor a dropdown");
      expect(await page.locator("tr").count()).toBe(1);
    }
  });

  test("select says so when what it has pressed has gone", async () => {
    await show('<button type=button onclick="this.remove()">Team</button>');
    await expect(page.do("select Team Ops")).rejects.toThrow("it was pressed, and has left the page");
  });

  test("get gives what is drawn over a filter, a choice after a bare label, and a text before a tooltip", async () => {
    const star = (count) =>
      `<span role=radio tabindex=0 aria-checked=${count === 2} aria-label="grade ${count}">★</span>`;
    await show(`<label>Owner</label><div style="position:relative;width:150px;border:1px solid"><input style="border:0;cursor:pointer">
      <div style="position:absolute;inset:0;pointer-events:none">Ada</div></div>
      <div>Rating <span role=radiogroup>${[1, 2, 3].map(star).join("")}</span></div>
      <h2>Spring</h2><a href=#bar title="15/15 active" style="display:block;height:9px"></a><p><a href=#list>active: 15</a>`);
    expect(await page.do('get Owner Rating "Spring >> active"')).toBe(
      'Owner: "Ada"\nRating: "grade 2"\nSpring >> active: "15"',
    );
  });

  test("check presses the box of a tree's entry, and not the entry, whose text is not highlighted", async () => {
    await show(`<div role=tree><div role=treeitem tabindex=0 aria-checked=false style="display:flex" onclick="document.title = 'folded'">
      <span class=arrow></span><span class=box role=checkbox aria-hidden=true style="width:16px"
        onclick="event.stopPropagation(); parentNode.ariaChecked = true"></span><span style="width:300px">Fruit</span></div></div>
      <div><span class=arrow></span><span class=box></span><span class=text style="cursor:pointer;color:red">Nuts</span></div>`);
    await page.do("check Fruit");
    expect(await page.title()).toBe("");
    expect(await page.look({ all: true })).toMatch(/Fruit @\d+ \[checked][^]*Nuts @\d+$/);
  });

  test("a drop lands though a marker is drawn under the pointer at the last moment", async () => {
    await show(`<div draggable=true>Card</div><div id=lane style="position:relative;height:60px;margin-top:400px">Lane</div><script>
      lane.ondragenter = (event) => event.preventDefault();
      lane.ondragover = (event) => {
        event.preventDefault();
        const isInMiddle = Math.abs(event.clientY - lane.offsetTop - 30) < 3;
        if (isInMiddle && !lane.firstElementChild) lane.insertAdjacentHTML("beforeend", "<i style='position:absolute;inset:0'></i>");
        window.over = event.target;
      };
      lane.ondrop = (event) => (document.title = event.target === over ? "dropped" : "not over it");</script>`);
    await page.do("drag Card Lane");
    expect(await page.title()).toBe("dropped");
  });

  test("a plain list of several active entries is made to hold just what is given", async () => {
    const entries = ["Ops", "QA", "Dev"].map(
      (name) => `<div role=listitem class=entry onclick="classList.toggle('is-active'); count()">${name}</div>`,
    );
    await show(`<button id=face aria-haspopup=true aria-label=Teams onclick="menu.hidden = !menu.hidden">None</button>
      <div id=menu role=list hidden style="position:absolute;background:white">${entries.join("")}</div><script>
      const held = () => [...document.querySelectorAll(".is-active")].map((one) => one.textContent);
      const count = () => (face.textContent = "Selected (" + held().length + ")");
      onkeydown = () => (menu.hidden = true)</script>`);
    for (const wanted of [["Ops"], ["Ops", "QA"], ["QA"], ["Dev"]]) {
      await page.do(`select Teams ${wanted.join(" ")}`);
      expect(await page.evaluate("held()")).toEqual(wanted);
    }
  });

  test("a label that is tied to a widget's hidden input stands for that widget", async () => {
    await show(`<label for=focus>Role</label><div class=select-box style="position:relative;width:200px;border:1px solid" onclick="menu.hidden = false">
      <input id=focus role=button aria-haspopup=true style="position:absolute;width:1px;height:1px;padding:0;border:0">
      <a id=face style="position:relative;display:block">admin</a></div><select id=held hidden><option>admin<option>guest</select>
      <div id=menu role=listbox hidden onclick="face.textContent = held.value = event.target.textContent; hidden = true">
      <div role=option>admin</div><div role=option>guest</div></div>`);
    expect(await page.do("select Role guest; get Role")).toContain('Role: "guest"');
  });

  test("a look offers on hover only what hovering shows, by its tooltip", async () => {
    await show(`<style>ul { visibility: hidden } article:hover ul { visibility: visible } .off { display: none }</style>
      <article>Work<ul><li class=off><button>Share</button><li><button title=Edit>✏️</button></ul></article>`);
    const look = await page.look();
    expect(look).toMatch(/button Edit @\d+ \[on hover]/);
    expect(look).not.toContain("Share");
  });

  test("the box of a filled field is not called selected", async () => {
    await show('<div class="field field--active" style="cursor:pointer">Name <input aria-label=Name value=Ada></div>');
    expect(await page.look()).not.toContain("[selected]");
  });
});
