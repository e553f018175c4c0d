import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

const BOX = "border: 1px solid; width: 200px; position: relative";
const POPUP = "position: absolute; top: 100%; background: white; width: 200px";

/** No roles, and nothing in its names that tells what it is. */
function plainDropdown(onPick = "face.textContent = event.target.textContent") {
  return `<p>Rome</p><div id="box" style="${BOX}" onclick="list.hidden = !list.hidden"><span id="face">Pick one</span>
    <div id="list" hidden style="${POPUP}" onclick="${onPick}"><div>Oslo</div><div>Rome</div><div class="disabled">Bern</div></div></div>`;
}

/** Holds up to three chips without buttons, lists only the rest, and never reads its `<select>`. */
function chipDropdown(held, { hasSelect = true, takesBackspace = true } = {}) {
  return `<select id=behind multiple style="width: 1px; height: 1px; position: absolute"></select>
    <div id=box style="${BOX}" onclick="isOpen = true; draw()"><span id=chips></span><input id=filter role=combobox size=3 style="border: 0">
    <div id=list style="${POPUP}"></div></div><script>
      const all = ["Red", "Green", "Blue", "Pink"], select = behind;
      var held = ${JSON.stringify(held)}, isOpen = false;
      if (!${hasSelect}) select.remove();
      function draw() {
        filter.ariaExpanded = isOpen && held.length < 3;
        const offered = filter.ariaExpanded === "true" ? all.filter((one) => !held.includes(one)) : [];
        list.innerHTML = offered.map((one) => "<div role=option>" + one + "</div>").join("");
        chips.innerHTML = held.map((one) => "<b>" + one + "</b> ").join("");
        select.replaceChildren(...all.map((one) => new Option(one, one, false, held.includes(one))));
      }
      list.onclick = ({ target }) => held.push(target.textContent);
      filter.onkeydown = ({ key }) => {
        if (key === "Backspace" && !filter.value && ${takesBackspace}) held.pop();
        if (key === "Escape") isOpen = false;
        draw();
      };
      draw();
    </script>`;
}

function slider(step, more = "") {
  return `<div role="slider" tabindex="0" aria-valuemin="0" aria-valuemax="50" aria-valuenow="10" ${more} style="width: 20px; height: 20px"
    onkeydown="ariaValueNow = +ariaValueNow + ({ ArrowRight: ${step}, ArrowLeft: ${-step} }[event.key] ?? 0)"></div>`;
}

