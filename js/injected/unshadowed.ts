// The build sends each read of a node's member through here: see scripts/unshadow.mjs.

const FROM_PROTOTYPE: ProxyHandler<Node> = {
  get(node, name) {
    const member: unknown = Reflect.get(Object.getPrototypeOf(node), name, node);
    return typeof member === "function" ? member.bind(node) : member;
  },
};

const views = new WeakMap<Node, Node>();

/**
 * A view of a form in which no field hides a member. A document's named images, forms and frames hide its members
 * only from the page's own scripts, and not in our world.
 */
export function unshadowed(value: unknown): unknown {
  if (!(value instanceof HTMLFormElement)) return value;
  if (!views.has(value)) views.set(value, new Proxy(value, FROM_PROTOTYPE));
  return views.get(value);
}
