import { readFileSync } from "node:fs";
import { encode } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const MENU = `<nav>${["Home", "Orders", "People"].map((name) => `<a href=/${name}>${name}</a> `).join("")}</nav>`;
const items = (count) =>
  Array.from({ length: count }, (_, at) => `<li>Item number ${at} <button>Open</button>`).join("");

describeInBrowser("look", () => {
  const { server, show } = useSdk();
  const look = async (options) => (await page.look(options)).replace(/@\d+/g, "@");

  async function afterClick(script, html = "") {
    await show(`<button id=go>Go</button>${html}<script>go.onclick = async () => { ${script} }</script>`);
    await look();
    await page.click("#go");
    return look();
  }

  test("tells a write, and the server's reason for a failure", async () => {
    server.add(
      (_, response) => response.writeHead(422, { "content-type": "application/json" }).end('{"error":"Name is taken"}'),
      "/save",
    );
    expect(await afterClick("fetch('/save?token=1', { method: 'POST' })")).toBe('POST /save 422 "Name is taken"');
  });

  test("tells an uncaught error", async () => {
    expect(await afterClick("setTimeout(() => missing())")).toBe('uncaught "ReferenceError: missing is not defined"');
  });

  test("tells a toast that has gone again", async () => {
    const toast = "const toast = document.createElement('div'); toast.role = 'status'; toast.textContent = 'Saved'";
    expect(await afterClick(`${toast}; document.body.append(toast); setTimeout(() => toast.remove(), 400)`)).toBe(
      'toast "Saved"',
    );
  });

  test("tells a toast that came and went in a shadow root", async () => {
    const html = "<div id=host></div><script>host.attachShadow({ mode: 'open' })</script>";
    const script =
      "host.shadowRoot.innerHTML = '<p role=alert>Save failed'; setTimeout(() => (host.shadowRoot.innerHTML = ''), 400)";
    expect(await afterClick(script, html)).toBe('toast "Save failed"');
  });

  test("gives what a spin button holds, though its aria-valuenow lags", async () => {
    await show("<input role=spinbutton aria-label=Every aria-valuenow=1 value=1>");
    await look();
    await page.fill("input", "5");
    expect(await look()).toContain('value="5"');
  });

  test("shows both values when two have changed places", async () => {
    const html =
      "<p>Choose how we tell you of new orders, refunds and messages.</p><h3>Mail</h3><p id=mail>On</p><h3>SMS</h3><p id=sms>Off</p>";
    const news = await afterClick("mail.textContent = 'Off'; sms.textContent = 'On'", html);
    expect(news).toMatch(/Mail\n[+~] Off\n.*SMS\n[+~] On$/);
  });

  test("does not tell a toast again as it leaves, but does when it comes back", async () => {
    await show(`<button id=on onclick="note.hidden = false; note.className = 'in'">On</button>
      <button id=brief onclick="note.hidden = false; setTimeout(() => (note.hidden = true), 200)">Brief</button>
      <button id=off onclick="note.className = 'out'; setTimeout(() => (note.hidden = true), 200)">Off</button>
      <p id=note role=alert hidden>Too few seats</p>`);
    await page.look();
    const after = (selector) => page.click(selector).then(() => page.look());
    expect(await after("#on")).toContain("Too few seats");
    expect(await after("#off")).not.toContain("Too few seats");
    expect(await after("#brief")).toContain('toast "Too few seats"');
  });

  test("takes a calendar's month for no toast", async () => {
    await show(`<button onclick="month.textContent = 'March'; setTimeout(() => (picker.hidden = true), 200)">Go</button>
      <div id=picker role=dialog><span id=month aria-live=polite>May</span><table><td>1</table></div>`);
    await page.look();
    await page.click("button");
    expect(await page.look()).not.toContain("toast");
  });

  test("tells where a download is", async () => {
    const text = await afterClick(`location = "${server.addFile("report.csv", "a,b")}"`);
    expect(readFileSync(JSON.parse(/^download (".*")$/m.exec(text)[1]), "utf8")).toBe("a,b");
  });

  test("tells a popup, and an open dialog", async () => {
    expect(await afterClick(`open("${server.add("<title>Help</title>")}")`)).toMatch(/^popup "Help" http/);
    expect(await afterClick("confirm('Sure?')")).toMatch(/^dialog "Sure\?" \[type=confirm/);
    await page.dismissDialog();
  });

  test("shows what was added, changed and removed, and no more", async () => {
    const html = `<p id=count>3 of 10 seats</p><ul id=list><li>Ada<li>Bob</ul>${"<p>Stays the same.</p>".repeat(9)}`;
    const script = "count.textContent = '4 of 10 seats'; list.innerHTML = '<li>Bob<li>Priya <button>Remove</button>'";
    expect((await afterClick(script, html)).split("\n").toSorted()).toEqual([
      "+ Priya button Remove @",
      "- Ada",
      "~ 4 of 10 seats",
    ]);
  });

  test("leaves the menu out after a navigation, and its refs still work", async () => {
    server.add(`${MENU}<h1>Orders</h1>`, "/Orders");
    server.add(`${MENU}<h1>People</h1>`, "/People");
    await show(`${MENU}<h1>Start</h1>`);
    const [, orders, people] = (await page.look()).match(/@\d+/g);
    await page.click(orders);
    expect(await look()).toBe("page /Orders\nh1 Orders");
    await page.click(people);
    expect(await look()).toBe("page /People\nh1 People");
  });

  test("shows a modal alone", async () => {
    const text = await afterClick(
      "box.showModal()",
      `<ul>${items(300)}</ul><dialog id=box>Delete it? <button>Yes</button></dialog>`,
    );
    expect(text).toContain("Delete it? button Yes @");
    expect(text).not.toContain("Item");
  });

  test("remembers only what it has returned", async () => {
    await show("<p>First line</p><h2>Apart</h2><p>Second line</p><p>Third line</p>");
    await page.snapshot();
    expect(await look({ find: "Third" })).not.toContain("First");
    const rest = await look();
    expect(rest).toContain("First line");
    expect(rest).not.toContain("Third");
    expect(await look()).toBe("[no changes]");
    expect(await look({ all: true })).toContain("Third");
  });

  test("keeps to its budget, folds the far end of a list, and opens the fold", async () => {
    await show(`<ul>${items(500)}</ul><p>After the list</p>`);
    const text = await page.look({ maxTokens: 500 });
    expect(encode(text).length).toBeLessThan(500 * 1.15);
    expect(text).toContain("Item number 0");
    expect(text).toContain("After the list");
    expect(await page.locator(/more lines (@\d+)/.exec(text)[1]).look()).toContain("Item number 100");
  });
});
