import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const CUSTOMERS = `<table><tr><th>Name<th>Town<th><tr><td>Acme Tea<td id=cell>Rome<td><button onclick="setTimeout(() => box.showModal(), 200)">Edit</button>
  <tr><td>Bolt<td>Bern<td><button>Edit</button></table>
  <dialog id=box><form method=dialog onsubmit="saved = Object.fromEntries(new FormData(this)); cell.textContent = saved.town; note.textContent = 'Saved'">
  <label>Town <input name=town></label><label>Plan <select name=plan><option>Free<option>Pro</select></label>
  <label><input type=checkbox name=copy> Send a copy</label><label><input type=checkbox name=news> Newsletter</label>
  <button>Save</button></form></dialog><p id=note role=status></p>`;

describeInBrowser("page.do", () => {
  const { server, show } = useSdk();

  test("does a whole task, on what has yet to appear", async () => {
    await show(CUSTOMERS);
    await page.look();
    const text = await page.do(
      'click "Acme Tea >> Edit"; fill Town Oslo; select Plan Pro; check "Send a copy" Newsletter; click Save; expect Saved',
    );
    expect(await page.evaluate("saved")).toEqual({ town: "Oslo", plan: "Pro", copy: "on", news: "on" });
    expect(text).toMatch(/^~ Acme Tea \| Oslo.*\n\+ status Saved$/);
  });

  test("gets an icon, an empty cell and a field's tags, and fills a picker that rewrites each key", async () => {
    await show(`<table><tr><td>born<td>1990<tr><td>seen<td><tr><td>active<td><i class="fa fa-check"></i></table>
      <label for=t>Tags</label><ul><li>Java<a href=#>×</a><li>Go<a href=#>×</a><li><input id=t></ul>
      <input aria-label=Day onkeyup="if (/^\\d{1,4}$/.test(value)) value = value.padStart(4, 0) + '-01-01'">`);
    expect(await page.do("fill Day 1985-03-04; get seen active Tags Day")).toContain(
      'seen: ""\nactive: "check"\nTags: "Java, Go"\nDay: "1985-03-04"',
    );
  });

  test.each([
    ["dblclick Go", '<p ondblclick="done()">Go</p>'],
    [
      "select Town New York",
      '<label>Town <select onchange="value === `New York` && done()"><option>York<option>New York</select></label>',
    ],
    [
      'select "Ada >> Write" Read',
      `<ul><li>Ada <div role=menu tabindex=0 onclick="list.hidden = !list.hidden"><div id=shown>Write</div><div id=list hidden><div role=menuitem onclick="shown.textContent = 'Read'; done()">Read</div></div></div></ul>`,
    ],
    ["fill pre Hello", '<pre contenteditable onkeyup="textContent === `Hello` && done()">.</pre>'],
    ["ctrlclick Go", '<p onclick="(event.ctrlKey || event.metaKey) && done()">Go</p>'],
    ["shiftclick Go", '<p onclick="event.shiftKey && done()">Go</p>'],
    ["rightclick Go", '<p oncontextmenu="done()">Go</p>'],
    ["type Code 12; type 3", '<label>Code <input value=0 onkeyup="this.value === `0123` && done()"></label>'],
    ["drag Milk Basket", '<p draggable=true>Milk<p ondragover="return false" ondrop="done()">Basket'],
    ["scroll", '<div style="height: 5000px"></div><script>onscroll = () => scrollY > 300 && done()</script>'],
    [
      "scroll Log bottom",
      '<div onscroll="this.scrollTop > 900 && done()" style="height: 90px; overflow: auto"><p style="height: 1000px">Log</div>',
    ],
    [
      "click Go; wait Done",
      '<button onclick="worker.postMessage(0)">Go</button><script>worker = new Worker("data:,onmessage = () => setTimeout(postMessage, 1800, 0)"); worker.onmessage = () => done()</script>',
    ],
    ["click Go; expect Draft gone", '<p id=d>Draft</p><button onclick="d.remove(); done()">Go</button>'],
    ["click Go; expect Sure; accept", '<button onclick="confirm(`Sure?`) && done()">Go</button>'],
    [
      "reload",
      '<script>if (performance.getEntriesByType("navigation")[0].type === "reload") onload = () => done()</script>',
    ],
  ])("%s", async (steps, html) => {
    await show(`${html}<script>done = () => document.body.prepend("Done")</script>`);
    await page.do(steps);
    expect(await page.innerText("body")).toContain("Done");
  });

  test("what was only announced does not keep a text from being gone, but a word of work does", async () => {
    const told = (text) => `<p role=status style="position:absolute;clip:rect(0,0,0,0)">${text}</p>`;
    await show(`<h1>People</h1>${told("Ada was deleted")}${told("Loading")}`);
    await page.do("expect deleted; expect Ada gone");
    await expect(page.do("expect Loading gone")).rejects.toThrow("is still on the page");
  });

  test("expect sees a toast that has gone, but no field's value and no part of a word", async () => {
    await show(`<input value=Typed><p>Unsaved</p><p id=t role=status></p>
      <button onclick="t.textContent = 'Sent'; setTimeout(() => (t.textContent = ''), 400)">Go</button>`);
    await page.do("click Go; expect Sent");
    for (const text of ["Typed", "saved"])
      await expect(page.do(`expect ${text}`)).rejects.toThrow("is not on the page");
    await expect(page.do("expect Unsaved gone")).rejects.toThrow("is still on the page");
  });

  test.each([
    ["<label>Town <input value=Oslo></label>", "Town", "Oslo"],
    ["<label><input type=checkbox checked> Gift</label>", "Gift", "checked"],
    ["<label>Password <input type=password value=abc></label>", "Password", "[filled]"],
    ["<dl><dt>Net<dd>30<dt>Total<dd>31.50</dl>", "Total", "31.50"],
    ["<table><tr><th>Total<td>31.50<tr><th>Tax<td>1</table>", "Total", "31.50"],
    ["<p><b>Total:</b> 31.50</p>", "Total", "31.50"],
    ["<div><div>150</div><div>Orders</div></div><div><div>53</div><div>Users</div></div>", "Orders", "150"],
    [CUSTOMERS, "Bolt >> Town", "Bern"],
  ])("get reads %s", async (html, target, value) => {
    await show(html);
    expect(await page.do(`get "${target}"`)).toBe(`${target}: "${value}"`);
  });

  test("rows lists the tables where none is the main one, and a dropdown's options do not make one large", async () => {
    const table = (name, cell) => `<table aria-label=${name}><tr><th>Name<th>Kind<tr><td>${name}<td>${cell}</table>`;
    await show(table("Teas", "green") + table("Cups", "white"));
    await expect(page.do("rows")).rejects.toThrow(/fits 2 things.*\n.*"Teas" @\d+\n.*"Cups" @\d+/);
    await show(table("Teas", "green ".repeat(20)) + table("Sort", `<select>${"<option>By name".repeat(50)}</select>`));
    expect(await page.do("rows")).toContain("| Teas | green");
  });

  test("rows prints the main table, and fails where that is only a page of it", async () => {
    await show(`<table><thead><tr><th>N<th>M<tbody id=b><tr><td>a<td>x|y</table>
      <button onclick="b.innerHTML = '<tr><td>b<td>'; this.disabled = true">Next</button>`);
    await expect(page.do("rows")).rejects.toThrow(/add: next BUTTON[^]*\| a /);
    expect(await page.do("rows next Next")).toBe('[2 rows]\n| N | M\n| a | "x|y"\n| b | ');
  });

  test("fills an editor in a frame by the label of its hidden field, and gets a setting by its key", async () => {
    await show(`<div><label for=t>Text</label><div><iframe srcdoc="<body contenteditable>"></iframe></div><textarea id=t hidden></textarea></div>
      <table><tr><td><a href=#d>days</a><br><label for=d>How long to keep</label><td><input id=d name="config[days]" value=7></table>`);
    expect(await page.do("fill Text Hello; get Text days")).toMatch(/^Text: "Hello"\ndays: "7"/);
  });

  test("does not leave a form that the browser has just refused", async () => {
    await show("<form><input aria-label=Name required><button>Save</button></form>");
    const [here, next] = [await page.url(), server.add("next")];
    await expect(page.do(`click Save; open ${next}`)).rejects.toThrow("the browser has refused the form");
    expect(await page.url()).toBe(here);
    expect(await page.do(`open ${next}; look --all`)).toContain("next");
  });

  test("a drag to a column's name ends in that column", async () => {
    await show(`<style>td { width: 200px; height: 150px }</style><table><tr><th>Open<th>Doing<th>Done<tr><td><div>Write docs</div><td><td></table>
      <script>onmouseup = ({ target }) => (dropped = target.localName + target.cellIndex)</script>`);
    await page.do('drag "Write docs" Done');
    expect(await page.evaluate("dropped")).toBe("td2");
  });

  test("fill fails where a calendar would put the old date back at the next press", async () => {
    const days = "<tr><td>1<td>2<td>3<td>4<td>5<td>6<td>7".repeat(2);
    await show(`<form><label>Due <input id=due value=03/15/2027 onfocus="month.hidden = false"></label></form>
      <table id=month hidden style="position: absolute">${days}</table>
      <script>onmousedown = () => { month.hidden = true; if (!due.value.includes("/")) due.value = due.defaultValue }</script>`);
    await expect(page.do("fill Due 2027-04-20")).rejects.toThrow('holds "03/15/2027"');
    expect(await page.do("fill Due 04/20/2027")).toContain('value="04/20/2027"');
  });

  test("tells of a chip that an attribute marks, and gets a value without its label", async () => {
    await show(
      `<p><span data-selected=true style="cursor: pointer" onclick="dataset.selected = false">Teal</span><p>Role: <b>Manager</b>`,
    );
    expect(await page.look()).toMatch(/Teal @\d+ \[selected]/);
    expect(await page.do("click Teal")).toMatch(/^~ Teal @\d+$/);
    expect(await page.do("get Role")).toBe('Role: "Manager"');
  });

  test("screenshot prints a path", async () => {
    await show("<p>Seen");
    expect(readFileSync(await page.do("screenshot")).toString("latin1", 1, 4)).toBe("PNG");
  });

  test.each([
    ["an input's label", "<label>Import <input type=file hidden onchange='got(files[0])'></label>"],
    [
      "a button that opens a chooser",
      "<input id=f type=file hidden onchange='got(files[0])'><button onclick='f.click()'>Import</button>",
    ],
    [
      "showOpenFilePicker",
      "<button onclick='showOpenFilePicker().then(([one]) => one.getFile()).then(got)'>Import</button>",
    ],
  ])("upload serves %s", async (_, html) => {
    await show(`${html}<script>got = async (file) => document.body.append(file.name, await file.text())</script>`);
    await page.do(`upload Import "${join(folderWith({ "a b.csv": "1,2" }), "a b.csv")}"; expect "a b.csv1,2"`);
    expect(await page.evaluate("String(showOpenFilePicker)")).toContain("native code");
  });
});

