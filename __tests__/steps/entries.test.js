// A form is not sent without a value that an earlier step has given it.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const formWith = (script) => `<form id=form onsubmit="document.title = 'sent'; return false">
  <p><label>Town <input id=town name=town></label><p><label>Note <input id=note></label>
  <p><label>Depot <select id=depot><option>None<option>North</select></label>
  <p><label>Country <select id=country><option>Chile<option>Norway</select></label>
  <p><label><input type=checkbox id=gift> Gift</label><p><label><input type=checkbox id=all> All</label>
  <p><label>Find <input type=search id=seek></label><p><button>Save</button></form><script>${script}</script>`;

describeInBrowser("values that steps have entered", () => {
  const { show } = useSdk();

  test.each([
    ["fill Town Oslo; select Country Norway; click Save", "country.onchange = () => (town.value = '')", '"Town" is now empty'],
    ["fill Town Oslo; fill Note Bergen; press Enter", "note.oninput = () => (town.value = note.value)", '"Town" is now "Bergen"'],
    ["select Depot North; select Country Norway; click Save", "country.onchange = () => (depot.value = 'None')", '"Depot" is now "None"'],
    ["check Gift; select Country Norway; get Note; click Save", "country.onchange = () => (gift.checked = false)", '"Gift" is now "not checked"'],
    ["fill Town Oslo; try click Close; click Save", "town.oninput = () => setTimeout(() => (town.value = ''), 200)", '"Town" is now empty'],
    ["fill Town Oslo; select Country Norway; click Save", "country.onchange = () => (town.outerHTML = '<input name=town>')", '"Town" is now empty'],
  ])("stop the press once the page has undone one: %s, with %s", async (steps, script, loss) => {
    await show(formWith(script));
    await expect(page.do(steps)).rejects.toThrow(loss);
    expect(await page.title()).toBe("");
  }); // prettier-ignore

  test.each([
    ["fill Town Oslo; select Country Norway; fill Town Oslo; click Save", "country.onchange = () => (town.value = '')"],
    ["fill Town osl; fill Note x; click Save", "form.addEventListener('focusout', () => (town.value = 'Oslo Gardermoen'))"],
    ["fill Find gift; check Gift; click Save", "gift.onchange = () => (seek.value = '')"],
    ["check All; uncheck Gift; click Save", "all.onchange = () => (gift.checked = true); gift.onchange = () => (all.checked = false)"],
    ["fill Town Oslo; click Gift; click Save", "gift.onchange = () => (town.value = '')"],
    ["fill Town Oslo; select Country Norway; click Save", "country.onchange = () => { town.value = ''; town.hidden = true }"],
  ])("let it through where the change is by right: %s, with %s", async (steps, script) => {
    await show(formWith(script));
    await page.do(steps);
    expect(await page.title()).toBe("sent");
  }); // prettier-ignore

  test("check fails where one of its boxes clears another", async () => {
    await show(formWith("all.onchange = () => (gift.checked = false)"));
    await expect(page.do("check Gift All")).rejects.toThrow('"Gift" is now "not checked"');
  });

  test("a grid's cell is followed too", async () => {
    await show(
      `<table role=grid><tr><th>Name<th>Price<tr><td>Tea<td id=price>5</table>${formWith(`country.onchange = () => (price.textContent = 8);
      price.onclick = () => { price.innerHTML = "<input>"; price.firstChild.focus() };
      price.onkeydown = ({ key, target }) => void (key === "Enter" && (price.textContent = target.value))`)}`,
    );
    await expect(page.do('fill "Tea >> Price" 19; select Country Norway; click Save')).rejects.toThrow('is now "8"');
  });

  test("Enter goes to the field that was filled, though the page has drawn that anew", async () => {
    await show(formWith("town.oninput = () => setTimeout(() => town.replaceWith(town.cloneNode()), 100)"));
    await page.do("fill Town Oslo; press Enter");
    expect(await page.title()).toBe("sent");
  });

  test("Save is reached under the suggestions of the field that was filled", async () => {
    const list = `<ul id=list style="position:absolute;margin:0;width:400px;height:400px;background:white"><li>Oslo S</ul>`;
    await show(
      formWith(
        `town.oninput = () => town.closest("p").insertAdjacentHTML("beforeend", '${list}'); town.onblur = () => list.remove()`,
      ),
    );
    await page.do("fill Town Oslo; click Save");
    expect(await page.title()).toBe("sent");
  });

  const suggesting = (field, script) =>
    formWith(`town.closest("p").innerHTML = 'Town ${field}'; ${script}`).replace(
      "<p>",
      "<p style='position:relative'>",
    );
  const COMBOBOX = "<input id=town role=combobox aria-label=Town>";
  const DROPS_AT_OTHER_FOCUS = "addEventListener('focusin', ({ target }) => target !== town && (town.value = ''))";

  test.each([
    ["once another control has the focus", "", COMBOBOX, DROPS_AT_OTHER_FOCUS],
    ["once another field has it", "fill Note x;", COMBOBOX, DROPS_AT_OTHER_FOCUS],
    ["a moment after a press elsewhere, and has no role", "", "<input id=town aria-label=Town>",
      `town.oninput = () => setTimeout(() => town.insertAdjacentHTML("afterend", "<span id=list style='position:absolute;top:100%;width:150px;height:30px;left:" + town.offsetLeft + "px'>Oslo</span>"), 30);
      onmousedown = () => setTimeout(() => { town.value = ""; list.remove() }, 50)`],
    ["from a line that is no input", "",
      '<span id=town contenteditable role=textbox aria-label=Town aria-autocomplete=both aria-multiline=false style="display:inline-block;width:99px"></span>',
      "town.onblur = () => (town.textContent = '')"],
  ])("a form is not sent without the text that a dropdown drops %s", async (_, between, field, script) => {
    await show(suggesting(field, script));
    await expect(page.do(`fill Town Oslo; ${between} click Save`)).rejects.toThrow(/drops the text|"Town" is now empty/);
    expect(await page.title()).toBe("");
  }); // prettier-ignore

  test.each([
    ["fill Town Osl; fill Note x; click Save", "note.onfocus = () => (town.value = 'Oslo, Norway')"],
    ["fill Town Osl; check Gift; click Save", "gift.onchange = () => (town.value = '')"],
  ])("a dropdown's text may give way to a choice: %s", async (steps, script) => {
    await show(suggesting(COMBOBOX, script));
    await page.do(steps);
    expect(await page.title()).toBe("sent");
  });

  const keeping = (script, value = "1 May") =>
    suggesting(
      `<span style="border:1px solid"><input type=hidden id=kept name=town value=05-01><input id=town role=combobox aria-label=Town value="${value}" style="border:0"></span>`,
      script,
    );

  test.each([[['fill Town "2 May"; click Save']], [['fill Town "2 May"', "click Save"]]])(
    "a form is not sent while a widget shows a new text and keeps the old value: %j",
    async (commands) => {
      await show(keeping(""));
      for (const command of commands.slice(0, -1)) await page.do(command);
      await expect(page.do(commands.at(-1))).rejects.toThrow("the value that it had before");
      expect(await page.title()).toBe("");
    },
  );

  test.each([
    ["takes the text as it is left", keeping("town.onblur = () => (kept.value = '05-02')")],
    ["was empty beside its hidden input", keeping("", "")],
  ])("it is sent where the widget %s", async (_, html) => {
    await show(html);
    await page.do('fill Town "2 May"; click Save');
    expect(await page.title()).toBe("sent");
  });

  test("the text in the face of a hidden <select> is no choice", async () => {
    await show(suggesting("<select hidden><option value>None<option>Oslo</select><span class=dropdown><input aria-label=Town></span>", ""));
    await expect(page.do("fill Town Oslo; click Save")).rejects.toThrow("choose with select");
    expect(await page.title()).toBe("");
  }); // prettier-ignore

  test.each(["", "fill Note x;"])("a number that its field brings into range is not sent: %s", async (between) => {
    await show(`<p>Count <input id=count aria-label=Count><p><input aria-label=Note>
      <p><button onclick="document.title = count.value">Order</button>
      <script>count.oninput = () => {}; count.onblur = () => (count.value = Math.min(count.value, 10).toFixed(2))</script>`);
    await expect(page.do(`fill Count 40; ${between} click Order`)).rejects.toThrow("10.00");
    expect(await page.title()).toBe("");
    await page.do(`fill Count 4; ${between} click Order`);
    expect(await page.title()).toBe("4.00");
  });

  test("the number that a password's field has become is not told", async () => {
    await show(`<p><input id=pin type=password aria-label=PIN><p><button>Send</button>
      <script>pin.oninput = () => {}; pin.onblur = () => (pin.value = pin.value.slice(0, 6))</script>`);
    const { message } = await page.do("fill PIN 86420975; click Send").catch((error) => error);
    expect(message).toContain("was not pressed");
    expect(message).not.toContain("864209");
  });

  const tags = (
    box,
    button = "Save",
  ) => `<form onsubmit="document.title = 'sent'; return false"><label for=tag>Tags</label>
    <div style="border:1px solid" ${box}<input id=tag style="border:0"></div><p><button>${button}</button></form>
    <script>const add = () => { tag.before(tag.value); tag.value = "" };
      tag.onkeydown = (event) => void (event.key === "Enter" && (event.preventDefault(), add()))</script>`;

  test.each(["class=tags-input>", '><span>old <i aria-label="Remove old">×</i></span>'])(
    "a form is not sent while a typed tag waits for its Enter: %s",
    async (box) => {
      await show(tags(box));
      await expect(page.do("fill Tags urgent; click Save")).rejects.toThrow("has not become a tag");
      expect(await page.title()).toBe("");
      await page.do("press Tags Enter; click Save");
      expect(await page.title()).toBe("sent");
    },
  );

  test.each([
    ["that is added as the field is left", tags("class=tags-input>") + "<script>tag.onblur = add</script>", "Save"],
    ["for a button that adds it", tags("class=tags-input>", "Add tag"), "Add tag"],
    ["in a plain field", tags(">"), "Save"],
  ])("a typed text %s needs no Enter", async (_, html, button) => {
    await show(html);
    await page.do(`fill Tags urgent; click ${button}`);
    expect(await page.title()).toBe("sent");
  }); // prettier-ignore

  test("a text is not typed where it would be lost, or press a button", async () => {
    await show(formWith("onkeydown = ({ key }) => (window.keys = (window.keys ?? '') + key)"));
    await expect(page.do('type "a b"')).rejects.toThrow("no field has the focus");
    await page.focus("button");
    await expect(page.do('type "a b"')).rejects.toThrow("no field has the focus");
    await page.do("type css=body gi");
    expect([await page.title(), await page.evaluate("keys")]).toEqual(["", "gi"]);
  });
});
