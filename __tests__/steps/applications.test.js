// What applications do around their forms: filter lines, popovers, unsaved marks and linked cards.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const values = () => page.evaluate(() => [...document.querySelectorAll("input")].map(({ value }) => value));

describeInBrowser("applications", () => {
  const { show } = useSdk();

  test("a line of a filter is named by its button, and lends no field to another", async () => {
    await show(`<div><div class=line><span>Where</span><button>Town</button><input></div>
      <div class=line><button>And</button><button>Count</button><input type=number></div></div>`);
    await expect(page.do('fill "And >> textbox" 1')).rejects.toThrow("cannot fill");
    await page.do('fill "And >> textbox|And >> spinbutton" 2; fill "If >> textbox|Where >> textbox" Oslo');
    expect(await values()).toEqual(["Oslo", "2"]);
  });

  test("a popover that makes the page inert is shown alone", async () => {
    await show(`<main id=app><h1>Orders</h1><button onclick="app.inert = true; menu.hidden = false">Filter</button><a href=/a>Archive</a></main>
      <div id=menu hidden role=dialog style="position:absolute;top:90px"><button>Apply</button></div>`);
    await page.look();
    expect(await page.do("click Filter")).toMatch(/^\[a dialog covers the page]\n[^\n]*button Apply @\d+$/);
  });

  test("an inert slide beside an open list hides nothing", async () => {
    await show(
      `<h1>Orders</h1><p inert>Next slide</p><ul role=listbox style="position:absolute"><li role=option>Assam</ul>`,
    );
    expect(await page.look()).toMatch(/h1 Orders[^]*Next slide[^]*Assam/);
  });

  test("a ref outlives the mark of unsaved changes on its heading", async () => {
    await show(`<h1 id=top1>Settings</h1><input aria-label=Name oninput="top1.textContent = 'Settings *'">
      <div><button onclick="this.textContent = 'Saved'">Save</button></div>`);
    const [, ref] = /Save (@\d+)/.exec(await page.look());
    expect(await page.do(`fill Name Ada; click ${ref}`)).toContain("Saved");
  });

  test("get takes no pane for the value of words that it begins with", async () => {
    await show(
      `<div style="height:60px;overflow:auto"><p>Delivery time is 3 days</p><p style="height:300px">Terms</p></div>`,
    );
    expect(await page.do("get Delivery")).toBe('Delivery: "Delivery time is 3 days"');
  });

  test("the field of a search is found in any language", async () => {
    await show(`<form role=search><input name=q aria-label=Buscar></form><input aria-label=Nombre>`);
    await page.do("fill Search tea");
    expect(await values()).toEqual(["tea", ""]);
  });

  test("a card's picture and its title are one target, and two actions on one address are not", async () => {
    const card = (name, method) => `<li><a href=/books/${name} data-toggle=modal><img alt=${name} width=9 height=9></a>
      <a href=/books/${name} ${method}>${name}</a>`;
    await show(`<ul onclick="event.preventDefault(); out.textContent += event.target.closest('a').pathname">
      ${card("Atlas", "data-toggle=modal")}${card("Guide", "data-method=delete")}</ul><p id=out></p>`);
    await page.do("click Atlas");
    await expect(page.do("click Guide")).rejects.toThrow("fits 2 things");
    expect(await page.locator("#out").textContent()).toBe("/books/Atlas");
  });
});
