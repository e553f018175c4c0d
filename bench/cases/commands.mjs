// Round trips to a page, in microseconds for each.
import { check, finish, size, subject, timeOf } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";

const { send, close } = await CLIENTS[subject]();
const trip = async () => check((await send("Runtime.evaluate", { expression: "1" })).result.value === 1, "a command");
// A browser is busy for a while after its start.
await new Promise((resolve) => setTimeout(resolve, 1500));
await timeOf(size, trip);
finish({
  single: (await timeOf(size, trip)) * 1000,
  hundred: (await timeOf(size / 50, () => Promise.all(Array.from({ length: 100 }, trip)))) * 10,
});
await close();
