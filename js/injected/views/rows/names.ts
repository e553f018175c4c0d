// The names of a row's fields.
export type Fields = [name: string, text: string][];

/** No name that a page gives has it. */
export const COLUMN_MARK = "\u0000";

/** A name that comes again gets a number. */
export function numbered(fields: Fields): Fields {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return fields.map(([name, text]) => {
    let unique = name;
    while (taken.has(unique)) unique = `${name} ${counts.set(name, (counts.get(name) ?? 1) + 1).get(name)}`;
    taken.add(unique);
    return [unique, text];
  });
}
