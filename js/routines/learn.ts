// Makes a routine of a space's record.
import { quote } from "../core.js";
import type { Step } from "../host/protocol.js";
import { factsOf, type Planned, planOf } from "../record/export/plan.js";
import type { Finder, Names, Replay } from "../record/replay.js";
import { headlineOf, kindOf } from "../record/words.js";
import { type Background, outcomeOf, pollsIn } from "./outcomes.js";
import { ANY_NUMBER, asWord, type Outcome, RoutineError, textOf, type Values, withoutPlaceholders } from "./routine.js";
import { Templates } from "./templates.js";

const STEP_OF_CALL: Record<string, string> = {
  click: "click", dblclick: "dblclick", hover: "hover", check: "check", uncheck: "uncheck", fill: "fill", clear: "fill",
  pressSequentially: "type", "keyboard.type": "type", "keyboard.insertText": "type", press: "press", "keyboard.press": "press",
  selectOption: "select", setInputFiles: "upload", dragTo: "drag", replaceText: "replace", selectPassage: "highlight",
  goBack: "back", reload: "reload",
}; // prettier-ignore
const CLICK_WITH_KEY: Record<string, string> = { ControlOrMeta: "ctrlclick", Shift: "shiftclick" };
/** A step finds its target without these. */
const NEEDLESS = /^(focus|blur|scrollIntoViewIfNeeded|setViewportSize|mouse\.(move|wheel))$/;
const TOLD_BY_ROLE = /^(button|link|tab|menuitem)$/;
const STAND_IN = /\[(?:password (\d+)|secret ([\w.-]+)|hidden)\]/;
const COUNT = / \(\d+\+?\)$/;

export interface Lesson {
  text: string;
  /** The secrets that must be stored before it runs. */
  secrets: string[];
}

function wordsOf(finder: Finder): string | undefined {
  const words =
    finder.by === "role" ? finder.name : "text" in finder && finder.by !== "testId" ? finder.text : undefined;
  return typeof words === "string" ? words : undefined;
}

function selectorOf(finder: Finder | undefined): string | undefined {
  if (finder?.by === "testId" && typeof finder.text === "string")
    return `css=[data-testid=${JSON.stringify(finder.text)}]`;
  const selector =
    finder?.by === "css" ? `css=${finder.css}` : finder?.by === "role" ? `role=${finder.role}` : undefined;
  return selector && withoutPlaceholders(selector);
}

/** The same text in another column is another row's. */
function inColumn(words: string, column: string | undefined): string {
  return column && !/[[\]{}>]/.test(column) ? `[${column}] ${words}` : words;
}

class Writer {
  readonly lines: (Outcome & { line: string })[] = [];
  readonly secrets = new Set<string>();
  site = "";
  readonly #templates: Templates;
  readonly #background: Background;
  #tab: string | undefined;

  constructor(templates: Templates, polls: Set<string>) {
    this.#background = { texts: new Set(), polls };
    this.#templates = templates;
  }

