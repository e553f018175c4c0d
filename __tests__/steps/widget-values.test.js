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

  const item = (label, control) =>
    `<div style="display:flex"><div style="width:99px"><label>${label}</label></div><div><div>${control}</div></div></div>`;
  const pill = (isOn) => `<div style="width:40px;height:20px;border-radius:10px;background:grey;cursor:pointer">
    <div style="width:16px;height:16px;border-radius:50%;background:white;margin-left:${isOn ? 22 : 2}px"></div></div>`;

  test("a control that only styling draws gives its state, and never the labels around it", async () => {
    const chips = ["News", "Sport", "Art"].map((name, at) => `<span class="chip ${at === 1 ? "" : "chip--checked"}" style="cursor:pointer">${name}</span>`);
    await show(`${item("Public", pill(false))}${item("Newsletter", pill(true))}${item("Topics", chips.join(" "))}
      ${item("Rating", '<div style="width:80px;height:16px;background:gold"></div>')}
      ${item("Size", "<div role=tablist aria-label=Size><button role=tab aria-selected=false>S</button><button role=tab aria-selected=true>M</button></div>")}`);
    expect(await page.do("get Public Newsletter Topics Size")).toContain('Public: "off"\nNewsletter: "on"\nTopics: "News, Art"\nSize: "M"');
    await expect(page.do("get Rating")).rejects.toThrow("no value stands beside it");
  }); // prettier-ignore

  test("select finds radio buttons and a dropdown with chips by a label in a box of its own", async () => {
    await show(`${item("Period", "<label><input type=radio name=per>Day</label><label><input type=radio name=per id=week>Week</label>")}
      ${item("Colour", '<div id=box style="border:1px solid;width:200px;cursor:pointer"><span id=chip>Red</span><input readonly style="width:0;padding:0;border:0"></div>')}
      <ul id=list hidden style="position:absolute;top:50px;left:99px;background:white"><li>Red<li>Blue</ul>
      <script>box.onclick = () => (list.hidden = false); list.onclick = ({ target }) => { chip.textContent = target.textContent; list.hidden = true }</script>`);
    await page.do("select Period Week; select Colour Blue");
    expect(await page.evaluate("[week.checked, chip.textContent]")).toEqual([true, "Blue"]);
  });

  test("such a switch is the value of its cell", async () => {
    await show(`<table><tr><th>Name<th>Enabled<tr><td>Ada<td>${pill(true)}<tr><td>Bob<td>${pill(false)}</table>`);
    expect(await page.do("rows")).toContain("| Ada | on\n| Bob | off");
  });

  test("a box that is drawn after its hidden input is set and read, and a row's switch does not stand in for it", async () => {
    const box = (
      text,
      state = "",
    ) => `<input type=checkbox hidden ${state}><span onclick="previousElementSibling.click()"
      style="display:inline-block;min-width:16px;height:16px;border:1px solid;cursor:pointer">${text}</span>`;
    await show(`${item("Hobbies", box("Writing", "checked") + box("Reading") + box("Running"))}
      <table><tr><th>Chosen<th>Name<th>Locked<tr><td>${box("")}<td>Ada<td>${pill(false)}<tr><td>${box("", "checked")}<td>Bob<td>${pill(false)}</table>`);
    expect(await page.do("check Reading; get Hobbies")).toContain('Hobbies: "Writing, Reading"');
    expect(await page.do("rows")).toContain('| "[ ]" | Ada | off\n| "[x]" | Bob | off');
    await expect(page.do("check Ada")).rejects.toThrow("fits 2 things");
  });

  test.each([[3], [1]])("%i of five stars without names are counted", async (count) => {
    const star = (at) => `<span role=radio aria-checked=${at < count} style="display:inline-block;width:16px;height:16px"></span>`;
    await show(`<div role=radiogroup aria-label=Rating>${[0, 1, 2, 3, 4].map(star).join("")}</div>`);
    expect(await page.do("get Rating")).toContain(`Rating: "${count} of 5"`);
  }); // prettier-ignore

  test("a rating that checks only the chosen star gives that star's place", async () => {
    const star = (at) => `<span role=radio aria-checked=${at === 3} style="display:inline-block;width:16px;height:16px"></span>`;
    await show(`<div role=radiogroup aria-label=Rating>${[0, 1, 2, 3, 4].map(star).join("")}</div>`);
    expect(await page.do("get Rating")).toContain('Rating: "4 of 5"');
  }); // prettier-ignore

  test("a slider that does not tell its value is neither read nor moved", async () => {
    await show(`<div role=slider aria-label=Volume aria-valuemin=0 aria-valuemax=9 tabindex=0 style="width:200px;height:20px"
      onkeydown="document.title = 'moved'"></div>`);
    for (const step of ["get Volume", "fill Volume 5"]) await expect(page.do(step)).rejects.toThrow("does not tell");
    expect(await page.title()).toBe("");
  });

  test("the headers of a grid that is built by columns are no values", async () => {
    const column = (...texts) => `<div>${texts.map((text) => `<div role=gridcell>${text}</div>`).join("")}</div>`;
    await show(`<div role=grid><div style="display:flex"><div>Name</div><div>Hours</div><div>Town</div></div>
      <div style="display:flex">${column("Ada", "Bob")}${column(3, 4)}${column("Oslo", "Rome")}</div></div>`);
    await expect(page.do("get Hours")).rejects.toThrow("header of a grid");
  });

  test.each([
    ["beside", (box) => `${box}<button role=checkbox aria-label=Notify aria-checked=false>x</button>`],
    ["around", (box) => `<button role=checkbox aria-label=Notify aria-checked=false>x${box}</button>`],
  ])("a hidden box and the one that is drawn %s it are one", async (_, draw) => {
    await show(`<label for=box>Notify</label><div>${draw("<input id=box type=checkbox hidden>")}</div>
      <script>document.querySelector("button").onclick = ({ target }) => (document.title = target.ariaChecked = "true")</script>`);
    await page.do("check Notify");
    expect(await page.title()).toBe("true");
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
