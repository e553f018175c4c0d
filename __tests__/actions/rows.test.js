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

  /** The message of the refusal, and the first texts of the rows that it carries. */
  const refusalOf = async (reading) => {
    const error = await reading.then(
      (rows) => expect.unreachable(`it returned ${rows.length} rows`),
      (thrown) => thrown,
    );
    expect(error.stack.match(/error\.rows has/g)).toHaveLength(1);
    return [error.message, error.rows?.map((row) => Object.values(row)[0]).join()];
  };
  const saying = (words) => expect.stringContaining(words);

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
    ["raised and struck text", "<tr><th>A<th>B<tr><td>10<sup>3</sup><td><s>$9</s> $7", [{ A: "10^3", B: "~~$9~~ $7" }]],
    [
      "fields beside text",
      "<tr><th>A<th>B<th>C<tr><td><input value=5> kg<td><label><input type=checkbox> Paid</label><td><input type=checkbox> Ada",
      [{ A: "5 kg", B: "[ ] Paid", C: "Ada" }],
    ],
    [
      "a widget's unseen field, and a password",
      "<tr><th>A<th>B<tr><td>Tea<input value=7 style='opacity: 0'><td>PIN <input type=password value=1234>",
      [{ A: "Tea", B: "PIN" }],
    ],
    [
      "a filter in its header",
      "<thead><tr><th>Kind<tr><th><select><option>All<option>Tea</select><tbody><tr><td>Tea",
      [{ Kind: "Tea" }],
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

  test("a card that is a link counts among the others", async () => {
    const card = (tag, name) => `<${tag} class=card><h3>${name}</h3><p>Text</p></${tag}>`;
    const html = `<div id=list>${card("div", "A")}${card("a", "B")}${card("div", "C")}</div>`;
    expect((await rowsOf(html, "#list")).map(({ title }) => title)).toEqual(["A", "B", "C"]);
  });

  test("two calls that scroll one list at the same time each get all of it", async () => {
    const texts = range(60).map((at) => `row ${at}`);
    await show(virtualList(texts));
    const both = await Promise.all(range(2).map(() => page.locator("#list").rows({ scroll: true })));
    expect(both).toEqual(range(2).map(() => texts.map((text) => ({ text }))));
  });

  test("rows that say that they are loading are waited for, and refused if they stay", async () => {
    const notices = watchNotices();
    const html = "<table><tr><th>N<tr><td>a<tr><td id=late>Loading…</table>";
    await show(html);
    await page.look({ timeout: 100 });
    await page.evaluate("void setTimeout(() => (late.textContent = 'b'), 300)");
    expect([await page.locator("table").rows({ wait: false }), notices()]).toEqual([[{ N: "a" }, { N: "b" }], ""]);
    expect(await refusalOf(rowsOf(html, "table", { wait: false }))).toEqual([
      saying("1 of its rows still say that they are loading"),
      "a,Loading…",
    ]);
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

  test("an endless list ends at the limit that it was given", async () => {
    const notices = watchNotices();
    const more = server.addLate("", 50);
    const html = `<ul></ul><p id="end">end</p><script>
      const add = () => { for (let n = 0; n < 30; n++) document.querySelector("ul").insertAdjacentHTML("beforeend", "<li style='height: 40px'>same") };
      add();
      new IntersectionObserver(([one]) => one.isIntersecting && fetch("${more}").then(add)).observe(end)</script>`;
    expect(await rowsOf(html, "ul", { scroll: true, limit: 100 })).toHaveLength(100);
    expect(await page.locator("li").count()).toBe(120);
    expect(notices()).toBe("");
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

  /** `turn` is the code that has to call `draw` with the next page's index. */
  const paged = (pages, turn = "draw(at + 1)") => `<table id=list></table><span id=place></span>
    <button id=next onclick="${turn}">Next</button><script>
      const pages = ${JSON.stringify(pages)};
      function draw(index) {
        at = index;
        list.innerHTML = "<tr><th>N" + pages[at].map((text) => "<tr><td>" + text).join("");
        place.textContent = "Page " + (at + 1);
        next.disabled = at === pages.length - 1;
      }
      draw(0);
    </script>`;

  test("identical pages are told apart by a page number right beside the table", async () => {
    const notices = watchNotices();
    const found = await rowsOf(paged([["a"], ["x"], ["x"], ["b"]]), "table", { next: "#next" });
    expect([found.map(({ N }) => N).join(), notices()]).toEqual(["a,x,x,b", ""]);
  });

  test("a page that fails to load is not taken for the end", async () => {
    const broken = server.add((_, response) => response.writeHead(500).end());
    const html = paged([["a"], ["b"]], `fetch('${broken}').then(({ ok }) => ok && draw(at + 1))`);
    expect(await refusalOf(rowsOf(html, "table", { next: "#next" }))).toEqual([saying("answered HTTP 500"), "a"]);
  });

  test("a time that ticks while more rows load does not repeat the earlier ones", async () => {
    const more = "list.insertRow().innerHTML = '<td>c<td>May'; time.textContent = '1 min ago'; this.remove()";
    const html = `<table id=list><tr><th>N<th>When<tr><td>a<td id=time>just now<tr><td>b<td>June</table><button onclick="${more}">More</button>`;
    expect((await rowsOf(html, "table", { next: "button" })).map(({ N }) => N)).toEqual(["a", "b", "c"]);
  });

  test.each([
    ["loads more", "if (n < 3) list.insertAdjacentHTML('beforeend', '<li>' + ++n)"],
    ["wraps around", "list.innerHTML = '<li>' + (n = n % 3 + 1)"],
    ["does nothing on the last page", "list.innerHTML = '<li>' + (n = Math.min(n + 1, 3))"],
  ])("a button that %s ends the list only where the page's total agrees", async (_, code) => {
    const html = `<ul id="list"><li>1</ul><p><button onclick="${code}">More</button><script>n = 1</script>`;
    const found = await rowsOf(`<p>3 results</p>${html}`, "ul", { next: "button" });
    expect(found).toEqual(["1", "2", "3"].map((text) => ({ text })));
    expect(await refusalOf(rowsOf(html, "ul", { next: "button" }))).toEqual([saying("had been read already"), "1,2,3"]);
  });

  test.each([
    ["<table aria-rowcount=96><tr><th>N<tr><td>a</table>"],
    ["<table><tr><th>N<tr><td>a</table><p>Showing 1–1 of 95</p>"],
    ["<p>95 results</p><table><tr><th>N<tr><td>a</table><p>Page 1 of 7</p>"],
  ])("refuses fewer rows than the page states, unless a part is asked for: %s", async (html) => {
    expect(await refusalOf(rowsOf(html))).toEqual([
      expect.stringMatching(/states 95 rows.*next: selector[^]*the 1 row read so far.*partial: true/),
      "a",
    ]);
    for (const options of [{ partial: true }, { limit: 1 }])
      expect(await page.locator("table").rows(options)).toEqual([{ N: "a" }]);
  });

  const TABLE = "<table id=t><tr><th>N<th>M<tr><td>a<td>1<tr><td>b<td>2</table>";

  test.each([
    ["a link to the next page", `${TABLE}<a href="?p=2">Next ›</a>`, 'a pager, with "Next ›"'],
    ["a button for more", `<div>${TABLE}</div><button>Load more</button>`, "pass { next: selector }"],
    ["page numbers", `${TABLE}<ul><li><b>1</b><li><a href="?2">2</a><li><a href="?3">3</a></ul>`, "page 1 of 3"],
    ["its last page", `${TABLE}<p>Page 4 of 4</p>`, "began at page 4"],
    ["columns that are not drawn", TABLE.replace("id=t", "id=t aria-colcount=9"), "columns that the page does not"],
  ])("one page of a table with %s is not all of it", async (_, html, words) => {
    expect(await refusalOf(rowsOf(html, "#t"))).toEqual([saying(words), "a,b"]);
  });

  test.each([
    ["a bill's sum", `${TABLE}<p>Total: 450</p><p>7 items</p>`],
    ["a pager of one page", `${TABLE}<p>Page 1 of 1</p><button disabled>Next</button>`],
    ["a total that agrees", `${TABLE}<p>1–2 of 2</p><button>Next</button>`],
    ["a form's next step", `<form method=post>${TABLE}<button>Next</button></form>`],
    ["another table's pager", `${TABLE}<table><tr><td>x</table><p>1–1 of 9</p><a href="?2">Next</a>`],
    ["a link to the next chapter", `${TABLE}<a rel=next href="/install">Next</a>`],
    ["a tall page", `${TABLE}<div style="height: 3000px"></div>`],
  ])("a whole table beside %s is whole", async (_, html) => {
    expect(await rowsOf(html, "#t")).toHaveLength(2);
  });

  test("a virtual list that is not scrolled is not all of it", async () => {
    const [message] = await refusalOf(rowsOf(virtualList(range(99).map(String)), "#list"));
    expect(message).toContain("pass { scroll: true }");
  });

  test.each([
    [
      "an alert after the rows",
      `<table id=t><tr><th>N<th>M<tr><td>a<td>1<tr><td role=alert colspan=2>An error happened</table>`,
      'it says "An error happened"',
    ],
    [
      "columns that no row draws",
      `<div id=t role=grid><div role=row><b role=columnheader>N</b><b role=columnheader>M</b></div><div role=row><i role=gridcell>a</i></div></div>`,
      "does not draw",
    ],
  ])("a list with %s is not whole", async (_, html, words) => {
    expect(await refusalOf(rowsOf(html, "#t"))).toEqual([saying(words), "a"]);
  });

  test("the default limit is an error", async () => {
    const error = await rowsOf(`<ul>${"<li>x".repeat(10_001)}</ul>`, "ul").catch((thrown) => thrown);
    expect([error.message, error.rows.length]).toEqual([saying("default limit of 10000"), 10_000]);
  });

  test("a next that matches nothing is an error only where there is a pager", async () => {
    expect(await rowsOf(TABLE, "#t", { next: ".on" })).toHaveLength(2);
    const reading = rowsOf(`${TABLE}<a href="?2" rel=next>→</a>`, "#t", { next: ".on" });
    expect(await refusalOf(reading)).toEqual([saying(".on matches nothing, but there is a pager"), "a,b"]);
  });

  const served = (number) =>
    `<table><tr><th>N<th>M<tr><td>a${number}<td><tr><td>b${number}<td></table><a href="?p=${number + 1}">Next</a>`;
  const only = (text) => `<table><tr><th>N<th>M<tr><td colspan=2>${text}</table>`;

  test.each([
    ["is refused", (response) => response.writeHead(503).end(served(3)), "answered HTTP 503"],
    ["is cut off", (response) => response.destroy(), "failed with net::"],
    ["is a login", (response) => response.end("<h1>Sign in</h1>"), "led to a page without the list"],
    ["repeats", (response) => response.end(served(2).replace("p=3", "p=4")), "had been read already"],
    ["stays loading", (response) => response.end(only("Loading…")), "is still loading"],
    ["tells of an error", (response) => response.end(only("Something went wrong")), 'it says "Something went wrong"'],
  ])("a third page that %s is an error with the first two", async (_, third, words) => {
    await page.goto(
      server.add((request, response) => {
        const number = Number(new URL(request.url, server.origin).searchParams.get("p") ?? 1);
        response.setHeader("content-type", "text/html; charset=utf-8");
        return number < 3 ? response.end(served(number)) : third(response);
      }),
    );
    expect(await refusalOf(page.locator("table").rows({ next: "text=Next" }))).toEqual([saying(words), "a1,b1,a2,b2"]);
  });

  test("a tracker that fails, and a page without a named row, do not end the list", async () => {
    const pages = [["a", "x"], ["y", "z"], ["w", "a"], ["a"]];
    const html = paged(pages, "fetch('/no-tracker', { method: 'POST' }); draw(at + 1)");
    expect(await rowsOf(html, "table", { next: "#next" })).toHaveLength(7);
    await show(paged(pages));
    expect(await page.locator("tr", { hasText: "a" }).rows({ next: "#next" })).toHaveLength(3);
  });

  test("an endless list whose request for more fails is not at its end", async () => {
    const more = server.add((_, response) => response.writeHead(429).end());
    const html = `<ul>${range(30)
      .map((at) => `<li style="height: 60px">${at}`)
      .join("")}</ul><p id="end">end</p>
      <script>new IntersectionObserver(([one]) => one.isIntersecting && fetch("${more}")).observe(end)</script>`;
    expect(await refusalOf(rowsOf(html, "ul", { scroll: true }))).toEqual([saying("HTTP 429"), range(30).join()]);
  });

  test.each([["abcd"], ["abcde"]])("a last page that shows all of %s gives each row once", async (all) => {
    const found = await rowsOf(paged([[..."ab"], [..."cd"], [...all]]), "table", { next: "#next" });
    expect(found.map(({ N }) => N).join("")).toBe(all);
  });

  test.each([
    ["all in another order", "dcba", ""],
    ["a run of them", "abe", ""],
    ["one, past the total", "de", "<p>5 results</p>"],
  ])("a page that holds earlier rows again is an error: %s", async (_, last, total) => {
    const reading = rowsOf(total + paged([[..."ab"], [..."cd"], [...last]]), "table", { next: "#next" });
    expect(await refusalOf(reading)).toEqual([saying("holds rows again"), "a,b,c,d"]);
  });

  test("new rows past the page's total are an error, unless one page reaches that total", async () => {
    const stating = (total) => `<p>${total} results</p>${paged([[..."ab"], [..."cd"], [..."ef"]])}`;
    expect(await refusalOf(rowsOf(stating(4), "table", { next: "#next" }))).toEqual([
      saying("gave 6 rows, but the page states 4"),
      "a,b,c,d,e,f",
    ]);
    expect(await rowsOf(stating(4), "table", { next: "#next", partial: true })).toHaveLength(6);
    expect(await rowsOf(stating(2), "table", { next: "#next" })).toHaveLength(6);
  });
});
