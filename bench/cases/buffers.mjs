// The event buffer beside two JS baselines.
import { createBrowserRuntime } from "ego-native";

export const BUFFERS = {
  native(maxEvents) {
    const { handleMessage, drainBrowserEvents } = createBrowserRuntime({ maxEvents });
    return { handle: handleMessage, drain: (method) => drainBrowserEvents({ method }) };
  },
  "ego-lite"(maxEvents) {
    let events = [];
    return {
      handle(text) {
        events.push(JSON.parse(text));
        if (events.length > maxEvents) events.splice(0, events.length - maxEvents);
      },
      drain(method) {
        const taken = method ? events.filter((event) => event.method === method) : events;
        events = method ? events.filter((event) => event.method !== method) : [];
        return taken;
      },
    };
  },
  // It trusts Chromium to put the method first, and routes nothing.
  "lazy ring"(maxEvents) {
    let [texts, next] = [[], 0];
    return {
      handle: (text) => (texts[next++ % maxEvents] = text),
      drain(method) {
        const prefix = method ? `{"method":"${method}"` : "";
        const ordered = [...texts.slice(next % maxEvents), ...texts.slice(0, next % maxEvents)];
        texts = ordered.filter((text) => !text.startsWith(prefix));
        next = texts.length;
        return ordered.filter((text) => text.startsWith(prefix)).map((text) => JSON.parse(text));
      },
    };
  },
};
