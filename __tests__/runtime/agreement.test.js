// The native envelope scan against JSON.parse. FUZZ_SEED and FUZZ_RUNS take it further.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scripted } from "../support/scripted-host.js";

const SETTINGS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };
const LOOK_ALIKES = [
  "method",
  "sessionId",
  "id",
  "params",
  "A.a",
  "S",
  '"method":"A.a"',
  '","id":1}',
  "\\",
  '\\"',
  "}",
  "é😀",
  "\ud83d",
];

const space = fc.constantFrom("", "", " ", "\n\t\r ");
const spelled = (texts) =>
  fc.tuple(texts, fc.nat(255)).map(([text, escapes]) => {
    const spell = (unit, at) =>
      (escapes >> (at % 8)) & 1 && escapes < 100
        ? `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`
        : JSON.stringify(unit).slice(1, -1);
    return `"${text.split("").map(spell).join("")}"`;
  });
const member = (keys, values) =>
  fc.tuple(space, spelled(keys), space, fc.constant(":"), space, values, space).map((parts) => parts.join(""));
const words = fc
  .array(fc.constantFrom(...LOOK_ALIKES, "x".repeat(31)), { maxLength: 4 })
  .map((parts) => parts.join(""));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("1", "-1.5e3", "true", "null"),
    spelled(words),
    fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
    fc.array(member(words, tie("value")), { maxLength: 3 }).map((members) => `{${members}}`),
  ),
}));
const topMember = fc.oneof(
  { weight: 4, arbitrary: member(fc.constant("method"), spelled(fc.constantFrom("A.a", "A.b", "B.a"))) },
  { weight: 3, arbitrary: member(fc.constant("sessionId"), spelled(fc.constantFrom("S", "T"))) },
  { weight: 3, arbitrary: member(fc.constant("params"), value) },
  { weight: 2, arbitrary: member(words, value) },
);
const message = fc
  .tuple(space, fc.array(topMember, { maxLength: 5 }), space)
  .map(([before, members, after]) => `${before}{${members}}${after}`);
const damaged = fc
  .tuple(message, fc.nat(), fc.nat(3), fc.constantFrom("", '"', "\\", "{", "}", "[", "]", ",", ":", "\0", "x", "},{"))
  .map(([text, at, cut, junk]) => text.slice(0, at % text.length) + junk + text.slice((at % text.length) + cut));

function eventIn(text) {
  try {
    const parsed = JSON.parse(text);
    return parsed?.constructor === Object && !("id" in parsed) ? [parsed] : [];
  } catch {
    return [];
  }
}

test.each([
  ["any key order, spacing, escapes and look-alike keys", message],
  ["broken text among good neighbours", fc.oneof(message, damaged)],
])("routing and draining agree with JSON.parse for %s", { timeout: 0 }, (_, texts) => {
  const property = fc.property(fc.array(texts, { minLength: 1, maxLength: 6 }), (all) => {
    const { handleMessage, subscribeBrowserEvent, drainBrowserEvents } = scripted();
    const [heard, events] = [[], all.flatMap(eventIn)];
    subscribeBrowserEvent("A.a", "S", (event) => heard.push(event));
    for (const text of all) handleMessage(text);
    const isTaken = ({ method, sessionId }) =>
      typeof method === "string" && method.startsWith("A.") && sessionId === "T";
    expect(heard).toEqual(events.filter(({ method, sessionId }) => method === "A.a" && sessionId === "S"));
    expect(drainBrowserEvents({ method: "A.*", sessionId: "T" })).toEqual(events.filter(isTaken));
    expect(drainBrowserEvents()).toEqual(events.filter((event) => !isTaken(event)));
  });
  fc.assert(property, SETTINGS);
});
