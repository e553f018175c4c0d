import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Draws only the rows in view, and gives their nodes to others. */
function virtualList(texts, { attribute = "", lateMs = 0 } = {}) {
  return `<div id="list" style="height: 200px; overflow: auto"><div id="inner" style="position: relative; height: ${texts.length * 20}px"></div></div>
    <script>
      const texts = ${JSON.stringify(texts)};
      const nodes = Array.from({ length: 12 }, () => inner.appendChild(document.createElement("div")));
      function draw(isLoaded) {
        const first = Math.min(Math.floor(list.scrollTop / 20), texts.length - 12);
        for (let at = first; at < first + 12; at++) {
          const node = Object.assign(nodes[at % 12], { className: "item", textContent: isLoaded ? texts[at] : "Loading…" });
          node.style = "position: absolute; height: 20px; top: " + at * 20 + "px";
          if (${JSON.stringify(attribute)}) node.setAttribute(${JSON.stringify(attribute)}, at);
        }
      }
      list.onscroll = () => ${lateMs} ? (draw(false), setTimeout(draw, ${lateMs}, true)) : draw(true);
      draw(true);
    </script>`;
}

describeInBrowser("rows()", () => {
  const { show, server } = useSdk();
  const rowsOf = async (html, selector = "table", options = undefined) => {
    await show(html);
    return page.locator(selector).rows(options);
  };

  test("resolves spans and grouped headers", async () => {
    const html = `<table><thead><tr><th rowspan=2>Region<th colspan=2>Sales<th rowspan=2><tr><th>Q1<th>Q2</thead>
      <tr><td rowspan=2>EU<td>1<td>2<td>a<tr><td colspan=2>none<td><tr hidden><td>x<tfoot><tr><th>Sum<td>1<td>2</table>`;
    expect(await rowsOf(html)).toEqual([
      { Region: "EU", "Sales / Q1": "1", "Sales / Q2": "2", "column 4": "a" },
      { Region: "EU", "Sales / Q1": "none", "Sales / Q2": "none" },
      { Region: "Sum", "Sales / Q1": "1", "Sales / Q2": "2" },
    ]);
  });

  test.each([
    ["no header", "<tr><td>a<td>b", [{ "column 1": "a", "column 2": "b" }]],
    ["a repeated header", "<tr><th>N<th>N<tr><td>a<td>b", [{ N: "a", "N 2": "b" }]],
    ["row headers", "<tr><td><th>Q1<tr><th>EU<td>1", [{ "column 1": "EU", Q1: "1" }]],
    ["nothing to show", "<tr><th>A<th>B<tr><td colspan=2>No data", []],
    [
      "fields",
      "<tr><th>A<th>B<th>C<tr><td><input value=3><td><input type=checkbox checked><td><select><option>x<option selected>y</select>",
      [{ A: "3", B: "[x]", C: "y" }],
    ],
    ["a table in a cell", "<tr><th>A<tr><td><table><tr><td>in</table>", [{ A: "in" }]],
    ["a header that names a prototype", "<tr><th>__proto__<tr><td>a", [JSON.parse('{"__proto__":"a"}')]],
  ])("a table with %s", async (_, inner, wanted) => {
    expect(await rowsOf(`<table id="t">${inner}</table>`, "#t")).toEqual(wanted);
  });

  test("some rows of a table keep its headers, and two tables are refused", async () => {
    const table = "<table><tr><th>N<tr class=late><td>a<tr><td>b<tr class=late><td>c</table>";
    expect(await rowsOf(table, ".late")).toEqual([{ N: "a" }, { N: "c" }]);
    await expect(rowsOf(table + table)).rejects.toThrow("2 tables");
  });

  test("cards are keyed by what their markup calls each text", async () => {
    const card = (name) =>
      `<div class="card"><h3><a href="/${name}">${name}</a></h3><span class="card__price">$1</span><dl><dt>Size:<dd>M</dl></div>`;
    expect(await rowsOf(`<main><h1>Shop</h1><div>${card("Tea")}${card("Pot")}</div></main>`, "main")).toEqual(
      ["Tea", "Pot"].map((title) => ({ title, price: "$1", Size: "M", href: `${server.origin}/${title}` })),
    );
  });

  test.each([
    ["distinct rows", range(150).map((at) => `row ${at}`), {}],
    ["identical rows", range(150).map((at) => (at % 50 === 0 ? "odd" : "same")), {}],
    ["numbered rows", range(60).map(() => "same"), { attribute: "data-index" }],
    ["rows that load late", range(40).map((at) => `row ${at}`), { lateMs: 80 }],
  ])("a virtual list of %s gives each once, from its start", async (_, texts, options) => {
    await show(virtualList(texts, options));
    await page.evaluate("list.scrollTop = 300");
    expect((await page.locator("#list").rows({ scroll: true })).map(({ text }) => text)).toEqual(texts);
  });

  test("an endless list ends at the limit, and says so", async () => {
    const notices = watchNotices();
    const more = server.addLate("", 50);
    const html = `<ul></ul><p id="end">end</p><script>
      const add = () => { for (let n = 0; n < 30; n++) document.querySelector("ul").insertAdjacentHTML("beforeend", "<li style='height: 40px'>same") };
      add();
      new IntersectionObserver(([one]) => one.isIntersecting && fetch("${more}").then(add)).observe(end)</script>`;
    expect(await rowsOf(html, "ul", { scroll: true, limit: 100 })).toHaveLength(100);
    expect(await page.locator("li").count()).toBe(120);
    expect(notices()).toContain("stopped at its limit of 100");
  });

  test("pages that the server sends, of which two are identical", async () => {
    const url = server.add((request, response) => {
      const number = Number(new URL(request.url, server.origin).searchParams.get("page") ?? 1);
      const next = number < 3 ? `<a href="?page=${number + 1}">Next</a>` : "";
      response
        .setHeader("content-type", "text/html")
        .end(`<table><tr><th>N<tr><td>${number < 3 ? "same" : "last"}</table>${next}`);
    });
    await page.goto(url);
    expect(await page.locator("table").rows({ next: "text=Next" })).toEqual([
      { N: "same" },
      { N: "same" },
      { N: "last" },
    ]);
  });

  test.each([
    ["loads more", "if (n < 3) list.insertAdjacentHTML('beforeend', '<li>' + ++n)"],
    ["wraps around", "list.innerHTML = '<li>' + (n = n % 3 + 1)"],
    ["does nothing on the last page", "list.innerHTML = '<li>' + (n = Math.min(n + 1, 3))"],
  ])("a button that %s", async (_, code) => {
    const html = `<ul id="list"><li>1</ul><p><button onclick="${code}">More</button><script>n = 1</script>`;
    expect(await rowsOf(html, "ul", { next: "button" })).toEqual(["1", "2", "3"].map((text) => ({ text })));
  });

  test.each([
    ["<table aria-rowcount=96><tr><th>N<tr><td>a</table>"],
    ["<table><tr><th>N<tr><td>a</table><p>Showing 1–1 of 95</p>"],
    ["<p>95 results</p><table><tr><th>N<tr><td>a</table><p>Page 1 of 7</p>"],
  ])("says when it has less than the page states: %s", async (html) => {
    const notices = watchNotices();
    await rowsOf(html);
    expect(notices()).toContain("has 1 of the 95 rows");
  });
});