describeInBrowser("the command do", () => {
  const site = useSite();
  const { command, ask } = useKeeper();

  test("says which steps were done, and shows what they have brought", async () => {
    const { code, stdout, stderr } = await command([
      "do",
      `open ${site.add(CUSTOMERS)}; click Acme >> Edit; fill Twon Oslo; click Save`,
    ]);
    expect(code).toBe(1);
    expect(stdout).toContain("button Save");
    expect(stderr).toMatch(
      /step 3 of 4 failed. Only steps 1 to 2 were done[^]*no field is called "Twon"[^]*textbox "Town" @\d+/,
    );
  });

  test("parses all before the first runs", async () => {
    await command(["open", site.add("<title>First</title>")]);
    expect(await command(["do", `open ${site.add("")}; fill Town`])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("step 2"),
    });
    expect(await ask("return page.title()")).toBe("First");
  });

  test("tab lists, switches and closes", async () => {
    const opener = site.add(
      `<title>Shop</title><a target=_blank href="${site.add("<title>Help</title><p>Ask us")}">Help</a>`,
    );
    const run = async (steps) => (await command(["--space=tabs", "do", steps])).stdout;
    expect(await run(`open ${opener}; click Help; tab Help`)).toContain("Ask us");
    expect(await run("tab")).toMatch(/^tab 1 "Shop" \S+\ntab 2 "Help" \S+ \[current]\n$/);
    expect(await run("tab close; tab")).toMatch(/^tab 1 "Shop" \S+ \[current]\n/);
  });

  test("handoff gives the user control, and resume takes it back", async () => {
    const run = (steps) => command(["--space=bank", "do", steps]);
    expect(await run(`open ${site.add("<button>Pay</button>")}; handoff Sign in`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/http:\/\/127/),
    });
    expect((await run("click Pay")).code).toBe(1);
    expect((await command(["spaces"])).stdout).toContain('"Sign in"');
    expect((await run("resume; click Pay")).code).toBe(0);
  });
});
