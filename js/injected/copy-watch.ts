// Learns what a page copies while a person has control. It runs in the page's own world, as a function's text.

export const COPY_EVENTS = { ask: "ego-native-copied?", answer: "ego-native-copied" };

export function watchCopies(events: typeof COPY_EVENTS): void {
  // One that is there from an earlier hand-off answers.
  if (!dispatchEvent(new Event(events.ask, { cancelable: true }))) return;
  let copied: string | undefined;
  addEventListener(events.ask, (event) => {
    event.preventDefault();
    if (copied) dispatchEvent(new CustomEvent(events.answer, { detail: copied }));
    copied = undefined;
  });
  for (const type of ["copy", "cut"] as const) {
    addEventListener(
      type,
      () => (copied = document.activeElement?.matches("[type=password]") ? copied : String(getSelection())),
      true,
    );
    addEventListener(type, (event) => event.defaultPrevented && (copied = event.clipboardData?.getData("text/plain")));
  }
  if (!globalThis.Clipboard) return;
  const note = async (given: string | ClipboardItems) => {
    const item = Array.isArray(given) ? given.find(({ types }) => types.includes("text/plain")) : undefined;
    copied = Array.isArray(given) ? await (await item?.getType("text/plain"))?.text() : String(given);
  };
  for (const name of ["writeText", "write"] as const) {
    const apply = (write: () => unknown, self: unknown, args: [string | ClipboardItems]) => {
      note(args[0]).catch(() => {});
      return Reflect.apply(write, self, args);
    };
    Reflect.set(Clipboard.prototype, name, new Proxy(Clipboard.prototype[name] as () => unknown, { apply }));
  }
}
