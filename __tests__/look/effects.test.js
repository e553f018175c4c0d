// `[no changes]` means that nothing happened.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const go = (script) => `<button onclick="${script}">Go</button>`;

describeInBrowser("a look tells what changes no line", () => {
  const { show, server } = useSdk();

  test.each([
    [
      "<form><label>Mail <input required></label><button>Go</button></form>",
      /^the browser refused the form, at "Mail": "Please fill/,
    ],
    [go("console.error('Coupon failed', new TypeError('no'))"), /^logged "Coupon failed TypeError: no"$/],
    [
      `<canvas id=c width=800 height=400></canvas>${go("c.getContext('2d').fillText('total=42', 20, 40)")}`,
      /^a canvas was redrawn/,
    ],
    [go("print()"), /^the page asked the browser to print/],
    [go("navigator.geolocation.getCurrentPosition(() => {})"), /permission to know the location$/],
    [go("navigator.credentials.get({ publicKey: { challenge: new Uint8Array(9) } }).catch(() => {})"), /for a passkey/],
    [go("document.body.style.background = 'black'"), /changed its colours/],
    [
      go("document.body.style.background = 'black'; history.pushState(0, '', '/dark')"),
      /^page \/dark[^\n]*(\n(?!the page).*)*$/,
    ],
    [
      `<canvas width=800 height=400></canvas><form id=f><input required></form>${go("f.checkValidity()")}`,
      /^\[no changes]$/,
    ],
  ])("after a click in %s", async (html, words) => {
    await show(html);
    await page.look();
    expect(await page.do("click Go")).toMatch(words);
    expect(await page.look()).toBe("[no changes]");
  });

  test("text that has become bold, and plain again", async () => {
    await show("<div contenteditable>Hello <span id=word>brave</span> world</div>");
    await page.locator("#word").selectText();
    await page.look();
    expect(await page.do("press Control+b")).toBe('the text "brave" is now bold');
    expect(await page.do("press Control+b")).toBe('the text "brave" is no longer bold');
  });

  test("a thing that was dragged", async () => {
    await show(`<p id=note style="position: absolute; margin: 0; left: 0">Note</p><p style="margin: 100px 0 0 300px; width: 40px">Corner</p>
      <script>onpointermove = ({ buttons, x }) => buttons && (note.style.left = x + "px")</script>`);
    await page.look();
    expect(await page.do("drag Note Corner")).toMatch(/^dragged "Note" by 3\d\d, 0 px/);
  });

  test("a large canvas, once for all its layers", async () => {
    await show(
      "<canvas width=800 height=400></canvas><canvas width=800 height=400></canvas><canvas width=20 height=20></canvas>",
    );
    expect((await page.look()).match(/canvas.*/g)).toEqual([expect.stringMatching(/^canvas 800×400 @\d+$/)]);
  });

  test("where a line has moved", async () => {
    await show(`<ul><li id=a>Wash<li>Dry<li id=c>Fold<li>Pack<li>Ship</ul>${go("c.after(a)")}`);
    await page.look();
    expect(await page.do("click Go")).toBe('[now after "Fold"]\n+ Wash');
  });

  test("a download that breaks off", async () => {
    const cut = server.add((_, response) => {
      response
        .writeHead(200, { "content-length": 100_000, "content-disposition": "attachment; filename=cut.csv" })
        .write("a".repeat(5000));
      setTimeout(() => response.destroy(), 100);
    });
    await show(`<a href="${cut}">Get</a>`);
    await page.look();
    expect(await page.do("click Get")).toMatch(/download (of )?"cut.csv"/);
  });

  test("but not the rows that the last look had no room for, unless the step scrolls", async () => {
    const rows = Array.from(
      { length: 200 },
      (_, at) => `<li>Order ${at} <button>Open</button> <button>Archive</button>`,
    );
    await show(`${go("this.after('Starred')")}<ul>${rows.join("")}</ul>`);
    expect(await page.look()).toMatch(
      /\[200 rows. Each also has: button Archive]\nOrder 0 button Open @\d+\n[^]*more lines/,
    );
    expect(await page.do("click Go")).not.toContain("Order");
    expect(await page.do("scroll bottom")).toContain("Order 199");
    expect(await page.look({ find: "Order 150" })).toMatch(/button Open @\d+ · button Archive @\d+/);
  });

  test("of a long bar, only the control that has changed", async () => {
    const others = ["Italic", "Quote", "Link", "List"].map((name) => `<button>${name}</button>`).join("");
    await show(
      `<p>Write a note to the customer.</p><div><button aria-pressed=false onclick="ariaPressed = true">Bold</button>${others}</div>`,
    );
    await page.look();
    expect(await page.do("click Bold")).toMatch(/^~ button Bold @\d+ \[pressed]$/);
  });

  test("one change of many rows, in one line", async () => {
    const rows = Array.from({ length: 8 }, (_, at) => `<li><input type=checkbox> <a href=/${at}>Order ${at}</a>`);
    await show(
      `${go("document.querySelectorAll('input').forEach((box) => (box.checked = true))")}<ul>${rows.join("")}</ul>`,
    );
    await page.look();
    expect(await page.do("click Go")).toMatch(
      /^~ 8 rows now have checkbox \[checked], from "Order 0.*" to "Order 7.*"$/,
    );
  });

  const saving = (then) => `<label>Name <input id=who></label><script>
    const tell = (text) => { const toast = Object.assign(document.createElement("p"), { role: "status", textContent: text });
      document.body.append(toast); setTimeout(() => { toast.remove(); ${then} }, 600) }</script>
    <button onclick="who.value === 'Ada' && tell('Mail was sent')">Send</button>`;

  test("a toast is told, once, though its page has gone on to the next", async () => {
    await show(saving(`location = "${server.add("<h1>Inbox</h1>")}"`));
    expect(await page.do("fill Name Ada; click Send; expect sent")).toMatch(/toast "Mail was sent"[^]*Inbox/);
    expect(await page.do("reload")).not.toContain("toast");
  });

  test("the toast of an earlier form does not meet what a later one expects", async () => {
    await show(saving(""));
    const steps = "fill Name Ada; click Send; wait sent gone; fill Name Bo; click Send; expect sent";
    await expect(page.do(steps)).rejects.toThrow("is not on the page");
  });
});
