// What the model has read is kept until the present call into the page, or the present listener, has returned.

const filled = new Set<Map<unknown, unknown>>();

export function cached<Key = void, Value = unknown>(read: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const known = values.get(key);
    if (known !== undefined || values.has(key)) return known as Value;
    if (filled.size === 0) void Promise.resolve().then(forgetCached);
    filled.add(values);
    const value = read(key);
    values.set(key, value);
    return value;
  };
}

function forgetCached(): void {
  for (const values of filled) values.clear();
  filled.clear();
}
