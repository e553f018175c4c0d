// What steps set and read where a widget hides its state, or keeps its parts in slots.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const shadow = (inner) => `<template shadowrootmode=open>${inner}</template>`;

describeInBrowser("the values of widgets", () => {
  const { show } = useSdk();

  test("an empty dropdown is empty, and not the label that follows it or that it draws", async () => {
    await show(`<label>Country</label><div><button aria-haspopup=listbox style="width:90px;height:20px"></button></div><label>City</label>
      <div role=combobox aria-label=Town tabindex=0><span>Town</span> <span>Town hall</span></div>`);
    expect(await page.do("get Country Town")).toContain('Country: ""\nTown: "Town hall"');
  });

  test("a custom element that does not tell its state is not read as the label beside it", async () => {
    await show(`<script>customElements.define("a-radio", class extends HTMLElement { static formAssociated = true })</script>
      <p role=radiogroup aria-label=Billing><a-radio id=one></a-radio><label for=one>Monthly</label> <a-radio id=two></a-radio><label for=two>Yearly</label>`);
    for (const target of ["Monthly", "Billing"])
      await expect(page.do(`get ${target}`)).rejects.toThrow("does not tell");
  });

  test("a dropdown goes by the label that is for it, though its ARIA names its choice", async () => {
    await show(
      `<label for=box>Country</label> <span id=box role=combobox tabindex=0 aria-labelledby=choice><span id=choice>Chile</span></span>`,
    );
    expect(await page.look()).toContain("combobox Country @");
  });

  test("a dropdown whose field and chips are slotted into its box is chosen in and read", async () => {
    const box = shadow(`<div style="border:1px solid;width:300px"><slot></slot></div>`);
    await show(`<div>${box}<input id=field role=combobox aria-label=Country style="border:0"></div>
      <div id=list hidden role=listbox style="position:absolute;background:white"><div role=option>Sweden</div></div>
      <div>${box}<span title="Cold, Dry">2</span> <span>Bulk</span><input role=combobox aria-label=Tags style="border:0"></div>
      <script>field.onclick = () => (list.hidden = false); list.onclick = () => { field.value = "Sweden"; list.hidden = true }</script>`);
    expect(await page.do("select Country Sweden; get Country Tags")).toContain(
      'Country: "Sweden"\nTags: "Cold, Dry, Bulk"',
    );
  });

  test("a grid whose cells are slots is the page's main list, and is sorted by the words of a header", async () => {
    const row = (at, cell) => `<tr><${cell}><slot name=a${at}></slot><${cell}><slot name=b${at}></slot></tr>`;
    await show(`<div>${shadow(`<table style="width:800px;text-align:left">${row(0, "th")}${row(1, "td")}${row(2, "td")}</table>`)}
      <b slot=a0>Name</b><b slot=b0 id=sum>Sum</b><i slot=a1>Tea</i><i slot=b1>4</i><i slot=a2>Cup</i><i slot=b2>9</i></div>
      <script>onclick = ({ target }) => target === sum && (document.title = "sorted")</script>`);
    expect(await page.do("click Sum; rows")).toContain("| Cup | 9");
    expect(await page.title()).toBe("sorted");
  });

  test("a date is handed to a closed picker that takes it only from the keys", async () => {
    await show(
      `<div aria-haspopup=dialog aria-expanded=false><input aria-label=Date onkeydown="if (event.key === 'Tab') document.title = value"></div><button>Save</button>`,
    );
    await page.do("fill Date 2027-03-15");
    expect(await page.title()).toBe("2027-03-15");
  });

  test("a time may gain seconds of zero", async () => {
    await show(`<form><label>Time <input onblur="if (value.length === 5) value += ':00'"></label></form>`);
    await page.do("fill Time 18:00");
    expect(await page.inputValue("input")).toBe("18:00:00");
  });

  test("a dropdown that keeps its input and its <select> out of sight is one target", async () => {
    const kept = (inner) => `<div style="position:absolute;width:1px;height:1px;overflow:hidden">${inner}</div>`;
    await show(`<label for=own>Country</label><div id=box style="position:relative;border:1px solid;width:200px">${kept("<input id=own readonly aria-haspopup=listbox>")}
      ${kept("<select tabindex=-1><option>Select</select>")}<span id=face>Select</span></div>
      <div id=list hidden role=listbox style="position:absolute;background:white"><div role=option>Norway</div></div>
      <script>box.onclick = () => (list.hidden = false); list.onclick = () => { own.value = face.textContent = "Norway"; list.hidden = true }</script>`);
    await page.do("select Country Norway");
    expect(await page.innerText("#face")).toBe("Norway");
  });

  test("get reads chips, a switch between captions and lit stars, and no neighbour of a drawn value", async () => {
    const toggle = (state) => `<div><label>Off <input type=checkbox ${state}> On</label></div>`;
    const stars = `<i class="rating-item rating-item-active"></i>`.repeat(2) + "<i class=rating-item></i>".repeat(3);
    await show(`<style>i { display: inline-block; width: 9px; height: 9px }</style>
      <label for=mails>Notify</label><ul role=listbox><li role=option>a@x.no<li><input id=mails></ul>
      <div><p>Half day</p>${toggle("")}<p>Abroad</p>${toggle("checked")}<p>Note</p></div>
      <table><tr><th>Name<th>Rating<tr><td>Tea<td><div>${stars}</div></table>
      <div><label>Score</label><div><i></i></div><label>Team</label></div>`);
    expect(await page.do('get Notify "Half day" Abroad "Tea >> Rating"')).toContain(
      'Notify: "a@x.no"\nHalf day: "not checked"\nAbroad: "checked"\nTea >> Rating: "2 of 5"',
    );
    await expect(page.do("get Score")).rejects.toThrow("no value stands beside it");
  });

  test("what only a screen reader is told is no toast", async () => {
    await show(`<span id=live aria-live=polite role=status style="position:absolute;width:1px;height:1px;overflow:hidden;white-space:nowrap"></span>
      <button onclick="live.innerHTML = '<span>Java, deselected</span>'; setTimeout(() => (live.innerHTML = ''), 400)">Remove</button>`);
    expect(await page.do("click Remove")).not.toContain("toast");
  });

  test("rows with a word are not those that have it as part of another", async () => {
    await show("<table><tr><th>No<th>State<tr><td>1<td>Paid<tr><td>2<td>Unpaid</table>");
    expect(await page.do("rows --with Paid")).toContain(
      "[1 of 2 rows, without 1 where it is only part of a word]\n| No | State\n| 1 | Paid",
    );
  });

  test("a button is not pressed where leaving the field drops what was typed", async () => {
    await show(`<label>Customer <input oninput=";" onblur="value = ''"></label>
      <button onclick="document.title = 'sent'">Book</button>`);
    await expect(page.do("fill Customer Borg; click Book")).rejects.toThrow("drops the text");
    expect(await page.title()).toBe("");
  });

  test("the first field of a sign-in is the username in any language", async () => {
    await show(`<form><label>Benutzer <input name=a></label><label>Kennwort <input type=password></label></form>`);
    await page.do("fill Username ada");
    expect(await page.inputValue("[name=a]")).toBe("ada");
  });

  test("a title does not stand for a field that has a label between them", async () => {
    await show(`<h4>Login</h4><div><label for=base>Database</label><select id=base hidden></select><input name=base></div>
      <div><label>User name <input name=user></label></div>`);
    await page.do('fill "User|login" ada');
    expect([await page.inputValue("[name=base]"), await page.inputValue("[name=user]")]).toEqual(["", "ada"]);
  });

  test("a drag onto an entry of the same list passes that entry's middle", async () => {
    await show(`<style>li { height: 40px; user-select: none }</style><ul><li>Design<li>Build<li>Test</ul>
      <script>onmouseup = ({ offsetY }) => (document.title = offsetY > 21 ? "below" : offsetY < 19 ? "above" : "")</script>`);
    await page.do("drag Design Build");
    expect(await page.title()).toBe("below");
    await page.do("drag Test Build");
    expect(await page.title()).toBe("above");
  });
});
