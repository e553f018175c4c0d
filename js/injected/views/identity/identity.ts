// What is known of a control when its ref is printed. It is plain data, so that no decision touches the document.

export interface Fact {
  text: string;
  /** A button's own text, which may toggle. */
  isControl?: boolean;
  /** What a field holds now. Its `text` may be that from before our typing. */
  held?: string;
}

/** What one row or card says. */
export interface Evidence {
  facts: Fact[];
  /** Ids, links and the like, by the attribute that holds each. */
  keys: Record<string, string>;
}

export interface Identity {
  role: string;
  name: string;
  /** The page gives it no name, so `name` is made from its markup. */
  isUnnamed: boolean;
  /** Where a link leads. Empty for one that runs a script. */
  href: string;
  /** Its place among the elements of its record, or else its depth in the page. */
  place: string;
  /** Checked, pressed or expanded. Empty for a control that has no such state. */
  state: string;
  /** The row or card that it is in, among all of its list. */
  record?: { list: Evidence[]; index: number; /** How many levels above the control. */ height: number };
  /** The texts of the like controls beside it, and whether they stand one under the other. */
  peers: { names: string[]; index: number; areStacked: boolean };
  /** The headings over it, and what the records around its own say. */
  titles: string[];
  /** The texts that stand just before it, or before its list, and the first value of its form. */
  leads: string[];
  address: string;
  language: string;
  /** A site's navigation serves every address, and a pager whatever the page shows. */
  scope: "content" | "navigation" | "pager";
}

/** What we ourselves have done since the ref was printed. */
export interface Input {
  /** The narrowest thing around the control that a press has gone through. */
  pressed?: "control" | "record" | "list" | "page";
  /** The text that was typed last, if the control's own form took it. */
  typedHere?: string;
  typed?: string;
  /** The texts right under the fields that we have typed into, in the control's own form: a hint, a preview or a fault. */
  captions?: string[];
  /** What the fields of the control's own record have taken, and those of its list. */
  typedInRecord?: string[];
  typedInList?: string[];
}
