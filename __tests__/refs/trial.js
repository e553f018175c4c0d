// Presses the refs of a generated list after it has changed, and counts where the presses went.
import { constantFrom, integer, record as recordOf, sample, array, boolean } from "fast-check";
import { startApp } from "./app.js";

const LANGUAGES = [
  { lang: "en", action: "Delete", title: "Invoices (COUNT)", statuses: ["Open", "Paid", "Overdue"] },
  { lang: "de", action: "Löschen", title: "COUNT Rechnungen", statuses: ["Offen", "Bezahlt", "Fällig"] },
  { lang: "fr", action: "Effacer", title: "Factures", statuses: ["Ouverte", "Payée", "En retard"] },
  { lang: "ar", action: "حذف", title: "الفواتير", statuses: ["مفتوح", "مدفوع", "متأخر"], dir: "rtl" },
  { lang: "zh", action: "删除", title: "发票：COUNT条", statuses: ["未付", "已付", "逾期"] },
];
/** In each, either the number or the name is a record's own. */
const COLUMNS = [
  ["number", "customer", "sum"],
  ["customer", "status", "number"],
  ["initial", "name", "status"],
  ["place", "name", "customer"],
  ["status", "customer", "name", "sum"],
  ["name"],
];
const CONTROLS = [
  { role: "button", html: "<button>NAME</button>" },
  { role: "button", html: "<button aria-label=NAME>✕</button>", isFirst: true },
  { role: "link", html: "<a href=#>NAME</a>" },
  { role: "checkbox", html: "<input type=checkbox>", isFirst: true },
];
const HOLDERS = {
  table: "<table><tbody id=list></tbody></table>",
  list: "<ul id=list></ul>",
  cards: "<div id=list></div>",
  grid: "<div role=grid id=list></div>",
  flat: '<div id=list style="display: grid; grid-template-columns: repeat(WIDTH, 120px)"></div>',
};
const CHANGES = ["redraw", "sort", "filter", "page", "insert", "delete", "edit", "replace", "route"];
const CUSTOMERS = ["Acme", "Bolt", "Dune", "Echo", "Fern", "Gale"];
const SYLLABLES = ["da", "mi", "lo", "ra", "ke", "tu"];
const RECORDS = 24;

const settings = recordOf({
  layout: constantFrom(...Object.keys(HOLDERS)),
  redraw: constantFrom("anew", "inPlace", "keyed", "virtual"),
  words: constantFrom(...LANGUAGES),
  columns: constantFrom(...COLUMNS),
  control: constantFrom(...CONTROLS),
  hasKeys: boolean(),
  pageSize: integer({ min: 2, max: 8 }),
  dice: array(integer({ min: 0, max: 9999 }), { minLength: RECORDS + 3, maxLength: RECORDS + 3 }),
  changes: array(
    recordOf({
      name: constantFrom(...CHANGES),
      at: integer({ min: 0, max: 7 }),
      field: constantFrom("customer", "status", "sum"),
    }),
    { minLength: 1, maxLength: 3 },
  ),
});

function recordFor(die, id, { statuses }) {
  const name = [id % 6, Math.floor(id / 6) % 6, die % 6].map((at) => SYLLABLES[at]).join("");
  const [customer, status] = [CUSTOMERS[die % 6], statuses[Math.floor(die / 6) % 3]];
  return {
    id,
    number: 1001 + id,
    name: name[0].toUpperCase() + name.slice(1),
    customer,
    status,
    sum: `$${(die % 9) * 10 + 10}`,
  };
}

export function generatedApps(seed, count) {
  return sample(settings, { seed, numRuns: count, unbiased: true }).map(({ dice, changes, ...app }) => {
    const all = dice.map((die, id) => recordFor(die, id, app.words));
    const redraw = app.redraw === "virtual" && app.layout === "flat" ? "inPlace" : app.redraw;
    return {
      ...app,
      redraw,
      records: all.slice(0, RECORDS),
      changes: changes.map((one, at) => ({ ...one, fresh: all[RECORDS + at] })),
    };
  });
}

export function pageOf(app) {
  const { lang, dir = "ltr" } = app.words;
  return `<html lang=${lang} dir=${dir}><style>.card, [role=row] { display: flex } #list > * > * { margin: 0 6px }
    #list { position: relative }</style><h1></h1>${HOLDERS[app.layout].replace("WIDTH", app.columns.length + 1)}
    <script>(${startApp})(${JSON.stringify(app)})</script>`;
}

/** `page` shows the app. A ref is due where its record is in sight and unchanged. */
export async function pressAfterChanges(page, app) {
  const before = await page.evaluate("shown()");
  const refs = (await page.snapshotRaw({ wait: false })).refs.filter(({ role }) => role === app.control.role);
  if (refs.length !== before.length) throw new Error(`${refs.length} refs for ${before.length} records`);
  const after = await page.evaluate((changes) => (changes.forEach(window.change), window.shown()), app.changes);
  const outcomes = [];
  for (const [at, { backendNodeId, refId = backendNodeId }] of refs.entries()) {
    const error = await page.click(`@${refId}`, { timeout: 5000 }).then(() => undefined, String);
    const pressed = await page.evaluate("pressed.splice(0)");
    const isDue = after.some((one) => JSON.stringify(one) === JSON.stringify(before[at]));
    const isWrong = pressed.some((id) => id !== before[at].id) || Boolean(error) === pressed.length > 0;
    outcomes.push({ isDue, isWrong, isRefused: isDue && Boolean(error), error, record: before[at] });
  }
  return outcomes;
}

export function describeApp({ layout, redraw, words, columns, control, hasKeys, pageSize, changes }) {
  const steps = changes.map(({ name, at, field }) => `${name} ${at} ${field}`);
  return JSON.stringify([layout, redraw, words.lang, columns, control.html, hasKeys, pageSize, steps]);
}