describeInBrowser("widgets", () => {
  const { show } = useSdk();

  test("a dropdown without ARIA", async () => {
    await show(plainDropdown());
    expect(await page.selectOption("#box", "rome")).toEqual(["Rome"]);
    await expect(page.selectOption("#box", "Ro")).rejects.toThrow(/no option "Ro" among \["Oslo","Rome"/);
    await expect(page.selectOption("#box", "Bern")).rejects.toThrow("is not enabled");
    await expect(page.selectOption("#box", ["Oslo", "Rome"])).rejects.toThrow("takes only one option");
    expect(await page.innerText("#box")).toBe("Rome");
  });

  test("a pick that the widget does not take is an error", async () => {
    await show(plainDropdown(""));
    await expect(page.selectOption("#box", "Rome")).rejects.toThrow('"Rome" was clicked, but it shows ["Pick one"]');
  });

  test("a name that only the label beside a field gives it finds that field", async () => {
    await show(`<div><label>Object format</label> <div role=combobox tabindex=0>sha1</div></div>`);
    expect(await page.look()).toContain("combobox Object format @");
    expect(await page.getByRole("combobox", { name: "Object format" }).innerText()).toBe("sha1");
    expect(await page.getByLabel("Object format").innerText()).toBe("sha1");
  });

  test("a <select> that is faded out behind its widget is worked through the widget", async () => {
    const select = `<select id=s style="position: absolute; inset: 0; opacity: 0; pointer-events: none"><option>Oslo<option>Rome</select>`;
    const onPick = "s.value = face.textContent = event.target.textContent";
    await show(
      plainDropdown(onPick).replace('<div id="box"', '<div role=combobox id="box"').replace("<span", `${select}<span`),
    );
    expect(await page.selectOption("#s", "Rome")).toEqual(["Rome"]);
    expect(await page.innerText("#face")).toBe("Rome");
  });

  test("a slider that rounds aria-valuenow is set by its exact text", async () => {
    await show(`<div role=slider tabindex=0 aria-valuemin=0 aria-valuemax=1 aria-valuenow=0.3 aria-valuetext=0.32 style="width: 20px; height: 20px"
      onkeydown="this.ariaValueText = (+this.ariaValueText + (event.key === 'ArrowLeft' ? -0.01 : 0.01)).toFixed(2)"></div>`);
    await page.fill("[role=slider]", "0.3");
    expect(await page.getAttribute("[role=slider]", "aria-valuetext")).toBe("0.30");
  });

  test("a timeout of 0 says that it is not Playwright's endless one", async () => {
    await show("<p>Nothing</p>");
    await expect(page.click("button", { timeout: 0 })).rejects.toThrow("timeout: 0 tries once");
    await expect(page.locator("button").waitFor({ timeout: 0 })).rejects.toThrow("timeout: 0 tries once");
  });

  test("picks that the list only ticks, and the page shows once it has closed", async () => {
    await show(`<div id="box" style="${BOX}" tabindex="0" onclick="list.hidden = false; blur()" onkeydown="list.hidden = true">Labels
      <div id="list" hidden style="${POPUP}" onclick="event.target.classList.toggle('checked')"><div>bug</div><div>docs</div><div>urgent</div></div></div>`);
    await page.selectOption("#box", ["bug", "urgent"]);
    expect(await page.locator(".checked").allTextContents()).toEqual(["bug", "urgent"]);
    expect(await page.isVisible("#list")).toBe(false);
  });

  test.each(["1", "135", "200"])("a slider that commits only after a key or a drag commits %s", async (value) => {
    await show(`<div style="width: 1px; height: 1px; overflow: hidden"><input type="range" min="1" max="200" value="10"
      onkeyup="committed.push(value)"></div><script>var committed = []</script>`);
    await page.fill("input", value);
    expect(await page.evaluate("committed")).toEqual([value]);
  });

  test("a pick that leaves the page is no error", async () => {
    await show(plainDropdown("location.search = event.target.textContent"));
    await page.selectOption("#box", "Rome");
    expect(await page.url()).toMatch(/\?Rome$/);
  });

  test("closing a dropdown leaves the dialog around it open", async () => {
    await show(`<dialog id="d" style="overflow: visible">${plainDropdown()}</dialog><script>d.showModal()</script>`);
    await expect(page.selectOption("#box", "Paris")).rejects.toThrow("no option");
    expect(await page.evaluate("[d.open, list.hidden]")).toEqual([true, true]);
  });

  test("a list box that is always open, and a datalist", async () => {
    await show(`<ul role="listbox" aria-multiselectable="true" onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
      <li role="option" aria-selected="true">A<li role="option">B<li role="option">C</ul>
      <input list="l"><datalist id="l"><option value="no">Norway</datalist>`);
    await page.selectOption("ul", ["B", "C"]);
    expect(await page.locator("[aria-selected=true]").allInnerTexts()).toEqual(["B", "C"]);
    await page.selectOption("input", "Norway");
    expect(await page.inputValue("input")).toBe("no");
  });

  test.each(["<a href='/gone'>A</a>", "<form><button>A</button></form>", "<label><input type=checkbox>A</label>"])(
    "what is plainly something else is not clicked: %s",
    async (html) => {
      await show(`${html}<script>onclick = () => (document.title = "clicked")</script>`);
      await expect(page.getByText("A").selectOption("x")).rejects.toThrow("is not a <select>");
      expect(await page.title()).toBe("");
    },
  );

  test("a slider stops only at its steps, in either direction of writing", async () => {
    for (const step of [5, -5]) {
      await show(slider(step));
      await page.fill("[role=slider]", "35");
      await expect(page.fill("[role=slider]", "22")).rejects.toThrow(
        "does not stop at 22, only at 20 or 25. It holds 35",
      );
      await expect(page.fill("[role=slider]", "many")).rejects.toThrow("a number from 0 up to 50");
    }
  });

  test("a mask that wants keys gets them", async () => {
    const notices = watchNotices();
    await show(`<input value="___-___" onbeforeinput="event.preventDefault()"
      onkeydown="if (/^\\d$/.test(event.key)) value = value.replace('_', event.key)">`);
    await page.fill("input", "123456");
    expect([await page.inputValue("input"), notices()]).toEqual(["123-456", ""]);
    await expect(page.locator("input").pressSequentially("7")).rejects.toThrow('it holds "123-456"');
  });

  test("check believes the app, and not an aria-checked that nobody updates", async () => {
    await show(`<span onclick="event.preventDefault(); firstChild.ariaChecked = firstChild.ariaChecked !== 'true'" style="display: inline-block; width: 40px; height: 20px"
      ><input id="app" type="checkbox" aria-checked="false" style="width: 0; height: 0; margin: 0; opacity: 0"></span>
      <input id="stale" type="checkbox" aria-checked="false">`);
    for (const box of ["#app", "#stale"]) await page.check(box);
    expect(await page.evaluate("[app.ariaChecked, stale.checked]")).toEqual(["true", true]);
    expect((await page.snapshot()).match(/checked/g)).toHaveLength(2);
  });

  test.each([
    ["#filter", ["Red", "Green", "Blue"], ["Green", "Pink"], {}],
    ["#filter", ["Red"], [], {}],
    ["#behind", ["Red", "Green"], ["Blue"], {}],
    ["#filter", ["Red"], ["Blue"], { hasSelect: false }],
    ["#filter", ["Red", "Green"], ["Red", "Pink"], { hasSelect: false }],
  ])("chips without buttons are replaced: %s from %j to %j", async (selector, held, wanted, options) => {
    await show(chipDropdown(held, options));
    expect(await page.selectOption(selector, wanted)).toEqual(wanted);
    expect(await page.evaluate("held")).toEqual(wanted);
  });

  test("a chip that stays, and an option past the most, are errors that say what it holds", async () => {
    await show(chipDropdown(["Red"], { takesBackspace: false }));
    await expect(page.selectOption("#filter", ["Blue"])).rejects.toThrow(/keeps "Red".*holds \["Red"\]/);
    await expect(page.selectOption("#filter", ["Red", "Green", "Blue", "Pink"])).rejects.toThrow(
      'has the option "Pink", but does not offer it while it holds ["Red","Green","Blue"]',
    );
  });
});
