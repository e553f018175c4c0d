// On pages of controls whose names overlap, the words printed for a control find it or refuse, and never find another.
import { array, constantFrom, record, sample } from "fast-check";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const NAMES = [
  "Save",
  "Save as",
  "Saved",
  "save",
  "Edit",
  "Edit all",
  "Title",
  "Search",
  "Ada",
  "Ada’s list",
  "Löschen",
  "保存",
  "Item 1",
  "Item 12",
  "a",
];
const OWNERS = ["Acme", "Acme Tea", "Bolt", "Ada", "Dune 7", "Dune 77"];
/** With the step that would be given its words. */
const CONTROLS = {
  button: ["click", (name) => `<button data-control>${name}</button>`],
  icon: ["click", (name) => `<button data-control aria-label="${name}">✎</button>`],
  link: ["click", (name, id) => `<a data-control href="/to/${id}">${name}</a>`],
  field: ["fill", (name) => `<label>${name} <input data-control size=4></label>`],
  beside: ["fill", (name) => `<span><span>${name}</span> <input data-control size=4></span>`],
  box: ["check", (name) => `<label><input data-control type=checkbox> ${name}</label>`],
};
const LAYOUTS = {
  table: (groups) =>
    `<table>${groups.map(([owner, parts]) => `<tr><td>${owner}<td>${parts.join("<td>")}`).join("")}</table>`,
  list: (groups) => `<ul>${groups.map(([owner, parts]) => `<li><b>${owner}</b> ${parts.join(" ")}`).join("")}</ul>`,
  cards: (groups) =>
    groups.map(([owner, parts]) => `<div class=card><p>${owner}</p><div>${parts.join(" ")}</div></div>`).join(""),
  sections: (groups) => groups.map(([owner, parts]) => `<h2>${owner}</h2><div>${parts.join(" ")}</div>`).join(""),
};
const controls = array(record({ kind: constantFrom(...Object.keys(CONTROLS)), name: constantFrom(...NAMES) }), {
  minLength: 1,
  maxLength: 3,
});
const pages = record({
  layout: constantFrom(...Object.keys(LAYOUTS)),
  groups: array(record({ owner: constantFrom(...OWNERS), controls }), { minLength: 2, maxLength: 4 }),
});

describeInBrowser("on generated pages", () => {
  const { show } = useSdk();

  test("the words printed for a control find it or refuse, and never find another", async () => {
    const outcomes = [];
    for (const { layout, groups } of sample(pages, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: 14,
      unbiased: true,
    })) {
      let id = 0;
      const html = LAYOUTS[layout](
        groups.map((group) => [group.owner, group.controls.map(({ kind, name }) => CONTROLS[kind][1](name, id++))]),
      );
      await show(`${html}<script>hits = []; const all = [...document.querySelectorAll("[data-control]")];
        for (const type of ["click", "input"]) addEventListener(type, (event) => { hits.push(all.indexOf(event.target)); if (event.target.href) event.preventDefault() })</script>`);
      const printed = (await page.snapshotRaw({ compact: true })).refs.map(({ name }) => name);
      const all = groups.flatMap(({ owner, controls: own }) =>
        own.map(({ kind }) => ({ owner, step: CONTROLS[kind][0] })),
      );
      for (const [index, { owner, step }] of all.entries()) {
        for (const words of [printed[index], `${owner} >> ${printed[index]}`]) {
          await page.evaluate("all.forEach((one) => (one.checked = false))");
          const target = page.find(words);
          const error = await target[step](...(step === "fill" ? [`x${outcomes.length}`] : [])).then(
            () => undefined,
            String,
          );
          const hits = await page.evaluate("hits.splice(0)");
          outcomes.push({
            html,
            words,
            step,
            error,
            isWrong: hits.some((hit) => hit !== index) || Boolean(error) === hits.length > 0,
          });
        }
      }
    }
    expect(outcomes.filter(({ isWrong }) => isWrong)).toEqual([]);
    expect(outcomes.filter(({ error }) => !error).length).toBeGreaterThan(outcomes.length * 0.7);
  }, 180_000);
});
