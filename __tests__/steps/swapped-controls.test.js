// Controls that the page exchanges while they are in use.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("controls that are exchanged in use", () => {
  const { show } = useSdk();

  test("fill goes to the number field that stands in for a formatted one, and types no comma there", async () => {
    await show(`<label for=shown>Price</label><div><input id=shown><input id=plain type=number step=any hidden></div><script>
      shown.onfocus = () => { shown.hidden = true; plain.hidden = false; setTimeout(() => plain.focus()); };
      plain.onblur = () => { shown.value = plain.value.replace(".", ","); shown.hidden = false; plain.hidden = true; };</script>`);
    await expect(page.do("fill Price 3,850")).rejects.toThrow("It takes a number such as 1.5");
    expect(await page.evaluate("[plain.value, shown.hidden]")).toEqual(["", false]);
    await page.do("fill Price 3.85");
    expect(await page.evaluate("plain.blur(), shown.value")).toBe("3,85");
  });

  test("select waits for a list that replaces its options under the pointer until its server has answered", async () => {
    await show(`<div role=combobox tabindex=0 aria-label=Seat aria-controls=list id=box>None</div><div id=list role=listbox hidden></div><script>
      const draw = () => (list.innerHTML = "<div role=option>Aisle</div><div role=option>Window</div>");
      box.onclick = () => {
        list.hidden = false;
        draw();
        const redrawing = setInterval(draw, 4);
        setTimeout(() => clearInterval(redrawing), 500);
      };
      list.onclick = ({ target }) => { box.textContent = target.textContent; list.hidden = true; };</script>`);
    await page.do("select Seat Window");
    expect(await page.evaluate("box.textContent")).toBe("Window");
  });

  test("select takes an input of an unknown type for the text field that it is", async () => {
    await show(`<label>Unit <input type=input id=unit></label><ul id=list role=listbox hidden><li role=option>Gram<li role=option>Litre</ul><script>
      unit.oninput = unit.onclick = () => (list.hidden = false);
      list.onclick = ({ target }) => { unit.value = target.textContent; list.hidden = true; };</script>`);
    await page.do("select Unit Litre");
    expect(await page.evaluate("unit.value")).toBe("Litre");
  });

  test("a clipped <select> and the widget beside it are one target", async () => {
    await show(`<label for=field>Country</label><select id=own style="position:absolute;width:1px;padding:0;border:0;clip:rect(0 0 0 0)"><option><option>Sweden</select><div
      class=dropdown><input id=field role=combobox><div id=list hidden role=listbox style="position:absolute"><div role=option>Sweden</div></div></div>
      <script>own.ariaLabel = "Country"; field.onclick = () => (list.hidden = false);
      list.onclick = () => { field.value = own.value = "Sweden"; list.hidden = true }</script>`);
    await page.do("select Country Sweden");
    expect(await page.inputValue("#own")).toBe("Sweden");
  });

  test("a dropdown that lists its choice inside itself, over a <select> of markup, is chosen in and read", async () => {
    await show(`<label for=own>Room</label><div role=combobox id=box aria-expanded=false style="position:relative;border:1px solid;height:30px">
      <select id=own hidden><option value=Single>&lt;b>Single&lt;/b><option value=Double>&lt;b>Double&lt;/b></select><div role=listbox id=held></div>
      <div id=list hidden style="position:absolute;top:30px"><div role=listbox><div role=option>Single</div><div role=option>Double</div></div></div></div>
      <script>box.onclick = ({ target }) => { box.ariaExpanded = list.hidden; list.hidden = !list.hidden; if (!list.contains(target)) return;
        own.value = target.textContent; held.innerHTML = "<div role=option aria-selected=true>" + own.value + " <button>Remove item</button></div>" }</script>`);
    expect(await page.do("select Room Double; get Room")).toContain('Room: "Double"');
    expect(await page.inputValue("#own")).toBe("Double");
  });

  test("a slider whose app follows only the keys is led to its value", async () => {
    await show(`<label>Discount <input type=range id=slider value=0 style="opacity:0"></label><script>let held = 0;
      slider.oninput = ({ isTrusted }) => (isTrusted ? (held = slider.value) : (slider.value = held))</script>`);
    await page.do("fill Discount 12");
    expect(await page.evaluate("held")).toBe("12");
  });
});
