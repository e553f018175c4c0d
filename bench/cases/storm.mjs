// A page sends `size` events of the trace's average size, and nobody observes them.
import { eventStats } from "ego-native";
import { check, finish, size, subject, threadTime } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";

const isBlocked = subject === "native, JS blocked";
const { send, close } = await CLIENTS[isBlocked ? "native" : subject]();
// A binding's events go to this session alone, so no library builds objects of its own for them.
await send("Runtime.addBinding", { name: "emit" });
const expression = `for (let n = 0; n < ${size}; n++) emit(n + "x".repeat(550)); "sent"`;

const [before, idleMB] = [threadTime(), process.memoryUsage.rss() / 2 ** 20];
const storm = send("Runtime.evaluate", { expression });
if (isBlocked) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, size / 25);
const blockedMB = process.memoryUsage.rss() / 2 ** 20 - idleMB;
check((await storm).result.value === "sent", "the storm");
const ms = threadTime() - before;
if (subject.startsWith("native")) check(eventStats().received >= size, "the count of events");
finish({ ms, blockedMB });
await close();
