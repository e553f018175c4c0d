/** An object of methods would print as `{}`. This one prints as `data()`, in JSON and in Node's own format. */
export function printingAs<T extends object>(value: T, data: () => object): T {
  const defined = () => Object.fromEntries(Object.entries(data()).filter(([, member]) => member !== undefined));
  return Object.defineProperties(value, {
    toJSON: { value: defined },
    [Symbol.for("nodejs.util.inspect.custom")]: { value: defined },
  });
}
