// The labels of controls. An element's own `labels` searches the whole page, which is too slow to ask of each one.

/** Kept only until the present call into the page has returned. */
let indexes: Map<Node, Map<Element, HTMLLabelElement[]>> | undefined;

export function labelsOfControl(control: Element): HTMLLabelElement[] {
  if (!("labels" in control)) return [];
  if (!indexes) void Promise.resolve().then(() => (indexes = undefined));
  indexes ??= new Map();
  const root = control.getRootNode() as Document | ShadowRoot | Element;
  const index = indexes.get(root) ?? indexIn(root);
  indexes.set(root, index);
  return index.get(control) ?? [];
}

function indexIn(root: ParentNode): Map<Element, HTMLLabelElement[]> {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll("label")) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
}
