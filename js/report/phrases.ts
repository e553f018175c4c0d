// The built-in summary of each tool and browser helper.
import { isObject, type Loose } from "../core.js";
import type { Summarizer } from "./types.js";

/** Throws on anything but text, which turns the summary into the general one. */
export function text(value: unknown): string {
  if ((typeof value !== "string" && typeof value !== "number") || value === "") throw new TypeError("no text");
  return String(value);
}

/** Without the query and the credentials, which may be secret. */
export function place(url: string): string {
  if (!URL.canParse(url)) return url;
  const { protocol, host, pathname } = new URL(url);
  return host ? host + pathname.replace(/^\/$/, "") : protocol + pathname;
}

/** An argument by name, else the first positional one. */
function arg(args: Loose, name: string): string {
  return text(isObject(args) ? (args[name] ?? args[0]) : args);
}

function count(amount: unknown, one: string, many = `${one}s`): string {
  const n = Array.isArray(amount) ? amount.length : amount;
  return typeof n === "number" ? ` (${n} ${n === 1 ? one : many})` : "";
}

function lines(content: unknown): string {
  if (typeof content !== "string") return "";
  let total = content === "" || content.endsWith("\n") ? 0 : 1;
  for (let at = content.indexOf("\n"); at >= 0; at = content.indexOf("\n", at + 1)) total++;
  return count(total, "line");
}

function says(phrase: string): Summarizer {
  return () => phrase;
}

function about(verb: string, name: string): Summarizer {
  return (args) => `${verb} ${arg(args, name)}`;
}

function each(prefix: string, words: Record<string, string>, make: (word: string) => Summarizer) {
  return Object.fromEntries(Object.entries(words).map(([name, word]) => [prefix + name, make(word)]));
}

const note = (label: string, value: unknown) => (value == null ? "" : ` (${label}${text(value)})`);
const second = (args: Loose) => text(args.value ?? args.text ?? args.key ?? args.name ?? args[1]);
const waited = (what: string, result: unknown) => `${result === false ? "Gave up waiting" : "Waited"} for ${what}`;
const fetched: Summarizer = (args) => `Fetched ${place(arg(args, "url"))}`;
const skills: Summarizer = (_, result) => `Listed the site skills${count(result, "site")}`;

