// Real editors are read and changed, and checked against each library's own text.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { serveApp } from "../support/components.js";
import { folderWith } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

const held = () => page.evaluate("held()");

describeInBrowser("editors", () => {
  const { server } = useSdk();

  describe.each(["monaco", "codemirror5", "codemirror6", "ace"])("%s", (name) => {
    let url;
    beforeAll(async () => void (url = await serveApp(server, `${name}.js`)));

    test("is told as an editor, and read and searched whole, with the focus left where it was", async () => {
      const look = await page.do(`open ${url}; fill Title Notes`);
      expect(look).toMatch(
        /\n(Source\n)?editor Source @\d+ \[\d+ lines, and about 2\d\d not drawn\] value="function f0[^\n]*\nbutton Save/,
      );
      const text = await held();
      expect(await page.do("get Source")).toBe(`Source: ${JSON.stringify(text)}`);
      expect(await page.do("read")).toContain(`\`\`\`\n${text}\n\`\`\``);
      const file = join(folderWith(), "source.js");
      await page.do(`read Source --out ${file}`);
      expect(readFileSync(file, "utf8")).toBe(text);
      expect(await page.do("look v250")).toBe('[line 251 of "Source"] "\\treturn [a, \\"v250\\"];"');
      expect(await page.do("look v251")).toBe("[no match]");
      await page.do("type !");
      expect([await page.inputValue("label input"), await held()]).toEqual(["Notes!", text]);
    });

    test("holds just what was filled in", async () => {
      await page.goto(url);
      for (const text of ['if (a) {\n      b("(");\n\n\tc = [ {\n}\n', "", "x", "é😀 ".repeat(2000)]) {
        await page.find("Source").fill(text);
        expect(await held()).toBe(text);
      }
    });

    test("has one passage replaced, which can be undone", async () => {
      await page.goto(url);
      const before = await held();
      await expect(page.do("replace Source return yield")).rejects.toThrow(/"return" is there 100 times.*\n  line 2:/);
      await expect(page.do("replace Source f25 g")).rejects.toThrow("only a part of a word");
      await page.do(`replace Source '"v250"];' "(1,\\n  2]"`);
      const after = before.replace('"v250"];', "(1,\n  2]");
      expect(await held()).toBe(after);
      await page.do('replace Source "function f0" ""');
      expect(await held()).toBe(after.replace("function f0", ""));
      await page.do("press ControlOrMeta+z");
      expect(await held()).toBe(after);
      await page.do("highlight Source f3; type go");
      expect(await held()).toBe(after.replace("f3(", "go("));
    });

    test("is read, and not changed, where it is read-only", async () => {
      await page.goto(`${url}?readonly`);
      const text = await held();
      expect(await page.do("get Source")).toBe(`Source: ${JSON.stringify(text)}`);
      await expect(page.do("fill Source x")).rejects.toThrow("read-only");
      expect(await held()).toBe(text);
    });
  });

  test.each(["quill", "prosemirror"])("%s keeps its formatting and its history", async (name) => {
    await page.goto(await serveApp(server, `${name}.js`));
    await expect(page.do("replace Body tea coffee")).rejects.toThrow("is there 2 times");
    await page.do('replace Body "very bold claim" "very bold idea"');
    const first = "<p>A <strong>very bold</strong> idea about tea.</p>";
    expect(await held()).toBe(`${first}<p>The <em>second</em> line about tea.</p>`);
    await page.do("press ControlOrMeta+z");
    expect(await held()).toContain("claim");
    await page.do(
      'replace Body claim idea; replace Body second last; highlight Body "line about"; press ControlOrMeta+b',
    );
    expect(await held()).toBe(`${first}<p>The <em>last</em> <strong>line about</strong> tea.</p>`);
    expect(await page.do("get Body")).toMatch(/"A very bold idea about tea.(\\n)+The last line about tea."/);
  });

  test("a plain field has one passage replaced", async () => {
    await page.setContent(
      '<textarea aria-label=Note>one two\nthree</textarea><input type=email aria-label=Mail value="a@b.test">',
    );
    await page.do('replace Note "two three" 2; replace Mail b.test c.test');
    expect([await page.inputValue("textarea"), await page.inputValue("input")]).toEqual(["one 2", "a@c.test"]);
  });

  test("a link outlasts the replacing of all its words", async () => {
    await page.setContent('<div id=body contenteditable aria-label=Body>See <a href="/x">the docs</a> here.</div>');
    await page.do('replace Body "the docs" "our new manual"');
    expect(await page.innerHTML("#body")).toBe('See <a href="/x">our new manual</a> here.');
  });

  test("a textarea is read with its lines and their indentation", async () => {
    const [text, file] = ['a:\n  b: 1\n\n  c: "x   y"\n', join(folderWith(), "config.yml")];
    await page.setContent(`<p>Settings</p><textarea aria-label=Config>${text}</textarea>`);
    expect(await page.do("read")).toContain(`\`\`\`\n${text}\n\`\`\``);
    await page.do(`read Config --out ${file}`);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("several lines reach an editor of plain text as they are, and a paragraph as breaks", async () => {
    const indents =
      "if (event.key === 'Enter') event.preventDefault(), document.execCommand('insertHTML', false, '\\n    ')";
    const pastes =
      "event.preventDefault(); document.execCommand('insertHTML', false, event.clipboardData.getData('text'))";
    await page.setContent(`<pre id=code contenteditable=plaintext-only aria-label=Code onkeydown="${indents}" onpaste="${pastes}">old</pre>
      <div id=note contenteditable aria-label=Note>Old <b>note</b></div>`);
    await page.do('fill Code "if a:\n  b"; replace Code b "c\n  d"; fill Note "One\nTwo"');
    expect([await page.textContent("#code"), await page.innerHTML("#note")]).toEqual(["if a:\n  c\n  d", "One<br>Two"]);
  });

  test("an editor that no class marks is known by its gap", async () => {
    await page.setContent(
      '<div role=textbox aria-label=Code contenteditable style="line-height:20px"><div>a</div><div contenteditable=false style="height:2000px"></div><div>z</div></div>',
    );
    expect(await page.look()).toMatch(/editor Code @\d+ \[2 lines, and about 100 not drawn\]/);
    await expect(page.do("get Code")).rejects.toThrow("does not hand over its text");
  });
});
