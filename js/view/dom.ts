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
  setText("toast", error.message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText("toast", ""), TOAST_MS);
}
