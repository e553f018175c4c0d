import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const BUTTONS = (tag) =>
  [0, 1].map((at) => `<${tag}><button onclick="pressed = names[${at}]">Delete</button></${tag}>`).join("");

describeInBrowser("a ref does not reach the record that has taken its place", () => {
  const { show } = useSdk();

  test.each([
    [
      "where each column is a record",
      `<table><tr><th>Name<td class=name>Ada<td class=name>Bob<tr><th>Action${BUTTONS("td")}</table>`,
      "one.textContent = name",
    ],
    [
      "where only a dropdown's value names it",
      `<ul>${[0, 1].map((at) => `<li><select class=name><option>Ada<option>Bob</select><button onclick="pressed = names[${at}]">Delete</button>`).join("")}</ul>`,
      "one.value = name",
    ],
    [
      "where only generated text names it",
      `<style>.name::before { content: attr(data-text) }</style><ul>${[0, 1].map((at) => `<li><span class=name></span><button onclick="pressed = names[${at}]">Delete</button>`).join("")}</ul>`,
      "one.dataset.text = name",
    ],
    [
      "where names and buttons are in containers side by side",
      `<style>p { height: 30px; margin: 0 }</style><div style="display: flex"><div><p class=name></p><p class=name></p></div><div>${BUTTONS("p")}</div></div>`,
      "one.textContent = name",
    ],
  ])("%s", async (_, html, write) => {
    await show(`${html}<script>names = ["Ada", "Bob"]; pressed = "nobody";
      draw = () => document.querySelectorAll(".name").forEach((one, at) => { const name = names[at]; ${write} }); draw()</script>`);
    const [, ref] = /button Delete (@\d+)/.exec(await page.look());
    await page.evaluate("names.reverse(); draw()");
    const outcome = await page.click(ref, { timeout: 1000 }).then(
      () => "Ada",
      () => "nobody",
    );
    expect(await page.evaluate("pressed")).toBe(outcome);
  });
});

describeInBrowser("the ref of a pane's Delete", () => {
  const { show } = useSdk();

  test("ends when the pane's field names another record", async () => {
    const entry = (name) => `<li><button onclick="field.value = '${name}'">${name}</button>`;
    await show(
      `<ul>${entry("Sales")}${entry("Legal")}</ul><div><input id=field value=Sales><button>Delete</button></div>`,
    );
    const [, ref] = /Delete (@\d+)/.exec(await page.look());
    await expect(page.do(`click Legal; click ${ref}`)).rejects.toThrow("no longer in the page");
  });
});

