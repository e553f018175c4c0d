// What an agent writes before it has seen the page.
import { expect, test } from "vitest";
import { fullLabelOf } from "../../js/engine/widgets/matching.ts";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

test.each([
  ["ada", ["Ada", "Ada King"], "Ada"],
  ["Ada", ["Ada King", "Adam Bell"], "Ada King"],
  ["Ada", ["Ada King", "Ada Bell"], undefined],
  ["Ada", ["Ada King", "Dr Ada Bell"], undefined],
  ["3.1", ["Portal - 3.1", "Portal - 3.1.1"], "Portal - 3.1"],
  ["Hotel", ["Costs / Travel / Hotel", "Costs / Hostel"], "Costs / Travel / Hotel"],
  ["Oslo", ["Europe/Oslo", "Europe/Rome"], "Europe/Oslo"],
  ["Open", ["Open (12)", "Open and late"], "Open (12)"],
  ["Belgique|Belgium", ["Belgique", "France"], "Belgique"],
  ["Belgique|France", ["Belgique", "France"], undefined],
  ["Paid", ["Not paid", "Open"], undefined],
  ["York", ["New York"], undefined],
  ["Guinea", ["Guinea-Bissau"], undefined],
  ["Ire", ["Ireland"], undefined],
])("the words %s among %j stand for %s", (words, labels, wanted) => {
  expect(fullLabelOf(words, labels)).toBe(wanted);
});

/** Its list is `optionsFor(text)`. */
const picker = (
  optionsFor,
) => `<label>Owner <input id=owner role=combobox aria-expanded=false aria-controls=list></label>
  <div id=list role=listbox style="position: absolute"></div><script>
  owner.oninput = owner.onclick = () => { owner.ariaExpanded = true;
    list.innerHTML = (${optionsFor})(owner.value).map((name) => "<div role=option>" + name + "</div>").join("") };
  list.onclick = ({ target }) => { chosen = owner.value = target.textContent; list.innerHTML = ""; owner.ariaExpanded = false };
  chosen = null</script>`;

