// Long pages, PDFs and files of rows.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const range = (length, make) => Array.from({ length }, (_, at) => make(at + 1));
const chapter = (number) =>
  `<h2>Chapter ${number}</h2>${range(12, (at) => `<p>w${number}-${at} ${"some words here. ".repeat(20)}`).join("")}
  <h3>Code ${number}</h3><pre>${range(30, (at) => `c${number}-${at}();`).join("\n")}</pre>`;
const BOOK = `<h1>Book</h1><p id=top>Start</p>${range(6, chapter).join("")}<section aria-label=Imprint>Printed in Oslo</section>`;
const marksIn = (text) => text.match(/\b[wc]\d+-\d+/g) ?? [];
const prose = (name) => range(14, (at) => `${name}${at} and further words that run on`).join(" ");

describeInBrowser("read", () => {
  const { server, show } = useSdk();

  test("goes on where it ended, also once the page has gained a line, and says what is left", async () => {
    await show(BOOK);
    await expect(page.do("read --next")).rejects.toThrow("Begin with read");
    const all = await page.markdown();
    const parts = [await page.do("read", { maxTokens: 700 })];
    expect(parts[0]).toMatch(/\[about \d+ tokens are left: read --next.*To come: .*"Chapter 2", "Code 2"/);
    await page.evaluate('document.querySelector("#top").insertAdjacentHTML("afterend", "<p>New")');
    while (parts.at(-1).includes("tokens are left")) parts.push(await page.do("read --next", { maxTokens: 700 }));
    expect(parts.flatMap(marksIn)).toEqual(marksIn(all));
    for (const part of parts) expect(part.split("```").length % 2).toBe(1);
    expect(await page.do("read --next")).toBe("[nothing is left]");
  });

  test("gives a section, a part, or a file with all", async () => {
    await show(BOOK);
    await page.look();
    expect(await page.do("read chapter 3")).toMatch(/^## Chapter 3\n[^]*c3-30\(\);\n```$/);
    expect(await page.do("read Imprint; read #top")).toBe("Printed in Oslo\nStart");
    await expect(page.do("read Chapter")).rejects.toThrow("fits 6 headings");
    const file = join(folderWith(), "book.md");
    expect(await page.do(`read --out ${file}`)).toContain(file);
    expect(readFileSync(file, "utf8")).toBe(`${await page.markdown()}\n`);
  });

  describe("a PDF", () => {
    let pdf, posts;
    const serve = (bytes) =>
      server.add((_, response) => response.setHeader("content-type", "application/pdf").end(bytes));
    beforeAll(async () => {
      await taskSpaces.new("printing");
      await page.setContent(`<title>Invoice 4471</title><style>section { break-before: page }</style>
        <div style="position:absolute;top:400px">Thank you</div><h1>Invoice</h1>
        <table cellspacing=30><tr><td>Sencha<td>3<td>12.00<tr><td>Assam<td>1<td>4.50</table>
        <section style="columns:2;gap:40px"><p style="margin:0">${prose("left")}<p style="break-before:column">${prose("right")}</section>
        <section><svg width=90 height=90><circle r=40 /></svg></section><section>The end</section>`);
      pdf = readFileSync(await page.pdf());
    });

    test("that has answered a POST is told, read in order and searched, without being asked for again", async () => {
      posts = 0;
      const action = server.add(
        (_, response) =>
          ++posts &&
          response.setHeader("content-type", "application/pdf").setHeader("cache-control", "no-store").end(pdf),
      );
      await show(`<form method=post action=${action}><button>Print</button></form>`);
      expect(await page.do("click Print")).toMatch(/\npdf Invoice 4471 \[4 pages; read gives its text\]$/);
      const text = await page.do("read");
      expect(text).toContain("[page 1 of 4]\n\n# Invoice\n\nSencha | 3 | 12.00\n\nAssam | 1 | 4.50\n\nThank you");
      expect(text.match(/(left|right)\d+/g)).toEqual(`${prose("left")} ${prose("right")}`.match(/(left|right)\d+/g));
      expect(await page.do("read --pages 3-4")).toMatch(
        /^\[page 3 of 4 has no text.*screenshot'\]\n\n\[page 4 of 4\]\n\nThe end$/,
      );
      expect(await page.do("look assam")).toMatch(/^\[page 1 of 4\] "Assam \| 1 \| 4.50"\n\[page 3 of 4 has no text/);
      await expect(page.do("read --pages 9")).rejects.toThrow("no page 9, only 4");
      expect(posts).toBe(1);
    });

    test("keeps an empty cell in its column, and a wrapped one in its row", async () => {
      await show(`<table cellpadding=8 width=500><tr><td>SKU<td width=130>Text<td>Debit<td>Credit<td>Balance
        <tr><td>S1<td>Tea<td align=right>1.50<td><td align=right>3.00
        <tr><td>S2<td>Cups<td><td align=right>2.50<td align=right>6.00
        <tr valign=bottom><td>S3<td>A long text that wraps to the next line<td align=right>4.00<td><td align=right>2.00</table>
        <p style="break-before:page">Page 2`);
      await page.look();
      expect((await page.do(`read ${await page.pdf()}`)).split(/\n+/).slice(1)).toEqual([
        "SKU | Text | Debit | Credit | Balance",
        "S1 | Tea | 1.50 | | 3.00",
        "S2 | Cups | | 2.50 | 6.00",
        "S3 | A long text that wraps to the next line | 4.00 | | 2.00",
        expect.stringContaining('has no text but "Page 2"'),
      ]);
    });

    test("keeps its columns on a later page, a power in its line, turned text in order, and pairs of sentences", async () => {
      const row = (cells, style = "") => `<tr style="${style}">${cells.map((cell) => `<td>${cell}`).join("")}`;
      const duty = (who, at) => `${who} ${at} shall do all that is agreed within ten days of the order being placed.`;
      await show(`<table cellpadding=8 width=500>${row(["Day", "Text", "Debit", "Credit"])}${row(["D1", "Tea", "1.50", ""])}
        ${row(["D2", "Cups", "", "2.50"], "break-before:page")}${row(["D3", "Pots", "", "3.50"])}</table>
        <p style="break-before:page">The dose is 10<sup style="top:-3px;position:relative">6</sup> units of CO<sub>2</sub> a day.
        <table cellpadding=20 style="break-before:page;rotate:-90deg;margin:200px">${row(["Name", "Spring", "Summer"])}${row(["Tea", "17", "27"])}</table>
        <table cellpadding=12 width=560 style="break-before:page">${range(4, (at) => row([duty("Seller", at), duty("Buyer", at)])).join("")}</table>`);
      await page.look();
      const file = await page.pdf();
      expect(await page.do(`read ${file} --pages 2`)).toContain("D2 | Cups | | 2.50");
      const text = await page.do(`read ${file}`);
      expect(text).toContain("The dose is 10^6 units of CO2 a day.");
      expect(text).toMatch(/Name \| Spring \| Summer\n+Tea \| 17 \| 27/);
      expect(text).toContain(`${duty("Seller", 2)} | ${duty("Buyer", 2)}`);
    });

    test.each(["embed src", "object data", "iframe src"])("is told and read in an %s", async (tag) => {
      await show(`<h1>Preview</h1><${tag}=${serve(pdf)} width=600 height=400>`);
      expect(await page.look()).toContain("pdf Invoice 4471 [4 pages");
      expect(await page.do("read")).toMatch(/^# Preview[^]*The end$/);
      expect(await page.do("read --pages 4")).toBe("[page 4 of 4]\n\nThe end");
    });

    test("that is broken says so", async () => {
      expect(await page.do(`open ${serve("%PDF-1.4 no more")}`)).toContain("[broken]");
      await expect(page.do("read")).rejects.toThrow("cannot read the PDF: it is broken");
    });

    describe("as a file", () => {
      const keeper = useKeeper();

      test.each([[[]], ...(process.platform === "linux" ? [[["--confine"]]] : [])])(
        "is read by a command, with %j",
        async (flags) => {
          const cwd = folderWith({ "bad.pdf": "no" });
          writeFileSync(join(cwd, "a b.pdf"), pdf);
          const run = (...args) => keeper.command([...flags, ...args], { cwd });
          expect((await run("read", "a b.pdf", "--pages", "2", "--max-tokens=100")).stdout).toContain("left1 ");
          expect((await run("read", "--next")).stdout).toMatch(/^(?!.*left1 )[^]*right14/);
          expect((await run("read", "bad.pdf")).stderr).toContain("it is broken, or no PDF");
        },
      );

      test("that is encrypted says so", async () => {
        const [hex, file] = ["ab".repeat(32), join(folderWith(), "locked.pdf")];
        writeFileSync(
          file,
          `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj
          3 0 obj<</Filter/Standard/V 1/R 2/P -4/O<${hex}>/U<${hex}>>>endobj\ntrailer<</Root 1 0 R/Encrypt 3 0 R/ID[<00><00>]>>`,
        );
        await expect(page.do(`read ${file}`)).rejects.toThrow("needs a password");
      });
    });
  });

  test("a table that drops its first rows as it loads others is read whole, and is not passed off as searched", async () => {
    const html = `<div id=box style="display:inline-block;height:300px;overflow:auto;overflow-anchor:none"><table><thead><tr><th>Name<th>Qty<tbody></table></div><script>{
      let first = 0;
      const body = document.querySelector("tbody");
      const row = (at) => Object.assign(document.createElement("tr"), { innerHTML: "<td>Item " + at + "<td>1" });
      for (let at = 0; at < 100; at++) body.append(row(at));
      box.onscroll = () => {
        const height = body.rows[1].offsetTop - body.rows[0].offsetTop, top = box.scrollTop;
        if (top + 310 < box.scrollHeight || first >= 90) return;
        for (let at = 0; at < 30; at++) body.rows[0].remove(), body.append(row(first++ + 100));
        box.scrollTop = top - 30 * height;
      };
    }</script>`;
    await show(html);
    const names = (await page.locator("table").rows({ scroll: true })).map(({ Name }) => Name);
    expect(names).toEqual(range(190, (at) => `Item ${at - 1}`));
    await show(html);
    expect(await page.do("look Item 170")).toContain("loads more rows as it is scrolled");
    await show(html);
    expect(await page.do("read")).toMatch(/^\[a list here has rows that are not drawn[^]*\| Item 0 \| 1 \|/);
  });

  test("a button that jumps over pages is no way through them, and a search says that there are more", async () => {
    const url = server.add((request, response) => {
      const at = Number(request.url.split("=")[1] ?? 1);
      const links = range(4, (one) => (one === at ? `<b>${one}</b>` : `<a href="?p=${one}">${one}</a>`)).join(" ");
      response
        .setHeader("content-type", "text/html")
        .end(`<table><tr><th>A<tr><td>r${at}a<tr><td>r${at}b</table><nav>${links} <a href="?p=4">End</a></nav>`);
    });
    await page.goto(url);
    expect(await page.do("look r3a")).toContain("other pages were not searched");
    await expect(page.do("rows next End")).rejects.toThrow("led from page 1 to page 4");
  });

  test("rows writes all pages as CSV, in which a formula stays text and a number a number, or as JSON", async () => {
    const pages = [["=1+1", "-5.20"], ['a,"b"', "-2+3"], ["@x", "Größe"]]; // prettier-ignore
    const url = server.add((request, response) => {
      const at = Number(request.url.split("=")[1] ?? 0);
      const next = at < 2 ? `<a href="?p=${at + 1}">Next</a>` : "";
      response
        .setHeader("content-type", "text/html; charset=utf-8")
        .end(`<table><tr><th>A<th>B<tr><td>${pages[at].join("<td>")}</table>${next}`);
    });
    const [csv, json, text] = ["a.csv", "a.json", "a.txt"].map((name) => join(folderWith(), name));
    expect(await page.do(`open ${url}; rows --out ${csv}`)).toContain(
      `[wrote 3 rows to ${csv}]\n| A | B\n| =1+1 | -5.20`,
    );
    expect(parse(readFileSync(csv), { bom: true })).toEqual([["A", "B"], ["'=1+1", "-5.20"], ['a,"b"', "'-2+3"], ["'@x", "Größe"]]); // prettier-ignore
    await page.do(`open ${url}; rows --out ${json}`);
    expect(JSON.parse(readFileSync(json, "utf8"))).toEqual(pages.map(([A, B]) => ({ A, B })));
    await expect(page.do(`rows --out ${text}`)).rejects.toThrow(".csv or .json");
    expect(existsSync(text)).toBe(false);
  });
});
