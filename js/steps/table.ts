// The one table of steps. It gives their parsing, the command's help, the manual's reference and MCP's description.

export interface StepForm {
  /** In brackets what may be left out, and with an ellipsis what may be repeated. */
  operands: string;
  what: string;
  /** Each with the name of its value, or with nothing for a switch. */
  flags?: Record<string, string>;
  /** It passes control between the agent and a person, which MCP does by a tool of its own. */
  isHandOff?: true;
}

export const STEPS = {
  open: {
    operands: "URL",
    what: "Goes there. A path is of the tab's site, and a popup's address switches to that popup",
  },
  click: { operands: "TARGET", what: "Presses it" },
  dblclick: { operands: "TARGET", what: "Presses it twice" },
  rightclick: { operands: "TARGET", what: "Opens its context menu" },
  ctrlclick: { operands: "TARGET", what: "Presses it with Control, or Command on a Mac, to add it to a selection" },
  shiftclick: { operands: "TARGET", what: "Presses it with Shift, to select up to it" },
  hover: { operands: "TARGET", what: "Moves the pointer onto it" },
  fill: { operands: "TARGET TEXT", what: "Replaces the text of a field or an editor, or sets a slider or a date" },
  type: { operands: "[TARGET] TEXT", what: "Adds text key by key, there or where the focus is" },
  replace: { operands: "TARGET OLD NEW", what: "Changes one passage of a field or an editor, and keeps the rest" },
  highlight: {
    operands: "TARGET TEXT",
    what: "Selects one passage of a field or a text, so that Bold or Link can be pressed",
  },
  select: { operands: "TARGET OPTION…", what: "Chooses in any dropdown, or among radio or toggle buttons" },
  check: { operands: "TARGET…", what: "Turns on each box or switch, or the one in the row that the words name" },
  uncheck: { operands: "TARGET…", what: "Turns each off" },
  press: { operands: "[TARGET] KEY", what: "Presses a key or a chord, such as Enter or Control+b" },
  upload: { operands: "TARGET FILE…", what: "Gives files to a file input, or to the button that asks for them" },
  drag: { operands: "TARGET TARGET", what: "Drags the first onto the second" },
  scroll: {
    operands: "[TARGET] [WAY]",
    what: "A screen down, up, left or right, or to the top or bottom. With only a target, to that",
  },
  wait: { operands: "[TEXT] [gone]", what: "Up to 30 s for a text, for its end, or for the page. A number is seconds" },
  expect: {
    operands: "TEXT [gone]",
    what: "Fails unless the text is on the page or was in a toast since the last typing, or unless it is gone",
  },
  get: { operands: "TARGET…", what: "Prints a field's value, a cell, or the value beside a label" },
  rows: {
    operands: "[TARGET] [next BUTTON]",
    flags: { with: "WORDS", out: "FILE" },
    what: "Prints a whole table or list, by default the main one, through all its pages with next. With WORDS, only the rows of all pages that have them. A FILE gets all pages, as CSV or JSON",
  },
  look: {
    operands: "[TEXT]",
    flags: { all: "", urls: "" },
    what: "Only looks. With a text, it shows the whole rows that have it; with a ref, that part",
  },
  read: {
    operands: "[TARGET]",
    flags: { next: "", pages: "4-5", out: "FILE" },
    what: "Prints the page, a section, an editor or a PDF as Markdown, 4,000 tokens at a time",
  },
  screenshot: {
    operands: "[TARGET]",
    flags: { out: "FILE", diff: "FILE" },
    what: "Prints the path of a picture, or what has changed since an earlier one",
  },
  problems: { operands: "", what: "Prints the page's errors and failed requests, each with its source line" },
  requests: {
    operands: "[TEXT]",
    what: "Lists the page's requests. With a number or words that fit one, shows its bodies",
  },
  inspect: {
    operands: "TARGET [PROPERTY…]",
    what: "Says which CSS rules make it look so, what hides it and what listens to it",
  },
  audit: {
    operands: "layout|a11y|speed [WIDTH…]",
    flags: { throttle: "", trace: "FILE" },
    what: "Finds what is broken, inaccessible or slow",
  },
  emulate: {
    operands: "DEVICE…",
    what: "Takes a device's name, phone, 375x667, dark, light, print, slow, offline, online, or off",
  },
  back: { operands: "", what: "Goes back in the history" },
  reload: { operands: "", what: "Loads the page again" },
  tab: {
    operands: "[TAB]",
    what: "Lists the tabs, or switches by number, title or address. `tab close` closes this one",
  },
  accept: { operands: "[TEXT]", what: "Answers an alert, confirm or prompt with yes" },
  dismiss: { operands: "", what: "Answers it with no" },
  handoff: { operands: "REASON", what: "Gives the user control, and prints the address to give them", isHandOff: true },
  resume: { operands: "", what: "Takes control back. Only once the user has said so", isHandOff: true },
} as const satisfies Record<string, StepForm>;

export type StepName = keyof typeof STEPS;

/** With `try` before it, such a step is skipped where its target, its dialog or its page is not there. */
export const MAY_BE_TRIED: StepName[] = ["open", "click", "dblclick", "rightclick", "ctrlclick", "shiftclick", "hover", "fill", "select", "check", "uncheck", "get", "accept", "dismiss"]; // prettier-ignore

export function isStepName(name: unknown): name is StepName {
  return typeof name === "string" && Object.hasOwn(STEPS, name);
}

/** What follows a step's name. */
export function usageOf({ operands = "", flags = {} }: Partial<StepForm> = {}): string {
  return [operands, ...Object.entries(flags).map(([flag, value]) => `[--${flag}${value && ` ${value}`}]`)]
    .join(" ")
    .trim();
}

export function flagsOf(name: StepName): Record<string, string> {
  return (STEPS[name] as StepForm).flags ?? {};
}

/** Such as "click, dblclick, hover TARGET": neighbours that take the same are said once. */
export function formsOfSteps(isWanted: (form: StepForm) => boolean = () => true): string[] {
  const entries = Object.entries(STEPS).filter(([, form]) => isWanted(form));
  const words = entries.map(([name, form], at) =>
    usageOf(form) && usageOf(entries[at + 1]?.[1]) === usageOf(form)
      ? `${name}, `
      : `${name} ${usageOf(form)}`.trimEnd() + "\n",
  );
  return words.join("").trimEnd().split("\n");
}

/** It prints something of the page, and gives it no input. */
export function onlyReads(name: StepName): boolean {
  return /^(get|rows|read|screenshot|look|problems|requests|inspect|audit)$/.test(name);
}
