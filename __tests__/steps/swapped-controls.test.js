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
    await expect(page.do("fill Price 3,85")).rejects.toThrow("It takes a number such as 1.5");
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
});
