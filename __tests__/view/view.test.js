import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { place, useView } from "../support/view.js";

describeInBrowser("the live view", () => {
  const site = useSite();
  const keeper = useKeeper();
  const { round, command } = keeper;
  const { openView, watch } = useView(site, keeper);

  test("with no space it says so", async () => {
    const { view, keep } = await openView([]);
    await view.getByText("Nothing to watch yet").waitFor();
    await keep("empty");
    expect(await view.locator("#control").isVisible()).toBe(false);
  });

  test.each([
    ["wide", { viewport: { width: 1100, height: 700 }, deviceScaleFactor: 2 }],
    ["phone", { viewport: { width: 390, height: 780 }, colorScheme: "dark" }],
  ])("a person signs in, gives control back, and the agent is signed in (%s)", async (size, options) => {
    let sent;
    const session = site.add((request, response) => {
      sent = request.url.split("?")[1];
      response
        .writeHead(200, { "content-type": "text/html", "set-cookie": `user=${sent}` })
        .end("<title>Welcome</title>");
    });
    const form = `<form action="${session}"><input name="n" ${place(100, 100)}><input name="p" type="password" ${place(100, 200)}><button ${place(100, 300)}>Go</button></form>`;
    const { view, click, press, agent, titled, keep } = await watch(form, options);
    await press("Take over");
    await expect(agent("return page.title()")).rejects.toThrow(/user has control/);
    await click(150, 120);
    await view.keyboard.type("Adx");
    await view.keyboard.press("Backspace");
    const input = await view.context().newCDPSession(view);
    await input.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
    await input.send("Input.insertText", { text: "你" });
    await view.keyboard.press("Tab");
    await view.evaluate(() => navigator.clipboard.writeText("hunter2"));
    await view.keyboard.press("ControlOrMeta+V");
    await keep(`control-${size}`);
    await view.keyboard.press("Enter");
    await titled("Welcome");
    await press("Give back");
    expect(decodeURIComponent(sent)).toBe("n=Ad你&p=hunter2");
    expect(await agent("return page.evaluate('document.cookie')")).toBe("user=n=[hidden]&p=[hidden]");
    expect(await agent("return JSON.stringify(await page.requests({ all: true, secrets: true }))")).not.toContain(
      "hunter2",
    );
  });

  test("without control it only watches, and shows the agent's pointer and label as text", async () => {
    const html = `<title>&lt;img src=x></title><button ${place(100, 100)} onclick="window.clicks = (window.clicks ?? 0) + 1">Count</button>`;
    const { view, click, agent, titled, keep } = await watch(html);
    await click(150, 120);
    expect(
      await agent(`await page.click("button", { label: "<b>count</b> once" }); return page.evaluate("clicks")`),
    ).toBe(1);
    await view.locator("#pointer").getByText("<b>count</b> once").waitFor();
    await titled("<img src=x>");
    await keep("watching");
  });

  test("dialogs, lists and file pickers can be answered, in a cross-site frame too", async () => {
    const frame =
      site.addElsewhere(`<select ${place(0, 0)} onchange="parent.postMessage(value, '*')"><option>Assam<optgroup label="Green"><option>Sencha</select>
      <input type="file" ${place(0, 60)} onchange="files[0].text().then((text) => parent.postMessage(text, '*'))">`);
    const html = `<button ${place(100, 20)} onclick="document.title = prompt('Code?')">Ask</button><script>onmessage = ({ data }) => (document.title = data)</script>
      <iframe src="${frame}" style="position: absolute; left: 100px; top: 200px; border: 0"></iframe>`;
    const { view, click, press, titled, keep } = await watch(html);
    await press("Take over");
    await click(150, 40);
    await view.getByLabel("Answer").fill("1234");
    await keep("dialog");
    await view.keyboard.press("Enter");
    await titled("1234");
    await click(150, 220);
    await view.getByRole("option", { name: "Sencha" }).waitFor();
    await keep("list");
    await view.getByRole("option", { name: "Sencha" }).click();
    await titled("Sencha");
    await click(130, 270);
    await view
      .getByLabel("Files")
      .setInputFiles({ name: "id.txt", mimeType: "text/plain", buffer: Buffer.from("passport") });
    await view.getByRole("button", { name: "Send" }).click();
    await titled("passport");
    expect(await view.locator("#prompt").isVisible()).toBe(false);
  });

  test("it follows a popup and returns, navigates, scrolls, and lets the keyboard leave", async () => {
    const popup = site.add(
      `<title>Popup</title><button ${place(0, 0)} onclick="opener.document.title = 'Approved'; window.close()">Allow</button>`,
    );
    const { view, click, press, titled } = await watch(
      `<a ${place(100, 100)} href="${popup}" target="_blank" rel="opener">Open</a>`,
    );
    await press("Take over");
    await click(110, 110);
    await titled("Popup");
    await view.waitForSelector("#screen.drawn");
    await click(50, 20);
    await titled("Approved");
    await view
      .getByLabel("Address")
      .fill(
        site
          .add(`<title>Long</title><body style="height: 5000px" onscroll="document.title = 'Scrolled'">`)
          .replace("http://", ""),
      );
    await view.keyboard.press("Enter");
    await titled("Long");
    await click(300, 300);
    await view.mouse.wheel(0, 300);
    await titled("Scrolled");
    await view.keyboard.press("Escape");
    await view.keyboard.press("Escape");
    expect(await view.evaluate(() => document.activeElement.textContent)).toBe("Give back");
    await view.getByRole("button", { name: "Back", exact: true }).click();
    await expect.poll(() => view.locator("#tabs").innerText()).not.toMatch(/Long|Scrolled/);
  });

  test("a crashed tab says so, and a reload revives it", async () => {
    const { view, press, agent, keep } = await watch("<title>Alive</title>");
    await agent(`await cdp("Page.crash").catch(() => {}); return 0`);
    await view.getByText("This tab has crashed").waitFor();
    await keep("crashed");
    await press("Take over");
    await view.getByRole("button", { name: "Reload" }).click();
    await expect.poll(() => view.locator("#screen.drawn").isVisible()).toBe(true);
  });

  test("it needs its secret, and --stop closes its port", async () => {
    const { url, view, keep } = await watch("x");
    expect([
      (await fetch(new URL("/", url))).status,
      (await fetch(url, { headers: { origin: "http://other.test" } })).status,
    ]).toEqual([403, 403]);
    await command(["view", "--stop"]);
    await view.getByText("Disconnected", { exact: true }).waitFor();
    await keep("disconnected");
    await expect(fetch(url)).rejects.toThrow(/fetch failed/);
  });

  test("a headless hand-off names the command", async () => {
    await round("0");
    expect((await command(["-e", "await taskSpaces.handOff()"])).stderr).toContain("ego-native view");
  });
});
