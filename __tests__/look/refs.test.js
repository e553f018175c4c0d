import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

/** The last ref on the line that has `text`. */
const refIn = (look, text) => /(@\d+)[^@]*$/.exec(look.split("\n").find((line) => line.includes(text)))[1];

/** `draw` makes all rows anew, and `recycle` writes them into the nodes that are there. */
const people = (update) => `<table id=list></table><script>
  let names = ["Alice", "Bob", "Carol"];
  const row = (name) => "<tr><td>" + name + "<td><input><td><button>Delete</button>";
  const draw = () => (list.innerHTML = names.map(row).join(""));
  const recycle = () => [...list.rows].forEach((row, at) => (names[at] ? (row.cells[0].textContent = names[at]) : row.remove()));
  list.onclick = ({ target }) => { if (target.matches("button")) names.splice(target.closest("tr").rowIndex, 1), ${update}() };
  draw();
</script>`;

describeInBrowser("a ref stands for its control", () => {
  const { show } = useSdk();

  test.each(["draw", "recycle"])("refs follow their records when the page does a %s", async (update) => {
    await show(people(update));
    const look = await page.look();
    await page.click(refIn(look, "Alice"));
    await page.click(refIn(look, "Bob"));
    expect(await page.evaluate("names")).toEqual(["Carol"]);
  });

  test("the ref of a record that has gone says what stands there now, and does nothing", async () => {
    await show(people("recycle"));
    const alice = refIn(await page.look(), "Alice");
    await page.click(alice);
    await expect(page.click(alice)).rejects.toThrow(
      /It was the button "Delete" in "Alice".*now the button "Delete" in "Bob"/,
    );
    expect(await page.evaluate("names")).toEqual(["Bob", "Carol"]);
  });

  test.each([
    ["refuses a row of which only the name has changed", "Ada", "Cyd", false],
    ["refuses a row whose own first word has changed, though it reads like a status", "Queued", "Running", false],
    ["follows a row of which only a status that it shared has changed", "Done", "Running", true],
  ])("Delete %s", async (_, before, after, isSame) => {
    await show(`<table><tr><td id=first>${before}<td>Admin<td>Sales<td><button onclick="pressed = true">Delete</button>
      <tr><td>Done<td>User<td>Ops<td><button>Delete</button></table><script>pressed = false</script>`);
    const ref = refIn(await page.look(), "Admin");
    await page.evaluate(`first.textContent = "${after}"`);
    const clicking = page.click(ref);
    await (isSame ? clicking : expect(clicking).rejects.toThrow(`now the button "Delete" in "${after}`));
    expect(await page.evaluate("pressed")).toBe(isSame);
  });

  test("a refusal gives the ref of what stands there now", async () => {
    await show(people("draw"));
    const alice = refIn(await page.look(), "Alice");
    await page.click(alice);
    const { message } = await page.click(alice).catch((error) => error);
    await page.click(/in "Bob" (@\d+)/.exec(message)[1]);
    expect(await page.evaluate("names")).toEqual(["Carol"]);
  });

  test("a row belongs to the cell that spans it", async () => {
    await show(`<table><tr><td rowspan=2 id=who>Ada<td>Tea<td><button>Delete</button>
      <tr><td>Milk<td><button>Delete</button></table>`);
    const milk = refIn(await page.look(), "Milk");
    await page.evaluate("who.textContent = 'Bob'");
    await expect(page.click(milk)).rejects.toThrow(/in "Ada Milk".*in "Bob Milk"/);
  });

  test("a redraw keeps every number, and is no news", async () => {
    await show(people("draw"));
    const before = await page.look({ all: true });
    await page.evaluate("draw()");
    expect(await page.look()).toBe("[no changes]");
    expect(await page.look({ all: true })).toBe(before);
  });

  test("a card that is replaced by the next keeps none of its refs", async () => {
    await show(`<div class=card><h3 id=who>Ada</h3><button onclick="who.textContent = 'Grace'">Approve</button></div>`);
    const approve = refIn(await page.look(), "Approve");
    await page.click(approve);
    await expect(page.click(approve)).rejects.toThrow(/under "Ada".*under "Grace"/);
  });

  test.each([
    ["a toggle", `<button onclick="this.textContent = ++presses % 2 ? 'Pause' : 'Play'">Play</button>`, "Play"],
    ["a counter", `<button onclick="this.textContent = 'Likes: ' + ++presses">Likes: 0</button>`, "Likes"],
    ["Next", `<h2 id=h>Order 1</h2><button onclick="h.textContent = 'Order ' + (++presses + 1)">Next</button>`, "Next"],
    [
      "a menu link",
      `<nav><a href=# onclick="history.pushState(0, '', '/part/' + ++presses); return false">Reports</a></nav>`,
      "Reports",
    ],
    [
      "a row whose time ticks",
      `<ul><li>Ada <span id=t>2 min ago</span> <button onclick="t.textContent = ++presses + 2 + ' min ago'">Ping</button><li>Bob <button>Ping</button></ul>`,
      "Ada",
    ],
  ])("%s keeps working", async (_, html, text) => {
    await show(`${html}<script>presses = 0</script>`);
    const ref = refIn(await page.look(), text);
    for (let count = 0; count < 3; count++) await page.click(ref);
    expect(await page.evaluate("presses")).toBe(3);
  });

  test("Save works in the row that was just edited", async () => {
    const row = (name) =>
      `<tr><td><input value=${name}><td><button onclick="saved = this.closest('tr').rowIndex">Save</button>`;
    await show(`<table>${row("Ada")}${row("Bob")}</table>`);
    const [field, save] = (await page.look())
      .split("\n")
      .find((line) => line.includes("Bob"))
      .match(/@\d+/g);
    await page.fill(field, "Robert");
    await page.click(save);
    expect(await page.evaluate("saved")).toBe(1);
  });

  test("numbers stay short, and one that is not this space's is refused with the reason", async () => {
    for (let count = 0; count < 5; count++) await show(`${"<p>text</p>".repeat(2000)}<button>Button ${count}</button>`);
    const ref = refIn(await page.look({ find: "Button" }), "Button");
    expect(ref.length).toBeLessThanOrEqual(4);
    await expect(page.click("@987")).rejects.toThrow("never printed");
    const here = await taskSpaces.switch("test");
    await taskSpaces.new("other");
    await show("<button>Another</button>");
    await expect(page.click(ref)).rejects.toThrow('printed in the task space "test"');
    await here.switch();
  });
});
