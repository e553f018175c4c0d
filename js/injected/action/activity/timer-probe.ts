// Runs in the page's own world, as source text, and only while an action's effects are awaited.
// No other world can tell a timer's delay, and without it a debounce looks like a dead button. The same goes for a prompt
// of the browser's own, and for work that is done outside the page.

/** The events by which the probe talks to our world. */
export const PROBE_EVENTS = {
  timer: "ego-native-timer",
  prompt: "ego-native-prompt",
  work: "ego-native-work",
  slice: "ego-native-slice",
  extend: "ego-native-extend",
  stop: "ego-native-stop",
};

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
  const replace = (owner: Timers, name: string, call: (...args: unknown[]) => unknown) => {
    const [original, isOwn] = [owner[name], {}.hasOwnProperty.call(owner, name)];
    // A bound function prints as native code, as the original does.
    const watched = call.bind(null);
    // It inherits its name, and what a fake clock keeps on its functions.
    const members = watched as unknown as Record<string, unknown>;
    members.__proto__ = original;
    delete members.name;
    delete members.length;
    owner[name] = watched;
    undos.push(() => owner[name] === watched && (isOwn ? (owner[name] = original as never) : delete owner[name]));
  };
  const watchPrompt = (owner: Timers | undefined, name: string) => {
    const original = owner?.[name];
    if (!owner || typeof original !== "function" || "original" in original) return;
    replace(owner, name, (...args) => {
      // A passkey that is only offered among a field's suggestions opens nothing.
      if ((args[0] as { mediation?: string } | undefined)?.mediation !== "conditional") send(events.prompt, name);
      return original.apply(owner, args);
    });
  };
  const { defineProperty, getOwnPropertyDescriptor } = {}.constructor as ObjectConstructor;
  /** The page gets the browser's own function, and only its reaching for it is noted. */
  const watchWork = (owner: Timers | undefined, name: string, type = events.work) => {
    const original = owner && getOwnPropertyDescriptor(owner, name);
    if (!original?.value || !original.configurable) return;
    const get = () => (send(type), original.value);
    defineProperty(owner, name, {
      get,
      set(value) {
        defineProperty(this, name, { ...original, value });
      },
    });
    undos.push(() => getOwnPropertyDescriptor(owner, name)?.get === get && defineProperty(owner, name, original));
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
    replace(timers, name, call);
  };
  listen(events.extend, (event) => {
    event.preventDefault();
    expiry = event.timeStamp + LIFE_MS;
  });
  listen(events.stop, stop);
  const { navigator: agent, Notification: notices } = window;
  const prompts: [unknown, string][] = [
    [window, "print showOpenFilePicker showSaveFilePicker showDirectoryPicker"],
    [agent?.credentials, "get create"],
    [agent?.geolocation, "getCurrentPosition watchPosition"],
    [agent?.mediaDevices, "getUserMedia getDisplayMedia"],
    [notices, "requestPermission"],
  ];
  for (const [owner, names] of prompts) for (const name of names.split(" ")) watchPrompt(owner as Timers, name);
  const works = {
    Worker: "postMessage",
    ServiceWorker: "postMessage",
    BroadcastChannel: "postMessage",
    IDBFactory: "open",
    IDBDatabase: "transaction",
    CacheStorage: "open match",
    LockManager: "request",
    SubtleCrypto: "digest encrypt decrypt sign verify importKey generateKey deriveKey deriveBits",
    Clipboard: "read readText write writeText",
    Blob: "text arrayBuffer",
    FileReader: "readAsText readAsDataURL readAsArrayBuffer",
    HTMLCanvasElement: "toBlob",
    HTMLImageElement: "decode",
    History: "back forward go",
    Scheduler: "postTask",
  };
  const classes = window as unknown as Record<string, { prototype?: Timers } | undefined>;
  for (const kind in works)
    for (const name of works[kind as keyof typeof works].split(" ")) watchWork(classes[kind]?.prototype, name);
  for (const name of ["requestIdleCallback", "Image"]) watchWork(window as unknown as Timers, name);
  watchWork(classes.MessagePort?.prototype, "postMessage", events.slice);
  watchWork(classes.AbortSignal as Timers, "timeout");
  for (let index = 0; index === 0 || index - 1 in window; index++) {
    const scope = index === 0 ? window : (window[index - 1] as Window);
    try {
      for (const name of ["setTimeout", "setInterval", "clearTimeout", "clearInterval"]) watch(scope, index, name);
    } catch {
      // The frame is of another origin.
    }
  }
}
