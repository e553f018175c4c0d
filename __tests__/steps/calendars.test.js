// A date for a field that takes it only from its calendar.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

/** It opens at January 2027, goes no further than June, and shows the ends of the neighbouring months. */
const picker = ({ language = "en", needsOk = false } = {}) => `<html lang=${language}>
  <label>Due <input id=field readonly></label>
  <div id=popup hidden style="position:absolute;background:white">
    <p><button class=prev-year>«</button><button class=prev onclick="draw(month - 1)">‹</button> <b id=heading></b>
      <button class=next onclick="draw(month + 1)">›</button><button class=next-year>»</button></p>
    <div id=days style="display:grid;grid-template-columns:repeat(7, 30px)"></div>${needsOk ? "<button onclick='take()'>OK</button>" : ""}</div>
  <script>let month, picked;
    const take = () => { field.value = picked.toLocaleDateString("de"); popup.hidden = true };
    function draw(wanted) {
      month = Math.min(wanted, 5);
      heading.textContent = new Date(2027, month).toLocaleString("${language}", { month: "long", year: "numeric" });
      days.replaceChildren(...Array.from({ length: 42 }, (_, at) => new Date(2027, month, at - 4)).map((date) =>
        Object.assign(document.createElement("span"), { textContent: date.getDate(), onclick: () => date.getDay() && (picked = date) && ${!needsOk} && take() })));
    }
    field.onclick = () => { popup.hidden = false; draw(0) }</script>`;

describeInBrowser("a read-only date", () => {
  const { show } = useSdk();

  test.each([
    ["2027-01-29", "29.1.2027", {}],
    ["2027-03-01", "1.3.2027", { language: "fr" }],
    ["2026-11-30", "30.11.2026", { language: "ja", needsOk: true }],
  ])("takes %s from its calendar", async (date, shown, options) => {
    await show(picker(options));
    await page.do(`fill Due ${date}`);
    expect(await page.inputValue("#field")).toBe(shown);
  });

  test.each([
    ["2027-02-30", "no such day"],
    ["2027-08-02", "does not go as far"],
    ["2027-01-03", "may be ruled out"],
    ["4 March", "give the date as YYYY-MM-DD"],
  ])("refuses %s, and stays empty", async (date, reason) => {
    await show(picker());
    await expect(page.do(`fill Due "${date}"`)).rejects.toThrow(reason);
    expect(await page.inputValue("#field")).toBe("");
  });

  test("never presses the Next of the form around it", async () => {
    await show(
      `<main><button onclick="document.title = 'left'">Next</button>${picker().replace("class=next ", "hidden ")}</main>`,
    );
    await expect(page.do("fill Due 2027-03-01")).rejects.toThrow("cannot be turned");
    expect(await page.title()).toBe("");
  });

  test("a date goes into a field that selects its next part only a frame later", async () => {
    await show(`<input id=due aria-label=Due value=2026-03-11><script>
      const parts = [[0, 4], [5, 7], [8, 10]];
      let [at, typed] = [2, ""];
      const mark = () => due.setSelectionRange(...parts[at]);
      const move = (by) => requestAnimationFrame(() => { at = Math.max(0, Math.min(2, at + by)); typed = ""; mark() });
      due.onbeforeinput = (event) => event.preventDefault();
      due.onkeydown = (event) => {
        event.preventDefault();
        const [from, to] = parts[at];
        if (event.key.startsWith("Arrow")) move(event.key === "ArrowLeft" ? -1 : 1);
        if (/^\\d$/.test(event.key)) {
          typed += event.key;
          due.value = due.value.slice(0, from) + typed.slice(from - to).padStart(to - from, 0) + due.value.slice(to);
          if (typed.length === to - from) move(1);
        }
        mark();
      }</script>`);
    await page.do("fill Due 2027-05-04");
    expect(await page.inputValue("#due")).toBe("2027-05-04");
  });

  test("a picker that drops a typed date when it is left gets it from its calendar", async () => {
    await show(`${picker().replace(" readonly", "").replace("id=days", "id=days role=grid")}<script>
      new MutationObserver(() => [...days.children].forEach((day) => (day.role = "gridcell"))).observe(days, { childList: true });
      field.oninput = field.onclick;
      popup.onmousedown = (event) => event.preventDefault();
      field.onblur = () => { field.value = picked?.toLocaleDateString("de") ?? ""; popup.hidden = true }</script>`);
    await page.do("fill Due 2027-03-01");
    expect(await page.inputValue("#field")).toBe("1.3.2027");
  });

  test("a calendar is turned by arrows that only their icons name", async () => {
    const icon = (name) => `<svg class="icon icon-${name}" width=12 height=12></svg>`;
    const html = picker()
      .replace("<button class=next-year>»", `<button onclick="draw(month + 12)">${icon("double-right")}`)
      .replace('class=next onclick="draw(month + 1)">›', `onclick="draw(month + 1)">${icon("right")}`);
    await show(html);
    await page.do("fill Due 2027-03-01");
    expect(await page.inputValue("#field")).toBe("1.3.2027");
  });
});
