// `size` events of a recorded trace, in nanoseconds for each.
import { readFileSync } from "node:fs";
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { BUFFERS } from "./buffers.mjs";

const trace = JSON.parse(readFileSync(process.env.TRACE, "utf8"));
const events = Array.from({ length: size }, (_, n) => trace[n % trace.length]);
// One in a hundred gets a method of its own.
const marked = events.map((text, n) =>
  n % 100 ? text : Buffer.from(text.replace(/"method":"[^"]*"/, '"method":"Rare.event"')).toString(),
);

function ingest(buffer, texts) {
  for (const text of texts) buffer.handle(text);
  return buffer;
}
const each = async (...args) => ((await timeOf(...args)) * 1e6) / size;

const [full, roomy] = [BUFFERS[subject](10_000), BUFFERS[subject](size)];
// ego-lite's method reaches its lasting speed after some 40,000 events, once V8 has moved its array to the old heap.
for (let fed = 0; fed < 50_000; fed += 10_000) ingest(full, events.slice(0, 10_000));
const runs = size > 10_000 ? 3 : 9;
finish({
  full: await each(subject === "ego-lite" ? 1 : runs, () => ingest(full, events)),
  drain: await each(runs, () => check(ingest(roomy, events).drain().length === size, "a drain")),
  filter: await each(
    runs,
    () => check(ingest(roomy, marked).drain("Rare.event").length === size / 100, "a filter"),
    () => roomy.drain(),
  ),
});
