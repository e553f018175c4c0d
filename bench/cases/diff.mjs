// A diff of two texts of `size` bytes whose lines are the same, but shuffled: the worst case for the search.
import { Reporter } from "ego-native/reporter";
import { check, finish, size, timeOf } from "../measure.mjs";

const count = size / 50;
const text = (stride) =>
  Array.from({ length: count }, (_, n) => `${(n * stride) % count}\n`.padStart(50, "x")).join("");
const [before, after] = [text(1), text(7919)];
let shown = "";
const report = new Reporter({ out: { write: (chunk) => (shown += chunk) } });
const ms = await timeOf(1, () => report.diff("large", before, after));
check(shown.includes("more changes"), "the diff");
finish({ ms });
