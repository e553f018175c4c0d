// The columns of rows that do not all have the same ones.

/** A name that an earlier row lacks goes before the next known one of its own row, and else last. */
export function columnsOf(rows: Record<string, string>[]): string[] {
  const [names, known]: [string[], Set<string>] = [[], new Set()];
  for (const own of rows.map(Object.keys))
    for (const [at, name] of own.entries()) {
      if (known.has(name)) continue;
      const following = own.slice(at + 1).find((other) => known.has(other));
      names.splice(following === undefined ? names.length : names.indexOf(following), 0, name);
      known.add(name);
    }
  return names;
}
