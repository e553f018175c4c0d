import { createRoundSink } from "ego-native/ego-lite-2";
import { formatCliLogValue } from "./format.js";
import * as pages from "./page-discovery.js";

export type { RoundConsole } from "ego-native/ego-lite-2";

export const { bufferOutput, createRoundConsole, flushSink, installLifecycleFlush, markHardStop, resetSink } =
  createRoundSink({
    formatValue: formatCliLogValue,
    notices: {
      peek: pages.peekUnhandledPageNotices,
      consume: pages.consumeUnhandledPageNotices,
      subscribe: pages.subscribeUnhandledPageNotices,
      reset: pages.resetPageNotices,
    },
  });
