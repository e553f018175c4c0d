// Our own processor time, on every thread, for the snapshot of a page with `size` nodes; in microseconds for each.
import { check, finish, size } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";

const { page, close } = await CLIENTS.native();
// A button is three nodes of the accessibility tree.
const buttons = Math.round(size / 3);
await page.evaluate(
  (count) =>
    void (document.body.innerHTML = Array.from(
      { length: count },
      (_, n) => `<button style="display: block">${n}</button>`,
    ).join("")),
  buttons,
);
const before = process.cpuUsage();
check((await page.snapshotRaw()).refs.length === buttons, "the snapshot");
const { user, system } = process.cpuUsage(before);
finish({ us: (user + system) / size });
await close();
