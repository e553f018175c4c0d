// Choices that are all in sight at once: buttons side by side, and a row of radio buttons for each question.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const sizes = (onPress) => `<div><span id=name>Size</span><div id=group role=group aria-labelledby=name>
  <button aria-pressed=true>Small</button><button aria-pressed=false>Medium</button><button aria-pressed=false>Large</button></div></div>
  <script>group.onclick = ({ target }) => { ${onPress} }</script>`;
const question = (name) =>
  `<tr><td>${name}${[1, 2, 3].map((value) => `<td><input type=radio name=${name} value=${value}>`).join("")}`;

describeInBrowser("select and get", () => {
  const { show } = useSdk();

  test("take a group of buttons of which one stays pressed", async () => {
    await show(sizes("for (const one of group.children) one.ariaPressed = one === target"));
    expect(await page.do("select Size Large; get Size")).toContain('Size: "Large"');
    await expect(page.do("select Size Huge")).rejects.toThrow('among ["Small","Medium","Large"]');
  });

  test("fail where the button before stays pressed too", async () => {
    await show(sizes("target.ariaPressed = true"));
    await expect(page.do("select Size Large")).rejects.toThrow("so is another still");
    await expect(page.do("select Size Medium")).rejects.toThrow("several buttons pressed at once");
  });

  test("press none of a row of plain buttons", async () => {
    await show(`<label>Period</label><div style="width:fit-content" onclick="document.title = 'pressed'">
      <button>Day</button><button>Week</button><button>Month</button></div>`);
    await expect(page.do("select Period Month")).rejects.toThrow('Click one of ["Day","Week","Month"]');
    expect(await page.title()).toBe("");
  });

  test("take a question's row, whose answers are the columns", async () => {
    await show(`<table><tr><th><th>Poor<th>Fair<th>Good${question("Service")}${question("Food")}</table>`);
    expect(await page.do("select Food Good; get Food Service")).toContain('Food: "Good"\nService: ""');
    expect(await page.locator(":checked").getAttribute("value")).toBe("3");
  });
});
