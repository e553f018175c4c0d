// `A >> B` among records that no element declares.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const FRAMED = "<style>.card { border: 1px solid; margin: 8px; width: 220px }</style>";
const buy = (name) => `<button onclick="pressed = '${name}'">Buy</button>`;
const toolsOf = (name) => (name.startsWith("Old") ? "" : buy(name));
const TITLES = {
  "a frame": (name) => `<div>${name}</div>`,
  "a bold title": (name) => `<p><b>${name}</b></p>`,
};

describeInBrowser("a card's own control", () => {
  const { show } = useSdk();

  /** Each name reaches its own button, and one without a button reaches none. */
  async function expectOwnButtons(html, names) {
    await show(`${html}<script>pressed = null</script>`);
    for (const name of names) {
      const step = page.do(`click "${name} >> Buy"`);
      if (toolsOf(name)) await step;
      else await expect(step).rejects.toThrow("nothing there is called");
      expect(await page.evaluate("[pressed, (pressed = null)][0]")).toBe(toolsOf(name) ? name : null);
    }
  }

  test.each(
    Object.keys(TITLES).flatMap((sign) => [
      [sign, ["Oldham Assam", "Sencha Oldbury"]],
      [sign, ["Oldham Assam", "Sencha Oldbury Oldfield"]],
    ]),
  )("is not that of another card with %s, in the columns %j", async (sign, columns) => {
    const card = (name) => `<div class=card>${TITLES[sign](name)}<p>In the shop</p>${toolsOf(name)}</div>`;
    const board = columns.map((names) => `<div>${names.split(" ").map(card).join("")}</div>`).join("");
    const html = `${sign === "a frame" ? FRAMED : ""}<div style="display: flex">${board}</div>`;
    await expectOwnButtons(html, columns.join(" ").split(" "));
    expect(await page.look({ all: true })).toMatch(/^Oldham · In the shop$/m);
  });

  test("is not that of the next run between two rules", async () => {
    const names = ["Assam", "Oldham", "Sencha"];
    const run = (name) =>
      `<div><p><b>${name}</b></div><div><p>In the shop</div><div>${toolsOf(name)}</div><div><hr></div>`;
    await expectOwnButtons(`<div>${names.map(run).join("")}</div>`, names);
  });

  test.each(["div", "li"])("is not that of a reply in its %s", async (tag) => {
    const post = (name, reply = "") => `<${tag} class=card><b>${name}</b><p>Wrote</p>${toolsOf(name)}${reply}</${tag}>`;
    const html = `${FRAMED}<div>${post("Oldham", `<ul>${post("Assam")}</ul>`)}${post("Sencha")}</div>`;
    await expectOwnButtons(html, ["Oldham", "Assam", "Sencha"]);
  });

  test("may stand under a rule, or in another part of the card", async () => {
    const card = (name) =>
      `<div class=card><div class=part><b>${name}</b></div><hr><div class=part><b>7 tins</b> ${buy(name)}</div></div>`;
    await expectOwnButtons(`${FRAMED}${["Assam", "Sencha"].map(card).join("")}`.replaceAll("<hr>", "<br>"), [
      "Assam",
      "Sencha",
    ]);
    await expectOwnButtons(`${FRAMED}${["Assam", "Sencha"].map(card).join("")}`, ["Assam", "Sencha"]);
  });

  test("may be in the body that its head has opened, where that has other tools too", async () => {
    const card = (
      name,
    ) => `<div class=card><div style="display: flex"><button aria-expanded=${name === "Assam"}>${name}</button>
      <button>Copy</button></div>${toolsOf(name) && `<div><h4>Order</h4>${buy(name)}</div>`}</div>`;
    await expectOwnButtons(FRAMED + ["Oldham", "Assam", "Oldbury"].map(card).join(""), ["Oldham", "Assam", "Oldbury"]);
  });
});
