// The step `rows` on a table with a pager: where it begins, and where it leaves the table.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const PAGERS = {
  numbers: `(at) => "<ul class=pagination>" + [0, 1, 2, 3].map((one) => one === at ? "<li class=active>" + (one + 1) :
    "<li><button onclick=draw(" + one + ")>" + (one + 1) + "</button>").join("") + "</ul>"`,
  arrows: `(at) => "<p><button onclick=draw(" + (at - 1) + (at ? ")" : ") disabled") + ">Previous</button>" +
    "<button onclick=draw(" + (at + 1) + (at < 3 ? ")" : ") disabled") + ">Next</button></p>"`,
  "two loose buttons": `(at) => "<button onclick=draw(" + (at - 1) + (at ? ")" : ") disabled") + ">Previous</button>" +
    "<button onclick=draw(" + (at + 1) + (at < 3 ? ")" : ") disabled") + ">Next</button><p>" + "Some notes. ".repeat(20)`,
  "an arrow to the start": `(at) => "<p><button onclick=draw(0" + (at ? ")" : ") disabled") + ">«</button>" +
    "<button onclick=draw(" + (at + 1) + (at < 3 ? ")" : ") disabled") + ">Next</button></p>"`,
};
/** Four pages of three orders. The second and the eighth are late. */
const orders = (pager, start = 0) => `<div id=out></div><p id=opened></p><script>
  const draw = (at) => {
    const row = (one) => "<tr><td>A-" + one + "<td>" + ([2, 8].includes(one) ? "late" : "sent") +
      "<td><button onclick='opened.textContent=\\"Opened " + one + "\\"'>Open</button>";
    out.innerHTML = "<table><tr><th>Order<th>State<th>" + [1, 2, 3].map((one) => row(at * 3 + one)).join("") + "</table>" + (${pager})(at);
  };
  draw(${start})</script>`;
const firstCells = (text) => [...text.matchAll(/^\| (A-\d+) \|/gm)].map(([, cell]) => cell);

describeInBrowser("a table with pages", () => {
  const { server, show } = useSdk();

  test.each(Object.keys(PAGERS))("a search leaves a pager with %s at the row that it has found", async (kind) => {
    await show(orders(PAGERS[kind]));
    expect(await page.do('rows --with A-5; click "A-5 >> Open"')).toContain("Opened 5");
    const late = await page.do("rows --with late");
    expect(late).toContain("[2 of 12 rows]");
    expect(late).toContain("[1 on page 1, 1 on page 3. Page 1 is shown]");
    expect(await page.do("rows --with A-11")).not.toContain("is shown");
    await page.do("rows --with nothing");
    expect(await page.locator("td").first().innerText()).toBe("A-1");
  });

  test.each(Object.keys(PAGERS))("the last page of a pager with %s is not the whole table", async (kind) => {
    await show(orders(PAGERS[kind], 3));
    await expect(page.locator("table").rows()).rejects.toThrow("For all pages, go to the first");
    await expect(page.do("rows")).rejects.toThrow("For all pages, add: next BUTTON");
    expect(firstCells(await page.do("rows next Next"))).toEqual(Array.from({ length: 12 }, (_, at) => `A-${at + 1}`));
  });

  test("pages that a server makes are turned back too", async () => {
    const pageAt = (at) => `<table><tr><th>Order<th>State<tr><td>A-${at}<td>sent<tr><td>A-${at}0<td>sent</table>
      <p>${at > 1 ? `<a href="?page=${at - 1}">Newer</a>` : ""} ${at < 3 ? `<a href="?page=${at + 1}">Older</a>` : ""}`;
    const url = server.add((request, response) => {
      response.setHeader("content-type", "text/html");
      response.end(pageAt(Number(/page=(\d)/.exec(request.url)[1])));
    });
    await page.goto(`${url}?page=3`);
    expect(await page.do("rows --with A-20")).toContain("[1 of 6 rows]");
    expect(await page.url()).toBe(`${url}?page=2`);
  });

  test("a lone Back is no pager, and is not pressed", async () => {
    await show(`<div><button onclick="document.title='left'">Back</button>
      <table><tr><th>Order<th>State<tr><td>A-1<td>sent<tr><td>A-2<td>late</table></div>`);
    expect(await page.do("rows; rows --with late")).toContain("[1 of 2 rows]");
    expect(await page.title()).toBe("");
  });
});
