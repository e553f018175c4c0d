import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { egoLitePage, refOf, useSdk } from "../support/sdk.js";

const PAGE = `
  <h2 id=head>Shop  front</h2>
  <button id=save data-testid=go title="Keep it">Save</button><button id=all disabled>Save <b>all</b></button>
  <button id=odd data-x="a&quot;'\`\${x}😀">Say "hi" \\ 😀</button><button hidden id=unseen>Save</button>
  <a id=link href="/a?b=1#c">Link</a><img id=logo alt="Our logo" width=9 height=9 src="data:,">
  <label>Name <input id=named placeholder="Your name"></label><input id=box type=checkbox aria-label=Agree checked>
  <label>Size <select id=size><option>Small</select></label><span id=by>Code</span><input id=code aria-labelledby=by>
  <ul><li id=tea>Tea <i id=cheap>cheap</i><li id=cup>Cup</ul>
  <x-card id=card><template shadowrootmode=open><p><button id=inner>Shadowed</button></p></template></x-card>`;

describeInBrowser("selectors", () => {
  const { show, server } = useSdk();
  const ids = (locator) => locator.evaluateAll((all) => all.map((one) => one.id).join(" "));

  test("each form of selector", async () => {
    await show(PAGE);
    const expected = {
      "ul > li": "tea cup",
      "x-card button, h2": "head inner",
      "#card > p > button": "inner",
      [`[data-x="a\\"'\`\${x}😀"]`]: "odd",
      "xpath=//li[2]": "cup",
      "text=Save": "save all unseen",
      'text="Save all"': "all",
      "text=save": "save all unseen",
      "text=Shadowed": "inner",
      "loc=css:#tea": "tea",
      "loc=href:/a?b=1#c": "link",
      [`loc=href:${server.origin}/a?b=1#c`]: "link",
      "loc=href:/a": "",
      'loc=role:button[name="Save"]': "save",
      'loc=role:button[name="Say \\"hi\\" \\\\ 😀"]': "odd",
      [await refOf("Shadowed")]: "inner",
      [(await refOf("Link")).replace("@", "ref=")]: "link",
    };
    const found = {};
    for (const selector of Object.keys(expected)) found[selector] = await ids(page.locator(selector));
    expect(found).toEqual(expected);
  });

  test("each way to make and narrow a locator, in ego-lite's dialect", async () => {
    const page = egoLitePage();
    await show(PAGE);
    const items = page.locator("li");
    for (const [locator, expected] of [
      [page.getByRole("button", { name: /^Save/g }), "save all"],
      [page.getByRole("button", { name: "Sav" }), ""],
      [page.getByRole("button", { disabled: true }), "all"],
      [page.getByRole("heading", { name: "Shop front", level: 2 }), "head"],
      [page.getByRole("checkbox", { checked: false }), ""],
      [page.getByRole("img"), "logo"],
      [page.locator("#card").getByRole("button"), "inner"],
      [page.getByText("Tea", { exact: true }), ""],
      [page.getByText(/^Cup$/), "cup"],
      [page.getByLabel("Name"), "named"],
      [page.getByLabel("Size", { exact: true }), "size"],
      [page.getByLabel(/Agree|Code/), "box code"],
      [page.getByPlaceholder("name"), "named"],
      [page.getByAltText("logo"), "logo"],
      [page.getByTitle("Keep"), "save"],
      [page.getByTestId("go"), "save"],
      [items.first(), "tea"],
      [items.last(), "cup"],
      [items.nth(2), ""],
      [items.locator("> i"), "cheap"],
      [items.last().locator("xpath=//i"), ""],
      [items.filter({ hasText: "Cup" }), "cup"],
      [items.filter({ hasNotText: /Cup/ }), "tea"],
      [items.filter({ has: page.getByText("cheap") }), "tea"],
      [items.filter({ hasNot: page.locator("i") }), "cup"],
      [page.locator("button").filter({ visible: false }), "unseen"],
    ]) {
      expect(await ids(locator)).toBe(expected);
    }
  });

  test("every loc of a snapshot finds its own node", async () => {
    await show(
      `${PAGE}<details><summary>More</summary>x</details><input type=date aria-label=Day><div tabindex=0 aria-label=Pad></div>`,
    );
    const refs = (await page.snapshotRaw()).refs.filter((ref) => ref.loc);
    expect(refs.length).toBeGreaterThan(10);
    for (const { loc, backendNodeId } of refs) {
      await page.locator(`@${backendNodeId}`).evaluate((element) => void (window.wanted = element));
      expect([loc, await page.locator(`loc=${loc}`).evaluate((element) => element === window.wanted)]).toEqual([
        loc,
        true,
      ]);
    }
  });

  test("reads", async () => {
    await show(`<p id=a style="position: fixed; margin: 0; inset: 20px auto auto 10px; width: 30px; height: 40px">a<b hidden>b</b></p>
      <input value=v readonly><input type=checkbox disabled checked>`);
    const [p, input, box, none] = ["p", "input[value]", "[type=checkbox]", "none"].map((selector) =>
      page.locator(selector),
    );
    const all = async (...calls) => Promise.all(calls);
    expect(await all(p.textContent(), p.innerText(), p.innerHTML(), p.allInnerTexts(), p.allTextContents())).toEqual([
      "ab",
      "a",
      'a<b hidden="">b</b>',
      ["a"],
      ["ab"],
    ]);
    expect(
      await all(p.getAttribute("id"), p.getAttribute("x"), input.inputValue(), page.locator("input").count()),
    ).toEqual(["a", null, "v", 2]);
    expect(await all(p.boundingBox(), page.locator("b").boundingBox())).toEqual([
      { x: 10, y: 20, width: 30, height: 40 },
      null,
    ]);
    expect(await all(p.isVisible(), none.isHidden(), input.isEnabled(), box.isDisabled(), box.isChecked())).toEqual(
      Array(5).fill(true),
    );
    expect(await all(none.isVisible(), p.isHidden(), box.isEnabled(), input.isDisabled(), input.isEditable())).toEqual(
      Array(5).fill(false),
    );
    expect(await p.evaluate((element, suffix) => element.id + suffix, "'\"😀")).toBe("a'\"😀");
  });

  test("mistakes are named at once", async () => {
    await show(PAGE);
    await expect(page.locator("li").click()).rejects.toThrow(
      /matched 2 elements[^]*<li id="tea">Tea cheap[^]*<li id="cup">/,
    );
    await expect(page.locator("a[").click()).rejects.toThrow("'a[' is not a valid selector");
    await expect(page.locator("xpath=//[").count()).rejects.toThrow("not a valid XPath");
    await expect(page.locator("h2").fill("x")).rejects.toThrow("is not a text field");
    expect(() => page.locator("loc=what:x")).toThrow("loc=css:");
    const ref = await refOf("Link");
    await page.reload();
    await expect(page.locator(ref).click()).rejects.toThrow("Take a new snapshot");
    expect(await page.locator(ref).count()).toBe(0);
  });
});
