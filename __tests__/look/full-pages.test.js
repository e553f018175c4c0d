// A look at a full page is shortened, and all that it leaves out stays within reach.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const times = (count, write) => Array.from({ length: count }, (_, at) => write(at)).join("");
const links = (...names) => names.map((name) => `<li><a href="/${name}">${name}</a>`).join("");
const MENU = `<nav><ul>${links("Home", "Orders", "People", "Add", "Reports")}</ul></nav>`;
const PROSE = times(
  8,
  (at) => `<p>Paragraph ${at} tells at some length of teas, their gardens and the ways to brew them.`,
);

describeInBrowser("a look at a full page", () => {
  const { server, show } = useSdk();
  const unnumbered = (text) => text.replace(/@\d+/g, "@");

  /** A page whose form leads, by a redirect, to `answer`. */
  function formThatLeadsTo(answer, field = "<input aria-label=Name name=name>") {
    const location = server.add(answer);
    const action = server.add((_, response) => response.writeHead(303, { location }).end());
    return `<form method=post action=${action}>${field}<button>Save</button></form>`;
  }

  test("gives a menu by its names, and a ref only where the name would not find the control", async () => {
    server.add("<h1>People</h1>", "/People");
    await show(`${MENU}<button>Add</button>${PROSE}`);
    expect(unnumbered(await page.look())).toContain("\nlinks: Home · Orders · People · Add @ · Reports\n");
    expect(await page.look()).toBe("[no changes]");
    expect(await page.do("click People")).toContain("h1 People");
  });

  test("tells what has changed in such a menu, and sets a caption apart", async () => {
    const kind = (at) => `<a href="#" onclick="this.ariaDisabled = true; return false">kind${at}</a> `;
    await show(`<p>Export as ${times(3, kind)}${PROSE}`);
    expect(await page.look()).toContain("links: (Export as) kind0 · kind1 · kind2");
    expect(unnumbered(await page.do("click kind1"))).toMatch(/^~ .*kind1 @ \[disabled]/);
  });

  test("folds an editor's toolbar, whose buttons words still find", async () => {
    const tools = times(12, (at) => `<button title="Format ${at}" onclick="text.value = ${at}"><i></i></button>`);
    await show(`<div>${tools}</div><textarea id=text aria-label=Text></textarea>`);
    const [, ref] = /^\[12 buttons (@\d+)]$/m.exec(await page.look());
    expect(await page.do("click Format 7")).toContain('value="7"');
    expect(await page.do(`look ${ref}`)).toContain("button Format 11 @");
  });

  test("leaves out many controls that only a class names", async () => {
    const port = (at) => `<p>Node ${at} <span class="ui-flow-port-${at}"></span>`;
    await show(`<style>span { display: inline-block; padding: 4px; cursor: pointer }</style>${times(12, port)}`);
    const text = await page.look();
    expect(text).toContain("[12 controls have no name: look --all shows them]");
    expect(text).not.toContain("port");
    expect(await page.look({ all: true })).toMatch(/flow-port-3 @\d+/);
  });

  test("shows 12 rows of a long list, and a scroll goes on with those that were in view", async () => {
    await show(`<ul>${times(200, (at) => `<li>Entry ${at}.`)}</ul>`);
    const first = await page.look();
    expect(first).toContain("Entry 11.");
    expect(first).not.toContain("Entry 14.");
    expect(await page.do("scroll")).toMatch(/Entry 14\.[^]*Entry 45\./);
  });

  test("says in one line that many lines have only got other refs", async () => {
    const body = times(5, (at) => `<p>Part ${at}<h3>Title ${at}</h3><button>Do ${at}</button>`);
    const url = server.add(`<a href="?id=2">Next one</a>${body}<script>document.write(location.search)</script>`);
    await page.goto(`${url}?id=1`);
    await page.look();
    const text = await page.do("click Next one");
    expect(text).toContain("[5 lines are as before, but their refs have ended]");
    expect(text).not.toContain("Do 3");
    expect(await page.look()).toMatch(/button Do 3 @\d+/);
  });

  test("after a save, has the page's answer, and the next look has the rest", async () => {
    await show(formThatLeadsTo(`${MENU}${PROSE}<p class=message>The tea was saved.</p>${PROSE}`));
    const text = await page.do("fill Name Sencha; click Save");
    expect(text).toMatch(/^POST \S+ 303\n[^]*The tea was saved\.\n[^]*\[\d+ more lines: look shows them]$/);
    expect(text).not.toContain("Reports");
    expect(await page.look()).toContain("Reports");
  });

  test.each([
    ["a list", "<ul class=errorlist><li>It is too long.</ul>"],
    ["red letters", "<p><label>Mail <input></label> <span style='color: #c00'>It is too long.</span>"],
    ["a note beside its field", "<input class=is-invalid><div class=invalid-feedback>It is too long.</div>"],
  ])("after a save, has a reason far down in %s", async (_, reason) => {
    await show(formThatLeadsTo(`<p class=alert>Please mend the error.</p>${PROSE.repeat(6)}${reason}`));
    expect(await page.do("fill Name Sencha; click Save")).toContain("It is too long.");
  });

  test("repeats what the page says of a second save, though it said so of the first", async () => {
    const form = "<form method=post><button>Save</button></form>";
    const url = server.add((request, response) => {
      const refusal = request.method === "POST" ? "<p class=alert>It was not saved.</p>" : "";
      response.setHeader("content-type", "text/html").end(refusal + form);
    });
    for (const attempt of [1, 2])
      expect(await page.do(`open ${url}; click Save`), `attempt ${attempt}`).toContain("It was not saved.");
  });

  test.each([
    ["a sign-in", "<p class=message>You are signed in.</p>", "<input aria-label=Name type=password>"],
    ["a save of which the page says nothing", "", undefined],
  ])("is whole after %s", async (_, message, field) => {
    await show(formThatLeadsTo(`${MENU}${message}${PROSE}`, field));
    expect(await page.do("fill Name Sencha; click Save")).toMatch(/Reports[^]*Paragraph 7/);
  });

  test.each(["expect Paragraph 6", "look Paragraph 6"])("is short after %s", async (step) => {
    const text = await page.do(`open ${server.add(MENU + PROSE)}; ${step}`);
    expect(text.match(/Paragraph 6/g)).toHaveLength(1);
    expect(text).toContain("more lines: look shows them]");
  });

  test("look takes alternatives", async () => {
    await show(PROSE);
    expect((await page.do('look "paragraph 2|Paragraph 5"')).match(/Paragraph \d/g)).toEqual([
      "Paragraph 2",
      "Paragraph 5",
    ]);
  });

  test("lists a dropdown's options once", async () => {
    const choice = (name) => `<p><label>${name} <select>${times(4, (at) => `<option>Size ${at}`)}</select></label>`;
    await show(choice("Cup") + choice("Pot") + PROSE);
    expect(await page.look()).toMatch(/Cup .*\(or Size 1, Size 2, Size 3\)\n.*Pot .*\(or as above\)/);
    expect(unnumbered(await page.do('select Cup "Size 2"'))).toBe('~ combobox Cup @ value="Size 2"');
  });
});