export const PHRASES: Record<string, Summarizer> = {
  file_read: (args, result) => `Read ${arg(args, "path")}${lines(result?.content ?? result)}`,
  file_write: (args) => `Wrote ${arg(args, "path")}${lines(args.content)}`,
  file_edit: about("Edited", "path"),
  file_delete: about("Deleted", "path"),
  directory_list: (args, result) => `Listed ${arg(args, "path")}${count(result?.entries, "entry", "entries")}`,
  grep_search: (args, result) => `Searched '${arg(args, "pattern")}'${count(result?.matches, "match", "matches")}`,
  glob_find: (args, result) => `Looked for '${arg(args, "pattern")}'${count(result?.files, "file")}`,
  shell_exec: (args, result) => `Ran ${arg(args, "command")}${note("exit ", result?.exit_code ?? result?.exitCode)}`,
  git_status: (_, result) => `Checked git status${count(result?.files, "changed file")}`,
  git_diff: (_, result) => `Read git diff${lines(result?.diff ?? result)}`,
  git_log: (_, result) => `Read git log${count(result?.commits, "commit")}`,
  git_commit: (args) => `Committed '${arg(args, "message").split("\n")[0]}'`,
  git_push: (args) => `Pushed${note("", args?.branch)}`,
  http_request: (args, result) => `${text(args.method ?? "GET")} ${place(arg(args, "url"))}${note("", result?.status)}`,

  cdp: about("Sent", "method"),
  help: says("Read the help"),
  "fetch.server": fetched,
  "fetch.browser": fetched,
  "page.goto": (args, result) => {
    const problem = result?.navigation?.errorText ?? (result?.loaded === false ? "not loaded" : undefined);
    return `Opened ${place(arg(args, "url"))}${note("", problem)}`;
  },
  "page.snapshot": (_, result) => `Took a snapshot${lines(result)}`,
  "page.snapshotRaw": (_, result) => `Took a snapshot${lines(result?.content)}`,
  "page.screenshot": (_, result) => `Took a screenshot${note("", result)}`,
  "page.drainEvents": (_, result) => `Drained the events${count(result, "event")}`,
  "page.waitForSelector": (args, result) => waited(arg(args, "selector"), result),
  "page.waitForTimeout": (args) => `Waited ${arg(args, "ms")} ms`,
  "page.waitForEvent": about("Waited for a", "event"),
  "page.setDefaultTimeout": about("Set the default timeout to", "ms"),
  ...each("page.", { reload: "Reloaded the page", url: "Read the URL", title: "Read the title" }, says),
  ...each("page.", { info: "Read the page info", evaluate: "Ran code in the page" }, says),
  ...each(
    "page.waitFor",
    {
      LoadState: "the page to load",
      URL: "the URL",
      Function: "a condition",
      Request: "a request",
      Response: "a response",
    },
    (what) => (_, result) => waited(what, result),
  ),
  ...each("keyboard.", { press: "Pressed", down: "Held down", up: "Released" }, (verb) => about(verb, "key")),
  ...each("keyboard.", { type: "Typed", insertText: "Inserted" }, (verb) => about(verb, "text")),
  ...each("mouse.", { down: "Pressed the mouse button", up: "Released the mouse button" }, says),
  ...each(
    "mouse.",
    { click: "Clicked at", dblclick: "Double-clicked at", move: "Moved the mouse to", wheel: "Scrolled by" },
    (verb) => (args) => `${verb} ${text(args.x ?? args[0])},${text(args.y ?? args[1])}`,
  ),
  "locator.fill": (args) => `Filled ${arg(args, "selector")} with ${second(args)}`,
  "locator.pressSequentially": (args) => `Typed ${second(args)} into ${arg(args, "selector")}`,
  "locator.press": (args) => `Pressed ${second(args)} in ${arg(args, "selector")}`,
  "locator.count": (args, result) => `Counted ${arg(args, "selector")}${count(result, "match", "matches")}`,
  "locator.waitFor": (args, result) => waited(arg(args, "selector"), result),
  ...each(
    "locator.",
    {
      click: "Clicked",
      dblclick: "Double-clicked",
      hover: "Hovered over",
      focus: "Focused",
      clear: "Cleared",
      check: "Checked",
      uncheck: "Unchecked",
      setChecked: "Set",
      selectOption: "Chose an option in",
      setInputFiles: "Set the files of",
      dragTo: "Dragged",
      scrollIntoViewIfNeeded: "Scrolled to",
      screenshot: "Took a screenshot of",
      textContent: "Read the text of",
      innerText: "Read the text of",
      allInnerTexts: "Read the texts of",
      allTextContents: "Read the texts of",
      innerHTML: "Read the HTML of",
      inputValue: "Read the value of",
      getAttribute: "Read an attribute of",
      boundingBox: "Measured",
      evaluate: "Ran code on",
      evaluateAll: "Ran code on every",
    },
    (verb) => about(verb, "selector"),
  ),
  ...each(
    "locator.is",
    {
      Visible: "visible",
      Hidden: "hidden",
      Enabled: "enabled",
      Disabled: "disabled",
      Checked: "checked",
      Editable: "editable",
    },
    (state) => (args, result) => `Found ${arg(args, "selector")} ${result === false ? "not " : ""}${state}`,
  ),
  "browser.listTabs": (_, result) => `Listed the tabs${count(result, "tab")}`,
  "browser.openOrReuseTab": (args, result) => `${result?.reused ? "Returned to" : "Opened"} ${place(arg(args, "url"))}`,
  ...each(
    "browser.",
    { currentTab: "Read the current tab", switchTab: "Switched tabs", closeTab: "Closed a tab" },
    says,
  ),
  "taskSpaces.list": (_, result) => `Listed the task spaces${count(result, "space")}`,
  ...each("taskSpaces.", { handOff: "Handed the task space to the user", takeOver: "Took the task space back" }, says),
  ...each(
    "taskSpaces.",
    {
      new: "Created",
      useOrCreate: "Selected",
      switch: "Switched to",
      claim: "Claimed",
      complete: "Completed",
      waitForAgentControl: "Waited for control of",
    },
    (verb) => about(`${verb} the task space`, "name"),
  ),
  "site.runTool": (args) => `Ran the site tool ${arg(args, "id")}.${second(args)}`,
  "site.runBrowserTool": (args) => `Ran the browser tool ${arg(args, "id")}.${second(args)}`,
  "site.skills": skills,
  "site.skillsForUrl": skills,
  "site.learnContext": says("Read the site's notes"),
};
