// Real grids, which draw only some rows and columns, are read and changed, and checked against each library's own data.
import { beforeAll, describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { serveApp } from "../support/components.js";
import { useSdk } from "../support/sdk.js";

const held = () => page.evaluate("held()");

describeInBrowser("grids", () => {
  const { server, show } = useSdk();

  describe.each(["ag-grid", "handsontable", "tabulator"])("%s", (name) => {
    let url;
    beforeAll(async () => void (url = await serveApp(server, `${name}.js`)));

    test("gives each row once, with all its columns", async () => {
      expect(await page.do(`open ${url}?rows=80`)).toMatch(/\n[^\n]*T-3[^\n]*Assam[^\n]*300/);
      const rows = await page.locator("#box").rows({ scroll: true });
      expect(rows.map(Object.entries)).toEqual((await held()).map(Object.entries));
    });

    test("gives each row once, also while a cell far down has the focus", async () => {
      await page.do(`open ${url}?rows=80&months=1; click "T-60"`);
      const rows = await page.locator("#box").rows({ scroll: true });
      expect(rows.map(({ Sku }) => Sku)).toEqual((await held()).map(({ Sku }) => Sku));
    });

    test("is searched where it is not drawn", async () => {
      await page.do(`open ${url}?months=1`);
      expect(await page.do("look Sencha")).toBe('[a row that is not drawn] "T-150 | Sencha | 15000 | 6"');
      expect(await page.do("look Oolong")).toBe("[no match]");
      await expect(page.do('fill "Mate >> Qty" 1')).rejects.toThrow(/"Mate" fits 2 rows[^]*T-7 [^]*T-170 /);
    });

    test("has a cell filled by its row and column", async () => {
      await page.do(`open ${url}?months=7`);
      const expected = await held();
      [expected[150].Qty, expected[3].M1] = ["12", "x y"];
      await page.do('fill "Assam >> M1" "x y"; fill "Sencha >> Qty" 12');
      await expect(page.do('fill "Sencha >> Sku" 1')).rejects.toThrow("read-only");
      expect(await held()).toEqual(expected);
      expect(await page.do('get "T-150 >> Qty"')).toContain('Qty: "12"');
    });
  });

  test.each([
    ["filters", [], []],
    ["top", ["Pinned"], []],
    ["bottom", [], ["Pinned"]],
  ])("a row that stays in view, with %s, takes the place of no record", async (extra, before, after) => {
    await page.do(`open ${await serveApp(server, "ag-grid.js")}?rows=60&months=1&with=${extra}`);
    const read = await page.locator("[role=grid], [role=treegrid]").rows({ scroll: true });
    const records = await held();
    expect(read.map(({ Sku }) => Sku)).toEqual([...before, ...records.map(({ Sku }) => Sku), ...after]);
  });

  test("a list that is too long says how much was not searched", async () => {
    await page.do(`open ${await serveApp(server, "ag-grid.js")}?rows=50000&months=1`);
    expect(await page.do("look Oolong")).toMatch(/^\[about \d+ of a list's \d+ rows were not searched/);
    await expect(page.do("click Oolong")).rejects.toThrow("rows were not searched");
    await expect(page.do("expect Oolong gone")).rejects.toThrow(/may still be there, since .* were not searched/);
    await expect(page.do('try click "Oolong >> Delete"')).rejects.toThrow("rows were not searched");
    await expect(page.do("try click Oolong")).rejects.toThrow("rows were not searched");
  });

  test("words are refused where a row that was not searched may fit too, and the row's ref serves", async () => {
    await page.do(`open ${await serveApp(server, "ag-grid.js")}?rows=50000&months=1`);
    await expect(page.do('fill "Assam >> Qty" 1')).rejects.toThrow(/may fit several rows[^]*T-3 /);
    expect((await page.evaluate("held()[3]")).Qty).not.toBe("1");
    const [ref] = /@\d+/.exec(/.*T-3 .*/.exec(await page.look({ all: true }))[0]);
    await page.do(`fill "${ref} >> Qty" 1`);
    expect((await page.evaluate("held()[3]")).Qty).toBe("1");
  });

  test("a second row that fits is found, however slowly the list draws", async () => {
    await page.do(`open ${await serveApp(server, "ag-grid.js")}?months=1`);
    await page.evaluate(() => {
      const stall = () => {
        for (const end = Date.now() + 200; Date.now() < end;);
      };
      addEventListener("scroll", stall, true);
    });
    await expect(page.do('fill "Mate >> Qty" 1')).rejects.toThrow('"Mate" fits 2 rows');
  });

  test.each([
    [
      "one row in each frame",
      "for (const [at, row] of rows.entries()) { await frame(); if (turn === turns) fill(row, at) }",
    ],
    [
      "once scrolling has paused",
      "await new Promise((done) => setTimeout(done, 150)); if (turn === turns) rows.forEach(fill)",
    ],
  ])("a list that draws its texts late is searched whole: %s", async (_, drawing) => {
    await show(`<div id=box style="height:200px;overflow:auto"><ul id=room style="position:relative;height:1200px;margin:0"></ul></div>
      <script>let turns = 0; const frame = () => new Promise(requestAnimationFrame);
      (box.onscroll = async () => {
        const [first, turn] = [Math.min(Math.floor(box.scrollTop / 20), 50), ++turns];
        room.innerHTML = Array.from({ length: 10 }, (_, at) => '<li style="position:absolute;height:20px;top:' + (first + at) * 20 + 'px">').join("");
        const [rows, fill] = [[...room.children], (row, at) => (row.textContent = "Entry e" + (first + at))];
        ${drawing}
      })()</script>`);
    await page.do("expect e9");
    expect(await page.do("look e58")).toContain('[a row that is not drawn] "Entry e58"');
  });

  test.each(["", "Loading…"])("rows that stay %j do not count as searched", async (placeholder) => {
    await show(`<div id=box style="height:200px;overflow:auto"><ul id=room style="position:relative;height:1200px;margin:0"></ul></div>
      <script>(box.onscroll = () => {
        const first = Math.min(Math.floor(box.scrollTop / 20), 50);
        const row = (at) => '<li style="position:absolute;height:20px;width:90px;top:' + at * 20 + 'px">' + (at < 30 ? "Entry e" + at : "${placeholder}");
        room.innerHTML = Array.from({ length: 10 }, (_, at) => row(first + at)).join("");
      })()</script>`);
    await expect(page.do("expect e58 gone")).rejects.toThrow(/may still be there, since .* were not searched/);
  });

  test("a list that leaves room for the rows that are on their way is searched whole", async () => {
    const more = server.add((_, response) => setTimeout(() => response.end(), 1500));
    await show(`<div id=box style="height:200px;overflow:auto"><div style="position:relative;height:1600px" id=room></div></div><script>
      let [count, loading] = [30];
      const row = (at) => '<div style="position:absolute;height:20px;top:' + at * 20 + 'px">' + (at < count ? "Entry e" + at : "") + '</div>';
      (box.onscroll = () => {
        const first = Math.min(Math.floor(box.scrollTop / 20), 69);
        room.innerHTML = '<div style="position:sticky;top:0">Entries</div>' + Array.from({ length: 11 }, (_, at) => row(first + at)).join("");
        if (first + 11 > count) loading ??= fetch("${more}").then(() => box.onscroll((count = 80)));
      })()</script>`);
    expect(await page.do("look e45")).toContain('[a row that is not drawn] "Entry e45"');
  });

  describe("a list that loads more at its end", () => {
    function showList(rowsInAll) {
      const more = server.add((_, response) => setTimeout(() => response.end(), 200));
      return show(`<div id=box style="height:200px;overflow:auto"><div style="position:relative" id=room></div></div><script>
        let [count, isLoading] = [40, false];
        const row = (at) => '<div style="position:absolute;height:20px;top:' + at * 20 + 'px">Entry e' + at +
          ' <button aria-label="Open number ' + at + '" onclick="document.title=' + at + '"></button></div>';
        (box.onscroll = async () => {
          const first = Math.floor(box.scrollTop / 20);
          room.style.height = count * 20 + "px";
          room.innerHTML = Array.from({ length: Math.min(11, count - first) }, (_, at) => row(first + at)).join("");
          if (isLoading || count === ${rowsInAll} || first + 11 < count) return;
          isLoading = true; await fetch("${more}"); await new Promise((drawn) => setTimeout(drawn, 150));
          count += 20; isLoading = false; box.onscroll();
        })()</script>`);
    }

    test("is searched and read to its true end", async () => {
      await showList(80);
      expect(await page.do("look e50")).toContain('[a row that is not drawn] "Entry e50"');
      await showList(80);
      expect(await page.do("rows")).toMatch(/^\[80 rows][^]*Entry e79/);
    });

    test("is where it was once it has been read", async () => {
      await showList(80);
      await page.evaluate("box.scrollTop = 100");
      await page.do("rows");
      expect(await page.evaluate("box.scrollTop")).toBe(100);
    });

    test.each(["e50 >> button", "Open number 50"])(
      "has the target %s in a row that it has yet to load",
      async (target) => {
        await showList(80);
        await page.do(`click "${target}"`);
        expect(await page.title()).toBe("50");
      },
    );

    test("still has a text that it has yet to load", async () => {
      await showList(80);
      await expect(page.do("expect e50 gone")).rejects.toThrow("still in a row that is not drawn");
      await page.do("expect e99 gone");
    });

    test("and has no end, gives a row that it has, and says that it was not searched whole for another", async () => {
      await showList(Infinity);
      await page.do('click "Open number 30"');
      expect(await page.title()).toBe("30");
      await expect(page.do("try click Oolong")).rejects.toThrow(/rows were not searched/);
    });
  });

  test("no row is skipped where a scroll goes further than it was sent", async () => {
    await show(`<div role=grid id=box style="height:200px;overflow:auto"><div style="height:2000px;position:relative" id=room></div></div><script>
      const row = (at) => '<div role=row aria-rowindex=' + (at + 1) + ' style="position:absolute;top:' + at * 20 + 'px"><span role=gridcell>r' + at + '</span></div>';
      let last = 0;
      (box.onscroll = () => {
        if (box.scrollTop > last + 100) box.scrollTop += 120;
        const first = Math.floor((last = box.scrollTop) / 20);
        room.innerHTML = Array.from({ length: Math.min(10, 100 - first) }, (_, at) => row(first + at)).join("");
      })()</script>`);
    const rows = await page.locator("#box").rows({ scroll: true });
    expect(rows.flatMap(Object.values)).toEqual(Array.from({ length: 100 }, (_, at) => `r${at}`));
  });

  test("what reaches across cells says where it ends", async () => {
    await show(`<table style="width:600px;table-layout:fixed"><tr><th>Mon<th>Tue<th>Wed<th>Thu
      <tr><td style="position:relative;height:60px">16<a href=# style="position:absolute;left:0;top:30px;width:440px">Offsite</a><td>17<td>18<td>19
      <tr><td>23<td colspan=2>Fair<td>26</table>`);
    expect(await page.look()).toMatch(/Offsite @\d+ \[over 3 columns, to "18"\][^]*Fair \[over 2 columns, to "Wed"\]/);
  });
});

describeInBrowser("a grid that draws only so many rows for each scroll", () => {
  const { server } = useSdk();

  test("is read to its last row", async () => {
    await page.setViewportSize({ width: 800, height: 4000 });
    await page.goto(`${await serveApp(server, "tabulator.js")}?rows=1000&months=1&height=4000`);
    const rows = await page.locator("#box").rows({ scroll: true });
    expect(rows.map(({ Sku }) => Sku)).toEqual(await page.evaluate("held().map(({ Sku }) => Sku)"));
  });
});

describeInBrowser("a grid in several pieces", () => {
  const { show } = useSdk();

  test("headers that stand in no row name their columns, also across a frozen pane", async () => {
    const pane = (column, name, text) => `<div><div><div role=columnheader aria-colindex=${column}>${name}</div></div>
      <div role=row aria-rowindex=1><div role=gridcell aria-colindex=${column}>${text}</div></div></div>`;
    await show(`<div role=grid style="display:flex">${pane(1, "ID", "T-1")}${pane(2, "Name", "Assam")}</div>`);
    expect(await page.getByRole("grid").rows()).toEqual([{ ID: "T-1", Name: "Assam" }]);
  });

  test("a table that pads itself between its header and its rows is known to draw only some", async () => {
    await show(`<div id=box style="height:100px;overflow:auto"><table><thead><tr><th>Name<tbody id=rows></table></div><script>
      const draw = () => {
        const first = Math.floor(box.scrollTop / 20);
        const some = Array.from({ length: Math.min(8, 60 - first) }, (_, at) => "<tr style='height:20px'><td>Item" + (first + at) + "x");
        rows.innerHTML = "<tr style='height:" + first * 20 + "px'></tr>" + some.join("") + "<tr style='height:" + Math.max(52 - first, 0) * 20 + "px'></tr>";
      };
      box.style.overflowAnchor = "none"; draw(); box.onscroll = draw; box.scrollTop = 1040; draw()</script>`);
    expect(await page.do("look Item3x")).toContain('[a row that is not drawn] "Item3x"');
  });

  test("a plain table that is only a piece of its grid is refused", async () => {
    const pane = (id, width) => `<div style="height:100px;width:200px;overflow:auto"><div style="width:${width}px">
      <table id=${id}>${Array.from({ length: 20 }, (_, at) => `<tr><td>${id}${at}<td>1`).join("")}</table></div></div>`;
    for (const html of [
      pane("own", 1500),
      `<div style="display:flex">${pane("frozen", 150)}${pane("own", 150)}</div>`,
    ]) {
      await show(html);
      await expect(page.locator("#own").rows()).rejects.toThrow("columns that the page does not draw");
    }
    await show(pane("own", 150));
    expect(await page.locator("#own").rows()).toHaveLength(20);
  });
});
