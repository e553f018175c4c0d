import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const BUTTONS = (tag) =>
  [0, 1].map((at) => `<${tag}><button onclick="pressed = names[${at}]">Delete</button></${tag}>`).join("");

describeInBrowser("a ref does not reach the record that has taken its place", () => {
  const { show } = useSdk();

  test.each([
    [
      "where each column is a record",
      `<table><tr><th>Name<td class=name>Ada<td class=name>Bob<tr><th>Action${BUTTONS("td")}</table>`,
      "one.textContent = name",
    ],
    [
      "where only a dropdown's value names it",
      `<ul>${[0, 1].map((at) => `<li><select class=name><option>Ada<option>Bob</select><button onclick="pressed = names[${at}]">Delete</button>`).join("")}</ul>`,
      "one.value = name",
    ],
    [
      "where only generated text names it",
      `<style>.name::before { content: attr(data-text) }</style><ul>${[0, 1].map((at) => `<li><span class=name></span><button onclick="pressed = names[${at}]">Delete</button>`).join("")}</ul>`,
      "one.dataset.text = name",
    ],
    [
      "where names and buttons are in containers side by side",
      `<style>p { height: 30px; margin: 0 }</style><div style="display: flex"><div><p class=name></p><p class=name></p></div><div>${BUTTONS("p")}</div></div>`,
      "one.textContent = name",
    ],
  ])("%s", async (_, html, write) => {
    await show(`${html}<script>names = ["Ada", "Bob"]; pressed = "nobody";
      draw = () => document.querySelectorAll(".name").forEach((one, at) => { const name = names[at]; ${write} }); draw()</script>`);
    const [, ref] = /button Delete (@\d+)/.exec(await page.look());
    await page.evaluate("names.reverse(); draw()");
    const outcome = await page.click(ref, { timeout: 1000 }).then(
      () => "Ada",
      () => "nobody",
    );
    expect(await page.evaluate("pressed")).toBe(outcome);
  });
});
