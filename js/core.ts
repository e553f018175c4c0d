// The other entries reach the core through this file, so the build keeps it in one shared chunk.
export * from "./arguments.js";
export * from "./native/load.js";
export * from "./connection/errors.js";
export { drainLane, EventBuffer, expectLimits } from "./connection/event-buffer.js";
export * from "./connection/requests.js";
export { type Route, ROUTER, Router } from "./connection/router.js";
export { FRESH_FOR_MS, pickTarget } from "./connection/sessions.js";
export * from "./connection/runtime.js";
export type * from "./connection/types.js";
export * from "./printable.js";
export * from "./sink/default-sink.js";
export * from "./sink/format.js";
export { OutputSink, type SinkOptions } from "./sink/output-sink.js";
export * from "./sink/output.js";
export * from "./sink/page-notices.js";
export * from "./sink/streams.js";
