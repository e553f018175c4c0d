import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

/** The element with `data-is` is the one that is meant. */
const WATCH = `<script>hits = []; for (const type of ["click", "input"]) addEventListener(type, (event) => {
  hits.push(event.composedPath().some((one) => one.dataset?.is !== undefined)); if (event.target.closest("a")) event.preventDefault() })</script>`;
const rowsOf = (...rows) => `<table><tr><th>Name<th>Town<th>${rows.map((row) => `<tr>${row}`).join("")}</table>`;
const cards = (...parts) =>
  parts
    .map((part) => `<div class=card><div class=top>${part[0]}</div><div class=tools>${part[1]}</div></div>`)
    .join("");
const EDIT = "<button>Edit</button>";
const THIS_EDIT = "<button data-is>Edit</button>";

describeInBrowser("a target in words", () => {
  const { show, server } = useSdk();

  test.each([
    ["a whole name before a longer one", "<button>Save as</button><button data-is>Save</button>", "click save"],
    ["whole words", "<button>Saved</button><button data-is>Save draft</button>", "click Save"],
    ["a placeholder", "<input data-is aria-label=Query placeholder='Find a tea'>", 'fill "find a tea" x'],
    ["a tooltip", "<button data-is title='Print it'>⎙</button>", "click Print it"],
    ["a text", "<p>Hello <b data-is>Ada</b></p>", "click Ada"],
    ["a name before a tag", "<title>x</title><search>In</search><label>Title <input data-is></label>", "fill Title x"],
    ["a tag", "<p>Pay</p><button data-is>Go</button>", "click button"],
    ["a selector", "<button>#go</button><button id=go data-is>Go</button>", "click #go"],
    ["a role with its name", "<a href=/a>Save</a><button data-is>Save</button>", "click button Save"],
    ["a field for fill", "<button>Town</button><div><div>Town</div><input data-is></div>", "fill Town Oslo"],
    [
      "a field whose label is kept for screen readers",
      '<a href=#t>Title</a><div><h2 style="opacity: 0"><label for=t>Title</label></h2><input id=t data-is></div><div contenteditable>.</div>',
      "fill Title x",
    ],
    [
      "the field in the next cell",
      "<table><tr><th>Title<td colspan=3><input><tr><th>Priority<td><input><th>Status<td><input data-is></table>",
      "fill Status x",
    ],
    ["the link, not the title", "<h1>Issues</h1><a href=/i data-is>Issues 3</a>", "click Issues"],
    [
      "the box in a row",
      rowsOf("<td>Ada<td>Oslo<td><input type=checkbox>", "<td>Bob<td>Rome<td><input type=checkbox data-is>"),
      "check Bob",
    ],
    [
      "a row's button",
      rowsOf(`<td>Acme Tea<td>Oslo<td>${EDIT}`, `<td>Acme<td>Oslo<td>${THIS_EDIT}`),
      "click Acme >> Edit",
    ],
    ["a chain", rowsOf(`<td>Ada<td>Oslo<td>${EDIT}`, `<td>Ada<td>Rome<td>${THIS_EDIT}`), "click Ada >> Rome >> Edit"],
    [
      "a row by several cells",
      rowsOf(`<td>Ada<td>Oslo<td>${EDIT}`, `<td>Ada<td>Rome<td>${THIS_EDIT}`),
      'click "Ada Rome >> Edit"',
    ],
    [
      "a field by its column",
      rowsOf("<td>Ada<td><input><td><input>", "<td>Bob<td><input data-is><td><input>"),
      "fill Bob >> Town x",
    ],
    ["a card's button", cards(["Ada", EDIT], ["Bob", THIS_EDIT]), "click Bob >> Edit"],
    [
      "a section's button",
      `<h2>Mail</h2><p>x</p>${EDIT}<h2>Phone</h2><p>y</p>${THIS_EDIT}<h2>Post</h2>${EDIT}`,
      "click Phone >> Edit",
    ],
    [
      "a selector in a row",
      rowsOf("<td>Ada<td><td><i class=x>·</i>", "<td>Bob<td><td><i class=x data-is>·</i>"),
      "click Bob >> i.x",
    ],
    [
      "a cell's field under a row of filters",
      "<table><thead><tr><th>Name<th>Town<tr><td><input><td><input><tbody><tr><td>Ada<td><input><input hidden><tr><td>Bob<td><input data-is></table>",
      "fill Bob >> Town x",
    ],
    [
      "an editor by the label of the field that it stands for",
      "<div><label for=t>Text</label><div><p>Tools<div contenteditable data-is>.</div></div><textarea id=t hidden></textarea></div>",
      "fill Text x",
    ],
    ["one of several alternatives", "<button>Cancel</button><button data-is>Submit</button>", "click Save|Submit"],
    ["the whole name among alternatives", "<button>Save search</button><button data-is>OK</button>", "click Save|OK"],
    ["a name with a bar in it", "<button>A</button><button data-is>A|B</button>", "click A|B"],
    ["a field by its type", "<label>Kennwort <input type=password data-is></label>", "fill password x"],
    ["a field by its name for the server", "<label>Titel <input name=title data-is></label>", "fill Title x"],
    [
      "a label before a name for the server",
      "<label>Kind <input name=title></label><label>Title <input data-is></label>",
      "fill Title x",
    ],
    [
      "the field beside a dropdown",
      "<table><tr><th>days<td><select><option>NULL</select><td><input data-is><tr><th>note<td><td><input></table>",
      "fill days 3",
    ],
    [
      "a link under the title of its block",
      `<div><form><p><b>Issues</b><br><a href=/1 data-is>New</a></form><p><b>Tags</b><br><a href=/2>New</a>
        <p><b>Me</b><br><a href=/3>Your Issues</a></div>`,
      "click Issues >> New",
    ],
    [
      "what an application builds seconds after its load",
      `<script>(function build(left) { document.documentElement.append(document.createElement("i"));
        if (left) setTimeout(build, 150, left - 1);
        else document.body.innerHTML = "<button data-is>Edit</button>" })(20)</script><p>Studio`,
      "click Edit",
    ],
    ["an open menu first", `${EDIT}<div role=menu><div role=menuitem data-is>Edit</div></div>`, "click Edit"],
    ["a modal alone", `${EDIT}<dialog id=d>${THIS_EDIT}</dialog><script>d.showModal()</script>`, "click Edit"],
    [
      "not what is hidden",
      `<div style="height: 0; overflow: hidden">${EDIT}</div><p hidden>${EDIT}</p>${THIS_EDIT}`,
      "click Edit",
    ],
    ["what scrolling shows", `<div style="height: 3000px"></div>${THIS_EDIT}`, "click Edit"],
    ["what is in a shadow root", `<div><template shadowrootmode=open>${THIS_EDIT}</template></div>`, "click Edit"],
  ])("finds %s", async (_, html, steps) => {
    await show(html + WATCH);
    await page.do(steps);
    expect(new Set(await page.evaluate("hits"))).toEqual(new Set([true]));
  });

  test.each([
    [
      "a part of a word",
      "<button>Saved</button>",
      "click Save",
      /nothing is called "Save". There is:\n  button "Saved" @\d+/,
    ],
    [
      "several",
      rowsOf(`<td>Ada<td>Oslo<td>${EDIT}`, `<td>Bob<td>Oslo<td>${EDIT}`),
      "click Edit",
      /fits 2 things.*\n  button "Ada >> Edit" @\d+\n  button "Bob >> Edit" @\d+/,
    ],
    [
      "another row's button",
      rowsOf("<td>Ada<td>Oslo<td>", `<td>Bob<td>Rome<td>${EDIT}`),
      "click Ada >> Edit",
      /nothing there is called "Edit"/,
    ],
    [
      "the row of a longer name",
      rowsOf("<td>Acme<td><td>", `<td>Acme Tea<td><td>${EDIT}`),
      "click Acme >> Edit",
      /nothing there/,
    ],
    ["two of its alternatives", "<button>Save</button><button>Submit</button>", "click Save|Submit", /fits 2 things/],
    [
      "one cell of a row that is named by two",
      rowsOf(`<td>Ada<td>Rome<td>${EDIT}`, `<td>Bob<td>Bern<td>${EDIT}`),
      'click "Ada | Oslo >> Edit"',
      /nothing is called/,
    ],
    [
      "a longer name's part of the page that holds the whole name too",
      "<div><p><i>Issues</i><br>None</p><p><i>Tags</i><br><a href=/2>New</a></p><h6>Your Issues</h6><p><a href=/3>New</a></div>",
      "click Issues >> New",
      /nothing there|fits 2/,
    ],
    [
      "all that a link's block holds",
      "<a href=/a>Ada</a><h2>New</h2><form><label>Town <input></label></form>",
      "fill Ada >> Town x",
      /nothing there|no field there/,
    ],
    ["another card's button", cards(["Ada", "Locked"], ["Bob", EDIT]), "click Ada >> Edit", /nothing there/],
    ["the page's button for a row", `${EDIT}<ul><li>Ada<li>Bob</ul>`, "click Ada >> Edit", /nothing there/],
    ["another section's button", `<h2>Mail</h2><p>x</p><h2>Phone</h2>${EDIT}`, "click Mail >> Edit", /nothing there/],
    [
      "another label's field",
      "<form><p>Town is unknown</p><label>Zip <input></label></form>",
      "fill Town x",
      /no field is called "Town".*\n  textbox "Zip"/,
    ],
    [
      "what is behind a dialog",
      `${EDIT}<div role=dialog aria-modal=true style="position: fixed; inset: 0"><button>OK</button></div>`,
      "click Edit",
      /behind a dialog.*\n.*"OK"/,
    ],
    [
      "a longer name for one that is disabled",
      "<button disabled>Save</button><button>Save as</button>",
      "click Save",
      /is not enabled/,
    ],
    [
      "a field that lies beyond another's",
      "<a href=#t>Title</a><br><label>Town <input></label><br><div contenteditable>.</div>",
      "fill Title x",
      "no field is called",
    ],
  ])("refuses %s", async (_, html, steps, words) => {
    await show(html + WATCH);
    // The wait for a selector would outlast the test.
    page.setDefaultTimeout(600_000);
    await expect(page.do(steps)).rejects.toThrow(words);
    expect(await page.evaluate("hits")).toEqual([]);
  });

  test("a whole name in a frame beats words of one in the page, and equal ones are refused", async () => {
    await show(
      `<button>Pay later</button><button>Help</button><iframe src="${server.addElsewhere("<button onclick='this.after(`Paid`)'>Pay</button><button>Help</button>")}"></iframe>`,
    );
    expect(await page.do("click Pay")).toContain("Paid");
    await expect(page.find("Help").click()).rejects.toThrow("in several frames");
  });

  test("a row's one ref reaches the rest of its row", async () => {
    const row = (name) =>
      `<li>${name} <button>Edit</button> <button onclick="this.parentElement.remove()">Delete</button>`;
    await show(`<ul>${["Ada", "Bob", "Cyd", "Dan", "Eve"].map(row).join("")}</ul>`);
    const [, ref] = /^Bob button Edit (@\d+)$/m.exec(await page.look());
    expect(await page.do(`click "${ref} >> Delete"`)).toMatch(/^- Bob/);
    await expect(page.do(`click "${ref} >> Delete"`)).rejects.toThrow("no longer in the page");
    expect(await page.locator("li").count()).toBe(4);
  });
});
