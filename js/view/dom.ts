export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Strings among the children stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An unchanged text is left alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const TOAST_MS = 5000;
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function complain(error: Error): void {
  toast(error.message);
}

export function toast(text: string): void {
  setText("toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText("toast", ""), TOAST_MS);
}

export function focusKeys(): void {
  byId("keys").focus({ preventScroll: true });
}

/** Keeps each child whose key stays, since it may have the focus, or be half clicked. */
export function showKeyed(holder: HTMLElement, rows: { key: string; build(): HTMLElement }[]): void {
  const old = new Map([...holder.children].map((child) => [(child as HTMLElement).dataset.key, child as HTMLElement]));
  const wanted = new Set(rows.map(({ key }) => key));
  for (const [key, child] of old) if (!wanted.has(key ?? "")) child.remove();
  let next = holder.firstElementChild;
  for (const { key, build } of rows) {
    const child = old.get(key) ?? build();
    child.dataset.key = key;
    if (child === next) next = child.nextElementSibling;
    else holder.insertBefore(child, next);
  }
}
