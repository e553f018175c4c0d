/** An item is in the group of each of its keys. */
export function groupBy<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  return groups;
}
