import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { refOf, useSdk } from "../support/sdk.js";

const button = (name) => `<button onclick="document.title = '${name}'">${name}</button>`;
const soon = { timeout: 300 };

describeInBrowser("a ref", () => {
  const { server, show } = useSdk();
  const { ask } = useKeeper();

  test("never reaches an element of a later document", async () => {
    const printed = [];
    for (let visit = 0; visit < 6; visit++) {
      await page.goto((visit % 2 ? server.add : server.addElsewhere)(button("Delete")));
      const ref = await refOf("Delete");
      for (const earlier of printed) await expect(page.click(earlier, soon)).rejects.toThrow(/new snapshot/);
      printed.push(ref);
    }
    expect(await page.title()).toBe("");
  });

  test("never reaches an element of another tab", async () => {
    await show(button("Save"));
    const [save, first] = [await refOf("Save"), await browser.currentTab()];
    await browser.openOrReuseTab(server.addElsewhere(button("Delete")));
    expect(await refOf("Delete")).not.toBe(save);
    await expect(page.click(save, soon)).rejects.toThrow(/new snapshot/);
    await browser.switchTab(first);
    await page.click(save);
    expect(await page.title()).toBe("Save");
  });

  test("stays with its element, and is what snapshotRaw calls backendNodeId", async () => {
    for (const add of [server.add, server.addElsewhere, server.add]) {
      await page.goto(add(button("Save")));
      const ref = await refOf("Save");
      await page.evaluate(() => document.body.prepend(document.createElement("input")));
      const { refs } = await page.snapshotRaw();
      expect(`@${refs.find(({ name }) => name === "Save").backendNodeId}`).toBe(ref);
    }
  });

  test.each([
    ["follows a re-render", button("Save"), "", true],
    ["does not, if its name was not unique", button("Save").repeat(2), "", false],
    [
      "does not, if its name is no longer unique",
      button("Save"),
      "document.body.innerHTML += document.body.innerHTML",
      false,
    ],
    ["does not, if the URL has changed", button("Save"), "history.pushState(0, '', '/other')", false],
  ])("%s", async (_, html, change, follows) => {
    await show(html);
    const ref = await refOf("Save");
    await page.evaluate((markup) => (document.body.innerHTML = markup), button("Save"));
    await page.evaluate(`${change}; 0`);
    if (follows) await page.click(ref);
    else await expect(page.click(ref, soon)).rejects.toThrow(new RegExp(`${ref}.*It was the button "Save"`, "s"));
    expect(await page.title()).toBe(follows ? "Save" : "");
  });

  test("may be a node id that no snapshot has printed", async () => {
    await show(button("Save"));
    const { root } = await cdp("DOM.getDocument");
    const { nodeId } = await cdp("DOM.querySelector", { nodeId: root.nodeId, selector: "button" });
    await page.click(`@${(await cdp("DOM.describeNode", { nodeId })).node.backendNodeId}`);
    expect(await page.title()).toBe("Save");
  });

  test("works in a later command, in a cross-site frame too", async () => {
    const url = server.add(
      `<iframe src="${server.addElsewhere("<button onclick='this.append(` twice`)'>Pay</button>")}"></iframe>`,
    );
    const ref = await ask(
      `await page.goto("${url}"); return /@\\d+/.exec(await page.snapshot({ compact: true, find: "Pay" }))[0]`,
    );
    expect(await ask(`await page.click("${ref}"); return page.innerText("${ref}")`)).toBe("Pay twice");
  });
});
