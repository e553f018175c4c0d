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

  test("is not that of a reply, though no other comment has one", async () => {
    const post = (name, reply = "") =>
      `<div class=post><b>${name}</b><div>Wrote</div><button>Reply</button>${toolsOf(name)}<div>${reply}</div></div>`;
    await expectOwnButtons(`<div>${post("Oldham", post("Assam"))}${post("Oldbury")}</div>`, ["Oldham", "Assam"]);
  });

  test("is not that of a card whose longer name has the words", async () => {
    const card = (name, tools) => `<div class=card><h3>${name}</h3><div>In the shop</div>${tools}</div>`;
    const cards = card("Oldham", "") + card("Oldham Premium", buy("Premium"));
    await expectOwnButtons(`${FRAMED}<div style="display: flex">${cards}</div>`, ["Oldham", "Premium"]);
  });

  test("is not that of the open section of an accordion that listens for its titles", async () => {
    const names = ["Oldham", "Assam", "Oldbury"];
    const section = (name, isOpen = name === "Assam") =>
      `<div class="title ${isOpen ? "active" : ""}" style="cursor: pointer">${name}</div><div ${isOpen ? "" : "hidden"}>${buy(name)}</div>`;
    await show(`<h2>Shop</h2><div id=all>${names.map((name) => section(name)).join("")}</div>
      <script>pressed = null; all.addEventListener("click", () => {})</script>`);
    await page.look();
    for (const name of ["Oldham", "Oldbury"])
      await expect(page.do(`click "${name} >> Buy"`)).rejects.toThrow("nothing there is called");
    await page.do('click "Assam >> Buy"');
    expect(await page.evaluate("pressed")).toBe("Assam");
  });

  test("is not that of another step of a wizard", async () => {
    const names = ["Oldham", "Assam", "Oldbury"];
    const step = (name) => `<div role=group aria-label=${name}><div>${name}</div>${toolsOf(name)}</div>`;
    await expectOwnButtons(`<div>${names.map(step).join("")}</div>`, names);
  });

  test.each([
    ["tag", (name) => `<span class=tag><span>${name}</span>${toolsOf(name)}</span>`, "div"],
    ["term", (name) => `<dt>${name}</dt><dd>In the shop ${toolsOf(name)}</dd>`, "dl"],
    [
      "row of a summary",
      (name) => `<div class=row style="display: flex"><dt>${name}</dt><dd>Tea</dd>${toolsOf(name)}</div>`,
      "dl",
    ],
  ])("is not that of the next %s", async (_, entry, tag) => {
    for (const names of [
      ["Oldham", "Assam"],
      ["Oldham", "Assam", "Oldbury"],
    ])
      await expectOwnButtons(`<section><${tag}>${names.map(entry).join(" ")}</${tag}></section>`, names);
  });

  test("is that of a post's own paragraph, and not of the posts in it", async () => {
    const post = (name, replies = "") =>
      `<article><div><p><b>${name}</b><br>Wrote<br><button>Like</button>${toolsOf(name)}</p>${replies}</div></article>`;
    await expectOwnButtons(post("Oldham", post("Assam")), ["Oldham", "Assam"]);
    await expectOwnButtons(post("Sencha", post("Assam")), ["Sencha", "Assam"]);
  });

  test("may be a link under a header of a menu", async () => {
    const group = (name) =>
      `<li class=header><b>${name}</b><li><a href="#${name}">Overview</a><li><a href="#${name}-bills">${name} bills</a>`;
    await show(`<ul>${group("Red")}${group("Blue")}</ul>`);
    await expect(page.do('click "Red >> Blue bills"')).rejects.toThrow("nothing there is called");
    await page.do('click "Blue >> Overview"');
    expect(await page.url()).toMatch(/#Blue$/);
  });

  const boxOf = (id) => `<input type=checkbox onchange="ticked.push('${id}')">`;
  test.each([
    [
      "a list with subheaders",
      (group, names) =>
        `<div class=sub><div>${group}</div></div>${names.map((name) => `<div role=listitem><span>${name}</span> ${boxOf(`${group} ${name}`)}</div>`).join("")}`,
    ],
    [
      "a tree of flat rows",
      (group, names) =>
        `<div>${boxOf(group)}<span>${group}</span></div>${names.map((name) => `<div style="padding-left: 24px">${boxOf(`${group} ${name}`)}<span>${name}</span></div>`).join("")}`,
    ],
    [
      "a tree whose groups stand beside their entries",
      (group, names) =>
        `<div><div role=treeitem>${boxOf(group)}${group}</div><div role=group aria-label=${group}>${names.map((name) => `<div role=treeitem>${boxOf(`${group} ${name}`)}${name}</div>`).join("")}</div></div>`,
    ],
  ])("is not that of another group of %s", async (_, groupOf) => {
    const groups = groupOf("Email", ["Mentions", "Digest"]) + groupOf("Push", ["Mentions", "Calls"]);
    await show(`<div>${groups}</div><script>ticked = []</script>`);
    for (const target of ["Email >> Calls", "Push >> Digest"])
      await expect(page.do(`check "${target}"`)).rejects.toThrow("there is called");
    await page.do('check "Email >> Mentions" "Push >> Calls"');
    expect(await page.evaluate("ticked")).toEqual(["Email Mentions", "Push Calls"]);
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
