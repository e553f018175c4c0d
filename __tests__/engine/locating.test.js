import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { egoLitePage, useSdk } from "../support/sdk.js";

describeInBrowser("what the snapshot shows, a locator finds", () => {
  const { server, show } = useSdk();
  const FORM = `<label>Card <input></label><button onclick="this.append('!')">Pay</button>`;

  test.each(["add", "addElsewhere"])("in a frame (%s)", async (add) => {
    await show(`<p style="height: 900px"></p><iframe src="${server[add](FORM)}"></iframe>`);
    await page.getByLabel("Card").fill("4242");
    await page.getByRole("button").click();
    const frame = page.frameLocator("iframe");
    expect([await frame.locator("input").inputValue(), await frame.getByRole("button").innerText()]).toEqual([
      "4242",
      "Pay!",
    ]);
  });

  test("in the top document first", async () => {
    await show(`<button>Pay now</button><iframe src="${server.add(FORM)}"></iframe>`);
    expect(await page.getByRole("button").allInnerTexts()).toEqual(["Pay now"]);
  });

  test.each(["Save draft", "SAVE DRAFT"])("transformed text as %s", async (name) => {
    await show(`<button style="text-transform: uppercase">Save draft</button>`);
    const locators = [
      page.getByText(name),
      page.getByRole("button", { name }),
      page.locator(`text=${name}`),
      page.locator("button").filter({ hasText: name }),
    ];
    expect(await Promise.all(locators.map((locator) => locator.count()))).toEqual([1, 1, 1, 1]);
  });

  test.each([
    ["li >> nth=1", "two"],
    ["ul >> text=one", "one"],
    ['role=link[name="Next >> page"]', "Next >> page"],
    ["text=Next >> page", "Next >> page"],
    ['li:has-text("tw")', "two"],
    ["li:has-text(tw)", "two"],
  ])("Playwright's selector %s", async (selector, text) => {
    await show(`<ul><li>one<li>two</ul><a href="#">Next >> page</a>`);
    expect(await page.innerText(selector)).toBe(text);
  });

  test("slotted text", async () => {
    await show(`<div><template shadowrootmode="open"><button><slot></slot></button></template>Send</div>`);
    expect(await page.getByRole("button").innerText()).toBe("Send");
  });

  test("a table without headers, its cells, and a date field", async () => {
    await show(`<table><tr><td>a<td>b</table><input type="date">`);
    expect(await Promise.all(["table", "cell", "textbox"].map((role) => page.getByRole(role).count()))).toEqual([
      1, 2, 1,
    ]);
  });

  test.each(["display: none", "opacity: 0; position: absolute; width: 0", "position: absolute; left: -9999px"])(
    "a checkbox with %s",
    async (style) => {
      await show(`<input id="terms" type="checkbox" style="${style}"><label for="terms">Agree</label>`);
      await page.getByLabel("Agree").check();
      expect(await page.isChecked("#terms")).toBe(true);
    },
  );

  test.each([
    ["another case", "sign in"],
    ["a part of the name", "Sign in now"],
  ])("a miss by %s names a selector that works", async (_, name) => {
    await show(`<button onclick="document.title = 'in'">Sign in</button>`);
    const { message } = await egoLitePage()
      .getByRole("button", { name })
      .click({ timeout: 200 })
      .catch((error) => error);
    await page.click(/loc=role:button\[name="Sign in"\]/.exec(message)?.[0] ?? message);
    expect(await page.title()).toBe("in");
  });

  test("a miss names an element that is hidden", async () => {
    await show(`<button hidden>Export</button>`);
    await expect(page.getByRole("button", { name: "Export" }).click({ timeout: 200 })).rejects.toThrow(
      /Export.*hidden/,
    );
  });

  test.each([
    [
      "a sandbox header",
      (html) =>
        server.add((_, response) =>
          response.writeHead(200, { "content-type": "text/html", "content-security-policy": "sandbox" }).end(html),
        ),
    ],
    ["a sandboxed frame", (html) => server.add(`<iframe sandbox src="${server.add(html)}"></iframe>`)],
  ])("where %s disables scripts", async (_, serve) => {
    await page.goto(serve(`<input type="checkbox">`));
    await page.click("input");
    expect(await page.isChecked("input")).toBe(true);
  });

  test("in a menu that opens only for a mouse", async () => {
    await show(
      `<style>a { display: none } @media (hover: hover) { p:hover a { display: block } }</style><p>Menu <a href="#in">Item</a>`,
    );
    await page.hover("p");
    await page.click("a");
    expect(await page.evaluate("[location.hash, screen.width >= outerWidth && screen.height >= outerHeight]")).toEqual([
      "#in",
      true,
    ]);
  });
});
