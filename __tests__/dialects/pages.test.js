import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

describeInBrowser("Pages with labels", () => {
  const site = useSite();
  const { ask, round, command } = useKeeper();
  let spaces = 0;
  /** `body` has `task` and the Page `p`. */
  const opening = (html) =>
    `const task = await taskSpace("space ${++spaces}"); const p = await task.newPage(); await p.goto("${site.add(html)}");`;
  const on = (html, body, options) =>
    ask(`${opening(html)} try { return await (async () => { ${body} })() } finally { await task.close() }`, options);

  test("a label lasts across commands, and a closed one says so", async () => {
    await round(opening("<title>Kept</title>"));
    const again = `const task = await taskSpace("space ${spaces}");`;
    expect(
      await ask(`${again} const title = await task.page("p1").title(); await task.page("p1").close(); return title`),
    ).toBe("Kept");
    await expect(round(`${again} await task.page("p1").title()`)).rejects.toThrow(/p1.*closed/);
  });

  test("the budget refuses one more", async () => {
    const said = await on("x", `await task.newPage(); return task.newPage().catch((error) => error.message)`, {
      env: { EGO_BROWSER_PAGE_BUDGET: "2" },
    });
    expect(said).toMatch(/budget reached \(2\/2\)/);
  });

  test("a tab without a label can be adopted and released", async () => {
    const body = `const { page: loose } = (await task.tabs()).find(({ label }) => !label); await task.adopt(loose, { as: "mine" });
      const labels = async () => (await task.pages()).map(({ label }) => label).sort(); const before = await labels(); await task.release("mine"); return [before, await labels()]`;
    expect(await on("x", body)).toEqual([["mine", "p1"], ["p1"]]);
  });

  test("a receipt names a popup, and the round ends with those it has not used", async () => {
    const html = `<a href="${site.add("<title>Popup</title>", "/popup")}" target="_blank">Open</a>`;
    expect(await round(`${opening(html)} console.log((await p.click("a")).popups[0].label)`)).toBe(
      `p2\n[ego-browser:pages]\nUnhandled page p2 from p1: ${site.origin}/popup\n`,
    );
    const waited = `const coming = p.waitForEvent("popup"); await p.click("a"); const popup = await coming; await popup.waitForLoadState(); console.log(await popup.title())`;
    expect(await round(opening(html) + waited)).toBe("Popup\n");
  });

  test("a file chooser takes files", async () => {
    const html = `<input type="file" hidden onchange="document.title = files[0].name"><button onclick="previousSibling.click()">Pick</button>`;
    const body = `const coming = p.waitForFileChooser(); await p.click("button"); await (await coming).setFiles("${import.meta.filename}"); return p.title()`;
    expect(await on(html, body)).toBe("pages.test.js");
  });

  test("fetch saves the bytes of a response", async () => {
    const [url, path] = [
      site.add((_, response) => response.end(Buffer.from([0, 255, 128]))),
      join(folderWith(), "saved"),
    ];
    expect(await on("x", `return (await p.fetch("${url}", { saveAs: "${path}" })).status`)).toBe(200);
    expect([...readFileSync(path)]).toEqual([0, 255, 128]);
  });

  test("paste gives an editor markup, and a field text", async () => {
    const body = `for (const target of ["div", "input"]) { await p.focus(target); await p.keyboard.paste({ text: "plain", html: "<b>rich</b>" }) }
      return [await p.innerHTML("div"), await p.inputValue("input")]`;
    expect(await on("<div contenteditable></div><input>", body)).toEqual(["<b>rich</b>", "plain"]);
  });

  test("a Page throws where a flat helper answers false", async () => {
    const body = `return [await p.waitForSelector("nav", { timeout: 50 }).catch((error) => error.name), await waitForElement("nav", { timeout: 0.05 })]`;
    expect(await on("x", body)).toEqual(["TimeoutError", false]);
  });

  test("eight Pages in two spaces work at once, beside a stuck one", async () => {
    const file = site.add((request, response) =>
      response.setHeader("content-disposition", "attachment").end(request.url.split("?")[1]),
    );
    const url = site.add(
      `<input><button onclick="document.title = prompt(previousSibling.value)">Ask</button><a href="#" onclick="href = '${file}?' + document.title">Get</a>`,
    );
    const script = `const tasks = [await taskSpace("left"), await taskSpace("right")];
      const stuck = await tasks[0].newPage(); await stuck.goto("${site.addElsewhere("x")}"); stuck.evaluate("for (;;);").catch(() => {});
      const results = await Promise.all(Array.from({ length: 8 }, async (_, n) => {
        const p = await tasks[n % 2].newPage(); p.setDefaultTimeout(60000); await p.goto("${url}", { timeout: 60000 });
        await p.focus("input"); await p.keyboard.type("N" + n);
        const { dialog } = await p.click("button"); await p.acceptDialog("a" + n);
        const coming = p.waitForEvent("download"); await p.click("a");
        return dialog.message + require("fs").readFileSync(await (await coming).path());
      }));
      for (const task of tasks) await task.close(); return results`;
    expect(await ask(script)).toEqual(Array.from({ length: 8 }, (_, n) => `N${n}a${n}`));
  });

  test("the host names its profile, refuses another, and gives a reason key", async () => {
    const script = `const { profiles } = await ego.listProfiles(); const { error_code } = await ego.createTaskSpace("x", "Nobody");
      ego.useTaskSpace((await ego.createTaskSpace("held", profiles[0].id)).id); await ego.handOffTaskSpace();
      console.error(error_code, (await ego.listTabs()).error)`;
    expect((await command(["-e", script])).stderr).toContain("EGO_PROFILE_NOT_FOUND manual_takeover");
  });
});
