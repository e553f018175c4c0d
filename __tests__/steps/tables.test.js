// Reading tables and lists of cards whose rows are not all of one make.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const table = (inner) => `<div><table style="width:300px;table-layout:fixed">${inner}</table></div>`;

/** Pages of `size` of `count` orders. `after(page)` ends each page's body, and the pager goes on the last one. */
const paged = ({ count, size, after = () => "", beside = "" }) => `<div id=out></div>${beside}<script>
  const draw = (at) => {
    const numbers = Array.from({ length: ${count} }, (_, one) => one + 1).slice(at * ${size}, (at + 1) * ${size});
    out.innerHTML = "<table><tr><th>Order<th>Sum" + numbers.map((one) => "<tr><td>A-" + one + "<td>" + one).join("") +
      (${after})(at) + "</table><p>" + numbers[0] + "-" + numbers.at(-1) + " of ${count}</p>" +
      (numbers.at(-1) < ${count} ? "<button onclick=draw(" + (at + 1) + ")>Next</button>" : "");
  };
  draw(0)</script>`;
const ordersUpTo = (count) => Array.from({ length: count }, (_, at) => `A-${at + 1}`);
const firstCells = (text) => [...text.matchAll(/^\| (.*?) \|/gm)].map(([, cell]) => cell).slice(1);