describeInBrowser("a ref lasts", () => {
  const { show } = useSdk();
  const refsOf = (look, name) => [...look.matchAll(new RegExp(`${name} (@\\d+)`, "g"))].map(([, ref]) => ref);

  test.each(
    ["in place", "anew"].flatMap((how) => [
      [how, []],
      [how, ["Rent"]],
    ]),
  )("in its own row of a form that is drawn %s and adds a blank row, after %j", async (how, before) => {
    await show(`<form id=f></form><script>data = ${JSON.stringify([...before.map((name) => [name, "9"]), ["", ""]])};
        rowOf = (values) => { const row = document.createElement("div"); row.className = "posting";
          for (const [at, placeholder] of ["Account", "Amount"].entries())
            row.appendChild(document.createElement("span")).append(" ", Object.assign(document.createElement("input"),
              { placeholder, value: values[at], oninput: ({ target }) => (values[at] = target.value) }));
          return row };
        grow = () => { if (!data.at(-1)[0]) return; data.push(["", ""]);
          ${how === "anew" ? "f.replaceChildren(...data.map(rowOf))" : "f.append(rowOf(data.at(-1)))"} };
        f.append(...data.map(rowOf))</script>`);
    const look = await page.look();
    const [account, amount] = ["Account", "Amount"].map((name) => refsOf(look, name).at(-1));
    await page.fill(account, "Hotel");
    await page.evaluate("grow()");
    const isFilled = await page.fill(amount, "180").then(
      () => true,
      () => false,
    );
    expect((await page.evaluate("data")).slice(-2)).toEqual([
      ["Hotel", isFilled ? "180" : ""],
      ["", ""],
    ]);
    // A lone row is no record yet, so nothing tells its new nodes from those of the next.
    expect(isFilled).toBe(how === "in place" || before.length > 0);
  });

  test("in a blank row whose like neighbour has been filled, and drawn anew", async () => {
    await show(`<ul>${"<li><input><a href=#>Remove</a>".repeat(2)}</ul>`);
    const [first, second] = refsOf(await page.look(), "textbox");
    await page.fill(first, "2018");
    await page.evaluate("one = document.querySelector('li'); one.replaceWith(one.cloneNode(true))");
    await page.fill(second, "2020");
    expect(await page.evaluate("[...document.querySelectorAll('input')].map(({ value }) => value)")).toEqual([
      "2018",
      "2020",
    ]);
  });

  test("on a heading's own link, whatever the text before it becomes", async () => {
    const section = (id) =>
      `<section id=${id}><h2><b>Part ${id}</b> <a href="#${id}">¶</a></h2><p>Text ${id}</section>`;
    await show(["one", "two"].map(section).join(""));
    const ref = (await page.snapshot({ compact: true })).match(/@\d+/g).at(-1);
    await page.evaluate("document.querySelector('#two b').textContent = 'Renamed'");
    await page.click(ref);
    expect(await page.url()).toMatch(/#two$/);
  });

  test("in an entry that gets a role with the focus", async () => {
    const entry = (name) => `<li><span style="cursor: pointer" onclick="pressed = '${name}'">${name}</span> <i>now</i>`;
    await show(`<ul>${["one.csv", "two.csv"].map(entry).join("")}</ul>`);
    const [ref] = /@\d+/.exec(await page.look());
    await page.evaluate("document.querySelector('span').role = 'button'");
    await page.click(ref);
    expect(await page.evaluate("pressed")).toBe("one.csv");
  });

  test("in the head of a page whose body changes, though that has several such buttons", async () => {
    const menu = (name) => `<button onclick="pressed = '${name}'">Menu</button>`;
    await show(`<div><div class=part><b>Nightly</b> ${menu("head")}</div>
      <div class=part><b id=time>At two</b> ${menu("time")} <b>Tags</b> ${menu("tags")}</div></div>`);
    const [ref] = refsOf(await page.look(), "Menu");
    await page.evaluate("time.textContent = 'On Mondays'");
    await page.click(ref);
    expect(await page.evaluate("pressed")).toBe("head");
  });

  test.each([
    ["text", true],
    ["search", false],
  ])("below the preview of a %s field that we have typed into: %s", async (type, lasts) => {
    const row = (name) =>
      `<div class=row><b>${name}</b> <button type=button onclick="pressed = true">Choose</button></div>`;
    await show(`<form><section><div><input type=${type} aria-label=Rule oninput="preview.textContent = 'On weekdays'">
      <p id=preview>Every minute</div><div>${row("Zone")}${row("Queue")}</div></section>
      <section>${row("Owner")}</section></form><script>pressed = false</script>`);
    const [ref] = refsOf(await page.look(), "Choose");
    await page.do(`fill Rule 1-5; click ${ref}`).catch(() => {});
    expect(await page.evaluate("pressed")).toBe(lasts);
  });

  test("in the pane beside a side bar, whatever that pane goes on to list", async () => {
    const pane = (width, name, id) =>
      `<div style="width: ${width}px; height: 600px"><div><button class=btn onclick="pressed = '${name}'">${name}</button></div><p id=${id}>all</div>`;
    await show(`<div style="display: flex">${pane(200, "New", "side")}${pane(900, "Columns", "found")}</div>`);
    const [ref] = refsOf(await page.look(), "Columns");
    await page.evaluate("found.textContent = 'some'");
    await page.click(ref);
    expect(await page.evaluate("pressed")).toBe("Columns");
  });
});
