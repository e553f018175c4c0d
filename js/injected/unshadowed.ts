// The build sends each read of a node's member through here: see scripts/unshadow.mjs.

const FROM_PROTOTYPE: ProxyHandler<Node> = {
  get(node, name) {
    const member: unknown = Reflect.get(Object.getPrototypeOf(node), name, node);
    return typeof member === "function" ? member.bind(node) : member;
  },
};

// Every read comes through here, and this is many times faster than `instanceof`.
const FORM = HTMLFormElement.prototype;
const { getPrototypeOf } = Object;

const views = new WeakMap<Node, Node>();

/**
 * A view of a form in which no field hides a member. A document's named images, forms and frames hide its members
 * only from the page's own scripts, and not in our world.
 */
export function unshadowed(value: unknown): unknown {
  return value && getPrototypeOf(value) === FORM ? viewOf(value as Node) : value;
}

function viewOf(form: Node): Node | undefined {
  if (!views.has(form)) views.set(form, new Proxy(form, FROM_PROTOTYPE));
  return views.get(form);
}
