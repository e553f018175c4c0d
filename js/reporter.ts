export { Reporter } from "./report/reporter.js";
export type * from "./report/types.js";