describeInBrowser("steps that were guessed", () => {
  const { server, show } = useSdk();

  test("select takes the start of the only such option and says so, which a script's selectOption does not", async () => {
    const notices = watchNotices();
    await show("<label>Owner <select id=s><option><option>web team<option>web2 team<option>api team</select></label>");
    await expect(page.locator("#s").selectOption("web", { timeout: 200 })).rejects.toThrow('no option "web"');
    await expect(page.do("select Owner team")).rejects.toThrow('no option "team"');
    expect(await page.do("select Owner web")).toContain('value="web team"');
    expect(notices()).toContain('"web" fits only the option "web team"');
  });

  test("select does so in a list that a search fills, but takes no entry that would create the text", async () => {
    watchNotices();
    await show(picker((text) => ["Ada King", "Adam Bell"].filter((name) => text && name.startsWith(text))));
    await page.do("select Owner Ada");
    expect(await page.evaluate("chosen")).toBe("Ada King");
    await show(picker((text) => (text ? [`${text} (new)`] : [])));
    await expect(page.do("select Owner Ada")).rejects.toThrow("no option");
    expect(await page.evaluate("chosen")).toBe(null);
  });

  test.each([
    ["<label><input type=checkbox>Town</label>", true],
    ["<b>Town</b> cannot be filtered", false],
    ["", false],
  ])("a list that sets itself back and shows %j has taken the choice: %s", async (html, isTaken) => {
    await show(`<select aria-label=Filter onchange="selectedIndex = 0; shown.innerHTML = '${html}'"><option><option>Town</select>
      <p>Town<p id=shown>`);
    const outcome = await page.do("select Filter Town").then(() => "taken", String);
    expect(outcome).toMatch(isTaken ? /^taken$/ : "has changed the choice");
  });

  test("try skips what is not there, does what is, and still stops at several matches", async () => {
    await show(`<button onclick="confirm('Sure?') && document.body.append('Gone')">Delete</button>
      <button>Edit</button><button>Edit</button>`);
    const text = await page.do('try click "Got it"; try click .banner; try accept; try click Delete; try accept');
    expect(text).toMatch(/^\[skipped: click Got it]\n\[skipped: click .banner]\n\[skipped: accept]\n[^]*Gone/);
    await expect(page.do("try click Edit")).rejects.toThrow("fits 2 things");
    await expect(page.do("try expect Saved")).rejects.toThrow("try goes only before open, click");
  });

  test("try open goes back from an address that leads nowhere, and stops at another error", async () => {
    const [missing, broken] = [404, 500].map((status) =>
      server.add((_, response) => response.writeHead(status).end("No")),
    );
    await show("<button onclick=this.after('Done')>Go</button>");
    expect(await page.do(`try open ${missing}; click Go`)).toMatch(/^\[skipped: open [^]*Done/);
    await expect(page.do(`try open ${broken}; click Go`)).rejects.toThrow("HTTP 500");
  });

  test("an underscore separates words", async () => {
    await show("<label>terms_days <input id=terms></label><label>surname <input></label>");
    await page.do('fill days 60; type "terms days" 0');
    expect(await page.inputValue("#terms")).toBe("600");
    await expect(page.do("fill name Ada")).rejects.toThrow("no field is called");
  });

  test("a field that has two of the guessed words is as likely as one that is called by one of them", async () => {
    await show("<label>Password or token <input id=a></label><label>Token <input id=b></label>");
    await expect(page.do('fill "Password|Token" x')).rejects.toThrow("it fits 2 things");
    await page.do('fill "Key|Token" x');
    expect(await page.evaluate("[a.value, b.value]")).toEqual(["", "x"]);
  });

  test("a word that a row lacks is answered with that row's controls", async () => {
    const links = Array.from({ length: 12 }, (_, at) => `<a href="/${at}">Part ${at}</a>`).join(" ");
    await show(`<div><div>${links}</div><div><b>Ceramics</b><p>Ceramics <button>Bewerken</button></div></div>`);
    await expect(page.do('click "Ceramics >> Change"')).rejects.toThrow(/There is:\n {2}button "Bewerken"/);
  });

  test.each([
    ["table", (state, tools) => `<tr><td>Item<td>${state}<td>${tools}`],
    ["main", (state, tools) => `<div class=card><h3>Item</h3><p>${state}</p><div>${tools}</div></div>`],
  ])("words that many entries of a long %s have are answered, and not timed out", async (tag, entry) => {
    const entries = Array.from({ length: 1000 }, (_, at) =>
      at % 2 ? entry("Active", "<button>Edit</button>") : entry("Archived", at === 700 ? "<button>Thaw</button>" : ""),
    );
    await show(`<${tag} onclick="pressed = event.target.textContent">${entries.join("")}</${tag}>`);
    await expect(page.do('click "Archived >> Edit"')).rejects.toThrow('nothing there is called "Edit"');
    await expect(page.do('click "Active >> Edit"')).rejects.toThrow("it fits 500 things");
    await page.do('click "Archived >> Thaw"');
    expect(await page.evaluate("pressed")).toBe("Thaw");
  });

  test.each(["<div></div>", ""])("a card that takes a press owns nothing of the next one, with %j", async (tools) => {
    const card = (state, inside) => `<div class=card><h3>Item</h3><p>${state}</p>${inside}</div>`;
    const pair = card("Archived", tools) + card("Active", "<div><button>Edit</button></div>");
    await show(`<main onclick="pressed = true">${pair}${pair}</main>`);
    await expect(page.do('click "Archived >> Edit"')).rejects.toThrow('nothing there is called "Edit"');
  });

  test("a step waits for a new page whose server is slower than one wait", async () => {
    const slow = server.add((_, response) => setTimeout(() => response.end("<button>Orders</button>"), 11_000));
    const html = `<style>@keyframes turn { to { rotate: 1turn } }</style>
      <main id=m><div class=spinner style="width: 20px; height: 20px; background: red; animation: turn 1s infinite"></div>
      </main><script>fetch("${slow}").then((r) => r.text()).then((text) => (m.innerHTML = text))</script>`;
    const url = server.add((_, response) => response.setHeader("content-type", "text/html").end(html));
    expect(await page.do(`open ${url}; click Orders`)).toContain("button Orders");
  });

  test("get waits while the page counts the seconds of its work", async () => {
    const stream = server.add((_, response) => {
      response.setHeader("content-type", "text/event-stream").write("data: begun\n\n");
      setTimeout(() => response.end(), 2500);
    });
    await show(`<span id=state></span><label>Greeting <input id=out disabled value=Old></label><button id=b>Greet</button>
      <script>b.onclick = async () => { state.textContent = "processing | 0.2/2.5s";
        await (await fetch("${stream}")).text(); state.textContent = ""; out.value = "New" }</script>`);
    expect(await page.do("click Greet; get Greeting")).toContain('Greeting: "New"');
  });

  test("a view that loads its data by POST is shown whole, though it has a warning", async () => {
    const data = server.add((_, response) => response.end("{}"));
    const lines = Array.from({ length: 20 }, (_, at) => `<p>Batch ${at} has been written to the warehouse`).join("");
    await show(`<main id=m><button id=b>Open run</button></main><script>b.onclick = async () => {
      history.pushState(null, "", "/run/7"); await fetch("${data}", { method: "POST" });
      m.innerHTML = "<p role=alert>Warning: one batch timed out</p>${lines}" }</script>`);
    expect(await page.do('click "Open run"')).toContain("Batch 19 has");
  });

  test("look finds words that stand apart in a row, unless the page has them as a phrase", async () => {
    await show(`<table><tr><td>Harbour Freight<td>Oslo<td><input value=Air><tr><td>Harbour Freight<td>Ghent<td><input value=Sea>
      <tr><td>Freight Harbour<td>Ghentish<td><input value=Rail></table>`);
    for (const words of ["Ghent Harbour", "Sea Ghent"])
      expect((await page.do(`look ${words}`)).match(/Air|Sea|Rail/g)).toEqual(["Sea"]);
    expect((await page.do("look Freight Harbour")).match(/Air|Sea|Rail/g)).toEqual(["Rail"]);
  });

  test("a short look after several saves has the values of each", async () => {
    const others = Array.from({ length: 60 }, (_, at) => `<p>Supplier number ${at} is as it was before`).join("");
    const html = `<p role=status>Item updated</p>${others}<p>By Freight<p>It is renegotiated`;
    const list = server.add((_, response) => response.setHeader("content-type", "text/html").end(html));
    const save = server.add((_, response) => response.writeHead(303, { location: list }).end());
    await show(`<form method=post action="${save}"><select aria-label=Way><option>Air<option>Freight</select>
      <button type=button>Apply</button><input aria-label=Note><button>Save</button></form>`);
    const text = await page.do("select Way Freight; click Apply; fill Note renegotiated; click Save");
    expect(text).toMatch(/By Freight\nIt is renegotiated\n\[\d+ more lines: look/);
  });

  test("a field in a table of plain boxes is not named by the row or the cell before it", async () => {
    const row = (...cells) => `<div class=row>${cells.map((text) => `<div>${text}</div>`).join("")}</div>`;
    await show(`<style>.row, header { display: flex } :is(.row, header) > div { width: 150px } input { width: 99px }</style>
      <header>${["Day", "Payee", "Note", "Kind", "Sum"].map((name) => `<div>${name}</div>`).join("")}</header><div>
      ${row("Mon", "Market", "Tea", "Food", "7")}${row("<input>", "Garage", "<input>", "Car", "9")}</div>`);
    expect(await page.look()).not.toMatch(/textbox (Mon|Garage)/);
    expect((await page.look({ all: true })).match(/textbox/g)).toHaveLength(2);
  });

  test.each(["", "; expect updated"])("a short look after a save has the lines with its values%s", async (ending) => {
    const others = Array.from({ length: 60 }, (_, at) => `<p>Supplier number ${at} is as it was before`).join("");
    const line = (text) => `<p>${text}, since the second day of the year, by the office for purchases in the north`;
    const html = `<p role=status>Item updated</p>${others}${line("renegotiated")}${line("By Freight")}`;
    const list = server.add((_, response) => response.setHeader("content-type", "text/html").end(html));
    const save = server.add((_, response) => response.writeHead(303, { location: list }).end());
    await show(`<form method=post action="${save}"><input aria-label=Note>
      <select aria-label=Way><option>Air<option>Freight</select><button>Save</button></form>`);
    const text = await page.do(`fill Note renegotiated; select Way Freight; click Save${ending}`);
    expect(text).toMatch(/Item updated[^]*renegotiated, since.*\nBy Freight.*\n\[\d+ more lines: look/);
  });

  test("an index chooses among equal matches", async () => {
    await show("<p><input aria-label=Amount><p><input aria-label=Amount><p><input aria-label=Amount>");
    await page.do('fill "Amount >> nth=-1" 3; fill "Amount >> nth=0" 1');
    expect(await page.evaluate("[...document.querySelectorAll('input')].map((one) => one.value)")).toEqual([
      "1",
      "",
      "3",
    ]);
  });

  test.each([
    ["<details><summary>More</summary><button>Rename</button></details>"],
    ["<div><button>More</button><ul hidden><li><a href=#>Rename</a></ul></div>"],
    ["<p><button aria-controls=m>More</button><button>Less</button></p><div id=m hidden><button>Rename</button></div>"],
  ])("a control that is folded away is not pressed, and the error names what opens it: %s", async (html) => {
    await show(html);
    await expect(page.do("click Rename")).rejects.toThrow(/first click:\n.*"More" @\d+\n/);
  });

  test("a hidden control is not taken for the menu of its neighbour", async () => {
    await show("<button>Delete</button><button hidden>Rename</button>");
    await expect(page.do("click Rename")).rejects.toThrow(/nothing is called "Rename"\n/);
  });

  test("the same button above and below a form is one, and those of two fields are two", async () => {
    const form = (html) => show(`<form onsubmit="this.replaceWith('Sent'); return false">${html}</form>`);
    await form("<p><button>Save</button><p><input name=a><p><input name=b><p><button>Save</button>");
    expect(await page.do("click Save")).toContain("Sent");
    await form(`<p><input name=a><button>Save</button>${"<p><input name=b>".repeat(4)}<p><button>Save</button>`);
    expect(await page.do("click Save")).toContain("Sent");
    await form("<p><input name=a><button>Save</button><p><input name=b><button>Save</button>");
    await expect(page.do("click Save")).rejects.toThrow("fits 2 things");
  });

  test("a card's title is its own, though it is a button with more in it, and no other card's control serves it", async () => {
    const card = (
      name,
      id,
    ) => `<div class=panel><button class=head aria-expanded=false onclick="nextSibling.hidden = false">
      <h4><div style="float: right">Up to date</div><div>${name}</div></h4></button><div hidden><table><tr><th>ID<td>${id}</table>
      <button onclick="paused.push('${name}')">Pause</button></div></div>`;
    await show(
      `<div>${card("Music", "music")}${card("Pictures", "p1")}<p><button onclick="paused.push('all')">Pause all</button></div><script>paused = []</script>`,
    );
    await page.do('click "button Pictures"');
    await expect(page.do('click "Music >> Pause"')).rejects.toThrow(/first click:\n.*Music" @\d+\n/);
    await page.do('click Music; click "Music >> Pause"');
    expect(await page.evaluate("paused")).toEqual(["Music"]);
    await expect(page.do("click Music")).rejects.toThrow("fits 2 things");
  });

  test("fill takes the field behind a filter's operator, and not where an editor catches what is pasted", async () => {
    await show(`<label>Rating</label><div><select><option>equals</select><input id=least placeholder=All></div>
      <label>Notes</label><div><div id=text contenteditable>.</div><div contenteditable tabindex=-1 style="position: absolute; left: -100000px"></div></div>`);
    await page.do("fill Rating 90; fill Notes Good");
    expect(await page.evaluate("[least.value, text.textContent]")).toEqual(["90", "Good"]);
  });

  test("a press waits for a toast that lies over its button", async () => {
    await show(`<button onclick="this.replaceWith('Done')">Next</button>
      <div id=t class=toast style="position: fixed; inset: 0 auto auto 0; padding: 30px">Saved</div>`);
    await page.look();
    await page.evaluate("void setTimeout(() => t.remove(), 1800)");
    expect(await page.do("click Next")).toContain("Done");
  });

  test("a dialog that greets is shown with the page behind it, and one that a step has opened alone", async () => {
    const url = server.add(`<h1>Orders</h1><button onclick="box.hidden = false">Help</button>
      <div id=box role=dialog style="position: fixed; inset: 0; background: white">Welcome <button onclick="box.hidden = true">Close</button></div>`);
    expect(await page.do(`open ${url}`)).toMatch(/button Close @\d+\n\[behind it:]\nh1 Orders\nbutton Help/);
    expect(await page.do("click Close; click Help")).not.toContain("Orders");
  });
});
