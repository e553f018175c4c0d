// Runs in the page's own world, as source text, and only while an action's effects are awaited.
// No other world can tell a timer's delay, and without it a debounce looks like a dead button.

/** The events by which the probe talks to our world. */
export const PROBE_EVENTS = { timer: "ego-native-timer", extend: "ego-native-extend", stop: "ego-native-stop" };

type Timers = Record<string, (...args: unknown[]) => unknown>;

/** A page may have given any global name, such as `Event` or `Proxy`, a meaning of its own. So this names only `window` and `document`. */
export function watchTimers(events: typeof PROBE_EVENTS): void {
  const LIFE_MS = 8000;
  // An element's name can hide a method of the document itself.
  const { createEvent, dispatchEvent, addEventListener, removeEventListener } = (
    document as unknown as { __proto__: Document }
  ).__proto__;
  const newEvent = () => createEvent.call(document, "CustomEvent") as CustomEvent;
  const send = (type: string, detail?: string) => {
    const event = newEvent();
    event.initCustomEvent(type, false, true, detail);
    return dispatchEvent.call(document, event);
  };
  if (!send(events.extend)) return;
  const undos: (() => void)[] = [];
  // A page can fake its clocks, but not this one.
  let expiry = newEvent().timeStamp + LIFE_MS;
  const stop = () => {
    expiry = 0;
    while (undos.length > 0) undos.pop()?.();
  };
  const listen = (type: string, listener: (event: Event) => void) => {
    addEventListener.call(document, type, listener);
    undos.push(() => removeEventListener.call(document, type, listener));
  };
  const watch = (scope: Window, index: number, name: string) => {
    const timers = scope as unknown as Timers;
    const original = timers[name];
    if (typeof original !== "function") return;
    const tell = (id: unknown, calledAt: number, [first, delay]: unknown[]) => {
      if (name.startsWith("clear")) return send(events.timer, `${name}\n${index}\n${first}`);
      const source = typeof first === "function" ? tell.toString.call(first).slice(0, 120) : "";
      const facts = [name, index, id, calledAt, (typeof delay !== "object" && +(delay as number)) || 0];
      return send(events.timer, [...facts, scope.event?.type, source].join("\n"));
    };
    const call = (...args: unknown[]) => {
      // Taken first, since the page may stall in the call.
      const calledAt = newEvent().timeStamp;
      const id = original.apply(scope, args);
      try {
        if (calledAt < expiry) tell(id, calledAt, args);
        else stop();
      } catch {
        // The page's own call has worked.
      }
      return id;
    };
    // A bound function prints as native code, as the original does.
    const watched = call.bind(null);
    // It inherits its name, and what a fake clock keeps on its functions.
    const members = watched as unknown as Record<string, unknown>;
    members.__proto__ = original;
    delete members.name;
    delete members.length;
    timers[name] = watched;
    undos.push(() => timers[name] === watched && (timers[name] = original));
  };
  listen(events.extend, (event) => {
    event.preventDefault();
    expiry = event.timeStamp + LIFE_MS;
  });
  listen(events.stop, stop);
  for (let index = 0; index === 0 || index - 1 in window; index++) {
    const scope = index === 0 ? window : (window[index - 1] as Window);
    try {
      for (const name of ["setTimeout", "setInterval", "clearTimeout", "clearInterval"]) watch(scope, index, name);
    } catch {
      // The frame is of another origin.
    }
  }
}
