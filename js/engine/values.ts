// Carries a value out of the page with its kind, which the protocol's own copy would turn into `{}`.

type Encoded = null | boolean | number | string | Encoded[] | { [key: string]: Encoded };

/** Runs in the page's own world, as source text, and so relies on as few of its globals as it can. */
export async function encode(pending: unknown): Promise<Encoded> {
  const ancestors: unknown[] = [];
  const { keys, getPrototypeOf } = {}.constructor as ObjectConstructor;
  const tagged = (kind: string, value: Encoded): Encoded => ({ "\0kind": kind, value });
  const members = (value: Record<string, unknown>, names: string[]) => {
    const copy = { __proto__: null } as Record<string, Encoded>;
    for (const name of names)
      if (value[name] !== undefined && typeof value[name] !== "function") copy[name] = visit(value[name]);
    return copy;
  };
  const visitObject = (value: Record<string, unknown>): Encoded => {
    const kind = {}.toString.call(value).slice(8, -1);
    const items = () => [...(value as unknown as unknown[])].map(visit);
    if (kind === "Object") return members(value, keys(value));
    if (
      kind === "Array" ||
      kind === "NodeList" ||
      kind === "HTMLCollection" ||
      kind === "DOMTokenList" ||
      kind === "FileList"
    )
      return items();
    if (kind === "Date") return tagged(kind, `${+value}`);
    if (kind === "RegExp") return tagged(kind, [value.source as string, value.flags as string]);
    if (kind === "Map" || kind === "Set" || /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/.test(kind))
      return tagged(kind, items());
    if (kind === "ArrayBuffer") return tagged(kind, [...new Uint8Array(value as unknown as ArrayBuffer)]);
    if (kind === "Error" || kind === "DOMException")
      return tagged("Error", members(value, ["name", "message", "stack", "cause", ...keys(value)]));
    if (kind === "Window" || kind === "Promise") return `[${kind}]`;
    if (typeof value.nodeType === "number")
      return `[${`${value.nodeName}`.toLowerCase()}${value.id ? `#${value.id}` : ""} node]`;
    if (kind === "URLSearchParams") return `${value}`;
    if (typeof value.toJSON === "function") return visit(value.toJSON());
    // The browser's own objects keep their data in getters on their prototypes.
    const names = [];
    for (const name in value) if (typeof value[name] !== "object" || !(name in getPrototypeOf(value))) names.push(name);
    return members(value, names);
  };
  const visit = (value: unknown): Encoded => {
    if (typeof value === "bigint") return tagged("BigInt", `${value}`);
    if (typeof value === "number")
      return value - value === 0 && 1 / value !== -1 / 0 ? value : tagged("Number", value === 0 ? "-0" : `${value}`);
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value !== "object" || value === null) return null;
    if (ancestors.includes(value)) return "[Circular]";
    ancestors.push(value);
    const encoded = visitObject(value as Record<string, unknown>);
    ancestors.pop();
    return encoded;
  };
  return visit(await pending);
}

export function decode(encoded: unknown): unknown {
  if (typeof encoded !== "object" || encoded === null) return encoded ?? null;
  if (Array.isArray(encoded)) return encoded.map(decode);
  const { "\0kind": kind, value } = encoded as { "\0kind"?: string; value: never };
  const inner = () => decode(value) as never;
  switch (kind) {
    case undefined:
      return Object.fromEntries(Object.entries(encoded).map(([key, member]) => [key, decode(member)]));
    case "Number":
      return Number(value);
    case "BigInt":
      return BigInt(value);
    case "Date":
      return new Date(Number(value));
    case "RegExp":
      return new RegExp(value[0], value[1]);
    case "Map":
      return new Map(inner());
    case "Set":
      return new Set(inner());
    case "Error":
      return Object.assign(new Error(), inner());
    case "ArrayBuffer":
      return new Uint8Array(value).buffer;
    default: {
      const TypedArray: unknown = /^\w+\d(Clamped)?Array$/.test(kind) && Reflect.get(globalThis, kind);
      return typeof TypedArray === "function" ? Reflect.construct(TypedArray, [inner()]) : inner();
    }
  }
}
