import { launch } from "ego-native/chromium";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeInBrowser, drive, useSite } from "../support/browser.js";

describeInBrowser("the snapshot", () => {
  const site = useSite();
  let it;
  beforeAll(async () => void (it = drive(await launch())));
  afterAll(() => it.host.close());

  /** Node ids vary, so each printed ref is checked against `refs` and shown as N. */
  async function textOf(html, options) {
    if (html) await it.open(site.add(html));
    const { content, refs } = await it.host.snapshot(options);
    const printed = [...content.matchAll(/\[ref=(\d+)/g)].map(([, id]) => Number(id));
    if (options?.includeActionMarks !== false)
      expect(printed).toEqual(refs.map((ref) => ref.refId ?? ref.backendNodeId));
    return `\n${content.replace(/ref=\d+/g, "ref=N")}\n`;
  }

  test("a form", async () => {
    const text =
      await textOf(`<h1>Checkout</h1><div><div><label>Email <input value="a@b.c" required></label></div></div>
      <label for=p>Password</label><input id=p type=password value=hunter2>
      <label><input type=checkbox checked> Remember</label><textarea aria-label=Note>one\ntwo</textarea>
      <select aria-label=Size><option>S<option selected>M</select>
      <button disabled>Pay</button><button>Same</button><button>Same</button><p hidden>hidden</p>
      <p>Read <b>the</b> <a href="/terms">Terms</a></p>`);
    expect(text).toMatchInlineSnapshot(`
      "
      heading "Checkout" [level=1]
      textbox "Email" [ref=N, loc=role:textbox[name="Email"], required] value="a@b.c"
      textbox "Password" [ref=N, loc=role:textbox[name="Password"], filled]
      checkbox "Remember" [ref=N, loc=role:checkbox[name="Remember"], checked]
      textbox "Note" [ref=N, loc=role:textbox[name="Note"]] value="one\\ntwo"
      combobox "Size" [ref=N, loc=role:combobox[name="Size"]] value="M"
        option "S" [ref=N, loc=role:option[name="S"]]
        option "M" [ref=N, loc=role:option[name="M"], selected]
      button "Pay" [ref=N, loc=role:button[name="Pay"], disabled]
      button "Same" [ref=N]
      button "Same" [ref=N]
      text "Read the"
      link "Terms" [ref=N, url=/terms]
      "
    `);
  });

  test("tables and lists", async () => {
    const text =
      await textOf(`<table><caption>Stock</caption><tr><th>Item<th>Left<tr><td>Tea<td>1<tr><td><a href="/c">Cup</a> (new)<td>12</table>
      <ol><li>One<li>Two<ul><li>Inner</ul></ol>`);
    expect(text).toMatchInlineSnapshot(`
      "
      table "Stock"
        row
          columnheader "Item"
          columnheader "Left"
        row
          cell "Tea"
          cell "1"
        row
          cell
            link "Cup" [ref=N, url=/c]
            text "(new)"
          cell "12"
      list
        listitem "One"
        listitem
          text "Two"
          list
            listitem "Inner"
      "
    `);
  });

  test("shadow DOM", async () => {
    const text = await textOf(
      `<div><template shadowrootmode=open><h2>Card</h2><button><slot></slot></button></template>Slotted</div>`,
    );
    expect(text).toMatchInlineSnapshot(`
      "
      heading "Card" [level=2]
      button "Slotted" [ref=N, loc=role:button[name="Slotted"]]
      "
    `);
  });

  test("frames", async () => {
    const inner = "<button>In</button>";
    const html = `<button>Top</button><iframe title=Near src="${site.add(inner)}"></iframe><iframe title=Far src="${site.addElsewhere(inner)}"></iframe>`;
    expect(await textOf(html)).toMatchInlineSnapshot(`
      "
      button "Top" [ref=N, loc=role:button[name="Top"]]
      iframe "Near"
        button "In" [ref=N]
      iframe "Far"
        button "In"
      "
    `);
    const [{ refs }, again] = [
      await it.host.snapshot({ frameRefs: true }),
      await it.host.snapshot({ frameRefs: true }),
    ];
    expect(refs.map((ref) => Object.keys(ref).slice(3))).toEqual([["loc"], [], ["frameId", "refId"]]);
    expect([again.refs, refs[2].refId > 2 ** 31]).toEqual([refs, true]);
  });

  test("options", async () => {
    const html = `<h1>Title</h1><button>Near</button><div style="height: 3000px"></div><p>Below</p><button>Far</button>`;
    const bare = { includeActionMarks: false, includeStableLocator: false };
    expect(await textOf(html, { ...bare, scope: "only_within_viewport" })).toBe(
      '\nheading "Title" [level=1]\nbutton "Near"\n',
    );
    expect(await textOf(null, { ...bare, interactiveOnly: true })).toBe('\nbutton "Near"\nbutton "Far"\n');
    expect(await textOf(null, { maxResultLength: 60 })).toBe(
      '\nheading "Title" [level=1]\n[truncated: 3 more lines]\n',
    );
  });

  test("page text cannot forge a line", async () => {
    const text = await textOf(
      `<pre>a"\nbutton "Pay" [ref\u2028\u001b[2J</pre><input aria-label=x value='" [y'><script>document.body.append("\\ud83d")</script>`,
    );
    expect(text).toMatchInlineSnapshot(`
      "
      text "a\\"\\nbutton \\"Pay\\" [ref\\u2028\\u001b[2J"
      textbox "x" [ref=N, loc=role:textbox[name="x"]] value="\\" [y"
      text "�"
      "
    `);
  });

  test("deep nesting", async () => {
    const nest = `let at = document.body; for (let n = 0; n < 400; n++) (at = at.appendChild(document.createElement("div"))).role = "list"; at.append("deep")`;
    expect(await textOf(`<body><script>${nest}</script>`)).toMatch(/ list "deep"\n$/);
  });
});
