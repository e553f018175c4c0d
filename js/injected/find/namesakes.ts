// Options of one dropdown that have the same label. `Group >> Option` and `Option >> nth=1` tell them apart.
import { plainOf } from "./phrases.js";

export interface Namesake {
  label: string;
  value?: string;
  /** The title of the part of the list that it is in. */
  group?: string;
}

const BY_PLACE = /^(?<label>.+) >> nth=(?<place>-?\d+)$/s;
const BY_GROUP = /^(?<group>.+?) >> (?<label>.+)$/s;
const MOST_LISTED = 10;

/** The option's own label, in a text that may name its group or place too. */
export function labelIn(path: string): string {
  return (BY_PLACE.exec(path) ?? BY_GROUP.exec(path))?.groups?.label ?? path;
}

/** A list may repeat its favourites at the top. Only an equal value shows that two are one. */
export function withoutRepeats<T extends Namesake>(options: T[]): T[] {
  const seen = new Set<string>();
  return options.filter(({ value }) => !value || (!seen.has(value) && seen.add(value)));
}

/** Those that `path` means, of the options that have its label. */
export function meantBy<T extends Namesake>(path: string, namesakes: T[]): T[] {
  const { place, group = "" } = (BY_PLACE.exec(path) ?? BY_GROUP.exec(path))?.groups ?? {};
  if (place === undefined)
    return withoutRepeats(namesakes.filter((one) => plainOf(one.group ?? "") === plainOf(group)));
  const meant = withoutRepeats(namesakes).at(Number(place));
  return meant ? [meant] : [];
}

/** For an error: the text that finds each of them alone. */
export function listOfPaths(options: Namesake[]): string {
  const pathOf = (option: Namesake) => {
    const { label, group } = option;
    const namesakes = options.filter((one) => one.label === label);
    if (namesakes.length === 1) return label;
    const isAloneInGroup = group && namesakes.filter((one) => one.group === group).length === 1;
    return isAloneInGroup ? `${group} >> ${label}` : `${label} >> nth=${namesakes.indexOf(option)}`;
  };
  return JSON.stringify(options.slice(0, MOST_LISTED).map(pathOf));
}
