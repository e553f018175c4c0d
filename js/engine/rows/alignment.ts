// Keeps a card's texts in their columns where it lacks one that other cards have, such as a badge or a subtitle.
import { groupBy } from "../../grouping.js";
import type { Fields } from "../../injected/views/rows/names.js";
import type { DrawnRow } from "../../injected/views/rows/reading.js";

/** More texts of one name are prose. */
const MOST_ALIGNED = 30;

/** A place among the texts of one name, as the cards that have all of them show it. */
interface Column {
  key: string;
  traits: Set<string>;
}

interface Text {
  /** Its place among the row's fields. */
  at: number;
  key: string;
  traits: string[];
}

function textsByName({ fields, kinds = [] }: DrawnRow): Map<string, Text[]> {
  const texts = kinds.map(({ name, traits }, at) => ({
    name,
    at,
    key: fields[at]?.[0] ?? name,
    traits: traits.map((trait, which) => `${which} ${trait}`),
  }));
  return groupBy(texts, ({ name }) => [name]);
}

function columnsByName(rows: Map<string, Text[]>[]): Map<string, Column[]> {
  const columns = new Map<string, Column[]>();
  for (const [name, texts] of rows.flatMap((groups) => [...groups])) {
    if (texts.length > (columns.get(name)?.length ?? 0))
      columns.set(
        name,
        texts.map(({ key }) => ({ key, traits: new Set() })),
      );
    const own = columns.get(name) as Column[];
    if (own.length === texts.length)
      for (const [at, { traits }] of texts.entries()) for (const trait of traits) own[at]?.traits.add(trait);
  }
  return columns;
}

/** A column for each text, in order, so that most traits agree. Of equal ways, it is the one furthest to the left. */
function bestColumns(texts: Text[], columns: Column[]): Column[] {
  type Way = { score: number; chosen: Column[] };
  // For each number of texts, the best way to place them in the columns so far.
  const ways: Way[] = [{ score: 0, chosen: [] }];
  for (const column of columns)
    for (let count = Math.min(ways.length, texts.length); count > 0; count--) {
      const before = ways[count - 1] as Way;
      const score = before.score + (texts[count - 1] as Text).traits.filter((one) => column.traits.has(one)).length;
      if (score > (ways[count]?.score ?? -1)) ways[count] = { score, chosen: [...before.chosen, column] };
    }
  return (ways[texts.length] as Way).chosen;
}

export function alignedFields(rows: DrawnRow[]): Fields[] {
  const grouped = rows.map(textsByName);
  const columns = columnsByName(grouped);
  return rows.map(({ fields }, index) => {
    const aligned = [...fields];
    for (const [name, texts] of grouped[index] ?? []) {
      const own = columns.get(name) as Column[];
      if (own.length === texts.length || own.length > MOST_ALIGNED) continue;
      for (const [place, { key }] of bestColumns(texts, own).entries()) {
        const { at } = texts[place] as Text;
        aligned[at] = [key, (fields[at] as Fields[number])[1]];
      }
    }
    // The page may itself call a text "text 2".
    return new Set(aligned.map(([key]) => key)).size === fields.length ? aligned : fields;
  });
}
