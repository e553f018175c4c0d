// Options of one dropdown that have the same label.
import { describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const NATIVE = `<label>Town <select onchange="document.title = value"><option>None
  <optgroup label=Oregon><option value=or>Salem<option value=bend>Bend</optgroup>
  <optgroup label=Maine><option value=me>Salem</optgroup></select></label>`;

const widget = (list) => `<span id=name>Town</span>
  <div id=box role=combobox aria-labelledby=name aria-expanded=false tabindex=0 style="border:1px solid;width:200px">None</div>
  <ul id=list role=listbox hidden style="position:absolute;background:white">${list}</ul>
  <script>const open = (isOpen) => { list.hidden = !isOpen; box.ariaExpanded = isOpen };
    box.onclick = () => open(list.hidden); onkeydown = () => open(false);
    list.onclick = ({ target }) => { box.textContent = target.textContent; document.title = target.id; open(false) }</script>`;
const option = (id, text, more = "") => `<li role=option id=${id} ${more}>${text}</li>`;
const [OREGON, MAINE] = [option("or", "Salem") + option("bend", "Bend"), option("me", "Salem")];

describeInBrowser("options with one label", () => {
  const { show } = useSdk();

  describe.each([
    ["a <select>", NATIVE],
    ["titles between options", widget(`<li>Oregon</li>${OREGON}<li>Maine</li>${MAINE}`)],
    ["named groups", widget(`<ul role=group aria-label=Oregon>${OREGON}</ul><ul role=group aria-label=Maine>${MAINE}</ul>`)],
    ["nested lists without roles", widget(`<li><div>Oregon</div><ul>${OREGON}</ul><li><div>Maine</div><ul>${MAINE}</ul>`).replace(/ role=(option|listbox)/g, "")],
  ])("in %s", (_, html) => {
    test("are refused, and the error's words choose each", async () => {
      await show(html);
      await expect(page.do("select Town Salem")).rejects.toThrow('one of ["Oregon >> Salem","Maine >> Salem"]');
      expect(await page.title()).toBe("");
      for (const [path, value] of [["Maine >> Salem", "me"], ["Salem >> nth=0", "or"], ["Bend", "bend"]]) {
        await page.do(`select Town "${path}"`);
        expect(await page.title()).toBe(value);
      }
      await expect(page.do('select Town "Maine >> Bend"')).rejects.toThrow("no option");
    });
  }); // prettier-ignore

  test.each([
    ["a <select>", NATIVE.replace(/<.?optgroup.*?>/g, "")],
    ["a widget", widget(OREGON + MAINE)],
    ["radio buttons", `<fieldset onchange="document.title = event.target.value"><legend>Town</legend>
      <label><input type=radio name=town value=or>Salem</label><label><input type=radio name=town value=me>Salem</label></fieldset>`],
  ])("without groups go by their places, in %s", async (_, html) => {
    await show(html);
    await expect(page.do("select Town Salem")).rejects.toThrow('["Salem >> nth=0","Salem >> nth=1"]');
    await page.do('select Town "Salem >> nth=1"');
    expect(await page.title()).toBe("me");
  }); // prettier-ignore

  test.each([
    ["a favourite that is repeated", NATIVE.replace("value=me", "value=or"), "or"],
    ["the same in a widget", widget(option("or", "Salem", "data-value=7") + option("me", "Salem", "data-value=7")), "or"],
    ["one in a hidden group", NATIVE.replace("label=Oregon", "label=Oregon hidden"), "me"],
    ["a disabled one", NATIVE.replace("value=or", "value=or disabled"), "me"],
  ])("are no doubt with %s", async (_, html, value) => {
    await show(html);
    await page.do("select Town Salem");
    expect(await page.title()).toBe(value);
  }); // prettier-ignore

  test("a label that looks like a path is meant as it is", async () => {
    await show(NATIVE.replace("<option>None", "<option>None<option value=own>Maine >> Salem"));
    await page.do('select Town "Maine >> Salem"');
    expect(await page.title()).toBe("own");
  });
});
