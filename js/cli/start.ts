import { addon, isNativeAvailable } from "../core.js";
import { main } from "./main.js";

// The executable that started us holds the other end.
const lifeline = process.env.EGO_NATIVE_LIFELINE;
delete process.env.EGO_NATIVE_LIFELINE;
if (lifeline && isNativeAvailable()) addon().holdLifeline(Number(lifeline));

main(process.argv.slice(2));