describeInBrowser("tables and cards", () => {
  const { server, show } = useSdk();

  test.each([
    ["lies over a table", "<style>#copy { position:absolute }</style>"],
    ["a table is pulled under", "<style>#body { overflow:auto } #body table { margin-top:-26px }</style>"],
  ])("a copy of the header that %s hides neither its pager nor its title", async (_, style) => {
    const copy = `${style}<div id=copy style="background:white"><table><thead><tr><th>Order<th>Sum</table></div>`;
    await show(`<ul><li>Tea<li>Milk</ul><h2>Sales</h2><div><div><div>${copy}<div id=body></div></div></div>
      <p>Showing <span id=range></span> of 4 rows<ul class=pagination><li><button id=next onclick=draw(3)>Next</button></ul></div><script>
      const draw = (from) => { range.textContent = from + " to " + (from + 1); next.disabled = from > 1;
        body.innerHTML = "<table><thead><tr><th>Order<th>Sum<tbody>" + [from, from + 1].map((one) => "<tr><td>A-" + one + "<td>1").join("") + "</table>" };
      draw(1)</script>`);
    await expect(page.do("rows")).rejects.toThrow("there is a pager");
    expect(firstCells(await page.do("rows Sales --with A"))).toEqual(ordersUpTo(4));
  });

  test("a grid that owns its rows from afar has its headers, and its boxes their states", async () => {
    const box = (isOn) =>
      `<td role=gridcell>\u200b<span role=checkbox aria-checked=${isOn} style="padding:8px"></span>`;
    const part = (rows) => table(rows).replace("<table", "<table role=presentation");
    const filter = "<td role=gridcell><input type=hidden><input aria-label=Filter size=3>";
    await show(`<meta charset=utf-8><div role=grid aria-owns="head body"></div><div id=grid>
      ${part(`<tr role=row><td role=gridcell><td role=columnheader>Name<td role=columnheader>Paid<tr role=row><td role=gridcell>${filter.repeat(2)}`)}
      ${part(`<tr role=row><td role=gridcell>1<td role=gridcell>Ada${box(true)}<tr role=row><td role=gridcell>2<td role=gridcell>Bob${box(false)}`)}</div>`);
    expect(await page.do("rows css=#grid")).toContain('| Name | Paid\n| 1 | Ada | "[x]"\n| 2 | Bob | "[ ]"');
    expect(await page.do('get "Bob >> Paid"')).toMatch(/"\[ ]"|not checked/);
  });

  test("a cell whose editor lies over its text says it once", async () => {
    await show(`<table><tr><th>Name<th>Count<tr><td>Ada<td style="position:relative"><div>7</div>
      <input value=77 style="position:absolute;inset:0;width:100%"></table>`);
    expect(await page.do("rows")).toMatch(/^\| Ada \| 77$/m);
  });

  test("a price whose parts are styled apart is one value", async () => {
    const card = (name) => `<li><h3>${name}</h3><div class=price><span class=sign>$</span><span class=whole>2</span>.<span class=cents>50</span></div>`;
    await show(`<ul>${["Sencha", "Matcha", "Assam"].map(card).join("")}</ul>`);
    expect(await page.do("rows")).toContain("| Matcha | $2.50");
  }); // prettier-ignore

  test.each([
    ["is laid out by a table", (next) => `<table><tr><td>${next}</table>`],
    ["stands after another table", (next) => `<table><tr><th>Tax<th>Rate<tr><td>Tea<td>7</table>${next}`],
  ])("next takes the page's only pager, which %s", async (_, around) => {
    await show(`<table id=orders></table>${around("<button id=next onclick=draw(2)>Next</button>")}<script>
      const draw = (at) => { orders.innerHTML = "<tr><th>Order<th>Sum<tr><td>A-" + at + "<td>1"; next.disabled = at > 1 };
      draw(1)</script>`);
    expect(firstCells(await page.do("rows css=#orders next Next"))).toEqual(ordersUpTo(2));
  });

  test("next never presses the pager of another table", async () => {
    const other = `<section><table><tr><th>Tea<th>Price<tr><td>Sencha<td>5</table>
      <button onclick="document.title = 'turned'">Next</button></section>`;
    const orders = `<section>${paged({ count: 6, size: 3 })}</section>`;
    await show(other + orders);
    expect(firstCells(await page.do('rows "css=#out table" next Next'))).toEqual(ordersUpTo(6));
    expect(await page.title()).toBe("");
    await show(other + orders.replace(">Next<", ">Next page<"));
    await expect(page.do('rows "css=#out table" next Next')).rejects.toThrow(
      `another table. This one's is "Next page"`,
    );
    expect(await page.title()).toBe("");
  });

  test.each([
    ["the same on each page", () => "<tr><td>Total<td>36", ["Total"]],
    ["each page's own, all equal", () => "<tr><td>Subtotal<td>12", ["Subtotal", "Subtotal", "Subtotal"]],
    ["each page's own, two equal", (at) => `<tr><td>Total<td>${at > 1}`, ["Total", "Total", "Total"]],
    ["each page's own", (at) => `<tr><td>Subtotal<td>${at}`, ["Subtotal", "Subtotal", "Subtotal"]],
  ])("a row of sums in the body, %s, is not counted as a record", async (_, after, sums) => {
    await show(paged({ count: 8, size: 3, after }));
    expect(firstCells(await page.do("rows next Next"))).toEqual([...ordersUpTo(8), ...sums]);
  });

  test("titles of groups do not take the rows past the page's total", async () => {
    await show(paged({ count: 5, size: 3, after: (at) => `<tr><td colspan=2>Week ${at}<tr><td colspan=2>Shop ${at}` }));
    expect(firstCells(await page.do("rows next Next")).filter((cell) => cell.startsWith("A-"))).toEqual(ordersUpTo(5));
  });

  test("a row of sums does not make a first page pass for the whole", async () => {
    await show(paged({ count: 4, size: 3, after: () => "<tr><td>Total<td>10" }));
    await expect(page.do("rows")).rejects.toThrow("the page states 4 rows");
  });

  test("a row of sums that a grid numbers is one of the rows that it states", async () => {
    const row = (at, name) => `<tr aria-rowindex=${at}><td>${name}<td>7`;
    await show(`<table aria-rowcount=4><tr aria-rowindex=1><th>Order<th>Sum<tbody id=orders>${row(2, "A-1") + row(3, "A-2")}</table>
      <button onclick="orders.insertAdjacentHTML('beforeend', '${row(4, "Total")}'); this.remove()">Load more</button>`);
    expect(firstCells(await page.do('rows next "Load more"'))).toEqual(["A-1", "A-2", "Total"]);
  });

  test("a row that each page ends with does not hide that records were left out", async () => {
    await show(paged({ count: 8, size: 3, after: () => "<tr><td>Yhteensä<td>36" }));
    await expect(page.do("rows next Next")).rejects.toThrow("holds rows again");
  });

  test.each([8, 3])("next presses nothing else that has its word, with %i rows", async (count) => {
    await show(
      paged({ count, size: 3, beside: "<button onclick=\"document.title='billed'\">Bill next month</button>" }),
    );
    const reading = page.do("rows next Next");
    if (count > 3) expect(firstCells(await reading)).toEqual(ordersUpTo(count));
    else await expect(reading).rejects.toThrow('fits only "Bill next month", which may be no pager');
    expect(await page.title()).toBe("");
  });

  test.each(["tfoot", "tbody"])("sums in the %s of a third table are the last row", async (part) => {
    await show(`<div>${table("<thead><tr><th>Item<th>Sum")}${table("<tr><td>Tea<td>7<tr><td>Cup<td>9")}
      ${table(`<${part}><tr><td>Total<td>16`)}</div>`);
    expect(await page.do("rows")).toBe("[3 rows]\n| Item | Sum\n| Tea | 7\n| Cup | 9\n| Total | 16");
  });

  test("a pager of plain boxes is seen, and Next stands for its next number", async () => {
    await show(`<div><table><thead><tr><th>Order<th>Sum<tbody id=orders></table><div class=pagination id=numbers></div></div><script>
      const draw = (at) => {
        orders.innerHTML = [1, 2].map((one) => "<tr><td>A-" + (2 * at - 2 + one) + "<td>7").join("");
        numbers.innerHTML = [1, 2, 3].map((one) => '<div style="cursor:pointer" class="' + (one === at ? "active" : "") +
          '" onclick=draw(' + one + ")>" + one + "</div>").join("");
      };
      draw(1)</script>`);
    await expect(page.do("rows")).rejects.toThrow("this is page 1 of 3");
    expect(firstCells(await page.do("rows next Next"))).toEqual(ordersUpTo(6));
  });

  test("a header that each group repeats is no row, and a group's title does not make up the count", async () => {
    const head = "<tr><th>Order<th>Sum";
    await show(table(`${head}<tr><td>A-1<td>7<tr><th colspan=2>Later${head}<tr><td>A-2<td>9`));
    expect(firstCells(await page.do("rows"))).toEqual(["A-1", "Later", "A-2"]);
    await show(paged({ count: 4, size: 3, after: () => "<tr><th colspan=2>Later" }));
    await expect(page.do("rows")).rejects.toThrow("there is a pager");
  });

  test.each([
    ["a range of rows", "<a href=#>Title</a> 21-40 von 85 Seiten"],
    ["tools that are one sign", "<a href=#>Title</a><span><a href=#> ↓</a><a href=#> =</a></span>"],
  ])("a column's name leaves out %s", async (_, header) => {
    await show(table(`<tr><th>${header}<th>Sum = net<th><a href=#>#</a><tr><td>Tea<td>7<td>1`));
    expect(await page.do("rows")).toContain("| Title | Sum = net | #\n");
  });

  test("a group's title is printed once, and counted apart", async () => {
    await show(table("<tr><th>Order<th>Sum<th>Tax<tr><td colspan=3>Urgent<tr><td>A-1<td>7<td>1<tr><td>0<td>0<td>0"));
    expect(await page.do("rows")).toContain(
      "[3 rows, 1 with one text in all columns]\n| Order | Sum | Tax\n| Urgent [in all columns]\n| A-1 | 7 | 1\n| 0 | 0 | 0",
    );
  });

  test("a text that spans the last columns is printed once", async () => {
    const note = "Two receipts are printed";
    await show(table(`<tr><th>Id<th>Sum<th>Tax<th>Due<tr><td>A-1<td>7<td>7<td>7<tr><td>Note<td colspan=3>${note}`));
    expect(await page.do("rows")).toContain(`| A-1 | 7 | 7 | 7\n| Note | ${note} [in the last 3 columns]`);
  });

  test("a cell's text leaves out the sign of its menu", async () => {
    await show(table("<tr><th>Name<th>Town<tr><td>Ada<td>Rome <button>⋮</button><tr><td>Bob<td>Bern ⋮"));
    expect(await page.do("rows")).toContain("| Ada | Rome\n| Bob | Bern ⋮");
  });

  test.each([
    ["states more rows", (rows) => `<table role=grid aria-rowcount=301>${rows}</table>`],
    [
      "loads more rows",
      (rows) =>
        `<div style="height: 200px; overflow: auto" onscroll="firstChild.insertRow().insertCell().append('More')"><table>${rows}</table></div>`,
    ],
  ])("nothing is taken to be gone from a table that %s", async (_, tableOf) => {
    await show(tableOf(Array.from({ length: 30 }, (__, at) => `<tr><td>Order ${at}`).join("")));
    await expect(page.do('expect "Order 250" gone')).rejects.toThrow("may still be there");
    expect(await page.do("look Order 250")).toContain("which were not searched");
  });

  test("pages that draw all their rows are not scrolled through, unless the button for more is missing", async () => {
    await show(`<table><thead><tr><th>Order<th>Sum<tbody id=orders></table><button id=more>Load more</button><script>
      let [count, scrollsToTop] = [0, 0];
      (more.onclick = () => {
        for (const end = count + 60; count < end; ) orders.insertRow().innerHTML = "<td>A-" + ++count + "<td>7";
        more.hidden = count >= 240;
      })();
      onscroll = () => {
        scrollsToTop += Number(scrollY === 0);
        if (count === 240 && scrollY + innerHeight > document.body.scrollHeight - 50) more.hidden = false;
      }</script>`);
    expect(await page.do("rows --with A-300")).toContain("[1 of 300 rows]");
    expect(await page.evaluate("scrollsToTop")).toBeLessThanOrEqual(2);
  });

  test("get stops at the next label of a row, and a cell as wide as its header spans nothing", async () => {
    await show(table("<tr><th class=unset>Tags:<td><th>Owner:<td>Ada<tr><th>Part:<td>Lid<th class=unset>Size:<td>"));
    expect(await page.do("get Tags Part")).toBe('Tags: ""\nPart: "Lid"');
    await show(table("<tr><th colspan=2>Firm<th colspan=2>Town<tr><td colspan=2>Acme<td colspan=2>Oslo"));
    expect(await page.look()).toContain("\nAcme | Oslo");
  });

  test("an empty table before a list does not hide its pager, and a next that finds nothing fails", async () => {
    const pager = '<ul><li class=active><a href=#>1</a><li><a href="?page=2">2</a></ul>';
    await show(`<form><table></table></form>${table("<tr><th>Order<th>Sum<tr><td>A-1<td>7")}${pager}`);
    await expect(page.do("rows")).rejects.toThrow("this is page 1 of 2");
    await show(table("<tr><th>Order<th>Sum<tr><td>A-1<td>7"));
    await expect(page.do("rows next Next")).rejects.toThrow('"Next" matches nothing, so only this page was read');
  });

  test("a row of buttons is no record, and does not make up for one that is missing", async () => {
    const rows =
      "<tr><th>Order<th>Sum<tr><td>A-1<td>7<tr><td>A-2<td>8<tr><td colspan=2><button>Delete</button> <button>Export</button>";
    await show(`<p>Showing 1-2 of 3</p>${table(rows)}`);
    await expect(page.do("rows")).rejects.toThrow("the page states 3 rows. For all, add: next BUTTON");
    await show(table(rows));
    expect(firstCells(await page.do("rows"))).toEqual(ordersUpTo(2));
  });

  test("a look keeps a cell in its column beside one that spans rows", async () => {
    await show(
      table("<tr><th>Item<th>Q1<th>Q2<tr><td rowspan=2>Tea<td>4<td rowspan=2>7<tr><td>5<tr><td>Cup<td>1<td>2"),
    );
    expect(await page.look()).toContain("Tea | 4 | 7\n| 5\nCup | 1 | 2");
  });

  test("rows --with finds words in several cells, and gone says that other pages were not searched", async () => {
    await show(table("<tr><th>Name<th>State<th>Town<tr><td>Ada<td>busy<td>Rome<tr><td>Bo<td>busy<td>Oslo"));
    expect(firstCells(await page.do('rows --with "Oslo busy"'))).toEqual(["Bo"]);
    expect(await page.do("expect Cy gone")).not.toContain("other pages");
    await show(paged({ count: 8, size: 3 }));
    expect(await page.do("expect A-7 gone")).toContain("searches its other pages");
  });

  test("rows --with gives the rows of all pages that have the words", async () => {
    await show(paged({ count: 8, size: 3 }));
    expect(await page.do('rows --with "a-2|A-7 7"')).toMatch(
      /^\[2 of 8 rows]\n\| Order \| Sum\n\| A-2 \| 2\n\| A-7 \| 7/,
    );
  });

  test("A >> B finds the rows that have both, in any order", async () => {
    await show(table("<tr><th>Name<th>Tea<th>Town<tr><td>Ada<td>Assam<td>Oslo<tr><td>Ada<td>Mate<td>Bergen"));
    expect(await page.do('look "Oslo >> Ada"')).toMatch(/^Name \| Tea \| Town\nAda \| Assam \| Oslo$/m);
    expect(await page.do('rows --with "Ada >> Bergen|Rome"')).toMatch(/^\[1 of 2 rows].*\n.*\n\| Ada \| Mate/);
  });

  test("what each of many rows has in a column is printed once", async () => {
    const rows = ordersUpTo(10).map((order) => `<tr><td>${order}<td>EUR<td>`);
    await show(table(`<tr><th>Order<th>Currency<th>Note${rows.join("")}`));
    const lines = [
      '[10 rows. Each also has: Currency "EUR" · Note ""]',
      "| Order",
      ...ordersUpTo(10).map((one) => `| ${one}`),
    ];
    expect(await page.do("rows")).toBe(lines.join("\n"));
  });

  test("plain boxes are named by a header that is far up, and wider by a scroll bar and a handle", async () => {
    const line = (kind, cells) =>
      `<div class=${kind} style="display:flex">${cells.map((one) => `<div class=c>${one}</div>`).join("")}`;
    const record = (at) =>
      line(
        "r",
        ["Ada", "Oslo", "Tea", "Paid"].map((text) => `<div onclick=void(0)>${text}${at}</div>`),
      ) + "</div>";
    await show(`<style>.c { flex: 1 }</style><p>${"Some words about these orders. ".repeat(9)}</p>
      <div style="width:600px">${line("h", ["Name", "Town", "Article", "State"])}<span style="width:4px"></span></div>
      <div><div><div><div><div style="width:585px">${[1, 2, 3, 4].map(record).join("")}</div></div></div></div></div></div>`);
    expect(await page.look()).toMatch(/\nAda2 @\d+ · Oslo2 · Tea2 · Paid2\n/);
    expect(await page.do("rows")).toContain("| Name | Town | Article | State\n| Ada1 | Oslo1 | Tea1 | Paid1\n");
  });

  test.each([
    [["fa fa-star", "fa fa-star", "fa fa-star-o"], "2 × star, 1 × star-o"],
    [["fa fa-star gold", "fa fa-star", "fa fa-star"], "1 × orange star, 2 × black star"],
    [["fas fa-star", "fas fa-star-half", "far fa-star"], "1 × black star, 1 × black star-half, 1 × empty star"],
  ])("a rating in the icons %j is told by a look and by rows", async (icons, told) => {
    const stars = `<span>${icons.map((one) => `<i class="${one}"></i>`).join("")}</span>`;
    await show(
      `<style>i { padding: 5px } .gold { color: orange }</style>${table(`<tr><th>Tea<th>Rating<tr><td>Assam<td>${stars}`)}`,
    );
    expect(await page.look()).toContain(told);
    expect(await page.do("rows")).toContain(`| Assam | ${told}`);
  });

  test("a cell gives a hidden picture's label and an editor's icon, and its column's class is no state", async () => {
    const active = (icon) => `<td class=col-active><a href=#><i class="fa fa-${icon}" style="padding:4px"></i></a>`;
    const paid = (word) => `<td><svg width=9 height=9 aria-hidden=true aria-label=${word}></svg>`;
    await show(
      table(
        `<tr><th class=col-active>Active<th>Paid<tr>${active("check") + paid("No")}<tr>${active("minus") + paid("Yes")}`,
      ),
    );
    expect(await page.do("rows")).toBe("[2 rows]\n| Active | Paid\n| check | No\n| minus | Yes");
    expect(await page.look({ all: true })).not.toContain("[selected]");
  });

  test("a filter under a header goes by its column's name", async () => {
    await show(table("<thead><tr><th>Item<th>Sum<tr><th><input id=item><th><input id=sum><tbody><tr><td>Tea<td>7"));
    await page.do("fill Sum 9");
    expect(await page.evaluate("[item.value, sum.value]")).toEqual(["", "9"]);
  });

  test("a column that only a later row has keeps its place", async () => {
    await show(table("<thead><tr><th><th>Item<th>Sum<tbody><tr><td><td>Tea<td>7<tr><td>new<td>Cup<td>9"));
    expect(await page.do("rows")).toBe("[2 rows]\n| column 1 | Item | Sum\n|  | Tea | 7\n| new | Cup | 9");
  });

  test("plain cells are a header by their class and their weight, and not by their weight alone", async () => {
    const list = (name) => table(`<tr class=${name} style="font-weight:bold"><td>Ada<td>Oslo<tr><td>Bo<td>Rome`);
    await show(list("heading"));
    expect(await page.locator("table").rows()).toEqual([{ Ada: "Bo", Oslo: "Rome" }]);
    await show(list("unread"));
    expect(await page.locator("table").rows()).toHaveLength(2);
  });

  test("a cell gives the icon of any icon font, and the chosen one of its stars", async () => {
    const stars = (name, chosen) =>
      [1, 2, 3]
        .map(
          (at) => `<label><span style="position:absolute;opacity:0">${at} of 3</span>
        <input type=radio name=${name} ${at === chosen ? "checked" : ""}></label>`,
        )
        .join("");
    await show(
      `<style>.zi::before { content: "\\e900" }</style>${table(`<tr><th>Paid<th>Rating
      <tr><td><i class="zi zi-tick"></i><td>${stars("a", 2)}<tr><td><i class="zi zi-cross"></i><td>${stars("b", 0)}`)}`,
    );
    expect(await page.locator("table").rows()).toEqual([
      { Paid: "tick", Rating: "2 of 3" },
      { Paid: "cross", Rating: "" },
    ]);
  });

  test("an empty cell that takes a click prints no word", async () => {
    const row = (name) =>
      `<tr><td role=gridcell tabindex=0>${name}<td role=gridcell tabindex=0><td role=gridcell tabindex=0>7`;
    await show(`<table role=grid>${["Ada", "Bo", "Cy", "Di"].map(row).join("")}</table>`);
    expect(await page.look()).toMatch(/\nBo @\d+ \| \| 7\n/);
  });

  test("cards that no role declares are the page's main list, and a form's lines are not", async () => {
    const card = (name) => `<div class=card><div class=name>${name}</div><div class=price>7</div></div>`;
    const cards = ["Tea", "Cup", "Pot"].map(card).join("");
    await show(`<div>${cards}</div><script>const note = "${"no text of the page ".repeat(9)}"</script>`);
    expect(firstCells(await page.do("rows"))).toEqual(["Tea", "Cup", "Pot"]);
    await show(`<form>${cards}</form>`);
    await expect(page.do("rows")).rejects.toThrow("no table or list is the page's main one");
  });

  test("a table of plain boxes keeps its columns where cells are empty, with a header or without", async () => {
    const row = (name, ...texts) =>
      `<div class=${name} style="display:flex">${texts.map((text) => `<div class=cell style="width:90px">${text}</div>`).join("")}</div>`;
    const rows = `<div id=rows>${row("row", "1", "Jan 4", "Tea") + row("row", "2", "", "Cups") + row("row", "3", "", "Pots")}</div>`;
    await show(rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ cell: "2", "cell 2": "", "cell 3": "Cups" });
    await show(row("head", "Id", "Paid", "Item") + rows);
    expect((await page.locator("#rows").rows())[1]).toEqual({ Id: "2", Paid: "", Item: "Cups" });
    expect(await page.look()).toMatch(/\n1 · Jan 4 · Tea\n2 \| \| Cups\n/);
  });

  test("an empty cell that can be pressed is not given its class as a text", async () => {
    const row = (name, ...texts) =>
      `<div class=${name} style="display:flex">${texts.map((text) => `<div class=amount onclick=; style="width:90px">${text}</div>`).join("")}</div>`;
    await show(
      `${row("head", "Payee", "Out", "In")}<div>${row("row", "Ada", "7", "") + row("row", "Bo", "", "9")}</div>`,
    );
    expect(await page.look()).toMatch(/\nBo @\d+ \| clickable @\d+ \| 9 @\d+/);
  });

  test("a card that lacks a badge or a subtitle keeps its other texts in their columns, also on an earlier page", async () => {
    const card = (name, badge, note, price) => `<li><div style="font-weight:bold">${name}</div>
      ${badge && `<div style="font-size:10px;color:red">${badge}</div>`}${note && `<div>${note}</div>`}<div>${price}</div></li>`;
    const second = card("Pot", "New", "Cast iron", "$30") + card("Tin", "Sale", "", "$4");
    await show(`<ul id=list>${card("Tea", "", "", "$7") + card("Cup", "", "Blue glaze", "$9")}</ul>
      <template id=later>${second}</template><button onclick="list.innerHTML = later.innerHTML; disabled = true">Next</button>`);
    expect(await page.locator("#list").rows({ next: "button" })).toEqual([
      { text: "Tea", "text 4": "$7" },
      { text: "Cup", "text 3": "Blue glaze", "text 4": "$9" },
      { text: "Pot", "text 2": "New", "text 3": "Cast iron", "text 4": "$30" },
      { text: "Tin", "text 2": "Sale", "text 4": "$4" },
    ]);
  });

  test("a pager of icons is followed by the page's number in a link's address", async () => {
    const address = server.add((request, response) => {
      const at = Number(new URL(request.url, "http://x").searchParams.get("page") ?? 1);
      const link = (to) =>
        to >= 1 && to <= 3 && to !== at ? `<li><a href="?page=${to}" title="Go to page ${to}">•</a>` : "";
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end(`<table><tr><th>Order<th>Name<tr><td>A-${at}<td>Tea</table>
        <ul class=pagination>${link(at - 1)}<li>Page ${at} of 3${link(at + 1)}${link(3)}</ul>`);
    });
    expect(await page.do(`open ${address}; rows --with Tea`)).toContain("[3 of 3 rows]");
  });

  test("a heading that counts its part does not hide the value of that name", async () => {
    await show("<h3>Folders (11)</h3><p>Some text</p><table><tr><th>Folders<td>Routes<tr><th>Seen<td>Never</table>");
    expect(await page.do("get Folders")).toContain('Folders: "Routes"');
  });

  const pane = (left, top, width, rows) => `<div style="position:absolute;left:${left}px;top:${top}px;width:${width}px">
    <table style="width:100%;table-layout:fixed;border-spacing:0">${rows.map((cells) => `<tr style="height:30px">${cells}`).join("")}</table></div>`;
  const BOX = "<td><input type=checkbox>";
  const FROZEN = `<div>${pane(0, 30, 30, [BOX, BOX])}${pane(30, 30, 400, [`<td>Birch<td>300${BOX}`, `<td>Cedar<td>400${BOX}`, "<td><td><td>"])}
    ${pane(0, 0, 30, [BOX])}${pane(30, 0, 400, ["<td class=head>Name<td class=head>Credit<td class=head>VIP"])}</div>`;

  test("a grid of four tables has its header's names, and no rows that only fill its height", async () => {
    await show(FROZEN);
    expect(await page.do('get "Cedar >> Credit"')).toContain('Credit: "400"');
    expect(await page.locator("table", { hasText: "Birch" }).rows()).toEqual([
      { Name: "Birch", Credit: "300", VIP: "[ ]" },
      { Name: "Cedar", Credit: "400", VIP: "[ ]" },
    ]);
  });

  test("a row's name does not tick a data column where a frozen table has the row's own box", async () => {
    await show(FROZEN);
    await expect(page.do("check Cedar")).rejects.toThrow("fits 2 things");
    expect(await page.locator(":checked").count()).toBe(0);
  });

  test.each([
    ["parked", '<div style="position:relative;left:-9999em"><a href=#e>Edit</a> | <a href=#t>Trash</a></div>'],
    ["faded", '<span style="opacity:0"><button>Edit</button></span>'],
    ["only for a screen reader", '<button><span style="position:absolute;clip:rect(0,0,0,0)">Show more</span></button>'],
  ])("a row's tools that are %s are no part of its text, unless they are all of it", async (_, tools) => {
    await show(`<table><tr><th>Title<th>Tools<tr><td><a href=#1>Tea</a> ${tools}<td>${tools}</table>`);
    const [row] = await page.locator("table").rows();
    expect(row.Title).toBe("Tea");
    expect(row.Tools).toMatch(/Edit|Show more/);
  }); // prettier-ignore

  test("in a table of fields, a header names the field under it, and a dropdown's value its row", async () => {
    const row = (
      product,
    ) => `<tr><td><input role=combobox value=${product}><button title=Clear style="width:20px;height:20px"></button>
      <td><input name=count><td><input name=price>`;
    await show(`<table><tr><th>Product<th>Quantity<th>Price${row("Matcha")}</table>`);
    await page.do("fill Quantity 3");
    await page.evaluate((html) => document.querySelector("tbody").insertAdjacentHTML("beforeend", html), row("Assam"));
    await page.do('fill "Assam >> Quantity" 4');
    expect(await page.locator("table").rows()).toEqual([
      { Product: "Matcha", Quantity: "3", Price: "" },
      { Product: "Assam", Quantity: "4", Price: "" },
    ]);
  });

  test.each([
    ["rows", "[60 rows"],
    ['look "A-2 "', '"A-2 | sent"'],
  ])("%s reaches the first rows of a virtual list that holds on to its place once", async (step, wanted) => {
    await show(`<div id=view role=grid style="height:200px;overflow:auto"><div id=all style="height:1800px;position:relative"></div></div><script>
      let holds = false;
      const row = (at) => '<div role=row style="position:absolute;height:30px;top:' + at * 30 + 'px">' +
        "<span role=gridcell>A-" + (at + 1) + " </span><span role=gridcell>sent</span></div>";
      const draw = () => {
        if (holds && view.scrollTop === 0) [view.scrollTop, holds] = [300, false];
        const first = Math.floor(view.scrollTop / 30);
        all.innerHTML = Array.from({ length: Math.min(8, 60 - first) }, (_, at) => row(first + at)).join("");
      };
      view.onscroll = draw; view.scrollTop = 900; draw(); holds = true</script>`);
    expect(await page.do(step)).toContain(wanted);
  });

  test("a drawn box that holds a native one is one box", async () => {
    const box =
      '<span role=checkbox aria-checked=true style=padding:8px><input type=checkbox checked style="opacity:0"></span>';
    await show(table(`<tr><th>Paid<th>Order<tr><td>${box}<td>A-1`));
    expect(await page.locator("table").rows()).toEqual([{ Paid: "[x]", Order: "A-1" }]);
  });
});
