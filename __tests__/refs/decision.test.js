// Whether a ref follows is decided on plain data, so no browser is needed here.
import { expect, test } from "vitest";
import { occurrencesOf, successorAmong } from "../../js/injected/views/identity/same-control.ts";

const CONTROL = {
  role: "button",
  name: "Delete",
  isUnnamed: false,
  href: "",
  place: "button 1",
  state: "",
  peers: { names: [], index: -1, areStacked: false },
  titles: [],
  leads: [],
  address: "/invoices",
  language: "en",
  scope: "content",
};

/** Rows are split by commas and their facts by spaces. "id=7" is a key, and "_" a space within a fact. */
function rows(text, shared = {}) {
  const list = text.split(", ").map((row) => ({
    facts: row.split(" ").flatMap((fact) => (fact.startsWith("id=") ? [] : { text: fact.replaceAll("_", " ") })),
    keys: /id=/.test(row) ? { "data-id": /id=(\S+)/.exec(row)[1] } : {},
  }));
  return list.map((_, index) => ({ ...CONTROL, ...shared, record: { list, index, height: 2 } }));
}

/** Which of `now` the ref of the first of `before` finds. -1 is a refusal. */
const follows = (before, now, input = {}) => now.indexOf(successorAmong(occurrencesOf(before)[0], now, input));

test.each([
  ["a sort", "1001 Acme, 1002 Bolt", "1002 Bolt, 1001 Acme", 1],
  ["a filter", "1001 Acme, 1002 Bolt", "1001 Acme", 0],
  ["another page with the same customer", "1001 Acme, 1002 Bolt", "2001 Dune, 2002 Acme", -1],
  ["another number after the same customer", "Acme 1001, Bolt 1002", "Acme 2002, Bolt 1002", -1],
  ["another page with the same initial", "D Open, O Open", "K Open, D Open", -1],
  ["rows that are numbered anew", "1 Ada, 2 Bob, 3 Cyd", "1 Bob, 2 Cyd, 3 Ada", 2],
  ["equal rows of which one has gone", "Tea, Tea, Tea", "Tea, Tea", -1],
  ["equal rows that are drawn anew", "Tea, Tea", "Tea, Tea", 0],
  ["equal rows with keys", "Tea id=a7, Tea id=b2", "Tea id=b2, Tea id=a7", 1],
  ["the same texts under other keys", "Tea id=a7, Milk id=b2", "Tea id=c1, Milk id=d9", -1],
  ["an edit that a key vouches for", "Ada Queued id=a7, Bob Done id=b2", "Ada Running id=a7, Bob Done id=b2", 0],
  ["a shared status that changes", "Ada Open, Bob Open", "Ada Closed, Bob Open", 0],
  ["a clock that ticks", "Ada 2_minutes_ago, Bob 9_days_ago", "Ada 3_minutes_ago, Bob 9_days_ago", 0],
  [
    "equal rows that only their age tells apart",
    "Build 2_minutes_ago, Build 9_days_ago",
    "Build 1_second_ago, Build 3_minutes_ago",
    -1,
  ],
  ["another sum, by nobody's press", "Acme $50, Bolt $70", "Acme $9000, Bolt $70", -1],
])("%s", (_, before, now, wanted) => {
  expect(follows(rows(before), rows(now))).toBe(wanted);
});

test("a clock ticks in the page's own language", () => {
  const german = (age) => rows(`Ada vor_${age}, Bob vor_9_Tagen`, { language: "de-AT" });
  expect(follows(german("1_Minute"), german("2_Minuten"))).toBe(0);
});

test("our own press explains an amount, and no name", () => {
  const input = { pressed: "control" };
  expect(follows(rows("Tea 1 $5, Milk 4 $8"), rows("Tea 2 $10, Milk 4 $8"), input)).toBe(0);
  expect(follows(rows("Tea 1 $5, Milk 4 $8"), rows("Jam 1 $5, Milk 4 $8"), input)).toBe(-1);
});

test("a pressed cell's ref does not pass to the cell beside it, which has taken its place", () => {
  const cell = (name, text) => rows(text, { role: "generic", name });
  const [before, input] = [cell("0.00", "Ada Gifts 0.00, Bob Fuel 7.00"), { pressed: "control" }];
  expect(follows(before, cell("Gifts", "Ada Gifts 18.50, Bob Fuel 7.00"), input)).toBe(-1);
  expect(follows(before, cell("18.50", "Ada Gifts 18.50, Bob Fuel 7.00"), input)).toBe(0);
});

test.each([
  [{ titles: ["Order 1001"] }, { titles: ["Order 1002"] }, -1],
  [{ titles: ["Inbox (3)"] }, { titles: ["Inbox (2)"] }, 0],
  [{ titles: ["3 mars"], language: "fr" }, { titles: ["4 mars"], language: "fr" }, -1],
  [{ address: "/users/1/roles" }, { address: "/users/2/roles" }, -1],
  [{ address: "/roles?id=ada" }, { address: "/roles?id=bob" }, -1],
  [{ address: "/roles" }, { address: "/roles?sort=name" }, 0],
  [{ leads: ["Ada"] }, { leads: ["Bob"] }, -1],
  [{ leads: ["Name is required"] }, { leads: [] }, 0],
])("around a list or a lone control, %j becomes %j", (before, now, wanted) => {
  expect(follows(rows("Read, Write", before), rows("Read, Write", now))).toBe(wanted);
  expect(follows([{ ...CONTROL, ...before }], [{ ...CONTROL, ...now }])).toBe(wanted);
});

test.each([
  ["Play", "Pause", "control", 0],
  ["Edit", "Delete", undefined, -1],
  ["Delete Ada", "Delete Bob", "control", -1],
  ["Ada löschen", "Bob löschen", "control", -1],
  ["Delete 1001", "Delete 1002", "control", -1],
  ["Cart (3)", "Cart (4)", undefined, 0],
])("the name %s becomes %s, after a press on: %s", (before, now, pressed, wanted) => {
  expect(follows([{ ...CONTROL, name: before }], [{ ...CONTROL, name: now }], { pressed })).toBe(wanted);
});

test.each([
  ["what we have chosen in it", "Shop Food 0, Shop Food 0", "Shop Gifts 0, Shop Food 0", 0],
  ["that, and something else", "Shop Food 0, Mart Food 0", "Deli Gifts 0, Mart Food 0", -1],
  ["that, among rows that have moved", "Shop Food 0, Shop Fuel 0", "Shop Gifts 0, Shop Food 5", -1],
])("a row has gained %s", (_, before, now, wanted) => {
  expect(follows(rows(before), rows(now), { typedInRecord: ["Gifts"] })).toBe(wanted);
});

test("a ref passes to no other node while its own still says the same", () => {
  const [printed] = occurrencesOf(rows("contains, equals"));
  const [[own], [other]] = [rows("contains, equals", { titles: ["Where"] }), rows("contains, equals")];
  expect([successorAmong(printed, [own, other], {}), successorAmong(printed, [own, other], {}, own)]).toEqual([
    other,
    undefined,
  ]);
});
