// The other entries reach the core through this file, so the build keeps it in one shared chunk.
export * from "./arguments.js";
export * from "./native/load.js";
export * from "./runtime/errors.js";
export { EventBuffer } from "./runtime/event-buffer.js";
export { isBrowserRefusal, isSessionGone, lossOf } from "./runtime/requests.js";
export { type Route, ROUTER, type Router } from "./runtime/router.js";
export * from "./runtime/runtime.js";
export type * from "./runtime/types.js";
export * from "./printable.js";
export * from "./sink/default-sink.js";
export * from "./sink/format.js";
export { OutputSink, type SinkOptions } from "./sink/output-sink.js";
export * from "./sink/output.js";
export * from "./sink/page-notices.js";
export * from "./sink/streams.js";
