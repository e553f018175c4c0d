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
