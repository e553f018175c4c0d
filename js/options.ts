// Which options each method heeds. Any other is an error, since the call would not do what was asked.
import { isObject, printable } from "./core.js";

const ACTION = "timeout label noWaitAfter";
const POINTER = `${ACTION} force trial position modifiers`;
const CLICK = `${POINTER} button clickCount delay steps x y lastClickOnly`;
const FILTER = "has hasNot hasText hasNotText visible";
const SETTLED = "timeout wait";
const PICTURE = `${SETTLED} path marks raw type quality scale omitBackground mask maskColor`;
const SNAPSHOT = `${SETTLED} compact urls interactiveOnly find changes maxTokens scope maxResultLength includeActionMarks includeStableLocator frameRefs`;
const NAVIGATION = "timeout waitUntil settle";
const CHANGES = "url method headers postData";

/** The names, the place of the options among the arguments, and the options. */
type Row = [names: string, place: number, options: string];

/** A page has these too, with a selector before the arguments. */
const OF_AN_ELEMENT: Row[] = [
  ["click dblclick hover check uncheck", 0, CLICK],
  ["setChecked", 1, CLICK],
  ["focus blur", 0, ACTION],
  ["clear", 0, `${ACTION} force verify`],
  ["fill", 1, `${ACTION} force clearFirst verify`],
  ["press", 1, `${ACTION} force delay`],
  ["pressSequentially type", 1, `${ACTION} force delay verify`],
  ["selectOption", 1, `${ACTION} force verify`],
  ["setInputFiles", 1, `${ACTION} force`],
  ["dispatchEvent", 2, ACTION],
  [
    "textContent innerText innerHTML inputValue isEnabled isDisabled isEditable isChecked isVisible isHidden",
    0,
    "timeout",
  ],
  ["getAttribute", 1, "timeout"],
];
const OF_BOTH: Row[] = [
  ["locator", 1, FILTER],
  ["getByRole", 1, "name description exact checked disabled expanded pressed selected level includeHidden"],
  ["getByText getByLabel getByPlaceholder getByAltText getByTitle", 1, "exact"],
  ["snapshot", 0, SNAPSHOT],
  ["look", 0, `${SETTLED} all find urls maxTokens`],
  ["evaluate", 2, "timeout"],
];
const ROWS: Record<string, Row[]> = {
  locator: [
    ...OF_AN_ELEMENT,
    ...OF_BOTH,
    ["boundingBox scrollIntoViewIfNeeded", 0, "timeout"],
    ["selectText", 0, "timeout force"],
    ["waitFor", 0, "timeout state"],
    ["dragTo", 1, `${CLICK} sourcePosition targetPosition`],
    ["screenshot", 0, PICTURE],
    ["rows", 0, `${SETTLED} scroll next limit partial`],
  ],
  page: [
    ...OF_AN_ELEMENT.map(([names, place, options]): Row => [names, place + 1, `${options} strict`]),
    ...OF_BOTH,
    ["do", 1, "all urls maxTokens"],
    ["dragAndDrop", 2, `${CLICK} sourcePosition targetPosition strict`],
    ["screenshot", 0, `${PICTURE} fullPage clip`],
    ["goto", 1, `${NAVIGATION} discardDraft acceptDownload referer`],
    ["reload", 0, `${NAVIGATION} discardDraft ignoreCache`],
    ["goBack goForward", 0, `${NAVIGATION} discardDraft`],
    ["setContent", 1, NAVIGATION],
    ["waitForSelector", 1, "timeout state strict"],
    ["waitForLoadState", 1, "timeout idleMs"],
    ["waitForURL", 1, "timeout waitUntil"],
    ["waitForFunction", 2, "timeout polling"],
    ["waitForRequest waitForResponse", 1, "timeout"],
    ["waitForEvent", 1, "timeout predicate"],
    ["markdown", 0, `${SETTLED} maxTokens`],
    ["consoleMessages", 0, "timeout all level secrets"],
    ["pageErrors problems", 0, "timeout all secrets"],
    ["requests", 0, "timeout all url failed secrets"],
    ["har", 0, "timeout all path bodies secrets"],
    ["route", 2, "times"],
    ["addInitScript", 2, ""],
    ["close content", 0, ""],
    ["grantPermissions", 1, "origin"],
    [
      "pdf",
      0,
      "timeout path format width height margin landscape scale printBackground pageRanges displayHeaderFooter headerTemplate footerTemplate preferCSSPageSize outline tagged",
    ],
  ],
  "page.keyboard": [["press type", 1, `${ACTION} delay`]],
  browser: [["openOrReuseTab", 1, "timeout match wait settle"]],
  "page.request": [
    [
      "fetch get head post put patch delete",
      1,
      "timeout method params headers data form multipart failOnStatusCode maxRedirects",
    ],
  ],
  route: [
    ["continue fallback", 0, CHANGES],
    ["fetch", 0, `${CHANGES} maxRedirects timeout`],
    ["fulfill", 0, "status headers contentType body json path response"],
  ],
  TaskSpace: [
    ["storageState", 0, "path indexedDB sessionStorage"],
    ["handOff", 0, "reason"],
  ],
};

const INSTEAD: Record<string, string> = {
  signal: "Give it a timeout",
  scroll: "It always scrolls to the element. dispatchEvent() does not",
  filter: "Pass { all: true } for what came before the last navigation",
  animations: "Wait for them, or add a style with page.evaluate()",
  style: "Add the style with page.evaluate()",
  runBeforeUnload: "It closes the tab without asking",
  visible: 'Pass { state: "visible" }',
  hidden: 'Pass { state: "hidden" }',
};

/** Playwright's options that leave the result as it is here: with any value, or with the one that is given. */
const HARMLESS: Record<string, unknown> = {
  timeout: undefined,
  noWaitAfter: undefined,
  reason: undefined,
  maxRetries: undefined,
  strict: undefined,
  animations: "allow",
  caret: undefined,
  scroll: "auto",
  runBeforeUnload: false,
  ignoreHTTPSErrors: false,
};

let byName: Map<string, { place: number; heeded: Set<string> }> | undefined;

export function optionsOf(method: string): { place: number; heeded: Set<string> } | undefined {
  byName ??= new Map(
    Object.entries(ROWS).flatMap(([owner, rows]) =>
      rows.flatMap(([names, place, options]) =>
        names.split(" ").map((name) => [`${owner}.${name}`, { place, heeded: new Set(options.split(" ")) }] as const),
      ),
    ),
  );
  return byName.get(method);
}

function isHarmless(name: string, value: unknown): boolean {
  return value == null || (Object.hasOwn(HARMLESS, name) && (HARMLESS[name] ?? value) === value);
}

export function expectKnownOptions(method: string, args: unknown[]): void {
  const { place = 0, heeded } = (args.some(isObject) && optionsOf(method)) || {};
  const options = args[place];
  if (!heeded || !isObject(options) || Array.isArray(options)) return;
  const [name] = Object.entries(options).find(([key, value]) => !heeded.has(key) && !isHarmless(key, value)) ?? [];
  if (name === undefined) return;
  const known = heeded.size > 0 ? `It has ${[...heeded].join(", ")}` : "It has none";
  const advice = Object.hasOwn(INSTEAD, name) ? INSTEAD[name] : known;
  throw new TypeError(`${method} does not have the option ${printable(name)}, so nothing was done. ${advice}`);
}
