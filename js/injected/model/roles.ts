// An element's role, in the words of Chromium's accessibility tree. Empty for one that has none worth saying.

const words = (list: string) => new Set(list.split(/\s+/));

export const ACTIONABLE_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
  option radio searchbox slider spinbutton switch tab textbox treeitem`);
export const NAMED_BY_CONTENTS =
  words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio rowheader switch tab term tooltip treeitem row DisclosureTriangle doc-noteref doc-backlink`);
export const FIELD_ROLES =
  /^(textbox|searchbox|spinbutton|combobox|listbox|slider|checkbox|radio|switch|Date|DateTime|InputTime|ColorWell)$/;
export const DATE_ROLES = words("Date DateTime InputTime");

export const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";

const ARIA_ROLES = new Set([
  ...ACTIONABLE_ROLES,
  ...words(`alert alertdialog application article banner blockquote caption cell code columnheader complementary
  contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell group heading image
  insertion list listitem log main marquee math menu menubar meter navigation none note paragraph progressbar radiogroup
  region row rowgroup rowheader scrollbar search separator status strong subscript superscript table tablist tabpanel
  term time timer toolbar tooltip tree treegrid`),
]);
const SYNONYMS = new Map(Object.entries({ img: "image", presentation: "none", directory: "list" }));

const BY_TAG = new Map(Object.entries({
  article: "article", aside: "complementary", audio: "Audio", blockquote: "blockquote", button: "button",
  caption: "caption", code: "code", dd: "definition", del: "deletion", details: "group", dfn: "term", dialog: "dialog",
  dl: "DescriptionList", dt: "term", em: "emphasis", fieldset: "group", figure: "figure", form: "form", frame: "iframe",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading", hr: "separator",
  iframe: "iframe", ins: "insertion", main: "main", math: "math", menu: "list", meter: "meter", nav: "navigation",
  ol: "list", optgroup: "group", option: "option", output: "status", p: "paragraph", progress: "progressbar",
  s: "deletion", search: "search", strong: "strong", sub: "subscript", sup: "superscript", table: "table",
  tbody: "rowgroup", textarea: "textbox", tfoot: "rowgroup", thead: "rowgroup", time: "time", ul: "list", video: "Video",
})); // prettier-ignore

const BY_INPUT_TYPE = new Map(Object.entries({
  button: "button", checkbox: "checkbox", color: "ColorWell", date: "Date", "datetime-local": "DateTime", file: "button",
  hidden: "", image: "button", month: "DateTime", number: "spinbutton", radio: "radio", range: "slider", reset: "button",
  search: "searchbox", submit: "button", time: "InputTime", week: "DateTime",
})); // prettier-ignore

export function canonicalRole(role: string): string {
  return SYNONYMS.get(role) ?? role;
}

export function roleOf(element: Element): string {
  const given = givenRole(element);
  const isVoid = given === "none" && (isFocusable(element) || element.hasAttribute("aria-label"));
  return given && !isVoid && !/^i?frame$/.test(element.localName) ? given : implicitRole(element);
}

/** A field is one to the eye, also where the page calls it an alert or a search. */
export function seenRoleOf(element: Element): string {
  const role = roleOf(element);
  const isField = element.localName === "input" || element.localName === "textarea";
  return isField && !ACTIONABLE_ROLES.has(role) ? implicitRole(element) : role;
}

function givenRole(element: Element | null): string | undefined {
  const attribute = element?.getAttribute("role");
  if (!attribute) return undefined;
  return attribute
    .toLowerCase()
    .split(/\s+/)
    .map(canonicalRole)
    .find((role) => ARIA_ROLES.has(role) || (role.startsWith("doc-") && /^[a-z-]+$/.test(role)));
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "input": {
      const { type, list } = element as HTMLInputElement;
      const role = BY_INPUT_TYPE.get(type) ?? "textbox";
      return list && ["textbox", "searchbox", "spinbutton"].includes(role) ? "combobox" : role;
    }
    case "select":
      return (element as HTMLSelectElement).multiple || (element as HTMLSelectElement).size > 1
        ? "listbox"
        : "combobox";
    case "img":
      return element.getAttribute("alt") === "" && !element.hasAttribute("title") ? "" : "image";
    case "svg":
      return "image";
    case "summary":
      return element.parentElement?.localName === "details" ? "DisclosureTriangle" : "";
    case "section":
      return element.matches("[aria-label], [aria-labelledby], [title]") ? "region" : "";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article, aside, main, nav, section, [role=main]")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "li": {
      const list = givenRole(element.parentElement);
      return list === undefined || list === "list" ? "listitem" : "";
    }
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element);
    default:
      return BY_TAG.get(tag) ?? "";
  }
}

function tablePartRole(part: Element): string {
  const table = givenRole(part.closest("table"));
  if (table === "none") return "";
  if (part.localName === "tr") return "row";
  if (part.localName === "td") return table === "grid" || table === "treegrid" ? "gridcell" : "cell";
  const scope = part.getAttribute("scope");
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const neighbours = [part.previousElementSibling, part.nextElementSibling];
  return !part.closest("thead") && neighbours.some((cell) => cell?.localName === "td" && cell.hasChildNodes())
    ? "rowheader"
    : "columnheader";
}

export function isFocusable(element: Element): boolean {
  if (element.hasAttribute("tabindex")) return !element.matches(":disabled");
  const isEditingHost = element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable;
  return (
    isEditingHost ||
    element.matches("a[href], button, input, select, textarea, details > summary, :is(video, audio)[controls]")
  );
}