  #add(name: string, ...operands: string[]): void {
    this.lines.push({ line: [name, ...operands.map(asWord)].join(" "), sends: [], shows: [] });
  }

  #open(url: string): void {
    if (STAND_IN.test(url)) throw new Error("its address holds a token, which is not recorded");
    if (!/^https?:/.test(url)) throw new Error("it is on no web site");
    const { origin } = new URL(url);
    this.site ||= origin;
    const rest = this.#templates.ofAddress(url.slice(origin.length) || "/");
    this.#add("open", origin === this.site ? rest : origin + rest);
  }

  /** What the element belongs to: the row that has a value, else the part that told it from its likes. */
  #owners(scope: Finder[], names: Names | undefined): string[] {
    const told = scope.flatMap((finder) => wordsOf(finder) ?? []);
    const row = [...told, ...(names?.row ?? [])].find((text) => this.#templates.isValue(text));
    const owners = row
      ? [inColumn(this.#templates.of(row), names?.columns?.[names.row?.indexOf(row) ?? -1])]
      : told.map((text) => this.#templates.of(text));
    return owners.length > 0 ? owners : [selectorOf(scope.at(-1)) ?? []].flat();
  }

  #target(all: Finder[] | undefined, names: Names | undefined): string {
    const finders = (all ?? []).slice((all ?? []).findLastIndex(({ by }) => by === "frame") + 1);
    const place = finders.find((finder) => finder.by === "nth");
    const scope = finders.filter(({ by }) => by !== "nth" && by !== "visible");
    const own = scope.at(-1)?.by === "holding" ? scope.at(-1) : scope.pop();
    const name = (names?.name || (own && wordsOf(own)) || "").replace(COUNT, "");
    const template = this.#templates.of(name);
    const hasValue = template !== withoutPlaceholders(name);
    // Beside a value, a number is the id or the place of its row.
    const words = hasValue ? template.replace(/(?<=^|[\s#(])\d+(?=$|[\s):,])/g, ANY_NUMBER) : template;
    // A selector was chosen where the name is not the element's alone.
    const isByName =
      name !== "" && !name.includes(">>") && (hasValue || place || scope.length > 0 || own?.by !== "css");
    const last = isByName
      ? TOLD_BY_ROLE.test(names?.role ?? "")
        ? `${names?.role} ${words}`
        : words
      : selectorOf(own);
    if (!last) throw new Error("its element has no name");
    const owners = hasValue || own?.by === "holding" ? [] : this.#owners(scope, names);
    const isOwned = hasValue || owners.some((owner) => /(?<!\{)\{\p{L}/u.test(owner));
    if (place && !isOwned && names?.row?.length) throw new Error("only its place tells its row from the others");
    const column = this.#templates.isValue(name) ? names?.column : undefined;
    return [...owners, inColumn(last, column), ...(place && !isOwned ? [`nth=${place.index}`] : [])].join(" >> ");
  }

  #typed(value: string): string {
    if (STAND_IN.test(value)) throw new Error("it typed a secret other than by fill");
    return this.#templates.of(value, true);
  }

  #files(replay: Replay): string[] {
    const files = replay.args?.[0] as unknown[];
    if (files.length === 0 || !files.every((file) => typeof file === "string"))
      throw new Error("its files were made by a script");
    return files.map((file) => this.#typed(file));
  }

  #options(replay: Replay, value: string | null): string[] {
    const chosen = replay.takesValue ? [value] : [replay.args?.[0]].flat();
    const texts = chosen.map((one) =>
      typeof one === "object" ? (Reflect.get(one ?? {}, "label") ?? Reflect.get(one ?? {}, "value")) : one,
    );
    if (texts.length === 0 || !texts.every((text) => typeof text === "string"))
      throw new Error("it chose an option by its place");
    return texts.map((text) => this.#typed(text));
  }

  #act({ step: { value }, chooser }: Planned, replay: Replay): void {
    const [first] = replay.args ?? [];
    const { button, position, modifiers, clickCount } = (typeof first === "object" ? (first ?? {}) : {}) as Record<
      string,
      unknown
    >;
    const plain = button === "right" ? "rightclick" : clickCount === 2 ? "dblclick" : STEP_OF_CALL[replay.call];
    const name = modifiers ? plain === "click" && CLICK_WITH_KEY[String(modifiers)] : plain;
    const isPlaced = position !== undefined && !TOLD_BY_ROLE.test(replay.names?.role ?? "");
    if (!name || isPlaced || button === "middle") throw new Error("no step does that");
    const target = replay.on ? [this.#target(replay.on, replay.names)] : [];
    const [whole, password, secret] = STAND_IN.exec(value ?? "") ?? [];
    if (name === "fill" && whole === value && (password ?? secret)) {
      const stored = secret ?? (password === "1" ? "PASSWORD" : `PASSWORD_${password}`);
      if (password) this.secrets.add(stored);
      this.#add(name, ...target);
      (this.lines.at(-1) as { line: string }).line += ` --secret ${stored}`;
    } else if (chooser) this.#add("upload", ...target, ...this.#files(chooser.replay as unknown as Replay));
    else if (name === "upload") this.#add(name, ...target, ...this.#files(replay));
    else if (name === "select") this.#add(name, ...target, ...this.#options(replay, value));
    else if (name === "drag") this.#add(name, ...target, this.#target(replay.to, replay.destinationNames));
    else if (name === "replace") this.#add(name, ...target, this.#typed(String(first)), this.#typed(value ?? ""));
    else if (name === "press") this.#add(name, ...target, withoutPlaceholders(value ?? ""));
    else this.#add(name, ...target, ...(/^(fill|type|highlight)$/.test(name) ? [this.#typed(value ?? "")] : []));
  }

  add(planned: Planned, values: Values): void {
    const { step, replay, dialogs, facts } = planned;
    if (!replay) throw new Error("a person had control");
    if (replay.obstacle) throw new Error(replay.obstacle);
    if (NEEDLESS.test(replay.call)) return;
    if (step.call !== "goto" && this.lines.length === 0) this.#open(step.url);
    else if (step.call !== "goto" && this.#tab && this.#tab !== step.tab)
      this.#add("tab", withoutPlaceholders(new URL(step.url).pathname));
    this.#tab = facts.some(({ kind }) => kind === "closed") ? undefined : step.tab;
    if (step.call === "goto") this.#open(step.value ?? "");
    else this.#act(planned, replay);
    for (const { call, value } of dialogs)
      this.#add(call === "acceptDialog" ? "accept" : "dismiss", ...(value ? [this.#typed(value)] : []));
    Object.assign(this.lines.at(-1) as Outcome, outcomeOf(planned, values, this.#background));
    if (!this.lines.at(-1)?.sends.length)
      for (const { text } of factsOf(planned, "text")) this.#background.texts.add(text);
  }
}

export function learn(steps: Step[], values: Values): Lesson {
  const isRefused = (step: Step) => step.error === null && kindOf(step) === "failure";
  const plan = planOf(steps).filter(({ step, dialogs }) => ![step, ...dialogs].some(isRefused));
  const typed = plan.flatMap(({ step }) => (step.call !== "goto" && step.value) || []);
  const templates = new Templates(values, typed);
  const writer = new Writer(templates, pollsIn(plan));
  for (const planned of plan) {
    try {
      writer.add(planned, values);
    } catch (error) {
      const { step } = planned;
      throw new RoutineError(
        `step ${step.number} (${headlineOf(step)}) cannot be repeated: ${(error as Error).message}. ` +
          "Leave it out with a range, as in --steps 1-4,7-9, or do it again by steps",
      );
    }
  }
  if (writer.lines.length === 0) throw new RoutineError("those steps did nothing that could be repeated");
  const [name, value] = Object.entries(values).find(([one]) => !templates.found.has(one)) ?? [];
  if (name)
    throw new RoutineError(
      `${quote(value ?? "")}, the value of ${name}, was nowhere typed, chosen or used to name a row`,
    );
  return {
    text: textOf({ site: writer.site, parameters: Object.keys(values), steps: writer.lines }),
    secrets: [...writer.secrets],
  };
}
