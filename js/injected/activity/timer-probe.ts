// Runs in the page's own world, as source text, and only while an action's effects are awaited.
// No other world can tell a timer's delay, and without it a debounce looks like a dead button.

/** The events by which the probe talks to our world. */
export const PROBE_EVENTS = { timer: "ego-native-timer", extend: "ego-native-extend", stop: "ego-native-stop" };

export function watchTimers(events: typeof PROBE_EVENTS): void {
  const LIFE_MS = 8000;
  if (!dispatchEvent(new Event(events.extend, { cancelable: true }))) return;
  const removal = new AbortController();
  const tell = (...facts: unknown[]) => void dispatchEvent(new CustomEvent(events.timer, { detail: facts.join("\n") }));
  const watch = (scope: Window, index: number) => {
    for (const name of ["setTimeout", "setInterval", "clearTimeout", "clearInterval"] as const) {
      const original = scope[name];
      const watched = new Proxy(original, {
        apply(target, self, args) {
          // Taken first, since the page may stall in the call. A page can fake its clocks, but not this one.
          const calledAt = new CustomEvent("").timeStamp;
          const id: unknown = Reflect.apply(target, self, args);
          if (removal.signal.aborted) return id;
          if (name.startsWith("clear")) tell(name, index, Number(args[0]));
          else
            tell(
              name,
              index,
              id,
              calledAt,
              Number(args[1]) || 0,
              scope.event?.type,
              typeof args[0] === "function" && Function.prototype.toString.call(args[0]).slice(0, 120),
            );
          return id;
        },
      });
      Reflect.set(scope, name, watched);
      removal.signal.addEventListener("abort", () => scope[name] === watched && Reflect.set(scope, name, original));
    }
  };
  const { setTimeout: set, clearTimeout: clear } = window;
  let expiry = set(() => removal.abort(), LIFE_MS);
  const extend = (event: Event) => {
    event.preventDefault();
    clear(expiry);
    expiry = set(() => removal.abort(), LIFE_MS);
  };
  addEventListener(events.extend, extend, { signal: removal.signal });
  addEventListener(events.stop, () => removal.abort(), { signal: removal.signal });
  for (const [index, scope] of [
    window,
    ...Array.from({ length: window.length }, (_, at) => window[at] as Window),
  ].entries()) {
    // Only a frame of this origin shows its prototype.
    if (Object.getPrototypeOf(scope)) watch(scope, index);
  }
}
